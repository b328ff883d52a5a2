// What all that lies on a canvas shares: where it shows, and how it goes onto the picture. Canvases are painted from
// back to front with no depth test. With OCCLUDERS (its number of samples), a depth texture hides some of them; with
// BLOCKS, their opaque parts are drawn into that texture instead.
in vec3 position;  // in the layer's frame
in float depth;    // metres in front of the eye

uniform int cut_count;
uniform vec4 cuts[16];     // planes in the layer's frame, behind which another piece of the canvas is drawn
uniform vec3 depth_terms;  // of 1, the depth and its inverse, in a depth buffer's value
uniform vec2 pixel_span;   // metres: of 1 and the depth
uniform vec2 lift;         // towards the eye, for the test of occlusion alone: metres, and pixels of its slope

#ifdef FACETS
flat in float facing;  // the cosine between the facet's normal and the way to the eye
uniform float side;    // 1 for the facets that face the eye, -1 for the others, 0 for all
#else
const float facing = 1.0;
#endif

#if OCCLUDERS > 1
uniform sampler2DMS occluders;
#elif OCCLUDERS == 1
uniform sampler2D occluders;
#endif

#ifdef UNDER
// All that is in front, painted over nothing and over white. The second is needed only where it multiplies colours.
uniform sampler2D front;
uniform sampler2D front_on_white;
uniform float front_tints;
#endif

#ifndef BLOCKS
layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 kept;  // the share of the picture that stays
#endif

float buffered(float metres) {
    return depth_terms.x + depth_terms.y * metres + depth_terms.z / max(metres, 1e-9);
}

// `multiplies` is 1 to mix with what is there as inks do, and 0 to paint over it.
void lay(vec3 colour, float alpha, float multiplies) {
    float slope = fwidth(depth);
    float inside = 1.0;
    for (int i = 0; i < cut_count; ++i) {
        inside = min(inside, dot(cuts[i], vec4(position, 1.0)));
    }
#ifdef FACETS
    inside = (facing < 0.0 ? -side : side) < 0.0 ? -1.0 : inside;
#endif
    if (inside < 0.0) {
        discard;
    }

#ifdef BLOCKS
    if (alpha * (1.0 - multiplies) < 0.98) {
        discard;
    }
    // Far enough behind that it hides nothing of its own canvas.
    gl_FragDepth = buffered(depth + 2.0 * slope + 1e-4 * abs(depth));
#else
#if OCCLUDERS > 0
    float lifted = lift.x / max(abs(facing), 0.3) + lift.y * min(slope, 4.0 * dot(pixel_span, vec2(1.0, depth)));
    float own = min(buffered(depth - lifted) - 3e-7, 1.0);
    int seen = 0;
    for (int i = 0; i < OCCLUDERS; ++i) {
        seen |= own <= texelFetch(occluders, ivec2(gl_FragCoord.xy), i).r ? 1 << i : 0;
    }
    if (seen == 0) {
        discard;
    }
#ifdef SAMPLED
    gl_SampleMask[0] = seen;
#else
    alpha *= float(bitCount(seen)) / float(OCCLUDERS);
#endif
#endif
    vec3 paint = colour * alpha;
    kept = vec4(1.0 - alpha + multiplies * paint, 1.0 - alpha);
    added = vec4((1.0 - multiplies) * paint, alpha);
#ifdef UNDER
    vec4 over = texelFetch(front, ivec2(gl_FragCoord.xy), 0);
    vec3 on_white = texelFetch(front_on_white, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 through = mix(vec3(1.0 - over.a), on_white - over.rgb, front_tints);
    added.rgb = through * added.rgb + (1.0 - kept.rgb) * over.rgb;
#endif
#endif
}
