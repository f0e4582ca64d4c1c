#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_GOOGLE_include_directive : require
// Copies one texel of a tile, as integers, from a buffer or (SOURCE_IMAGE) an image.
#include "tile_job.glsl"
#include "tiles.glsl"

layout(location = 0) flat in uvec3 tile;
layout(location = 0) out uvec4 channels;

#ifdef SOURCE_IMAGE
layout(binding = 2) uniform utexture2DArray source;

uvec4 load(uvec2 at) {
    uvec2 layer_mip = halves(tile.y);
    return texelFetch(source, ivec3(halves(tile.x) + at, layer_mip.x), int(layer_mip.y));
}
#else
layout(binding = 0) readonly buffer Source {
    uint source[];
};

uvec4 load(uvec2 at) {
    uint byte = tile.x + at.y * tile.y + at.x * job.texel_bytes;
    uvec4 bytes = uvec4(source[byte / 4] >> byte % 4 * 8) >> uvec4(0, 8, 16, 24) & 0xFF;
    return job.blue_first != 0 ? bytes.bgra : bytes;
}
#endif

void main() {
    // The GPU also runs this for neighbours of the tile's texels, which must not read past it.
    if (gl_HelperInvocation)
        return;
    channels = load(uvec2(gl_FragCoord.xy) - halves(tile.z));
}
