// Writes depth and nothing else.
void main() {}
