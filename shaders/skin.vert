// Linear blend skinning. Transform feedback keeps the result on the card, where the shadow and colour passes share it.
layout(location = 0) in vec3 bind_position;
layout(location = 1) in vec3 bind_normal;
layout(location = 3) in uvec4 first_joints;
layout(location = 4) in uvec4 last_joints;
layout(location = 5) in vec4 first_weights;
layout(location = 6) in vec4 last_weights;

uniform samplerBuffer palette;  // three rows of world_from_bind for each joint

out vec3 world_position;
out vec3 world_normal;

void main() {
    uvec4 joints = first_joints;
    uvec4 later_joints = last_joints;
    vec4 weights = first_weights;
    vec4 later_weights = last_weights;

    // The heaviest come first, so most vertices stop early. Shifting is far cheaper than indexing in software.
    mat3x4 rows = mat3x4(0.0);
    while (weights.x > 0.0) {
        int row = 3 * int(joints.x);
        rows += weights.x * mat3x4(texelFetch(palette, row), texelFetch(palette, row + 1), texelFetch(palette, row + 2));
        joints = uvec4(joints.yzw, later_joints.x);
        later_joints = later_joints.yzwx;
        weights = vec4(weights.yzw, later_weights.x);
        later_weights = vec4(later_weights.yzw, 0.0);
    }
    world_position = vec4(bind_position, 1.0) * rows;

    // The cofactors keep normals square to the surface under uneven or negative scale.
    vec3 x = rows[0].xyz;
    vec3 y = rows[1].xyz;
    vec3 z = rows[2].xyz;
    vec3 normal = bind_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    world_normal = normal * sign(dot(x, cross(y, z))) / max(length(normal), 1e-30);
}
