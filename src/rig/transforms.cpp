#include "toile/rig/transforms.h"

namespace toile {

Transform composed(const Transform& outer, const Transform& inner) {
    return {.translation = outer.translation + outer.rotation * outer.scale.cwiseProduct(inner.translation),
            .rotation = (outer.rotation * inner.rotation).normalized(),
            .scale = outer.scale.cwiseProduct(inner.scale)};
}

Transform decomposed(const Affine& matrix) {
    Mat3 axes = matrix.linear();
    Transform parts{.translation = matrix.translation(), .scale = axes.colwise().norm()};
    if (axes.determinant() < 0) {
        axes.col(0) *= -1;
        parts.scale.x() *= -1;
    }
    // The two longest axes settle the turn, so a flattened matrix has one too.
    Eigen::Index longest = 0;
    const Vec3 lengths = parts.scale.cwiseAbs();
    lengths.maxCoeff(&longest);
    const Eigen::Index second = (longest + (lengths[(longest + 1) % 3] >= lengths[(longest + 2) % 3] ? 1 : 2)) % 3;
    const Vec3 first_axis = axes.col(longest).normalized();
    const Vec3 second_axis = axes.col(second).normalized();
    parts.rotation = first_axis.cross(second_axis).isZero(1e-6F)
                         ? turn_between(Vec3::Unit(longest), first_axis)
                         : turn_between(Vec3::Unit(longest), Vec3::Unit(second), first_axis, second_axis);
    return parts;
}

}  // namespace toile
