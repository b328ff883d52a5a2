#pragma once

#include <memory>
#include <vector>

#include "anatomy.h"
#include "toile/skin/figure.h"

namespace toile::motion {

/// A joint of the figure's, and where it rests.
struct RestJoint {
    int index = -1;  ///< -1 where the figure's H-Anim level lacks it; the place is then an average person's
    Vec3 at = Vec3::Zero();
};

struct LimbBuild {
    RestJoint upper;
    RestJoint middle;
    RestJoint end;
    float upper_length = 0;
    float lower_length = 0;
    float bend_sign = 1;  ///< that of a bend about +X
    float middle_radius = 0;

    [[nodiscard]] float length() const { return upper_length + lower_length; }
};

/// Points are measured from the ankle, at rest.
struct FootBuild {
    RestJoint toes;
    Vec3 heel;  ///< on the floor, where the heel rocks
    Vec3 ball;  ///< the toes' joint, which stays put while the heel rises
    float half_width = 0;
    float toe_length = 0;
    std::vector<Vec3> heel_hull;  ///< the outermost points behind the ball
};

struct FingerBuild {
    std::array<int, 3> joints{-1, -1, -1};
    FingerShape rest;
};

struct Vertebra {
    RestJoint joint;
    float height = 0;  ///< of its bone's middle: see `SpineKnot`
};

/// A level slice of the trunk or of a thigh at rest, as a rounded box.
struct TrunkSlice {
    enum class Carrier { pelvis, vertebra, thigh };
    Carrier carrier = Carrier::pelvis;
    int index = 0;  ///< the place in the spine, or the side
    Vec3 centre;    ///< from the carrier's joint; the pelvis's is between the hips
    float half_width = 0;
    float half_depth = 0;
};

/// What motion needs to know of the body that plays it.
struct Physique {
    static constexpr int max_vertebrae = 25;

    std::shared_ptr<const Skeleton> skeleton;
    RestJoint root;
    Vec3 hips;                    ///< midway between the hip joints
    std::vector<Vertebra> spine;  ///< from the lowest up to the skull
    int chest = 0;                ///< the place in `spine` that carries the arms
    std::array<RestJoint, 2> clavicles;
    std::array<LimbBuild, 2> arms;
    std::array<LimbBuild, 2> legs;
    std::array<FootBuild, 2> feet;
    std::array<std::array<FingerBuild, finger_count>, 2> fingers;

    std::vector<Vec3> statue;       ///< at level 0 alone: the outermost points of the skin, from the root
    std::vector<TrunkSlice> trunk;  ///< from the thighs up; empty where the figure has no skin
    float clothes = 0;              ///< how thick they are
    float slice_spacing = 0;
    float thigh_spread = 0;  ///< how far each ankle must move outwards for the thighs to part

    [[nodiscard]] float leg_length() const { return (legs[0].length() + legs[1].length()) / 2; }
    /// 1 for a person with the usual leg.
    [[nodiscard]] float size() const { return leg_length() / usual_leg; }
};

/// Throws Error if the figure is not one of Toile's humans.
[[nodiscard]] Physique measure_physique(const Figure& figure, float clothes = 0);

/// Fills in what only the skin can tell.
void measure_flesh(const Figure& figure, Physique& physique);

/// The H-Anim name, without its side, of one of a finger's three joints.
[[nodiscard]] std::string finger_joint_name(int finger, int joint);

/// Whether it starts at `humanoid_root`, and rests with no joint turned or scaled.
[[nodiscard]] bool has_hanim_rest(const Skeleton& skeleton);

}  // namespace toile::motion
