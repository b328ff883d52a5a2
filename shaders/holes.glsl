// Light passes through the parts of a surface that its alpha cuts away.
#ifdef MAPS
in vec2 uv;
in vec4 tint;

uniform sampler2D picture;
uniform float least_alpha;
#endif

void cut_holes() {
#ifdef MAPS
    if (texture(picture, uv).a * tint.a < least_alpha) {
        discard;
    }
#endif
}
