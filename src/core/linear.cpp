#include "toile/core/linear.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "toile/core/error.h"

namespace toile {
namespace {

Eigen::LLT<Matrix> factorise(const Matrix& a) {
    Eigen::LLT<Matrix> factors(a);
    TOILE_ASSERT(factors.info() == Eigen::Success);
    return factors;
}

}  // namespace

Matrix product(const Matrix& a, const Matrix& b) {
    return a * b;
}

Matrix solve_positive(const Matrix& a, const Matrix& b) {
    return factorise(a).solve(b);
}

Matrix cholesky_factor(const Matrix& a) {
    return factorise(a).matrixL();
}

EigenSystem symmetric_eigensystem(const Matrix& a) {
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
    TOILE_ASSERT(solver.info() == Eigen::Success);
    EigenSystem system{solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
    for (auto column : system.vectors.colwise()) {
        column *= column.maxCoeff() < -column.minCoeff() ? -1.0 : 1.0;
    }
    return system;
}

}  // namespace toile
