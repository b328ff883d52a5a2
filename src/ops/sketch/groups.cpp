#include "sketch/groups.h"

#include <fmt/format.h>

#include <set>

#include "placing.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

std::string without_number(const std::string& name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    const bool numbered = last != std::string::npos && last > 0 && last + 1 < name.size() && name[last] == ' ';
    return numbered ? name.substr(0, last) : name;
}

}  // namespace

std::vector<ObjectId> children_of(const Scene& scene, ObjectId parent) {
    std::vector<ObjectId> children;
    for (const auto& object : scene.objects()) {
        if (object->parent.object == parent) {
            children.push_back(object->id);
        }
    }
    return children;
}

std::optional<Parent> common_parent(const Scene& scene, std::span<const ObjectId> objects) {
    const Parent& first = scene.at(objects.front()).parent;
    const auto shares_it = [&](ObjectId id) { return to_value(scene.at(id).parent) == to_value(first); };
    return std::ranges::all_of(objects, shares_it) ? std::optional(first) : std::nullopt;
}

bool stands_alone(const Object& object) {
    return object.as<GroupPart>() || (object.as<CanvasPart>() && object.as<CanvasPart>()->host == 0);
}

Scene assembly_at(const Scene& scene, const Object& root) {
    if (const auto* canvas = root.as<CanvasPart>(); canvas != nullptr && canvas->host != 0) {
        throw Error(fmt::format("'{}' lies on '{}', and cannot stand apart from it: copy its strokes instead",
                                root.name, scene.at(canvas->host).name));
    }
    if (!stands_alone(root)) {
        throw Error(fmt::format("'{}' is a {}, not a canvas or a group", root.name, root.kind()));
    }
    std::set<ObjectId> kept{root.id};
    for (const Object* object : scene.in_order()) {
        if (stands_alone(*object) && kept.contains(object->parent.object)) {
            kept.insert(object->id);
        }
    }
    std::vector<Object> objects;
    for (const ObjectId id : kept) {
        objects.push_back(with_parent_keys_renumbered(
            scene.at(id), [&](ObjectId other) { return kept.contains(other) ? other : 0; }));
        if (id == root.id) {
            objects.back().parent = {};
        }
    }
    return {scene.settings, std::move(objects), scene.next_id()};
}

std::string free_group_name(const Scene& scene, const std::string& wanted) {
    const bool lettered =
        wanted.size() > 2 && wanted[wanted.size() - 2] == ' ' && wanted.back() >= 'A' && wanted.back() <= 'Z';
    const std::string stem = wanted.substr(0, wanted.size() - (lettered ? 2 : 0));
    std::string name = wanted;
    for (int count = 1; scene.find(name) != nullptr; ++count) {
        name = fmt::format("{} {}{}", stem, static_cast<char>('A' + count % 26),
                           count < 26 ? "" : std::to_string(count / 26 + 1));
    }
    return name;
}

std::string member_name(const std::string& group, const std::string& own) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    return group + (is_digit(group.back()) && is_digit(own.front()) ? "." : " ") + own;
}

ObjectId add_copy(Scene& scene, const Scene& assembly, const std::string& name) {
    if (scene.find(name) != nullptr) {
        throw Error(fmt::format("another object is already called '{}'", name));
    }
    std::set<std::string> taken;
    for (const auto& object : scene.objects()) {
        taken.insert(object->name);
    }
    const auto take = [&](std::string wanted) {
        const std::string stem = without_number(wanted);
        for (int number = 2; !taken.insert(wanted).second; ++number) {
            wanted = fmt::format("{} {}", stem, number);
        }
        return wanted;
    };
    const Object& root = assembly.at(children_of(assembly, 0).front());
    const std::string own = root.as<GroupPart>() ? free_group_name(scene, root.name) : root.name;
    const std::string called = take(name.empty() ? own : name);
    std::vector<Object> renamed;
    for (const auto& object : assembly.objects()) {
        std::string& each = renamed.emplace_back(*object).name;
        const bool after_root = each.starts_with(root.name + " ") || each.starts_with(root.name + ".");
        const std::string rest = after_root ? each.substr(root.name.size() + 1) : "";
        each = object->id == root.id ? called : take(rest.empty() ? each : member_name(called, rest));
    }
    scene.merge({assembly.settings, std::move(renamed), assembly.next_id()});
    return scene.find(called)->id;
}

ObjectId add_group(Scene& scene, const std::string& name, std::span<const ObjectId> members,
                   std::optional<double> time) {
    Vec3 middle = Vec3::Zero();
    for (const ObjectId member : members) {
        middle += world_from_object(scene, member, time).translation() / static_cast<float>(members.size());
    }
    const Parent parent = common_parent(scene, members).value_or(Parent());
    const ObjectId group =
        scene.add({.name = name, .transform = {.translation = middle}, .part = std::make_shared<GroupPart>()});
    if (parent.object != 0) {
        reparent_in_place(scene, group, parent, time);
    }
    for (const ObjectId member : members) {
        reparent_in_place(scene, member, {.object = group}, time);
    }
    return group;
}

void remove_with_members(Scene& scene, ObjectId id) {
    std::vector<ObjectId> doomed{id};
    for (std::size_t next = 0; next < doomed.size(); ++next) {
        if (scene.at(doomed[next]).as<GroupPart>()) {
            std::ranges::copy(children_of(scene, doomed[next]), std::back_inserter(doomed));
        }
    }
    std::ranges::reverse(doomed);
    for (const ObjectId each : doomed) {
        // It may have gone with something that it depends on.
        if (scene.find(each) != nullptr) {
            remove_in_place(scene, each);
        }
    }
}

}  // namespace toile
