#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Makes one mip from the one before it. Each texel is the mean of the box that it covers there.
#include "convert/lanes.glsl"
#include "convert/texel.h"
#include "sink.glsl"

#include "convert/texel_output.glsl"

#ifdef SOURCE_3D
layout(binding = 2) uniform texture3D source;
#else
layout(binding = 2) uniform texture2DArray source;
#endif

// Texel i covers source texels 2i and 2i + 1. An odd side of 2n + 1 shrinks to n, so there it
// covers parts of three: the weights are n - i, n and i + 1.
int taps(const uint side) {
    return side == 1 ? 1 : 2 + int(side & 1);
}

vec3 weights(const uint side, const int i) {
    if ((side & 1) == 0)
        return vec3(0.5);
    int n = int(side / 2);
    return side == 1 ? vec3(1) : vec3(n - i, n, i + 1) / float(side);
}

vec4 box(const ivec3 at) {
    uvec3 size = uvec3(job.params.x, job.params.y, job.params.z);
#ifdef SOURCE_3D
    ivec3 corner = at * 2;
#else
    ivec3 corner = ivec3(at.xy * 2, at.z);
    size.z = 1;
#endif
    vec4 first = texelFetch(source, corner, 0);
    // Every term is weighted before it is added, so that the largest floats do not overflow.
    if (JOB_STEPS == MIP_OF_FOUR) {
        precise vec4 top = first * 0.25 + texelFetch(source, corner + ivec3(1, 0, 0), 0) * 0.25;
        precise vec4 bottom = texelFetch(source, corner + ivec3(0, 1, 0), 0) * 0.25 +
                              texelFetch(source, corner + ivec3(1, 1, 0), 0) * 0.25;
        return top + bottom;
    }
    vec3 across = weights(size.x, at.x), down = weights(size.y, at.y), deep = weights(size.z, at.z);
    precise vec4 sum = vec4(0);
    vec4 lowest = first, highest = first;
    for (int z = 0; z < taps(size.z); z++) {
        for (int y = 0; y < taps(size.y); y++) {
            for (int x = 0; x < taps(size.x); x++) {
                vec4 value = texelFetch(source, corner + ivec3(x, y, z), 0);
                sum += value * (across[x] * down[y] * deep[z]);
                lowest = min(lowest, value);
                highest = max(highest, value);
            }
        }
    }
    // Rounded weights need not sum to 1. This keeps a flat image flat, and the sum finite.
    bvec4 nan = greaterThan(floatBitsToUint(sum) & FLOAT_MAGNITUDE, uvec4(FLOAT_INFINITY));
    return mix(min(max(sum, lowest), highest), sum, nan);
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

uvec4 produce(ivec3 at) {
    uint target = JOB_TARGET;
    uint encoding = target & AS_MASK;
    vec4 color = box(at);
    if ((target & LAYOUT_SRGB) != 0)
        color.rgb = rough_srgb(color.rgb);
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
}
