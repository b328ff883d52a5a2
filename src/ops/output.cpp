#include "output.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "cloth/cloth_output.h"
#include "crowds.h"
#include "garment/garment_output.h"
#include "lookup.h"
#include "placing.h"
#include "scans.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/io/obj.h"
#include "toile/io/pc2.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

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
        if (shows_ever(*object) && members.contains(object->parent.object)) {
            members.insert(object->id);
        }
    }
    return {members.begin(), members.end()};
}

std::vector<ObjectId> objects_for(const Scene& scene, const std::string& only) {
    std::vector<ObjectId> of_kind;
    std::vector<std::string> names;
    for (const auto& object : scene.objects()) {
        if (object->kind() == (only == "strokes" ? "canvas" : only) && shows_ever(*object)) {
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
    return chosen_.empty() ? shows_ever(object) : std::ranges::binary_search(chosen_, object.id);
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

bool shows_ever(const Object& object) {
    return object.visible || animation_of(object).keys.contains("visible");
}

bool is_performed(const Scene& scene, const Object& figure) {
    const auto is_of_pose = [](const auto& entry) {
        return entry.first != "visible" && !entry.first.starts_with("transform.");
    };
    const auto has_a_say = [&](const auto& other) {
        return other->part->moves() == figure.id && other->part->stage() != Stage::deformed &&
               other->kind() != "motion";
    };
    return std::ranges::any_of(animation_of(figure).keys, is_of_pose) ||
           std::ranges::any_of(scene.objects(), has_a_say);
}

std::optional<double> playing_length(const Scene& scene, const Object& figure) {
    if (figure.as<RiggedPart>() && is_performed(scene, figure)) {
        return duration(scene);
    }
    const Object* motion = playing_motion(scene, figure.id);
    return motion == nullptr ? std::nullopt : std::optional(motion->part->duration(scene));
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
    if (const ObjectId body = owner_of(before.at(motion)); body != motion && playing_tracks(before, body) != nullptr) {
        edit_part<TracksPart>(scene, tracks_of(before, body)->id, [](TracksPart& part) { part.plays = false; });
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

}  // namespace toile
