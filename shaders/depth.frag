// Writes depth and nothing else.
#include "holes.glsl"

void main() {
    cut_holes();
}
