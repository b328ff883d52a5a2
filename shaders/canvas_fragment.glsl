// What all that lies on a canvas shares: where it shows, and how it goes onto the picture. Canvases are painted from
// back to front with no depth test. With BLOCKS, their opaque parts give their depth instead of a colour.
in vec3 position;  // in the layer's frame
in float depth;    // metres in front of the eye

#include "cuts.glsl"

#ifdef FACETS
flat in float facing;  // the cosine between the facet's normal and the way to the eye
uniform float side;    // 1 for the facets that face the eye, -1 for the others, 0 for all
#else
const float facing = 1.0;
#endif

#ifdef OCCLUDED
// The depths of the nearer and of the farther opaque surface in a pixel, the share of it that the nearer leaves open,
// and the depth of the nearest clear surface.
uniform sampler2D occluders;
uniform sampler2D unclothed;  // the nearer depth without cloth, for what lies on a skin
uniform sampler2D rims;  // the colour that the nearer adds
uniform sampler2D veil;  // the clear surfaces: the colour that they add, and the share that shows through them
uniform vec2 lift;       // metres by which it counts as nearer: along the line of sight, or along its normal
#endif

#ifdef BLOCKED
uniform sampler2D blocks;
#endif

#ifdef UNDER
uniform sampler2D front;          // all that is in front, painted over nothing
uniform sampler2D front_through;  // the share of each colour that shows through it, if it tints
uniform float front_tints;
#endif

#ifdef BLOCKS
out vec4 blocking;
#else
layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 kept;  // the share of the picture that stays

// Makes the paint go in behind a film that the picture already has over it.
void slip_under(vec3 film, vec3 through) {
    added.rgb = through * added.rgb + (1.0 - kept.rgb) * film;
}
#endif

// `multiplies` is 1 to mix with what is there as inks do, and 0 to paint over it.
void lay(vec3 colour, float alpha, float multiplies) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float slope = fwidth(depth);
    bool shows = true;
#ifdef CUTS
    vec4 place = vec4(is_flat ? vec3(gl_FragCoord.xy, 0.0) : position, 1.0);
    for (int i = 0; i < CUTS; ++i) {
        shows = shows && dot(cuts[i], place) >= 0.0;
    }
#endif
#ifdef FACETS
    shows = shows && (facing < 0.0 ? -side : side) >= 0.0;
#endif
#ifdef BLOCKED
    shows = shows && depth <= texelFetch(blocks, pixel, 0).r;
#endif
#ifdef OCCLUDED
    vec4 hiding = texelFetch(occluders, pixel, 0);
    float nearer = max(lift.x, facing < 0.0 ? 0.0 : lift.y / max(facing, 0.3)) +
                   0.6 * min(slope, 6.0 * dot(pixel_span, vec2(1.0, depth)));
#ifdef FACETS
    // Cloth may touch a skin, and hides what is drawn there all the same.
    nearer = hiding.x < texelFetch(unclothed, pixel, 0).r ? 0.0 : nearer;
#endif
    float own = depth - 2e-5 * abs(depth) - nearer;
    shows = shows && own <= hiding.y;
    // On a skin, the nearer surface may already have been painted on, and its rim is then not as it was.
    bool is_behind = own > hiding.x && lift.x == 0.0;
    alpha *= own > hiding.x && lift.x > 0.0 ? hiding.z : 1.0;
#endif
#ifdef BLOCKS
    shows = shows && alpha * (1.0 - multiplies) >= 0.98;
#endif
    if (!shows) {
        discard;
    }

#ifdef BLOCKS
    // Far enough behind that it hides nothing of its own canvas.
    blocking = vec4(depth + 2.0 * slope + 1e-4 * abs(depth));
#else
    vec3 laid = colour * alpha;
    kept = vec4(1.0 - alpha + multiplies * laid, 1.0 - alpha);
    added = vec4((1.0 - multiplies) * laid, alpha);
#ifdef OCCLUDED
    slip_under(is_behind ? texelFetch(rims, pixel, 0).rgb : vec3(0.0), vec3(is_behind ? hiding.z : 1.0));
    vec4 clear = own > hiding.w ? texelFetch(veil, pixel, 0) : vec4(0.0, 0.0, 0.0, 1.0);
    slip_under(clear.rgb, clear.aaa);
#endif
#ifdef UNDER
    vec4 over = texelFetch(front, pixel, 0);
    slip_under(over.rgb, mix(vec3(1.0 - over.a), texelFetch(front_through, pixel, 0).rgb, front_tints));
#endif
#endif
}
