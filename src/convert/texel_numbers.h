// The encodings of one number, and the sRGB curve. Both C and GLSL include this, after their lanes.
//
// Each side must get the same bits, so the maths uses only what Vulkan defines exactly: integer
// operations, bit casts, and adding and multiplying floats that are finite and not subnormal. A
// float therefore travels as its bits, and is compared and clamped as an integer.
//
// Parameters are const because glslang then passes them by value, which makes the SPIR-V smaller.
#ifndef WTEX_TEXEL_NUMBERS_H
#define WTEX_TEXEL_NUMBERS_H

#include "convert/texel_params.h"

#define FLOAT_SIGN 0x80000000U
#define FLOAT_MAGNITUDE 0x7FFFFFFFU
#define FLOAT_INFINITY 0x7F800000U
#define FLOAT_LARGEST 0x7F7FFFFFU
#define FLOAT_SMALLEST 0x01000000U // 2^-125: what is above it was not rounded up from a subnormal
#define FLOAT_ONE 0x3F800000U
#define FLOAT_POWER(exponent) ((127U + (exponent)) << 23U)
#define FLOAT_INVERSE_POWER(exponent) ((127U - (exponent)) << 23U)

// ---- Normalised integers

// code / (2^n - 1). A shader may divide roughly, so this multiplies by the reciprocal in two parts:
// `high` is 2^-n and `low` is the rest. The sum rounds as an exact division would.
LANE_FN lane_u from_unorm(const lane_u code, const float high, const float low) {
    lane_f number = to_float(code);
    EXACT lane_f value = number * high + number * low;
    return bits_of(value);
}

LANE_FN lane_u from_unorm8(const lane_u code) {
    return from_unorm(code, 0.00390625F, 1.53186284e-05F);
}

LANE_FN lane_u from_unorm16(const lane_u code) {
    return from_unorm(code, 1.52587890625e-05F, 2.32834196e-10F);
}

// Clamps to 0..1. NaN becomes 0.
LANE_FN lane_u saturated(const lane_u value) {
    return pick(is_less(splat(FLOAT_INFINITY), value), splat(0U), least(value, splat(FLOAT_ONE)));
}

// The nearest code from 0 to `top`.
LANE_FN lane_u to_unorm(const lane_u value, const float top) {
    EXACT lane_f scaled = float_of(saturated(value)) * top + 0.5F;
    return truncated(scaled);
}

// ---- Small floats: five bits of exponent and `width` bits of mantissa, with no sign

LANE_FN lane_u from_small_float(const lane_u code, const uint32_t width) {
    lane_u moved = code << (23U - width);
    lane_u normal =
        pick(is_less(moved, splat(31U << 23U)), moved + (112U << 23U), moved | FLOAT_INFINITY);
    EXACT lane_f subnormal = to_float(code) * float_of(splat(FLOAT_INVERSE_POWER(14U + width)));
    return pick(is_less(moved, splat(1U << 23U)), bits_of(subnormal), normal);
}

// The largest finite small float, as a float.
#define SMALL_FLOAT_LARGEST(width) (FLOAT_POWER(16U) - (1U << (23U - (width))))

// Rounds to nearest, ties to even. What is finite stays finite, and a NaN stays one.
LANE_FN lane_u to_small_float(const lane_u magnitude, const uint32_t width) {
    uint32_t dropped = 23U - width;
    lane_u held = least(magnitude, splat(SMALL_FLOAT_LARGEST(width)));
    lane_u carry = ((held >> dropped) & 1U) + ((1U << (dropped - 1U)) - 1U);
    lane_u normal = (held - (112U << 23U) + carry) >> dropped;
    // Adding a number whose last place is the subnormals' step does their rounding.
    lane_u anchor = splat(FLOAT_INVERSE_POWER(14U) + (dropped << 23U));
    EXACT lane_f sum = float_of(held) + float_of(anchor);
    lane_u finite =
        pick(is_less(held, splat(FLOAT_INVERSE_POWER(14U))), bits_of(sum) - anchor, normal);
    lane_u payload =
        greatest((magnitude & 0x7FFFFFU) >> dropped, least(magnitude & 0x7FFFFFU, splat(1U)));
    return pick(is_less(magnitude, splat(FLOAT_INFINITY)), finite, payload | (31U << width));
}

// The same for a float of either sign. Negative numbers become 0.
LANE_FN lane_u to_unsigned_float(const lane_u value, const uint32_t width) {
    lane_mask keep = is_less(splat(FLOAT_INFINITY), value ^ FLOAT_SIGN);
    return to_small_float(pick(keep, value & FLOAT_MAGNITUDE, splat(0U)), width);
}

