#include "swapchain.h"

// Frames are copied in, and screenshots out.
static const VkImageUsageFlags image_usage =
    VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

void swapchain_init(struct swapchain *swapchain, struct gpu *gpu) {
    *swapchain = (struct swapchain){.stale = true};
    VkSurfaceFormatKHR formats[128];
    uint32_t count = COUNT_OF(formats);
    VK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical_device, gpu->surface, &count, formats));
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
            continue;
        if (formats[i].format == VK_FORMAT_B8G8R8A8_SRGB)
            swapchain->format = WTEX_FORMAT_BGRA8_UNORM_SRGB;
        if (formats[i].format == VK_FORMAT_R8G8B8A8_SRGB)
            swapchain->format = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    }
    if (!swapchain->format)
        fatal("the window has no 8-bit sRGB format; try --headless");
}

static uint32_t clamp(uint32_t value, uint32_t least, uint32_t most) {
    if (value < least)
        return least;
    return value > most ? most : value;
}

static void wrap_images(struct swapchain *swapchain, struct gpu *gpu) {
    VkImage images[COUNT_OF(swapchain->images)];
    swapchain->image_count = COUNT_OF(images);
    if (vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &swapchain->image_count, images))
        fatal("cannot list the swapchain's images");
    wtex_texture_desc desc = {.label = "swapchain image",
                              .size = {swapchain->size.width, swapchain->size.height},
                              .format = swapchain->format,
                              .usage = WTEX_USAGE_COPY_DST | WTEX_USAGE_COPY_SRC};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        wtex_vulkan_image image = {.image = images[i], .usage = image_usage, .swapchain = true};
        wtex_texture_wrap(gpu->wtex, &desc, &image, &swapchain->images[i].texture);
        VK(vkCreateSemaphore(gpu->device, &semaphore, NULL, &swapchain->images[i].rendered));
    }
}

// False while the window has no area.
static bool remake(struct swapchain *swapchain, struct gpu *gpu, VkExtent2D window_size) {
    swapchain_destroy(swapchain, gpu);
    VkSurfaceCapabilitiesKHR can;
    VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, gpu->surface, &can));
    if ((can.supportedUsageFlags & image_usage) != image_usage)
        fatal("the window's images cannot be copied; try --headless");
    swapchain->requested = window_size;
    swapchain->size = (VkExtent2D){
        clamp(window_size.width, can.minImageExtent.width, can.maxImageExtent.width),
        clamp(window_size.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (!swapchain->size.width || !swapchain->size.height)
        return false;

    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = gpu->surface,
        .minImageCount = clamp(3, can.minImageCount, can.maxImageCount ? can.maxImageCount : ~0U),
        .imageFormat = wtex_device_vk_format(gpu->wtex, swapchain->format),
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = swapchain->size,
        .imageArrayLayers = 1,
        .imageUsage = image_usage,
        .preTransform = can.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_FALSE}; // a screenshot reads the hidden parts too
    VK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain->handle));
    wrap_images(swapchain, gpu);
    swapchain->stale = false;
    return true;
}

// Notes a swapchain that no longer fits its window. False if the call had no effect.
static bool still_usable(struct swapchain *swapchain, VkResult result, const char *call) {
    swapchain->stale |= result != VK_SUCCESS;
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        return false;
    check_vulkan(result, call);
    return true;
}

struct swapchain_image *swapchain_acquire(struct swapchain *swapchain, struct gpu *gpu,
                                          VkExtent2D window_size, VkSemaphore acquired) {
    swapchain->stale |= window_size.width != swapchain->requested.width ||
                        window_size.height != swapchain->requested.height;
    if (swapchain->stale && !remake(swapchain, gpu, window_size))
        return NULL;
    uint32_t index = 0;
    VkResult result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, UINT64_MAX, acquired,
                                            VK_NULL_HANDLE, &index);
    return still_usable(swapchain, result, "vkAcquireNextImageKHR") ? &swapchain->images[index]
                                                                    : NULL;
}

void swapchain_present(struct swapchain *swapchain, struct gpu *gpu,
                       struct swapchain_image *image) {
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .waitSemaphoreCount = 1,
                             .pWaitSemaphores = &image->rendered,
                             .swapchainCount = 1,
                             .pSwapchains = &swapchain->handle,
                             .pImageIndices = &(uint32_t){(uint32_t)(image - swapchain->images)}};
    wtex_lock_queue(gpu->wtex);
    VkResult result = vkQueuePresentKHR(gpu->queue, &info);
    wtex_unlock_queue(gpu->wtex);
    still_usable(swapchain, result, "vkQueuePresentKHR");
}

void swapchain_destroy(struct swapchain *swapchain, struct gpu *gpu) {
    if (!swapchain->handle)
        return;
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        wtex_texture_release(swapchain->images[i].texture);
    gpu_wait_idle(gpu); // after this, wtex has let go of the images
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        vkDestroySemaphore(gpu->device, swapchain->images[i].rendered, NULL);
    vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
    swapchain->handle = VK_NULL_HANDLE;
}
