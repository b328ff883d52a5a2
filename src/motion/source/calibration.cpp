#include "source/calibration.h"

#include "series.h"
#include "source/reference_pose.h"

namespace toile::motion {
namespace {

class Calibrator {
public:
    Calibrator(const Clip& clip, const Humanoid& body)
        : clip_(clip), body_(body), reference_(find_reference_pose(clip, body)) {
        for (const int frame : survey_frames(clip)) {
            frames_.push_back(place_joints(clip, frame));
        }
    }

    Calibration run() {
        calibrate_spine();
        if (reference_ && !reference_->shown) {
            straighten_kinked_neck();
        }
        for (const int side : both_sides) {
            result_.knees[side] = hinge(body_.legs[side], result_.pelvis, 1);
            result_.elbows[side] = hinge(body_.arms[side], result_.chest, -1);
            result_.feet[side] = levelled(foot(side), side);
            result_.hands[side] = hand(side);
            if (reference_ && reference_->shown) {
                straighten_arm(side);
            }
            result_.fingers_move[side] = fingers_move(body_.hands[side]);
            calibrate_shoulder(side);
        }
        return result_;
    }

private:
    [[nodiscard]] Vec3 mean(const auto& of_frame) const {
        Vec3 sum = Vec3::Zero();
        for (const Placements& at : frames_) {
            sum += of_frame(at);
        }
        return sum / static_cast<float>(frames_.size());
    }

    /// From `joint` to `other` on average, in the axes of `joint`.
    [[nodiscard]] Vec3 towards(int joint, int other) const {
        return mean([&](const Placements& at) { return at[joint].local(bone(at, joint, other)); });
    }

    /// Joints with axes of their own have one of them across the body, and on average face the way their parent does.
    [[nodiscard]] Part upright_part(int joint, const Vec3& up, const auto& left_in_world) const {
        if (reference_) {
            return {joint, reference_->at[joint].rotation.conjugate()};
        }
        const Vec3 left = mean([&](const Placements& at) { return at[joint].local(left_in_world(at)); });
        const Vec3 along = snapped(up, radians(20));
        return {joint, facing(along, snapped(across(left, along), radians(35)))};
    }

    /// The direction in which the spine goes on from `chain[k]`, in that joint's axes.
    [[nodiscard]] Vec3 spine_direction(const std::vector<int>& chain, std::size_t k) const {
        const int joint = chain[k];
        for (const int later : std::span(chain).subspan(k + 1)) {
            if (bone(frames_[0], joint, later).norm() > 0.02F * body_.leg_length) {
                return towards(joint, later);
            }
        }
        const Vec3 trunk =
            mean([&](const Placements& at) { return at[joint].local(body_.shoulders(at) - body_.hips(at)); });
        // Some exporters point every End Site along X, wherever the top of the head is.
        const bool has_crown = body_.crown >= 0 && angle_between(towards(joint, body_.crown), trunk) < radians(55);
        return has_crown ? towards(joint, body_.crown) : snapped(trunk, radians(45));
    }

    void calibrate_spine() {
        std::vector<int> chain{body_.pelvis};
        chain.insert(chain.end(), body_.spine.begin(), body_.spine.end());
        const std::size_t chest = chain.size() - 1;
        chain.insert(chain.end(), body_.neck.begin(), body_.neck.end());

        std::vector<SpinePart>& spine = result_.spine;
        std::vector<float> heights{0};
        for (std::size_t k = 0; k < chain.size(); ++k) {
            const auto left = [&](const Placements& at) -> Vec3 {
                const auto& limbs = k == 0 ? body_.legs : body_.arms;
                return k == 0 || k == chest ? bone(at, limbs[1].upper, limbs[0].upper)
                                            : spine.back().part.rotation(at) * Vec3::UnitX();
            };
            spine.push_back({upright_part(chain[k], spine_direction(chain, k), left)});
            const auto step = [&](const Placements& at) -> Vec3 {
                return at[chain[std::min(k + 1, chain.size() - 1)]].position -
                       (k == 0 ? body_.hips(at) : at[chain[k]].position);
            };
            heights.push_back(heights.back() + std::max(rise(spine.back().part, step), 0.0F));
        }
        result_.pelvis = spine.front().part;
        result_.chest = spine[chest].part;
        place_spine_parts(heights, chest);
    }

    /// How far a step goes up a part, on average.
    [[nodiscard]] float rise(const Part& part, const auto& step) const {
        return mean([&](const Placements& at) -> Vec3 { return part.rotation(at).conjugate() * step(at); }).y();
    }

