// A canvas's paper, with its picture, or else the grid of its plane.
#include "canvas_fragment.glsl"
#include "rulings.glsl"

uniform vec4 colour;

#ifdef GRID
uniform vec4 grid;  // the centre and the inverse radius of its fade, and its finest spacing
#else
uniform sampler2D picture;
uniform vec2 size;
#endif
#ifdef FACETS
in vec2 uv;
in float inward;
#endif

void main() {
    vec4 paint = colour;
#ifdef GRID
    vec2 from_centre = (position.xy - grid.xy) * grid.z;
    vec2 cell = position.xy / grid.w;
    vec2 per_pixel = max(fwidth(cell), 1e-9);
    // Each set of lines grows stronger as it spreads, so that none comes or goes at once.
    float lines = 0.0;
    for (float coarser = 1.0; coarser > 0.005; coarser *= 0.1) {
        float room = clamp(-0.2 * log2(8.0 * coarser * min(per_pixel.x, per_pixel.y)), 0.0, 1.0);
        lines = max(lines, room * rulings(coarser * cell, coarser * per_pixel));
    }
    paint.a *= lines * max(1.0 - dot(from_centre, from_centre), 0.0);
#else
#ifdef FACETS
    paint.a *= inward;
#else
    vec2 uv = position.xy / size + 0.5;
    vec2 per_pixel = sqrt(dFdx(uv) * dFdx(uv) + dFdy(uv) * dFdy(uv));
    vec2 cover = clamp((0.5 - abs(uv - 0.5)) / max(per_pixel, 1e-12), 0.0, 1.0);
    paint.a *= cover.x * cover.y;
#ifdef PICTURE
    vec2 rim = 0.5 / vec2(textureSize(picture, 0));
    uv = clamp(uv, rim, 1.0 - rim);
#endif
#endif
#ifdef PICTURE
    paint *= texture(picture, vec2(uv.x, 1.0 - uv.y));
#endif
#endif
    lay(paint.rgb, paint.a, 0.0);
}
