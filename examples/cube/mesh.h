// The one mesh: a cube from -1 to 1 with rounded edges.
#ifndef CUBE_MESH_H
#define CUBE_MESH_H

#include <wtex/wtex.h>

struct vertex {
    float position[3];
    float normal[3];
    float uv[2];
    uint32_t face; // 0 to 5
};

enum {
    FACE_COUNT = 6,
    MESH_CELLS = 9, // along each side of a face: one flat, between two curved runs
    MESH_VERTICES = FACE_COUNT * MESH_CELLS * MESH_CELLS * 6
};

// A vertex buffer that holds it as a list of triangles.
wtex_buffer *mesh_create(wtex_device *device);

#endif
