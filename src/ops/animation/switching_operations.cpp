// Handing a limb from keys to a goal and back, and a figure's feet to a lock.

#include <fmt/format.h>

#include "animation/keying.h"
#include "animation/operations.h"
#include "animation/reachers.h"
#include "toile/scene/animation.h"
#include "toile/scene/foot_lock_part.h"
#include "toile/scene/solve.h"

namespace toile {
namespace {

enum class Kinematics { ik, fk };

constexpr auto enum_names(Kinematics /*tag*/) {
    return std::array{"ik", "fk"};
}

/// Keys that change at once, and leave all that comes more than a frame before as it was.
struct Cut {
    Scene& scene;
    double time = 0;

    [[nodiscard]] double before() const { return std::max(time - 1 / scene.settings.frame_rate, 0.0); }

    void key(ObjectId id, const std::string& path, const Numbers& numbers) const {
        const Numbers old = keyable(scene, id, path, before()).numbers;
        edit_animation(scene, id, [&](Animation& animation) {
            PropertyKeys keys = animation.keys.contains(path) ? *animation.keys.at(path) : PropertyKeys();
            keys.channels.resize(numbers.size());
            for (std::size_t c = 0; c < numbers.size(); ++c) {
                Channel& channel = keys.channels[c];
                if (channel.keys.empty()) {
                    channel.set_value(before(), old[c]);
                }
                channel.split(before());
                Key& held = channel.keys[*channel.key_at(before())];
                held.leaves = Interpolation::step;
                held.tangents = Tangents::broken;
                channel.erase(before() + 2 * same_moment, time);
                channel.set({.time = time, .value = numbers[c]});
            }
            animation.keys[path] = std::make_shared<const PropertyKeys>(std::move(keys));
        });
    }

    void key(ObjectId id, const std::string& path, const Vec3& vector) const {
        key(id, path, Numbers{vector.x(), vector.y(), vector.z()});
    }

    void key(ObjectId id, const std::string& path, const Quat& rotation) const {
        key(id, path, rotation_numbers(rotation, keyable(scene, id, path, before()).numbers));
    }

    /// Makes one part of a joint stand as `wanted` before the figure's goals.
    void key_pose(const Reacher& figure, int index, bool translation, const Transform& wanted) const {
        const Joint& joint = figure.skeleton->joints[index];
        const JointPart part = translation ? JointPart::translation : JointPart::rotation;
        const std::string own = joint_path(joint.name, part);
        const std::string added = (translation ? "shifts." : "pose.") + joint.name;
        const auto has = [&](const std::string& path) { return animation_of(scene.at(figure.id)).keys.contains(path); };
        if (!has(own) && !has(added)) {
            key_joint(scene, figure.id, joint.name, translation, before());
        }
        const Transform played = Moment{scene, time, Stage::played}.pose(scene.at(figure.id))[index];
        if (has(added) && translation) {
            key(figure.id, added, Vec3(wanted.translation - played.translation));
        } else if (has(added)) {
            key(figure.id, added, Quat(wanted.rotation * played.rotation.conjugate()));
        } else {
            const Transform posed = Moment{scene, time, Stage::posed}.pose(scene.at(figure.id))[index];
            const Transform beneath{wanted.translation + played.translation - posed.translation,
                                    played.rotation * posed.rotation.conjugate() * wanted.rotation};
            key(figure.id, own, joint_numbers(joint, beneath, part, keyable(scene, figure.id, own, before()).numbers));
        }
    }
};

struct SwitchIk {
    Value object;
    std::string joint;
    std::optional<Kinematics> to;
    double time = 0;

    static void fields(auto& self, auto&& field) {
        field(self.object,
              {.name = "object", .help = "The name or id of a goal, or of a figure; else the first figure"});
        field(self.joint, {.name = "joint", .help = "With a figure: its joint or site, as for `add_goal`"});
        field(self.to, {.name = "to", .help = "What moves the joint from then on; the other one if left out"});
        field(self.time, {.name = "time",
                          .help = "When",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .maximum = 1e5,
                          .required = true});
    }

    [[nodiscard]] float weight_of(const Scene& scene, ObjectId goal) const {
        const Object keyed = object_at(scene, goal, time);
        return std::max(keyed.as<GoalPart>()->position_weight, keyed.as<GoalPart>()->orientation_weight);
    }

