#include "toile/rig/ik.h"

#include <set>

#include "ik/solver.h"
#include "toile/rig/transforms.h"

namespace toile {
namespace {

using namespace ik;

float greatest_weight(const IkGoal& goal) {
    return std::max({goal.position_weight, goal.orientation_weight, goal.aim_weight});
}

Quat rotation_of(const Affine& frame) {
    return decomposed(frame).rotation;
}

/// Goals that are solved at once, on one linkage.
class Pass {
public:
    Pass(const Skeleton& skeleton, const BodyPlan& plan, const Pose& pose, std::span<const IkGoal> goals,
         const IkSettings& settings)
        : skeleton_(skeleton),
          plan_(plan),
          pose_(pose),
          goals_(goals),
          settings_(settings),
          frames_(joint_frames(skeleton, pose)),
          linkage_(skeleton, plan, pose, needed_joints()),
          tempers_(temper(skeleton, plan, linkage_)),
          start_(linkage_.links) {}

    /// Weights blend poses, and not targets, so that a hand that fades in swings on an arc. The goals with at least
    /// some weight are solved for each weight that occurs, and the angles are mixed: no limit can break that way.
    [[nodiscard]] Pose solved() {
        std::set<float, std::greater<>> levels{1, 0};
        for (const IkGoal& goal : goals_) {
            levels.insert({goal.position_weight, goal.orientation_weight, goal.aim_weight});
        }
        if (levels.size() == 2) {
            solve_at(1);
            return written();
        }
        std::vector<Link> mixed = start_;
        std::vector<IkGoal> holds = goals_to_hold();
        std::vector<Vec4> turns(holds.size(), Vec4::Zero());
        for (auto level = levels.begin(); *level > 0; ++level) {
            const float share = *level - *std::next(level);
            linkage_.links = start_;
            solve_at(*level);
            for (std::size_t l = 0; l < mixed.size(); ++l) {
                for (std::size_t k = 0; k < mixed[l].count; ++k) {
                    const Freedom& freedom = linkage_.links[l].freedoms[k];
                    mixed[l].freedoms[k].value += share * (freedom.value - freedom.start);
                }
            }
            const std::vector<Affine> frames = joint_frames(skeleton_, written());
            for (std::size_t h = 0; h < holds.size(); ++h) {
                const Vec4 turn = rotation_of(frames[holds[h].joint]).coeffs();
                holds[h].position += share * (frames[holds[h].joint] * holds[h].offset);
                turns[h] += std::copysign(share, turn.dot(turns[h])) * turn;
            }
        }
        linkage_.links = std::move(mixed);
        for (std::size_t h = 0; h < holds.size(); ++h) {
            holds[h].orientation = Quat(turns[h].normalized());
        }
        return with_limbs_held(written(), holds);
    }

    [[nodiscard]] std::optional<Vec3> pole() {
        const Task task = task_of(goals_.front(), 0);
        if (task.chain.branch.size() < 2) {
            return std::nullopt;
        }
        const Vec3d root = start_[task.chain.branch.front()].origin;
        const Vec3d end = start_[task.link].at(task.offset);
        const Vec3d out = Solver(plan_, linkage_, start_, tempers_, {}, false).bulge(task);
        return linkage_.to_figure((root + end) / 2 + 0.45 * out);
    }

private:
    void solve_at(float level) {
        if (std::vector<Task> tasks = tasks_at(level); !tasks.empty()) {
            Solver solver(plan_, linkage_, start_, tempers_, std::move(tasks), settings_.balances);
            solver.lean();
            solver.lead_branches();
            solver.meet();
        }
    }

    [[nodiscard]] bool moves_whole() const {
        return std::ranges::any_of(goals_, [](const IkGoal& goal) { return goal.extent == IkExtent::body; });
    }

