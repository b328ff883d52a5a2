#include "placing.h"

#include "toile/rig/transforms.h"
#include "toile/scene/moment.h"

namespace toile {

void reparent_in_place(Scene& scene, ObjectId id, const Parent& parent, std::optional<double> time) {
    Object object = scene.at(id);
    const Moment moment{scene, time};
    const Affine placed = moment.world_from_parent(object.parent) * object.transform.matrix();
    object.parent = parent;
    // This refuses a cycle before anything is asked of the new parent.
    Scene(scene).replace(object);
    object.transform = decomposed(moment.world_from_parent(parent).inverse() * placed);
    // A joint may be mirrored, but an object may not.
    object.transform.scale = object.transform.scale.cwiseAbs();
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
