#include <fmt/format.h>

#include <set>

#include <algorithm>
#include <utility>

#include "bodies.h"
#include "output.h"
#include "registry.h"
#include "skeleton_files.h"
#include "strokes.h"

#include "toile/motion/retarget.h"
#include "toile/motion/transfer.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"
#include "toile/skin/bind.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

constexpr FieldInfo method_parameter{.name = "method", .help = "How the weights are found"};

std::vector<int> locked_joints(const Object& object) {
    const std::vector<bool> locks = locks_of(object);
    std::vector<int> locked;
    for (int j = 0; j < std::ssize(locks); ++j) {
        if (locks[j]) {
            locked.push_back(j);
        }
    }
    return locked;
}

void bind_object(Work& work, ObjectId id, BindMethod method, std::optional<std::vector<int>> controls,
                 const Progress& progress) {
    const std::vector<int> locked = locked_joints(work.scene.at(id));
    std::vector<std::string> outside;
    edit_skin(work.scene, id, [&](Figure& figure) {
        Binding binding = bind_skin(figure, {method, locked, controls ? *controls : control_joints(figure)}, progress);
        figure = std::move(binding.figure);
        for (const int joint : binding.outside) {
            outside.push_back(figure.skeleton->joints[joint].name);
        }
    });
    if (!outside.empty()) {
        work.report.warnings.push_back(fmt::format("{} outside the mesh, and bound as if just inside: {}",
                                                   outside.size() == 1 ? "a joint is" : "joints are",
                                                   fmt::join(outside, ", ")));
    }
    work.report.data["object"] = id;
    work.report.data["outside"] = to_value(outside);
}

bool moves_joints(const Clip& clip) {
    return std::ranges::any_of(clip.tracks, [](const Track& track) {
        return track.rotations.size() > 1 || track.translations.size() > 1 || track.rotation_curve ||
               track.translation_curve || track.scale_curve;
    });
}

/// A character's own clips name joints that it may no longer have. Those of a whole body can be retargeted instead.
void keep_clips(Work& work, ObjectId id, const std::shared_ptr<const Skeleton>& skeleton) {
    const Scene before = work.scene;
    bool retargeted = false;
    for (const Object* motion : motions_of(before, id)) {
        const MotionPart& clip = *motion->as<MotionPart>();
        const auto is_kept = [&](const Joint& joint) { return skeleton->find_joint(joint.name).has_value(); };
        if (clip.by_name && 2 * std::ranges::count_if(clip.source->skeleton->joints, is_kept) >
                                std::ssize(clip.source->skeleton->joints)) {
            continue;
        }
        const bool morphs = clip.by_name && !clip.source->morphs.empty();
        if (morphs && !moves_joints(*clip.source)) {
            continue;
        }
        try {
            if (clip.source) {
                check_whole_body(*clip.source);
            }
            check_humanoid(skeleton);
            edit_part<MotionPart>(work.scene, motion->id, [](MotionPart& part) { part.by_name = false; });
            retargeted = retargeted || clip.by_name || !rests_as_hanim(*skeleton);
        } catch (const Error& error) {
            work.report.warnings.push_back(fmt::format(
                "{} the clip '{}': {}", morphs ? "kept only the morphs of" : "left out", motion->name, error.cause()));
            if (!morphs) {
                work.scene.remove(motion->id);
            }
        }
    }
    if (retargeted) {
        work.report.warnings.emplace_back("its clips are now retargeted to the new skeleton, and may look different");
    }
}

std::set<std::string> fix_names(const Figure& figure) {
    std::set<std::string> names;
    for (const FixEntry& fix : list_fixes(figure, figure.bind_pose)) {
        names.insert(fix.region);
    }
    return names;
}

