#include "attach/mesh_field.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace toile {

VertexRings::VertexRings(std::size_t vertex_count, std::span<const Triangle> triangles)
    : starts_(vertex_count + 1, 0), fans_(vertex_count, 0) {
    std::vector<std::pair<Index, Index>> links;
    links.reserve(6 * triangles.size());
    for (const Triangle& triangle : triangles) {
        for (int k = 0; k < 3; ++k) {
            ++fans_[triangle[k]];
            links.emplace_back(triangle[k], triangle[(k + 1) % 3]);
            links.emplace_back(triangle[(k + 1) % 3], triangle[k]);
        }
    }
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
    items_.reserve(links.size());
    for (const auto& [from, to] : links) {
        ++starts_[from + 1];
        items_.push_back(to);
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

FieldSmoother::FieldSmoother(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                             std::span<const float> lengths, std::span<const float> hang)
    : holds_(Vector::Constant(std::ssize(positions), 1e-9)) {
    std::vector<SparseItem> items;
    items.reserve(9 * triangles.size() + positions.size());
    for (const Triangle& corners : triangles) {
        std::array<Vec3, 3> sides;  // each across from its corner
        float longest = 1e-12F;
        for (int k = 0; k < 3; ++k) {
            sides[k] = positions[corners[(k + 2) % 3]] - positions[corners[(k + 1) % 3]];
            longest = std::max(longest, sides[k].squaredNorm());
        }
        const Vec3 normal = sides[0].cross(sides[1]);
        // A crushed triangle would otherwise tie its corners without bound.
        const float area = std::max(normal.norm() / 2, 0.02F * longest);
        const float reach = hang.empty() ? 1 : std::min({hang[corners[0]], hang[corners[1]], hang[corners[2]]});
        const Vec3 level = Vec3::UnitY().cross(normal.normalized());
        for (int i = 0; i < 3; ++i) {
            holds_[corners[i]] += area / 3 / (lengths[corners[i]] * lengths[corners[i]]);
            for (int j = 0; j < 3; ++j) {
                const double upright = double{sides[i].dot(level)} * sides[j].dot(level);
                const double tie = (sides[i].dot(sides[j]) + (reach * reach - 1) * upright) / (4 * area);
                items.push_back({corners[i], corners[j], tie});
            }
        }
    }
    for (Index v = 0; v < positions.size(); ++v) {
        items.push_back({v, v, holds_[v]});
    }
    system_ = SparseSystem(positions.size(), items);
}

Matrix FieldSmoother::operator()(const Matrix& values) const {
    return system_.solve(holds_.asDiagonal() * values);
}

std::vector<Vec3> FieldSmoother::operator()(std::span<const Vec3> values) const {
    Matrix rows(values.size(), 3);
    for (Index v = 0; v < values.size(); ++v) {
        rows.row(v) = values[v].cast<double>();
    }
    rows = (*this)(rows);
    std::vector<Vec3> smooth(values.size());
    for (Index v = 0; v < values.size(); ++v) {
        smooth[v] = rows.row(v).cast<float>();
    }
    return smooth;
}

std::vector<Vec3> normals_about(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    std::vector<Vec3> normals(positions.size(), Vec3::Zero());
    for (const auto& [a, b, c] : triangles) {
        const Vec3 area = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
        normals[a] += area;
        normals[b] += area;
        normals[c] += area;
    }
    for (Vec3& normal : normals) {
        normal.normalize();
    }
    return normals;
}

}  // namespace toile
