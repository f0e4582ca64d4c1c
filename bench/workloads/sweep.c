// The points of the sweep: the same workloads, over as many shapes as users will try.
#include "workloads/workloads.h"

#include <stdio.h>

#define ADD(workload, params, ...) bench_add("sweep", &(workload), params, __VA_ARGS__)

typedef struct named {
    const char *name;
    bench_params params;
} named;

static void add_write_copy(bench_params params, const char *shape) {
    ADD(bench_transfer, params, "copy/%s", shape);
    params.from = BENCH_MEMORY;
    ADD(bench_transfer, params, "write/%s", shape);
}

static void add_write_copy_read(bench_params params, const char *shape) {
    add_write_copy(params, shape);
    ADD(bench_readback, params, "read/%s", shape);
}

static void add_sizes(void) {
    char shape[48];
    for (uint32_t side = 1; side <= 8192; side *= 2) {
        snprintf(shape, sizeof shape, "%ux%u", side, side);
        add_write_copy_read((bench_params){.size = {side, side}}, shape);
    }
    static const named shapes[] = {
        {"8192x1", {.size = {8192, 1}}},
        {"1x8192", {.size = {1, 8192}}},
        {"1001x751", {.size = {1001, 751}}},
        {"window_1000x1000", {.size = {2048, 2048}, .part = {1000, 1000}}},
        {"1d_8192", {.size = {8192, 1}, .dimension = WTEX_DIMENSION_1D}},
        {"array_16x16x256", {.size = {16, 16, 256}}},
        {"array_512x512x6", {.size = {512, 512, 6}}},
        {"array_256x256x64", {.size = {256, 256, 64}}},
        {"3d_16x16x16", {.size = {16, 16, 16}, .dimension = WTEX_DIMENSION_3D}},
        {"3d_33x33x33", {.size = {33, 33, 33}, .dimension = WTEX_DIMENSION_3D}},
        {"3d_160x160x160", {.size = {160, 160, 160}, .dimension = WTEX_DIMENSION_3D}},
        {"100_textures_32x32", {.size = {32, 32}, .textures = 100}},
        {"32_textures_256x256", {.size = {256, 256}, .textures = 32}},
    };
    for (size_t i = 0; i < BENCH_COUNT(shapes); i++)
        add_write_copy_read(shapes[i].params, shapes[i].name);
}

static void add_formats(void) {
    static const wtex_format formats[] = {
        WTEX_FORMAT_R8_UNORM,         WTEX_FORMAT_RG8_UNORM,      WTEX_FORMAT_BGRA8_UNORM,
        WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_RGBA16_FLOAT,   WTEX_FORMAT_RGBA32_FLOAT,
        WTEX_FORMAT_BC1_RGBA_UNORM,   WTEX_FORMAT_BC7_RGBA_UNORM,
    };
    char shape[48];
    for (size_t i = 0; i < BENCH_COUNT(formats); i++) {
        const char *name = wtex_format_name(formats[i]);
        snprintf(shape, sizeof shape, "%s/1500x1000", name);
        add_write_copy_read((bench_params){formats[i], {1500, 1000}}, shape);
        snprintf(shape, sizeof shape, "%s/tiles", name);
        add_write_copy((bench_params){formats[i], {1024, 1024}, .part = {16, 16}, .calls = 1000},
                       shape);
    }
}

static void add_batches(void) {
    static const named batches[] = {
        {"tiles/4_of_16x16", {.part = {16, 16}, .calls = 4}},
        {"tiles/32_of_16x16", {.part = {16, 16}, .calls = 32}},
        {"tiles/1000_of_1x1", {.part = {1, 1}, .calls = 1000}},
        {"tiles/256_of_64x64", {.part = {64, 64}, .calls = 256}},
        {"tiles/64_of_256x256", {.part = {256, 256}, .calls = 64}},
        {"tiles/rows", {.part = {2048, 1}, .calls = 1000}},
        {"tiles/random", {.part = {32, 32}, .calls = 1000, .order = BENCH_RANDOM}},
        {"tiles/overlapping", {.part = {32, 32}, .calls = 1000, .order = BENCH_PILED}},
        {"tiles/same_place", {.size = {16, 16}, .calls = 1000}},
        {"tiles/4_textures", {.size = {512, 512}, .part = {16, 16}, .textures = 4, .calls = 1000}},
        {"tiles/250_textures",
         {.size = {64, 64}, .part = {16, 16}, .textures = 250, .calls = 1000}},
        {"tiles/layers", {.size = {64, 64, 256}, .part = {64, 64}, .calls = 256}},
        {"tiles/slices",
         {.size = {64, 64, 64}, .dimension = WTEX_DIMENSION_3D, .part = {64, 64}, .calls = 64}},
        {"tiles/bricks",
         {.size = {64, 64, 64}, .dimension = WTEX_DIMENSION_3D, .part = {8, 8, 8}, .calls = 512}},
    };
    for (size_t i = 0; i < BENCH_COUNT(batches); i++) {
        bench_params params = batches[i].params;
        if (!params.size.width)
            params.size = (wtex_extent){2048, 2048};
        add_write_copy(params, batches[i].name);
    }
}

