// Finds out, in constant time, whether a write overlaps another of the same level. Each small box
// marks its texels in a hash table of 16x16 bitmaps. The few large ones are compared one by one.
#ifndef WTEX_VK_PLAN_OVERLAP_H
#define WTEX_VK_PLAN_OVERLAP_H

#include "vk/resource/lifetime.h"

#define WTEX_CELL 16U

// A box of texels in one mip. `end` is exclusive.
typedef struct wtex_texel_box {
    uint32_t start[3], end[3];
} wtex_texel_box;

// The written texels of one square of one layer, a bit each.
typedef struct wtex_cell {
    uint64_t key;
    uint32_t owner; // the image's index in the plan
    uint32_t level; // the bits are stale unless this is the image's level
    uint32_t slot;
    uint64_t bits[4]; // four rows each
} wtex_cell;

typedef struct wtex_large_box {
    wtex_texel_box box;
    uint32_t mip;
    uint32_t next;
} wtex_large_box;

typedef struct wtex_overlap {
    WTEX_ARRAY(wtex_cell) cells;
    WTEX_ARRAY(wtex_large_box) large;
    uint32_t *slots; // a hash table of indices into `cells`, from 1
    uint32_t slot_count;
} wtex_overlap;

typedef enum wtex_claim {
    WTEX_CLAIMED,
    WTEX_CLAIM_OVERLAPS, // or it may, and is large enough that a barrier costs little
    WTEX_CLAIM_NO_MEMORY
} wtex_claim;

// Claims a box for an image's present level. The first claim of a level never overlaps.
wtex_claim wtex_overlap_claim(wtex_overlap *map, const wtex_allocator *allocator, wtex_use *use,
                              uint32_t mip, const wtex_texel_box *box);

// Forgets all claims, and keeps the memory.
void wtex_overlap_clear(wtex_overlap *map);

void wtex_overlap_free(wtex_overlap *map, const wtex_allocator *allocator);

#endif
