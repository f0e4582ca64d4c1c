#include "mesh.h"

#include <math.h>

static const float radius = 0.14F; // of the edges

// Each face's outward, rightward and downward directions. Opposite faces add up to seven pips.
static const float axes[FACE_COUNT][3][3] = {
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}, {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},  {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}}};

// Where a grid line lies, from -1 to 1. The lines crowd into the curved margins.
static float grid_line(int line) {
    const int run = MESH_CELLS / 2;
    return line <= run ? -1 + radius * (float)line / (float)run
                       : 1 - radius * (float)(MESH_CELLS - line) / (float)run;
}

// Pulls a point of the sharp cube to within `radius` of a smaller one.
static struct vertex vertex_at(uint32_t face, float right, float down) {
    struct vertex vertex = {.uv = {(right + 1) / 2, (down + 1) / 2}, .face = face};
    float *normal = vertex.normal;
    for (int i = 0; i < 3; i++) {
        float sharp = axes[face][0][i] + right * axes[face][1][i] + down * axes[face][2][i];
        vertex.position[i] = fminf(fmaxf(sharp, radius - 1), 1 - radius);
        normal[i] = sharp - vertex.position[i];
    }
    float length = hypotf(hypotf(normal[0], normal[1]), normal[2]);
    for (int i = 0; i < 3; i++) {
        normal[i] /= length;
        vertex.position[i] += radius * normal[i];
    }
    return vertex;
}

wtex_buffer *mesh_create(wtex_device *device) {
    wtex_buffer *buffer = NULL;
    wtex_buffer_create(device,
                       &(wtex_buffer_desc){.label = "mesh",
                                           .size = MESH_VERTICES * sizeof(struct vertex),
                                           .usage = WTEX_BUFFER_USAGE_VERTEX,
                                           .mapped_at_creation = true},
                       &buffer);
    void *mapping = NULL;
    wtex_buffer_mapped_range(buffer, 0, WTEX_WHOLE_SIZE, &mapping);

    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    struct vertex *next = mapping;
    for (uint32_t face = 0; face < FACE_COUNT; face++)
        for (int cell = 0; cell < MESH_CELLS * MESH_CELLS; cell++)
            for (int i = 0; i < 6; i++)
                *next++ = vertex_at(face, grid_line(cell % MESH_CELLS + corners[i][0]),
                                    grid_line(cell / MESH_CELLS + corners[i][1]));
    wtex_buffer_unmap(buffer);
    return buffer;
}
