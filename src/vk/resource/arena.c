#include "vk/resource/arena.h"

#define LARGEST_MEMBER (8 * WTEX_KIB)

bool wtex_arena_suits(const wtex_buffer_order *order) {
    return order->size <= LARGEST_MEMBER && (order->usage & WTEX_BUFFER_USAGE_COPY_DST) &&
           !(order->usage & WTEX_BUFFER_USAGE_MAP_READ) && !order->extras.usage &&
           !order->extras.families;
}

static void reopen(wtex_arena *arena) {
    wtex_arena **first = &arena->arenas->open;
    arena->next = *first;
    if (*first)
        (*first)->link = &arena->next;
    *first = arena;
    arena->link = first;
}

static void close_arena(wtex_arena *arena) {
    *arena->link = arena->next;
    if (arena->next)
        arena->next->link = arena->link;
    arena->link = NULL;
}

static bool take_slot(wtex_arena *arena, wtex_buffer_order *order) {
    VmaVirtualAllocationCreateInfo wanted = {wtex_align(WTEX_MAX(order->size, 4), arena->alignment),
                                             arena->alignment};
    wtex_slot slot = {arena, &arena->buffer, .size = wanted.size};
    if (vmaVirtualAllocate(arena->slots, &wanted, &slot.handle, &slot.offset) != VK_SUCCESS)
        return false;
    order->slot = slot;
    return true;
}

// A full arena is not asked again until a slot of it is given back, so the search stays short.
bool wtex_arenas_take_slot(wtex_arenas *arenas, wtex_buffer_order *order) {
    while (arenas->open && !take_slot(arenas->open, order))
        close_arena(arenas->open);
    return arenas->open;
}

static void free_arena(wtex_context *context, wtex_resource *resource) {
    vmaDestroyVirtualBlock(((wtex_arena *)resource)->slots);
    wtex_vk_buffer_free(context, resource);
}

VkResult wtex_arena_allocate(wtex_context *context, void *arena) {
    wtex_arena *made = wtex_allocate(&context->allocator, sizeof *made);
    if (!made)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VmaVirtualBlockCreateInfo slots = {WTEX_ARENA_BYTES};
    VkResult result = wtex_vk_buffer_allocate_for_all_uses(context, &made->buffer, slots.size);
    if (result == VK_SUCCESS)
        result = vmaCreateVirtualBlock(&slots, &made->slots);
    made->buffer.resource.free = free_arena;
    if (result != VK_SUCCESS) {
        free_arena(context, &made->buffer.resource);
        return result;
    }
    VkMemoryRequirements needs;
    context->vk.vkGetBufferMemoryRequirements(context->device, made->buffer.handle, &needs);
    made->alignment = WTEX_MAX(needs.alignment, 16);
    *(wtex_arena **)arena = made;
    return VK_SUCCESS;
}

void wtex_arenas_receive(wtex_arenas *arenas, wtex_arena *arena, wtex_buffer_order *order) {
    arena->arenas = arenas;
    if (take_slot(arena, order))
        reopen(arena);
    else // the buffer gets memory of its own
        wtex_resource_discard(arenas->lifetimes, &arena->buffer.resource);
}

// Only a member's work uses an arena, so an empty one is idle.
static void give_back(wtex_slot slot) {
    wtex_arena *arena = slot.arena;
    vmaVirtualFree(arena->slots, slot.handle);
    if (!arena->link)
        reopen(arena);
    if (!vmaIsVirtualBlockEmpty(arena->slots))
        return;
    close_arena(arena);
    wtex_resource_discard(arena->arenas->lifetimes, &arena->buffer.resource);
}

// The slot is given back with the lock, and the VkBuffer then destroyed without.
static void leave_arena(wtex_context *context, wtex_resource *resource) {
    (void)context;
    wtex_slot slot = ((wtex_vk_buffer *)resource)->slot;
    resource->free = wtex_vk_buffer_free;
    resource->needs_lock = false;
    wtex_resource_discard(slot.arena->arenas->lifetimes, resource);
    give_back(slot);
}

void wtex_arena_end_order(const wtex_buffer_order *order) {
    if (order->buffer && order->buffer->slot.arena) {
        order->buffer->resource.free = leave_arena;
        order->buffer->resource.needs_lock = true;
    } else if (order->slot.arena) {
        give_back(order->slot);
    }
}
