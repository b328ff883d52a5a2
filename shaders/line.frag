// A segment with round ends and a soft edge.
noperspective in vec2 place;
flat in vec2 shape;
flat in vec4 colour;

out vec4 pixel;

void main() {
    float away = length(vec2(place.x - clamp(place.x, 0.0, shape.x), place.y));
    pixel = vec4(colour.rgb, 1.0) * colour.a * clamp(shape.y + 0.5 - away, 0.0, 1.0);
}
