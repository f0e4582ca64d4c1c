// What every shader that computes texels is told. The including shader first defines `struct Params`,
// or names another as JOB_PARAMS: at most 80 bytes, which start with `source`, `target` and `steps`.
#ifndef JOB_PARAMS
#define JOB_PARAMS Params
#endif

#ifndef SINK_DRAW
layout(local_size_x = 32, local_size_y = 4, local_size_y_id = 5) in; // 8 rows where allowed
#endif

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
    JOB_PARAMS params;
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
