#include "toile/scene/solve.h"

#include <algorithm>

#include "toile/scene/garment_part.h"

namespace toile {
namespace {

/// Ids are left out, so that a result stays good when its object is merged into another scene.
std::uint64_t input_stamp(const Scene& scene, const Object& object) {
    Value::List inputs{std::string(object.kind()), object.part->solver_inputs()};
    if (Value more = object.part->scene_inputs(scene); !more.is_null()) {
        inputs.push_back(std::move(more));
    }
    for (const ObjectId needed : object.part->dependencies()) {
        inputs.emplace_back(std::to_string(input_stamp(scene, scene.at(needed))));
    }
    // A garment is solved over those beneath it, and yet outlives them. The topmost's stamp covers the others.
    if (const auto beneath = garments_beneath(scene, object); !beneath.empty()) {
        inputs.emplace_back(std::to_string(input_stamp(scene, *beneath.back())));
    }
    return hash_of(Value(std::move(inputs)));
}

void store(Scene& scene, ObjectId id, Solved solved) {
    Object object = scene.at(id);
    object.solved = std::move(solved);
    scene.replace(std::move(object));
}

std::vector<ObjectId> stale_objects(const Scene& scene) {
    std::vector<ObjectId> stale;
    for (const Object* object : scene.in_order()) {
        if (is_stale(scene, object->id)) {
            stale.push_back(object->id);
        }
    }
    // Nothing depends on a garment, so they can come last, from the skin outwards.
    std::ranges::stable_sort(stale, {}, [&](ObjectId id) {
        const auto* garment = scene.at(id).as<GarmentPart>();
        return garment == nullptr ? std::tuple(scene.at(id).part->stage(), 0U, 0U)
                                  : std::tuple(Stage::deformed, garment->layer, id);
    });
    return stale;
}

Scene with_solved(Scene scene, const std::vector<ObjectId>& stale, Progress progress) {
    const auto is_slow = [&](ObjectId id) { return scene.at(id).part->solves_slowly(); };
    const auto slow = static_cast<double>(std::ranges::count_if(stale, is_slow));
    for (const ObjectId id : stale) {
        const Progress share = progress.part(is_slow(id) ? 1 / slow : 0);
        share.check();
        const Object& object = scene.at(id);
        store(scene, id, {object.part->solve(scene, share), input_stamp(scene, object)});
        share.report(1);
    }
    return scene;
}

}  // namespace

bool is_stale(const Scene& scene, ObjectId id) {
    const Object& object = scene.at(id);
    return object.part->kind().write_solution != nullptr &&
           (!object.solved.solution || object.solved.stamp != input_stamp(scene, object));
}

bool any_stale(const Scene& scene) {
    return !stale_objects(scene).empty();
}

bool has_inputs_of(const Scene& scene, const Scene& earlier) {
    return std::ranges::all_of(stale_objects(earlier), [&](ObjectId id) {
        return scene.find(id) != nullptr && input_stamp(scene, scene.at(id)) == input_stamp(earlier, earlier.at(id));
    });
}

Scene refreshed(Scene scene, Progress progress) {
    const std::vector<ObjectId> stale = stale_objects(scene);
    return with_solved(std::move(scene), stale, std::move(progress));
}

Scene refreshed(Scene scene, const std::function<bool(const Object&)>& wanted, Progress progress) {
    std::vector<ObjectId> stale;
    for (const Object* object : scene.in_order()) {
        if (wanted(*object) && is_stale(scene, object->id)) {
            stale.push_back(object->id);
        }
    }
    return with_solved(std::move(scene), stale, std::move(progress));
}

Scene with_results_of(Scene scene, const Scene& solved) {
    for (const ObjectId id : stale_objects(scene)) {
        const Object* other = solved.find(id);
        if (other != nullptr && other->solved.solution && other->solved.stamp == input_stamp(scene, scene.at(id))) {
            store(scene, id, other->solved);
        }
    }
    return scene;
}

Scene with_same_results(Scene edited, const Scene& before) {
    for (const ObjectId id : stale_objects(edited)) {
        if (!is_stale(before, id)) {
            store(edited, id, {before.at(id).solved.solution, input_stamp(edited, edited.at(id))});
        }
    }
    return edited;
}

}  // namespace toile
