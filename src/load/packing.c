// Finds a WebGPU format for a container's texels, and widens those that none stores as they are:
// three channels, 16-bit packings, luminance and other orders of channels.
#include "load/container.h"

#include <string.h>
#include <wtex/vulkan.h>

// A run of VkFormats that differ only in what their numbers mean.
typedef struct family {
    VkFormat first;
    uint8_t count;
    uint8_t bytes;
    struct wtex_field fields[4];
    VkFormat widened; // the first of a like run that has four channels in WebGPU's order
} family;

#define VK(name) VK_FORMAT_##name
#define RGBA8 VK(R8G8B8A8_UNORM)
#define RGBA16 VK(R16G16B16A16_UNORM)
#define RGBA32 VK(R32G32B32A32_UINT)

static const family families[] = {
    {VK(R4G4B4A4_UNORM_PACK16), 1, 2, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}, RGBA8},
    {VK(B4G4R4A4_UNORM_PACK16), 1, 2, {{4, 4}, {8, 4}, {12, 4}, {0, 4}}, RGBA8},
    {VK(A4R4G4B4_UNORM_PACK16), 1, 2, {{8, 4}, {4, 4}, {0, 4}, {12, 4}}, RGBA8},
    {VK(A4B4G4R4_UNORM_PACK16), 1, 2, {{0, 4}, {4, 4}, {8, 4}, {12, 4}}, RGBA8},
    {VK(R5G6B5_UNORM_PACK16), 1, 2, {{11, 5}, {5, 6}, {0, 5}}, RGBA8},
    {VK(B5G6R5_UNORM_PACK16), 1, 2, {{0, 5}, {5, 6}, {11, 5}}, RGBA8},
    {VK(R5G5B5A1_UNORM_PACK16), 1, 2, {{11, 5}, {6, 5}, {1, 5}, {0, 1}}, RGBA8},
    {VK(B5G5R5A1_UNORM_PACK16), 1, 2, {{1, 5}, {6, 5}, {11, 5}, {0, 1}}, RGBA8},
    {VK(A1R5G5B5_UNORM_PACK16), 1, 2, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}, RGBA8},
    {VK(R8_UNORM), 7, 1, {{0, 8}}, RGBA8},
    {VK(R8G8_UNORM), 7, 2, {{0, 8}, {8, 8}}, RGBA8},
    {VK(R8G8B8_UNORM), 7, 3, {{0, 8}, {8, 8}, {16, 8}}, RGBA8},
    {VK(B8G8R8_UNORM), 7, 3, {{16, 8}, {8, 8}, {0, 8}}, RGBA8},
    {VK(R8G8B8A8_UNORM), 7, 4, {{0, 8}, {8, 8}, {16, 8}, {24, 8}}, RGBA8},
    {VK(B8G8R8A8_UNORM), 7, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, RGBA8},
    {VK(A8B8G8R8_UNORM_PACK32), 7, 4, {{0, 8}, {8, 8}, {16, 8}, {24, 8}}, RGBA8},
    {VK(A2R10G10B10_UNORM_PACK32),
     1,
     4,
     {{20, 10}, {10, 10}, {0, 10}, {30, 2}},
     VK(A2B10G10R10_UNORM_PACK32)},
    {VK(A2B10G10R10_UNORM_PACK32),
     1,
     4,
     {{0, 10}, {10, 10}, {20, 10}, {30, 2}},
     VK(A2B10G10R10_UNORM_PACK32)},
    {VK(R16_UNORM), 7, 2, {{0, 16}}, RGBA16},
    {VK(R16G16_UNORM), 7, 4, {{0, 16}, {16, 16}}, RGBA16},
    {VK(R16G16B16_UNORM), 7, 6, {{0, 16}, {16, 16}, {32, 16}}, RGBA16},
    {VK(R16G16B16A16_UNORM), 7, 8, {{0, 16}, {16, 16}, {32, 16}, {48, 16}}, RGBA16},
    {VK(R32_UINT), 3, 4, {{0, 32}}, RGBA32},
    {VK(R32G32_UINT), 3, 8, {{0, 32}, {32, 32}}, RGBA32},
    {VK(R32G32B32_UINT), 3, 12, {{0, 32}, {32, 32}, {64, 32}}, RGBA32},
    {VK(R32G32B32A32_UINT), 3, 16, {{0, 32}, {32, 32}, {64, 32}, {96, 32}}, RGBA32},
};

