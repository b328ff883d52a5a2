#include "toile/tools/pattern_table.h"

#include <cmath>
#include <limits>

#include "toile/garment/table.h"

namespace toile {
namespace {

using Kind = PatternPick::Kind;

TableBox box_of(std::span<const Vec2> points) {
    TableBox box;
    for (const Vec2& point : points) {
        box.extend(point);
    }
    return box;
}

void lay_edges(LaidPiece& laid, std::span<const PatternEdge> edges, const InnerLine* line) {
    const bool open = line != nullptr && line->end;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const PatternEdge& next = edges[(i + 1) % edges.size()];
        const bool last = open && i + 1 == edges.size();
        PatternEdge edge = edges[i];
        edge.start = laid.table_from_piece * edge.start;
        for (Vec2& control : edge.controls) {
            control = laid.table_from_piece * control;
        }
        EdgePath path(edge, laid.table_from_piece * (last ? *line->end : next.start));
        laid.points.push_back({edge.name, edge.start, line});
        laid.edges.push_back({std::move(edge), last ? line->name : next.name, line, std::move(path)});
    }
    if (open) {
        laid.points.push_back({line->name, laid.table_from_piece * *line->end, line});
    }
}

LaidPiece lay(const PatternPiece& piece, bool twin) {
    LaidPiece laid{&piece, twin};
    laid.table_from_piece =
        Eigen::Translation2f(piece.on_table) * (twin ? twin_on_table(piece) : Eigen::Affine2f::Identity());
    lay_edges(laid, piece.outline, nullptr);
    for (const LaidEdge& edge : laid.edges) {
        laid.outline.insert(laid.outline.end(), edge.path.points().begin(), edge.path.points().end() - 1);
    }
    laid.bounds = box_of(laid.outline);
    for (const InnerLine& line : piece.lines) {
        lay_edges(laid, line.edges, &line);
    }
    return laid;
}

/// Keeps the nearest of what it is offered.
struct Nearest {
    float least;
    PatternPick pick;

    /// What is drawn wins over its twin, where both lie on a fold.
    bool takes(const LaidPiece& laid, float distance) {
        distance += laid.twin ? 1e-5F : 0;
        least = std::min(least, distance);
        return least == distance;
    }
};

bool counts(const LaidPiece& laid, const InnerLine* line, std::optional<std::string_view> lines_of) {
    return line == nullptr || line->kind == LineKind::hole || !lines_of || laid.piece->name == *lines_of;
}

std::string name_of_line(const InnerLine* line) {
    return line == nullptr ? "" : line->name;
}

}  // namespace

const LaidEdge* LaidPiece::edge(std::string_view name) const {
    const auto found = std::ranges::find_if(edges, [&](const LaidEdge& laid) { return laid.edge.name == name; });
    return found == edges.end() ? nullptr : &*found;
}

const LaidPoint* LaidPiece::point(std::string_view name) const {
    const auto found = std::ranges::find(points, name, &LaidPoint::name);
    return found == points.end() ? nullptr : &*found;
}

bool LaidPiece::is_fold(const LaidEdge& laid) const {
    return piece->mirroring == Mirroring::fold && laid.edge.name == piece->fold_edge;
}

Vec2 LaidPiece::inward(const LaidEdge& laid, float share) const {
    const Vec2 ahead = laid.path.direction_at(share);
    const bool round_hole = laid.line != nullptr && !laid.line->end && signed_area(chain_of(laid.line->edges)) > 0;
    return Vec2(-ahead.y(), ahead.x()) * (twin == round_hole ? 1.0F : -1.0F);
}

PatternTable::PatternTable(std::shared_ptr<const Pattern> pattern) : pattern_(std::move(pattern)) {
    for (const bool twin : {true, false}) {
        for (const PatternPiece& piece : pattern_->pieces) {
            if (!twin || piece.mirroring != Mirroring::none) {
                pieces_.push_back(lay(piece, twin));
            }
        }
    }
    for (std::size_t i = 0; i < pattern_->seams.size(); ++i) {
        const Seam& seam = pattern_->seams[i];
        LaidSeam laid{i, {seam.first, seam.second}, is_twisted(*pattern_, seam)};
        seams_.push_back(laid);
        if (seam.both_sides) {
            for (std::vector<EdgeSpan>& side : laid.sides) {
                std::ranges::for_each(side, [](EdgeSpan& span) { span.mirrored = !span.mirrored; });
            }
            seams_.push_back(std::move(laid));
        }
    }
}

TableBox PatternTable::bounds() const {
    TableBox box;
    for (const LaidPiece& laid : pieces_) {
        box.extend(laid.bounds);
    }
    return box;
}

const LaidPiece* PatternTable::find(std::string_view piece, bool twin) const {
    const auto found = std::ranges::find_if(
        pieces_, [&](const LaidPiece& laid) { return laid.twin == twin && laid.piece->name == piece; });
    return found == pieces_.end() ? nullptr : &*found;
}

