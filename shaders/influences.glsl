// The joints that move a vertex, heaviest first, and linear blending.
layout(location = 3) in uvec4 first_joints;
layout(location = 4) in uvec4 last_joints;
layout(location = 5) in vec4 first_weights;
layout(location = 6) in vec4 last_weights;

// Most vertices have few influences, so loops stop early. Shifting is far cheaper than indexing in software.
struct Influences {
    uvec4 joints;
    uvec4 later_joints;
    vec4 weights;
    vec4 later_weights;
};

Influences all_influences() {
    return Influences(first_joints, last_joints, first_weights, last_weights);
}

Influences without_first(Influences i) {
    return Influences(uvec4(i.joints.yzw, i.later_joints.x), i.later_joints.yzwx,
                      vec4(i.weights.yzw, i.later_weights.x), vec4(i.later_weights.yzw, 0.0));
}

// An affine matrix is kept as its three rows, and applied as `point * rows`.
mat3x4 rows_at(samplerBuffer texels, int first) {
    return mat3x4(texelFetch(texels, first), texelFetch(texels, first + 1), texelFetch(texels, first + 2));
}

// The matrix of joint j starts at the texel `start + 3 j`.
mat3x4 linear_blend(samplerBuffer palette, int start) {
    mat3x4 rows = mat3x4(0.0);
    for (Influences i = all_influences(); i.weights.x > 0.0; i = without_first(i)) {
        rows += i.weights.x * rows_at(palette, start + 3 * int(i.joints.x));
    }
    return rows;
}

// The cofactors keep a normal square to the surface under uneven or negative scale.
vec3 turned_normal(vec3 normal, mat3x4 rows) {
    vec3 x = rows[0].xyz;
    vec3 y = rows[1].xyz;
    vec3 z = rows[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    return turned * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0) / max(length(turned), 1e-30);
}
