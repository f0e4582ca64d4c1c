#include "filtered.h"
#include "format/format.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const path filter_paths[FILTER_PATHS] = {SHADER_TO_BUFFER, SHADER_TO_IMAGE, SHADER_TO_ATTACHMENT,
                                         DRIVER_BLIT};

size_t texels_in(const level *box) {
    return (size_t)box->side[0] * box->side[1] * box->side[2];
}

level read_mip(wtex_device *device, wtex_texture *texture, uint32_t mip) {
    wtex_texture_desc desc = wtex_texture_describe(texture);
    wtex_size size = wtex_mip_size(wtex_extent_size(desc.size), desc.dimension, mip);
    return (level){{size.width, size.height, size.depth},
                   read_level(device, (wtex_texture_copy){texture, mip},
                              (wtex_extent){size.width, size.height, size.depth}),
                   stored_describe(desc.format)};
}

// The stretch of the source that texel `i` of `count` stands for: at least one of its `before`.
typedef struct span {
    double start, end;
} span;

static span span_of(uint32_t i, uint32_t count, uint32_t before) {
    double middle = (i + 0.5) * before / count, radius = fmax(1, (double)before / count) / 2;
    return (span){fmax(0, middle - radius), fmin(before, middle + radius)};
}

static double share_of(span box, uint32_t texel) {
    return (fmin(box.end, texel + 1) - fmax(box.start, texel)) / (box.end - box.start);
}

// What a box of texels adds up to.
typedef struct sums {
    double mean[4], by_alpha[4], lowest[4], highest[4];
} sums;

static void add_texel(sums *total, const level *from, size_t index, double weight,
                      wtex_normals normals) {
    double color[4];
    stored_color(&from->format, from->texels + index * from->format.bytes, color);
    for (int c = 0; c < 3; c++) {
        color[c] = from->format.srgb ? ideal_linear(color[c]) : color[c];
        color[c] = normals == WTEX_NORMALS_BIASED ? color[c] * 2 - 1 : color[c];
    }
    if (normals && from->format.channels == 2)
        color[2] = sqrt(fmax(0, 1 - color[0] * color[0] - color[1] * color[1]));
    for (int c = 0; c < 4; c++) {
        total->mean[c] += weight * color[c];
        total->by_alpha[c] += weight * fmin(1, fmax(0, color[3])) * (c < 3 ? color[c] : 1);
        total->lowest[c] = fmin(total->lowest[c], color[c]);
        total->highest[c] = fmax(total->highest[c], color[c]);
    }
}

static sums add_up(const level *from, const level *to, size_t index, wtex_normals normals) {
    sums total = {.lowest = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL},
                  .highest = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    span box[3];
    for (size_t axis = 0; axis < 3; index /= to->side[axis++])
        box[axis] = span_of((uint32_t)(index % to->side[axis]), to->side[axis], from->side[axis]);
    for (uint32_t z = (uint32_t)box[2].start; z < box[2].end; z++)
        for (uint32_t y = (uint32_t)box[1].start; y < box[1].end; y++)
            for (uint32_t x = (uint32_t)box[0].start; x < box[0].end; x++)
                add_texel(&total, from, ((size_t)z * from->side[1] + y) * from->side[0] + x,
                          share_of(box[0], x) * share_of(box[1], y) * share_of(box[2], z), normals);
    return total;
}

static void make_unit(double vector[4], wtex_normals normals) {
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int c = 0; c < 3; c++) {
        vector[c] /= length;
        vector[c] = normals == WTEX_NORMALS_BIASED ? vector[c] / 2 + 0.5 : vector[c];
    }
}

// A format's step at the largest value in a box. For float32 it is what the arithmetic may lose, in
// which each of up to 27 terms may be a subnormal that is flushed to zero.
static double step_in_box(const stored_format *format, const sums *total, int channel) {
    const int bits = (int)format->bits[channel];
    double largest = fmax(total->highest[channel], -total->lowest[channel]);
    if (format->kind == 'e') {
        largest = fmax(fmax(total->highest[0], total->highest[1]), total->highest[2]);
        return fmax(largest, 0x1p-16) * 0x1p-8;
    }
    if (format->kind != 'f')
        return ldexp(1, (format->kind == 's') - bits);
    return bits == 32 ? largest * 1e-6 + 27 * (double)FLT_MIN
                      : ldexp(fmax(largest, 0x1p-14), bits == 16 ? -10 : 5 - bits);
}

