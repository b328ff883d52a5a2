#pragma once

#include <span>
#include <vector>

#include "attach/sparse_system.h"

namespace toile {

/// Each vertex's neighbours.
class VertexRings {
public:
    VertexRings() = default;
    VertexRings(std::size_t vertex_count, std::span<const Triangle> triangles);

    [[nodiscard]] std::span<const Index> operator[](std::size_t vertex) const {
        return std::span(items_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

    /// Whether the mesh ends at this vertex.
    [[nodiscard]] bool on_rim(std::size_t vertex) const { return fans_[vertex] < (*this)[vertex].size(); }

    /// Replaces each value by the mean of itself and its neighbours, so many times.
    template <class T>
    void blur(std::vector<T>& values, int rounds) const {
        std::vector<T> next = values;
        for (int round = 0; round < rounds; ++round) {
            for (std::size_t v = 0; v < values.size(); ++v) {
                T sum = values[v];
                for (const Index other : (*this)[v]) {
                    sum += values[other];
                }
                next[v] = sum / static_cast<float>((*this)[v].size() + 1);
            }
            values.swap(next);
        }
    }

private:
    std::vector<Index> starts_;
    std::vector<Index> items_;
    std::vector<Index> fans_;  ///< how many triangles each vertex has
};

/// Smooths values over a mesh, at each vertex over a length of its own.
class FieldSmoother {
public:
    FieldSmoother() = default;
    /// `hang` is for each vertex, or empty: how many times farther a value reaches up and down than sideways.
    FieldSmoother(std::span<const Vec3> positions, std::span<const Triangle> triangles, std::span<const float> lengths,
                  std::span<const float> hang = {});

    /// A row for each vertex.
    [[nodiscard]] Matrix operator()(const Matrix& values) const;
    [[nodiscard]] std::vector<Vec3> operator()(std::span<const Vec3> values) const;

private:
    Vector holds_;
    SparseSystem system_;
};

/// Unit normals, weighted by area; zero at a vertex that has no area around it.
[[nodiscard]] std::vector<Vec3> normals_about(std::span<const Vec3> positions, std::span<const Triangle> triangles);

/// The point, or any value, at these shares of a triangle's corners.
template <class Values>
[[nodiscard]] auto at_shares(const Values& values, const Triangle& corners, const Vec3& shares) {
    using Item = std::remove_cvref_t<decltype(values[0])>;
    return Item(shares[0] * values[corners[0]] + shares[1] * values[corners[1]] + shares[2] * values[corners[2]]);
}

}  // namespace toile
