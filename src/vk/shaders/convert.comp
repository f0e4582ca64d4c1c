#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// copyExternalImageToTexture. The source is what wtex_conversion_pack wrote or, with
// SOURCE_TEXTURE, a canvas.
#include "convert/lanes.glsl"
#include "convert/texel_video.h"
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

#ifdef SINK_DRAW
layout(binding = 8) uniform sampler nearest; // which lavapipe runs twice as fast as texelFetch
layout(location = 0) in vec2 in_canvas;
#endif

vec4 sample_canvas(const uvec2 at) {
#ifdef SINK_DRAW
    return textureLod(sampler2DArray(canvas, nearest), vec3(in_canvas, 0), 0);
#else
    return texelFetch(canvas, ivec3(job.params.x + at.x, job.params.y + at.y * job.params.z, 0), 0);
#endif
}

Texel load_pixel(const uvec2 at) {
    vec4 color = sample_canvas(at);
    if ((JOB_SOURCE & LAYOUT_SRGB) != 0)
        color.rgb = rough_srgb(color.rgb);
    return pack_sampled(color, pixel_layout() & AS_MASK);
}
#else
layout(binding = 0) readonly buffer Source {
    uint source_words[];
};

// The word that holds the byte at `offset` in a row of the input.
uint word_at(const uint row, const uint offset) {
    return job.source_word + row * (job.params.unit_bytes / 4) + offset / 4;
}

// The low `bytes` of the result, at most 4, are those at `offset` in a row of the input.
uint fetch(const uint row, const uint offset, const uint bytes) {
    uint index = word_at(row, offset);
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

// The word that starts with sample `x` of a unit. No sample, nor pair of them, straddles two words.
uint fetch_samples(const uint unit, const uint x) {
    uint offset = x * layout_bytes(JOB_SOURCE);
    return source_words[word_at(unit, offset)] >> (offset % 4 * 8);
}

// The codes of the first samples of two such words, in the halves of one.
uint paired_codes(const uint low, const uint high) {
    return sample_codes((low & 0xFFFF) | high << 16, JOB_SOURCE);
}

// U and V of one chroma sample.
uint load_chroma(const uint x, const uint y) {
    uint source = JOB_SOURCE;
    if ((source & VIDEO_PLANAR) == 0) {
        uint pair = fetch_samples(y, x * 2);
        return paired_codes(pair, pair >> (layout_bytes(source) * 8));
    }
    uint apart = uint((source & VIDEO_HALF_WIDTH) == 0);
    uint after_u = (1 - apart) * ((job.params.chroma_size & 0xFFFF) + 1);
    return paired_codes(fetch_samples(y << apart, x),
                        fetch_samples((y << apart) + apart, x + after_u));
}

// Along one axis: the chroma sample that a pixel has, and the one that it lies towards.
uvec2 chroma_taps(const uint pixel, const uint last, const bool halved, const uint sited) {
    if (!halved)
        return uvec2(pixel);
    int next = int(pixel / 2) + ((pixel & 1) != 0 ? 1 : int(sited) - 1);
    return uvec2(pixel / 2, clamp(next, 0, int(last)));
}

Texel load_video(const uvec2 texel) {
    uint source = JOB_SOURCE;
    uvec2 at = (source & VIDEO_SIDEWAYS) != 0 ? texel.yx : texel;
    if ((source & VIDEO_MIRRORED) != 0)
        at.x = (job.params.x >> 16) - at.x;
    uvec2 last = uvec2(job.params.chroma_size & 0xFFFF, job.params.chroma_size >> 16);
    bool half_width = (source & VIDEO_HALF_WIDTH) != 0;
    uint left = uint((source & VIDEO_LEFT_SITED) != 0), top = uint((source & VIDEO_TOP_SITED) != 0);
    uvec2 x = chroma_taps((job.params.x & 0xFFFF) + at.x, last.x, half_width, left);
    uvec2 y = chroma_taps(job.params.y + at.y * job.params.z, last.y,
                          (source & VIDEO_HALF_HEIGHT) != 0, top);
    // Loops, here and for HDR, keep the pipeline for all jobs quick to compile.
    uvec4 taps;
    for (int i = 0; i < 4; i++)
        taps[i] = load_chroma(x[i / 2], y[i % 2]);
    uint chroma = blend_chroma(blend_chroma(taps[0], taps[1], top),
                               blend_chroma(taps[2], taps[3], top), left);
    bool opaque = (source & LAYOUT_OPAQUE) != 0;
    uint unit = (last.y + 1) * (half_width ? 1 : 2) + at.y * (opaque ? 1 : 2);
    uint codes = paired_codes(fetch_samples(unit, at.x), fetch_samples(unit + uint(!opaque), at.x));
    Texel c = clamp_color(from_yuv(codes & 0xFFFF, chroma, source, job.params.yuv));
    if (!opaque)
        c.a = from_video_alpha(codes >> 16, source);
    return c;
}
#endif

uvec4 produce(ivec3 at) {
    uint steps = JOB_STEPS;
    Texel c;
#ifdef SINK_DRAW
    // From floats to floats, there is no need to pack codes. Each is rounded to a whole one, as
    // convert_codes does, so that the driver's rounding has nothing to decide.
    if (stays_in_codes(JOB_SOURCE, JOB_TARGET, steps) && ((JOB_SOURCE | JOB_TARGET) & LAYOUT_SRGB) == 0) {
        vec4 codes = roundEven(sample_canvas(uvec2(at.xy)) * 255);
        if ((JOB_SOURCE & LAYOUT_OPAQUE) != 0)
            codes.a = 255;
        if (steps != 0)
            codes.rgb = roundEven(codes.rgb * codes.a * (1.0 / 255));
        return floatBitsToUint(codes * (1.0 / 255));
    }
#endif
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
    if ((steps & STEPS_FROM_HDR) != 0) {
        for (int i = 0; i < 3; i++)
            c = Texel(c.g, c.b, from_hdr_signal(c.r, steps), c.a);
        c = steps_of_hdr(c, steps, job.params.gamut, job.params.peak);
    }
#endif
    return sink_bits(pack_texel(steps_after(c, steps), JOB_TARGET));
}
