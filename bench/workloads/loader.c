// A loader that writes textures without ever waiting, alone and beside a render thread. That thread
// keeps the device fully busy, with two frames in flight, so each write queues behind its frames.
#include "workloads/workloads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum {
    ALONE,
    BESIDE_FRAMES
};

enum {
    IN_FLIGHT = 2,
    MOST_COPIES = 32,
    FRAME_US = 2000,
    SAMPLE_MIB = 2048
};

typedef struct render_thread {
    pthread_t thread;
    atomic_bool stop;
    uint32_t copies;                // that stand for one frame's drawing
    bench_texture scene[2];         // which they go between
    bench_texture picks[IN_FLIGHT]; // each frame writes one and reads it back, which marks its end
} render_thread;

static void draw(render_thread *r) {
    void *encoder = backend.begin();
    for (uint32_t i = 0; i < r->copies; i++)
        backend.copy_texture(encoder, (bench_place){&r->scene[i % 2]},
                             (bench_place){&r->scene[1 - i % 2]}, r->scene->desc.size);
    backend.submit(encoder);
}

static void *render(void *argument) {
    render_thread *r = argument;
    const wtex_extent texel = {1, 1, 1};
    uint32_t picked = 0, started = 0;
    for (uint32_t ended = 0; !r->stop || ended < started;) {
        if (!r->stop && started - ended < IN_FLIGHT) {
            bench_place pick = {&r->picks[started++ % IN_FLIGHT]};
            backend.write_texture(pick, &started, 4, (wtex_data_layout){0}, texel);
            draw(r);
            backend.start_read(&(bench_read){pick, texel, WTEX_READ_BYTES, &picked, 4});
        } else if (!backend.poll_read(&(bench_read){
                       {&r->picks[ended % IN_FLIGHT]}, texel, WTEX_READ_BYTES, &picked, 4})) {
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        } else if (picked != ++ended) {
            bench_fail("frame %u read back %u", ended, picked);
        }
    }
    return NULL;
}

static void create_exposed(bench_texture *texture, wtex_texture_desc desc, uint32_t side) {
    desc.size = (wtex_extent){side, side, 1};
    texture->desc = desc;
    backend.create_texture(texture);
    backend.expose(texture);
}

static void fit_copies_to_frame(render_thread *r) {
    r->copies = 8;
    for (int round = 0; round < 4; round++) {
        double start = bench_now();
        draw(r);
        backend.finish();
        r->copies = (uint32_t)(r->copies * FRAME_US / (bench_now() - start)) + 1;
    }
}

static void start_rendering(render_thread *r, wtex_texture_desc desc) {
    for (size_t i = 0; i < IN_FLIGHT; i++)
        create_exposed(&r->picks[i], desc, 1);
    // A real frame is the application's own commands, so this one should be few of wtex's.
    for (uint32_t side = 1024;; side *= 2) {
        create_exposed(&r->scene[0], desc, side);
        create_exposed(&r->scene[1], desc, side);
        fit_copies_to_frame(r);
        if (r->copies <= MOST_COPIES || side == 8192)
            break;
        backend.destroy_texture(&r->scene[0]);
        backend.destroy_texture(&r->scene[1]);
    }
    if (pthread_create(&r->thread, NULL, render, r))
        bench_fail("cannot start a thread");
}

static void setup(bench_run *run) {
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    bench_create_textures(run, run->params.textures, &desc);
    bench_source_of_call(&run->params, 0);
    if (run->params.variant == BESIDE_FRAMES)
        start_rendering(run->state = bench_allocate(run, sizeof(render_thread)), desc);
}

// An operation is one MiB.
static uint32_t sample(bench_run *run) {
    const bench_params *p = &run->params;
    for (uint32_t i = 0; i < p->calls; i++)
        bench_fill(&run->textures[i % p->textures], 0, bench_source_of_call(p, i));
    backend.finish();
    return SAMPLE_MIB;
}

static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    return bench_holds(&run->textures[(p->calls - 1) % p->textures], 0,
                       bench_source_of_call(p, p->calls - 1));
}

static void teardown(bench_run *run) {
    render_thread *r = run->state;
    if (!r)
        return;
    r->stop = true;
    pthread_join(r->thread, NULL);
    for (size_t i = 0; i < IN_FLIGHT; i++) {
        backend.destroy_texture(&r->scene[i]);
        backend.destroy_texture(&r->picks[i]);
    }
}

void bench_add_loader(void) {
    static const bench_workload workload = {setup, sample, check, teardown};
    for (uint32_t side = 512; side <= 2048; side *= 4) {
        uint32_t mib = side * side * 4 >> 20;
        bench_params params = {
            .size = {side, side}, .textures = 128 / mib, .calls = SAMPLE_MIB / mib};
        bench_add("loader", &workload, params, "loader/%ux%u/alone", side, side);
        params.variant = BESIDE_FRAMES;
        bench_add("loader", &workload, params, "loader/%ux%u/beside_frames", side, side);
    }
}
