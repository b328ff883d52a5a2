#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include "mesh/polygons.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile {

std::shared_ptr<const Texture> read_texture(const std::filesystem::path& folder, std::string name,
                                            std::vector<std::string>& warnings) {
    std::ranges::replace(name, '\\', '/');
    std::filesystem::path path = folder / name;
    if (std::error_code missing; !std::filesystem::exists(path, missing)) {
        path = folder / path.filename();  // many programs write the path on their own machine
    }
    try {
        std::string bytes = read_file(path);
        if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8")) {
            throw Error("it is neither PNG nor JPEG");
        }
        std::ignore = decode_image(bytes);
        return std::make_shared<const Texture>(Texture{valid_utf8(path.stem().string()), Blob::of(std::move(bytes))});
    } catch (const Error& error) {
        warnings.push_back(fmt::format("left out the texture {}: {}", valid_utf8(name), error.cause()));
        return nullptr;
    }
}

void read_materials(const std::filesystem::path& path, Polygons& polygons) {
    std::istringstream text;
    try {
        text.str(read_file(path, std::size_t{16} << 20U));
    } catch (const Error& error) {
        polygons.warnings.push_back(
            fmt::format("left out the materials of {}: {}", path.filename().string(), error.cause()));
        return;
    }
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> listed;
    std::string passed_over;
    tinyobj::LoadMtl(&numbers, &listed, &text, &passed_over, &passed_over);

    std::map<std::string, std::shared_ptr<const Texture>> textures{{"", nullptr}};
    const auto texture = [&](const std::string& name) {
        if (!textures.contains(name)) {
            textures[name] = read_texture(path.parent_path(), name, polygons.warnings);
        }
        return textures[name];
    };
    const auto share = [](float value) { return value > 0 ? std::min(value, 1.0F) : 0; };
    for (Material& material : polygons.materials) {
        if (const auto number = numbers.find(material.name); number != numbers.end()) {
            const tinyobj::material_t& given = listed[number->second];
            material.texture = texture(given.diffuse_texname);
            material.normal_texture = texture(given.normal_texname);
            // Programs show a colour map in the place of the colour, and leave that at any value.
            material.colour = material.texture ? Vec3::Ones() : Vec3(Vec3(given.diffuse).unaryExpr(share));
            material.emission = Vec3(given.emission).unaryExpr(share);
            material.opacity = share(given.dissolve);
            material.metallic = share(given.metallic);
            material.roughness = share(given.roughness > 0 ? given.roughness : 1 - std::sqrt(given.shininess / 1000));
            material.alpha = material.texture && !given.alpha_texname.empty() ? Alpha::cut : Alpha::ignore;
        }
    }
}

}  // namespace toile
