// A scene's own lights, for surface.frag. Their shadow maps are square tiles of one texture.
const int most_lights = 16;
const int most_tiles = 16;

uniform int light_count;
uniform vec4 light_places[most_lights];   // a point, or for a sun the direction towards it
uniform vec4 light_colours[most_lights];  // 1 shows a colour as it is, from 1 m; and the square of its radius
uniform vec4 light_axes[most_lights];     // against the way that it shines; and 1 for an area
uniform vec4 light_cones[most_lights];    // glTF's scale and offset on the cosine from that axis
uniform vec4 light_shadows[most_lights];  // its first tile, how many, a texel's width, and the blur in texels
uniform vec4 tile_columns[4 * most_tiles];
uniform int tiles_across;
uniform float tile_texel;
uniform vec3 bounce;

// What arrives at a surface that faces the light. `towards` is not a unit vector.
vec3 arriving(int light, vec3 towards) {
    float cosine = dot(normalize(towards), light_axes[light].xyz);
    float within = clamp(cosine * light_cones[light].x + light_cones[light].y, 0.0, 1.0);
    float shown = mix(1.0, max(cosine, 0.0), light_axes[light].w);
    return light_colours[light].rgb * within * within * shown / (dot(towards, towards) + light_colours[light].w);
}

float light_visibility(int light, vec3 towards, vec3 normal) {
    vec4 shadow = light_shadows[light];
    if (shadow.y == 0.0) {
        return 1.0;
    }
    int tile = int(shadow.x);
    if (shadow.y > 1.0) {
        vec3 sizes = abs(towards);
        int axis = sizes.x >= max(sizes.y, sizes.z) ? 0 : sizes.y >= sizes.z ? 1 : 2;
        tile += 2 * axis + int(towards[axis] > 0.0);
    }
    mat4 clip_from_world = mat4(tile_columns[4 * tile], tile_columns[4 * tile + 1], tile_columns[4 * tile + 2],
                                tile_columns[4 * tile + 3]);
    // Lifted off the surface, so that the blur's width does not find the surface itself.
    vec4 clip = clip_from_world * vec4(world_position + normal * 0.8 * shadow.w * shadow.z * length(towards), 1.0);
    if (clip.w <= max(abs(clip.x), abs(clip.y))) {
        return 1.0;
    }
    vec3 place = 0.5 + 0.5 * clip.xyz / clip.w;
    vec2 corner = vec2(tile % tiles_across, tile / tiles_across);
    const mat2 golden_turn = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
    vec2 spoke = vec2(shadow.w * tile_texel, 0.0);
    float sum = 0.0;
    for (int i = 0; i < shadow_taps; ++i) {
        vec2 at = clamp(place.xy + spoke * sqrt((float(i) + 0.5) / float(shadow_taps)), tile_texel, 1.0 - tile_texel);
        sum += textureLod(shadow_map, vec3((corner + at) / float(tiles_across), min(place.z, 1.0)), 0.0);
        spoke = golden_turn * spoke;
    }
    return sum / float(shadow_taps);
}