    [[nodiscard]] std::vector<int> needed_joints() const {
        std::vector<int> joints{plan_.hips};
        for (const IkGoal& goal : goals_) {
            joints.push_back(goal.joint);
        }
        for (const IkPin& pin : settings_.pins) {
            joints.push_back(pin.joint);
        }
        if (moves_whole() || !settings_.pins.empty() ||
            std::ranges::find(goals_, plan_.hips, &IkGoal::joint) != goals_.end()) {
            joints.insert(joints.end(), {plan_.head, plan_.chest});
            for (const PlannedLimb& limb : plan_.limbs) {
                joints.insert(joints.end(), {limb.end, limb.toe});
            }
        }
        return joints;
    }

    [[nodiscard]] Pose written() const {
        Pose pose = pose_;
        linkage_.write(pose);
        return pose;
    }

    /// With what has at least that weight.
    [[nodiscard]] Task task_of(IkGoal goal, float level) const {
        for (float* weight : {&goal.position_weight, &goal.orientation_weight, &goal.aim_weight}) {
            *weight = *weight >= level ? *weight : 0;
        }
        Task task{.link = linkage_.link_of(goal.joint),
                  .offset = goal.offset.cast<double>(),
                  .chain = chain_of(skeleton_, plan_, goal),
                  .axis = goal.axis.cast<double>()};
        for (std::vector<int>* joints : {&task.chain.branch, &task.chain.trunk}) {
            std::ranges::transform(*joints, joints->begin(), [&](int joint) { return linkage_.link_of(joint); });
        }
        if (goal.position_weight > 0) {
            task.position = linkage_.from_figure(goal.position);
            task.pole = goal.pole ? std::optional(linkage_.from_figure(*goal.pole)) : std::nullopt;
        }
        if (goal.orientation_weight > 0) {
            const Quat turn = goal.orientation * rotation_of(frames_[goal.joint]).conjugate();
            task.orientation = turn.cast<double>().normalized().toRotationMatrix() * start_[task.link].rotation();
        }
        if (goal.aim_weight > 0) {
            task.aim = linkage_.from_figure(goal.aim);
        }
        return task;
    }

    [[nodiscard]] bool swivels_when_pinned(int joint) const {
        return joint != plan_.hips && std::ranges::find(plan_.limbs, joint, &PlannedLimb::end) == plan_.limbs.end();
    }

    void add_pins(std::vector<Task>& tasks) const {
        const bool whole = std::ranges::any_of(tasks, [](const Task& task) { return task.chain.whole; });
        const auto is_body = [&](const IkGoal& goal) { return goal.extent == IkExtent::body; };
        std::set<int> joints;
        for (const IkPin& pin : settings_.pins) {
            joints.insert(pin.joint);
        }
        for (const PlannedLimb& limb : plan_.limbs) {
            if (limb.stands && whole && settings_.plants_feet && std::ranges::any_of(goals_, is_body)) {
                joints.insert(limb.end);
            }
        }
        const std::vector<Task> goals = tasks;
        for (const int joint : joints) {
            const int link = linkage_.link_of(joint);
            const auto leads = [&](const Task& task) {
                return task.link == link ||
                       (!swivels_when_pinned(joint) && joint != plan_.hips && linkage_.hangs_from(task.link, link));
            };
            const auto disturbs = [&](const Task& task) {
                const std::vector<int>& top = task.chain.trunk.empty() ? task.chain.branch : task.chain.trunk;
                return !top.empty() && linkage_.hangs_from(link, top.front());
            };
            if (std::ranges::any_of(goals, disturbs) && std::ranges::none_of(goals, leads)) {
                Task& pin = tasks.emplace_back(task_of({.joint = joint,
                                                        .extent = whole ? IkExtent::body : IkExtent::limb,
                                                        .position_weight = 1,
                                                        .orientation = rotation_of(frames_[joint]),
                                                        .orientation_weight = swivels_when_pinned(joint) ? 0.0F : 1.0F},
                                                       1));
                pin.pinned = true;
                pin.position = start_[link].origin;
            }
        }
    }

