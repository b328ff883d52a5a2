#include "cloth/cloths.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lookup.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "toile/ops/cloth.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

template <class P>
void surround(Scene& scene, const ClothSurroundings& surroundings) {
    for (const Scene before = scene; const Object* object : before.all<P>()) {
        if (object->as<P>()->world != surroundings) {
            edit_part<P>(scene, object->id, [&](P& part) { part.world = surroundings; });
        }
    }
}

}  // namespace

std::vector<ObjectId> cloths_for(const Scene& scene, const Value& name_or_id) {
    if (name_or_id.is<Value::List>() && !name_or_id.list().empty()) {
        std::vector<ObjectId> ids(name_or_id.list().size());
        std::ranges::transform(name_or_id.list(), ids.begin(),
                               [&](const Value& one) { return cloth_for(scene, one).id; });
        return ids;
    }
    if (!name_or_id.is_null()) {
        const Object& object = object_for(scene, name_or_id);
        if (!object.as<ClothPart>()) {
            throw Error(fmt::format("'{}' is a {}, not cloth", object.name, object.kind()));
        }
        return {object.id};
    }
    const std::vector<const Object*> cloths = scene.all<ClothPart>();
    if (cloths.empty()) {
        throw Error("the scene has no cloth");
    }
    std::vector<ObjectId> ids(cloths.size());
    std::ranges::transform(cloths, ids.begin(), &Object::id);
    return ids;
}

const Object& cloth_for(const Scene& scene, const Value& name_or_id) {
    return scene.at(cloths_for(scene, name_or_id).front());
}

Fabric fabric_for(const Value& given) {
    return given.is<Value::Record>() ? from_value<Fabric>(given) : find_fabric(given.text());
}

std::vector<Vec3> starting_positions(const Scene& scene, const Object& cloth) {
    const Affine placed = world_from_object(scene, cloth.id, cloth_surroundings(scene).placed_at);
    std::vector<Vec3> positions = cloth.as<ClothPart>()->positions().to_vector();
    std::ranges::transform(positions, positions.begin(), [&](const Vec3& at) -> Vec3 { return placed * at; });
    return positions;
}

void set_surroundings(Scene& scene, const ClothSurroundings& surroundings) {
    if (scene.all<GarmentPart>().empty()) {
        std::ignore = cloths_for(scene, {});
    }
    surround<ClothPart>(scene, surroundings);
    surround<GarmentPart>(scene, surroundings);
}

std::optional<double> placing_time(const Scene& scene, std::optional<double> time) {
    const auto plays = [](const Object* motion) { return motion->as<MotionPart>()->plays; };
    return std::ranges::any_of(scene.all<MotionPart>(), plays) ? time : std::nullopt;
}

Call shape_cloth_call(std::span<const ClothSpan> spans, std::span<const Vec3> positions, std::optional<double> time) {
    Value::List shapes;
    shapes.reserve(spans.size());
    for (const ClothSpan& span : spans) {
        // A list, since a script holds no binary arrays.
        Value::List points(span.count);
        std::ranges::transform(span.of(positions), points.begin(), to_value<Vec3>);
        shapes.emplace_back(Value::Record{{"cloth", span.object}, {"positions", std::move(points)}});
    }
    return {"shape_cloth", Value::Record{{"shapes", std::move(shapes)}, {"time", to_value(time)}}};
}

}  // namespace toile
