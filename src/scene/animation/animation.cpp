#include "toile/scene/animation.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile {

double Animation::end() const {
    const auto range = key_range(keys);
    return std::max({0.0, range ? range->second : 0, parents.empty() ? 0 : parents.back().time});
}

const ParentKey* Animation::parent_key_at(double time) const {
    const auto later = std::ranges::upper_bound(parents, time + same_moment, {}, &ParentKey::time);
    return later == parents.begin() ? nullptr : &*std::prev(later);
}

void Animation::set_parent(const ParentKey& key) {
    std::erase_if(parents, [&](const ParentKey& other) { return std::abs(other.time - key.time) <= same_moment; });
    parents.insert(std::ranges::upper_bound(parents, key.time, {}, &ParentKey::time), key);
}

void Animation::validate() const {
    validate_keys(keys);
    if (parents.size() > max_parent_keys) {
        throw Error(fmt::format("an object changes its parent at most {} times", max_parent_keys));
    }
    if (std::ranges::adjacent_find(parents, std::greater_equal(), &ParentKey::time) != parents.end()) {
        throw Error("the keys of an object's parent are out of order");
    }
    for (const ParentKey& key : parents) {
        key.parent.validate();
        if (std::isnan(key.time) || key.time < 0 || key.time > latest_key) {
            throw Error(fmt::format("a parent can be keyed from 0 to {:g} seconds", latest_key));
        }
    }
}

const Animation& animation_of(const Object& object) {
    static const Animation none;
    return object.animation ? *object.animation : none;
}

void set_animation(Scene& scene, ObjectId id, Animation animation) {
    animation.validate();
    Object object = scene.at(id);
    object.animation = animation.empty() ? nullptr : std::make_shared<const Animation>(std::move(animation));
    scene.replace(std::move(object));
}

Object with_parent_keys_renumbered(Object object, const std::function<ObjectId(ObjectId)>& new_id) {
    const auto changes = [&](const ParentKey& key) {
        return key.parent.object != 0 && new_id(key.parent.object) != key.parent.object;
    };
    if (std::ranges::any_of(animation_of(object).parents, changes)) {
        Animation animation = *object.animation;
        for (ParentKey& key : animation.parents) {
            if (changes(key)) {
                key.parent.object = new_id(key.parent.object);
                key = key.parent.object == 0 ? ParentKey{.time = key.time} : key;
            }
        }
        object.animation = std::make_shared<const Animation>(std::move(animation));
    }
    return object;
}

void rename_keys(Scene& scene, ObjectId id, std::string_view from, std::string_view to) {
    const Keys& keys = animation_of(scene.at(id)).keys;
    Keys kept;
    Keys moved;
    for (const auto& [path, property] : keys) {
        if (path.starts_with(from) && (path.size() == from.size() || path[from.size()] == '.')) {
            moved[std::string(to) + path.substr(from.size())] = property;
        } else {
            kept[path] = property;
        }
    }
    if (!moved.empty() && from != to) {
        moved.merge(kept);
        edit_animation(scene, id, [&](Animation& animation) { animation.keys = std::move(moved); });
    }
}

const Parent& parent_at(const Object& object, std::optional<double> time) {
    const ParentKey* key = time ? animation_of(object).parent_key_at(*time) : nullptr;
    return key == nullptr ? object.parent : key->parent;
}

}  // namespace toile
