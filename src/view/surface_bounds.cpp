#include "surface_bounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "toile/core/error.h"

namespace toile::gl {
namespace {

Box grown(const Box& box, float margin) {
    return {box.min() - Vec3::Constant(margin), box.max() + Vec3::Constant(margin)};
}

/// No less than the distance between where two transforms take any point of a box.
float gap(const Affine& a, const Affine& b, const Box& box) {
    return (a * box.center() - b * box.center()).norm() +
           ((a.linear() - b.linear()).cwiseAbs() * box.sizes()).norm() / 2;
}

}  // namespace

Box transformed(const Box& box, const Affine& transform) {
    if (box.isEmpty()) {
        return box;
    }
    const Vec3 centre = transform * box.center();
    const Vec3 reach = transform.linear().cwiseAbs() * box.sizes() / 2;
    return {centre - reach, centre + reach};
}

SurfaceBounds::SurfaceBounds(std::span<const Vec3> positions, const Weights* weights)
    : size_(bounds(positions).sizes().maxCoeff()) {
    const Influences rigid{.weights = {1}};
    std::vector<std::vector<Patch>> by_heaviest;
    for (std::size_t v = 0; v < positions.size(); ++v) {
        const Influences& influences = weights != nullptr ? (*weights)[v] : rigid;
        const int heaviest = influences.joints[0];
        by_heaviest.resize(std::max<std::size_t>(by_heaviest.size(), heaviest + 1));
        std::vector<Patch>& known = by_heaviest[heaviest];
        for (int k = 0; k < max_influences && influences.weights[k] > 0; ++k) {
            const auto found = std::ranges::find(known, influences.joints[k], &Patch::joint);
            Patch& patch = found != known.end() ? *found : known.emplace_back(Patch{heaviest, influences.joints[k]});
            patch.box.extend(positions[v]);
            patch.least_hold = std::min(patch.least_hold, influences.weights[0]);
        }
    }
    for (const std::vector<Patch>& known : by_heaviest) {
        patches_.insert(patches_.end(), known.begin(), known.end());
    }
    if (!patches_.empty()) {
        first_joint_ = std::ranges::min(patches_, {}, &Patch::joint).joint;
        end_joint_ = std::ranges::max(patches_, {}, &Patch::joint).joint + 1;
    }
}

Extent SurfaceBounds::posed(std::span<const Affine> palette, std::span<const DualJoint> duals, float morph_reach,
                            const Affine& world_from_model) const {
    TOILE_ASSERT(end_joint_ <= std::ssize(palette));
    float least_cosine = 1;
    for (const Patch& patch : duals.empty() ? std::span<const Patch>() : patches_) {
        least_cosine = std::min(least_cosine, std::abs(duals[patch.heaviest].real.dot(duals[patch.joint].real)));
    }

    Extent extent;
    std::array<bool, 2> mirrors{};
    for (const Patch& patch : patches_) {
        // Linear blending gives a mean of points, each in its joint's box, so it stays within the box around those.
        const Box box = grown(patch.box, morph_reach);
        const Affine& matrix = palette[patch.joint];
        extent.bounds.extend(transformed(box, matrix));
        if (patch.joint == patch.heaviest) {
            const float volume = world_from_model.linear().determinant() * matrix.linear().determinant();
            mirrors.at(volume < 0 ? 1 : 0) = true;
            extent.size = std::max(extent.size, size_ * std::cbrt(std::abs(volume)));
        } else if (!duals.empty()) {
            // Dual quaternions leave the heaviest joint's point by at most the weighted distances of the other joints'
            // points, over the length of the blended quaternion.
            const float others = 1 - patch.least_hold;
            const float stretch = gap(duals[patch.heaviest].stretch, duals[patch.joint].stretch, box);
            const float apart = others * gap(palette[patch.heaviest], matrix, box) + 2 * stretch;
            extent.bounds.extend(
                grown(transformed(box, palette[patch.heaviest]), apart / (patch.least_hold + others * least_cosine)));
        }
    }
    extent.bounds = transformed(extent.bounds, world_from_model);
    extent.winding = !mirrors[1] ? Winding::kept : mirrors[0] ? Winding::mixed : Winding::mirrored;
    return extent;
}

}  // namespace toile::gl
