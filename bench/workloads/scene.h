// What a backend defines so that it can load a scene's image files, with their mips.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "harness/bench.h"

enum {
    BENCH_SCENE_FILES = 16
};

// Sets up for the scene, whose textures have this description, and ends that.
void bench_scene_open(const wtex_texture_desc *desc);
void bench_scene_close(void);

// Loads the scene's file `index` without waiting for the GPU. Several threads may call it at once.
void bench_scene_load(uint32_t index, const uint8_t *file, size_t size, bench_texture *texture);

// Destroys such a texture, once the GPU has finished.
void bench_scene_unload(bench_texture *texture);

#endif
