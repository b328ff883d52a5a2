#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "bodies.h"
#include "lookup.h"
#include "motions.h"
#include "output.h"
#include "registry.h"
#include "toile/io/gltf.h"
#include "toile/io/mesh_file.h"
#include "toile/motion/transfer.h"
#include "toile/scene/character_part.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

namespace toile {
namespace {

std::shared_ptr<MotionPart> motion_of(Clip clip, const Object* mover) {
    auto part = std::make_shared<MotionPart>();
    part->body = mover ? mover->id : 0;
    if (const auto* character = mover ? mover->as<CharacterPart>() : nullptr) {
        const auto& skeleton = character->figure.skeleton;
        part->by_name = clip.skeleton == skeleton || is_same_rig(*skeleton, *clip.skeleton);
        if (part->by_name && clip.skeleton != skeleton) {
            clip = on_same_rig(clip, skeleton);
        }
    }
    part->source = std::make_shared<const Clip>(std::move(clip));
    return part;
}

struct AddMotion {
    std::string file;
    Value body;
    std::string name;
    BvhOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.file,
              {.name = "file", .help = "A BVH file, or a glTF, GLB or VRM file with clips", .required = true});
        field(self.body, mover_parameter);
        field(self.name, {.name = "name", .help = "The first clip's name; the one that it came with if left out"});
        field(self.options.units, {.name = "units", .help = "A BVH file's unit of length; else inferred"});
        field(self.options.up, up_parameter);
    }

    void run(Work& work) const { import_motion(work, file, options, body_to_move(work, body), name); }
};

struct Play {
    Value motion;

    static void fields(auto& self, auto&& field) {
        field(self.motion, {.name = "motion", .help = "The name or id of a motion, or of tracks", .required = true});
    }

    void run(Work& work) const {
        const Object object = object_for(work.scene, motion);
        if (object.as<TracksPart>()) {
            edit_part<TracksPart>(work.scene, object.id, [](TracksPart& part) { part.plays = true; });
        } else if (object.as<MotionPart>()) {
            play_motion(work.scene, object.id);
        } else if (object.part->is_clip()) {
            throw Error(fmt::format("'{}' is a clip of keys, which plays as a strip: add one", object.name));
        } else {
            throw Error(fmt::format("'{}' is a {}, not a motion", object.name, object.kind()));
        }
        work.report.data["duration"] = work.scene.at(object.id).part->duration(work.scene);
    }
};

}  // namespace

ObjectId mover_for(const Scene& scene, const Value& name_or_id) {
    if (!name_or_id.is_null()) {
        return rigged_for(scene, name_or_id).id;
    }
    std::vector<const Object*> rigged = scene.all<RiggedPart>();
    std::ranges::stable_partition(rigged, [](const Object* object) { return object->as<CharacterPart>() == nullptr; });
    const Object* first = default_figure(rigged);
    return first == nullptr ? 0 : first->id;
}

ObjectId body_to_move(Work& work, const Value& body) {
    if (body.is_null() && work.scene.all<RiggedPart>().empty()) {
        work.report.notes.emplace_back("the scene had no body, so an average one was added");
        return add_body(work, "Body", {});
    }
    return mover_for(work.scene, body);
}

void add_and_play(Work& work, const std::string& name, const std::shared_ptr<MotionPart>& part) {
    part->validate();
    solve_stale(work);
    const ObjectId id = work.scene.add({.name = name, .part = part});
    if (part->body != 0) {
        if (const Object* tracks = playing_tracks(work.scene, part->body)) {
            work.report.notes.push_back(
                fmt::format("'{}' plays in place of '{}', until you add it to those or play them",
                            work.scene.at(id).name, tracks->name));
        }
        play_motion(work.scene, id);
    }
    // Fitting it now puts the wait, and any failure, in the operation rather than in the first frame that is drawn.
    const double seconds = part->fitted(work.scene)->duration();
    work.report.data["object"] = id;
    work.report.data["duration"] = seconds;
}

bool is_gltf(const std::string& file) {
    const std::string extension = extension_of(file);
    return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

AssetFigure read_figure(Work& work, const std::string& file, const BvhOptions& options) {
    const Affine stated = model_from_file(options.up.value_or(UpAxis::y), options.units.value_or(LengthUnit::m));
    GltfFile read = read_gltf(file, work.context.progress, stated);
    if (read.figure.pose.empty() && !stated.matrix().isIdentity()) {
        work.report.notes.push_back(
            fmt::format("{}: took the unit and the up axis as given, not as glTF defines them", file));
    }
    for (const std::string& warning : read.warnings) {
        work.report.warnings.push_back(fmt::format("{}: {}", file, warning));
    }
    return std::move(read.figure);
}

void add_clips(Work& work, std::vector<Clip> clips, ObjectId body) {
    for (std::size_t c = 0; c < clips.size(); ++c) {
        work.context.progress.check();
        const auto part = motion_of(std::move(clips[c]), work.scene.find(body));
        if (c == 0) {
            add_and_play(work, part->source->name, part);
        } else {
            part->plays = false;
            work.scene.add({.name = part->source->name, .part = part});
        }
    }
}

void import_motion(Work& work, const std::string& file, const BvhOptions& options, ObjectId body,
                   const std::string& name) {
    std::vector<Clip> clips;
    if (is_gltf(file)) {
        clips = read_figure(work, file, {}).clips;
    } else {
        BvhFile read = read_bvh(file, options);
        for (const std::string& note : read.notes) {
            work.report.notes.push_back(fmt::format("{}: {}", file, note));
        }
        clips.push_back(std::move(read.clip));
    }
    if (clips.empty()) {
        throw Error("the file holds no clip", file);
    }
    if (!name.empty()) {
        clips.front().name = name;
    }
    try {
        add_clips(work, std::move(clips), body);
    } catch (const Error& error) {
        throw error.in(file);
    }
}

std::vector<Operation> motion_operations() {
    return {
        define<AddMotion>({.name = "add_motion",
                           .title = "Add motion",
                           .help = "Retargets a file's clips to a body or a humanoid character, and plays the first. A "
                                   "body is added if the scene has neither. Clips made for a character's own rig play "
                                   "as they are. Reports `object` and `duration`.",
                           .slow = true}),
        define<Play>(
            {.name = "play",
             .title = "Play clip",
             .help =
                 "Chooses which of a body's or character's clips plays, or that its tracks do. Reports `duration`."})};
}

}  // namespace toile
