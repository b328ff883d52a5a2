#include "cage.h"

#include <algorithm>
#include <map>
#include <set>

#include "toile/core/error.h"

namespace toile::bake {
namespace {

Blend bilinear(const std::array<Index, 4>& corners, const Vec2& at) {
    return {{corners[0], (1 - at.x()) * (1 - at.y())},
            {corners[1], at.x() * (1 - at.y())},
            {corners[2], at.x() * at.y()},
            {corners[3], (1 - at.x()) * at.y()}};
}

/// For each directed edge of a quad, the opposite edge, running the same way.
using Opposites = std::map<std::pair<Index, Index>, std::pair<Index, Index>>;

Opposites opposite_edges(const Topology& faces) {
    Opposites opposites;
    for (Index f = 0; f < faces.face_count(); ++f) {
        const auto quad = faces.face(f);
        TOILE_ASSERT(quad.size() == 4);
        for (int c = 0; c < 4; ++c) {
            opposites[{quad[c], quad[(c + 1) % 4]}] = {quad[(c + 3) % 4], quad[(c + 2) % 4]};
        }
    }
    return opposites;
}

/// The vertices of a rectangular patch of quads, in rows from one of its corners.
std::vector<std::vector<Index>> rows_of(const Topology& faces) {
    const Opposites opposites = opposite_edges(faces);
    const auto corner = std::ranges::find_if(opposites, [&](const auto& entry) {
        return std::ranges::count(faces.corner_vertices, entry.first.first) == 1;
    });
    TOILE_ASSERT(corner != opposites.end());

    // The edges down the patch's side, and from each of those a march across it.
    std::vector<std::vector<Index>> rows;
    for (auto side = corner->first; opposites.contains(side); side = opposites.at(side)) {
        std::vector<Index> lower;
        std::vector<Index> upper;
        for (std::pair rung(opposites.at(side).first, side.first);; rung = opposites.at(rung)) {
            upper.push_back(rung.first);
            lower.push_back(rung.second);
            if (!opposites.contains(rung)) {
                break;
            }
        }
        rows.resize(std::max<std::size_t>(rows.size(), 1), lower);
        rows.push_back(upper);
    }
    return rows;
}

std::vector<std::vector<Index>> transposed(const std::vector<std::vector<Index>>& rows) {
    std::vector<std::vector<Index>> columns(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < row.size(); ++c) {
            columns[c].push_back(row[c]);
        }
    }
    return columns;
}

}  // namespace

Cage::Cage(Topology faces, std::span<const Vec3> positions) : faces_(std::move(faces)), positions_(positions) {
    const std::set<Index> used(faces_.corner_vertices.begin(), faces_.corner_vertices.end());
    vertices_.assign(used.begin(), used.end());
    Mat3 spans;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(vertices_, {}, [&](Index v) { return positions[v][axis]; });
        spans_[axis] = {low, high};
        spans.col(axis) = positions[high] - positions[low];
        box_.extend(positions[low]).extend(positions[high]);
    }
    spans_from_offset_ = spans.inverse();
}

Vec3 Cage::position(const Blend& tie) const {
    Vec3 sum = Vec3::Zero();
    for (const auto& [vertex, share] : tie) {
        sum += share * positions_[vertex];
    }
    return sum;
}

Blend Cage::centre() const {
    return {{spans_[2].first, 0.5F}, {spans_[2].second, 0.5F}};
}

Blend Cage::at(const SurfacePoint& point) const {
    const auto quad = faces_.face(point.face);
    TOILE_ASSERT(quad.size() == 4);
    return bilinear({quad[0], quad[1], quad[2], quad[3]}, point.at);
}

Blend Cage::near(const Vec3& point) const {
    constexpr std::size_t count = 5;
    const auto distance = [&](Index v) { return (positions_[v] - point).norm(); };
    std::vector<Index> nearest = vertices_;
    std::ranges::partial_sort(nearest, nearest.begin() + count + 1, {}, distance);
    // A share falls to nothing as its vertex leaves the set, so that neighbouring points never part.
    const float limit = distance(nearest[count]) + 0.01F * mm;
    Blend tie;
    float total = 0;
    for (const Index vertex : std::span(nearest).first(count)) {
        total += tie.emplace_back(vertex, limit - distance(vertex)).second;
    }
    for (auto& term : tie) {
        term.second /= total;
    }
    return tie;
}

Blend Cage::reach(Blend base, const Vec3& point) const {
    const Vec3 shares = spans_from_offset_ * (point - position(base));
    for (int axis = 0; axis < 3; ++axis) {
        base.emplace_back(spans_[axis].first, -shares[axis]);
        base.emplace_back(spans_[axis].second, shares[axis]);
    }
    return base;
}

Strip::Strip(const Cage& cage, const Vec3& first_side) : rows_(rows_of(cage.faces())) {
    const auto positions = cage.positions();
    if (rows_.size() > rows_.front().size()) {
        rows_ = transposed(rows_);
    }
    const std::size_t middle = rows_.front().size() / 2;
    if (first_side.dot(positions[rows_.front()[middle]] - positions[rows_.back()[middle]]) < 0) {
        std::ranges::reverse(rows_);
    }
    if (positions[rows_.front().front()].x() > positions[rows_.front().back()].x()) {
        std::ranges::for_each(rows_, std::ranges::reverse);
    }
    const std::vector<Index>& row = rows_[rows_.size() / 2];
    lengths_ = {0};
    for (std::size_t c = 1; c < row.size(); ++c) {
        lengths_.push_back(lengths_.back() + (positions[row[c]] - positions[row[c - 1]]).norm());
    }
}

Blend Strip::at(float row, float along) const {
    const float distance = along * length();
    const auto r = std::min<std::size_t>(std::max(row, 0.0F), rows_.size() - 2);
    const std::size_t c = std::upper_bound(lengths_.begin() + 1, lengths_.end() - 1, distance) - lengths_.begin() - 1;
    return bilinear({rows_[r][c], rows_[r][c + 1], rows_[r + 1][c + 1], rows_[r + 1][c]},
                    {(distance - lengths_[c]) / (lengths_[c + 1] - lengths_[c]), row - r});
}

}  // namespace toile::bake
