// Each layout of video against NV12, which it may cost 1.5 times for each byte of the frame.
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <string.h>

#define WIDTH 1920U
#define HEIGHT 1080U

typedef struct layout {
    const char *name;
    wtex_video_format format;
    uint32_t bits;
    uint32_t chroma_share; // pixels for each sample of U, or of V
    bool alpha;
    int32_t rotation;
    wtex_video_transfer transfer;
} layout;

static const layout layouts[] = {
    {"nv12", WTEX_VIDEO_NV12, 8, 4},
    {"i420a", WTEX_VIDEO_I420, 8, 4, .alpha = true},
    {"i420p10", WTEX_VIDEO_I420P10, 10, 4},
    {"i422", WTEX_VIDEO_I422, 8, 2},
    {"i422p10", WTEX_VIDEO_I422P10, 10, 2},
    {"i444", WTEX_VIDEO_I444, 8, 1},
    {"i444ap12", WTEX_VIDEO_I444P12, 12, 1, .alpha = true},
    // These two do more than a layout does, and have no target.
    {"nv12_turned", WTEX_VIDEO_NV12, 8, 4, .rotation = 90},
    {"i420p10_pq", WTEX_VIDEO_I420P10, 10, 4, .transfer = WTEX_TRANSFER_PQ}};

// The picture is black and white, which every transfer function keeps. Its white is transparent.
static bool is_white(size_t x, size_t y) {
    return (x * 37 + y * 101 + (x ^ y)) % 7 < 3;
}

// A plane of `count` samples, which are `white` or `black` by the picture.
static wtex_video_plane make_plane(bench_run *run, size_t count, uint32_t black, uint32_t white) {
    size_t bytes = layouts[run->params.variant].bits > 8 ? 2 : 1;
    uint8_t *data = bench_allocate(run, count * bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(data + i * bytes, is_white(i % WIDTH, i / WIDTH) ? &white : &black, bytes);
    return (wtex_video_plane){data, count * bytes};
}

static void setup(bench_run *run) {
    const layout *is = &layouts[run->params.variant];
    wtex_video_frame *frame = run->state = bench_allocate(run, sizeof *frame);
    *frame =
        (wtex_video_frame){is->format,
                           WIDTH,
                           HEIGHT,
                           .rotation = is->rotation,
                           .primaries = is->transfer ? WTEX_PRIMARIES_BT2020 : WTEX_PRIMARIES_BT709,
                           .transfer = is->transfer};
    size_t pixels = (size_t)WIDTH * HEIGHT;
    uint32_t unit = 1U << (is->bits - 8);
    frame->planes[0] = make_plane(run, pixels, 16 * unit, 235 * unit);
    size_t planes = is->format == WTEX_VIDEO_NV12 ? 1 : 2;
    for (size_t i = 1; i <= planes; i++)
        frame->planes[i] =
            make_plane(run, pixels / is->chroma_share * 2 / planes, 128 * unit, 128 * unit);
    if (is->alpha)
        frame->alpha_plane = make_plane(run, pixels, 256 * unit - 1, 0);
    wtex_texture_desc desc =
        bench_describe(&run->params, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    bench_create_textures(run, 1, &desc);
}

static uint32_t sample(bench_run *run) {
    backend.copy_external(&(bench_external){.video = run->state, .to = run->textures});
    backend.finish();
    return 1;
}

static bool check(bench_run *run) {
    const layout *is = &layouts[run->params.variant];
    size_t width = run->params.size.width, count = (size_t)WIDTH * HEIGHT;
    uint8_t *data = bench_contents(run->textures, 0);
    bool same = true;
    for (size_t i = 0; i < count && same; i += bench_check_step(count)) {
        size_t x = i % width, y = i / width;
        bool white = is->rotation ? is_white(y, HEIGHT - 1 - x) : is_white(x, y);
        uint8_t grey = white ? 255 : 0;
        same =
            !memcmp(data + i * 4, (uint8_t[]){grey, grey, grey, white && is->alpha ? 0 : 255}, 4);
    }
    bench_free(data);
    return same;
}

static double bytes_per_pixel(const layout *is) {
    return (1 + is->alpha + 2.0 / is->chroma_share) * (is->bits > 8 ? 2 : 1);
}

void bench_add_video(void) {
    static const bench_workload workload = {setup, sample, check};
    for (uint32_t i = 0; i < BENCH_COUNT(layouts); i++) {
        const layout *is = &layouts[i];
        wtex_extent size = {is->rotation ? HEIGHT : WIDTH, is->rotation ? WIDTH : HEIGHT};
        bench_add("sources", &workload, (bench_params){.size = size, .variant = i}, "video_%s",
                  is->name);
        double ratio =
            is->rotation || is->transfer ? 0 : bytes_per_pixel(layouts) / bytes_per_pixel(is) / 1.5;
        if (i > 0)
            bench_aim((bench_target){.gpu = ratio, .lavapipe = ratio, .against = "video_nv12"});
    }
}
