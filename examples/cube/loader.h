// A thread that makes the large textures while frames are already being drawn.
#ifndef CUBE_LOADER_H
#define CUBE_LOADER_H

#include <pthread.h>
#include <wtex/wtex.h>

struct loader {
    wtex_device *device;
    const char *image_path;
    pthread_t thread;
    bool running;
    // Each is NULL until its upload and its mipmaps are in the queue.
    wtex_texture *_Atomic picture;
    wtex_texture *_Atomic paving;
};

// Without `image_path`, the picture is a painted tile.
void loader_start(struct loader *loader, wtex_device *device, const char *image_path);

// Waits until both textures are there.
void loader_finish(struct loader *loader);

void loader_destroy(struct loader *loader);

#endif