    /// The goal that is meant. A joint that has none gets one that is off.
    [[nodiscard]] ObjectId goal_in(Scene& scene) const {
        if (!object.is_null() && object_for(scene, object).as<GoalPart>()) {
            return object_for(scene, object).id;
        }
        const Reacher figure(scene, object);
        if (joint.empty()) {
            throw Error("give a joint, or a goal as the object");
        }
        const auto part = std::make_shared<GoalPart>();
        part->figure = figure.id;
        part->joint = figure.place_named(joint);
        part->position_weight = 0;
        ObjectId idle = 0;
        for (const Object* goal : goals_of(scene, figure.id)) {
            const GoalPart& other = *goal->as<GoalPart>();
            if (other.joint == part->joint && weight_of(scene, goal->id) > 0) {
                return goal->id;
            }
            idle = other.joint == part->joint && other.mode == GoalMode::reach ? goal->id : idle;
        }
        if (idle != 0) {
            return idle;
        }
        if (to == Kinematics::fk) {
            throw Error(fmt::format("no goal moves {}: its keys do already", joint));
        }
        const Affine frame = figure.effector_frame({scene, time}, *part);
        return scene.add({.name = joint + " goal", .transform = placed_under(Affine::Identity(), frame), .part = part});
    }

    void to_goal(Scene& scene, ObjectId id) const {
        const Scene before = scene;
        const Moment moment{before, time, Stage::reached};
        const GoalPart& part = *before.at(id).as<GoalPart>();
        if (part.mode != GoalMode::reach) {
            throw Error(fmt::format("no place for '{}' keeps the pose, as it does not reach: key its weight instead",
                                    before.at(id).name));
        }
        const Reacher figure(before, part.figure);
        const Affine holder = moment.world_from_holder(id);
        const Transform placed = placed_under(holder, figure.effector_frame(moment, part));
        const Cut cut{scene, time};
        cut.key(id, "transform.translation", placed.translation);
        cut.key(id, "transform.rotation", placed.rotation);
        if (part.pole) {
            cut.key(id, "pole", Vec3(holder.inverse() * figure.present_pole(moment, part)));
        }
        cut.key(id, "position_weight", Numbers{1});
        cut.key(id, "orientation_weight", Numbers{1});
    }

    void to_keys(Scene& scene, ObjectId id) const {
        const Reacher figure(scene, scene.at(id).part->moves());
        const auto reached = [&] { return Moment{scene, time, Stage::reached}.pose(scene.at(figure.id)); };
        const Pose with = reached();
        const Cut cut{scene, time};
        cut.key(id, "position_weight", Numbers{0});
        cut.key(id, "orientation_weight", Numbers{0});
        const Pose without = reached();
        for (int j = 0; j < std::ssize(with); ++j) {
            if (!figure.skeleton->joints[j].drive && with[j].rotation.angularDistance(without[j].rotation) > 1e-4F) {
                cut.key_pose(figure, j, false, with[j]);
            }
            if (!(with[j].translation - without[j].translation).isZero(1e-5F)) {
                cut.key_pose(figure, j, true, with[j]);
            }
        }
    }

    void run(Work& work) const {
        const ObjectId goal = goal_in(work.scene);
        const float weight = weight_of(work.scene, goal);
        const Kinematics wanted = to.value_or(weight > 0 ? Kinematics::fk : Kinematics::ik);
        if (wanted == Kinematics::ik) {
            // Half-way through a fade, the keys first take the pose, so that the goal has nothing left to do.
            if (weight > 0 && weight < 1) {
                to_keys(work.scene, goal);
            }
            to_goal(work.scene, goal);
        } else if (weight > 0) {
            to_keys(work.scene, goal);
        } else {
            work.report.notes.push_back(fmt::format("'{}' is off already", work.scene.at(goal).name));
        }
        work.report.data["object"] = goal;
        work.report.data["to"] = to_value(wanted);
    }
};

struct FadeGoal {
    Value object;
    double time = 0;
    double seconds = 0.5;
    double weight = 0;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The goal's name or id", .required = true});
        field(self.time, {"time", "When the fade begins", Quantity::time, 0, 1e4, false, true});
        field(self.seconds, {"seconds", "How long it takes", Quantity::time, 0.001, 1e4});
        field(self.weight, {"weight", "What it fades to; 0 if left out", Quantity::fraction, 0, 1});
    }

