// The life and the textures of a run, and the arithmetic of boxes.
#include "harness/bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bench_fail(const char *message, ...) {
    va_list arguments;
    va_start(arguments, message);
    vfprintf(stderr, message, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(1);
}

static uint32_t or_one(uint32_t n) {
    return n ? n : 1;
}

static void fill_defaults(bench_params *p) {
    p->format = p->format ? p->format : WTEX_FORMAT_RGBA8_UNORM;
    p->dimension = p->dimension ? p->dimension : WTEX_DIMENSION_2D;
    p->size.depth_or_array_layers = or_one(p->size.depth_or_array_layers);
    p->part = p->part.width ? p->part : p->size;
    p->part.depth_or_array_layers = or_one(p->part.depth_or_array_layers);
    p->textures = or_one(p->textures);
    p->calls = p->calls ? p->calls : p->textures;
}

wtex_texture_desc bench_describe(const bench_params *params, wtex_usage usage) {
    return (wtex_texture_desc){
        .size = params->size,
        .format = params->format,
        .usage = usage,
        .dimension = params->dimension,
        .mip_level_count = params->mips ? wtex_full_mip_count(params->dimension, params->size) : 1,
        .sample_count = 1};
}

void bench_run_begin(bench_run *run, const bench_workload *workload, bench_params params) {
    fill_defaults(&params);
    *run = (bench_run){.params = params};
    wtex_texture_desc desc = bench_describe(&params, BENCH_USAGE);
    if (!backend.supports(&desc))
        run->skipped = "the device lacks the format";
    else if (workload->setup)
        workload->setup(run);
    backend.finish();
}

void bench_run_end(bench_run *run, const bench_workload *workload) {
    if (workload->teardown && !run->skipped)
        workload->teardown(run);
    for (size_t i = 0; i < run->texture_count; i++)
        backend.destroy_texture(&run->textures[i]);
    for (size_t i = 0; i < BENCH_COUNT(run->buffers); i++)
        if (run->buffers[i])
            backend.destroy_buffer(run->buffers[i]);
    for (size_t i = 0; i < BENCH_COUNT(run->allocations); i++)
        bench_free(run->allocations[i]);
    backend.finish();
}

void bench_create_textures(bench_run *run, size_t count, const wtex_texture_desc *desc) {
    run->textures = bench_allocate(run, count * sizeof *run->textures);
    run->texture_count = count;
    for (size_t i = 0; i < count; i++) {
        run->textures[i].desc = *desc;
        backend.create_texture(&run->textures[i]);
        if (backend.expose)
            backend.expose(&run->textures[i]);
    }
}

void bench_create_pair(bench_run *run, wtex_format format, wtex_extent size) {
    wtex_texture_desc desc =
        bench_describe(&run->params, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    bench_create_textures(run, 2, &desc);
    bench_texture *target = &run->textures[1];
    backend.destroy_texture(target);
    target->desc.format = format;
    target->desc.size = size;
    backend.create_texture(target);
}

bench_box bench_box_of(wtex_format format, wtex_extent extent) {
    wtex_block block = wtex_format_block(format, WTEX_ASPECT_ALL);
    size_t row_bytes = (size_t)(extent.width / block.width) * block.bytes;
    return (bench_box){row_bytes, row_bytes, extent.height / block.height,
                       extent.depth_or_array_layers};
}

size_t bench_box_size(bench_box box) {
    return box.pitch * box.rows * box.layers;
}

size_t bench_bytes_of(wtex_format format, wtex_extent extent) {
    return bench_box_size(bench_box_of(format, extent));
}

const uint8_t *bench_source_of_call(const bench_params *p, size_t call) {
    return bench_noise(bench_bytes_of(p->format, p->size) + (size_t)p->calls * 64) + call * 64;
}

wtex_data_layout bench_box_layout(bench_box box, size_t offset) {
    return (wtex_data_layout){offset, (uint32_t)box.pitch, (uint32_t)box.rows};
}

size_t bench_box_offset(bench_box box, wtex_format format, wtex_origin origin) {
    wtex_block block = wtex_format_block(format, WTEX_ASPECT_ALL);
    return (origin.z * box.rows + origin.y / block.height) * box.pitch +
           (size_t)(origin.x / block.width) * block.bytes;
}

void bench_box_copy(uint8_t *to, bench_box to_box, const uint8_t *from, bench_box from_box,
                    bench_box part) {
    for (size_t z = 0; z < part.layers; z++)
        for (size_t y = 0; y < part.rows; y++)
            memcpy(to + (z * to_box.rows + y) * to_box.pitch,
                   from + (z * from_box.rows + y) * from_box.pitch, part.row_bytes);
}

static uint32_t mip_side(uint32_t side, uint32_t mip, uint32_t block) {
    return (or_one(side >> mip) + block - 1) / block * block;
}

wtex_extent bench_mip_extent(const wtex_texture_desc *desc, uint32_t mip) {
    wtex_block block = wtex_format_block(desc->format, WTEX_ASPECT_ALL);
    uint32_t depth_mip = desc->dimension == WTEX_DIMENSION_3D ? mip : 0;
    return (wtex_extent){mip_side(desc->size.width, mip, block.width),
                         mip_side(desc->size.height, mip, block.height),
                         mip_side(desc->size.depth_or_array_layers, depth_mip, 1)};
}

static bench_box mip_box(const bench_texture *texture, uint32_t mip) {
    return bench_box_of(texture->desc.format, bench_mip_extent(&texture->desc, mip));
}

size_t bench_fill(bench_texture *texture, uint32_t mip, const void *data) {
    bench_box box = mip_box(texture, mip);
    backend.write_texture((bench_place){texture, mip}, data, bench_box_size(box),
                          bench_box_layout(box, 0), bench_mip_extent(&texture->desc, mip));
    return bench_box_size(box);
}

uint8_t *bench_contents(bench_texture *texture, uint32_t mip) {
    size_t size = bench_box_size(mip_box(texture, mip));
    uint8_t *data = bench_zeroed(size);
    backend.read(&(bench_read){
        {texture, mip}, bench_mip_extent(&texture->desc, mip), WTEX_READ_BYTES, data, size});
    return data;
}

bool bench_holds(bench_texture *texture, uint32_t mip, const void *expected) {
    uint8_t *data = bench_contents(texture, mip);
    bool same = memcmp(data, expected, bench_box_size(mip_box(texture, mip))) == 0;
    bench_free(data);
    return same;
}
