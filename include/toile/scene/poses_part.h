#pragma once

#include "toile/motion/stored_pose.h"
#include "toile/scene/scene.h"

namespace toile {

/// Poses that the user has kept. Importing the scene that holds it brings them to another.
struct PosesPart final : Part {
    std::vector<StoredPose> poses;

    static void fields(auto& self, auto&& field) { field(self.poses, {.name = "poses", .help = "By their names"}); }

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// The poses that ship with Toile, for its own humans.
[[nodiscard]] std::span<const StoredPose> bundled_poses();

/// The scene's own poses, and then the bundled ones whose names those leave free.
[[nodiscard]] std::vector<StoredPose> pose_library(const Scene& scene);

}  // namespace toile
