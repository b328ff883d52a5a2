#include <algorithm>
#include <string>
#include <utility>

#include "gltf/write/model_writer.h"
#include "toile/core/text.h"

namespace toile::gltf {
namespace {

/// The index of the item that equals `item`, which is appended if there is none.
template <class T>
int intern(std::vector<T>& items, T item) {
    const auto same = std::ranges::find(items, item);
    return same != items.end() ? static_cast<int>(same - items.begin()) : append(items, std::move(item));
}

int wrap_mode(Wrap wrap) {
    return wrap == Wrap::clamp    ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE
           : wrap == Wrap::mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                                  : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

}  // namespace

int ModelWriter::add_texture(const Texture& texture) {
    const auto [known, is_new] = images_.try_emplace(texture.encoded.bytes.data());
    if (is_new) {
        tinygltf::Image image;
        image.name = valid_utf8(texture.name);
        image.mimeType = texture.encoded.view().starts_with("\x89PNG") ? "image/png" : "image/jpeg";
        image.bufferView = add_view(texture.encoded.bytes, 0);
        known->second = append(model.images, std::move(image));
    }
    tinygltf::Sampler sampler;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = texture.blocky ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = wrap_mode(texture.wrap_u);
    sampler.wrapT = wrap_mode(texture.wrap_v);
    tinygltf::Texture entry;
    entry.sampler = intern(model.samplers, std::move(sampler));
    entry.source = known->second;
    return intern(model.textures, std::move(entry));
}

int ModelWriter::add_material(const Material& material, bool has_uvs) {
    tinygltf::Material entry;
    const auto extend = [&](const std::string& name, tinygltf::Value::Object values) {
        entry.extensions[name] = tinygltf::Value(std::move(values));
        intern(model.extensionsUsed, name);
    };
    const auto index_of = [&](const auto& texture) { return texture && has_uvs ? add_texture(*texture) : -1; };

    entry.name = valid_utf8(material.name);
    entry.doubleSided = material.two_sided;
    tinygltf::PbrMetallicRoughness& pbr = entry.pbrMetallicRoughness;
    const Vec3 colour = material.colour.cwiseMax(0).cwiseMin(1);
    pbr.baseColorFactor = {colour.x(), colour.y(), colour.z(), material.opacity};
    pbr.metallicFactor = material.metallic;
    pbr.roughnessFactor = material.roughness;
    pbr.baseColorTexture.index = index_of(material.texture);
    pbr.metallicRoughnessTexture.index = index_of(material.roughness_texture);
    entry.normalTexture.index = index_of(material.normal_texture);
    entry.emissiveTexture.index = index_of(material.emission_texture);

    const double strength = std::max(material.emission.maxCoeff(), 1.0F);
    entry.emissiveFactor = {material.emission.x() / strength, material.emission.y() / strength,
                            material.emission.z() / strength};
    if (material.finish == Finish::unlit) {
        extend("KHR_materials_unlit", {});
    } else if (strength > 1) {
        extend("KHR_materials_emissive_strength", {{"emissiveStrength", tinygltf::Value(strength)}});
    }
    if (material.opacity < 1 || material.alpha == Alpha::blend) {
        entry.alphaMode = "BLEND";
    } else if (material.alpha == Alpha::cut) {
        entry.alphaMode = "MASK";
        entry.alphaCutoff = material.alpha_cutoff;
    }
    return intern(model.materials, std::move(entry));
}

}  // namespace toile::gltf
