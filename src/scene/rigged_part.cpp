#include "toile/scene/rigged_part.h"

#include <fmt/format.h>

#include "clips/playing.h"
#include "toile/core/error.h"
#include "toile/motion/clip.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

const RiggedPart& rigged(const Object& object) {
    if (const auto* part = object.as<RiggedPart>()) {
        return *part;
    }
    throw Error(fmt::format("'{}' is a {}, not a body or a character", object.name, object.kind()));
}

}  // namespace

void RiggedPart::validate() const {
    for (const auto& [joint, rotation] : pose) {
        if (!(std::abs(rotation.norm() - 1) < 1e-3F)) {
            throw Error(fmt::format("the turn of {} must be a quaternion of length 1", joint));
        }
    }
}

void RiggedPart::evaluate(const Placement& placement, Frame& frame) const {
    const Object& object = placement.object;
    if (object.as<BodyPart>() && !object.solved.solution) {
        return;
    }
    Figure figure = figure_of(object);
    const Object& stored = placement.scene.at(object.id);
    const Pose posed = shown_pose(placement.scene, stored, placement.time);
    std::vector<Deformation> moved = deformations(figure, posed, shown_morphs(placement.scene, stored, placement.time));
    for (std::size_t s = 0; s < moved.size(); ++s) {
        frame.drawables.push_back(
            {object.id, std::move(figure.surfaces[s]), placement.world_from_object, std::move(moved[s])});
    }
    frame.skeletons.push_back(placement.posed(figure.skeleton, posed));
}

Figure figure_of(const Object& object) {
    return rigged(object).edited_figure(object);
}

void set_figure(Scene& scene, ObjectId id, Figure figure) {
    const Object& object = scene.at(id);
    auto part = rigged(object).copy();
    part->keep_figure(object, std::move(figure));
    scene.replace_part(id, std::move(part));
}

Pose played_pose(const Scene& scene, const Object& object, std::optional<double> time) {
    const Object* motion = time ? playing_motion(scene, object.id) : nullptr;
    Pose pose =
        motion == nullptr ? rigged(object).still_pose(object) : sample(*motion->as<MotionPart>()->fitted(scene), *time);
    const auto skeleton = figure_of(object).skeleton;
    const bool tracked = time && play_tracks(scene, object.id, *time, pose);
    const bool keyed = apply_joint_values(animated_values(scene, object, time), *skeleton, pose);
    // A body's clips are made with its driven joints. A character's know nothing of them.
    if (tracked || keyed || (motion != nullptr && !object.as<BodyPart>())) {
        drive_joints(*skeleton, pose);
    }
    return pose;
}

void add_posing(const Object& object, Pose& pose) {
    const auto& turns = rigged(object).pose;
    const auto& shifts = rigged(object).shifts;
    if (turns.empty() && shifts.empty()) {
        return;
    }
    const auto skeleton = figure_of(object).skeleton;
    for (const auto& [name, shift] : shifts) {
        if (const auto joint = skeleton->find_joint(name)) {
            pose[*joint].translation += shift;
        }
    }
    for (const auto& [name, rotation] : turns) {
        // A turn is kept for a joint that this H-Anim level lacks, and holds again at a level that has it.
        if (const auto joint = skeleton->find_joint(name)) {
            pose[*joint].rotation =
                within_limits(skeleton->joints[*joint], (rotation * pose[*joint].rotation).normalized());
        }
    }
    drive_joints(*skeleton, pose);
}

Pose shown_pose(const Scene& scene, const Object& object, std::optional<double> time) {
    return Moment{scene, time}.pose(object);
}

MorphWeights shown_morphs(const Scene& scene, const Object& object, std::optional<double> time) {
    MorphWeights weights = rigged(object).morphs;
    const Object* motion = time ? playing_motion(scene, object.id) : nullptr;
    if (motion != nullptr && motion->as<MotionPart>()->by_name) {
        sample_morphs(*motion->as<MotionPart>()->source, *time, weights);
    }
    for (const auto& [path, numbers] : animated_values(scene, object, time)) {
        if (constexpr std::string_view start = "morphs."; path.starts_with(start) && !std::isnan(numbers.front())) {
            weights[path.substr(start.size())] = static_cast<float>(numbers.front());
        }
    }
    return weights;
}

}  // namespace toile
