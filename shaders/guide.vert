// Six vertices for each of the lines that show where a canvas is.
#include "canvas_vertex.glsl"

uniform samplerBuffer ends;
uniform float reach;  // pixels from the line to where it has faded

out float across;

void main() {
    int corner = gl_VertexID % 6;
    vec3 start = texelFetch(ends, 2 * (gl_VertexID / 6)).xyz;
    vec3 end = texelFetch(ends, 2 * (gl_VertexID / 6) + 1).xyz;
    place(corner % 2 == 1 ? end : start);
    across = corner == 2 || corner >= 4 ? 1.0 : -1.0;
    shift(across * reach * screen_line(unit(end - start)).xy);

    // It lies on two canvases, and must count as in front of both.
    float nearer = 3.0 * dot(pixel_span, vec2(1.0, depth));
    vec3 towards = to_eye(position);
    position += towards * nearer / max(abs(dot(depth_from_layer.xyz, towards)), 1e-12);
    depth -= nearer;
    clip_to_cuts();
}
