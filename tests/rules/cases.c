// Runs the cases of rules, and checks that every rule has one.
#include "cases.h"

#include "format/format.h"
#include <string.h>

#define UNTOUCHED 0x5A

#define DEFAULT_LIMITS                                                                             \
    { 8192, 8192, 2048, 256, 256U << 20 }
const wtex_device_info plain = {.limits = DEFAULT_LIMITS};
const wtex_device_info full = {.features =
                                   WTEX_FEATURES_ALL & ~WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED,
                               .limits = DEFAULT_LIMITS};
const wtex_encoder_info encoder = {.device = &full};
const wtex_encoder_info frame_encoder = {.device = &full, .in_frame = true};
const char memory[1];

wtex_error last_error;
wtex_linear_info linear;
wtex_read_info read_info;
wtex_range range;
wtex_target_info targets[2];

static bool declared[WTEX_RULE_COUNT];
static wtex_rule current;
static unsigned insides, outsides;

void rule_declare(wtex_rule rule) {
    declared[rule] = true;
}

void rule_run(wtex_rule rule, void (*body)(void)) {
    current = rule;
    insides = outsides = 0;
    body();
    CHECK_MSG(insides && outsides, "%u calls inside the rule and %u outside", insides, outsides);
}

TEST(every_rule_has_a_case) {
    for (wtex_rule rule = 1; rule < WTEX_RULE_COUNT; rule++)
        CHECK_MSG(declared[rule], "WTEX_RULE_%s has no case", wtex_rule_name(rule));
}

wtex_error *fresh_error(void) {
    return memset(&last_error, UNTOUCHED, sizeof last_error);
}

void expect_inside(const char *file, int line, wtex_status status) {
    if (status != WTEX_OK)
        test_fail(file, line, "breaks %s: %s", wtex_rule_name(last_error.rule), last_error.message);
    uint8_t untouched[sizeof last_error];
    memset(untouched, UNTOUCHED, sizeof untouched);
    test_check_bytes(file, line, &last_error, untouched, sizeof untouched);
    insides++;
}

void expect_outside(const char *file, int line, wtex_status status, wtex_rule rule,
                    const char *text) {
    if (rule == WTEX_RULE_NONE) {
        rule = current;
        outsides++;
    }
    if (status == WTEX_OK)
        test_fail(file, line, "passes, but should break %s", wtex_rule_name(rule));
    const char *message = last_error.message;
    if (last_error.rule != rule || status != wtex_rule_status(rule) || last_error.status != status)
        test_fail(file, line, "gives %s for %s, but should break %s: %s", wtex_status_name(status),
                  wtex_rule_name(last_error.rule), wtex_rule_name(rule), message);
    if (strncmp(message, "call: ", 6) != 0 || !strstr(message, text) ||
        strlen(message) >= WTEX_MESSAGE_SIZE - 1)
        test_fail(file, line, "the message is cut, or lacks the call or '%s': %s", text, message);
}

// Making an object does not count as a call inside the rule.
static void expect_made(wtex_status status) {
    CHECK_MSG(status == WTEX_OK, "%s", last_error.message);
}

wtex_texture_info *make_texture(wtex_texture_desc desc) {
    if (!desc.size.width)
        desc.size = SIZE(16, desc.dimension == WTEX_DIMENSION_1D ? 1 : 16, 1);
    if (!desc.format)
        desc.format = WTEX_FORMAT_RGBA8_UNORM;
    if (!desc.usage) {
        desc.usage = SRC | DST | SAMPLED;
        if (wtex_format_can(&wtex_formats[desc.format], WTEX_CAN_RENDER, full.features) &&
            desc.dimension != WTEX_DIMENSION_1D)
            desc.usage |= RENDER;
    }
    wtex_texture_info *texture = test_alloc(sizeof *texture);
    expect_made(VALIDATE(texture_create, &full, &desc, texture));
    return texture;
}

wtex_view_info *make_view(const wtex_texture_info *texture, wtex_view_desc desc) {
    wtex_view_info *view = test_alloc(sizeof *view);
    expect_made(VALIDATE(view_create, texture, &desc, view));
    return view;
}

wtex_buffer_info *make_buffer(uint64_t size, wtex_buffer_usage usage) {
    wtex_buffer_info *buffer = test_alloc(sizeof *buffer);
    wtex_buffer_desc desc = {.size = size, .usage = usage};
    expect_made(VALIDATE(buffer_create, &full, &desc, buffer));
    return buffer;
}

wtex_status write_data(const wtex_texture_info *texture, const wtex_texture_copy *at, size_t size,
                       wtex_data_layout layout, wtex_extent extent) {
    return VALIDATE(write_texture, &full, at, texture, memory, size, &layout, extent, &linear);
}

wtex_status write_box(const wtex_texture_info *texture, const wtex_texture_copy *at,
                      wtex_extent extent) {
    return write_data(texture, at, 1 << 20, ROOMY, extent);
}

wtex_status upload(const wtex_buffer_info *buffer, wtex_data_layout layout,
                   const wtex_texture_info *texture, const wtex_texture_copy *at,
                   wtex_extent extent) {
    wtex_buffer_copy source = {.layout = layout};
    return VALIDATE(copy_buffer_to_texture, &encoder, &source, buffer, at, texture, extent,
                    &linear);
}

wtex_status download(const wtex_buffer_info *buffer, wtex_data_layout layout,
                     const wtex_texture_info *texture, const wtex_texture_copy *at,
                     wtex_extent extent) {
    wtex_buffer_copy to = {.layout = layout};
    return VALIDATE(copy_texture_to_buffer, &encoder, at, texture, &to, buffer, extent, &linear);
}

wtex_status copy(const wtex_texture_info *from, const wtex_texture_copy *from_at,
                 const wtex_texture_info *to, const wtex_texture_copy *to_at, wtex_extent extent) {
    return VALIDATE(copy_texture_to_texture, &encoder, from_at, from, to_at, to, extent);
}
