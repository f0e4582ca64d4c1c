// Plans conversions, and packs their sources for the shader.
#include "convert/convert.h"
#include "convert/gamut.h"
#include "convert/layout.h"

#include <string.h>

_Static_assert(sizeof(Params) == sizeof(wtex_shader_params), "Params names the shader's words");
_Static_assert(AS_UNORM8 == WTEX_CHANNEL_UNORM8 && AS_UNORM16 == WTEX_CHANNEL_UNORM16 &&
                   AS_FLOAT16 == WTEX_CHANNEL_FLOAT16 && AS_FLOAT32 == WTEX_CHANNEL_FLOAT32,
               "a channel type is an encoding");

// What the numbers of a source or a destination mean.
typedef struct Meaning {
    wtex_video_primaries primaries;
    wtex_video_transfer transfer;
    wtex_alpha alpha;
    uint32_t peak_nits; // of PQ, or 0
} Meaning;

#define WHITE_NITS 203U
#define USUAL_PEAK_NITS 1000U // HLG's, and the default for PQ

// A stretch of samples along one axis.
typedef struct Span {
    uint32_t first, count;
} Span;

static Meaning meaning_of(wtex_color_space space, wtex_alpha alpha) {
    bool p3 = space == WTEX_COLOR_SPACE_DISPLAY_P3 || space == WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR;
    return (Meaning){
        p3 ? WTEX_PRIMARIES_SMPTE432 : WTEX_PRIMARIES_BT709,
        space >= WTEX_COLOR_SPACE_SRGB_LINEAR ? WTEX_TRANSFER_LINEAR : WTEX_TRANSFER_SRGB, alpha};
}

static uint32_t bytes_of(uint32_t layout) {
    return layout >> LAYOUT_BYTES_SHIFT;
}

static uint32_t whole_words(uint32_t bytes) {
    return (bytes + 3) & ~3U;
}

// Points the conversion at the rectangle whose top left is at `corner`, in rows of `stride` bytes.
static void set_rows(wtex_conversion *conversion, const uint8_t *corner, size_t stride,
                     uint32_t height, bool flip) {
    // The stride of a single row may be anything.
    ptrdiff_t step = height > 1 ? (ptrdiff_t)stride : 0;
    conversion->rows = flip ? corner + (height - 1) * stride : corner;
    conversion->row_step = flip ? -step : step;
}

static Meaning plan_pixels(wtex_conversion *conversion, Params *params,
                           const wtex_external_source *source, uint32_t height) {
    static const uint8_t layouts[] = {[WTEX_CHANNELS_RGBA] = 0,
                                      [WTEX_CHANNELS_BGRA] = LAYOUT_BGR,
                                      [WTEX_CHANNELS_RGB] = LAYOUT_OPAQUE,
                                      [WTEX_CHANNELS_GREY] = LAYOUT_GREY | LAYOUT_OPAQUE,
                                      [WTEX_CHANNELS_GREY_ALPHA] = LAYOUT_GREY};
    const wtex_pixels *pixels = source->pixels;
    uint32_t bytes = wtex_pixel_bytes(pixels);
    params->source =
        (uint32_t)pixels->type | layouts[pixels->channels] | bytes << LAYOUT_BYTES_SHIFT;

    size_t stride = pixels->bytes_per_row ? pixels->bytes_per_row : (size_t)pixels->width * bytes;
    size_t corner = source->origin.y * stride + (size_t)source->origin.x * bytes;
    set_rows(conversion, (const uint8_t *)pixels->data + corner, stride, height, source->flip_y);
    conversion->unit_bytes = whole_words(conversion->width * bytes);
    conversion->unit_count = height;
    Meaning named = meaning_of(pixels->color_space,
                               params->source & LAYOUT_OPAQUE ? WTEX_ALPHA_OPAQUE : pixels->alpha);
    return (Meaning){pixels->primaries ? pixels->primaries : named.primaries,
                     pixels->transfer ? pixels->transfer : named.transfer, named.alpha,
                     pixels->peak_nits};
}

// The chroma samples that the `copied` pixels blend, along one axis. A sample covers two pixels.
// They need their own and one more on each side, but none that covers no `visible` pixel.
static Span chroma_span(Span copied, Span visible) {
    uint32_t first = copied.first / 2;
    uint32_t last = (copied.first + copied.count - 1) / 2;
    first -= first > visible.first / 2;
    last += last < (visible.first + visible.count - 1) / 2;
    return (Span){first, last - first + 1};
}