static ideal ideal_filtered(path way, const level *from, const level *to, size_t index,
                            const wtex_mipmap_options *options) {
    sums total = add_up(from, to, index, options->normals);
    bool grows = to->side[0] > from->side[0] || to->side[1] > from->side[1];
    double weights = way != DRIVER_BLIT ? 0 : grows ? 1.0 / 128 : 1.0 / 1024;
    ideal want = {0};
    for (int c = 0; c < 4; c++) {
        bool weighted = options->weight_by_alpha && c < 3 && total.by_alpha[3] > 0;
        want.value[c] = weighted ? total.by_alpha[c] / total.by_alpha[3] : total.mean[c];
        want.slack[c] = (total.highest[c] - total.lowest[c]) * weights +
                        fmax(total.highest[c], -total.lowest[c]) * 1e-6;
        if (to->format.kind == 'f' || to->format.kind == 'e')
            want.slack[c] += step_in_box(&to->format, &total, c);
        // A driver may filter with no more precision than the source has.
        bool alike =
            from->format.bits[c] == to->format.bits[c] && from->format.kind == to->format.kind;
        if (way == DRIVER_BLIT && !alike && (uint32_t)c < from->format.channels)
            want.slack[c] += step_in_box(&from->format, &total, c);
    }
    for (int c = 0; c < 3 && to->format.kind == 'e'; c++)
        want.value[c] = fmax(0, want.value[c]);
    if (options->normals)
        make_unit(want.value, options->normals);
    for (int c = 0; c < 3 && to->format.srgb; c++) {
        double light = want.value[c];
        want.value[c] = ideal_encoded(light);
        want.slack[c] = ideal_encoded(fabs(light)) - ideal_encoded(fabs(light) - want.slack[c]) +
                        1e-5 * fabs(want.value[c]);
    }
    // Vulkan lets a driver's sRGB curves be some way off. Its blit may both undo one and apply one.
    const bool undone = from->format.srgb && from->format.bits[0] == 8;
    const bool applied = to->format.srgb && to->format.bits[0] == 8;
    const int curves = way == DRIVER_BLIT ? undone + applied : undone || applied;
    for (int c = 0; c < 3; c++)
        want.slack[c] += curves * (to->format.srgb ? 0.5 : 1) / 255;
    return want;
}

void check_filtered(path way, const level *from, const level *to,
                    const wtex_mipmap_options *options) {
    // A driver may round once along each axis.
    const double steps = way == DRIVER_BLIT && from->side[2] != to->side[2] ? 1.51 : 1.01;
    for (size_t i = 0; i < texels_in(to); i++) {
        ideal want =
            ideal_filtered(way, from, to, i, options ? options : &(wtex_mipmap_options){0});
        stored_check(&to->format, to->texels + i * to->format.bytes, &want, steps, i);
    }
}

void check_near(const uint8_t *got, const uint8_t *want, size_t size) {
    for (size_t i = 0; i < size; i++)
        CHECK_MSG(abs(got[i] - want[i]) <= 1, "byte %zu is %u, not %u", i, got[i], want[i]);
}

wtex_texture *chain(wtex_device *device, wtex_texture_desc desc, const void *texels) {
    if (!desc.mip_level_count)
        desc.mip_level_count = wtex_full_mip_count(desc.dimension, desc.size);
    desc.usage = wtex_default_usage(device, &desc);
    wtex_texture *texture = test_texture(device, &desc);
    if (texels)
        write_level(device, (wtex_texture_copy){texture}, desc.size, texels);
    return texture;
}

wtex_texture *generate(wtex_device *device, wtex_texture_desc desc, const void *texels,
                       const wtex_mipmap_options *options) {
    wtex_texture *texture = chain(device, desc, texels);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps_with_options(encoder, texture, options));
    test_submit(device, encoder);
    return texture;
}

void check_mips(wtex_device *device, path way, wtex_texture *texture,
                const wtex_mipmap_options *options) {
    const wtex_texture_desc desc = wtex_texture_describe(texture);
    level from = read_mip(device, texture, 0);
    for (uint32_t mip = 1; mip < desc.mip_level_count; mip++) {
        test_context("%s %ux%ux%u, dimension %d, mip %u", wtex_format_name(desc.format),
                     desc.size.width, desc.size.height, desc.size.depth_or_array_layers,
                     desc.dimension, mip);
        level to = read_mip(device, texture, mip);
        check_filtered(way, &from, &to, options);
        from = to;
    }
}

void check_chain(wtex_device *device, path way, wtex_texture_desc desc,
                 const wtex_mipmap_options *options) {
    stored_format format = stored_describe(desc.format);
    size_t count = (size_t)desc.size.width * desc.size.height * desc.size.depth_or_array_layers;
    uint8_t *texels = stored_random(&format, count);
    // A driver's filter may subtract two texels, so for it the largest float32s are quartered.
    for (size_t i = 3; way == DRIVER_BLIT && format.bits[0] == 32 && i < count * format.bytes;
         i += 4)
        texels[i] = (texels[i] & 0x7F) == 0x7F ? (uint8_t)(texels[i] - 1) : texels[i];
    wtex_texture *texture = generate(device, desc, texels, options);
    CHECK_BYTES(read_mip(device, texture, 0).texels, texels, count * format.bytes);
    check_mips(device, way, texture, options);
}
