#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Makes up to four mips of a 2D image at once, where every side that is halved is even or 1. An
// invocation takes 4x4 texels through two mips, and its workgroup shares the results for two more.
#include "convert/lanes.glsl"
#include "convert/filter_params.h"
#include "convert/texel.h"
#define JOB_PARAMS Filter
#include "job.glsl"

#include "filter.glsl"

uvec2 size_of(const uint mip) {
    return max(uvec2(job.params.from_width, job.params.from_height) >> mip, 1);
}

#ifdef SINK_IMAGE
layout(binding = 3) writeonly uniform uimage2DArray first_sink;
layout(binding = 5) writeonly uniform uimage2DArray second_sink;
layout(binding = 6) writeonly uniform uimage2DArray third_sink;
layout(binding = 7) writeonly uniform uimage2DArray fourth_sink;

void store(const uint mip, const uvec3 at, const uvec4 bits) {
    if (mip == 1)
        imageStore(first_sink, ivec3(at), bits);
    else if (mip == 2)
        imageStore(second_sink, ivec3(at), bits);
    else if (mip == 3)
        imageStore(third_sink, ivec3(at), bits);
    else
        imageStore(fourth_sink, ivec3(at), bits);
}
#else
layout(binding = 4) writeonly buffer Sink {
    uint sink[];
};

// The mips lie end to end, and a texel is whole words.
void store(const uint mip, const uvec3 at, const uvec4 bits) {
    uint texel = (at.z * size_of(mip).y + at.y) * size_of(mip).x + at.x;
    for (uint before = 1; before < MIPS_AT_ONCE; before++)
        texel += before < mip ? size_of(before).x * size_of(before).y * gl_NumWorkGroups.z : 0;
    uint words = JOB_TEXEL_BYTES / 4;
    for (uint i = 0; i < words; i++)
        sink[job.sink_word + texel * words + i] = bits[i];
}
#endif

// `mip` counts from the source.
void keep(const uint mip, const uvec2 at, const vec4 color) {
    if (mip <= job.params.mips && all(lessThan(at, size_of(mip))))
        store(mip, uvec3(at, gl_WorkGroupID.z), encode(color));
}

// A side that is a power of two repeats, so that once it is 1 a texel is averaged with itself. Past
// the end of any other side, nothing is kept.
vec4 source_at(const uvec2 at) {
    uvec2 last = size_of(0) - 1;
    uvec2 mask = mix(uvec2(~0u), last, equal(last & size_of(0), uvec2(0)));
    return fetch(ivec3(min(at & mask, last), gl_WorkGroupID.z));
}

vec4 make_first(const uvec2 at) {
    vec4 color = mean_of_four(source_at(at * 2), source_at(at * 2 + uvec2(1, 0)),
                              source_at(at * 2 + uvec2(0, 1)), source_at(at * 2 + 1));
    keep(1, at, color);
    return color;
}

shared vec4 seconds[8][32];

// `at` is within the workgroup's part of the third mip.
vec4 third(const uvec2 at) {
    uvec2 corner = at * 2;
    return mean_of_four(seconds[corner.y][corner.x], seconds[corner.y][corner.x + 1],
                        seconds[corner.y + 1][corner.x], seconds[corner.y + 1][corner.x + 1]);
}

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    vec4 firsts[4];
    for (uint i = 0; i < 4; i++)
        firsts[i] = make_first(at * 2 + uvec2(i & 1, i >> 1));
    vec4 color = mean_of_four(firsts[0], firsts[1], firsts[2], firsts[3]);
    keep(2, at, color);
    seconds[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = color;
    barrier();

    // The first invocations make the third mip, and the next ones the fourth.
    uint index = gl_LocalInvocationIndex, thirds = 8 * gl_WorkGroupSize.y;
    if (index >= thirds + thirds / 4)
        return;
    uint mip = index < thirds ? 3 : 4;
    if (mip == 3) {
        at = uvec2(index % 16, index / 16);
        color = third(at);
    } else {
        at = uvec2(index % 8, (index - thirds) / 8);
        color = mean_of_four(third(at * 2), third(at * 2 + uvec2(1, 0)), third(at * 2 + uvec2(0, 1)),
                             third(at * 2 + 1));
    }
    keep(mip, (gl_WorkGroupID.xy * gl_WorkGroupSize.xy >> (mip - 2)) + at, color);
}
