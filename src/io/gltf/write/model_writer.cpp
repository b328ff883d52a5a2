#include "gltf/write/model_writer.h"

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::gltf {
namespace {

template <class T>
std::vector<T> gathered(const std::vector<T>& items, std::span<const Index> sources) {
    std::vector<T> result;
    result.reserve(sources.size());
    for (const Index source : sources) {
        result.push_back(items[source]);
    }
    return result;
}

void set_bounds(tinygltf::Accessor& accessor, const Box& box) {
    accessor.minValues = {box.min().x(), box.min().y(), box.min().z()};
    accessor.maxValues = {box.max().x(), box.max().y(), box.max().z()};
}

}  // namespace

ModelWriter::ModelWriter() {
    model.asset.generator = "Toile";
    model.buffers.emplace_back();
    model.scenes.emplace_back();
    model.defaultScene = 0;
}

int ModelWriter::add_view(std::span<const std::byte> bytes, int target) {
    // The format's lengths have 32 bits, and the JSON needs room too.
    constexpr std::size_t max_bytes = 3'500'000'000;
    std::vector<unsigned char>& data = model.buffers[0].data;
    if (data.size() + bytes.size() > max_bytes) {
        throw Error("the scene is too large for one GLB file");
    }
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    view.target = target;
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    data.insert(data.end(), first, first + bytes.size());
    data.resize((data.size() + 3) / 4 * 4);
    return append(model.bufferViews, std::move(view));
}

int ModelWriter::add_accessor(std::span<const std::byte> bytes, int type, int component, int target) {
    tinygltf::Accessor accessor;
    accessor.bufferView = add_view(bytes, target);
    accessor.type = type;
    accessor.componentType = component;
    accessor.count = bytes.size() / static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(component) *
                                                             tinygltf::GetNumComponentsInType(type));
    return append(model.accessors, std::move(accessor));
}

void ModelWriter::add_influences(const Weights& weights, std::span<const Index> sources,
                                 tinygltf::Primitive& primitive) {
    constexpr int per_set = 4;
    for (int set = 0; set < max_influences / per_set; ++set) {
        const int first = set * per_set;
        if (std::ranges::none_of(weights, [&](const Influences& item) { return item.weights[first] > 0; })) {
            break;
        }
        std::vector<std::array<std::uint16_t, per_set>> joints(sources.size());
        std::vector<std::array<float, per_set>> shares(sources.size());
        for (std::size_t v = 0; v < sources.size(); ++v) {
            std::copy_n(&weights[sources[v]].joints[first], per_set, joints[v].begin());
            std::copy_n(&weights[sources[v]].weights[first], per_set, shares[v].begin());
        }
        primitive.attributes["JOINTS_" + std::to_string(set)] = add_accessor(
            joints, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TARGET_ARRAY_BUFFER);
        primitive.attributes["WEIGHTS_" + std::to_string(set)] =
            add_accessor(shares, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER);
    }
}

int ModelWriter::add_offsets(const std::vector<Vec3>& offsets, const std::vector<Index>& places, int places_view,
                             std::size_t count) {
    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_VEC3;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = count;
    Box box = bounds(offsets);
    set_bounds(accessor, offsets.size() < count ? box.extend(Vec3::Zero()) : box);
    if (!offsets.empty()) {
        accessor.sparse.isSparse = true;
        accessor.sparse.count = static_cast<int>(places.size());
        accessor.sparse.indices.bufferView = places_view;
        accessor.sparse.indices.byteOffset = 0;
        accessor.sparse.indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        accessor.sparse.values.bufferView = add_view(std::as_bytes(std::span(offsets)), 0);
        accessor.sparse.values.byteOffset = 0;
    }
    return append(model.accessors, std::move(accessor));
}

