#include "asset_output/shape_basis.h"

#include <fmt/format.h>

namespace toile {
namespace {

/// A squash has far fewer ways to go.
constexpr std::size_t most_axes = 64;

}  // namespace

ShapeBasis::ShapeBasis(std::span<const Surface> surfaces) {
    std::vector<Vec3> all;
    for (const Surface& surface : surfaces) {
        std::ranges::copy(surface.mesh.positions.to_vector(), std::back_inserter(all));
    }
    points_.resize(3, std::ssize(all));
    for (Eigen::Index v = 0; v < points_.cols(); ++v) {
        points_.col(v) = all[v];
    }
    tolerance_ = all.empty() ? 0 : bounds(all).sizes().maxCoeff() / 2000;
}

void ShapeBasis::add(const std::function<Vec3(const Vec3&)>& moved) {
    std::vector<float>& amounts = amounts_.emplace_back();
    if (!moved || points_.size() == 0) {
        return;
    }
    Eigen::Matrix3Xf rest(3, points_.cols());
    for (Eigen::Index v = 0; v < points_.cols(); ++v) {
        rest.col(v) = moved(points_.col(v)) - points_.col(v);
    }
    for (const Eigen::Matrix3Xf& axis : axes_) {
        amounts.push_back(rest.cwiseProduct(axis).sum());
        rest -= amounts.back() * axis;
    }
    if (rest.colwise().norm().maxCoeff() > tolerance_ && axes_.size() < most_axes) {
        amounts.push_back(rest.norm());
        axes_.emplace_back(rest / amounts.back());
    }
}

void ShapeBasis::give_to(const std::vector<float>& times, AssetFigure& item, Clip& clip) const {
    std::vector<Surface>& surfaces = item.figure.surfaces;
    std::vector<Morphs> morphs(surfaces.size());
    for (std::size_t target = 0; target < 2 * axes_.size(); ++target) {
        const std::size_t axis = target / 2;
        const float sign = target % 2 == 0 ? 1 : -1;
        std::vector<float> weights(amounts_.size());
        std::ranges::transform(amounts_, weights.begin(), [&](const std::vector<float>& amounts) {
            return axis < amounts.size() ? std::max(sign * amounts[axis], 0.0F) : 0;
        });
        const float most = std::ranges::max(weights);
        if (most * axes_[axis].colwise().norm().maxCoeff() < tolerance_ / 10) {
            continue;
        }
        std::ranges::for_each(weights, [&](float& weight) { weight /= most; });
        const std::string name = fmt::format("{} shape {}", item.name, morphs.front().size() + 1);
        Eigen::Index next = 0;
        for (std::size_t s = 0; s < surfaces.size(); ++s) {
            std::vector<Vec3> offsets(surfaces[s].mesh.positions.size());
            std::ranges::generate(offsets, [&] { return Vec3(sign * most * axes_[axis].col(next++)); });
            Morph& morph = morphs[s].emplace_back(make_morph(name, surfaces[s].mesh, offsets));
            morph.normal_offsets.resize(surfaces[s].material.finish == Finish::unlit ? 0 : morph.normal_offsets.size());
        }
        item.morphs[name] = weights.front();
        clip.morphs[name] = std::make_shared<const Curve<float>>(
            Curve<float>{.times = times, .values = {weights.begin() + 1, weights.end()}});
    }
    for (std::size_t s = 0; s < surfaces.size() && !clip.morphs.empty(); ++s) {
        surfaces[s].morphs = std::make_shared<const Morphs>(std::move(morphs[s]));
    }
}

}  // namespace toile
