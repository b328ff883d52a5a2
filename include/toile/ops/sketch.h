#pragma once

#include "toile/ops/operation.h"
#include "toile/sketch/stroke.h"

namespace toile {

/// The call of "add_stroke" that puts a stroke on top of a cel. The stroke's id, group and start are left out: the
/// operation gives it its own.
[[nodiscard]] Call add_stroke_call(ObjectId canvas, std::size_t layer, std::size_t cel, const sketch::Stroke& stroke);

}  // namespace toile
