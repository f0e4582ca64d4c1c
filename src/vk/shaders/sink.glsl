// The output half of every kernel that computes texels: it stores their raw bits in an image
// (SINK_IMAGE) or in a buffer, from which they are then copied.
//
// The including shader first defines `struct Params`, of at most 80 bytes, and after this file
//     uvec4 produce(ivec3 at)
// which returns the little-endian bytes of the texel `at` in the job's box, with unused bits zero.
// Its input is binding 0 (a buffer, from word `job.source_word`) or binding 2 (a sampled view of
// the one source mip, whose layer `job.source_layer` holds the box's layer 0).
layout(local_size_x = 32, local_size_y = 8) in;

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
    uint source_layer;
    Params params;
} job;

uvec4 produce(ivec3 at);

#ifdef SINK_IMAGE
layout(binding = 3) writeonly uniform uimage2DArray sink;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (any(greaterThanEqual(id.xy, job.size)))
        return;
    ivec3 at = ivec3(id + uvec3(0, job.first_row, job.first_layer));
    imageStore(sink, job.origin + at, produce(at));
}
#else
layout(binding = 4) writeonly buffer Sink {
    uint sink[];
};

// An invocation writes whole words, so it makes several of the texels that are smaller than one.
void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint texels = max(4 / job.texel_bytes, 1);
    uint words = max(job.texel_bytes / 4, 1);
    uint x = id.x * texels;
    if (x >= job.size.x || id.y >= job.size.y)
        return;
    uvec4 bits = uvec4(0);
    for (uint i = 0; i < texels && x + i < job.size.x; i++) {
        ivec3 at = ivec3(x + i, id.y + job.first_row, id.z + job.first_layer);
        bits |= produce(at) << (i * job.texel_bytes * 8);
    }
    uint first = job.sink_word + (id.z * job.size.y + id.y) * job.row_words + id.x * words;
    for (uint i = 0; i < words; i++)
        sink[first + i] = bits[i];
}
#endif
