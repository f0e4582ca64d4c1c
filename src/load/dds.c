// The header of a DDS file, by Microsoft's description: Direct3D 9's, and its DX10 extension.
// Writers often leave out the flags that say which fields are set, so those are not trusted.
#include "load/container.h"

#include <inttypes.h>
#include <string.h>
#include <wtex/vulkan.h>

// The file as 32-bit words, from its magic number on.
enum {
    HEADER_SIZE = 1,
    HEIGHT = 3,
    WIDTH = 4,
    DEPTH = 6,
    MIPS = 7,
    PIXEL_FLAGS = 20,
    FOUR_CC = 21,
    BIT_COUNT = 22,
    MASKS = 23, // of R, G, B and A
    CAPS_2 = 28,
    OLD_WORDS = 32,
    DXGI_FORMAT = 32,
    DIMENSION = 33,
    MISC_FLAGS = 34,
    ARRAY_SIZE = 35,
    MISC_FLAGS_2 = 36,
    DX10_WORDS = 37
};

enum {
    PIXELS_HAVE_ALPHA = 0x1,
    PIXELS_ALPHA_ONLY = 0x2,
    PIXELS_FOUR_CC = 0x4,
    PIXELS_PALETTE = 0x28,
    PIXELS_RGB = 0x40,
    PIXELS_LUMINANCE = 0x20000,
    PIXELS_SIGNED = 0x80000,
    CAPS_2_CUBE = 0x200,
    CAPS_2_ALL_FACES = 0xFC00,
    CAPS_2_VOLUME = 0x200000,
    DIMENSION_1D = 2,
    DIMENSION_3D = 4,
    MISC_CUBE = 0x4,
    MISC_2_ALPHA_MODE = 0x7,
    ALPHA_MODE_PREMULTIPLIED = 2
};

#define VK(name) VK_FORMAT_##name

// By DXGI_FORMAT. A typeless one is taken as unorm, where that is the only likely meaning.
// clang-format off
static const VkFormat dxgi_formats[] = {
    [2] = VK(R32G32B32A32_SFLOAT), [3] = VK(R32G32B32A32_UINT), [4] = VK(R32G32B32A32_SINT),
    [6] = VK(R32G32B32_SFLOAT), [7] = VK(R32G32B32_UINT), [8] = VK(R32G32B32_SINT),
    [10] = VK(R16G16B16A16_SFLOAT), [11] = VK(R16G16B16A16_UNORM), [12] = VK(R16G16B16A16_UINT),
    [13] = VK(R16G16B16A16_SNORM), [14] = VK(R16G16B16A16_SINT), [16] = VK(R32G32_SFLOAT),
    [17] = VK(R32G32_UINT), [18] = VK(R32G32_SINT), [23] = VK(A2B10G10R10_UNORM_PACK32),
    [24] = VK(A2B10G10R10_UNORM_PACK32), [25] = VK(A2B10G10R10_UINT_PACK32),
    [26] = VK(B10G11R11_UFLOAT_PACK32), [27] = VK(R8G8B8A8_UNORM), [28] = VK(R8G8B8A8_UNORM),
    [29] = VK(R8G8B8A8_SRGB), [30] = VK(R8G8B8A8_UINT), [31] = VK(R8G8B8A8_SNORM),
    [32] = VK(R8G8B8A8_SINT), [34] = VK(R16G16_SFLOAT), [35] = VK(R16G16_UNORM),
    [36] = VK(R16G16_UINT), [37] = VK(R16G16_SNORM), [38] = VK(R16G16_SINT), [41] = VK(R32_SFLOAT),
    [42] = VK(R32_UINT), [43] = VK(R32_SINT), [48] = VK(R8G8_UNORM), [49] = VK(R8G8_UNORM),
    [50] = VK(R8G8_UINT), [51] = VK(R8G8_SNORM), [52] = VK(R8G8_SINT), [54] = VK(R16_SFLOAT),
    [56] = VK(R16_UNORM), [57] = VK(R16_UINT), [58] = VK(R16_SNORM), [59] = VK(R16_SINT),
    [60] = VK(R8_UNORM), [61] = VK(R8_UNORM), [62] = VK(R8_UINT), [63] = VK(R8_SNORM),
    [64] = VK(R8_SINT), [65] = VK(R8_UNORM), [67] = VK(E5B9G9R9_UFLOAT_PACK32),
    [70] = VK(BC1_RGBA_UNORM_BLOCK), [71] = VK(BC1_RGBA_UNORM_BLOCK),
    [72] = VK(BC1_RGBA_SRGB_BLOCK), [73] = VK(BC2_UNORM_BLOCK), [74] = VK(BC2_UNORM_BLOCK),
    [75] = VK(BC2_SRGB_BLOCK), [76] = VK(BC3_UNORM_BLOCK), [77] = VK(BC3_UNORM_BLOCK),
    [78] = VK(BC3_SRGB_BLOCK), [79] = VK(BC4_UNORM_BLOCK), [80] = VK(BC4_UNORM_BLOCK),
    [81] = VK(BC4_SNORM_BLOCK), [82] = VK(BC5_UNORM_BLOCK), [83] = VK(BC5_UNORM_BLOCK),
    [84] = VK(BC5_SNORM_BLOCK), [85] = VK(R5G6B5_UNORM_PACK16), [86] = VK(A1R5G5B5_UNORM_PACK16),
    [87] = VK(B8G8R8A8_UNORM), [88] = VK(B8G8R8A8_UNORM), [90] = VK(B8G8R8A8_UNORM),
    [91] = VK(B8G8R8A8_SRGB), [92] = VK(B8G8R8A8_UNORM), [93] = VK(B8G8R8A8_SRGB),
    [94] = VK(BC6H_UFLOAT_BLOCK), [95] = VK(BC6H_UFLOAT_BLOCK), [96] = VK(BC6H_SFLOAT_BLOCK),
    [97] = VK(BC7_UNORM_BLOCK), [98] = VK(BC7_UNORM_BLOCK), [99] = VK(BC7_SRGB_BLOCK),
    [115] = VK(A4R4G4B4_UNORM_PACK16),
};
// clang-format on

