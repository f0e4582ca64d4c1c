// The curves of high dynamic range: PQ and HLG from ITU-R BT.2100, and the tone curve. Both C and
// GLSL include this, under the rules of texel_numbers.h. Light is linear, and 1 is the white of
// ordinary images, which ITU-R BT.2408 puts at 203 nits.
#ifndef WTEX_TEXEL_HDR_H
#define WTEX_TEXEL_HDR_H

#include "convert/texel_numbers.h"

// ---- Logarithms and powers. Each polynomial matches its function at the Chebyshev nodes.

// log2(1 + x), for 1 + x within a factor of the root of 2 from 1.
LANE_FN EXACT lane_f log2_near_one(const lane_f x) {
    EXACT lane_f x2 = x * x;
    EXACT lane_f high = (x * -0.14275974F + 0.232652575F) * x2 + (x * -0.249271825F + 0.287288874F);
    EXACT lane_f low = (x * -0.360225171F + 0.480916709F) * x2 + (x * -0.721352935F + 1.44269502F);
    return (high * (x2 * x2) + low) * x;
}

// For a positive number. The sum carries into the exponent if the mantissa is above the root of 2.
LANE_FN EXACT lane_f log2_of(const lane_u value) {
    lane_u exponent = (value + (FLOAT_ONE - 0x3F3504F3U)) >> 23U;
    EXACT lane_f rest = float_of(value + FLOAT_ONE - (exponent << 23U)) - 1.0F;
    return (to_float(exponent) - 127.0F) + log2_near_one(rest);
}

// 2^x - 1, for x from -1/2 to 1/2.
LANE_FN EXACT lane_f exp2_less_one(const lane_f x) {
    EXACT lane_f x2 = x * x;
    EXACT lane_f high =
        (x * 0.000154531634F + 0.00133908633F) * x2 + (x * 0.00961808302F + 0.0555035695F);
    return (high * x2 + (x * 0.240226507F + 0.693147182F)) * x;
}

// For x from -120 to 120.
LANE_FN EXACT lane_f exp2_of(const lane_f x) {
    EXACT lane_f raised = x + 127.5F;
    lane_u exponent = truncated(raised);
    EXACT lane_f rest = x - (to_float(exponent) - 127.0F);
    return (exp2_less_one(rest) + 1.0F) * float_of(exponent << 23U);
}

// ---- PQ

#define PQ_STOPS 5.62237646F // from white to its top, 10,000 nits
#define PQ_WHITE 0.58068888F // the signal of white

// The signal is clamped to 0..1. The curve reaches black just below 2^-20.
LANE_FN lane_u pq_to_light(const lane_u value) {
    lane_u signal = saturated(value);
    lane_u darkest = splat(FLOAT_INVERSE_POWER(20U));
    EXACT lane_f stops = log2_of(greatest(signal, darkest)) * 0.0126833135F; // 1 / m2
    EXACT lane_f root = exp2_less_one(stops);
    EXACT lane_f below = PQ_K - root * PQ_C3;
    EXACT lane_f ratio = (PQ_K + root) * reciprocal(bits_of(below));
    EXACT lane_f power = log2_of(bits_of(ratio)) * 6.27739464F + PQ_STOPS; // 1 / m1
    return pick(is_less(signal, darkest), splat(0U), bits_of(exp2_of(power)));
}

// For light from 2^-4 to 2^8.
LANE_FN EXACT lane_f light_to_pq(const lane_u light) {
    EXACT lane_f stops = (log2_of(light) - PQ_STOPS) * PQ_M1;
    EXACT lane_f root = exp2_of(stops);
    EXACT lane_f below = root * PQ_C3 + 1.0F;
    EXACT lane_f ratio = (root - 1.0F) * PQ_K * reciprocal(bits_of(below));
    EXACT lane_f power = log2_near_one(ratio) * PQ_M2;
    return exp2_of(power);
}

// ---- HLG

// The light that the camera saw, from 0 to 1. The signal is clamped to 0..1.
LANE_FN lane_u hlg_to_scene(const lane_u value) {
    lane_u signal = tamed(saturated(value), FLOAT_INVERSE_POWER(24U), FLOAT_ONE);
    lane_f x = float_of(signal);
    EXACT lane_f dark = x * x * 0.333333333F;
    EXACT lane_f power = (x - 0.55991073F) * 8.06728566F;
    EXACT lane_f bright = (exp2_of(power) + 0.28466892F) * 0.0833333333F;
    return pick(is_less(signal, splat(FLOAT_INVERSE_POWER(1U))), bits_of(dark), bits_of(bright));
}

// The factor from a scene's light to that of HLG's reference display, which has 1,000 nits and
// raises luminance to the power 1.2.
LANE_FN EXACT lane_f hlg_gain(const lane_u r, const lane_u g, const lane_u b) {
    EXACT lane_f luminance = float_of(r) * 0.2627F + float_of(g) * 0.678F + float_of(b) * 0.0593F;
    lane_u held = greatest(bits_of(luminance), splat(FLOAT_INVERSE_POWER(60U)));
    EXACT lane_f power = log2_of(held) * 0.2F + 2.30044837F;
    return exp2_of(power);
}

// ---- Tone mapping

// The factor that takes `light`, which is not negative, to white or below. This is the EETF of
// ITU-R BT.2390 with both blacks at 0. It works on PQ signals, of which `peak` is the source's
// brightest. Nothing changes up to a knee, 3 `depth` below the peak, and from there its Hermite
// spline comes down to: white - depth * (the part of the way to the peak that is left)^3.
LANE_FN EXACT lane_f tone_gain(const lane_u light, const float peak) {
    lane_u held = greatest(light, splat(FLOAT_INVERSE_POWER(4U))); // below every knee
    EXACT lane_f depth = (splat_f(peak) - PQ_WHITE) * 0.5F;
    EXACT lane_f share = (peak - light_to_pq(held)) * reciprocal(bits_of(depth)) * 0.333333333F;
    lane_u left = saturated(bits_of(share));
    EXACT lane_f signal = PQ_WHITE - depth * float_of(left) * float_of(left) * float_of(left);
    EXACT lane_f gain = float_of(pq_to_light(bits_of(signal))) * reciprocal(held);
    return float_of(pick(is_same(left, splat(FLOAT_ONE)), left, bits_of(gain)));
}

#endif
