#include "animation/mirrored_keys.h"

#include "toile/core/error.h"
#include "toile/motion/key_edits.h"
#include "toile/motion/stored_pose.h"
#include "toile/ops/keys.h"
#include "toile/rig/joint_angles.h"
#include "toile/rig/sides.h"

namespace toile {
namespace {

PropertyKeys mapped(const PropertyKeys& property, const NumberMap& map) {
    const Numbers none = property.channels.size() == 4 ? Numbers{0, 0, 0, 1} : Numbers(3);
    std::optional<PropertyKeys> result = mapped_keys(property, none, map, 1e-3);
    if (!result) {
        throw Error("these curves must hold beyond their ends to be pasted so");
    }
    return std::move(*result);
}

/// From its rest, and whatever its limits.
Quat turn_of(const Joint* joint, const Numbers& numbers) {
    if (joint == nullptr || numbers.size() == 4) {
        return rotation_from(numbers);
    }
    return joint->rest.rotation.conjugate() * joint_rotation(*joint, Eigen::Vector3d(numbers.data()).cast<float>());
}

Numbers numbers_of(const Joint* joint, const Quat& turned, const Numbers& near) {
    return joint == nullptr
               ? rotation_numbers(turned, near)
               : joint_numbers(*joint, {.rotation = joint->rest.rotation * turned}, JointPart::rotation, near);
}

/// `axes` takes the axis of a turn to that of its mirror image.
PropertyKeys mirrored_turns(const PropertyKeys& property, const Mat3& axes, const Joint* from, const Joint* to) {
    return mapped(property, [&](const Numbers& numbers, const Numbers& near) {
        Quat turned = turn_of(from, numbers);
        turned.vec() = axes * turned.vec();
        // A spin of several turns keeps them all.
        Numbers alike = numbers;
        Eigen::Map<Eigen::Vector3d>(alike.data()) = axes.cast<double>() * Eigen::Vector3d(numbers.data());
        return numbers_of(to, turned, near.empty() ? alike : near);
    });
}

PropertyKeys mirrored_moves(const PropertyKeys& property, const Mat3& axes) {
    return mapped(property, [&](const Numbers& numbers, const Numbers& /*near*/) {
        const Eigen::Vector3d moved = axes.cast<double>() * Eigen::Vector3d(numbers.data());
        return Numbers(moved.begin(), moved.end());
    });
}

/// What mirroring a pose does to each joint's move, and to the axis of its turn.
struct Reflections {
    std::vector<int> partners;
    std::vector<Mat3> moves;
    std::vector<Mat3> turns;

    explicit Reflections(const Skeleton& skeleton)
        : partners(partners_of(skeleton)), moves(partners.size()), turns(partners.size()) {
        for (int axis = 0; axis < 3; ++axis) {
            Pose pose = rest_pose(skeleton);
            for (Transform& joint : pose) {
                joint.translation += Vec3::Unit(axis);
                joint.rotation *= turn(1, Vec3::Unit(axis));
            }
            const Pose other = mirrored(pose, skeleton);
            for (std::size_t j = 0; j < pose.size(); ++j) {
                const Transform& rest = skeleton.joints[partners[j]].rest;
                moves[j].col(axis) = other[partners[j]].translation - rest.translation;
                turns[j].col(axis) = rotation_vector(rest.rotation.conjugate() * other[partners[j]].rotation);
            }
        }
    }
};

/// A turn's axis is mirrored, and then points the other way.
Mat3 for_turns(const Mat3& moves) {
    return std::copysign(1.0F, moves.determinant()) * moves.colwise().normalized();
}

std::pair<std::string, PropertyKeys> mirrored_joint(const std::string& path, const PropertyKeys& property,
                                                    const Skeleton& skeleton, const Reflections& reflections, int j) {
    const Joint& partner = skeleton.joints[reflections.partners[j]];
    const auto own = joint_of_path(path);
    if (!own) {
        return path.starts_with("pose.")
                   ? std::pair("pose." + partner.name,
                               mirrored_turns(property, for_turns(reflections.moves[j]), nullptr, nullptr))
                   : std::pair("shifts." + partner.name, mirrored_moves(property, reflections.moves[j]));
    }
    const std::string other = joint_path(partner.name, own->second);
    if (own->second == JointPart::rotation) {
        return {other, mirrored_turns(property, reflections.turns[j], &skeleton.joints[j], &partner)};
    }
    return {other, own->second == JointPart::scale ? property : mirrored_moves(property, reflections.moves[j])};
}

}  // namespace

Keys mirrored_keys(const Keys& keys, const Skeleton* skeleton) {
    const Skeleton none;
    const Skeleton& bones = skeleton == nullptr ? none : *skeleton;
    const Reflections reflections(bones);
    const Mat3 across = Vec3(-1, 1, 1).asDiagonal();
    Keys result;
    for (const auto& [path, property] : keys) {
        constexpr std::string_view morphs = "morphs.";
        const bool is_vector = property->channels.size() >= 3;
        std::pair changed(path, *property);
        if (const auto j = bones.find_joint(joint_keyed_by(path)); j && is_vector) {
            changed = mirrored_joint(path, *property, bones, reflections, *j);
        } else if (path.starts_with(morphs)) {
            const auto sided = sided_name(path.substr(morphs.size()));
            changed.first = sided ? std::string(morphs) + sided->other : path;
        } else if (bones.joints.empty() && is_vector && path == "transform.translation") {
            changed.second = mirrored_moves(*property, across);
        } else if (bones.joints.empty() && is_vector && path == "transform.rotation") {
            changed.second = mirrored_turns(*property, for_turns(across), nullptr, nullptr);
        }
        result[changed.first] = std::make_shared<const PropertyKeys>(std::move(changed.second));
    }
    return result;
}

PropertyKeys in_other_terms(const PropertyKeys& rotation, const Joint* joint) {
    const Numbers kind(rotation.channels.size() == 4 ? 3 : 4);
    return mapped(rotation, [&](const Numbers& numbers, const Numbers& near) {
        return numbers_of(joint, turn_of(joint, numbers), near.empty() ? kind : near);
    });
}

}  // namespace toile
