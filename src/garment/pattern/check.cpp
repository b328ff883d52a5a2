#include <algorithm>
#include <cmath>
#include <map>

#include "plane.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

constexpr std::size_t most_pieces = 5000;
constexpr std::size_t most_seams = 5000;
constexpr std::size_t most_edges = 5000;
constexpr std::size_t most_points = 20000;
constexpr float farthest = 100;
constexpr float shortest_edge = 1e-5F;
/// Less than this is a cusp or a slit, and no crossing.
constexpr double least_area = 2e-6;

std::string in_quotes(const std::string& name) {
    return "'" + name + "'";
}

void check_count(std::size_t count, std::size_t most, const std::string& things) {
    if (count > most) {
        throw Error("there are " + std::to_string(count) + " " + things + "; the limit is " + std::to_string(most));
    }
}

void check_names(std::vector<std::string> names, const std::string& kind) {
    std::ranges::sort(names);
    if (!names.empty() && names.front().empty()) {
        throw Error("every " + kind + " needs a name");
    }
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        throw Error("two " + kind + "s are named " + in_quotes(*twice));
    }
}

std::vector<std::string> with_twins(const std::vector<std::string>& names) {
    std::vector<std::string> all = names;
    std::ranges::transform(names, std::back_inserter(all), twin_name);
    return all;
}

bool is_near(const Vec2& point) {
    return point.allFinite() && point.cwiseAbs().maxCoeff() <= farthest;
}

void check_points(std::span<const PatternEdge> edges) {
    for (const PatternEdge& edge : edges) {
        if (!is_near(edge.start) || !std::ranges::all_of(edge.controls, is_near)) {
            throw Error("edge " + in_quotes(edge.name) + " has a point that is not within 100 m of the origin");
        }
    }
}

struct BoundarySegment {
    Vec2 from;
    Vec2 to;
    const PatternEdge* edge;
    std::size_t loop;
    double swept;  ///< twice the area that its loop has swept about the origin before it
};

double swept_by(const Vec2& a, const Vec2& b) {
    return (static_cast<double>(a.x()) * b.y()) - (static_cast<double>(a.y()) * b.x());
}

/// The outline and the holes of a piece.
class Boundary {
public:
    void add_loop(std::span<const PatternEdge> edges) {
        const std::vector<EdgePath> paths = edge_paths(edges);
        double swept = 0;
        for (std::size_t e = 0; e < edges.size(); ++e) {
            if (paths[e].length() < shortest_edge) {
                throw Error("edge " + in_quotes(edges[e].name) + " has no length");
            }
            const std::vector<Vec2>& points = paths[e].points();
            check_count(segments_.size() + points.size() - 1, most_points, "points in its outline and holes");
            for (std::size_t i = 1; i < points.size(); ++i) {
                segments_.push_back({points[i - 1], points[i], &edges[e], swept_.size(), swept});
                swept += swept_by(points[i - 1], points[i]);
            }
        }
        swept_.push_back(swept);
    }

    void check_crossings() const {
        std::vector<const BoundarySegment*> order(segments_.size());
        std::ranges::transform(segments_, order.begin(), [](const BoundarySegment& segment) { return &segment; });
        const auto left = [](const BoundarySegment* s) { return std::min(s->from.x(), s->to.x()); };
        std::ranges::stable_sort(order, {}, left);
        for (std::size_t i = 0; i < order.size(); ++i) {
            const float right = std::max(order[i]->from.x(), order[i]->to.x());
            for (std::size_t j = i + 1; j < order.size() && left(order[j]) <= right; ++j) {
                check_pair(*std::min(order[i], order[j]), *std::max(order[i], order[j]));
            }
        }
    }

private:
    void check_pair(const BoundarySegment& a, const BoundarySegment& b) const {
        const double turn = swept_by(a.to - a.from, b.to - b.from);
        if (turn == 0) {
            return;
        }
        const double along_a = swept_by(b.from - a.from, b.to - b.from) / turn;
        const double along_b = swept_by(b.from - a.from, a.to - a.from) / turn;
        if (std::min(along_a, along_b) < 0 || std::max(along_a, along_b) > 1) {
            return;
        }
        if (a.loop == b.loop) {
            const Vec2 point = a.from + static_cast<float>(along_a) * (a.to - a.from);
            const double between =
                swept_by(point, a.to) + b.swept - a.swept - swept_by(a.from, a.to) + swept_by(b.from, point);
            if (std::min(std::abs(between), std::abs(swept_[a.loop] - between)) < 2 * least_area) {
                return;
            }
        }
        throw Error("edge " + in_quotes(a.edge->name) + " crosses " +
                    (a.edge == b.edge ? "itself" : "edge " + in_quotes(b.edge->name)));
    }

    std::vector<BoundarySegment> segments_;
    std::vector<double> swept_;  ///< by each loop
};

