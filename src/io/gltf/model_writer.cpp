#include "gltf/model_writer.h"

#include <sstream>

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

int ModelWriter::add_texture(const Texture& texture) {
    const auto [known, is_new] = textures_.try_emplace(texture.encoded.bytes.data());
    if (is_new) {
        if (model.samplers.empty()) {
            tinygltf::Sampler& sampler = model.samplers.emplace_back();
            sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
            sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
        }
        tinygltf::Image image;
        image.name = valid_utf8(texture.name);
        image.mimeType = "image/png";
        image.bufferView = add_view(texture.encoded.bytes, 0);
        tinygltf::Texture entry;
        entry.sampler = 0;
        entry.source = append(model.images, std::move(image));
        known->second = append(model.textures, std::move(entry));
    }
    return known->second;
}

int ModelWriter::add_material(const Material& material, bool has_uvs) {
    tinygltf::Material entry;
    entry.name = valid_utf8(material.name);
    entry.doubleSided = material.two_sided;
    tinygltf::PbrMetallicRoughness& pbr = entry.pbrMetallicRoughness;
    const Vec3 colour = material.colour.cwiseMax(0).cwiseMin(1);
    pbr.baseColorFactor = {colour.x(), colour.y(), colour.z(), material.opacity};
    pbr.metallicFactor = 0;
    pbr.roughnessFactor = material.roughness;
    if (material.texture && has_uvs) {
        pbr.baseColorTexture.index = add_texture(*material.texture);
    }
    if (material.opacity < 1) {
        entry.alphaMode = "BLEND";
    }
    const auto same = std::ranges::find(model.materials, entry);
    return same != model.materials.end() ? static_cast<int>(same - model.materials.begin())
                                         : append(model.materials, std::move(entry));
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

int ModelWriter::add_mesh(const Surface& surface, const std::string& name, bool is_skinned) {
    const Topology& topology = *surface.mesh.topology;
    SplitTopology split = split_seams(topology);
    const std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    const auto add_attribute = [&](const auto& items, int type) {
        return add_accessor(items, type, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER);
    };

    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = add_attribute(gathered(positions, split.source), TINYGLTF_TYPE_VEC3);
    const Box box = bounds(positions);
    model.accessors.back().minValues = {box.min().x(), box.min().y(), box.min().z()};
    model.accessors.back().maxValues = {box.max().x(), box.max().y(), box.max().z()};
    primitive.attributes["NORMAL"] =
        add_attribute(gathered(vertex_normals(topology, positions), split.source), TINYGLTF_TYPE_VEC3);
    if (!split.uvs.empty()) {
        for (Vec2& uv : split.uvs) {
            uv.y() = 1 - uv.y();
        }
        primitive.attributes["TEXCOORD_0"] = add_attribute(split.uvs, TINYGLTF_TYPE_VEC2);
    }
    if (is_skinned) {
        add_influences(*surface.weights, split.source, primitive);
    }
    primitive.indices = add_accessor(split.triangles, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                                     TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.material = add_material(surface.material, !split.uvs.empty());

    tinygltf::Mesh mesh;
    mesh.name = name;
    mesh.primitives.push_back(std::move(primitive));
    return append(model.meshes, std::move(mesh));
}

std::string ModelWriter::finish() {
    // A stream that had to grow would copy the textures over and over.
    constexpr std::size_t json_per_entry = 250;
    std::ostringstream stream(std::string(
        model.buffers[0].data.size() + json_per_entry * (model.nodes.size() + model.accessors.size() + 10), '\0'));
    const bool written = tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true);
    if (!written || !stream) {
        throw Error("there is not enough memory to write the GLB file");
    }
    const auto length = static_cast<std::size_t>(stream.tellp());
    std::string bytes = std::move(stream).str();
    bytes.resize(length);
    return bytes;
}

}  // namespace toile::gltf
