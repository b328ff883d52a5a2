#include "learn/simplex.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace toile {
namespace {

std::vector<int> above_zero(const Vector& w) {
    std::vector<int> items;
    for (int i = 0; i < w.size(); ++i) {
        if (w[i] > 0) {
            items.push_back(i);
        }
    }
    return items;
}

/// The least with a sum of 1 where only the `free` items may differ from 0, to either side.
Vector least_on_plane(const Matrix& square, const Vector& linear, const std::vector<int>& free) {
    const auto count = static_cast<int>(free.size());
    Matrix part(count, count);
    Matrix sides = Matrix::Ones(count, 2);
    for (int a = 0; a < count; ++a) {
        sides(a, 0) = linear[free[a]];
        for (int b = 0; b < count; ++b) {
            part(a, b) = square(free[a], free[b]);
        }
    }
    const Matrix solved = solve_positive(part, sides);
    const double multiplier = (1 - solved.col(0).sum()) / solved.col(1).sum();
    Vector w = Vector::Zero(linear.size());
    for (int a = 0; a < count; ++a) {
        w[free[a]] = solved(a, 0) + multiplier * solved(a, 1);
    }
    return w;
}

/// Moves `w` to the least among the `free` items, letting go of each one that reaches 0 on the way.
void descend(const Matrix& square, const Vector& linear, std::vector<int> free, Vector& w) {
    for (;;) {
        const Vector aim = least_on_plane(square, linear, free);
        double step = 1;
        int stopper = -1;
        for (const int i : free) {
            if (aim[i] < 0 && w[i] / (w[i] - aim[i]) < step) {
                step = w[i] / (w[i] - aim[i]);
                stopper = i;
            }
        }
        w = (w + step * (aim - w)).cwiseMax(0.0);
        if (stopper < 0) {
            return;
        }
        w[stopper] = 0;
        std::erase(free, stopper);
    }
}

Vector without_cheapest(const Matrix& square, const Vector& linear, const Vector& w) {
    constexpr std::size_t tried = 3;
    std::vector<int> items = above_zero(w);
    std::ranges::stable_sort(items, {}, [&](int i) { return w[i]; });
    Vector best;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < std::min(tried, items.size()); ++i) {
        Vector trial = w;
        trial[items[i]] = 0;
        trial /= trial.sum();
        descend(square, linear, above_zero(trial), trial);
        if (const double cost = trial.dot(square.lazyProduct(trial) / 2 - linear); i == 0 || cost < least) {
            least = cost;
            best = std::move(trial);
        }
    }
    return best;
}

}  // namespace

// The active-set method of Lawson and Hanson.
Vector least_on_simplex(const Matrix& square, const Vector& linear, Vector start, int limit) {
    Vector w = std::move(start);
    descend(square, linear, above_zero(w), w);
    for (int round = 0; round < 3 * w.size(); ++round) {
        const Vector slopes = square.lazyProduct(w) - linear;
        const double level = slopes.dot(w);
        int steepest = -1;
        for (int i = 0; i < w.size(); ++i) {
            if (w[i] == 0 && slopes[i] < (steepest < 0 ? level : slopes[steepest])) {
                steepest = i;
            }
        }
        if (steepest < 0) {
            break;
        }
        std::vector<int> free = above_zero(w);
        free.push_back(steepest);
        descend(square, linear, std::move(free), w);
        if (w[steepest] == 0) {
            break;
        }
    }
    while ((w.array() > 0).count() > limit) {
        w = without_cheapest(square, linear, w);
    }
    return w;
}

}  // namespace toile
