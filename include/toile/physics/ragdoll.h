#pragma once

#include "toile/physics/rigid.h"
#include "toile/skin/figure.h"

namespace toile::physics {

/// A figure as a few rigid links. Each is a joint that bears a good part of the skin, with the hull of the skin that it
/// and the lesser joints below it hold. Fingers, faces and most vertebrae thus have no link of their own.
class Ragdoll {
public:
    /// The links have the shapes that they have in `pose`. Throws Error if no skin is bound to the skeleton.
    Ragdoll(const Figure& figure, const Pose& pose, const Affine& world_from_model);

    /// A joint with no limits swings 75° and twists 35° either way.
    [[nodiscard]] const std::vector<Link>& links() const { return links_; }
    /// The joint of each link.
    [[nodiscard]] const std::vector<int>& joints() const { return joints_; }
    /// Of the skin, or of the hulls where the skin is not closed.
    [[nodiscard]] double volume() const { return volume_; }

    /// Where a pose puts the links and their sockets.
    [[nodiscard]] Cue cue(const Pose& pose, const Affine& world_from_model) const;
    /// The inverse: turns the links' joints, within their limits, and moves the first. Other joints stay as they are.
    /// `leeway` is the share that is kept of a turn past a limit.
    [[nodiscard]] Pose posed(Pose pose, std::span<const Transform> links, const Affine& world_from_model,
                             float leeway = 0) const;

    /// A share of the way from one pose to another, raised so that its lowest point goes evenly between theirs.
    [[nodiscard]] Pose between(const Pose& from, const Pose& to, float share, const Affine& world_from_model) const;

private:
    std::shared_ptr<const Skeleton> skeleton_;
    std::vector<int> joints_;
    std::vector<Link> links_;
    double volume_ = 0;
};

}  // namespace toile::physics
