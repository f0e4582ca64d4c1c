#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies a box of an image, as raw bits, into tight rows. Each invocation makes one word of them.
layout(local_size_x = 64) in;

// Mirrors `job` in path_gather.c.
layout(push_constant) uniform Job {
    ivec3 origin;
    int mip;
    uint width, height;
    uint first_word, word_count;
    uint texel_bytes;
    uint byte_channels; // the view gives a byte in each channel, and not a word
    uint blue_first;
} job;

layout(binding = 2) uniform utexture2DArray source;

layout(binding = 4) writeonly buffer Sink {
    uint sink[];
};

uvec4 bits_of(uint texel) {
    uint row = texel / job.width;
    ivec3 at = job.origin + ivec3(texel % job.width, row % job.height, row / job.height);
    uvec4 bits = texelFetch(source, at, job.mip);
    if (job.byte_channels != 0) {
        uvec4 bytes = (job.blue_first != 0 ? bits.bgra : bits) << uvec4(0, 8, 16, 24);
        bits.x = bytes.x | bytes.y | bytes.z | bytes.w;
    }
    return bits;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.word_count)
        return;
    uint texel = index * 4 / job.texel_bytes, word = 0;
    if (job.texel_bytes >= 4) {
        word = bits_of(texel)[index % (job.texel_bytes / 4)];
    } else {
        int size = int(job.texel_bytes) * 8;
        for (int bit = 0; bit < 32; bit += size)
            word = bitfieldInsert(word, bits_of(texel++).x, bit, size);
    }
    sink[job.first_word + index] = word;
}