LANE_FN lane_u from_half(const lane_u code) {
    return from_small_float(code & 0x7FFFU, 10U) | ((code & 0x8000U) << 16U);
}

LANE_FN lane_u to_half(const lane_u value) {
    return to_small_float(value & FLOAT_MAGNITUDE, 10U) | ((value >> 16U) & 0x8000U);
}

// ---- Arithmetic

// Makes any float fit for arithmetic: NaN and magnitudes below `smallest` become +0, and those
// above `largest` become that.
LANE_FN lane_u tamed(const lane_u value, const uint32_t smallest, const uint32_t largest) {
    lane_u magnitude = value & FLOAT_MAGNITUDE;
    lane_u held = least(magnitude, splat(largest)) | (value & FLOAT_SIGN);
    return pick(is_less(splat(FLOAT_INFINITY - smallest), magnitude - smallest), splat(0U), held);
}

// 1 / value, for magnitudes from 2^-100 to 2^100: a guess from the bits, then Newton's method.
LANE_FN EXACT lane_f reciprocal(const lane_u value) {
    lane_f x = float_of(value);
    EXACT lane_f y = float_of(0x7EF311C7U - value);
    y = y * (2.0F - x * y);
    y = y * (2.0F - x * y);
    return y + y * (1.0F - x * y);
}

// The two directions of the sRGB curve, mirrored for negative numbers. They keep 0 and 1 exactly.
//
// Both raise x to a power p / n. Dividing x's bits by -n gives y, roughly x^(-1/n), so that
// t = x y^n is near 1. The power is then whole powers of x and y times one of t, which comes from
// the polynomial in t - 1 that matches it at the Chebyshev nodes of t's range.

// For magnitudes up to 2^48. x^(12/5) = x^3 y^3 t^(-3/5), with t from 0.82 to 1.14.
LANE_FN lane_u srgb_to_linear(const lane_u value) {
    lane_u magnitude = value & FLOAT_MAGNITUDE;
    EXACT lane_f x = float_of(magnitude) * 0.947867299F + 0.0521327014F;
    lane_f y = float_of(0x4C2A5000U - (bits_of(x) >> 16U) * 13107U);
    EXACT lane_f y2 = y * y;
    EXACT lane_f xy3 = x * y * y2;
    EXACT lane_f t = xy3 * y2 - 1.0F;
    EXACT lane_f t2 = t * t;
    EXACT lane_f high =
        (t * -0.398151785F + 0.384192973F) * t2 + (t * -0.414948553F + 0.479920536F);
    EXACT lane_f p = high * t2 + (t * -0.600004196F + 1.00000012F);
    EXACT lane_f curve = x * x * xy3 * p;
    EXACT lane_f line = float_of(magnitude) * 0.0773993808F;
    lane_mask dark = is_less(magnitude, bits_of(splat_f(0.04045F)));
    return pick(dark, bits_of(line), bits_of(curve)) | (value & FLOAT_SIGN);
}

// For magnitudes up to 2^118. x^(5/12) = x y^7 t^(-7/12), with t from 0.62 to 1.30. The polynomial
// includes the curve's factor of 1.055.
LANE_FN lane_u linear_to_srgb(const lane_u value) {
    lane_u magnitude = value & FLOAT_MAGNITUDE;
    lane_f x = float_of(magnitude);
    lane_f y = float_of(0x44C29000U - (magnitude >> 16U) * 5461U);
    EXACT lane_f y2 = y * y;
    EXACT lane_f y5 = y2 * y2 * y;
    EXACT lane_f xy7 = x * y2 * y5;
    EXACT lane_f t = xy7 * y5 - 1.0F;
    EXACT lane_f t2 = t * t;
    EXACT lane_f high =
        (t * -0.515608191F + 0.383003205F) * t2 + (t * -0.315957934F + 0.371626854F);
    EXACT lane_f low = (t * -0.420732409F + 0.487301499F) * t2 + (t * -0.615404189F + 1.05499947F);
    EXACT lane_f p = high * (t2 * t2) + low;
    EXACT lane_f curve = xy7 * p - 0.0549999475F; // 1.055F - 1, so that white is exactly 1
    EXACT lane_f line = x * 12.92F;
    lane_mask dark = is_less(magnitude, bits_of(splat_f(0.0031308F)));
    return pick(dark, bits_of(line), bits_of(curve)) | (value & FLOAT_SIGN);
}

#endif
