#include "fit/outline_rules.h"

#include <algorithm>

#include "toile/core/error.h"

namespace toile {
namespace {

constexpr double firm = 1e4;
constexpr float nudge = 1e-3F;

/// An edge by all the points that draw it, from its start to its end.
struct DrawnEdge {
    std::string_view name;
    EdgeShape shape = EdgeShape::line;
    std::vector<Vec2> points;

    [[nodiscard]] EdgePath path() const {
        return {{.start = points.front(), .shape = shape, .controls = {points.begin() + 1, points.end() - 1}},
                points.back()};
    }
    [[nodiscard]] EdgePath nudged(std::size_t point, int axis, float by) const {
        DrawnEdge other = *this;
        other.points[point][axis] += by;
        return other.path();
    }
};

void add_drawn_edges(std::vector<DrawnEdge>& drawn, std::span<const PatternEdge> edges,
                     const std::optional<Vec2>& end) {
    for (std::size_t e = 0; e < edges.size(); ++e) {
        DrawnEdge& edge = drawn.emplace_back(DrawnEdge{edges[e].name, edges[e].shape, {edges[e].start}});
        edge.points.insert(edge.points.end(), edges[e].controls.begin(), edges[e].controls.end());
        edge.points.push_back(e + 1 < edges.size() ? edges[e + 1].start : end.value_or(edges.front().start));
    }
}

/// The outline's come first.
std::vector<DrawnEdge> drawn_edges(const PatternPiece& piece) {
    std::vector<DrawnEdge> drawn;
    add_drawn_edges(drawn, piece.outline, std::nullopt);
    for (const InnerLine& line : piece.lines) {
        add_drawn_edges(drawn, line.edges, line.end);
    }
    return drawn;
}

DrawnEdge drawn_edge(const PatternPiece& piece, std::string_view name) {
    const std::vector<DrawnEdge> drawn = drawn_edges(piece);
    const auto found = std::ranges::find(drawn, name, &DrawnEdge::name);
    TOILE_ASSERT(found != drawn.end());
    return *found;
}

Vec2 across(const Vec2& along) {
    return Vec2(-along.y(), along.x()).normalized();
}

void keep_shape(WarpEnergy& energy, const DrawnEdge& edge, const PieceWarp& warp) {
    if (edge.shape == EdgeShape::polyline) {
        return;
    }
    const EdgePath path = edge.path();
    std::vector<EdgePath> nudged;
    nudged.reserve(4 * edge.points.size());
    for (std::size_t i = 0; i < 4 * edge.points.size(); ++i) {
        nudged.push_back(edge.nudged(i / 4, static_cast<int>(i / 2 % 2), i % 2 == 0 ? nudge : -nudge));
    }
    const int count = std::clamp(static_cast<int>(path.length() / 0.04F), 2, 20);
    for (int sample = 1; sample < count; ++sample) {
        const float share = static_cast<float>(sample) / static_cast<float>(count);
        const Vec2 normal = across(path.direction_at(share));
        WarpSum stray;
        warp.add_move(stray, path.at(share), -normal);
        for (std::size_t i = 0; i < edge.points.size(); ++i) {
            const auto rate = [&](std::size_t k) { return normal.dot(nudged[k].at(share) - nudged[k + 1].at(share)); };
            warp.add_move(stray, edge.points[i], Vec2(rate(4 * i), rate(4 * i + 2)) / (2 * nudge));
        }
        energy.add(std::move(stray), edge.shape == EdgeShape::line ? firm : firm / 100);
    }
}

/// Adds the angle by which the line between two points turns.
void add_turn(WarpSum& sum, const Vec2& from, const Vec2& to, const PieceWarp& warp, float sign) {
    const Vec2 lever = sign * across(to - from) / std::max((to - from).norm(), 1e-3F);
    warp.add_move(sum, to, lever);
    warp.add_move(sum, from, -lever);
}

void keep_corner(WarpEnergy& energy, const DrawnEdge& in, const DrawnEdge& out, bool at_fold, const PieceWarp& warp) {
    const Vec2& corner = out.points.front();
    const float cosine = in.path().direction_at(1).dot(out.path().direction_at(0));
    if (cosine > 0.996F || (at_fold && std::abs(cosine) < 0.09F)) {
        WarpSum kink;
        add_turn(kink, in.points[in.points.size() - 2], corner, warp, 1);
        add_turn(kink, corner, out.points[1], warp, -1);
        energy.add(std::move(kink), in.shape == EdgeShape::arc || out.shape == EdgeShape::arc ? 0.001 : 0.1);
    }
}

}  // namespace

Eigen::AlignedBox2f drawn_box(const PatternPiece& piece) {
    Eigen::AlignedBox2f box;
    for (const DrawnEdge& edge : drawn_edges(piece)) {
        for (const Vec2& point : edge.points) {
            box.extend(point);
        }
    }
    for (const Vec2& point : chain_of(piece.outline)) {
        box.extend(point);
    }
    return box;
}

bool are_mirror_images(const PatternPiece& a, const PatternPiece& b) {
    if (a.mirroring != Mirroring::none || b.mirroring != Mirroring::none || a.outline.size() != b.outline.size()) {
        return false;
    }
    const Vec2 from = drawn_box(a).center();
    const Vec2 to = drawn_box(b).center();
    const std::vector<EdgePath> others = edge_paths(b.outline);
    return std::ranges::all_of(edge_paths(a.outline), [&](const EdgePath& path) {
        return std::ranges::any_of(others, [&](const EdgePath& other) {
            return std::ranges::all_of(std::array{0.0F, 0.3F, 0.7F, 1.0F}, [&](float share) {
                return (to + (path.at(share) - from).cwiseProduct(Vec2(-1, 1)) - other.at(1 - share)).norm() < 5e-4F;
            });
        });
    });
}

PatternPiece warped(const PatternPiece& piece, const PieceWarp& warp, const Vector& unknowns) {
    PatternPiece now = piece;
    const auto move = [&](Vec2& point) { point = warp.moved(point, unknowns); };
    const auto move_edges = [&](std::vector<PatternEdge>& edges) {
        for (PatternEdge& edge : edges) {
            move(edge.start);
            std::ranges::for_each(edge.controls, move);
        }
    };
    move_edges(now.outline);
    for (InnerLine& line : now.lines) {
        move_edges(line.edges);
        if (line.end) {
            move(*line.end);
        }
    }
    if (now.place) {
        move(now.place->anchor);
    }
    for (std::size_t e = 0; e < now.outline.size() && piece.mirroring == Mirroring::fold; ++e) {
        if (now.outline[e].name == piece.fold_edge) {
            const std::size_t next = (e + 1) % now.outline.size();
            const Vec2 normal = across(piece.outline[next].start - piece.outline[e].start);
            for (const std::size_t end : {e, next}) {
                now.outline[end].start -= normal.dot(now.outline[end].start - piece.outline[end].start) * normal;
            }
        }
    }
    const std::vector<EdgePath> before = piece.cut_line.empty() ? std::vector<EdgePath>() : edge_paths(piece.outline);
    for (Vec2& point : now.cut_line) {
        Vec2 nearest = piece.outline.front().start;
        for (const EdgePath& path : before) {
            const Vec2 on = path.at(path.nearest_share(point));
            nearest = (on - point).squaredNorm() < (nearest - point).squaredNorm() ? on : nearest;
        }
        point += warp.moved(nearest, unknowns) - nearest;
    }
    return now;
}

void add_outline_rules(WarpEnergy& energy, const PatternPiece& piece, const PieceWarp& warp) {
    const std::vector<DrawnEdge> edges = drawn_edges(piece);
    const auto is_fold = [&](const DrawnEdge& edge) {
        return piece.mirroring == Mirroring::fold && edge.name == piece.fold_edge;
    };
    // One point stays where it is.
    const auto fold = std::ranges::find_if(edges, is_fold);
    const Vec2 still = fold == edges.end() ? drawn_box(piece).center() : fold->path().at(0.5F);
    for (int axis = 0; axis < 2; ++axis) {
        WarpSum drift;
        warp.add_move(drift, still, Vec2::Unit(axis));
        energy.add(std::move(drift), firm);
    }
    for (const DrawnEdge& edge : edges) {
        keep_shape(energy, edge, warp);
    }
    for (std::size_t e = 0; e < piece.outline.size(); ++e) {
        const DrawnEdge& edge = edges[e];
        const DrawnEdge& next = edges[(e + 1) % piece.outline.size()];
        keep_corner(energy, edge, next, is_fold(edge) || is_fold(next), warp);

        const Vec2 along = edge.points.back() - edge.points.front();
        if (is_fold(edge)) {
            for (const Vec2& end : edge.points) {
                WarpSum off;
                warp.add_move(off, end, across(along));
                energy.add(std::move(off), 10 * firm);
            }
        } else if (edge.shape == EdgeShape::line && along.cwiseAbs().minCoeff() < 0.002F * along.norm()) {
            WarpSum slant;
            add_turn(slant, edge.points.front(), edge.points.back(), warp, 1);
            energy.add(std::move(slant), 3 * along.squaredNorm());
        }
    }
}

void add_length_gradient(WarpSum& sum, const PatternPiece& piece, const PatternPiece& now, std::string_view edge,
                         const PieceWarp& warp, float weight) {
    const DrawnEdge before = drawn_edge(piece, edge);
    const DrawnEdge after = drawn_edge(now, edge);
    const std::vector<Vec2>& points = after.points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Vec2 gradient = Vec2::Zero();
        if (after.shape == EdgeShape::line || after.shape == EdgeShape::polyline) {
            gradient = (points[i] - points[i > 0 ? i - 1 : i]).normalized() +
                       (points[i] - points[std::min(i + 1, points.size() - 1)]).normalized();
        } else {
            for (int axis = 0; axis < 2; ++axis) {
                gradient[axis] =
                    (after.nudged(i, axis, nudge).length() - after.nudged(i, axis, -nudge).length()) / (2 * nudge);
            }
        }
        warp.add_move(sum, before.points[i], weight * gradient);
    }
}

}  // namespace toile
