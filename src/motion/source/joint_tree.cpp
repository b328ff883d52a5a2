#include "source/joint_tree.h"

#include "toile/core/text.h"

namespace toile::motion {
namespace {

constexpr const char* separators = "_-. ";

/// A start such as "Armature_" that most names share. It may hold any word, a body part's too.
std::string shared_prefix(const std::vector<Joint>& joints) {
    const std::string& name = joints[joints.size() / 3].name;
    std::string shared;
    for (auto end = name.find_first_of(separators); end != std::string::npos;
         end = name.find_first_of(separators, end + 1)) {
        const std::string prefix = name.substr(0, end + 1);
        const auto lacks = [&](const Joint& joint) { return !joint.name.empty() && !joint.name.starts_with(prefix); };
        if (std::ranges::count_if(joints, lacks) * 4 < std::ssize(joints)) {
            shared = prefix;
        }
    }
    return shared;
}

std::string plain_name(std::string_view name, const std::string& prefix) {
    if (name.starts_with(prefix)) {
        name.remove_prefix(prefix.size());
    }
    if (const auto scope = name.find_last_of(":|"); scope != std::string_view::npos) {
        name.remove_prefix(scope + 1);
    }
    std::string plain = lower_case(name);
    std::erase_if(plain, [](char letter) { return std::string_view(separators).find(letter) != std::string::npos; });
    return plain;
}

}  // namespace

JointTree::JointTree(const Clip& clip) : nodes_(clip.skeleton->joints.size()) {
    const std::vector<Joint>& joints = clip.skeleton->joints;
    const std::string prefix = joints.empty() ? "" : shared_prefix(joints);
    const Placements at = zero_pose(clip);
    for (int j = 0; j < size(); ++j) {
        Node& node = nodes_[j];
        node.name = plain_name(joints[j].name, prefix);
        node.parent = joints[j].drive ? -1 : joints[j].parent;
        node.position = at[j].position;
        if (node.parent >= 0) {
            node.length = distance(j, node.parent);
            node.depth = nodes_[node.parent].depth + 1;
            nodes_[node.parent].children.push_back(j);
        }
    }
    for (int j = size() - 1; j >= 0; --j) {
        if (const Node& node = nodes_[j]; node.parent >= 0) {
            nodes_[node.parent].reach = std::max(nodes_[node.parent].reach, node.length + node.reach);
            nodes_[node.parent].descendants += node.descendants + 1;
        }
    }
}

bool JointTree::named(int joint, Words words) const {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return nodes_[joint].name.find(word) != std::string::npos; });
}

int JointTree::common_ancestor(int a, int b) const {
    while (a != b && a >= 0 && b >= 0) {
        int& later = a > b ? a : b;
        later = nodes_[later].parent;
    }
    return std::min(a, b);
}

std::vector<int> JointTree::path(int ancestor, int joint) const {
    std::vector<int> joints;
    for (; joint != ancestor && joint >= 0; joint = nodes_[joint].parent) {
        joints.push_back(joint);
    }
    std::ranges::reverse(joints);
    return joints;
}

std::vector<int> JointTree::longest_path(int joint) const {
    std::vector<int> joints{joint};
    while (!nodes_[joints.back()].children.empty()) {
        joints.push_back(std::ranges::max(nodes_[joints.back()].children, {},
                                          [&](int child) { return nodes_[child].length + nodes_[child].reach; }));
    }
    return joints;
}

}  // namespace toile::motion
