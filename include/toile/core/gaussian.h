#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/core/linear.h"

namespace toile {

/// A normal distribution in many variables.
struct Gaussian {
    Vector mean;
    Matrix covariance;

    static void fields(auto& self, auto&& field) {
        field(self.mean, {.name = "mean"});
        field(self.covariance, {.name = "covariance"});
    }
};

/// From one sample in each column.
[[nodiscard]] Gaussian estimate_gaussian(const Matrix& samples);

[[nodiscard]] Gaussian marginal(const Gaussian& whole, const std::vector<int>& variables);

/// What is left to expect once `variables` were seen to have `values`, each with the variance `noise`.
[[nodiscard]] Gaussian conditional(const Gaussian& whole, const std::vector<int>& variables, const Vector& values,
                                   const Vector& noise);

/// The distribution in which `variables` follow `replacement`, and the others depend on them as they did.
[[nodiscard]] Gaussian with_marginal(const Gaussian& whole, const std::vector<int>& variables,
                                     const Gaussian& replacement);

/// Random numbers that are the same with every standard library, as std::normal_distribution's are not.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

    /// Between 0 and 1.
    double uniform();
    /// Standard normal, and within `bound` of 0.
    double normal(double bound = 3.5);
    Vector draw(const Gaussian& gaussian);

private:
    std::mt19937_64 engine_;
};

}  // namespace toile
