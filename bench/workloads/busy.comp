#version 450
// Stands for a frame's drawing: arithmetic that keeps the whole device busy for a chosen time.

layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer Results {
    uint results[];
};
layout(push_constant) uniform Frame {
    uint rounds;
};

void main() {
    uint state = gl_GlobalInvocationID.x;
    for (uint i = 0; i < rounds; i++)
        state = (state ^ state >> 15) * 0x2C1B3C6Du + i;
    results[gl_GlobalInvocationID.x] = state;
}
