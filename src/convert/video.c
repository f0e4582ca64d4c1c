#include "convert/video.h"
#include "convert/gamut.h"
#include "convert/loops.h"
#include "format/video.h"

// A stretch of samples along one axis, and whether the copy takes them from last to first.
typedef struct Span {
    uint32_t first, count;
    bool reversed;
} Span;

// Where the pixels of `shown`, counted in the upright image, lie along the axis of the frame that
// has the `visible` ones. `opposed` says that the two axes run against each other.
static Span coded_span(Span shown, Span visible, bool opposed) {
    uint32_t first = opposed ? visible.count - shown.first - shown.count : shown.first;
    return (Span){visible.first + first, shown.count, shown.reversed != opposed};
}

// The chroma samples that the `copied` pixels blend, along one axis. If a sample covers two pixels,
// they need their own and one more on each side, but none that covers no `visible` pixel.
static Span chroma_span(Span copied, Span visible, bool half) {
    if (!half)
        return copied;
    uint32_t first = copied.first / 2;
    uint32_t last = (copied.first + copied.count - 1) / 2;
    first -= first > visible.first / 2;
    last += last < (visible.first + visible.count - 1) / 2;
    return (Span){first, last - first + 1};
}

static wtex_source_rows plane_rows(const wtex_video_frame *frame, uint32_t plane, Span columns,
                                   Span rows, bool reversed) {
    wtex_video_samples samples = wtex_video_samples_of(frame, plane);
    if (!samples.bytes)
        return (wtex_source_rows){NULL};
    return wtex_rows_in(samples.memory, samples.columns, samples.bytes,
                        (wtex_rect){columns.first, rows.first, columns.count, rows.count},
                        reversed);
}

static uint32_t layout_of(const wtex_video_frame *frame) {
    wtex_video_layout layout = wtex_video_layout_of(frame);
    bool wide = layout.bits > 8;
    return LAYOUT_VIDEO | (wide ? AS_UNORM16 : AS_UNORM8) | (wide ? 2U : 1U) << LAYOUT_BYTES_SHIFT |
           (layout.bits == 12 ? VIDEO_12_BITS : 0) | (layout.high_bits ? VIDEO_HIGH_BITS : 0) |
           (layout.interleaved ? 0 : VIDEO_PLANAR) | (layout.half_width ? VIDEO_HALF_WIDTH : 0) |
           (layout.half_height ? VIDEO_HALF_HEIGHT : 0) |
           (frame->chroma_siting != WTEX_SITING_CENTER ? VIDEO_LEFT_SITED : 0) |
           (frame->chroma_siting == WTEX_SITING_TOP_LEFT ? VIDEO_TOP_SITED : 0) |
           (frame->full_range ? VIDEO_FULL_RANGE : 0) |
           (frame->matrix == WTEX_MATRIX_RGB ? VIDEO_GBR : 0);
}

void wtex_plan_video(wtex_conversion *conversion, Params *params,
                     const wtex_external_source *source) {
    const wtex_video_frame *frame = source->video;
    wtex_rect visible = frame->visible_rect;
    if (!visible.width)
        visible = (wtex_rect){0, 0, frame->coded_width, frame->coded_height};
    Span visible_x = {visible.x, visible.width};
    Span visible_y = {visible.y, visible.height};

    // After a quarter turn clockwise, going right in the image is going up in the frame.
    uint32_t turns = wtex_video_turns(frame);
    bool sideways = turns % 2;
    Span across =
        coded_span((Span){source->origin.x, conversion->width}, sideways ? visible_y : visible_x,
                   (turns == 1 || turns == 2) != frame->flip);
    Span down = coded_span((Span){source->origin.y, conversion->height, source->flip_y},
                           sideways ? visible_x : visible_y, turns >= 2);
    Span x = sideways ? down : across;
    Span y = sideways ? across : down;
    conversion->width = x.count;
    conversion->height = y.count;
    conversion->least_rows = sideways ? WTEX_SIDEWAYS_ROWS : 1;
    conversion->rows = plane_rows(frame, 0, x, y, y.reversed);
    conversion->alpha = plane_rows(frame, WTEX_VIDEO_ALPHA, x, y, y.reversed);

    wtex_video_layout layout = wtex_video_layout_of(frame);
    Span columns = chroma_span(x, visible_x, layout.half_width);
    Span rows = chroma_span(y, visible_y, layout.half_height);
    for (uint32_t i = 0; i < 2; i++)
        conversion->chroma[i] = plane_rows(frame, 1 + i, columns, rows, false);
    conversion->chroma_width = columns.count;
    conversion->chroma_height = rows.count;

    params->source =
        layout_of(frame) | (x.reversed ? VIDEO_MIRRORED : 0) | (sideways ? VIDEO_SIDEWAYS : 0);
    params->yuv = wtex_yuv_of(frame);
    params->x = (x.first - (columns.first << layout.half_width)) | (x.count - 1) << 16;
    params->y = y.first - (rows.first << layout.half_height) + (y.reversed ? y.count - 1 : 0);
    params->z = y.reversed ? UINT32_MAX : 1;
    params->chroma_size = (columns.count - 1) | (rows.count - 1) << 16;
    // Chroma of half width covers at least the luma's width, so its rows are the longer.
    uint32_t samples = columns.count << layout.half_width;
    conversion->unit_bytes = samples * (params->source >> LAYOUT_BYTES_SHIFT);
    conversion->unit_count =
        (rows.count << !layout.half_width) + (y.count << (conversion->alpha.first != NULL));
}
