#version 450
#extension GL_GOOGLE_include_directive : require
// Makes each instance the rectangle that one tile is copied to.
#include "tile_job.glsl"
#include "tiles.glsl"

layout(location = 0) flat out uvec3 source_step_corner;

void main() {
    uvec4 tile = tiles[job.first_tile + gl_InstanceIndex];
    uvec2 at = halves(tile.z) + tile_size(tile) * uvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(vec2(at - job.corner) * 2 / vec2(job.size) - 1, 0, 1);
    source_step_corner = tile.xyz;
}
