#pragma once

#include <Eigen/Core>

// Eigen's decompositions and large products are slow to compile, so they are instantiated once, behind these functions.

namespace toile {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

[[nodiscard]] Matrix product(const Matrix& a, const Matrix& b);

/// X such that A X = B, for a symmetric, positive definite A.
[[nodiscard]] Matrix solve_positive(const Matrix& a, const Matrix& b);

/// The lower triangle L such that L Lᵀ = A, for a symmetric, positive definite A.
[[nodiscard]] Matrix cholesky_factor(const Matrix& a);

struct EigenSystem {
    Vector values;   ///< the greatest first
    Matrix vectors;  ///< unit columns, each with its largest item positive
};

[[nodiscard]] EigenSystem symmetric_eigensystem(const Matrix& a);

}  // namespace toile
