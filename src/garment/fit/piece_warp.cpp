#include "fit/piece_warp.h"

#include <algorithm>

namespace toile {
namespace {

constexpr float usual_cell = 0.0797F;  // so that a round size is not on the brink of another cell
constexpr int most_cells = 14;
/// The length over which a change of stretch is spread.
constexpr double smoothing = 0.04;

}  // namespace

double WarpSum::of(const Vector& unknowns) const {
    double sum = 0;
    for (const auto& [unknown, weight] : terms) {
        sum += weight * unknowns[unknown];
    }
    return sum;
}

void WarpSum::collect() {
    std::ranges::sort(terms);
    std::size_t kept = 0;
    for (const auto& term : terms) {
        if (kept > 0 && terms[kept - 1].first == term.first) {
            terms[kept - 1].second += term.second;
        } else {
            terms[kept++] = term;
        }
    }
    terms.resize(kept);
}

void WarpEnergy::add(WarpSum sum, double weight, double target) {
    sum.collect();
    for (std::size_t i = 0; i < sum.terms.size(); ++i) {
        const auto [row, share] = sum.terms[i];
        pulls_[row] += weight * share * target;
        for (std::size_t j = 0; j <= i; ++j) {
            items_.push_back({row, sum.terms[j].first, weight * share * sum.terms[j].second});
        }
    }
}

PieceWarp::PieceWarp(const Eigen::AlignedBox2f& box, Index first)
    : box_(box),
      cells_((box.sizes() / usual_cell).array().round().max(1).min(most_cells).cast<int>()),
      step_(box.sizes().cwiseQuotient(cells_.cast<float>())),
      first_(first) {}

Index PieceWarp::unknown(const Eigen::Vector2i& node, int axis) const {
    return first_ + static_cast<Index>(2 * (node.y() * (cells_.x() + 2) + node.x()) + axis);
}

void PieceWarp::add_terms(WarpSum& sum, const Vec2& point, const Vec2& towards, int sloped_axis) const {
    Eigen::Vector2i cell;
    std::array<std::array<double, 3>, 2> shares{};
    for (int axis = 0; axis < 2; ++axis) {
        const double step = step_[axis];
        const double place = std::clamp<double>((point[axis] - box_.min()[axis]) / step, 0, cells_[axis]);
        cell[axis] = std::min(static_cast<int>(place), cells_[axis] - 1);
        const double t = place - cell[axis];
        shares[axis] = axis == sloped_axis ? std::array{(t - 1) / step, (1 - 2 * t) / step, t / step}
                                           : std::array{(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
    }
    for (int axis = 0; axis < 2; ++axis) {
        for (int node = 0; node < 9 && towards[axis] != 0; ++node) {
            sum.terms.emplace_back(unknown(cell + Eigen::Vector2i(node % 3, node / 3), axis),
                                   towards[axis] * shares[0][node % 3] * shares[1][node / 3]);
        }
    }
}

void PieceWarp::add_move(WarpSum& sum, const Vec2& point, const Vec2& towards) const {
    add_terms(sum, point, towards, -1);
}

void PieceWarp::add_slope(WarpSum& sum, const Vec2& point, const Vec2& towards, int axis) const {
    add_terms(sum, point, towards, axis);
}

Vec2 PieceWarp::moved(const Vec2& point, const Vector& unknowns) const {
    WarpSum sum;
    sum.terms.reserve(18);
    add_move(sum, point, Vec2::Ones());
    Eigen::Vector2d move = Eigen::Vector2d::Zero();
    for (const auto& [index, weight] : sum.terms) {
        move[(index - first_) % 2] += weight * unknowns[index];
    }
    return point + move.cast<float>();
}

void PieceWarp::add_stiffness(WarpEnergy& energy) const {
    const double area = step_.prod();
    const Eigen::Vector2i nodes = cells_.array() + 2;
    for (int index = 0; index < 2 * nodes.prod(); ++index) {
        const int axis = index % 2;
        const Eigen::Vector2i node(index / 2 % nodes.x(), index / 2 / nodes.x());
        const auto at = [&](const Eigen::Vector2i& by) { return unknown(node + by, axis); };
        energy.add({{{at({0, 0}), 1}}}, 1e-4 * area);
        for (int along = 0; along < 2; ++along) {
            const Eigen::Vector2i next = Eigen::Vector2i::Unit(along);
            if (node[along] + 2 < nodes[along]) {
                energy.add({{{at({0, 0}), 1}, {at(next), -2}, {at(2 * next), 1}}},
                           area * std::pow(smoothing / (step_[along] * step_[along]), 2));
            }
        }
        if ((node.array() + 1 < nodes.array()).all()) {
            energy.add({{{at({0, 0}), 1}, {at({1, 0}), -1}, {at({0, 1}), -1}, {at({1, 1}), 1}}},
                       smoothing * smoothing / area);
        }
    }
}

void PieceWarp::add_mirroring(WarpEnergy& energy, const PieceWarp& other) const {
    const Eigen::Vector2i nodes = cells_.array() + 2;
    for (int index = 0; index < 2 * nodes.prod() && cells_ == other.cells_; ++index) {
        const int axis = index % 2;
        const Eigen::Vector2i node(index / 2 % nodes.x(), index / 2 / nodes.x());
        const Index twin = other.unknown({nodes.x() - 1 - node.x(), node.y()}, axis);
        energy.add({{{unknown(node, axis), 1}, {twin, axis == 0 ? 1 : -1}}}, 1e4);
    }
}

int PieceWarp::patch_of(const Vec2& point) const {
    const Eigen::Vector2i patch = (2 * (point - box_.min()).cwiseQuotient(step_)).cast<int>();
    return patch.y() * (2 * most_cells + 1) + patch.x();
}

}  // namespace toile
