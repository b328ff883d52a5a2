// A key light with a shadow, a fill, a rim light and the sky, on every finish. One shader serves them all, because a
// software renderer takes longer to compile a second than to run the terms that a finish sets to zero.
// With LIGHTS, the scene's own take the place of all four.
in vec3 to_eye;
in vec3 world_normal;
in vec3 shadow_position;
in vec2 uv;
in vec4 tint;

uniform vec3 key_direction;
uniform vec3 fill_direction;
uniform vec3 rim_direction;
uniform sampler2DShadow shadow_map;
uniform vec2 shadow_radius;
uniform int shadow_taps;

uniform sampler2D picture;
uniform vec4 colour;  // linear light, and opacity
uniform float roughness;
uniform float metallic;
uniform vec3 emission;
uniform float unlit;
uniform float scatter;      // how far light spreads under the surface: 1 for skin
uniform float reflectance;  // head on
uniform float wetness;      // how plainly the lamps are mirrored
uniform float openness;     // how much of the light that casts no shadow arrives
uniform float back_sign;    // what a normal is multiplied by on the back of a triangle
uniform float back_shade;   // and the colour
uniform float xray;
uniform bool clear;      // whether it is blended over what is behind it
uniform float coverage;  // what an opaque surface writes as alpha: 0 marks the selection

out vec4 pixel;

const vec3 key_colour = vec3(1.0, 0.98, 0.96) * 0.95;
const vec3 fill_colour = vec3(0.85, 0.93, 1.0) * 0.2;
const vec3 rim_colour = vec3(0.97, 0.97, 1.0) * 0.85;
const vec3 sky_colour = vec3(0.2, 0.215, 0.24);
const vec3 floor_colour = vec3(0.1, 0.09, 0.085);
const vec3 scatter_depth = vec3(0.36, 0.18, 0.14);  // red travels farthest in flesh

#ifdef WEIGHTS
in float weight;

// Blue through teal, green and yellow to red, as in other riggers' tools; grey where the joint has no hold.
vec3 weight_colour() {
    vec3 ramp = mix(vec3(0.02, 0.06, 0.6), vec3(0.0, 0.42, 0.62), clamp(4.0 * weight, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.08, 0.6, 0.1), clamp(4.0 * weight - 1.0, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.85, 0.66, 0.02), clamp(4.0 * weight - 2.0, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.8, 0.03, 0.02), clamp(4.0 * weight - 3.0, 0.0, 1.0));
    return mix(vec3(0.2, 0.21, 0.24), ramp, smoothstep(0.0, 0.03, weight));
}
#endif

#if defined(MAPS) || defined(LIGHTS)
in vec3 world_position;
#endif
#ifdef LIGHTS
#include "scene_lights.glsl"
#endif

#ifdef MAPS
uniform sampler2D roughness_map;
uniform sampler2D normal_map;
uniform sampler2D emission_map;
uniform float bumpy;
uniform vec2 kept_alphas;
uniform float blends;  // 1 if alpha multiplies the opacity

// The map's right and up are the ways along the surface in which u grows and v falls. They come from the changes from
// pixel to pixel, so they follow every deformer and need no tangents.
vec3 bumped(vec3 normal) {
    vec3 across = dFdx(world_position);
    vec3 above = dFdy(world_position);
    vec2 uv_across = dFdx(uv);
    vec2 uv_above = dFdy(uv);
    float side = sign(uv_across.x * uv_above.y - uv_across.y * uv_above.x);
    vec3 right = side * (across * uv_above.y - above * uv_across.y);
    vec3 up = side * (across * uv_above.x - above * uv_across.x);
    right -= normal * dot(normal, right);
    up -= normal * dot(normal, up);
    vec3 bump = mix(vec3(0.0, 0.0, 1.0), 2.0 * texture(normal_map, uv).xyz - 1.0, bumpy);
    return normalize(bump.x * right / max(length(right), 1e-30) + bump.y * up / max(length(up), 1e-30) +
                     max(bump.z, 0.01) * normal);
}
#endif

