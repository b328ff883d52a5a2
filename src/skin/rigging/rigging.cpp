#include "toile/skin/rigging.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "bind/bones.h"
#include "rigging/sketch.h"
#include "rigging/stick_tree.h"
#include "toile/core/error.h"
#include "toile/mesh/stature.h"

namespace toile {
namespace {

using bind::Sketch;
using bind::Solid;
using bind::StickPoint;
using Tree = std::vector<StickPoint>;

Solid solid_of(std::span<const Surface> surfaces) {
    return Solid(Figure{.surfaces = {surfaces.begin(), surfaces.end()}});
}

bool looks_like_person(const Solid& solid) {
    return stature_of(solid.graph->places, solid.triangles, Vec3::UnitY()).has_value();
}

/// A stick tree's joints, and where they came from.
struct Jointed {
    Sketch sketch;
    std::vector<int> at_point;  ///< for each point
    std::vector<int> leading;   ///< for each point, the joint that turns the line to it alone; -1 if there is none
};

/// Whether the line to a point needs a joint of its own to turn apart from the others that leave its parent.
/// A spine needs none where limbs leave it, since they should turn with it.
bool needs_own_joint(const Tree& tree, int point) {
    const StickPoint& parent = tree[tree[point].parent];
    const auto is_sided = [&](int child) { return tree[child].side != 0; };
    const bool spine = parent.parent >= 0 && parent.side == 0 && !is_sided(point) &&
                       std::ranges::count_if(parent.children, is_sided) + 1 == std::ssize(parent.children);
    return parent.children.size() > 1 && !spine;
}

/// Numbers each run of joints, and each joint along it: limb2_1, or l_limb3_1 and r_limb3_1.
void name_runs(const Tree& tree, Jointed& jointed) {
    std::vector<Joint>& joints = jointed.sketch.joints;
    joints.front().name = "root";
    std::vector<std::string> runs(tree.size());
    std::map<std::string, int> counts;
    for (int p = 1; p < std::ssize(tree); ++p) {
        const int parent = tree[p].parent;
        if (tree[p].side != 0 && tree[p].twin < p) {
            runs[p] = (tree[p].side > 0 ? "l" : "r") + runs[tree[p].twin].substr(1);
        } else if (parent > 0 && jointed.leading[p] < 0 && tree[p].side == tree[parent].side) {
            runs[p] = runs[parent];
        } else if (tree[p].side != 0) {
            runs[p] = fmt::format("{}_limb{}", tree[p].side > 0 ? 'l' : 'r', ++counts["limb"]);
        } else {
            runs[p] = fmt::format("chain{}", ++counts["chain"]);
        }
        for (const int joint : {jointed.leading[p], jointed.at_point[p]}) {
            if (joint >= 0) {
                joints[joint].name = fmt::format("{}_{}", runs[p], ++counts[runs[p]]);
            }
        }
    }
}

Jointed joints_of(const Tree& tree, const Solid* solid) {
    Jointed jointed{.at_point = {0}, .leading = {-1}};
    Sketch& sketch = jointed.sketch;
    sketch.add("", -1, tree.front().place);
    for (int p = 1; p < std::ssize(tree); ++p) {
        const Vec3& start = tree[tree[p].parent].place;
        const int parent = jointed.at_point[tree[p].parent];
        const int leading = needs_own_joint(tree, p) ? sketch.add("", parent, start) : -1;
        jointed.leading.push_back(leading);
        jointed.at_point.push_back(sketch.add("", leading < 0 ? parent : leading, tree[p].place));
        if (tree[p].children.empty() && solid != nullptr && solid->holds(tree[p].place)) {
            sketch.joints.back().tip = bind::guess_tip(*solid, start, tree[p].place);
        }
    }
    name_runs(tree, jointed);
    return jointed;
}

std::vector<int> points_down_to(const Tree& tree, int point) {
    std::vector<int> path;
    for (; point >= 0; point = tree[point].parent) {
        path.push_back(point);
    }
    std::ranges::reverse(path);
    return path;
}

/// The points of an arm or a leg, from the start of its two longest bones to `end`; none if it has fewer than three.
std::vector<int> limb_to(const Tree& tree, int end) {
    std::vector<int> path = points_down_to(tree, end);
    std::erase_if(path, [&](int point) { return tree[point].side != 1; });
    std::pair<float, int> longest(0, static_cast<int>(path.size()));
    for (int k = 0; k + 2 < std::ssize(path); ++k) {
        const auto bone = [&](int i) { return (tree[path[i + 1]].place - tree[path[i]].place).norm(); };
        if (const float shorter = std::min(bone(k), bone(k + 1)); shorter > longest.first) {
            longest = {shorter, k};
        }
    }
    return {path.begin() + longest.second, path.end()};
}

/// Gives H-Anim's names to a tree with two legs, two arms and a head. Returns whether it is one.
bool name_as_person(const Tree& tree, Jointed& jointed) {
    const auto best = [&](const auto& score) {
        int found = 0;
        for (int p = 1; p < std::ssize(tree); ++p) {
            found = score(p) > score(found) ? p : found;
        }
        return found;
    };
    const auto on_spine = [&](int p) {
        return std::ranges::all_of(points_down_to(tree, p), [&](int q) { return tree[q].twin == q; });
    };
    int head = best([&](int p) { return std::pair(on_spine(p), tree[p].place.y()); });
    const std::vector<int> leg =
        limb_to(tree, best([&](int p) { return std::pair(tree[p].side, -tree[p].place.y()); }));
    const std::vector<int> arm = limb_to(tree, best([&](int p) {
                                             const std::vector<int> limb = limb_to(tree, p);
                                             const bool above = !limb.empty() && !leg.empty() && limb[0] != leg[0] &&
                                                                tree[limb[0]].place.y() > tree[0].place.y();
                                             return above ? (tree[p].place - tree[limb[0]].place).norm() : 0;
                                         }));
    std::vector<Joint>& joints = jointed.sketch.joints;
    if (tree[head].children.empty() && !joints[jointed.at_point[head]].tip && head > 0) {
        head = tree[head].parent;  // the point only marks the top of the head
    }
    std::vector<int> spine;
    for (int j = jointed.at_point[head]; j > 0; j = joints[j].parent) {
        spine.insert(spine.begin(), j);
    }
    constexpr std::array vertebrae{"vl5", "vl3", "vl1", "vt10", "vt6", "vt1", "vc4", "vc2"};
    if (leg.empty() || arm.empty() || spine.size() < 2 || spine.size() > vertebrae.size() + 1) {
        return false;
    }
    joints.front().name = "humanoid_root";
    for (std::size_t k = 0; k < spine.size(); ++k) {
        joints[spine[k]].name = k + 1 == spine.size() ? "skullbase" : vertebrae[k * vertebrae.size() / spine.size()];
    }
    const auto name = [&](const std::vector<int>& joint_of, int left, const std::string& part) {
        if (joint_of[left] >= 0 && joint_of[tree[left].twin] >= 0) {
            joints[joint_of[left]].name = "l_" + part;
            joints[joint_of[tree[left].twin]].name = "r_" + part;
        }
    };
    for (std::size_t k = 0; k < std::min<std::size_t>(leg.size(), 4); ++k) {
        name(jointed.at_point, leg[k], std::array{"hip", "knee", "talocrural", "metatarsophalangeal_2"}[k]);
    }
    for (std::size_t k = 0; k < 3; ++k) {
        name(jointed.at_point, arm[k], std::array{"shoulder", "elbow", "radiocarpal"}[k]);
    }
    // A line that comes up from the waist is no collar bone, and would swing the whole arm if it were moved as one.
    const Vec3 collar = tree[arm[0]].place - tree[tree[arm[0]].parent].place;
    name(jointed.leading, leg[0], "pelvis");
    name(jointed.leading, arm[0], collar.normalized().y() < 0.6F ? "sternoclavicular" : "ribs");
    if (tree[tree[arm[0]].parent].side == 1) {
        name(jointed.at_point, tree[arm[0]].parent, "sternoclavicular");
    }
    return true;
}

Rig rig_of(std::span<const Stick> sticks, const Solid& solid, bool may_be_person) {
    const Quat facing = may_be_person ? bind::facing_of(solid) : Quat::Identity();
    const Tree tree = bind::stick_tree(sticks, facing * Vec3::UnitX());
    Jointed jointed = joints_of(tree, &solid);
    return may_be_person && name_as_person(tree, jointed) ? hanim_rig(jointed.sketch, facing, solid.box.min().y())
                                                          : plain_rig(jointed.sketch);
}

}  // namespace

bool is_upright_person(std::span<const Surface> surfaces) {
    return looks_like_person(solid_of(surfaces));
}

Rig find_rig(std::span<const Surface> surfaces, std::optional<Build> build, const Progress& progress) {
    const Solid solid = solid_of(surfaces);
    if (build ? build == Build::person : looks_like_person(solid)) {
        if (std::optional<Rig> rig = person_rig(solid, progress)) {
            return *std::move(rig);
        }
        if (build) {
            throw Error("found no upright person with two arms and two legs in it");
        }
    }
    if (const std::vector<Stick> sticks = middle_line(solid, progress); !sticks.empty()) {
        // A mesh with fewer vertices than joints could not bend at them.
        if (Rig rig = rig_of(sticks, solid, false); rig.pose.size() <= solid.graph->size()) {
            return rig;
        }
    }
    Sketch lump;
    lump.add("root", -1, solid.box.center());
    return plain_rig(lump);
}

Rig rig_from_sticks(std::span<const Stick> sticks, std::span<const Surface> surfaces, std::optional<Build> build) {
    if (surfaces.empty()) {
        return plain_rig(joints_of(bind::stick_tree(sticks, Vec3::UnitX()), nullptr).sketch);
    }
    const Solid solid = solid_of(surfaces);
    return rig_of(sticks, solid, build ? build == Build::person : looks_like_person(solid));
}

}  // namespace toile