static void add_sources(void) {
    static const named writes[] = {
        {"stride/plus_1", {.size = {1024, 1024}, .padding = 1}},
        {"stride/plus_52", {.size = {1001, 751}, .padding = 52}},
        {"stride/double", {.size = {1024, 1024}, .padding = 4096}},
        {"stride/misaligned", {.size = {1024, 1024}, .misalign = 3}},
        {"stride/narrow", {.size = {3, 4096}, .padding = 1001}},
        {"stride/r8unorm_1001", {WTEX_FORMAT_R8_UNORM, {1001, 751}}},
        {"stride/r8unorm_tiles",
         {WTEX_FORMAT_R8_UNORM, {1024, 1024}, .part = {13, 17}, .calls = 1000, .padding = 2}},
        {"stride/tiles", {.size = {1024, 1024}, .part = {16, 16}, .calls = 1000, .padding = 1001}},
        {"cold/256x256", {.size = {256, 256}, .cold = true}},
        {"cold/1024x1024", {.size = {1024, 1024}, .cold = true}},
        {"cold/3840x2160", {.size = {3840, 2160}, .cold = true}},
        {"cold/tiles", {.size = {1024, 1024}, .part = {16, 16}, .calls = 1000, .cold = true}},
    };
    for (size_t i = 0; i < BENCH_COUNT(writes); i++) {
        bench_params params = writes[i].params;
        params.from = BENCH_MEMORY;
        ADD(bench_transfer, params, "write/%s", writes[i].name);
    }
}

static void add_buffers(void) {
    static const named ends[] = {
        {"write", {.from = BENCH_MEMORY, .to = BENCH_BUFFER}},
        {"copy", {.from = BENCH_BUFFER, .to = BENCH_BUFFER}},
        {"to_texture", {.from = BENCH_BUFFER}},
        {"from_texture", {.to = BENCH_BUFFER}},
    };
    for (size_t i = 0; i < BENCH_COUNT(ends); i++) {
        bench_params params = ends[i].params;
        for (uint32_t side = 64; side <= 4096; side *= 8) {
            params.size = (wtex_extent){side, side > 2048 ? 2048 : side};
            ADD(bench_transfer, params, "buffer/%s/%ux%u", ends[i].name, side, params.size.height);
        }
        // With no texture at either end, a part must be one run of bytes.
        bool linear = params.from != BENCH_TEXTURE && params.to != BENCH_TEXTURE;
        params.size = (wtex_extent){1024, 1024};
        params.part = (wtex_extent){16, linear ? 1 : 16};
        params.calls = 1000;
        ADD(bench_transfer, params, "buffer/%s/tiles", ends[i].name);
    }
}

static void add_named(const bench_workload *workload, const named *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        ADD(*workload, points[i].params, "%s", points[i].name);
}

static void add_loads_and_clears(void) {
    static const named loads[] = {
        {"load/1x1", {.size = {1, 1}}},
        {"load/64x64", {.size = {64, 64}, .textures = 100}},
        {"load/256x256_mips", {.size = {256, 256}, .mips = true, .textures = 16}},
        {"load/2048x2048", {.size = {2048, 2048}}},
        {"load/cube_mips", {.size = {256, 256, 6}, .mips = true}},
        {"load/partial/16_of_64", {.size = {64, 64}, .part = {16, 16}, .textures = 100}},
        {"load/partial/16_of_2048", {.size = {2048, 2048}, .part = {16, 16}}},
        {"load/partial/2000_of_2048", {.size = {2048, 2048}, .part = {2000, 2000}}},
        {"load/partial/one_layer", {.size = {256, 256, 64}, .part = {256, 256}}},
        {"load/partial/one_slice",
         {.size = {128, 128, 128}, .dimension = WTEX_DIMENSION_3D, .part = {128, 128}}},
        {"load/partial/bc7", {WTEX_FORMAT_BC7_RGBA_UNORM, {2048, 2048}, .part = {64, 64}}},
    };
    add_named(&bench_load, loads, BENCH_COUNT(loads));

    static const named clears[] = {
        {"clear/16x16", {.size = {16, 16}}},
        {"clear/512x512", {.size = {512, 512}}},
        {"clear/3840x2160", {.size = {3840, 2160}}},
        {"clear/r8unorm", {WTEX_FORMAT_R8_UNORM, {1920, 1080}}},
        {"clear/rgba16float", {WTEX_FORMAT_RGBA16_FLOAT, {1920, 1080}}},
        {"clear/100_textures", {.size = {64, 64}, .textures = 100}},
        {"clear/buffer_16k", {.size = {64, 64}, .to = BENCH_BUFFER}},
        {"clear/buffer_16m", {.size = {2048, 2048}, .to = BENCH_BUFFER}},
    };
    add_named(&bench_clear, clears, BENCH_COUNT(clears));
}

