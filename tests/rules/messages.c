// What errors say, and the names of things.
#include "cases.h"

#include <stdio.h>
#include <string.h>

// The subject that a message gives a texture with this label.
static const char *subject(const char *label) {
    BREAKS(MIP_LEVEL, write_box(TEXTURE(.label = label), AT(.mip_level = 9), SIZE(1, 1, 1)),
           " has mips 0 to 0, but mip_level is 9");
    *strstr(last_error.message, " has mips") = '\0';
    return last_error.message + strlen("call: ");
}

TEST(a_message_has_the_call_the_label_the_value_and_the_limit) {
    const wtex_texture_info *atlas =
        TEXTURE(.label = "atlas", .size = {64, 64, 1}, .mip_level_count = 3);
    wtex_error error;
    wtex_validate_write_texture("wtex_write_texture", &full,
                                AT(.mip_level = 2, .origin = {12, 0, 0}), atlas, memory, 32, NULL,
                                SIZE(8, 1, 1), &linear, &error);
    ck_assert_str_eq(
        error.message,
        "wtex_write_texture: \"atlas\" mip 2 is 16 wide, but origin.x 12 + width 8 = 20");
}

TEST(the_error_and_the_call_are_optional) {
    wtex_error error;
    CHECK_EQ(wtex_validate_ticket("call", 2, 1, NULL), WTEX_OPERATION_ERROR);
    CHECK_EQ(wtex_validate_pointer(NULL, "data", NULL, &error), WTEX_TYPE_ERROR);
    ck_assert_str_eq(error.message, "wtex: data is NULL");
}

TEST(a_label_is_text) {
    ck_assert_str_eq(subject("100%s %n%d%"), "\"100%s %n%d%\"");
    ck_assert_str_eq(subject(NULL), "the texture");
    ck_assert_str_eq(subject(""), "the texture");
}

TEST(a_long_label_is_cut_between_characters) {
    static const char clef[] = "\xF0\x9D\x84\x9E";
    char label[2000] = "", want[128];
    memset(label, 'x', 96);
    snprintf(want, sizeof want, "\"%.96s\"", label);
    ck_assert_str_eq(subject(label), want);
    for (int start = 0; start < 4; start++) {
        for (size_t at = (size_t)start; at + sizeof clef < sizeof label; at += 4)
            memcpy(label + at, clef, sizeof clef);
        snprintf(want, sizeof want, "\"%.*s...\"", start + (96 - start) / 4 * 4, label);
        ck_assert_str_eq(subject(label), want);
        label[start] = 'x';
    }
    memset(label, 0x80, sizeof label - 1);
    CHECK_EQ(strlen(subject(label)), 93 + strlen("\"...\""));
}

TEST(the_numbers_survive_two_long_labels) {
    char label[1000] = "";
    memset(label, 'x', sizeof label - 1);
    wtex_texture_info *texture = TEXTURE(.label = label);
    wtex_buffer_info *buffer = make_buffer(0, BUFFER_COPY);
    const uint32_t huge = 1000000000;
    texture->size = (wtex_size){huge, huge, huge};
    buffer->label = label;
    buffer->size = UINT64_MAX - 1;
    BREAKS(
        DATA_SIZE,
        upload(buffer, LAYOUT(UINT64_MAX, 4 * huge, huge), texture, CORNER, SIZE(huge, huge, huge)),
        "...\" has 18446744073709551614");
}

TEST(three_quarters_of_the_data_gets_a_hint) {
    const wtex_extent all = SIZE(16, 16, 1);
    BREAKS(DATA_SIZE, write_data(RGBA, CORNER, 768, LAYOUT(0, 64, 0), all), "exactly 3/4");
    BREAKS(DATA_SIZE, write_data(RGBA, CORNER, 778, LAYOUT(10, 64, 0), all), "exactly 3/4");
    BREAKS(BYTES_PER_ROW_SMALL, write_data(RGBA, CORNER, 768, LAYOUT(0, 48, 0), all),
           "exactly 3/4");
    BREAKS(DATA_SIZE, write_data(RGBA, CORNER, 769, LAYOUT(0, 64, 0), all), "has 769");
    CHECK(!strstr(last_error.message, "3/4"));
}

