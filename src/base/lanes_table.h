// A table of 256 words, in which each lane looks up its own entries.
#ifndef WTEX_BASE_LANES_TABLE_H
#define WTEX_BASE_LANES_TABLE_H

#include "base/lanes_avx.h"

// AVX-512 looks up bytes, so for it this is four tables, one for each byte of the entries.
typedef struct lane_table {
    uint32_t words[256];
} lane_table;

typedef struct lane_entries {
    lane_u first, second, third;
} lane_entries;

// Sets LANES entries, from entry `first`.
LANE_FN void set_entries(lane_table *table, size_t first, lane_u entries) {
#if LANES == 16
    for (size_t byte = 0; byte < 4; byte++, entries >>= 8)
        store_low((uint8_t *)table->words + byte * 256 + first, entries, 1);
#else
    store_words(table->words + first, entries);
#endif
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

// The entries that the three low bytes of each lane name.
LANE_FN lane_entries look_up(const lane_table *table, lane_u word) {
    const uint32_t *words = table->words;
#if LANES == 16
    __m512i codes = transposed((__m512i)word);
    __m512i b0 = look_up_bytes(words, codes);
    __m512i b1 = look_up_bytes(words + 64, codes);
    __m512i b2 = look_up_bytes(words + 128, codes);
    __m512i b3 = look_up_bytes(words + 192, codes);
    __m512i low = _mm512_unpacklo_epi8(b0, b1);
    __m512i high = _mm512_unpacklo_epi8(b2, b3);
    __m512i third =
        _mm512_unpacklo_epi16(_mm512_unpackhi_epi8(b0, b1), _mm512_unpackhi_epi8(b2, b3));
    return (lane_entries){(lane_u)_mm512_unpacklo_epi16(low, high),
                          (lane_u)_mm512_unpackhi_epi16(low, high), (lane_u)third};
#elif LANES > 1
    uint8_t codes[LANES * 4];
    store_words(codes, word);
    __asm__("" : "+m"(codes)); // loading the bytes back is quicker than extracting them
#define LANE_ENTRY(i, byte) words[codes[(i)*4 + (byte)]]
    return (lane_entries){
        {EACH_LANE(LANE_ENTRY, 0)}, {EACH_LANE(LANE_ENTRY, 1)}, {EACH_LANE(LANE_ENTRY, 2)}};
#else
    return (lane_entries){words[word & 0xFFU], words[word >> 8U & 0xFFU],
                          words[word >> 16U & 0xFFU]};
#endif
}

#endif
