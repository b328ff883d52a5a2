#include "learn/skin_parts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace toile {
namespace {

constexpr float least_turn = radians(4);
constexpr float least_area = 0.012F;  ///< of the whole skin's; a hand is a part, and a finger is not
constexpr std::size_t most_joints = 4;

std::vector<float> held_areas(const Figure& figure, const WeldedSkin& skin) {
    std::vector<float> areas(figure.bind_pose.size());
    for (Index n = 0; n < skin.size(); ++n) {
        const auto& [joints, weights] = skin.influences(figure, n);
        for (int i = 0; i < max_influences; ++i) {
            const Joint& joint = figure.skeleton->joints[joints[i]];
            areas[joint.drive && joint.parent >= 0 ? joint.parent : joints[i]] += weights[i] * skin.areas[n];
        }
    }
    return areas;
}

/// Weights may change at one edge, as on a robot or after a rough painting; the seam between parts must not.
void soften(const WeldedSkin& skin, std::vector<float>& shares) {
    for (int sweep = 0; sweep < 4; ++sweep) {
        const std::vector<float> before = shares;
        for (Index n = 0; n < skin.size(); ++n) {
            for (const Index other : skin.neighbours[n]) {
                shares[n] += before[other];
            }
            shares[n] /= static_cast<float>(1 + skin.neighbours[n].size());
        }
    }
}

}  // namespace

std::vector<SkinPart> cut_into_parts(const Figure& figure, const WeldedSkin& skin, std::span<const Example> examples) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    const auto count = static_cast<int>(joints.size());
    std::vector<float> turns(count);
    for (const Example& example : examples) {
        for (int j = 0; j < count; ++j) {
            const float angle = example.pose[j].rotation.angularDistance(figure.bind_pose[j].rotation);
            turns[j] = joints[j].drive || joints[j].parent < 0 ? 0 : std::max(turns[j], angle);
        }
    }

    std::vector<float> areas = held_areas(figure, skin);
    const float whole = std::accumulate(areas.begin(), areas.end(), 0.0F);
    std::vector<bool> starts(count);
    for (int j = count - 1; j >= 0; --j) {
        starts[j] = joints[j].parent < 0 || (turns[j] > least_turn && areas[j] > least_area * whole);
        if (!starts[j]) {
            areas[joints[j].parent] += areas[j];
        }
    }
    std::vector<SkinPart> parts;
    std::vector<std::size_t> part_of(count);
    for (int j = 0; j < count; ++j) {
        part_of[j] = starts[j] ? parts.size() : part_of[joints[j].parent];
        if (starts[j]) {
            parts.push_back({j, {}, std::vector<float>(skin.size())});
        }
        // A joint shapes the skin on both of its sides.
        if (turns[j] > least_turn) {
            parts[part_of[j]].joints.push_back(j);
            if (starts[j]) {
                parts[part_of[joints[j].parent]].joints.push_back(j);
            }
        }
    }
    for (Index n = 0; n < skin.size(); ++n) {
        const Influences& influences = skin.influences(figure, n);
        for (int i = 0; i < max_influences; ++i) {
            parts[part_of[influences.joints[i]]].shares[n] += influences.weights[i];
        }
    }
    for (SkinPart& part : parts) {
        std::ranges::stable_sort(part.joints, {}, [&](int j) { return -turns[j] * areas[j]; });
        part.joints.resize(std::clamp<std::size_t>(part.joints.size(), 1, most_joints), -1);
        if (part.joints.front() < 0) {
            // Nothing turns here, so any joint will do but a root, which turns as the figure faces another way.
            const auto child = std::ranges::find(joints, part.root, &Joint::parent);
            part.joints = {child == joints.end() ? part.root : static_cast<int>(child - joints.begin())};
        }
        soften(skin, part.shares);
    }
    return parts;
}

}  // namespace toile
