// Reads from the top left of textures.
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <math.h>
#include <sched.h>
#include <string.h>

typedef struct readback {
    bench_read *reads; // one for each texture
    const uint8_t *noise;
} readback;

static size_t texel_count(wtex_extent extent) {
    return (size_t)extent.width * extent.height * extent.depth_or_array_layers;
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    readback *r = run->state = bench_allocate(run, sizeof *r);
    size_t whole = bench_bytes_of(p->format, p->size);
    size_t size = p->as == WTEX_READ_FLOATS
                      ? texel_count(p->part) * bench_texel_of(p->format).channels * sizeof(float)
                      : bench_bytes_of(p->format, p->part);
    uint8_t *results = bench_allocate(run, size * p->textures);
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
    bench_create_textures(run, p->textures, &desc);
    r->noise = bench_noise(whole * p->textures);
    r->reads = bench_allocate(run, p->textures * sizeof *r->reads);
    for (size_t i = 0; i < p->textures; i++) {
        bench_fill(&run->textures[i], 0, r->noise + i * whole);
        r->reads[i] = (bench_read){{&run->textures[i]}, p->part, p->as, results + i * size, size};
    }
}

// Has one read in flight on each texture.
static void poll_all(const bench_read *reads, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        backend.start_read(&reads[i]);
    for (uint32_t i = 0; i < count; i++)
        while (!backend.poll_read(&reads[i]))
            sched_yield();
}

static uint32_t sample(bench_run *run) {
    const bench_params *p = &run->params;
    const readback *r = run->state;
    if (p->polled)
        for (uint32_t i = 0; i < p->calls; i += p->textures)
            poll_all(r->reads, p->textures);
    else
        for (uint32_t i = 0; i < p->calls; i++)
            backend.read(&r->reads[i % p->textures]);
    return p->calls;
}

static bool floats_match(wtex_format format, const uint8_t *texels, const float *floats,
                         size_t count) {
    bench_texel texel = bench_texel_of(format);
    for (size_t i = 0; i < count; i += bench_check_step(count)) {
        for (size_t c = 0; c < texel.channels; c++) {
            float want = (float)bench_channel(&texel, texels + i * texel.bytes, c);
            float got = floats[i * texel.channels + c];
            if (got != want && !(isnan(got) && isnan(want)))
                return false;
        }
    }
    return true;
}

static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    const readback *r = run->state;
    bench_box whole = bench_box_of(p->format, p->size), part = bench_box_of(p->format, p->part);
    // The model of a whole read is the source itself.
    bool cropped = bench_box_size(part) < bench_box_size(whole), same = true;
    uint8_t *crop = cropped ? bench_allocate(run, bench_box_size(part)) : NULL;
    for (size_t i = 0; i < p->textures && same; i++) {
        const bench_read *read = &r->reads[i];
        const uint8_t *model = r->noise + i * bench_box_size(whole);
        if (crop) {
            bench_box_copy(crop, part, model, whole, part);
            model = crop;
        }
        same = p->as == WTEX_READ_FLOATS
                   ? floats_match(p->format, model, read->data, texel_count(p->part))
                   : memcmp(model, read->data, read->size) == 0;
    }
    return same;
}

const bench_workload bench_readback = {setup, sample, check};
