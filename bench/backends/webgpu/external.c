// The peers' ways to an external image. Where Dawn's CopyTextureForBrowser can take the source it
// is the baseline, and wgpu-native has no counterpart. Elsewhere both convert on the CPU and
// upload.
#include "backends/webgpu/loops.h"
#include "backends/webgpu/peer.h"

#include <libyuv/convert_argb.h>

// The format of the texture that Dawn would draw from, or UNDEFINED if it cannot make the copy.
static wtex_format browser_source(const bench_external *copy) {
    bench_coding coding = bench_texel_of(copy->to->desc.format).coding;
    if (copy->video || coding == BENCH_UNORM16 || coding == BENCH_RG11B10)
        return WTEX_FORMAT_UNDEFINED;
    if (copy->canvas)
        return copy->canvas->desc.format;
    const wtex_pixels *pixels = copy->pixels;
    if (pixels->channels == WTEX_CHANNELS_RGBA && pixels->type == WTEX_CHANNEL_UNORM8)
        return WTEX_FORMAT_RGBA8_UNORM;
    if (pixels->channels == WTEX_CHANNELS_BGRA && pixels->type == WTEX_CHANNEL_UNORM8)
        return WTEX_FORMAT_BGRA8_UNORM;
    if (pixels->channels == WTEX_CHANNELS_RGBA && pixels->type == WTEX_CHANNEL_FLOAT16)
        return WTEX_FORMAT_RGBA16_FLOAT;
    return WTEX_FORMAT_UNDEFINED;
}

bool peer_takes_external(const bench_external *copy) {
    if (browser_source(copy))
        return BENCH_DAWN;
    return !copy->canvas && !copy->flip_premultiply && !copy->display_p3;
}

#if BENCH_DAWN
// Dawn's WGPUCopyTextureForBrowserOptions and its call, which the standard header lacks.
typedef struct browser_options {
    const WGPUChainedStruct *next;
    WGPUBool flip_y;
    WGPUBool convert_color_space;
    uint32_t source_alpha;
    const float *source_transfer;
    const float *matrix;
    const float *destination_transfer;
    uint32_t destination_alpha;
    WGPUBool internal_usage;
} browser_options;

enum {
    ALPHA_PREMULTIPLIED = 2,
    ALPHA_UNPREMULTIPLIED = 3
};

void wgpuQueueCopyTextureForBrowser(WGPUQueue queue, const WGPUTexelCopyTextureInfo *source,
                                    const WGPUTexelCopyTextureInfo *destination,
                                    const WGPUExtent3D *size, const browser_options *options);

static void copy_for_browser(const bench_external *copy, wtex_format source_format) {
    // G, A, B, C, D, E and F of "x < D ? Cx + F : (Ax + B)^G + E", and a matrix by columns.
    static const float to_linear[] = {2.4F, 0.9478673F, 0.0521327F, 0.0773994F, 0.04045F, 0, 0};
    static const float to_srgb[] = {0.4166667F, 1.137119F, 0, 12.92F, 0.0031308F, -0.055F, 0};
    static const float to_p3[3][3] = {{0.8224620F, 0.0331942F, 0.0170826F},
                                      {0.1775380F, 0.9668058F, 0.0723974F},
                                      {0, 0, 0.9105199F}};
    bench_place from = {copy->canvas}, to = {copy->to};
    if (!copy->canvas) {
        from.texture = &peer_extra_of(copy->to)->upload;
        if (!from.texture->handle) {
            from.texture->desc = copy->to->desc;
            from.texture->desc.format = source_format;
            from.texture->desc.usage = BENCH_USAGE;
            backend.create_texture(from.texture);
        }
        bench_fill(from.texture, 0, copy->pixels->data);
    }
    browser_options options = {.flip_y = copy->flip_premultiply,
                               .convert_color_space = copy->display_p3,
                               .source_alpha = ALPHA_UNPREMULTIPLIED,
                               .source_transfer = to_linear,
                               .matrix = to_p3[0],
                               .destination_transfer = to_srgb,
                               .destination_alpha = copy->flip_premultiply ? ALPHA_PREMULTIPLIED
                                                                           : ALPHA_UNPREMULTIPLIED};
    wgpuQueueCopyTextureForBrowser(peer.queue, PEER_AT(from), PEER_AT(to),
                                   PEER_SIZE(copy->to->desc.size), &options);
}
#endif

// libyuv's "ARGB" is BGRA in memory. It gives RGBA with U and V swapped, and the matching matrix.
// P010 has no swapped form, so its points ask for BGRA.
static void convert_video(const wtex_video_frame *frame, uint8_t *out) {
    const wtex_video_plane *y = frame->planes, *u = y + 1, *v = y + 2;
    int width = (int)frame->coded_width, height = (int)frame->coded_height;
    int y_pitch = (int)y->bytes_per_row, u_pitch = (int)u->bytes_per_row;
    if (frame->format == WTEX_VIDEO_NV12)
        NV21ToARGBMatrix(y->data, y_pitch, u->data, u_pitch, out, width * 4, &kYvuH709Constants,
                         width, height);
    else if (frame->format == WTEX_VIDEO_I420)
        I420ToARGBMatrix(y->data, y_pitch, v->data, u_pitch, u->data, u_pitch, out, width * 4,
                         &kYvuH709Constants, width, height);
    else
        P010ToARGBMatrix(y->data, y_pitch / 2, u->data, u_pitch / 2, out, width * 4,
                         &kYuvH709Constants, width, height);
}

static void convert_pixels(const wtex_pixels *pixels, wtex_format format, uint8_t *out) {
    bench_texel from = bench_pixel_of(pixels->channels, pixels->type), to = bench_texel_of(format);
    int width = (int)pixels->width, height = (int)pixels->height;
    bool to_four_bytes = to.coding == BENCH_UNORM8 && to.channels == 4;
    if (from.coding == BENCH_UNORM8 && from.channels == 3 && to_four_bytes)
        (to.index[0] ? RAWToARGB : RGB24ToARGB)(pixels->data, width * 3, out, width * 4, width,
                                                height);
    else
        loops_convert(&from, pixels->data, &to, out, (size_t)pixels->width * pixels->height);
}

void peer_copy_external(const bench_external *copy) {
#if BENCH_DAWN
    wtex_format source_format = browser_source(copy);
    if (source_format) {
        copy_for_browser(copy, source_format);
        return;
    }
#endif
    const wtex_texture_desc *desc = &copy->to->desc;
    peer_extra *extra = peer_extra_of(copy->to);
    if (!extra->converted)
        extra->converted = bench_zeroed(bench_bytes_of(desc->format, desc->size));
    if (copy->video)
        convert_video(copy->video, extra->converted);
    else
        convert_pixels(copy->pixels, desc->format, extra->converted);
    bench_fill(copy->to, 0, extra->converted);
}