static Meaning plan_video(wtex_conversion *conversion, Params *params,
                          const wtex_external_source *source, uint32_t height) {
    const wtex_video_frame *frame = source->video;
    bool planar = frame->format == WTEX_VIDEO_I420;
    uint32_t bytes = frame->format == WTEX_VIDEO_P010 ? 2 : 1;
    params->source = (bytes == 2 ? AS_UNORM16 : AS_UNORM8) | LAYOUT_VIDEO |
                     (planar ? LAYOUT_PLANAR : 0) | (frame->full_range ? VIDEO_FULL_RANGE : 0) |
                     bytes << LAYOUT_BYTES_SHIFT;
    params->yuv = wtex_yuv_of(frame);

    wtex_rect visible = frame->visible_rect;
    if (!visible.width)
        visible = (wtex_rect){0, 0, frame->coded_width, frame->coded_height};
    uint32_t x = visible.x + source->origin.x;
    uint32_t y = visible.y + source->origin.y;
    const wtex_video_plane *luma = &frame->planes[0];
    size_t stride = luma->bytes_per_row ? luma->bytes_per_row : (size_t)frame->coded_width * bytes;
    set_rows(conversion, (const uint8_t *)luma->data + y * stride + (size_t)x * bytes, stride,
             height, source->flip_y);

    Span columns = chroma_span((Span){x, conversion->width}, (Span){visible.x, visible.width});
    Span rows = chroma_span((Span){y, height}, (Span){visible.y, visible.height});
    size_t sample = planar ? 1 : 2 * bytes;
    for (int i = 0; i < (planar ? 2 : 1); i++) {
        const wtex_video_plane *plane = &frame->planes[1 + i];
        size_t step = plane->bytes_per_row ? plane->bytes_per_row
                                           : wtex_blocks(frame->coded_width, 2) * sample;
        conversion->chroma[i] =
            (const uint8_t *)plane->data + rows.first * step + columns.first * sample;
        conversion->chroma_step[i] = step;
    }
    conversion->chroma_width = columns.count;
    conversion->chroma_height = rows.count;
    params->x = x - 2 * columns.first;
    params->y = y - 2 * rows.first + (source->flip_y ? height - 1 : 0);
    params->chroma_size = (columns.count - 1) | (rows.count - 1) << 16;
    // The chroma covers at least the luma's width, so its rows are the longer.
    conversion->unit_bytes = whole_words(columns.count * 2 * bytes);
    conversion->unit_count = rows.count + height;
    return (Meaning){frame->primaries, frame->transfer, WTEX_ALPHA_OPAQUE, frame->peak_nits};
}

static Meaning plan_canvas(Params *params, const wtex_external_source *source, wtex_format format,
                           uint32_t height) {
    params->source = wtex_texel_layout(format);
    params->x = source->origin.x;
    params->y = source->origin.y + (source->flip_y ? height - 1 : 0);
    return meaning_of(source->canvas->color_space, source->canvas->alpha);
}

// The steps from one curve and set of primaries to another, by way of linear light.
static void plan_light(Params *params, Meaning from, Meaning to, bool premultiplies_light) {
    static const uint32_t decoders[] = {[WTEX_TRANSFER_BT709] = STEP_FROM_SRGB,
                                        [WTEX_TRANSFER_SRGB] = STEP_FROM_SRGB,
                                        [WTEX_TRANSFER_PQ] = STEP_FROM_PQ,
                                        [WTEX_TRANSFER_HLG] = STEP_FROM_HLG,
                                        [WTEX_TRANSFER_LINEAR] = 0};
    bool gamut = from.primaries != to.primaries;
    if (!gamut && !premultiplies_light && decoders[from.transfer] == decoders[to.transfer])
        return;
    params->steps |= decoders[from.transfer] | (decoders[to.transfer] ? STEP_TO_SRGB : 0);
    if (gamut) {
        params->steps |= STEP_GAMUT;
        params->gamut = wtex_gamut_between(from.primaries, to.primaries);
    }
    uint32_t encoding = params->target & AS_MASK;
    bool unorm = encoding <= AS_UNORM16 || encoding == AS_RGB10A2;
    uint32_t peak =
        from.transfer == WTEX_TRANSFER_PQ && from.peak_nits ? from.peak_nits : USUAL_PEAK_NITS;
    if (params->steps & STEPS_FROM_HDR && unorm && peak > WHITE_NITS) {
        params->steps |= STEP_TONE_MAP;
        params->peak = wtex_pq_signal(peak);
    }
}

