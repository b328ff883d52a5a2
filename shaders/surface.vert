// Takes what skin.vert left on the card.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 corner_uv;

uniform mat4 clip_from_world;
uniform mat4 shadow_from_world;
uniform float shadow_offset;  // metres along the normal, so that a surface does not shadow itself
uniform vec4 eye;             // a point, or for an orthographic camera the direction towards it

out vec3 to_eye;
out vec3 world_normal;
out vec3 shadow_position;
out vec2 uv;

#ifdef WEIGHTS
layout(location = 3) in uvec4 first_joints;
layout(location = 4) in uvec4 last_joints;
layout(location = 5) in vec4 first_weights;
layout(location = 6) in vec4 last_weights;
uniform int weight_joint;
out float weight;
#endif

void main() {
    to_eye = eye.xyz - eye.w * position;
    world_normal = normal;
    shadow_position = (shadow_from_world * vec4(position + shadow_offset * normal, 1.0)).xyz;
    uv = vec2(corner_uv.x, 1.0 - corner_uv.y);
    gl_Position = clip_from_world * vec4(position, 1.0);
#ifdef WEIGHTS
    weight = dot(first_weights, vec4(equal(first_joints, uvec4(weight_joint)))) +
             dot(last_weights, vec4(equal(last_joints, uvec4(weight_joint))));
#endif
}
