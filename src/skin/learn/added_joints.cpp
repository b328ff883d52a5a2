#include "learn/added_joints.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

namespace toile {
namespace {

// A joint must remove these shares of the squared error where it acts, and of that which the whole skin started with.
constexpr double least_local_gain = 0.02;
constexpr double least_whole_gain = 0.0005;
/// An error below this share of the figure's size, in the root mean square, is not worth a joint.
constexpr double least_error = 5e-5;

/// The mean of its children, or its tip; in its own frame.
Vec3 bone_end(const Skeleton& skeleton, int joint) {
    Vec3 sum = Vec3::Zero();
    int count = 0;
    for (const Joint& child : skeleton.joints) {
        if (child.parent == joint && !child.drive) {
            sum += child.rest.translation;
            ++count;
        }
    }
    const Transform& rest = skeleton.joints[joint].rest;
    const Vec3 onwards = rest.rotation.conjugate() * rest.translation;
    return count > 0 ? Vec3(sum / static_cast<float>(count)) : skeleton.joints[joint].tip.value_or(onwards);
}

/// Y along the bone, and X as near to the hinge as that allows.
Quat bone_axes(const Vec3& bone, const Vec3& hinge) {
    const Vec3 across = hinge.cross(bone.normalized()).norm() > 0.1F ? hinge : bone.unitOrthogonal();
    return turn_between(Vec3::UnitY(), Vec3::UnitX(), bone, across);
}

/// Joints that follow a share of the whole turn, or half of its twist, or half of its bend about one axis.
void propose_between(const Joint& joint, int source, const Vec3& bone, const Vec3& hinge,
                     std::vector<Joint>& proposals) {
    const auto propose = [&](const char* kind, float share, const Vec3& axis) {
        proposals.push_back({.name = joint.name + kind,
                             .parent = joint.parent,
                             .rest = joint.rest,
                             .drive = Drive{.source = source, .share = share, .axis = axis}});
    };
    propose("_half", 0.5F, Vec3::Zero());
    propose("_quarter", 0.25F, Vec3::Zero());
    propose("_three_quarters", 0.75F, Vec3::Zero());
    if (!bone.isZero()) {
        const Quat axes = bone_axes(bone, hinge);
        propose("_half_bend", 0.5F, axes * Vec3::UnitX());
        propose("_half_twist", 0.5F, axes * Vec3::UnitY());
        propose("_half_tilt", 0.5F, axes * Vec3::UnitZ());
    }
}

/// Joints that scale across a bone. A weight then chooses how far a vertex swells.
void propose_swells(const std::string& name, int holder, int source, const Vec3& bone, const Vec3& hinge,
                    std::vector<Joint>& proposals) {
    if (bone.isZero()) {
        return;
    }
    const Transform rest{bone / 2, bone_axes(bone, hinge)};
    for (const auto& [kind, swell] : {std::pair{"_bulge", Vec3(2, 0, 2)},
                                      {"_deepen", Vec3(0, 0, 2)},
                                      {"_widen", Vec3(2, 0, 0)},
                                      {"_shrink", Vec3(-0.75F, 0, -0.75F)}}) {
        proposals.push_back({.name = name + kind,
                             .parent = holder,
                             .rest = rest,
                             .drive = Drive{.source = source, .axis = Vec3::Zero(), .swell = swell}});
    }
}

std::vector<Joint> proposed_joints(const Figure& figure, std::span<const Example> examples) {
    const Skeleton& skeleton = *figure.skeleton;
    const std::vector<bool> turned = turned_joints(figure, examples, radians(10));
    std::vector<Joint> proposals;
    for (int j = 0; j < std::ssize(skeleton.joints); ++j) {
        const Joint& joint = skeleton.joints[j];
        if (!turned[j] || joint.parent < 0) {
            continue;
        }
        Vec3 hinge = Vec3::Zero();
        for (const Example& example : examples) {
            const Vec3 turn = rotation_vector(joint.rest.rotation.conjugate() * example.pose[j].rotation);
            hinge += turn.dot(hinge) < 0 ? Vec3(-turn) : turn;
        }
        hinge.normalize();
        propose_between(joint, j, bone_end(skeleton, j), hinge, proposals);
        propose_swells(joint.name + "_upper", joint.parent, j, joint.rest.translation, joint.rest.rotation * hinge,
                       proposals);
        propose_swells(joint.name + "_lower", j, j, bone_end(skeleton, j), hinge, proposals);
    }
    std::erase_if(proposals, [&](const Joint& joint) { return skeleton.find_joint(joint.name).has_value(); });
    proposals.resize(std::min(proposals.size(), std::numeric_limits<std::uint16_t>::max() - skeleton.joints.size()));
    return proposals;
}

Figure with_joints(Figure figure, std::span<const Joint> joints) {
    if (joints.empty()) {
        return figure;
    }
    const std::size_t first = figure.skeleton->joints.size();
    Skeleton skeleton = *figure.skeleton;
    skeleton.joints.insert(skeleton.joints.end(), joints.begin(), joints.end());
    figure.bind_pose = with_added_joints(skeleton, figure.bind_pose);
    for (Surface& surface : figure.surfaces) {
        std::vector<Affine> binding = surface.joint_from_bind.to_vector();
        for (std::size_t j = first; !binding.empty() && j < skeleton.joints.size(); ++j) {
            binding.push_back(figure.bind_pose[j].matrix().inverse() * binding[skeleton.joints[j].parent]);
        }
        surface.joint_from_bind.assign(binding);
    }
    figure.skeleton = std::make_shared<const Skeleton>(std::move(skeleton));
    return figure;
}

/// A joint that might be added, and the nodes that it might hold.
struct Trial {
    int joint = 0;
    std::vector<Index> nodes;
    double gain = 0;  ///< as last measured; 0 once it is taken or not worth taking
    bool fresh = false;
};

/// The gain is estimated from a few nodes, drawn in proportion to their errors.
void measure(Trial& trial, const SkinFit& fit, double least_gain, double least_mean_error) {
    std::vector<float> errors(trial.nodes.size());
    std::ranges::transform(trial.nodes, errors.begin(), [&](Index node) { return fit.nodes()[node].error; });
    const double error = std::accumulate(errors.begin(), errors.end(), 0.0);
    trial.gain = 0;
    trial.fresh = true;
    if (error <= std::max(least_gain, least_mean_error * static_cast<double>(errors.size()))) {
        return;
    }
    const std::vector<Index> drawn = spread_evenly(errors, 48);
    double share = 0;
    for (const Index i : drawn) {
        share += fit.gain(trial.nodes[i], trial.joint) / errors[i] / static_cast<double>(drawn.size());
    }
    trial.gain = share >= least_local_gain && share * error >= least_gain ? share * error : 0;
}

}  // namespace

Pose with_added_joints(const Skeleton& skeleton, Pose pose) {
    const std::size_t first = pose.size();
    Pose driven = rest_pose(skeleton);
    std::ranges::copy(pose, driven.begin());
    drive_joints(skeleton, driven);
    pose.insert(pose.end(), driven.begin() + static_cast<std::ptrdiff_t>(first), driven.end());
    return pose;
}

std::vector<bool> turned_joints(const Figure& figure, std::span<const Example> examples, float least) {
    std::vector<bool> turned(figure.bind_pose.size());
    for (std::size_t j = 0; j < turned.size(); ++j) {
        turned[j] = !figure.skeleton->joints[j].drive && std::ranges::any_of(examples, [&](const Example& example) {
            return example.pose[j].rotation.angularDistance(figure.bind_pose[j].rotation) > least;
        });
    }
    return turned;
}

Figure with_useful_joints(const Figure& figure, std::span<const Example> examples, SkinFit& fit, int most,
                          const Progress& progress) {
    const std::vector<Joint> proposals = proposed_joints(figure, examples);
    const auto own = static_cast<int>(figure.skeleton->joints.size());
    fit.pose(with_joints(figure, proposals));

    double least_gain = 0;
    for (const SkinFit::Node& node : fit.nodes()) {
        least_gain += least_whole_gain * node.error;
    }
    const double least_mean_error = std::pow(least_error * figure_size(figure), 2) * std::ssize(examples);
    std::vector<Trial> trials(proposals.size());
    tbb::parallel_for(0, static_cast<int>(trials.size()), [&](int p) {
        progress.check();
        const Joint& joint = proposals[p];
        const int partner = joint.drive->share > 0 ? joint.drive->source : joint.parent;
        trials[p].joint = own + p;
        for (Index n = 0; n < fit.nodes().size(); ++n) {
            if (std::max(fit.hold(n, joint.parent), fit.hold(n, partner)) > 0.02F) {
                trials[p].nodes.push_back(n);
            }
        }
        measure(trials[p], fit, least_gain, least_mean_error);
    });

    // One joint seldom makes another more useful, so only the best is measured again after each choice.
    std::vector<int> heirs(own + proposals.size());
    std::iota(heirs.begin(), heirs.begin() + own, 0);
    std::vector<Joint> chosen;
    while (std::ssize(chosen) < most && !trials.empty()) {
        progress.report(static_cast<double>(chosen.size()) / most);
        Trial& best = *std::ranges::max_element(trials, {}, &Trial::gain);
        if (best.gain == 0) {
            break;
        }
        if (!best.fresh) {
            measure(best, fit, least_gain, least_mean_error);
            continue;
        }
        heirs[best.joint] = own + static_cast<int>(chosen.size());
        chosen.push_back(proposals[best.joint - own]);
        fit.admit(best.joint);
        fit.refit(progress, best.nodes);
        best.gain = 0;
        for (Trial& trial : trials) {
            trial.fresh = false;
        }
    }
    if (!chosen.empty()) {
        fit.refit(progress);
    }
    return fit.applied_to(with_joints(figure, chosen), heirs);
}

}  // namespace toile
