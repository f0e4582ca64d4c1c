// Mirrors `job` in path_drawn_copy.c.
layout(push_constant) uniform Job {
    uvec2 corner; // of the viewport
    uvec2 size;
    uint first_tile;
    uint texel_bytes;
    uint blue_first;
    uint source_is_raw; // its view gives a word, and not a byte in each channel
} job;
