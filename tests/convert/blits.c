// A blit stretches one rectangle over another, in linear light, between any two formats.
#include "filtered.h"
#include "sources.h"

#include <string.h>

#define RGBA WTEX_FORMAT_RGBA8_UNORM
#define SRGB WTEX_FORMAT_RGBA8_UNORM_SRGB

// One side of a blit, and what its whole mip held before.
typedef struct side {
    wtex_blit_region region;
    level whole;
} side;

// Random texels. Floats stay within what every other format can hold or clamp.
static const uint8_t *plausible(const stored_format *format, size_t count) {
    uint8_t *texels = stored_random(format, count);
    for (size_t i = 0; format->kind != 'u' && format->kind != 's' && i < count; i++) {
        uint8_t *texel = texels + i * format->bytes;
        for (uint32_t c = 0; format->bits[0] == 32 && c < format->channels; c++)
            memcpy(texel + (size_t)c * 4, &(float){(float)below(3000) / 999 - 0.5F}, 4);
        for (uint32_t c = 0; format->bits[0] == 16 && c < format->channels; c++)
            texel[c * 2 + 1] &= 0xBF; // below 2
        if (format->channels == 3)
            texel[3] &= 0x7F;
    }
    return texels;
}

// `size` texels, with `border` around them, in layer 1 of mip 1.
static side make_side(wtex_device *device, wtex_format format, wtex_extent size, uint32_t border) {
    side made = {.region = {.mip_level = 1, .layer = 1},
                 .whole = {{size.width + 2 * border, size.height + border, 1},
                           .format = stored_describe(format)}};
    if (border)
        made.region.rect = (wtex_rect){border, border, size.width, size.height};
    const wtex_extent whole = {made.whole.side[0], made.whole.side[1]};
    made.region.texture =
        chain(device,
              (wtex_texture_desc){
                  .size = {whole.width * 2, whole.height * 2, 2}, format, .mip_level_count = 2},
              NULL);
    made.whole.texels = plausible(&made.whole.format, texels_in(&made.whole));
    write_level(device, (wtex_texture_copy){made.region.texture, 1, {0, 0, 1}}, whole,
                made.whole.texels);
    return made;
}

// Gives the side's rectangle as it is now, and checks that the texels around it are as they were.
static level read_rect(wtex_device *device, const side *of) {
    const uint32_t *sides = of->whole.side;
    const wtex_rect rect =
        of->region.rect.width ? of->region.rect : (wtex_rect){0, 0, sides[0], sides[1]};
    uint8_t *now = read_level(device, (wtex_texture_copy){of->region.texture, 1, {0, 0, 1}},
                              (wtex_extent){sides[0], sides[1]});
    const size_t bytes = of->whole.format.bytes, row = rect.width * bytes;
    uint8_t *inside = test_alloc(row * rect.height);
    for (size_t y = 0; y < rect.height; y++) {
        size_t at = ((rect.y + y) * sides[0] + rect.x) * bytes;
        memcpy(inside + y * row, now + at, row);
        memcpy(now + at, of->whole.texels + at, row);
    }
    CHECK_BYTES(now, of->whole.texels, texels_in(&of->whole) * bytes);
    level box = {{rect.width, rect.height, 1}, inside, of->whole.format};
    box.format.srgb |= of->region.srgb;
    return box;
}

static void blit(wtex_device *device, const wtex_blit_region *from, const wtex_blit_region *to) {
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_blit_texture(encoder, from, to));
    test_submit(device, encoder);
}

static void check_blit(wtex_device *device, path way, const side *from, const side *to) {
    blit(device, &from->region, &to->region);
    level source = read_rect(device, from), result = read_rect(device, to);
    test_context("%s%s %ux%u to %s%s %ux%u",
                 wtex_format_name(wtex_texture_format(from->region.texture)),
                 from->region.srgb ? " as sRGB" : "", source.side[0], source.side[1],
                 wtex_format_name(wtex_texture_format(to->region.texture)),
                 to->region.srgb ? " as sRGB" : "", result.side[0], result.side[1]);
    check_filtered(way, &source, &result, NULL);
}

TEST_LOOP(any_format_goes_to_any_other_at_any_size, FILTER_PATHS) {
    static const wtex_extent sizes[][2] = {
        {{19, 7}, {19, 7}},  {{24, 10}, {12, 5}}, {{5, 3}, {23, 17}}, {{67, 45}, {9, 13}},
        {{30, 4}, {11, 19}}, {{1, 1}, {6, 2}},    {{20, 9}, {10, 9}}, {{150, 90}, {3, 2}}};
    const path way = filter_paths[_i];
    wtex_device *device = path_device(way);
    // Drivers compile a shader anew for each pair, so the paths share the destinations.
    for (uint32_t i = (uint32_t)_i % 2; i < test_scaled(STORED_FORMATS); i += 2) {
        wtex_format a = stored_format_at((int)below(STORED_FORMATS));
        wtex_format b = stored_format_at((int)(i % STORED_FORMATS));
        if (!can_make(device, a, 0) || !can_make(device, b, 0))
            continue;
        const wtex_extent *pair = sizes[below(COUNT_OF(sizes))];
        size_t mark = test_mark();
        side from = make_side(device, a, pair[0], below(2) * 3);
        side to = make_side(device, b, pair[1], below(2) * 2);
        from.region.srgb = !below(6);
        to.region.srgb = !below(6);
        check_blit(device, way, &from, &to);
        test_unwind(mark);
    }
    side from = make_side(device, RGBA, sizes[2][0], 0);
    side to = make_side(device, WTEX_FORMAT_RGBA16_FLOAT, sizes[2][1], 1);
    uint64_t blits = wtex_device_stats(device).blits;
    check_blit(device, way, &from, &to);
    CHECK_EQ(wtex_device_stats(device).blits - blits, way == DRIVER_BLIT);
}

