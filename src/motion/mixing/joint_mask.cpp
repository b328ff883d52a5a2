#include "toile/motion/joint_mask.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/motion/stored_pose.h"

namespace toile {
namespace {

/// The joint at the top of a region; for the lower body, that of the upper.
std::optional<int> top_of(const Carriage& figure, MaskRegion region) {
    // Each region is the largest branch that holds the first joint and not the second.
    constexpr std::array<std::array<const char*, 2>, 9> bounds{{{"l_shoulder", "l_hip"},
                                                                {"l_shoulder", "l_hip"},
                                                                {"skullbase", "l_shoulder"},
                                                                {"l_shoulder", "r_shoulder"},
                                                                {"r_shoulder", "l_shoulder"},
                                                                {"l_radiocarpal", nullptr},
                                                                {"r_radiocarpal", nullptr},
                                                                {"l_hip", "r_hip"},
                                                                {"r_hip", "l_hip"}}};
    const auto [inside, outside] = bounds.at(static_cast<std::size_t>(region));
    std::optional<int> top = figure.playing(inside);
    const int other = outside == nullptr ? -1 : figure.playing(outside).value_or(-1);
    while (top && other >= 0) {
        const int parent = figure.skeleton().joints[*top].parent;
        if (parent < 0 || std::ranges::binary_search(branch_from(figure.skeleton(), parent), other)) {
            break;
        }
        top = parent;
    }
    return top;
}

}  // namespace

std::vector<bool> JointMask::on(const Carriage& figure) const {
    const Skeleton& skeleton = figure.skeleton();
    std::vector<bool> taken(skeleton.joints.size(), empty());
    const auto take = [&](std::optional<int> top, bool all_but) {
        const std::vector<int> branch = top ? branch_from(skeleton, *top) : std::vector<int>();
        for (int j = 0; top && j < std::ssize(taken); ++j) {
            taken[j] = taken[j] || std::ranges::binary_search(branch, j) != all_but;
        }
    };
    for (const MaskRegion region : regions) {
        take(top_of(figure, region), region == MaskRegion::lower_body);
    }
    for (const std::string& name : branches) {
        take(skeleton.find_joint(name), false);
    }
    for (const std::string& name : joints) {
        if (const auto joint = skeleton.find_joint(name)) {
            taken[*joint] = true;
        }
    }
    return taken;
}

void JointMask::check(const Carriage& figure) const {
    for (const MaskRegion region : regions) {
        if (!top_of(figure, region)) {
            throw Error(fmt::format("the region '{}' is a humanoid's; mask this figure by its joints or branches",
                                    enum_names(region).at(static_cast<std::size_t>(region))));
        }
    }
    for (const std::vector<std::string>* names : {&branches, &joints}) {
        for (const std::string& name : *names) {
            std::ignore = figure.skeleton().joint(name);
        }
    }
}

}  // namespace toile
