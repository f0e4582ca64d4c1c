#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec4 color;

// Three discs, far brighter than white. Each is x, y, red, green and blue in `data`.
void main() {
    color = vec4(0.004, 0.005, 0.012, 1);
    for (int i = 0; i < 15; i += 5) {
        float away = distance(gl_FragCoord.xy, vec2(data.at[i], data.at[i + 1]) * size);
        float inside = clamp(size.y / 30 - away, 0, 1);
        color.rgb += inside * vec3(data.at[i + 2], data.at[i + 3], data.at[i + 4]);
    }
}
