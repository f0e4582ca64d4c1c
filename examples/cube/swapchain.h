// The swapchain. Its images are wrapped as wtex textures, so that a frame can copy to them.
#ifndef CUBE_SWAPCHAIN_H
#define CUBE_SWAPCHAIN_H

#include "gpu.h"

struct swapchain_image {
    wtex_texture *texture;
    VkSemaphore rendered; // one per image, as only acquiring it again proves that presenting ended
};

struct swapchain {
    VkSwapchainKHR handle;
    wtex_format format;
    VkExtent2D requested;
    VkExtent2D size;
    bool stale;
    uint32_t image_count;
    struct swapchain_image images[16];
};

// Chooses the format. The first acquire makes the images.
void swapchain_init(struct swapchain *swapchain, struct gpu *gpu);

// The next image, after remaking the swapchain if the window has changed. It may be used once
// `acquired` is signalled. NULL if this frame must be skipped.
struct swapchain_image *swapchain_acquire(struct swapchain *swapchain, struct gpu *gpu,
                                          VkExtent2D window_size, VkSemaphore acquired);

// Shows the image once its `rendered` is signalled.
void swapchain_present(struct swapchain *swapchain, struct gpu *gpu, struct swapchain_image *image);

void swapchain_destroy(struct swapchain *swapchain, struct gpu *gpu);

#endif
