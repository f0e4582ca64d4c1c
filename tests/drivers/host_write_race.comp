#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Fetches one texel. lavapipe compiles a fetch function for each new size of image, and keeps it in
// the cache that the program makes two threads empty at once.
layout(local_size_x = 1) in;
layout(binding = 0) uniform texture2D source;
layout(binding = 1, rgba8) uniform writeonly image2D sink;

void main() {
    imageStore(sink, ivec2(0), texelFetch(source, ivec2(0), 0));
}
