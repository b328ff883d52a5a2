in vec2 uv;

uniform sampler2D footprint;
uniform float strength;

out vec4 pixel;

void main() {
    vec3 open = 1.0 - vec3(0.75, 0.4, 0.42) * textureLod(footprint, uv, 0.0).rgb;
    pixel = vec4(0.0, 0.0, 0.0, strength * (1.0 - open.r * open.g * open.b));
}
