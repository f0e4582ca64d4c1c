// What the shaders need around the shared maths. Include it after job.glsl.

// Linear light from 0 to 1 to sRGB, within 1/75 of an 8-bit step and far cheaper than the shared
// curve: a polynomial in the fourth root. It is for results that the CPU need not match.
vec3 rough_srgb(const vec3 light) {
    vec3 s = sqrt(sqrt(light));
    vec3 curve = (((0.0764925 * s - 0.32343168) * s + 1.11208961) * s + 0.19995366) * s - 0.06508132;
    return mix(curve, light * 12.92, lessThan(light, vec3(0.0031308)));
}

// What packUnorm4x8 and packSnorm4x8 do, for a driver on which they are faulty.
uint pack_bytes(const vec4 color, const float lowest, const float scale) {
    uvec4 codes = uvec4(ivec4(roundEven(min(max(color, lowest), 1.0) * scale))) & 0xFFu;
    return codes.r | codes.g << 8 | codes.b << 16 | codes.a << 24;
}

// The words of a sampled colour, by the built-in packing for unorm8 and unorm16, whose ties may fall
// either way. For any other encoding they are its floats.
Texel pack_sampled(const vec4 color, const uint encoding) {
    if (encoding == AS_UNORM8)
        return Texel(faulty_packing ? pack_bytes(color, 0.0, 255.0) : packUnorm4x8(color), 0, 0, 0);
    if (encoding == AS_UNORM16)
        return Texel(packUnorm2x16(color.rg), packUnorm2x16(color.ba), 0, 0);
    uvec4 bits = floatBitsToUint(color);
    return Texel(bits.r, bits.g, bits.b, bits.a);
}

// A texel's words, with zeros past its size. For a draw, whose texels must be unorm8, they become the
// floats that the attachment turns back into those bytes.
uvec4 sink_bits(const Texel words) {
#ifdef SINK_DRAW
    uvec4 codes = uvec4(words.r) >> uvec4(0, 8, 16, 24) & 0xFFu;
    uvec4 bits = floatBitsToUint(vec4(ivec4(codes)) * (1.0 / 255));
    Texel c = reordered(Texel(bits.r, bits.g, bits.b, bits.a), JOB_TARGET);
    if ((JOB_TARGET & LAYOUT_SRGB) != 0)
        c = linear_color(c);
    return uvec4(c.r, c.g, c.b, c.a);
#else
    uint bytes = JOB_TEXEL_BYTES;
    uint first = bytes < 4 ? words.r & ((1u << (bytes * 8)) - 1) : words.r;
    return uvec4(first, bytes > 4 ? words.g : 0, bytes > 8 ? uvec2(words.b, words.a) : uvec2(0));
#endif
}
