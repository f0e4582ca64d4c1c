// Transfers straight between the caller's memory and an image, by VK_EXT_host_image_copy. They
// bypass the queue, so they are only for an image that is unexposed and idle.
#ifndef WTEX_VK_HOST_COPY_H
#define WTEX_VK_HOST_COPY_H

#include "vk/rows.h"
#include <pthread.h>

typedef struct wtex_host_copy {
    PFN_vkCopyMemoryToImageEXT write;
    PFN_vkCopyImageToMemoryEXT read;
    PFN_vkTransitionImageLayoutEXT transition;
    uint64_t largest_image; // in bytes
    bool reads;             // as well as writes
    uint32_t layouts;       // a bit for each core layout that allows copies both ways
    pthread_mutex_t lock;   // guards the end of a copy that runs without the device's lock
    pthread_cond_t finished;
} wtex_host_copy;

// Turns the path on, for a device that has the feature enabled.
void wtex_host_copy_open(wtex_gpu *gpu);

// Whether a new image should be made for copies on the host.
bool wtex_host_copy_suits(const wtex_gpu *gpu, const wtex_surface *surface);

// Waits until no other thread's host copy uses the image. Keeps the lock.
void wtex_host_copy_await(wtex_gpu *gpu, wtex_surface *surface);

// Write or read a box if they can, and say whether they did. If not, the queue must. They may let
// go of the lock.
bool wtex_host_write(wtex_gpu *gpu, const wtex_place *to, wtex_size size, const wtex_rows *rows);
bool wtex_host_read(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                    const wtex_delivery *delivery);

#endif
