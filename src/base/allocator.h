// Host memory through the device's allocator, and arrays that grow in it.
#ifndef WTEX_BASE_ALLOCATOR_H
#define WTEX_BASE_ALLOCATOR_H

#include "base/base.h"
#include <wtex/wtex.h>

// The given allocator, or malloc and free if it is unset.
wtex_allocator wtex_allocator_or_default(const wtex_allocator *allocator);

// Zeroed memory, or NULL.
void *wtex_allocate(const wtex_allocator *allocator, size_t size);

// The same without the zeroing, for a caller that writes every byte.
void *wtex_allocate_unzeroed(const wtex_allocator *allocator, size_t size);

// Frees memory from `allocator`; NULL is ignored.
void wtex_free(const wtex_allocator *allocator, void *memory);

// An array of `type`. All zero is an empty one.
#define WTEX_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

// Makes room for `more` items after the last. False if memory ran out; the array is then unchanged.
// NOLINTBEGIN(bugprone-sizeof-expression): some arrays are of pointers
#define WTEX_RESERVE(allocator, array, more)                                                       \
    ((array).capacity - (array).count >= (more) ||                                                 \
     wtex_grow(allocator, &(array).at, &(array).capacity, (array).count, more,                     \
               sizeof((array).at[0])))
// NOLINTEND(bugprone-sizeof-expression)

// The slow half of WTEX_RESERVE. `items` is the address of the array's pointer.
bool wtex_grow(const wtex_allocator *allocator, void *items, size_t *capacity, size_t count,
               size_t more, size_t item_size);

#endif
