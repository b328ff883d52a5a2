// The patch of the floor that the footprint covers, as two triangles.
uniform mat4 clip_from_footprint;

out vec2 uv;

void main() {
    uv = vec2(gl_VertexID % 2, gl_VertexID == 2 || gl_VertexID >= 4);
    gl_Position = clip_from_footprint * vec4(uv, 0.0, 1.0);
    gl_Position.z = 0.0;  // the range of depths is the surfaces', and must not cut it
}