static wtex_format color_format(uint32_t vk_format) {
    wtex_format format = vk_format <= INT32_MAX ? wtex_format_from_vk((VkFormat)vk_format) : 0;
    const wtex_format_info *format_info = wtex_format_lookup(format);
    return format_info && format_info->planes == WTEX_PLANE_COLOR ? format : WTEX_FORMAT_UNDEFINED;
}

// `swizzle` is four of "rgba01".
static wtex_packing packing_of(uint32_t bytes, const struct wtex_field fields[4],
                               const char *swizzle) {
    wtex_packing packing = {bytes};
    for (int c = 0; c < 4; c++) {
        for (int from = 0; from < 4; from++)
            if (swizzle[c] == "rgba"[from])
                packing.fields[c] = fields[from];
        packing.fields[c].one = swizzle[c] == '1' || swizzle[c] == 'a';
    }
    return packing;
}

bool wtex_container_set_format(wtex_container *container, uint32_t vk_format) {
    char *swizzle = container->info.swizzle;
    // WebGPU's BC1 always has alpha, which is 0 for the texels that are black without it.
    if (vk_format == VK(BC1_RGB_UNORM_BLOCK) || vk_format == VK(BC1_RGB_SRGB_BLOCK)) {
        vk_format += VK(BC1_RGBA_UNORM_BLOCK) - VK(BC1_RGB_UNORM_BLOCK);
        for (char *alpha = strchr(swizzle, 'a'); alpha; alpha = strchr(swizzle, 'a'))
            *alpha = '1';
    }
    container->format = color_format(vk_format);
    // wtex_format_from_vk takes A2R10G10B10 for rgb10a2unorm, whose red and blue lie the other way.
    if (container->format && vk_format != VK(A2R10G10B10_UNORM_PACK32) &&
        strcmp(swizzle, "rgba") == 0)
        return true;
    for (const family *f = families; f < families + WTEX_LENGTH(families); f++) {
        uint32_t index = vk_format - (uint32_t)f->first;
        if (index < f->count) {
            container->format = color_format((uint32_t)f->widened + index);
            container->packing = packing_of(f->bytes, f->fields, swizzle);
            memcpy(swizzle, "rgba", sizeof container->info.swizzle);
        }
    }
    return container->format != WTEX_FORMAT_UNDEFINED;
}

bool wtex_container_set_masks(wtex_container *container, uint32_t bytes, const uint32_t masks[4]) {
    struct wtex_field fields[4] = {{0}};
    uint32_t widest = 0;
    for (int c = 0; c < 4; c++) {
        uint32_t mask = masks[c];
        for (; mask && !(mask & 1); mask >>= 1)
            fields[c].shift++;
        for (; mask & 1; mask >>= 1)
            fields[c].bits++;
        if (mask || fields[c].shift + fields[c].bits > (int)bytes * 8)
            return false;
        widest = WTEX_MAX(widest, fields[c].bits);
    }
    if (widest == 0 || widest > 16)
        return false;
    for (const family *f = families; f < families + WTEX_LENGTH(families); f++)
        if (f->bytes == bytes && memcmp(f->fields, fields, sizeof fields) == 0)
            return wtex_container_set_format(container, (uint32_t)f->first);
    container->format = widest > 8 ? WTEX_FORMAT_RGBA16_UNORM : WTEX_FORMAT_RGBA8_UNORM;
    container->packing = packing_of(bytes, fields, "rgba");
    return true;
}

