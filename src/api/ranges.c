// There is one run for each set bit of the count, the longest first. Adding a range carries as
// adding 1 does, and sorts the runs that it joins. So each range is sorted about log n times.
#include "api/ranges.h"

#include <stdlib.h>

static size_t last_run_length(size_t count) {
    return count & (~count + 1);
}

const wtex_range *wtex_ranges_find_overlap(const wtex_ranges *ranges, wtex_range range) {
    for (size_t end = ranges->count; end; end -= last_run_length(end)) {
        for (size_t low = end - last_run_length(end), high = end; low < high;) {
            size_t middle = low + (high - low) / 2;
            const wtex_range *other = &ranges->at[middle];
            if (other->offset + other->size <= range.offset)
                low = middle + 1;
            else if (range.offset + range.size <= other->offset)
                high = middle;
            else
                return other;
        }
    }
    return NULL;
}

// An empty range comes before another that starts where it does, so that the ends are sorted too.
static int compare(const void *left, const void *right) {
    const wtex_range *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

bool wtex_ranges_add(const wtex_allocator *allocator, wtex_ranges *ranges, wtex_range range) {
    if (!WTEX_RESERVE(allocator, *ranges, 1))
        return false;
    ranges->at[ranges->count++] = range;
    size_t length = last_run_length(ranges->count);
    qsort(ranges->at + ranges->count - length, length, sizeof range, compare);
    return true;
}