    [[nodiscard]] std::vector<Task> tasks_at(float level) const {
        std::vector<Task> tasks;
        for (const IkGoal& goal : goals_) {
            if (greatest_weight(goal) < level) {
                continue;
            }
            tasks.push_back(task_of(goal, level));
            if (const PlannedLimb* limb = tasks.back().chain.limb;
                goal.stretches && tasks.back().aim && limb != nullptr) {
                IkGoal wrist{limb->end, Vec3::Zero(), goal.extent, goal.joints, goal.aim, 1, goal.pole};
                tasks.emplace_back(task_of(wrist, level)).stretches = true;
            }
        }
        add_pins(tasks);
        // Of the tasks on one branch, the one at its far end leads it.
        std::ranges::stable_sort(tasks, std::greater(), &Task::link);
        return tasks;
    }

    /// The hands and feet that a mix of angles would leave off their places. The weights say how firmly they are held.
    [[nodiscard]] std::vector<IkGoal> goals_to_hold() const {
        std::vector<IkGoal> holds;
        for (const PlannedLimb& limb : plan_.limbs) {
            IkGoal hold{.joint = limb.end};
            for (const IkGoal& goal : goals_) {
                if (hangs_from(skeleton_, goal.joint, limb.end) && goal.position_weight > 0) {
                    hold = {.joint = goal.joint,
                            .offset = goal.offset,
                            .position_weight = smoothstep(0.7F, 1, goal.position_weight),
                            .orientation_weight = smoothstep(0.7F, 1, goal.orientation_weight)};
                }
            }
            if ((limb.stands && settings_.plants_feet && moves_whole()) ||
                std::ranges::find(settings_.pins, limb.end, &IkPin::joint) != settings_.pins.end()) {
                hold.position_weight = hold.orientation_weight = 1;
            }
            if (hold.position_weight > 0) {
                holds.push_back(hold);
            }
        }
        return holds;
    }

    [[nodiscard]] Pose with_limbs_held(const Pose& pose, std::vector<IkGoal> holds) const {
        const std::vector<Affine> frames = joint_frames(skeleton_, pose);
        for (IkGoal& hold : holds) {
            const Vec3 now = frames[hold.joint] * hold.offset;
            hold.position = now + hold.position_weight * (hold.position - now);
            hold.orientation = rotation_of(frames[hold.joint]).slerp(hold.orientation_weight, hold.orientation);
            hold.position_weight = hold.orientation_weight = 1;
        }
        return holds.empty() ? pose : Pass(skeleton_, plan_, pose, holds, {}).solved();
    }