    /// `heights` holds where each part starts, above the hips.
    void place_spine_parts(const std::vector<float>& heights, std::size_t chest) {
        std::vector<SpinePart>& spine = result_.spine;
        const float least = 0.01F * body_.leg_length;
        const auto to_shoulders = [&](const Placements& at) -> Vec3 {
            return body_.shoulders(at) - at[body_.chest].position;
        };
        const float shoulders = std::max(heights[chest] + rise(result_.chest, to_shoulders), least);
        const float neck_length = std::max(heights[spine.size() - 1] - heights[chest + 1], least);
        for (std::size_t k = 0; k < spine.size(); ++k) {
            const float middle = (heights[k] + (k == chest ? shoulders : heights[k + 1])) / 2;
            spine[k].height = k <= chest ? std::min(middle / shoulders, 1.0F)
                                         : std::clamp(1 + (middle - heights[chest + 1]) / neck_length, 1.0F, 2.0F);
        }
        if (!body_.neck.empty()) {
            spine.back().height = 2;
        }
        spine.insert(spine.begin() + static_cast<std::ptrdiff_t>(chest) + 1, {result_.chest, 1});
    }

    /// A neck that leans back all through a clip, under a head that bows, is a skeleton that was fitted askew.
    void straighten_kinked_neck() {
        if (body_.neck.size() < 2 || clip_.duration() < 1) {
            return;
        }
        const std::span neck = std::span(result_.spine).last(body_.neck.size());
        const auto usual_pitch = [&](const Part& part) {
            std::vector<float> pitches;
            for (const Placements& at : frames_) {
                const Vec3 up = result_.chest.rotation(at).conjugate() * (part.rotation(at) * Vec3::UnitY());
                pitches.push_back(std::atan2(up.z(), up.y()));
            }
            return percentile(pitches, 0.5F);
        };
        if (usual_pitch(neck.front().part) < radians(-10) && usual_pitch(neck.back().part) > radians(5)) {
            for (SpinePart& item : neck) {
                item.part.joint_from_body *= turn(-std::min(usual_pitch(item.part), radians(16)), Vec3::UnitX());
            }
        }
    }

    /// The axis that the limb bends about in the clip. `sign` is that of a bend about +X in the rest pose.
    [[nodiscard]] Hinge hinge(const LimbJoints& limb, const Part& trunk, float sign) const {
        const int joint = clip_.skeleton->joints[limb.middle].parent;
        const auto untwisted = [&](const Placements& at) -> Vec3 {
            const Quat axes = trunk.rotation(at);
            const Vec3 upper = bone(at, limb.upper, limb.middle);
            return at[joint].local(turn_between(axes * -Vec3::UnitY(), upper) * (axes * Vec3::UnitX()));
        };
        const Vec3 shown = mean([&](const Placements& at) -> Vec3 {
            const Vec3 upper = bone(at, limb.upper, limb.middle).normalized();
            const Vec3 lower = bone(at, limb.middle, limb.end).normalized();
            const float bent = smoothstep(radians(10), radians(35), angle_between(upper, lower));
            return at[joint].local(upper.cross(lower)) * (sign * bent);
        });
        const Vec3 expected = reference_ ? untwisted(reference_->at) : snapped(mean(untwisted), radians(30));
        return {joint, (shown + 0.01F * expected).normalized()};
    }

    [[nodiscard]] Part foot(int side) const {
        const LimbJoints& leg = body_.legs[side];
        const int toe = body_.toes[side];
        const Hinge& knee = result_.knees[side];
        Quat axes;
        if (reference_) {
            // Legs that are splayed in the reference carry their feet with them.
            const Vec3 down = across(bone(reference_->at, leg.upper, leg.end), Vec3::UnitZ());
            axes = reference_->at[leg.end].rotation.conjugate() * turn_between(-Vec3::UnitY(), down);
        } else {
            const auto in_foot = [&](const auto& direction) {
                return mean([&](const Placements& at) { return at[leg.end].local(direction(at)); });
            };
            const Vec3 left =
                snapped(in_foot([&](const Placements& at) -> Vec3 { return at[knee.joint].rotation * knee.axis; }),
                        radians(30));
            const Vec3 usual_slope(0, -0.45F, 0.9F);
            axes = toe >= 0
                       ? turn_between(usual_slope, Vec3::UnitX(), towards(leg.end, toe), left)
                       : facing(in_foot([&](const Placements& at) { return bone(at, leg.end, leg.middle); }), left);
        }
        return {leg.end, axes};
    }

