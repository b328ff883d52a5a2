#pragma once

#include "registry.h"

namespace toile {

// Each source in this folder that defines operations has one of these, and operations.cpp calls them all.
std::vector<Operation> set_key_operations();
std::vector<Operation> key_operations();
std::vector<Operation> key_copying_operations();
std::vector<Operation> baking_operations();
std::vector<Operation> simplifying_operations();
std::vector<Operation> path_operations();
std::vector<Operation> pose_library_operations();
std::vector<Operation> stroke_set_operations();
std::vector<Operation> secondary_motion_operations();
std::vector<Operation> strip_operations();
std::vector<Operation> track_operations();
std::vector<Operation> marker_operations();
std::vector<Operation> blend_operations();
std::vector<Operation> goal_operations();
std::vector<Operation> attention_operations();
std::vector<Operation> switching_operations();
std::vector<Operation> walk_operations();
std::vector<Operation> grasp_operations();
std::vector<Operation> physics_operations();
std::vector<Operation> stage_operations();
std::vector<Operation> camera_operations();
std::vector<Operation> sound_operations();

}  // namespace toile
