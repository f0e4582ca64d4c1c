// An encoder's commands that compute texels: mipmaps, blits and canvas copies.
#include "api/encoder.h"

static void begin_rounds(wtex_call *call, const wtex_encoder *encoder, wtex_rounds *rounds) {
    wtex_gpu_begin_rounds(wtex_gpu_of(call), rounds,
                          !encoder->info.in_frame || encoder->info.may_bind);
}

static wtex_status add_rounds_unlocking(wtex_call *call, wtex_encoder *encoder,
                                        const wtex_rounds *rounds) {
    if (wtex_rounds_bind(rounds))
        WTEX_TRY(wtex_encoder_accept(
            call, encoder, wtex_validate_binding(call->name, &encoder->info, &call->error), 0, 0));
    return wtex_gpu_add_rounds_unlocking(wtex_gpu_of(call), &encoder->recording.ops, rounds);
}

static bool use(wtex_encoder *encoder, wtex_texture *texture) {
    return wtex_encoder_use_texture(encoder, texture, texture->generation);
}

static wtex_status generate_mipmaps_unlocking(wtex_call *call, wtex_encoder *encoder,
                                              wtex_texture *texture,
                                              const wtex_mipmap_options *options) {
    WTEX_NEED(call, texture);
    wtex_mipmap_options resolved;
    wtex_status verdict = wtex_validate_mipmap_options(call->name, &encoder->info, &texture->info,
                                                       options, &resolved, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    if (!use(encoder, texture) || resolved.mip_level_count < 2 || !resolved.array_layer_count)
        return WTEX_OK;
    wtex_rounds rounds;
    begin_rounds(call, encoder, &rounds);
    wtex_mipmap_rounds(&rounds, texture->image, &resolved);
    return add_rounds_unlocking(call, encoder, &rounds);
}

wtex_status wtex_generate_mipmaps(wtex_encoder *encoder, wtex_texture *texture) {
    WTEX_ENTRY(encoder, encoder->device, generate_mipmaps_unlocking(&call, encoder, texture, NULL));
}

wtex_status wtex_generate_mipmaps_with_options(wtex_encoder *encoder, wtex_texture *texture,
                                               const wtex_mipmap_options *options) {
    WTEX_ENTRY(encoder, encoder->device,
               generate_mipmaps_unlocking(&call, encoder, texture, options));
}

static wtex_blit_side side_of(const wtex_blit_region *region, wtex_rect rect) {
    wtex_texture_copy at = {region->texture, region->mip_level, {rect.x, rect.y, region->layer}};
    return (wtex_blit_side){wtex_place_of(&at), {rect.width, rect.height, 1}, region->srgb};
}

static wtex_status blit_unlocking(wtex_call *call, wtex_encoder *encoder,
                                  const wtex_blit_region *source,
                                  const wtex_blit_region *destination) {
    WTEX_NEED(call, source);
    WTEX_NEED(call, destination);
    wtex_rect rects[2];
    wtex_status verdict = wtex_validate_blit(
        call->name, &encoder->info, source, wtex_texture_info_of(source->texture), destination,
        wtex_texture_info_of(destination->texture), rects, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    bool has_source = use(encoder, source->texture);
    if (!use(encoder, destination->texture) || !has_source)
        return WTEX_OK;
    const wtex_blit_side from = side_of(source, rects[0]), to = side_of(destination, rects[1]);
    wtex_rounds rounds;
    begin_rounds(call, encoder, &rounds);
    wtex_blit_rounds(&rounds, &from, &to);
    return add_rounds_unlocking(call, encoder, &rounds);
}

wtex_status wtex_blit_texture(wtex_encoder *encoder, const wtex_blit_region *source,
                              const wtex_blit_region *destination) {
    WTEX_ENTRY(encoder, encoder->device, blit_unlocking(&call, encoder, source, destination));
}

static wtex_status copy_canvas_unlocking(wtex_call *call, wtex_encoder *encoder,
                                         const wtex_external_source *source,
                                         const wtex_external_dest *destination,
                                         wtex_extent extent) {
    WTEX_NEED(call, source);
    WTEX_NEED(call, destination);
    WTEX_NEED(call, source->canvas);
    WTEX_NEED(call, source->canvas->texture);
    wtex_texture *canvas = source->canvas->texture, *texture = destination->texture;
    wtex_status verdict =
        wtex_validate_copy_canvas(call->name, &encoder->info, source, wtex_texture_info_of(canvas),
                                  destination, wtex_texture_info_of(texture), extent, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    wtex_size size = wtex_extent_size(extent);
    bool has_canvas = use(encoder, canvas);
    if (!use(encoder, texture) || !has_canvas || wtex_size_is_empty(size))
        return WTEX_OK;
    wtex_place to = wtex_external_place_of(destination);
    wtex_rounds rounds;
    begin_rounds(call, encoder, &rounds);
    wtex_canvas_rounds(&rounds, source, canvas->image, destination, &to, size, true);
    return add_rounds_unlocking(call, encoder, &rounds);
}

wtex_status wtex_copy_canvas_to_texture(wtex_encoder *encoder, const wtex_external_source *source,
                                        const wtex_external_dest *destination, wtex_extent extent) {
    WTEX_ENTRY(encoder, encoder->device,
               copy_canvas_unlocking(&call, encoder, source, destination, extent));
}
