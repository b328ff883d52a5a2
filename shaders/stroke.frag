// A stroke's edge and its medium. The depth buffer holds no depths but ranks: a stroke outranks all before it, and its
// own fragments rank by their strength. So where it crosses itself, one fragment paints, and that is the strongest.
#include "canvas_fragment.glsl"
#include "stroke.glsl"

in vec3 strip;
flat in vec4 paint;
flat in vec3 manner;

uniform float opacity;

#ifdef GRAIN
in vec4 paper;

uniform sampler2D grain;
uniform float grain_scale;  // from the metres that a pixel spans in the world to those of a texel in the layer

// The paper's tooth, its granules and its clouds. Each is a sum of octaves that are fixed on the canvas: as the view
// comes nearer, finer ones come in and the coarsest go.
vec3 paper_grain() {
    float level = log2(grain_scale * dot(pixel_span, vec2(1.0, depth)) * inversesqrt(max(paper.z, 0.02)));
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
    float within = (1.0 - abs(strip.x)) * (0.5 * width + margin) - margin;  // pixels from the true edge
    within = medium == region_rim ? -strip.x * margin : medium == region ? softness : within;
    float most = medium == region ? 1.0 : clamp(width / (2.0 * softness), 0.0, 1.0);
    float cover = clamp(0.5 + 0.5 * within / softness, 0.0, most);
    float pressure = clamp(strip.y, 0.0, 1.0);
    float strength = cover * pressure;
    float alpha = strength * paint.a;

#ifdef GRAIN
    vec3 noise = paper_grain();
    float broad = smoothstep(1.5, 7.0, width);  // a thin line has no room for what happens across a stroke
    float inward = clamp(2.0 * within / max(width, 1e-6), 0.0, 1.0);
    float load = pressure * paint.a;

    float lead = load * mix(0.86, 0.96 * smoothstep(-0.25, 0.6, inward), broad);
    alpha = medium == pencil ? cover * deposit(lead, noise.r, mix(0.8, 1.15, broad)) : alpha;

    // Felt leaves streaks, and its ink bleeds into the paper's fibres. An opaque marker covers both.
    float across = strip.x * min(0.12 * width, 3.0);
    float streaks = broad * (0.5 + 0.25 * sin(3.1 * across + 3.0 * noise.b) + 0.25 * sin(7.3 * across + 1.0));
    float sheer = max(manner.y, min(5.0 * (1.0 - paint.a), 1.0));
    alpha *= medium == marker ? 1.0 - sheer * min(4.0 * inward, 1.0) * (0.06 * streaks + 0.04 * noise.g) : 1.0;

    // A wash ends raggedly, pigment dries along its rim, and granules settle in the paper.
    float wet = within - broad * min(0.13 * width, 7.0) * (0.75 * noise.b + 0.25 * noise.g);
    float wet_cover = clamp(0.5 + 0.5 * wet / mix(softness, 0.9, broad), 0.0, most);
    float rim = broad * exp(-max(wet, 0.0) / (0.8 + min(0.05 * width, 4.0)));
    float wash = mix(0.8, 0.62, broad) + 0.3 * (noise.b - 0.5) + 0.17 * (noise.g - 0.5);
    alpha = medium == watercolour ? wet_cover * load * mix(wash, 1.0, rim) : alpha;
    strength = medium == watercolour ? wet_cover * pressure * (1.0 - 0.5 * rim) : strength;
    strength = medium == pencil ? cover * lead : strength;

#ifdef BRUSH
    float true_v = sign(strip.x) * (1.0 - inward);
    vec2 along = vec2(paper.w * brush_shape.x, 0.5 * strip.x);
    float mask = textureGrad(brush, vec2(along.x, 0.5 - 0.5 * true_v), dFdx(along), dFdy(along)).r;
    float rubbed = mix(load * mask, deposit(load * mask, mix(noise.r, noise.g, 0.6), 2.0), brush_shape.y);
    alpha = medium == textured ? cover * rubbed : alpha;
    strength *= medium == textured ? mask : 1.0;
#endif
#endif

#ifndef BLOCKS
    // A region's rim is drawn first, and keeps out the hard edge of its triangles.
    float rank = medium == region_rim ? 255.0 : floor(254.0 * strength + 0.5);
    gl_FragDepth = (manner.z + 2.0 * rank) / 16777216.0;
    alpha *= mod(manner.z, 2.0);
#endif
    lay(paint.rgb, alpha * opacity, manner.y);
}
