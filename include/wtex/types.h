// The plain descriptions that wtex's calls and its rules share.
//
// Leave a field zero to get WebGPU's default. In a field marked "count", WebGPU's default is not
// the number 0, so write that number as WTEX_ZERO.
#ifndef WTEX_TYPES_H
#define WTEX_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wtex/format.h>
#include <wtex/rules.h>

#ifdef __cplusplus
extern "C" {
#endif

// The version of these headers, as major * 10000 + minor * 100 + patch.
#define WTEX_VERSION 100

// Handles. wtex.h says how they are made and released.
typedef struct wtex_device wtex_device;
typedef struct wtex_texture wtex_texture;
typedef struct wtex_view wtex_view;
typedef struct wtex_buffer wtex_buffer;
typedef struct wtex_encoder wtex_encoder;
typedef struct wtex_commands wtex_commands;
typedef struct wtex_readback wtex_readback;
typedef struct wtex_reservation wtex_reservation;

// What a texture or buffer needs beyond WebGPU. vulkan.h defines it.
typedef struct wtex_vulkan_options wtex_vulkan_options;

// What a call returns.
typedef enum wtex_status {
    WTEX_OK = 0,
    WTEX_PENDING,          // not an error: the work has not finished yet
    WTEX_VALIDATION_ERROR, // GPUValidationError
    WTEX_OUT_OF_MEMORY,    // GPUOutOfMemoryError; nothing changed, and the call may be retried
    WTEX_INTERNAL_ERROR,   // GPUInternalError: the driver failed in a way that it should not
    WTEX_DEVICE_LOST,      // the device is lost or destroyed
    WTEX_OPERATION_ERROR,  // JavaScript throws OperationError
    WTEX_TYPE_ERROR,       // JavaScript throws TypeError; also a NULL or unknown argument
    WTEX_RANGE_ERROR,      // JavaScript throws RangeError
    WTEX_UNAVAILABLE,      // no Vulkan loader, or no adapter that fits
    WTEX_STATUS_FORCE_32 = 0x7FFFFFFF
} wtex_status;

// The status in words, such as "validation error". Never NULL.
const char *wtex_status_name(wtex_status status);

// The size of an error's message, terminator included.
#define WTEX_MESSAGE_SIZE 512

// Why a call failed. A plain value: copy it to keep it.
typedef struct wtex_error {
    wtex_status status;
    wtex_rule rule;                  // WTEX_RULE_NONE where no rule is broken, as out of memory
    char message[WTEX_MESSAGE_SIZE]; // names the call, the label, the value and the limit
} wtex_error;

// The explicit 0 of a count field.
#define WTEX_ZERO 0xFFFFFFFEU

// As a buffer size: all that follows the offset.
#define WTEX_WHOLE_SIZE UINT64_MAX

// A computed number as a count field: 0 stays an explicit 0 instead of becoming the default.
static inline uint32_t wtex_count(uint32_t n) {
    if (n == WTEX_ZERO)
        return n - 1; // as far past every limit
    return n ? n : WTEX_ZERO;
}

// GPUExtent3D. A width or height of 0 is literal.
typedef struct wtex_extent {
    uint32_t width;
    uint32_t height;
    uint32_t depth_or_array_layers; // count, default 1
} wtex_extent;

// An extent from computed numbers, in which every 0 is literal.
static inline wtex_extent wtex_extent_of(uint32_t width, uint32_t height, uint32_t depth) {
    wtex_extent extent = {width, height, wtex_count(depth)};
    return extent;
}

// GPUOrigin3D, from the top left.
typedef struct wtex_origin {
    uint32_t x, y, z;
} wtex_origin;

// The GPUFeatureName values that bear on textures, as a set of bits.
typedef uint32_t wtex_features;
enum {
    WTEX_FEATURE_DEPTH32_FLOAT_STENCIL8 = 1 << 0,
    WTEX_FEATURE_TEXTURE_COMPRESSION_BC = 1 << 1,
    WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D = 1 << 2,
    WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2 = 1 << 3,
    WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC = 1 << 4,
    WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D = 1 << 5,
    WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED = 1 << 6,
    WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE = 1 << 7,
    WTEX_FEATURE_BGRA8_UNORM_STORAGE = 1 << 8,
    WTEX_FEATURE_FLOAT32_FILTERABLE = 1 << 9,
    WTEX_FEATURE_FLOAT32_BLENDABLE = 1 << 10,
    WTEX_FEATURE_TEXTURE_FORMATS_TIER1 = 1 << 11, // implies RG11B10_UFLOAT_RENDERABLE
    WTEX_FEATURE_TEXTURE_FORMATS_TIER2 = 1 << 12, // implies TEXTURE_FORMATS_TIER1
    WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE = 1 << 13,
    WTEX_FEATURES_ALL = (1 << 14) - 1
};

// WebGPU's name for one feature bit, such as "texture-compression-bc". NULL for any other value.
const char *wtex_feature_name(wtex_features feature);

// The GPUSupportedLimits that bear on textures and buffers.
typedef struct wtex_limits {
    uint32_t max_texture_dimension_1d; // default 8192
    uint32_t max_texture_dimension_2d; // default 8192
    uint32_t max_texture_dimension_3d; // default 2048
    uint32_t max_texture_array_layers; // default 256
    uint64_t max_buffer_size;          // default 256 MiB
} wtex_limits;

// GPUTextureUsage, with the values of webgpu.h.
typedef uint32_t wtex_usage;
enum {
    WTEX_USAGE_COPY_SRC = 0x01,
    WTEX_USAGE_COPY_DST = 0x02,
    WTEX_USAGE_TEXTURE_BINDING = 0x04,
    WTEX_USAGE_STORAGE_BINDING = 0x08,
    WTEX_USAGE_RENDER_ATTACHMENT = 0x10,
    WTEX_USAGE_TRANSIENT_ATTACHMENT = 0x20
};

// GPUTextureDimension, with the values of webgpu.h. Zero means 2D.
typedef enum wtex_dimension {
    WTEX_DIMENSION_1D = 1,
    WTEX_DIMENSION_2D = 2,
    WTEX_DIMENSION_3D = 3,
    WTEX_DIMENSION_FORCE_32 = 0x7FFFFFFF
} wtex_dimension;

// GPUTextureDescriptor.
typedef struct wtex_texture_desc {
    const char *label; // optional and copied, like every label
    wtex_extent size;
    wtex_format format;
    wtex_usage usage;
    wtex_dimension dimension;
    uint32_t mip_level_count; // count, default 1
    uint32_t sample_count;    // count, default 1
    size_t view_format_count;
    const wtex_format *view_formats;   // formats besides its own that views may have
    const wtex_vulkan_options *vulkan; // optional
} wtex_texture_desc;

// The number of levels in a full mip chain of this size: 1 for a 1D texture.
uint32_t wtex_full_mip_count(wtex_dimension dimension, wtex_extent size);

// GPUTextureViewDimension, with the values of webgpu.h. Zero follows the texture.
typedef enum wtex_view_dimension {
    WTEX_VIEW_DIMENSION_1D = 1,
    WTEX_VIEW_DIMENSION_2D = 2,
    WTEX_VIEW_DIMENSION_2D_ARRAY = 3,
    WTEX_VIEW_DIMENSION_CUBE = 4,
    WTEX_VIEW_DIMENSION_CUBE_ARRAY = 5,
    WTEX_VIEW_DIMENSION_3D = 6,
    WTEX_VIEW_DIMENSION_FORCE_32 = 0x7FFFFFFF
} wtex_view_dimension;

// GPUTextureViewDescriptor. In the two counts, webgpu.h's UINT32_MAX also means omitted.
typedef struct wtex_view_desc {
    const char *label;
    wtex_format format; // default: that of the texture's aspect
    wtex_view_dimension dimension;
    wtex_usage usage; // default: the texture's
    wtex_aspect aspect;
    uint32_t base_mip_level;
    uint32_t mip_level_count; // count, default all the rest
    uint32_t base_array_layer;
    uint32_t array_layer_count; // count, default by dimension
    const char *swizzle;        // four of "rgba01", default "rgba"
} wtex_view_desc;

// GPUBufferUsage, with the values of webgpu.h.
typedef uint32_t wtex_buffer_usage;
enum {
    WTEX_BUFFER_USAGE_MAP_READ = 0x001,
    WTEX_BUFFER_USAGE_MAP_WRITE = 0x002,
    WTEX_BUFFER_USAGE_COPY_SRC = 0x004,
    WTEX_BUFFER_USAGE_COPY_DST = 0x008,
    WTEX_BUFFER_USAGE_INDEX = 0x010,
    WTEX_BUFFER_USAGE_VERTEX = 0x020,
    WTEX_BUFFER_USAGE_UNIFORM = 0x040,
    WTEX_BUFFER_USAGE_STORAGE = 0x080,
    WTEX_BUFFER_USAGE_INDIRECT = 0x100,
    WTEX_BUFFER_USAGE_QUERY_RESOLVE = 0x200
};

// GPUBufferDescriptor.
typedef struct wtex_buffer_desc {
    const char *label;
    uint64_t size; // in bytes; 0 is literal
    wtex_buffer_usage usage;
    bool mapped_at_creation;
    const wtex_vulkan_options *vulkan; // optional
} wtex_buffer_desc;

// GPUMapMode, with the values of webgpu.h.
typedef uint32_t wtex_map_mode;
enum {
    WTEX_MAP_READ = 1,
    WTEX_MAP_WRITE = 2
};

// GPUBufferMapState, with the values of webgpu.h.
typedef enum wtex_map_state {
    WTEX_MAP_STATE_UNMAPPED = 1,
    WTEX_MAP_STATE_PENDING = 2,
    WTEX_MAP_STATE_MAPPED = 3
} wtex_map_state;

// GPUTexelCopyTextureInfo: where in a texture a copy starts.
typedef struct wtex_texture_copy {
    wtex_texture *texture;
    uint32_t mip_level;
    wtex_origin origin;
    wtex_aspect aspect;
} wtex_texture_copy;

// GPUTexelCopyBufferLayout. In the two counts, webgpu.h's UINT32_MAX also means omitted.
typedef struct wtex_data_layout {
    uint64_t offset;
    uint32_t bytes_per_row;  // count; required for more than one row of blocks
    uint32_t rows_per_image; // count, in rows of blocks; required for more than one layer
} wtex_data_layout;

// GPUTexelCopyBufferInfo.
typedef struct wtex_buffer_copy {
    wtex_buffer *buffer;
    wtex_data_layout layout;
} wtex_buffer_copy;

// What a render pass would attach: one mip of one layer or slice. Give a view, or a texture for
// its default view.
typedef struct wtex_attachment {
    wtex_texture *texture;
    wtex_view *view;      // used in place of `texture` when it is set
    uint32_t depth_slice; // of a 3D view; 0 for any other
    wtex_aspect aspect;   // which of depth and stencil a clear or discard affects
} wtex_attachment;

// A render pass's clear values. Each aspect takes its own.
typedef struct wtex_clear_value {
    double color[4]; // R, G, B, A; linear for an sRGB view, whole numbers for an integer format
    float depth;     // 0 to 1
    uint32_t stencil;
} wtex_clear_value;

// How a read delivers texels. Rows and layers are always tightly packed.
typedef enum wtex_read_as {
    WTEX_READ_BYTES = 0,  // the format's own bytes
    WTEX_READ_FLOATS = 1, // one float per channel in the format's order; sRGB is not linearised
    WTEX_READ_FORCE_32 = 0x7FFFFFFF
} wtex_read_as;

#ifdef __cplusplus
}
#endif
#endif
