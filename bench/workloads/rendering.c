// The application's own rendering, on wtex's textures and on plain images. Whatever usage wtex adds
// to an image could cost the driver its compression, so flat content is measured as well as noise.
#include "harness/texel.h"
#include "workloads/draw.h"
#include "workloads/workloads.h"

// What each pass does after it has cleared its target.
typedef enum scene {
    CLEAR,
    FILL,
    BLEND,
    SAMPLE_NOISE,
    SAMPLE_FLAT // from a texture that was itself rendered
} scene;

enum {
    TAPS = 4,
    LAYERS = 4
};

static const draw_constants flat = {{0.1F, 0.25F, 0.4F, 1.0F / 3}};

typedef struct rendering {
    draw_pass draw;
    const uint8_t *noise;
} rendering;

static uint32_t layers_of(scene what) {
    if (what == CLEAR)
        return 0;
    return what == BLEND ? LAYERS : 1;
}

static void render(const draw_pass *draw, scene what, uint32_t passes) {
    draw_constants constants = flat;
    constants.taps = what >= SAMPLE_NOISE ? TAPS : 0;
    VkCommandBuffer commands = bench_vk_begin();
    for (uint32_t i = 0; i < passes; i++)
        draw_record(draw, commands, constants, layers_of(what));
    bench_vk_submit(commands);
    bench_vk_wait();
}

static void setup(bench_run *run) {
    bench_params *p = &run->params;
    // Larger than a GPU's cache, or small enough for a CPU to draw.
    p->size.width = p->size.height = bench_vk_is_cpu() ? 512 : 4096;
    rendering *r = run->state = bench_allocate(run, sizeof *r);
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    bench_create_textures(run, 2, &desc);
    bench_texture *source = &run->textures[0], *target = &run->textures[1];
    if (p->variant == SAMPLE_NOISE) {
        bench_texel texel = bench_texel_of(p->format);
        r->noise = bench_unit_noise(run, &texel, (size_t)p->size.width * p->size.height);
        bench_fill(source, 0, r->noise);
    }
    backend.finish();
    if (p->variant == SAMPLE_FLAT) {
        draw_pass first = draw_create((draw_source){target}, source, DRAW_PLAIN);
        render(&first, FILL, 1);
        draw_destroy(&first);
    }
    r->draw =
        draw_create((draw_source){source}, target, p->variant == BLEND ? DRAW_BLENDED : DRAW_PLAIN);
}

static uint32_t sample(bench_run *run) {
    const rendering *r = run->state;
    render(&r->draw, (scene)run->params.variant, run->params.calls);
    return run->params.calls;
}

// The linear colour of the target's `index`th texel.
static void expected_color(const bench_run *run, const bench_texel *texel, size_t index,
                           double rgba[4]) {
    const rendering *r = run->state;
    size_t width = run->params.size.width, row = index / width * width;
    double weight = 0;
    for (uint32_t i = 0; i < layers_of((scene)run->params.variant) && !r->noise; i++)
        weight = weight / 2 + 1;
    for (int c = 0; c < 4; c++)
        rgba[c] = flat.flat_color[c] * weight;
    for (size_t tap = 0; tap < TAPS && r->noise; tap++) {
        double stored[4];
        size_t x = (index + tap * width / TAPS) % width;
        bench_color(texel, r->noise + (row + x) * texel->bytes, stored);
        for (int c = 0; c < 4; c++)
            rgba[c] += (texel->srgb && c < 3 ? bench_to_linear(stored[c]) : stored[c]) / TAPS;
    }
}

static bool check(bench_run *run) {
    bench_texel texel = bench_texel_of(run->params.format);
    size_t count = (size_t)run->params.size.width * run->params.size.height;
    uint8_t *data = bench_contents(&run->textures[1], 0);
    bool same = true;
    for (size_t i = 0; i < count && same; i += bench_check_step(count)) {
        double rgba[4];
        expected_color(run, &texel, i, rgba);
        for (int c = 0; c < 3 && texel.srgb; c++)
            rgba[c] = bench_to_srgb(rgba[c]);
        same = bench_near(&texel, data + i * texel.bytes, rgba, 0.01);
    }
    bench_free(data);
    return same;
}

static void teardown(bench_run *run) {
    draw_destroy(&((rendering *)run->state)->draw);
}

void bench_add_rendering(void) {
    static const bench_workload workload = {setup, sample, check, teardown, .own_waits = true};
    static const char *const scenes[] = {"clear", "fill", "blend", "sample_noise", "sample_flat"};
    static const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                          WTEX_FORMAT_RGBA16_FLOAT, WTEX_FORMAT_R8_UNORM};
    for (uint32_t what = 0; what < BENCH_COUNT(scenes); what++)
        for (size_t i = 0; i < BENCH_COUNT(formats); i++)
            bench_add("rendering", &workload,
                      (bench_params){formats[i], .calls = 4, .variant = what}, "draw/%s/%s",
                      scenes[what], wtex_format_name(formats[i]));
}
