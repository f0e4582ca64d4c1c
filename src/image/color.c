// Converts pixels: stored values to linear light, then light to the sRGB curve in floats.
//
// Little CMS gives the light. It clips on its fast paths and is slow on its float path, so where
// channels are independent it is asked once for each code (a channel's stored value), and pixels
// add up its answers. "Deep" means 16 bits a channel, where the rest have 8.
#include "image/color.h"

#include "base/compiler.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 256, // pixels between the two steps

    // `halves` is indexed by the top bits of a float: 1024 steps in each octave from 2^-18 to 2^4.
    STEP_SHIFT = 13,
    FIRST_STEP = (127 - 18) << 10,
    STEPS = 22 << 10
};
#define MAX_LIGHT 16.0F

float wtex_color_encode(float light) {
    return light <= 0.0031308F ? 12.92F * light : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

// The nearest half float to a value from 0 to 65504.
static uint16_t to_half(float value) {
    int exponent = value < 0x1p-14F ? -14 : ilogbf(value);
    return (uint16_t)(((exponent + 14) << 10) + lrintf(ldexpf(value, 10 - exponent)));
}

static unsigned code_count(const wtex_color *color) {
    return color->from.type == WTEX_CHANNEL_UNORM16 ? 65536 : 256;
}

// What Little CMS takes for a code: 0 to 1, or a percentage of ink.
static float input_value(const wtex_color *color, unsigned code) {
    if (color->inputs == 4)
        return (float)(color->ink_inverted ? 255 - code : code) * (100.0F / 255);
    return (float)code / (float)(code_count(color) - 1);
}

static bool build_lights(wtex_color *color) {
    size_t codes = code_count(color), channels = color->from.colors;
    wtex_light *lights = color->lights = calloc(channels * codes, sizeof *lights);
    if (!lights)
        return false;
    for (size_t c = 0; c < channels; c++)
        for (unsigned code = 0; code < codes; code++) {
            float in[3] = {0};
            in[c] = input_value(color, code);
            if (channels == 1)
                in[1] = in[2] = in[0];
            cmsDoTransform(color->transform, in, &lights[c * codes + code], 1);
        }
    // Each channel's entries include the light of black, which a sum must count once.
    wtex_light black = lights[0];
    for (size_t i = codes; i < channels * codes; i++)
        for (size_t c = 0; c < 3; c++)
            lights[i].rgb[c] -= black.rgb[c];
    return true;
}

static bool build_halves(wtex_color *color) {
    uint16_t *halves = color->halves = malloc((STEPS + 256) * sizeof *halves);
    if (!halves)
        return false;
    halves[0] = 0;
    for (uint32_t i = 1; i < STEPS; i++) {
        uint32_t bits = (FIRST_STEP + i) << STEP_SHIFT;
        float light;
        memcpy(&light, &bits, sizeof light);
        halves[i] = to_half(wtex_color_encode(light));
    }
    for (unsigned code = 0; code < 256; code++)
        halves[STEPS + code] = to_half((float)code / 255);
    return true;
}

static bool build_greys(wtex_color *color) {
    uint8_t codes[256];
    for (unsigned code = 0; code < 256; code++)
        codes[code] = (uint8_t)code;
    uint16_t *greys = malloc(256 * sizeof *greys);
    if (greys)
        wtex_color_convert(color, codes, greys, 256);
    color->greys = greys;
    return greys != NULL;
}

bool wtex_color_prepare(wtex_color *color) {
    if (color->out_of_memory)
        return false;
    color->to = color->from;
    color->converts = color->transform || color->mixes || color->from.colors == 4;
    if (color->from.colors == 4)
        color->to.colors = 3;
    if (color->mixes)
        color->to.type = WTEX_CHANNEL_FLOAT32;
    if (!color->transform)
        return true;
    bool deep = color->from.type == WTEX_CHANNEL_UNORM16;
    color->to.type = deep ? WTEX_CHANNEL_FLOAT32 : WTEX_CHANNEL_FLOAT16;
    bool pays = color->additive && color->pixels > (uint64_t)color->from.colors * code_count(color);
    return (!pays || build_lights(color)) && (deep || build_halves(color)) &&
           (!pays || wtex_layout_bytes(color->from) > 1 || build_greys(color));
}

// ---- Stored values to light

static inline unsigned code_at(const void *in, size_t i, bool deep) {
    return deep ? ((const uint16_t *)in)[i] : ((const uint8_t *)in)[i];
}

static inline wtex_light sum(wtex_light a, wtex_light b, wtex_light c) {
    wtex_add_four(a.rgb, b.rgb);
    wtex_add_four(a.rgb, c.rgb);
    return a;
}

static inline wtex_light scaled(wtex_light light, float factor) {
    for (size_t i = 0; i < 4; i++)
        light.rgb[i] *= factor;
    return light;
}

static inline void add_lights(const wtex_color *color, const void *in, wtex_light *out,
                              size_t count, bool deep) {
    size_t codes = deep ? 65536 : 256, step = color->from.colors + color->from.alpha;
    const wtex_light *lights = color->lights;
    if (color->from.colors == 1)
        for (size_t i = 0; i < count; i++)
            out[i] = lights[code_at(in, i * step, deep)];
    else
        for (size_t i = 0; i < count; i++)
            out[i] = sum(lights[code_at(in, i * step, deep)],
                         lights[codes + code_at(in, i * step + 1, deep)],
                         lights[2 * codes + code_at(in, i * step + 2, deep)]);
}

static void transform_lights(const wtex_color *color, const void *in, wtex_light *out, size_t count,
                             bool deep) {
    size_t step = color->from.colors + color->from.alpha, inputs = color->inputs;
    float values[BLOCK * 4];
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < inputs; c++) {
            size_t channel = color->from.colors == 1 ? 0 : c;
            values[i * inputs + c] = input_value(color, code_at(in, i * step + channel, deep));
        }
    cmsDoTransform(color->transform, values, out, (cmsUInt32Number)count);
}

