#pragma once

#include <array>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/core/math.h"

namespace toile {

enum class Interpolation { step, linear, cubic };

constexpr auto enum_names(Interpolation /*tag*/) {
    return std::array{"step", "linear", "cubic"};
}

/// A float, Vec3 or Quat with keys at any times. The first and last keys hold outside them.
///
/// Between keys each component runs in a straight line, or on glTF's Hermite spline, and a quaternion is then
/// normalised. A `linear` turn thus takes the short arc as it does in Blender: a little slower near its keys.
template <class T>
struct Curve {
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;   ///< seconds, rising; at least one
    std::vector<T> values;      ///< one for each time
    std::vector<T> slopes_in;   ///< change a second on arriving at each key; only a cubic curve has them
    std::vector<T> slopes_out;  ///< the same on leaving it

    [[nodiscard]] T at(double time) const;
    bool operator==(const Curve& other) const;

    static void fields(auto& self, auto&& field) {
        field(self.interpolation, {.name = "interpolation"});
        field(self.times, {.name = "times", .quantity = Quantity::time});
        field(self.values, {.name = "values"});
        field(self.slopes_in, {.name = "slopes_in"});
        field(self.slopes_out, {.name = "slopes_out"});
    }
    void validate() const;
};

extern template struct Curve<float>;
extern template struct Curve<Vec3>;
extern template struct Curve<Quat>;

}  // namespace toile
