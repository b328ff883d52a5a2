#include <map>

#include "source/humanoid.h"

namespace toile::motion {
namespace {

using Chain = std::vector<int>;

/// A chain for each finger: the hand's tree is split wherever it forks.
void collect_chains(const JointTree& tree, int joint, Chain chain, std::vector<Chain>& chains) {
    chain.push_back(joint);
    if (tree[joint].children.empty()) {
        chains.push_back(chain);
    }
    for (const int child : tree[joint].children) {
        collect_chains(tree, child, chain, chains);
    }
}

/// The name at the far end of a chain is the one that is surely the finger's own.
int last_named(const JointTree& tree, const Chain& chain) {
    return tree[chain.back()].name.empty() && chain.size() > 1 ? chain[chain.size() - 2] : chain.back();
}

std::optional<int> finger_by_word(const JointTree& tree, int joint) {
    const std::array matches{tree.named(joint, {"thumb", "first"}), tree.named(joint, {"index", "second"}),
                             tree.named(joint, {"mid", "third"}), tree.named(joint, {"ring", "fourth"}),
                             tree.named(joint, {"pinky", "pinkie", "little", "small", "fifth"})};
    // "Middle" also names a phalanx, and some rigs have a "RingPinky".
    for (const int finger : {0, 1, 4, 3, 2}) {
        if (matches[finger]) {
            return finger;
        }
    }
    return std::nullopt;
}

/// The longest chain of each finger. Numbered fingers count from 0 in some schemes and from 1 in others.
std::map<int, Chain> chains_by_finger(const JointTree& tree, int wrist) {
    std::vector<Chain> chains;
    for (const int child : tree[wrist].children) {
        collect_chains(tree, child, {}, chains);
    }
    std::ranges::stable_sort(chains, std::greater(), &Chain::size);
    std::map<int, Chain> worded;
    std::map<int, Chain> numbered;
    for (const Chain& chain : chains) {
        const int joint = last_named(tree, chain);
        const std::string& name = tree[joint].name;
        if (const auto finger = finger_by_word(tree, joint)) {
            worded.try_emplace(*finger, chain);
        } else if (const auto digit = name.find_first_of("012345"); digit != std::string::npos) {
            numbered.try_emplace(name[digit] - '0', chain);
        }
    }
    const int first = numbered.contains(0) ? 0 : 1;
    for (const auto& [number, chain] : numbered) {
        if (number - first < finger_count && numbered.size() >= 3) {
            worded.try_emplace(number - first, chain);
        }
    }
    return worded;
}

}  // namespace

HandJoints find_fingers(const JointTree& tree, int wrist) {
    HandJoints hand{.palm = wrist};
    const float size = tree[wrist].reach;
    // CMU's wrist only twists; it bends at a second joint in the same place.
    for (std::vector<int> path = tree.longest_path(wrist); const int joint : std::span(path).subspan(1)) {
        if (tree.distance(wrist, joint) > 0.01F * size || tree.named(joint, {"thumb"})) {
            break;
        }
        hand.palm = joint;
    }
    for (auto& [finger, chain] : chains_by_finger(tree, wrist)) {
        float whole = 0;
        for (const int joint : chain) {
            whole += tree[joint].length;
        }
        // Metacarpals start in the third of the hand that is nearest the wrist.
        float along = 0;
        for (const int joint : chain) {
            along += tree[joint].length;
            const bool in_palm = finger == 0 ? tree.named(joint, {"midcarpal"}) : along < 0.35F * whole;
            std::vector<int>& points = hand.fingers[finger];
            if (!in_palm && points.size() < 4 && (points.empty() || tree[joint].length > 0.02F * size)) {
                points.push_back(joint);
            }
        }
    }
    return hand;
}

}  // namespace toile::motion