// The square of a 16-bit fraction.
static inline float squared(float root) {
    return root * (root * (1 / (65535.0F * 65535.0F)));
}

static void resample_lights(const wtex_color *color, const void *in, wtex_light *out,
                            size_t count) {
    uint16_t roots[BLOCK][3];
    cmsDoTransform(color->resampled, in, roots, (cmsUInt32Number)count);
    for (size_t i = 0; i < count; i++)
        out[i] = sum(scaled(color->wide[0], squared(roots[i][0])),
                     scaled(color->wide[1], squared(roots[i][1])),
                     scaled(color->wide[2], squared(roots[i][2])));
}

// ---- Light to the result. Negative light takes the mirrored curve.

static void store_halves(const wtex_color *color, const wtex_light *lights, const uint8_t *in,
                         uint16_t *out, size_t count) {
    const uint16_t *halves = color->halves;
    size_t colors = color->to.colors, step = colors + color->to.alpha;
    int32_t steps[BLOCK * 4], signs[BLOCK * 4];
    // One flat loop with masks for its conditions, which compilers vectorise well.
    for (size_t i = 0; i < count * 4; i++) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)lights + i * sizeof bits, sizeof bits);
        // The nearest step, kept within the table, as infinities and NaNs are too.
        uint32_t nearest = ((bits & INT32_MAX) + (1 << (STEP_SHIFT - 1))) >> STEP_SHIFT;
        int32_t at = (int32_t)nearest - FIRST_STEP, lit = -(at > 0), over = -(at >= STEPS);
        steps[i] = (at & lit & ~over) | (over & (STEPS - 1));
        signs[i] = (int32_t)(bits >> 16) & 0x8000 & lit;
    }
    // NOLINTBEGIN(clang-analyzer-core.uninitialized.ArraySubscript): it supposes count * 4 is odd
    if (colors == 1)
        for (size_t i = 0; i < count; i++)
            out[i * step] = (uint16_t)(halves[steps[4 * i + 1]] | signs[4 * i + 1]);
    else
        for (size_t i = 0; i < count; i++) {
            out[i * step] = (uint16_t)(halves[steps[4 * i]] | signs[4 * i]);
            out[i * step + 1] = (uint16_t)(halves[steps[4 * i + 1]] | signs[4 * i + 1]);
            out[i * step + 2] = (uint16_t)(halves[steps[4 * i + 2]] | signs[4 * i + 2]);
        }
    // NOLINTEND(clang-analyzer-core.uninitialized.ArraySubscript)
    if (color->to.alpha)
        for (size_t i = colors; i < count * step; i += step)
            out[i] = halves[STEPS + in[i]];
}

