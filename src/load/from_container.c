// Containers: whether they are sRGB, whether they get mips, and the writing of their chains.
#include "load/load.h"

#include <string.h>

// Nearly every colour DDS is sRGB, and says so only if its writer was told to. KTX2 must say,
// if not in its VkFormat then beside it.
static wtex_format format_for(const wtex_load *load, const wtex_container *container) {
    const wtex_format_info *stored = &wtex_formats[container->format];
    bool srgb = wtex_load_is_color(load) && (stored->srgb || !container->states_transfer);
    return stored->sibling && srgb != stored->srgb ? (wtex_format)stored->sibling
                                                   : container->format;
}

static bool samples_alike(const wtex_load_info *a, const wtex_load_info *b) {
    return a->view_dimension == b->view_dimension && strcmp(a->swizzle, b->swizzle) == 0 &&
           a->color_space == b->color_space && a->premultiplied_alpha == b->premultiplied_alpha &&
           a->bottom_up == b->bottom_up;
}

bool wtex_load_add_container(wtex_load *load, wtex_source *source) {
    wtex_job *job = &source->job;
    wtex_container *container = &source->container;
    if (!wtex_container_read(job, container))
        return false;
    const wtex_format_info *stored = &wtex_formats[container->format];
    wtex_format format = load->desc->format ? load->desc->format : format_for(load, container);
    if (format != container->format && format != stored->sibling)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "is a %s of %s, which is not converted, but format is %s", job->format,
                             stored->name, wtex_format_name(format));

    wtex_texture_desc *texture = &load->texture;
    wtex_dimension dimension = wtex_container_dimension(container);
    if (load->desc->file_count > 1 && dimension != WTEX_DIMENSION_2D)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is a %dD %s, so it cannot be a layer",
                             (int)dimension, job->format);
    const wtex_container *first = &load->sources->container;
    if (container != first && (format != texture->format || container->mips != first->mips))
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "has format %s and %u mips, but the first file has %s and %u",
                             wtex_format_name(format), container->mips,
                             wtex_format_name(texture->format), first->mips);
    if (!samples_alike(&container->info, &first->info))
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "differs from the first file in its kind of texture, swizzle, "
                             "primaries, premultiplication or orientation");

    texture->size =
        wtex_extent_of(container->size.width, container->size.height, container->size.depth);
    texture->format = format;
    texture->dimension = dimension;
    texture->mip_level_count = container->mips;
    load->makes_mips |= container->lacks_mips && !wtex_format_is_compressed(stored) &&
                        !wtex_format_is_integer(stored);
    load->has_alpha = stored->channels == 4;
    load->info = container->info;
    return true;
}

wtex_status wtex_load_write_container(const wtex_load *load, const wtex_source *source,
                                      wtex_texture *texture) {
    const wtex_container *container = &source->container;
    wtex_mip_chain chain = container->chain;
    chain.mip_level_count = WTEX_MIN(container->mips, load->texture.mip_level_count);
    chain.base_array_layer = source->first_layer;
    chain.array_layer_count = container->size.depth;
    if (!chain.by_layer || chain.mip_level_count == container->mips ||
        load->texture.dimension == WTEX_DIMENSION_3D)
        return wtex_write_mips(load->device, texture, &chain);
    // The mips that are left out lie between the layers.
    chain.size /= container->size.depth;
    chain.array_layer_count = 1;
    for (uint32_t i = 0; i < container->size.depth; i++, chain.base_array_layer++) {
        chain.data = (const uint8_t *)container->chain.data + i * chain.size;
        WTEX_TRY(wtex_write_mips(load->device, texture, &chain));
    }
    return WTEX_OK;
}
