#include "canvas_fragment.glsl"

in float across;

uniform vec4 colour;
uniform vec4 grid;  // as in sheet.frag
uniform float reach;

void main() {
    vec2 from_centre = (position.xy - grid.xy) * grid.z;
    float fade = clamp(3.0 * (1.0 - dot(from_centre, from_centre)), 0.0, 1.0);
    lay(colour.rgb, colour.a * fade * clamp(reach * (1.0 - abs(across)), 0.0, 1.0), 0.0);
}
