// Batches of writes and copies. A buffer is laid out like a texture of the same size, so one model
// in memory checks every direction.
#include "workloads/workloads.h"

#include <string.h>

// A cold source moves on through this much memory, which is more than any CPU's cache.
#define COLD_BYTES ((size_t)512 << 20)

// A single transfer above this size is checked in some of its rows only.
#define HUGE_BYTES ((size_t)40 << 20)

// One call.
typedef struct step {
    bench_place from, to;
    wtex_extent extent;
    size_t from_offset, to_offset; // in memory or a buffer
    size_t bytes;                  // of the extent, with the padding of a source in memory
} step;

typedef struct transfer {
    step *steps;
    bench_box whole;      // of a texture or buffer
    bench_box from_box;   // that holds each step's source
    const uint8_t *noise; // what the sources hold
    size_t span;          // bytes of it that one sample covers
} transfer;

static uint32_t below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)(bench_random(seed) % limit);
}

// Places the `n`th call on its textures.
static void place(const bench_params *p, uint32_t n, uint64_t *seed, step *s) {
    wtex_extent part = p->part, size = p->size;
    uint32_t columns = size.width / part.width, rows = size.height / part.height;
    uint32_t slabs = size.depth_or_array_layers / part.depth_or_array_layers;
    uint32_t z = n / (columns * rows) % slabs * part.depth_or_array_layers;
    s->extent = part;
    s->from.origin = (wtex_origin){n * 7 % columns * part.width, n % 31 % rows * part.height, z};
    s->to.origin = (wtex_origin){n % columns * part.width, n / columns % rows * part.height, z};
    if (p->order == BENCH_GRID)
        return;
    if (p->order == BENCH_PILED)
        size = (wtex_extent){part.width * 4, part.height * 4};
    s->extent.width = 1 + below(seed, part.width);
    s->extent.height = 1 + below(seed, part.height);
    s->to.origin.x = below(seed, size.width - s->extent.width + 1);
    s->to.origin.y = below(seed, size.height - s->extent.height + 1);
}

static void plan(bench_run *run, transfer *t) {
    const bench_params *p = &run->params;
    uint64_t seed = 1;
    t->steps = bench_allocate(run, p->calls * sizeof *t->steps);
    for (uint32_t i = 0; i < p->calls; i++) {
        step *s = &t->steps[i];
        uint32_t turn = i % p->textures;
        place(p, i / p->textures, &seed, s);
        s->bytes = bench_bytes_of(p->format, s->extent);
        s->to_offset = bench_box_offset(t->whole, p->format, s->to.origin);
        s->from_offset = bench_box_offset(t->whole, p->format, s->from.origin);
        if (p->to == BENCH_TEXTURE)
            s->to.texture = &run->textures[turn];
        if (p->from == BENCH_TEXTURE) {
            s->from.texture = &run->textures[run->texture_count - p->textures + turn];
            s->from_offset += turn * bench_box_size(t->whole);
        } else if (p->from == BENCH_MEMORY) {
            s->bytes = bench_box_size(t->from_box);
            s->from_offset = i * s->bytes + p->misalign;
        }
    }
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    transfer *t = run->state = bench_allocate(run, sizeof *t);
    t->whole = t->from_box = bench_box_of(p->format, p->size);
    size_t bytes = bench_box_size(t->whole);
    t->span = bytes * p->textures;
    if (p->from == BENCH_MEMORY) {
        t->from_box = bench_box_of(p->format, p->part);
        t->from_box.pitch += p->padding;
        t->span = bench_box_size(t->from_box) * p->calls + p->misalign;
    }
    t->noise = bench_noise(p->cold ? COLD_BYTES : t->span);

    size_t sources = p->from == BENCH_TEXTURE ? p->textures : 0;
    size_t targets = p->to == BENCH_TEXTURE ? p->textures : 0;
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
    bench_create_textures(run, targets + sources, &desc);
    for (size_t i = 0; i < sources; i++)
        bench_fill(&run->textures[targets + i], 0, t->noise + i * bytes);
    if (p->from == BENCH_BUFFER) {
        run->buffers[0] = backend.create_buffer(bytes);
        backend.write_buffer(run->buffers[0], 0, t->noise, bytes);
    }
    if (p->to == BENCH_BUFFER)
        run->buffers[1] = backend.create_buffer(bytes);
    plan(run, t);
}

