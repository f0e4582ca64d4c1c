#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    gl_Position = vec4(position / size * 2 - 1, 0, 1);
    uv = vertex_uv;
    tint = vec4(pow(vertex_color.rgb, vec3(2.2)), vertex_color.a); // ImGui's colours are encoded
}