TEST(rules_have_names_texts_and_statuses) {
    ck_assert_str_eq(wtex_rule_name(WTEX_RULE_COPY_BOUNDS), "COPY_BOUNDS");
    ck_assert_str_eq(wtex_rule_text(WTEX_RULE_CLEAR_DEPTH), "A clear depth is from 0 to 1.");
    CHECK_EQ(wtex_rule_status(WTEX_RULE_FORMAT_FEATURE), WTEX_VALIDATION_ERROR);
    CHECK_EQ(wtex_rule_status(WTEX_RULE_SOURCE_BOUNDS), WTEX_OPERATION_ERROR);
    CHECK_EQ(wtex_rule_status(WTEX_RULE_SWIZZLE_SYNTAX), WTEX_TYPE_ERROR);
    CHECK_EQ(wtex_rule_status(WTEX_RULE_BUFFER_MAPPED_SIZE), WTEX_RANGE_ERROR);
    ck_assert_str_eq(wtex_rule_name(WTEX_RULE_COUNT), "NONE");
    ck_assert_str_eq(wtex_rule_text(WTEX_RULE_NONE), "");
    CHECK_EQ(wtex_rule_status(WTEX_RULE_COUNT), WTEX_OK);
}

TEST(statuses_and_features_have_names) {
    for (wtex_status status = WTEX_OK; status <= WTEX_UNAVAILABLE; status++)
        ck_assert_str_ne(wtex_status_name(status), wtex_status_name(WTEX_STATUS_FORCE_32));
    ck_assert_str_eq(wtex_status_name(WTEX_VALIDATION_ERROR), "validation error");
    ck_assert_str_eq(wtex_feature_name(WTEX_FEATURE_FLOAT32_FILTERABLE), "float32-filterable");
    ck_assert_str_eq(wtex_feature_name(WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE),
                     "texture-component-swizzle");
    CHECK(!wtex_feature_name(0) && !wtex_feature_name(3));
    CHECK(!wtex_feature_name(WTEX_FEATURES_ALL + 1));
}

TEST(an_invalid_object_gives_its_cause) {
    wtex_texture_info *texture = TEXTURE(.label = "sky");
    texture->invalid = true;
    texture->cause = "100%s too wide";
    BREAKS(OBJECT_INVALID, VALIDATE(expose_texture, texture),
           "\"sky\" is invalid, because creating it failed: 100%s too wide");
}

TEST(a_limit_that_can_be_raised_says_how) {
    wtex_device_info device = plain;
    device.adapter_limits = device.limits;
    const wtex_texture_desc wide = {
        .size = {8193, 1}, .format = WTEX_FORMAT_R8_UNORM, .usage = SRC};
    wtex_texture_info texture;
    BREAKS(TEXTURE_SIZE_LIMIT, VALIDATE(texture_create, &device, &wide, &texture), "is 8192");
    CHECK(!strstr(last_error.message, "best_limits"));
    device.adapter_limits =
        (wtex_limits){.max_texture_dimension_2d = 16384, .max_buffer_size = 1 << 30};
    BREAKS(TEXTURE_SIZE_LIMIT, VALIDATE(texture_create, &device, &wide, &texture),
           "is 8192; best_limits in wtex_device_desc raises that to 16384");
    wtex_buffer_desc large = {.size = 1 << 29, .usage = BUFFER_COPY};
    wtex_buffer_info buffer;
    BREAKS(BUFFER_SIZE_LIMIT, VALIDATE(buffer_create, &device, &large, &buffer), "best_limits");
    large.mapped_at_creation = true;
    BREAKS(BUFFER_MAPPED_LIMIT, VALIDATE(buffer_create, &device, &large, &buffer), "best_limits");
}

// tests/webgpu checks the values against real headers.
TEST(a_format_of_an_unknown_webgpu_header_is_undefined) {
    CHECK_EQ(wtex_format_from_wgpu(0x13, 0x5F), WTEX_FORMAT_RGBA8_UNORM_SRGB);
    CHECK_EQ(wtex_format_from_wgpu(0x17, 0x65), WTEX_FORMAT_RGBA8_UNORM_SRGB);
    CHECK_EQ(wtex_format_from_wgpu(0x30001, 0x5F), WTEX_FORMAT_R16_UNORM);
    CHECK_EQ(wtex_format_from_wgpu(0x30001, 0x65), WTEX_FORMAT_UNDEFINED);
    CHECK_EQ(wtex_format_from_wgpu(0x60, 0x5F), WTEX_FORMAT_UNDEFINED);
    CHECK_EQ(wtex_format_from_wgpu(0x13, 0x5E), WTEX_FORMAT_UNDEFINED);
}
