#include "sketch/coarse_strips.h"

#include <cmath>
#include <utility>

namespace toile::gl {
namespace {

/// Beyond this many, weighing the nodes of a spiral would take too long.
constexpr std::size_t most_nodes = 4000;

Vec2 left_of(const Vec2& direction) {
    return {-direction.y(), direction.x()};
}

}  // namespace

void CoarseStrips::trace(std::span<const sketch::StripVertex> fine, float widest) {
    nodes_.clear();
    for (const sketch::StripVertex& vertex : fine) {
        if (vertex.uv.y() < 1) {
            continue;
        }
        const Vec2 centre = (vertex.position - vertex.outward).head<2>();
        if (nodes_.empty() || (centre - nodes_.back().centre).squaredNorm() > 0.0004F * widest * widest) {
            nodes_.push_back({centre, std::min(vertex.outward.norm(), widest / 2), vertex.opacity, vertex.uv.x()});
        }
    }
    if (nodes_.size() > most_nodes) {
        nodes_.clear();
    }
    last_count_ = fine.size();
    level_ = 0;
    error_ = 0;
    if (nodes_.size() >= 2) {
        weigh(0);
    }
}

bool CoarseStrips::outline(std::span<const sketch::Point> line, float error) {
    // The error is shared between the points that are left out and the curve that goes through them.
    const float share = error / 2;
    nodes_.clear();
    float widest = 0;
    float along = 0;
    Vec2 before = Vec2::Zero();
    for (const sketch::Point& point : line) {
        const Vec2 centre = point.spot.at.head<2>();
        const Vec2 step = nodes_.empty() ? Vec2::Zero() : Vec2(centre - nodes_.back().centre);
        const float length = step.norm();
        // Between two points, a curve strays from their chord by about an eighth of it times the turn's sine.
        const float shorter = std::min(length, before.norm());
        const float turned = step.dot(before) > 0 ? std::abs(step.dot(left_of(before))) : length * before.norm();
        if (point.spot.at.z() != 0 || (point.begins != 0 && !nodes_.empty()) || turned > 7 * share * shorter) {
            return false;
        }
        along += length;
        widest = std::max(widest, point.width);
        nodes_.push_back({centre, point.width / 2, point.opacity, along});
        before = step;
    }
    if (nodes_.size() < 2 || nodes_.size() > most_nodes || !std::isnormal(widest) || along < 2 * widest) {
        return false;
    }
    // However far off it is, it keeps about as much ink.
    const float least = std::min(share, widest / 4);
    weigh(least);
    std::erase_if(nodes_, [&](const Node& node) { return node.worth <= least; });
    std::ranges::for_each(nodes_, [&](Node& node) { node.u /= widest; });
    const float end_radius = std::max(nodes_.front().radius, nodes_.back().radius);
    const bool capped = 0.6F * end_radius > error;
    error_ = std::max(std::min(error, along), (capped ? 0.15F : 0.6F) * end_radius);
    add_ribbon(capped);
    return error_ <= error;
}

/// As Douglas and Peucker (1973) simplify a line. Nodes that are worth no more than `least` keep a worth of 0.
void CoarseStrips::weigh(float least) {
    nodes_.front().worth = nodes_.back().worth = INFINITY;
    stretches_.assign(1, {0, nodes_.size() - 1});
    while (!stretches_.empty()) {
        const auto [first, last] = stretches_.back();
        stretches_.pop_back();
        if (last - first < 2) {
            continue;
        }
        const Node& from = nodes_[first];
        const Node& to = nodes_[last];
        const Vec2 chord = to.centre - from.centre;
        const float per_length = 1 / std::max(chord.squaredNorm(), 1e-30F);
        std::size_t worst = first + 1;
        float most = 0;
        for (std::size_t index = first + 1; index < last; ++index) {
            const Node& node = nodes_[index];
            const Vec2 offset = node.centre - from.centre;
            const float share = std::clamp(offset.dot(chord) * per_length, 0.0F, 1.0F);
            const float miss =
                (offset - share * chord).norm() +
                std::abs(node.radius - from.radius - share * (to.radius - from.radius)) +
                std::abs(node.opacity - from.opacity - share * (to.opacity - from.opacity)) * node.radius;
            worst = miss > most ? index : worst;
            most = std::max(most, miss);
        }
        if (most <= least) {
            continue;
        }
        nodes_[worst].worth = std::min({most, from.worth, to.worth});
        stretches_.push_back({first, worst});
        stretches_.push_back({worst, last});
    }
}

bool CoarseStrips::coarsen() {
    if (nodes_.size() < 2) {
        return false;
    }
    const std::size_t kept = nodes_.size() / 3 + (level_ == 0 ? 0 : 1);
    if (nodes_.size() > 2) {
        worths_.resize(nodes_.size());
        std::ranges::transform(nodes_, worths_.begin(), &Node::worth);
        const auto first_dropped = worths_.begin() + static_cast<std::ptrdiff_t>(std::max<std::size_t>(kept, 2));
        std::ranges::nth_element(worths_, first_dropped, std::greater{});
        error_ = *first_dropped;
        std::erase_if(nodes_, [&](const Node& node) { return node.worth <= error_; });
    }
    const float end_radius = std::max(nodes_.front().radius, nodes_.back().radius);
    const bool capped = level_++ == 0 && 0.6F * end_radius > error_;
    error_ = std::max(error_, (capped ? 0.15F : 0.6F) * end_radius);
    add_ribbon(capped);
    return 3 * strips_.vertices.size() <= 2 * std::exchange(last_count_, strips_.vertices.size());
}

void CoarseStrips::add_ribbon(bool capped) {
    strips_.vertices.clear();
    strips_.triangles.clear();
    const auto direction_from = [&](std::size_t node) -> Vec2 {
        return (nodes_[node + 1].centre - nodes_[node].centre).normalized();
    };
    // An end takes in as much as a round one would: by a blunt point, or else by reaching farther.
    const auto add_end = [&](Node node, const Vec2& direction, float way) {
        const Vec2 left = left_of(direction);
        node.centre += capped ? Vec2::Zero() : Vec2(way * 0.8F * node.radius * direction);
        if (capped && way < 0) {
            add_rung(node, 0.55F * left, -0.95F * direction);
        }
        add_rung(node, left);
        if (capped && way > 0) {
            add_rung(node, 0.55F * left, 0.95F * direction);
        }
    };
    Vec2 before = direction_from(0);
    const Node first = nodes_.front();
    add_end(first, before, -1);
    for (std::size_t index = 1; index + 1 < nodes_.size(); ++index) {
        const Vec2 after = direction_from(index);
        const float cosine = before.dot(after);
        if (cosine > 0.5F) {
            add_rung(nodes_[index], left_of(before + after) / (1 + cosine));
        } else {
            add_rung(nodes_[index], left_of(before));
            add_rung(nodes_[index], left_of(after));
            error_ = std::max(error_, -0.6F * (cosine - 0.5F) * nodes_[index].radius);
        }
        before = after;
    }
    add_end(nodes_.back(), before, 1);
    strips_.strips.assign(1, {.vertex_count = static_cast<Index>(strips_.vertices.size()),
                              .triangle_count = static_cast<Index>(strips_.triangles.size()),
                              .overlaps = nodes_.size() > 2});
}

/// `left` and `ahead` are in radii.
void CoarseStrips::add_rung(const Node& node, const Vec2& left, const Vec2& ahead) {
    const auto first = static_cast<Index>(strips_.vertices.size());
    for (const float v : {1.0F, -1.0F}) {
        const Vec2 outward = node.radius * (v * left + ahead);
        const Vec2 at = node.centre + outward;
        strips_.vertices.push_back({{at.x(), at.y(), 0}, {outward.x(), outward.y(), 0}, {node.u, v}, node.opacity});
    }
    if (first > 0) {
        strips_.triangles.push_back({first - 2, first - 1, first + 1});
        strips_.triangles.push_back({first - 2, first + 1, first});
    }
}

}  // namespace toile::gl
