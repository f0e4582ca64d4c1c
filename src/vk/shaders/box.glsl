// The mean of the box that a new texel covers in the source, weighted by area. Along an axis that
// grows, the box is one source texel wide, which makes that bilinear. Include it after filter.glsl.

#ifdef SIDE_BUFFER
// What an earlier dispatch of the same operation left: a mip, sums, or tallies.
layout(binding = 0) readonly buffer Side {
    uint side[];
};
#endif

#ifdef SINK_DRAW
layout(binding = 8) uniform sampler nearest; // which lavapipe runs faster than texelFetch
#endif

// A texel of the mip before, which may still be on the side.
vec4 mip_texel(const ivec3 at) {
#ifdef SIDE_BUFFER
    if (HAS(FILTER_FROM_CODES)) {
        uint texel = (at.z * job.params.from_height + at.y) * job.params.from_width + at.x;
        uvec4 codes = uvec4(side[job.source_word + texel]) >> uvec4(0, 8, 16, 24) & 0xFFu;
        vec4 color = vec4((JOB_TARGET & LAYOUT_BGR) != 0 ? codes.bgra : codes) * (1.0 / 255);
        // For 8 bits, a driver's power is precise enough.
        if ((JOB_TARGET & LAYOUT_SRGB) != 0)
            color.rgb = mix(pow((color.rgb + 0.055) / 1.055, vec3(2.4)), color.rgb / 12.92,
                            lessThan(color.rgb, vec3(0.04045)));
        return decode(color);
    }
#endif
#ifdef SINK_DRAW
    vec2 size = vec2(ivec2(job.params.from_width, job.params.from_height));
    return decode(textureLod(sampler2DArray(source, nearest), vec3((at.xy + 0.5) * (1 / size), 0), 0));
#else
    return fetch(at);
#endif
}

// A texel of any other source, which may be sums on the side.
vec4 source_texel(const ivec3 at) {
#ifdef SIDE_BUFFER
    if (HAS(FILTER_FROM_SUMS)) {
        uint word = job.source_word + (at.y * job.params.from_width + at.x) * 4;
        return as_color(Texel(side[word], side[word + 1], side[word + 2], side[word + 3]));
    }
#endif
    vec4 value = fetch(at + ivec3(job.params.x, job.params.y, 0));
#ifdef CURVES
    if (HAS(FILTER_FROM_SRGB))
        value = as_color(linear_color(tame_color(as_texel(value), FLOAT_SMALLEST, FLOAT_POWER(48))));
#endif
    return value;
}

// Texels on their way to a mean.
struct Sum {
    vec4 mean, weighted, lowest, highest;
};

Sum no_texels() {
    vec4 infinity = vec4(uintBitsToFloat(FLOAT_INFINITY));
    return Sum(vec4(0), vec4(0), infinity, -infinity);
}

void add(inout Sum sum, const vec4 value, const float share) {
    precise vec4 mean = sum.mean + value * share;
    sum = Sum(mean, sum.weighted + by_alpha(value) * share, min(sum.lowest, value),
              max(sum.highest, value));
}

// Rounded weights need not sum to 1. Where a format is fine enough to show that, this keeps a flat
// image flat, and the mean finite.
vec4 result_of(const Sum sum) {
    bvec4 nan = greaterThan(floatBitsToUint(sum.mean) & FLOAT_MAGNITUDE, uvec4(FLOAT_INFINITY));
    vec4 held = mix(min(max(sum.mean, sum.lowest), sum.highest), sum.mean, nan);
    return conclude((JOB_TARGET & AS_MASK) == AS_UNORM8 ? sum.mean : held, sum.weighted);
}

// ---- From one 2D mip to the next

// Texel i covers source texels 2i and 2i + 1. An odd side of 2n + 1 shrinks to n, so there it
// covers parts of three: the weights are n - i, n and i + 1. Any other side reads its last texel
// again, since a weight of 0 would turn an infinity into NaN.
vec3 three_weights(const int side, const int i) {
    int n = side / 2;
    return side % 2 == 0 || side == 1 ? vec3(0.5, 0.25, 0.25) : vec3(n - i, n, i + 1) / side;
}

ivec3 three_texels(const int side, const int i) {
    return min(2 * i + ivec3(0, 1, 1 + (side & 1)), side - 1);
}

void add_row(inout Sum sum, const ivec3 columns, const vec3 shares, const ivec2 row) {
    add(sum, mip_texel(ivec3(columns[0], row)), shares[0]);
    add(sum, mip_texel(ivec3(columns[1], row)), shares[1]);
    if (HAS(FILTER_THREE_ACROSS))
        add(sum, mip_texel(ivec3(columns[2], row)), shares[2]);
}

vec4 halved(const ivec3 at) {
    ivec3 columns = 2 * at.x + ivec3(0, 1, 1), rows = 2 * at.y + ivec3(0, 1, 1);
    vec3 across = vec3(0.5), down = vec3(0.5);
    if (HAS(FILTER_THREE_ACROSS)) {
        int width = int(job.params.from_width);
        columns = three_texels(width, at.x);
        across = three_weights(width, at.x);
    }
    if (HAS(FILTER_THREE_DOWN)) {
        int height = int(job.params.from_height);
        rows = three_texels(height, at.y);
        down = three_weights(height, at.y);
    }
    Sum sum = no_texels();
    for (int i = 0; i < (HAS(FILTER_THREE_DOWN) ? 3 : 2); i++)
        add_row(sum, columns, across * down[i], ivec2(rows[i], at.z));
    return result_of(sum);
}

// ---- Between any two sizes

// A box along one axis. Its ends are whole numbers, in units of which a source texel has `unit`.
struct Reach {
    uint start, end, unit;
};

Reach reach(const uint at, const uint from, const uint to) {
    uint middle = (2 * at + 1) * from, radius = max(from, to), unit = 2 * to;
    return Reach(max(middle, radius) - radius, min(middle + radius, from * unit), unit);
}

float weight(const Reach box, const uint texel) {
    uint inside = min(box.end, (texel + 1) * box.unit) - max(box.start, texel * box.unit);
    return float(int(inside)) * (1 / float(int(box.end - box.start)));
}

vec4 stretched(const ivec3 at) {
    Reach across = reach(at.x, job.params.from_width, job.params.to_width);
    Reach down = reach(at.y, job.params.from_height, job.params.to_height);
    uint left = across.start / across.unit, top = down.start / down.unit;
    Sum sum = no_texels();
#ifdef SOURCE_3D
    Reach deep = reach(at.z, job.params.from_depth, job.params.to_depth);
    for (uint z = deep.start / deep.unit; z * deep.unit < deep.end; z++)
#else
    uint z = at.z;
    Reach deep = Reach(z, z + 1, 1);
#endif
    for (uint y = top; y * down.unit < down.end; y++) {
        float share = weight(down, y) * weight(deep, z);
        // Adding each row up by itself keeps the rounding of a large box small.
        vec4 before = sum.mean;
        sum.mean = vec4(0);
        for (uint x = left; x * across.unit < across.end; x++)
            add(sum, source_texel(ivec3(x, y, z)), weight(across, x) * share);
        sum.mean += before;
    }
    return result_of(sum);
}

vec4 box(const ivec3 at) {
    if (HAS(FILTER_SAME_SIZE))
        return source_texel(at);
#ifndef SOURCE_3D
    if (HAS(FILTER_HALVES))
        return halved(at);
#endif
    return stretched(at);
}

// ---- Tallies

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
