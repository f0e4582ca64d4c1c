// The program's own instance, device and queue, with wtex imported into them.
#ifndef CUBE_GPU_H
#define CUBE_GPU_H

#include "fatal.h"

#include <GLFW/glfw3.h>
#include <pthread.h>
#include <wtex/vulkan.h>

struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger; // only when validating
    VkSurfaceKHR surface;               // only with a window
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    pthread_mutex_t queue_lock; // the loader thread submits too, through wtex
    bool anisotropy;
    wtex_device *wtex; // any error on it is fatal, so the example checks no wtex status
};

// `window` is NULL when headless.
void gpu_init(struct gpu *gpu, GLFWwindow *window, bool validate);

// Waits for everything on the queue, presentation included.
void gpu_wait_idle(struct gpu *gpu);

void gpu_destroy(struct gpu *gpu);

#endif
