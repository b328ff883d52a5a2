// A scene as the rigged formats hold it.

#include <fmt/format.h>

#include "asset_output/stage_assets.h"
#include "canvas_output/canvas_assets.h"
#include "cloth/cloth_output.h"
#include "crowds.h"
#include "garment/garment_output.h"
#include "scans.h"
#include "toile/io/gltf.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/crowd_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

/// The clip as it is seen: with the user's turns and shifts at every moment, and with its driven joints keyed.
Clip as_seen(Clip clip, const Object& object) {
    const auto& turns = object.as<RiggedPart>()->pose;
    const auto& shifts = object.as<RiggedPart>()->shifts;
    const std::vector<Joint>& joints = clip.skeleton->joints;
    struct Curves {
        Curve<Quat> rotation;
        Curve<Vec3> scale;
        Curve<Vec3> translation;
    };
    std::map<std::size_t, Curves> changed;
    for (std::size_t j = 0; j < joints.size(); ++j) {
        if (turns.contains(joints[j].name) || shifts.contains(joints[j].name) ||
            (joints[j].drive && !(turns.empty() && object.as<BodyPart>()))) {
            changed[j];
        }
    }
    const std::vector<float> times = changed.empty() ? std::vector<float>() : sample_times(clip);
    for (const float time : times) {
        Pose pose = sample(clip, time);
        drive_joints(*clip.skeleton, pose);
        add_posing(object, pose);
        for (auto& [joint, curves] : changed) {
            curves.rotation.values.push_back(pose[joint].rotation);
            curves.scale.values.push_back(pose[joint].scale);
            curves.translation.values.push_back(pose[joint].translation);
        }
    }
    for (auto& [joint, curves] : changed) {
        curves.rotation.times = curves.scale.times = curves.translation.times = times;
        Track& track = clip.tracks[joint];
        track.rotation_curve = std::make_shared<const Curve<Quat>>(std::move(curves.rotation));
        if (joints[joint].drive && !joints[joint].drive->swell.isZero(0)) {
            track.scale_curve = std::make_shared<const Curve<Vec3>>(std::move(curves.scale));
        }
        if (shifts.contains(joints[joint].name)) {
            track.translation_curve = std::make_shared<const Curve<Vec3>>(std::move(curves.translation));
        }
    }
    return clip;
}

/// A body, a character, or a clip on its own skeleton.
bool is_figure(const Object& object) {
    return object.as<RiggedPart>() || (object.as<MotionPart>() && object.as<MotionPart>()->body == 0);
}

/// The clip that plays on a figure; null if none does.
const Object* playing_on(const Scene& scene, const Object& figure) {
    const auto* own = figure.as<MotionPart>();
    return own == nullptr ? playing_motion(scene, figure.id) : own->plays ? &figure : nullptr;
}

/// The surfaces of the chosen garments that a body wears, but for those that are baked.
std::vector<Surface> skinned_garments(const Selection& selection, const Object& body) {
    std::vector<Surface> surfaces;
    for (const Object* garment : garments_on(selection.scene(), body.id)) {
        if (shows_ever(body) && selection.includes(*garment) && !has_fresh_bake(selection.scene(), *garment)) {
            std::ranges::move(skinned_surfaces(selection.scene(), *garment), std::back_inserter(surfaces));
        }
    }
    return surfaces;
}

bool is_written_as_cloth(const Selection& selection, const Object& object) {
    return selection.includes(object) && (object.as<ClothPart>() || has_fresh_bake(selection.scene(), object));
}

/// Clips that play together in the scene must share a name to do so in the file.
std::string playing_name(const Selection& selection) {
    const Scene& scene = selection.scene();
    std::vector<const Object*> named;
    bool has_keys = false;
    for (const auto& object : scene.objects()) {
        has_keys = has_keys || object->animation != nullptr;
        const auto is_chosen = [&](const Object* garment) { return selection.includes(*garment); };
        if (is_figure(*object) &&
            (is_chosen(object.get()) || std::ranges::any_of(garments_on(scene, object->id), is_chosen))) {
            if (is_performed(scene, *object) && selection.choice().clip.empty()) {
                return "Scene";
            }
            named.push_back(playing_on(scene, *object));
        }
    }
    std::erase(named, nullptr);
    std::ranges::copy_if(scene.all<CrowdPart>(), std::back_inserter(named),
                         [&](const Object* crowd) { return selection.includes(*crowd); });
    std::ranges::copy_if(simulated_objects(scene), std::back_inserter(named),
                         [&](const Object* cloth) { return is_written_as_cloth(selection, *cloth); });
    return !named.empty() ? named.front()->name : has_keys ? "Scene" : "sketch";
}

class AssetMaker {
public:
    AssetMaker(const Selection& selection, Report& report, const Progress& progress)
        : selection_(selection),
          scene_(selection.scene()),
          time_(selection.choice().time),
          report_(report),
          progress_(progress),
          sampler_(scene_, time_, playing_name(selection), progress) {}

