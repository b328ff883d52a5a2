#include "toile/core/pca.h"

#include "toile/core/gaussian.h"

namespace toile {

PrincipalComponents principal_components(const Matrix& samples, const Matrix& metric, double least_deviation) {
    const Matrix root = cholesky_factor(metric).transpose();
    const Vector mean = samples.rowwise().mean();
    const Matrix centred = samples.colwise() - mean;
    const Matrix even = product(root, centred);
    const EigenSystem system = symmetric_eigensystem(estimate_gaussian(even).covariance);
    const auto count = (system.values.array() > least_deviation * least_deviation).count();
    const Vector deviations = system.values.head(count).cwiseSqrt();
    const Matrix scores =
        deviations.cwiseInverse().asDiagonal() * product(system.vectors.leftCols(count).transpose(), even);
    return {mean, product(centred, scores.transpose()) / static_cast<double>(samples.cols() - 1), scores, deviations};
}

}  // namespace toile
