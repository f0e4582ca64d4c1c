// The pixels of a video frame in float64, from WebCodecs and ITU-T H.273.
#include "ideal.h"

#include <math.h>

const video_format video_formats[VIDEO_FORMATS] = {
    [WTEX_VIDEO_NV12] = {"NV12", "nv12", 8, 1, 2, 2, 1},
    [WTEX_VIDEO_P010] = {NULL, "p010le", 10, 2, 2, 2, 1},
    [WTEX_VIDEO_I420] = {"I420", "yuv420p", 8, 1, 2, 2, 2},
    [WTEX_VIDEO_I420P10] = {"I420P10", "yuv420p10le", 10, 2, 2, 2, 2},
    [WTEX_VIDEO_I420P12] = {"I420P12", "yuv420p12le", 12, 2, 2, 2, 2},
    [WTEX_VIDEO_I422] = {"I422", "yuv422p", 8, 1, 2, 1, 2},
    [WTEX_VIDEO_I422P10] = {"I422P10", "yuv422p10le", 10, 2, 2, 1, 2},
    [WTEX_VIDEO_I422P12] = {"I422P12", "yuv422p12le", 12, 2, 2, 1, 2},
    [WTEX_VIDEO_I444] = {"I444", "yuv444p", 8, 1, 1, 1, 2},
    [WTEX_VIDEO_I444P10] = {"I444P10", "yuv444p10le", 10, 2, 1, 1, 2},
    [WTEX_VIDEO_I444P12] = {"I444P12", "yuv444p12le", 12, 2, 1, 1, 2}};

// One code of a frame: Y, U, V or alpha for `component` 0 to 3.
static double code_at(const wtex_video_frame *frame, uint32_t component, size_t x, size_t y) {
    const video_format *format = &video_formats[frame->format];
    bool chroma = component == 1 || component == 2;
    bool interleaved = chroma && format->chroma_planes == 1;
    const wtex_video_plane *plane =
        component == 3 ? &frame->alpha_plane : &frame->planes[interleaved ? 1 : component];
    size_t samples = chroma
                         ? (frame->coded_width + format->across - 1) / format->across << interleaved
                         : frame->coded_width;
    const uint8_t *at =
        (const uint8_t *)plane->data +
        y * (plane->bytes_per_row ? plane->bytes_per_row : samples * format->bytes) +
        (interleaved ? x * 2 + component - 1 : x) * format->bytes;
    if (format->bytes == 1)
        return at[0];
    uint32_t word = at[0] | (uint32_t)at[1] << 8;
    return frame->format == WTEX_VIDEO_P010 ? word >> 6 : word % (1U << format->bits);
}

// Where a pixel's centre lies among the chroma samples that the visible pixels have.
static double chroma_position(uint32_t pixel, uint32_t first, uint32_t count, uint32_t covered,
                              bool on_first) {
    double position = on_first ? (double)pixel / covered : (pixel + 0.5) / covered - 0.5;
    uint32_t least = first / covered;
    uint32_t most = (first + count - 1) / covered;
    return fmin(fmax(position, least), most);
}

static double chroma_at(const wtex_video_frame *frame, uint32_t component, double across,
                        double down) {
    double code = 0;
    for (uint32_t i = 0; i < 4; i++) {
        double weight = (i & 1 ? fmod(across, 1) : 1 - fmod(across, 1)) *
                        (i & 2 ? fmod(down, 1) : 1 - fmod(down, 1));
        if (weight > 0)
            code +=
                weight * code_at(frame, component, (size_t)across + i % 2, (size_t)down + i / 2);
    }
    return code;
}

static ideal color_of(const wtex_video_frame *frame, const double codes[3]) {
    double unit = 1U << (video_formats[frame->format].bits - 8);
    double top = 256 * unit - 1;
    double as_luma[3];
    double as_chroma[3];
    for (int i = 0; i < 3; i++) {
        as_luma[i] = frame->full_range ? codes[i] / top : (codes[i] / unit - 16) / 219;
        as_chroma[i] = (codes[i] - 128 * unit) / (frame->full_range ? top : 224 * unit);
    }
    ideal c = {{as_luma[2], as_luma[0], as_luma[1], 1}, {ROUNDING, ROUNDING, ROUNDING}};
    if (frame->matrix != WTEX_MATRIX_RGB) {
        double kr = (double[]){0.2126, 0.299, 0.2627}[frame->matrix];
        double kb = (double[]){0.0722, 0.114, 0.0593}[frame->matrix];
        c.value[0] = as_luma[0] + 2 * (1 - kr) * as_chroma[2];
        c.value[2] = as_luma[0] + 2 * (1 - kb) * as_chroma[1];
        c.value[1] = (as_luma[0] - kr * c.value[0] - kb * c.value[2]) / (1 - kr - kb);
    }
    for (int i = 0; i < 3; i++)
        c.value[i] = fmin(1, fmax(0, c.value[i]));
    return c;
}

ideal ideal_video_pixel(const wtex_video_frame *frame, uint32_t x, uint32_t y) {
    const video_format *format = &video_formats[frame->format];
    wtex_rect visible = frame->visible_rect.width
                            ? frame->visible_rect
                            : (wtex_rect){0, 0, frame->coded_width, frame->coded_height};
    // Undoes the mirroring, and then one quarter turn at a time.
    int turns = (frame->rotation % 360 + 360) % 360 / 90;
    if (frame->flip)
        x = (turns % 2 ? visible.height : visible.width) - 1 - x;
    for (; turns > 0; turns--) {
        uint32_t from_right = (turns % 2 ? visible.height : visible.width) - 1 - x;
        x = y;
        y = from_right;
    }
    x += visible.x;
    y += visible.y;
    double across = chroma_position(x, visible.x, visible.width, format->across,
                                    frame->chroma_siting != WTEX_SITING_CENTER);
    double down = chroma_position(y, visible.y, visible.height, format->down,
                                  frame->chroma_siting == WTEX_SITING_TOP_LEFT);
    ideal c = color_of(frame, (double[]){code_at(frame, 0, x, y), chroma_at(frame, 1, across, down),
                                         chroma_at(frame, 2, across, down)});
    if (frame->alpha_plane.data) {
        c.value[3] = code_at(frame, 3, x, y) / ((1U << format->bits) - 1);
        c.slack[3] = c.value[3] * 0x1p-24;
    }
    return c;
}
