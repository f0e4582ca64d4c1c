// lanes.h in plain C11: a vector of one lane is a number. No pointer needs alignment, and memory is
// little-endian.
#ifndef WTEX_BASE_LANES_SCALAR_H
#define WTEX_BASE_LANES_SCALAR_H

typedef uint32_t lane_u;
typedef float lane_f;
typedef bool lane_mask;

#define LANE_TARGET
#ifdef _MSC_VER
#define LANE_FN static __forceinline
#else
#define LANE_FN static inline
#endif

// ---- Arithmetic

// The same number in every lane.
LANE_FN lane_u splat(uint32_t number) {
    return number;
}

LANE_FN lane_f splat_f(float number) {
    return number;
}

// 0 in the first lane, 1 in the next, and so on.
LANE_FN lane_u lane_numbers(void) {
    return 0;
}

// The same bits as the other type.
LANE_FN lane_u bits_of(lane_f number) {
    lane_u bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

LANE_FN lane_f float_of(lane_u bits) {
    lane_f number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// The same value as the other type, for numbers from 0 to 2^24.
LANE_FN lane_f to_float(lane_u number) {
    return (float)(int32_t)number;
}

LANE_FN lane_u truncated(lane_f number) {
    return (uint32_t)(int32_t)number;
}

LANE_FN lane_mask is_less(lane_u a, lane_u b) {
    return a < b;
}

LANE_FN lane_mask is_same(lane_u a, lane_u b) {
    return a == b;
}

LANE_FN lane_u pick(lane_mask mask, lane_u yes, lane_u no) {
    return mask ? yes : no;
}

LANE_FN lane_u least(lane_u a, lane_u b) {
    return a < b ? a : b;
}

LANE_FN lane_u greatest(lane_u a, lane_u b) {
    return a > b ? a : b;
}

// ---- Memory

// LANES numbers of four bytes each, of two, and of one.
LANE_FN lane_u load_words(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

LANE_FN lane_u load_shorts(const uint8_t *from) {
    return (uint32_t)from[0] | (uint32_t)from[1] << 8U;
}

LANE_FN lane_u load_bytes(const uint8_t *from) {
    return *from;
}

// Lane i is the four bytes at from + i * stride. `stride` is at most 16.
LANE_FN lane_u load_strided(const uint8_t *from, uint32_t stride) {
    (void)stride;
    return load_words(from);
}

LANE_FN void store_words(void *to, lane_u words) {
    memcpy(to, &words, sizeof words);
}

// Stores the low `bytes` of each lane: 1, 2 or 4.
LANE_FN void store_low(uint8_t *to, lane_u words, uint32_t bytes) {
    if (bytes == 4)
        store_words(to, words);
    else if (bytes == 2)
        memcpy(to, &words, 2);
    else
        *to = (uint8_t)words;
}

// Store the first lane of each vector in turn, then the second of each, and so on.
LANE_FN void store_pairs(uint8_t *to, lane_u a, lane_u b) {
    store_words(to, a);
    store_words(to + 4, b);
}

LANE_FN void store_triples(uint8_t *to, lane_u a, lane_u b, lane_u c) {
    store_pairs(to, a, b);
    store_words(to + 8, c);
}

LANE_FN void store_quads(uint8_t *to, lane_u a, lane_u b, lane_u c, lane_u d) {
    store_pairs(to, a, b);
    store_pairs(to + 8, c, d);
}

#endif
