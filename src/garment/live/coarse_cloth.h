#pragma once

#include <span>
#include <vector>

#include "attach/lie.h"
#include "live/limb_capsules.h"

namespace toile {

/// What a coarse cloth hangs from and meets at one moment. Its frame is level, and moves along with the hips.
struct CoarseStage {
    std::vector<Vec3> skinned;  ///< where skinning puts each vertex of the garment
    std::vector<LimbCapsule> capsules;
    Quat heading = Quat::Identity();  ///< how far the hips have turned about the upright since the bind pose
};

struct CoarseMotion {
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;
};

/// The floating part of a garment as a few hundred particles, moved by position-based dynamics. The drape is its
/// equilibrium, so a body that stands in its bind pose leaves it still.
class CoarseCloth {
public:
    /// `floating` is for each vertex. The particles keep a margin from each capsule, or what they have in the drape.
    CoarseCloth(const GarmentLie& lie, const std::vector<bool>& floating, std::span<const LimbCapsule> capsules,
                std::span<const float> margins);

    [[nodiscard]] CoarseMotion at_rest(const CoarseStage& stage) const;

    /// `kick` is the change in the frame's own velocity over this time, and `wind` the air's velocity in it.
    void advance(CoarseMotion& motion, const CoarseStage& from, const CoarseStage& to, float seconds, const Vec3& kick,
                 const Vec3& wind) const;

    /// Takes each vertex to where the particles carry it, by its share.
    void drive(const CoarseMotion& motion, std::span<const float> shares, std::span<Vec3> positions) const;

private:
    struct Particle {
        Index vertex = 0;
        Vec3 rest = Vec3::Zero();
        bool free = false;
        Index support = 0;  ///< the held particle that it hangs from
        float tether = 0;
        Vec3 gravity = Vec3::Zero();
        Vec3 bulge = Vec3::Zero();  ///< from the mean of its neighbours
        std::vector<Index> neighbours;
        std::vector<float> margins;  ///< for each capsule
    };
    struct Link {
        Index from = 0;
        Index to = 0;
        float rest = 0;
        float longest = 0;  ///< with its folds pulled out
    };
    struct Hold {
        Index vertex = 0;
        Index particle = 0;
        float weight = 0;
        Vec3 offset = Vec3::Zero();
    };

    void scatter(const GarmentLie& lie, const std::vector<bool>& floating);
    void hang();
    void accelerate(CoarseMotion& motion, const Mat3& heading, const Vec3& push, float step) const;
    void tighten(std::span<Vec3> positions) const;

    std::vector<Particle> particles_;
    std::vector<Link> links_;
    std::vector<Hold> holds_;  ///< by vertex
};

}  // namespace toile
