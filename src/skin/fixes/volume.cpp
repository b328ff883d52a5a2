#include "toile/skin/volume.h"

#include <algorithm>
#include <cmath>

#include "fixes/bending.h"
#include "fixes/capped_shells.h"
#include "fixes/fix_shape.h"

namespace toile {
namespace {

/// The joints that are turned far enough to matter, those that may lose the most first.
std::vector<int> bent_joints(const Figure& figure, const SkinGraph& graph, std::span<const Vec3> bound,
                             const Pose& pose) {
    std::vector<float> areas;
    for (const Vec3& area : node_areas(figure, graph, bound)) {
        areas.push_back(area.norm());
    }
    return turned_joints(figure, pose, bending(figure, graph, pose, areas), radians(5));
}

}  // namespace

SkinVolume skin_volume(const Figure& figure, const Pose& pose, int most_joints, const Progress& progress) {
    const auto graph = skin_graph(figure);
    const CappedShells shells(figure, *graph);
    const std::vector<Vec3> bound = posed_nodes(skinned_by(figure, SkinMethod::lbs), *graph, figure.bind_pose);
    const std::vector<double> before = shells.volumes(bound);
    const auto losses = [&](const Pose& posed) {
        VolumeLosses lost{};
        for (std::size_t m = 0; m < lost.size(); ++m) {
            progress.check();
            const auto after =
                shells.volumes(posed_nodes(skinned_by(figure, static_cast<SkinMethod>(m)), *graph, posed));
            for (std::size_t shell = 0; shell < after.size(); ++shell) {
                lost.at(m) += std::copysign(1.0, before[shell]) * (before[shell] - after[shell]);
            }
        }
        return lost;
    };

    // A root that is scaled, as from centimetres to metres, changes the figure's size and not its skinning.
    Pose sized = pose;
    for (std::size_t j = 0; j < pose.size(); ++j) {
        sized[j].scale = figure.skeleton->joints[j].parent < 0 ? figure.bind_pose[j].scale : pose[j].scale;
    }
    SkinVolume result{.closed = shells.closed(), .lost = losses(sized)};
    for (const double volume : before) {
        result.volume += std::abs(volume);
    }
    for (const int joint : most_joints > 0 ? bent_joints(figure, *graph, bound, pose) : std::vector<int>()) {
        if (std::ssize(result.joints) < most_joints) {
            result.joints.push_back(
                {joint, turn_of(figure, pose, joint), losses(with_one_turned(figure, joint, pose[joint].rotation))});
        }
    }
    std::ranges::stable_sort(result.joints, {}, [](const JointVolume& near) { return -near.lost[0]; });
    return result;
}

}  // namespace toile
