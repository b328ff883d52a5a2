#include "toile/scene/camera_part.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

/// Nearer than this, in metres, an aim gives no direction.
constexpr float least_aim = 1e-3F;

std::optional<Vec3> aimed_at(const Placement& placement) {
    Parent aim = placement.object.as<AimedPart>()->aim;
    const Object* target = placement.scene.find(aim.object);
    if (target == nullptr) {
        return std::nullopt;
    }
    if (aim.joint.empty() && aim.site.empty() && !aim.point) {
        const auto skeleton = skeleton_of(*target);
        aim.joint = skeleton && !skeleton->joints.empty() ? skeleton->joints.front().name : "";
    }
    const Vec3 place = Moment{placement.scene, placement.time}.world_from_parent(aim).translation();
    return (place - placement.world_from_object.translation()).norm() > least_aim ? std::optional(place) : std::nullopt;
}

/// With only its eye, its target and its up.
Camera sight_of(const Placement& placement, float distance) {
    const Transform own = decomposed(placement.world_from_object);
    const std::optional<Vec3> target = aimed_at(placement);
    if (!target) {
        return {own.translation, own.translation - distance * (own.rotation * Vec3::UnitZ()),
                own.rotation * Vec3::UnitY()};
    }
    Camera level{own.translation, *target};
    const Mat3 axes = own.rotation.toRotationMatrix();
    // One that points straight up or down has no roll.
    const float roll = std::hypot(axes(1, 0), axes(1, 1)) > 1e-3F ? std::atan2(axes(1, 0), axes(1, 1)) : 0;
    level.up = level.world_from_view().linear() * (turn(roll, Vec3::UnitZ()) * Vec3::UnitY());
    return level;
}

Camera camera_of(const Placement& placement) {
    const CameraPart& part = *placement.object.as<CameraPart>();
    Camera camera = sight_of(placement, part.distance);
    camera.field_of_view = part.field_of_view;
    camera.orthographic = part.orthographic;
    return camera;
}

/// The time of the last key on a camera's flag, up to `time`; with none, before any key.
double films_since(const Object& camera, std::optional<double> time) {
    const Keys& keys = animation_of(camera).keys;
    const auto found = keys.find("films");
    if (!time || found == keys.end()) {
        return -latest_key;
    }
    const std::vector<Key>& flips = found->second->channels.front().keys;
    const auto later = std::ranges::upper_bound(flips, *time + same_moment, {}, &Key::time);
    return later == flips.begin() ? -latest_key : std::prev(later)->time;
}

}  // namespace

std::vector<ObjectId> AimedPart::watches() const {
    return aim.object == 0 ? std::vector<ObjectId>() : std::vector{aim.object};
}

void AimedPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    aim.object = aim.object == 0 ? 0 : new_id(aim.object);
    aim = aim.object == 0 ? Parent() : aim;
}

const Kind& CameraPart::kind() const {
    static const Kind camera = make_kind<CameraPart>("camera");
    return camera;
}

void CameraPart::evaluate(const Placement& placement, Frame& frame) const {
    frame.cameras.push_back({placement.object.id, camera_of(placement)});
    if (films && filming_camera(placement.scene, placement.time) == placement.object.id) {
        frame.camera = frame.cameras.back().camera;
    }
}

const Kind& LightPart::kind() const {
    static const Kind lamp = make_kind<LightPart>("light");
    return lamp;
}

void LightPart::evaluate(const Placement& placement, Frame& frame) const {
    frame.lights.push_back(
        {placement.object.id, std::make_shared<const Light>(light), sight_of(placement, 1).world_from_view()});
}

ObjectId filming_camera(const Scene& scene, std::optional<double> time) {
    ObjectId filming = 0;
    double latest = 0;
    for (const Object* camera : scene.all<CameraPart>()) {
        const double since = films_since(*camera, time);
        if ((filming == 0 || since > latest) && object_at(scene, camera->id, time).as<CameraPart>()->films) {
            filming = camera->id;
            latest = since;
        }
    }
    return filming;
}

Camera camera_at(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object object = object_at(scene, id, time);
    if (!object.as<CameraPart>()) {
        throw Error(fmt::format("'{}' is a {}, not a camera", object.name, object.kind()));
    }
    return camera_of({scene, object, time, Moment{scene, time}.world_from_object(id)});
}

Affine aimed_frame(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object& object = scene.at(id);
    TOILE_ASSERT(object.as<AimedPart>() != nullptr);
    return sight_of({scene, object, time, Moment{scene, time}.world_from_object(id)}, 1).world_from_view();
}

}  // namespace toile
