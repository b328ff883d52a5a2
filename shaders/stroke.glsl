// What stroke.vert and stroke.frag agree on. Media are numbered as in sketch::Medium.
const float pencil = 1.0;
const float watercolour = 3.0;
const float region = 5.0;
const float region_rim = 6.0;

const float softness = 0.5;   // pixels on either side of an edge over which it fades
const float faintest = 0.16;  // pixels: no line shows thinner

const float margin = softness;  // pixels by which a strip is widened
