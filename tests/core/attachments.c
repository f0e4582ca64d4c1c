// Clear, discard and resolve: what a render pass with no draws does.
#include "calls.h"

#include <stdlib.h>

static void skip_unless_renderable(const wtex_texture_desc *desc) {
    test_require_format(test_device(), desc->format);
    if (!(wtex_default_usage(test_device(), desc) & WTEX_USAGE_RENDER_ATTACHMENT))
        test_skip("%s is not renderable here", wtex_format_name(desc->format));
}

static void clear_and_discard(twin *texture) {
    twin_fill(texture);
    twin_clear(AT(texture, 0, {0, 0, 1}), WTEX_ASPECT_ALL);
    twin_clear(AT(texture, 0, {0, 0, 3}), WTEX_ASPECT_ALL);
    twin_clear(AT(texture, 1, {0, 0, 1}), WTEX_ASPECT_ALL);
    twin_check(texture);
    twin_run((command){DISCARD, .to = {texture, 0, {0, 0, 3}}});
    twin_run((command){DISCARD, .to = {texture, 1}});
    twin_check(texture);
}

TEST_LOOP(every_renderable_format_is_cleared_and_discarded,
          WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8 - 1) {
    wtex_format format = (wtex_format)(_i + 1);
    if (format >= WTEX_FORMAT_RGB9E5_UFLOAT) // the only uncompressed one that is never renderable
        format++;
    test_context("%s", wtex_format_name(format));
    wtex_texture_desc desc = {.size = {7, 5, 4}, format, TARGET_USAGE, .mip_level_count = 2};
    skip_unless_renderable(&desc);
    clear_and_discard(twin_of(desc));
    desc.dimension = WTEX_DIMENSION_3D;
    if (format_allows(test_device(), format, desc.dimension))
        clear_and_discard(twin_of(desc));
}

TEST_LOOP(depth_and_stencil_are_cleared_and_discarded_apart, 4) {
    const wtex_aspect aspect = _i % 2 ? WTEX_ASPECT_DEPTH_ONLY : WTEX_ASPECT_STENCIL_ONLY;
    twin *texture =
        TWIN(.size = {6, 6, 2},
             _i / 2 ? WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8 : WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
             TARGET_USAGE);
    for (int round = 0; round < 4; round++) {
        twin_clear(AT(texture), WTEX_ASPECT_ALL);
        twin_fill(texture);
        if (round % 2)
            twin_clear(AT(texture), aspect);
        else
            twin_run((command){DISCARD, .to = {texture}, .aspect = aspect});
        twin_check(texture);
    }
}

TEST_LOOP(a_discard_takes_its_place_among_other_commands, 2) {
    twin *texture = TWIN(.size = {8, 8}, .usage = TARGET_USAGE);
    twin *before = twin_of(texture->desc);
    twin *after = twin_of(texture->desc);
    if (_i)
        expose(texture);
    twin_fill(texture);
    const command commands[] = {{TEXTURE_TO_TEXTURE, {texture}, {before}, {8, 8}},
                                {DISCARD, .to = {texture}},
                                {TEXTURE_TO_TEXTURE, {before}, {texture, 0, {2, 2}}, {3, 3}},
                                {TEXTURE_TO_TEXTURE, {texture}, {after}, {8, 8}}};
    twin_run_all(commands, COUNT_OF(commands));
    twin_check(before);
    twin_check(texture);
    twin_check(after);
}

static void check_texel(wtex_texture *texture, uint32_t z, const uint8_t want[4]) {
    uint8_t got[4];
    EXPECT_OK(wtex_read_texture(test_device(), &(wtex_texture_copy){texture, 0, {1, 1, z}},
                                EXTENT(1, 1), WTEX_READ_BYTES, got, sizeof got));
    for (int i = 0; i < 4; i++)
        CHECK_MSG(abs(got[i] - want[i]) <= 1, "channel %d is %d, not %d", i, got[i], want[i]);
}