enum {
    DXGI_A8 = 65,
    DXGI_BGRX8 = 88,
    DXGI_BGRX8_TYPELESS = 92,
    DXGI_BGRX8_SRGB = 93,
    // Direct3D withdrew ASTC, but NVIDIA's tools write its numbers. Each block size has four, in
    // Vulkan's order of sizes: typeless, unorm, sRGB and one that is unused.
    DXGI_ASTC_FIRST = 133,
    DXGI_ASTC_LAST = 187
};

// Four letters, or a D3DFORMAT number.
static const struct {
    char code[5];
    VkFormat format;
} old_formats[] = {
    {"DXT1", VK(BC1_RGBA_UNORM_BLOCK)},
    {"DXT2", VK(BC2_UNORM_BLOCK)},
    {"DXT3", VK(BC2_UNORM_BLOCK)},
    {"DXT4", VK(BC3_UNORM_BLOCK)},
    {"DXT5", VK(BC3_UNORM_BLOCK)},
    {"ATI1", VK(BC4_UNORM_BLOCK)},
    {"BC4U", VK(BC4_UNORM_BLOCK)},
    {"BC4S", VK(BC4_SNORM_BLOCK)},
    {"ATI2", VK(BC5_UNORM_BLOCK)},
    {"BC5U", VK(BC5_UNORM_BLOCK)},
    {"BC5S", VK(BC5_SNORM_BLOCK)},
    {{36}, VK(R16G16B16A16_UNORM)},
    {{110}, VK(R16G16B16A16_SNORM)},
    {{111}, VK(R16_SFLOAT)},
    {{112}, VK(R16G16_SFLOAT)},
    {{113}, VK(R16G16B16A16_SFLOAT)},
    {{114}, VK(R32_SFLOAT)},
    {{115}, VK(R32G32_SFLOAT)},
    {{116}, VK(R32G32B32A32_SFLOAT)},
};

