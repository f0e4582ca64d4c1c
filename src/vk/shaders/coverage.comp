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

#define RUN 32u // of bins that one invocation adds up
shared uint bins[TALLY_WORDS], runs[TALLY_WORDS / RUN];
shared uint least_miss, best;

#define EACH_BIN(bin) \
    for (uint bin = gl_LocalInvocationIndex; bin < TALLY_WORDS; bin += gl_WorkGroupSize.x * gl_WorkGroupSize.y)

void count() {
    uint top = gl_WorkGroupID.y * gl_WorkGroupSize.y * job.rows;
    uint end = min(top + gl_WorkGroupSize.y * job.rows, job.size.y);
    for (uint y = top + gl_LocalInvocationID.y; y < end; y += gl_WorkGroupSize.y)
        if (gl_GlobalInvocationID.x < job.size.x)
            atomicAdd(bins[bin_of(box(ivec3(gl_GlobalInvocationID.x, y, gl_WorkGroupID.z)).a)], 1);
}

// How many texels are in this bin or above it.
uint passing(const uint lowest) {
    uint sum = 0;
    for (uint bin = lowest; bin < (lowest / RUN + 1) * RUN; bin++)
        sum += bins[bin];
    for (uint run = lowest / RUN + 1; run < TALLY_WORDS / RUN; run++)
        sum += runs[run];
    return sum;
}

// An alpha of 0 never passes.
uint miss(const uint threshold, const uint wanted) {
    uint got = passing(threshold);
    return threshold == 0 || threshold > TALLY_TOP ? ~0u : max(got, wanted) - min(got, wanted);
}

// Of equally good thresholds, the one nearest to the cutoff, which changes alpha least.
uint best_threshold(const uint wanted) {
    EACH_BIN(bin)
        atomicMin(least_miss, miss(bin, wanted));
    barrier();
    EACH_BIN(bin)
        if (miss(bin, wanted) == least_miss)
            atomicMin(best, abs(int(bin - job.params.cutoff)) * TALLY_WORDS + bin);
    barrier();
    return best % TALLY_WORDS;
}

void main() {
    uint task = JOB_SOURCE, first = job.sink_word + tally_start(gl_WorkGroupID.z);
    uint index = gl_LocalInvocationIndex;
    EACH_BIN(bin) {
        bool taken = task != TALLY_COUNT && bin <= TALLY_TOP;
        bins[bin] = taken ? tallies[first + bin] : 0;
        if (taken)
            tallies[first + bin] = 0;
    }
    barrier();
    if (task == TALLY_COUNT) {
        count();
        barrier();
        EACH_BIN(bin)
            if (bins[bin] != 0)
                atomicAdd(tallies[first + bin], bins[bin]);
        return;
    }
    if (index < TALLY_WORDS / RUN) {
        uint sum = 0;
        for (uint i = 0; i < RUN; i++)
            sum += bins[index * RUN + i];
        runs[index] = sum;
    }
    if (index == 0)
        least_miss = best = ~0u;
    barrier();
    float texels = float(job.params.to_width) * job.params.to_height * job.params.to_depth;
    if (task == TALLY_FIND_SHARE && index == 0)
        tallies[first + TALLY_SHARE] = floatBitsToUint(passing(job.params.cutoff) / texels);
    if (task == TALLY_FIND_THRESHOLD) {
        uint threshold =
            best_threshold(uint(uintBitsToFloat(tallies[first + TALLY_SHARE]) * texels + 0.5));
        if (index == 0)
            tallies[first + TALLY_THRESHOLD] = threshold;
    }
}
