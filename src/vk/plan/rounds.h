// What the files that choose rounds share: filter_mipmap.c, filter_blit.c and filter_convert.c.
#ifndef WTEX_VK_PLAN_ROUNDS_H
#define WTEX_VK_PLAN_ROUNDS_H

#include "convert/layout.h"
#include "vk/plan/plan.h"

static inline uint64_t wtex_texels_in(wtex_size size) {
    return (uint64_t)size.width * size.height * size.depth;
}

// Adds a round that runs `general`, which is NULL for a blit or a copy. A job of many `texels` gets
// a pipeline of its own.
void wtex_rounds_add(wtex_rounds *rounds, wtex_round round, const wtex_variant *general,
                     uint64_t texels);

// Whether vkCmdBlitImage works between the operation's images, and is to be taken if its result is
// right.
bool wtex_takes_blits(const wtex_rounds *rounds, bool linear);

// The way for a shader that makes each texel by itself. `draw` is its form as a draw, if it has
// one.
wtex_way wtex_shader_way(const wtex_rounds *rounds, const wtex_variant *draw);

// The layout of an image's texels, as texel_params.h defines one.
uint32_t wtex_target_layout(const wtex_vk_image *image);

// A round that makes `to` from `from`, which lies in the source's `mip`.
wtex_round wtex_resampling(const wtex_rounds *rounds, wtex_way way, uint32_t steps, uint32_t mip,
                           wtex_size from, wtex_size to);

// The form of resample.comp for a way. NULL for a blit.
const wtex_variant *wtex_resample_shader(const wtex_rounds *rounds, wtex_way way);

#endif
