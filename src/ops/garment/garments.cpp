#include "garment/garments.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bodies.h"
#include "lookup.h"
#include "toile/core/text.h"
#include "toile/garment/geometry.h"
#include "toile/garment/sew.h"
#include "toile/scene/body_part.h"
#include "toile/scene/solve.h"

namespace toile {
namespace {

enum UsualLayer : Index { shoes_layer = 0, lower_layer = 10, vest_layer = 20, top_layer = 30, coat_layer = 40 };

/// A garment with nothing placed yet counts as reaching it.
bool reaches_chest(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    const SolvedBody& body = solved_body(scene.at(part.body));
    const Box skin = bounds(body.figure.surfaces.front().mesh.positions.to_vector());
    try {
        Pattern pattern = *pattern_of(scene, garment);
        if (const std::vector<std::string> sizes = sizes_of(pattern); sizes.size() > 1) {
            pattern = in_size(pattern, sizes.front());
        }
        const Drape drape = part.ready_made ? *part.ready_made : placed(pattern, {.body = body, .spacing = 0.05F});
        return drape.positions.empty() || bounds(drape.positions.to_vector()).max().y() > 0.73F * skin.max().y();
    } catch (const Error&) {
        return true;
    }
}

Index usual_layer(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    if (part.is_shoes()) {
        return shoes_layer;
    }
    const std::string names = lower_case(garment.name + " " + (part.design ? name_of(*part.design) : ""));
    const auto is_called = [&](std::initializer_list<const char*> words) {
        return std::ranges::any_of(words, [&](const char* word) { return names.find(word) != std::string::npos; });
    };
    if (part.body != 0 && !reaches_chest(scene, garment)) {
        return lower_layer;
    }
    if (is_called({"jacket", "coat", "blazer", "hoodie", "hoody"})) {
        return coat_layer;
    }
    return is_called({"tshirt", "t-shirt"}) && !is_called({"sweatshirt"}) ? vest_layer : top_layer;
}

}  // namespace

std::vector<ObjectId> garments_for(const Scene& scene, const Value& name_or_id) {
    std::vector<ObjectId> ids;
    if (name_or_id.is<Value::List>() && !name_or_id.list().empty()) {
        std::ranges::transform(name_or_id.list(), std::back_inserter(ids),
                               [&](const Value& one) { return garment_for(scene, one).id; });
    } else if (!name_or_id.is_null()) {
        const Object& object = object_for(scene, name_or_id);
        if (!object.as<GarmentPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a garment", object.name, object.kind()));
        }
        ids.push_back(object.id);
    } else {
        std::ranges::transform(scene.all<GarmentPart>(), std::back_inserter(ids), &Object::id);
    }
    if (ids.empty()) {
        throw Error("the scene has no garment");
    }
    return ids;
}

const Object& garment_for(const Scene& scene, const Value& name_or_id) {
    const auto is_shoes = [&](ObjectId id) { return scene.at(id).as<GarmentPart>()->is_shoes(); };
    return scene.at(std::ranges::min(garments_for(scene, name_or_id), {}, is_shoes));
}

ObjectId add_garment(Scene& scene, const std::string& name, GarmentPart part) {
    const ObjectId body = part.body;
    part.world = cloth_surroundings(scene);
    if (!part.is_shoes() && body != 0) {
        part.cut_for = dress_form(solved_body(scene.at(body)));
    } else if (part.design && !part.design->formulas.empty()) {
        part.cut_for = dress_form(solve_body(default_template(), {}));
    }
    const ObjectId id = scene.add({.name = name, .part = std::make_shared<const GarmentPart>(std::move(part))});
    const Index layer = usual_layer(scene, scene.at(id));
    edit_part<GarmentPart>(scene, id, [&](GarmentPart& added) { added.layer = layer; });
    return id;
}

void drape_stale(Work& work) {
    solve_stale(work);
    const Scene before = work.scene;
    work.scene = refreshed(before, work.context.progress);
    for (const Object* garment : work.scene.all<GarmentPart>()) {
        const SolvedGarment* was = before.at(garment->id).solution<GarmentPart>();
        const SolvedGarment& now = *garment->solution<GarmentPart>();
        const auto stamp_of = [](const SolvedGarment& solved) { return solved.worn ? solved.worn->stamp : ""; };
        if (was == nullptr || stamp_of(*was) != stamp_of(now) || was->failure != now.failure) {
            warn_of_drape(*garment, work.report);
        }
    }
}

void warn_of_drape(const Object& garment, Report& report) {
    const SolvedGarment& solved = *garment.solution<GarmentPart>();
    if (!solved.failure.empty()) {
        report.warnings.push_back(fmt::format("'{}' cannot be sewn: {}", garment.name, solved.failure));
    } else if (solved.worn) {
        for (const std::string& note : solved.worn->notes) {
            report.warnings.push_back(fmt::format("'{}': {}", garment.name, note));
        }
    }
}

}  // namespace toile
