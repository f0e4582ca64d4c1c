// The command buffers and descriptor sets that one batch is recorded with. They are all reset
// together, when the pool serves another batch.
#ifndef WTEX_VK_RESOURCE_COMMAND_POOL_H
#define WTEX_VK_RESOURCE_COMMAND_POOL_H

#include "vk/resource/lifetime.h"

typedef struct wtex_command_pool {
    wtex_resource resource;
    struct wtex_command_pool *next;
    VkCommandPool handle;
    WTEX_ARRAY(VkCommandBuffer) buffers;
    WTEX_ARRAY(VkDescriptorPool) descriptor_pools;
    size_t buffers_used;
    size_t sets_used;
} wtex_command_pool;

wtex_status wtex_command_pool_create(wtex_context *context, uint32_t queue_family,
                                     wtex_command_pool **pool);

// A pool that gives only descriptor sets.
wtex_status wtex_command_pool_create_for_sets(wtex_context *context, wtex_command_pool **pool);

// Readies a pool whose last batch has finished for the next.
wtex_status wtex_command_pool_reset(wtex_context *context, wtex_command_pool *pool);

// Begins the pool's next command buffer.
wtex_status wtex_command_pool_begin(wtex_context *context, wtex_command_pool *pool,
                                    VkCommandBuffer *commands);

// Gives the pool's next descriptor set.
wtex_status wtex_command_pool_next_set(wtex_context *context, wtex_command_pool *pool,
                                       VkDescriptorSetLayout layout, VkDescriptorSet *set);

#endif
