// A scene's files through wtex_texture_load, with its defaults.
#include "workloads/scene.h"
#include "workloads/workloads.h"

#include <wtex/load.h>

void bench_scene_open(const bench_texture *textures, uint32_t count) {
    (void)textures, (void)count;
}

void bench_scene_close(void) {}

void bench_scene_load(uint32_t index, const uint8_t *file, size_t size, bench_texture *texture) {
    (void)index;
    wtex_texture *handle;
    wtex_texture_load(bench_wtex_device(), &(wtex_load_desc){NULL, file, size}, &handle, NULL,
                      NULL);
    texture->handle = handle;
    texture->desc.format = wtex_texture_describe(handle).format;
    backend.expose(texture);
}

void bench_scene_unload(bench_texture *texture) {
    backend.destroy_texture(texture);
}
