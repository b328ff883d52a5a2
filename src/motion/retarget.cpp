#include "toile/motion/retarget.h"

#include "source/calibration.h"
#include "source/glitches.h"
#include "source/reference_pose.h"
#include "target/clearance.h"
#include "target/clip_builder.h"
#include "target/comfort.h"
#include "target/footing.h"

namespace toile {
namespace {

using namespace motion;

/// Copies the actor's pose onto another body, frame by frame, with no regard yet for the floor.
class Mimic {
public:
    Mimic(const Humanoid& actor, const Calibration& calibration, const Physique& physique)
        : actor_(actor),
          calibration_(calibration),
          physique_(physique),
          scale_(physique.leg_length() / actor.leg_length) {}

    [[nodiscard]] Stance stance(const Placements& at) const {
        Stance stance{.hips = scale_ * actor_.hips(at)};
        std::vector<SpineKnot> knots;
        knots.reserve(calibration_.spine.size());
        for (const SpinePart& item : calibration_.spine) {
            knots.push_back({item.height, item.part.rotation(at)});
        }
        bend_spine(physique_, knots, stance);
        for (const int side : both_sides) {
            stance.legs[side] = limb(at, actor_.legs[side], calibration_.knees[side], physique_.legs[side]);
            stance.legs[side].end = calibration_.feet[side].rotation(at);
            stance.arms[side] = limb(at, actor_.arms[side], calibration_.elbows[side], physique_.arms[side]);
            stance.arms[side].end = calibration_.hands[side].rotation(at);
            if (physique_.clavicles[side].index >= 0) {
                stance.clavicles[side] = clavicle(at, side);
            }
        }
        part_thighs(physique_, stance);
        return stance;
    }

    [[nodiscard]] Footprints footprints(const Placements& at) const {
        Footprints prints;
        for (const int side : both_sides) {
            const Vec3 ankle = scale_ * at[actor_.legs[side].end].position;
            const Quat foot = calibration_.feet[side].rotation(at);
            const int toe = actor_.toes[side];
            prints.heels[side] = ankle + foot * physique_.feet[side].heel;
            prints.balls[side] =
                toe >= 0 ? Vec3(scale_ * at[toe].position) : Vec3(ankle + foot * physique_.feet[side].ball);
        }
        return prints;
    }

    [[nodiscard]] HandShape hand(const Placements& at, int side) const {
        const Quat hand_from_world = calibration_.hands[side].rotation(at).conjugate();
        HandShape hand;
        for (int finger = 0; finger < finger_count; ++finger) {
            const std::vector<int>& points = actor_.hands[side].fingers[finger];
            if (points.size() < 2) {
                continue;
            }
            FingerShape& shape = hand[finger].emplace();
            for (std::size_t k = 0; k < 3; ++k) {
                if (k + 1 < points.size()) {
                    shape[k] = hand_from_world * bone(at, points[k], points[k + 1]).normalized();
                } else {
                    // A finger's last joint bends about two thirds as far as the one before it.
                    const Vec3 before = k > 1 ? shape[k - 2] : shape[k - 1];
                    shape[k] = blend(Quat::Identity(), turn_between(before, shape[k - 1]), 0.65F) * shape[k - 1];
                }
            }
        }
        return hand;
    }

private:
    /// The bones keep their directions. A bent limb shows its own hinge; a straight one has only its joint's rotation.
    static Limb limb(const Placements& at, const LimbJoints& joints, const Hinge& hinge, const LimbBuild& build) {
        const Vec3 upper = bone(at, joints.upper, joints.middle).normalized();
        const Vec3 lower = hinge.lower_bone(at, joints);
        const Vec3 carried = across(at[hinge.joint].rotation * hinge.axis, upper).normalized();
        const Vec3 shown = build.bend_sign * upper.cross(lower);
        const float twist = std::atan2(upper.dot(carried.cross(shown)), carried.dot(shown));
        // A small bend the wrong way is an overstretched joint, not a limb that has turned right round.
        const float doubt = radians(30) * smoothstep(radians(45), radians(120), std::abs(twist));
        const float trust = smoothstep(radians(5) + doubt, radians(30) + doubt, angle_between(upper, lower));
        return {build.upper_length * upper + build.lower_length * lower, turn(trust * twist, upper) * carried};
    }

