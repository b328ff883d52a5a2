// Posed vertices without their lighting: for shadows and edges.
#include "posed_vertex.glsl"

uniform mat4 clip_from_world;

out float height;
#ifdef MAPS
out vec2 uv;
out vec4 tint;
#endif

void main() {
    PosedVertex vertex = posed_vertex();
    height = vertex.position.y;
    gl_Position = clip_from_world * vec4(vertex.position, 1.0);
#ifdef MAPS
    uv = picture_uv();
    tint = vertex.colour;
#endif
}
