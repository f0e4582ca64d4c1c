#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// copyExternalImageToTexture. The source is what wtex_conversion_pack wrote or, with
// SOURCE_TEXTURE, a canvas.
#include "format/lanes.glsl"
#include "format/texel.h"
#include "sink.glsl"

#include "format/texel_output.glsl"

#ifdef SOURCE_TEXTURE
layout(binding = 2) uniform texture2DArray canvas;

// Sampling is not exact, and linearises sRGB, so 8- and 16-bit values are put back on their codes.
Texel load(const ivec3 at) {
    uint source = JOB_SOURCE;
    uint y = job.params.y + uint(at.y) * job.params.z;
    Texel c = texel_of_color(texelFetch(canvas, ivec3(job.params.x + at.x, y, 0), 0));
    uint stored = source & AS_MASK;
    if ((source & LAYOUT_SRGB) != 0) {
        c = srgb_color(c);
        stored = AS_UNORM8;
    }
    if (stored <= AS_UNORM16)
        c = pack_texel(c, stored);
    else
        stored = AS_FLOAT32;
    return unpack_pixel(c, stored | (source & LAYOUT_OPAQUE));
}
#else
layout(binding = 0) readonly buffer Source {
    uint source_words[];
};

// The low `bytes` of the result, at most 4, are those at `offset` in a row of the input.
uint fetch(const uint row, const uint offset, const uint bytes) {
    uint index = job.source_word + row * (job.params.unit_bytes / 4) + offset / 4;
    uint skipped = offset % 4;
    uint word = source_words[index] >> (skipped * 8);
    if (skipped + bytes > 4)
        word |= source_words[index + 1] << (32 - skipped * 8);
    return word;
}

Texel load_pixel(const uvec2 at) {
    uint bytes = layout_bytes(JOB_SOURCE);
    uint offset = at.x * bytes;
    Texel words = Texel(fetch(at.y, offset, min(bytes, 4)), 0, 0, 0);
    if (bytes > 4)
        words.g = fetch(at.y, offset + 4, min(bytes - 4, 4));
    if (bytes > 8)
        words.b = fetch(at.y, offset + 8, 4);
    if (bytes > 12)
        words.a = fetch(at.y, offset + 12, 4);
    return unpack_pixel(words, JOB_SOURCE);
}

// U and V of one chroma sample. None of them straddles two words.
uint load_chroma(const uint x, const uint y) {
    uint source = JOB_SOURCE;
    if ((source & LAYOUT_PLANAR) != 0) {
        uint width = (job.params.chroma_size & 0xFFFF) + 1;
        return (fetch(y, x, 0) & 0xFF) | (fetch(y, width + x, 0) & 0xFF) << 16;
    }
    uint pair = fetch(y, x * 2 * layout_bytes(source), 0);
    if ((source & AS_MASK) == AS_UNORM8)
        return (pair & 0xFF) | (pair & 0xFF00) << 8;
    return (pair >> 6) & 0x03FF03FF;
}

Texel load_video(const uvec2 at) {
    uint source = JOB_SOURCE;
    ivec2 last = ivec2(job.params.chroma_size & 0xFFFF, job.params.chroma_size >> 16);
    ivec2 pixel = ivec2(job.params.x + at.x, job.params.y + at.y * job.params.z);
    uvec2 nearest = uvec2(pixel >> 1);
    uvec2 next = uvec2(clamp((pixel >> 1) + (pixel & 1) * 2 - 1, ivec2(0), last));
    uint chroma =
        blend_chroma(blend_chroma(load_chroma(nearest.x, nearest.y), load_chroma(nearest.x, next.y)),
                     blend_chroma(load_chroma(next.x, nearest.y), load_chroma(next.x, next.y)));
    uint luma = fetch(uint(last.y) + 1 + at.y, at.x * layout_bytes(source), 0);
    luma = (source & AS_MASK) == AS_UNORM8 ? luma & 0xFF : (luma >> 6) & 0x3FF;
    return clamp_color(from_yuv(luma, chroma, source, job.params.yuv));
}

Texel load(const ivec3 at) {
    if ((JOB_SOURCE & LAYOUT_VIDEO) != 0)
        return load_video(uvec2(at.xy));
    return load_pixel(uvec2(at.xy));
}
#endif

uvec4 produce(ivec3 at) {
    uint steps = JOB_STEPS;
    Texel c = steps_after(steps_before(load(at), steps, job.params.gamut), steps);
    return sink_bits(pack_texel(c, JOB_TARGET));
}
