// Byte strings, EXIF blocks and the set of samples.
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

static blob (*const optional_samples[])(void) = {
#if WTEX_HAS_GIF
    make_gif_sample,
#endif
#if WTEX_HAS_BMP
    make_bmp_sample,
#endif
#if WTEX_HAS_AVIF
    make_avif_sample,
#endif
#if WTEX_HAS_JXL
    make_jxl_sample,
#endif
#if WTEX_HAS_EXR
    make_exr_sample,
#endif
#if WTEX_HAS_STB
    make_tga_sample,
    make_hdr_sample,
#endif
    NULL};

blob make_sample(int index) {
    const uint32_t w = 17, h = 9;
    blob profile = make_rgb_profile(&adobe_space, 0), exif = make_exif(6, false);
    switch (index) {
    case 0:
        return make_png((png_spec){w, h});
    case 1:
        return make_png(
            (png_spec){w, h, 4, 16, .interlaced = true,
                       .chunks = blob_join(make_iccp(profile), make_chunk("eXIf", exif))});
    case 2:
        return make_jpeg((jpeg_spec){w, h, .subsampled = true, .profile = profile, .exif = exif});
    case 3:
        return make_jpeg((jpeg_spec){w, h, .progressive = true});
    case 4:
        return make_jpeg((jpeg_spec){w, h, 4, .restarts = true});
    case 5:
        return make_jpeg((jpeg_spec){w, h, .scan_per_channel = true});
    case 6:
        return make_webp((webp_spec){w, h});
    case 7:
        return make_webp((webp_spec){w, h, .lossy = true, .profile = profile});
    case 8:
        return make_webp((webp_spec){w, h, .margin = 2});
    case 9:
        return make_png((png_spec){w, h, 2, .chunks = make_gama(100000)});
    default:
        return optional_samples[index - 10]();
    }
}
