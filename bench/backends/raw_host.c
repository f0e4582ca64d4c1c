// Host image copy, for the floor.
#include "backends/raw.h"

static struct {
    PFN_vkTransitionImageLayoutEXT transition;
    PFN_vkCopyMemoryToImageEXT write;
    PFN_vkCopyImageToMemoryEXT read;
} calls;

bool raw_host_load(void) {
    if (!bench_vk.host_copy)
        return false;
#define LOAD(name) (PFN_##name) vkGetDeviceProcAddr(bench_vk.device, #name)
    calls.transition = LOAD(vkTransitionImageLayoutEXT);
    calls.write = LOAD(vkCopyMemoryToImageEXT);
    calls.read = LOAD(vkCopyImageToMemoryEXT);
#undef LOAD
    return true;
}

void raw_host_initialise(VkImage image) {
    VkHostImageLayoutTransitionInfoEXT info = {
        VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT, .image = image,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    BENCH_VK(calls.transition(bench_vk.device, 1, &info));
}

void raw_host_write(VkImage image, const VkBufferImageCopy *where, const uint8_t *data) {
    VkMemoryToImageCopyEXT region = {
        VK_STRUCTURE_TYPE_MEMORY_TO_IMAGE_COPY_EXT, .pHostPointer = data + where->bufferOffset,
        .imageSubresource = where->imageSubresource, .imageOffset = where->imageOffset,
        .imageExtent = where->imageExtent};
    VkCopyMemoryToImageInfoEXT info = {VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO_EXT,
                                       .dstImage = image, .dstImageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .regionCount = 1, .pRegions = &region};
    BENCH_VK(calls.write(bench_vk.device, &info));
}

void raw_host_read(VkImage image, const VkBufferImageCopy *where, void *data) {
    VkImageToMemoryCopyEXT region = {VK_STRUCTURE_TYPE_IMAGE_TO_MEMORY_COPY_EXT,
                                     .pHostPointer = (uint8_t *)data + where->bufferOffset,
                                     .imageSubresource = where->imageSubresource,
                                     .imageOffset = where->imageOffset,
                                     .imageExtent = where->imageExtent};
    VkCopyImageToMemoryInfoEXT info = {VK_STRUCTURE_TYPE_COPY_IMAGE_TO_MEMORY_INFO_EXT,
                                       .srcImage = image, .srcImageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .regionCount = 1, .pRegions = &region};
    BENCH_VK(calls.read(bench_vk.device, &info));
}
