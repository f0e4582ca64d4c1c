// Finds the orientation in EXIF data. Only the first directory can hold it, so only that is read.
// An EXIF library would follow the links between directories, and 64 KiB of directories
// that all link to each other keep it busy for minutes.
#include "image/job.h"

#include <string.h>

// The header is the byte order, the number 42 and the first directory's offset. A directory is a
// count and that many entries, and an entry is a tag, a type, a count and a value.
enum {
    HEADER_BYTES = 8,
    ENTRY_BYTES = 12,
    TAG_ORIENTATION = 0x112,
    TYPE_SHORT = 3
};

static uint32_t number(const uint8_t *at, size_t bytes, bool big_endian) {
    return big_endian ? wtex_big_endian(at, bytes) : wtex_little_endian(at, bytes);
}

// From 1 to 8, or 0 if there is none.
static unsigned find_orientation(const uint8_t *tiff, size_t size) {
    if (size < HEADER_BYTES)
        return 0;
    bool big = memcmp(tiff, "MM\0*", 4) == 0;
    size_t directory = number(tiff + 4, 4, big);
    if ((!big && memcmp(tiff, "II*\0", 4) != 0) || directory > size - 2)
        return 0;
    size_t claimed = number(tiff + directory, 2, big),
           present = (size - directory - 2) / ENTRY_BYTES;
    for (size_t i = 0; i < WTEX_MIN(claimed, present); i++) {
        const uint8_t *entry = tiff + directory + 2 + i * ENTRY_BYTES;
        if (number(entry, 2, big) != TAG_ORIENTATION)
            continue;
        bool one_short = number(entry + 2, 2, big) == TYPE_SHORT && number(entry + 4, 4, big) == 1;
        unsigned value = number(entry + 8, 2, big);
        return one_short && value <= 8 ? value : 0;
    }
    return 0;
}

void wtex_job_set_exif(wtex_job *job, const uint8_t *tiff, size_t size) {
    wtex_job_set_orientation(job, find_orientation(tiff, size));
}
