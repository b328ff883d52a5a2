#include "output.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "canvas_output/canvas_assets.h"
#include "cloth/cloth_output.h"
#include "crowds.h"
#include "garment/garment_output.h"
#include "lookup.h"
#include "placing.h"
#include "scans.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/io/gltf.h"
#include "toile/io/obj.h"
#include "toile/io/pc2.h"
#include "toile/rig/transforms.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/crowd_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

/// Where several characters came with a clip of that name, the scene has numbered the later ones.
std::vector<ObjectId> clips_named(const Scene& scene, const std::string& name) {
    std::map<ObjectId, ObjectId> of_body;
    std::vector<std::string> names;
    for (const Object* motion : scene.all<MotionPart>()) {
        const MotionPart& part = *motion->as<MotionPart>();
        if (motion->name == name) {
            of_body[part.body] = motion->id;
        } else if (part.by_name && part.source->name == name) {
            of_body.emplace(part.body, motion->id);
        }
        names.push_back(motion->name);
    }
    if (of_body.empty()) {
        throw_unknown_name("clip", name, names);
    }
    std::vector<ObjectId> found(of_body.size());
    std::ranges::copy(std::views::values(of_body), found.begin());
    return found;
}

/// With all that it holds and shows.
std::vector<ObjectId> group_with_members(const Scene& scene, ObjectId group) {
    std::set<ObjectId> members{group};
    for (const Object* object : scene.in_order()) {
        if (object->visible && members.contains(object->parent.object)) {
            members.insert(object->id);
        }
    }
    return {members.begin(), members.end()};
}

std::vector<ObjectId> objects_for(const Scene& scene, const std::string& only) {
    std::vector<ObjectId> of_kind;
    std::vector<std::string> names;
    for (const auto& object : scene.objects()) {
        if (object->kind() == (only == "strokes" ? "canvas" : only) && object->visible) {
            of_kind.push_back(object->id);
        }
        names.emplace_back(object->kind());
        names.push_back(object->name);
    }
    if (!of_kind.empty()) {
        return of_kind;
    }
    if (const Object* named = scene.find(only)) {
        return named->as<GroupPart>() ? group_with_members(scene, named->id) : std::vector{named->id};
    }
    if (only == "strokes") {
        throw Error("the scene shows no canvas, so it has no strokes");
    }
    std::erase(names, only);
    throw Error(fmt::format("the scene shows no object or kind '{}'{}", only,
                            names.empty() ? "" : fmt::format("; the nearest is '{}'", nearest_name(only, names))));
}

/// The clip as it is seen: with the user's turns at every moment, and with its driven joints keyed.
Clip as_seen(Clip clip, const Object& object) {
    const auto& turns = object.as<RiggedPart>()->pose;
    const std::vector<Joint>& joints = clip.skeleton->joints;
    std::map<std::size_t, std::pair<Curve<Quat>, Curve<Vec3>>> changed;
    for (std::size_t j = 0; j < joints.size(); ++j) {
        if (turns.contains(joints[j].name) || (joints[j].drive && !(turns.empty() && object.as<BodyPart>()))) {
            changed[j];
        }
    }
    const std::vector<float> times = changed.empty() ? std::vector<float>() : sample_times(clip);
    for (const float time : times) {
        Pose pose = sample(clip, time);
        drive_joints(*clip.skeleton, pose);
        add_posing(object, pose);
        for (auto& [joint, curves] : changed) {
            curves.first.values.push_back(pose[joint].rotation);
            curves.second.values.push_back(pose[joint].scale);
        }
    }
    for (auto& [joint, curves] : changed) {
        curves.first.times = curves.second.times = times;
        clip.tracks[joint].rotation_curve = std::make_shared<const Curve<Quat>>(std::move(curves.first));
        if (joints[joint].drive && !joints[joint].drive->swell.isZero(0)) {
            clip.tracks[joint].scale_curve = std::make_shared<const Curve<Vec3>>(std::move(curves.second));
        }
    }
    return clip;
}

/// The clip that plays comes first.
std::vector<Clip> clips_of(const Selection& selection, const Object& body, const Progress& progress) {
    const Scene& scene = selection.scene();
    const Object* playing = playing_motion(scene, body.id);
    std::vector<Clip> clips;
    for (const Object* motion : motions_of(scene, body.id)) {
        if (motion == playing || selection.choice().clip.empty()) {
            progress.check();
            Clip clip = as_seen(*motion->as<MotionPart>()->fitted(scene), body);
            clip.name = motion->name;
            clips.insert(motion == playing ? clips.begin() : clips.end(), std::move(clip));
        }
    }
    return clips;
}

