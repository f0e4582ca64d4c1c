// Streaming through wtex: each texture is created, written and exposed, and later destroyed.
#include "backends/vulkan.h"

enum {
    RING = 4
};

struct bench_vk_loader {
    bench_texture textures[RING];
    uint32_t last;
};

bench_vk_loader *bench_vk_loader_create(const wtex_texture_desc *desc) {
    bench_vk_loader *loader = bench_zeroed(sizeof *loader);
    for (size_t i = 0; i < RING; i++)
        loader->textures[i].desc = *desc;
    return loader;
}

void bench_vk_loader_destroy(bench_vk_loader *loader) {
    for (size_t i = 0; i < RING; i++)
        if (loader->textures[i].handle)
            backend.destroy_texture(&loader->textures[i]);
    bench_free(loader);
}

void bench_vk_load(bench_vk_loader *loader, const uint8_t *data) {
    loader->last = (loader->last + 1) % RING;
    bench_texture *texture = &loader->textures[loader->last];
    if (texture->handle)
        backend.destroy_texture(texture);
    backend.create_texture(texture);
    bench_fill(texture, 0, data);
    bench_vk_target_of(texture);
}

bench_texture *bench_vk_loaded(bench_vk_loader *loader) {
    backend.finish();
    return &loader->textures[loader->last];
}
