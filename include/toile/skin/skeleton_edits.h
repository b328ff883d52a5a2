#pragma once

#include <string>

#include "toile/rig/sides.h"
#include "toile/skin/figure.h"

// Edits to the skeleton inside a figure. None moves the skin in its bind pose. Places are in the figure's frame, in
// that pose. Names must be new and not empty, or Error is thrown.

namespace toile {

inline constexpr std::size_t max_joints = 65'535;

/// Adds a joint after the others, holding no skin yet, and returns its index. `parent` is -1 for a root.
int add_joint(Figure& figure, const std::string& name, int parent, const Vec3& place);

/// Its children stay where they are.
void move_joint(Figure& figure, int joint, const Vec3& place);

/// Its children, weights and sites go to its parent; the weights of a root go to the first joint that is left.
void remove_joint(Figure& figure, int joint);

/// Pose fixes that depend on it go on doing so.
void rename_joint(Figure& figure, int joint, const std::string& name);

/// Adds or moves the twin of a joint, and of each ancestor that lacks one, to be its mirror image. A joint whose name
/// has no side is first named l_ or r_. Does nothing for a joint in the middle.
void mirror_joint(Figure& figure, int joint);

/// The same for every joint on one side.
void mirror_skeleton(Figure& figure, BodySide from);

}  // namespace toile
