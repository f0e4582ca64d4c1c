// Chooses the rounds of mipmaps, blits and conversions: see filter.h.
#include "convert/layout.h"
#include "vk/plan/plan.h"

#include <math.h>
#include <string.h>

#include "convert_buffer_buffer.spv.h"
#include "convert_buffer_image.spv.h"
#include "convert_corners.spv.h"
#include "convert_texture_buffer.spv.h"
#include "convert_texture_draw.spv.h"
#include "convert_texture_image.spv.h"
#include "mipmap_buffer.spv.h"
#include "mipmap_coverage_2d.spv.h"
#include "mipmap_coverage_3d.spv.h"
#include "mipmap_image.spv.h"
#include "resample_2d_buffer.spv.h"
#include "resample_2d_draw.spv.h"
#include "resample_2d_image.spv.h"
#include "resample_3d_buffer.spv.h"
#include "resample_sums_draw.spv.h"

// A blit whose boxes have more texels than this adds them up in two rounds. One invocation would
// leave a GPU idle, or run for so long that the device is lost.
#define LARGEST_BOX 1024U

// A shader is named for its source and then its sink.
const wtex_variant wtex_convert_shaders[4] = {
    WTEX_SHADER(convert_buffer_buffer, false), WTEX_SHADER(convert_buffer_image, true),
    WTEX_SHADER(convert_texture_buffer, false), WTEX_SHADER(convert_texture_image, true)};
const wtex_variant wtex_resample_shaders[3] = {WTEX_SHADER(resample_2d_buffer, false),
                                               WTEX_SHADER(resample_2d_image, true),
                                               WTEX_SHADER(resample_3d_buffer, false)};
const wtex_variant wtex_mipmap_shaders[4] = {
    WTEX_SHADER(mipmap_buffer, false), WTEX_SHADER(mipmap_image, true),
    WTEX_SHADER(mipmap_coverage_2d, false), WTEX_SHADER(mipmap_coverage_3d, false)};
static const wtex_vertex_shader canvas_corners = {wtex_spv_convert_corners,
                                                  sizeof wtex_spv_convert_corners};
const wtex_variant wtex_convert_draw = {
    wtex_spv_convert_texture_draw, sizeof wtex_spv_convert_texture_draw, .vertex = &canvas_corners};
const wtex_variant wtex_resample_draw = {
    wtex_spv_resample_2d_draw, sizeof wtex_spv_resample_2d_draw, .vertex = &wtex_cover_shader};
static const wtex_variant sums_draw = {
    wtex_spv_resample_sums_draw, sizeof wtex_spv_resample_sums_draw, .vertex = &wtex_cover_shader};

void wtex_rounds_begin(wtex_rounds *rounds, const wtex_pipelines *pipelines, bool may_bind) {
    rounds->context = pipelines->context;
    rounds->pipelines = pipelines;
    rounds->may_bind = may_bind;
    rounds->count = 0;
}

static uint64_t texels_in(wtex_size size) {
    return (uint64_t)size.width * size.height * size.depth;
}

// Adds a round that runs `general`, which is NULL for a blit or a copy. A job of many `texels` gets
// a pipeline of its own.
static void add(wtex_rounds *rounds, wtex_round round, const wtex_variant *general,
                uint64_t texels) {
    wtex_variant variant = general ? *general : (wtex_variant){0};
    if (round.way == WTEX_BY_DRAW)
        variant.target = rounds->op.to.place.image->vk_format;
    if (texels >= rounds->context->profile[WTEX_LEAST_SPECIALISED_TEXELS]) {
        variant.constants[0] = wtex_round_texel_bytes(&rounds->op, &round);
        for (int i = 0; i < 3; i++)
            variant.constants[1 + i] = round.params.words[i];
    }
    round.pipeline = general ? wtex_pipelines_find(rounds->pipelines, &variant) : VK_NULL_HANDLE;
    round.last = true;
    if (rounds->count)
        rounds->at[rounds->count - 1].last = false;
    rounds->variants[rounds->count] = variant;
    rounds->at[rounds->count++] = round;
}

