#include "fixes/bending.h"

#include <algorithm>
#include <utility>

#include "toile/skin/fix_tools.h"

namespace toile {

const Influences* influences_of(const Figure& figure, const SkinGraph& graph, Index node) {
    const auto& [surface, vertex] = graph.vertices[node];
    const auto& weights = figure.surfaces[surface].weights;
    return weights ? &(*weights)[vertex] : nullptr;
}

float share_below(const Skeleton& skeleton, const Influences& influences, int joint) {
    float share = 0;
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        int above = influences.joints[i];
        while (above > joint) {
            above = skeleton.joints[above].parent;
        }
        share += above == joint ? influences.weights[i] : 0;
    }
    return share;
}

std::vector<float> bending(const Figure& figure, const SkinGraph& graph, const Pose& pose,
                           std::span<const float> amounts) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    std::vector<float> sums(joints.size(), 0);
    std::vector<float> shares(joints.size(), 0);
    for (Index node = 0; node < graph.size(); ++node) {
        const Influences* held = amounts[node] > 0 ? influences_of(figure, graph, node) : nullptr;
        for (int i = 0; held != nullptr && i < max_influences && held->weights[i] > 0; ++i) {
            for (int j = held->joints[i]; j >= 0; j = joints[j].parent) {
                shares[j] += held->weights[i];
            }
        }
        for (int i = 0; held != nullptr && i < max_influences && held->weights[i] > 0; ++i) {
            for (int j = held->joints[i]; j >= 0 && shares[j] > 0; j = joints[j].parent) {
                if (const float share = std::exchange(shares[j], 0); share < 0.999F) {
                    sums[j] += 4 * share * (1 - share) * amounts[node];
                }
            }
        }
    }
    std::vector<float> bent(joints.size(), 0);
    for (int j = 0; j < std::ssize(joints); ++j) {
        bent[joints[j].drive ? joints[j].drive->source : j] += sums[j] * turn_of(figure, pose, j);
    }
    return bent;
}

std::vector<int> turned_joints(const Figure& figure, const Pose& pose, std::span<const float> bent, float least_turn) {
    std::vector<int> turned;
    for (int j = 0; j < std::ssize(pose); ++j) {
        const Joint& joint = figure.skeleton->joints[j];
        if ((bent[j] > 0 || joint.parent >= 0) && !joint.drive && turn_of(figure, pose, j) > least_turn) {
            turned.push_back(j);
        }
    }
    std::ranges::stable_sort(turned, {}, [&](int j) { return -bent[j]; });
    return turned;
}

float turn_of(const Figure& figure, const Pose& pose, int joint) {
    return pose[joint].rotation.angularDistance(figure.bind_pose[joint].rotation);
}

}  // namespace toile
