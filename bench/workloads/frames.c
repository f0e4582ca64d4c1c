// What a renderer sends in every frame: a write to each of its uniform buffers, and perhaps one to
// a texture.
#include "workloads/workloads.h"

#include <string.h>

typedef struct frames {
    void **buffers;
    bench_box patch; // of the texture; empty if the frames write none
    size_t frame_bytes;
    const uint8_t *noise; // each frame has its own part: the buffers' bytes, then the patch
} frames;

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    frames *f = run->state = bench_allocate(run, sizeof *f);
    f->buffers = bench_allocate(run, p->buffers * sizeof *f->buffers);
    for (uint32_t i = 0; i < p->buffers; i++)
        f->buffers[i] = backend.create_uniform_buffer(p->buffer_bytes);
    if (p->size.width) {
        wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
        bench_create_textures(run, 1, &desc);
        f->patch = bench_box_of(p->format, p->part);
    }
    f->frame_bytes = (size_t)p->buffers * p->buffer_bytes + bench_box_size(f->patch);
    f->noise = bench_noise(f->frame_bytes * p->calls);
}

// An operation is one frame.
static uint32_t sample(bench_run *run) {
    const bench_params *p = &run->params;
    const frames *f = run->state;
    for (uint32_t frame = 0; frame < p->calls; frame++) {
        const uint8_t *data = f->noise + frame * f->frame_bytes;
        for (uint32_t i = 0; i < p->buffers; i++, data += p->buffer_bytes)
            backend.write_buffer(f->buffers[i], 0, data, p->buffer_bytes);
        if (run->texture_count)
            backend.write_texture((bench_place){run->textures}, data, bench_box_size(f->patch),
                                  bench_box_layout(f->patch, 0), p->part);
        if (p->waited || frame + 1 == p->calls)
            backend.finish();
        else
            backend.flush();
    }
    return p->calls;
}

// Gathers the buffers into one, in whole rows of a texture, through which it can be read.
static bool buffers_hold(bench_run *run, const uint8_t *expected) {
    const bench_params *p = &run->params;
    const frames *f = run->state;
    const size_t row = 4096, bytes = (size_t)p->buffers * p->buffer_bytes, rows = bytes / row + 1;
    bench_params gathered = {WTEX_FORMAT_R8_UNORM, {row, (uint32_t)rows, 1}, WTEX_DIMENSION_2D};
    run->buffers[0] = backend.create_buffer(row * rows);
    void *encoder = backend.begin();
    for (size_t i = 0; i < p->buffers; i++)
        backend.copy_buffer(encoder, f->buffers[i], 0, run->buffers[0], i * p->buffer_bytes,
                            p->buffer_bytes);
    backend.submit(encoder);
    return bench_buffer_holds(&gathered, run->buffers[0],
                              memcpy(bench_allocate(run, row * rows), expected, bytes));
}

static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    const frames *f = run->state;
    const uint8_t *last = f->noise + (p->calls - 1) * f->frame_bytes;
    if (!buffers_hold(run, last))
        return false;
    if (!run->texture_count)
        return true;
    bench_box whole = bench_box_of(p->format, p->size);
    uint8_t *model = bench_allocate(run, bench_box_size(whole));
    bench_box_copy(model, whole, last + (size_t)p->buffers * p->buffer_bytes, f->patch, f->patch);
    return bench_holds(run->textures, 0, model);
}

static void teardown(bench_run *run) {
    const frames *f = run->state;
    for (uint32_t i = 0; i < run->params.buffers; i++)
        backend.destroy_buffer(f->buffers[i]);
}

const bench_workload bench_frames = {setup, sample, check, teardown};
