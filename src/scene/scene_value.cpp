#include <fmt/format.h>

#include <charconv>

#include "toile/core/fields.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

struct StoredObject {
    ObjectId id = 0;
    std::string kind;
    Object object;
    Value part;
    std::string stamp;  ///< in hexadecimal: JSON's numbers do not hold 64 bits
    Value solution;

    static void fields(auto& self, auto&& field) {
        field(self.id, {.name = "id", .required = true});
        field(self.kind, {.name = "kind", .required = true});
        Object::fields(self.object, field);
        field(self.object.animation, {.name = "animation"});
        field(self.part, {.name = "part", .required = true});
        field(self.stamp, {.name = "stamp"});
        field(self.solution, {.name = "solution"});
    }
};

struct StoredScene {
    SceneSettings settings;
    ObjectId next_id = 1;
    std::vector<StoredObject> objects;

    static void fields(auto& self, auto&& field) {
        SceneSettings::fields(self.settings, field);
        field(self.next_id, {.name = "next_id", .minimum = 1, .maximum = 1e9, .required = true});
        field(self.objects, {.name = "objects", .required = true});
    }
};

Object restored(const StoredObject& stored) {
    const Kind& kind = kind_named(stored.kind);
    Object object = stored.object;
    object.id = stored.id;
    object.part = kind.read(stored.part);
    if (kind.read_solution != nullptr && !stored.solution.is_null()) {
        object.solved.solution = kind.read_solution(stored.solution);
        // A stamp that cannot be read stays 0, which marks the result as stale.
        std::from_chars(stored.stamp.data(), stored.stamp.data() + stored.stamp.size(), object.solved.stamp, 16);
    }
    return object;
}

}  // namespace

Value scene_to_value(const Scene& scene) {
    StoredScene stored{.settings = scene.settings, .next_id = scene.next_id()};
    for (const auto& object : scene.objects()) {
        const Kind& kind = object->part->kind();
        stored.objects.push_back(
            {.id = object->id, .kind = std::string(kind.name), .object = *object, .part = kind.write(*object->part)});
        if (object->solved.solution) {
            stored.objects.back().stamp = fmt::format("{:016x}", object->solved.stamp);
            stored.objects.back().solution = kind.write_solution(object->solved.solution.get());
        }
    }
    return to_value(stored);
}

Scene scene_from_value(const Value& value) {
    const auto stored = from_value<StoredScene>(value);
    std::vector<Object> objects;
    for (const StoredObject& object : stored.objects) {
        try {
            objects.push_back(restored(object));
        } catch (const Error& error) {
            throw Error(fmt::format("'{}': {}", object.object.name, error.cause()));
        }
    }
    return {stored.settings, std::move(objects), stored.next_id};
}

}  // namespace toile
