// A scene's files, and what a backend defines so that it can load them with their mips.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "harness/bench.h"

enum {
    BENCH_MOST_SCENE_FILES = 256
};

// ---- scene_files.c

typedef struct bench_file {
    uint8_t *data; // from malloc
    size_t size;
    bool repeated; // an earlier file owns the bytes
} bench_file;

// Make up a scene's files, or read those that a glob matches. They give how many there are.
uint32_t bench_scene_make(bench_file *files);
uint32_t bench_scene_read(const char *pattern, bench_file *files);

// ---- The backend

// Sets up for a scene of these textures, which have only their descriptions, and ends that.
void bench_scene_open(const bench_texture *textures, uint32_t count);
void bench_scene_close(void);

// Loads the scene's file `index` without waiting for the GPU. Several threads may call it at once.
void bench_scene_load(uint32_t index, const uint8_t *file, size_t size, bench_texture *texture);

// Destroys such a texture, once the GPU has finished.
void bench_scene_unload(bench_texture *texture);

#endif
