#include "attach/sparse_system.h"

#include <Eigen/SparseCholesky>

#include "toile/core/error.h"

namespace toile {

struct SparseSystem::Factors {
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
};

SparseSystem::SparseSystem(std::size_t size, const std::vector<SparseItem>& items) {
    std::vector<Eigen::Triplet<double>> lower;
    lower.reserve(items.size());
    for (const auto& [row, column, value] : items) {
        if (row >= column) {
            lower.emplace_back(row, column, value);
        }
    }
    Eigen::SparseMatrix<double> matrix(static_cast<int>(size), static_cast<int>(size));
    matrix.setFromTriplets(lower.begin(), lower.end());
    const auto factors = std::make_shared<Factors>();
    factors->solver.compute(matrix);
    if (factors->solver.info() != Eigen::Success) {
        throw Error("the garment's mesh is too distorted to be worked on");
    }
    factors_ = factors;
}

Matrix SparseSystem::solve(const Matrix& right) const {
    return factors_->solver.solve(right);
}

}  // namespace toile
