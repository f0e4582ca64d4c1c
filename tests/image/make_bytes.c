// Byte strings and EXIF blocks.
#include "image/files.h"

#include <string.h>

blob blob_of(const void *data, size_t size) {
    blob copy = {test_alloc(size), size};
    if (size)
        memcpy(copy.data, data, size);
    return copy;
}

blob blob_insert(blob whole, size_t offset, blob part) {
    if (!whole.size || !part.size)
        return whole.size ? whole : part;
    blob result = {test_alloc(whole.size + part.size), whole.size + part.size};
    memcpy(result.data, whole.data, offset);
    memcpy(result.data + offset, part.data, part.size);
    memcpy(result.data + offset + part.size, whole.data + offset, whole.size - offset);
    return result;
}

blob blob_join(blob whole, blob part) {
    return blob_insert(whole, whole.size, part);
}

blob blob_repeat(blob part, size_t count) {
    blob result = {test_alloc(part.size * count), part.size * count};
    for (size_t i = 0; i < count; i++)
        memcpy(result.data + i * part.size, part.data, part.size);
    return result;
}

size_t blob_find(blob whole, blob part) {
    for (size_t at = 0; at + part.size <= whole.size; at++)
        if (memcmp(whole.data + at, part.data, part.size) == 0)
            return at;
    FAIL("the part is not in the whole");
}

size_t blob_find_last(blob whole, blob part) {
    for (size_t end = whole.size; end >= part.size; end--)
        if (!memcmp(whole.data + end - part.size, part.data, part.size))
            return end - part.size;
    FAIL("the bytes are not there");
}

void put_big(uint8_t *at, uint32_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
}

void put_little(uint8_t *at, uint32_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

blob make_exif(unsigned orientation, bool big_endian) {
    blob exif = big_endian ? TEXT("MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\0\0\0\0\0\0\0")
                           : TEXT("II*\0\x08\0\0\0\1\0\x12\x01\3\0\1\0\0\0\0\0\0\0\0\0\0\0");
    exif.data[18 + big_endian] = (uint8_t)orientation;
    return exif;
}
