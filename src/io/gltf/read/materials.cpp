#include "gltf/read/materials.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "gltf/read/vrm.h"

namespace toile::gltf {
namespace {

Mapping mapping_of(const Value& reference) {
    const Value& moved = member(reference, {"extensions", "KHR_texture_transform"});
    Vec2 offset = Vec2::Zero();
    Vec2 scale = Vec2::Ones();
    read_numbers(moved, "offset", {offset.data(), 2});
    read_numbers(moved, "scale", {scale.data(), 2});
    Mapping mapping{.set = index_in(moved, "texCoord", index_in(reference, "texCoord", 0))};
    // The turn is anticlockwise on the picture, where v runs downwards.
    mapping.transform.translate(offset).rotate(-number_in(moved, "rotation", 0)).scale(scale);
    return mapping;
}

Wrap wrap_of(int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::clamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror
                                                           : Wrap::repeat;
}

float share_in(const Value& value, std::string_view name, float otherwise) {
    return std::clamp(number_in(value, name, otherwise), 0.0F, 1.0F);
}

void read_alpha(const tinygltf::Material& given, float alpha, Material& material) {
    if (given.alphaMode == "BLEND") {
        material.alpha = Alpha::blend;
        material.opacity = alpha;
    } else if (given.alphaMode == "MASK") {
        material.alpha = Alpha::cut;
        material.alpha_cutoff = static_cast<float>(std::clamp(given.alphaCutoff / std::max(alpha, 1e-6F), 0.0, 2.0));
    }
}

}  // namespace

const MappedMaterial& MaterialReader::material(int index) {
    if (!materials_.contains(index)) {
        const std::string& name = item(source_.model.materials, index, "material").name;
        materials_[index] = within(place("material", index, name), [&] { return read(index); });
    }
    return materials_.at(index);
}

MappedMaterial MaterialReader::read(int index) {
    const tinygltf::Material& given = source_.model.materials[index];
    const Value& json = source_.json.at("materials").list()[index];
    const Value& metal = member(json, {"pbrMetallicRoughness"});
    const Value& gloss = member(json, {"extensions", "KHR_materials_pbrSpecularGlossiness"});
    const bool glossy = !gloss.is_null();

    Material material{.name = given.name, .two_sided = given.doubleSided};
    Vec4 colour = Vec4::Ones();
    read_numbers(glossy ? gloss : metal, glossy ? "diffuseFactor" : "baseColorFactor", {colour.data(), 4});
    colour = colour.cwiseMax(0).cwiseMin(1);
    material.colour = colour.head<3>();
    read_alpha(given, colour.w(), material);
    material.metallic = glossy ? 0 : share_in(metal, "metallicFactor", 1);
    material.roughness =
        glossy ? std::max(1 - share_in(gloss, "glossinessFactor", 1), 0.3F) : share_in(metal, "roughnessFactor", 1);
    read_numbers(json, "emissiveFactor", {material.emission.data(), 3});
    const float strength =
        number_in(member(json, {"extensions", "KHR_materials_emissive_strength"}), "emissiveStrength", 1);
    material.emission = (strength * material.emission).cwiseMax(0);
    if (!member(json, {"extensions", "KHR_materials_unlit"}).is_null() || is_toon(source_, index)) {
        material.finish = Finish::unlit;
    }

    std::optional<Mapping> shared;
    const auto mapped = [&](const Value& owner, const char* name) -> std::shared_ptr<const Texture> {
        const Value& reference = member(owner, {name});
        if (reference.is_null()) {
            return nullptr;
        }
        const Mapping mapping = mapping_of(reference);
        if (shared && (mapping.set != shared->set || !mapping.transform.isApprox(shared->transform))) {
            source_.warn(fmt::format("{}: its {} is left out, since it lies otherwise than the first texture",
                                     place("material", index, given.name), name));
            return nullptr;
        }
        shared = mapping;
        return texture(index_in(reference, "index"));
    };
    material.texture = glossy ? mapped(gloss, "diffuseTexture") : mapped(metal, "baseColorTexture");
    material.normal_texture = mapped(json, "normalTexture");
    material.roughness_texture = mapped(metal, "metallicRoughnessTexture");
    material.emission_texture = mapped(json, "emissiveTexture");
    // Without their textures, these factors would make the whole surface glow, or turn it to metal.
    if (!material.emission_texture && json.find("emissiveTexture") != nullptr) {
        material.emission.setZero();
    }
    if (!material.roughness_texture && !member(metal, {"metallicRoughnessTexture"}).is_null()) {
        material.metallic = 0;
    }
    return {std::move(material), shared.value_or(Mapping())};
}

std::shared_ptr<const Texture> MaterialReader::texture(int index) {
    const tinygltf::Texture& given = item(source_.model.textures, index, "texture");
    const auto [known, is_new] = textures_.try_emplace(index);
    if (!is_new) {
        return known->second;
    }
    if (given.source < 0) {
        source_.warn(place("texture", index, given.name) + " is left out: it has no PNG or JPEG picture");
        return nullptr;
    }
    const Value& name = member(item(elements(member(source_.json, {"images"})), given.source, "image"), {"name"});
    Texture made{.name = name.is<std::string>() ? name.text() : given.name, .encoded = picture(given.source)};
    if (given.sampler >= 0) {
        const tinygltf::Sampler& sampler = item(source_.model.samplers, given.sampler, "sampler");
        made.wrap_u = wrap_of(sampler.wrapS);
        made.wrap_v = wrap_of(sampler.wrapT);
        made.blocky = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    known->second = made.encoded.owner ? std::make_shared<const Texture>(std::move(made)) : nullptr;
    return known->second;
}

Blob MaterialReader::picture(int index) {
    const auto [known, is_new] = pictures_.try_emplace(index);
    if (is_new) {
        const Value& image = source_.json.at("images").list()[index];
        try {
            const Value& uri = member(image, {"uri"});
            const Blob bytes = uri.is_null() ? source_.view(index_in(image, "bufferView")) : source_.fetch(uri.text());
            if (!bytes.view().starts_with("\x89PNG") && !bytes.view().starts_with("\xFF\xD8")) {
                throw Error("it is neither PNG nor JPEG");
            }
            // A damaged picture is found here, where it can be named, rather than when it is first drawn.
            source_.spend(static_cast<double>(bytes.bytes.size()));
            static_cast<void>(decode_image(bytes.view()));
            known->second = Blob::copy_of(bytes.bytes);
        } catch (const Error& error) {
            source_.warn(fmt::format("{} is left out: {}", place("image", index), error.cause()));
        }
    }
    return known->second;
}

}  // namespace toile::gltf
