#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Covers the box of a canvas copy, and says where in the canvas each corner lies. On a CPU device
// that saves a third of the time, since a fragment shader reads its push constants slowly.
#include "convert/lanes.glsl"
#include "convert/texel_params.h"
#include "job.glsl"

layout(binding = 2) uniform texture2DArray canvas;
layout(location = 0) out vec2 in_canvas;

void main() {
    ivec2 corner = ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(corner * 2 - 1, 0, 1);
    // Going upwards, the box starts at the bottom edge of its first row.
    int step = int(job.params.z);
    ivec2 start = ivec2(job.params.x, job.params.y + (step < 0 ? 1 : 0));
    in_canvas = vec2(start + corner * ivec2(job.size) * ivec2(1, step)) / textureSize(canvas, 0).xy;
}
