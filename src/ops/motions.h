#pragma once

#include "toile/io/bvh.h"
#include "toile/ops/operation.h"

namespace toile {

inline constexpr FieldInfo up_parameter{.name = "up",
                                        .help = "The axis that is up in a BVH or mesh file; else inferred"};

/// Adds the motion in a BVH file, and plays it. With `body` 0 it moves its own skeleton.
/// With no name it is called after the file.
void import_motion(Work& work, const std::string& file, const BvhOptions& options, ObjectId body,
                   const std::string& name = {});

}  // namespace toile
