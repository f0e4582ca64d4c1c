#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) out uint id;

void main() {
    id = object.id + face;
}
