// Stores for a destination that is in no cache and will not be read soon. Ordinary stores would
// first fetch each line that they overwrite, which doubles the traffic to memory.
#ifndef WTEX_BASE_PAST_CACHE_H
#define WTEX_BASE_PAST_CACHE_H

#include "base/compiler.h"

#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#define WTEX_STORES_PAST_CACHE 1
#include <emmintrin.h>
#else
#define WTEX_STORES_PAST_CACHE 0
#endif

// What `to` and `size` must be multiples of, in the next function.
#define WTEX_PAST_CACHE_UNIT 16U

// Stores a few bytes. No lock or atomic is promised to order them, so wtex_end_past_cache must
// follow the last such store.
WTEX_INLINE void wtex_store_past_cache(uint8_t *to, const uint8_t *from, size_t size) {
#if WTEX_STORES_PAST_CACHE
    for (size_t i = 0; i < size; i += WTEX_PAST_CACHE_UNIT)
        _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
#else
    memcpy(to, from, size);
#endif
}

WTEX_INLINE void wtex_end_past_cache(void) {
#if WTEX_STORES_PAST_CACHE
    _mm_sfence();
#endif
}

// memcpy by such stores, at any alignment.
void wtex_copy_past_cache(uint8_t *to, const uint8_t *from, size_t size);

#endif
