// The vertex shader's half of canvas_fragment.glsl.
#include "cuts.glsl"

uniform mat4 clip_from_layer;
uniform vec4 depth_from_layer;
uniform vec4 eye;        // in the layer's frame: a point, or for an orthographic camera the direction towards it
uniform vec2 half_size;  // of the picture, in pixels

out vec3 position;
out float depth;
#ifdef CUTS
out float gl_ClipDistance[4];
#endif

#ifdef FACETS
uniform usamplerBuffer facets;
uniform samplerBuffer posed_positions;
flat out float facing;

// Its first corner, and the edges from there to the other two.
mat3 facet_in(samplerBuffer positions, int facet) {
    ivec3 corners = ivec3(texelFetch(facets, facet).xyz);
    vec3 first = texelFetch(positions, corners.x).xyz;
    return mat3(first, texelFetch(positions, corners.y).xyz - first, texelFetch(positions, corners.z).xyz - first);
}
#endif

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

vec3 to_eye(vec3 point) {
    return unit(eye.xyz - eye.w * point);
}

void place(vec3 point) {
    position = point;
    depth = dot(depth_from_layer, vec4(point, 1.0));
    gl_Position = clip_from_layer * vec4(point, 1.0);
}

// Homogeneous pixels, which also serve behind the eye.
vec3 on_screen(vec4 clip) {
    return clip.xyw * vec3(half_size, 1.0);
}

// The line on the screen through the placed vertex along a direction. Its x and y are a unit normal.
vec3 screen_line(vec3 direction) {
    vec3 line = cross(on_screen(gl_Position), on_screen(clip_from_layer * vec4(direction, 0.0)));
    return line * inversesqrt(max(dot(line.xy, line.xy), 1e-30));
}

void shift(vec2 pixels) {
    gl_Position.xy += pixels / half_size * gl_Position.w;
}

// Spares the fragments that are over a pixel beyond one of the first cuts.
void clip_to_cuts() {
#ifdef CUTS
    vec4 at = is_flat ? vec4((gl_Position.xy + gl_Position.w) * half_size, 0.0, gl_Position.w) : vec4(position, 1.0);
    float pixel = is_flat ? gl_Position.w : dot(pixel_span, vec2(1.0, depth));
    for (int i = 0; i < 4; ++i) {
        gl_ClipDistance[i] = dot(cuts[i], at) + pixel;
    }
#endif
}
