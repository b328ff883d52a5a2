#include "strip/overlap.h"

#include "strip/plane.h"

namespace toile::sketch {
namespace {

/// A mitre stands a little outside its disc.
constexpr float margin = 1.02F;

bool meet(const Link& a, const Link& b) {
    const float reach = margin * (a.radius + b.radius);
    return segments_cross(a.from, a.to, b.from, b.to) ||
           std::min({squared_distance_to_segment(a.from, b.from, b.to), squared_distance_to_segment(a.to, b.from, b.to),
                     squared_distance_to_segment(b.from, a.from, a.to),
                     squared_distance_to_segment(b.to, a.from, a.to)}) <= reach * reach;
}

}  // namespace

bool may_meet(std::span<const Link> links) {
    const float widest = std::ranges::max(links, {}, &Link::radius).radius;
    std::size_t tests_left = 64 + 12 * links.size();
    auto beyond_proof = links.begin();
    for (auto link = links.begin(); link != links.end(); ++link) {
        const float proved = link->turned + safe_spread - link->flare;
        for (; beyond_proof != links.begin() && beyond_proof[-1].turned >= proved; --beyond_proof) {
        }
        for (; beyond_proof != links.end() && beyond_proof->turned < proved; ++beyond_proof) {
        }
        const Vec2 middle = (link->from + link->to) / 2;
        const float reach = (link->to - middle).norm() + margin * (link->radius + widest);
        for (auto other = std::max(beyond_proof, link + 1); other != links.end();) {
            // The line must go at least this far before it can touch the link.
            const float clear = (other->from - middle).norm() - reach;
            const float length = (other->to - other->from).norm();
            if (tests_left-- == 0 || (clear <= length && meet(*link, *other))) {
                return true;
            }
            const float safe_until = other->along - length + clear;
            other = links.back().along < safe_until
                        ? links.end()
                        : std::ranges::lower_bound(other + 1, links.end(), safe_until, {}, &Link::along);
        }
    }
    return false;
}

}  // namespace toile::sketch
