#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec4 color;

// A tent of 3x3 taps, which hides the mip's square texels.
vec3 blurred(int mip) {
    vec2 step = 1.0 / textureSize(textures[SCENE], mip);
    vec3 sum = vec3(0);
    for (int i = 0; i < 9; i++) {
        vec2 tap = vec2(i % 3 - 1, i / 3 - 1);
        sum += textureLod(textures[SCENE], gl_FragCoord.xy / size + tap * step, mip).rgb *
               (2 - abs(tap.x)) * (2 - abs(tap.y));
    }
    return sum / 16;
}

// The scene and the glow of its mips, tone-mapped. The result is still linear light.
void main() {
    vec3 light = texelFetch(textures[SCENE], ivec2(gl_FragCoord.xy), 0).rgb;
    for (int mip = 2; mip < min(6, textureQueryLevels(textures[SCENE])); mip++)
        light += 0.06 * blurred(mip);
    color = vec4(light / (1 + light), 1);
}
