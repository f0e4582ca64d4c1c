// wtex_write_mips: the block arithmetic that turns a mip chain in memory into writes.
#include "api/compound.h"
#include "api/objects.h"

#define NAME "wtex_write_mips"

// The arguments of wtex_write_texture for one part of a chain.
typedef struct part {
    wtex_texture_copy to;
    wtex_data_layout layout;
    wtex_extent extent;
    uint64_t bytes;
} part;

// The texture is not validated yet, so its numbers and `mip` may be any. Nothing here can trap on
// them, and whatever wraps round is refused before its result counts.
static part part_of(wtex_texture *texture, const wtex_texture_desc *desc, uint32_t mip,
                    uint32_t layer, uint32_t layers) {
    const wtex_format_info *format_info = &wtex_formats[desc->format];
    wtex_size size = wtex_mip_size(wtex_extent_size(desc->size), desc->dimension, mip % 32);
    if (desc->dimension != WTEX_DIMENSION_3D)
        size.depth = layers;
    uint32_t row_bytes = wtex_blocks(size.width, format_info->block_width) *
                         wtex_plane_bytes(format_info, format_info->planes);
    uint32_t rows = wtex_blocks(size.height, format_info->block_height);
    size = wtex_physical_size(format_info, size);
    return (part){{texture, mip, {.z = layer}},
                  {0, row_bytes, rows},
                  wtex_extent_of(size.width, size.height, size.depth),
                  (uint64_t)row_bytes * rows * size.depth};
}

// How many of `all` follow `first`. At least one, so that a `first` past the end is refused.
static uint32_t rest_of(uint32_t all, uint32_t first) {
    return first < all ? all - first : 1;
}

// Validates each write of the chain for `call` or, without one, makes them.
static wtex_status each_write(wtex_device *device, wtex_texture *texture,
                              const wtex_mip_chain *chain, wtex_call *call) {
    const wtex_texture_desc desc = wtex_texture_describe(texture);
    uint32_t mips =
        wtex_count_or(chain->mip_level_count, rest_of(desc.mip_level_count, chain->base_mip_level));
    uint32_t layers =
        desc.dimension == WTEX_DIMENSION_3D
            ? 1
            : wtex_count_or(chain->array_layer_count,
                            rest_of(desc.size.depth_or_array_layers, chain->base_array_layer));
    uint32_t together = chain->by_layer ? 1 : layers;
    const size_t *given = chain->offsets;
    uint64_t offset = 0;
    for (uint32_t layer = 0; layer < layers && mips; layer += together) {
        for (uint32_t mip = 0; mip < mips; mip++) {
            part p = part_of(texture, &desc, chain->base_mip_level + mip,
                             chain->base_array_layer + layer, together);
            p.layout.offset = given ? *given++ : offset;
            offset += p.bytes;
            wtex_linear_info linear;
            if (call)
                WTEX_TRY(wtex_validate_write_texture(NAME, &device->info, &p.to, &texture->info,
                                                     chain->data, chain->size, &p.layout, p.extent,
                                                     &linear, &call->error));
            else
                WTEX_TRY(wtex_write_texture(device, &p.to, chain->data, chain->size, &p.layout,
                                            p.extent));
        }
    }
    return WTEX_OK;
}

static wtex_status check_chain(wtex_call *call, wtex_texture *texture,
                               const wtex_mip_chain *chain) {
    WTEX_NEED(call, texture);
    WTEX_NEED(call, chain);
    return each_write(call->device, texture, chain, call);
}

wtex_status wtex_write_mips(wtex_device *device, wtex_texture *texture,
                            const wtex_mip_chain *chain) {
    if (!device)
        return wtex_no_handle(NAME, "device");
    wtex_compound compound;
    wtex_compound_begin(&compound);
    wtex_call call;
    wtex_enter(&call, NAME, device);
    wtex_status status = wtex_leave(&call, check_chain(&call, texture, chain));
    if (status == WTEX_OK)
        status = each_write(device, texture, chain, NULL);
    return wtex_compound_end(&compound, NAME, device, status, NULL);
}
