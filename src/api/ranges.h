// The ranges that one mapping has given out. They may come in any order, and each new one must be
// checked against all the others, so they are kept in sorted runs that can be searched by halves.
#ifndef WTEX_API_RANGES_H
#define WTEX_API_RANGES_H

#include "base/allocator.h"
#include <wtex/validation.h>

// All zero is empty, and so is setting `count` to 0.
typedef WTEX_ARRAY(wtex_range) wtex_ranges;

// One that overlaps `range`, which does not wrap round; or NULL.
const wtex_range *wtex_ranges_find_overlap(const wtex_ranges *ranges, wtex_range range);

// Adds a range that overlaps none. False if memory ran out.
bool wtex_ranges_add(const wtex_allocator *allocator, wtex_ranges *ranges, wtex_range range);

#endif
