#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "animation/operations.h"
#include "bodies.h"
#include "lookup.h"
#include "toile/motion/curve_fit.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/lattice_part.h"

namespace toile {
namespace {

const Object& jointed_for(const Scene& scene, const Value& name_or_id) {
    if (name_or_id.is_null() && scene.all<RiggedPart>().empty()) {
        const auto found = std::ranges::find_if(scene.objects(), [](const auto& each) { return !!skeleton_of(*each); });
        if (found != scene.objects().end()) {
            return **found;
        }
    }
    const Object& object = name_or_id.is_null() ? rigged_for(scene, name_or_id) : object_for(scene, name_or_id);
    if (const auto skeleton = skeleton_of(object); !skeleton || skeleton->joints.empty()) {
        throw Error(fmt::format("'{}' has no joints that could trail", object.name));
    }
    return object;
}

struct AddFollow {
    Value object;
    std::string name;
    FollowPart part;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The name or id of a figure; the first if left out"});
        field(self.part.joint, {.name = "joint", .help = "The first joint that trails", .required = true});
        field(self.name, {.name = "name", .help = "The new object's; the joint's and \"follow\" if left out"});
        FollowPart::tuning_fields(self.part, field);
    }

    [[nodiscard]] std::vector<int> checked_joints(const Skeleton& skeleton) const {
        for (const std::string& named : {part.joint, part.end.empty() ? part.joint : part.end}) {
            if (skeleton.joints[skeleton.joint(named)].drive) {
                throw Error(fmt::format("{} is driven by another joint, and cannot trail by itself", named));
            }
        }
        std::vector<int> joints = part.joints_in(skeleton);
        if (joints.empty()) {
            throw Error(fmt::format("{} does not hang on {}", part.end, part.joint));
        }
        return joints;
    }

    void run(Work& work) const {
        const Object& figure = jointed_for(work.scene, object);
        const auto skeleton = skeleton_of(figure);
        const std::vector<int> joints = checked_joints(*skeleton);
        for (const Object* other : work.scene.all<FollowPart>()) {
            const std::vector<int> taken = other->as<FollowPart>()->joints_in(*skeleton);
            const auto shared = std::ranges::find_first_of(joints, taken);
            if (other->part->moves() == figure.id && shared != joints.end()) {
                throw Error(fmt::format("{} already trails, in '{}'", skeleton->joints[*shared].name, other->name));
            }
        }
        if (joints.size() == FollowPart::max_joints) {
            work.report.warnings.push_back(fmt::format("no more than the first {} joints trail", joints.size()));
        }
        Value::List names;
        for (const int joint : joints) {
            names.emplace_back(skeleton->joints[joint].name);
        }
        auto added = std::make_shared<FollowPart>(part);
        added->figure = figure.id;
        work.report.data["object"] =
            work.scene.add({.name = name.empty() ? part.joint + " follow" : name, .part = std::move(added)});
        work.report.data["joints"] = std::move(names);
    }
};

struct BakeFollow {
    static constexpr double longest = 1200;

    Value object;
    double tolerance = 0.002;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The name or id of a follow", .required = true});
        field(self.tolerance, {.name = "tolerance",
                               .help = "How far from the simulation the keys may take any joint or tip",
                               .quantity = Quantity::length,
                               .minimum = 1e-5,
                               .maximum = 1});
    }

    /// Takes away all that would change those joints' keys: the user's turns, and with `wholly`, shifts and goals too.
    static void clear_way(Work& work, ObjectId figure, std::span<const int> joints, bool wholly) {
        const auto skeleton = skeleton_of(work.scene.at(figure));
        for (const Scene before = work.scene; const auto& other : before.objects()) {
            if (wholly && other->part->moves() == figure && other->part->stage() == Stage::reached &&
                work.scene.find(other->id) != nullptr) {
                work.report.notes.push_back(fmt::format("'{}' turned the same joints, and is baked too", other->name));
                work.scene.remove(other->id);
            }
        }
        edit_animation(work.scene, figure, [&](Animation& animation) {
            for (const int joint : joints) {
                const std::string& name = skeleton->joints[joint].name;
                animation.keys.erase(joint_path(name, JointPart::rotation));
                animation.keys.erase("pose." + name);
                if (wholly) {
                    animation.keys.erase(joint_path(name, JointPart::translation));
                    animation.keys.erase("shifts." + name);
                }
            }
        });
        if (work.scene.at(figure).as<RiggedPart>()) {
            edit_part<RiggedPart>(work.scene, figure, [&](RiggedPart& part) {
                for (const int joint : joints) {
                    part.pose.erase(skeleton->joints[joint].name);
                }
                if (wholly) {
                    part.shifts.clear();
                }
            });
        }
    }

