#include <algorithm>
#include <functional>
#include <utility>

#include "plane.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

constexpr std::string_view twin_suffix = "_mirrored";

using Chosen = std::function<bool(const std::string& piece)>;

std::size_t fold_index(const PatternPiece& piece) {
    const auto found = std::ranges::find(piece.outline, piece.fold_edge, &PatternEdge::name);
    if (found == piece.outline.end()) {
        throw_missing_edge(piece, piece.fold_edge);
    }
    return static_cast<std::size_t>(found - piece.outline.begin());
}

/// Its lines run the other way, so that what was anticlockwise still is.
PatternPiece reflected(PatternPiece piece, const Eigen::Affine2f& mirror) {
    std::optional<Vec2> closed;
    for (PatternEdge& edge : piece.outline) {
        transform_edge(edge, mirror);
    }
    reverse_edges(piece.outline, closed);
    for (InnerLine& line : piece.lines) {
        transform_line(line, mirror);
        reverse_edges(line.edges, line.end);
    }
    for (Notch& notch : piece.notches) {
        notch.at = 1 - notch.at;
    }
    for (Vec2& point : piece.cut_line) {
        point = mirror * point;
    }
    std::ranges::reverse(piece.cut_line);
    return piece;
}

/// What lies of a cut line on the piece's side of the fold, and its reflection.
std::vector<Vec2> opened_cut_line(const std::vector<Vec2>& line, const EdgePath& fold, const Eigen::Affine2f& mirror) {
    const auto depth = [&](std::size_t i) {
        return cross_of(fold.direction_at(0), line[i % line.size()] - fold.at(0)) - 1e-4F;
    };
    const auto crossing = [&](std::size_t i) {
        const Vec2& from = line[i % line.size()];
        return Vec2(from + depth(i) / (depth(i) - depth(i + 1)) * (line[(i + 1) % line.size()] - from));
    };
    std::vector<Vec2> opened;
    for (std::size_t first = 0; first < line.size() && opened.empty(); ++first) {
        if (depth(first) <= 0 && depth(first + 1) > 0) {
            opened.push_back(crossing(first));
            std::size_t i = first + 1;
            for (; depth(i) > 0; ++i) {
                opened.push_back(line[i % line.size()]);
            }
            opened.push_back(crossing(i - 1));
        }
    }
    for (std::size_t i = opened.size(); i-- > 0;) {
        const Vec2 twin = mirror * opened[i];
        opened.push_back(twin);
    }
    return opened;
}

bool lies_on_fold(const InnerLine& line, const Eigen::Affine2f& mirror) {
    return std::ranges::all_of(chain_of(line.edges, line.end),
                               [&](const Vec2& point) { return (mirror * point - point).norm() < 1e-4F; });
}

PatternPiece opened_out(PatternPiece piece) {
    const Eigen::Affine2f mirror = twin_from_drawn(piece);
    const EdgePath fold = edge_path(piece, piece.fold_edge);
    std::erase_if(piece.notches, [&](const Notch& notch) { return notch.edge == piece.fold_edge; });
    // With the fold last, it is first in the reflection, and the two halves join end to end.
    std::ranges::rotate(piece.outline, piece.outline.begin() + static_cast<std::ptrdiff_t>(fold_index(piece) + 1));
    PatternPiece twin = reflected(piece, mirror);
    for (Notch& notch : twin.notches) {
        const Vec2 point = edge_path(twin, notch.edge).at(notch.at);
        if ((mirror * point - point).norm() > 1e-4F) {
            notch.edge = twin_name(notch.edge);
            piece.notches.push_back(notch);
        }
    }
    piece.outline.pop_back();
    for (PatternEdge& edge : std::span(twin.outline).subspan(1)) {
        edge.name = twin_name(edge.name);
        piece.outline.push_back(edge);
    }
    for (InnerLine& line : twin.lines) {
        if (!lies_on_fold(line, mirror)) {
            line.name = twin_name(line.name);
            for (PatternEdge& edge : line.edges) {
                edge.name = twin_name(edge.name);
            }
            piece.lines.push_back(line);
        }
    }
    piece.cut_line = opened_cut_line(piece.cut_line, fold, mirror);
    piece.mirroring = Mirroring::none;
    piece.fold_edge.clear();
    return piece;
}

BodyZone other_side(BodyZone zone) {
    switch (zone) {
        case BodyZone::l_arm:
            return BodyZone::r_arm;
        case BodyZone::r_arm:
            return BodyZone::l_arm;
        case BodyZone::l_leg:
            return BodyZone::r_leg;
        case BodyZone::r_leg:
            return BodyZone::l_leg;
        default:
            return zone;
    }
}

