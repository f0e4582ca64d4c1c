// BC7 mip chains from KTX2 and DDS files in memory, beside the bare writes of the same bytes.
#include "workloads/workloads.h"

#include <string.h>
#include <wtex/load.h>

enum {
    BARE,
    KTX2,
    DDS,
    HEADER_BYTES = 512, // enough for either, with padding
    DDS_HEADER_BYTES = 148,
    MOST_MIPS = 16
};

typedef struct chains {
    bench_texture *textures;
    uint8_t *files; // one for each texture, `stride` apart
    size_t stride;
    size_t offsets[MOST_MIPS]; // of each mip, from the start of its file
} chains;

// The benchmark runs only on little-endian machines.
static void put_header(const chains *c, uint32_t kind, uint8_t *file) {
    const wtex_texture_desc *desc = &c->textures->desc;
    const uint32_t side = desc->size.width, mips = desc->mip_level_count;
    if (kind == DDS) {
        const uint32_t dds[DDS_HEADER_BYTES / 4] = {
            0x20534444, 124,        0x21007,         side,      side, [7] = mips, [19] = 32,
            4,          0x30315844, [27] = 0x401008, [32] = 99, 3,    0,          1};
        memcpy(file + HEADER_BYTES - sizeof dds, dds, sizeof dds);
        return;
    }
    const uint32_t descriptor = 20 + mips * 6;
    uint32_t ktx2[HEADER_BYTES / 4] = {0x58544BAB,     0xBB303220, 0x0A1A0A0D, 146, 1,    side,
                                       side,           0,          0,          1,   mips, 0,
                                       descriptor * 4, 44};
    for (uint32_t mip = 0; mip < mips; mip++) {
        uint32_t *level = ktx2 + 20 + (size_t)mip * 6;
        level[0] = (uint32_t)c->offsets[mip];
        level[2] = level[4] = (uint32_t)bench_bytes_of(desc->format, bench_mip_extent(desc, mip));
    }
    memcpy(ktx2 + descriptor, (uint32_t[]){44, 0, 0x280002, 0x20186, 0x303, 16}, 24);
    memcpy(file, ktx2, sizeof ktx2);
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    const wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
    if (!backend.supports(&desc)) {
        run->skipped = "the device lacks BC";
        return;
    }
    chains *c = run->state = bench_allocate(run, sizeof *c);
    c->textures = bench_allocate(run, p->textures * sizeof *c->textures);
    c->stride = HEADER_BYTES;
    for (uint32_t i = 0; i < desc.mip_level_count; i++) {
        uint32_t mip = p->variant == KTX2 ? desc.mip_level_count - 1 - i : i;
        c->offsets[mip] = c->stride;
        c->stride += bench_bytes_of(desc.format, bench_mip_extent(&desc, mip));
    }
    c->files = bench_allocate(run, c->stride * p->textures);
    memcpy(c->files, bench_noise(c->stride * p->textures), c->stride * p->textures);
    for (uint32_t i = 0; i < p->textures; i++) {
        c->textures[i].desc = desc;
        put_header(c, p->variant, c->files + i * c->stride);
    }
}

static void load_one(const chains *c, uint32_t kind, const uint8_t *file, bench_texture *texture) {
    if (kind == BARE) {
        backend.create_texture(texture);
        for (uint32_t mip = 0; mip < texture->desc.mip_level_count; mip++)
            bench_fill(texture, mip, file + c->offsets[mip]);
        return;
    }
    size_t unused = kind == DDS ? HEADER_BYTES - DDS_HEADER_BYTES : 0;
    wtex_texture *handle;
    wtex_texture_load(bench_wtex_device(),
                      &(wtex_load_desc){NULL, file + unused, c->stride - unused}, &handle, NULL,
                      NULL);
    texture->handle = handle;
}

// With `checked`, says whether every mip has the file's bytes.
static bool load_all(const bench_run *run, bool checked) {
    const chains *c = run->state;
    const uint32_t count = run->params.textures;
    for (uint32_t i = 0; i < count; i++)
        load_one(c, run->params.variant, c->files + i * c->stride, &c->textures[i]);
    for (uint32_t i = 0; i < count; i++)
        backend.expose(&c->textures[i]);
    backend.finish();
    bool same = true;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t mip = 0; checked && mip < c->textures[i].desc.mip_level_count; mip++)
            same = same &&
                   bench_holds(&c->textures[i], mip, c->files + i * c->stride + c->offsets[mip]);
        backend.destroy_texture(&c->textures[i]);
    }
    return same;
}

static uint32_t sample(bench_run *run) {
    load_all(run, false);
    return run->params.textures;
}

static bool check(bench_run *run) {
    return load_all(run, true);
}

static void add_size(uint32_t side, uint32_t count, const char *bare) {
    static const bench_workload workload = {setup, sample, check};
    bench_params params = {WTEX_FORMAT_BC7_RGBA_UNORM_SRGB, {side, side}, .mips = true, count};
    bench_add("sources", &workload, params, "%s", bare);
    for (params.variant = KTX2; params.variant <= DDS; params.variant++) {
        bench_add("sources", &workload, params, "chain_%u_%s", side,
                  params.variant == DDS ? "dds" : "ktx2");
        bench_aim((bench_target){.gpu = 1 / 1.2, .lavapipe = 1 / 1.2, .against = bare});
    }
}

void bench_add_containers(void) {
    add_size(128, 100, "chain_128_bare");
    add_size(2048, 4, "chain_2048_bare");
}