static void plan_steps(Params *params, Meaning from, const wtex_external_dest *destination) {
    bool will_be = destination->premultiplied_alpha || destination->premultiplied_linear;
    Meaning to = meaning_of(destination->color_space,
                            will_be ? WTEX_ALPHA_PREMULTIPLIED : WTEX_ALPHA_STRAIGHT);
    bool opaque = from.alpha == WTEX_ALPHA_OPAQUE;
    bool to_linear = to.transfer == WTEX_TRANSFER_LINEAR;
    bool in_light = destination->premultiplied_linear && !to_linear;
    plan_light(params, from, to, in_light && !opaque);
    // Light that is premultiplied on both sides stays so, which keeps a glow under an alpha of 0.
    bool same_values =
        !params->steps || (from.transfer == WTEX_TRANSFER_LINEAR && (to_linear || in_light));
    if (opaque) {
        params->source |= LAYOUT_OPAQUE;
    } else if (from.alpha != to.alpha || !same_values) {
        params->steps |= from.alpha == WTEX_ALPHA_PREMULTIPLIED ? STEP_UNPREMULTIPLY : 0;
        params->steps |= in_light ? STEP_PREMULTIPLY_LIGHT : will_be ? STEP_PREMULTIPLY : 0;
    }
    if (params->steps && (params->source & AS_MASK) > AS_UNORM16)
        params->steps |= STEP_TAME;
}

// Whether the source's bytes are already the destination's.
static bool is_verbatim(const Params *params) {
    uint32_t differences = (params->source ^ params->target) & ~LAYOUT_SRGB;
    // A source with a single grey channel has the bytes of a texture with a single red one.
    uint32_t grey = LAYOUT_GREY | LAYOUT_OPAQUE;
    uint32_t encoding = params->source & AS_MASK;
    bool single = bytes_of(params->source) == (encoding == AS_FLOAT32 ? 4 : encoding ? 2 : 1);
    return !params->steps && differences == (single ? grey : 0);
}

void wtex_conversion_init(wtex_conversion *conversion, const wtex_external_source *source,
                          wtex_format canvas_format, const wtex_external_dest *destination,
                          wtex_format format, uint32_t width, uint32_t height) {
    *conversion = (wtex_conversion){.width = width, .height = height};
    Params params = {.target = wtex_texel_layout(format), .z = source->flip_y ? UINT32_MAX : 1};
    Meaning meaning = source->pixels  ? plan_pixels(conversion, &params, source, height)
                      : source->video ? plan_video(conversion, &params, source, height)
                                      : plan_canvas(&params, source, canvas_format, height);
    plan_steps(&params, meaning, destination);
    // A change of gamut or of curve would magnify the loss of the low byte to several steps.
    if (source->pixels && source->pixels->high_byte && (params.source & AS_MASK) == AS_UNORM16 &&
        (params.target & AS_MASK) == AS_UNORM8 && !(params.steps & STEPS_IN_LIGHT))
        params.source |= LAYOUT_HIGH_BYTE;
    if (source->pixels && is_verbatim(&params)) {
        conversion->verbatim = conversion->rows;
        conversion->verbatim_step = conversion->row_step;
    }
    params.unit_bytes = conversion->unit_bytes;
    memcpy(&conversion->params, &params, sizeof params);
}

// Chroma rows come first, a planar one as its U and then its V. The rows of
// pixels or of luma follow in the destination's order.
void wtex_conversion_pack(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                          uint8_t *out) {
    Params params;
    memcpy(&params, &conversion->params, sizeof params);
    size_t sample = bytes_of(params.source);
    for (uint32_t unit = first; unit - first < count; unit++, out += conversion->unit_bytes) {
        size_t used;
        if (unit >= conversion->chroma_height) {
            ptrdiff_t row = (ptrdiff_t)(unit - conversion->chroma_height);
            used = conversion->width * sample;
            memcpy(out, conversion->rows + row * conversion->row_step, used);
        } else {
            used = conversion->chroma_width * sample * 2;
            size_t planes = params.source & LAYOUT_PLANAR ? 2 : 1;
            for (size_t i = 0; i < planes; i++)
                memcpy(out + i * used / 2,
                       conversion->chroma[i] + unit * conversion->chroma_step[i], used / planes);
        }
        memset(out + used, 0, conversion->unit_bytes - used);
    }
}
