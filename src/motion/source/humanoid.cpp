#include "source/humanoid.h"

#include <optional>

#include "toile/core/error.h"
#include "toile/rig/sides.h"

namespace toile::motion {
namespace {

using LimbPair = std::array<LimbJoints, 2>;

/// "Shoulder", "hip" and "leg" are left out: each names another bone in another scheme.
struct LimbWords {
    Words upper;
    Words middle;
    Words end;
};

const LimbWords arm_words{.upper = {"upperarm", "uparm", "armupper", "shldr", "humerus", "bicep"},
                          .middle = {"elbow", "forearm", "lowerarm", "lowarm", "armlower", "radius"},
                          .end = {"hand", "wrist", "radiocarpal"}};
const LimbWords leg_words{.upper = {"thigh", "upperleg", "upleg", "legupper", "femur"},
                          .middle = {"knee", "shin", "calf", "lowerleg", "lowleg", "leglower", "tibia"},
                          .end = {"foot", "ankle", "talocrural"}};

float length_of(const JointTree& tree, const LimbJoints& limb) {
    return tree.distance(limb.upper, limb.middle) + tree.distance(limb.middle, limb.end);
}

bool alike(float a, float b, float ratio) {
    constexpr float shortest = 1e-6F;
    return a > shortest && b > shortest && a < ratio * b && b < ratio * a;
}

bool is_plausible(const JointTree& tree, const LimbPair& limbs) {
    const auto is_limb = [&](const LimbJoints& limb) {
        return limb.upper >= 0 &&
               alike(tree.distance(limb.upper, limb.middle), tree.distance(limb.middle, limb.end), 2.6F);
    };
    return std::ranges::all_of(limbs, is_limb) && alike(length_of(tree, limbs[0]), length_of(tree, limbs[1]), 1.4F);
}

/// The joints so named that have no such ancestor, those on the longest chains first: IK targets hang near the root,
/// and helpers have nothing below them.
std::vector<int> topmost_named(const JointTree& tree, Words words) {
    std::vector<int> found;
    std::vector<bool> covered(tree.size());
    for (int j = 0; j < tree.size(); ++j) {
        const int parent = tree[j].parent;
        const bool below = parent >= 0 && covered[parent];
        covered[j] = below || (parent >= 0 && tree.named(j, words));
        if (covered[j] && !below) {
            found.push_back(j);
        }
    }
    std::ranges::stable_sort(found, std::greater(), [&](int j) { return tree[j].depth + tree.longest_path(j).size(); });
    return found;
}

/// The joint of `chain` at which the bone that ends at `below` starts; -1 if there is none.
int bone_start(const JointTree& tree, const std::vector<int>& chain, int below, Words words) {
    const std::span above(chain.begin(), std::ranges::find(chain, below));
    const auto named = std::ranges::find_if(above, [&](int j) { return tree.named(j, words); });
    if (named != above.end()) {
        return *named;
    }
    const auto nearest = std::find_if(above.rbegin(), above.rend(), [&](int j) {
        return !tree.named(j, {"twist", "roll"}) && tree.distance(j, below) > 0.05F * tree[chain.front()].reach;
    });
    return nearest == above.rend() ? -1 : *nearest;
}

std::optional<LimbPair> limbs_by_name(const JointTree& tree, const LimbWords& words) {
    const std::vector<int> ends = topmost_named(tree, words.end);
    const int fork = ends.size() < 2 ? -1 : tree.common_ancestor(ends[0], ends[1]);
    if (fork < 0) {
        return std::nullopt;
    }
    LimbPair limbs;
    for (const int side : both_sides) {
        const std::vector<int> chain = tree.path(fork, ends[side]);
        const int middle = bone_start(tree, chain, ends[side], words.middle);
        limbs[side] = {middle < 0 ? -1 : bone_start(tree, chain, middle, words.upper), middle, ends[side]};
    }
    return is_plausible(tree, limbs) ? std::optional(limbs) : std::nullopt;
}

/// The first joints of two branches that mirror each other.
using Twins = std::array<int, 2>;

/// The two longest pairs of twin branches, the one nearer the root first: the legs, then the arms. Branches
/// that are named as twins need not be built alike: one may have a helper or a prop that the other lacks.
std::vector<Twins> twin_branches(const JointTree& tree, const Skeleton& skeleton) {
    const auto span_of = [&](int j) { return tree[j].length + tree[j].reach; };
    std::vector<Twins> twins;
    for (int a = 0; a < tree.size(); ++a) {
        if (tree[a].parent < 0 || tree[a].descendants < 2) {
            continue;
        }
        const auto sided = sided_name(skeleton.joints[a].name);
        for (const int b : tree[tree[a].parent].children) {
            const bool built_alike = tree[a].descendants == tree[b].descendants && alike(span_of(a), span_of(b), 1.15F);
            if (b > a && (built_alike || (sided && sided->other == skeleton.joints[b].name))) {
                twins.push_back({a, b});
            }
        }
    }
    std::ranges::stable_sort(twins, std::greater(), [&](const Twins& pair) { return span_of(pair[0]); });
    twins.resize(std::min<std::size_t>(twins.size(), 2));
    std::ranges::stable_sort(twins, {}, [&](const Twins& pair) { return tree[pair[0]].depth; });
    return twins;
}

/// The longest path from `start`, with only the first of any joints that lie at one place.
std::vector<int> distinct_joints(const JointTree& tree, int start) {
    std::vector<int> chain = tree.longest_path(start);
    std::erase_if(chain, [&](int j) { return j != start && tree[j].length < 0.02F * tree[start].reach; });
    return chain;
}

/// Each limb is the longest two bones in a row that `may_start` allows.
std::optional<LimbPair> limbs_by_shape(const JointTree& tree, const Twins& twins, const auto& may_start) {
    const std::array chains{distinct_joints(tree, twins[0]), distinct_joints(tree, twins[1])};
    std::optional<LimbPair> best;
    for (std::size_t k = 0; k + 2 < std::min(chains[0].size(), chains[1].size()); ++k) {
        const LimbPair limbs{LimbJoints{chains[0][k], chains[0][k + 1], chains[0][k + 2]},
                             LimbJoints{chains[1][k], chains[1][k + 1], chains[1][k + 2]}};
        if (is_plausible(tree, limbs) && may_start(limbs) &&
            (!best || length_of(tree, limbs[0]) > length_of(tree, (*best)[0]))) {
            best = limbs;
        }
    }
    return best;
}

void find_limbs(const JointTree& tree, const Clip& clip, Humanoid& body) {
    const Placements first_frame = place_joints(clip, 0);
    const std::vector<Twins> twins = twin_branches(tree, *clip.skeleton);
    std::optional<LimbPair> legs = limbs_by_name(tree, leg_words);
    std::optional<LimbPair> arms = limbs_by_name(tree, arm_words);
    if (!legs && twins.size() == 2) {
        legs = limbs_by_shape(tree, twins[0], [](const LimbPair& /*limbs*/) { return true; });
    }
    if (legs) {
        body.legs = *legs;
        body.leg_length = (length_of(tree, body.legs[0]) + length_of(tree, body.legs[1])) / 2;
    }
    if (legs && !arms && twins.size() == 2) {
        // A collar bone may be longer than a forearm, but it starts near the midline.
        arms = limbs_by_shape(tree, twins[1], [&](const LimbPair& limbs) {
            return bone(first_frame, limbs[0].upper, limbs[1].upper).norm() > 0.22F * body.leg_length;
        });
    }
    if (legs && arms) {
        body.arms = *arms;
        body.pelvis = tree.common_ancestor(body.legs[0].upper, body.legs[1].upper);
        body.chest = tree.common_ancestor(body.arms[0].upper, body.arms[1].upper);
        if (alike(length_of(tree, body.arms[0]), body.leg_length, 3.5F) && body.arms[0].upper != body.legs[0].upper &&
            tree.common_ancestor(body.pelvis, body.chest) >= 0) {
            return;
        }
    }
    const char* missing = legs ? "two arms" : arms ? "two legs" : "two arms and two legs";
    throw Error(std::string("the motion holds no whole body: its skeleton lacks ") + missing);
}

/// Whether two names first differ at an "r" in `a` and an "l" in `b`.
bool right_then_left(const std::string& a, const std::string& b) {
    const auto [in_a, in_b] = std::ranges::mismatch(a, b);
    return in_a != a.end() && in_b != b.end() && *in_a == 'r' && *in_b == 'l';
}

void find_toes(const JointTree& tree, Humanoid& body) {
    for (const int side : both_sides) {
        const int ankle = body.legs[side].end;
        const std::vector<int> foot = tree.longest_path(ankle);
        const auto toe =
            std::ranges::find_if(foot, [&](int j) { return tree.distance(ankle, j) > 0.11F * body.leg_length; });
        body.toes[side] = toe == foot.end() ? -1 : *toe;
    }
}

/// Knees bend backwards and toes point forwards, which outranks names: a mirrored file has them the wrong way round.
void sort_sides(const JointTree& tree, const Clip& clip, Humanoid& body) {
    for (LimbPair* limbs : {&body.legs, &body.arms}) {
        if (right_then_left(tree[(*limbs)[0].end].name, tree[(*limbs)[1].end].name)) {
            std::swap((*limbs)[0], (*limbs)[1]);
        }
    }
    find_toes(tree, body);
    float legs_agree = 0;
    float arms_agree = 0;
    const std::vector<int> frames = survey_frames(clip);
    for (const int frame : frames) {
        const Placements at = place_joints(clip, frame);
        const Vec3 left = bone(at, body.legs[1].upper, body.legs[0].upper).normalized();
        arms_agree += left.dot(bone(at, body.arms[1].upper, body.arms[0].upper).normalized());
        for (const int side : both_sides) {
            const LimbJoints& leg = body.legs[side];
            const Vec3 shin = bone(at, leg.middle, leg.end).normalized();
            legs_agree += left.dot(bone(at, leg.upper, leg.middle).normalized().cross(shin));
            if (body.toes[side] >= 0) {
                legs_agree += left.dot(bone(at, leg.end, body.toes[side]).normalized().cross(shin));
            }
        }
    }
    const float doubt = -0.2F * static_cast<float>(frames.size());
    if (legs_agree < doubt) {
        std::swap(body.legs[0], body.legs[1]);
        std::swap(body.toes[0], body.toes[1]);
        arms_agree = -arms_agree;
    }
    if (arms_agree < doubt) {
        std::swap(body.arms[0], body.arms[1]);
    }
}

void find_head(const JointTree& tree, Humanoid& body) {
    std::vector<int> heads = topmost_named(tree, {"head", "skull"});
    std::erase_if(heads, [&](int j) { return j == body.chest || tree.common_ancestor(j, body.chest) != body.chest; });
    if (heads.empty()) {
        std::vector<int> necks = tree[body.chest].children;
        std::erase_if(necks, [&](int j) {
            const auto leads_to = [&](const LimbJoints& limb) { return tree.common_ancestor(j, limb.upper) == j; };
            return std::ranges::any_of(body.arms, leads_to) || std::ranges::any_of(body.legs, leads_to);
        });
        if (necks.empty()) {
            return;
        }
        int head = std::ranges::max(necks, {}, [&](int j) { return tree[j].length + tree[j].reach; });
        while (tree[head].children.size() == 1 && !tree[tree[head].children[0]].name.empty()) {
            head = tree[head].children[0];
        }
        heads.push_back(head);
    }
    body.neck = tree.path(body.chest, heads[0]);
    if (tree[heads[0]].children.size() == 1) {
        body.crown = tree[heads[0]].children[0];
    }
}

}  // namespace

Humanoid find_humanoid(const Clip& clip) {
    const JointTree tree(clip);
    Humanoid body;
    find_limbs(tree, clip, body);
    sort_sides(tree, clip, body);
    body.spine = tree.path(tree.common_ancestor(body.pelvis, body.chest), body.chest);
    find_head(tree, body);
    for (const int side : both_sides) {
        body.hands[side] = find_fingers(tree, body.arms[side].end);
    }
    return body;
}

}  // namespace toile::motion
