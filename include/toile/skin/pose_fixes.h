#pragma once

#include <memory>
#include <string>
#include <vector>

#include "toile/skin/figure.h"

namespace toile {

/// How a region's fixes are blended between their poses.
enum class FixBlend { radial, nearest };

constexpr auto enum_names(FixBlend /*tag*/) {
    return std::array{"radial", "nearest"};
}

/// The pose fixes of one part of a surface, which depend on the same few joints. Regions add up.
struct FixRegion {
    std::string name;                      ///< no two of a surface share one
    std::vector<std::string> joints;       ///< a region does nothing on a skeleton that lacks one of them
    std::vector<Quat> rotations;           ///< of those joints, as in a Pose, for one fix after another
    std::shared_ptr<const Morphs> shapes;  ///< one for each fix
    FixBlend blend = FixBlend::radial;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.joints, {.name = "joints"});
        field(self.rotations, {.name = "rotations"});
        field(self.shapes, {.name = "shapes", .required = true});
        field(self.blend, {.name = "blend"});
    }
};

/// What the surface's fixes add at a pose, by the figure's method: one layer for each region, whatever the pose.
[[nodiscard]] std::vector<MorphLayer> fix_layers(const Figure& figure, const Surface& surface, const Pose& pose);

}  // namespace toile