/// The surfaces of the chosen garments that a body wears, but for those that are baked.
std::vector<Surface> skinned_garments(const Selection& selection, const Object& body) {
    std::vector<Surface> surfaces;
    for (const Object* garment : garments_on(selection.scene(), body.id)) {
        if (body.visible && selection.includes(*garment) && !has_fresh_bake(selection.scene(), *garment)) {
            std::ranges::move(skinned_surfaces(selection.scene(), *garment), std::back_inserter(surfaces));
        }
    }
    return surfaces;
}

}  // namespace

Frame meshes_at(const Selection& selection, std::optional<double> time) {
    Frame frame = selection.frame(time);
    merge_garments(selection.scene(), time, frame);
    spell_out_crowds(selection.scene(), frame);
    for (const Object* scan : selection.scene().all<ScanPart>()) {
        if (std::erase_if(frame.drawables, [&](const Drawable& drawn) { return drawn.object == scan->id; }) > 0) {
            for (Surface& surface : person_of(*scan)) {
                frame.drawables.push_back(
                    {scan->id, std::move(surface), world_from_object(selection.scene(), scan->id, time)});
            }
        }
    }
    return frame;
}

Selection::Selection(Scene scene, Choice choice) : scene_(std::move(scene)), choice_(std::move(choice)) {
    if (!choice_.clip.empty()) {
        for (const ObjectId motion : clips_named(scene_, choice_.clip)) {
            play_motion(scene_, motion);
        }
    }
    if (!choice_.only.empty()) {
        chosen_ = objects_for(scene_, choice_.only);
        const Object* named = scene_.find(choice_.only);
        Object first = named != nullptr && includes(*named) ? *named : scene_.at(chosen_.front());
        first.visible = true;
        scene_.replace(std::move(first));
    }
}

bool Selection::includes(const Object& object) const {
    return chosen_.empty() ? object.visible : std::ranges::binary_search(chosen_, object.id);
}

std::vector<const Object*> Selection::canvases() const {
    std::vector<const Object*> all = scene_.all<CanvasPart>();
    std::erase_if(all, [&](const Object* canvas) { return !includes(*canvas); });
    return all;
}

Frame Selection::frame(std::optional<double> time) const {
    Frame frame = evaluate(scene_, time);
    const auto left_out = [&](const auto& item) { return !includes(scene_.at(item.object)); };
    std::erase_if(frame.drawables, left_out);
    std::erase_if(frame.skeletons, left_out);
    std::erase_if(frame.lines, left_out);
    std::erase_if(frame.crowds, left_out);
    std::erase_if(frame.canvases, left_out);
    for (PlacedCanvas& canvas : strokes_alone() ? std::span(frame.canvases) : std::span<PlacedCanvas>()) {
        auto bare = std::make_shared<sketch::Shown>(*canvas.shown);
        bare->look.paper.w() = 0;
        canvas.shown = std::move(bare);
    }
    if (skin_alone()) {
        const auto others = std::ranges::unique(frame.drawables, {}, &Drawable::object);
        frame.drawables.erase(others.begin(), others.end());
    }
    return frame;
}

Scene Selection::pruned() const {
    if (chosen_.empty()) {
        return scene_;
    }
    std::set<ObjectId> kept(chosen_.begin(), chosen_.end());
    std::vector<const Object*> order = scene_.in_order();
    for (const Object* object : order) {
        const bool left_off = skin_alone() && (object->as<GarmentPart>() || object->as<CanvasPart>());
        if (!left_off &&
            std::ranges::any_of(object->part->dependencies(), [&](ObjectId id) { return kept.contains(id); })) {
            kept.insert(object->id);
        }
    }
    Scene scene = scene_;
    std::ranges::reverse(order);
    for (const Object* object : order) {
        if (kept.contains(object->id)) {
            std::ranges::copy(object->part->dependencies(), std::inserter(kept, kept.end()));
        } else {
            remove_in_place(scene, object->id);
        }
    }
    return scene;
}

void Selection::check_time(Report& report) const {
    if (choice_.time) {
        warn_past_end(scene_, *choice_.time, report);
    }
    warn_of_bake(scene_, choice_.time, report);
}

void warn_past_end(const Scene& scene, double time, Report& report) {
    if (const double end = duration(scene); time > end + 1e-3) {
        report.warnings.push_back(scene.all<MotionPart>().empty() && end == 0
                                      ? "the scene has no clip, so the time changes nothing"
                                      : fmt::format("the scene ends at {:.2f} s, and holds still after that", end));
    }
}

void play_motion(Scene& scene, ObjectId motion) {
    const Scene before = scene;
    for (const Object* other : motions_of(before, before.at(motion).as<MotionPart>()->body)) {
        const bool plays = other->id == motion;
        if (other->as<MotionPart>()->plays != plays) {
            edit_part<MotionPart>(scene, other->id, [&](MotionPart& part) { part.plays = plays; });
        }
    }
}

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

