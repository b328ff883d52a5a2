#include "bind/conductor.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "bind/frontier.h"
#include "toile/core/linear.h"

namespace toile::bind {
namespace {

/// A weight is followed until it has faded by e to this power.
constexpr float fading_lengths = 6;

/// A symmetric matrix with a positive diagonal, by rows, that outweighs the negative items beside it.
struct Equations {
    Vector diagonal;
    std::vector<std::size_t> row_starts{0};
    std::vector<Conductor::Link> beside;

    void multiply(const Vector& x, Vector& product) const {
        for (Eigen::Index row = 0; row < x.size(); ++row) {
            double sum = diagonal[row] * x[row];
            for (std::size_t i = row_starts[row]; i < row_starts[row + 1]; ++i) {
                sum -= beside[i].conductance * x[beside[i].to];
            }
            product[row] = sum;
        }
    }

    /// Conjugate gradients, which unlike a factorisation can be cancelled at any step.
    [[nodiscard]] Vector solve(const Vector& right, Vector x, const Progress& progress) const {
        Vector product(x.size());
        multiply(x, product);
        Vector residual = right - product;
        Vector scaled = residual.cwiseQuotient(diagonal);
        Vector direction = scaled;
        double error = residual.dot(scaled);
        for (int step = 0; step < 20'000 && scaled.lpNorm<Eigen::Infinity>() > 1e-6; ++step) {
            progress.check();
            multiply(direction, product);
            const double length = error / direction.dot(product);
            x += length * direction;
            residual -= length * product;
            scaled = residual.cwiseQuotient(diagonal);
            const double before = std::exchange(error, residual.dot(scaled));
            direction = scaled + (error / before) * direction;
        }
        return x;
    }
};

}  // namespace

void for_each_index(std::size_t count, const Progress& progress, const std::function<void(Index)>& work) {
    const std::size_t batch = std::clamp<std::size_t>(count / 1000, 1, 256);
    std::atomic<std::size_t> done = 0;
    tbb::parallel_for(std::size_t{0}, count, batch, [&](std::size_t first) {
        progress.report(static_cast<double>(done.fetch_add(batch)) / static_cast<double>(count));
        for (std::size_t i = first; i < std::min(first + batch, count); ++i) {
            work(static_cast<Index>(i));
        }
    });
}

Conductor::Conductor(const Solid& solid) : solid_(solid), links_(solid.graph->size()) {
    for (const Triangle& triangle : solid.triangles) {
        for (int k = 0; k < 3; ++k) {
            const Index a = triangle[(k + 1) % 3];
            const Index b = triangle[(k + 2) % 3];
            const Vec3 to_a = (solid.place(a) - solid.place(triangle[k])).stableNormalized();
            const Vec3 to_b = (solid.place(b) - solid.place(triangle[k])).stableNormalized();
            join(a, b, to_a.dot(to_b) / std::max(to_a.cross(to_b).norm(), 0.01F) / 2);
        }
    }
    // Obtuse angles make cotangents negative, which would let weights leave the range from 0 to 1.
    for (std::vector<Link>& links : links_) {
        for (Link& link : links) {
            link.conductance = std::max(link.conductance, 1e-3F);
        }
    }
}

void Conductor::join(Index a, Index b, float conductance) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
        const auto known = std::ranges::find(links_[from], to, &Link::to);
        (known != links_[from].end() ? *known : links_[from].emplace_back(Link{to})).conductance += conductance;
    }
}

Conductor::Field Conductor::spread_one(const Field& sources, const std::function<Pull(Index, float)>& pull,
                                       const Progress& progress) const {
    Frontier frontier(links_.size());
    std::vector<float> shares(links_.size(), 0);
    for (const auto& [node, share] : sources) {
        shares[node] = share;
        frontier.offer(node, 0);
    }
    std::vector<int> rows(links_.size(), -1);
    std::vector<std::pair<Index, Pull>> region;
    while (const auto node = frontier.take()) {
        const Pull here = rows[*node] < 0 ? pull(*node, shares[*node]) : Pull{unreached};
        if (std::isinf(here.strength)) {
            continue;
        }
        progress.check();
        rows[*node] = static_cast<int>(region.size());
        region.emplace_back(*node, here);
        if (const float faded = here.strength > 0 ? frontier.distances[*node] : 0; faded < fading_lengths) {
            for (const Link& link : links_[*node]) {
                const float lengths = (solid_.place(link.to) - solid_.place(*node)).norm() * std::sqrt(here.strength);
                frontier.offer(link.to, faded + 2 * std::asinh(lengths / 2));  // less is lost along one long edge
            }
        }
    }

    Equations equations{.diagonal = Vector(region.size())};
    Vector right(region.size());
    Vector guess(region.size());
    for (int row = 0; const auto& [node, here] : region) {
        equations.diagonal[row] = static_cast<double>(solid_.areas[node]) * here.strength;
        right[row] = equations.diagonal[row] * here.target;
        guess[row] = here.target;
        for (const Link& link : links_[node]) {
            equations.diagonal[row] += link.conductance;
            if (rows[link.to] >= 0) {
                equations.beside.push_back({static_cast<Index>(rows[link.to]), link.conductance});
            }
        }
        equations.row_starts.push_back(equations.beside.size());
        ++row;
    }
    Field field;
    const Vector weights = region.empty() ? guess : equations.solve(right, guess, progress);
    for (int row = 0; row < weights.size(); ++row) {
        if (weights[row] > 1e-4) {
            field.emplace_back(region[row].first, weights[row]);
        }
    }
    return field;
}

std::vector<Holds> Conductor::spread(const std::vector<Holds>& sources,
                                     const std::function<Pull(int, Index, float)>& pull,
                                     const Progress& progress) const {
    std::vector<Field> fields;
    for (Index node = 0; node < sources.size(); ++node) {
        for (const auto& [joint, share] : sources[node]) {
            fields.resize(std::max<std::size_t>(fields.size(), joint + 1));
            if (!links_[node].empty()) {
                fields[joint].emplace_back(node, share);
            }
        }
    }
    for_each_index(fields.size(), progress, [&](Index joint) {
        const auto pull_of_joint = [&](Index node, float share) { return pull(static_cast<int>(joint), node, share); };
        if (!fields[joint].empty()) {
            fields[joint] = spread_one(fields[joint], pull_of_joint, progress);
        }
    });
    std::vector<Holds> holds(sources.size());
    for (int joint = 0; joint < std::ssize(fields); ++joint) {
        for (const auto& [node, weight] : fields[joint]) {
            holds[node].emplace_back(joint, weight);
        }
    }
    for (Index node = 0; node < sources.size(); ++node) {
        if (holds[node].empty()) {
            holds[node] = sources[node];
        }
    }
    return holds;
}

}  // namespace toile::bind
