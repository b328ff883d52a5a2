#include "target/clip_builder.h"

namespace toile::motion {
namespace {

/// A hand at ease curls more towards its little finger.
FingerShape relaxed_finger(int side, int finger) {
    const float inwards = -outwards(side);
    if (finger == 0) {
        return {Vec3(inwards * 0.42F, -0.72F, 0.55F), Vec3(inwards * 0.36F, -0.87F, 0.33F),
                Vec3(inwards * 0.36F, -0.92F, 0.12F)};
    }
    const auto rank = static_cast<float>(finger - 1);
    const std::array curl{12 + 4 * rank, 36 + 8 * rank, 48 + 10 * rank};
    FingerShape shape;
    for (int k = 0; k < 3; ++k) {
        shape[k] = Vec3(inwards * std::sin(radians(curl[k])), -std::cos(radians(curl[k])), 0.03F * (rank - 1));
    }
    return shape;
}

void pose_hand(const Physique& physique, int side, const HandShape& hand, Pose& pose) {
    for (int finger = 0; finger < finger_count; ++finger) {
        const FingerBuild& build = physique.fingers[side][finger];
        const FingerShape shape = hand[finger].value_or(relaxed_finger(side, finger));
        Quat parent = Quat::Identity();
        for (int k = 0; k < 3 && build.joints[k] >= 0; ++k) {
            pose[build.joints[k]].rotation = turn_between(build.rest[k], parent.conjugate() * shape[k]);
            parent *= pose[build.joints[k]].rotation;
        }
    }
}

class Poser {
public:
    Poser(const Physique& physique, Pose& pose) : physique_(physique), pose_(pose) {}

    void apply(const Stance& stance) {
        Quat parent = stance.pelvis;
        pose_[0].rotation = stance.pelvis;
        pose_[0].translation = stance.hips + stance.pelvis * (physique_.root.at - physique_.hips);
        for (std::size_t k = 0; k < physique_.spine.size(); ++k) {
            set(physique_.spine[k].joint, parent.conjugate() * stance.spine[k]);
            parent = stance.spine[k];
        }
        for (const int side : both_sides) {
            Quat girdle = stance.spine[physique_.chest];
            if (physique_.clavicles[side].index >= 0) {
                set(physique_.clavicles[side], stance.clavicles[side]);
                girdle *= stance.clavicles[side];
            }
            set_limb(physique_.arms[side], stance.arms[side], girdle);
            set_limb(physique_.legs[side], stance.legs[side], stance.pelvis);
            const FootBuild& foot = physique_.feet[side];
            const Vec3 ankle = ankle_of(physique_, stance, side) - stance.toe_clearances[side] * Vec3::UnitY();
            const float bend = toe_bend(foot, ankle, stance.legs[side].end);
            set(foot.toes, turn(-bend, Vec3::UnitX()));
        }
        if (!physique_.statue.empty()) {
            lift_statue(stance);
        }
    }

private:
    void set(const RestJoint& joint, const Quat& rotation) {
        if (joint.index >= 0) {
            pose_[joint.index].rotation = rotation.normalized();
        }
    }

    void set_limb(const LimbBuild& build, const Limb& limb, const Quat& parent) {
        const LimbBones bones = solve_limb(build, limb);
        const Quat upper = bones.upper * turn_between(build.middle.at - build.upper.at, -Vec3::UnitY());
        const Quat lower = bones.lower * turn_between(build.end.at - build.middle.at, -Vec3::UnitY());
        set(build.upper, parent.conjugate() * upper);
        set(build.middle, upper.conjugate() * lower);
        set(build.end, lower.conjugate() * limb.end);
    }

    /// At level 0 the legs cannot bend, so the whole body stands as high off the floor as the lower foot would.
    void lift_statue(const Stance& stance) {
        float gap = std::numeric_limits<float>::infinity();
        for (const int side : both_sides) {
            gap = std::min(gap,
                           sole_height(physique_.feet[side], ankle_of(physique_, stance, side), stance.legs[side].end));
        }
        const Vec3 up = stance.pelvis.conjugate() * Vec3::UnitY();
        const Vec3 lowest = std::ranges::min(physique_.statue, {}, [&](const Vec3& point) { return up.dot(point); });
        pose_[0].translation.y() = gap - up.dot(lowest);
    }

    const Physique& physique_;
    Pose& pose_;
};

/// Holds one rotation for as long as the joint does not move.
void record(std::vector<Quat>& rotations, std::size_t frame, Quat rotation) {
    if (frame > 0 && rotation.dot(rotations.back()) < 0) {
        rotation.coeffs() *= -1;
    }
    if (frame > 0 && rotations.size() == 1 && rotation.coeffs().isApprox(rotations[0].coeffs(), 1e-6F)) {
        return;
    }
    rotations.resize(frame, frame > 0 ? Quat(rotations[0]) : rotation);
    rotations.push_back(rotation);
}

}  // namespace

Clip build_clip(const Physique& physique, std::span<const Stance> stances, double frame_time,
                const std::array<std::vector<HandShape>, 2>& hands) {
    Pose pose = rest_pose(*physique.skeleton);
    Poser poser(physique, pose);
    std::vector<std::vector<Quat>> rotations(pose.size());
    std::vector<Vec3> travel;
    for (std::size_t f = 0; f < stances.size(); ++f) {
        poser.apply(stances[f]);
        for (const int side : both_sides) {
            if (f == 0 || !hands[side].empty()) {
                pose_hand(physique, side, hands[side].empty() ? HandShape() : hands[side][f], pose);
            }
        }
        drive_joints(*physique.skeleton, pose);
        travel.push_back(pose[0].translation);
        for (std::size_t j = 0; j < pose.size(); ++j) {
            record(rotations[j], f, pose[j].rotation);
        }
    }
    Clip clip{.skeleton = physique.skeleton, .frame_time = frame_time, .frame_count = static_cast<int>(stances.size())};
    clip.tracks.resize(pose.size());
    clip.tracks[0].translations.assign(travel);
    for (std::size_t j = 0; j < pose.size(); ++j) {
        if (rotations[j].size() > 1 || !rotations[j][0].vec().isZero(1e-6F)) {
            clip.tracks[j].rotations.assign(rotations[j]);
        }
        rotations[j] = {};
    }
    return clip;
}

}  // namespace toile::motion
