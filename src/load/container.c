// What KTX2 and DDS share: the checks on a texture's shape, and the way from levels to a mip chain.
#include "load/container.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Whatever limit the caller sets, no count of bytes can then pass 64 bits.
#define MOST_TEXELS (UINT64_C(1) << 48)

static bool starts_with(const wtex_job *job, const char *magic) {
    return job->input.left >= strlen(magic) && memcmp(job->input.next, magic, strlen(magic)) == 0;
}

bool wtex_is_container(wtex_job *job) {
    wtex_input_fill(&job->input, 5);
    return starts_with(job, "DDS ") || starts_with(job, "\xABKTX ");
}

bool wtex_container_read(wtex_job *job, wtex_container *container) {
    memcpy(container->info.swizzle, "rgba", sizeof container->info.swizzle);
    bool dds = starts_with(job, "DDS ");
    job->format = dds ? "DDS" : "KTX2";
    return dds ? wtex_read_dds(job, container) : wtex_read_ktx2(job, container);
}

bool wtex_container_need(wtex_job *job, uint64_t offset, uint64_t size) {
    uint64_t end = offset + size;
    return (end >= offset && end == (size_t)end && wtex_input_fill(&job->input, (size_t)end)) ||
           wtex_job_fail_input(job);
}

wtex_dimension wtex_container_dimension(const wtex_container *container) {
    if (container->info.view_dimension == WTEX_VIEW_DIMENSION_1D)
        return WTEX_DIMENSION_1D;
    return container->info.view_dimension == WTEX_VIEW_DIMENSION_3D ? WTEX_DIMENSION_3D
                                                                    : WTEX_DIMENSION_2D;
}

bool wtex_container_set_size(wtex_job *job, wtex_container *container, uint32_t width,
                             uint32_t height, uint64_t depth) {
    wtex_view_dimension *view = &container->info.view_dimension;
    if (!width || !height || !depth)
        return wtex_job_fail_corrupt(job, "its size is 0");
    if ((*view == WTEX_VIEW_DIMENSION_CUBE || *view == WTEX_VIEW_DIMENSION_CUBE_ARRAY) &&
        width != height)
        return wtex_job_fail_corrupt(job, "the faces of its cube are not square");
    uint64_t limit = WTEX_MIN(job->options.max_pixels, MOST_TEXELS);
    if ((uint64_t)width * height > limit / depth || depth >= WTEX_ZERO)
        return wtex_job_fail(job, WTEX_RANGE_ERROR,
                             "is a %" PRIu32 "x%" PRIu32 "x%" PRIu64
                             " %s, too large for the limit of %" PRIu64 " pixels",
                             width, height, depth, job->format, limit);
    container->size = (wtex_size){width, height, (uint32_t)depth};

    // WebGPU's 1D textures have no mips and no blocks, so a 2D one of a single row stands in.
    if (*view == WTEX_VIEW_DIMENSION_1D &&
        (container->mips > 1 || wtex_format_is_compressed(&wtex_formats[container->format])))
        *view = WTEX_VIEW_DIMENSION_2D;
    uint32_t full = wtex_full_mip_count(wtex_container_dimension(container),
                                        wtex_extent_of(width, height, (uint32_t)depth));
    if (container->mips > full)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "is a corrupt %s: it has %" PRIu32
                             " mips, but its size allows %" PRIu32,
                             job->format, container->mips, full);
    return true;
}

uint64_t wtex_container_mip_bytes(const wtex_container *container, uint32_t mip) {
    const wtex_format_info *format_info = &wtex_formats[container->format];
    wtex_size size = wtex_mip_size(container->size, wtex_container_dimension(container), mip);
    uint64_t blocks = (uint64_t)wtex_blocks(size.width, format_info->block_width) *
                      wtex_blocks(size.height, format_info->block_height) * size.depth;
    return blocks *
           (container->packing.bytes ? container->packing.bytes : format_info->block_bytes);
}

bool wtex_container_allocate(wtex_job *job, wtex_container *container, uint64_t bytes) {
    uint8_t *memory = bytes && bytes == (size_t)bytes ? malloc((size_t)bytes) : NULL;
    if (!memory)
        return wtex_job_fail_memory(job);
    container->chain.data = container->owned = memory;
    container->chain.size = (size_t)bytes;
    return true;
}

static bool widen_levels(wtex_job *job, wtex_container *container, uint32_t levels) {
    const uint32_t from = container->packing.bytes,
                   to = wtex_formats[container->format].block_bytes;
    uint64_t texels[WTEX_MOST_MIPS] = {0}, total = 0;
    for (uint32_t mip = 0; mip < container->mips; mip++) {
        uint64_t count = wtex_container_mip_bytes(container, mip) / from;
        texels[container->chain.by_layer ? 0 : mip] += count;
        total += count;
    }
    const uint8_t *in = container->chain.data;
    uint8_t *inflated = container->owned;
    if (!wtex_container_allocate(job, container, total * to))
        return false;
    size_t offset = 0;
    for (uint32_t i = 0; i < levels; i++) {
        wtex_container_widen(container, in + container->offsets[i], (size_t)texels[i],
                             container->owned + offset);
        container->offsets[i] = offset;
        offset += (size_t)texels[i] * to;
    }
    free(inflated);
    return true;
}

bool wtex_container_unpack(wtex_job *job, wtex_container *container) {
    wtex_mip_chain *chain = &container->chain;
    uint32_t levels = chain->by_layer ? 1 : container->mips;
    for (uint32_t i = 0; i < levels; i++) {
        if (!wtex_container_need(job, container->levels[i].offset, container->levels[i].size))
            return false;
        container->offsets[i] = (size_t)container->levels[i].offset;
    }
    chain->data = job->input.next;
    chain->size = job->input.left;
    if ((container->zstd && !wtex_container_inflate(job, container)) ||
        (container->packing.bytes && !widen_levels(job, container, levels)))
        return false;
    if (chain->by_layer) {
        chain->data = (const uint8_t *)chain->data + container->offsets[0];
        chain->size = container->owned ? chain->size : (size_t)container->levels[0].size;
    } else {
        chain->offsets = container->offsets;
    }
    return true;
}

void wtex_container_close(wtex_container *container) {
    free(container->owned);
    container->owned = NULL;
}
