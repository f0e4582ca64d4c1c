// Small buffers of the application's lie side by side in arenas. An arena has a VkBuffer of its own
// over all of its memory, through which one command can write to hundreds of them.
#ifndef WTEX_VK_RESOURCE_ARENA_H
#define WTEX_VK_RESOURCE_ARENA_H

#include "vk/resource/buffer.h"

#define WTEX_ARENA_BYTES (256 * WTEX_KIB)

typedef struct wtex_arenas {
    wtex_lifetimes *lifetimes;
    struct wtex_arena *open; // those that may have room
} wtex_arenas;

// It lasts for as long as it has a slot taken.
typedef struct wtex_arena {
    wtex_vk_buffer buffer;
    wtex_arenas *arenas;
    struct wtex_arena *next,
        **link; // among the open ones; `link` points at it, and is NULL if it is full
    VmaVirtualBlock slots;
    uint64_t alignment; // of each slot's start and size
} wtex_arena;

// Whether such a buffer belongs in an arena.
bool wtex_arena_suits(const wtex_buffer_order *order);

// Gives the order a slot, if an arena has room.
bool wtex_arenas_take_slot(wtex_arenas *arenas, wtex_buffer_order *order);

// Allocates a new arena into `*(wtex_arena **)arena`, without the lock. Receiving it gives the
// order its first slot.
VkResult wtex_arena_allocate(wtex_context *context, void *arena);
void wtex_arenas_receive(wtex_arenas *arenas, wtex_arena *arena, wtex_buffer_order *order);

// Ends an order, whatever became of it. Its buffer keeps the slot if it lies there.
void wtex_arena_end_order(const wtex_buffer_order *order);

#endif
