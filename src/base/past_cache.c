#include "base/past_cache.h"

#define LINE ((size_t)64)
#define PAGE ((size_t)4096)
// A CPU fetches ahead only within a page, so it reads several pages in turn faster than one.
#define PAGES ((size_t)4)

void wtex_copy_past_cache(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = (LINE - (uintptr_t)to % LINE) % LINE; // these stores gain only on whole lines
    done = WTEX_STORES_PAST_CACHE && done < size ? done : size;
    memcpy(to, from, done);
    for (; size - done >= PAGES * PAGE; done += PAGES * PAGE)
        for (size_t line = done; line < done + PAGE; line += LINE)
            for (size_t at = line; at < line + PAGES * PAGE; at += PAGE)
                wtex_store_past_cache(to + at, from + at, LINE);
    for (; size - done >= LINE; done += LINE)
        wtex_store_past_cache(to + done, from + done, LINE);
    memcpy(to + done, from + done, size - done);
    wtex_end_past_cache();
}
