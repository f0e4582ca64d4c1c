// Cuts the rows of a transfer into parts that are boxes: some rows of one layer, or whole layers.
#ifndef WTEX_VK_PLAN_SPLIT_H
#define WTEX_VK_PLAN_SPLIT_H

#include "vk/plan/ops.h"

// A transfer as tightly packed rows of blocks.
typedef struct wtex_shape {
    uint32_t row_bytes;
    uint32_t rows; // per layer
    uint32_t layers;
} wtex_shape;

typedef struct wtex_split {
    wtex_shape shape;
    uint32_t rows, layers; // in a full part
    uint32_t per_layer;    // parts
    uint32_t count;
} wtex_split;

typedef struct wtex_part {
    wtex_shape shape;
    uint32_t row, layer; // where it starts
    uint64_t first;      // the same, counted in rows from the start of the transfer
} wtex_part;

static inline wtex_shape wtex_shape_of(const wtex_place *place, wtex_size size) {
    const wtex_format_info *format_info = place->image->format_info;
    return (wtex_shape){wtex_blocks(size.width, format_info->block_width) *
                            wtex_plane_bytes(format_info, place->planes),
                        wtex_blocks(size.height, format_info->block_height), size.depth};
}

static inline uint64_t wtex_shape_rows(wtex_shape shape) {
    return (uint64_t)shape.rows * shape.layers;
}

static inline uint64_t wtex_shape_bytes(wtex_shape shape) {
    return wtex_shape_rows(shape) * shape.row_bytes;
}

// Parts of at most `bytes`, or of one row where that is more.
static inline wtex_split wtex_split_by(wtex_shape shape, uint64_t bytes) {
    if (!shape.rows || !shape.row_bytes || wtex_shape_bytes(shape) <= bytes)
        return (wtex_split){shape, shape.rows, shape.layers, 1, 1};
    uint64_t fitting = WTEX_MAX(bytes / shape.row_bytes, 1);
    wtex_split split = {.shape = shape, .layers = (uint32_t)WTEX_MAX(fitting / shape.rows, 1)};
    split.per_layer = (uint32_t)((shape.rows - 1) / fitting + 1);
    split.rows = (shape.rows - 1) / split.per_layer + 1; // equal parts, with no small last one
    split.count = split.per_layer * wtex_blocks(shape.layers, split.layers);
    return split;
}

static inline wtex_part wtex_split_part(const wtex_split *split, uint32_t index) {
    wtex_part part = {.row = index % split->per_layer * split->rows,
                      .layer = index / split->per_layer * split->layers};
    part.shape =
        (wtex_shape){split->shape.row_bytes, WTEX_MIN(split->rows, split->shape.rows - part.row),
                     WTEX_MIN(split->layers, split->shape.layers - part.layer)};
    part.first = (uint64_t)part.layer * split->shape.rows + part.row;
    return part;
}

// Where a part lies in the box at `place`, and its size in a box `width` texels wide.
static inline wtex_place wtex_part_place(const wtex_part *part, wtex_place place) {
    place.y += part->row * place.image->format_info->block_height;
    place.z += part->layer;
    return place;
}

static inline wtex_size wtex_part_size(const wtex_part *part, const wtex_place *place,
                                       uint32_t width) {
    return (wtex_size){width, part->shape.rows * place->image->format_info->block_height,
                       part->shape.layers};
}

#endif
