#include "convert/layout.h"
#include "convert/texel_params.h"

static uint32_t encoding_of(wtex_format format, const wtex_format_info *info) {
    if (format == WTEX_FORMAT_RGB10A2_UNORM)
        return AS_RGB10A2;
    if (format == WTEX_FORMAT_RG11B10_UFLOAT)
        return AS_RG11B10;
    if (format == WTEX_FORMAT_RGB9E5_UFLOAT)
        return AS_RGB9E5;
    if (info->block_width > 1)
        return AS_FLOAT32;
    bool narrow = info->block_bytes == info->channels;
    if (info->numeric == WTEX_NUMERIC_UNORM)
        return narrow ? AS_UNORM8 : AS_UNORM16;
    if (info->numeric == WTEX_NUMERIC_SNORM)
        return narrow ? AS_SNORM8 : AS_SNORM16;
    return info->block_bytes == 2 * info->channels ? AS_FLOAT16 : AS_FLOAT32;
}

uint32_t wtex_texel_layout(wtex_format format) {
    const wtex_format_info *info = &wtex_formats[format];
    bool bgr = format == WTEX_FORMAT_BGRA8_UNORM || format == WTEX_FORMAT_BGRA8_UNORM_SRGB;
    return encoding_of(format, info) | (bgr ? LAYOUT_BGR : 0) | (info->srgb ? LAYOUT_SRGB : 0) |
           (uint32_t)info->block_bytes << LAYOUT_BYTES_SHIFT;
}
