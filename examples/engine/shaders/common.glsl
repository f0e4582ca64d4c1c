#extension GL_EXT_buffer_reference : require

// One set and one block of push constants serve every pipeline: see gpu.hpp.
layout(set = 0, binding = 0) uniform sampler2D textures[2];
const int SCENE = 0, FONT = 1;

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Floats {
    float at[];
};

layout(push_constant) uniform Constants {
    Floats data;
    vec2 size; // of the target, in pixels
};
