#include "basting/threads.h"

#include "solver/meeting.h"

namespace toile::draping {
namespace {

constexpr float longest_draw = 0.0008F;

/// The shares of the thread's ends in its point nearest to the rod, and the way from the rod to that point.
std::pair<Vec2, Quad> passing(const Stitch& stitch, const Rod& rod, const Quads& points) {
    const FourSpots ends{points[stitch.from].cast<double>(), points[stitch.to].cast<double>(), spot_of(rod.from),
                         spot_of(rod.to)};
    const Spot weights = nearest_weights(Features::two_edges, ends);
    const Spot apart = weights[0] * ends[0] + weights[1] * ends[1] + weights[2] * ends[2] + weights[3] * ends[3];
    return {weights.head<2>().cast<float>(), apart.cast<float>()};
}

}  // namespace

Threads::Threads(const Layout& layout, const Spots& start, std::span<const Rod> rods) : layout_(layout), rods_(rods) {
    lengths_.reserve(layout.cloth.stitches.size());
    for (const auto& [from, to] : layout.cloth.stitches) {
        lengths_.push_back(between(start[from], start[to]).norm());
    }
}

void Threads::look_ahead(const Quads& points) {
    near_.clear();
    for (const Stitch& stitch : layout_.cloth.stitches) {
        for (const Rod& rod : rods_) {
            if (passing(stitch, rod, points).second.norm() < rod.radius + 0.015F) {
                near_.emplace_back(stitch, &rod);
            }
        }
    }
}

void Threads::draw(float slack, Quads& points) const {
    for (std::size_t s = 0; s < lengths_.size(); ++s) {
        const auto [from, to] = layout_.cloth.stitches[s];
        const Quad open = points[to] - points[from];
        const float length = open.norm();
        const float mobility = layout_.mobilities[from] + layout_.mobilities[to];
        if (const float excess = length - slack * lengths_[s]; excess > 1e-7F && mobility > 0) {
            const Quad pull = open * (std::min(excess, longest_draw) / (length * mobility));
            points[from] += layout_.mobilities[from] * pull;
            points[to] -= layout_.mobilities[to] * pull;
        }
    }
    for (const auto& [stitch, rod] : near_) {
        const auto [shares, apart] = passing(stitch, *rod, points);
        const Quad push = std::clamp(rod->radius - apart.norm(), 0.0F, longest_draw / 4) * apart.normalized();
        points[stitch.from] += shares[0] * push;
        points[stitch.to] += shares[1] * push;
    }
}

}  // namespace toile::draping
