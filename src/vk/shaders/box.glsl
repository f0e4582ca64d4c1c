// The mean of the box that a new texel covers in the source, weighted by area. Along an axis that
// grows, the box is one source texel wide, which makes that bilinear. Include it after filter.glsl.

#ifdef SIDE_BUFFER
// What an earlier dispatch of the same operation left: sums, or tallies.
layout(binding = 0) readonly buffer Side {
    uint side[];
};
#endif

// A box along one axis. Its ends are whole numbers, in units of which a source texel has `unit`.
struct Reach {
    uint start, end, unit;
    uint first, last; // the texels that it touches
};

Reach reach(const uint at, const uint from, const uint to) {
    uint middle = (2 * at + 1) * from, radius = max(from, to), unit = 2 * to;
    uint start = max(middle, radius) - radius, end = min(middle + radius, from * unit);
    // Dividing is slow. A side of 2n + 1 shrinks to n, so there a box touches three texels.
    if (HAS(FILTER_HALVES))
        return Reach(start, end, unit, 2 * at, min(2 * at + 1 + (from & 1), from - 1));
    return Reach(start, end, unit, start / unit, (end - 1) / unit);
}

float weight(const Reach box, const uint texel) {
    uint inside = min(box.end, (texel + 1) * box.unit) - max(box.start, texel * box.unit);
    return float(int(inside)) * (1 / float(int(box.end - box.start)));
}

vec4 value_at(const uvec3 at) {
#ifdef SIDE_BUFFER
    if (HAS(FILTER_FROM_SUMS)) {
        uint word = job.source_word + (at.y * job.params.from_width + at.x) * 4;
        return uintBitsToFloat(uvec4(side[word], side[word + 1], side[word + 2], side[word + 3]));
    }
#endif
    return fetch(ivec3(at + uvec3(job.params.x, job.params.y, 0)));
}

vec4 box(const ivec3 at) {
#ifdef SOURCE_3D
    Reach deep = reach(at.z, job.params.from_depth, job.params.to_depth);
#else
    if (HAS(FILTER_OF_FOUR)) {
        ivec3 corner = ivec3(at.xy * 2, at.z);
        return mean_of_four(fetch(corner), fetch(corner + ivec3(1, 0, 0)),
                            fetch(corner + ivec3(0, 1, 0)), fetch(corner + ivec3(1, 1, 0)));
    }
    Reach deep = Reach(at.z, at.z + 1, 1, at.z, at.z);
#endif
    Reach across = reach(at.x, job.params.from_width, job.params.to_width);
    Reach down = reach(at.y, job.params.from_height, job.params.to_height);
    precise vec4 sum = vec4(0);
    vec4 weighted = vec4(0);
    vec4 lowest = vec4(uintBitsToFloat(FLOAT_INFINITY)), highest = -lowest;
#ifdef SOURCE_3D
    for (uint z = deep.first; z <= deep.last; z++)
#else
    uint z = deep.first;
#endif
    for (uint y = down.first; y <= down.last; y++) {
        float row_weight = weight(down, y) * weight(deep, z);
        // Adding each row up by itself keeps the rounding of a large box small.
        precise vec4 row = vec4(0);
        for (uint x = across.first; x <= across.last; x++) {
            vec4 value = value_at(uvec3(x, y, z));
            float share = weight(across, x) * row_weight;
            row += value * share;
            weighted += by_alpha(value) * share;
            lowest = min(lowest, value);
            highest = max(highest, value);
        }
        sum += row;
    }
    // Rounded weights need not sum to 1. This keeps a flat image flat, and the sum finite.
    bvec4 nan = greaterThan(floatBitsToUint(sum) & FLOAT_MAGNITUDE, uvec4(FLOAT_INFINITY));
    return conclude(mix(min(max(sum, lowest), highest), sum, nan), weighted);
}

// Where the tally for the texel at `at` starts, counted from the first. A 3D mip has only one.
uint tally_start(const uint z) {
#ifdef SOURCE_3D
    return 0;
#else
    return z * TALLY_WORDS;
#endif
}

uint bin_of(const float alpha) {
    return min(uint(clamp(alpha, 0, 1) * TALLY_TOP + 0.5), TALLY_TOP);
}
