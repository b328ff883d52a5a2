#include "toile/mesh/lattice.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/linear.h"

namespace toile {
namespace {

/// The functions along one axis, over 0 to 1.
struct AxisBasis {
    /// Those that are not zero at one place.
    struct Shares {
        int first = 0;
        std::array<float, 4> values{1};
    };

    int count;
    int degree = std::min(count - 1, 3);

    [[nodiscard]] float knot(int index) const {
        return std::clamp(static_cast<float>(index - degree) / static_cast<float>(count - degree), 0.0F, 1.0F);
    }

    /// Greville's abscissa: control points that lie there leave every point where it is.
    [[nodiscard]] float rest(int point) const {
        float sum = 0;
        for (int k = 1; k <= degree; ++k) {
            sum += knot(point + k);
        }
        return sum / static_cast<float>(degree);
    }

    /// By the recurrence of Cox and de Boor.
    [[nodiscard]] Shares at(float place) const {
        const float t = place > 0 ? std::min(place, 1.0F) : 0;
        if (count == 4) {
            const float s = 1 - t;
            return {0, {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t}};
        }
        Shares shares{std::min(static_cast<int>(t * static_cast<float>(count - degree)), count - degree - 1)};
        const int span = shares.first + degree;
        for (int level = 1; level <= degree; ++level) {
            float carried = 0;
            for (int k = 0; k < level; ++k) {
                const float right = knot(span + k + 1) - t;
                const float left = t - knot(span + k + 1 - level);
                const float share = shares.values[k] / (left + right);
                shares.values[k] = carried + right * share;
                carried = left * share;
            }
            shares.values[level] = carried;
        }
        return shares;
    }

    /// Takes the values at the rest points to the control points that give them.
    [[nodiscard]] Matrix controls_from_values() const {
        Matrix transposed = Matrix::Zero(count, count);
        for (int point = 0; point < count; ++point) {
            const Shares shares = at(rest(point));
            for (int k = 0; k <= degree; ++k) {
                transposed(shares.first + k, point) = shares.values[k];
            }
        }
        return solve_positive(product(transposed, transposed.transpose()), transposed);
    }
};

}  // namespace

Lattice::Lattice(const Box& box, const Cell& counts) : box_(box), counts_(counts) {
    if (std::ranges::min(counts) < 2 || std::ranges::max(counts) > max_count) {
        throw Error(fmt::format("a lattice has from 2 to {} points a side", max_count));
    }
    if (!box.sizes().allFinite() || box.sizes().minCoeff() <= 0) {
        throw Error("a lattice needs some width, height and depth");
    }
    offsets_.resize(counts[0] * counts[1] * counts[2], Vec3::Zero());
}

Lattice::Cell Lattice::cell_of(int index) const {
    return {index % counts_[0], index / counts_[0] % counts_[1], index / counts_[0] / counts_[1]};
}

Vec3 Lattice::rest_point(const Cell& cell) const {
    const auto along = [&](int axis) { return AxisBasis{counts_[axis]}.rest(cell[axis]); };
    return box_.min() + box_.sizes().cwiseProduct(Vec3(along(0), along(1), along(2)));
}

void Lattice::interpolate(const std::function<Vec3(const Vec3&)>& field) {
    const auto count = static_cast<int>(offsets_.size());
    for (int index = 0; index < count; ++index) {
        offsets_[index] = field(rest_point(cell_of(index)));
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Matrix controls = AxisBasis{counts_[axis]}.controls_from_values();
        std::vector<Vec3> solved(count, Vec3::Zero());
        for (int index = 0; index < count; ++index) {
            Cell cell = cell_of(index);
            const int row = cell[axis];
            for (cell[axis] = 0; cell[axis] < counts_[axis]; ++cell[axis]) {
                solved[index] += static_cast<float>(controls(row, cell[axis])) * offset(cell);
            }
        }
        offsets_ = std::move(solved);
    }
}

Vec3 Lattice::offset_at(const Vec3& point) const {
    const Vec3 place = (point - box_.min()).cwiseQuotient(box_.sizes());
    const std::array bases{AxisBasis{counts_[0]}, AxisBasis{counts_[1]}, AxisBasis{counts_[2]}};
    const AxisBasis::Shares x = bases[0].at(place.x());
    const AxisBasis::Shares y = bases[1].at(place.y());
    const AxisBasis::Shares z = bases[2].at(place.z());
    Vec3 sum = Vec3::Zero();
    for (int k = 0; k <= bases[2].degree; ++k) {
        for (int j = 0; j <= bases[1].degree; ++j) {
            const std::size_t row = index_of({x.first, y.first + j, z.first + k});
            for (int i = 0; i <= bases[0].degree; ++i) {
                sum += (x.values[i] * y.values[j] * z.values[k]) * offsets_[row + i];
            }
        }
    }
    return sum;
}

}  // namespace toile
