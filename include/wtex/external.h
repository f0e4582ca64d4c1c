// The sources and the destination of wtex_copy_external_image_to_texture.
#ifndef WTEX_EXTERNAL_H
#define WTEX_EXTERNAL_H

#include <wtex/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// PredefinedColorSpace.
typedef enum wtex_color_space {
    WTEX_COLOR_SPACE_SRGB = 0,
    WTEX_COLOR_SPACE_DISPLAY_P3,
    // The same primaries with no curve: the numbers are light, as a shader wants of a float format.
    WTEX_COLOR_SPACE_SRGB_LINEAR,
    WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR,
    WTEX_COLOR_SPACE_FORCE_32 = 0x7FFFFFFF
} wtex_color_space;

// VideoColorPrimaries.
typedef enum wtex_video_primaries {
    WTEX_PRIMARIES_BT709 = 0, // those of sRGB
    WTEX_PRIMARIES_BT470BG,   // 625-line BT.601
    WTEX_PRIMARIES_SMPTE170M, // 525-line BT.601
    WTEX_PRIMARIES_BT2020,
    WTEX_PRIMARIES_SMPTE432, // those of Display P3
    WTEX_PRIMARIES_FORCE_32 = 0x7FFFFFFF
} wtex_video_primaries;

// VideoTransferCharacteristics. PQ and HLG are high dynamic range: a unorm destination gets them
// tone-mapped, and a float one gets all of their range, with 1 for the white of 203 nits.
typedef enum wtex_video_transfer {
    WTEX_TRANSFER_BT709 = 0, // also BT.601 and standard-range BT.2020; taken as sRGB
    WTEX_TRANSFER_SRGB,
    WTEX_TRANSFER_PQ,
    WTEX_TRANSFER_HLG,
    WTEX_TRANSFER_LINEAR, // 1 is white; it is not tone-mapped
    WTEX_TRANSFER_FORCE_32 = 0x7FFFFFFF
} wtex_video_transfer;

// What a source's fourth channel means.
typedef enum wtex_alpha {
    WTEX_ALPHA_STRAIGHT = 0,
    WTEX_ALPHA_PREMULTIPLIED,
    WTEX_ALPHA_OPAQUE, // the stored alpha is ignored and taken as 1
    WTEX_ALPHA_FORCE_32 = 0x7FFFFFFF
} wtex_alpha;

// The channels of a pixel, in memory order.
typedef enum wtex_channels {
    WTEX_CHANNELS_RGBA = 0,
    WTEX_CHANNELS_BGRA,
    WTEX_CHANNELS_RGB,
    WTEX_CHANNELS_GREY,
    WTEX_CHANNELS_GREY_ALPHA,
    WTEX_CHANNELS_FORCE_32 = 0x7FFFFFFF
} wtex_channels;

// How one channel is stored, in the machine's byte order.
typedef enum wtex_channel_type {
    WTEX_CHANNEL_UNORM8 = 0,
    WTEX_CHANNEL_UNORM16,
    WTEX_CHANNEL_FLOAT16,
    WTEX_CHANNEL_FLOAT32,
    WTEX_CHANNEL_FORCE_32 = 0x7FFFFFFF
} wtex_channel_type;

// Pixels in memory, top row first: the native ImageData or ImageBitmap. No alignment is needed.
typedef struct wtex_pixels {
    const void *data;
    size_t size; // bytes at `data`; the last row needs no padding
    uint32_t width;
    uint32_t height;
    size_t bytes_per_row; // default: tight rows
    wtex_channels channels;
    wtex_channel_type type;
    wtex_color_space color_space;
    wtex_alpha alpha;
    // For UNORM16: a format with 8-bit channels, in the same colour space, takes each high byte, as
    // a browser does with a 16-bit PNG, instead of the nearest value.
    bool high_byte;
    // For colour that `color_space` cannot name. Each that is not 0 replaces that half of it.
    wtex_video_primaries primaries;
    wtex_video_transfer transfer;
    uint32_t peak_nits; // as in wtex_video_frame
} wtex_pixels;

// One mip of one layer of a 2D texture as a source: the native canvas. It needs TEXTURE_BINDING,
// one sample and a colour format that is not an integer one. Its stored values are the pixels, so
// an sRGB format is not linearised. Absent channels read as G = B = 0 and A = 1.
typedef struct wtex_canvas {
    wtex_texture *texture;
    uint32_t mip_level;
    uint32_t layer;
    wtex_color_space color_space;
    wtex_alpha alpha;
} wtex_canvas;

