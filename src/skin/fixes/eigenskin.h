#pragma once

#include <memory>
#include <span>
#include <vector>

#include "toile/skin/pose_fixes.h"

namespace toile {

/// A region's fixes as their principal components (Kry, James and Pai 2002).
struct EigenFixes {
    std::shared_ptr<const Morphs> components;  ///< each holds only the vertices that need it
    Eigen::MatrixXf coordinates;               ///< of the fixes along each axis, in a column
    std::vector<int> columns;                  ///< each component's axis

    /// The components' weights for a blend of the fixes.
    [[nodiscard]] std::vector<float> weights(std::span<const float> fix_weights) const;
};

/// One for each of the surface's regions; all together stay within 1 mm of the fixes. The result is kept for as long
/// as the fixes are, and is shared between the surfaces that have the same.
[[nodiscard]] std::shared_ptr<const std::vector<EigenFixes>> eigen_fixes(const Figure& figure, const Surface& surface);

}  // namespace toile
