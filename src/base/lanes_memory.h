// lanes.h's loads and stores, for the vectors of lanes_vector.h. No pointer needs alignment.
#ifndef WTEX_BASE_LANES_MEMORY_H
#define WTEX_BASE_LANES_MEMORY_H

#include "base/lanes_vector.h"

// The vector whose lane i is lane index(i, n) of `a` and `b`, laid end to end.
#ifdef __clang__
#define SHUFFLE(a, b, index, n) __builtin_shufflevector(a, b, EACH_LANE(index, n))
#else
#define SHUFFLE(a, b, index, n) __builtin_shuffle(a, b, (lane_u){EACH_LANE(index, n)})
#endif
#define LANE_ZIP(i, half) ((half)*LANES / 2 + (i) / 2 + (i) % 2 * LANES)

LANE_FN lane_u load_words(const void *from) {
    lane_u words;
    memcpy(&words, from, sizeof words);
    return words;
}

// LANES numbers of one byte each, and of two.
LANE_FN lane_u load_bytes(const uint8_t *from) {
#if LANES == 16
    return (lane_u)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
#elif LANES == 8
    return (lane_u)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
#else
    return (lane_u){from[0], from[1], from[2], from[3]};
#endif
}

LANE_FN lane_u load_shorts(const uint8_t *from) {
    lane_u16 shorts;
    memcpy(&shorts, from, sizeof shorts);
#if LANES > 4
    return (lane_u)INTRINSIC(cvtepu16_epi32)((native_narrow)shorts);
#else
    return __builtin_convertvector(shorts, lane_u);
#endif
}

LANE_FN uint32_t load_word(const uint8_t *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

// Lane i is the four bytes at from + i * stride. `stride` is at most 16.
LANE_FN lane_u load_strided(const uint8_t *from, uint32_t stride) {
    if (stride == 4)
        return load_words(from);
#if LANES > 4
    lane_u lane = lane_numbers();
#endif
#if LANES == 16
    __m512i index = (__m512i)(lane * (stride * 0x01010101U) + 0x03020100U);
    __m512i first = _mm512_loadu_si512(from);
    if (stride < 4)
        return (lane_u)_mm512_permutexvar_epi8(index, first);
    __m512i low = _mm512_permutex2var_epi8(first, index, _mm512_loadu_si512(from + 64));
    if (stride <= 8)
        return (lane_u)low;
    __m512i high = _mm512_permutex2var_epi8(_mm512_loadu_si512(from + 128), index,
                                            _mm512_loadu_si512(from + 192));
    return (lane_u)_mm512_mask_blend_epi8(_mm512_movepi8_mask(index), low, high);
#else
#if LANES == 8
    if (stride < 4) {
        __m256i index = (__m256i)((lane & 3U) * (stride * 0x01010101U) + 0x03020100U);
        __m256i halves =
            _mm256_set_m128i(_mm_loadu_si128((const void *)(from + (size_t)4 * stride)),
                             _mm_loadu_si128((const void *)from));
        return (lane_u)_mm256_shuffle_epi8(halves, index);
    }
#endif
#define LANE_WORD(i, step) load_word(from + (size_t)(i) * (step))
    return (lane_u){EACH_LANE(LANE_WORD, stride)};
#endif
}

LANE_FN void store_words(void *to, lane_u words) {
    memcpy(to, &words, sizeof words);
}

// The low two bytes of each lane.
LANE_FN lane_u16 narrowed(lane_u words) {
#if LANES == 16
    return (lane_u16)_mm512_cvtepi32_epi16((__m512i)words);
#elif LANES == 8
    __m256i low = (__m256i)(words & 0xFFFFU);
    return (lane_u16)_mm_packus_epi32(_mm256_castsi256_si128(low),
                                      _mm256_extracti128_si256(low, 1));
#else
    return __builtin_convertvector(words, lane_u16);
#endif
}

// Stores the low `bytes` of each lane: 1, 2 or 4.
LANE_FN void store_low(uint8_t *to, lane_u words, uint32_t bytes) {
    if (bytes == 4) {
        store_words(to, words);
        return;
    }
    lane_u16 shorts = narrowed(words);
    if (bytes == 2) {
        memcpy(to, &shorts, sizeof shorts);
        return;
    }
    lane_u8 low = __builtin_convertvector(shorts, lane_u8);
    memcpy(to, &low, sizeof low);
}

// Stores a[0], b[0], a[1], b[1] and so on.
LANE_FN void store_pairs(uint8_t *to, lane_u a, lane_u b) {
    store_words(to, SHUFFLE(a, b, LANE_ZIP, 0));
    store_words(to + sizeof a, SHUFFLE(a, b, LANE_ZIP, 1));
}

// The same for three and for four vectors.
#define LANE_OF_THREE(i, n) (((n)*LANES + (i)) / 3)
#define LANE_FIRST_TWO(i, n) (LANE_OF_THREE(i, n) + (((n)*LANES + (i)) % 3 == 1) * LANES)
#define LANE_THIRD(i, n) (((n)*LANES + (i)) % 3 == 2 ? LANES + LANE_OF_THREE(i, n) : (i))
#define TRIPLES(a, b, c, n) SHUFFLE(SHUFFLE(a, b, LANE_FIRST_TWO, n), c, LANE_THIRD, n)
LANE_FN void store_triples(uint8_t *to, lane_u a, lane_u b, lane_u c) {
    store_words(to, TRIPLES(a, b, c, 0));
    store_words(to + sizeof a, TRIPLES(a, b, c, 1));
    store_words(to + 2 * sizeof a, TRIPLES(a, b, c, 2));
}

LANE_FN void store_quads(uint8_t *to, lane_u a, lane_u b, lane_u c, lane_u d) {
    store_pairs(to, SHUFFLE(a, c, LANE_ZIP, 0), SHUFFLE(b, d, LANE_ZIP, 0));
    store_pairs(to + 2 * sizeof a, SHUFFLE(a, c, LANE_ZIP, 1), SHUFFLE(b, d, LANE_ZIP, 1));
}

#endif
