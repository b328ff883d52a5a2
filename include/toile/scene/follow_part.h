#pragma once

#include "toile/scene/moment.h"

namespace toile {

/// How far simulated joints lag behind their animation. It is a difference, so a stale one still suits a changed pose.
struct SolvedFollow {
    double rate = 120;  ///< samples a second, from 0; the last holds
    std::vector<std::string> joints;
    std::vector<Vec3> lags;  ///< as `physics::lagged` takes them: each joint, sample after sample
    double ends = 0;         ///< until when the scene should play to see it come to rest

    static void fields(auto& self, auto&& field) {
        field(self.rate, {.name = "rate", .minimum = 1, .maximum = 1e4});
        field(self.joints, {.name = "joints"});
        field(self.lags, {.name = "lags"});
        field(self.ends, {.name = "ends", .minimum = 0, .maximum = 1e6});
    }
    void validate() const;
};

/// The end of a chain that is simulated, so that it trails what moves it and follows through.
struct FollowPart final : Part {
    using Solution = SolvedFollow;

    static constexpr std::size_t max_joints = 64;

    ObjectId figure = 0;
    std::string joint;
    std::string end;
    bool branches = false;
    float stiffness = 3;
    float damping = 0.4F;
    float gravity = 0;
    float weight = 1;

    static void tuning_fields(auto& self, auto&& field) {
        field(self.end, {.name = "end", .help = "The last joint that trails; if empty, the last before any fork"});
        field(self.branches, {.name = "branches", .help = "Whether all below the first trails, such as fingers"});
        field(self.stiffness, {.name = "stiffness",
                               .help = "How many times a second it swings by itself; lower trails further",
                               .minimum = 0.3,
                               .maximum = 20});
        field(self.damping, {.name = "damping",
                             .help = "How soon it stops swinging; from 1 it does not overshoot",
                             .minimum = 0.05,
                             .maximum = 2});
        field(self.gravity, {.name = "gravity",
                             .help = "How much of its own weight it feels, and droops by",
                             .quantity = Quantity::fraction,
                             .minimum = 0,
                             .maximum = 2});
        field(self.weight, {.name = "weight",
                            .help = "How much of the simulation shows",
                            .quantity = Quantity::fraction,
                            .minimum = 0,
                            .maximum = 3,
                            .keyable = true});
    }
    static void fields(auto& self, auto&& field) {
        field(self.figure, {.name = "figure", .help = "The id of the figure", .required = true});
        field(self.joint, {.name = "joint", .help = "The first joint that trails", .required = true});
        tuning_fields(self, field);
    }

    /// The joints that trail, at most `max_joints`. None where the skeleton lacks those that are named.
    [[nodiscard]] std::vector<int> joints_in(const Skeleton& skeleton) const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {figure}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { figure = new_id(figure); }
    void check(const Scene& scene) const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] Value scene_inputs(const Scene& scene) const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    [[nodiscard]] bool solves_slowly() const override { return true; }
    [[nodiscard]] double duration(const Scene& scene) const override;
    [[nodiscard]] ObjectId moves() const override { return figure; }
    [[nodiscard]] Stage stage() const override { return Stage::followed; }
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// Adds the lags of one such object to its figure's pose, by its weight at that time.
void add_lags(const Scene& scene, const Object& follow, double time, Pose& pose);

/// The same for all that a figure has, unless the moment has no time or stops at an earlier stage.
void add_following(const Moment& moment, const Object& figure, Pose& pose);

}  // namespace toile
