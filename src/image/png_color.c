#include "image/png_color.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    // Deflate can make a thousand bytes of one. A profile that is not small may grow only this
    // much.
    MAX_PROFILE_RATIO = 128,
    SMALL_PROFILE_BYTES = 256 << 10
};

// iCCP is a name, a zero, a method and a zlib stream. A profile starts with its own size.
static bool inflate_profile(wtex_png_color *chunks, const uint8_t *data, size_t size) {
    const uint8_t *name_end = memchr(data, 0, size);
    size_t start = name_end ? (size_t)(name_end - data) + 2 : size;
    if (start >= size)
        return true;
    uLong packed = (uLong)(size - start); // a chunk is shorter than 2^31 bytes
    uint8_t header[4] = {0};
    uLongf length = sizeof header;
    if (uncompress(header, &length, data + start, packed) == Z_MEM_ERROR)
        return false;
    length = png_get_uint_32(header);
    if (length == 0 || length > WTEX_MAX_PROFILE_BYTES ||
        (length > SMALL_PROFILE_BYTES && length / MAX_PROFILE_RATIO > size))
        return true;

    chunks->profile = malloc(length);
    if (!chunks->profile)
        return false;
    // Z_BUF_ERROR means that padding follows the profile.
    int result = uncompress(chunks->profile, &length, data + start, packed);
    if (result == Z_OK || result == Z_BUF_ERROR)
        chunks->profile_size = length;
    return result != Z_MEM_ERROR;
}

static double fixed_point(const uint8_t *data) {
    return png_get_uint_32(data) / 100000.0;
}

bool wtex_png_color_add(wtex_png_color *chunks, const char *type, const uint8_t *data,
                        size_t size) {
    if (!strcmp(type, "cICP") && size == 4 && !chunks->has_cicp) {
        chunks->has_cicp = true;
        memcpy(chunks->cicp, data, 4);
    } else if (!strcmp(type, "iCCP") && size && !chunks->has_iccp) {
        chunks->has_iccp = true;
        return inflate_profile(chunks, data, size);
    } else if (!strcmp(type, "cLLI") && size == 8 && !chunks->peak_nits) {
        chunks->peak_nits = png_get_uint_32(data) / 10000;
    } else if (!strcmp(type, "sRGB") && size == 1) {
        chunks->has_srgb = true;
    } else if (!strcmp(type, "gAMA") && size == 4 && !(chunks->gamma > 0)) {
        chunks->gamma = fixed_point(data);
    } else if (!strcmp(type, "cHRM") && size == 32 && !chunks->has_chrm) {
        chunks->has_chrm = true;
        wtex_primaries *p = &chunks->primaries;
        double *points[] = {p->white, p->red, p->green, p->blue};
        for (size_t i = 0; i < 8; i++)
            points[i / 2][i % 2] = fixed_point(data + 4 * i);
    }
    return true;
}

bool wtex_png_color_apply(const wtex_png_color *chunks, wtex_job *job) {
    wtex_color *color = &job->color;
    const uint8_t *cicp = chunks->cicp;
    bool full_range_rgb = cicp[2] == 0 && cicp[3] == 1; // all that Chromium knows
    if (full_range_rgb && wtex_color_set_codes(color, cicp[0], cicp[1], chunks->peak_nits))
        return true;
    if (chunks->profile_size && wtex_color_set_icc(color, chunks->profile, chunks->profile_size))
        return true;
    if (wtex_is_hdr_code(cicp[1]))
        return wtex_job_fail_unsupported(job,
                                         "it is HDR, but not full-range RGB of known primaries; "
                                         "WTEX_IMAGE_CONVERSION_NONE gives its stored values");

    // As in Chromium, cHRM counts only with gAMA, and a lone gAMA within 5% of 2.2 means sRGB.
    bool neutral = !chunks->has_chrm && fabs(chunks->gamma * 2.2 - 1) < 0.05;
    if (!chunks->has_srgb && chunks->gamma > 0 && !neutral)
        wtex_color_set_space(
            color, chunks->has_chrm ? &chunks->primaries : wtex_primaries_by_code(WTEX_CODE_SRGB),
            (wtex_curve){.g = 1 / chunks->gamma, .a = 1});
    return true;
}
