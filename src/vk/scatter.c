// A group of copies into a raw image as one dispatch, for devices whose copy commands are slow.
#include "vk/plan.h"

#define TILE_SIDE 256U
#define TILE_TEXELS 4096U
// Vulkan's least maxComputeWorkGroupCount is one less than twice this.
#define GRID_WIDTH 32768U
// More would pass Vulkan's least maxStorageBufferRange.
#define MOST_TILES (4U << 20)
// With fewer regions and bytes than these, the copy command is done before a dispatch is set up.
#define LEAST_REGIONS 3U
#define LEAST_BYTES (128 * WTEX_KIB)

typedef struct tile {
    uint32_t from;       // the first byte, or x | y << 16
    uint32_t from_step;  // the bytes per row, or the layer
    uint32_t to;         // x | y << 16
    uint32_t size_layer; // width - 1 | (height - 1) << 8 | layer << 16
} tile;

static bool is_one_tile(wtex_size size) {
    return size.width <= 64 && size.height <= 64 && size.depth == 1;
}

static uint32_t tile_height(wtex_size size) {
    return WTEX_MIN(TILE_TEXELS / WTEX_MIN(size.width, TILE_SIDE), TILE_SIDE);
}

static uint64_t tile_count(wtex_size size) {
    if (is_one_tile(size))
        return 1;
    return (uint64_t)wtex_blocks(size.width, TILE_SIDE) *
           wtex_blocks(size.height, tile_height(size)) * size.depth;
}

// The tile at `at` in an operation's box. `base` is where the source buffer's binding starts.
static inline tile tile_of(const wtex_op *op, uint64_t base, wtex_origin at, uint32_t width,
                           uint32_t height) {
    const wtex_place *to = &op->to.place, *from = &op->from.place;
    const wtex_span *span = &op->from.span;
    uint32_t corner = (to->x + at.x) | (to->y + at.y) << 16;
    uint32_t size_layer = (width - 1) | (height - 1) << 8 | (to->z + at.z) << 16;
    if (op->kind == WTEX_OP_IMAGE_TO_IMAGE)
        return (tile){(from->x + at.x) | (from->y + at.y) << 16, from->z + at.z, corner,
                      size_layer};
    uint32_t skipped =
        (at.z * span->rows + at.y) * span->row_bytes + at.x * to->surface->row->block_bytes;
    return (tile){(uint32_t)(span->offset - base) + skipped, span->row_bytes, corner, size_layer};
}

static tile *write_tiles(const wtex_op *op, uint64_t base, tile *out) {
    wtex_size size = op->size;
    if (is_one_tile(size)) {
        *out = tile_of(op, base, (wtex_origin){0}, size.width, size.height);
        return out + 1;
    }
    uint32_t height = tile_height(size);
    for (uint32_t z = 0; z < size.depth; z++)
        for (uint32_t y = 0; y < size.height; y += height)
            for (uint32_t x = 0; x < size.width; x += TILE_SIDE)
                *out++ =
                    tile_of(op, base, (wtex_origin){x, y, z}, WTEX_MIN(size.width - x, TILE_SIDE),
                            WTEX_MIN(size.height - y, height));
    return out;
}

static bool possible(const wtex_plan *plan, const wtex_op *head) {
    // In a frame, a dispatch would replace the application's pipeline.
    if (!plan->batch || head->kind > WTEX_OP_IMAGE_TO_IMAGE || !head->to.place.surface->raw)
        return false;
    return head->kind == WTEX_OP_IMAGE_TO_IMAGE
               ? head->from.place.surface->raw && head->from.place.surface->desc.dimension ==
                                                      head->to.place.surface->desc.dimension
               : head->from.span.store->block;
}

// What a group adds up to.
typedef struct total {
    uint64_t tiles, bytes;
    uint64_t regions;    // as a copy command takes them: a layer at a time
    uint64_t start, end; // in the source buffer
} total;

static total add_up(const wtex_plan *plan, const wtex_group *group) {
    total sum = {.start = UINT64_MAX};
    uint32_t texel_bytes = group->head.to.place.surface->row->block_bytes;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        uint64_t bytes = (uint64_t)op->size.width * op->size.height * op->size.depth * texel_bytes;
        sum.tiles += tile_count(op->size);
        sum.bytes += bytes;
        sum.regions += op->size.depth;
        if (op->kind == WTEX_OP_BUFFER_TO_IMAGE) { // rows in a block are tight
            sum.start = WTEX_MIN(sum.start, op->from.span.offset);
            sum.end = WTEX_MAX(sum.end, op->from.span.offset + bytes);
        }
    }
    return sum;
}

wtex_status wtex_prepare_scatter(wtex_plan *plan, wtex_group *group) {
    wtex_gpu *gpu = plan->gpu;
    const wtex_op *head = &group->head;
    if (!possible(plan, head))
        return WTEX_OK;
    total sum = add_up(plan, group);
    if (sum.tiles > MOST_TILES || (sum.regions < LEAST_REGIONS && sum.bytes < LEAST_BYTES &&
                                   gpu->tuning.compute_copy != WTEX_PATH_ALWAYS))
        return WTEX_OK;

    wtex_bindings bindings = {0};
    bool from_image = head->kind == WTEX_OP_IMAGE_TO_IMAGE;
    uint64_t base = 0;
    if (from_image)
        WTEX_TRY(wtex_bind_image(gpu, &bindings, WTEX_BIND_SOURCE_IMAGE, head, true));
    else
        base = sum.start - wtex_bind_buffer(&bindings, WTEX_BIND_SOURCE_BUFFER,
                                            (wtex_slice){head->from.span.store, sum.start},
                                            sum.end - sum.start);
    WTEX_TRY(wtex_bind_image(gpu, &bindings, WTEX_BIND_SINK_IMAGE, head, true));

    wtex_slice list;
    uint64_t list_bytes = sum.tiles * sizeof(tile);
    WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_UPLOAD, list_bytes, &list));
    tile *out = (void *)wtex_slice_bytes(list);
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        out = write_tiles(op, base, out);
    }
    WTEX_TRY(wtex_store_flush(gpu, list.store, list.offset, list_bytes));
    group->tiles = (uint32_t)sum.tiles;
    group->source_word = wtex_bind_buffer(&bindings, WTEX_BIND_TILES, list, list_bytes) / 4;
    static const wtex_shader shaders[2][2] = {
        {WTEX_SHADER_scatter_buffer, WTEX_SHADER_scatter_image},
        {WTEX_SHADER_scatter_buffer_3d, WTEX_SHADER_scatter_image_3d}};
    wtex_variant variant = {.shader =
                                shaders[wtex_surface_is_3d(head->to.place.surface)][from_image]};
    return wtex_compute_prepare(gpu, plan->batch, &variant, &bindings, &group->pipeline,
                                &group->set);
}

void wtex_record_scatter(wtex_plan *plan, const wtex_group *group) {
    const uint32_t job[] = {group->tiles, group->source_word / 4,
                            group->head.to.place.surface->row->block_bytes};
    wtex_record_bind(plan, group, job, sizeof job);
    uint32_t rows = wtex_blocks(group->tiles, GRID_WIDTH);
    plan->gpu->vk.vkCmdDispatch(plan->commands, wtex_blocks(group->tiles, rows), rows, 1);
    plan->stats.compute_copies++;
}
