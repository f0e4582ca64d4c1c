#version 450
#extension GL_GOOGLE_include_directive : require
#include "object.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uint face;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec2 out_uv;
layout(location = 3) flat out uint out_face;

mat2 rotation(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 turned(vec3 v) {
    v.zx = rotation(object.yaw) * v.zx;
    v.yz = rotation(object.pitch) * v.yz;
    return v;
}

void main() {
    out_position = object.center + object.scale * turned(position);
    out_normal = turned(normal);
    out_uv = uv * object.repeats;
    out_face = face;

    const float zoom = 4.0, near = 0.5, far = 100.0;
    vec3 forward = normalize(looking_at - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 seen = (out_position - eye) * mat3(right, cross(forward, right), forward);
    gl_Position = vec4(seen.x * zoom / object.aspect, seen.y * zoom,
                       (seen.z - near) * far / (far - near), seen.z);
}
