#include <fmt/format.h>

#include "animation/grasping.h"
#include "animation/operations.h"
#include "lookup.h"
#include "motions.h"

namespace toile {
namespace {

constexpr FieldInfo time_parameter(std::string_view help) {
    return {.name = "time", .help = help, .quantity = Quantity::time, .minimum = 0, .maximum = 9e4, .required = true};
}

struct TakeHold {
    Value object;
    Value body;
    Taking taking;

    static void fields(auto& self, auto&& field) {
        auto& taking = self.taking;
        field(self.object, {.name = "object", .help = "The prop, mesh or group to take", .required = true});
        field(self.body, mover_parameter);
        field(taking.time, time_parameter("When the fingers are closed"));
        field(taking.hand, {.name = "hand", .help = "The nearer one that is free, if left out"});
        field(taking.kind, {.name = "grip", .help = "Whichever holds best, if left out"});
        field(taking.at, {.name = "at",
                          .help = "A point of the world near where to take hold; else the object's middle",
                          .quantity = Quantity::length});
        field(taking.from, {.name = "from", .help = "The side from which the hand comes, such as [0, 1, 0] for above"});
        field(taking.seconds, {.name = "seconds",
                               .help = "How long the reach takes",
                               .quantity = Quantity::time,
                               .minimum = 0.1,
                               .maximum = 60});
        field(taking.carries,
              {.name = "carry", .help = "Whether it is then held before the body; else the hand stays where it is"});
    }

    void run(Work& work) const {
        Taking asked = taking;
        asked.object = object_for(work.scene, object).id;
        asked.figure = mover_for(work.scene, body);
        if (asked.figure == 0 || asked.figure == asked.object) {
            throw Error(fmt::format("there is nobody else to take '{}'", work.scene.at(asked.object).name));
        }
        if (asked.from && asked.from->isZero()) {
            throw Error("from: a direction cannot be zero");
        }
        const ObjectId id = add_grasp(work, asked);
        const Object& grasp = work.scene.at(id);
        work.report.data["object"] = id;
        work.report.data["hand"] = to_value(grasp.as<GraspPart>()->hand);
        work.report.data["grip"] = to_value(grasp.as<GraspPart>()->grip.kind);
        work.report.data["fingers"] = grasp.solution<GraspPart>()->closure.touching;
    }
};

struct Release {
    Value object;
    double time = 0;
    std::optional<Vec3> onto;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "What is held, or its grasp; the last one taken if left out"});
        field(self.time, time_parameter("When the fingers start to open"));
        field(self.onto, {.name = "onto",
                          .help = "A point of the world to stand it on; else it is let go where it is",
                          .quantity = Quantity::length});
    }

    void run(Work& work) const {
        const ObjectId named = object.is_null() ? 0 : object_for(work.scene, object).id;
        std::vector<const Object*> grasps = grasps_at(work.scene, 0, time);
        std::erase_if(grasps, [&](const Object* grasp) {
            return named != 0 && grasp->id != named && grasp->as<GraspPart>()->held != named;
        });
        if (grasps.empty()) {
            throw Error(fmt::format("no hand holds {} at {:g} s",
                                    named == 0 ? "anything" : "'" + work.scene.at(named).name + "'", time));
        }
        // Of two hands on one object, the one that had it first hands it over.
        let_go(work, (named == 0 ? grasps.back() : grasps.front())->id, time, onto);
    }
};

struct RemoveGrasp {
    Value object;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The grasp's name or id", .required = true});
    }

    void run(Work& work) const {
        const Object& grasp = object_for(work.scene, object);
        if (grasp.as<GraspPart>() == nullptr) {
            throw Error(fmt::format("'{}' is a {}, not a grasp", grasp.name, grasp.kind()));
        }
        remove_grasp(work.scene, grasp.id);
    }
};

}  // namespace

std::vector<Operation> grasp_operations() {
    return {
        define<TakeHold>({.name = "grasp",
                          .title = "Grasp",
                          .help = "Has a hand reach for an object, [close on it](grasping.md) and carry it. Reports "
                                  "`object`, `hand`, `grip` and how many `fingers` touch.",
                          .slow = true}),
        define<Release>({.name = "release",
                         .title = "Let go",
                         .help = "Opens the hand that holds an object, where it is or after putting it down."}),
        define<RemoveGrasp>({.name = "remove_grasp",
                             .title = "Remove grasp",
                             .help = "Removes a grasp with its goals, and leaves the object where it was before."})};
}

}  // namespace toile
