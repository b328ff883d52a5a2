#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// From `time` on the object moves with `parent`, or with nothing if that is the world. It does not jump then, unless
/// `keep_place` is false: it then sits on the parent. Throws Error at a cycle, and at a place that the parent lacks.
void key_parent(Scene& scene, ObjectId id, const Parent& parent, double time, bool keep_place = true);

}  // namespace toile
