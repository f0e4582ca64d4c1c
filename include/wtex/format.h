// Texture formats and the facts about each.
#ifndef WTEX_FORMAT_H
#define WTEX_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// GPUTextureFormat. The values run from 1 to WTEX_FORMAT_LAST. Revisions of webgpu.h differ in
// theirs, so never cast one: use WTEX_FORMAT_FROM_WGPU.
typedef enum wtex_format {
    WTEX_FORMAT_UNDEFINED = 0,
    WTEX_FORMAT_R8_UNORM = 0x01,
    WTEX_FORMAT_R8_SNORM = 0x02,
    WTEX_FORMAT_R8_UINT = 0x03,
    WTEX_FORMAT_R8_SINT = 0x04,
    WTEX_FORMAT_R16_UNORM = 0x05,
    WTEX_FORMAT_R16_SNORM = 0x06,
    WTEX_FORMAT_R16_UINT = 0x07,
    WTEX_FORMAT_R16_SINT = 0x08,
    WTEX_FORMAT_R16_FLOAT = 0x09,
    WTEX_FORMAT_RG8_UNORM = 0x0A,
    WTEX_FORMAT_RG8_SNORM = 0x0B,
    WTEX_FORMAT_RG8_UINT = 0x0C,
    WTEX_FORMAT_RG8_SINT = 0x0D,
    WTEX_FORMAT_R32_FLOAT = 0x0E,
    WTEX_FORMAT_R32_UINT = 0x0F,
    WTEX_FORMAT_R32_SINT = 0x10,
    WTEX_FORMAT_RG16_UNORM = 0x11,
    WTEX_FORMAT_RG16_SNORM = 0x12,
    WTEX_FORMAT_RG16_UINT = 0x13,
    WTEX_FORMAT_RG16_SINT = 0x14,
    WTEX_FORMAT_RG16_FLOAT = 0x15,
    WTEX_FORMAT_RGBA8_UNORM = 0x16,
    WTEX_FORMAT_RGBA8_UNORM_SRGB = 0x17,
    WTEX_FORMAT_RGBA8_SNORM = 0x18,
    WTEX_FORMAT_RGBA8_UINT = 0x19,
    WTEX_FORMAT_RGBA8_SINT = 0x1A,
    WTEX_FORMAT_BGRA8_UNORM = 0x1B,
    WTEX_FORMAT_BGRA8_UNORM_SRGB = 0x1C,
    WTEX_FORMAT_RGB10A2_UINT = 0x1D,
    WTEX_FORMAT_RGB10A2_UNORM = 0x1E,
    WTEX_FORMAT_RG11B10_UFLOAT = 0x1F,
    WTEX_FORMAT_RGB9E5_UFLOAT = 0x20,
    WTEX_FORMAT_RG32_FLOAT = 0x21,
    WTEX_FORMAT_RG32_UINT = 0x22,
    WTEX_FORMAT_RG32_SINT = 0x23,
    WTEX_FORMAT_RGBA16_UNORM = 0x24,
    WTEX_FORMAT_RGBA16_SNORM = 0x25,
    WTEX_FORMAT_RGBA16_UINT = 0x26,
    WTEX_FORMAT_RGBA16_SINT = 0x27,
    WTEX_FORMAT_RGBA16_FLOAT = 0x28,
    WTEX_FORMAT_RGBA32_FLOAT = 0x29,
    WTEX_FORMAT_RGBA32_UINT = 0x2A,
    WTEX_FORMAT_RGBA32_SINT = 0x2B,
    WTEX_FORMAT_STENCIL8 = 0x2C,
    WTEX_FORMAT_DEPTH16_UNORM = 0x2D,
    WTEX_FORMAT_DEPTH24_PLUS = 0x2E,
    WTEX_FORMAT_DEPTH24_PLUS_STENCIL8 = 0x2F,
    WTEX_FORMAT_DEPTH32_FLOAT = 0x30,
    WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8 = 0x31,
    WTEX_FORMAT_BC1_RGBA_UNORM = 0x32,
    WTEX_FORMAT_BC1_RGBA_UNORM_SRGB = 0x33,
    WTEX_FORMAT_BC2_RGBA_UNORM = 0x34,
    WTEX_FORMAT_BC2_RGBA_UNORM_SRGB = 0x35,
    WTEX_FORMAT_BC3_RGBA_UNORM = 0x36,
    WTEX_FORMAT_BC3_RGBA_UNORM_SRGB = 0x37,
    WTEX_FORMAT_BC4_R_UNORM = 0x38,
    WTEX_FORMAT_BC4_R_SNORM = 0x39,
    WTEX_FORMAT_BC5_RG_UNORM = 0x3A,
    WTEX_FORMAT_BC5_RG_SNORM = 0x3B,
    WTEX_FORMAT_BC6H_RGB_UFLOAT = 0x3C,
    WTEX_FORMAT_BC6H_RGB_FLOAT = 0x3D,
    WTEX_FORMAT_BC7_RGBA_UNORM = 0x3E,
    WTEX_FORMAT_BC7_RGBA_UNORM_SRGB = 0x3F,
    WTEX_FORMAT_ETC2_RGB8_UNORM = 0x40,
    WTEX_FORMAT_ETC2_RGB8_UNORM_SRGB = 0x41,
    WTEX_FORMAT_ETC2_RGB8A1_UNORM = 0x42,
    WTEX_FORMAT_ETC2_RGB8A1_UNORM_SRGB = 0x43,
    WTEX_FORMAT_ETC2_RGBA8_UNORM = 0x44,
    WTEX_FORMAT_ETC2_RGBA8_UNORM_SRGB = 0x45,
    WTEX_FORMAT_EAC_R11_UNORM = 0x46,
    WTEX_FORMAT_EAC_R11_SNORM = 0x47,
    WTEX_FORMAT_EAC_RG11_UNORM = 0x48,
    WTEX_FORMAT_EAC_RG11_SNORM = 0x49,
    WTEX_FORMAT_ASTC_4X4_UNORM = 0x4A,
    WTEX_FORMAT_ASTC_4X4_UNORM_SRGB = 0x4B,
    WTEX_FORMAT_ASTC_5X4_UNORM = 0x4C,
    WTEX_FORMAT_ASTC_5X4_UNORM_SRGB = 0x4D,
    WTEX_FORMAT_ASTC_5X5_UNORM = 0x4E,
    WTEX_FORMAT_ASTC_5X5_UNORM_SRGB = 0x4F,
    WTEX_FORMAT_ASTC_6X5_UNORM = 0x50,
    WTEX_FORMAT_ASTC_6X5_UNORM_SRGB = 0x51,
    WTEX_FORMAT_ASTC_6X6_UNORM = 0x52,
    WTEX_FORMAT_ASTC_6X6_UNORM_SRGB = 0x53,
    WTEX_FORMAT_ASTC_8X5_UNORM = 0x54,
    WTEX_FORMAT_ASTC_8X5_UNORM_SRGB = 0x55,
    WTEX_FORMAT_ASTC_8X6_UNORM = 0x56,
    WTEX_FORMAT_ASTC_8X6_UNORM_SRGB = 0x57,
    WTEX_FORMAT_ASTC_8X8_UNORM = 0x58,
    WTEX_FORMAT_ASTC_8X8_UNORM_SRGB = 0x59,
    WTEX_FORMAT_ASTC_10X5_UNORM = 0x5A,
    WTEX_FORMAT_ASTC_10X5_UNORM_SRGB = 0x5B,
    WTEX_FORMAT_ASTC_10X6_UNORM = 0x5C,
    WTEX_FORMAT_ASTC_10X6_UNORM_SRGB = 0x5D,
    WTEX_FORMAT_ASTC_10X8_UNORM = 0x5E,
    WTEX_FORMAT_ASTC_10X8_UNORM_SRGB = 0x5F,
    WTEX_FORMAT_ASTC_10X10_UNORM = 0x60,
    WTEX_FORMAT_ASTC_10X10_UNORM_SRGB = 0x61,
    WTEX_FORMAT_ASTC_12X10_UNORM = 0x62,
    WTEX_FORMAT_ASTC_12X10_UNORM_SRGB = 0x63,
    WTEX_FORMAT_ASTC_12X12_UNORM = 0x64,
    WTEX_FORMAT_ASTC_12X12_UNORM_SRGB = 0x65,
    WTEX_FORMAT_LAST = WTEX_FORMAT_ASTC_12X12_UNORM_SRGB,
    WTEX_FORMAT_FORCE_32 = 0x7FFFFFFF
} wtex_format;