const LaidEdge* PatternTable::edge(const PatternPick& pick) const {
    const LaidPiece* laid = find(pick.piece, pick.twin);
    const bool on_edge = pick.kind == Kind::edge || pick.kind == Kind::handle || pick.kind == Kind::notch;
    return laid == nullptr || !on_edge ? nullptr : laid->edge(pick.name);
}

const Seam* PatternTable::seam(std::string_view name) const {
    const auto found = std::ranges::find(pattern_->seams, name, &Seam::name);
    return found == pattern_->seams.end() ? nullptr : &*found;
}

const Seam* PatternTable::seam_at(const PatternPick& edge) const {
    const auto covers = [&](const EdgeSpan& span) {
        return span.piece == edge.piece && span.edge == edge.name && span.mirrored == edge.twin &&
               (edge.at - span.from) * (edge.at - span.to) <= 0;
    };
    for (const LaidSeam& laid : seams_) {
        if (std::ranges::any_of(laid.sides[0], covers) || std::ranges::any_of(laid.sides[1], covers)) {
            return &pattern_->seams[laid.index];
        }
    }
    return nullptr;
}

std::vector<Vec2> PatternTable::chain(const EdgeSpan& span, float inset) const {
    const LaidPiece* piece = find(span.piece, span.mirrored);
    const LaidEdge* laid = piece == nullptr ? nullptr : piece->edge(span.edge);
    if (laid == nullptr) {
        return {};
    }
    const int steps = std::min(2 * static_cast<int>(laid->path.points().size()) - 3, 64);
    std::vector<Vec2> points(steps + 1);
    for (int i = 0; i <= steps; ++i) {
        const float share = std::lerp(span.from, span.to, static_cast<float>(i) / static_cast<float>(steps));
        points[i] = laid->path.at(share) + inset * piece->inward(*laid, share);
    }
    return points;
}

float PatternTable::length(std::span<const EdgeSpan> run) const {
    return length_of(*pattern_, run);
}

Vec2 PatternTable::along(std::span<const EdgeSpan> run, float share) const {
    float left = share * length(run);
    for (const EdgeSpan& span : run) {
        const EdgePath& path = find(span.piece, span.mirrored)->edge(span.edge)->path;
        const float own = std::abs(span.to - span.from) * path.length();
        if (left <= own || &span == &run.back()) {
            return path.at(std::lerp(span.from, span.to, own > 0 ? std::min(left / own, 1.0F) : 0));
        }
        left -= own;
    }
    return Vec2::Zero();
}

PatternPick PatternTable::pick_point(const TablePointer& pointer, std::optional<std::string_view> lines_of) const {
    Nearest nearest{pointer.reach};
    for (const LaidPiece& laid : pieces_) {
        for (const LaidPoint& point : laid.points) {
            if (counts(laid, point.line, lines_of) && nearest.takes(laid, (point.at - pointer.at).norm())) {
                nearest.pick = {Kind::point, laid.piece->name, laid.twin, point.name, name_of_line(point.line)};
            }
        }
    }
    return nearest.pick;
}

PatternPick PatternTable::pick_notch(const TablePointer& pointer) const {
    Nearest nearest{0.8F * pointer.reach};
    for (const LaidPiece& laid : pieces_) {
        for (const Notch& notch : laid.piece->notches) {
            if (nearest.takes(laid, (laid.edge(notch.edge)->path.at(notch.at) - pointer.at).norm())) {
                nearest.pick = {Kind::notch, laid.piece->name, laid.twin, notch.edge, {}, 0, notch.at};
            }
        }
    }
    return nearest.pick;
}

PatternPick PatternTable::pick_edge(const TablePointer& pointer, std::optional<std::string_view> lines_of) const {
    Nearest nearest{pointer.reach};
    for (const LaidPiece& laid : pieces_) {
        if (laid.bounds.exteriorDistance(pointer.at) > pointer.reach) {
            continue;
        }
        const float outside = encloses(laid.outline, pointer.at) && !laid.twin ? 0 : 0.01F * pointer.reach;
        for (const LaidEdge& edge : laid.edges) {
            const float share = edge.path.nearest_share(pointer.at);
            if (counts(laid, edge.line, lines_of) &&
                nearest.takes(laid, (edge.path.at(share) - pointer.at).norm() + outside)) {
                nearest.pick = {Kind::edge, laid.piece->name, laid.twin, edge.edge.name, name_of_line(edge.line), 0,
                                share};
            }
        }
    }
    return nearest.pick;
}

PatternPick PatternTable::pick_piece(const Vec2& point) const {
    // The smallest, so that a pocket that lies on its panel can be had.
    Nearest nearest{std::numeric_limits<float>::infinity()};
    for (const LaidPiece& laid : pieces_) {
        if (laid.bounds.contains(point) && encloses(laid.outline, point) &&
            nearest.takes(laid, laid.bounds.volume() + (laid.twin ? 100.0F : 0))) {
            nearest.pick = {Kind::piece, laid.piece->name, laid.twin};
        }
    }
    return nearest.pick;
}

}  // namespace toile
