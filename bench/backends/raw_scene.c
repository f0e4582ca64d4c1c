// A scene's files as tutorials load them: stb_image, a staging buffer and a chain of blits. But the
// memory is allocated beforehand, and each texture is submitted at once and not waited for.
#include "backends/raw.h"
#include "workloads/scene.h"

#include <pthread.h>
#include <stb_image.h>
#include <string.h>

static pthread_mutex_t recording = PTHREAD_MUTEX_INITIALIZER;
static VkCommandPool pool;
static VkCommandBuffer commands[BENCH_MOST_SCENE_FILES];
static raw_image images[BENCH_MOST_SCENE_FILES];
static VkDeviceMemory memory;
static bench_vk_buffer staging;
// Where each texture lies in those two.
static VkDeviceSize in_memory[BENCH_MOST_SCENE_FILES], in_staging[BENCH_MOST_SCENE_FILES];

static VkImage create_image(const wtex_texture_desc *desc, VkMemoryRequirements *needs) {
    VkImageCreateInfo info = raw_describe(desc);
    VkImage image;
    BENCH_VK(vkCreateImage(bench_vk.device, &info, NULL, &image));
    vkGetImageMemoryRequirements(bench_vk.device, image, needs);
    return image;
}

void bench_scene_open(const bench_texture *textures, uint32_t count) {
    VkMemoryRequirements all = {.memoryTypeBits = UINT32_MAX}, needs;
    size_t staged = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wtex_texture_desc *desc = &textures[i].desc;
        vkDestroyImage(bench_vk.device, create_image(desc, &needs), NULL);
        in_memory[i] = (all.size + needs.alignment - 1) / needs.alignment * needs.alignment;
        in_staging[i] = staged;
        all.size = in_memory[i] + needs.size;
        all.memoryTypeBits &= needs.memoryTypeBits;
        staged += bench_bytes_of(desc->format, desc->size);
    }
    memory = bench_vk_allocate(all, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    staging = bench_vk_buffer_create(staged, true);

    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                         bench_vk.import.handles.queue_family};
    BENCH_VK(vkCreateCommandPool(bench_vk.device, &pool_info, NULL, &pool));
    VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, count};
    BENCH_VK(vkAllocateCommandBuffers(bench_vk.device, &buffers, commands));
}

void bench_scene_close(void) {
    vkDestroyCommandPool(bench_vk.device, pool, NULL);
    vkFreeMemory(bench_vk.device, memory, NULL);
    bench_vk_buffer_destroy(&staging);
}

void bench_scene_load(uint32_t index, const uint8_t *file, size_t size, bench_texture *texture) {
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory(file, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        bench_fail("stb_image: %s", stbi_failure_reason());
    size_t bytes = (size_t)width * (size_t)height * 4;
    memcpy(staging.mapping + in_staging[index], pixels, bytes);
    stbi_image_free(pixels);

    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    raw_image *raw = texture->handle = &images[index];
    VkMemoryRequirements needs;
    *raw = (raw_image){create_image(&texture->desc, &needs),
                       .target.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    BENCH_VK(vkBindImageMemory(bench_vk.device, raw->image, memory, in_memory[index]));
    const VkImageMemoryBarrier barriers[] = {
        raw_transition(raw->image, 0, 1, VK_IMAGE_LAYOUT_UNDEFINED, written),
        raw_transition(raw->image, 0, 1, written, raw->target.layout)};
    const VkBufferImageCopy region = {in_staging[index], .imageSubresource = RAW_MIP(0),
                                      .imageExtent = {(uint32_t)width, (uint32_t)height, 1}};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    pthread_mutex_lock(&recording);
    BENCH_VK(vkBeginCommandBuffer(commands[index], &begin));
    raw_barrier(commands[index], 1, &barriers[0]);
    vkCmdCopyBufferToImage(commands[index], staging.buffer, raw->image, written, 1, &region);
    raw_barrier(commands[index], 1, &barriers[1]);
    backend.generate_mipmaps(commands[index], texture, NULL);
    bench_vk_submit(commands[index]);
    pthread_mutex_unlock(&recording);
}

void bench_scene_unload(bench_texture *texture) {
    vkDestroyImage(bench_vk.device, ((raw_image *)texture->handle)->image, NULL);
}
