// What KTX2 and DDS share: the checks on a texture's shape, and the bytes of its levels.
#include "load/container.h"

#include <inttypes.h>
#include <stdlib.h>

// Whatever limit the caller sets, no count of bytes can then pass 64 bits.
#define MOST_TEXELS (UINT64_C(1) << 48)

bool wtex_container_need(wtex_job *job, uint64_t offset, uint64_t size) {
    return wtex_job_need(job, wtex_saturating_add(offset, size));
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
                             " %s, too large for the limit of %" PRIu64 " pixels (max_pixels)",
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
