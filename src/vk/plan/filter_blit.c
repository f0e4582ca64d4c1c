// The rounds of a blit: one, or two for a box of many texels.
#include "vk/plan/rounds.h"

#include "resample_sums_draw.spv.h"

// A blit whose boxes have more texels than this adds them up in two rounds. One invocation would
// leave a GPU idle, or run for so long that the device is lost.
#define LARGEST_BOX 1024U

static const wtex_variant sums_draw = {
    wtex_spv_resample_sums_draw, sizeof wtex_spv_resample_sums_draw, .vertex = &wtex_cover_shader};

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
    const uint64_t texels = WTEX_MAX(wtex_texels_in(a), wtex_texels_in(b));
    uint32_t steps = curve_of(from, FILTER_FROM_SRGB) | curve_of(to, FILTER_TO_SRGB);
    if (!scales && steps == (FILTER_FROM_SRGB | FILTER_TO_SRGB))
        steps = 0;
    // A swapchain promises only that its images are attachments.
    const bool only_draws = !(to->place.image->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    wtex_way way = only_draws ? WTEX_BY_DRAW : wtex_shader_way(rounds, &wtex_resample_draw);
    if (!steps && !only_draws && blit_is_right(a.width, b.width, whole.width) &&
        blit_is_right(a.height, b.height, whole.height) && wtex_takes_blits(rounds, scales))
        way = WTEX_BY_BLIT;
    wtex_round round = wtex_resampling(rounds, way, steps | (scales ? 0 : FILTER_SAME_SIZE),
                                       from->place.mip, a, b);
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
        wtex_rounds_add(rounds, round, wtex_resample_shaders, texels);
        op->bytes = wtex_texels_in(sums) * 16;
        round =
            wtex_resampling(rounds, only_draws ? WTEX_BY_DRAW : WTEX_BY_BUFFER,
                            (steps & FILTER_TO_SRGB) | FILTER_FROM_SUMS, from->place.mip, sums, b);
    }
    wtex_rounds_add(rounds, round,
                    only_draws && op->bytes ? &sums_draw : wtex_resample_shader(rounds, round.way),
                    texels);
}
