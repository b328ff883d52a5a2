#pragma once

#include <tiny_gltf.h>

#include <map>
#include <span>

#include "gltf/write/targets.h"

namespace toile::gltf {

/// Appends an item to one of a model's lists, and returns its index.
template <class T>
int append(std::vector<T>& items, T item) {
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

/// A glTF model with one binary buffer, as it is built up.
class ModelWriter {
public:
    ModelWriter();

    tinygltf::Model model;

    /// Adds an accessor over a copy of `items`. `type`, `component` and `target` are tinygltf's constants.
    template <class T>
    int add_accessor(const std::vector<T>& items, int type, int component = TINYGLTF_COMPONENT_TYPE_FLOAT,
                     int target = 0) {
        return add_accessor(std::as_bytes(std::span(items)), type, component, target);
    }

    /// Each texture is stored once, however many materials use it.
    int add_material(const Material& material, bool has_uvs);

    int add_mesh(const Surface& surface, const std::string& name, const Targets& targets);

    /// The bytes of the GLB file, or else of one file of JSON.
    [[nodiscard]] std::string finish(bool binary);

private:
    int add_view(std::span<const std::byte> bytes, int target);
    int add_accessor(std::span<const std::byte> bytes, int type, int component, int target);
    int add_texture(const Texture& texture);
    void add_influences(const Weights& weights, std::span<const Index> sources, tinygltf::Primitive& primitive);
    /// `places` are the split vertices that move, of `count`.
    int add_offsets(const std::vector<Vec3>& offsets, const std::vector<Index>& places, int places_view,
                    std::size_t count);
    void add_targets(const Targets& targets, const SplitTopology& split, Index vertex_count, tinygltf::Mesh& mesh);

    std::map<const std::byte*, int> images_;
};

}  // namespace toile::gltf
