// Plans conversions.
#include "convert/convert.h"
#include "convert/gamut.h"
#include "convert/layout.h"
#include "convert/video.h"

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

static Meaning meaning_of(wtex_color_space space, wtex_alpha alpha) {
    bool p3 = space == WTEX_COLOR_SPACE_DISPLAY_P3 || space == WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR;
    return (Meaning){
        p3 ? WTEX_PRIMARIES_SMPTE432 : WTEX_PRIMARIES_BT709,
        space >= WTEX_COLOR_SPACE_SRGB_LINEAR ? WTEX_TRANSFER_LINEAR : WTEX_TRANSFER_SRGB, alpha};
}

static uint32_t bytes_of(uint32_t layout) {
    return layout >> LAYOUT_BYTES_SHIFT;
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

    conversion->rows = wtex_rows_in(
        (wtex_video_plane){pixels->data, pixels->size, pixels->bytes_per_row}, pixels->width, bytes,
        (wtex_rect){source->origin.x, source->origin.y, conversion->width, height}, source->flip_y);
    conversion->unit_bytes = conversion->width * bytes;
    conversion->unit_count = height;
    Meaning named = meaning_of(pixels->color_space,
                               params->source & LAYOUT_OPAQUE ? WTEX_ALPHA_OPAQUE : pixels->alpha);
    return (Meaning){pixels->primaries ? pixels->primaries : named.primaries,
                     pixels->transfer ? pixels->transfer : named.transfer, named.alpha,
                     pixels->peak_nits};
}

static Meaning plan_video(wtex_conversion *conversion, Params *params,
                          const wtex_external_source *source) {
    const wtex_video_frame *frame = source->video;
    wtex_plan_video(conversion, params, source);
    return (Meaning){frame->primaries, frame->transfer,
                     conversion->alpha.first ? WTEX_ALPHA_STRAIGHT : WTEX_ALPHA_OPAQUE,
                     frame->peak_nits};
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
    *conversion = (wtex_conversion){.least_rows = 1, .width = width, .height = height};
    Params params = {.target = wtex_texel_layout(format), .z = source->flip_y ? UINT32_MAX : 1};
    Meaning meaning = source->pixels  ? plan_pixels(conversion, &params, source, height)
                      : source->video ? plan_video(conversion, &params, source)
                                      : plan_canvas(&params, source, canvas_format, height);
    plan_steps(&params, meaning, destination);
    // A change of gamut or of curve would magnify the loss of the low byte to several steps.
    if (source->pixels && source->pixels->high_byte && (params.source & AS_MASK) == AS_UNORM16 &&
        (params.target & AS_MASK) == AS_UNORM8 && !(params.steps & STEPS_IN_LIGHT))
        params.source |= LAYOUT_HIGH_BYTE;
    if (source->pixels && is_verbatim(&params)) {
        conversion->verbatim = conversion->rows.first;
        conversion->verbatim_step = conversion->rows.step;
    }
    if (source->pixels && conversion->rows.step == (ptrdiff_t)conversion->unit_bytes &&
        conversion->unit_bytes % 4 == 0)
        conversion->packed = conversion->rows.first;
    params.unit_bytes = conversion->unit_bytes = (conversion->unit_bytes + 3) & ~3U;
    memcpy(&conversion->params, &params, sizeof params);
}
