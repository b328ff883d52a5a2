#include "toile/core/fields.h"
#include "toile/core/weak_cache.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

std::uint64_t keys_hash(const std::shared_ptr<const PropertyKeys>& keys) {
    static WeakCache<PropertyKeys, std::uint64_t> hashes;
    return hashes.get(keys, [&] { return hash_of(to_value(*keys)); });
}

/// Of all in a part that shapes a motion. The ids that it holds are all made one.
std::uint64_t part_hash(const Object& object) {
    const Part& part = *object.part;
    const auto* rigged = object.as<RiggedPart>();
    if (rigged == nullptr && part.moves() == 0 && !part.is_clip()) {
        return 0;
    }
    static WeakCache<Part, std::uint64_t> hashes;
    return hashes.get(object.part, [&] {
        if (rigged == nullptr) {
            return hash_of(
                part.kind().write(*part.kind().renumbered(part, [](ObjectId id) { return id == 0 ? 0 : 1; })));
        }
        // A body's skeleton is solved, and may be stale, so what it is solved from stands in for it.
        Value shape = part.solver_inputs();
        if (shape.is_null()) {
            shape = Value::List{to_value(figure_of(object).skeleton), to_value(rigged->still_pose(object))};
        }
        return hash_of(Value::List{shape, to_value(rigged->pose), to_value(rigged->shifts)});
    });
}

}  // namespace

std::set<ObjectId> influences_on(const Scene& scene, ObjectId id, Stage last) {
    std::set<ObjectId> found;
    for (std::vector<ObjectId> open{id}; !open.empty();) {
        const Object* object = scene.find(open.back());
        open.pop_back();
        if (object == nullptr || !found.insert(object->id).second) {
            continue;
        }
        open.push_back(object->parent.object);
        for (const ParentKey& key : animation_of(*object).parents) {
            open.push_back(key.parent.object);
        }
        std::ranges::copy(object->part->watches(), std::back_inserter(open));
        for (const auto& other : scene.objects()) {
            if (other->part->moves() == object->id && other->part->stage() <= last) {
                open.push_back(other->id);
            }
        }
    }
    return found;
}

bool is_animated(const Scene& scene, ObjectId id) {
    return std::ranges::any_of(influences_on(scene, id), [&](ObjectId influence) {
        const Object& object = scene.at(influence);
        const Animation& animation = animation_of(object);
        return !animation.keys.empty() || !animation.parents.empty() || object.part->moves() != 0 ||
               object.part->is_clip();
    });
}

std::uint64_t motion_stamp(const Scene& scene, ObjectId id, Stage last) {
    const std::set<ObjectId> ids = influences_on(scene, id, last);
    const auto ordinal = [&](ObjectId other) {
        return ids.contains(other) ? static_cast<ObjectId>(1 + std::distance(ids.begin(), ids.find(other))) : 0;
    };
    const auto held_by = [&](Parent parent) {
        parent.object = ordinal(parent.object);
        return to_value(parent);
    };
    Value::List inputs{ordinal(id)};
    for (const ObjectId each : ids) {
        const Object& object = scene.at(each);
        inputs.insert(inputs.end(), {held_by(object.parent), to_value(object.transform),
                                     std::to_string(part_hash(object)), ordinal(object.part->moves())});
        std::ranges::transform(object.part->watches(), std::back_inserter(inputs), ordinal);
        for (const auto& [path, keys] : animation_of(object).keys) {
            inputs.insert(inputs.end(), {path, std::to_string(keys_hash(keys))});
        }
        for (const ParentKey& key : animation_of(object).parents) {
            inputs.insert(inputs.end(), {key.time, held_by(key.parent), to_value(key.offset)});
        }
    }
    return hash_of(Value(std::move(inputs)));
}

}  // namespace toile
