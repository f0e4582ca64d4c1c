#include "sources.h"

#include <string.h>

const wtex_format destinations[DESTINATIONS] = {
    WTEX_FORMAT_R8_UNORM,         WTEX_FORMAT_RG8_UNORM,      WTEX_FORMAT_RGBA8_UNORM,
    WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_BGRA8_UNORM,    WTEX_FORMAT_BGRA8_UNORM_SRGB,
    WTEX_FORMAT_R16_UNORM,        WTEX_FORMAT_RG16_UNORM,     WTEX_FORMAT_RGBA16_UNORM,
    WTEX_FORMAT_R16_FLOAT,        WTEX_FORMAT_RG16_FLOAT,     WTEX_FORMAT_RGBA16_FLOAT,
    WTEX_FORMAT_R32_FLOAT,        WTEX_FORMAT_RG32_FLOAT,     WTEX_FORMAT_RGBA32_FLOAT,
    WTEX_FORMAT_RGB10A2_UNORM,    WTEX_FORMAT_RG11B10_UFLOAT,
};

uint32_t below(uint32_t limit) {
    return test_rng_below(test_random(), limit);
}

void set_meaning(copy *job, uint32_t meaning, wtex_alpha *alpha, wtex_color_space *space) {
    job->destination.premultiplied_alpha = meaning & 1;
    job->destination.color_space = (wtex_color_space)(meaning >> 1 & 1);
    *space = (wtex_color_space)(meaning >> 2 & 1);
    *alpha = (wtex_alpha)(meaning >> 3);
}

// The bits of one channel: often 0, 1 or, for ANY_BITS, another value at an edge.
static uint32_t random_channel(wtex_channel_type type, contents floats) {
    static const uint32_t edges[][12] = {
        {0, 0xFF, 1, 0xFE},
        {0, 0xFFFF, 1, 0xFFFE},
        {0, 0x3C00, 1, 0x3BFF, 0x8000, 0x3FF, 0x7BFF, 0xFBFF, 0x7C00, 0xFC00, 0x7C01, 0xFE00},
        {0, 0x3F800000, 0x33800000, 0x3F7FFFFF, 0x80000000, 1, 0x800000, 0x7F7FFFFF, 0x7F800000,
         0xFF800000, 0x7F800001, 0xFFC00000}};
    bool any = floats == ANY_BITS && type >= WTEX_CHANNEL_FLOAT16;
    if (!below(any ? 3 : 6))
        return edges[type][below(any ? 12 : 4)];
    if (type < WTEX_CHANNEL_FLOAT16 || (any && below(2)))
        return (uint32_t)test_rng_next(test_random());
    uint32_t negative = !below(8);
    if (type == WTEX_CHANNEL_FLOAT16)
        return negative << 15 | (0x3E00 - below(0x2000));
    return negative << 31 | (0x3FC00000 - below(0x4000000));
}

static wtex_video_plane random_plane(uint32_t samples, uint32_t rows, wtex_channel_type type,
                                     contents floats) {
    size_t bytes = (size_t[]){1, 2, 2, 4}[type];
    size_t padding = below(2) ? below(20) : 0;
    size_t stride = samples * bytes + padding;
    size_t size = stride * rows - padding;
    size_t misaligned = below(4);
    uint8_t *data = test_random_bytes(misaligned + size) + misaligned;
    for (size_t i = 0; i < (size_t)samples * rows; i++) {
        uint32_t bits = random_channel(type, floats);
        memcpy(data + i / samples * stride + i % samples * bytes, &bits, bytes);
    }
    return (wtex_video_plane){data, size, padding || below(2) ? stride : 0};
}

