#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "toile/io/mesh_file.h"
#include "toile/ops/operation.h"
#include "toile/skin/rigging.h"

namespace toile {

struct LoadedRig {
    Rig rig;
    std::vector<int> controls;  ///< joints that moved no skin where they came from
};

/// The skeleton in an OBJ, BVH, glTF or .toile file, read in the unit and with the axis up that put it inside the
/// surfaces, unless `options` says which. The report is told of any change to it.
[[nodiscard]] LoadedRig load_rig(Work& work, const std::string& file, const MeshOptions& options,
                                 std::span<const Surface> surfaces, std::optional<Build> build);

}  // namespace toile
