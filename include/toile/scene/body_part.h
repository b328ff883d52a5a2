#pragma once

#include <map>
#include <string>

#include "toile/body/body.h"
#include "toile/scene/scene.h"

namespace toile {

/// A human made from the template.
struct BodyPart final : Part {
    using Solution = SolvedBody;

    BodySpec spec;
    /// Turns in the parent's frame, by joint name. Each is added to the bind pose, or to the clip that plays.
    std::map<std::string, Quat> pose;

    static void fields(auto& self, auto&& field) {
        field(self.spec, {.name = "spec", .help = "What is said of the body"});
        field(self.pose, {.name = "pose", .help = "How far each joint is turned from the bind pose or the clip"});
    }
    void validate() const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// Throws Error if the object is no body, or was never solved.
[[nodiscard]] const SolvedBody& solved_body(const Object& body);

/// The pose of the clip that plays on a body; its bind pose if there is no time or no clip.
[[nodiscard]] Pose played_pose(const Scene& scene, const Object& body, std::optional<double> time);

/// Adds the user's turns to a pose, keeps those joints within their limits, and drives the twist joints.
void add_posing(const Object& body, Pose& pose);

/// The pose in which a body is seen: both of the above.
[[nodiscard]] Pose body_pose(const Scene& scene, const Object& body, std::optional<double> time);

}  // namespace toile
