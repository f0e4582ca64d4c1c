// What every stage knows: the object being drawn (struct constants in scene.c), and the camera.
layout(push_constant) uniform Object {
    vec3 center;
    float scale;
    vec3 tint;
    float repeats;
    float yaw, pitch, aspect;
    uint id, highlight;
} object;

const vec3 eye = vec3(0.0, 2.7, 7.4);
const vec3 looking_at = vec3(0.0, -0.2, 0.0);