    void run(Work& work) const {
        const Object goal = object_at(work.scene, object_for(work.scene, object).id, time);
        const auto* part = goal.as<GoalPart>();
        if (part == nullptr) {
            throw Error(fmt::format("'{}' is a {}, not a goal", goal.name, goal.kind()));
        }
        // One that is on throughout is first turned off, or there would be nothing to fade in from.
        const bool starts_off = weight > 0 && !animation_of(goal).keys.contains("position_weight");
        edit_animation(work.scene, goal.id, [&](Animation& animation) {
            const auto fade = [&](const std::string& path, double now) {
                PropertyKeys keys = animation.keys.contains(path) ? *animation.keys.at(path) : PropertyKeys();
                keys.channels.resize(1);
                Channel& channel = keys.channels.front();
                channel.erase(time, time + seconds);
                channel.set({.time = time, .value = starts_off && now >= weight ? 0 : now});
                channel.set({.time = time + seconds, .value = weight});
                animation.keys[path] = std::make_shared<const PropertyKeys>(std::move(keys));
            };
            fade("position_weight", part->position_weight);
            if (part->orientation_weight > 0 || animation.keys.contains("orientation_weight")) {
                fade("orientation_weight", part->orientation_weight);
            }
        });
    }
};

struct LockFeet {
    Value object;
    std::optional<std::vector<FootContact>> contacts;
    std::optional<double> ease;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.contacts, {.name = "contacts",
                              .help = "A list of {foot, from, to}. If left out they are found, again at each change"});
        field(self.ease, {.name = "ease",
                          .help = "How long a foot in the air takes to return to its own path",
                          .quantity = Quantity::time,
                          .minimum = 0.02,
                          .maximum = 2});
    }

    [[nodiscard]] std::vector<FootContact> checked_contacts(const Reacher& figure) const {
        std::vector<FootContact> checked = *contacts;
        for (FootContact& contact : checked) {
            const PlannedLimb* leg = figure.plan->limb_of(*figure.skeleton, figure.joint_named(contact.foot));
            if (leg == nullptr || !leg->stands) {
                throw Error(fmt::format("{} is no part of a leg", contact.foot));
            }
            contact.foot = figure.skeleton->joints[leg->end].name;
        }
        return checked;
    }

    static void report(Work& work, ObjectId lock) {
        const auto is_lock = [&](const Object& each) { return each.id == lock; };
        work.scene = refreshed(work.scene, is_lock, work.context.progress.part(0.1));
        const std::vector<FootContact>& held = work.scene.at(lock).solution<FootLockPart>()->contacts;
        const ObjectId figure = work.scene.at(lock).part->moves();
        work.report.data["contacts"] = to_value(held);
        for (const auto& [key, stage, share] :
             {std::tuple("slide_before", Stage::posed, 0.1), std::tuple("slide_after", Stage::reached, 0.8)}) {
            const auto legs = sample_legs(work.scene, figure, stage, work.context.progress.part(share));
            std::vector<float> slides = foot_slides(legs, FootLockPart::step, held);
            slides.push_back(0);
            work.report.data[key] = std::ranges::max(slides);
            if (stage == Stage::posed && legs.front().samples.size() * FootLockPart::step > FootLockPart::longest) {
                work.report.warnings.push_back(
                    fmt::format("feet are locked only in the first {:g} minutes", FootLockPart::longest / 60));
            }
        }
        if (held.empty()) {
            work.report.warnings.emplace_back("no foot comes to rest on the ground, so none is held");
        } else {
            work.report.notes.push_back(fmt::format("{} contacts: the longest slide was {:.1f} mm, and is {:.1f} mm",
                                                    held.size(), 1000 * work.report.data["slide_before"].number(),
                                                    1000 * work.report.data["slide_after"].number()));
        }
    }

    void run(Work& work) const {
        const Reacher figure(work.scene, object);
        if (std::ranges::none_of(figure.plan->limbs, &PlannedLimb::stands)) {
            throw Error(fmt::format("'{}' seems to have no legs", figure.name));
        }
        const Object* earlier = foot_lock_of(work.scene, figure.id);
        const auto part =
            std::make_shared<FootLockPart>(earlier == nullptr ? FootLockPart() : *earlier->as<FootLockPart>());
        part->figure = figure.id;
        part->contacts = contacts ? std::optional(checked_contacts(figure)) : std::nullopt;
        part->ease = ease.value_or(part->ease);
        const ObjectId lock =
            earlier == nullptr ? work.scene.add({.name = figure.name + " feet", .part = part}) : earlier->id;
        work.scene.replace_part(lock, part);
        work.report.data["object"] = lock;
        if (work.solve == Solve::now) {
            report(work, lock);
        }
    }
};

}  // namespace

std::vector<Operation> switching_operations() {
    return {
        define<SwitchIk>({.name = "switch_ik",
                          .title = "Switch IK and FK",
                          .help = "From a time on, a joint follows a goal (`ik`) or its keys (`fk`). Whichever takes "
                                  "over is keyed to match, so that nothing jumps."}),
        define<FadeGoal>({.name = "fade_goal",
                          .title = "Fade goal",
                          .help = "Keys a goal's weights, so that it lets go or takes hold over some time."}),
        define<LockFeet>({.name = "lock_feet",
                          .title = "Lock feet",
                          .help = "Adds or changes the object that holds a figure's planted feet still. Reports "
                                  "`contacts`, and the longest `slide_before` and `slide_after`.",
                          .slow = true})};
}

}  // namespace toile
