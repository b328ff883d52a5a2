#include "cloth/stamp.h"

#include <fmt/format.h>

#include <iterator>
#include <set>
#include <utility>

#include "cloth/simulated.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/rigged_part.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

/// Cloth, colliders and what cloth is pinned to, each with all that moves it.
std::set<ObjectId> objects_that_count(const Scene& scene) {
    std::set<ObjectId> ids;
    const auto add = [&](ObjectId id) { ids.merge(influences_on(scene, id)); };
    for (const Object* cloth : scene.all<ClothPart>()) {
        for (const ClothPin& pin : cloth->as<ClothPart>()->pins) {
            add(pin.object);
        }
    }
    for (const Object* simulated : simulated_objects(scene)) {
        add(simulated->id);
        add(frame_holder(*simulated));
    }
    for (const Object* collider : cloth_colliders(scene)) {
        add(collider->id);
    }
    return ids;
}

Value cloth_inputs(ClothPart part) {
    part.bake = nullptr;
    part.material.reset();
    part.world = {};
    part.fabric.name = part.fabric.source = "";
    part.fabric.colour.setZero();
    return part.kind().write(part);
}

Value figure_inputs(const Object& object) {
    const RiggedPart& part = *object.as<RiggedPart>();
    Figure figure = figure_of(object);
    // A body's eyes, teeth and hair are no colliders.
    figure.surfaces.resize(object.solved.solution ? 1 : figure.surfaces.size());
    for (Surface& surface : figure.surfaces) {
        surface.material = {};
        surface.colours = {};
    }
    return Value::List{to_value(figure), to_value(part.still_pose(object)), to_value(part.pose), to_value(part.morphs)};
}

}  // namespace

std::string bake_stamp(const Scene& scene) {
    const std::set<ObjectId> ids = objects_that_count(scene);
    const auto ordinal = [&](ObjectId id) {
        return ids.contains(id) ? static_cast<ObjectId>(1 + std::distance(ids.begin(), ids.find(id))) : 0;
    };
    ClothSurroundings around = cloth_surroundings(scene);
    around.ignored.clear();
    Value::List inputs{scene.settings.frame_rate, to_value(around)};
    for (const Object* collider : cloth_colliders(scene)) {
        inputs.emplace_back(ordinal(collider->id));
    }
    for (const ObjectId id : ids) {
        const Object& object = scene.at(id);
        inputs.emplace_back(std::to_string(motion_stamp(scene, id)));
        const Kind& kind = object.part->kind();
        if (object.as<ClothPart>()) {
            inputs.push_back(cloth_inputs(static_cast<const ClothPart&>(*kind.renumbered(*object.part, ordinal))));
        } else if (const SolvedGarment* garment = object.solution<GarmentPart>(); garment != nullptr && garment->worn) {
            inputs.emplace_back(garment->worn->stamp + garment->worn->input_stamp);
        } else if (const auto* prop = object.as<PropPart>()) {
            inputs.emplace_back(Value::List{to_value(prop->shape), to_value(prop->size)});
        } else if (object.as<RiggedPart>() && (object.solved.solution || kind.write_solution == nullptr)) {
            inputs.push_back(figure_inputs(object));
        } else {
            inputs.emplace_back(std::to_string(object.solved.stamp));
        }
    }
    return fmt::format("{:016x}", hash_of(Value(std::move(inputs))));
}

}  // namespace toile
