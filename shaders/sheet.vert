// A canvas itself: a rectangle of its plane as two triangles, or its facets. After those come six vertices for each
// edge of each facet: a fringe that softens the edge where the sheet ends there on the screen.
#include "canvas_vertex.glsl"

#ifdef FACETS
uniform samplerBuffer corners;  // see FacetSheet
uniform int facet_count;
out vec2 uv;
out float inward;  // 0 at the outside of a fringe

vec3 corner_of(mat3 facet, int corner) {
    return facet * vec3(1.0, corner == 1, corner == 2);
}

vec3 normal_of(mat3 facet) {
    return unit(cross(unit(facet[1]), unit(facet[2])));
}
#else
uniform vec4 rectangle;  // its least and greatest corners
#endif

void main() {
#ifdef FACETS
    int fringe = gl_VertexID - 3 * facet_count;
    int edge = fringe < 0 ? gl_VertexID : fringe / 6;
    int corner = (edge + (fringe < 0 ? 0 : fringe % 2)) % 3;
    mat3 facet = facet_in(posed_positions, edge / 3);
    place(corner_of(facet, corner));
    facing = dot(normal_of(facet), to_eye(position));
    uv = texelFetch(corners, edge / 3 * 3 + corner).xy;

    int across = int(texelFetch(corners, edge).z);
    mat3 other = facet_in(posed_positions, max(across, 0));
    bool ends = across < 0 || (facing >= 0.0 && dot(normal_of(other), to_eye(other[0])) < 0.0);
    inward = ends && fringe >= 0 && (fringe % 6 == 2 || fringe % 6 >= 4) ? 0.0 : 1.0;
    vec3 line = screen_line(unit(corner_of(facet, (edge + 1) % 3) - corner_of(facet, edge % 3)));
    float inside = dot(line, on_screen(clip_from_layer * vec4(corner_of(facet, (edge + 2) % 3) - position, 0.0)));
    // It spreads past the ends of its edge, to meet the next one.
    shift((inward - 1.0) * (sign(inside) * line.xy + (fringe % 2 == 0 ? 0.1 : -0.1) * vec2(line.y, -line.x)));
#else
    place(vec3(mix(rectangle.xy, rectangle.zw, bvec2(gl_VertexID % 2 == 1, gl_VertexID == 2 || gl_VertexID >= 4)), 0.0));
#endif
    clip_to_cuts();
}
