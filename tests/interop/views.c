// Views sample what they should, as the application's own shader finds.
#include "expect.h"

#include <math.h>
#include <string.h>

// Fills one mip of an RGBA8 texture with random bytes, and gives them.
static const uint8_t *fill_mip(app *a, wtex_texture *texture, uint32_t mip, wtex_extent size) {
    size_t bytes = (size_t)size.width * size.height * size.depth_or_array_layers * 4;
    const uint8_t *data = test_random_bytes(bytes);
    wtex_data_layout layout = {.bytes_per_row = size.width * 4, .rows_per_image = size.height};
    EXPECT_OK(wtex_write_texture(a->device, &(wtex_texture_copy){texture, mip}, data, bytes,
                                 &layout, size));
    return data;
}

// Views of mip 1, which is 4 x 4, of a texture with 14 layers.
static const struct {
    wtex_view_dimension dimension;
    uint32_t base, count;
    probe_kind kind;
} shapes[] = {{WTEX_VIEW_DIMENSION_2D, 3, 1, PROBE_2D},
              {WTEX_VIEW_DIMENSION_2D_ARRAY, 5, 0, PROBE_ARRAY},
              {WTEX_VIEW_DIMENSION_2D_ARRAY, 13, 1, PROBE_ARRAY},
              {WTEX_VIEW_DIMENSION_CUBE, 7, 6, PROBE_CUBE},
              {WTEX_VIEW_DIMENSION_CUBE_ARRAY, 1, 12, PROBE_CUBE_ARRAY}};

TEST_LOOP(mips_layers_and_faces, COUNT_OF(shapes)) {
    if (shapes[_i].kind == PROBE_CUBE_ARRAY && test_default_setup().origin == TEST_BASELINE)
        test_skip("the baseline device has not enabled imageCubeArray");
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){8, 8, 14};
    desc.mip_level_count = 3;
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *data = fill_mip(a, texture, 1, (wtex_extent){4, 4, 14});
    wtex_view_desc view = {.dimension = shapes[_i].dimension,
                           .base_mip_level = 1,
                           .base_array_layer = shapes[_i].base,
                           .array_layer_count = shapes[_i].count};
    CHECK_TEXELS(probe_now(a, texture, &view, shapes[_i].kind),
                 data + (size_t)shapes[_i].base * 64);
}

static const struct {
    wtex_dimension dimension;
    wtex_extent size;
    probe_kind kind;
} whole[] = {{WTEX_DIMENSION_1D, {9, 1, 1}, PROBE_1D},
             {WTEX_DIMENSION_2D, {5, 3, 1}, PROBE_2D},
             {WTEX_DIMENSION_2D, {4, 4, 6}, PROBE_ARRAY},
             {WTEX_DIMENSION_3D, {5, 3, 4}, PROBE_3D}};

TEST_LOOP(the_default_view_follows_the_texture, COUNT_OF(whole)) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {.size = whole[_i].size,
                              .format = WTEX_FORMAT_RGBA8_UNORM,
                              .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST,
                              .dimension = whole[_i].dimension};
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *data = fill_mip(a, texture, 0, desc.size);
    CHECK_TEXELS(probe_now(a, texture, NULL, whole[_i].kind), data);
}

// The last has storage usage, which its sRGB view must not inherit.
static const struct {
    wtex_format stored, viewed;
    wtex_usage extra;
} reinterpreted[] = {
    {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB, 0},
    {WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_RGBA8_UNORM, 0},
    {WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_RGBA8_UNORM_SRGB, 0},
    {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_USAGE_STORAGE_BINDING}};

TEST_LOOP(the_views_format_decides_the_curve, COUNT_OF(reinterpreted)) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.format = reinterpreted[_i].stored;
    desc.usage |= reinterpreted[_i].extra;
    desc.view_format_count = 1;
    desc.view_formats = &reinterpreted[_i].viewed;
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *data = fill_mip(a, texture, 0, (wtex_extent){WIDTH, HEIGHT, 1});
    wtex_view_desc view = {.format = reinterpreted[_i].viewed, .usage = DRAWN};
    texels found = probe_now(a, texture, &view, PROBE_2D);
    for (size_t i = 0; i < BYTES; i++) {
        bool decoded = view.format == WTEX_FORMAT_RGBA8_UNORM_SRGB && i % 4 != 3;
        double stored = decoded ? linear_to_srgb(found.values[i]) : found.values[i];
        CHECK_MSG(fabs(stored * 255 - data[i]) < 1, "byte %u gave %g", data[i], found.values[i]);
    }
}

