// The output half of every kernel that computes texels: it stores their raw bits in an image
// (SINK_IMAGE) or in a buffer, from which they are then copied.
//
// The including shader first defines `struct Params`, of at most 80 bytes, and after this file
//     uvec4 produce(ivec3 at)
// which returns the little-endian bytes of the texel `at` in the job's box, with unused bits zero.
// Its input is binding 0 (a buffer, from word `job.source_word`) or binding 2 (a sampled view of
// the one source mip). `Params` starts with the words `source`, `target` and `steps`.
layout(local_size_x = 32, local_size_y = 4, local_size_y_id = 5) in; // 8 rows where allowed

// Mirrors wtex_sink_params.
layout(push_constant) uniform Job {
    uvec2 size;       // of this dispatch, in texels
    uint first_row;   // where this dispatch starts in the job's box
    uint first_layer;
    ivec3 origin;     // image: where the box starts in it
    uint texel_bytes; // 1, 2, 4, 8 or 16
    uint sink_word;   // buffer: where this dispatch's first row starts
    uint row_words;   // buffer: the step between rows
    uint source_word;
    uint rows;        // that one invocation makes
    Params params;
} job;

// A large job gets a pipeline in which these are constants, so that its branches fold away. Mirrors
// wtex_variant.
layout(constant_id = 0) const uint fixed_texel_bytes = 0; // 0 in the pipeline for all jobs
layout(constant_id = 1) const uint fixed_source = 0;
layout(constant_id = 2) const uint fixed_target = 0;
layout(constant_id = 3) const uint fixed_steps = 0;
layout(constant_id = 4) const bool faulty_packing = false; // see WTEX_FAULTY_PACKING
#define JOB_TEXEL_BYTES (fixed_texel_bytes != 0 ? fixed_texel_bytes : job.texel_bytes)
#define JOB_SOURCE (fixed_texel_bytes != 0 ? fixed_source : job.params.source)
#define JOB_TARGET (fixed_texel_bytes != 0 ? fixed_target : job.params.target)
#define JOB_STEPS (fixed_texel_bytes != 0 ? fixed_steps : job.params.steps)

uvec4 produce(ivec3 at);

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
