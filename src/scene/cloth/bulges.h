#pragma once

#include "toile/mesh/mesh.h"

namespace toile {

/// A surface that is drawn subdivided bulges between its vertices, and would show through cloth that lay on its
/// faces. This moves each vertex out by so many times the bulge of the curves that meet there, or in.
void move_by_bulges(const Topology& topology, std::span<Vec3> positions, float times);

}  // namespace toile
