#include "gltf/read/target_names.h"

#include <algorithm>
#include <span>
#include <utility>

namespace toile::gltf {
namespace {

struct Target {
    int node = 0;
    std::size_t index = 0;
    float weight = 0;
    std::string name;
};

/// Blender and most others list the names with the mesh; VRM 0.x lists them with each primitive.
std::string given_name(const Source& source, int node, std::size_t target) {
    const tinygltf::Node& holder = source.model.nodes[node];
    const Value& mesh = source.json.at("meshes").list()[holder.mesh];
    for (const Value* owner : {&mesh, mesh.at("primitives").list().data()}) {
        const Value& names = member(*owner, {"extras", "targetNames"});
        if (names.is<Value::List>() && target < names.list().size() && names.list()[target].is<std::string>()) {
            return names.list()[target].text();
        }
    }
    return fmt::format("{}_{}", holder.name.empty() ? "target" : holder.name, target);
}

std::vector<float> given_weights(const Source& source, int node, std::size_t count) {
    std::vector<float> weights(count);
    const tinygltf::Node& holder = source.model.nodes[node];
    for (const Value* owner : {&source.json.at("meshes").list()[holder.mesh], &source.json.at("nodes").list()[node]}) {
        if (const std::size_t given = elements(member(*owner, {"weights"})).size(); given > 0) {
            weights.resize(given);
            read_numbers(*owner, "weights", weights);
        }
    }
    weights.resize(count);
    return weights;
}

bool move_together(const Target& a, const Target& b, std::span<const Animation> animations) {
    return a.node != b.node && a.weight == b.weight && std::ranges::all_of(animations, [&](const Animation& animation) {
               const auto first = animation.weights.find(a.node);
               const auto second = animation.weights.find(b.node);
               const auto none = animation.weights.end();
               return first == none || second == none ? first == second
                                                      : *first->second[a.index] == *second->second[b.index];
           });
}

void add_share(const Morph& target, float weight, std::map<Index, std::pair<Vec3, Vec3>>& sums) {
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
        auto& [offset, turned] = sums.try_emplace(target.vertices[i], Vec3::Zero(), Vec3::Zero()).first->second;
        offset += weight * target.offsets[i];
        if (!target.normal_offsets.empty()) {
            turned += weight * target.normal_offsets[i];
        }
    }
}

}  // namespace

TargetNames::TargetNames(Source& source, const NodeTree& tree, std::vector<Animation>& animations)
    : source_(source), expressions_(read_expressions(source)) {
    Names fresh;
    for (Expression& expression : expressions_) {
        expression.name = expression.shares.empty() ? "" : fresh.fresh(expression.name, "expression");
    }
    std::map<std::string, Target> firsts;
    for (const int node : tree.order) {
        const std::size_t count = tree.nodes[node].shown ? target_count(source, node) : 0;
        if (count == 0) {
            continue;
        }
        source.spend(static_cast<double>(count * (animations.size() + 1) * sizeof(Target)));
        const auto weights = within(place("node", node, source.model.nodes[node].name),
                                    [&] { return given_weights(source, node, count); });
        std::vector<std::string>& names = names_[node];
        for (std::size_t t = 0; t < count; ++t) {
            const std::string wanted = given_name(source, node, t);
            Target target{node, t, weights[t]};
            const auto first = firsts.find(wanted);
            const bool shared = first != firsts.end() && move_together(first->second, target, animations) &&
                                std::ranges::find(names, first->second.name) == names.end();
            target.name = shared ? first->second.name : fresh.fresh(wanted, "target");
            if (target.weight != 0) {
                still_weights_[target.name] = target.weight;
            }
            for (Animation& animation : animations) {
                if (const auto curves = animation.weights.find(node); curves != animation.weights.end()) {
                    animation.clip.morphs[target.name] = curves->second[t];
                }
            }
            names.push_back(target.name);
            firsts.try_emplace(wanted, std::move(target));
        }
    }
}

Morphs TargetNames::named(const Morphs& targets, int node) const {
    Morphs morphs;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        morphs.push_back(targets[t]);
        morphs.back().name = names_.at(node)[t];
    }
    for (const Expression& expression : expressions_) {
        std::map<Index, std::pair<Vec3, Vec3>> sums;
        bool turns_normals = false;
        for (const TargetShare& share : expression.shares) {
            if ((share.node == node || share.mesh == source_.model.nodes[node].mesh) && share.target >= 0 &&
                share.target < std::ssize(targets)) {
                add_share(targets[share.target], share.weight, sums);
                turns_normals = turns_normals || !targets[share.target].normal_offsets.empty();
            }
        }
        Morph& morph = morphs.emplace_back(Morph{expression.name});
        for (const auto& [vertex, sum] : sums) {
            morph.vertices.push_back(vertex);
            morph.offsets.push_back(sum.first);
            if (turns_normals) {
                morph.normal_offsets.push_back(sum.second);
            }
        }
    }
    std::erase_if(morphs, [](const Morph& morph) { return morph.vertices.empty(); });
    return morphs;
}

}  // namespace toile::gltf