    Asset made(std::optional<float> lift) && {
        const CanvasAssets canvases(selection_, lift, progress_);
        for (const auto& object : scene_.objects()) {
            if (is_figure(*object)) {
                std::vector<Surface> worn = skinned_garments(selection_, *object);
                std::ranges::move(canvases.worn_by(*object), std::back_inserter(worn));
                add_figure(*object, worn);
            }
        }
        add_scans_and_crowds();
        add_cloth();
        add_stage(selection_, sampler_, asset_, omissions_);
        canvases.add_unworn(sampler_, asset_, omissions_);
        omissions_.warn(report_);
        return std::move(asset_);
    }

private:
    void add_in_place(const Object& object, AssetFigure item) {
        omissions_.carry(sampler_, object, world_from_object(scene_, object.id, time_), sampler_.placer(object.id),
                         item);
        asset_.figures.push_back(std::move(item));
    }

    /// What plays comes first.
    [[nodiscard]] std::vector<Clip> clips_of(const Object& figure) const {
        std::vector<Clip> clips;
        const bool performed = is_performed(scene_, figure);
        const Object* playing = playing_on(scene_, figure);
        if (performed) {
            clips.push_back(sampler_.performance(figure));
        }
        if (const auto* own = figure.as<MotionPart>()) {
            if (!performed) {
                clips.emplace_back(*own->source).name = own->plays ? sampler_.clip_name() : figure.name;
            }
            return clips;
        }
        for (const Object* motion : motions_of(scene_, figure.id)) {
            const bool plays = motion == playing && !performed;
            if (plays || selection_.choice().clip.empty()) {
                progress_.check();
                Clip clip = as_seen(*motion->as<MotionPart>()->fitted(scene_), figure);
                clip.name = plays ? sampler_.clip_name() : motion->name;
                clips.insert(plays ? clips.begin() : clips.end(), std::move(clip));
            }
        }
        return clips;
    }

    void add_figure(const Object& object, const std::vector<Surface>& worn) {
        if (!selection_.includes(object) && worn.empty()) {
            return;
        }
        AssetFigure item{.name = object.name, .clips = clips_of(object)};
        if (const auto* motion = object.as<MotionPart>()) {
            item.figure = {.skeleton = motion->source->skeleton,
                           .bind_pose = Moment{scene_, std::nullopt}.pose(object)};
        } else {
            const Figure whole = figure_of(object);
            item.figure = selection_.skin_alone() ? skin_alone(whole) : whole;
            item.figure.surfaces.resize(selection_.includes(object) ? item.figure.surfaces.size() : 0);
            std::ranges::copy(worn, std::back_inserter(item.figure.surfaces));
            item.pose = shown_pose(scene_, object, time_);
            item.morphs = shown_morphs(scene_, object, time_);
            if (whole.method == SkinMethod::dqs) {
                report_.warnings.push_back(
                    fmt::format("glTF has no dual quaternions: other programs will blend the skin of '{}' linearly. "
                                "To carry the look, use psd, or learn a skin from this one",
                                object.name));
            }
            for (const Object* garment : garments_on(scene_, object.id)) {
                if (garment->animation && selection_.includes(*garment) && !has_fresh_bake(scene_, *garment)) {
                    omissions_.add_keys(scene_, sampler_, *garment, [](const std::string&) { return false; });
                }
            }
        }
        add_in_place(object, std::move(item));
    }

    void add_scans_and_crowds() {
        for (const Object* scan : scene_.all<ScanPart>()) {
            if (selection_.includes(*scan)) {
                add_in_place(*scan, {.name = scan->name,
                                     .figure = {.skeleton = std::make_shared<const Skeleton>(),
                                                .surfaces = solved_scan(*scan).shown(ScanView::colours)}});
            }
        }
        for (const Object* crowd : scene_.all<CrowdPart>()) {
            if (selection_.includes(*crowd)) {
                for (AssetFigure& member : member_assets(scene_, *crowd, time_, sampler_.clip_name(), progress_)) {
                    add_in_place(*crowd, std::move(member));
                }
                report_.notes.push_back(
                    fmt::format("each member of '{}' is written as a rigged figure, without pose fixes", crowd->name));
            }
        }
    }

    /// Its vertices are in the world, and a bake has all its motion.
    void add_cloth() {
        for (const Object* cloth : simulated_objects(scene_)) {
            if (!is_written_as_cloth(selection_, *cloth)) {
                continue;
            }
            AssetFigure item = cloth_asset(scene_, *cloth, time_, sampler_.clip_name(), progress_);
            const Affine back = world_from_object(scene_, cloth->id, time_).inverse();
            const Placer own = sampler_.placer(cloth->id);
            const Placer place = [&](double time) -> std::optional<Affine> {
                const std::optional<Affine> placed = own(time);
                return placed ? std::optional(bake_of(*cloth) != nullptr ? Affine::Identity() : *placed * back)
                              : placed;
            };
            omissions_.carry(sampler_, *cloth, Affine::Identity(), place, item);
            omissions_.add_keys(scene_, sampler_, *cloth,
                                [](const std::string& path) { return !path.starts_with("material."); });
            asset_.figures.push_back(std::move(item));
        }
    }

    const Selection& selection_;
    const Scene& scene_;
    std::optional<double> time_;
    Report& report_;
    Progress progress_;
    Sampler sampler_;
    Omissions omissions_;
    Asset asset_;
};

}  // namespace

Asset selection_as_asset(const Selection& selection, std::optional<float> lift, Report& report,
                         const Progress& progress) {
    return AssetMaker(selection, report, progress).made(lift);
}

std::string selection_as_glb(const Selection& selection, Report& report, const Progress& progress) {
    return encode_glb(selection_as_asset(selection, std::nullopt, report, progress), progress);
}

}  // namespace toile
