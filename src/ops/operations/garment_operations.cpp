#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "bodies.h"
#include "garment/fitting.h"
#include "garment/garments.h"
#include "garment/new_garment.h"
#include "registry.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/solve.h"

namespace toile {
namespace {

constexpr FieldInfo wearer_parameter{.name = "body",
                                     .help = "The body's name or id, or 0 for none; the first, if any, if left out"};

/// Shows a drape under way as plain cloth.
std::function<void(const Drape&)> watcher_of(const Work& work, ObjectId body) {
    if (!work.context.show) {
        return {};
    }
    return [&show = work.context.show, placed = world_from_object(work.scene, body)](const Drape& drape) {
        Topology topology{.vertex_count = drape.garment->vertex_count};
        for (const ClothTriangle& triangle : drape.garment->triangles) {
            topology.add_face(triangle.corners);
        }
        Surface surface{.mesh = {std::make_shared<const Topology>(std::move(topology)), drape.positions},
                        .material = {.colour = linear_from_srgb(drape.garment->fabrics.front().colour),
                                     .roughness = 0.9F,
                                     .two_sided = true}};
        show({.drawables = {{0, std::move(surface), placed}}});
    };
}

/// Drapes all that a body wears and is stale, and `wanted` anew. Throws Error if one of those cannot be sewn.
void sew_on(Work& work, ObjectId body, const std::vector<ObjectId>& wanted) {
    const auto began = std::chrono::steady_clock::now();
    solve_stale(work);
    const Scene before = work.scene;
    const std::vector<const Object*> layers = garments_on(before, body);
    for (const Object* layer : layers) {
        const bool is_wanted = std::ranges::count(wanted, layer->id) > 0;
        const Progress share = work.context.progress.part(1.0 / static_cast<double>(layers.size()));
        if (!is_wanted && !is_stale(work.scene, layer->id)) {
            continue;
        }
        drape_garment(work.scene, layer->id, is_wanted, share, watcher_of(work, body));
        const SolvedGarment& solved = *work.scene.at(layer->id).solution<GarmentPart>();
        if (is_wanted && (!solved.worn || !solved.failure.empty())) {
            throw Error(fmt::format("'{}' cannot be sewn: {}", layer->name,
                                    solved.failure.empty()
                                        ? "none of its pieces has a place on the body: place and sew them in the "
                                          "pattern editor, or with set_piece and add_seam"
                                        : solved.failure));
        }
        warn_of_drape(work.scene.at(layer->id), work.report);
    }
    drape_stale(work);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    work.report.data = fit_of(work.scene, wanted);
    work.report.data["object"] = wanted.back();
    work.report.data["seconds"] = took.count();
}

struct Dress {
    Value body;
    NewGarment first;
    std::vector<NewGarment> more;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        NewGarment::fields(self.first, field);
        field(self.more, {.name = "more", .help = "Further garments, each a record of the same parameters but `body`"});
    }

    void run(Work& work) const {
        const ObjectId wearer = body_for(work.scene, body).id;
        std::vector<NewGarment> all{first};
        all.insert(all.end(), more.begin(), more.end());
        std::vector<ObjectId> added(all.size());
        std::ranges::transform(all, added.begin(), [&](const NewGarment& one) {
            if (one.garment.empty() && one.object.is_null()) {
                throw Error("name a garment to put on");
            }
            return one.add(work, wearer);
        });
        sew_on(work, wearer, added);
    }
};

struct AddGarment {
    Value body;
    NewGarment garment;

    static void fields(auto& self, auto&& field) {
        field(self.body, wearer_parameter);
        NewGarment::fields(self.garment, field);
    }

    void run(Work& work) const {
        const bool unworn = body == Value(0) || (body.is_null() && work.scene.all<BodyPart>().empty());
        work.report.data["object"] = garment.add(work, unworn ? 0 : body_for(work.scene, body).id);
    }
};

struct SetGarment {
    Value garment;
    Value body;
    GarmentChanges changes;

    static void fields(auto& self, auto&& field) {
        field(self.garment, {.name = "garment", .help = "Its name or id, or a list of them; the first if left out"});
        field(self.body, {.name = "body", .help = "The body that it moves to; 0 takes it off"});
        GarmentChanges::fields(self.changes, field);
    }

    void run(Work& work) const {
        solve_bodies(work);
        const Value chosen = garment.is_null() ? Value(garment_for(work.scene, garment).id) : garment;
        for (const ObjectId id : garments_for(work.scene, chosen)) {
            changes.apply_to(work.scene, id);
            const ObjectId wearer = body.is_null() || body == Value(0) ? 0 : body_for(work.scene, body).id;
            if (!body.is_null() && wearer != work.scene.at(id).as<GarmentPart>()->body) {
                put_on(work.scene, id, wearer);
            }
        }
    }
};

struct SewGarment {
    Value garment;

    static void fields(auto& self, auto&& field) { field(self.garment, garment_parameter); }

    void run(Work& work) const {
        const Object chosen = garment_for(work.scene, garment);
        if (chosen.as<GarmentPart>()->body == 0) {
            throw Error(fmt::format("'{}' is on no body", chosen.name));
        }
        sew_on(work, chosen.as<GarmentPart>()->body, {chosen.id});
    }
};

}  // namespace

std::vector<Operation> garment_operations() {
    return {
        define<Dress>({.name = "dress",
                       .title = "Dress",
                       .help = "Drafts or reads a garment, and places, sews and drapes it on a body. Fails if it "
                               "cannot be sewn. Reports `object`, `seconds`, and what `fit_report` does.",
                       .slow = true}),
        define<AddGarment>({.name = "add_garment",
                            .title = "Add garment",
                            .help = "Adds a garment whether or not it can be sewn; with none named, an empty "
                                    "pattern. Reports `object`."}),
        define<SetGarment>({.name = "set_garment",
                            .title = "Change garment",
                            .help = "Changes a garment's options, fabric, mesh or layer, or moves it to another "
                                    "body. The drape goes on from where it was."}),
        define<SewGarment>({.name = "sew_garment",
                            .title = "Sew anew",
                            .help = "Sews and drapes a garment again from its flat pieces. Reports as `dress` does.",
                            .slow = true})};
}

}  // namespace toile
