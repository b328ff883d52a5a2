#include "animation/operations.h"

namespace toile {

std::vector<Operation> animation_operations() {
    std::vector<Operation> list;
    for (const auto group : {
             set_key_operations,     key_operations,       key_copying_operations,      baking_operations,
             simplifying_operations, path_operations,      pose_library_operations,     stroke_set_operations,
             strip_operations,       track_operations,     marker_operations,           blend_operations,
             goal_operations,        attention_operations, switching_operations,        walk_operations,
             grasp_operations,       physics_operations,   secondary_motion_operations, stage_operations,
             camera_operations,      sound_operations,
         }) {
        std::ranges::copy(group(), std::back_inserter(list));
    }
    return list;
}

}  // namespace toile
