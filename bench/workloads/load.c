// A texture's whole life: create, write, wait and destroy.
#include "workloads/workloads.h"

enum {
    MOST_MIPS = 16
};

typedef struct load {
    bench_texture *textures;
    uint32_t mips;
    wtex_extent extents[MOST_MIPS]; // written at each mip
    bench_box boxes[MOST_MIPS];
    const uint8_t *noise;
} load;

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    load *l = run->state = bench_allocate(run, sizeof *l);
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
    l->textures = bench_allocate(run, p->textures * sizeof *l->textures);
    for (uint32_t i = 0; i < p->textures; i++)
        l->textures[i].desc = desc;
    size_t bytes = 0;
    l->mips = desc.mip_level_count;
    for (uint32_t mip = 0; mip < l->mips; mip++) {
        l->extents[mip] = mip ? bench_mip_extent(&desc, mip) : p->part;
        l->boxes[mip] = bench_box_of(p->format, l->extents[mip]);
        bytes += bench_box_size(l->boxes[mip]);
    }
    l->noise = bench_noise(bytes * p->textures);
}

static void load_all(const bench_params *p, load *l) {
    const uint8_t *data = l->noise;
    for (uint32_t i = 0; i < p->textures; i++) {
        backend.create_texture(&l->textures[i]);
        for (uint32_t mip = 0; mip < l->mips; mip++) {
            size_t size = bench_box_size(l->boxes[mip]);
            backend.write_texture((bench_place){&l->textures[i], mip}, data, size,
                                  bench_box_layout(l->boxes[mip], 0), l->extents[mip]);
            data += size;
        }
        if (backend.expose && p->expose_at_once)
            backend.expose(&l->textures[i]);
    }
    if (backend.expose && !p->expose_at_once)
        for (uint32_t i = 0; i < p->textures; i++)
            backend.expose(&l->textures[i]);
    backend.finish();
}

static void destroy_all(const bench_params *p, load *l) {
    for (uint32_t i = 0; i < p->textures; i++)
        backend.destroy_texture(&l->textures[i]);
}

static uint32_t sample(bench_run *run) {
    load_all(&run->params, run->state);
    destroy_all(&run->params, run->state);
    return run->params.textures;
}

// The samples leave nothing to look at, so this loads once more.
static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    load *l = run->state;
    const uint8_t *data = l->noise;
    bool same = true;
    load_all(p, l);
    for (uint32_t i = 0; i < p->textures; i++) {
        for (uint32_t mip = 0; mip < l->mips && same; mip++) {
            bench_box whole = bench_box_of(p->format, bench_mip_extent(&l->textures[i].desc, mip));
            uint8_t *model = bench_zeroed(bench_box_size(whole));
            bench_box_copy(model, whole, data, l->boxes[mip], l->boxes[mip]);
            same = bench_holds(&l->textures[i], mip, model);
            data += bench_box_size(l->boxes[mip]);
            bench_free(model);
        }
    }
    destroy_all(p, l);
    return same;
}

const bench_workload bench_load = {setup, sample, check};
