// The one round of a conversion, from pixels in a buffer or from a canvas.
#include "vk/plan/rounds.h"

#include <string.h>

#include "convert_buffer_buffer.spv.h"
#include "convert_buffer_image.spv.h"
#include "convert_corners.spv.h"
#include "convert_texture_buffer.spv.h"
#include "convert_texture_draw.spv.h"
#include "convert_texture_image.spv.h"

// A shader is named for its source and then its sink.
const wtex_variant wtex_convert_shaders[4] = {
    WTEX_SHADER(convert_buffer_buffer, false), WTEX_SHADER(convert_buffer_image, true),
    WTEX_SHADER(convert_texture_buffer, false), WTEX_SHADER(convert_texture_image, true)};
static const wtex_vertex_shader canvas_corners = {wtex_spv_convert_corners,
                                                  sizeof wtex_spv_convert_corners};
const wtex_variant wtex_convert_draw = {
    wtex_spv_convert_texture_draw, sizeof wtex_spv_convert_texture_draw, .vertex = &canvas_corners};

static void convert(wtex_rounds *rounds, const wtex_op *op, const wtex_shader_params *params,
                    const wtex_variant *draw) {
    rounds->op = *op;
    bool canvas = op->kind == WTEX_OP_CONVERT_IMAGE;
    wtex_round round = {.params = *params,
                        .size = op->size,
                        .way = wtex_shader_way(rounds, draw),
                        .mip = (uint8_t)(canvas ? op->from.place.mip : 0),
                        .mips = 1};
    wtex_rounds_add(rounds, round,
                    round.way == WTEX_BY_DRAW
                        ? draw
                        : &wtex_convert_shaders[canvas * 2 + (round.way == WTEX_BY_STORE)],
                    wtex_texels_in(op->size));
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
    Params params;
    memcpy(&params, &conversion.params, sizeof params);
    params.target = wtex_target_layout(to->image);
    memcpy(&conversion.params, &params, sizeof params);
    wtex_place from = {canvas, .z = source->canvas->layer,
                       .mip = (uint16_t)source->canvas->mip_level, .planes = WTEX_PLANE_COLOR};
    wtex_op op = {WTEX_OP_CONVERT_IMAGE, size, .from.place = from, .to.place = *to};
    // A draw hands over floats, which are sure to give the shader's own bytes only as 8-bit codes.
    bool codes = (params.target & AS_MASK) == AS_UNORM8;
    uint32_t differences =
        (params.source ^ params.target) & (AS_MASK | LAYOUT_SRGB | LAYOUT_OPAQUE);
    rounds->op = op;
    // Codes that are only moved need no shader.
    if (codes && !params.steps && !differences && wtex_takes_blits(rounds, false)) {
        rounds->op.from.place.x = source->origin.x;
        rounds->op.from.place.y = source->origin.y;
        uint32_t steps = source->flip_y ? FILTER_FLIPS : 0;
        wtex_rounds_add(rounds, wtex_resampling(rounds, WTEX_BY_BLIT, steps, from.mip, size, size),
                        NULL, 0);
        return;
    }
    convert(rounds, &op, &conversion.params, may_draw && codes ? &wtex_convert_draw : NULL);
}
