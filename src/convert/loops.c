// Chooses the loops for this CPU and calls them.
#include "convert/loops.h"
#include "convert/texel_params.h"

const wtex_loops *wtex_loops_ranked(uint32_t rank) {
#if WTEX_X86
    // Every CPU with VBMI has the rest of the AVX-512 that is used, and every one with AVX2 has
    // F16C.
    if (__builtin_cpu_supports("avx512vbmi") && rank-- == 0)
        return &wtex_loops_avx512;
    if (__builtin_cpu_supports("avx2") && rank-- == 0)
        return &wtex_loops_avx2;
#endif
    return rank == 0 ? &wtex_loops_baseline : NULL;
}

static uint32_t encoding_of(wtex_format format, const wtex_format_info *row) {
    if (format == WTEX_FORMAT_RGB10A2_UNORM)
        return AS_RGB10A2;
    if (format == WTEX_FORMAT_RG11B10_UFLOAT)
        return AS_RG11B10;
    if (format == WTEX_FORMAT_RGB9E5_UFLOAT)
        return AS_RGB9E5;
    if (row->block_width > 1)
        return AS_FLOAT32;
    bool narrow = row->block_bytes == row->channels;
    if (row->numeric == WTEX_NUMERIC_UNORM)
        return narrow ? AS_UNORM8 : AS_UNORM16;
    if (row->numeric == WTEX_NUMERIC_SNORM)
        return narrow ? AS_SNORM8 : AS_SNORM16;
    return row->block_bytes == 2 * row->channels ? AS_FLOAT16 : AS_FLOAT32;
}

uint32_t wtex_texel_layout(wtex_format format) {
    const wtex_format_info *row = &wtex_formats[format];
    bool bgr = format == WTEX_FORMAT_BGRA8_UNORM || format == WTEX_FORMAT_BGRA8_UNORM_SRGB;
    return encoding_of(format, row) | (bgr ? LAYOUT_BGR : 0) | (row->srgb ? LAYOUT_SRGB : 0) |
           (uint32_t)row->block_bytes << LAYOUT_BYTES_SHIFT;
}

void wtex_convert_rows(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                       uint8_t *out) {
    conversion->loops->convert(conversion, first, count, out);
}

void wtex_decode_floats(wtex_format format, const uint8_t *texels, size_t count, void *floats) {
    wtex_loops_ranked(0)->decode(wtex_texel_layout(format), texels, count, floats);
}
