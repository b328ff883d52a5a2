// What stands over each point of the floor, in three layers by height. Higher layers are blurred more.
#include "holes.glsl"

in float height;

uniform float scale;  // of the figures; 1 for people

out vec4 pixel;

void main() {
    cut_holes();
    pixel = vec4(1.0 - smoothstep(vec3(0.0, 0.05, 0.4), vec3(0.09, 0.9, 2.8), vec3(abs(height) / scale)), 1.0);
}
