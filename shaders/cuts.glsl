// Another portion of the canvas is drawn beyond each of these. For what is flat they are lines in pixels, so that all
// of its strokes part at the very same pixels. For the rest they are planes in the layer's frame.
uniform vec4 cuts[16];
uniform bool is_flat;
uniform vec2 pixel_span;  // metres: of 1 and the depth
