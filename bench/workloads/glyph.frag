#version 450
// A glyph's texel, from a buffer in which the glyphs lie one after another.

layout(binding = 0) readonly buffer Glyphs {
    uint words[];
};
layout(location = 0) flat in uvec2 origin_step;
layout(location = 0) out vec4 color;

void main() {
    if (gl_HelperInvocation) // it lies outside the glyph
        return;
    uvec2 at = uvec2(gl_FragCoord.xy);
    color = unpackUnorm4x8(words[origin_step.x + at.x + at.y * origin_step.y]);
}
