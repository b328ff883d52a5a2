#include "toile/scene/evaluate.h"

#include <cmath>
#include <map>
#include <set>

#include "toile/scene/canvas_part.h"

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

/// Nothing where the parent lacks the place, as a body does after a step down to a lower H-Anim level.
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

/// Hidden objects are evaluated too: their children may be visible.
struct Evaluation {
    Frame frame;
    std::map<ObjectId, Affine> world_from_object{{0, Affine::Identity()}};
    std::set<ObjectId> hidden;

    Evaluation(const Scene& scene, std::optional<double> time) {
        frame.time = time.value_or(0);
        for (const Object* object : scene.in_order()) {
            const Affine world_from_parent =
                frame_within(object->parent, frame).value_or(world_from_object.at(object->parent.object));
            const Affine placed = world_from_parent * object->transform.matrix();
            world_from_object.emplace(object->id, placed);
            object->part->evaluate({scene, *object, time, placed}, frame);
            const bool in_hidden_group =
                hidden.contains(object->parent.object) && scene.at(object->parent.object).as<GroupPart>();
            if (!object->visible || in_hidden_group ||
                std::ranges::any_of(object->part->dependencies(), [&](ObjectId id) { return hidden.contains(id); })) {
                hidden.insert(object->id);
            }
        }
    }
};

}  // namespace

PosedSkeleton Placement::posed(const std::shared_ptr<const Skeleton>& skeleton, const Pose& pose) const {
    std::vector<Affine> joints = joint_frames(*skeleton, pose);
    for (Affine& joint : joints) {
        joint = world_from_object * joint;
    }
    return {object.id, skeleton, std::move(joints)};
}

Frame evaluate(const Scene& scene, std::optional<double> time) {
    Evaluation evaluation(scene, time);
    const auto is_hidden = [&](const auto& item) { return evaluation.hidden.contains(item.object); };
    std::erase_if(evaluation.frame.drawables, is_hidden);
    std::erase_if(evaluation.frame.skeletons, is_hidden);
    std::erase_if(evaluation.frame.lines, is_hidden);
    std::erase_if(evaluation.frame.crowds, is_hidden);
    std::erase_if(evaluation.frame.canvases, is_hidden);
    // Only now is every host final: a baked garment presses on the skin beneath it.
    follow_hosts(scene, evaluation.frame);
    return std::move(evaluation.frame);
}

Affine world_from_object(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object& object = scene.at(id);
    return object.parent.object == 0 ? object.transform.matrix() : Evaluation(scene, time).world_from_object.at(id);
}

double duration(const Scene& scene) {
    double longest = 0;
    for (const auto& object : scene.objects()) {
        longest = std::max(longest, object->part->duration(scene));
    }
    return longest;
}

int last_frame(const Scene& scene) {
    // Files round their frame times, so a clip of whole frames may fall short of its last by a little.
    return static_cast<int>(std::min(std::floor(duration(scene) * scene.settings.frame_rate + 0.01), 1e9));
}

}  // namespace toile