/// Puts a character on another skeleton, where it stands.
void change_skeleton(Work& work, ObjectId id, const Figure& figure) {
    std::vector<std::string> lost;
    std::ranges::set_difference(fix_names(figure_of(work.scene.at(id))), fix_names(figure), std::back_inserter(lost));
    if (!lost.empty()) {
        work.report.warnings.push_back(
            fmt::format("left out the pose fixes whose joints are gone: {}", fmt::join(lost, ", ")));
    }
    keep_clips(work, id, figure.skeleton);
    edit_part<CharacterPart>(work.scene, id, [&](CharacterPart& part) {
        part.figure = figure;
        part.stands_bound = true;
        part.pose.clear();
        part.locked.clear();
    });
}

/// Makes a character that has just taken the skeleton of `source`, in the pose in which that is seen, move as it does.
void move_with(Work& work, ObjectId id, const Object& source) {
    const RiggedPart& leader = *source.as<RiggedPart>();
    if (!leader.pose.empty()) {
        edit_part<CharacterPart>(work.scene, id, [&](CharacterPart& part) {
            // The turns are added to the still pose, but the meshes have them already.
            for (Surface& surface : part.figure.surfaces) {
                surface.joint_from_bind.assign(inverse_bind_matrices(part.figure));
            }
            part.figure.bind_pose = leader.still_pose(source);
            part.pose = leader.pose;
        });
    }
    const Scene before = work.scene;
    for (const Object* motion : motions_of(before, source.id)) {
        const auto clip = std::make_shared<MotionPart>();
        clip->body = id;
        clip->source = motion->as<MotionPart>()->fitted(before);
        clip->by_name = true;
        clip->plays = false;
        const ObjectId copy = work.scene.add({.name = motion->name, .part = clip});
        if (motion == playing_motion(before, source.id)) {
            play_motion(work.scene, copy);
        }
    }
    work.report.notes.push_back(fmt::format("'{}' has the pose and clips that '{}' has now; give later ones to both",
                                            before.at(id).name, source.name));
}

/// Null gives the first character that has no skeleton, or else the first body or character.
const Object& object_to_rig(const Scene& scene, const Value& name_or_id) {
    for (const Object* character : scene.all<CharacterPart>()) {
        if (name_or_id.is_null() && figure_of(*character).bind_pose.empty()) {
            return *character;
        }
    }
    return rigged_for(scene, name_or_id);
}

struct RigMesh {
    Value object;
    std::string skeleton;
    std::optional<Build> as;
    BindMethod method = BindMethod::heat;
    MeshOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "A character's name or id; else the first with no skeleton"});
        field(self.skeleton, {.name = "skeleton",
                              .help = "An OBJ file of lines, or a BVH, glTF or .toile file; else the skeleton that it "
                                      "has, or one that is found"});
        field(self.as, {.name = "as", .help = "Find this kind of skeleton, whatever it has or looks like"});
        field(self.method, method_parameter);
        field(self.options.units, {.name = "units", .help = "The skeleton file's unit; else the one that fits"});
        field(self.options.up, {.name = "up", .help = "The axis that is up in it; else the one that fits"});
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object target = object_to_rig(work.scene, object);
        if (figure_of(target).surfaces.empty()) {
            throw Error(fmt::format("'{}' has no mesh to rig; a skeleton's file is given as `skeleton`", target.name));
        }
        Progress progress = work.context.progress;
        std::optional<std::vector<int>> controls;
        if (Figure figure = figure_of(target); !skeleton.empty() || as || figure.bind_pose.empty()) {
            if (!target.as<CharacterPart>()) {
                throw Error(
                    fmt::format("'{}' is a body, which keeps its skeleton: make it a character first", target.name));
            }
            figure = rebound_in(figure, target.as<CharacterPart>()->still_pose(target));
            LoadedRig loaded = skeleton.empty()
                                   ? LoadedRig{find_for(figure, target.name, work.report, progress.part(0.4))}
                                   : load_rig(work, skeleton, options, figure.surfaces, as);
            change_skeleton(work, target.id, with_rig(figure, loaded.rig));
            controls = std::move(loaded.controls);
        }
        bind_object(work, target.id, method, controls, progress.part(0.6));
    }

    [[nodiscard]] Rig find_for(Figure& figure, const std::string& name, Report& report,
                               const Progress& progress) const {
        // Scanners write glTF with Z up too, though the format has Y.
        if (!options.up || options.up == UpAxis::z) {
            const Figure turned = rebound_in(figure, figure.bind_pose, model_from_file(UpAxis::z, LengthUnit::m));
            if (as != Build::creature && !is_upright_person(figure.surfaces) && is_upright_person(turned.surfaces)) {
                figure = turned;
                report.notes.push_back(fmt::format("'{}' is a person with Z up, and was turned to Y up", name));
            }
        }
        Rig rig = find_rig(figure.surfaces, as, progress);
        report.notes.push_back(fmt::format("found {} of {} joint{} in '{}'",
                                           rests_as_hanim(rig.skeleton) ? "a person's skeleton" : "a skeleton",
                                           rig.pose.size(), rig.pose.size() == 1 ? "" : "s", name));
        return rig;
    }
};

