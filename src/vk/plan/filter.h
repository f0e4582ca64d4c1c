// Mipmaps, blits and canvas copies, as one operation with a list of rounds. Each round takes the
// way that suits its image, its sizes and the device. They are chosen as the command is encoded,
// which then builds their pipelines; path_dispatch.c records them.
#ifndef WTEX_VK_PLAN_FILTER_H
#define WTEX_VK_PLAN_FILTER_H

#include "vk/plan/ops.h"

// Keeping coverage takes three rounds for each mip, and a texture has at most 16.
#define WTEX_MOST_ROUNDS 48

typedef struct wtex_rounds {
    const wtex_context *context;
    const wtex_pipelines *pipelines;
    bool may_bind; // without it, blits are chosen wherever they give the right result
    wtex_op op;
    uint32_t count;
    wtex_round at[WTEX_MOST_ROUNDS];         // with the pipelines that are already built
    wtex_variant variants[WTEX_MOST_ROUNDS]; // what each needs; no code for a blit or a copy
} wtex_rounds;

// Empties the list. Then call one of the four functions below.
void wtex_rounds_begin(wtex_rounds *rounds, const wtex_pipelines *pipelines, bool may_bind);

// Every number in `options` is literal, and it names two mips or more.
void wtex_mipmap_rounds(wtex_rounds *rounds, wtex_vk_image *image,
                        const wtex_mipmap_options *options);

// One side of a blit.
typedef struct wtex_blit_side {
    wtex_place place;
    wtex_size size;
    bool srgb; // as in wtex_blit_region
} wtex_blit_side;

void wtex_blit_rounds(wtex_rounds *rounds, const wtex_blit_side *from, const wtex_blit_side *to);

// The next two give one round. `op` converts pixels that were packed in a buffer.
void wtex_pixels_rounds(wtex_rounds *rounds, const wtex_op *op, const wtex_shader_params *params);
void wtex_canvas_rounds(wtex_rounds *rounds, const wtex_external_source *source,
                        wtex_vk_image *canvas, const wtex_external_dest *destination,
                        const wtex_place *to, wtex_size size, bool may_draw);

// Whether any round binds a pipeline.
bool wtex_rounds_bind(const wtex_rounds *rounds);

// Refuses rounds that read an image, if the driver would get them wrong.
wtex_status wtex_rounds_check(const wtex_rounds *rounds);

// The general form of every shader of these. A draw's needs a target as well.
extern const wtex_variant wtex_convert_shaders[4], wtex_resample_shaders[3], wtex_mipmap_shaders[4];
extern const wtex_variant wtex_convert_draw, wtex_resample_draw;

#endif
