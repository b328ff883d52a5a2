#pragma once

#include "registry.h"

namespace toile {

// Each source in this folder that defines operations has one of these, and operations.cpp calls them all.
std::vector<Operation> pose_library_operations();
std::vector<Operation> stroke_set_operations();

}  // namespace toile
