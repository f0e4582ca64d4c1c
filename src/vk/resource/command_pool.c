#include "vk/resource/command_pool.h"
#include "vk/resource/pipeline.h"

#define SETS_PER_POOL 64U

static void free_pool(wtex_context *context, wtex_resource *resource) {
    wtex_command_pool *pool = (wtex_command_pool *)resource;
    context->vk.vkDestroyCommandPool(context->device, pool->handle, NULL);
    for (size_t i = 0; i < pool->descriptor_pools.count; i++)
        context->vk.vkDestroyDescriptorPool(context->device, pool->descriptor_pools.at[i], NULL);
    wtex_free(&context->allocator, pool->buffers.at);
    wtex_free(&context->allocator, pool->descriptor_pools.at);
    wtex_free(&context->allocator, pool);
}

wtex_status wtex_command_pool_create_for_sets(wtex_context *context, wtex_command_pool **pool) {
    *pool = wtex_allocate(&context->allocator, sizeof **pool);
    if (!*pool)
        return wtex_no_memory();
    (*pool)->resource.free = free_pool;
    return WTEX_OK;
}

wtex_status wtex_command_pool_create(wtex_context *context, uint32_t queue_family,
                                     wtex_command_pool **pool) {
    wtex_command_pool *made;
    WTEX_TRY(wtex_command_pool_create_for_sets(context, &made));
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = queue_family};
    wtex_status status = WTEX_CREATE(context, vkCreateCommandPool, &info, &made->handle);
    if (status == WTEX_OK)
        *pool = made;
    else
        wtex_free(&context->allocator, made);
    return status;
}

wtex_status wtex_command_pool_reset(wtex_context *context, wtex_command_pool *pool) {
    if (pool->buffers_used)
        WTEX_TRY(WTEX_VK(context, vkResetCommandPool, pool->handle, 0));
    for (size_t i = 0; pool->sets_used && i < pool->descriptor_pools.count; i++)
        WTEX_TRY(WTEX_VK(context, vkResetDescriptorPool, pool->descriptor_pools.at[i], 0));
    pool->buffers_used = pool->sets_used = 0;
    return WTEX_OK;
}

wtex_status wtex_command_pool_begin(wtex_context *context, wtex_command_pool *pool,
                                    VkCommandBuffer *commands) {
    if (pool->buffers_used == pool->buffers.count) {
        if (!WTEX_RESERVE(&context->allocator, pool->buffers, 1))
            return wtex_no_memory();
        VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = pool->handle,
                                            .commandBufferCount = 1};
        WTEX_TRY(WTEX_VK(context, vkAllocateCommandBuffers, &info,
                         &pool->buffers.at[pool->buffers.count]));
        pool->buffers.count++;
    }
    *commands = pool->buffers.at[pool->buffers_used++];
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return wtex_vk_check(context, context->vk.vkBeginCommandBuffer(*commands, &begin),
                         "vkBeginCommandBuffer");
}

static wtex_status add_descriptor_pool(wtex_context *context, wtex_command_pool *pool) {
    VkDescriptorPoolSize sizes[WTEX_BINDING_COUNT];
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        sizes[i] = (VkDescriptorPoolSize){wtex_binding_type(i), SETS_PER_POOL};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL,
                                       .poolSizeCount = WTEX_BINDING_COUNT,
                                       .pPoolSizes = sizes};
    if (!WTEX_RESERVE(&context->allocator, pool->descriptor_pools, 1))
        return wtex_no_memory();
    VkDescriptorPool *added = &pool->descriptor_pools.at[pool->descriptor_pools.count];
    WTEX_TRY(WTEX_CREATE(context, vkCreateDescriptorPool, &info, added));
    pool->descriptor_pools.count++;
    return WTEX_OK;
}

wtex_status wtex_command_pool_next_set(wtex_context *context, wtex_command_pool *pool,
                                       VkDescriptorSetLayout layout, VkDescriptorSet *set) {
    size_t index = pool->sets_used / SETS_PER_POOL;
    if (index == pool->descriptor_pools.count)
        WTEX_TRY(add_descriptor_pool(context, pool));
    pool->sets_used++;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool->descriptor_pools.at[index],
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    return WTEX_VK(context, vkAllocateDescriptorSets, &info, set);
}
