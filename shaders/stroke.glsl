// What stroke.vert and stroke.frag agree on. The media are in the order of sketch::Medium.
const float ink = 0.0;
const float pencil = 1.0;
const float marker = 2.0;
const float watercolour = 3.0;
const float textured = 4.0;
const float region = 5.0;
const float region_rim = 6.0;

const float softness = 0.6;   // pixels on either side of an edge over which it fades
const float faintest = 0.16;  // pixels: no line shows thinner

const float margin = softness;  // pixels by which a strip is widened
