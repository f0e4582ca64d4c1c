// lanes.h's arithmetic, in the vector types of gcc and clang.
#ifndef WTEX_BASE_LANES_VECTOR_H
#define WTEX_BASE_LANES_VECTOR_H

#if LANES > 4
#include <immintrin.h>
#endif

// clang-cl's <immintrin.h> leaves out what the command line has not enabled. The order matters.
#if LANES > 4 && defined(_MSC_VER)
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vbmiintrin.h>
// clang-format on
#endif

// EACH_LANE(f, n) is the list f(0, n), f(1, n), ... with one item for each lane.
#define FOUR_LANES(f, i, n) f((i), n), f((i) + 1, n), f((i) + 2, n), f((i) + 3, n)
#define EIGHT_LANES(f, i, n) FOUR_LANES(f, i, n), FOUR_LANES(f, (i) + 4, n)
#if LANES == 16
#define LANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")))
#define EACH_LANE(f, n) EIGHT_LANES(f, 0, n), EIGHT_LANES(f, 8, n)
#define INTRINSIC(name) _mm512_##name
typedef __m512i native_u;
typedef __m256i native_narrow;
#elif LANES == 8
#define LANE_TARGET WTEX_AVX2_TARGET
#define EACH_LANE(f, n) EIGHT_LANES(f, 0, n)
#define INTRINSIC(name) _mm256_##name
typedef __m256i native_u;
typedef __m128i native_narrow;
#else
#define LANE_TARGET
#define EACH_LANE(f, n) FOUR_LANES(f, 0, n)
#endif

typedef uint32_t lane_u __attribute__((vector_size(LANES * 4)));
typedef int32_t lane_i __attribute__((vector_size(LANES * 4)));
typedef float lane_f __attribute__((vector_size(LANES * 4)));

typedef uint16_t lane_u16 __attribute__((vector_size(LANES * 2)));
typedef uint8_t lane_u8 __attribute__((vector_size(LANES)));
#if LANES == 16
typedef __mmask16 lane_mask;
#else
typedef lane_i lane_mask;
#endif

#define LANE_FN static inline __attribute__((always_inline, unused)) LANE_TARGET

#define LANE_SAME(i, n) (n)
#define LANE_NUMBER(i, n) (i)

LANE_FN lane_u splat(uint32_t number) {
    return (lane_u){EACH_LANE(LANE_SAME, number)};
}

LANE_FN lane_f splat_f(float number) {
    return (lane_f){EACH_LANE(LANE_SAME, number)};
}

LANE_FN lane_u lane_numbers(void) {
    return (lane_u){EACH_LANE(LANE_NUMBER, 0)};
}

LANE_FN lane_u bits_of(lane_f number) {
    return (lane_u)number;
}

LANE_FN lane_f float_of(lane_u bits) {
    return (lane_f)bits;
}

// Both conversions are for numbers from 0 to 2^24.
LANE_FN lane_f to_float(lane_u number) {
    return __builtin_convertvector((lane_i)number, lane_f);
}

LANE_FN lane_u truncated(lane_f number) {
    return (lane_u) __builtin_convertvector(number, lane_i);
}

#if LANES == 16
LANE_FN lane_mask is_less(lane_u a, lane_u b) {
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

LANE_FN lane_mask is_same(lane_u a, lane_u b) {
    return _mm512_cmpeq_epu32_mask((__m512i)a, (__m512i)b);
}

LANE_FN lane_u pick(lane_mask mask, lane_u yes, lane_u no) {
    return (lane_u)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}
#else
LANE_FN lane_mask is_less(lane_u a, lane_u b) {
    return a < b;
}

LANE_FN lane_mask is_same(lane_u a, lane_u b) {
    return a == b;
}

LANE_FN lane_u pick(lane_mask mask, lane_u yes, lane_u no) {
    return ((lane_u)mask & yes) | (~(lane_u)mask & no);
}
#endif

LANE_FN lane_u least(lane_u a, lane_u b) {
#if LANES > 4
    return (lane_u)INTRINSIC(min_epu32)((native_u)a, (native_u)b);
#else
    return pick(a < b, a, b);
#endif
}

LANE_FN lane_u greatest(lane_u a, lane_u b) {
#if LANES > 4
    return (lane_u)INTRINSIC(max_epu32)((native_u)a, (native_u)b);
#else
    return pick(a > b, a, b);
#endif
}

#endif
