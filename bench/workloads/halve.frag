#version 450
// The next mip of a texture with odd sides. A texel covers parts of three along each axis, and four
// bilinear taps are the fewest that weigh all nine.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() {
    vec2 side = vec2(textureSize(source, 0)), at = gl_FragCoord.xy, middle = 2 * at + 0.5;
    vec4 taps = vec4(middle - (side - 2 * at) / side, middle + (2 * at + 1) / side) / side.xyxy;
    color = (textureLod(source, taps.xy, 0) + textureLod(source, taps.zy, 0) +
             textureLod(source, taps.xw, 0) + textureLod(source, taps.zw, 0)) / 4;
}
