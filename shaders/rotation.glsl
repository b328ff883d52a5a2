// Quaternions, with the real part last.
vec4 product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rows of the matrix that turns by a unit quaternion, and then moves.
mat3x4 rigid_rows(vec4 q, vec3 translation) {
    return transpose(mat4x3(turned(q, vec3(1.0, 0.0, 0.0)), turned(q, vec3(0.0, 1.0, 0.0)),
                            turned(q, vec3(0.0, 0.0, 1.0)), translation));
}

// The rows of the matrix that applies `inner`, and then `outer`.
mat3x4 composed(mat3x4 outer, mat3x4 inner) {
    return mat4(inner) * outer;
}
