#include "toile/skin/bind.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bind/flesh.h"
#include "bind/following.h"
#include "toile/core/error.h"
#include "toile/skin/rigging.h"

namespace toile {
namespace {

using bind::Bones;
using bind::Holds;
using bind::Solid;

std::vector<Holds> by_distance(const Solid& solid, const Bones& bones, const Progress& progress) {
    std::vector<Holds> holds(solid.graph->size());
    bind::for_each_index(holds.size(), progress, [&](Index node) {
        Holds& own = holds[node];
        for (const bind::Bone& bone : bones.all) {
            const float distance = (bone.nearest(solid.place(node)) - solid.place(node)).norm() / solid.size;
            if (own.empty() || own.back().first != bone.joint) {
                own.emplace_back(bone.joint, 0);
            }
            own.back().second = std::max(own.back().second, std::pow(std::clamp(distance, 1e-4F, 1e4F), -4.0F));
        }
        const float most = std::ranges::max(own, {}, &Holds::value_type::second).second;
        std::erase_if(own, [&](const auto& hold) { return hold.second < 1e-3F * most; });
        own.shrink_to_fit();
    });
    return holds;
}

/// The part of a solid whose nodes have weights.
Solid weighted_part(const Solid& solid, const std::vector<Holds>& holds) {
    std::vector<Triangle> triangles = solid.triangles;
    std::erase_if(triangles, [&](const Triangle& triangle) {
        return std::ranges::any_of(triangle, [&](Index node) { return holds[node].empty(); });
    });
    return triangles.size() == solid.triangles.size() ? solid : Solid(solid.graph, std::move(triangles));
}

std::vector<Holds> through_the_volume(const Solid& whole, const Bones& bones, BindMethod method, Progress& progress) {
    const Solid flesh = flesh_of(whole, bones);
    std::vector<Holds> holds = flesh_weights(flesh, bones, method, progress.part(0.8));
    const Solid bound = weighted_part(flesh, holds);
    if (bound.triangles.empty()) {
        return by_distance(whole, bones, progress.part(0.2));
    }
    follow(whole, holds, bound, std::vector(holds), progress.part(0.2));
    return holds;
}

/// The figure with every surface stored in the figure's own bind pose.
Figure in_one_frame(Figure figure) {
    for (Surface& surface : figure.surfaces) {
        if (!surface.joint_from_bind.empty()) {
            Figure alone{figure.skeleton, figure.bind_pose, {surface}};
            surface = rebound_in(std::move(alone), figure.bind_pose).surfaces.front();
        }
    }
    return figure;
}

Locks with_locks(Locks locks, std::span<const int> locked) {
    for (const int joint : locked) {
        locks[joint] = true;
    }
    return locks;
}

/// For each of the source's joints, the target's of the same name, or else the one for the nearest joint that has one.
std::vector<int> heirs_by_name(const Skeleton& source, const Skeleton& target) {
    std::vector<int> heirs;
    heirs.reserve(source.joints.size());
    for (const Joint& joint : source.joints) {
        heirs.push_back(target.find_joint(joint.name).value_or(joint.parent < 0 ? -1 : heirs[joint.parent]));
    }
    const auto first = std::ranges::find_if(heirs, [](int heir) { return heir >= 0; });
    if (first == heirs.end()) {
        throw Error("the two skeletons have no joint's name in common");
    }
    std::ranges::replace(heirs, -1, static_cast<int>(*first));
    return heirs;
}

}  // namespace

Binding bind_skin(const Figure& figure, const BindOptions& options, Progress progress) {
    if (figure.skeleton->joints.empty()) {
        throw Error("there is no joint to bind the skin to: rig it, or draw a skeleton");
    }
    Figure bound = in_one_frame(figure);
    const Solid solid(bound);
    const Bones bones(bound, solid, options.idle);
    std::vector<Holds> holds = options.method == BindMethod::distance
                                   ? by_distance(solid, bones, progress)
                                   : through_the_volume(solid, bones, options.method, progress);
    for (Index node = 0; node < holds.size(); ++node) {
        bones.share_with_twists(holds[node], solid.place(node));
    }
    const std::vector<std::size_t> props = props_of(bound, solid, bones);
    bind::store_weights(bound, *solid.graph, holds, 0.015F, with_locks(bones.kept, options.locked));
    for (const std::size_t prop : props) {
        bound.surfaces[prop].weights = figure.surfaces[prop].weights;
    }
    return {std::move(bound), bones.outside};
}

std::vector<int> control_joints(const Figure& figure) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    std::vector<bool> deforms(joints.size(), false);
    for (const Surface& surface : figure.surfaces) {
        for (const Influences& vertex : surface.weights ? std::span(*surface.weights) : std::span<const Influences>()) {
            for (int i = 0; i < max_influences && vertex.weights[i] > 0; ++i) {
                deforms[vertex.joints[i]] = true;
            }
        }
    }
    std::vector<int> controls;
    for (int j = 0; j < std::ssize(joints); ++j) {
        deforms[j] = deforms[j] || (joints[j].parent >= 0 && deforms[joints[j].parent]);
        if (!deforms[j]) {
            controls.push_back(j);
        }
    }
    return controls.size() == joints.size() ? std::vector<int>() : controls;
}

Transfer transfer_weights(const Figure& target, const Figure& source, const Pose& pose,
                          const Affine& target_from_source, std::span<const int> locked, Progress progress) {
    Figure giver = source;
    std::erase_if(giver.surfaces, [](const Surface& surface) { return !surface.weights; });
    if (giver.surfaces.empty()) {
        throw Error("the source has no weights to give");
    }
    giver = rebound_in(std::move(giver), pose, target_from_source);
    Figure taker =
        target.skeleton->joints.empty() ? with_rig(target, {*giver.skeleton, giver.bind_pose}) : in_one_frame(target);
    const std::vector<int> heirs = heirs_by_name(*giver.skeleton, *taker.skeleton);

    const Solid from(giver);
    std::vector<Holds> given;
    for (const SkinVertex& at : from.graph->vertices) {
        const Influences vertex = renumbered((*giver.surfaces[at.surface].weights)[at.vertex], heirs);
        Holds& holds = given.emplace_back();
        for (int i = 0; i < max_influences && vertex.weights[i] > 0; ++i) {
            holds.emplace_back(vertex.joints[i], vertex.weights[i]);
        }
    }
    const Solid to(taker);
    std::vector<Holds> holds(to.graph->size());
    const float matched = follow(to, holds, from, given, std::move(progress));
    bind::store_weights(taker, *to.graph, holds, 0, with_locks(Locks(taker.bind_pose.size(), false), locked));
    return {std::move(taker), matched};
}

}  // namespace toile
