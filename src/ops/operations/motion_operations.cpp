#include <fmt/format.h>

#include "bodies.h"
#include "lookup.h"
#include "motions.h"
#include "output.h"
#include "registry.h"
#include "toile/motion/walk.h"
#include "toile/scene/body_part.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

ObjectId body_to_move(Work& work, const Value& body) {
    if (body.is_null() && work.scene.all<BodyPart>().empty()) {
        work.report.notes.emplace_back("the scene had no body, so an average one was added");
        return add_body(work, "Body", {});
    }
    return body_for(work.scene, body).id;
}

void add_and_play(Work& work, const std::string& name, const std::shared_ptr<MotionPart>& part) {
    part->validate();
    solve_stale(work);
    const ObjectId id = work.scene.add({.name = name, .part = part});
    if (part->body != 0) {
        play_motion(work.scene, id);
    }
    // Fitting it now puts the wait, and any failure, in the operation rather than in the first frame that is drawn.
    const double seconds = part->fitted(work.scene)->duration();
    work.report.data["object"] = id;
    work.report.data["duration"] = seconds;
}

struct AddMotion {
    std::string file;
    Value body;
    std::string name;
    BvhOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.file, {.name = "file", .help = "A BVH file of a whole body", .required = true});
        field(self.body, body_parameter);
        field(self.name, {.name = "name", .help = "The clip's name; the file's if left out"});
        field(self.options.units, {.name = "units", .help = "The file's unit of length; else inferred"});
        field(self.options.up, up_parameter);
    }

    void run(Work& work) const { import_motion(work, file, options, body_to_move(work, body), name); }
};

struct AddWalk {
    Value body;
    Walk walk;
    std::string name = "walk";

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        Walk::fields(self.walk, field);
        field(self.name, {.name = "name", .help = "The clip's name"});
    }

    void run(Work& work) const {
        const auto part = std::make_shared<MotionPart>();
        part->body = body_to_move(work, body);
        part->walk = walk.distance;
        add_and_play(work, name, part);
    }
};

struct Play {
    Value motion;

    static void fields(auto& self, auto&& field) {
        field(self.motion, {.name = "motion", .help = "The clip's name or id", .required = true});
    }

    void run(Work& work) const {
        const Object object = object_for(work.scene, motion);
        if (!object.as<MotionPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a motion", object.name, object.kind()));
        }
        play_motion(work.scene, object.id);
        work.report.data["duration"] = work.scene.at(object.id).part->duration(work.scene);
    }
};

}  // namespace

void import_motion(Work& work, const std::string& file, const BvhOptions& options, ObjectId body,
                   const std::string& name) {
    BvhFile read = read_bvh(file, options);
    for (const std::string& note : read.notes) {
        work.report.notes.push_back(fmt::format("{}: {}", file, note));
    }
    work.context.progress.check();
    const auto part = std::make_shared<MotionPart>();
    part->body = body;
    part->source = std::make_shared<const Clip>(std::move(read.clip));
    try {
        add_and_play(work, name.empty() ? part->source->name : name, part);
    } catch (const Error& error) {
        throw error.in(file);
    }
}

std::vector<Operation> motion_operations() {
    return {define<AddMotion>({.name = "add_motion",
                               .title = "Add motion",
                               .help = "Retargets motion capture to a body, which is added if the scene has none, and "
                                       "plays it. Reports `object` and `duration`.",
                               .slow = true}),
            define<AddWalk>({.name = "walk",
                             .title = "Walk",
                             .help = "Makes a body walk along its own +Z. Reports `object` and `duration`."}),
            define<Play>({.name = "play",
                          .title = "Play clip",
                          .help = "Chooses which of a body's clips plays. Reports `duration`."})};
}

}  // namespace toile