struct BindSkin {
    Value object;
    BindMethod method = BindMethod::heat;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.method, method_parameter);
    }

    void run(Work& work) const {
        solve_stale(work);
        bind_object(work, rigged_for(work.scene, object).id, method, std::nullopt, work.context.progress);
    }
};

struct TransferWeights {
    Value object;
    Value from;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "What takes the weights; else the first mesh with no skeleton"});
        field(self.from, {.name = "from", .help = "The body or character that gives them", .required = true});
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object target = object_to_rig(work.scene, object);
        const Object source = rigged_for(work.scene, from);
        if (source.id == target.id) {
            throw Error(fmt::format("'{}' cannot take weights from itself", source.name));
        }
        // A bare mesh fits the source as that is posed. One with a skeleton is met unposed, as it is stored.
        const SeenSkin giver(work.scene, source, std::nullopt);
        const bool bare = figure_of(target).bind_pose.empty();
        const Affine target_from_source =
            world_from_object(work.scene, target.id, std::nullopt).inverse() * giver.world_from_model;
        const auto transferred = [&](const Figure& figure, const Affine& matrix) {
            const Pose pose = bare ? giver.pose : source.as<RiggedPart>()->still_pose(source);
            Transfer transfer =
                transfer_weights(figure, giver.figure, pose, matrix, locked_joints(target), work.context.progress);
            if (transfer.matched < 0.5F) {
                work.report.warnings.push_back(
                    fmt::format("only {:.0f}% of '{}' lies on '{}': put one over the other first",
                                100 * transfer.matched, target.name, source.name));
            }
            work.report.data["matched"] = transfer.matched;
            return std::move(transfer.figure);
        };
        if (bare) {
            // Clips play in an object's own frame, so the mesh takes the source's and stays where it is.
            Object placed = target;
            placed.parent = source.parent;
            placed.transform = source.transform;
            work.scene.replace(std::move(placed));
            const Figure mesh = rebound_in(figure_of(target), {}, target_from_source.inverse());
            change_skeleton(work, target.id, transferred(mesh, Affine::Identity()));
            move_with(work, target.id, source);
        } else {
            edit_skin(work.scene, target.id, [&](Figure& figure) { figure = transferred(figure, target_from_source); });
        }
        work.report.data["object"] = target.id;
    }
};

}  // namespace

std::vector<Operation> rig_operations() {
    return {
        define<RigMesh>({.name = "rig",
                         .title = "Rig",
                         .help = "Gives a mesh a skeleton and weights in one step. Reports `object`, and the joints "
                                 "that lie `outside` the mesh.",
                         .slow = true}),
        define<BindSkin>({.name = "bind_skin",
                          .title = "Automatic weights",
                          .help = "Replaces the unlocked weights by ones that are found from the skeleton. Reports "
                                  "`object`, and the joints that lie `outside` the mesh.",
                          .slow = true}),
        define<TransferWeights>({.name = "transfer_weights",
                                 .title = "Transfer weights",
                                 .help = "Takes the weights of another mesh that stands in the same place, and its "
                                         "skeleton if there is none. Reports `object`, and the share of vertices "
                                         "that were `matched`.",
                                 .slow = true})};
}

}  // namespace toile
