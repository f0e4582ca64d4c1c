#version 450
// Writes one sample of the pattern that paint_code describes.
layout(push_constant) uniform Paint {
    uint seed, sample_index;
};
#ifndef DEPTH
layout(location = 0) out vec4 color;
#endif

void main() {
    uvec2 at = uvec2(gl_FragCoord.xy);
    uvec4 code = seed + uvec4(5, 0, 3, 1) * at.x + uvec4(17, 7, 0, 2) * at.y +
                 uvec4(60, 45, 30, 15) * sample_index;
    gl_SampleMask[0] = 1 << sample_index;
#ifdef DEPTH
    gl_FragDepth = float(code.r & 255u) / 255.0;
#else
    color = vec4(code & 255u) / 255.0;
#endif
}
