// The deformers of skin/deformation.h: morphs, then linear blending or dual quaternions. Transform feedback keeps the
// result on the card, where the shadow and colour passes share it.
#include "influences.glsl"
#include "rotation.glsl"

layout(location = 0) in vec3 bind_position;
layout(location = 1) in vec3 bind_normal;
layout(location = 7) in float dual_mask;
layout(location = 9) in uint mesh_vertex;  // morphs know nothing of split seams

uniform mat4 world_from_model;
uniform samplerBuffer palette;  // three rows for each joint, then five texels of each joint's dual
uniform int palette_start;      // where joint 0 would be: joints that the mesh does not use may be left out
uniform int duals_start;

uniform int layer_count;
uniform isamplerBuffer layers;        // for each: its start in the morph store, and that of its weights
uniform samplerBuffer morph_weights;
uniform isamplerBuffer morph_ranges;  // the store as pairs: each vertex's first term, and the end of its terms
uniform samplerBuffer morph_terms;    // the store as texels: an offset and its morph, then the normal's offset

out vec3 world_position;
out vec3 world_normal;

void add_morphs(inout vec3 position, inout vec3 normal) {
    for (int l = 0; l < layer_count; ++l) {
        ivec2 layer = texelFetch(layers, l).xy;
        ivec2 terms = layer.x + texelFetch(morph_ranges, 2 * layer.x + int(mesh_vertex)).xy;
        for (int t = terms.x; t < terms.y; t += 2) {
            vec4 term = texelFetch(morph_terms, t);
            float weight = texelFetch(morph_weights, layer.y + int(term.w)).x;
            if (weight != 0.0) {
                position += weight * term.xyz;
                normal += weight * texelFetch(morph_terms, t + 1).xyz;
            }
        }
    }
}

// Kavan et al. 2008: stretches are blended linearly, and the rigid motions that follow them as dual quaternions.
mat3x4 dual_blend() {
    vec4 heaviest = texelFetch(palette, duals_start + 5 * int(first_joints.x));
    vec4 real = vec4(0.0);
    vec4 dual = vec4(0.0);
    mat3x4 stretch = mat3x4(0.0);
    for (Influences i = all_influences(); i.weights.x > 0.0; i = without_first(i)) {
        int texel = duals_start + 5 * int(i.joints.x);
        vec4 turn = texelFetch(palette, texel);
        float weight = dot(turn, heaviest) < 0.0 ? -i.weights.x : i.weights.x;
        real += weight * turn;
        dual += weight * texelFetch(palette, texel + 1);
        stretch += i.weights.x * rows_at(palette, texel + 2);
    }
    float size = length(real);
    real /= size;
    return composed(rigid_rows(real, 2.0 * product(dual / size, vec4(-real.xyz, real.w)).xyz), stretch);
}

void main() {
    vec3 position = bind_position;
    vec3 normal = bind_normal;
    add_morphs(position, normal);

    mat3x4 rows = linear_blend(palette, palette_start);
#ifdef DUAL
    rows += dual_mask * (dual_blend() - rows);
#endif
    rows = composed(mat3x4(transpose(world_from_model)), rows);
    world_position = vec4(position, 1.0) * rows;
    world_normal = turned_normal(normal, rows);
}