// GPUTextureAspect, with the values of webgpu.h. Zero means WTEX_ASPECT_ALL.
typedef enum wtex_aspect {
    WTEX_ASPECT_ALL = 1,
    WTEX_ASPECT_STENCIL_ONLY = 2,
    WTEX_ASPECT_DEPTH_ONLY = 3,
    WTEX_ASPECT_FORCE_32 = 0x7FFFFFFF
} wtex_aspect;

// The planes of a format, as a set. The values equal Vulkan's aspect bits.
enum {
    WTEX_PLANE_COLOR = 1,
    WTEX_PLANE_DEPTH = 2,
    WTEX_PLANE_STENCIL = 4
};

// A size in which every number is literal.
typedef struct wtex_size {
    uint32_t width, height, depth;
} wtex_size;

// The format's name in WebGPU, such as "rgba8unorm". NULL for a value that is no format.
const char *wtex_format_name(wtex_format format);

// The format with this WebGPU name. WTEX_FORMAT_UNDEFINED if there is none, or for NULL.
wtex_format wtex_format_from_name(const char *name);

// The format for a WGPUTextureFormat of the webgpu.h that the caller includes, with or without the
// 16-bit normalised formats, or for a WGPUNativeTextureFormat of wgpu-native. WTEX_FORMAT_UNDEFINED
// if there is none, and for a header from before rgb10a2uint. `last` tells the revisions apart.
#define WTEX_FORMAT_FROM_WGPU(format)                                                              \
    wtex_format_from_wgpu((uint32_t)(format), (uint32_t)WGPUTextureFormat_ASTC12x12UnormSrgb)
wtex_format wtex_format_from_wgpu(uint32_t format, uint32_t last);

// The unit in which a format is copied: one texel, or one compressed block.
typedef struct wtex_block {
    uint32_t width;    // in texels
    uint32_t height;   // in texels
    uint32_t bytes;    // 0 unless the aspect selects exactly one plane that has a byte layout
    uint32_t channels; // floats per texel in a float read; 0 if it cannot be read as floats
} wtex_block;

// The block of one aspect of a format. All zero for a value that is no format.
wtex_block wtex_format_block(wtex_format format, wtex_aspect aspect);

#ifdef __cplusplus
}
#endif
#endif
