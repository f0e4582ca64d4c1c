// Picks the reader, and then takes the levels that it found to a mip chain.
#include "load/container.h"

#include <stdlib.h>
#include <string.h>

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
