#pragma once

#include <memory>
#include <vector>

#include "toile/core/linear.h"
#include "toile/mesh/mesh.h"

namespace toile {

/// One item of a matrix. Items at one place add up.
struct SparseItem {
    Index row = 0;
    Index column = 0;
    double value = 0;
};

/// A sparse, symmetric, positive definite matrix, factored once. Copies share the factors.
class SparseSystem {
public:
    SparseSystem() = default;
    /// Items above the diagonal are not read.
    SparseSystem(std::size_t size, const std::vector<SparseItem>& items);

    [[nodiscard]] Matrix solve(const Matrix& right) const;

private:
    struct Factors;
    std::shared_ptr<const Factors> factors_;
};

}  // namespace toile