// Direct3D 9's formats for bump maps.
static const struct {
    uint32_t bit_count, masks[4];
    VkFormat format;
} signed_formats[] = {
    {16, {0xFF, 0xFF00}, VK(R8G8_SNORM)},
    {32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, VK(R8G8B8A8_SNORM)},
    {32, {0xFFFF, 0xFFFF0000}, VK(R16G16_SNORM)},
};

static bool has_code(const uint32_t *header, const char *code) {
    return (header[PIXEL_FLAGS] & PIXELS_FOUR_CC) &&
           header[FOUR_CC] == wtex_little_endian((const uint8_t *)code, 4);
}

static uint32_t vk_format_of(uint32_t dxgi) {
    uint32_t astc = dxgi - DXGI_ASTC_FIRST;
    if (astc <= DXGI_ASTC_LAST - DXGI_ASTC_FIRST && astc % 4 != 3)
        return VK(ASTC_4x4_UNORM_BLOCK) + astc / 4 * 2 + (astc % 4 == 2);
    return dxgi < WTEX_LENGTH(dxgi_formats) ? (uint32_t)dxgi_formats[dxgi] : 0;
}

static bool read_dxgi_format(wtex_job *job, const uint32_t *header, wtex_container *container) {
    uint32_t dxgi = header[DXGI_FORMAT];
    if (dxgi == DXGI_A8)
        memcpy(container->info.swizzle, "000r", sizeof container->info.swizzle);
    if (dxgi == DXGI_BGRX8 || dxgi == DXGI_BGRX8_TYPELESS || dxgi == DXGI_BGRX8_SRGB)
        container->info.swizzle[3] = '1';
    container->info.premultiplied_alpha =
        (header[MISC_FLAGS_2] & MISC_2_ALPHA_MODE) == ALPHA_MODE_PREMULTIPLIED;
    return wtex_container_set_format(container, vk_format_of(dxgi)) ||
           wtex_job_fail_unsupported(
               job, "WebGPU has no colour format for its DXGI_FORMAT %" PRIu32, dxgi);
}

static bool read_four_cc(wtex_job *job, const uint32_t *header, wtex_container *container) {
    container->info.premultiplied_alpha = has_code(header, "DXT2") || has_code(header, "DXT4");
    for (size_t i = 0; i < WTEX_LENGTH(old_formats); i++)
        if (has_code(header, old_formats[i].code))
            return wtex_container_set_format(container, (uint32_t)old_formats[i].format);
    char text[5] = {0};
    for (int i = 0; i < 4; i++) {
        uint8_t letter = (uint8_t)(header[FOUR_CC] >> i * 8);
        text[i] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
    }
    return wtex_job_fail_unsupported(job, "its FourCC is \"%s\" (0x%" PRIX32 ")", text,
                                     header[FOUR_CC]);
}

static bool read_masks(wtex_job *job, const uint32_t *header, wtex_container *container) {
    uint32_t flags = header[PIXEL_FLAGS], bits = header[BIT_COUNT], masks[4] = {0};
    if (flags & PIXELS_PALETTE)
        return wtex_job_fail_unsupported(job, "it has a palette");
    for (size_t i = 0; (flags & PIXELS_SIGNED) && i < WTEX_LENGTH(signed_formats); i++)
        if (bits == signed_formats[i].bit_count &&
            memcmp(header + MASKS, signed_formats[i].masks, sizeof masks) == 0)
            return wtex_container_set_format(container, (uint32_t)signed_formats[i].format);
    if (flags & PIXELS_RGB)
        memcpy(masks, header + MASKS, 3 * sizeof *masks);
    // D3DX wrote these with red and blue the wrong way round, and other tools have followed it.
    if (masks[1] == 0xFFC00 && (masks[0] | masks[2]) == 0x3FF003FF) {
        masks[0] = header[MASKS + 2];
        masks[2] = header[MASKS];
    }
    // Some writers put the mask of an 8-bit luminance in the top byte.
    if (flags & PIXELS_LUMINANCE)
        masks[0] = masks[1] = masks[2] = bits == 8 && header[MASKS] > 0xFF ? 0xFF : header[MASKS];
    if (flags & (PIXELS_HAVE_ALPHA | PIXELS_ALPHA_ONLY))
        masks[3] = header[MASKS + 3];
    bool known = flags & (PIXELS_RGB | PIXELS_LUMINANCE | PIXELS_ALPHA_ONLY);
    if (known && bits % 8 == 0 && bits <= 32 &&
        wtex_container_set_masks(container, bits / 8, masks))
        return true;
    return wtex_job_fail_unsupported(
        job,
        "its pixels have flags 0x%" PRIX32 ", %" PRIu32 " bits and masks 0x%" PRIX32 ", 0x%" PRIX32
        ", 0x%" PRIX32 " and 0x%" PRIX32,
        flags, bits, header[MASKS], header[MASKS + 1], header[MASKS + 2], header[MASKS + 3]);
}

