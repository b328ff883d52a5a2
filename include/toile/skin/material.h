#pragma once

#include <array>
#include <memory>
#include <string>

#include "toile/core/field_info.h"
#include "toile/image/image.h"

namespace toile {

/// How a material meets light, beyond its colour and roughness. `unlit` shows the colour as it is.
enum class Finish { plain, skin, eye, hair, mouth, unlit };

constexpr auto enum_names(Finish /*tag*/) {
    return std::array{"plain", "skin", "eye", "hair", "mouth", "unlit"};
}

/// What the alpha of the texture and of the vertices' colours does: nothing, cut holes, or multiply the opacity.
enum class Alpha { ignore, cut, blend };

constexpr auto enum_names(Alpha /*tag*/) {
    return std::array{"ignore", "cut", "blend"};
}

/// Colours are in linear light. Each texture multiplies the figure that it goes with, as in glTF.
struct Material {
    std::string name;
    Vec3 colour = Vec3::Constant(0.8F);
    float opacity = 1;
    float roughness = 0.5F;
    std::shared_ptr<const Texture> texture;
    Finish finish = Finish::plain;
    bool two_sided = false;
    float metallic = 0;
    Vec3 emission = Vec3::Zero();
    Alpha alpha = Alpha::ignore;
    float alpha_cutoff = 0.5F;
    std::shared_ptr<const Texture> roughness_texture;  ///< roughness in green, metal in blue
    std::shared_ptr<const Texture> normal_texture;
    std::shared_ptr<const Texture> emission_texture;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.colour, {.name = "colour", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.opacity, {.name = "opacity", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.roughness, {.name = "roughness", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.texture, {.name = "texture"});
        field(self.finish, {.name = "finish"});
        field(self.two_sided, {.name = "two_sided"});
        field(self.metallic, {.name = "metallic", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.emission, {.name = "emission", .minimum = 0, .keyable = true});
        field(self.alpha, {.name = "alpha"});
        field(self.alpha_cutoff, {.name = "alpha_cutoff", .minimum = 0});
        field(self.roughness_texture, {.name = "roughness_texture"});
        field(self.normal_texture, {.name = "normal_texture"});
        field(self.emission_texture, {.name = "emission_texture"});
    }
};

}  // namespace toile