PatternPiece second_of_pair(const PatternPiece& piece) {
    PatternPiece twin = reflected(piece, twin_from_drawn(piece));
    twin.name = twin_name(piece.name);
    twin.mirroring = Mirroring::none;
    twin.grain = pi - piece.grain;
    twin.on_table.x() += 2 * bounds_of(piece).min().x() - 0.05F;
    if (twin.place) {
        PiecePlace& place = *twin.place;
        place.zone = other_side(place.zone);
        place.around = -place.around;
        place.turn = -place.turn;
        place.anchor.x() *= -1;
        if (place.by_hand) {
            place.by_hand->translation.x() *= -1;
            place.by_hand->rotation.y() *= -1;
            place.by_hand->rotation.z() *= -1;
        }
    }
    return twin;
}

bool join_the_same(const Seam& a, const Seam& b) {
    const auto joins = [&](const std::vector<EdgeSpan>& first, const std::vector<EdgeSpan>& second) {
        return (a.first == first && a.second == second) || (a.first == second && a.second == first);
    };
    return joins(b.first, b.second) || joins(backwards(b.first), backwards(b.second));
}

std::vector<Seam> opened_seams(const Pattern& pattern, const Chosen& chosen) {
    std::vector<Seam> seams;
    for (Seam seam : pattern.seams) {
        bool touched = false;
        for_each_span(seam, [&](const EdgeSpan& span) { touched = touched || chosen(span.piece); });
        const bool doubled = touched && std::exchange(seam.both_sides, false);
        seams.push_back(seam);
        if (doubled) {
            Seam twin = seam;
            twin.name = twin_name(seam.name);
            for_each_span(twin, [](EdgeSpan& span) { span.mirrored = !span.mirrored; });
            if (!join_the_same(seam, twin)) {
                seams.push_back(std::move(twin));
            }
        }
    }
    for (Seam& seam : seams) {
        for_each_span(seam, [&](EdgeSpan& span) {
            if (chosen(span.piece)) {
                span = whole_span(pattern, span);
            }
        });
    }
    return seams;
}

Pattern opened(const Pattern& pattern, const Chosen& chosen) {
    Pattern open = pattern;
    open.seams = opened_seams(pattern, chosen);
    open.pieces.clear();
    for (const PatternPiece& piece : pattern.pieces) {
        const Mirroring mirroring = chosen(piece.name) ? piece.mirroring : Mirroring::none;
        open.pieces.push_back(mirroring == Mirroring::fold ? opened_out(piece) : piece);
        if (mirroring == Mirroring::pair) {
            open.pieces.back().mirroring = Mirroring::none;
            open.pieces.push_back(second_of_pair(piece));
        }
    }
    return open;
}

EdgeSpan turned_round(EdgeSpan span) {
    span.mirrored = !span.mirrored;
    span.from = 1 - span.from;
    span.to = 1 - span.to;
    return span;
}

}  // namespace

std::vector<EdgeSpan> backwards(std::vector<EdgeSpan> run) {
    std::ranges::reverse(run);
    for (EdgeSpan& span : run) {
        std::swap(span.from, span.to);
    }
    return run;
}

std::string twin_name(std::string_view name) {
    return std::string(name).append(twin_suffix);
}

Eigen::Affine2f twin_from_drawn(const PatternPiece& piece) {
    Vec2 on_fold = Vec2::Zero();
    Vec2 across = Vec2::UnitX();
    if (piece.mirroring == Mirroring::fold) {
        const std::size_t fold = fold_index(piece);
        on_fold = piece.outline[fold].start;
        across = left_of(end_of(piece.outline, fold) - on_fold).normalized();
    }
    Eigen::Affine2f mirror = Eigen::Affine2f::Identity();
    mirror.linear() -= 2 * across * across.transpose();
    mirror.translation() = 2 * across.dot(on_fold) * across;
    return mirror;
}

EdgeSpan whole_span(const Pattern& pattern, EdgeSpan span) {
    if (!span.mirrored) {
        return span;
    }
    const Mirroring mirroring = pattern.pieces[piece_index(pattern, span.piece)].mirroring;
    if (mirroring == Mirroring::none) {
        throw Error("piece '" + span.piece + "' is not mirrored, so its edge '" + span.edge + "' has no twin");
    }
    std::string& name = mirroring == Mirroring::fold ? span.edge : span.piece;
    name = twin_name(name);
    return turned_round(std::move(span));
}

EdgeSpan drawn_span(const Pattern& pattern, EdgeSpan span) {
    for (const PatternPiece& piece : pattern.pieces) {
        if (piece.mirroring == Mirroring::pair && span.piece == twin_name(piece.name)) {
            span.piece = piece.name;
            return turned_round(std::move(span));
        }
        if (piece.mirroring == Mirroring::fold && span.piece == piece.name) {
            for (const std::string& edge : edge_names(piece)) {
                if (span.edge == twin_name(edge)) {
                    span.edge = edge;
                    return turned_round(std::move(span));
                }
            }
        }
    }
    return span;
}

Pattern whole(const Pattern& pattern) {
    return opened(pattern, [](const std::string& /*piece*/) { return true; });
}

Pattern unfolded(const Pattern& pattern, std::string_view piece) {
    return opened(pattern, [&](const std::string& name) { return name == piece; });
}

}  // namespace toile