// Without the extension, its words are zeros. Some writers leave its dimension and array size so.
static bool read_shape(wtex_job *job, const uint32_t *header, wtex_container *container) {
    uint32_t caps = header[CAPS_2];
    bool cube = (caps & CAPS_2_CUBE) || (header[MISC_FLAGS] & MISC_CUBE);
    bool volume = (caps & CAPS_2_VOLUME) || header[DIMENSION] == DIMENSION_3D;
    bool array = header[ARRAY_SIZE] > 1;
    if (cube && !(header[MISC_FLAGS] & MISC_CUBE) && (~caps & CAPS_2_ALL_FACES))
        return wtex_job_fail_unsupported(job, "its cube lacks some faces");
    if (volume && (cube || array))
        return wtex_job_fail_corrupt(job, "it is 3D, and also a cube or an array");
    wtex_view_dimension *view = &container->info.view_dimension;
    uint32_t height = header[DIMENSION] == DIMENSION_1D ? 1 : header[HEIGHT];
    if (volume)
        *view = WTEX_VIEW_DIMENSION_3D;
    else if (cube)
        *view = array ? WTEX_VIEW_DIMENSION_CUBE_ARRAY : WTEX_VIEW_DIMENSION_CUBE;
    else if (array)
        *view = WTEX_VIEW_DIMENSION_2D_ARRAY;
    else
        *view = header[DIMENSION] == DIMENSION_1D ? WTEX_VIEW_DIMENSION_1D : WTEX_VIEW_DIMENSION_2D;
    container->lacks_mips = header[MIPS] <= 1;
    container->mips = WTEX_MAX(header[MIPS], 1);
    uint64_t layers = (uint64_t)WTEX_MAX(header[ARRAY_SIZE], 1) * (cube ? 6 : 1);
    return wtex_container_set_size(job, container, header[WIDTH], height,
                                   volume ? header[DEPTH] : layers);
}

static bool read_words(wtex_job *job, uint32_t *header, size_t count) {
    if (!wtex_container_need(job, 0, count * 4))
        return false;
    for (size_t i = 0; i < count; i++)
        header[i] = wtex_little_endian(job->input.next + i * 4, 4);
    return true;
}

bool wtex_read_dds(wtex_job *job, wtex_container *container) {
    uint32_t header[DX10_WORDS] = {0};
    if (!read_words(job, header, OLD_WORDS))
        return false;
    if (header[HEADER_SIZE] != (OLD_WORDS - 1) * 4)
        return wtex_job_fail_corrupt(job, "its header's size is not 124");
    bool dx10 = has_code(header, "DX10"), ok;
    if (dx10)
        ok = read_words(job, header, DX10_WORDS) && read_dxgi_format(job, header, container);
    else if (header[PIXEL_FLAGS] & PIXELS_FOUR_CC)
        ok = read_four_cc(job, header, container);
    else
        ok = read_masks(job, header, container);
    if (!ok || !read_shape(job, header, container))
        return false;
    container->chain.by_layer = true;
    container->levels[0].offset = (dx10 ? DX10_WORDS : OLD_WORDS) * sizeof *header;
    for (uint32_t mip = 0; mip < container->mips; mip++)
        container->levels[0].size += wtex_container_mip_bytes(container, mip);
    return true;
}
