// One run for each joint of each member that is drawn. It plays the member's loop and goes up the joint's chain, and
// transform feedback keeps the matrix, so the processor sends no palette.
#include "rotation.glsl"

uniform isamplerBuffer seen;    // the number of each member that is drawn
uniform samplerBuffer moments;  // for each of those: where its root is, and its frame
uniform isamplerBuffer parents;
uniform isamplerBuffer joints;  // three texels each: the bone with its turns' place, then joint_from_bind in two
uniform isamplerBuffer turns;
uniform int joint_count;
uniform mat4 world_from_model;

out vec4 first_row;
out vec4 second_row;
out vec4 third_row;

void main() {
    int place = gl_VertexID / joint_count;
    int joint = gl_VertexID - place * joint_count;
    int first = texelFetch(seen, place).x * joint_count;
    vec4 moment = texelFetch(moments, place);
    int frame = int(moment.w);

    vec4 rotation = intBitsToFloat(texelFetch(joints, 3 * (first + joint) + 1));
    vec3 translation = intBitsToFloat(texelFetch(joints, 3 * (first + joint) + 2).xyz);
    for (int j = joint; j >= 0; j = texelFetch(parents, j).x) {
        ivec4 bone = texelFetch(joints, 3 * (first + j));
        int moves = bone.w & 1;
        int key = (bone.w >> 1) + moves * frame;
        vec4 turn = normalize(mix(vec4(texelFetch(turns, key)), vec4(texelFetch(turns, key + moves)), fract(moment.w)));
        rotation = product(turn, rotation);
        translation = turned(turn, translation) + (j == 0 ? moment.xyz : intBitsToFloat(bone.xyz));
    }
    mat3x4 rows = composed(mat3x4(transpose(world_from_model)), rigid_rows(rotation, translation));
    first_row = rows[0];
    second_row = rows[1];
    third_row = rows[2];
}
