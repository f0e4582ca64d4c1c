#include "base/allocator.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void system_free(void *user, void *memory) {
    (void)user;
    free(memory);
}

wtex_allocator wtex_allocator_or_default(const wtex_allocator *allocator) {
    return allocator->allocate ? *allocator : (wtex_allocator){system_allocate, system_free, NULL};
}

void *wtex_allocate_unzeroed(const wtex_allocator *allocator, size_t size) {
    return allocator->allocate(allocator->user, size);
}

void *wtex_allocate(const wtex_allocator *allocator, size_t size) {
    void *memory = wtex_allocate_unzeroed(allocator, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void wtex_free(const wtex_allocator *allocator, void *memory) {
    if (memory)
        allocator->free(allocator->user, memory);
}

bool wtex_grow(const wtex_allocator *allocator, void *items, size_t *capacity, size_t count,
               size_t more, size_t item_size) {
    if (more > SIZE_MAX / 2 / item_size - count)
        return false;
    size_t wanted = WTEX_MAX(count + more, WTEX_MAX(count * 2, 8));
    void *grown = wtex_allocate_unzeroed(allocator, wanted * item_size);
    if (!grown)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(grown, old, count * item_size);
    wtex_free(allocator, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}
