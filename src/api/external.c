// copyExternalImageToTexture, which brings the conversions and their shaders into a program.
#include "api/objects.h"

static wtex_status copy_external_unlocking(wtex_call *call, const wtex_external_source *source,
                                           const wtex_external_dest *destination,
                                           wtex_extent extent) {
    WTEX_NEED(call, source);
    WTEX_NEED(call, destination);
    wtex_texture *canvas = source->canvas ? source->canvas->texture : NULL;
    wtex_texture *texture = destination->texture;
    WTEX_TRY(wtex_validate_copy_external(call->name, &call->device->info, source,
                                         wtex_texture_info_of(canvas), destination,
                                         wtex_texture_info_of(texture), extent, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    wtex_size size = wtex_extent_size(extent);
    if (wtex_size_is_empty(size))
        return WTEX_OK;
    call->label = texture->info.label;
    wtex_place to = wtex_external_place_of(destination);
    return wtex_write_external_unlocking(&wtex_gpu_of(call)->transfers, source,
                                         canvas ? canvas->image : NULL, destination, &to, size);
}

wtex_status wtex_copy_external_image_to_texture(wtex_device *device,
                                                const wtex_external_source *source,
                                                const wtex_external_dest *destination,
                                                wtex_extent extent) {
    WTEX_ENTRY(device, device, copy_external_unlocking(&call, source, destination, extent));
}
