#pragma once

#include "toile/scene/animation.h"

// What the operations on keys have in common with the editors that call them.

namespace toile {

/// The path by which an object's parent keys are chosen.
inline constexpr std::string_view parent_path = "parent";

/// Its keys, with its parent keys as one more stepped curve, under `parent_path`. The values of that are their indices.
[[nodiscard]] Keys keys_with_parents(const Animation& animation);

/// The joint that a property moves, or that it turns or shifts over a clip; empty for any other.
[[nodiscard]] std::string_view joint_keyed_by(std::string_view path);

/// What the numbers of a property stand for, whether or not the object still has it. Its own numbers may be left out.
[[nodiscard]] Keyable kind_of_property(const Object& object, const std::string& path);

}  // namespace toile
