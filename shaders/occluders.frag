// The depths of a picture's samples in metres, as `occluders` in canvas_fragment.glsl has them, and its `rims`.
#if SAMPLES > 1
uniform sampler2DMS depths;
uniform sampler2DMS colours;
#else
uniform sampler2D depths;
#endif
uniform vec4 depth_terms;  // of 1 and z in a fraction's top, and in its bottom
uniform vec2 pixel_span;   // metres: of 1 and the depth

layout(location = 0) out vec4 pixel;
layout(location = 1) out vec4 rim;

void main() {
    const float farthest = 1e30;
    float metres[SAMPLES];
    float near = farthest;
    float far = -farthest;
    for (int i = 0; i < SAMPLES; ++i) {
        float z = 2.0 * texelFetch(depths, ivec2(gl_FragCoord.xy), i).r - 1.0;
        metres[i] = z > 0.9999998 ? farthest : dot(depth_terms.xy, vec2(1.0, z)) / dot(depth_terms.zw, vec2(1.0, z));
        near = min(near, metres[i]);
        far = max(far, metres[i]);
    }
    // The samples of one sloping surface count as its farthest, so that they hide nothing that lies on it.
    float limit = near + 6.0 * dot(pixel_span, vec2(1.0, near));
    float beyond = 0.0;
    rim = vec4(0.0);
    for (int i = 0; i < SAMPLES; ++i) {
        near = metres[i] <= limit ? max(near, metres[i]) : near;
        beyond += metres[i] <= limit ? 0.0 : 1.0;
#if SAMPLES > 1
        rim += metres[i] <= limit ? texelFetch(colours, ivec2(gl_FragCoord.xy), i) / float(SAMPLES) : vec4(0.0);
#endif
    }
    pixel = vec4(near, far, beyond / float(SAMPLES), near);
}
