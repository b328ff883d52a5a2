#include <fmt/format.h>

#include <numeric>

#include "animation/keying.h"
#include "animation/operations.h"
#include "lookup.h"
#include "toile/core/text.h"
#include "toile/scene/moment.h"
#include "toile/scene/poses_part.h"

namespace toile {
namespace {

/// A figure, or a branch of it, at a time.
struct Posed {
    Value body;
    std::string joint;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = rigged_parameter.help});
        field(self.joint, {.name = "joint", .help = "Only this joint and those below it; all if left out"});
        field(self.time, {.name = "time",
                          .help = "The moment; the still pose if left out",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    [[nodiscard]] const Object& figure(const Scene& scene) const {
        const Object& object = rigged_for(scene, body);
        if (figure_of(object).skeleton->joints.empty()) {
            throw Error(fmt::format("'{}' has no joints to pose: rig it first", object.name));
        }
        return object;
    }

    [[nodiscard]] std::vector<int> joints(const Skeleton& skeleton) const {
        std::vector<int> all(skeleton.joints.size());
        std::iota(all.begin(), all.end(), 0);
        return joint.empty() ? all : branch_from(skeleton, skeleton.joint(joint));
    }

    [[nodiscard]] StoredPose taken(const Scene& scene, Stage last) const {
        const Object& object = figure(scene);
        const auto skeleton = figure_of(object).skeleton;
        return stored_pose(*skeleton, Moment{scene, time, last}.pose(object), joints(*skeleton));
    }

    void apply(Work& work, const StoredPose& stored, float share) const {
        const Object& object = figure(work.scene);
        const auto skeleton = figure_of(object).skeleton;
        Pose pose = Moment{work.scene, time, Stage::posed}.pose(object);
        if (apply_pose(stored, *skeleton, share, pose) == 0) {
            throw Error(fmt::format("'{}' has none of the joints of the pose '{}'", object.name, stored.name));
        }
        set_posing(work.scene, object.id, time, pose);
    }
};

bool forget(Scene& scene, const std::string& name) {
    const auto is_it = [&](const StoredPose& pose) { return pose.name == name; };
    bool found = false;
    for (const Scene before = scene; const Object* library : before.all<PosesPart>()) {
        if (std::ranges::any_of(library->as<PosesPart>()->poses, is_it)) {
            edit_part<PosesPart>(scene, library->id, [&](PosesPart& part) { std::erase_if(part.poses, is_it); });
            found = true;
        }
    }
    return found;
}

StoredPose pose_named(const Scene& scene, const std::string& name) {
    std::vector<std::string> names;
    const std::vector<StoredPose> poses = pose_library(scene);
    for (const bool exact : {true, false}) {
        for (const StoredPose& pose : poses) {
            if (exact ? pose.name == name : lower_case(pose.name) == lower_case(name)) {
                return pose;
            }
            names.push_back(pose.name);
        }
    }
    throw_unknown_name("pose", name, names);
}

struct CopyPose : Posed {
    void run(Work& work) const {
        StoredPose pose = taken(work.scene, Stage::deformed);
        pose.name = "Copied";
        work.report.data["pose"] = to_value(pose);
    }
};

struct SavePose : Posed {
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "It takes the place of a pose of that name", .required = true});
        Posed::fields(self, field);
    }

    void run(Work& work) const {
        StoredPose pose = taken(work.scene, Stage::deformed);
        pose.name = trimmed(name);
        pose.validate();
        forget(work.scene, pose.name);
        const auto libraries = work.scene.all<PosesPart>();
        const ObjectId library = libraries.empty()
                                     ? work.scene.add({.name = "Poses", .part = std::make_shared<PosesPart>()})
                                     : libraries.front()->id;
        edit_part<PosesPart>(work.scene, library, [&](PosesPart& part) { part.poses.push_back(std::move(pose)); });
    }
};

struct ApplyPose : Posed {
    Value pose;
    bool mirror = false;
    float share = 1;

    static void fields(auto& self, auto&& field) {
        field(self.pose, {.name = "pose",
                          .help = "The name of a pose in the library, or what `copy_pose` reported",
                          .required = true});
        Posed::fields(self, field);
        field(self.mirror, {.name = "mirror", .help = "Whether left and right change places"});
        field(self.share, {.name = "share",
                           .help = "How far the figure goes towards it",
                           .quantity = Quantity::fraction,
                           .minimum = 0,
                           .maximum = 1});
    }

    void run(Work& work) const {
        StoredPose stored = pose.is<std::string>() ? pose_named(work.scene, pose.text()) : from_value<StoredPose>(pose);
        const auto skeleton = figure_of(figure(work.scene)).skeleton;
        stored = mirror ? mirrored(stored, *skeleton) : stored;
        const std::vector<int> wanted = joints(*skeleton);
        std::erase_if(stored.turns, [&](const auto& entry) {
            return !std::ranges::binary_search(wanted, skeleton->find_joint(entry.first).value_or(-1));
        });
        stored.hips = std::ranges::binary_search(wanted, hips_of(*skeleton)) ? stored.hips : std::nullopt;
        apply(work, stored, share);
    }
};

struct MirrorPose : Posed {
    void run(Work& work) const {
        apply(work, mirrored(taken(work.scene, Stage::posed), *figure_of(figure(work.scene)).skeleton), 1);
    }
};

struct DeletePose {
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "The pose's name", .required = true});
    }

    void run(Work& work) const {
        if (const std::string found = pose_named(work.scene, name).name; !forget(work.scene, found)) {
            throw Error(fmt::format("the pose '{}' comes with Toile, and cannot be deleted", found));
        }
    }
};

struct ListPoses {
    static void fields(auto& /*self*/, auto&& /*field*/) {}

    void run(Work& work) const {
        Value::List names;
        for (const StoredPose& pose : pose_library(work.scene)) {
            names.emplace_back(pose.name);
        }
        work.report.data["poses"] = std::move(names);
    }
};

}  // namespace

std::vector<Operation> pose_library_operations() {
    return {define<CopyPose>({.name = "copy_pose",
                              .title = "Copy pose",
                              .help = "Reports `pose`, as the figure is seen, for `apply_pose`.",
                              .edits = false}),
            define<SavePose>({.name = "save_pose",
                              .title = "Save pose",
                              .help = "Keeps the pose in which a figure is seen in the scene's library."}),
            define<ApplyPose>({.name = "apply_pose",
                               .title = "Apply pose",
                               .help = "Poses a figure by its joints' names. It keeps its place and its heading.",
                               .keys = true}),
            define<MirrorPose>(
                {.name = "mirror_pose",
                 .title = "Mirror pose",
                 .help = "Swaps a figure's left and right; or, with a limb's joint, makes the other limb match.",
                 .keys = true}),
            define<DeletePose>(
                {.name = "delete_pose", .title = "Delete pose", .help = "Takes a pose out of the scene's library."}),
            define<ListPoses>({.name = "list_poses",
                               .title = "List poses",
                               .help = "Reports `poses`: the scene's own, and then the bundled ones.",
                               .edits = false})};
}

}  // namespace toile