// The view's format decides whether the colour is encoded, whatever the texture's own.
TEST_LOOP(a_clear_colour_is_linear_for_an_srgb_view, 8) {
    const wtex_format formats[] = {RGBA8, WTEX_FORMAT_RGBA8_UNORM_SRGB};
    const bool srgb_view = _i & 1;
    const bool volume = _i & 4;
    twin *texture = TWIN(.size = {4, 4, volume ? 2 : 1}, formats[_i >> 1 & 1], TARGET_USAGE,
                         volume ? WTEX_DIMENSION_3D : WTEX_DIMENSION_2D, .view_format_count = 2,
                         .view_formats = formats);
    const wtex_attachment attachment = {
        .view = test_view(texture->handle, &(wtex_view_desc){.format = formats[srgb_view]}),
        .depth_slice = volume};
    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_OK(wtex_clear_attachment(encoder, &attachment, &(wtex_clear_value){{0.5, 0.2, 7, 0.5}}));
    test_submit(test_device(), encoder);
    check_texel(texture->handle, volume,
                srgb_view ? (const uint8_t[]){188, 124, 255, 128}
                          : (const uint8_t[]){128, 51, 255, 128});
}

TEST(a_texture_stands_for_its_default_view_and_no_value_for_zeros) {
    twin *texture = TWIN(.size = {4, 4}, .usage = TARGET_USAGE);
    twin_fill(texture);
    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){texture->handle}, NULL));
    test_submit(test_device(), encoder);
    twin_apply(&(command){DISCARD, .to = {texture}});
    twin_check(texture);
}

TEST_LOOP(a_resolve_fills_one_layer_of_one_mip, 4) {
    static const wtex_format formats[] = {RGBA8, WTEX_FORMAT_BGRA8_UNORM_SRGB,
                                          WTEX_FORMAT_RG16_FLOAT, WTEX_FORMAT_RGB10A2_UNORM};
    twin *samples = TWIN(.size = {5, 3}, formats[_i], TARGET_USAGE, .sample_count = 4);
    twin *copy = twin_of(samples->desc);
    twin *target = TWIN(.size = {10, 7, 3}, formats[_i], TARGET_USAGE, .mip_level_count = 2);
    twin_clear(AT(samples), WTEX_ASPECT_ALL);
    twin_copy(AT(samples), AT(copy), EXTENT(5, 3));
    twin_run((command){RESOLVE, {copy}, {target, 1, {0, 0, 2}}});
    twin_check(target);
    twin_run((command){DISCARD, .to = {copy}});
    twin_check(copy);
    twin_check(samples);
}

// wtex moves their texels by transfers, which their WebGPU usage does not mention.
TEST_LOOP(attachments_need_no_copy_usage, 2) {
    const wtex_usage usage =
        WTEX_USAGE_RENDER_ATTACHMENT | (_i ? WTEX_USAGE_TRANSIENT_ATTACHMENT : 0);
    twin *samples = TWIN(.size = {4, 4}, .usage = usage, .sample_count = 4);
    twin *depth = TWIN(.size = {4, 4}, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8, usage, .sample_count = 4);
    twin *target = TWIN(.size = {4, 4}, .usage = TARGET_USAGE);
    const command commands[] = {{CLEAR, .to = {samples}, .clear = pick_exact_clear(RGBA8)},
                                {CLEAR, .to = {depth}},
                                {RESOLVE, {samples}, {target}},
                                {DISCARD, .to = {samples}},
                                {DISCARD, .to = {depth}}};
    twin_run_all(commands, COUNT_OF(commands));
    twin_check(target);
    twin_run((command){RESOLVE, {samples}, {target}});
    twin_check(target);
    twin_fill(target);
    twin_run((command){RESOLVE, {twin_of(samples->desc)}, {target}});
    twin_check(target);
}

// NVIDIA's driver loses the device at such a write unless a pass on a 2D image comes between.
TEST(stencil_is_written_after_a_slice_was_cleared) {
    twin *volume = TWIN(.size = {4, 3, 7}, RGBA8, TARGET_USAGE, WTEX_DIMENSION_3D);
    twin *layers = TWIN(.size = {7, 3, 4}, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8, TARGET_USAGE);
    twin_clear(AT(volume, 0, {0, 0, 4}), WTEX_ASPECT_ALL);
    twin_fill(layers);
    twin_check(layers);
    twin_check(volume);
}