// A bilinear sample would see only some of the lines, and so black or white.
TEST_LOOP(a_thumbnail_of_fine_lines_is_grey, 3) {
    const wtex_extent sizes[] = {{100, 75}, {12, 9}, {1, 1}}, size = sizes[_i];
    wtex_device *device = test_device();
    uint8_t *lines = test_alloc((size_t)1200 * 900 * 4);
    for (size_t i = 0; i < (size_t)1200 * 900 * 4; i++)
        lines[i] = i / 4 % 4 == 0 ? 255 : 0;
    wtex_texture *from =
        chain(device, (wtex_texture_desc){.size = {1200, 900}, SRGB, .mip_level_count = 1}, lines);
    wtex_texture *to =
        chain(device, (wtex_texture_desc){.size = size, SRGB, .mip_level_count = 1}, NULL);
    blit(device, &(wtex_blit_region){from}, &(wtex_blit_region){to});
    level got = read_mip(device, to, 0);
    for (size_t i = 0; i < texels_in(&got); i++)
        check_near(got.texels + i * 4, (uint8_t[]){137, 137, 137, 64}, 4);
}

TEST_LOOP(the_same_size_and_curve_keep_every_code, FILTER_PATHS) {
    wtex_device *device = path_device(filter_paths[_i]);
    uint8_t codes[256][4], swapped[256][4];
    for (size_t i = 0; i < sizeof codes; i++)
        codes[i / 4][i % 4] = swapped[i / 4][i % 2 ? i % 4 : 2 - i % 4] =
            (uint8_t)(i / 4 + i % 4 * 70);
    for (int i = 0; i < 3; i++) {
        wtex_texture_desc desc = {.size = {16, 16}, i ? SRGB : RGBA, .mip_level_count = 1};
        wtex_texture *from = chain(device, desc, codes);
        desc.format = i == 1 ? WTEX_FORMAT_BGRA8_UNORM_SRGB : WTEX_FORMAT_BGRA8_UNORM;
        wtex_texture *to = chain(device, desc, NULL);
        blit(device, &(wtex_blit_region){from}, &(wtex_blit_region){to, .srgb = i == 2});
        CHECK_BYTES(read_mip(device, to, 0).texels, swapped, sizeof swapped);
    }
}

// Each blit reads what the one before wrote, and the last two share a mip that was never written.
TEST_LOOP(blits_within_one_texture_keep_their_order, FILTER_PATHS) {
    wtex_device *device = path_device(filter_paths[_i]);
    const uint8_t color[4] = {10, 120, 230, 77};
    wtex_texture *texture = chain(device, (wtex_texture_desc){.size = {8, 8, 2}, RGBA}, NULL);
    write_level(device, (wtex_texture_copy){texture, 3}, (wtex_extent){1, 1}, color);
    const wtex_blit_region steps[] = {
        {texture, 3}, {texture, 0, 1}, {texture, 0, 0}, {texture, 2, 1, {0, 0, 1, 1}}};
    wtex_encoder *encoder = test_encoder(device);
    for (size_t i = 1; i < COUNT_OF(steps); i++)
        EXPECT_OK(wtex_blit_texture(encoder, &steps[i - 1], &steps[i]));
    EXPECT_OK(
        wtex_blit_texture(encoder, &steps[2], &(wtex_blit_region){texture, 2, 1, {1, 1, 1, 1}}));
    test_submit(device, encoder);
    uint8_t want[8][4] = {{0}};
    memcpy(want[4], color, 4);
    memcpy(want[7], color, 4);
    CHECK_BYTES(read_mip(device, texture, 2).texels, want, sizeof want);
}

TEST_LOOP(a_compressed_source_is_decoded, 2) {
    wtex_device *device = path_device(_i ? DRIVER_BLIT : SHADER_TO_ATTACHMENT);
    test_require_format(device, WTEX_FORMAT_BC1_RGBA_UNORM);
    wtex_texture_desc desc = {.size = {4, 4}, WTEX_FORMAT_BC1_RGBA_UNORM, .mip_level_count = 1};
    wtex_texture *from = chain(device, desc, (uint8_t[8]){0x08, 0xFC});
    wtex_texture *to = chain(device, (wtex_texture_desc){.size = {1, 1}, RGBA}, NULL);
    blit(device, &(wtex_blit_region){from, .rect = {1, 2, 2, 2}}, &(wtex_blit_region){to});
    check_near(read_mip(device, to, 0).texels, (uint8_t[]){255, 130, 66, 255}, 4);
}
