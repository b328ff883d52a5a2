// Skinned positions alone: for shadows and edges.
layout(location = 0) in vec3 position;

uniform mat4 clip_from_world;

out float height;

void main() {
    height = position.y;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
