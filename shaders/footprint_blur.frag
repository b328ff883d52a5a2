// One direction of a Gaussian blur, with a width for each layer of the footprint.
uniform sampler2D source;
uniform vec2 direction;
uniform vec3 sigma;  // texels

out vec4 pixel;

void main() {
    ivec2 last = textureSize(source, 0) - 1;
    vec3 sum = vec3(0.0);
    vec3 total = vec3(0.0);
    int reach = int(ceil(2.2 * sigma.z));
    for (int i = -reach; i <= reach; ++i) {
        vec3 weight = exp(-0.5 * float(i * i) / (sigma * sigma));
        sum += weight * texelFetch(source, clamp(ivec2(gl_FragCoord.xy + float(i) * direction), ivec2(0), last), 0).rgb;
        total += weight;
    }
    pixel = vec4(sum / total, 1.0);
}
