// The least that streaming can cost: copies on the transfer queue, into images and from staging
// that are made once. No image is handed to the main queue but the one that is checked. A device
// with no transfer queue copies on its main one.
#include "backends/raw.h"

#include <string.h>

enum {
    RING = 4
};

struct bench_vk_loader {
    VkQueue queue;
    uint32_t family, last;
    bench_vk_ring ring;
    bench_texture textures[RING];
    bench_vk_buffer staging[RING];
};

static size_t size_of(const wtex_texture_desc *desc) {
    return bench_bytes_of(desc->format, desc->size);
}

void bench_vk_submit_frame(const VkSubmitInfo *submit, VkFence fence) {
    bench_vk_submit_to(bench_vk.import.handles.queue, submit, fence);
}

bench_vk_loader *bench_vk_loader_create(const wtex_texture_desc *desc) {
    bench_vk_loader *loader = bench_zeroed(sizeof *loader);
    const wtex_vulkan_handles *handles = &bench_vk.import.handles;
    loader->queue =
        bench_vk.import.transfer_queue ? bench_vk.import.transfer_queue : handles->queue;
    loader->family = bench_vk.import.transfer_queue ? bench_vk.import.transfer_queue_family
                                                    : handles->queue_family;
    loader->ring = bench_vk_ring_create(loader->family, RING);
    for (size_t i = 0; i < RING; i++) {
        loader->textures[i].desc = *desc;
        raw_create(&loader->textures[i], 0, VK_IMAGE_LAYOUT_GENERAL);
        loader->staging[i] = bench_vk_buffer_create(size_of(desc), true);
    }
    return loader;
}

void bench_vk_loader_destroy(bench_vk_loader *loader) {
    bench_vk_ring_destroy(&loader->ring);
    for (size_t i = 0; i < RING; i++) {
        backend.destroy_texture(&loader->textures[i]);
        bench_vk_buffer_destroy(&loader->staging[i]);
    }
    bench_free(loader);
}

static VkImageMemoryBarrier last_to_general(const bench_vk_loader *loader, VkImageLayout before) {
    const raw_image *raw = loader->textures[loader->last].handle;
    return raw_transition(raw->image, 0, 1, before, VK_IMAGE_LAYOUT_GENERAL);
}

static void submit(const bench_vk_loader *loader, uint32_t turn) {
    BENCH_VK(vkEndCommandBuffer(loader->ring.commands[turn]));
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &loader->ring.commands[turn]};
    bench_vk_submit_to(loader->queue, &info, loader->ring.fences[turn]);
}

void bench_vk_load(bench_vk_loader *loader, const uint8_t *data) {
    const wtex_texture_desc *desc = &loader->textures->desc;
    uint32_t turn = loader->last = bench_vk_ring_begin(&loader->ring);
    memcpy(loader->staging[turn].mapping, data, size_of(desc));
    VkImageMemoryBarrier discard = last_to_general(loader, VK_IMAGE_LAYOUT_UNDEFINED);
    raw_barrier(loader->ring.commands[turn], 1, &discard);
    VkBufferImageCopy region = {.imageSubresource = RAW_MIP(0),
                                .imageExtent = {desc->size.width, desc->size.height, 1}};
    vkCmdCopyBufferToImage(loader->ring.commands[turn], loader->staging[turn].buffer, discard.image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    submit(loader, turn);
}

bench_texture *bench_vk_loaded(bench_vk_loader *loader) {
    VkImageMemoryBarrier handover = last_to_general(loader, VK_IMAGE_LAYOUT_GENERAL);
    handover.srcQueueFamilyIndex = loader->family;
    handover.dstQueueFamilyIndex = bench_vk.import.handles.queue_family;
    uint32_t turn = bench_vk_ring_begin(&loader->ring);
    raw_barrier(loader->ring.commands[turn], 1, &handover);
    submit(loader, turn);
    bench_vk_ring_wait(&loader->ring);
    VkCommandBuffer commands = bench_vk_begin();
    raw_barrier(commands, 1, &handover);
    bench_vk_submit(commands);
    bench_vk_wait();
    return &loader->textures[loader->last];
}