    const Skeleton& skeleton_;
    const BodyPlan& plan_;
    const Pose& pose_;
    std::span<const IkGoal> goals_;
    const IkSettings& settings_;
    std::vector<Affine> frames_;
    Linkage linkage_;
    std::vector<Temper> tempers_;
    std::vector<Link> start_;
};

/// The goals in the order in which they are met: those that move the trunk, with the feet that it stands on; those of
/// single limbs; and then, one by one, those that go along with the figure itself.
std::vector<std::vector<IkGoal>> in_passes(const Skeleton& skeleton, const BodyPlan& plan,
                                           std::span<const IkGoal> goals) {
    const bool whole = std::ranges::any_of(goals, [](const IkGoal& goal) {
        return goal.extent == IkExtent::body && goal.carrier < 0 && greatest_weight(goal) > 0;
    });
    std::vector<std::vector<IkGoal>> passes(2);
    for (IkGoal goal : goals) {
        for (float* weight : {&goal.position_weight, &goal.orientation_weight, &goal.aim_weight}) {
            *weight = std::clamp(*weight, 0.0F, 1.0F);
        }
        if (greatest_weight(goal) == 0 || !(goal.position + goal.aim).allFinite()) {
            continue;
        }
        if (goal.carrier >= 0) {
            goal.extent = goal.extent == IkExtent::body ? IkExtent::limb : goal.extent;
            passes.push_back({goal});
            continue;
        }
        const Chain chain = chain_of(skeleton, plan, goal);
        const bool first = !chain.trunk.empty() || (whole && chain.limb != nullptr && chain.limb->stands) ||
                           plan.limbs.empty() ||
                           (!chain.branch.empty() && carries_limb(skeleton, plan, chain.branch[0]));
        passes[first ? 0 : 1].push_back(goal);
    }
    std::erase_if(passes, [](const auto& pass) { return pass.empty(); });
    return passes;
}

void turn_eyes(const Skeleton& skeleton, const BodyPlan& plan, const IkGoal& goal, Pose& pose) {
    const std::vector<Affine> frames = joint_frames(skeleton, pose);
    for (const int eye : plan.eyes) {
        const Joint& joint = skeleton.joints[eye];
        const Vec3 forward = plan.in_joint(eye, plan.forward);
        const Vec3 way =
            joint.rest.rotation.conjugate() * (frames[joint.parent].inverse() * goal.aim - pose[eye].translation);
        const Vec3 wanted = rotation_vector(turn_between(forward, way));
        const float share = smoothstep(2.4F, 1.2F, wanted.norm()) * 0.6F / std::max(wanted.norm(), 0.6F);
        const Quat turned = joint.rest.rotation * from_rotation_vector(share * wanted);
        pose[eye].rotation = within_limits(joint, pose[eye].rotation.slerp(goal.aim_weight, turned));
    }
}

}  // namespace

void IkGoal::carry(const Affine& by) {
    position = by * position;
    aim = by * aim;
    pole = pole ? std::optional(Vec3(by * *pole)) : std::nullopt;
    orientation = rotation_of(by) * orientation;
}

Pose solve_ik(const Skeleton& skeleton, const BodyPlan& plan, Pose pose, std::span<const IkGoal> goals,
              const IkSettings& settings) {
    const Pose given = pose;
    for (std::vector<IkGoal>& pass : in_passes(skeleton, plan, goals)) {
        if (const int carrier = pass.front().carrier; carrier >= 0) {
            pass.front().carry(joint_frames(skeleton, pose)[carrier] *
                               joint_frames(skeleton, given)[carrier].inverse());
        }
        pose = Pass(skeleton, plan, pose, pass, settings).solved();
        for (const IkGoal& goal : pass) {
            if (goal.joint == plan.head && goal.aim_weight > 0) {
                turn_eyes(skeleton, plan, goal, pose);
            }
        }
    }
    drive_joints(skeleton, pose);
    return pose;
}

std::optional<Vec3> pole_in(const Skeleton& skeleton, const BodyPlan& plan, const Pose& pose, const IkGoal& goal) {
    return Pass(skeleton, plan, pose, std::span(&goal, 1), {}).pole();
}

void point_finger(const Skeleton& skeleton, const BodyPlan& plan, const PlannedLimb& arm, float closed, float share,
                  Pose& pose) {
    constexpr std::array thumb{radians(12), radians(28), radians(30)};
    constexpr std::array fist{radians(72), radians(95), radians(55)};
    for (std::size_t f = 0; f < arm.fingers.size(); ++f) {
        for (std::size_t k = 0; k < arm.fingers[f].size(); ++k) {
            const int j = arm.fingers[f][k];
            const float handedness = std::copysign(1.0F, plan.rest[j].linear().determinant());
            const float angle = f == 1 ? 0 : closed * (f == 0 ? thumb : fist)[k];
            const Quat wanted = skeleton.joints[j].rest.rotation *
                                from_rotation_vector(handedness * angle * plan.in_joint(j, arm.curls[f]));
            pose[j].rotation = pose[j].rotation.slerp(share, within_limits(skeleton.joints[j], wanted));
        }
    }
}

}  // namespace toile
