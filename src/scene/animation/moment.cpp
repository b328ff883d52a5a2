#include "toile/scene/moment.h"

#include <fmt/format.h>

#include "animation/holding.h"
#include "clips/playing.h"
#include "toile/core/error.h"
#include "toile/motion/clip.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/reaching_part.h"

namespace toile {
namespace {

template <class Item>
const Item* first_of(const std::vector<Item>& items, ObjectId object) {
    const auto found = std::ranges::find(items, object, &Item::object);
    return found == items.end() ? nullptr : &*found;
}

/// The point moves with the skin, and turns with the joint that has most hold on it.
Affine frame_on_surface(const Drawable& drawable, const SurfacePoint& point) {
    const Surface& surface = drawable.surface;
    const Deformation& deformation = drawable.deformation;
    const Index corner = nearest_corner(*surface.mesh.topology, point);
    const Vec3 position = position_of(surface.mesh, point) + vertex_offset(deformation, corner);
    Affine frame(Eigen::Translation3f{vertex_matrix(surface, deformation, corner) * position});
    if (deformation.palette && surface.weights) {
        frame.linear() = (*deformation.palette)[(*surface.weights)[corner].joints[0]].linear();
    }
    return drawable.world_from_model * frame;
}

/// A capture's zero pose may be no standing figure at all, so its first frame stands in for a bind pose.
Pose own_pose(const Moment& moment, const Object& object, const MotionPart& motion) {
    Pose pose = sample(*motion.source, motion.plays ? moment.time.value_or(0) : 0);
    play_tracks(moment.scene, object.id, moment.time.value_or(0), pose);
    apply_joint_values(animated_values(moment.scene, object, moment.time.value_or(0)), *motion.source->skeleton, pose);
    add_following(moment, object, pose);
    return pose;
}

}  // namespace

std::optional<Affine> frame_within(const Parent& parent, const Frame& frame) {
    if (const PosedSkeleton* posed = first_of(frame.skeletons, parent.object)) {
        if (const auto joint = posed->skeleton->find_joint(parent.joint); joint && !parent.joint.empty()) {
            return posed->world_from_joint[*joint];
        }
        if (const auto index = posed->skeleton->find_site(parent.site); index && !parent.site.empty()) {
            const Site& site = posed->skeleton->sites[*index];
            return posed->world_from_joint[site.joint] * Eigen::Translation3f(site.offset);
        }
    }
    const Drawable* drawable = first_of(frame.drawables, parent.object);
    if (drawable != nullptr && parent.point && parent.point->face < drawable->surface.mesh.topology->face_count()) {
        return frame_on_surface(*drawable, *parent.point);
    }
    return std::nullopt;
}

Affine parent_from_holder(const Moment& moment, const Object& object) {
    const ParentKey* key = moment.time ? animation_of(object).parent_key_at(*moment.time) : nullptr;
    if (key == nullptr || key->offset) {
        return key == nullptr ? Affine::Identity() : key->offset->matrix();
    }
    // Asking just before the key, each such question leads only to earlier ones.
    const Moment before{moment.scene, key->time - 1.01 * same_moment, moment.last};
    return before.world_from_parent(key->parent).inverse() * before.world_from_holder(object.id);
}

std::shared_ptr<const Skeleton> skeleton_of(const Object& object) {
    if (const auto* motion = object.as<MotionPart>()) {
        return motion->body == 0 ? motion->source->skeleton : nullptr;
    }
    const bool has_figure = object.as<RiggedPart>() && (object.solved.solution || !object.as<BodyPart>());
    return has_figure ? figure_of(object).skeleton : nullptr;
}

Affine Moment::world_from_object(ObjectId id) const {
    return world_from_holder(id) * object_at(scene, id, time).transform.matrix();
}

Affine Moment::world_from_holder(ObjectId id) const {
    const Object& object = scene.at(id);
    return world_from_parent(parent_at(object, time)) * parent_from_holder(*this, object);
}

Affine Moment::world_from_parent(const Parent& parent) const {
    if (parent.object == 0) {
        return Affine::Identity();
    }
    const Object& object = scene.at(parent.object);
    Affine placed = world_from_object(parent.object);
    const bool names_place = !parent.joint.empty() || !parent.site.empty() || parent.point;
    const auto bones = names_place ? skeleton_of(object) : nullptr;
    if (!bones) {
        return placed;
    }
    const Pose posed = pose(object);
    Frame frame{.skeletons = {Placement{scene, object, time, placed}.posed(bones, posed)}};
    if (parent.point && object.as<RiggedPart>()) {
        Figure figure = figure_of(object);
        figure.surfaces.resize(std::min<std::size_t>(figure.surfaces.size(), 1));
        for (Deformation& moved : deformations(figure, posed, shown_morphs(scene, object, time))) {
            frame.drawables.push_back({object.id, figure.surfaces.front(), placed, std::move(moved)});
        }
    }
    return frame_within(parent, frame).value_or(placed);
}

Pose Moment::pose(const Object& figure) const {
    if (const auto* motion = figure.as<MotionPart>(); motion != nullptr && motion->body == 0) {
        return own_pose(*this, figure, *motion);
    }
    Pose pose = played_pose(scene, figure, time);
    if (last >= Stage::posed) {
        add_posing(with_values(figure, animated_values(scene, figure, time)), pose);
    }
    if (last >= Stage::reached) {
        add_reaching(*this, figure, pose);
    }
    add_following(*this, figure, pose);
    return pose;
}

PosedSkeleton Moment::skeleton(const Object& figure) const {
    const Pose posed = pose(figure);
    return Placement{scene, figure, time, world_from_object(figure.id)}.posed(skeleton_of(figure), posed);
}

}  // namespace toile
