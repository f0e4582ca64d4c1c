// The rounds of a mip chain.
#include "vk/plan/rounds.h"

#include <math.h>

#include "mipmap_buffer.spv.h"
#include "mipmap_coverage_2d.spv.h"
#include "mipmap_coverage_3d.spv.h"
#include "mipmap_image.spv.h"

const wtex_variant wtex_mipmap_shaders[4] = {
    WTEX_SHADER(mipmap_buffer, false), WTEX_SHADER(mipmap_image, true),
    WTEX_SHADER(mipmap_coverage_2d, false), WTEX_SHADER(mipmap_coverage_3d, false)};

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
    // No other step changes alpha.
    round.filter.steps &=
        FILTER_SAME_SIZE | FILTER_HALVES | FILTER_THREE_ACROSS | FILTER_THREE_DOWN;
    if (task != TALLY_COUNT)
        round.size = (wtex_size){1, 1, is_3d ? 1 : round.size.depth};
    wtex_rounds_add(rounds, round, &wtex_mipmap_shaders[2 + is_3d],
                    task == TALLY_COUNT ? texels : 0);
}

// Measures the share of the first mip's texels that pass the alpha test.
static void begin_coverage(wtex_rounds *rounds, float cutoff) {
    wtex_op *op = &rounds->op;
    wtex_size size = mip_size(op, op->from.place.mip);
    wtex_round same =
        wtex_resampling(rounds, WTEX_TO_SIDE, FILTER_SAME_SIZE, op->from.place.mip, size, size);
    set_cutoff(&same.filter, cutoff);
    op->bytes = (uint64_t)(size.depth / same.filter.to_depth) * TALLY_WORDS * 4;
    add_tally(rounds, same, TALLY_EMPTY, 0);
    add_tally(rounds, same, TALLY_COUNT, wtex_texels_in(size));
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
        bytes += wtex_texels_in(mip_size(op, mip + mips + 1)) * texel_bytes;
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
    if (taps && wtex_texels_in(from) < rounds->context->profile[WTEX_LEAST_SPECIALISED_TEXELS])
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
        words += wtex_texels_in(mip_size(op, i));
    if (wtex_vk_image_is_3d(image) || image->format_info->block_bytes != 4 ||
        (wtex_target_layout(image) & AS_MASK) != AS_UNORM8 ||
        words * 4 > WTEX_DISPATCH_DETOUR_BYTES)
        return false;
    op->bytes = words * 4;
    uint32_t before = 0, next = 0; // where the last mip starts on the side, and where it ends
    for (uint32_t i = mip; i < last; i++) {
        wtex_size from = mip_size(op, i);
        wtex_round round =
            wtex_resampling(rounds, WTEX_TO_SIDE, steps, mip, from, mip_size(op, i + 1));
        round.filter.steps |= taps_of(rounds, from) | (i > mip ? FILTER_FROM_CODES : 0);
        round.from_word = before;
        round.to_word = next;
        before = next;
        next += (uint32_t)wtex_texels_in(round.size);
        wtex_rounds_add(rounds, round, wtex_resample_shaders, texels);
    }
    wtex_rounds_add(rounds,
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
    const bool blits = !steps && wtex_takes_blits(rounds, true), covers = steps & FILTER_COVERAGE;
    const wtex_way way = covers ? WTEX_BY_BUFFER : wtex_shader_way(rounds, &wtex_resample_draw);
    // The first mip's size stands for the job, so that the chain's mips share their pipelines.
    const uint64_t texels = wtex_texels_in(mip_size(op, first));
    if (covers)
        begin_coverage(rounds, options->alpha_cutoff);
    for (uint32_t mip = first; mip < last; mip += rounds->at[rounds->count - 1].mips) {
        wtex_size from = mip_size(op, mip);
        wtex_round round =
            wtex_resampling(rounds, blits && halves_evenly(op, mip) ? WTEX_BY_BLIT : way, steps,
                            mip, from, mip_size(op, mip + 1));
        uint32_t mips = round.way == WTEX_BY_BLIT || covers ? 0 : mips_at_once(op, way, mip, last);
        if (mips) {
            round.filter.mips = round.mips = (uint8_t)mips;
            wtex_rounds_add(rounds, round, &wtex_mipmap_shaders[way == WTEX_BY_STORE], texels);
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
        wtex_rounds_add(rounds, round, wtex_resample_shader(rounds, round.way), texels);
    }
}
