#pragma once

#include "toile/core/field_info.h"
#include "toile/core/linear.h"

namespace toile {

/// Interpolates examples with radial basis functions over a linear term (Sloan, Rose and Cohen 2001).
///
/// The system is solved for each example's cardinal weight, which is 1 at that example and 0 at the others, so its
/// cost does not depend on the length of the values. Far from every example the linear term alone remains.
struct Rbf {
    struct Settings {
        Matrix metric;         ///< takes a place to the coordinates in which the Gaussian kernel's deviation is 1
        double smoothing = 0;  ///< 0 passes through each example; more passes between noisy ones
        double ridge = 1e-9;   ///< damps the linear term along inputs, each of variance 1, that nearly repeat others
    };

    Vector centre;
    Matrix metric;
    Matrix places;  ///< of the examples, in the metric's coordinates
    Matrix linear;  ///< the last column is the value at the centre
    Matrix radial;

    /// `places` and `values` hold one example in each column.
    [[nodiscard]] static Rbf fit(const Matrix& places, const Matrix& values, const Settings& settings);

    [[nodiscard]] Vector operator()(const Vector& place) const;

    static void fields(auto& self, auto&& field) {
        field(self.centre, {.name = "centre"});
        field(self.metric, {.name = "metric"});
        field(self.places, {.name = "places"});
        field(self.linear, {.name = "linear"});
        field(self.radial, {.name = "radial"});
    }
};

}  // namespace toile
