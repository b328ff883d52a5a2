// Six vertices for each segment make a rectangle around it on the screen.
uniform samplerBuffer segments;  // three texels each: start and width, end, colour
uniform mat4 clip_from_view;
uniform mat4 view_from_world;
uniform vec2 size;
uniform float least_lift;  // metres
uniform float near;  // of a perspective camera; 0 for an orthographic one

noperspective out vec2 place;  // pixels along and across the segment
flat out vec2 shape;           // its length and half its width
flat out vec4 colour;

// A tape lies on the skin, so it is brought towards the eye by more than the skin rises within its width.
vec4 lifted(vec3 point, float width) {
    float metres_per_pixel = 2.0 * (near > 0.0 ? -point.z : 1.0) / (clip_from_view[1][1] * size.y);
    float lift = least_lift + (1.0 + width) * metres_per_pixel;
    point += near > 0.0 ? -point * min(lift / length(point), 0.5) : vec3(0.0, 0.0, lift);
    vec4 clip = clip_from_view * vec4(point, 1.0);
    return vec4(clip.xy / clip.w, clamp(clip.z / clip.w, -0.99999, 0.99999), 1.0);
}

void main() {
    int texel = 3 * (gl_VertexID / 6);
    vec4 first = texelFetch(segments, texel);
    vec3 start = (view_from_world * vec4(first.xyz, 1.0)).xyz;
    vec3 end = (view_from_world * vec4(texelFetch(segments, texel + 1).xyz, 1.0)).xyz;
    colour = texelFetch(segments, texel + 2);

    if (near > 0.0 && max(start.z, end.z) > -near) {
        if (min(start.z, end.z) >= -near) {
            gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
            return;
        }
        vec3 crossing = mix(start, end, (-near - start.z) / (end.z - start.z));
        start = start.z > -near ? crossing : start;
        end = end.z > -near ? crossing : end;
    }

    vec4 from = lifted(start, first.w);
    vec4 to = lifted(end, first.w);
    vec2 span = 0.5 * size * (to.xy - from.xy);
    shape = vec2(length(span), 0.5 * first.w);
    vec2 along = shape.x > 1e-4 ? span / shape.x : vec2(1.0, 0.0);

    int corner = gl_VertexID % 6;
    vec2 side = vec2(corner == 1 || corner == 2 || corner == 4 ? 1.0 : -1.0,
                     corner == 2 || corner == 4 || corner == 5 ? 1.0 : -1.0);
    vec2 margin = side * (shape.y + 1.0);
    place = margin + vec2(side.x > 0.0 ? shape.x : 0.0, 0.0);
    gl_Position = side.x > 0.0 ? to : from;
    gl_Position.xy += 2.0 * (margin.x * along + margin.y * vec2(-along.y, along.x)) / size;
}
