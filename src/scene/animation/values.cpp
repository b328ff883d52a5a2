#include <fmt/format.h>

#include "clips/playing.h"
#include "keyable_fields.h"
#include "toile/core/text.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// Keys may take a scale to 0, which could not be undone for the object's children.
constexpr float least_scale = 1e-4F;

bool is_of_part(const PropertyValues::value_type& entry) {
    return entry.first != "visible" && !entry.first.starts_with("transform.") && !entry.first.starts_with("joints.");
}

void add_morphs(const Scene& scene, const Object& object, std::optional<double> time, std::vector<Keyable>& found) {
    MorphWeights weights = shown_morphs(scene, object, time);
    for (const Surface& surface : figure_of(object).surfaces) {
        for (const Morph& morph : surface.morphs ? std::span(*surface.morphs) : std::span<const Morph>()) {
            weights.try_emplace(morph.name, 0);
        }
    }
    std::erase_if(found, [](const Keyable& each) { return each.path.starts_with("morphs."); });
    for (const auto& [name, weight] : weights) {
        found.push_back({"morphs." + name, {.name = "morphs", .keyable = true}, Numeric::real, {weight}});
    }
}

void add_joints(const Skeleton& skeleton, const Pose& pose, const PropertyValues& values, std::vector<Keyable>& found) {
    constexpr std::array parts{
        std::pair(JointPart::rotation, FieldInfo{.name = "rotation", .quantity = Quantity::angle, .keyable = true}),
        std::pair(JointPart::translation,
                  FieldInfo{.name = "translation", .quantity = Quantity::length, .keyable = true}),
        std::pair(JointPart::scale, FieldInfo{.name = "scale", .keyable = true})};
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Joint& joint = skeleton.joints[j];
        for (const auto& [part, info] : std::span(parts).first(joint.drive ? 0 : parts.size())) {
            const std::string path = joint_path(joint.name, part);
            const auto keyed = values.find(path);
            found.push_back({path, info, part == JointPart::rotation ? Numeric::rotation : Numeric::real,
                             joint_numbers(joint, pose[j], part, keyed == values.end() ? Numbers() : keyed->second)});
        }
    }
}

}  // namespace

Quat keyable_fields::rotation_with(const Numbers& numbers, const Quat& otherwise) {
    return rotation_from(numbers, otherwise);
}

PropertyValues animated_values(const Scene& scene, const Object& object, std::optional<double> time) {
    return time ? values_over_tracks(scene, object, *time, values_at(animation_of(object).keys, *time))
                : PropertyValues();
}

Object with_values(Object object, const PropertyValues& values) {
    if (values.empty()) {
        return object;
    }
    keyable_fields::set(object, {}, {}, values);
    object.transform.scale = object.transform.scale.cwiseMax(least_scale);
    if (std::ranges::any_of(values, is_of_part)) {
        object.part = object.part->kind().with_values(*object.part, values);
    }
    return object;
}

Object object_at(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object& object = scene.at(id);
    return with_values(object, animated_values(scene, object, time));
}

std::vector<Keyable> stored_keyables(const Object& object) {
    std::vector<Keyable> found;
    keyable_fields::list(object, {}, {}, found);
    std::ranges::move(object.part->kind().keyables(*object.part), std::back_inserter(found));
    return found;
}

std::vector<Keyable> keyables(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object& object = scene.at(id);
    const PropertyValues values = animated_values(scene, object, time);
    std::vector<Keyable> found = stored_keyables(with_values(object, values));
    for (Keyable& each : found) {
        if (const auto keyed = values.find(each.path); keyed != values.end() && each.numeric == Numeric::rotation) {
            each.numbers = rotation_numbers(rotation_from(each.numbers), keyed->second);
        }
    }
    if (const auto skeleton = skeleton_of(object)) {
        if (object.as<RiggedPart>()) {
            add_morphs(scene, object, time, found);
        }
        add_joints(*skeleton, Moment{scene, time, Stage::played}.pose(object), values, found);
    }
    return found;
}

Keyable keyable(const Scene& scene, ObjectId id, std::string_view path, std::optional<double> time) {
    std::vector<Keyable> all = keyables(scene, id, time);
    if (const auto found = std::ranges::find(all, path, &Keyable::path); found != all.end()) {
        return std::move(*found);
    }
    // A figure stores no turn or shift for a joint until the user gives it one.
    const Object& object = scene.at(id);
    const auto skeleton = object.as<RiggedPart>() ? skeleton_of(object) : nullptr;
    if (skeleton && (path.starts_with("pose.") || path.starts_with("shifts."))) {
        std::ignore = skeleton->joint(path.substr(path.find('.') + 1));
        all = stored_keyables(with_values(object, {{std::string(path), {0, 0, 0}}}));
        return std::move(*std::ranges::find(all, path, &Keyable::path));
    }
    if (path.starts_with("spec.")) {
        throw Error(fmt::format("'{}' takes no keys: a body's shape is solved once, and not for each frame", path));
    }
    std::vector<std::string> paths(all.size());
    std::ranges::transform(all, paths.begin(), &Keyable::path);
    throw Error(fmt::format("'{}' has no property '{}' that takes keys; did you mean '{}'?", object.name, path,
                            nearest_name(path, paths)));
}

Scene stilled(const Scene& scene, std::optional<double> time) {
    const Moment moment{scene, time};
    Scene::Objects objects;
    for (const auto& given : scene.objects()) {
        Object object = object_at(scene, given->id, time);
        if (time && animation_of(*given).parent_key_at(*time) != nullptr) {
            object.parent = parent_at(*given, time);
            object.transform =
                decomposed(moment.world_from_parent(object.parent).inverse() * moment.world_from_object(given->id));
            object.transform.scale = object.transform.scale.cwiseAbs();
        }
        if (const auto* rigged = object.as<RiggedPart>()) {
            const auto unposed = rigged->copy();
            unposed->pose.clear();
            unposed->shifts.clear();
            object.part = unposed;
        }
        object.animation = nullptr;
        objects.push_back(std::make_shared<const Object>(std::move(object)));
    }
    Scene still = scene;
    still.replace_all(objects);
    for (const auto& object : objects) {
        if (object->part->moves() != 0 && still.find(object->id) != nullptr) {
            still.remove(object->id);
        }
    }
    return still;
}

}  // namespace toile
