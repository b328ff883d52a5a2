#pragma once

#include "target/stance.h"
#include "walk/footsteps.h"

namespace toile::motion {

/// How a body moves through a bout. Time is counted in steps: the heel of step k strikes at time k, from 1 on.
class Gait {
public:
    /// It stands quite still until `sets_off`, and from `settles` after its last step.
    static constexpr float sets_off = -0.4F;
    static constexpr float settles = 0.65F;

    Gait(const Physique& physique, const WalkStyle& style, Bout bout);

    [[nodiscard]] const Bout& bout() const { return bout_; }

    /// The time in steps, from one that runs evenly. A limp hurries off the sore leg.
    [[nodiscard]] float uneven(float time) const;

    /// The hips may be a little higher than the legs reach.
    [[nodiscard]] Stance stance(float time) const;

    /// How much lower the style carries the hips than the legs need.
    [[nodiscard]] float sag(float time) const;

private:
    struct FootPlace {
        Vec3 ankle;
        float heading = 0;
        float pitch = 0;      ///< positive with the heel raised
        float clearance = 0;  ///< under the toes

        [[nodiscard]] Quat rotation() const { return turn(heading, Vec3::UnitY()) * turn(pitch, Vec3::UnitX()); }
    };

    [[nodiscard]] float effort(int step) const;
    [[nodiscard]] float vigour(float time) const;
    [[nodiscard]] float stepping(float time) const;
    [[nodiscard]] float weight(float time) const;
    [[nodiscard]] float dip(float time) const;
    [[nodiscard]] Bearing travel(float time) const;
    [[nodiscard]] float bank(float time) const;
    void carry_trunk(float time, Stance& stance) const;
    [[nodiscard]] Limb arm(int side, const Quat& chest, float time) const;

    [[nodiscard]] FootPlace planted(int step, float time) const;
    [[nodiscard]] FootPlace swinging(int step, float time) const;
    [[nodiscard]] FootPlace foot(int side, float time) const;
    [[nodiscard]] float detour(int step) const;

    const Physique& physique_;
    WalkStyle style_;
    Bout bout_;
    float mirror_;                ///< 1 where the right foot leads, else -1
    float slowness_;              ///< 0 at an easy pace or faster, and 1 at a crawl
    float swing_time_;            ///< for which a foot is in the air
    std::vector<float> detours_;  ///< how far each step swings out to pass the other leg
};

}  // namespace toile::motion
