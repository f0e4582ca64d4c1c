// Host memory through the device's allocator, and arrays that grow in it.
#ifndef WTEX_VK_HEAP_H
#define WTEX_VK_HEAP_H

#include <wtex/wtex.h>

// The given allocator, or malloc and free if it is unset.
wtex_allocator wtex_allocator_or_default(const wtex_allocator *allocator);

// Zeroed memory, or NULL.
void *wtex_allocate(const wtex_allocator *heap, size_t size);

// Frees memory from `heap`; NULL is ignored.
void wtex_free(const wtex_allocator *heap, void *memory);

// An array of `type`. All zero is an empty one.
#define WTEX_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

// Makes room for `more` items after the last. False if memory ran out; the array is then unchanged.
// NOLINTBEGIN(bugprone-sizeof-expression): some arrays are of pointers
#define WTEX_RESERVE(heap, array, more)                                                            \
    ((array).capacity - (array).count >= (more) ||                                                 \
     wtex_grow(heap, &(array).at, &(array).capacity, (array).count, more, sizeof((array).at[0])))
// NOLINTEND(bugprone-sizeof-expression)

// The slow half of WTEX_RESERVE. `items` is the address of the array's pointer.
bool wtex_grow(const wtex_allocator *heap, void *items, size_t *capacity, size_t count, size_t more,
               size_t item_size);

#define WTEX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WTEX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WTEX_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define WTEX_KIB ((uint64_t)1 << 10)
#define WTEX_MIB ((uint64_t)1 << 20)

// Returns from the calling function with any status but WTEX_OK.
#define WTEX_TRY(call)                                                                             \
    do {                                                                                           \
        wtex_status tried = (call);                                                                \
        if (tried != WTEX_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// `value` rounded up to a multiple of `alignment`, a power of two.
static inline uint64_t wtex_align(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
