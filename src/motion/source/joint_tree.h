#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "source/placement.h"

namespace toile::motion {

using Words = std::initializer_list<std::string_view>;

/// A skeleton's names, branches and lengths, for working out which joint is which. A driven joint is no
/// part of any limb, so it stands apart, with no parent.
class JointTree {
public:
    explicit JointTree(const Clip& clip);

    struct Node {
        std::string name;  ///< small letters and digits, without the prefix that a rig puts on all its names
        int parent = -1;
        std::vector<int> children;
        Vec3 position;     ///< in the zero pose
        float length = 0;  ///< from the parent
        float reach = 0;   ///< along the longest path below
        int depth = 0;
        int descendants = 0;
    };

    [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
    const Node& operator[](int joint) const { return nodes_[joint]; }

    /// Whether the joint's name holds any of the words.
    [[nodiscard]] bool named(int joint, Words words) const;
    [[nodiscard]] float distance(int a, int b) const { return (nodes_[a].position - nodes_[b].position).norm(); }

    /// -1 for joints of separate trees.
    [[nodiscard]] int common_ancestor(int a, int b) const;
    /// The joints below `ancestor`, down to and including `joint`.
    [[nodiscard]] std::vector<int> path(int ancestor, int joint) const;
    /// `joint`, and then the longest path below it.
    [[nodiscard]] std::vector<int> longest_path(int joint) const;

private:
    std::vector<Node> nodes_;
};

}  // namespace toile::motion
