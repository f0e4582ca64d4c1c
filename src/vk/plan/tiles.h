// Copies that a shader makes. They are cut into tiles, and one dispatch (path_scatter.c) or one
// draw (path_drawn_copy.c) takes a whole list of those.
#ifndef WTEX_VK_PLAN_TILES_H
#define WTEX_VK_PLAN_TILES_H

#include "vk/plan/state.h"

#define WTEX_TILE_SIDE 256U
#define WTEX_TILE_TEXELS 4096U

// Mirrors the tiles of tiles.glsl.
typedef struct wtex_tile {
    uint32_t from;       // the first byte, or x | y << 16
    uint32_t from_step;  // the bytes per row, or the layer | mip of the view << 16
    uint32_t to;         // x | y << 16
    uint32_t size_layer; // width - 1 | (height - 1) << 8 | layer << 16
} wtex_tile;

static inline uint64_t wtex_tiled_bytes(const wtex_op *op) {
    return (uint64_t)op->size.width * op->size.height * op->size.depth *
           op->to.place.image->format_info->block_bytes;
}

static inline bool wtex_is_one_tile(wtex_size size) {
    return size.width <= 64 && size.height <= 64;
}

static inline uint32_t wtex_tile_height(wtex_size size) {
    return WTEX_MIN(WTEX_TILE_TEXELS / WTEX_MIN(size.width, WTEX_TILE_SIDE), WTEX_TILE_SIDE);
}

static inline uint32_t wtex_tiles_in_layer(wtex_size size) {
    if (wtex_is_one_tile(size))
        return 1;
    return wtex_blocks(size.width, WTEX_TILE_SIDE) *
           wtex_blocks(size.height, wtex_tile_height(size));
}

// The tile at `at` in an operation's box.
static inline wtex_tile wtex_tile_at(const wtex_op *op, uint64_t base, uint32_t mip, wtex_origin at,
                                     uint32_t width, uint32_t height) {
    const wtex_place *to = &op->to.place, *from = &op->from.place;
    const wtex_span *span = &op->from.span;
    uint32_t corner = (to->x + at.x) | (to->y + at.y) << 16;
    uint32_t size_layer = (width - 1) | (height - 1) << 8 | (to->z + at.z) << 16;
    if (op->kind == WTEX_OP_IMAGE_TO_IMAGE)
        return (wtex_tile){(from->x + at.x) | (from->y + at.y) << 16, (from->z + at.z) | mip << 16,
                           corner, size_layer};
    uint32_t skipped =
        (at.z * span->rows + at.y) * span->row_bytes + at.x * to->image->format_info->block_bytes;
    return (wtex_tile){(uint32_t)(span->offset - base) + skipped, span->row_bytes, corner,
                       size_layer};
}

// Writes the tiles of layer `z` of an operation's box, and returns their end. A source buffer's
// binding starts at `base`; a source image is at `mip` of its view.
static inline wtex_tile *wtex_tiles_write(const wtex_op *op, uint32_t z, uint64_t base,
                                          uint32_t mip, wtex_tile *out) {
    wtex_size size = op->size;
    if (wtex_is_one_tile(size)) {
        *out = wtex_tile_at(op, base, mip, (wtex_origin){0, 0, z}, size.width, size.height);
        return out + 1;
    }
    uint32_t height = wtex_tile_height(size);
    for (uint32_t y = 0; y < size.height; y += height)
        for (uint32_t x = 0; x < size.width; x += WTEX_TILE_SIDE)
            *out++ = wtex_tile_at(op, base, mip, (wtex_origin){x, y, z},
                                  WTEX_MIN(size.width - x, WTEX_TILE_SIDE),
                                  WTEX_MIN(size.height - y, height));
    return out;
}

// ---- tiles.c

// What a group adds up to.
typedef struct wtex_tile_sum {
    uint64_t tiles, bytes;
    uint64_t regions;    // as a copy command takes them: a layer at a time
    uint64_t start, end; // in the source buffer
} wtex_tile_sum;

// Whether the list and its source each keep within Vulkan's least maxStorageBufferRange.
static inline bool wtex_tiles_fit(const wtex_tile_sum *sum) {
    return sum->tiles <= 4U << 20 && (!sum->end || sum->end - sum->start <= 127 * WTEX_MIB);
}

wtex_tile_sum wtex_tiles_add_up(const wtex_plan *plan, const wtex_group *group);

// Room for a group's tiles.
typedef struct wtex_tile_list {
    void *at;
    uint64_t base; // where the binding of a source buffer starts
    wtex_slice slice;
} wtex_tile_list;

// Takes that room and binds it, with the source if that is a buffer. Once the tiles are written,
// ending gives the group its descriptor set.
wtex_status wtex_tiles_begin(wtex_plan *plan, wtex_group *group, const wtex_tile_sum *sum,
                             wtex_bindings *bindings, wtex_tile_list *list);
wtex_status wtex_tiles_end(wtex_plan *plan, wtex_group *group, const wtex_bindings *bindings,
                           const wtex_tile_list *list);

// Records the dispatch of a prepared group, with a workgroup for each tile. `constant` is the last
// of its shader's three.
void wtex_record_tiles(wtex_plan *plan, const wtex_group *group, uint32_t constant);

// ---- The paths that shader_copy.c chooses from. Each prepares a group only if that pays.

// path_scatter.c
// Whether a copy fills one mip of a chain, and is left to share a copy command with the others.
bool wtex_is_small_link(const wtex_context *context, const wtex_op *op);
bool wtex_raw_copy_may_pay(const wtex_context *context, const wtex_op *op, bool among_others);
wtex_variant wtex_raw_copy_variant(const wtex_op *op);
wtex_status wtex_prepare_scatter(wtex_plan *plan, wtex_group *group);

// path_drawn_copy.c
bool wtex_drawn_copy_may_pay(const wtex_context *context, const wtex_op *op, bool among_others);
wtex_variant wtex_drawn_copy_variant(const wtex_op *op);
wtex_status wtex_prepare_drawn_copies(wtex_plan *plan, wtex_group *group);

#endif
