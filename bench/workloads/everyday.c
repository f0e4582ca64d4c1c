// The shapes that engines use daily. The first point of each kind is its example, and those with a
// slash in their names vary its sizes and counts.
#include "workloads/workloads.h"

#define SRGB .format = WTEX_FORMAT_RGBA8_UNORM_SRGB
#define BGRA_SRGB .format = WTEX_FORMAT_BGRA8_UNORM_SRGB
#define BC1 .format = WTEX_FORMAT_BC1_RGBA_UNORM
#define BC7 .format = WTEX_FORMAT_BC7_RGBA_UNORM
#define ATLAS .size = {2048, 2048}
#define WRITE .from = BENCH_MEMORY

// `times` is the target on a GPU. On lavapipe every shape need only keep level.
#define ADD(name, times, workload, ...)                                                            \
    (bench_add("everyday", &(workload), (bench_params){__VA_ARGS__}, name),                        \
     bench_aim((bench_target){.gpu = (times), .lavapipe = BENCH_LEVEL}))

static void add_atlases(void) {
    ADD("srgb_glyphs", 15, bench_transfer, SRGB, ATLAS, WRITE, .part = {16, 16}, .calls = 4000);
    ADD("srgb_glyphs/700_of_11x23", 15, bench_transfer, BGRA_SRGB, .size = {1024, 1024}, WRITE,
        .part = {11, 23}, .calls = 700);
    ADD("srgb_tiles", 15, bench_transfer, SRGB, ATLAS, .part = {16, 16}, .calls = 4000);
    ADD("srgb_tiles/700_of_24x20", 15, bench_transfer, BGRA_SRGB, .size = {1024, 1024},
        .part = {24, 20}, .calls = 700);
    ADD("bc_glyphs", 1, bench_transfer, BC7, ATLAS, WRITE, .part = {16, 16}, .calls = 4000);
    ADD("bc_glyphs/200_of_128x128", 1, bench_transfer, BC1, ATLAS, WRITE, .part = {128, 128},
        .calls = 200);
    ADD("bc_tiles", 1, bench_transfer, BC7, ATLAS, .part = {16, 16}, .calls = 4000);
}

static void add_uploads(void) {
    ADD("srgb_upload_4k", 4, bench_transfer, SRGB, .size = {3840, 2160}, WRITE);
    ADD("srgb_upload_4k/3000x3000", 4, bench_transfer, BGRA_SRGB, .size = {3000, 3000}, WRITE);
    ADD("srgb_in_turn", 3, bench_load, SRGB, .size = {16, 16}, .textures = 300,
        .expose_at_once = true);
    ADD("srgb_in_turn/100_of_64x48", 3, bench_load, SRGB, .size = {64, 48}, .textures = 100,
        .expose_at_once = true);
}

static void add_frames(void) {
    ADD("uniforms", 10, bench_frames, .buffers = 300, .buffer_bytes = 192, .calls = 8);
    ADD("uniforms/1000_of_64", 10, bench_frames, .buffers = 1000, .buffer_bytes = 64, .calls = 3);
    ADD("uniforms/150_of_1040", 10, bench_frames, .buffers = 150, .buffer_bytes = 1040, .calls = 8);
    ADD("quiet_frame", 1, bench_frames, SRGB, .size = {256, 256}, .part = {16, 16}, .buffers = 1,
        .buffer_bytes = 192, .calls = 50);
    ADD("quiet_frame/waited", 1, bench_frames, .size = {512, 512}, .part = {40, 24}, .buffers = 1,
        .buffer_bytes = 1024, .calls = 20, .waited = true);
}

static void add_reads(void) {
    ADD("polled_texel", 1, bench_readback, .size = {256, 256}, .part = {1, 1}, .calls = 20,
        .polled = true);
    ADD("polled_texel/16_of_64x64", 1, bench_readback, .size = {64, 64}, .textures = 16,
        .polled = true);
    ADD("read_720p", 1, bench_readback, .size = {1280, 720});
    ADD("read_720p/polled_srgb", 1, bench_readback, BGRA_SRGB, .size = {1280, 720}, .polled = true);
}

void bench_add_everyday(void) {
    add_atlases();
    add_uploads();
    add_frames();
    add_reads();
}
