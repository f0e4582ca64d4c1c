#include "backends/webgpu/loops.h"

#include <immintrin.h>
#include <string.h>

// Pixels converted at a time, so that the steps between stay in the first-level cache.
enum {
    RUN = 512
};

static void halves_to_floats(const uint16_t *halves, float *out, size_t count) {
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(out + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(halves + i))));
    for (; i < count; i++)
        out[i] = _cvtsh_ss(halves[i]);
}

static void floats_to_halves(const float *floats, uint16_t *out, size_t count) {
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm_storeu_si128((void *)(out + i), _mm256_cvtps_ph(_mm256_loadu_ps(floats + i), 0));
    for (; i < count; i++)
        out[i] = (uint16_t)_mm_extract_epi16(_mm_cvtps_ph(_mm_set_ss(floats[i]), 0), 0);
}

// Each channel is a half with no sign and fewer bits of mantissa.
static void decode_rg11b10(const uint32_t *words, float *out, size_t count) {
    uint16_t halves[RUN * 3];
    for (size_t done = 0; done < count; done += RUN) {
        size_t run = count - done < RUN ? count - done : RUN;
        for (size_t i = 0; i < run; i++) {
            uint32_t word = words[done + i];
            halves[i * 3] = (uint16_t)((word & 0x7FF) << 4);
            halves[i * 3 + 1] = (uint16_t)((word >> 11 & 0x7FF) << 4);
            halves[i * 3 + 2] = (uint16_t)(word >> 22 << 5);
        }
        halves_to_floats(halves, out + done * 3, run * 3);
    }
}

static float power_of_two(uint32_t biased_exponent) {
    uint32_t bits = biased_exponent << 23;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float at_least(float value, float least) {
    return value < least ? least : value;
}

void loops_decode(const bench_texel *texel, const void *restrict data, float *restrict out,
                  size_t count) {
    const uint32_t *words = data;
    size_t values = count * texel->channels;
    switch (texel->coding) {
    case BENCH_UNORM8:
        for (size_t i = 0; i < values; i++)
            out[i] = (float)((const uint8_t *)data)[i] / 255;
        break;
    case BENCH_UNORM16:
        for (size_t i = 0; i < values; i++)
            out[i] = (float)((const uint16_t *)data)[i] / 65535;
        break;
    case BENCH_SNORM8:
        for (size_t i = 0; i < values; i++)
            out[i] = at_least((float)((const int8_t *)data)[i] / 127, -1);
        break;
    case BENCH_SNORM16:
        for (size_t i = 0; i < values; i++)
            out[i] = at_least((float)((const int16_t *)data)[i] / 32767, -1);
        break;
    case BENCH_FLOAT16:
        halves_to_floats(data, out, values);
        break;
    case BENCH_FLOAT32:
        memcpy(out, data, values * sizeof *out);
        break;
    case BENCH_RGB10A2:
        for (size_t i = 0; i < count; i++)
            for (size_t c = 0; c < 4; c++)
                out[i * 4 + c] =
                    (float)(int)(words[i] >> 10 * c & 1023) / (c == 3 ? 3.0F : 1023.0F);
        break;
    case BENCH_RG11B10:
        decode_rg11b10(words, out, count);
        break;
    case BENCH_RGB9E5:
        for (size_t i = 0; i < count; i++)
            for (size_t c = 0; c < 3; c++)
                out[i * 3 + c] = (float)(int)(words[i] >> 9 * c & 511) *
                                 power_of_two((words[i] >> 27) + 127 - 24);
        break;
    }
}

static uint32_t quantise(float value, float most) {
    float low = at_least(value, 0);
    return (uint32_t)(int)((low < 1 ? low : 1) * most + 0.5F);
}

// Encodes at most RUN texels, in a format that an external image may be copied to.
static void encode(const bench_texel *texel, const float *restrict in, void *restrict out,
                   size_t count) {
    size_t values = count * texel->channels;
    uint32_t *words = out;
    if (texel->coding == BENCH_UNORM8) {
        for (size_t i = 0; i < values; i++)
            ((uint8_t *)out)[i] = (uint8_t)quantise(in[i], 255);
    } else if (texel->coding == BENCH_UNORM16) {
        for (size_t i = 0; i < values; i++)
            ((uint16_t *)out)[i] = (uint16_t)quantise(in[i], 65535);
    } else if (texel->coding == BENCH_FLOAT16) {
        floats_to_halves(in, out, values);
    } else if (texel->coding == BENCH_RGB10A2) {
        for (size_t i = 0; i < count; i++)
            words[i] = quantise(in[i * 4], 1023) | quantise(in[i * 4 + 1], 1023) << 10 |
                       quantise(in[i * 4 + 2], 1023) << 20 | quantise(in[i * 4 + 3], 3) << 30;
    } else if (texel->coding == BENCH_RG11B10) {
        static _Thread_local uint16_t halves[RUN * 3];
        floats_to_halves(in, halves, count * 3);
        for (size_t i = 0; i < count; i++)
            words[i] = (halves[i * 3] + 8U) >> 4 | (halves[i * 3 + 1] + 8U) >> 4 << 11 |
                       (halves[i * 3 + 2] + 16U) >> 5 << 22;
    } else {
        memcpy(out, in, values * sizeof *in);
    }
}

// Moves channels of `size` bytes into the texel's order. Inlined, so that `size` is a constant.
static inline __attribute__((always_inline)) void reorder_as(size_t size, const bench_texel *from,
                                                             const uint8_t *restrict in,
                                                             const bench_texel *to,
                                                             uint8_t *restrict out, size_t count) {
    static const uint32_t ones[] = {0xFF, 0xFFFF, 0x3C00, 0x3F800000};
    size_t out_step = to->channels * size;
    for (int c = 0; c < 4; c++) {
        if (to->index[c] < 0)
            continue;
        bool absent = from->index[c] < 0;
        const uint8_t *source =
            absent ? (const uint8_t *)&ones[from->coding] : in + (size_t)from->index[c] * size;
        size_t in_step = absent ? 0 : from->bytes;
        uint8_t *target = out + (size_t)to->index[c] * size;
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            memcpy(target + i * out_step, source + i * in_step, size);
    }
}

static void reorder(const bench_texel *from, const uint8_t *in, const bench_texel *to, void *out,
                    size_t count) {
    if (from->coding == BENCH_UNORM8)
        reorder_as(1, from, in, to, out, count);
    else if (from->coding == BENCH_FLOAT32)
        reorder_as(4, from, in, to, out, count);
    else
        reorder_as(2, from, in, to, out, count);
}

void loops_convert(const bench_texel *from, const uint8_t *pixels, const bench_texel *to,
                   uint8_t *out, size_t count) {
    bench_texel between = {from->coding, to->channels};
    bool in_order = from->channels == to->channels;
    for (int c = 0; c < 4; c++)
        in_order = in_order && (to->index[c] < 0 || to->index[c] == from->index[c]);

    float reordered[RUN * 4], floats[RUN * 4];
    for (size_t done = 0; done < count; done += RUN) {
        size_t run = count - done < RUN ? count - done : RUN;
        const uint8_t *in = pixels + done * from->bytes;
        uint8_t *target = out + done * to->bytes;
        if (from->coding != to->coding) {
            if (!in_order)
                reorder(from, in, to, reordered, run);
            loops_decode(&between, in_order ? (const void *)in : reordered, floats, run);
            encode(to, floats, target, run);
        } else if (in_order) {
            memcpy(target, in, run * to->bytes);
        } else {
            reorder(from, in, to, target, run);
        }
    }
}