bool wtex_rounds_bind(const wtex_rounds *rounds) {
    for (uint32_t i = 0; i < rounds->count; i++)
        if (rounds->at[i].way != WTEX_BY_BLIT)
            return true;
    return false;
}

wtex_status wtex_rounds_check(const wtex_rounds *rounds) {
    wtex_context *context = rounds->pipelines->context;
    if (context->profile[WTEX_STALE_COMPRESSED_SAMPLING] &&
        wtex_format_is_compressed(rounds->op.from.place.image->format_info) &&
        rounds->at->way != WTEX_BY_BLIT && rounds->at->way != WTEX_BY_DRAW)
        return wtex_vk_check(context, VK_ERROR_FORMAT_NOT_SUPPORTED,
                             "sampling a compressed texture in a compute shader on SwiftShader");
    return WTEX_OK;
}

// ---- The ways

static bool has_features(const wtex_rounds *rounds, const wtex_vk_image *image,
                         VkFormatFeatureFlags needed) {
    const wtex_context *context = rounds->context;
    VkFormatProperties properties;
    context->instance_vk.vkGetPhysicalDeviceFormatProperties(context->adapter.handle,
                                                             image->vk_format, &properties);
    return (properties.optimalTilingFeatures & needed) == needed;
}

// Whether vkCmdBlitImage works between the operation's images, and is to be taken if its result is
// right.
static bool takes_blits(const wtex_rounds *rounds, bool linear) {
    const wtex_vk_image *from = rounds->op.from.place.image, *to = rounds->op.to.place.image;
    // The layers of a mip share a layout, and only GENERAL would serve both sides.
    if (wtex_op_is_within_mip(&rounds->op))
        return false;
    if (rounds->may_bind &&
        !rounds->context->profile[to->storable ? WTEX_BLITS_FORCED : WTEX_BLITS])
        return false;
    VkFormatFeatureFlags reads = VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                 (linear ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0);
    return (from->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) && has_features(rounds, from, reads) &&
           has_features(rounds, to, VK_FORMAT_FEATURE_BLIT_DST_BIT);
}

