#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Makes a box of texels from a box of any other size: a blit, or one mip from the one before it.
#include "convert/lanes.glsl"
#include "convert/filter_params.h"
#include "convert/texel.h"
#define JOB_PARAMS Filter
#include "sink.glsl"

#ifndef SOURCE_3D // which is only for mips
#define CURVES
#endif
#include "filter.glsl"
#include "box.glsl"

#ifdef SIDE_BUFFER
// Bends alpha so that the threshold lands on the cutoff, while 0 and 1 stay. Rounding must not
// then carry it back across.
float keep_coverage(const float alpha, const uint threshold) {
    float from = (threshold - 0.5) / TALLY_TOP, to = (job.params.cutoff - 0.5) / TALLY_TOP;
    if (bin_of(alpha) < threshold)
        return min(alpha * to / from, job.params.failing);
    return max(1 - (1 - min(alpha, 1)) * (1 - to) / (1 - from), job.params.passing);
}
#endif

uvec4 produce(ivec3 at) {
    vec4 color = box(at);
#ifdef SIDE_BUFFER
    if (HAS(FILTER_COVERAGE))
        color.a = keep_coverage(color.a, side[job.source_word + tally_start(at.z) + TALLY_THRESHOLD]);
#endif
    return encode(color);
}