static wtex_video_frame random_frame(wtex_video_format format, uint32_t width, uint32_t height) {
    int32_t turns = below(2) ? (int32_t)below(9) - 4 : 0;
    wtex_video_frame frame = {format, turns % 2 ? height : width, turns % 2 ? width : height,
                              .rotation = turns * 90, .flip = !below(3)};
    if (below(3)) {
        frame.visible_rect = (wtex_rect){below(4), below(4), frame.coded_width, frame.coded_height};
        frame.coded_width += frame.visible_rect.x + below(3);
        frame.coded_height += frame.visible_rect.y + below(3);
    }
    frame.matrix = (wtex_video_matrix)below(4);
    frame.primaries = (wtex_video_primaries)(below(2) ? below(5) : 0);
    frame.transfer = (wtex_video_transfer)below(2);
    frame.full_range = below(2);
    frame.chroma_siting = (wtex_chroma_siting)below(3);
    const video_format *is = &video_formats[format];
    wtex_channel_type type = is->bytes == 2 ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8;
    frame.planes[0] = random_plane(frame.coded_width, frame.coded_height, type, PLAUSIBLE);
    for (uint32_t i = 1; i <= is->chroma_planes; i++)
        frame.planes[i] =
            random_plane((frame.coded_width + is->across - 1) / is->across * 2 / is->chroma_planes,
                         (frame.coded_height + is->down - 1) / is->down, type, PLAUSIBLE);
    if (!below(3))
        frame.alpha_plane = random_plane(frame.coded_width, frame.coded_height, type, PLAUSIBLE);
    return frame;
}

copy random_copy(uint32_t layout, uint32_t meaning, wtex_format format, uint32_t width,
                 uint32_t height, contents floats) {
    copy job = {.format = format, .width = width, .height = height};
    job.source.origin.x = below(2) * below(5);
    job.source.origin.y = below(2) * below(4);
    job.source.flip_y = below(2);
    test_context("layout %u, meaning %u, %ux%u from (%u, %u), flip %d, to %s", layout, meaning,
                 width, height, job.source.origin.x, job.source.origin.y, job.source.flip_y,
                 wtex_format_name(format));
    width += job.source.origin.x + below(2) * below(4);
    height += job.source.origin.y + below(2) * below(3);

    wtex_pixels *pixels = test_alloc(sizeof *pixels);
    set_meaning(&job, meaning, &pixels->alpha, &pixels->color_space);
    if (layout >= PIXEL_LAYOUTS) {
        wtex_video_frame *frame = test_alloc(sizeof *frame);
        *frame = random_frame((wtex_video_format)(layout - PIXEL_LAYOUTS), width, height);
        job.source.video = frame;
        return job;
    }
    pixels->channels = (wtex_channels)(layout % 5);
    pixels->type = (wtex_channel_type)(layout / 5);
    pixels->high_byte = below(2);
    wtex_video_plane plane =
        random_plane(width * ideal_pixel_format(pixels).channels, height, pixels->type, floats);
    pixels->data = plane.data;
    pixels->size = plane.size;
    pixels->bytes_per_row = plane.bytes_per_row;
    pixels->width = width;
    pixels->height = height;
    job.source.pixels = pixels;
    return job;
}

void vary_light(copy *job) {
    wtex_video_primaries primaries = (wtex_video_primaries)(below(2) * below(5));
    wtex_video_transfer transfer = (wtex_video_transfer)below(5);
    uint32_t peak = (uint32_t[]){0, 100, 203, 204, 600, 4000, 10000}[below(7)];
    job->destination.color_space = (wtex_color_space)below(4);
    job->destination.premultiplied_linear = below(2);
    wtex_pixels *pixels = (wtex_pixels *)job->source.pixels;
    wtex_video_frame *frame = (wtex_video_frame *)job->source.video;
    if (pixels) {
        pixels->color_space = (wtex_color_space)below(4);
        pixels->primaries = primaries;
        pixels->transfer = transfer;
        pixels->peak_nits = peak;
    } else {
        frame->primaries = primaries;
        frame->transfer = transfer;
        frame->peak_nits = peak;
    }
}

copy whole_copy(const wtex_pixels *pixels, wtex_format format) {
    return (copy){.source.pixels = pixels,
                  .format = format,
                  .width = pixels->width,
                  .height = pixels->height};
}
