#version 450
// A flat colour, or the mean of texels that lie far apart in one row.

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Draw {
    vec4 flat_color;
    int taps;
};
layout(location = 0) out vec4 color;

void main() {
    color = taps == 0 ? flat_color : vec4(0);
    vec2 here = gl_FragCoord.xy / vec2(textureSize(source, 0));
    for (int i = 0; i < taps; i++)
        color += textureLod(source, here + vec2(float(i) / taps, 0), 0) / taps;
}
