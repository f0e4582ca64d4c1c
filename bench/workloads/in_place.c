// Transfers whose bytes the caller makes or uses where they lie in staging. Neither its filling nor
// its reading is timed.
#include "workloads/workloads.h"

#include <string.h>

static bench_box box_of(const bench_run *run) {
    return bench_box_of(run->params.format, run->params.size);
}

static const uint8_t *source(const bench_run *run) {
    return bench_noise(bench_box_size(box_of(run)));
}

static void create(bench_run *run, bool offered) {
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    if (offered)
        bench_create_textures(run, 1, &desc);
    else
        run->skipped = "no such call";
}

// ---- Writes

static void setup_write(bench_run *run) {
    create(run, backend.reserve != NULL);
}

static uint32_t sample_write(bench_run *run) {
    void *staging = backend.reserve((bench_place){run->textures}, run->params.size);
    bench_pause();
    memcpy(staging, source(run), bench_box_size(box_of(run)));
    bench_resume();
    backend.commit((bench_place){run->textures}, run->params.size);
    backend.finish();
    return 1;
}

static bool check_write(bench_run *run) {
    return bench_holds(run->textures, 0, source(run));
}

static const bench_workload write_in_place = {setup_write, sample_write, check_write};

// ---- Reads

static void setup_read(bench_run *run) {
    create(run, backend.map_read != NULL);
    if (!run->skipped)
        bench_fill(run->textures, 0, source(run));
}

static uint32_t sample_read(bench_run *run) {
    const bench_read read = {{run->textures}, run->params.size};
    size_t pitch;
    backend.map_read(&read, &pitch);
    backend.unmap_read(&read);
    return 1;
}

static bool check_read(bench_run *run) {
    const bench_read read = {{run->textures}, run->params.size};
    bench_box box = box_of(run);
    size_t pitch;
    const uint8_t *rows = backend.map_read(&read, &pitch);
    bool same = true;
    for (size_t y = 0; y < box.rows && same; y++)
        same = memcmp(rows + y * pitch, source(run) + y * box.pitch, box.row_bytes) == 0;
    backend.unmap_read(&read);
    return same;
}

const bench_workload bench_read_in_place = {setup_read, sample_read, check_read};

// Raw Vulkan's write is the bus alone, so the target is a time and not a gain.
void bench_add_in_place(void) {
    const bench_params uhd = {WTEX_FORMAT_RGBA8_UNORM_SRGB, {3840, 2160}};
    bench_add("everyday", &write_in_place, uhd, "upload_in_place");
    bench_aim((bench_target){.gpu_us = 900, .gpu_cpu_us = 90});
    bench_add("everyday", &bench_read_in_place, uhd, "read_in_place");
    bench_aim((bench_target){BENCH_LEVEL, BENCH_LEVEL});
}