std::map<ObjectId, std::string> object_names(const Scene& scene) {
    std::map<ObjectId, std::string> names;
    for (const auto& object : scene.objects()) {
        names[object->id] = object->name;
    }
    return names;
}

std::string selection_as_obj(const Selection& selection) {
    Frame frame = meshes_at(selection, selection.choice().time);
    lay_cloth_flat(selection.scene(), frame);
    return encode_obj(frame, object_names(selection.scene()));
}

std::string selection_as_pc2(const Selection& selection, const Progress& progress) {
    const int count = last_frame(selection.scene()) + 1;
    return encode_pc2(count, [&](int frame) {
        progress.check();
        return meshes_at(selection, frame / selection.scene().settings.frame_rate);
    });
}

Asset selection_as_asset(const Selection& selection, std::optional<float> lift, Report& report,
                         const Progress& progress) {
    const Scene& scene = selection.scene();
    const std::optional<double> time = selection.choice().time;
    Asset asset;
    const CanvasAssets canvases(selection, lift, progress);
    // Clips that play together in the scene must share a name to do so in the file.
    std::optional<std::string> playing_name;
    for (const auto& object : scene.objects()) {
        const auto* motion = object->as<MotionPart>();
        const bool has_skeleton = object->as<RiggedPart>() || (motion && motion->body == 0);
        std::vector<Surface> worn = skinned_garments(selection, *object);
        std::ranges::move(canvases.worn_by(*object), std::back_inserter(worn));
        if (!has_skeleton || (!selection.includes(*object) && worn.empty())) {
            continue;
        }
        AssetFigure figure{.name = object->name, .transform = decomposed(world_from_object(scene, object->id, time))};
        if (motion) {
            figure.figure = {.skeleton = motion->source->skeleton, .bind_pose = sample(*motion->source, 0)};
            figure.clips = {*motion->source};
            figure.clips[0].name = object->name;
        } else {
            const Figure whole = figure_of(*object);
            figure.figure = selection.skin_alone() ? skin_alone(whole) : whole;
            figure.figure.surfaces.resize(selection.includes(*object) ? figure.figure.surfaces.size() : 0);
            std::ranges::copy(worn, std::back_inserter(figure.figure.surfaces));
            figure.pose = shown_pose(scene, *object, time);
            figure.morphs = shown_morphs(scene, *object, time);
            figure.clips = clips_of(selection, *object, progress);
            if (whole.method == SkinMethod::dqs) {
                report.warnings.push_back(
                    fmt::format("glTF has no dual quaternions: other programs will blend the skin of '{}' linearly. "
                                "To carry the look, use psd, or learn a skin from this one",
                                object->name));
            }
        }
        if (motion ? motion->plays : playing_motion(scene, object->id) != nullptr) {
            playing_name = playing_name.value_or(figure.clips[0].name);
            figure.clips[0].name = *playing_name;
        }
        if (const Parent& parent = object->parent; parent.object != 0 && playing_motion(scene, parent.object) &&
                                                   (parent.point || !parent.joint.empty() || !parent.site.empty())) {
            report.warnings.push_back(fmt::format("in glTF, '{}' does not follow its parent's motion", object->name));
        }
        asset.figures.push_back(std::move(figure));
    }
    for (const Object* scan : scene.all<ScanPart>()) {
        if (selection.includes(*scan)) {
            asset.figures.push_back({.name = scan->name,
                                     .figure = {.skeleton = std::make_shared<const Skeleton>(),
                                                .surfaces = solved_scan(*scan).shown(ScanView::colours)},
                                     .transform = decomposed(world_from_object(scene, scan->id, time))});
        }
    }
    for (const Object* crowd : scene.all<CrowdPart>()) {
        if (selection.includes(*crowd)) {
            playing_name = playing_name.value_or(crowd->name);
            std::ranges::move(member_assets(scene, *crowd, time, *playing_name, progress),
                              std::back_inserter(asset.figures));
            report.notes.push_back(
                fmt::format("each member of '{}' is written as a rigged figure, without pose fixes", crowd->name));
        }
    }
    for (const Object* cloth : simulated_objects(scene)) {
        if (selection.includes(*cloth) && (cloth->as<ClothPart>() || has_fresh_bake(scene, *cloth))) {
            playing_name = playing_name.value_or(cloth->name);
            asset.figures.push_back(cloth_asset(scene, *cloth, time, *playing_name, progress));
        }
    }
    canvases.add_unworn(playing_name.value_or("sketch"), asset);
    return asset;
}

std::string selection_as_glb(const Selection& selection, Report& report, const Progress& progress) {
    return encode_glb(selection_as_asset(selection, std::nullopt, report, progress), progress);
}

}  // namespace toile
