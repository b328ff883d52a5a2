#pragma once

#include "target/physique.h"
#include "toile/motion/walk_path.h"

namespace toile::motion {

/// A cubic from `a` to `b`, with the given rates of change, as `t` goes from 0 to 1.
template <class T>
T hermite(const T& a, const T& a_rate, const T& b, const T& b_rate, float t) {
    const float s = 1 - t;
    return a * (s * s * (1 + 2 * t)) + a_rate * (t * s * s) + b * (t * t * (1 + 2 * s)) - b_rate * (t * t * s);
}

/// A place on the floor in X and Z, with a heading in Y that counts whole turns.
using Bearing = Vec3;

inline Quat heading_of(const Bearing& bearing) {
    return turn(bearing.y(), Vec3::UnitY());
}

inline Vec3 place_of(const Bearing& bearing) {
    return {bearing.x(), 0, bearing.z()};
}

/// The length and the time of a step on the straight.
struct Pace {
    float step = 0;
    float seconds = 0;
    bool keeps_speed = false;  ///< whether steps that are shortened to fit a route get quicker
};

[[nodiscard]] Pace easy_pace(const Physique& physique);
/// The slowest and the fastest walk, in metres a second.
[[nodiscard]] std::pair<double, double> speed_range(const Physique& physique);
[[nodiscard]] Pace pace_of(const Physique& physique, const Walk& walk);

/// How far from the midline the ankles stand.
[[nodiscard]] float standing_track(const Physique& physique);

struct Footstep {
    Bearing body;  ///< how the body would stand if the other foot were brought alongside
    Bearing foot;  ///< under the ankle
};

/// The steps from one stand to the next. The feet start as steps -1 and 0, and the last step closes them.
struct Bout {
    std::vector<Footstep> steps;
    int lead = 1;  ///< the side that takes the odd steps
    float step_seconds = 0;

    [[nodiscard]] int last() const { return static_cast<int>(steps.size()) - 2; }
    [[nodiscard]] const Footstep& at(int step) const { return steps[std::clamp(step, -1, last()) + 1]; }
    [[nodiscard]] int side_of(int step) const { return (step + 3 + lead) % 2; }
};

/// Turns from `heading` into the piece, follows it, and turns as its stop asks. With neither a way to go nor a turn
/// to make, it has no steps after 0. Throws Error if they would be more than a clip can hold.
[[nodiscard]] Bout plan_bout(const Physique& physique, const WalkStyle& style, const Pace& pace,
                             const RoutePiece& piece, float heading);

/// So many steps of one length along +Z.
[[nodiscard]] Bout even_bout(const Physique& physique, const Pace& pace, int count);

/// The back of the heel and the tips of the toes, on the floor.
[[nodiscard]] std::array<Vec3, 2> sole_ends(const FootBuild& build, const Bearing& foot);

}  // namespace toile::motion
