#pragma once

#include <map>
#include <string>

#include "toile/scene/scene.h"

namespace toile {

/// What bodies and characters have in common: a figure that can be posed, played and skinned.
struct RiggedPart : Part {
    /// Turns in the parent's frame, by joint name. Each is added to the still pose, or to the clip that plays.
    std::map<std::string, Quat> pose;
    std::map<std::string, Vec3> shifts;  ///< the same for moves, as of the hips
    MorphWeights morphs;                 ///< a clip that moves a morph takes it over while it plays
    std::vector<std::string> locked;     ///< joints whose weights no brush changes

    static void fields(auto& self, auto&& field) {
        field(
            self.pose,
            {.name = "pose", .help = "How far each joint is turned from the still pose or the clip", .keyable = true});
        field(self.shifts, {.name = "shifts",
                            .help = "How far each joint is moved from there",
                            .quantity = Quantity::length,
                            .keyable = true});
        field(self.morphs, {.name = "morphs", .help = "How far each morph target is applied", .keyable = true});
        field(self.locked, {.name = "locked", .help = "The joints whose weights are locked"});
    }
    void validate() const;

    [[nodiscard]] virtual std::shared_ptr<RiggedPart> copy() const = 0;
    /// Use `figure_of` and `set_figure`.
    [[nodiscard]] virtual Figure edited_figure(const Object& object) const = 0;
    virtual void keep_figure(const Object& object, Figure edited) = 0;
    /// How the figure stands while no clip plays, before the user's turns.
    [[nodiscard]] virtual Pose still_pose(const Object& object) const = 0;

    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// The figure of a body or a character, with all the edits to its skin. It is cheap: every array is shared, and has
/// the same address at each call. Throws Error for another kind of object, or a body that was never solved.
[[nodiscard]] Figure figure_of(const Object& object);

/// Makes `figure` what `figure_of` gives. A body keeps the changes to its skin's weights, mask and fixes and to its
/// method, through any change of shape; it throws Error at another skeleton or mesh.
void set_figure(Scene& scene, ObjectId id, Figure figure);

/// The pose that its clips and the keys of its joints give; its still pose where they give none, or with no time.
[[nodiscard]] Pose played_pose(const Scene& scene, const Object& object, std::optional<double> time);

/// Adds the user's turns and shifts to a pose, keeps those joints within their limits, and sets the driven joints.
void add_posing(const Object& object, Pose& pose);

/// The pose in which it is seen, after every Stage.
[[nodiscard]] Pose shown_pose(const Scene& scene, const Object& object, std::optional<double> time);

/// The morph weights with which it is seen.
[[nodiscard]] MorphWeights shown_morphs(const Scene& scene, const Object& object, std::optional<double> time);

}  // namespace toile
