// A canvas itself: a rectangle of its plane as two triangles, or its facets.
#include "canvas_vertex.glsl"

#ifdef FACETS
uniform samplerBuffer corners;  // see FacetSheet
out vec2 uv;
out vec3 inward;  // from each edge at which the sheet ends on the screen, 0 at that edge; negative for the others

vec3 normal_of(mat3 facet) {
    return unit(cross(unit(facet[1]), unit(facet[2])));
}
#else
uniform vec4 rectangle;  // its least and greatest corners
#endif

void main() {
#ifdef FACETS
    mat3 facet = facet_in(posed_positions, gl_VertexID / 3);
    place(facet * vec3(1.0, gl_VertexID % 3 == 1, gl_VertexID % 3 == 2));
    facing = dot(normal_of(facet), to_eye(position));
    uv = texelFetch(corners, gl_VertexID).xy;
    for (int edge = 0; edge < 3; ++edge) {
        int across = int(texelFetch(corners, gl_VertexID / 3 * 3 + edge).z);
        mat3 other = facet_in(posed_positions, max(across, 0));
        bool ends = across < 0 || facing * dot(normal_of(other), to_eye(other[0])) < 0.0;
        inward[edge] = ends ? float(gl_VertexID % 3 == (edge + 2) % 3) : -2.0;
    }
#else
    place(vec3(mix(rectangle.xy, rectangle.zw, bvec2(gl_VertexID % 2 == 1, gl_VertexID == 2 || gl_VertexID >= 4)), 0.0));
#endif
}