static void store_floats(const wtex_color *color, const wtex_light *lights, const uint16_t *in,
                         float *out, size_t count) {
    size_t colors = color->to.colors, step = colors + color->to.alpha;
    for (size_t i = 0; i < count; i++, in += step, out += step) {
        for (size_t c = 0; c < colors; c++) {
            float light = lights[i].rgb[colors == 1 ? 1 : c], size = fabsf(light);
            out[c] = copysignf(wtex_color_encode(size < MAX_LIGHT ? size : MAX_LIGHT), light);
        }
        if (color->to.alpha)
            out[colors] = (float)in[colors] / 65535;
    }
}

// CMYK with no profile: black ink dims the light that each other ink leaves.
static void convert_plain_ink(const wtex_color *color, const uint8_t *in, uint8_t *out,
                              size_t count) {
    unsigned flip = color->ink_inverted ? 0 : 255;
    for (size_t i = 0; i < count; i++, in += 4, out += 3) {
        unsigned k = in[3] ^ flip;
        out[0] = (uint8_t)((in[0] ^ flip) * k / 255);
        out[1] = (uint8_t)((in[1] ^ flip) * k / 255);
        out[2] = (uint8_t)((in[2] ^ flip) * k / 255);
    }
}

// OpenEXRCore 3.1 could widen half floats itself, but swaps channels as it does so.
static inline float float_at(const void *in, size_t i, bool half) {
    if (!half)
        return ((const float *)in)[i];
    uint32_t code = ((const uint16_t *)in)[i], bits = (code & 0x8000) << 16 | (code & 0x7FFF) << 13;
    if ((code & 0x7C00) == 0x7C00) // an infinity or a NaN
        bits |= 0x7F800000;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F; // the difference of the exponents' biases
}

static void mix_primaries(const wtex_color *color, const void *in, float *out, size_t count) {
    size_t step = 3 + color->from.alpha;
    bool half = color->from.type == WTEX_CHANNEL_FLOAT16;
    for (size_t i = 0; i < count * step; i += step) {
        wtex_light light = sum(scaled(color->wide[0], float_at(in, i, half)),
                               scaled(color->wide[1], float_at(in, i + 1, half)),
                               scaled(color->wide[2], float_at(in, i + 2, half)));
        memcpy(out + i, light.rgb, 3 * sizeof *out);
        if (color->from.alpha)
            out[i + 3] = float_at(in, i + 3, half);
    }
}

void wtex_color_convert(const wtex_color *color, const void *in, void *out, size_t count) {
    if (color->mixes) {
        mix_primaries(color, in, out, count);
        return;
    }
    if (!color->transform) {
        convert_plain_ink(color, in, out, count);
        return;
    }
    if (color->greys) {
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)out)[i] = color->greys[((const uint8_t *)in)[i]];
        return;
    }
    bool deep = color->from.type == WTEX_CHANNEL_UNORM16;
    for (size_t done = 0; done < count; done += BLOCK) {
        const void *from = (const uint8_t *)in + done * wtex_layout_bytes(color->from);
        void *to = (uint8_t *)out + done * wtex_layout_bytes(color->to);
        size_t part = count - done < BLOCK ? count - done : BLOCK;
        wtex_light lights[BLOCK];
        if (color->resampled)
            resample_lights(color, from, lights, part);
        else if (!color->lights)
            transform_lights(color, from, lights, part, deep);
        else if (deep)
            add_lights(color, from, lights, part, true);
        else
            add_lights(color, from, lights, part, false);
        if (deep)
            store_floats(color, lights, from, to, part);
        else
            store_halves(color, lights, from, to, part);
    }
}
