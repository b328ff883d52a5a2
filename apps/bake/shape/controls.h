#pragma once

#include "shape/clay.h"

namespace toile::bake {

/// What is known of a person before the template is fitted to them.
struct Physique {
    float age;
    float bmi;  ///< mass over the square of stature
};

/// One way in which the template may change when it is fitted to a person. All are broad and smooth, so that no
/// measurement can be met by a ring or a lump where its tape lies.
struct Control {
    std::string name;
    Points field;
    float freedom;       ///< the deviation that the fit may add to meet measurements
    float variety = 0;   ///< the deviation between people that the surveys do not tell
    bool sided = false;  ///< whether the left and right may differ in it
    std::function<float(const Physique&)> usual = [](const Physique&) { return 0.0F; };
};

/// Lengths and widths of the frame.
[[nodiscard]] std::vector<Control> skeleton_controls(const Clay& clay);

/// Flesh.
[[nodiscard]] std::vector<Control> surface_controls(const Clay& clay);

}  // namespace toile::bake
