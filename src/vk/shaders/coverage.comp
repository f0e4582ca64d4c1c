#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Finds the alpha above which a new mip has the same share of its texels as passed the alpha test in
// the first mip. One task counts the alphas that the mip would have; the others read those counts,
// with a workgroup for each tally.
#include "convert/lanes.glsl"
#include "convert/filter_params.h"
#include "convert/texel.h"
#define JOB_PARAMS Filter
#include "job.glsl"

#include "filter.glsl"
#include "box.glsl"

layout(binding = 4) buffer Tallies {
    uint tallies[];
};

shared uint bins[TALLY_TOP + 1];

#define EACH_BIN(bin) \
    for (uint bin = gl_LocalInvocationIndex; bin <= TALLY_TOP; bin += gl_WorkGroupSize.x * gl_WorkGroupSize.y)

void count() {
    uint top = gl_WorkGroupID.y * gl_WorkGroupSize.y * job.rows;
    uint end = min(top + gl_WorkGroupSize.y * job.rows, job.size.y);
    for (uint y = top + gl_LocalInvocationID.y; y < end; y += gl_WorkGroupSize.y)
        if (gl_GlobalInvocationID.x < job.size.x)
            atomicAdd(bins[bin_of(box(ivec3(gl_GlobalInvocationID.x, y, gl_WorkGroupID.z)).a)], 1);
}

float passing_share(const float texels) {
    uint passing = 0;
    for (uint bin = job.params.cutoff; bin <= TALLY_TOP; bin++)
        passing += bins[bin];
    return passing / texels;
}

// Of equally good thresholds, the one that changes alpha least. An alpha of 0 never passes.
uint best_threshold(const float wanted) {
    uint best = 0, passing = 0;
    float least_miss = 0;
    for (uint bin = TALLY_TOP; bin > 0; bin--) {
        passing += bins[bin];
        float miss = abs(passing - wanted);
        if (best == 0 || miss < least_miss || (miss == least_miss && bin >= job.params.cutoff)) {
            best = bin;
            least_miss = miss;
        }
    }
    return best;
}

void main() {
    uint task = job.params.source, first = job.sink_word + tally_start(gl_WorkGroupID.z);
    EACH_BIN(bin) {
        bins[bin] = task == TALLY_COUNT ? 0 : tallies[first + bin];
        if (task != TALLY_COUNT)
            tallies[first + bin] = 0;
    }
    barrier();
    float texels = float(job.params.to_width) * job.params.to_height * job.params.to_depth;
    if (task == TALLY_COUNT)
        count();
    else if (task == TALLY_FIND_SHARE && gl_LocalInvocationIndex == 0)
        tallies[first + TALLY_SHARE] = floatBitsToUint(passing_share(texels));
    else if (task == TALLY_FIND_THRESHOLD && gl_LocalInvocationIndex == 0)
        tallies[first + TALLY_THRESHOLD] =
            best_threshold(uintBitsToFloat(tallies[first + TALLY_SHARE]) * texels);
    barrier();
    EACH_BIN(bin)
        if (task == TALLY_COUNT && bins[bin] != 0)
            atomicAdd(tallies[first + bin], bins[bin]);
}