// Both are within one level in 255 of the exact curves, and need no pow().
vec3 linear_from_srgb(vec3 c) {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

vec3 srgb_from_linear(vec3 c) {
    vec3 root2 = sqrt(c);
    vec3 root4 = sqrt(root2);
    return max(0.662003 * root2 + 0.684122 * root4 - 0.323584 * sqrt(root4) - 0.022541 * c, 0.0);
}

// Leaves all but the highlights alone, and rolls those off towards white without turning their hue.
vec3 tone_mapped(vec3 c) {
    float peak = max(max(c.r, c.g), max(c.b, 1e-6));
    float over = max(peak - 0.7, 0.0);
    float kept = peak - over + 0.3 * over / (over + 0.3);
    return mix(c * (kept / peak), vec3(kept), 1.0 - 1.0 / (1.0 + 0.5 * (peak - kept)));
}

float key_visibility() {
    if (shadow_taps == 0) {
        return 1.0;
    }
    const mat2 golden_turn = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
    vec2 spoke = vec2(1.0, 0.0);
    float sum = 0.0;
    for (int i = 0; i < shadow_taps; ++i) {
        vec2 offset = spoke * shadow_radius * sqrt((float(i) + 0.5) / float(shadow_taps));
        sum += textureLod(shadow_map, vec3(shadow_position.xy + offset, min(shadow_position.z, 1.0)), 0.0);
        spoke = golden_turn * spoke;
    }
    return sum / float(shadow_taps);
}

vec3 diffuse(float facing) {
    vec3 wrap = 0.1 + scatter * (scatter_depth - 0.1);
    vec3 lit = max((facing + wrap) / (1.0 + wrap), 0.0);
    return lit * smoothstep(-0.25, 0.35, lit);
}

// GGX with Kelemen's visibility term, times the cosine, for a surface that reflects all light.
float specular(vec3 normal, vec3 view, vec3 light, float rough) {
    vec3 halfway = normalize(view + light);
    float alpha = max(rough * rough, 0.03);
    float cosine = dot(normal, halfway);
    float spread = alpha / (cosine * cosine * (alpha * alpha - 1.0) + 1.0);
    float glancing = max(dot(light, halfway), 0.3);
    return spread * spread * 0.25 / (glancing * glancing) * max(dot(normal, light), 0.0);
}

// What metal mirrors besides the lamps: bright above, and darkest just under the horizon.
vec3 studio(vec3 direction, float rough) {
    float blur = 0.08 + 1.2 * rough;
    float above = smoothstep(-blur, blur, direction.y + 0.1);
    return mix(floor_colour * (1.3 - direction.y), sky_colour * (2.2 + 1.2 * direction.y), above);
}

void main() {
    vec3 view = normalize(to_eye);
    vec3 normal = normalize(world_normal);
    float rough = roughness;
    float metal = metallic;
    vec3 glow = emission;
    float present = 1.0;
#ifdef WEIGHTS
    vec3 paint = vec3(1.0);
    vec3 albedo = weight_colour();
#else
    vec4 texel = texture(picture, uv);
    vec3 paint = linear_from_srgb(texel.rgb);
    vec3 albedo = colour.rgb * tint.rgb * paint;
#endif
#ifdef MAPS
    normal = bumped(normal);
    vec3 finish = texture(roughness_map, uv).rgb;
    rough *= finish.g;
    metal *= finish.b;
    glow *= linear_from_srgb(texture(emission_map, uv).rgb);
    float alpha = texel.a * tint.a;
    if (alpha < kept_alphas.x || alpha >= kept_alphas.y) {
        discard;
    }
    present = mix(1.0, alpha, blends);
#endif
    normal *= gl_FrontFacing ? 1.0 : back_sign;
    albedo *= gl_FrontFacing ? 1.0 : back_shade;
    float edge = 1.0 - min(abs(dot(normal, view)), 1.0);
    vec3 mirrored = reflect(-view, normal);

#ifdef LIGHTS
    vec3 surroundings = bounce * (1.0 + 0.4 * normal.y);
    vec3 light = openness * surroundings;
    vec3 highlights = vec3(0.0);
    float lamps = 0.0;
    for (int i = 0; i < light_count; ++i) {
        vec3 towards = light_places[i].xyz - light_places[i].w * world_position;
        vec3 direction = normalize(towards);
        vec3 power = arriving(i, towards);
        float visible = light_visibility(i, towards, normal);
        light += power * (visible + scatter * visible * (1.0 - visible) * vec3(0.55, 0.05, -0.05)) *
                 diffuse(dot(normal, direction));
        highlights += power * visible * specular(normal, view, direction, rough);
        lamps += min(power.g, 1.0) * smoothstep(0.984, 0.994, dot(mirrored, normalize(direction + 0.7 * view)));
    }
    light += scatter * bounce * vec3(0.3, 0.08, 0.02) * (1.0 - min(light.g, 1.0));
    vec3 backdrop = studio(mirrored, rough) * bounce / sky_colour;
#else
    float visible = key_visibility();
    vec3 key = key_colour * (visible + scatter * visible * (1.0 - visible) * vec3(0.55, 0.05, -0.05));
    vec3 surroundings = mix(floor_colour, sky_colour, 0.5 + 0.5 * normal.y);
    vec3 unshadowed = surroundings + fill_colour * diffuse(dot(normal, fill_direction)) +
                      rim_colour * smoothstep(-0.25, 1.0, dot(normal, rim_direction)) * edge * edge;
    vec3 light = key * diffuse(dot(normal, key_direction)) + openness * unshadowed;
    // Skin in shade is lit by the skin around it.
    light += scatter * vec3(0.04, 0.01, 0.003) * (1.0 - min(light.g, 1.0));
    vec3 highlights = key_colour * visible * specular(normal, view, key_direction, rough) +
                      openness * fill_colour * specular(normal, view, fill_direction, rough);
    // The key's own reflection would hide under the upper lid, so it is drawn nearer to the line of sight.
    float lamps = smoothstep(0.984, 0.994, dot(mirrored, normalize(key_direction + 0.7 * view))) +
                  0.1 * smoothstep(0.975, 0.995, dot(mirrored, fill_direction));
    vec3 backdrop = studio(mirrored, rough);
#endif

    // Where flesh is painted dark it is a hollow, which mirrors nothing.
    float exposed = mix(1.0, smoothstep(0.1, 0.75, paint.r), scatter);
    float sheen = reflectance * (1.0 + 9.0 * edge * edge * edge * edge);
    vec3 gloss = exposed * (reflectance * highlights + openness * sheen * surroundings + wetness * lamps);

    // Metal has no matt colour: its colour tints what it mirrors.
    vec3 matt = albedo * mix(light, highlights + backdrop, metal) + glow;
    vec3 lit = mix(tone_mapped(matt + gloss * (1.0 - xray)), min(albedo, 1.0), unlit);
    vec3 shown = srgb_from_linear(lit);
    if (clear) {
        // Reflections lie on top of a clear surface, so its opacity does not dim them.
        float opacity = colour.a * mix(1.0, 0.25 + 0.6 * edge * edge, xray);
        vec3 veil = srgb_from_linear(mix(tone_mapped(matt), lit, unlit));
        float glare = clamp(shown.g - veil.g, 0.0, 1.0);
        pixel = present * mix(vec4(veil, 1.0) * opacity, vec4(1.0), glare * glare);
    } else {
        pixel = vec4(shown, coverage);
    }
}
