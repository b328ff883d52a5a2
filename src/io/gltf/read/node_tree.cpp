#include "gltf/read/node_tree.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <utility>

#include "gltf/read/vrm.h"
#include "toile/rig/transforms.h"

namespace toile::gltf {
namespace {

constexpr std::size_t max_joints = 10'000;

std::string node_place(const Source& source, int node) {
    return place("node", node, source.model.nodes[node].name);
}

Transform local_transform(Source& source, int index) {
    const Value& node = source.json.at("nodes").list()[index];
    if (node.find("matrix") != nullptr) {
        Affine matrix = Affine::Identity();
        read_numbers(node, "matrix", {matrix.data(), 16});
        const Transform parts = decomposed(matrix);
        if (!parts.matrix().linear().isApprox(matrix.linear(), 1e-3F)) {
            source.warn(node_place(source, index) + " has a sheared matrix, which glTF forbids: the shear is left out");
        }
        return parts;
    }
    Transform parts;
    read_numbers(node, "translation", {parts.translation.data(), 3});
    read_numbers(node, "rotation", {parts.rotation.coeffs().data(), 4});
    read_numbers(node, "scale", {parts.scale.data(), 3});
    if (!std::isnormal(parts.rotation.squaredNorm())) {
        throw Error("its rotation is no quaternion");
    }
    parts.rotation.normalize();
    return parts;
}

/// A depth-first walk, with a stack of its own: chains may be long.
void check_for_cycles(const Source& source) {
    enum class Visit { not_yet, under_way, done };
    const std::vector<tinygltf::Node>& nodes = source.model.nodes;
    std::vector<Visit> visits(nodes.size());
    for (int start = 0; start < std::ssize(nodes); ++start) {
        std::vector<std::pair<int, std::size_t>> path{{start, 0}};
        while (!path.empty() && visits[start] != Visit::done) {
            const int node = path.back().first;
            const std::size_t next = path.back().second++;
            visits[node] = next < nodes[node].children.size() ? Visit::under_way : Visit::done;
            if (visits[node] == Visit::done) {
                path.pop_back();
            } else if (const int child = nodes[node].children[next]; visits[child] == Visit::under_way) {
                throw Error(fmt::format("the nodes form a cycle: {} has {} as a child, and lies below it",
                                        node_place(source, node), node_place(source, child)));
            } else if (visits[child] == Visit::not_yet) {
                path.emplace_back(child, 0);
            }
        }
    }
}

void link_nodes(const Source& source, NodeTree& tree) {
    const std::vector<tinygltf::Node>& given = source.model.nodes;
    for (int n = 0; n < std::ssize(given); ++n) {
        for (const int child : given[n].children) {
            if (int& parent = tree.nodes[child].parent; parent < 0 || parent == n) {
                parent = n;
            } else {
                throw Error(fmt::format("{} has two parents: nodes {} and {}", node_place(source, child), parent, n));
            }
        }
    }
    std::vector<int> waiting;
    for (int n = static_cast<int>(given.size()) - 1; n >= 0; --n) {
        if (tree.nodes[n].parent < 0) {
            waiting.push_back(n);
        }
    }
    std::vector<bool> listed(given.size());
    while (!waiting.empty()) {
        const int node = waiting.back();
        waiting.pop_back();
        if (!listed[node]) {
            listed[node] = true;
            tree.order.push_back(node);
            waiting.insert(waiting.end(), given[node].children.rbegin(), given[node].children.rend());
        }
    }
}

void mark_shown(Source& source, NodeTree& tree) {
    const std::vector<tinygltf::Scene>& scenes = source.model.scenes;
    if (!scenes.empty()) {
        const int chosen = std::max(source.model.defaultScene, 0);
        for (const int root : item(scenes, chosen, "scene").nodes) {
            within(place("scene", chosen), [&] { item(tree.nodes, root, "node").shown = true; });
        }
        if (scenes.size() > 1) {
            source.warn(fmt::format("of {} scenes, only {} is read", scenes.size(),
                                    place("scene", chosen, scenes[chosen].name)));
        }
    }
    for (const int n : tree.order) {
        Node& node = tree.nodes[n];
        node.shown = node.shown || scenes.empty() || (node.parent >= 0 && tree.nodes[node.parent].shown);
    }
}

/// Returns which nodes are joints or have one below them.
std::vector<bool> mark_joints(const Source& source, NodeTree& tree) {
    const tinygltf::Model& model = source.model;
    std::vector<bool> worn(model.skins.size());
    for (const int n : tree.order) {
        if (const int skin = model.nodes[n].skin; skin >= 0 && tree.nodes[n].shown) {
            within(node_place(source, n), [&] { item(model.skins, skin, "skin"); });
            worn[skin] = true;
        }
    }
    for (std::size_t s = 0; s < worn.size(); ++s) {
        for (const int joint : model.skins[s].joints) {
            Node& node = *within(place("skin", s, model.skins[s].name) + ": a joint is out of range",
                                 [&] { return &item(tree.nodes, joint, "node"); });
            node.is_joint = node.is_joint || worn[s] || node.shown;
        }
    }
    for (const int bone : humanoid_nodes(source)) {
        within("the VRM humanoid", [&] { item(tree.nodes, bone, "node").is_joint = true; });
    }
    std::vector<bool> leads(tree.nodes.size());
    const auto mark_ancestors = [&] {
        for (const int n : std::views::reverse(tree.order)) {
            leads[n] = leads[n] || tree.nodes[n].is_joint;
            if (leads[n] && tree.nodes[n].parent >= 0) {
                leads[tree.nodes[n].parent] = true;
            }
        }
    };
    mark_ancestors();
    for (std::size_t a = 0; a < model.animations.size(); ++a) {
        for (const tinygltf::AnimationChannel& channel : model.animations[a].channels) {
            Node& node = *within(place("animation", a, model.animations[a].name),
                                 [&] { return &item(tree.nodes, channel.target_node, "node"); });
            node.is_joint =
                node.is_joint || (channel.target_path != "weights" && (node.shown || leads[channel.target_node]));
        }
    }
    mark_ancestors();
    return leads;
}

bool scales_evenly(const Transform& transform) {
    const float least = transform.scale.minCoeff();
    return least > 0 && transform.scale.maxCoeff() < least * (1 + 1e-5F);
}

void build_skeleton(const Source& source, const std::vector<bool>& leads, NodeTree& tree) {
    auto skeleton = std::make_shared<Skeleton>();
    Names names;
    const Transform world = world_from_file(source);
    const Node top{.carrier_from_node = world.matrix(), .folded = world};
    for (const int n : tree.order) {
        Node& node = tree.nodes[n];
        const Node& parent = node.parent < 0 ? top : tree.nodes[node.parent];
        const Transform above = parent.is_joint ? Transform() : parent.folded;
        node.is_joint = node.is_joint || (leads[n] && !scales_evenly(node.local));
        if (node.is_joint) {
            node.folded = above;
            node.carrier = static_cast<int>(skeleton->joints.size());
            skeleton->joints.push_back({.name = names.fresh(source.model.nodes[n].name, fmt::format("node_{}", n)),
                                        .parent = parent.carrier,
                                        .rest = composed(above, node.local)});
            continue;
        }
        node.folded = composed(above, node.local);
        node.carrier = parent.carrier;
        node.carrier_from_node = parent.carrier_from_node * node.local.matrix();
        // Exporters mark the end of a last bone with an empty node.
        if (parent.is_joint && !leads[n] && source.model.nodes[n].mesh < 0 && !node.local.translation.isZero() &&
            source.model.nodes[node.parent].children.size() == 1) {
            skeleton->joints[parent.carrier].tip = node.local.translation;
        }
    }
    if (skeleton->joints.size() > max_joints) {
        throw Error(fmt::format("the file has {} joints; the limit is {}", skeleton->joints.size(), max_joints));
    }
    tree.skeleton = std::move(skeleton);
}

}  // namespace

NodeTree read_nodes(Source& source) {
    NodeTree tree;
    tree.nodes.resize(source.model.nodes.size());
    for (int n = 0; n < std::ssize(tree.nodes); ++n) {
        within(node_place(source, n), [&] {
            tree.nodes[n].local = local_transform(source, n);
            for (const int child : source.model.nodes[n].children) {
                item(tree.nodes, child, "child node");
            }
        });
    }
    check_for_cycles(source);
    link_nodes(source, tree);
    mark_shown(source, tree);
    build_skeleton(source, mark_joints(source, tree), tree);
    return tree;
}

}  // namespace toile::gltf
