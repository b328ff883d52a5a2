#include "toile/skin/brush.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>

#include "toile/core/error.h"

namespace toile {
namespace {

/// The brush where it rests for a moment.
struct Dab {
    Vec3 centre;
    float strength;
};

/// An eighth of the radius apart at most, however far apart the stroke's points are.
std::vector<Dab> dabs_of(const BrushStroke& stroke) {
    constexpr float most_steps = 100;
    std::vector<Dab> dabs;
    for (std::size_t i = 0; i < stroke.points.size(); ++i) {
        const Dab to{stroke.points[i], stroke.strength * (stroke.pressures.empty() ? 1 : stroke.pressures[i])};
        const Dab from = dabs.empty() ? to : dabs.back();
        const float span = 8 * (to.centre - from.centre).norm() / stroke.radius;
        const int steps = static_cast<int>(std::clamp(std::ceil(span), 1.0F, most_steps));
        for (int step = 1; step <= steps; ++step) {
            const float along = static_cast<float>(step) / static_cast<float>(steps);
            dabs.push_back(
                {from.centre + along * (to.centre - from.centre), std::lerp(from.strength, to.strength, along)});
        }
    }
    return dabs;
}

std::vector<Index> nodes_near(std::span<const Vec3> positions, const Vec3& point, float reach) {
    std::vector<Index> near;
    for (Index node = 0; node < positions.size(); ++node) {
        if ((positions[node] - point).squaredNorm() < reach * reach) {
            near.push_back(node);
        }
    }
    return near;
}

}  // namespace

void BrushStroke::validate() const {
    if (points.empty() || points.size() > max_points) {
        throw Error(fmt::format("a stroke has from 1 to {} points", max_points));
    }
    if (!pressures.empty() && pressures.size() != points.size()) {
        throw Error("give a pressure for each point, or none");
    }
    if (!std::ranges::all_of(points, [](const Vec3& point) { return point.allFinite(); })) {
        throw Error("a point of the stroke is not a number");
    }
}

std::vector<Vec3> node_positions(const SkinGraph& graph, const Figure& figure, std::span<const Deformation> deformed,
                                 const Affine& world_from_model) {
    std::vector<Vec3> positions(graph.size());
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const std::vector<Vec3> moved = deformed_positions(figure.surfaces[s], deformed[s]);
        for (std::size_t v = 0; v < moved.size(); ++v) {
            positions[graph.nodes[s][v]] = world_from_model * moved[v];
        }
    }
    return positions;
}

std::vector<float> brush_cover(const SkinGraph& graph, std::span<const Vec3> positions, const BrushStroke& stroke) {
    std::vector<float> cover(graph.size(), 0);
    std::vector<const Dab*> last_reached_by(graph.size(), nullptr);
    std::optional<Vec3> looked_around;
    std::vector<Index> near;
    for (const Dab& dab : dabs_of(stroke)) {
        if (!looked_around || (dab.centre - *looked_around).norm() > stroke.radius) {
            looked_around = dab.centre;
            near = nodes_near(positions, dab.centre, 2 * stroke.radius);
        }
        const auto distance = [&](Index node) { return (positions[node] - dab.centre).norm(); };
        std::map<Index, Index> nearest_of_shell;
        for (const Index node : near) {
            if (distance(node) < stroke.radius) {
                Index& nearest = nearest_of_shell.try_emplace(graph.shells[node], node).first->second;
                nearest = distance(node) < distance(nearest) ? node : nearest;
            }
        }
        std::vector<Index> open;
        open.reserve(near.size());
        for (const auto& [shell, node] : nearest_of_shell) {
            open.push_back(node);
        }
        while (!open.empty()) {
            const Index node = open.back();
            open.pop_back();
            if (std::exchange(last_reached_by[node], &dab) != &dab && distance(node) < stroke.radius) {
                cover[node] = std::max(cover[node], dab.strength * smoothstep(stroke.radius, 0, distance(node)));
                std::ranges::copy(graph.neighbours(node), std::back_inserter(open));
            }
        }
    }
    return cover;
}

}  // namespace toile
