#include "toile/garment/geometry.h"

#include <algorithm>
#include <cmath>

#include "plane.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

struct SidedStretch {
    float from;
    float to;
    int side;
};

/// By shares of the whole run.
std::vector<SidedStretch> stretches_of(const Pattern& pattern, std::span<const EdgeSpan> run) {
    const float total = length_of(pattern, run);
    std::vector<SidedStretch> stretches;
    stretches.reserve(run.size());
    float from = 0;
    for (const EdgeSpan& span : run) {
        const float to = from + length_of(pattern, {&span, 1}) / total;
        stretches.push_back({from, to, fabric_side(pattern.pieces[piece_index(pattern, span.piece)], span)});
        from = to;
    }
    return stretches;
}

}  // namespace

int fabric_side(const PatternPiece& piece, const EdgeSpan& span) {
    int side = (span.to > span.from) == span.mirrored ? -1 : 1;
    for (const InnerLine& line : piece.lines) {
        if (std::ranges::find(line.edges, span.edge, &PatternEdge::name) == line.edges.end()) {
            continue;
        }
        if (line.kind != LineKind::hole) {
            return 0;
        }
        side *= signed_area(chain_of(line.edges)) > 0 ? -1 : 1;
    }
    return side;
}

bool PiecePlace::operator==(const PiecePlace& other) const {
    if (by_hand && other.by_hand) {
        if (by_hand->translation != other.by_hand->translation || by_hand->scale != other.by_hand->scale ||
            by_hand->rotation.coeffs() != other.by_hand->rotation.coeffs()) {
            return false;
        }
    } else if (by_hand || other.by_hand) {
        return false;
    }
    return zone == other.zone && level == other.level && around == other.around && above == other.above &&
           anchor == other.anchor && turn == other.turn;
}

double signed_area(std::span<const Vec2> polygon) {
    double twice = 0;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Eigen::Vector2d a = polygon[i].cast<double>();
        const Eigen::Vector2d b = polygon[(i + 1) % polygon.size()].cast<double>();
        twice += a.x() * b.y() - a.y() * b.x();
    }
    return twice / 2;
}

bool encloses(std::span<const Vec2> polygon, const Vec2& point) {
    bool inside = false;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec2& a = polygon[i];
        const Vec2& b = polygon[(i + 1) % polygon.size()];
        if ((a.y() > point.y()) != (b.y() > point.y()) && (cross_of(b - a, point - a) > 0) == (b.y() > a.y())) {
            inside = !inside;
        }
    }
    return inside;
}

double area_of(const PatternPiece& piece) {
    double area = std::abs(signed_area(chain_of(piece.outline)));
    for (const InnerLine& line : piece.lines) {
        if (line.kind == LineKind::hole) {
            area -= std::abs(signed_area(chain_of(line.edges)));
        }
    }
    return area;
}

double perimeter_of(const PatternPiece& piece) {
    double length = 0;
    for (const EdgePath& path : edge_paths(piece.outline)) {
        length += path.length();
    }
    return length;
}

Eigen::AlignedBox2f bounds_of(const PatternPiece& piece) {
    Eigen::AlignedBox2f box;
    for (const Vec2& point : chain_of(piece.outline)) {
        box.extend(point);
    }
    return box;
}

void throw_missing(std::string_view kind, std::string_view name, std::span<const std::string> names) {
    if (names.empty()) {
        throw Error("there is no " + std::string(kind) + " '" + std::string(name) + "'");
    }
    throw_unknown_name(kind, name, names);
}

void throw_missing_edge(const PatternPiece& piece, std::string_view name) {
    const std::vector<std::string> names = edge_names(piece);
    throw Error("piece '" + piece.name + "' has no edge '" + std::string(name) + "'" +
                (names.empty() ? "" : "; did you mean '" + nearest_name(name, names) + "'?"));
}

Index piece_index(const Pattern& pattern, std::string_view name) {
    const auto found = std::ranges::find(pattern.pieces, name, &PatternPiece::name);
    if (found == pattern.pieces.end()) {
        throw_missing("piece", name, names_of(pattern.pieces));
    }
    return static_cast<Index>(found - pattern.pieces.begin());
}

const PatternEdge& edge_named(const PatternPiece& piece, std::string_view name) {
    if (const auto found = std::ranges::find(piece.outline, name, &PatternEdge::name); found != piece.outline.end()) {
        return *found;
    }
    for (const InnerLine& line : piece.lines) {
        if (const auto found = std::ranges::find(line.edges, name, &PatternEdge::name); found != line.edges.end()) {
            return *found;
        }
    }
    throw_missing_edge(piece, name);
}

