#pragma once

#include "toile/core/linear.h"

namespace toile {

struct PrincipalComponents {
    Vector mean;
    Matrix axes;        ///< one in each column, the most important first, each as long as one standard deviation
    Matrix scores;      ///< each sample's place along the axes, in a column; their variance is 1
    Vector deviations;  ///< along each axis, in the metric
};

/// The components of `samples` (one in each column) whose deviation is above `least_deviation`.
///
/// The squared length of x is xᵀ `metric` x. So where samples are weights of displacement fields, and `metric` holds
/// those fields' inner products, these are the components of the displaced meshes, at a small part of the cost.
[[nodiscard]] PrincipalComponents principal_components(const Matrix& samples, const Matrix& metric,
                                                       double least_deviation);

}  // namespace toile
