// src/vk/resource has the Vulkan objects that outlive a call, and the books that say how long each
// must live: images and their views, buffers, blocks of staging, pipelines, command pools and spare
// attachments. A timeline tells how far the queue has come, and lifetimes turn an object into
// garbage once nothing can still use it. Nothing here submits, waits or lets go of the device's
// lock. Whatever is slow (allocating, compiling, freeing) is a function that needs no lock, which
// src/vk/queue calls after letting go of it. All other functions need the lock.
#ifndef WTEX_VK_RESOURCE_RESOURCES_H
#define WTEX_VK_RESOURCE_RESOURCES_H

#include "vk/resource/arena.h"
#include "vk/resource/command_pool.h"
#include "vk/resource/image.h"
#include "vk/resource/lease.h"
#include "vk/resource/pipeline.h"
#include "vk/resource/spare.h"

typedef struct wtex_resources {
    wtex_timeline timeline;
    wtex_timeline stream; // of the transfer queue, where each submit is one band
    wtex_lifetimes lifetimes;
    wtex_staging staging;
    wtex_spares spares;
    wtex_arenas arenas;
    wtex_pipelines pipelines;
    uint64_t plans; // how many have been begun, which tells whose notes a wtex_use holds
    wtex_support_cache support;
} wtex_resources;

// Start from zero, and close them even if opening fails. To close them, the queue must be idle.
wtex_status wtex_resources_open(wtex_resources *resources, wtex_context *context,
                                uint64_t staging_cap, const char *label);
void wtex_resources_close(wtex_resources *resources);

#endif
