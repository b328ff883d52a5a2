// Widens a strip on the screen, so that its edge has room to fade. The inputs are those of packed_strokes.h.
#include "canvas_vertex.glsl"
#include "stroke.glsl"

layout(location = 0) in vec2 at;
layout(location = 1) in vec2 flat_reach;
layout(location = 2) in uint bits;
layout(location = 3) in float run;
layout(location = 4) in float height;  // on facets, the facet
layout(location = 5) in vec4 tilt;

uniform usamplerBuffer styles;
uniform vec4 tint;
uniform int first_serial;
uniform int marks;  // 1 if the first instance only marks the fragments that the second may paint

out vec3 strip;       // pixels from the centre line times w, the point's opacity, and the width in pixels times w
flat out vec4 paint;  // the colour and the style's opacity
flat out vec3 manner;  // the medium, whether it multiplies, and the rank of its weakest fragment

#ifdef GRAIN
out vec4 paper;  // the place on the canvas at rest, the cosine at which it is seen, and u
#ifdef FACETS
uniform samplerBuffer rest_positions;
#endif

// Onto the plane of the two axes that lie nearest to the surface.
vec2 flattened(vec3 point, vec3 normal) {
    vec3 size = abs(normal);
    return size.z >= max(size.x, size.y) ? point.xy : size.x > size.y ? point.zy : point.xz;
}
#endif

void main() {
    uint stroke = bits & 255u;
    uvec2 style = texelFetch(styles, int(stroke)).xy;
    float widest = uintBitsToFloat(style.y);
    float v = float(int(bits) >> 17) / 16383.0;
    bool is_rim = (bits & 65536u) != 0u;

#ifdef FACETS
    mat3 facet = facet_in(posed_positions, int(height));
    vec3 normal = unit(cross(unit(facet[1]), unit(facet[2])));
    vec3 reach = flat_reach.x * unit(facet[1]) + flat_reach.y * cross(normal, unit(facet[1]));
    place(facet * vec3(1.0, at));
    facing = dot(normal, to_eye(position));
#else
    vec3 normal = 2.0 * tilt.xyz + vec3(0.0, 0.0, 1.0);
    vec3 reach = vec3(flat_reach, tilt.w);
    place(vec3(at, height));
#endif

    vec3 edge = screen_line(cross(normal, unit(reach)));
    float half_width = widest * dot(edge, on_screen(clip_from_layer * vec4(reach, 0.0)));
    float shown = max(abs(half_width), 0.5 * faintest * gl_Position.w);
    float lacking = is_rim ? 0.0 : (shown - abs(half_width)) / max(gl_Position.w, 1e-20);
    vec2 widening = sign(half_width) * abs(v) * (margin + lacking) * edge.xy;
#ifdef FACETS
    // Two facets widen a strip in different ways, so each goes on past their edge, or a crack would open.
    vec3 beyond = tilt.x * unit(facet[1]) + tilt.y * cross(normal, unit(facet[1]));
    vec3 cut = screen_line(cross(normal, beyond));
    vec2 away = sign(dot(cut, on_screen(clip_from_layer * vec4(beyond, 0.0)))) * cut.xy;
    widening += 0.04 * away + 0.5 * margin * abs(v) * (away - dot(away, edge.xy) * edge.xy);
#endif
    shift(widening);

    // Unlike v, a distance is linear over both triangles of a stretch that tapers.
    strip = vec3(v * ((is_rim ? 0.0 : shown) + margin * gl_Position.w), float((bits >> 8) & 255u) / 255.0, 2.0 * shown);
    paint = unpackUnorm4x8(style.x);
    paint.rgb = mix(paint.rgb, tint.rgb, tint.a);
    manner = vec3(is_rim ? region_rim : float(style.y & 7u), float((style.y >> 3) & 1u),
                  float(512 * (first_serial + int(stroke)) + (gl_InstanceID == marks ? 1 : 0)));

#ifdef GRAIN
#ifdef FACETS
    mat3 rest = facet_in(rest_positions, int(height));
    paper.xy = flattened(rest * vec3(1.0, at), cross(rest[1], rest[2]));
#else
    // A curve in space lies on no paper, so its grain faces the eye.
    mat4 rows = transpose(clip_from_layer);
    paper.xy = is_flat ? position.xy : position * mat2x3(unit(rows[0].xyz), unit(rows[1].xyz));
    normal = is_flat ? normal : to_eye(position);
#endif
    paper.zw = vec2(abs(dot(normal, to_eye(position))), run);
#endif

    // A cut must meet the widened strip where it meets whatever else lies in the same pixel.
    position += widest * reach * abs(v) * min(margin * gl_Position.w / max(abs(half_width), 1e-20), 2.0);
    clip_to_cuts();
}
