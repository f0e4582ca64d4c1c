// The rectangles that a shader copies. Each mirrors wtex_tile in tiles.h.
layout(binding = 1) readonly buffer Tiles {
    uvec4 tiles[];
};

uvec2 halves(uint word) {
    return uvec2(word & 0xFFFF, word >> 16);
}

uvec2 tile_size(uvec4 tile) {
    return uvec2(tile.w & 0xFF, tile.w >> 8 & 0xFF) + 1;
}
