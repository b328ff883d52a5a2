#include "toile/core/rbf.h"

namespace toile {
namespace {

Vector kernels(const Matrix& places, const Vector& place) {
    return (-0.5 * (places.colwise() - place).colwise().squaredNorm().array()).exp().transpose();
}

}  // namespace

Rbf Rbf::fit(const Matrix& places, const Matrix& values, const Settings& settings) {
    const Eigen::Index inputs = places.rows();
    const Eigen::Index count = places.cols();
    Rbf rbf{.centre = places.rowwise().mean(), .metric = settings.metric};
    Matrix design = Matrix::Ones(inputs + 1, count);
    design.topRows(inputs) = places.colwise() - rbf.centre;
    rbf.places = product(rbf.metric, design.topRows(inputs));

    // Each example's weight is first fitted by a hyperplane; the kernels make up what that leaves of 1 and 0.
    Matrix normal = product(design, design.transpose());
    normal.diagonal().head(inputs) *= 1 + settings.ridge;
    normal.diagonal().array() += 1e-14;
    const Matrix planes = solve_positive(normal, design).transpose();
    Matrix overlaps(count, count);
    for (Eigen::Index i = 0; i < count; ++i) {
        overlaps.col(i) = kernels(rbf.places, rbf.places.col(i));
    }
    overlaps.diagonal().array() += settings.smoothing + 1e-12;
    const Matrix left_over = Matrix::Identity(count, count) - product(planes, design);
    const Matrix cardinal = solve_positive(overlaps, left_over.transpose()).transpose();

    rbf.linear = product(values, planes);
    rbf.radial = product(values, cardinal);
    return rbf;
}

Vector Rbf::operator()(const Vector& place) const {
    const Vector offset = place - centre;
    return linear.leftCols(offset.size()) * offset + linear.rightCols<1>() + radial * kernels(places, metric * offset);
}

}  // namespace toile
