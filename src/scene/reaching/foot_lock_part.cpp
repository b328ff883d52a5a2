#include "toile/scene/foot_lock_part.h"

#include "make_kind.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"

namespace toile {

const Kind& FootLockPart::kind() const {
    static const Kind foot_lock = make_kind<FootLockPart>("foot_lock");
    return foot_lock;
}

Value FootLockPart::solver_inputs() const {
    return Value::List{to_value(contacts), ease};
}

Value FootLockPart::scene_inputs(const Scene& scene) const {
    return Value::List{std::to_string(motion_stamp(scene, figure, Stage::posed)), scene.settings.length};
}

std::shared_ptr<const void> FootLockPart::solve(const Scene& scene, const Progress& progress) const {
    const std::vector<LegSamples> legs = sample_legs(scene, figure, Stage::posed, progress);
    return std::make_shared<const FootLocks>(
        lock_feet(legs, step, contacts ? *contacts : find_foot_contacts(legs, step), ease));
}

void FootLockPart::reach(const Object& object, Reaching& reaching) const {
    const FootLocks* locks = object.solution<FootLockPart>();
    if (locks == nullptr || locks->sinks.empty() || !reaching.moment.time || weight == 0) {
        return;
    }
    const std::size_t last = locks->sinks.size() - 1;
    const double place = std::clamp(*reaching.moment.time / locks->step, 0.0, static_cast<double>(last));
    const auto first = static_cast<std::size_t>(place);
    const auto share = static_cast<float>(place - std::floor(place));
    const auto now = [&]<class T>(const std::vector<T>& values) -> T {
        return weight * ((1 - share) * values[first] + share * values[std::min(first + 1, last)]);
    };

    const std::vector<Affine> frames = joint_frames(reaching.skeleton, reaching.pose);
    const Mat3 from_world = reaching.figure_from_world.linear();
    const Vec3 up = from_world * Vec3::UnitY();
    std::vector<IkGoal> feet;
    for (const FootCorrection& foot : locks->feet) {
        if (const auto ankle = reaching.skeleton.find_joint(foot.foot)) {
            const Vec4 correction = now(foot.steps);
            feet.push_back({.joint = *ankle,
                            .position = frames[*ankle].translation() + from_world * correction.head<3>(),
                            .position_weight = 1,
                            .orientation = turn(correction.w(), up.normalized()) * decomposed(frames[*ankle]).rotation,
                            .orientation_weight = 1});
        }
    }
    const int hips = reaching.plan.hips;
    const int above = reaching.skeleton.joints[hips].parent;
    reaching.pose[hips].translation -=
        now(locks->sinks) * (above < 0 ? up : Vec3(frames[above].linear().inverse() * up));
    reaching.pose = solve_ik(reaching.skeleton, reaching.plan, reaching.pose, feet);
}

const Object* foot_lock_of(const Scene& scene, ObjectId figure) {
    for (const Object* lock : scene.all<FootLockPart>()) {
        if (lock->part->moves() == figure) {
            return lock;
        }
    }
    return nullptr;
}

std::vector<LegSamples> sample_legs(const Scene& scene, ObjectId figure, Stage last, const Progress& progress) {
    const Object& object = scene.at(figure);
    const auto skeleton = skeleton_of(object);
    if (!skeleton || skeleton->joints.empty()) {
        return {};
    }
    const auto plan = body_plan(skeleton);
    std::vector<const PlannedLimb*> limbs;
    std::vector<LegSamples> legs;
    for (const PlannedLimb& limb : plan->limbs) {
        if (limb.stands) {
            limbs.push_back(&limb);
            legs.push_back({skeleton->joints[limb.end].name});
        }
    }
    double seconds = scene.settings.length;
    for (const ObjectId id : influences_on(scene, figure, Stage::posed)) {
        seconds = std::max({seconds, scene.at(id).part->duration(scene), animation_of(scene.at(id)).end()});
    }
    const auto count = static_cast<int>(std::ceil(std::min(seconds, FootLockPart::longest) / FootLockPart::step)) + 1;
    for (int f = 0; f < count && !legs.empty(); ++f) {
        progress.report(static_cast<double>(f) / count);
        const PosedSkeleton posed = Moment{scene, f * FootLockPart::step, last}.skeleton(object);
        for (std::size_t l = 0; l < legs.size(); ++l) {
            legs[l].samples.push_back(sample_leg(*plan, *limbs[l], posed.world_from_joint));
        }
    }
    return legs;
}

}  // namespace toile
