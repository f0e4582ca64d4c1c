#include "common.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

test_setup setup_for(mode paths) {
    test_setup setup = test_default_setup();
    wtex_path like_gpu = paths == LIKE_GPU ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
    setup.desc.tuning =
        (wtex_tuning){.staging_cap = 2U << 20,
                      .worker_threads = 2,
                      .host_copy = paths == HOST_COPY ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER,
                      .compute_copy = like_gpu,
                      .shader_convert = like_gpu,
                      .bands = like_gpu,
                      .draw_copy = like_gpu,
                      .inline_write = like_gpu,
                      .transfer_queue = paths == PLAIN ? WTEX_PATH_NEVER : WTEX_PATH_ALWAYS};
    if (paths != HOST_COPY)
        setup.hardware |= paths == PLAIN ? TEST_NON_COHERENT : TEST_DISCRETE | TEST_COARSE_QUEUE;
    return setup;
}

typedef union header {
    long long size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size) {
    counted_heap *heap = user;
    header *block = heap->refuses && heap->refuses() ? NULL : malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->size = (long long)size;
    heap->blocks++;
    long long bytes = atomic_fetch_add(&heap->bytes, block->size) + block->size;
    long long peak = heap->peak_bytes;
    while (bytes > peak && !atomic_compare_exchange_weak(&heap->peak_bytes, &peak, bytes))
        continue;
    return memset(block + 1, 0xD1, size);
}

static void deallocate(void *user, void *memory) {
    counted_heap *heap = user;
    header *block = (header *)memory - 1;
    heap->blocks--;
    heap->bytes -= block->size;
    free(block);
}

wtex_allocator allocator_of(counted_heap *heap) {
    return (wtex_allocator){allocate, deallocate, heap};
}

wtex_status write_box(wtex_device *device, const wtex_texture_copy *to, wtex_extent extent,
                      const void *data) {
    size_t layers = extent.depth_or_array_layers ? extent.depth_or_array_layers : 1;
    return wtex_write_texture(device, to, data, layers * extent.width * extent.height * 4,
                              &(wtex_data_layout){0, extent.width * 4, extent.height}, extent);
}

bool all_bytes_are(const void *data, size_t size, uint8_t value) {
    const uint8_t *bytes = data;
    return !size || (bytes[0] == value && !memcmp(bytes, bytes + 1, size - 1));
}

void release_readback(void *readback) {
    wtex_readback_release(readback);
}
