// The studio behind the surfaces: a wall that brightens downwards, and a floor with a grid. All in sRGB.
#include "rulings.glsl"

in vec2 screen;

uniform mat3 ray_origin;  // both take (screen, 1) to a space in which the grid lies on y = 0
uniform mat3 ray_direction;
uniform vec3 top_colour;
uniform vec3 bottom_colour;
uniform vec4 grid_colour;
uniform vec4 grid;  // the centre and the inverse radius of its fade, and its spacing
uniform float shaded;  // 0 keeps the colour flat

out vec4 pixel;

void main() {
    vec3 origin = ray_origin * vec3(screen, 1.0);
    vec3 direction = ray_direction * vec3(screen, 1.0);
    float along = -origin.y / (abs(direction.y) < 1e-6 ? 1e-6 : direction.y);
    vec2 at = origin.xz + along * direction.xz;
    float on_floor = step(0.0, along);

    vec2 from_centre = (at - grid.xy) * grid.z;
    float fade = on_floor * max(1.0 - dot(from_centre, from_centre), 0.0);
    fade *= fade;
    vec2 cell = at / grid.w;
    vec2 per_pixel = max(fwidth(cell), 1e-6);
    float lines = max(0.4 * fade * rulings(cell, per_pixel), rulings(0.2 * cell, 0.2 * per_pixel));

    vec3 colour = mix(bottom_colour, top_colour, 0.5 + 0.5 * screen.y) * (1.0 - 0.035 * shaded * dot(screen, screen));
    colour += 0.035 * shaded * fade;
    colour = mix(colour, grid_colour.rgb, grid_colour.a * lines * fade);

    // Half a level of noise hides the bands of a slow gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(colour + shaded * noise / 255.0, 1.0);
}