void check_boundary(const PatternPiece& piece) {
    Boundary boundary;
    boundary.add_loop(piece.outline);
    for (const InnerLine& line : piece.lines) {
        if (line.kind != LineKind::hole) {
            (void)edge_paths(line.edges, line.end);
        } else if (line.end || line.edges.empty()) {
            throw Error("hole " + in_quotes(line.name) + " is open");
        } else {
            boundary.add_loop(line.edges);
        }
    }
    boundary.check_crossings();
    const std::vector<Vec2> outline = chain_of(piece.outline);
    if (std::abs(signed_area(outline)) < least_area) {
        throw Error("its outline has no area");
    }
    if (signed_area(outline) < 0) {
        throw Error("its outline runs clockwise");
    }
    for (const InnerLine& line : piece.lines) {
        if (line.kind == LineKind::hole && !encloses(outline, line.edges.front().start)) {
            throw Error("hole " + in_quotes(line.name) + " lies outside it");
        }
    }
}

void check_fold(const PatternPiece& piece) {
    if (std::ranges::find(piece.outline, piece.fold_edge, &PatternEdge::name) == piece.outline.end()) {
        throw Error("it is cut on the fold, and its outline has no edge " + in_quotes(piece.fold_edge));
    }
    const EdgePath fold = edge_path(piece, piece.fold_edge);
    const auto depth = [&](const Vec2& point) {
        return cross_of((fold.at(1) - fold.at(0)).normalized(), point - fold.at(0));
    };
    if (std::ranges::any_of(fold.points(), [&](const Vec2& point) { return std::abs(depth(point)) > 5e-4F; })) {
        throw Error("edge " + in_quotes(piece.fold_edge) + " lies on the fold, so it must be straight");
    }
    const std::vector<EdgePath> paths = edge_paths(piece.outline);
    for (std::size_t e = 0; e < paths.size(); ++e) {
        if (std::ranges::any_of(paths[e].points(), [&](const Vec2& point) { return depth(point) < -5e-4F; })) {
            throw Error("edge " + in_quotes(piece.outline[e].name) + " crosses the fold");
        }
    }
}

void check_parts(const PatternPiece& piece) {
    const std::vector<std::string> names = edge_names(piece);
    check_count(names.size(), most_edges, "edges");
    check_names(piece.mirroring == Mirroring::fold ? with_twins(names) : names, "edge");
    check_names(names_of(piece.lines), "line");
    check_points(piece.outline);
    for (const InnerLine& line : piece.lines) {
        check_points(line.edges);
        if (line.end ? !is_near(*line.end) : line.edges.empty()) {
            throw Error("line " + in_quotes(line.name) + " has no point within 100 m of the origin");
        }
    }
    check_boundary(piece);
    if (piece.mirroring == Mirroring::fold) {
        check_fold(piece);
    }
    for (const Notch& notch : piece.notches) {
        if (std::ranges::find(names, notch.edge) == names.end()) {
            throw Error("a notch is on edge " + in_quotes(notch.edge) + ", which it does not have");
        }
    }
}

void check_span(const Pattern& pattern, const EdgeSpan& span, bool both_sides) {
    const PatternPiece& piece = pattern.pieces[piece_index(pattern, span.piece)];
    (void)edge_named(piece, span.edge);
    const std::string edge = "edge " + in_quotes(span.edge) + " of piece " + in_quotes(span.piece);
    if (piece.mirroring == Mirroring::fold && span.edge == piece.fold_edge) {
        throw Error(edge + " lies on the fold");
    }
    if (piece.mirroring == Mirroring::none && (span.mirrored || both_sides)) {
        throw Error(edge + " has no twin, for the piece is not mirrored");
    }
    if (span.from == span.to) {
        throw Error("it takes no length of " + edge);
    }
}

void check_seam(const Pattern& pattern, const Seam& seam) {
    try {
        for (const auto* run : {&seam.first, &seam.second}) {
            if (run->empty()) {
                throw Error("one of its sides has no edge");
            }
            for (const EdgeSpan& span : *run) {
                check_span(pattern, span, seam.both_sides);
            }
        }
    } catch (const Error& error) {
        throw Error("seam " + in_quotes(seam.name) + ": " + error.cause());
    }
}

}  // namespace

void check_piece(const PatternPiece& piece) {
    try {
        check_parts(piece);
    } catch (const Error& error) {
        const std::string size = piece.size.empty() ? "" : " in size " + piece.size;
        throw Error("piece " + in_quotes(piece.name) + size + ": " + error.cause());
    }
}

void check_pattern(const Pattern& pattern) {
    check_changes(pattern, {});
}

void check_changes(const Pattern& pattern, const Pattern& sound) {
    check_count(pattern.pieces.size(), most_pieces, "pieces");
    check_count(pattern.seams.size(), most_seams, "seams");
    std::map<std::string, std::vector<std::string>> names_by_size;
    for (const PatternPiece& piece : pattern.pieces) {
        names_by_size[piece.size].push_back(piece.name);
        if (piece.mirroring == Mirroring::pair) {
            names_by_size[piece.size].push_back(twin_name(piece.name));
        }
    }
    for (const auto& [size, names] : names_by_size) {
        check_names(names, "piece");
    }
    for (const PatternPiece& piece : pattern.pieces) {
        if (std::ranges::find(sound.pieces, piece) == sound.pieces.end()) {
            check_piece(piece);
        }
    }
    check_names(names_of(pattern.seams), "seam");
    for (const Seam& seam : pattern.seams) {
        check_seam(pattern, seam);
    }
}

}  // namespace toile
