// The points of the default run, and those that measure scaling and resources.
#include "workloads/workloads.h"

#define UHD .size = {3840, 2160}
#define ATLAS .size = {2048, 2048}
#define ADD(suite, name, workload, ...)                                                            \
    bench_add(suite, &(workload), (bench_params){__VA_ARGS__}, name)

// On lavapipe an exposed texture cannot use host image copy, and need only keep level.
#define MAIN(name, on_gpu, on_lavapipe, ...)                                                       \
    (ADD("main", name, __VA_ARGS__), bench_aim((bench_target){on_gpu, on_lavapipe, BENCH_LEVEL}))
#define SOURCE(name, ...)                                                                          \
    (ADD("sources", name, __VA_ARGS__), bench_aim((bench_target){2, BENCH_LEVEL}))

void bench_add_headline(void) {
    MAIN("solid", 2, 1.5, bench_load, .size = {1, 1}, .textures = 1000);
    MAIN("glyphs", 15, 3, bench_transfer, ATLAS, .from = BENCH_MEMORY, .part = {16, 16},
         .calls = 4000);
    MAIN("upload_4k", 3, 2, bench_transfer, UHD, .from = BENCH_MEMORY);
    MAIN("upload_odd", 2, 2, bench_transfer, .size = {1001, 751}, .from = BENCH_MEMORY);
    MAIN("load_bc7", 2, 2, bench_load, .format = WTEX_FORMAT_BC7_RGBA_UNORM, .size = {1024, 1024},
         .mips = true, .textures = 16);
    MAIN("copy_tiles", 30, 1.5, bench_transfer, ATLAS, .part = {16, 16}, .calls = 4000);
    MAIN("copy_4k", 5, BENCH_LEVEL, bench_transfer, UHD);
    MAIN("read_4k", 3, 2, bench_readback, UHD);
    MAIN("read_texel", 1.1, 2, bench_readback, UHD, .part = {1, 1}, .calls = 50);
    MAIN("read_floats", 2.5, 1.5, bench_readback, .format = WTEX_FORMAT_RGBA16_FLOAT,
         .size = {1920, 1080}, .as = WTEX_READ_FLOATS);
    MAIN("external_premul", 15, 6, bench_convert, UHD, .from = BENCH_MEMORY,
         .flip_premultiply = true);
    MAIN("external_p3", 15, 6, bench_convert, UHD, .format = WTEX_FORMAT_RGBA16_FLOAT,
         .from = BENCH_MEMORY, .display_p3 = true);

    SOURCE("external_nv12", bench_convert, UHD, .from = BENCH_VIDEO);
    SOURCE("external_rgb", bench_convert, UHD, .from = BENCH_MEMORY, .channels = WTEX_CHANNELS_RGB);
    SOURCE("external_texture", bench_convert, UHD, .flip_premultiply = true);

    ADD("resources", "stream", bench_stream, ATLAS, .textures = 8, .calls = 600);
    ADD("resources", "idle", bench_idle, UHD, .from = BENCH_MEMORY, .inner = &bench_transfer);
}

// Names end in the number that grows. The driver compares each with the first of its group.
void bench_add_scaling(void) {
    static const struct {
        const char *name;
        bench_params params;
    } batches[] = {
        {"write", {ATLAS, .part = {4, 4}, .from = BENCH_MEMORY}},
        {"write_random", {ATLAS, .part = {8, 8}, .from = BENCH_MEMORY, .order = BENCH_RANDOM}},
        {"write_in_turn",
         {.size = {256, 256}, .part = {4, 4}, .from = BENCH_MEMORY, .textures = 100}},
        {"copy", {ATLAS, .part = {4, 4}}},
    };
    for (size_t i = 0; i < BENCH_COUNT(batches); i++) {
        bench_params params = batches[i].params;
        for (params.calls = 1000; params.calls <= 100000; params.calls *= 10)
            bench_add("scaling", &bench_transfer, params, "calls/%s/%u", batches[i].name,
                      params.calls);
    }

    static const struct {
        const char *name;
        bench_params params;
    } crowds[] = {
        {"solid", {.inner = &bench_load, .size = {1, 1}, .textures = 200}},
        {"write",
         {.inner = &bench_transfer, ATLAS, .part = {16, 16}, .from = BENCH_MEMORY, .calls = 200}},
    };
    for (size_t i = 0; i < BENCH_COUNT(crowds); i++) {
        bench_params params = crowds[i].params;
        for (params.bystanders = 100; params.bystanders <= 100000; params.bystanders *= 10)
            bench_add("scaling", &bench_crowd, params, "live/%s/%u", crowds[i].name,
                      params.bystanders);
    }
}
