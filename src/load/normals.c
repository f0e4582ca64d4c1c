// Whether a normal map runs from -1 to 1, or is biased to run from 0 to 1. An integer format says
// which. Floats are saved both ways and no header tells, so some of the first file's texels vote
// for the reading under which they are unit vectors.
#include "convert/convert.h"
#include "load/load.h"

enum {
    VOTERS = 61 // a prime, so that they seldom lie in one column
};

// How far the square of a vector's length is from 1. Two channels leave the rest of that to Z.
static float misfit(const float *texel, bool has_z, float scale, float bias) {
    float excess = -1;
    for (size_t c = 0; c < 2U + has_z; c++)
        excess += (texel[c] * scale + bias) * (texel[c] * scale + bias);
    return excess > 0 ? excess : has_z ? -excess : 0;
}

// `pixels` has tight rows. A container's two channels are described as grey and alpha.
static bool vote_for_signed(wtex_pixels pixels) {
    size_t count = (size_t)pixels.width * pixels.height;
    // Evenly spaced texels are an image of one column, with a long stride.
    pixels.width = 1;
    pixels.height = (uint32_t)WTEX_MIN(count, (size_t)VOTERS);
    pixels.bytes_per_row = count / pixels.height * wtex_pixel_bytes(&pixels);
    pixels.alpha = WTEX_ALPHA_STRAIGHT;
    float texels[VOTERS][4];
    wtex_load_read_floats(&pixels, texels);

    bool has_z = pixels.channels != WTEX_CHANNELS_GREY_ALPHA;
    int votes = 0;
    for (uint32_t i = 0; i < pixels.height; i++) {
        float *texel = texels[i];
        if (!has_z)
            texel[1] = texel[3];
        else if (texel[0] == 0 && texel[1] == 0 && texel[2] == 0)
            continue; // the background, in either kind
        float as_signed = misfit(texel, has_z, 1, 0), as_biased = misfit(texel, has_z, 2, -1);
        votes += (as_signed < as_biased) - (as_biased < as_signed);
    }
    return votes > 0;
}

wtex_normals wtex_load_kind_of_normals(const wtex_load *load) {
    const wtex_format_info *format_info = &wtex_formats[load->texture.format];
    const wtex_source *first = load->sources;
    // The packed floats, which are those with three channels, have no sign.
    if (format_info->numeric == WTEX_NUMERIC_UNORM || format_info->channels % 2)
        return WTEX_NORMALS_BIASED;
    if (format_info->numeric != WTEX_NUMERIC_FLOAT)
        return first->is_container ? WTEX_NORMALS_SIGNED : WTEX_NORMALS_BIASED;

    wtex_pixels pixels = first->pixels;
    if (first->is_container) {
        const wtex_container *container = &first->container;
        size_t start = container->chain.offsets ? container->chain.offsets[0] : 0;
        bool halves = format_info->block_bytes == 2 * format_info->channels;
        pixels = (wtex_pixels){(const uint8_t *)container->chain.data + start,
                               container->chain.size - start,
                               container->size.width,
                               container->size.height,
                               .channels = format_info->channels == 2 ? WTEX_CHANNELS_GREY_ALPHA
                                                                      : WTEX_CHANNELS_RGBA,
                               halves ? WTEX_CHANNEL_FLOAT16 : WTEX_CHANNEL_FLOAT32};
    }
    bool floats = pixels.type == WTEX_CHANNEL_FLOAT16 || pixels.type == WTEX_CHANNEL_FLOAT32;
    return floats && vote_for_signed(pixels) ? WTEX_NORMALS_SIGNED : WTEX_NORMALS_BIASED;
}
