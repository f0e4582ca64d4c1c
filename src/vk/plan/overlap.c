#include "vk/plan/overlap.h"

#include <string.h>

// A box of more cells than this goes in a list, which is searched up to this length.
#define MOST_CELLS 36U
#define MOST_LARGE 256U

static bool intersect(const wtex_texel_box *a, const wtex_texel_box *b) {
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= a->start[axis] < b->end[axis] && b->start[axis] < a->end[axis];
    return all;
}

static uint32_t first_slot(const wtex_overlap *map, uint64_t key, uint32_t owner) {
    uint64_t hash = (key + ((uint64_t)owner << 44) + owner) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(hash >> 32) & (map->slot_count - 1);
}

// There is always room for half as many cells as there are slots.
static WTEX_NOINLINE bool grow(wtex_overlap *map, const wtex_allocator *allocator) {
    uint32_t count = map->slot_count ? map->slot_count * 4 : 256;
    if (!count || !WTEX_RESERVE(allocator, map->cells, count / 2 - map->cells.count))
        return false;
    uint32_t *slots = wtex_allocate(allocator, count * sizeof *slots);
    if (!slots)
        return false;
    wtex_free(allocator, map->slots);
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

static uint64_t *cell_bits(wtex_overlap *map, const wtex_use *use, uint64_t key) {
    uint32_t slot = first_slot(map, key, use->index);
    wtex_cell *cell = NULL;
    for (; map->slots[slot]; slot = (slot + 1) & (map->slot_count - 1)) {
        wtex_cell *found = &map->cells.at[map->slots[slot] - 1];
        if (found->key == key && found->owner == use->index) {
            if (found->level == use->level)
                return found->bits;
            cell = found;
            break;
        }
    }
    if (!cell) {
        cell = &map->cells.at[map->cells.count++];
        map->slots[slot] = (uint32_t)map->cells.count;
    }
    *cell = (wtex_cell){.key = key, .owner = use->index, .level = use->level, .slot = slot};
    return cell->bits;
}

// The texels of one side of a cell that the range from `start` to `end` covers, a bit each.
static uint32_t span_bits(uint32_t cell, uint32_t start, uint32_t end) {
    uint32_t base = cell * WTEX_CELL;
    return (1U << WTEX_MIN(end - base, WTEX_CELL)) - (1U << (WTEX_MAX(start, base) - base));
}

// Sets the bits of these columns in these rows, and says whether any was set already.
static bool mark_cell(uint64_t bits[4], uint64_t columns, uint32_t rows) {
    uint64_t clash = 0;
    WTEX_UNROLL_4
    for (uint32_t word = 0; word < 4; word++) {
        // The product spreads four bits of `rows` 16 apart.
        uint64_t starts =
            (rows >> word * 4 & 15) * UINT64_C(0x200040008001) & UINT64_C(0x1000100010001);
        clash |= bits[word] & starts * columns;
        bits[word] |= starts * columns;
    }
    return clash;
}

static bool mark(wtex_overlap *map, const wtex_use *use, uint32_t mip, const wtex_texel_box *box,
                 const wtex_texel_box *cells) {
    for (uint64_t z = cells->start[2]; z < cells->end[2]; z++) {
        for (uint32_t y = cells->start[1]; y < cells->end[1]; y++) {
            uint32_t rows = span_bits(y, box->start[1], box->end[1]);
            for (uint32_t x = cells->start[0]; x < cells->end[0]; x++)
                if (mark_cell(cell_bits(map, use, z << 28 | mip << 24 | y << 12 | x),
                              span_bits(x, box->start[0], box->end[0]), rows))
                    return true;
        }
    }
    return false;
}

static WTEX_NOINLINE bool meets_large(const wtex_overlap *map, const wtex_use *use, uint32_t mip,
                                      const wtex_texel_box *box) {
    uint32_t at = use->large;
    for (uint32_t i = 0; i < use->large_count; i++) {
        const wtex_large_box *large = &map->large.at[at];
        if (large->mip == mip && intersect(&large->box, box))
            return true;
        at = large->next;
    }
    return false;
}

static WTEX_NOINLINE wtex_claim claim_large(wtex_overlap *map, const wtex_allocator *allocator,
                                            wtex_use *use, uint32_t mip,
                                            const wtex_texel_box *box) {
    if (use->large_count == MOST_LARGE || use->marked_mips >> mip & 1)
        return WTEX_CLAIM_OVERLAPS;
    if (!WTEX_RESERVE(allocator, map->large, 1))
        return WTEX_CLAIM_NO_MEMORY;
    map->large.at[map->large.count] = (wtex_large_box){*box, mip, use->large};
    use->large = (uint32_t)map->large.count++;
    use->large_count++;
    return WTEX_CLAIMED;
}

wtex_claim wtex_overlap_claim(wtex_overlap *map, const wtex_allocator *allocator, wtex_use *use,
                              uint32_t mip, const wtex_texel_box *box) {
    if (use->large_count && meets_large(map, use, mip, box))
        return WTEX_CLAIM_OVERLAPS;
    const wtex_texel_box cells = {
        {box->start[0] / WTEX_CELL, box->start[1] / WTEX_CELL, box->start[2]},
        {(box->end[0] - 1) / WTEX_CELL + 1, (box->end[1] - 1) / WTEX_CELL + 1, box->end[2]}};
    if ((uint64_t)(cells.end[0] - cells.start[0]) * (cells.end[1] - cells.start[1]) *
            (cells.end[2] - cells.start[2]) >
        MOST_CELLS)
        return claim_large(map, allocator, use, mip, box);
    if ((map->cells.count + MOST_CELLS) * 2 > map->slot_count && !grow(map, allocator))
        return WTEX_CLAIM_NO_MEMORY;
    use->marked_mips |= 1U << mip;
    return mark(map, use, mip, box, &cells) ? WTEX_CLAIM_OVERLAPS : WTEX_CLAIMED;
}

void wtex_overlap_clear(wtex_overlap *map) {
    for (size_t i = 0; i < map->cells.count; i++)
        map->slots[map->cells.at[i].slot] = 0;
    map->cells.count = map->large.count = 0;
}

void wtex_overlap_free(wtex_overlap *map, const wtex_allocator *allocator) {
    wtex_free(allocator, map->cells.at);
    wtex_free(allocator, map->large.at);
    wtex_free(allocator, map->slots);
    *map = (wtex_overlap){0};
}