void ModelWriter::add_targets(const Targets& targets, const SplitTopology& split, Index vertex_count,
                              tinygltf::Mesh& mesh) {
    // Some players go wrong unless all of a mesh's targets turn normals, or none does.
    const bool turn_normals =
        std::ranges::any_of(targets.morphs, [](const auto& morph) { return !morph->normal_offsets.empty(); });
    tinygltf::Value::Array names;
    for (const std::shared_ptr<const Morph>& morph : targets.morphs) {
        std::vector<Index> places = morph->vertices;
        std::vector<Index> entries(places.size());
        std::iota(entries.begin(), entries.end(), 0);
        for (Index copy = vertex_count; copy < split.source.size(); ++copy) {
            const auto at = std::ranges::lower_bound(morph->vertices, split.source[copy]);
            if (at != morph->vertices.end() && *at == split.source[copy]) {
                places.push_back(copy);
                entries.push_back(static_cast<Index>(at - morph->vertices.begin()));
            }
        }
        const int view = places.empty() ? -1 : add_view(std::as_bytes(std::span(places)), 0);
        const auto add = [&](const std::vector<Vec3>& offsets) {
            return add_offsets(offsets.empty() ? offsets : gathered(offsets, entries), places, view,
                               split.source.size());
        };
        std::map<std::string, int>& target = mesh.primitives[0].targets.emplace_back();
        target["POSITION"] = add(morph->offsets);
        if (turn_normals) {
            target["NORMAL"] = add(morph->normal_offsets);
        }
        names.emplace_back(valid_utf8(morph->name));
    }
    mesh.weights.assign(targets.still.begin(), targets.still.end());
    mesh.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(std::move(names))}});
}

int ModelWriter::add_mesh(const Surface& surface, const std::string& name, const Targets& targets) {
    const Topology& topology = *surface.mesh.topology;
    SplitTopology split = split_seams(topology);
    const std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    const auto add_attribute = [&](const auto& items, int type) {
        return add_accessor(items, type, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER);
    };

    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = add_attribute(gathered(positions, split.source), TINYGLTF_TYPE_VEC3);
    set_bounds(model.accessors.back(), bounds(positions));
    primitive.attributes["NORMAL"] = add_attribute(gathered(bind_normals(surface), split.source), TINYGLTF_TYPE_VEC3);
    if (!split.uvs.empty()) {
        for (Vec2& uv : split.uvs) {
            uv.y() = 1 - uv.y();
        }
        primitive.attributes["TEXCOORD_0"] = add_attribute(split.uvs, TINYGLTF_TYPE_VEC2);
    }
    if (!surface.colours.empty()) {
        std::vector<Vec4> colours = gathered(surface.colours.to_vector(), split.source);
        for (Vec4& colour : colours) {
            colour = colour.cwiseMax(0).cwiseMin(1);
        }
        primitive.attributes["COLOR_0"] = add_attribute(colours, TINYGLTF_TYPE_VEC4);
    }
    if (surface.weights) {
        add_influences(*surface.weights, split.source, primitive);
    }
    primitive.indices = add_accessor(split.triangles, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                                     TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.material = add_material(surface.material, !split.uvs.empty());

    tinygltf::Mesh mesh;
    mesh.name = name;
    mesh.primitives.push_back(std::move(primitive));
    if (!targets.morphs.empty()) {
        add_targets(targets, split, topology.vertex_count, mesh);
    }
    return append(model.meshes, std::move(mesh));
}

std::string ModelWriter::finish(bool binary) {
    const std::size_t data_bytes = model.buffers[0].data.size();
    if (data_bytes == 0) {
        model.buffers.clear();
    }
    // A stream that had to grow would copy the textures over and over.
    constexpr std::size_t json_per_entry = 250;
    std::ostringstream stream(
        std::string(data_bytes + json_per_entry * (model.nodes.size() + model.accessors.size() + 10), '\0'));
    const bool written = tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, binary);
    if (!written || !stream) {
        throw Error("there is not enough memory to write the glTF file");
    }
    const auto length = static_cast<std::size_t>(stream.tellp());
    std::string bytes = std::move(stream).str();
    bytes.resize(length);
    return bytes;
}

}  // namespace toile::gltf
