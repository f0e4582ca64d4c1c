// wtex_write_mips.
#include "support/harness.h"

#include <string.h>

#define USAGE (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST)

// Three mips, with what each takes worked out by hand.
typedef struct shape {
    wtex_format format;
    wtex_dimension dimension;
    wtex_extent mips[3]; // in whole blocks, but for the first
    size_t layer_bytes[3];
} shape;

static const shape shapes[] = {
    {WTEX_FORMAT_RG8_UNORM, WTEX_DIMENSION_2D, {{7, 5, 3}, {3, 2, 3}, {1, 1, 3}}, {70, 12, 2}},
    {WTEX_FORMAT_BC1_RGBA_UNORM,
     WTEX_DIMENSION_2D,
     {{20, 4, 2}, {12, 4, 2}, {8, 4, 2}},
     {40, 24, 16}},
    {WTEX_FORMAT_ASTC_10X6_UNORM,
     WTEX_DIMENSION_2D,
     {{30, 18, 1}, {20, 12, 1}, {10, 6, 1}},
     {144, 64, 16}},
    {WTEX_FORMAT_R32_FLOAT, WTEX_DIMENSION_3D, {{2, 3, 5}, {1, 1, 2}, {1, 1, 1}}, {120, 8, 4}},
    {WTEX_FORMAT_STENCIL8, WTEX_DIMENSION_2D, {{4, 4, 2}, {2, 2, 2}, {1, 1, 2}}, {16, 4, 1}},
};

static wtex_texture *texture_of(const shape *s) {
    test_require_format(test_device(), s->format);
    return test_texture(test_device(), &(wtex_texture_desc){"chain", s->mips[0], s->format, USAGE,
                                                            s->dimension, 3});
}

// `want` is NULL for zeros.
static void expect_layer(wtex_texture *texture, const shape *s, uint32_t mip, uint32_t layer,
                         const uint8_t *want) {
    size_t size = s->layer_bytes[mip];
    uint8_t *got = test_alloc(size);
    wtex_extent extent = s->mips[mip];
    if (s->dimension != WTEX_DIMENSION_3D)
        extent.depth_or_array_layers = 1;
    EXPECT_OK(wtex_read_texture(test_device(), &(wtex_texture_copy){texture, mip, {.z = layer}},
                                extent, WTEX_READ_BYTES, got, size));
    CHECK_BYTES(got, want ? want : test_alloc(size), size);
}

TEST_LOOP(a_chain_lands_in_either_order, COUNT_OF(shapes) * 2) {
    const shape *s = &shapes[_i / 2];
    bool by_layer = _i % 2;
    wtex_texture *texture = texture_of(s);
    uint32_t layers = s->dimension == WTEX_DIMENSION_3D ? 1 : s->mips[0].depth_or_array_layers;
    size_t size = (s->layer_bytes[0] + s->layer_bytes[1] + s->layer_bytes[2]) * layers;
    const uint8_t *next = test_random_bytes(size);

    // One byte short, only the last write would fail.
    const wtex_error *error = EXPECT_RULE(
        wtex_write_mips(test_device(), texture, &(wtex_mip_chain){next, size - 1, by_layer}),
        WTEX_RULE_DATA_SIZE);
    CHECK(strstr(error->message, "wtex_write_mips: \"chain\"") == error->message);
    expect_layer(texture, s, 0, 0, NULL);

    EXPECT_OK(wtex_write_mips(test_device(), texture, &(wtex_mip_chain){next, size, by_layer}));
    for (uint32_t i = 0; i < 3 * layers; i++) {
        uint32_t mip = by_layer ? i % 3 : i / layers;
        expect_layer(texture, s, mip, by_layer ? i / 3 : i % layers, next);
        next += s->layer_bytes[mip];
    }
}

TEST_LOOP(offsets_and_ranges_pick_the_parts, 2) {
    const shape *s = shapes;
    wtex_texture *texture = texture_of(s);
    const uint8_t *data = test_random_bytes(100);
    const size_t offsets[] = {51, 5, 87, 0};
    const wtex_mip_chain chain = {
        data, 100, _i, offsets, .base_mip_level = 1, .base_array_layer = 1};
    EXPECT_OK(wtex_write_mips(test_device(), texture, &chain));
    expect_layer(texture, s, 0, 1, NULL);
    expect_layer(texture, s, 1, 0, NULL);
    expect_layer(texture, s, 1, 1, data + 51);
    expect_layer(texture, s, 2, 1, data + 5);
    expect_layer(texture, s, 1, 2, data + (_i ? 87 : 51 + 12));
    expect_layer(texture, s, 2, 2, data + (_i ? 0 : 5 + 2));

    EXPECT_OK(wtex_write_mips(
        test_device(), texture,
        &(wtex_mip_chain){data, 70, _i, .mip_level_count = 1, .array_layer_count = 1}));
    expect_layer(texture, s, 0, 0, data);
    expect_layer(texture, s, 0, 1, NULL);
}

TEST(a_chain_that_does_not_fit_is_refused) {
    wtex_device *device = test_device();
    wtex_texture *texture = texture_of(shapes);
    const uint8_t *data = test_random_bytes(1000);
#define WRITE(...) wtex_write_mips(device, texture, &(wtex_mip_chain){data, 1000, __VA_ARGS__})
    EXPECT_RULE(WRITE(.base_mip_level = 3), WTEX_RULE_MIP_LEVEL);
    EXPECT_RULE(WRITE(.base_mip_level = UINT32_MAX), WTEX_RULE_MIP_LEVEL);
    EXPECT_RULE(WRITE(.mip_level_count = UINT32_MAX), WTEX_RULE_MIP_LEVEL);
    EXPECT_RULE(WRITE(.base_array_layer = 3), WTEX_RULE_COPY_BOUNDS);
    EXPECT_RULE(WRITE(true, .array_layer_count = UINT32_MAX), WTEX_RULE_COPY_BOUNDS);
    EXPECT_RULE(WRITE(.offsets = (size_t[]){0, 0, SIZE_MAX}), WTEX_RULE_DATA_SIZE);
    EXPECT_OK(WRITE(true, .mip_level_count = WTEX_ZERO, .array_layer_count = UINT32_MAX));
    EXPECT_RULE(wtex_write_mips(device, texture, NULL), WTEX_RULE_NULL_ARGUMENT);
    EXPECT_RULE(wtex_write_mips(device, NULL, &(wtex_mip_chain){0}), WTEX_RULE_NULL_ARGUMENT);
    expect_layer(texture, shapes, 0, 0, NULL);

    wtex_error error;
    wtex_texture_destroy(texture);
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    CHECK_EQ(WRITE(false), WTEX_VALIDATION_ERROR);
    EXPECT_OK(wtex_pop_error_scope(device, &error));
    CHECK_EQ(error.rule, WTEX_RULE_TEXTURE_DESTROYED);
#undef WRITE
}
