#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_GOOGLE_include_directive : require
// Copies one texel of a tile, as integers, from a buffer or (SOURCE_IMAGE) an image.
#include "tile_job.glsl"
#include "tiles.glsl"

layout(location = 0) flat in uvec3 tile;
layout(location = 0) out uvec4 channels;

uvec4 channels_of(uint word) {
    uvec4 bytes = uvec4(word) >> uvec4(0, 8, 16, 24) & 0xFF;
    return job.blue_first != 0 ? bytes.bgra : bytes;
}

#ifdef SOURCE_IMAGE
layout(binding = 2) uniform utexture2DArray source;

uvec4 load(uvec2 at) {
    uvec2 layer_mip = halves(tile.y);
    uvec4 texel = texelFetch(source, ivec3(halves(tile.x) + at, layer_mip.x), int(layer_mip.y));
    return job.source_is_raw != 0 ? channels_of(texel.x) : texel;
}
#else
layout(binding = 0) readonly buffer Source {
    uint source[];
};

uvec4 load(uvec2 at) {
    uint byte = tile.x + at.y * tile.y + at.x * job.texel_bytes;
    return channels_of(source[byte / 4] >> byte % 4 * 8);
}
#endif

void main() {
    // The GPU also runs this for neighbours of the tile's texels, which must not read past it.
    if (gl_HelperInvocation)
        return;
    channels = load(uvec2(gl_FragCoord.xy) - halves(tile.z));
}