static void add_reads(void) {
    for (wtex_format format = 1; format < WTEX_FORMAT_STENCIL8; format++)
        if (wtex_format_block(format, WTEX_ASPECT_ALL).channels)
            ADD(bench_readback, ((bench_params){format, {1024, 768}, .as = WTEX_READ_FLOATS}),
                "floats/%s", wtex_format_name(format));

    static const named polled[] = {
        {"polled/texel", {.size = {256, 256}, .part = {1, 1}, .calls = 20, .polled = true}},
        {"polled/16_in_flight", {.size = {64, 64}, .textures = 16, .polled = true}},
        {"polled/1920x1080", {.size = {1920, 1080}, .polled = true}},
        {"polled/floats",
         {WTEX_FORMAT_RGBA16_FLOAT, {1024, 768}, .as = WTEX_READ_FLOATS, .polled = true}},
    };
    add_named(&bench_readback, polled, BENCH_COUNT(polled));
}

static void add_threads(void) {
    static const named threads[] = {
        {"threads/solid", {.inner = &bench_load, .size = {1, 1}, .textures = 250}},
        {"threads/glyphs",
         {.inner = &bench_transfer,
          .from = BENCH_MEMORY,
          .size = {512, 512},
          .part = {16, 16},
          .calls = 1000}},
        {"threads/upload", {.inner = &bench_transfer, .from = BENCH_MEMORY, .size = {1920, 1080}}},
        {"threads/copy_tiles",
         {.inner = &bench_transfer, .size = {512, 512}, .part = {16, 16}, .calls = 1000}},
        {"threads/read", {.inner = &bench_readback, .size = {1920, 1080}}},
        {"threads/read_texel",
         {.inner = &bench_readback, .size = {64, 64}, .part = {1, 1}, .calls = 20}},
    };
    add_named(&bench_threads, threads, BENCH_COUNT(threads));
}

static void add_external_pairs(wtex_format format) {
    static const char *const channels[] = {"rgba", "bgra", "rgb", "grey", "grey_alpha"};
    static const char *const types[] = {"8", "16", "16f", "32f"};
    const char *name = wtex_format_name(format);
    bench_params params = {format, {512, 512}, .from = BENCH_MEMORY};
    for (params.channels = 0; params.channels < BENCH_COUNT(channels); params.channels++)
        for (params.type = 0; params.type < BENCH_COUNT(types); params.type++)
            ADD(bench_convert, params, "external/%s%s/%s", channels[params.channels],
                types[params.type], name);
}

static void add_external(void) {
    static const wtex_format formats[] = {
        WTEX_FORMAT_R8_UNORM,         WTEX_FORMAT_R16_UNORM,      WTEX_FORMAT_R16_FLOAT,
        WTEX_FORMAT_R32_FLOAT,        WTEX_FORMAT_RG8_UNORM,      WTEX_FORMAT_RG16_UNORM,
        WTEX_FORMAT_RG16_FLOAT,       WTEX_FORMAT_RG32_FLOAT,     WTEX_FORMAT_RGBA8_UNORM,
        WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_BGRA8_UNORM,    WTEX_FORMAT_BGRA8_UNORM_SRGB,
        WTEX_FORMAT_RGB10A2_UNORM,    WTEX_FORMAT_RG11B10_UFLOAT, WTEX_FORMAT_RGBA16_UNORM,
        WTEX_FORMAT_RGBA16_FLOAT,     WTEX_FORMAT_RGBA32_FLOAT,
    };
    for (size_t i = 0; i < BENCH_COUNT(formats); i++)
        add_external_pairs(formats[i]);

    for (uint32_t side = 16; side <= 1024; side *= 8) {
        wtex_extent size = {side, side};
        const named kinds[] = {
            {"premul", {.size = size, .from = BENCH_MEMORY, .flip_premultiply = true}},
            {"p3", {.size = size, .from = BENCH_MEMORY, .display_p3 = true}},
            {"p3_premul_half",
             {WTEX_FORMAT_RGBA16_FLOAT, size, .from = BENCH_MEMORY, .type = WTEX_CHANNEL_FLOAT16,
              .flip_premultiply = true, .display_p3 = true}},
            {"texture", {.size = size}},
            {"texture_p3", {.size = size, .display_p3 = true}},
            {"nv12", {.size = size, .from = BENCH_VIDEO}},
            {"i420", {.size = size, .from = BENCH_VIDEO, .video = WTEX_VIDEO_I420}},
            {"p010",
             {WTEX_FORMAT_BGRA8_UNORM, size, .from = BENCH_VIDEO, .video = WTEX_VIDEO_P010}},
        };
        for (size_t i = 0; i < BENCH_COUNT(kinds); i++)
            ADD(bench_convert, kinds[i].params, "convert/%s/%ux%u", kinds[i].name, side, side);
    }
}

void bench_add_sweep(void) {
    add_sizes();
    add_formats();
    add_batches();
    add_sources();
    add_buffers();
    add_loads_and_clears();
    add_reads();
    add_threads();
    add_external();
}
