#include "obj/material_library.h"

#include <fmt/format.h>

namespace toile {

std::string MaterialLibrary::add_picture(const Texture& texture, const Vec3& colour) {
    std::string bytes(texture.encoded.view());
    // Most readers take a picture in place of the colour, and not times it.
    if (!colour.isOnes(1e-3F)) {
        Image image = decode_image(bytes);
        const Vec3 tint = srgb_from_linear(colour);
        for (std::size_t at = 0; at < image.rgba.size(); ++at) {
            const auto channel = static_cast<Eigen::Index>(at % 4);
            image.rgba[at] = static_cast<std::uint8_t>(
                std::lround(static_cast<float>(image.rgba[at]) * (channel < 3 ? tint[channel] : 1)));
        }
        bytes = encode_png(image);
    }
    if (const auto same = std::ranges::find(pictures_, bytes, &SideFile::bytes); same != pictures_.end()) {
        return same->name;
    }
    const char* extension = bytes.starts_with("\x89PNG") ? "png" : "jpg";
    pictures_.push_back({fmt::format("{}.texture{}.{}", stem_, pictures_.size() + 1, extension), std::move(bytes)});
    return pictures_.back().name;
}

std::string MaterialLibrary::add(const Material& material) {
    const std::string lines = fmt::format("Kd {:.5f}\nKs 0 0 0\nd {:.3f}\nillum {}\n", fmt::join(material.colour, " "),
                                          material.opacity, material.finish == Finish::unlit ? 0 : 1);
    const auto [known, is_new] = names_.try_emplace(fmt::format("{}{}", lines, fmt::ptr(material.texture.get())),
                                                    fmt::format("material{}", names_.size() + 1));
    if (is_new) {
        text_ += fmt::format("\nnewmtl {}\n{}", known->second, lines);
        if (material.texture) {
            const std::string picture = add_picture(*material.texture, material.colour);
            text_ += fmt::format("map_Kd {}\n", picture);
            text_ += material.alpha == Alpha::ignore ? "" : fmt::format("map_d {}\n", picture);
        }
    }
    return known->second;
}

std::vector<SideFile> MaterialLibrary::files() const {
    std::vector<SideFile> all = pictures_;
    all.push_back({name(), text_});
    return all;
}

}  // namespace toile
