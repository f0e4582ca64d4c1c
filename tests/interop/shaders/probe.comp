#version 450
// Stores every texel of a view as four floats. z is the layer, slice, face or sample.
// It avoids texelFetch, which in SwiftShader reads the wrong mip of a view that skips the first.
layout(binding = 0) uniform SAMPLER image;
layout(binding = 1) writeonly buffer Result {
    vec4 texels[];
};

// The direction from a cube's centre to that of a texel.
vec3 direction(ivec3 at) {
    vec2 p = (vec2(at.xy) + 0.5) / vec2(gl_NumWorkGroups.xy) * 2.0 - 1.0;
    vec3 faces[6] = {vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                     vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1),  vec3(-p.x, -p.y, -1)};
    return faces[at.z % 6];
}

void main() {
    ivec3 at = ivec3(gl_WorkGroupID);
    ivec3 size = ivec3(gl_NumWorkGroups);
    vec3 center = (vec3(at) + 0.5) / vec3(size);
#if defined(CUBE)
    vec4 texel = textureLod(image, direction(at), 0.0);
#elif defined(CUBE_ARRAY)
    vec4 texel = textureLod(image, vec4(direction(at), at.z / 6), 0.0);
#elif defined(SAMPLES)
    vec4 texel = vec4(texelFetch(image, at.xy, at.z));
#elif defined(LAYERS)
    vec4 texel = textureLod(image, vec3(center.xy, at.z), 0.0);
#else
    vec4 texel = vec4(textureLod(image, center.AXES, 0.0));
#endif
    texels[(at.z * size.y + at.y) * size.x + at.x] = texel;
}
