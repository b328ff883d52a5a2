#include "toile/scene/body_part.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "toile/motion/clip.h"
#include "toile/scene/motion_part.h"

namespace toile {

void BodyPart::validate() const {
    for (const auto& [joint, rotation] : pose) {
        if (!(std::abs(rotation.norm() - 1) < 1e-3F)) {
            throw Error(fmt::format("the turn of {} must be a quaternion of length 1", joint));
        }
    }
}

const Kind& BodyPart::kind() const {
    static const Kind body = make_kind<BodyPart>("body");
    return body;
}

Value BodyPart::solver_inputs() const {
    return to_value(spec);
}

std::shared_ptr<const void> BodyPart::solve(const Scene& /*scene*/, const Progress& /*progress*/) const {
    return std::make_shared<const SolvedBody>(solve_body(default_template(), spec));
}

void BodyPart::evaluate(const Placement& placement, Frame& frame) const {
    const Object& body = placement.object;
    if (!body.solved.solution) {
        return;
    }
    const Figure& figure = solved_body(body).figure;
    const Pose posed = body_pose(placement.scene, body, placement.time);
    const auto palette = std::make_shared<const std::vector<Affine>>(joint_palette(figure, posed));
    for (const Surface& surface : figure.surfaces) {
        frame.drawables.push_back({body.id, surface, placement.world_from_object, surface.weights ? palette : nullptr});
    }
    frame.skeletons.push_back(placement.posed(figure.skeleton, posed));
}

const SolvedBody& solved_body(const Object& body) {
    if (const SolvedBody* solved = body.solution<BodyPart>()) {
        return *solved;
    }
    throw Error(fmt::format("'{}' {}", body.name, body.as<BodyPart>() ? "has no shape yet" : "is not a body"));
}

Pose played_pose(const Scene& scene, const Object& body, std::optional<double> time) {
    const Object* motion = time ? playing_motion(scene, body.id) : nullptr;
    return motion ? sample(*motion->as<MotionPart>()->fitted(scene), *time) : solved_body(body).figure.bind_pose;
}

void add_posing(const Object& body, Pose& pose) {
    const Skeleton& skeleton = *solved_body(body).figure.skeleton;
    const auto& turns = body.as<BodyPart>()->pose;
    for (const auto& [name, rotation] : turns) {
        // A turn is kept for a joint that this H-Anim level lacks, and holds again at a level that has it.
        if (const auto joint = skeleton.find_joint(name)) {
            pose[*joint].rotation =
                within_limits(skeleton.joints[*joint], (rotation * pose[*joint].rotation).normalized());
        }
    }
    if (!turns.empty()) {
        drive_twists(skeleton, pose);
    }
}

Pose body_pose(const Scene& scene, const Object& body, std::optional<double> time) {
    Pose pose = played_pose(scene, body, time);
    add_posing(body, pose);
    return pose;
}

}  // namespace toile
