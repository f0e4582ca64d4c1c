// The plain Vulkan objects that the application's side is made of.
#include "backends/vulkan.h"

bench_vk_buffer bench_vk_buffer_create(size_t size, bool mapped) {
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    bench_vk_buffer made = {0};
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    BENCH_VK(vkCreateBuffer(bench_vk.device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(bench_vk.device, made.buffer, &needs);
    made.memory = mapped ? bench_vk_allocate(needs, host, VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                         : bench_vk_allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    BENCH_VK(vkBindBufferMemory(bench_vk.device, made.buffer, made.memory, 0));
    void *mapping = NULL;
    if (mapped)
        BENCH_VK(vkMapMemory(bench_vk.device, made.memory, 0, VK_WHOLE_SIZE, 0, &mapping));
    made.mapping = mapping;
    return made;
}

void bench_vk_buffer_destroy(const bench_vk_buffer *buffer) {
    vkDestroyBuffer(bench_vk.device, buffer->buffer, NULL);
    vkFreeMemory(bench_vk.device, buffer->memory, NULL);
}

bench_vk_ring bench_vk_ring_create(uint32_t family, uint32_t count) {
    bench_vk_ring ring = {.count = count};
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    BENCH_VK(vkCreateCommandPool(bench_vk.device, &pool, NULL, &ring.pool));
    VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = ring.pool, .commandBufferCount = count};
    BENCH_VK(vkAllocateCommandBuffers(bench_vk.device, &buffers, ring.commands));
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                               VK_FENCE_CREATE_SIGNALED_BIT};
    for (uint32_t i = 0; i < count; i++)
        BENCH_VK(vkCreateFence(bench_vk.device, &fence, NULL, &ring.fences[i]));
    return ring;
}

void bench_vk_ring_destroy(const bench_vk_ring *ring) {
    bench_vk_ring_wait(ring);
    for (uint32_t i = 0; i < ring->count; i++)
        vkDestroyFence(bench_vk.device, ring->fences[i], NULL);
    vkDestroyCommandPool(bench_vk.device, ring->pool, NULL);
}

uint32_t bench_vk_ring_begin(bench_vk_ring *ring) {
    uint32_t turn = ring->next;
    ring->next = (turn + 1) % ring->count;
    BENCH_VK(vkWaitForFences(bench_vk.device, 1, &ring->fences[turn], VK_TRUE, UINT64_MAX));
    BENCH_VK(vkResetFences(bench_vk.device, 1, &ring->fences[turn]));
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    BENCH_VK(vkBeginCommandBuffer(ring->commands[turn], &info));
    return turn;
}

void bench_vk_ring_wait(const bench_vk_ring *ring) {
    BENCH_VK(vkWaitForFences(bench_vk.device, ring->count, ring->fences, VK_TRUE, UINT64_MAX));
}

bench_vk_bindings bench_vk_bind(VkWriteDescriptorSet write, VkShaderStageFlags stage,
                                uint32_t constant_bytes) {
    VkDevice device = bench_vk.device;
    bench_vk_bindings made;
    VkDescriptorSetLayoutBinding binding = {0, write.descriptorType, 1, stage};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1, &binding};
    BENCH_VK(vkCreateDescriptorSetLayout(device, &set_layout, NULL, &made.set_layout));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       1, &(VkDescriptorPoolSize){write.descriptorType, 1}};
    BENCH_VK(vkCreateDescriptorPool(device, &pool, NULL, &made.pool));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       made.pool, 1, &made.set_layout};
    BENCH_VK(vkAllocateDescriptorSets(device, &set, &made.set));
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = made.set;
    write.descriptorCount = 1;
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    VkPushConstantRange constants = {stage, 0, constant_bytes};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, &made.set_layout, 1, &constants};
    BENCH_VK(vkCreatePipelineLayout(device, &layout, NULL, &made.layout));
    return made;
}

void bench_vk_unbind(const bench_vk_bindings *bindings) {
    vkDestroyPipelineLayout(bench_vk.device, bindings->layout, NULL);
    vkDestroyDescriptorPool(bench_vk.device, bindings->pool, NULL);
    vkDestroyDescriptorSetLayout(bench_vk.device, bindings->set_layout, NULL);
}

VkPipelineShaderStageCreateInfo bench_vk_stage(VkShaderStageFlagBits kind, const uint32_t *code,
                                               size_t size) {
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = size, code};
    BENCH_VK(vkCreateShaderModule(bench_vk.device, &module, NULL, &stage.module));
    return stage;
}
