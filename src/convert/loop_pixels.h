// Loads runs of pixels. Included once for each instruction set.
#ifndef WTEX_LOOP_PIXELS_H
#define WTEX_LOOP_PIXELS_H

#include "convert/loop_store.h"

STAGE void load_pixels(Run *run) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t bytes = layout_bytes(source);
    for (size_t i = 0, n = run->vectors; i < n; i++, from += (size_t)bytes * LANES) {
        Texel words = texel_of(load_strided(from, bytes), splat(0), splat(0), splat(0));
        if (bytes > 4)
            words.g = load_strided(from + 4, bytes);
        if (bytes > 8)
            words.b = load_strided(from + 8, bytes);
        if (bytes > 12)
            words.a = load_strided(from + 12, bytes);
        run->colors[i] = unpack_pixel(words, source);
    }
}

// ---- Quicker ways for 8-bit pixels

// The word that starts with each pixel, from pixel `i`.
LANE_FN lane_u load_codes(const uint8_t *from, size_t i, uint32_t source) {
    uint32_t bytes = layout_bytes(source);
    if (bytes > 4)
        __builtin_unreachable();
    return load_strided(from + i * bytes, bytes);
}

STAGE void convert_in_codes(Run *run, uint8_t *to) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t target = run->params.target;
    uint32_t steps = run->params.steps;
    uint32_t bytes = layout_bytes(target);
    for (size_t i = 0, n = (size_t)run->vectors * LANES; i < n; i += LANES)
        store_low(to + i * bytes, convert_codes(load_codes(from, i, source), source, target, steps),
                  bytes);
}

// The linear light of each 8-bit code, by the shared maths. AVX-512 looks up bytes, so for it the
// table is four of them, one for each byte of a float.
STAGE void fill_table(Run *run) {
    for (uint32_t i = 0; i < 256; i += LANES) {
        lane_u light = srgb_to_linear(from_unorm8((lane_u){EACH_LANE(LANE_NUMBER, 0)} + i));
#if LANES == 16
        for (size_t byte = 0; byte < 4; byte++, light >>= 8)
            store_low((uint8_t *)run->table + byte * 256 + i, light, 1);
#else
        store_words(run->table + i, light);
#endif
    }
}

#if LANES == 16
LANE_FN __m512i look_up_bytes(const uint32_t *table, __m512i codes) {
    __m512i low =
        _mm512_permutex2var_epi8(_mm512_loadu_si512(table), codes, _mm512_loadu_si512(table + 16));
    __m512i high = _mm512_permutex2var_epi8(_mm512_loadu_si512(table + 32), codes,
                                            _mm512_loadu_si512(table + 48));
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(codes), low, high);
}
#endif

// The table's entries for the three low bytes of each lane, and the fourth as alpha.
LANE_FN Texel look_up(const uint32_t *table, lane_u word) {
    lane_u alpha = from_unorm8(word >> 24U);
#if LANES == 16
    __m512i codes = transposed((__m512i)word);
    __m512i b0 = look_up_bytes(table, codes);
    __m512i b1 = look_up_bytes(table + 64, codes);
    __m512i b2 = look_up_bytes(table + 128, codes);
    __m512i b3 = look_up_bytes(table + 192, codes);
    __m512i low = _mm512_unpacklo_epi8(b0, b1);
    __m512i high = _mm512_unpacklo_epi8(b2, b3);
    __m512i third =
        _mm512_unpacklo_epi16(_mm512_unpackhi_epi8(b0, b1), _mm512_unpackhi_epi8(b2, b3));
    return texel_of((lane_u)_mm512_unpacklo_epi16(low, high),
                    (lane_u)_mm512_unpackhi_epi16(low, high), (lane_u)third, alpha);
#else
    uint8_t codes[LANES * 4];
    store_words(codes, word);
    __asm__("" : "+m"(codes)); // loading the bytes back is quicker than extracting them
#define LANE_ENTRY(i, channel) table[codes[(i)*4 + (channel)]]
    return texel_of((lane_u){EACH_LANE(LANE_ENTRY, 0)}, (lane_u){EACH_LANE(LANE_ENTRY, 1)},
                    (lane_u){EACH_LANE(LANE_ENTRY, 2)}, alpha);
#endif
}

// load_pixels and steps_before, where the first step is the change of gamut.
STAGE void load_through_table(Run *run) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    Gamut gamut = run->params.gamut;
    for (size_t i = 0, n = run->vectors; i < n; i++) {
        lane_u word = fill_codes(load_codes(from, i * LANES, source), source);
        run->colors[i] = mix_primaries(reordered(look_up(run->table, word), source), gamut);
    }
}

#endif
