// Lines a pixel wide at whole numbers, which fade out before they crowd.
float rulings(vec2 at, vec2 per_pixel) {
    vec2 line = clamp(1.0 - abs(fract(at + 0.5) - 0.5) / per_pixel, 0.0, 1.0) * clamp(1.2 - 5.0 * per_pixel, 0.0, 1.0);
    return max(line.x, line.y);
}
