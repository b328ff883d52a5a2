#include "sew/cutting.h"

#include <fmt/format.h>

#include <set>

#include "sew/panel.h"
#include "toile/core/disjoint_sets.h"
#include "toile/core/error.h"

namespace toile::sewing {
namespace {

constexpr double most_vertices = 200'000;
/// Cloth has a thickness, so no fold is quite shut.
constexpr float sharpest_fold = radians(155);

Pattern worn_part(const Pattern& given) {
    check_pattern(given);
    if (sizes_of(given).size() > 1) {
        throw Error("the pattern has several sizes: choose the one to wear (--size)");
    }
    Pattern pattern = whole(given);
    std::erase_if(pattern.seams, [&](const Seam& seam) {
        const auto unworn = [&](const EdgeSpan& span) {
            return !pattern.pieces[piece_index(pattern, span.piece)].place;
        };
        return std::ranges::any_of(seam.first, unworn) || std::ranges::any_of(seam.second, unworn);
    });
    std::erase_if(pattern.pieces, [](const PatternPiece& piece) { return !piece.place; });
    if (pattern.pieces.empty()) {
        throw Error("no piece of the pattern has a place on the body");
    }
    return pattern;
}

void check_size(const Pattern& pattern, float spacing) {
    double vertices = 0;
    for (const PatternPiece& piece : pattern.pieces) {
        vertices += area_of(piece) / (std::sqrt(0.75) * spacing * spacing);
    }
    if (!std::isfinite(vertices) || spacing <= 0 || vertices > most_vertices) {
        throw Error(fmt::format("a mesh of {:g} mm would have more than {:.0f} vertices: choose a coarser one",
                                1000 * spacing, most_vertices));
    }
}

/// The pieces that are sewn on wrong side out, as a lapel is. The largest piece of a garment is right side out.
std::vector<bool> turned_pieces(const Pattern& pattern, std::vector<std::string>& notes) {
    const auto count = static_cast<Index>(pattern.pieces.size());
    DisjointSets faces(2 * std::size_t{count});
    // Sound seams come first, so that a twisted one is blamed.
    for (const bool twisted : {false, true}) {
        for (const Seam& seam : pattern.seams) {
            if (seam.open || is_twisted(pattern, seam) != twisted) {
                continue;
            }
            const Index a = 2 * piece_index(pattern, seam.first.front().piece);
            const Index b = 2 * piece_index(pattern, seam.second.front().piece) + (twisted ? 1 : 0);
            if (faces.group_of(a) == faces.group_of(b ^ 1U)) {
                notes.push_back(fmt::format("the seam '{}' is twisted: reverse it", seam.name));
            } else {
                faces.join(a, b);
                faces.join(a ^ 1U, b ^ 1U);
            }
        }
    }
    std::vector<double> areas(2 * std::size_t{count});
    for (Index p = 0; p < count; ++p) {
        areas[faces.group_of(2 * p)] += area_of(pattern.pieces[p]) + 1e-6 * p;
    }
    std::vector<bool> turned(count);
    for (Index p = 0; p < count; ++p) {
        turned[p] = areas[faces.group_of(2 * p)] < areas[faces.group_of(2 * p + 1)];
    }
    return turned;
}

void add_edge(const Rim& rim, std::vector<Index> vertices, CutPieces& cut) {
    constexpr float elastic_stiffness = 15;
    SewnGarment& garment = cut.garment;
    for (std::size_t i = 1; i < vertices.size() && rim.edge->elastic < 1; ++i) {
        const float length = (cut.points[vertices[i]] - cut.points[vertices[i - 1]]).norm();
        if (length > 0) {
            garment.elastics.push_back({vertices[i - 1], vertices[i], rim.edge->elastic * length, elastic_stiffness});
        }
    }
    if (rim.edge->held && !rim.sewn) {
        garment.held.insert(garment.held.end(), vertices.begin(), vertices.end());
    }
    garment.edges.push_back({rim.piece, rim.edge->name, std::move(vertices), rim.shares});
}

void add_piece(Index number, std::span<const Rim> rims, float spacing, bool turned, CutPieces& cut) {
    SewnGarment& garment = cut.garment;
    const PatternPiece& piece = garment.pattern.pieces[number];
    Panel panel = mesh_piece(piece, rims, spacing);
    const Index first = garment.vertex_count;
    garment.vertex_count += static_cast<Index>(panel.points.size());
    garment.fabrics.push_back(fabric_of(garment.pattern, piece));
    cut.points.insert(cut.points.end(), panel.points.begin(), panel.points.end());
    cut.piece_of.resize(garment.vertex_count, number);

    const Eigen::Rotation2Df to_grain(pi / 2 - piece.grain);
    for (Triangle corners : panel.triangles) {
        std::swap(corners[1], corners[turned ? 2 : 1]);
        ClothTriangle& triangle = garment.triangles.emplace_back(ClothTriangle{.fabric = number});
        for (int i = 0; i < 3; ++i) {
            triangle.corners[i] = first + corners[i];
            triangle.flat[i] = to_grain * panel.points[corners[i]];
            garment.on_piece.push_back(panel.points[corners[i]]);
        }
    }
    for (const auto& [from, to, angle] : panel.creases) {
        const float pressed = std::clamp(turned ? -angle : angle, -sharpest_fold, sharpest_fold);
        if (pressed != 0) {
            garment.creases.push_back({first + from, first + to, pressed});
        }
    }
    for (std::size_t r = 0; r < rims.size(); ++r) {
        for (Index& v : panel.rim_vertices[r]) {
            v += first;
        }
        add_edge(rims[r], std::move(panel.rim_vertices[r]), cut);
    }
}

void add_stitches(const Rims& all, const std::vector<bool>& turned, CutPieces& cut) {
    const auto vertex = [&](const RimPoint& point) {
        return cut.garment.edges[point.rim].vertices[all.rims[point.rim].nearest(point.share)];
    };
    std::set<std::pair<Index, Index>> known;
    const RimStitch* last = nullptr;
    for (const RimStitch& stitch : all.stitches) {
        const Index from = vertex(stitch.from);
        const Index to = vertex(stitch.to);
        if (from != to && known.insert(std::minmax(from, to)).second) {
            cut.stitches.push_back({from, to});
            cut.seam_of.push_back(stitch.seam);
        }
        // A piece that is turned lies back over the one that it is sewn to.
        if (turned[cut.piece_of[from]] != turned[cut.piece_of[to]] && last != nullptr && last->seam == stitch.seam &&
            last->from.rim == stitch.from.rim && vertex(last->from) != from) {
            cut.garment.creases.push_back({vertex(last->from), from, -sharpest_fold});
        }
        last = &stitch;
    }
}

}  // namespace

CutPieces cut_out(const Pattern& pattern, float spacing) {
    CutPieces cut{.garment = {.pattern = worn_part(pattern)}};
    const Pattern& worn = cut.garment.pattern;
    check_size(worn, spacing);
    const std::vector<bool> turned = turned_pieces(worn, cut.notes);
    const Rims all = divide_rims(worn, spacing);
    for (Index p = 0; p < worn.pieces.size(); ++p) {
        const auto own = std::ranges::equal_range(all.rims, p, {}, &Rim::piece);
        add_piece(p, {own.begin(), own.end()}, spacing, turned[p], cut);
    }
    add_stitches(all, turned, cut);
    return cut;
}

}  // namespace toile::sewing
