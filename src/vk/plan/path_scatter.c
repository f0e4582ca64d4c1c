// A group of copies into a raw image as one dispatch, for devices whose copy commands are slow.
// The copies are cut into tiles, and each workgroup moves one tile.
#include "vk/plan/state.h"

#include "scatter_buffer.spv.h"
#include "scatter_buffer_3d.spv.h"
#include "scatter_image.spv.h"
#include "scatter_image_3d.spv.h"

#define TILE_SIDE 256U
#define TILE_TEXELS 4096U
// Vulkan's least maxComputeWorkGroupCount is one less than twice this.
#define GRID_WIDTH 32768U
// More would pass Vulkan's least maxStorageBufferRange.
#define MOST_TILES (4U << 20)

// Mirrors the tile of scatter.comp.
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
        (at.z * span->rows + at.y) * span->row_bytes + at.x * to->image->format_info->block_bytes;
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

const wtex_variant wtex_scatter_shaders[4] = {
    WTEX_SHADER(scatter_buffer, true), WTEX_SHADER(scatter_image, true),
    WTEX_SHADER(scatter_buffer_3d, true), WTEX_SHADER(scatter_image_3d, true)};

wtex_variant wtex_scatter_variant(const wtex_op *op) {
    return wtex_scatter_shaders[wtex_vk_image_is_3d(op->to.place.image) * 2 +
                                (op->kind == WTEX_OP_IMAGE_TO_IMAGE)];
}

static bool has_raw_images(const wtex_op *op) {
    if (!wtex_op_copies_to_image(op) || !op->to.place.image->raw)
        return false;
    const wtex_vk_image *from = op->from.place.image;
    return op->kind != WTEX_OP_IMAGE_TO_IMAGE ||
           (from->raw && from->desc.dimension == op->to.place.image->desc.dimension);
}

static uint64_t bytes_of(const wtex_op *op) {
    return (uint64_t)op->size.width * op->size.height * op->size.depth *
           op->to.place.image->format_info->block_bytes;
}

static bool pays(const wtex_context *context, uint64_t regions, uint64_t bytes) {
    return regions >= context->profile[WTEX_LEAST_COMPUTE_COPY_REGIONS] ||
           bytes >= context->profile[WTEX_LEAST_COMPUTE_COPY_BYTES];
}

bool wtex_scatter_may_pay(const wtex_context *context, const wtex_op *op, bool among_others) {
    return has_raw_images(op) && (among_others || pays(context, op->size.depth, bytes_of(op)));
}

static bool possible(const wtex_plan *plan, const wtex_op *head) {
    // In a frame, a dispatch would replace the application's pipeline. And the application's
    // buffers may lack storage usage.
    return plan->pool && has_raw_images(head) &&
           (head->kind == WTEX_OP_IMAGE_TO_IMAGE || head->from.span.buffer->is_block);
}

// What a group adds up to.
typedef struct total {
    uint64_t tiles, bytes;
    uint64_t regions;    // as a copy command takes them: a layer at a time
    uint64_t start, end; // in the source buffer
} total;

static total add_up(const wtex_plan *plan, const wtex_group *group) {
    total sum = {.start = UINT64_MAX};
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        uint64_t bytes = bytes_of(op);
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
    const wtex_op *head = &group->head;
    if (!possible(plan, head))
        return WTEX_OK;
    total sum = add_up(plan, group);
    if (sum.tiles > MOST_TILES || !pays(plan->context, sum.regions, sum.bytes))
        return WTEX_OK;
    wtex_variant variant = wtex_scatter_variant(head);
    group->pipeline = wtex_pipelines_find(&plan->resources->pipelines, &variant);
    if (!group->pipeline)
        return WTEX_OK;

    wtex_bindings bindings = {0};
    bool from_image = head->kind == WTEX_OP_IMAGE_TO_IMAGE;
    uint64_t base = 0;
    if (from_image)
        WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SOURCE_IMAGE, head, true));
    else
        base = sum.start - wtex_bind_buffer(&bindings, WTEX_BIND_SOURCE_BUFFER,
                                            head->from.span.buffer, sum.start, sum.end - sum.start);
    WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SINK_IMAGE, head, true));

    wtex_slice list;
    uint64_t list_bytes = sum.tiles * sizeof(tile);
    WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_SMALL_WRITE, list_bytes, &list));
    tile *out = (void *)wtex_slice_bytes(list);
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        out = write_tiles(op, base, out);
    }
    WTEX_TRY(wtex_slice_flush(plan->context, list, list_bytes));
    group->tiles = (uint32_t)sum.tiles;
    group->source_word =
        wtex_bind_buffer(&bindings, WTEX_BIND_TILES, &list.block->buffer, list.offset, list_bytes) /
        4;
    return wtex_prepare_set(plan, group, &bindings);
}

void wtex_record_scatter(wtex_plan *plan, const wtex_group *group) {
    const uint32_t job[] = {group->tiles, group->source_word / 4,
                            group->head.to.place.image->format_info->block_bytes};
    wtex_record_bind(plan, group, job, sizeof job);
    uint32_t rows = wtex_blocks(group->tiles, GRID_WIDTH);
    plan->context->vk.vkCmdDispatch(plan->commands, wtex_blocks(group->tiles, rows), rows, 1);
    plan->stats.compute_copies++;
}
