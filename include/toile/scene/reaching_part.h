#pragma once

#include "toile/rig/ik.h"
#include "toile/scene/moment.h"

namespace toile {

/// One figure on its way through Stage::reached.
struct Reaching {
    const Moment& moment;  ///< it has the figure in `unreached`
    const Object& figure;
    const Skeleton& skeleton;
    const BodyPlan& plan;
    Affine figure_from_world;
    Pose pose;                  ///< a part may change it directly, as for fingers
    std::vector<IkGoal> goals;  ///< solved together, from that pose, once every part has had its turn

    /// The joint of the figure that an object moves with at this time, for `IkGoal::carrier`; -1 if there is none.
    [[nodiscard]] int carrier_of(ObjectId object) const;
};

/// What changes a figure's pose in Stage::reached. Any kind may derive from it.
struct ReachingPart : Part {
    ObjectId figure = 0;

    static void fields(auto& self, auto&& field) {
        field(self.figure, {.name = "figure", .help = "The id of the body or character", .required = true});
    }

    /// `object` is the one that holds this part, with its keys applied.
    virtual void reach(const Object& object, Reaching& reaching) const = 0;
    /// Whether it has its turn before the others, which otherwise come in the scene's order.
    [[nodiscard]] virtual bool reaches_first() const { return false; }

    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {figure}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { figure = new_id(figure); }
    void check(const Scene& scene) const override;
    [[nodiscard]] ObjectId moves() const override { return figure; }
    [[nodiscard]] Stage stage() const override { return Stage::reached; }
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// Takes a figure's pose through Stage::reached.
void add_reaching(const Moment& moment, const Object& figure, Pose& pose);

}  // namespace toile
