#pragma once

#include "toile/motion/clip.h"
#include "toile/skin/figure.h"

namespace toile {

/// A whole body's clip, in any unit and with any common joint names, played by one of Toile's humans.
///
/// The result has the same name and frames, on the figure's skeleton, with its twist joints driven. Travel scales with
/// the legs, planted feet stay put on the floor at Y = 0, and the limbs keep clear of the figure's skin.
/// `figure` has H-Anim names, at any level, and rests with no joint turned.
/// Throws Error, naming what is missing, if the clip holds no whole body.
///
/// With `clothes` above 0, the limbs keep clear of cloth that thick too, and a T pose that is cut in as the first
/// frame, which no cloth could follow, gives way to the second.
[[nodiscard]] Clip retarget(const Clip& clip, const Figure& figure, float clothes = 0);

/// Whether the first frame of a whole body's clip stands apart from the take. Throws as `retarget` does.
[[nodiscard]] bool starts_with_cut(const Clip& clip);

/// Throws the Error that `retarget` would, without its work.
void check_whole_body(const Clip& clip);

}  // namespace toile
