#include "toile/scene/evaluate.h"

#include <cmath>
#include <map>
#include <set>

#include "animation/holding.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"

namespace toile {
namespace {

/// Hidden objects are evaluated too: their children may be visible.
struct Evaluation {
    Frame frame;
    std::map<ObjectId, Affine> world_from_object{{0, Affine::Identity()}};
    std::set<ObjectId> hidden;

    Evaluation(const Scene& scene, std::optional<double> time) {
        frame.time = time.value_or(0);
        const Moment moment{scene, time};
        std::vector<Object> deformers;
        for (const Object* stored : scene.in_order(time)) {
            const Object object = object_at(scene, stored->id, time);
            const Parent& parent = parent_at(object, time);
            const Affine world_from_parent = frame_within(parent, frame).value_or(world_from_object.at(parent.object));
            const Affine placed = world_from_parent * parent_from_holder(moment, object) * object.transform.matrix();
            world_from_object.emplace(object.id, placed);
            object.part->evaluate({scene, object, time, placed}, frame);
            const bool in_hidden_group = hidden.contains(parent.object) && scene.at(parent.object).as<GroupPart>();
            if (!object.visible || in_hidden_group ||
                std::ranges::any_of(object.part->dependencies(), [&](ObjectId id) { return hidden.contains(id); })) {
                hidden.insert(object.id);
            } else if (object.part->stage() == Stage::deformed) {
                deformers.push_back(object);
            }
        }
        for (const Object& object : deformers) {
            object.part->deform({scene, object, time, world_from_object.at(object.id)}, frame);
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
    std::erase_if(evaluation.frame.lights, is_hidden);
    std::erase_if(evaluation.frame.cameras, is_hidden);
    // Only now is every host final: a baked garment presses on the skin beneath it.
    follow_hosts(scene, evaluation.frame);
    return std::move(evaluation.frame);
}

Affine world_from_object(const Scene& scene, ObjectId id, std::optional<double> time) {
    return Moment{scene, time}.world_from_object(id);
}

double duration(const Scene& scene) {
    if (scene.settings.length > 0) {
        return scene.settings.length;
    }
    double longest = 0;
    for (const auto& object : scene.objects()) {
        longest = std::max({longest, object->part->duration(scene), animation_of(*object).end()});
    }
    return longest;
}

int last_frame(const Scene& scene) {
    // Files round their frame times, so a clip of whole frames may fall short of its last by a little.
    return static_cast<int>(std::min(std::floor(duration(scene) * scene.settings.frame_rate + 0.01), 1e9));
}

}  // namespace toile
