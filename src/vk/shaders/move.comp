#version 450
// Copies many runs of words from one buffer to another. Each workgroup takes one.
layout(local_size_x = 64) in;

layout(push_constant) uniform Job {
    uint move_count;
    uint first_move;
    uint sink_step; // in words, from each row of a move to its next
} job;

layout(binding = 0) readonly buffer Source {
    uint source[];
};

// Mirrors wtex_move in moves.h.
layout(binding = 1) readonly buffer Moves {
    uvec4 moves[];
};

layout(binding = 4) writeonly buffer Sink {
    uint sink[];
};

void main() {
    uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (index >= job.move_count)
        return;
    uvec4 move = moves[job.first_move + index];
    uint width = move.w & 0xFFFF;
    for (uint i = gl_LocalInvocationIndex; i < width * (move.w >> 16); i += gl_WorkGroupSize.x) {
        uint row = i / width, word = i % width;
        sink[move.z + row * job.sink_step + word] = source[move.x + row * move.y + word];
    }
}