// The way for a shader that makes each texel by itself. A draw needs a pipeline for its format, so
// a device that is to compile no more draws only with those that it has.
static wtex_way shader_way(const wtex_rounds *rounds, const wtex_variant *draw) {
    const wtex_op *op = &rounds->op;
    const wtex_vk_image *to = op->to.place.image;
    if (wtex_vk_image_is_3d(to))
        return WTEX_BY_BUFFER;
    if (to->storable)
        return WTEX_BY_STORE;
    if (!draw || !rounds->context->profile[WTEX_DRAWS] || op->size.depth > 1 ||
        !(to->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) ||
        !has_features(rounds, to, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        return WTEX_BY_BUFFER;
    wtex_variant general = *draw;
    general.target = to->vk_format;
    return !rounds->pipelines->warm || wtex_pipelines_find(rounds->pipelines, &general)
               ? WTEX_BY_DRAW
               : WTEX_BY_BUFFER;
}

static uint32_t target_layout(const wtex_vk_image *image) {
    return wtex_texel_layout(image->desc.format) |
           (image->vk_format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ? LAYOUT_BGR : 0);
}

// A round that makes `to` from `from`, which lies in the source's `mip`.
static wtex_round resampling(const wtex_rounds *rounds, wtex_way way, uint32_t steps, uint32_t mip,
                             wtex_size from, wtex_size to) {
    const wtex_vk_image *image = rounds->op.to.place.image;
    bool is_3d = wtex_vk_image_is_3d(image);
    return (wtex_round){.filter = {.target = target_layout(image),
                                   .steps = steps,
                                   .from_width = from.width,
                                   .from_height = from.height,
                                   .from_depth = is_3d ? from.depth : 1,
                                   .to_width = to.width,
                                   .to_height = to.height,
                                   .to_depth = is_3d ? to.depth : 1},
                        .way = way,
                        .size = to,
                        .mip = (uint8_t)mip,
                        .mips = 1};
}

static const wtex_variant *resample_shader(const wtex_rounds *rounds, wtex_way way) {
    if (way == WTEX_BY_BLIT)
        return NULL;
    if (way == WTEX_BY_DRAW)
        return &wtex_resample_draw;
    return &wtex_resample_shaders[wtex_vk_image_is_3d(rounds->op.to.place.image)
                                      ? 2
                                      : way == WTEX_BY_STORE];
}

// ---- Mipmaps

// The size of a mip, in the operation's layers.
static wtex_size mip_size(const wtex_op *op, uint32_t mip) {
    wtex_size size = wtex_vk_image_mip(op->to.place.image, mip);
    if (!wtex_vk_image_is_3d(op->to.place.image))
        size.depth = op->size.depth;
    return size;
}

static bool halves(uint32_t side) {
    return side % 2 == 0 || side == 1;
}

// Whether each texel of the next mip is a plain mean, of up to two along each axis.
static bool halves_evenly(const wtex_op *op, uint32_t mip) {
    wtex_size size = mip_size(op, mip);
    return halves(size.width) && halves(size.height) &&
           (!wtex_vk_image_is_3d(op->to.place.image) || halves(size.depth));
}

static uint32_t mipmap_steps(const wtex_format_info *format_info,
                             const wtex_mipmap_options *options) {
    uint32_t steps = 0;
    if (format_info->channels == 4)
        steps |= (options->weight_by_alpha ? FILTER_BY_ALPHA : 0) |
                 (options->alpha_cutoff > 0 ? FILTER_COVERAGE : 0);
    if (options->normals)
        steps |= FILTER_NORMALS | (options->normals == WTEX_NORMALS_BIASED ? FILTER_BIASED : 0) |
                 (format_info->channels == 2 ? FILTER_NO_Z : 0);
    return steps;
}

// The lowest of `top` steps that is at least `cutoff`. One that float32 has only just missed
// counts.
static float step_above(float cutoff, float top) {
    return fmaxf(ceilf(cutoff * top * (1 - 0x1P-22F)), 1);
}

static void set_cutoff(Filter *filter, float cutoff) {
    static const float tops[AS_MASK + 1] = {[AS_UNORM8] = 255,
                                            [AS_UNORM16] = 65535,
                                            [AS_RGB10A2] = 3,
                                            [AS_SNORM8] = 127,
                                            [AS_SNORM16] = 32767};
    float top = tops[filter->target & AS_MASK];
    filter->cutoff = (uint32_t)step_above(cutoff, TALLY_TOP);
    filter->passing = top > 0 ? step_above(cutoff, top) / top : fminf(cutoff * (1 + 0x1P-10F), 1);
    filter->failing = top > 0 ? (step_above(cutoff, top) - 1) / top : cutoff * (1 - 0x1P-10F);
}

// Adds a task of coverage.comp, for the texels that `round` makes.
static void add_tally(wtex_rounds *rounds, wtex_round round, uint32_t task, uint64_t texels) {
    bool is_3d = wtex_vk_image_is_3d(rounds->op.to.place.image);
    round.way = WTEX_TO_SIDE;
    round.filter.source = task;
    round.filter.steps &= FILTER_SAME_SIZE | FILTER_HALVES | FILTER_THREE_ACROSS |
                          FILTER_THREE_DOWN; // nothing else changes alpha
    if (task != TALLY_COUNT)
        round.size = (wtex_size){1, 1, is_3d ? 1 : round.size.depth};
    add(rounds, round, &wtex_mipmap_shaders[2 + is_3d], task == TALLY_COUNT ? texels : 0);
}

// Measures the share of the first mip's texels that pass the alpha test.
static void begin_coverage(wtex_rounds *rounds, float cutoff) {
    wtex_op *op = &rounds->op;
    wtex_size size = mip_size(op, op->from.place.mip);
    wtex_round same =
        resampling(rounds, WTEX_TO_SIDE, FILTER_SAME_SIZE, op->from.place.mip, size, size);
    set_cutoff(&same.filter, cutoff);
    op->bytes = (uint64_t)(size.depth / same.filter.to_depth) * TALLY_WORDS * 4;
    add_tally(rounds, same, TALLY_EMPTY, 0);
    add_tally(rounds, same, TALLY_COUNT, texels_in(size));
    add_tally(rounds, same, TALLY_FIND_SHARE, 0);
}

// How many of the mips after `mip`, up to `last`, mipmap.comp can make this way. It may be none.
static uint32_t mips_at_once(const wtex_op *op, wtex_way way, uint32_t mip, uint32_t last) {
    const wtex_vk_image *image = op->to.place.image;
    uint32_t texel_bytes = image->format_info->block_bytes, mips = 0;
    if (way == WTEX_BY_DRAW || wtex_vk_image_is_3d(image) ||
        (way == WTEX_BY_BUFFER && texel_bytes < 4))
        return 0;
    uint64_t bytes = 0;
    while (mips < MIPS_AT_ONCE && mip + mips < last && halves_evenly(op, mip + mips)) {
        bytes += texels_in(mip_size(op, mip + mips + 1)) * texel_bytes;
        if (way == WTEX_BY_BUFFER && bytes > WTEX_DISPATCH_DETOUR_BYTES)
            break;
        mips++;
    }
    return mips;
}

// How many texels a round reads for each that it makes. Three always work, and small mips take them
// unless two do both ways, so that few pipelines serve a chain.
static uint32_t taps_of(const wtex_rounds *rounds, wtex_size from) {
    uint32_t taps =
        (from.width % 2 ? FILTER_THREE_ACROSS : 0) | (from.height % 2 ? FILTER_THREE_DOWN : 0);
    if (taps && texels_in(from) < rounds->context->profile[WTEX_LEAST_SPECIALISED_TEXELS])
        taps = FILTER_THREE_ACROSS | FILTER_THREE_DOWN;
    return FILTER_HALVES | taps;
}

// Makes all the mips after `mip` on the side, each from the one before it there, and copies them at
// once: a GPU that changes between dispatches and copies for each small mip is mostly idle. False
// if the format or the size rules that out.
static bool add_tail(wtex_rounds *rounds, uint32_t steps, uint32_t mip, uint32_t last,
                     uint64_t texels) {
    wtex_op *op = &rounds->op;
    const wtex_vk_image *image = op->to.place.image;
    uint64_t words = 0;
    for (uint32_t i = mip + 1; i <= last; i++)
        words += texels_in(mip_size(op, i));
    if (wtex_vk_image_is_3d(image) || image->format_info->block_bytes != 4 ||
        (target_layout(image) & AS_MASK) != AS_UNORM8 || words * 4 > WTEX_DISPATCH_DETOUR_BYTES)
        return false;
    op->bytes = words * 4;
    uint32_t from_word = 0, to_word = 0;
    for (uint32_t i = mip; i < last; i++) {
        wtex_size from = mip_size(op, i);
        wtex_round round = resampling(rounds, WTEX_TO_SIDE, steps, mip, from, mip_size(op, i + 1));
        round.filter.steps |= taps_of(rounds, from) | (i > mip ? FILTER_FROM_CODES : 0);
        round.from_word = from_word;
        round.to_word = from_word = to_word;
        to_word += (uint32_t)texels_in(round.size);
        add(rounds, round, wtex_resample_shaders, texels);
    }
    add(rounds,
        (wtex_round){.size = mip_size(op, mip + 1),
                     .way = WTEX_FROM_SIDE,
                     .mip = (uint8_t)mip,
                     .mips = (uint8_t)(last - mip)},
        NULL, 0);
    return true;
}

void wtex_mipmap_rounds(wtex_rounds *rounds, wtex_vk_image *image,
                        const wtex_mipmap_options *options) {
    const uint32_t first = options->base_mip_level, last = first + options->mip_level_count - 1;
    wtex_op *op = &rounds->op;
    wtex_place place = {image, .z = options->base_array_layer, .planes = WTEX_PLANE_COLOR};
    *op = (wtex_op){WTEX_OP_MIPMAP, .size.depth = options->array_layer_count, .from.place = place,
                    .to.place = place, .more_mips = (uint8_t)(last - first - 1)};
    op->size = mip_size(op, first + 1);
    op->from.place.mip = (uint16_t)first;
    op->to.place.mip = (uint16_t)(first + 1);
    const uint32_t steps = mipmap_steps(image->format_info, options);
    const bool blits = !steps && takes_blits(rounds, true), covers = steps & FILTER_COVERAGE;
    const wtex_way way = covers ? WTEX_BY_BUFFER : shader_way(rounds, &wtex_resample_draw);
    // The first mip's size stands for the job, so that the chain's mips share their pipelines.
    const uint64_t texels = texels_in(mip_size(op, first));
    if (covers)
        begin_coverage(rounds, options->alpha_cutoff);
    for (uint32_t mip = first; mip < last; mip += rounds->at[rounds->count - 1].mips) {
        wtex_size from = mip_size(op, mip);
        wtex_round round = resampling(rounds, blits && halves_evenly(op, mip) ? WTEX_BY_BLIT : way,
                                      steps, mip, from, mip_size(op, mip + 1));
        uint32_t mips = round.way == WTEX_BY_BLIT || covers ? 0 : mips_at_once(op, way, mip, last);
        if (mips) {
            round.filter.mips = round.mips = (uint8_t)mips;
            add(rounds, round, &wtex_mipmap_shaders[way == WTEX_BY_STORE], texels);
            continue;
        }
        if (way == WTEX_BY_BUFFER && !blits && !covers &&
            add_tail(rounds, steps, mip, last, texels))
            return;
        round.filter.steps |= taps_of(rounds, from);
        if (covers) {
            set_cutoff(&round.filter, options->alpha_cutoff);
            add_tally(rounds, round, TALLY_COUNT, texels);
            add_tally(rounds, round, TALLY_FIND_THRESHOLD, 0);
        }
        add(rounds, round, resample_shader(rounds, round.way), texels);
    }
}

// ---- Blits

// Whether Vulkan's linear filter is wtex's along an axis. A growing one would blend in the texels
// beside its box, so that must be the whole `side`.
static bool blit_is_right(uint32_t from, uint32_t to, uint32_t side) {
    return from == to || from == 2 * to || (from < to && from == side);
}

// The side of the sums between two rounds: a multiple of the destination's, so that the two boxes
// make exactly the one. Neither round adds many texels up, and the sums are few.
static uint32_t side_of_sums(uint32_t from, uint32_t to) {
    if (from <= to)
        return from;
    uint32_t ratio = wtex_blocks(from, to), first = 16;
    while (first * first < ratio)
        first *= 2;
    return to * wtex_blocks(ratio, first);
}

// The curve that the shader must undo or apply itself.
static uint32_t curve_of(const wtex_blit_side *side, uint32_t step) {
    return side->srgb && !side->place.image->format_info->srgb ? step : 0;
}

void wtex_blit_rounds(wtex_rounds *rounds, const wtex_blit_side *from, const wtex_blit_side *to) {
    wtex_op *op = &rounds->op;
    *op = (wtex_op){WTEX_OP_BLIT, to->size, .from.place = from->place, .to.place = to->place};
    const wtex_size a = from->size, b = to->size;
    const wtex_size whole = wtex_vk_image_mip(from->place.image, from->place.mip);
    const bool scales = a.width != b.width || a.height != b.height;
    const uint64_t texels = WTEX_MAX(texels_in(a), texels_in(b));
    uint32_t steps = curve_of(from, FILTER_FROM_SRGB) | curve_of(to, FILTER_TO_SRGB);
    if (!scales && steps == (FILTER_FROM_SRGB | FILTER_TO_SRGB))
        steps = 0;
    // A swapchain promises only that its images are attachments.
    const bool only_draws = !(to->place.image->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    wtex_way way = only_draws ? WTEX_BY_DRAW : shader_way(rounds, &wtex_resample_draw);
    if (!steps && !only_draws && blit_is_right(a.width, b.width, whole.width) &&
        blit_is_right(a.height, b.height, whole.height) && takes_blits(rounds, scales))
        way = WTEX_BY_BLIT;
    wtex_round round =
        resampling(rounds, way, steps | (scales ? 0 : FILTER_SAME_SIZE), from->place.mip, a, b);
    round.filter.x = from->place.x;
    round.filter.y = from->place.y;
    if (wtex_blocks(a.width, b.width) * wtex_blocks(a.height, b.height) > LARGEST_BOX) {
        wtex_size sums = {side_of_sums(a.width, b.width), side_of_sums(a.height, b.height), 1};
        round.way = WTEX_TO_SIDE;
        round.size = sums;
        round.filter.target = wtex_texel_layout(WTEX_FORMAT_RGBA32_FLOAT);
        round.filter.steps &= FILTER_FROM_SRGB;
        round.filter.to_width = sums.width;
        round.filter.to_height = sums.height;
        add(rounds, round, wtex_resample_shaders, texels);
        op->bytes = texels_in(sums) * 16;
        round = resampling(rounds, only_draws ? WTEX_BY_DRAW : WTEX_BY_BUFFER,
                           (steps & FILTER_TO_SRGB) | FILTER_FROM_SUMS, from->place.mip, sums, b);
    }
    add(rounds, round, only_draws && op->bytes ? &sums_draw : resample_shader(rounds, round.way),
        texels);
}

// ---- Conversions

static void convert(wtex_rounds *rounds, const wtex_op *op, const wtex_shader_params *params,
                    const wtex_variant *draw) {
    rounds->op = *op;
    bool canvas = op->kind == WTEX_OP_CONVERT_IMAGE;
    wtex_round round = {.params = *params,
                        .size = op->size,
                        .way = shader_way(rounds, draw),
                        .mip = (uint8_t)(canvas ? op->from.place.mip : 0),
                        .mips = 1};
    add(rounds, round,
        round.way == WTEX_BY_DRAW
            ? draw
            : &wtex_convert_shaders[canvas * 2 + (round.way == WTEX_BY_STORE)],
        texels_in(op->size));
}

void wtex_pixels_rounds(wtex_rounds *rounds, const wtex_op *op, const wtex_shader_params *params) {
    convert(rounds, op, params, NULL);
}

void wtex_canvas_rounds(wtex_rounds *rounds, const wtex_external_source *source,
                        wtex_vk_image *canvas, const wtex_external_dest *destination,
                        const wtex_place *to, wtex_size size, bool may_draw) {
    wtex_conversion conversion;
    wtex_conversion_init(&conversion, source, canvas->desc.format, destination,
                         to->image->desc.format, size.width, size.height);
    conversion.params.words[1] |= target_layout(to->image) & LAYOUT_BGR;
    wtex_place from = {canvas, .z = source->canvas->layer,
                       .mip = (uint16_t)source->canvas->mip_level, .planes = WTEX_PLANE_COLOR};
    wtex_op op = {WTEX_OP_CONVERT_IMAGE, size, .from.place = from, .to.place = *to};
    // A draw hands over floats, which are sure to give the shader's own bytes only as 8-bit codes.
    bool codes = (target_layout(to->image) & AS_MASK) == AS_UNORM8;
    Params params;
    memcpy(&params, &conversion.params, sizeof params);
    uint32_t differences =
        (params.source ^ params.target) & (AS_MASK | LAYOUT_SRGB | LAYOUT_OPAQUE);
    rounds->op = op;
    if (codes && !params.steps && !differences && takes_blits(rounds, false)) {
        rounds->op.from.place.x = source->origin.x;
        rounds->op.from.place.y = source->origin.y;
        uint32_t steps = source->flip_y ? FILTER_FLIPS : 0;
        add(rounds, resampling(rounds, WTEX_BY_BLIT, steps, from.mip, size, size), NULL, 0);
        return;
    }
    convert(rounds, &op, &conversion.params, may_draw && codes ? &wtex_convert_draw : NULL);
}