EdgePath edge_path(const PatternPiece& piece, std::string_view name) {
    for (std::size_t i = 0; i < piece.outline.size(); ++i) {
        if (piece.outline[i].name == name) {
            return {piece.outline[i], end_of(piece.outline, i)};
        }
    }
    for (const InnerLine& line : piece.lines) {
        for (std::size_t i = 0; i < line.edges.size(); ++i) {
            if (line.edges[i].name == name) {
                return {line.edges[i], end_of(line.edges, i, line.end)};
            }
        }
    }
    throw_missing_edge(piece, name);
}

std::vector<std::string> edge_names(const PatternPiece& piece) {
    std::vector<std::string> names = names_of(piece.outline);
    for (const InnerLine& line : piece.lines) {
        const std::vector<std::string> more = names_of(line.edges);
        names.insert(names.end(), more.begin(), more.end());
    }
    return names;
}

std::string unused_name(std::string_view stem, std::span<const std::string> taken) {
    std::string name(stem);
    for (int number = 2; std::ranges::find(taken, name) != taken.end(); ++number) {
        name = std::string(stem) + "_" + std::to_string(number);
    }
    return name;
}

float length_of(const Pattern& pattern, std::span<const EdgeSpan> run) {
    float length = 0;
    for (const EdgeSpan& span : run) {
        const PatternPiece& piece = pattern.pieces[piece_index(pattern, span.piece)];
        length += edge_path(piece, span.edge).length() * std::abs(span.to - span.from);
    }
    return length;
}

bool is_twisted(const Pattern& pattern, const Seam& seam) {
    const std::vector<SidedStretch> second = stretches_of(pattern, seam.second);
    for (const SidedStretch& a : stretches_of(pattern, seam.first)) {
        for (const SidedStretch& b : second) {
            if (a.side != 0 && a.side == b.side && std::min(a.to, b.to) - std::max(a.from, b.from) > 0.01F) {
                return true;
            }
        }
    }
    return false;
}

void run_anticlockwise(PatternPiece& piece) {
    if (signed_area(chain_of(piece.outline)) >= 0) {
        return;
    }
    std::optional<Vec2> closed;
    reverse_edges(piece.outline, closed);
    for (Notch& notch : piece.notches) {
        if (std::ranges::find(piece.outline, notch.edge, &PatternEdge::name) != piece.outline.end()) {
            notch.at = 1 - notch.at;
        }
    }
}

std::vector<std::string> sizes_of(const Pattern& pattern) {
    std::vector<std::string> sizes;
    for (const PatternPiece& piece : pattern.pieces) {
        if (!piece.size.empty() && std::ranges::find(sizes, piece.size) == sizes.end()) {
            sizes.push_back(piece.size);
        }
    }
    return sizes;
}

Pattern in_size(const Pattern& pattern, std::string_view size) {
    const std::vector<std::string> sizes = sizes_of(pattern);
    if (sizes.empty() ? !size.empty() : std::ranges::find(sizes, size) == sizes.end()) {
        std::string list;
        for (const std::string& name : sizes) {
            list += (list.empty() ? "" : ", ") + name;
        }
        throw Error("the pattern has no size '" + std::string(size) + "'; " +
                    (sizes.empty() ? "it comes in one size" : "its sizes are " + list));
    }
    Pattern one = pattern;
    std::erase_if(one.pieces, [&](const PatternPiece& piece) { return !piece.size.empty() && piece.size != size; });
    return one;
}

Fabric fabric_of(const Pattern& pattern, const PatternPiece& piece) {
    Fabric fabric = piece.fabric.value_or(pattern.fabric);
    fabric.colour = piece.colour.value_or(fabric.colour);
    if (piece.interfaced) {
        // A fused layer locks the yarns, so a knit stretches no more than a woven, and neither shears freely.
        fabric.density += 0.04;
        fabric.thickness = std::min(fabric.thickness + 0.0002, 0.02);
        fabric.warp = std::max(fabric.warp, 500.0);
        fabric.weft = std::max(fabric.weft, 500.0);
        fabric.shear = std::max(fabric.shear, 100.0);
        fabric.bending = std::min(10 * fabric.bending + 1e-4, 10.0);
        fabric.strain_limit = std::min(fabric.strain_limit, 0.03);
    }
    return fabric;
}

}  // namespace toile
