// A canvas itself: a rectangle of its plane as two triangles, or its facets.
#include "canvas_vertex.glsl"

#ifdef FACETS
uniform samplerBuffer corner_uvs;
out vec2 uv;
#else
uniform vec4 rectangle;  // its least and greatest corners
#endif

void main() {
#ifdef FACETS
    mat3 facet = facet_in(posed_positions, gl_VertexID / 3);
    place(facet * vec3(1.0, gl_VertexID % 3 == 1, gl_VertexID % 3 == 2));
    facing = dot(unit(cross(unit(facet[1]), unit(facet[2]))), to_eye(position));
    uv = texelFetch(corner_uvs, gl_VertexID).xy;
#else
    place(vec3(mix(rectangle.xy, rectangle.zw, bvec2(gl_VertexID % 2 == 1, gl_VertexID == 2 || gl_VertexID >= 4)), 0.0));
#endif
}
