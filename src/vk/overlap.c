#include "vk/overlap.h"

#include <string.h>

// A box of more cells than this goes in a list, which is searched up to this length.
#define MOST_CELLS 25U
#define MOST_LARGE 256U

static bool intersect(const wtex_box *a, const wtex_box *b) {
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= a->start[axis] < b->end[axis] && b->start[axis] < a->end[axis];
    return all;
}

static uint32_t first_slot(const wtex_overlap *map, uint64_t key, uint32_t owner) {
    uint64_t hash = (key + ((uint64_t)owner << 42) + owner) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(hash >> 32) & (map->slot_count - 1);
}

static bool reserve_cells(wtex_overlap *map, const wtex_allocator *heap) {
    if (!WTEX_RESERVE(heap, map->cells, MOST_CELLS))
        return false;
    if ((map->cells.count + MOST_CELLS) * 2 <= map->slot_count)
        return true;
    uint32_t count = map->slot_count ? map->slot_count * 4 : 256;
    uint32_t *slots = count ? wtex_allocate(heap, count * sizeof *slots) : NULL;
    if (!slots)
        return false;
    wtex_free(heap, map->slots);
    map->slots = slots;
    map->slot_count = count;
    for (uint32_t i = 0; i < map->cells.count; i++) {
        wtex_cell *cell = &map->cells.at[i];
        cell->slot = first_slot(map, cell->key, cell->owner);
        while (slots[cell->slot])
            cell->slot = (cell->slot + 1) & (count - 1);
        slots[cell->slot] = i + 1;
    }
    return true;
}

static uint32_t *cell_rows(wtex_overlap *map, const wtex_use *use, uint64_t key) {
    uint32_t slot = first_slot(map, key, use->index);
    wtex_cell *cell = NULL;
    for (; map->slots[slot]; slot = (slot + 1) & (map->slot_count - 1)) {
        wtex_cell *found = &map->cells.at[map->slots[slot] - 1];
        if (found->key == key && found->owner == use->index) {
            if (found->level == use->level)
                return found->rows;
            cell = found;
            break;
        }
    }
    if (!cell) {
        cell = &map->cells.at[map->cells.count++];
        map->slots[slot] = (uint32_t)map->cells.count;
    }
    *cell = (wtex_cell){.key = key, .owner = use->index, .level = use->level, .slot = slot};
    return cell->rows;
}

// The bits of one cell that the range from `start` to `end` covers.
static uint32_t span_bits(uint32_t cell, uint32_t start, uint32_t end) {
    uint32_t base = cell * WTEX_CELL;
    uint32_t low = start > base ? start - base : 0;
    uint32_t high = WTEX_MIN(end - base, WTEX_CELL);
    return (uint32_t)(((uint64_t)1 << high) - ((uint64_t)1 << low));
}

// Sets the box's bits, and says whether any was set already.
static bool mark(wtex_overlap *map, const wtex_use *use, uint32_t mip, const wtex_box *box) {
    uint32_t clash = 0;
    for (uint64_t z = box->start[2]; z < box->end[2]; z++) {
        for (uint32_t y = box->start[1] / WTEX_CELL; y * WTEX_CELL < box->end[1]; y++) {
            uint32_t top = y * WTEX_CELL;
            uint32_t first = WTEX_MAX(box->start[1], top) - top;
            uint32_t last = WTEX_MIN(box->end[1] - top, WTEX_CELL);
            for (uint32_t x = box->start[0] / WTEX_CELL; x * WTEX_CELL < box->end[0]; x++) {
                uint32_t bits = span_bits(x, box->start[0], box->end[0]);
                uint32_t *rows = cell_rows(map, use, (z << 26) | mip << 22 | y << 11 | x);
                for (uint32_t row = first; row < last; row++) {
                    clash |= rows[row] & bits;
                    rows[row] |= bits;
                }
            }
        }
    }
    return clash;
}

static uint64_t cell_count(const wtex_box *box) {
    uint64_t count = box->end[2] - box->start[2];
    for (int axis = 0; axis < 2; axis++)
        count *= (box->end[axis] - 1) / WTEX_CELL - box->start[axis] / WTEX_CELL + 1;
    return count;
}

wtex_claim wtex_overlap_claim(wtex_overlap *map, const wtex_allocator *heap, wtex_use *use,
                              uint32_t mip, const wtex_box *box) {
    bool mip_written = use->written_mips >> mip & 1;
    uint32_t at = use->large;
    for (uint32_t i = 0; mip_written && i < use->large_count; i++) {
        const wtex_large_box *large = &map->large.at[at];
        if (large->mip == mip && intersect(&large->box, box))
            return WTEX_CLAIM_OVERLAPS;
        at = large->next;
    }
    if (cell_count(box) > MOST_CELLS) {
        if (use->large_count == MOST_LARGE || (mip_written && intersect(&use->small, box)))
            return WTEX_CLAIM_OVERLAPS;
        if (!WTEX_RESERVE(heap, map->large, 1))
            return WTEX_CLAIM_NO_MEMORY;
        map->large.at[map->large.count] = (wtex_large_box){*box, mip, use->large};
        use->large = (uint32_t)map->large.count++;
        use->large_count++;
        return WTEX_CLAIMED;
    }
    if (!reserve_cells(map, heap))
        return WTEX_CLAIM_NO_MEMORY;
    if (mark(map, use, mip, box))
        return WTEX_CLAIM_OVERLAPS;
    bool first = !use->small.end[0];
    for (int axis = 0; axis < 3; axis++) {
        if (first || box->start[axis] < use->small.start[axis])
            use->small.start[axis] = box->start[axis];
        use->small.end[axis] = WTEX_MAX(use->small.end[axis], box->end[axis]);
    }
    return WTEX_CLAIMED;
}

void wtex_overlap_clear(wtex_overlap *map) {
    for (size_t i = 0; i < map->cells.count; i++)
        map->slots[map->cells.at[i].slot] = 0;
    map->cells.count = map->large.count = 0;
}

void wtex_overlap_free(wtex_overlap *map, const wtex_allocator *heap) {
    wtex_free(heap, map->cells.at);
    wtex_free(heap, map->large.at);
    wtex_free(heap, map->slots);
    *map = (wtex_overlap){0};
}