    /// A foot whose ankle is at its lowest stands flat, which says more exactly than any reference where its sole is.
    [[nodiscard]] Part levelled(Part foot, int side) const {
        std::vector<float> lowest;
        lowest.reserve(frames_.size());
        for (const Placements& at : frames_) {
            lowest.push_back(std::min(at[body_.legs[0].end].position.y(), at[body_.legs[1].end].position.y()));
        }
        const float flat_height = percentile(lowest, 0.15F) + 0.02F * body_.leg_length;
        std::vector<float> sideways;
        std::vector<float> forwards;
        for (const Placements& at : frames_) {
            const Vec3 up = foot.rotation(at).conjugate() * Vec3::UnitY();
            if (at[foot.joint].position.y() < flat_height && up.y() > std::cos(radians(reference_ ? 28 : 40))) {
                sideways.push_back(up.x() / up.y());
                forwards.push_back(up.z() / up.y());
            }
        }
        if (!sideways.empty()) {
            const Vec3 up(percentile(sideways, 0.5F), 1, percentile(forwards, 0.5F));
            foot.joint_from_body *= turn_between(Vec3::UnitY(), up);
        }
        if (body_.toes[side] >= 0) {
            const Vec3 toe = foot.joint_from_body.conjugate() * towards(foot.joint, body_.toes[side]).normalized();
            if (toe.z() > 0.5F) {
                foot.joint_from_body *= turn(std::atan2(toe.x(), toe.z()), Vec3::UnitY());
            }
        }
        return foot;
    }

    [[nodiscard]] Part hand(int side) const {
        const HandJoints& hand = body_.hands[side];
        const LimbJoints& arm = body_.arms[side];
        const auto knuckle = [&](int finger) -> Vec3 {
            return hand.fingers[finger].empty() ? Vec3::Zero().eval() : towards(hand.palm, hand.fingers[finger][0]);
        };
        const auto forearm = [&](const Placements& at) -> Vec3 {
            return at[hand.palm].local(bone(at, arm.middle, arm.end).normalized());
        };
        const Vec3 in_line = reference_ ? forearm(reference_->at) : snapped(mean(forearm), radians(45));
        const Vec3 along = hand.fingers[2].empty() ? in_line : knuckle(2).normalized();

        Vec3 thumbwards;
        if (!hand.fingers[1].empty() && !(hand.fingers[4].empty() && hand.fingers[3].empty())) {
            thumbwards = knuckle(1) - knuckle(hand.fingers[4].empty() ? 3 : 4);
        } else if (reference_) {
            const Quat swing = turn_between(-Vec3::UnitY(), bone(reference_->at, arm.middle, arm.end));
            thumbwards = reference_->at[hand.palm].local(swing * Vec3::UnitZ());
        } else {
            const Hinge& elbow = result_.elbows[side];
            const Vec3 usual = mean([&](const Placements& at) -> Vec3 {
                return forearm(at).cross(at[hand.palm].local(at[elbow.joint].rotation * elbow.axis));
            });
            const Vec3 thumb = hand.fingers[0].empty() ? usual : towards(hand.palm, hand.fingers[0].back());
            thumbwards = snapped(across(thumb, along), radians(45));
        }
        return {hand.palm, turn_between(-Vec3::UnitY(), Vec3::UnitZ(), along, thumbwards)};
    }

    /// The actor's elbows are straight in a T pose, so any bend there is the way that the rig was modelled.
    void straighten_arm(int side) {
        const Placements& at = reference_->at;
        const LimbJoints& arm = body_.arms[side];
        const Quat change = turn_between(bone(at, arm.middle, arm.end), bone(at, arm.upper, arm.middle));
        const auto in_axes_of = [&](int joint) { return at[joint].rotation.conjugate() * change * at[joint].rotation; };
        result_.elbows[side].straightening = in_axes_of(arm.middle);
        Part& hand = result_.hands[side];
        hand.joint_from_body = in_axes_of(hand.joint) * hand.joint_from_body;
    }

    /// Many files have fingers that were never captured: mittens, or joints that only jitter about zero.
    [[nodiscard]] bool fingers_move(const HandJoints& hand) const {
        const auto moves = [&](const std::vector<int>& finger) {
            return std::ranges::any_of(finger, [&](int joint) {
                const Joint& info = clip_.skeleton->joints[joint];
                return std::ranges::any_of(frames_, [&](const Placements& at) {
                    return (at[info.parent].rotation * info.rest.rotation).angularDistance(at[joint].rotation) >
                           radians(15);
                });
            });
        };
        return std::ranges::count_if(hand.fingers, [](const auto& finger) { return finger.size() > 1; }) >= 3 &&
               std::ranges::any_of(std::span(hand.fingers).subspan(1), moves);
    }

    void calibrate_shoulder(int side) {
        const auto place = [&](const Placements& at) -> Vec3 {
            return result_.chest.rotation(at).conjugate() * bone(at, body_.chest, body_.arms[side].upper);
        };
        const Vec3 usual = mean(place);
        result_.shoulders[side] = reference_ ? place(reference_->at) : usual;
        for (const Placements& at : frames_) {
            result_.shoulders_move |= (place(at) - result_.shoulders[side]).norm() > 0.004F * body_.leg_length;
        }
    }

    const Clip& clip_;
    const Humanoid& body_;

    std::optional<ReferencePose> reference_;
    std::vector<Placements> frames_;
    Calibration result_;
};

}  // namespace

Calibration calibrate(const Clip& clip, const Humanoid& body) {
    return Calibrator(clip, body).run();
}

}  // namespace toile::motion
