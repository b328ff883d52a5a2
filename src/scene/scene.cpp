#include "toile/scene/scene.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "memory.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

Scene::Objects::const_iterator place_of(const Scene::Objects& objects, ObjectId id) {
    const auto place = std::ranges::lower_bound(objects, id, {}, [](const auto& object) { return object->id; });
    return place != objects.end() && (*place)->id == id ? place : objects.end();
}

std::string free_name(const Scene& scene, const std::string& wanted) {
    std::set<std::string_view> taken;
    for (const auto& object : scene.objects()) {
        taken.insert(object->name);
    }
    std::string name = wanted;
    for (int number = 2; taken.contains(name); ++number) {
        name = fmt::format("{} {}", wanted, number);
    }
    return name;
}

/// A depth-first walk that lists each object after all that it needs.
struct Ordering {
    const Scene& scene;
    std::optional<double> time;
    std::map<ObjectId, bool> finished;
    std::vector<const Object*> order;

    void visit(const Object& object) {
        const auto [state, first_visit] = finished.emplace(object.id, false);
        if (!first_visit) {
            if (!state->second) {
                throw Error(fmt::format("'{}' would depend on itself", object.name));
            }
            return;
        }
        if (const ObjectId parent = parent_at(object, time).object; parent != 0) {
            visit(scene.at(parent));
        }
        for (const ObjectId needed : object.part->dependencies()) {
            visit(scene.at(needed));
        }
        state->second = true;
        order.push_back(&object);
    }
};

}  // namespace

void Parent::validate() const {
    const int places = int(!joint.empty()) + int(!site.empty()) + int(point.has_value());
    if (places > (object == 0 ? 0 : 1)) {
        throw Error("a parent is one object, or one joint, site or point of it");
    }
}

void Object::validate() const {
    if (trimmed(name).empty()) {
        throw Error("an object needs a name");
    }
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
        throw Error("a name cannot hold line breaks, tabs or other control characters");
    }
    if (!(std::abs(transform.rotation.norm() - 1) < 1e-3F)) {
        throw Error("a rotation must be a quaternion of length 1");
    }
    if (!(transform.scale.minCoeff() > 0)) {
        throw Error("a scale must be above 0");
    }
    parent.validate();
}

Scene::Scene(SceneSettings scene_settings, std::vector<Object> objects, ObjectId next_id)
    : settings(std::move(scene_settings)), next_id_(next_id) {
    ObjectId last = 0;
    for (Object& object : objects) {
        if (object.id <= last || object.id >= next_id) {
            throw Error("the objects' ids are out of order");
        }
        last = object.id;
        objects_.push_back(std::make_shared<const Object>(std::move(object)));
    }
    verify();
}

const Object* Scene::find(ObjectId id) const {
    const auto place = place_of(objects_, id);
    return place == objects_.end() ? nullptr : place->get();
}

const Object* Scene::find(std::string_view name) const {
    const auto place = std::ranges::find_if(objects_, [&](const auto& object) { return object->name == name; });
    return place == objects_.end() ? nullptr : place->get();
}

const Object& Scene::at(ObjectId id) const {
    if (const Object* object = find(id)) {
        return *object;
    }
    throw Error(fmt::format("there is no object with the id {}", id));
}

std::vector<const Object*> Scene::in_order(std::optional<double> time) const {
    Ordering ordering{.scene = *this, .time = time};
    for (const auto& object : objects_) {
        ordering.visit(*object);
    }
    return std::move(ordering.order);
}

void Scene::verify() const {
    if (objects_.size() > max_objects) {
        throw Error(fmt::format("a scene holds at most {} objects", max_objects));
    }
    std::set<std::string_view> names;
    for (const Object* object : in_order()) {
        object->validate();
        object->part->check(*this);
        if (!names.insert(object->name).second) {
            throw Error(fmt::format("another object is already called '{}'", object->name));
        }
        // Only a change of parent can close a cycle, and it is then on the way up from that object.
        for (const ParentKey& key : animation_of(*object).parents) {
            Ordering{.scene = *this, .time = key.time}.visit(*object);
        }
    }
}

ObjectId Scene::add(Object object) {
    Scene edited = *this;
    object.id = edited.next_id_++;
    object.name = free_name(*this, object.name);
    edited.objects_.push_back(std::make_shared<const Object>(std::move(object)));
    edited.verify();
    *this = std::move(edited);
    return objects_.back()->id;
}

void Scene::replace(Object object) {
    replace_all({std::make_shared<const Object>(std::move(object))});
}

void Scene::replace_all(const Objects& objects) {
    Scene edited = *this;
    for (const auto& object : objects) {
        edited.objects_[place_of(objects_, at(object->id).id) - objects_.begin()] = object;
    }
    edited.verify();
    *this = std::move(edited);
}

void Scene::replace_part(ObjectId id, std::shared_ptr<const Part> part) {
    Object object = at(id);
    TOILE_ASSERT(&part->kind() == &object.part->kind());
    object.part = std::move(part);
    replace(std::move(object));
}

void Scene::remove(ObjectId id) {
    std::set<ObjectId> gone{at(id).id};
    for (const Object* object : in_order()) {
        if (std::ranges::any_of(object->part->dependencies(), [&](ObjectId other) { return gone.contains(other); })) {
            gone.insert(object->id);
        }
    }
    std::erase_if(objects_, [&](const auto& object) { return gone.contains(object->id); });
    for (auto& object : objects_) {
        Object orphan =
            with_parent_keys_renumbered(*object, [&](ObjectId other) { return gone.contains(other) ? 0 : other; });
        if (gone.contains(object->parent.object) || orphan.animation != object->animation) {
            orphan.parent = gone.contains(object->parent.object) ? Parent() : orphan.parent;
            object = std::make_shared<const Object>(std::move(orphan));
        }
    }
}

std::vector<ObjectId> Scene::merge(const Scene& other) {
    Scene edited = *this;
    std::map<ObjectId, ObjectId> new_ids{{0, 0}};
    for (const auto& object : other.objects_) {
        new_ids[object->id] = edited.next_id_++;
    }
    std::vector<ObjectId> added;
    for (const auto& original : other.objects_) {
        Object object = with_parent_keys_renumbered(*original, [&](ObjectId id) { return new_ids.at(id); });
        object.id = new_ids.at(object.id);
        object.name = free_name(edited, object.name);
        object.parent.object = new_ids.at(object.parent.object);
        // An object that is only remembered, and is gone, becomes 0.
        object.part = object.part->kind().renumbered(*object.part, [&](ObjectId id) { return new_ids[id]; });
        added.push_back(object.id);
        edited.objects_.push_back(std::make_shared<const Object>(std::move(object)));
    }
    edited.verify();
    *this = std::move(edited);
    return added;
}

MemoryBlocks memory_of(const Scene& scene) {
    MemoryBlocks blocks;
    for (const auto& object : scene.objects()) {
        blocks[object.get()] = sizeof(Object) + object->name.size();
        object->part->kind().count_memory(*object, blocks);
        count_shared(object->animation.get(), blocks);
    }
    return blocks;
}

}  // namespace toile
