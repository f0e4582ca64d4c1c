// src/format knows what each texture format is, and does the arithmetic of mips and blocks.
// formats.def lists the formats, one to a line, and format.c expands that list into wtex_formats,
// which has a wtex_format_info for each. Nothing here allocates, keeps state or knows Vulkan.
//
// The other folders take these words from here:
//   block       what a format stores as a unit: one texel, or a compressed rectangle of them
//   row         one line of blocks across an image
//   plane       the colour, depth or stencil of a texture. Sets of them are WTEX_PLANE_ bits
//   aspect      the caller's choice of planes: all, depth only or stencil only
//   capability  something that a format can be used for, always or only with a device feature
#ifndef WTEX_SRC_FORMAT_H
#define WTEX_SRC_FORMAT_H

#include <wtex/external.h>

// What the numbers in a texel mean.
typedef enum wtex_numeric {
    WTEX_NUMERIC_UNORM,
    WTEX_NUMERIC_SNORM,
    WTEX_NUMERIC_UINT,
    WTEX_NUMERIC_SINT,
    WTEX_NUMERIC_FLOAT
} wtex_numeric;

// What a format may be used for.
typedef enum wtex_capability {
    WTEX_CAN_EXIST,
    WTEX_CAN_RENDER,
    WTEX_CAN_MULTISAMPLE,
    WTEX_CAN_RESOLVE,
    WTEX_CAN_BLEND,
    WTEX_CAN_STORE,
    WTEX_CAN_BE_3D,
    WTEX_CAN_TAKE_EXTERNAL,
    WTEX_CAPABILITY_COUNT
} wtex_capability;

// What a format needs for a capability that it can never have. No feature has this bit, so no
// device meets the need.
#define WTEX_NEVER 0x8000U

// The description of one format, made from its line in formats.def.
typedef struct wtex_format_info {
    const char *name;
    uint8_t block_width;
    uint8_t block_height;
    uint8_t block_bytes; // of the colour or depth plane; 0 if WebGPU hides how that is stored
    uint8_t planes;      // WTEX_PLANE_ bits
    uint8_t channels;
    uint8_t numeric; // a wtex_numeric
    uint8_t sibling; // the wtex_format that differs only by -srgb, or 0
    bool srgb;
    uint16_t needs[WTEX_CAPABILITY_COUNT]; // the features that each capability needs
} wtex_format_info;

// Indexed by wtex_format.
extern const wtex_format_info wtex_formats[WTEX_FORMAT_LAST + 1];

// The description of a format, or NULL for a value that is no format.
static inline const wtex_format_info *wtex_format_lookup(wtex_format format) {
    return (uint32_t)format - 1 < WTEX_FORMAT_LAST ? &wtex_formats[format] : NULL;
}

// Whether a device with `features` has the capability for this format.
static inline bool wtex_format_can(const wtex_format_info *format_info, wtex_capability capability,
                                   wtex_features features) {
    return (format_info->needs[capability] & ~features) == 0;
}

// Whether the format is stored in blocks of more than one texel.
static inline bool wtex_format_is_compressed(const wtex_format_info *format_info) {
    return format_info->block_width > 1;
}

// Whether the format's numbers are whole ones.
static inline bool wtex_format_is_integer(const wtex_format_info *format_info) {
    return format_info->numeric == WTEX_NUMERIC_UINT || format_info->numeric == WTEX_NUMERIC_SINT;
}

// Whether a set of planes has exactly one.
static inline bool wtex_one_plane(uint32_t planes) {
    return planes != 0 && (planes & (planes - 1)) == 0;
}

// The planes of the format that `aspect` selects; 0 if it has none of them.
static inline uint32_t wtex_format_planes(const wtex_format_info *format_info, wtex_aspect aspect) {
    if (aspect == WTEX_ASPECT_DEPTH_ONLY)
        return format_info->planes & WTEX_PLANE_DEPTH;
    if (aspect == WTEX_ASPECT_STENCIL_ONLY)
        return format_info->planes & WTEX_PLANE_STENCIL;
    return format_info->planes;
}

// Bytes in one block of one plane.
static inline uint32_t wtex_plane_bytes(const wtex_format_info *format_info, uint32_t plane) {
    return plane == WTEX_PLANE_STENCIL ? 1 : format_info->block_bytes;
}

// Bytes in one pixel of an external image. Its channels and type must be values of their enums.
static inline uint32_t wtex_pixel_bytes(const wtex_pixels *pixels) {
    static const uint8_t channels[] = {
        [WTEX_CHANNELS_RGBA] = 4, [WTEX_CHANNELS_BGRA] = 4,       [WTEX_CHANNELS_RGB] = 3,
        [WTEX_CHANNELS_GREY] = 1, [WTEX_CHANNELS_GREY_ALPHA] = 2,
    };
    static const uint8_t channel_bytes[] = {
        [WTEX_CHANNEL_UNORM8] = 1,
        [WTEX_CHANNEL_UNORM16] = 2,
        [WTEX_CHANNEL_FLOAT16] = 2,
        [WTEX_CHANNEL_FLOAT32] = 4,
    };
    return (uint32_t)channels[pixels->channels] * channel_bytes[pixels->type];
}

// The value of a count in a descriptor, where 0 asks for the default, `omitted`, and WTEX_ZERO
// means a true zero.
static inline uint32_t wtex_count_or(uint32_t count, uint32_t omitted) {
    if (count == WTEX_ZERO)
        return 0;
    return count ? count : omitted;
}

// The size that an extent means: a depth that is left out is 1.
static inline wtex_size wtex_extent_size(wtex_extent extent) {
    return (wtex_size){extent.width, extent.height, wtex_count_or(extent.depth_or_array_layers, 1)};
}

// One side of a mip, in texels. `mip` is below 32.
static inline uint32_t wtex_mip_side(uint32_t base, uint32_t mip) {
    return base >> mip ? base >> mip : 1;
}

// How many blocks of `block` texels cover `texels`.
static inline uint32_t wtex_blocks(uint32_t texels, uint32_t block) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no block is empty
    return block == 1 ? texels : texels / block + (texels % block != 0);
}

// The size of a mip in texels, its logical size. Layers do not shrink with it; the depth of a 3D
// texture does.
static inline wtex_size wtex_mip_size(wtex_size base, wtex_dimension dimension, uint32_t mip) {
    return (wtex_size){wtex_mip_side(base.width, mip), wtex_mip_side(base.height, mip),
                       dimension == WTEX_DIMENSION_3D ? wtex_mip_side(base.depth, mip)
                                                      : base.depth};
}

// A size rounded up to whole blocks. WebGPU calls this a mip's physical size, and lets a copy reach
// that far.
static inline wtex_size wtex_physical_size(const wtex_format_info *format_info, wtex_size size) {
    return (wtex_size){wtex_blocks(size.width, format_info->block_width) * format_info->block_width,
                       wtex_blocks(size.height, format_info->block_height) *
                           format_info->block_height,
                       size.depth};
}

#endif
