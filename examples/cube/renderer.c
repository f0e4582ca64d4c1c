#include "renderer.h"

#include "screenshot.h"
#include "shade_frag.spv.h"

static void create_slots(struct renderer *renderer) {
    VkDevice device = renderer->gpu->device;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = renderer->gpu->queue_family};
    VK(vkCreateCommandPool(device, &pool, NULL, &renderer->pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = renderer->pool,
                                            .commandBufferCount = 1};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        struct slot *slot = &renderer->slots[i];
        VK(vkAllocateCommandBuffers(device, &commands, &slot->commands));
        VK(vkCreateSemaphore(device, &semaphore, NULL, &slot->acquired));
        VK(vkCreateFence(device, &fence, NULL, &slot->finished));
    }
}

void renderer_init(struct renderer *renderer, struct gpu *gpu, const char *image_path) {
    *renderer = (struct renderer){.gpu = gpu};
    if (gpu->surface)
        swapchain_init(&renderer->swapchain, gpu);
    scene_init(&renderer->scene, gpu, image_path);
    pass_init(
        &renderer->pass, gpu,
        &(struct pass_desc){
            .label = "picture",
            .format = gpu->surface ? renderer->swapchain.format : WTEX_FORMAT_RGBA8_UNORM_SRGB,
            .sample_count = 4,
            .background.float32 = {0.008F, 0.011F, 0.022F, 1}, // the haze of shade.frag
            .layout = renderer->scene.layout,
            .fragment_code = wtex_spv_shade_frag,
            .fragment_size = sizeof wtex_spv_shade_frag});
    picker_init(&renderer->picker, gpu, &renderer->scene);
    create_slots(renderer);
}

// Records the copy to the window's image, if there is one, and the optional read of the result.
static void record_output(wtex_frame *frame, VkCommandBuffer commands, wtex_texture *picture,
                          const struct swapchain_image *image, wtex_readback **screenshot) {
    wtex_extent size = {wtex_texture_width(picture), wtex_texture_height(picture)};
    wtex_texture_copy result = {.texture = image ? image->texture : picture};
    wtex_encoder *encoder = NULL;
    wtex_frame_encoder(frame, commands, "output", &encoder);
    if (image) {
        wtex_encoder_set_layouts(encoder, image->texture, VK_IMAGE_LAYOUT_UNDEFINED,
                                 VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        wtex_copy_texture_to_texture(encoder, &(wtex_texture_copy){.texture = picture}, &result,
                                     size);
    }
    if (screenshot)
        wtex_encoder_read(encoder, &result, size, WTEX_READ_BYTES, screenshot);
    wtex_encoder_finish(encoder, NULL);
    wtex_encoder_release(encoder);
}

// Submitting through wtex puts this frame's atlas writes on the queue ahead of it.
static void submit(struct gpu *gpu, const struct slot *slot, const struct swapchain_image *image) {
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &slot->commands};
    const VkPipelineStageFlags first_use = VK_PIPELINE_STAGE_TRANSFER_BIT;
    if (image) {
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &slot->acquired;
        info.pWaitDstStageMask = &first_use;
        info.signalSemaphoreCount = 1;
        info.pSignalSemaphores = &image->rendered;
    }
    VK(vkResetFences(gpu->device, 1, &slot->finished));
    wtex_submit_vulkan(gpu->wtex, 1, &info, slot->finished, NULL);
}

void renderer_draw(struct renderer *renderer, const struct frame_desc *desc) {
    struct gpu *gpu = renderer->gpu;
    struct shot shot = {.slot = renderer->frames_drawn % FRAMES_IN_FLIGHT,
                        .size = desc->size,
                        .seconds = desc->scene_seconds};
    const struct slot *slot = &renderer->slots[shot.slot];
    VK(vkWaitForFences(gpu->device, 1, &slot->finished, VK_TRUE, UINT64_MAX));

    struct swapchain_image *image = NULL;
    if (gpu->surface) {
        image = swapchain_acquire(&renderer->swapchain, gpu, desc->size, slot->acquired);
        if (!image)
            return;
        shot.size = renderer->swapchain.size;
    }
    picker_poll(&renderer->picker);
    shot.highlight = renderer->picker.id;

    wtex_frame *frame = NULL;
    wtex_frame_begin(gpu->wtex, &frame);
    materials_update(&renderer->scene.materials, gpu, shot.slot, desc->dial_seconds);

    VkCommandBuffer commands = slot->commands;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VK(vkBeginCommandBuffer(commands, &begin));
    picker_record(&renderer->picker, gpu, frame, commands, &renderer->scene, &shot, desc->pick);
    pass_begin(&renderer->pass, gpu, commands, shot.slot, shot.size,
               (VkRect2D){.extent = shot.size});
    scene_draw(&renderer->scene, commands, &shot);
    vkCmdEndRenderPass(commands);
    wtex_texture *picture = renderer->pass.targets[TARGET_RESULT];
    wtex_readback *screenshot = NULL;
    record_output(frame, commands, picture, image, desc->screenshot ? &screenshot : NULL);
    VK(vkEndCommandBuffer(commands));

    submit(gpu, slot, image);
    wtex_frame_end(frame, NULL);
    if (image)
        swapchain_present(&renderer->swapchain, gpu, image);
    renderer->frames_drawn++;
    if (screenshot)
        screenshot_save(screenshot, wtex_texture_format(picture), desc->screenshot);
}

void renderer_destroy(struct renderer *renderer) {
    struct gpu *gpu = renderer->gpu;
    gpu_wait_idle(gpu);
    picker_poll(&renderer->picker);
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vkDestroyFence(gpu->device, renderer->slots[i].finished, NULL);
        vkDestroySemaphore(gpu->device, renderer->slots[i].acquired, NULL);
    }
    vkDestroyCommandPool(gpu->device, renderer->pool, NULL);
    picker_destroy(&renderer->picker, gpu);
    pass_destroy(&renderer->pass, gpu);
    scene_destroy(&renderer->scene, gpu);
    swapchain_destroy(&renderer->swapchain, gpu);
}
