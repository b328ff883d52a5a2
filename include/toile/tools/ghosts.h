#pragma once

#include <map>

#include "toile/scene/scene.h"

// What an animator sees of other moments than the one that is shown.

namespace toile {

/// Up to `count` times on each side of `now`, in order: those of the keys of all that moves the object, or where
/// `step` is above 0, every so many frames within the scene's duration.
[[nodiscard]] std::vector<double> ghost_times(const Scene& scene, ObjectId object, double now, int count, int step);

/// The object, or the members of a group, as pale shapes at those times: red before `now` and green after it, and
/// fainter further off. They have ids that no object has.
[[nodiscard]] Frame onion_skins(const Scene& scene, ObjectId object, double now, std::span<const double> times);

/// Where an object, or one of its joints, is at each frame. It remembers what it was asked for.
class MotionTrail {
public:
    MotionTrail(Scene scene, Parent place);

    [[nodiscard]] const Vec3& at(int frame);
    /// Whether anything that moves it has a key at that frame.
    [[nodiscard]] bool has_key(int frame) const;

private:
    Scene scene_;
    Parent place_;
    std::vector<int> keyed_;
    std::map<int, Vec3> points_;
};

}  // namespace toile
