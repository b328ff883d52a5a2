#pragma once

#include <array>

#include "toile/core/field_info.h"
#include "toile/core/math.h"

namespace toile {

/// The luminance that a picture shows as white, in candela a square metre. A white wall has it under 2,146 lux.
inline constexpr float white_luminance = 683;

/// All but `point` shine down their own -Z.
enum class LightType { sun, point, spot, area };

constexpr auto enum_names(LightType /*tag*/) {
    return std::array{"sun", "point", "spot", "area"};
}

/// In the units of glTF's punctual lights. An area is as strong along its axis whatever its size, and falls off to its
/// sides by the cosine.
struct Light {
    LightType type = LightType::sun;
    Vec3 colour = Vec3::Ones();
    float strength = 2000;
    float cone = radians(50);
    float softness = 0.25F;
    Vec2 size = Vec2::Ones();
    bool shadows = true;

    /// From the axis of a spot: where its light starts to fade, and where it has ended.
    [[nodiscard]] float inner_angle() const { return outer_angle() * (1 - std::max(softness, 0.01F)); }
    [[nodiscard]] float outer_angle() const { return cone / 2; }

    static void fields(auto& self, auto&& field) {
        field(self.type, {.name = "type", .help = "A sun's rays are parallel; the others fade with the distance"});
        field(self.colour, {.name = "colour", .help = "In linear light", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.strength, {.name = "strength",
                              .help = "Lux for a sun, and else candela. 2,000 lux show a colour about as it is",
                              .minimum = 0,
                              .maximum = 1e9,
                              .keyable = true});
        field(self.cone, {.name = "cone",
                          .help = "Of a spot, from side to side",
                          .quantity = Quantity::angle,
                          .minimum = radians(1),
                          .maximum = radians(170),
                          .keyable = true});
        field(self.softness, {.name = "softness",
                              .help = "The share of a spot's cone over which it fades",
                              .minimum = 0,
                              .maximum = 1,
                              .keyable = true});
        field(self.size, {.name = "size",
                          .help = "Of an area, along its X and Y",
                          .quantity = Quantity::length,
                          .minimum = 0.001,
                          .maximum = 1000,
                          .keyable = true});
        field(self.shadows, {.name = "shadows", .help = "Whether it casts any"});
    }
    bool operator==(const Light&) const = default;
};

}  // namespace toile
