// What mipmaps and blits do to texels on their way into a mean, and out of it. Include it after
// job.glsl. The exact sRGB curves are only there for a shader that defines CURVES: they are long, and
// with ten copies of them SwiftShader takes ten seconds to compile a shader.
#include "convert/texel_output.glsl"

#ifdef SOURCE_3D
layout(binding = 2) uniform texture3D source;
#else
layout(binding = 2) uniform texture2DArray source;
#endif

#define HAS(step) ((JOB_STEPS & (step)) != 0)

Texel as_texel(const vec4 color) {
    uvec4 bits = floatBitsToUint(color);
    return Texel(bits.r, bits.g, bits.b, bits.a);
}

vec4 as_color(const Texel c) {
    return uintBitsToFloat(uvec4(c.r, c.g, c.b, c.a));
}

// A sampled texel as the numbers that are averaged.
vec4 decode(vec4 value) {
    if (HAS(FILTER_BIASED))
        value.xyz = value.xyz * 2 - 1;
    if (HAS(FILTER_NO_Z))
        value.z = sqrt(max(1 - dot(value.xy, value.xy), 0));
    return value;
}

vec4 fetch(const ivec3 at) {
    return decode(texelFetch(source, at, 0));
}

vec4 by_alpha(const vec4 value) {
    return vec4(value.rgb, 1) * clamp(value.a, 0, 1);
}

// The new texel, from the mean of some values and the mean of their `by_alpha`.
vec4 conclude(vec4 mean, const vec4 weighted) {
    // Where all is transparent the plain mean stays, since a sampler blends that colour too.
    if (HAS(FILTER_BY_ALPHA) && weighted.a > 1e-20)
        mean.rgb = weighted.rgb / weighted.a;
    if (HAS(FILTER_NORMALS)) {
        // What is left of vectors that cancel out is only their rounding.
        float squared = dot(mean.xyz, mean.xyz);
        mean.xyz = squared > 1e-4 ? mean.xyz * inversesqrt(squared) : vec3(0, 0, 1);
    }
    return mean;
}

// Every term is weighted before it is added, so that the largest floats do not overflow.
vec4 mean_of_four(const vec4 a, const vec4 b, const vec4 c, const vec4 d) {
    precise vec4 mean = (a * 0.25 + b * 0.25) + (c * 0.25 + d * 0.25);
    return conclude(mean, (by_alpha(a) + by_alpha(b) + by_alpha(c) + by_alpha(d)) * 0.25);
}

// The smallest shared exponent at which the largest channel still rounds to 9 bits.
uint to_rgb9e5(const Texel c) {
    uvec3 bits = uvec3(c.r, c.g, c.b);
    bits = mix(min(bits, floatBitsToUint(65408.0)), uvec3(0),
               greaterThan(bits, uvec3(FLOAT_INFINITY)));
    uint rounded = max(max(bits.r, bits.g), bits.b) + 0x4000;
    uint exponent = max(rounded >> 23, 111) - 111;
    float steps = uintBitsToFloat(FLOAT_POWER(24 - exponent));
    uvec3 codes = uvec3(uintBitsToFloat(bits) * steps + 0.5);
    return codes.r | codes.g << 9 | codes.b << 18 | exponent << 27;
}

// What the sink takes for a texel: see sink.glsl.
uvec4 encode(vec4 color) {
    if (HAS(FILTER_BIASED))
        color.xyz = color.xyz * 0.5 + 0.5;
#ifdef CURVES
    if (HAS(FILTER_TO_SRGB))
        color = as_color(srgb_color(tame_color(as_texel(color), FLOAT_SMALLEST, FLOAT_POWER(118))));
#endif
#ifdef SINK_DRAW
    return floatBitsToUint(color);
#else
    uint target = JOB_TARGET;
    uint encoding = target & AS_MASK;
    if ((target & LAYOUT_SRGB) != 0)
        color.rgb = rough_srgb(clamp(color.rgb, 0, 1));
    Texel c = pack_sampled((target & LAYOUT_BGR) != 0 ? color.bgra : color, encoding);
    if (encoding == AS_SNORM8)
        c.r = faulty_packing ? pack_bytes(color, -1.0, 127.0) : packSnorm4x8(color);
    else if (encoding == AS_SNORM16)
        c = Texel(packSnorm2x16(color.rg), packSnorm2x16(color.ba), 0, 0);
    else if (encoding == AS_RGB9E5)
        c.r = to_rgb9e5(c);
    else if (encoding > AS_UNORM16)
        c = pack_texel(c, encoding);
    return sink_bits(c);
#endif
}
