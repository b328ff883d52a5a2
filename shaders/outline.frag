// Copies the picture, and draws a line around the pixels whose alpha is 0: those of the selection.
in vec2 screen;

uniform sampler2D picture;
uniform vec2 reach;  // the line's width, as a share of the picture's
uniform vec3 colour;

out vec4 pixel;

void main() {
    const mat2 eighth_turn = mat2(0.707107, 0.707107, -0.707107, 0.707107);
    vec2 at = 0.5 + 0.5 * screen;
    vec4 here = textureLod(picture, at, 0.0);
    vec2 spoke = vec2(1.0, 0.0);
    float near = 0.0;
    for (int i = 0; i < 8; ++i) {
        near += 1.0 - textureLod(picture, at + spoke * reach, 0.0).a;
        spoke = eighth_turn * spoke;
    }
    pixel = vec4(mix(here.rgb, colour, min(0.6 * near, 1.0) * here.a), 1.0);
}
