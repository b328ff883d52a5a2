// What stands over each point of the floor, in three layers by height. Higher layers are blurred more.
in float height;

out vec4 pixel;

void main() {
    pixel = vec4(1.0 - smoothstep(vec3(0.0, 0.05, 0.4), vec3(0.09, 0.9, 2.8), vec3(abs(height))), 1.0);
}
