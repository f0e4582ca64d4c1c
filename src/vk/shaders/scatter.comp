#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Copies many rectangles, as raw bits, from a buffer or (SOURCE_IMAGE) an image into an image.
// With VOLUMES the images are 3D. Each workgroup takes one tile.
layout(local_size_x = 128, local_size_x_id = 6) in; // 256 where allowed

#include "tiles.glsl"

#ifdef VOLUMES
#define SOURCE utexture3D
#define SINK uimage3D
#else
#define SOURCE utexture2DArray
#define SINK uimage2DArray
#endif

layout(push_constant) uniform Job {
    uint tile_count;
    uint first_tile;
    uint texel_bytes;
} job;

layout(binding = 3) writeonly uniform SINK sink;

#ifdef SOURCE_IMAGE
layout(binding = 2) uniform SOURCE source;

uvec4 load(uvec4 tile, uvec2 at) {
    return texelFetch(source, ivec3(halves(tile.x) + at, tile.y), 0);
}
#else
layout(binding = 0) readonly buffer Source {
    uint source[];
};

uvec4 load(uvec4 tile, uvec2 at) {
    uint byte = tile.x + at.y * tile.y + at.x * job.texel_bytes;
    uint word = byte / 4;
    uvec4 bits = uvec4(source[word], 0, 0, 0);
    if (job.texel_bytes < 4)
        bits.x = bitfieldExtract(bits.x, int(byte % 4 * 8), int(job.texel_bytes * 8));
    if (job.texel_bytes > 4)
        bits.y = source[word + 1];
    if (job.texel_bytes > 8)
        bits.zw = uvec2(source[word + 2], source[word + 3]);
    return bits;
}
#endif

void main() {
    uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (index >= job.tile_count)
        return;
    uvec4 tile = tiles[job.first_tile + index];
    uint width = tile_size(tile).x;
    uint count = width * tile_size(tile).y;
    for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
        uvec2 at = uvec2(i % width, i / width);
        imageStore(sink, ivec3(halves(tile.z) + at, tile.w >> 16), load(tile, at));
    }
}
