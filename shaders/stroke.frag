// A stroke's edge and its medium. The depth buffer holds no depths but ranks: a stroke outranks all before it, and its
// own fragments rank by their strength. So where it crosses itself, one fragment paints, and that is the strongest.
#include "canvas_fragment.glsl"
#include "stroke.glsl"

in vec3 strip;
flat in vec4 paint;
flat in vec3 manner;

uniform float opacity;

const float even_pencil = 0.86;
const float even_wash = 0.8;

#ifdef GRAIN
in vec4 paper;

uniform sampler2D grain;
uniform float grain_scale;  // from the metres that a pixel spans in the world to those of a texel in the layer

// The paper's tooth, its granules and its clouds. Each is a sum of octaves that are fixed on the canvas: as the view
// comes nearer, finer ones come in and the coarsest go.
vec3 paper_grain(float coarseness) {
    float level = log2(coarseness * grain_scale * dot(pixel_span, vec2(1.0, depth)) * inversesqrt(max(paper.z, 0.02)));
    vec2 at = paper.xy * exp2(-floor(level)) / vec2(textureSize(grain, 0));
    return mix(textureLod(grain, at, 0.0).rgb, textureLod(grain, 0.5 * at, 0.0).rgb, fract(level));
}

// Dry colour catches on the tooth: lightly only on its peaks, and pressed hard also in its pits.
float deposit(float pressure, float tooth, float hardness) {
    return clamp(pressure + hardness * (tooth - 0.5) * min(4.0 * pressure, 1.0), 0.0, 1.0);
}
#endif

#ifdef BRUSH
uniform sampler2D brush;
uniform vec2 brush_shape;  // repeats in a width, and 1 if the paper's tooth breaks it up
#endif

void main() {
    float medium = manner.x;
    float width = strip.z * gl_FragCoord.w;
    float aside = strip.x * gl_FragCoord.w;
    float within = 0.5 * width - abs(aside);  // pixels from the true edge
    within = medium == region_rim ? -aside : medium == region ? softness : within;
    float most = medium == region ? 1.0 : clamp(width / (2.0 * softness), 0.0, 1.0);
    float cover = clamp(0.5 + 0.5 * within / softness, 0.0, most);
    float pressure = clamp(strip.y, 0.0, 1.0);
    float load = pressure * paint.a;
    float strength = cover * pressure;

#ifdef GRAIN
#ifdef PENCIL
    vec3 noise = paper_grain(0.6);
#else
    vec3 noise = paper_grain(1.0);
#endif
    float grainy = smoothstep(0.8, 2.0, width);  // a finer line is even, and needs no shader of its medium
    float broad = smoothstep(1.5, 7.0, width);   // a thin line has no room for what happens across a stroke
    float inward = clamp(2.0 * within / max(width, 1e-6), 0.0, 1.0);
    float v = aside / (0.5 * width + margin);
#endif

#if defined(PENCIL)
    float lead = load * mix(even_pencil, 0.96 * smoothstep(-0.25, 0.6, inward), broad);
    float alpha = cover * deposit(lead, noise.r, grainy * mix(0.4, 0.9, smoothstep(3.0, 12.0, width)));
    strength = cover * lead;
#elif defined(MARKER)
    // Felt leaves streaks, and its ink bleeds into the paper's fibres. An opaque marker covers both.
    float across = v * min(0.12 * width, 3.0);
    float streaks = broad * (0.5 + 0.25 * sin(3.1 * across + 3.0 * noise.b) + 0.25 * sin(7.3 * across + 1.0));
    float sheer = grainy * max(manner.y, min(5.0 * (1.0 - paint.a), 1.0));
    float alpha = cover * load * (1.0 - sheer * min(4.0 * inward, 1.0) * (0.08 * streaks + 0.05 * noise.g));
#elif defined(WASH)
    // A wash ends raggedly, pigment dries along its rim, and granules settle in the paper.
    float wet = within - broad * min(0.13 * width, 7.0) * (0.75 * noise.b + 0.25 * noise.g);
    float wet_cover = clamp(0.5 + 0.5 * wet / mix(softness, 0.9, broad), 0.0, most);
    float rim = broad * exp(-max(wet, 0.0) / (1.2 + min(0.05 * width, 4.0)));
    float wash = mix(even_wash, 0.62, broad) + grainy * (0.3 * (noise.b - 0.5) + 0.17 * (noise.g - 0.5));
    float alpha = wet_cover * min(load * mix(wash, 1.15, rim), 1.0);
    strength = wet_cover * pressure * (1.0 - 0.5 * rim);
#elif defined(BRUSH)
    vec2 along = vec2(paper.w * brush_shape.x, 0.5 * v);
    float mask = textureGrad(brush, vec2(along.x, 0.5 - 0.5 * sign(v) * (1.0 - inward)), dFdx(along), dFdy(along)).r;
    float alpha = cover * deposit(load * mask, mix(noise.r, noise.g, 0.35), 1.7 * grainy * brush_shape.y);
    strength *= mask;
#else
    float alpha = cover * load * (medium == pencil ? even_pencil : medium == watercolour ? even_wash : 1.0);
#endif

#ifndef BLOCKS
    // A region's rim is drawn first, and keeps out the hard edge of its triangles.
    float rank = medium == region_rim ? 255.0 : floor(254.0 * strength + 0.5);
    gl_FragDepth = (manner.z + 2.0 * rank) / 16777216.0;
    alpha *= mod(manner.z, 2.0);
#endif
    lay(paint.rgb, alpha * opacity, manner.y);
}
