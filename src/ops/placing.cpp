#include "placing.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/motion/key_edits.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

constexpr double length_tolerance = 1e-4;
constexpr double angle_tolerance = 1e-3;

bool has_keyed_place(const Animation& animation) {
    return !animation.parents.empty() ||
           std::ranges::any_of(animation.keys, [](const auto& entry) { return entry.first.starts_with("transform."); });
}

Numbers numbers_of(const Vec3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

/// The object's keys for a frame that is `new_from_old` of the one that they count in. `placed` is its transform there.
Animation keys_carried(const Object& object, const Affine& new_from_old, const Transform& placed) {
    Animation animation = animation_of(object);
    const auto refuse = [&](std::string_view cause) {
        throw Error(fmt::format("'{}' cannot change its parent and still move as it does: {}", object.name, cause));
    };
    const auto carry = [&](const std::string& path, const Numbers& stored, double tolerance, const NumberMap& map) {
        if (const auto found = animation.keys.find(path); found != animation.keys.end()) {
            std::optional<PropertyKeys> mapped = mapped_keys(*found->second, stored, map, tolerance);
            if (!mapped) {
                refuse(fmt::format("have the curves of {} hold beyond their ends first", path));
            }
            found->second = std::make_shared<const PropertyKeys>(std::move(*mapped));
        }
    };
    const Eigen::Affine3d exact = new_from_old.cast<double>();
    carry("transform.translation", numbers_of(object.transform.translation), length_tolerance,
          [&](const Numbers& place, const Numbers& /*near*/) {
              const Eigen::Vector3d moved = exact * Eigen::Vector3d(place.data());
              return Numbers{moved.x(), moved.y(), moved.z()};
          });
    const Vec3 growth = placed.scale.cwiseQuotient(object.transform.scale);
    carry("transform.scale", numbers_of(object.transform.scale), angle_tolerance,
          [&](const Numbers& scale, const Numbers& /*near*/) {
              return Numbers{scale[0] * growth.x(), scale[1] * growth.y(), scale[2] * growth.z()};
          });

    const Transform change = decomposed(new_from_old);
    const Mat3 even = change.scale.y() * change.rotation.toRotationMatrix();
    if (const auto turns = animation.keys.find("transform.rotation"); turns != animation.keys.end()) {
        if (!even.isApprox(new_from_old.linear(), 1e-3F)) {
            refuse("it has keys that turn it, and one of the two parents is stretched unevenly");
        }
        const Numbers kind(turns->second->channels.size());
        if (change.rotation.angularDistance(Quat::Identity()) > 1e-6F) {
            const Numbers stored = rotation_numbers(object.transform.rotation, kind);
            // An angle with no keys comes from the stored rotation, which may now be told by other angles.
            const double first = key_range({*turns}).value_or(std::pair(0.0, 0.0)).first;
            Numbers lacking = turns->second->at(first);
            std::ranges::transform(lacking, stored, lacking.begin(), [](double keyed, double otherwise) {
                return std::isnan(keyed) ? otherwise : std::numeric_limits<double>::quiet_NaN();
            });
            set_key(animation.keys, "transform.rotation", first, lacking);
            carry("transform.rotation", stored, angle_tolerance, [&](const Numbers& turn, const Numbers& near) {
                return rotation_numbers(change.rotation * rotation_from(turn), near.empty() ? turn : near);
            });
        }
    }

    for (ParentKey& key : animation.parents) {
        if (key.offset) {
            const Affine offset = key.offset->matrix() * new_from_old.inverse();
            key.offset = decomposed(offset);
            if (!key.offset->matrix().linear().isApprox(offset.linear(), 1e-3F)) {
                refuse("it has parent keys, and one of the two parents is stretched unevenly");
            }
        }
    }
    return animation;
}

}  // namespace

void check_parent(const Scene& scene, const Object& child, const Parent& parent) {
    parent.validate();
    if (const auto* canvas = child.as<CanvasPart>(); canvas != nullptr && canvas->host != 0) {
        throw Error(
            fmt::format("'{}' lies on '{}', and moves only with that", child.name, scene.at(canvas->host).name));
    }
    if (parent.point) {
        std::ignore = position_of(figure_of(scene.at(parent.object)).surfaces.front().mesh, *parent.point);
    }
    if (parent.joint.empty() && parent.site.empty()) {
        return;
    }
    const Object& holder = scene.at(parent.object);
    const auto skeleton = skeleton_of(holder) ? skeleton_of(holder) : figure_of(holder).skeleton;
    if (!parent.joint.empty()) {
        std::ignore = skeleton->joint(parent.joint);
    } else if (!skeleton->find_site(parent.site)) {
        std::vector<std::string> names;
        for (const Site& site : skeleton->sites) {
            names.push_back(site.name);
        }
        throw_unknown_name("site", parent.site, names);
    }
}

void reparent_in_place(Scene& scene, ObjectId id, const Parent& parent, std::optional<double> time) {
    const Object& before = scene.at(id);
    const bool keyed = has_keyed_place(animation_of(before));
    const Moment moment{scene, keyed ? time.value_or(0) : time};
    Object object = before;
    object.parent = parent;
    // This refuses a cycle before anything is asked of the new parent.
    Scene(scene).replace(object);
    const Affine new_from_old = moment.world_from_parent(parent).inverse() * moment.world_from_parent(before.parent);
    object.transform = decomposed(new_from_old * before.transform.matrix());
    // A joint may be mirrored, but an object may not.
    object.transform.scale = object.transform.scale.cwiseAbs();
    if (keyed) {
        object.animation = std::make_shared<const Animation>(keys_carried(before, new_from_old, object.transform));
    }
    scene.replace(std::move(object));
}

void remove_in_place(Scene& scene, ObjectId id) {
    Scene without = scene;
    without.remove(id);
    const Scene before = scene;
    for (const auto& object : without.objects()) {
        if (object->parent.object != before.at(object->id).parent.object) {
            reparent_in_place(scene, object->id, {});
        }
    }
    scene.remove(id);
}

}  // namespace toile