    void run(Work& work) const {
        solve_stale(work);
        const Scene scene = work.scene;
        const Object& follow = object_for(scene, object);
        const auto* part = follow.as<FollowPart>();
        if (part == nullptr) {
            throw Error(fmt::format("'{}' is a {}, not a follow", follow.name, follow.kind()));
        }
        const Object& figure = scene.at(part->figure);
        const auto skeleton = skeleton_of(figure);
        std::vector<int> joints = skeleton ? part->joints_in(*skeleton) : std::vector<int>();
        if (joints.empty()) {
            throw Error(fmt::format("'{}' no longer has the joint {}", figure.name, part->joint));
        }
        const double rate = scene.settings.frame_rate;
        const double end = std::max({duration(scene), part->duration(scene), animation_of(figure).end(), 1 / rate});
        if (end > longest) {
            throw Error(fmt::format("the scene is {:.0f} s long, and at most {:.0f} s can be baked", end, longest));
        }
        const int per_frame = static_cast<int>(std::ceil(60 / rate));
        std::vector<double> times(static_cast<std::size_t>(std::ceil(end * rate - 0.01)) * per_frame + 1);
        std::vector<Pose> wanted;
        bool goals_interfere = false;
        const Progress sampling = work.context.progress.part(0.4);
        for (std::size_t n = 0; n < times.size(); ++n) {
            sampling.report(static_cast<double>(n) / static_cast<double>(times.size()));
            times[n] = static_cast<double>(n) / (rate * per_frame);
            Pose& pose = wanted.emplace_back(Moment{scene, times[n], Stage::reached}.pose(figure));
            const Pose posed = Moment{scene, times[n], Stage::posed}.pose(figure);
            goals_interfere = goals_interfere || std::ranges::any_of(joints, [&](int joint) {
                                  return !pose[joint].rotation.isApprox(posed[joint].rotation, 1e-4F);
                              });
            add_lags(scene, follow, times[n], pose);
        }
        if (goals_interfere) {
            joints.resize(skeleton->joints.size());
            std::iota(joints.begin(), joints.end(), 0);
        }

        work.scene.remove(follow.id);
        clear_way(work, figure.id, joints, goals_interfere);
        std::vector<Pose> beneath;
        for (std::size_t n = 0; n < times.size(); ++n) {
            work.context.progress.check();
            Pose pose =
                beneath.emplace_back(Moment{work.scene, times[n], Stage::played}.pose(work.scene.at(figure.id)));
            for (const int joint : joints) {
                pose[joint].rotation = wanted[n][joint].rotation;
                pose[joint].translation = goals_interfere ? wanted[n][joint].translation : pose[joint].translation;
            }
            wanted[n] = std::move(pose);
        }
        const FitSettings settings{.tolerance = tolerance, .smooth = true, .progress = work.context.progress.part(0.6)};
        const FittedKeys fitted = fit_poses(*skeleton, times, wanted, settings, beneath);
        edit_animation(work.scene, figure.id, [&](Animation& animation) { fitted.splice_into(animation.keys); });
        work.report.data = Value::Record{{"keys", fitted.key_count}, {"max_error", fitted.max_error}};
    }
};

struct AddLattice {
    Value object;
    std::string name;
    LatticePart part = unset_stiffness();

    static LatticePart unset_stiffness() {
        LatticePart unset;
        unset.stiffness = 0;
        return unset;
    }

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.name, {.name = "name", .help = "The new object's; the object's and \"lattice\" if left out"});
        LatticePart::tuning_fields(self.part, [&](auto& member, FieldInfo info) {
            if (info.name == "stiffness") {
                info.help = "Newtons a metre; with 0, what suits its mass and size";
                info.minimum = 0;
            }
            field(member, info);
        });
    }

    void run(Work& work) const {
        const Object& held = object_for(work.scene, object);
        const float size = lattice_size(work.scene, held.id);
        if (!(size > 0)) {
            const std::vector<ObjectId> hosts = held.part->dependencies();
            throw Error(hosts.empty() ? fmt::format("'{}' has no shape that a lattice could squash", held.name)
                                      : fmt::format("'{}' goes with '{}': put the lattice around that", held.name,
                                                    work.scene.at(hosts.front()).name));
        }
        for (const Object* other : work.scene.all<LatticePart>()) {
            if (other->part->moves() == held.id) {
                throw Error(fmt::format("'{}' already has the lattice '{}'", held.name, other->name));
            }
        }
        auto added = std::make_shared<LatticePart>(part);
        added->object = held.id;
        // A small thing wobbles faster, but never so fast that no frame shows it.
        const float omega = std::clamp(18 * std::pow(size, -0.3F), 10.0F, 32.0F);
        added->stiffness = std::max(part.stiffness > 0 ? part.stiffness : part.mass * std::round(omega * omega), 1e-3F);
        work.report.data["object"] =
            work.scene.add({.name = name.empty() ? held.name + " lattice" : name, .part = std::move(added)});
    }
};

}  // namespace

std::vector<Operation> secondary_motion_operations() {
    return {
        define<AddFollow>({.name = "add_follow",
                           .title = "Add follow-through",
                           .help = "Simulates the end of a chain, so that it trails and follows through. Reports "
                                   "`object` and `joints`."}),
        define<BakeFollow>({.name = "bake_follow",
                            .title = "Bake follow-through",
                            .help = "Puts keys on the joints in the place of a follow, and of their own keys. Goals "
                                    "that turn those joints are baked with it. Reports `keys` and `max_error`.",
                            .slow = true}),
        define<AddLattice>({.name = "add_lattice",
                            .title = "Add squash and stretch",
                            .help = "Puts a lattice around an object and all that hangs on it, which squashes at "
                                    "impacts and stops and keeps its volume. Reports `object`."})};
}

}  // namespace toile
