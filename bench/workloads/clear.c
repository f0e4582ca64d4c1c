// Clears of textures and buffers that held noise.
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <string.h>

static const wtex_clear_value value = {.color = {0.25, 0.5, 0.75, 1}};

static size_t size_of(const bench_params *p) {
    return bench_bytes_of(p->format, p->size);
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    const uint8_t *noise = bench_noise(size_of(p));
    if (p->to == BENCH_BUFFER) {
        run->buffers[0] = backend.create_buffer(size_of(p));
        backend.write_buffer(run->buffers[0], 0, noise, size_of(p));
        return;
    }
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    bench_create_textures(run, p->textures, &desc);
    for (uint32_t i = 0; i < p->textures; i++)
        bench_fill(&run->textures[i], 0, noise);
}

static uint32_t sample(bench_run *run) {
    void *encoder = backend.begin();
    if (run->buffers[0])
        backend.clear_buffer(encoder, run->buffers[0]);
    for (size_t i = 0; i < run->texture_count; i++)
        backend.clear_texture(encoder, &run->textures[i], &value);
    backend.submit(encoder);
    backend.finish();
    return run->params.textures;
}

static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    if (run->buffers[0])
        return bench_buffer_holds(p, run->buffers[0], bench_allocate(run, size_of(p)));
    bench_texel texel = bench_texel_of(p->format);
    bool same = true;
    for (size_t i = 0; i < run->texture_count && same; i++) {
        // The first texel is right, and each of the others equals the one before it.
        uint8_t *data = bench_contents(&run->textures[i], 0);
        same = bench_near(&texel, data, value.color, 0) &&
               memcmp(data, data + texel.bytes, size_of(p) - texel.bytes) == 0;
        bench_free(data);
    }
    return same;
}

const bench_workload bench_clear = {setup, sample, check};