// VideoPixelFormat: the planes of a frame. Where chroma has half of a side, that is rounded up. A
// sample of more than 8 bits takes a 16-bit word in the machine's byte order, whose other bits are
// ignored. For I420A and the like, add an alpha plane.
typedef enum wtex_video_format {
    WTEX_VIDEO_NV12 = 0, // 8-bit Y, then interleaved U and V of half the width and height
    WTEX_VIDEO_I420,     // the same in three planes: Y, U and V
    WTEX_VIDEO_P010,     // as NV12, with 10 bits at the top of each word
    WTEX_VIDEO_I420P10,  // P10 and P12 have that many bits at the bottom of each word
    WTEX_VIDEO_I420P12,
    WTEX_VIDEO_I422, // Y, and U and V of half the width
    WTEX_VIDEO_I422P10,
    WTEX_VIDEO_I422P12,
    WTEX_VIDEO_I444, // Y, U and V of one size
    WTEX_VIDEO_I444P10,
    WTEX_VIDEO_I444P12,
    WTEX_VIDEO_FORCE_32 = 0x7FFFFFFF
} wtex_video_format;

// Where a chroma sample lies among the pixels of the coded frame that it covers.
typedef enum wtex_chroma_siting {
    WTEX_SITING_CENTER = 0, // as in JPEG, and as Chromium takes all video
    WTEX_SITING_LEFT,       // on the left ones: the default of MPEG-2, H.264 and HEVC
    WTEX_SITING_TOP_LEFT,   // on the first one: usual with BT.2020
    WTEX_SITING_FORCE_32 = 0x7FFFFFFF
} wtex_chroma_siting;

// VideoMatrixCoefficients.
typedef enum wtex_video_matrix {
    WTEX_MATRIX_BT709 = 0,
    WTEX_MATRIX_BT601,
    WTEX_MATRIX_BT2020, // non-constant luminance
    WTEX_MATRIX_RGB,    // the planes are green, blue and red
    WTEX_MATRIX_FORCE_32 = 0x7FFFFFFF
} wtex_video_matrix;

// One plane of a video frame, top row first.
typedef struct wtex_video_plane {
    const void *data;
    size_t size;          // bytes at `data`; the last row needs no padding
    size_t bytes_per_row; // default: tight rows
} wtex_video_plane;

// A rectangle of pixels, from the top left.
typedef struct wtex_rect {
    uint32_t x, y, width, height;
} wtex_rect;

// A decoded frame in memory: the native VideoFrame.
typedef struct wtex_video_frame {
    wtex_video_format format;
    uint32_t coded_width; // of the Y plane; may be odd
    uint32_t coded_height;
    wtex_video_plane planes[3];
    wtex_rect visible_rect; // the image that is copied from; all zero for the whole frame
    wtex_video_matrix matrix;
    wtex_video_primaries primaries;
    wtex_video_transfer transfer;
    bool full_range;
    // For PQ: the light that tone mapping takes to white, such as the stream's MaxCLL. Brighter
    // light is clipped. At most 10,000; default: 1,000.
    uint32_t peak_nits;
    // Straight alpha, stored as the Y plane is, but always in the full range. Zero: opaque.
    wtex_video_plane alpha_plane;
    wtex_chroma_siting chroma_siting;
    // The visible rectangle is turned clockwise by a multiple of 90 degrees, and then, with `flip`,
    // mirrored from left to right. The copy's origin and size are those in the result.
    int32_t rotation;
    bool flip;
} wtex_video_frame;

// GPUCopyExternalImageSourceInfo. Set exactly one of the three sources.
typedef struct wtex_external_source {
    const wtex_pixels *pixels;
    const wtex_canvas *canvas;
    const wtex_video_frame *video;
    struct {
        uint32_t x, y;
    } origin;    // from the top left of the unflipped image
    bool flip_y; // flips the copied rectangle
} wtex_external_source;

// GPUCopyExternalImageDestInfo.
typedef struct wtex_external_dest {
    wtex_texture *texture;
    uint32_t mip_level;
    wtex_origin origin;
    wtex_aspect aspect;
    wtex_color_space color_space;
    bool premultiplied_alpha; // multiplies the encoded values, as a browser does
    // Premultiplies in linear light instead, whatever `premultiplied_alpha` says. An -srgb format
    // needs this, since it is decoded before it is filtered and blended.
    bool premultiplied_linear;
} wtex_external_dest;

#ifdef __cplusplus
}
#endif
#endif
