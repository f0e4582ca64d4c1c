#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// copyExternalImageToTexture. The source is what wtex_conversion_pack wrote or, with
// SOURCE_TEXTURE, a canvas.
#include "convert/lanes.glsl"
#include "convert/texel.h"
#include "sink.glsl"

#include "convert/texel_output.glsl"

#ifdef SOURCE_TEXTURE
layout(binding = 2) uniform texture2DArray canvas;

// Sampling is not exact, and linearises sRGB. So a canvas of 8 or 16 bits is put back on its codes,
// as a pixel in memory would be, and any other counts as one of floats.
uint pixel_layout() {
    uint source = JOB_SOURCE;
    uint stored = (source & LAYOUT_SRGB) != 0 ? AS_UNORM8 : source & AS_MASK;
    return (stored <= AS_UNORM16 ? stored : AS_FLOAT32) | (source & LAYOUT_OPAQUE);
}

Texel load_pixel(const uvec2 at) {
    uint y = job.params.y + at.y * job.params.z;
    vec4 color = texelFetch(canvas, ivec3(job.params.x + at.x, y, 0), 0);
    if ((JOB_SOURCE & LAYOUT_SRGB) != 0)
        color.rgb = rough_srgb(color.rgb);
    return pack_sampled(color, pixel_layout() & AS_MASK);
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

uint pixel_layout() {
    return JOB_SOURCE;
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
    return words;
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
#endif

uvec4 produce(ivec3 at) {
    uint steps = JOB_STEPS;
    Texel c;
#ifndef SOURCE_TEXTURE
    if ((JOB_SOURCE & LAYOUT_VIDEO) != 0)
        c = load_video(uvec2(at.xy));
    else
#endif
    {
        uint source = pixel_layout();
        c = load_pixel(uvec2(at.xy));
        if (stays_in_codes(source, JOB_TARGET, steps))
            return sink_bits(Texel(convert_codes(c.r, source, JOB_TARGET, steps), 0, 0, 0));
        c = unpack_pixel(c, source);
    }
    c = steps_before(c, steps, job.params.gamut);
#ifndef SOURCE_TEXTURE
    if ((steps & STEPS_FROM_HDR) != 0)
        c = steps_of_hdr(c, steps, job.params.gamut, job.params.peak);
#endif
    return sink_bits(pack_texel(steps_after(c, steps), JOB_TARGET));
}
