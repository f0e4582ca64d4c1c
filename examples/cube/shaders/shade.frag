#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(binding = 0) uniform sampler2D textures[2]; // the base colour, and the atlas of decals
layout(location = 0) out vec4 color;

const vec3 sun = normalize(vec3(-0.4, 0.72, 0.8));
const vec3 haze = vec3(0.008, 0.011, 0.022);

// The face's cell of the atlas, over the middle of the face. A cell's edge is transparent.
vec4 decal() {
    vec2 cell = clamp((uv - 0.5) / 0.47 + 0.5, 0.0, 1.0);
    return textureLod(textures[1], vec2((float(face) + cell.x) / 6.0, cell.y), 0.0);
}

// The soft shadow that the cube casts on the floor.
float daylight() {
    float shadow = 1.0 - smoothstep(0.5, 2.3, length(position.xz - vec2(0.3, -0.1)));
    return position.y < -1.7 ? 1.0 - 0.88 * shadow : 1.0;
}

void main() {
    vec3 n = normalize(normal);
    vec3 to_eye = normalize(eye - position);
    vec3 light = vec3(1.0, 0.93, 0.82) * 0.95 * max(dot(n, sun), 0.0) +
                 vec3(0.22, 0.27, 0.38) * (0.85 + 0.3 * n.y + 0.6 * n.x);
    float gloss = 0.3 * pow(max(dot(n, normalize(sun + to_eye)), 0.0), 70.0);

    vec3 lit = (texture(textures[0], uv).rgb * object.tint * light + gloss) * daylight();
    vec4 dial = decal();
    lit = mix(lit, dial.rgb, dial.a); // dials glow, so no light falls on them
    if (object.id + face == object.highlight)
        lit = lit * 1.25 + vec3(0.12, 0.09, 0.03);

    float away = max(length(position.xz) - 3.0, 0.0);
    color = vec4(mix(haze, lit, exp(-0.3 * away)), 1.0);
}
