// The output half of a shader that computes texels. It stores their raw bits in an image
// (SINK_IMAGE) or in a buffer, from which they are then copied; or it draws them (SINK_DRAW).
//
// After this file the including shader defines
//     uvec4 produce(ivec3 at)
// which returns the little-endian bytes of the texel `at` in the job's box, with unused bits zero,
// or for a draw the bits of four floats. Its input is binding 0 (a buffer, from word
// `job.source_word`) or binding 2 (a sampled view of the source's one mip and its layers in use).
#include "job.glsl"

uvec4 produce(ivec3 at);

#ifdef SINK_DRAW
layout(location = 0) out vec4 drawn;

void main() {
    drawn = uintBitsToFloat(produce(ivec3(ivec2(gl_FragCoord.xy) - job.origin.xy, 0)));
}
#else
#ifdef SINK_IMAGE
layout(binding = 3) writeonly uniform uimage2DArray sink;

void store(uvec3 id) {
    ivec3 at = ivec3(id + uvec3(0, job.first_row, job.first_layer));
    if (id.x < job.size.x)
        imageStore(sink, job.origin + at, produce(at));
}
#else
layout(binding = 4) writeonly buffer Sink {
    uint sink[];
};

// An invocation writes whole words, so it makes several of the texels that are smaller than one.
void store(uvec3 id) {
    uint texels = max(4 / JOB_TEXEL_BYTES, 1);
    uint words = max(JOB_TEXEL_BYTES / 4, 1);
    uint x = id.x * texels;
    if (x >= job.size.x)
        return;
    uvec4 bits = uvec4(0);
    for (uint i = 0; i < texels && x + i < job.size.x; i++) {
        ivec3 at = ivec3(x + i, id.y + job.first_row, id.z + job.first_layer);
        bits |= produce(at) << (i * JOB_TEXEL_BYTES * 8);
    }
    uint first = job.sink_word + (id.z * job.size.y + id.y) * job.row_words + id.x * words;
    for (uint i = 0; i < words; i++)
        sink[first + i] = bits[i];
}
#endif

void main() {
    uint top = gl_WorkGroupID.y * gl_WorkGroupSize.y * job.rows;
    uint end = min(top + gl_WorkGroupSize.y * job.rows, job.size.y);
    for (uint y = top + gl_LocalInvocationID.y; y < end; y += gl_WorkGroupSize.y)
        store(uvec3(gl_GlobalInvocationID.x, y, gl_GlobalInvocationID.z));
}
#endif
