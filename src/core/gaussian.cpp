#include "toile/core/gaussian.h"

#include <cmath>
#include <numbers>

namespace toile {
namespace {

Matrix columns_of(const Gaussian& whole, const std::vector<int>& variables) {
    return whole.covariance(Eigen::all, variables);
}

}  // namespace

Gaussian estimate_gaussian(const Matrix& samples) {
    const Vector mean = samples.rowwise().mean();
    const Matrix centred = samples.colwise() - mean;
    return {mean, product(centred, centred.transpose()) / static_cast<double>(samples.cols() - 1)};
}

Gaussian marginal(const Gaussian& whole, const std::vector<int>& variables) {
    return {whole.mean(variables), whole.covariance(variables, variables)};
}

Gaussian conditional(const Gaussian& whole, const std::vector<int>& variables, const Vector& values,
                     const Vector& noise) {
    if (variables.empty()) {
        return whole;
    }
    Gaussian seen = marginal(whole, variables);
    seen.covariance.diagonal() += noise;
    const Matrix cross = columns_of(whole, variables);
    const Matrix gain = solve_positive(seen.covariance, cross.transpose()).transpose();
    return {whole.mean + product(gain, values - seen.mean), whole.covariance - product(gain, cross.transpose())};
}

Gaussian with_marginal(const Gaussian& whole, const std::vector<int>& variables, const Gaussian& replacement) {
    const Gaussian old = marginal(whole, variables);
    const Matrix gain = solve_positive(old.covariance, columns_of(whole, variables).transpose()).transpose();
    return {whole.mean + product(gain, replacement.mean - old.mean),
            whole.covariance + product(product(gain, replacement.covariance - old.covariance), gain.transpose())};
}

Random::Random(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq sequence{seed, seed >> 32U, stream, stream >> 32U};
    engine_.seed(sequence);
}

double Random::uniform() {
    return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52;
}

double Random::normal(double bound) {
    while (true) {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        const double value = radius * std::cos(2 * std::numbers::pi * uniform());
        if (std::abs(value) <= bound) {
            return value;
        }
    }
}

Vector Random::draw(const Gaussian& gaussian) {
    Vector steps(gaussian.mean.size());
    for (double& step : steps) {
        step = normal();
    }
    // Conditioning leaves variables with no variance, which rounding can make negative.
    Matrix covariance = gaussian.covariance;
    covariance.diagonal().array() += 1e-12;
    return gaussian.mean + product(cholesky_factor(covariance), steps);
}

}  // namespace toile
