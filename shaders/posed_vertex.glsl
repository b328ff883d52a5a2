// A vertex in the world: as skin.vert left it, or of one member of a crowd, which is skinned here.
#include "influences.glsl"

layout(location = 2) in vec2 corner_uv;

struct PosedVertex {
    vec3 position;
    vec3 normal;
    vec4 colour;
};

#ifdef CROWD
uniform isamplerBuffer seen;     // the number of each member that is drawn
uniform samplerBuffer palettes;  // from crowd_joints.vert, in the same order
uniform usamplerBuffer shapes;   // for each member: its colour, then each vertex's position and packed normal
uniform int first_seen;
uniform int joint_count;
uniform int shape_size;

PosedVertex posed_vertex() {
    int place = first_seen + gl_InstanceID;
    int shape = texelFetch(seen, place).x * shape_size;
    uvec4 bound = texelFetch(shapes, shape + 1 + gl_VertexID);
    mat3x4 rows = linear_blend(palettes, 3 * joint_count * place);
    return PosedVertex(vec4(uintBitsToFloat(bound.xyz), 1.0) * rows, turned_normal(unpackSnorm4x8(bound.w).xyz, rows),
                       vec4(uintBitsToFloat(texelFetch(shapes, shape).xyz), 1.0));
}
#else
layout(location = 0) in vec3 skinned_position;
layout(location = 1) in vec3 skinned_normal;
layout(location = 8) in vec4 vertex_colour;

PosedVertex posed_vertex() {
    return PosedVertex(skinned_position, skinned_normal, vertex_colour);
}
#endif

// A picture's top row comes first, and a mesh's v runs upwards.
vec2 picture_uv() {
    return vec2(corner_uv.x, 1.0 - corner_uv.y);
}