// The bits of 1 in a channel of this format and width.
static uint32_t one_of(const wtex_format_info *format_info, uint32_t bits) {
    if (format_info->numeric == WTEX_NUMERIC_FLOAT)
        return bits == 16 ? 0x3C00 : 0x3F800000;
    if (wtex_format_is_integer(format_info))
        return 1;
    return UINT32_MAX >> (32 - bits + (format_info->numeric == WTEX_NUMERIC_SNORM));
}

// Each byte of the result is a byte of the texel, or a constant.
typedef struct shuffle {
    uint8_t from[16], keep[16], constant[16];
} shuffle;

WTEX_INLINE void shuffle_texels(shuffle s, const uint8_t *in, size_t in_bytes, size_t count,
                                uint8_t *out, size_t out_bytes) {
    for (size_t i = 0; i < count; i++, in += in_bytes)
        for (size_t k = 0; k < out_bytes; k += 4) {
            *out++ = (uint8_t)((in[s.from[k]] & s.keep[k]) | s.constant[k]);
            *out++ = (uint8_t)((in[s.from[k + 1]] & s.keep[k + 1]) | s.constant[k + 1]);
            *out++ = (uint8_t)((in[s.from[k + 2]] & s.keep[k + 2]) | s.constant[k + 2]);
            *out++ = (uint8_t)((in[s.from[k + 3]] & s.keep[k + 3]) | s.constant[k + 3]);
        }
}

// False if some channel is not whole bytes, or changes its width.
static bool plan_shuffle(const wtex_packing *packing, const wtex_format_info *format_info,
                         shuffle *s) {
    uint32_t width = format_info->block_bytes / 4U;
    for (uint32_t i = 0; i < format_info->block_bytes; i++) {
        struct wtex_field field = packing->fields[i / width];
        if (field.shift % 8 || (field.bits && field.bits != width * 8))
            return false;
        s->from[i] = (uint8_t)(field.bits ? field.shift / 8U + i % width : 0);
        s->keep[i] = field.bits ? 0xFF : 0;
        s->constant[i] =
            (uint8_t)(!field.bits && field.one ? one_of(format_info, width * 8) >> i % width * 8
                                               : 0);
    }
    return true;
}

// Unorm fields of a texel of at most 4 bytes, each rounded to the nearest value of its new width.
static void rescale_texels(const wtex_packing *packing, const uint32_t widths[4], const uint8_t *in,
                           size_t count, uint8_t *out) {
    for (size_t i = 0; i < count; i++, in += packing->bytes) {
        uint32_t texel = wtex_little_endian(in, packing->bytes), filled = 0;
        uint64_t result = 0;
        for (int c = 0; c < 4; filled += widths[c++]) {
            struct wtex_field field = packing->fields[c];
            uint32_t from = (1U << field.bits) - 1, to = (1U << widths[c]) - 1;
            uint32_t constant = field.one ? to : 0;
            result |=
                (uint64_t)(from ? ((texel >> field.shift & from) * to + from / 2) / from : constant)
                << filled;
        }
        for (; filled; filled -= 8, result >>= 8)
            *out++ = (uint8_t)result;
    }
}

void wtex_container_widen(const wtex_container *container, const uint8_t *in, size_t count,
                          uint8_t *out) {
    const wtex_packing *packing = &container->packing;
    const wtex_format_info *format_info = &wtex_formats[container->format];
    const uint32_t bits = format_info->block_bytes * 2U;
    shuffle s = {{0}};
    if (container->format == WTEX_FORMAT_RGB10A2_UNORM)
        rescale_texels(packing, (uint32_t[]){10, 10, 10, 2}, in, count, out);
    else if (!plan_shuffle(packing, format_info, &s))
        rescale_texels(packing, (uint32_t[]){bits, bits, bits, bits}, in, count, out);
    else if (format_info->block_bytes == 4) // the common case, with its loop unrolled
        shuffle_texels(s, in, packing->bytes, count, out, 4);
    else
        shuffle_texels(s, in, packing->bytes, count, out, format_info->block_bytes);
}
