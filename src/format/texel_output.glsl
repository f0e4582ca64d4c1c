// What convert.comp and mipmap.comp both need around the shared maths. Include it after sink.glsl.

Texel texel_of_color(const vec4 color) {
    uvec4 bits = floatBitsToUint(color);
    return Texel(bits.r, bits.g, bits.b, bits.a);
}

// A texel's words, with zeros past its size.
uvec4 sink_bits(const Texel words) {
    uint bytes = JOB_TEXEL_BYTES;
    uint first = bytes < 4 ? words.r & ((1u << (bytes * 8)) - 1) : words.r;
    return uvec4(first, bytes > 4 ? words.g : 0, bytes > 8 ? uvec2(words.b, words.a) : uvec2(0));
}