// The bytes that were used longest ago, by any cold point.
static const uint8_t *coldest(size_t span) {
    static size_t next;
    size_t offset = next + span > COLD_BYTES ? 0 : next;
    next = offset + span;
    return bench_noise(COLD_BYTES) + offset;
}

static void write_all(bench_run *run, const transfer *t) {
    wtex_data_layout layout = bench_box_layout(t->from_box, 0);
    for (const step *s = t->steps; s < t->steps + run->params.calls; s++)
        if (s->to.texture)
            backend.write_texture(s->to, t->noise + s->from_offset, s->bytes, layout, s->extent);
        else
            backend.write_buffer(run->buffers[1], s->to_offset, t->noise + s->from_offset,
                                 s->bytes);
}

static void copy_all(bench_run *run, const transfer *t) {
    void *encoder = backend.begin(), *from = run->buffers[0], *to = run->buffers[1];
    for (const step *s = t->steps; s < t->steps + run->params.calls; s++)
        if (from && to)
            backend.copy_buffer(encoder, from, s->from_offset, to, s->to_offset, s->bytes);
        else if (from)
            backend.copy_from_buffer(encoder, from, bench_box_layout(t->whole, s->from_offset),
                                     s->to, s->extent);
        else if (to)
            backend.copy_to_buffer(encoder, s->from, to, bench_box_layout(t->whole, s->to_offset),
                                   s->extent);
        else
            backend.copy_texture(encoder, s->from, s->to, s->extent);
    backend.submit(encoder);
}

static uint32_t sample(bench_run *run) {
    transfer *t = run->state;
    if (run->params.cold)
        t->noise = coldest(t->span);
    if (run->params.from == BENCH_MEMORY)
        write_all(run, t);
    else
        copy_all(run, t);
    backend.finish();
    return run->params.calls;
}

bool bench_buffer_holds(const bench_params *params, void *buffer, const void *expected) {
    bench_texture texture = {bench_describe(params, BENCH_USAGE)};
    backend.create_texture(&texture);
    void *encoder = backend.begin();
    backend.copy_from_buffer(encoder, buffer,
                             bench_box_layout(bench_box_of(params->format, params->size), 0),
                             (bench_place){&texture}, params->size);
    backend.submit(encoder);
    bool same = bench_holds(&texture, 0, expected);
    backend.destroy_texture(&texture);
    return same;
}

// Compares evenly spaced rows of a 2D step, the first and the last among them.
static bool rows_match(bench_run *run, const step *s) {
    const transfer *t = run->state;
    const uint32_t gaps = 37;
    size_t size = bench_box_of(run->params.format, s->extent).row_bytes;
    bench_read read = {s->to, {s->extent.width, 1, 1}, .data = bench_allocate(run, size), size};
    for (uint32_t i = 0; i <= gaps; i++) {
        uint32_t y = (s->extent.height - 1) * i / gaps;
        read.from.origin.y = s->to.origin.y + y;
        backend.read(&read);
        if (memcmp(read.data, t->noise + s->from_offset + y * t->from_box.pitch, size) != 0)
            return false;
    }
    return true;
}

static bool check(bench_run *run) {
    const bench_params *p = &run->params;
    const transfer *t = run->state;
    if (p->calls == 1 && t->steps->bytes > HUGE_BYTES && t->steps->to.texture &&
        t->whole.layers == 1 && t->whole.rows == p->size.height)
        return rows_match(run, t->steps);
    bool same = true;
    for (uint32_t turn = 0; turn < p->textures && same; turn++) {
        uint8_t *model = bench_zeroed(bench_box_size(t->whole));
        for (uint32_t i = turn; i < p->calls; i += p->textures) {
            const step *s = &t->steps[i];
            bench_box_copy(model + s->to_offset, t->whole, t->noise + s->from_offset, t->from_box,
                           bench_box_of(p->format, s->extent));
        }
        same = p->to == BENCH_TEXTURE ? bench_holds(&run->textures[turn], 0, model)
                                      : bench_buffer_holds(p, run->buffers[1], model);
        bench_free(model);
    }
    return same;
}

const bench_workload bench_transfer = {setup, sample, check};
