#version 450
// A rectangle for each instance, side by side from the top left.

layout(push_constant) uniform Draw {
    layout(offset = 20) uint glyph_width;
    uint glyph_height, side;
};
// The word that texel (x, y) of the target takes is the first of these, plus x, plus y times the second.
layout(location = 0) flat out uvec2 origin_step;

void main() {
    uint columns = side / glyph_width;
    uvec2 size = uvec2(glyph_width, glyph_height);
    uvec2 corner = uvec2(gl_InstanceIndex % columns, gl_InstanceIndex / columns) * size;
    vec2 at = corner + size * uvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(at * 2 / side - 1, 0, 1);
    origin_step = uvec2((gl_InstanceIndex * size.y - corner.y) * size.x - corner.x, size.x);
}