    [[nodiscard]] Quat clavicle(const Placements& at, int side) const {
        const Quat chest_from_world = calibration_.chest.rotation(at).conjugate();
        const LimbJoints& arm = actor_.arms[side];
        if (calibration_.shoulders_move) {
            const Vec3 shift = chest_from_world * bone(at, actor_.chest, arm.upper) - calibration_.shoulders[side];
            const Vec3 rest = physique_.arms[side].upper.at - physique_.clavicles[side].at;
            return turn_between(rest, rest + across(scale_ * shift, rest.normalized()));
        }
        const float lift = angle_between(chest_from_world * bone(at, arm.upper, arm.middle), -Vec3::UnitY());
        return easy_clavicle(side, lift);
    }

    const Humanoid& actor_;
    const Calibration& calibration_;
    const Physique& physique_;
    float scale_;
};

/// The stretches between cuts. `jumps[f]` is how far the body moves on its way to frame f.
std::vector<Run> split_takes(const std::vector<float>& jumps, bool first_apart) {
    const int count = static_cast<int>(jumps.size());
    std::vector<Run> takes{{0, count}};
    for (int f = 1; f < count; ++f) {
        if ((f == 1 && first_apart) || is_cut(jumps[f - 1], jumps[f], f + 1 < count ? jumps[f + 1] : 0)) {
            takes.back().end = f;
            takes.push_back({f, count});
        }
    }
    return takes;
}

void settle_take(const Physique& physique, std::span<Stance> stances, std::span<const Footprints> prints,
                 const Vec3& origin, double frame_time) {
    const std::vector<float> floor = find_floor(physique, stances, prints, frame_time);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].hips -= Vec3(origin.x(), floor[f], origin.z());
    }
    plant_feet(physique, stances, find_contacts(physique, stances, prints, frame_time), frame_time);
    untwist_limbs(physique, stances);
    clear_arms(physique, stances, frame_time);
}

}  // namespace

void check_whole_body(const Clip& clip) {
    static_cast<void>(find_humanoid(with_tips(in_frames(clip))));
}

bool starts_with_cut(const Clip& clip) {
    const Clip source = with_tips(in_frames(clip));
    return motion::starts_with_cut(source, find_humanoid(source));
}

Clip retarget(const Clip& clip, const Figure& figure, float clothes) {
    const Clip source = with_tips(without_glitches(in_frames(clip)));
    const Humanoid actor = find_humanoid(source);
    const Calibration calibration = calibrate(source, actor);
    const Physique physique = measure_physique(figure, clothes);

    const Mimic mimic(actor, calibration, physique);
    std::vector<Stance> stances;
    stances.reserve(clip.frame_count);
    std::vector<Footprints> prints;
    std::array<std::vector<HandShape>, 2> hands;
    std::vector<float> jumps;
    Placements before;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        Placements at = place_joints(source, frame);
        stances.push_back(mimic.stance(at));
        prints.push_back(mimic.footprints(at));
        for (const int side : both_sides) {
            if (calibration.fingers_move[side]) {
                hands[side].push_back(mimic.hand(at, side));
            }
        }
        jumps.push_back(frame == 0 ? 0 : jump_between(actor, before, at));
        before = std::move(at);
    }

    const std::vector<Run> takes = split_takes(jumps, starts_with_cut(source, actor));
    const Vec3 start = stances[takes.size() > 1 && takes[0].size() == 1 ? 1 : 0].hips - physique.hips;
    for (const Run& take : takes) {
        settle_take(physique, std::span(stances).subspan(take.first, take.size()),
                    std::span(prints).subspan(take.first, take.size()), start, clip.frame_time);
    }
    if (clothes > 0 && takes.size() > 1 && takes[0].size() == 1) {
        stances[0] = stances[1];
    }
    Clip result = build_clip(physique, stances, clip.frame_time, hands);
    result.name = clip.name;
    return result;
}

}  // namespace toile
