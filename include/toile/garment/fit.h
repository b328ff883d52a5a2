#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "toile/body/body.h"
#include "toile/garment/drape.h"

namespace toile {

/// `strain` is the greater of the warp's and the weft's, 0.01 where it is 1% longer than it was cut. `pressure` is in
/// pascals, on whatever lies beneath, and 0 where the cloth does not touch. `distance` is from the skin, in metres.
enum class FitMap { strain, pressure, distance };

constexpr auto enum_names(FitMap /*tag*/) {
    return std::array{"strain", "pressure", "distance"};
}

/// A value for each vertex of the garment. The skin and the drapes are in one pose, which may be any.
[[nodiscard]] std::vector<float> fit_map(FitMap map, const Drape& drape, const Mesh& skin,
                                         std::span<const Drape> beneath = {});

/// How a map's values are coloured. It is the same for every garment, so that pictures can be compared.
struct FitLegend {
    struct Stop {
        float value = 0;
        Vec3 colour = Vec3::Zero();  ///< sRGB
        std::string label;           ///< such as "2 kPa"
    };

    std::string title;
    std::vector<Stop> stops;  ///< ascending, and meant to be drawn evenly spaced

    /// In sRGB. A value beyond the stops has the colour of the nearest.
    [[nodiscard]] Vec3 colour_of(float value) const;
};

[[nodiscard]] const FitLegend& legend_of(FitMap map);

/// The values in the legend's colours, as a Surface takes them.
[[nodiscard]] ChunkedArray<Vec4> fit_colours(FitMap map, std::span<const float> values);

/// How much roomier than the body a garment is at one of the body's girths.
struct GirthEase {
    std::string name;    ///< "chest", "waist" or "hip"
    double garment = 0;  ///< as it is cut, along a level, without its sleeves
    double body = 0;     ///< the waist's is taken at the waistline, or at a waistband that sits below it
    float height = 0;    ///< of that level

    [[nodiscard]] double ease() const { return garment - body; }
};

/// From the top down, and only where the garment goes round the body. An open front is taken as if it met.
[[nodiscard]] std::vector<GirthEase> ease_of(const Drape& drape, const SolvedBody& body);

}  // namespace toile
