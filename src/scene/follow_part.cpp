#include "toile/scene/follow_part.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "soft/shot.h"
#include "toile/physics/follow_through.h"
#include "toile/scene/animation.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

constexpr std::size_t max_samples = 150'000;
constexpr std::size_t max_lags = 3'000'000;

/// Radians. The first is what can be seen of a swing, and the second what is worth keeping.
constexpr float seen_stir = 3e-3F;
constexpr float kept_stir = 1e-4F;

physics::ChainMotion motion_of(const Scene& scene, const Object& figure, std::span<const int> joints,
                               const SimulatedShot& shot, const Progress& progress) {
    const auto skeleton = skeleton_of(figure);
    physics::ChainMotion motion{.rate = shot.rate};
    Pose pose;
    Affine world_from_parent = Affine::Identity();
    for (std::size_t sample = 0; sample < shot.count; ++sample) {
        progress.report(static_cast<double>(sample) / static_cast<double>(shot.count));
        if (shot.time_of(sample) < shot.motion_ends + 0.1) {
            const Moment moment{scene, shot.time_of(sample), Stage::reached};
            pose = moment.pose(figure);
            Affine model_from_parent = Affine::Identity();
            for (int j = skeleton->joints[joints.front()].parent; j >= 0; j = skeleton->joints[j].parent) {
                model_from_parent = pose[j].matrix() * model_from_parent;
            }
            world_from_parent = moment.world_from_object(figure.id) * model_from_parent;
        }
        motion.world_from_parent.push_back(world_from_parent);
        for (const int joint : joints) {
            motion.posed.push_back(pose[joint]);
        }
    }
    return motion;
}

/// The first sample from which the lags stay that near to their last.
std::size_t last_stir(const SolvedFollow& solved, float within) {
    const std::size_t width = solved.joints.size();
    const std::size_t last = solved.lags.size() - width;
    for (std::size_t at = last; at-- > 0;) {
        if ((solved.lags[at] - solved.lags[last + at % width]).norm() > within) {
            return at / width + 1;
        }
    }
    return 0;
}

}  // namespace

void SolvedFollow::validate() const {
    if (joints.empty() != lags.empty() || lags.size() % std::max<std::size_t>(joints.size(), 1) != 0 ||
        !std::ranges::all_of(lags, [](const Vec3& lag) { return lag.allFinite(); })) {
        throw Error("the simulation of a chain does not fit its joints");
    }
}

std::vector<int> FollowPart::joints_in(const Skeleton& skeleton) const {
    const std::optional<int> first = skeleton.find_joint(joint);
    if (!first) {
        return {};
    }
    // Another level of detail may lack the last joint, and the rest should still trail.
    const std::optional<int> last = end.empty() ? std::nullopt : skeleton.find_joint(end);
    std::vector<int> joints = physics::trailing_joints(skeleton, *first, last, branches);
    joints.resize(std::min(joints.size(), max_joints));
    return joints;
}

const Kind& FollowPart::kind() const {
    static const Kind follow = make_kind<FollowPart>("follow");
    return follow;
}

void FollowPart::check(const Scene& scene) const {
    if (const Object& object = scene.at(figure); !object.as<RiggedPart>() && !object.part->is_clip()) {
        throw Error(fmt::format("'{}' is a {}, and has no joints that could trail", object.name, object.kind()));
    }
}

Value FollowPart::solver_inputs() const {
    return Value::List{joint, end, branches, stiffness, damping, gravity};
}

Value FollowPart::scene_inputs(const Scene& scene) const {
    return Value::List{std::to_string(motion_stamp(scene, figure, Stage::reached)),
                       shot_inputs(scene, influences_on(scene, figure, Stage::reached))};
}

std::shared_ptr<const void> FollowPart::solve(const Scene& scene, const Progress& progress) const {
    const auto skeleton = skeleton_of(scene.at(figure));
    const std::vector<int> joints = skeleton ? joints_in(*skeleton) : std::vector<int>();
    if (joints.empty()) {
        return std::make_shared<const SolvedFollow>();
    }
    const SimulatedShot shot = shot_of(scene, influences_on(scene, figure, Stage::reached), 2 * pi * stiffness, damping,
                                       std::min(max_samples, max_lags / joints.size()));
    Progress whole = progress;
    const physics::ChainMotion motion = motion_of(scene, scene.at(figure), joints, shot, whole.part(0.6));
    SolvedFollow solved{
        .rate = shot.rate,
        .lags = physics::follow_through(*skeleton, joints, motion, {stiffness, damping, gravity}, whole.part(0.4))};
    for (const int each : joints) {
        solved.joints.push_back(skeleton->joints[each].name);
    }
    if (shot.cut_short || gravity == 0) {
        std::fill(solved.lags.end() - std::ssize(joints), solved.lags.end(), Vec3::Zero());
    }
    solved.ends = shot.worth_seeing(last_stir(solved, seen_stir));
    const auto kept = static_cast<std::ptrdiff_t>(last_stir(solved, kept_stir) * joints.size());
    solved.lags.erase(solved.lags.begin() + kept, solved.lags.end() - std::ssize(joints));
    solved.lags.shrink_to_fit();
    return std::make_shared<const SolvedFollow>(std::move(solved));
}

double FollowPart::duration(const Scene& scene) const {
    const Object* object = holder_of(scene, *this);
    const SolvedFollow* solved = object == nullptr ? nullptr : object->solution<FollowPart>();
    return solved == nullptr ? 0 : solved->ends;
}

void add_lags(const Scene& scene, const Object& follow, double time, Pose& pose) {
    const SolvedFollow* solved = follow.solution<FollowPart>();
    const auto skeleton = skeleton_of(scene.at(follow.part->moves()));
    const float weight = object_at(scene, follow.id, time).as<FollowPart>()->weight;
    if (solved == nullptr || solved->lags.empty() || !skeleton || weight == 0) {
        return;
    }
    const std::size_t width = solved->joints.size();
    const auto [before, after, share] = samples_around(time, solved->rate, solved->lags.size() / width);
    bool has_changed = false;
    for (std::size_t n = 0; n < width; ++n) {
        const Vec3 lag = (1 - share) * solved->lags[before * width + n] + share * solved->lags[after * width + n];
        if (const auto joint = skeleton->find_joint(solved->joints[n]); joint && !lag.isZero(0)) {
            pose[*joint].rotation = physics::lagged(skeleton->joints[*joint], pose[*joint].rotation, weight * lag);
            has_changed = true;
        }
    }
    if (has_changed) {
        drive_joints(*skeleton, pose);
    }
}

void add_following(const Moment& moment, const Object& figure, Pose& pose) {
    if (!moment.time || moment.last < Stage::followed) {
        return;
    }
    for (const auto& object : moment.scene.objects()) {
        if (object->part->moves() == figure.id && object->as<FollowPart>()) {
            add_lags(moment.scene, *object, *moment.time, pose);
        }
    }
}

}  // namespace toile