TEST(bgra_is_sampled_as_rgba) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {
        .size = {1, 1}, .format = WTEX_FORMAT_BGRA8_UNORM, .usage = COPIES | DRAWN};
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *bgra = fill_mip(a, texture, 0, (wtex_extent){1, 1, 1});
    CHECK_TEXELS(probe_now(a, texture, NULL, PROBE_2D),
                 ((uint8_t[]){bgra[2], bgra[1], bgra[0], bgra[3]}));
}

// Several views of one texture, which differ in nothing else.
TEST(swizzles) {
    app *a = app_start(test_device());
    test_require_features(a->device, WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE);
    wtex_texture *texture = small_texture(a);
    const uint8_t *data = fill_mip(a, texture, 0, (wtex_extent){WIDTH, HEIGHT, 1});
    static const char *const swizzles[] = {"abgr", "rrr1", "0g1b", "rgba"};
    static const char sources[] = "rgba01";
    for (size_t s = 0; s < COUNT_OF(swizzles); s++) {
        test_context("%s", swizzles[s]);
        uint8_t want[BYTES];
        for (size_t i = 0; i < BYTES; i++) {
            size_t source = (size_t)(strchr(sources, swizzles[s][i % 4]) - sources);
            want[i] = source < 4 ? data[i / 4 * 4 + source] : (uint8_t)(255 * (source - 4));
        }
        wtex_view_desc view = {.swizzle = swizzles[s], .usage = WTEX_USAGE_TEXTURE_BINDING};
        CHECK_TEXELS(probe_now(a, texture, &view, PROBE_2D), want);
    }
}

// WebGPU reads depth as (d, 0, 0, 1) before the swizzle. Vulkan defines only the first of those.
TEST(a_swizzle_of_depth) {
    app *a = app_start(test_device());
    test_require_features(a->device, WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE);
    wtex_texture_desc desc = {.size = WHOLE, .format = WTEX_FORMAT_DEPTH32_FLOAT, .usage = DRAWN};
    wtex_texture *texture = test_texture(a->device, &desc);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_clear_attachment(r.encoder, &(wtex_attachment){.texture = texture},
                                    &(wtex_clear_value){.depth = 0.25F}));
    record_submit(a, &r);
    wtex_view_desc view = {.swizzle = "grbr", .usage = WTEX_USAGE_TEXTURE_BINDING};
    texels found = probe_now(a, texture, &view, PROBE_2D);
    for (uint32_t c = 0; c < 4; c++)
        CHECK_CHANNEL(found, c, c % 2 ? 0.25 : 0, 0);
}

TEST(written_stencil_is_sampled_through_its_aspect) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {.size = WHOLE,
                              .format = WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
                              .usage = COPIES | WTEX_USAGE_TEXTURE_BINDING};
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *data = test_random_bytes(BYTES / 4);
    EXPECT_OK(wtex_write_texture(
        a->device, &(wtex_texture_copy){.texture = texture, .aspect = WTEX_ASPECT_STENCIL_ONLY},
        data, BYTES / 4, &(wtex_data_layout){.bytes_per_row = WIDTH}, WHOLE));
    texels stencil =
        probe_now(a, texture, &(wtex_view_desc){.aspect = WTEX_ASPECT_STENCIL_ONLY}, PROBE_2D_UINT);
    for (size_t i = 0; i < BYTES / 4; i++)
        CHECK_EQ(stencil.values[i * 4], data[i]);
    texels depth =
        probe_now(a, texture, &(wtex_view_desc){.aspect = WTEX_ASPECT_DEPTH_ONLY}, PROBE_2D);
    CHECK_CHANNEL(depth, 0, 0, 0);
}
