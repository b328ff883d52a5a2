// The cut line is the rim of a sum of areas: the piece, a band along each edge, and a patch at each corner. A sum
// cannot loop back or run through the piece, as a line that is only moved outwards does.
#include "toile/garment/allowance.h"

#include <cmath>

#include "print/regions.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

using namespace print;

constexpr float longest_mitre = 2;  ///< in allowances
constexpr float widest_capped_dart = radians(40);

/// An edge, with what lies beyond it.
struct Border {
    std::string name;
    Ring points;
    float width = 0;
    bool hem = false;

    [[nodiscard]] Vec2 leaving() const { return (points[1] - points[0]).normalized(); }
    [[nodiscard]] Vec2 arriving() const { return (points.back() - points[points.size() - 2]).normalized(); }
};

bool names(const std::vector<EdgeSpan>& run, const PatternPiece& piece, const std::string& edge) {
    return std::ranges::any_of(run,
                               [&](const EdgeSpan& span) { return span.edge == edge && span.piece == piece.name; });
}

bool is_sewn(const Pattern& pattern, const PatternPiece& piece, const std::string& edge) {
    return std::ranges::any_of(pattern.seams, [&](const Seam& seam) {
        return names(seam.first, piece, edge) || names(seam.second, piece, edge);
    });
}

bool counts_as_seam(const Pattern& pattern, const PatternPiece& piece, const PatternEdge& edge) {
    return pattern.seams.empty() || is_sewn(pattern, piece, edge.name);
}

bool is_fold(const PatternPiece& piece, const PatternEdge& edge) {
    return piece.mirroring == Mirroring::fold && edge.name == piece.fold_edge;
}

std::vector<Border> borders_of(const Pattern& pattern, const PatternPiece& piece, std::span<const PatternEdge> edges) {
    const std::vector<EdgePath> paths = edge_paths(edges);
    std::vector<Border> borders;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        Border border{.name = edges[i].name,
                      .points = paths[i].points(),
                      .width = allowance_of(pattern, piece, edges[i]),
                      .hem = !is_sewn(pattern, piece, edges[i].name)};
        // The direction of a very short step is only noise.
        const auto repeats =
            std::ranges::unique(border.points, [](const Vec2& a, const Vec2& b) { return (a - b).norm() < 5e-5F; });
        border.points.erase(repeats.begin(), repeats.end());
        if (border.points.size() > 1) {
            border.points.back() = paths[i].points().back();
            borders.push_back(std::move(border));
        }
    }
    return borders;
}

/// Puts a cap in the place of a dart's two legs. Once the dart is pressed towards the edge before it, the cap lies
/// along that edge.
void cap_dart(const Border& before, Border& first, Border& second, const Border& after) {
    const Vec2 start = first.points.front();
    const Vec2 end = second.points.back();
    const Vec2 tip = first.points.back();
    const Vec2 leg = (start - tip).normalized();
    const Vec2 other_leg = (end - tip).normalized();
    if (cross(leg, other_leg) <= 0 || leg.dot(other_leg) < std::cos(widest_capped_dart)) {
        return;
    }
    const Vec2 centre = (leg + other_leg).normalized();
    const Vec2 mirrored = reflection(start, leg).linear() * -before.arriving();
    const float run = cross(tip - start, centre) / cross(mirrored, centre);
    const Vec2 peak = run > 0 && run < (end - start).norm() ? Vec2(start + run * mirrored) : Vec2((start + end) / 2);
    first = {.points = {start, peak}, .width = before.width};
    second = {.points = {peak, end}, .width = after.width};
}

void cap_darts(const Pattern& pattern, const PatternPiece& piece, std::vector<Border>& borders) {
    const std::size_t count = borders.size();
    for (std::size_t i = 0; i < count && count > 4; ++i) {
        Border& first = borders[i];
        Border& second = borders[(i + 1) % count];
        const bool is_dart = std::ranges::any_of(pattern.seams, [&](const Seam& seam) {
            return seam.kind == SeamKind::dart &&
                   ((names(seam.first, piece, first.name) && names(seam.second, piece, second.name)) ||
                    (names(seam.second, piece, first.name) && names(seam.first, piece, second.name)));
        });
        if (is_dart && (first.points.front() - second.points.back()).norm() > 1e-3F) {
            cap_dart(borders[(i + count - 1) % count], first, second, borders[(i + 2) % count]);
        }
    }
}

/// The rim of the allowance round a corner that turns left, between the ends of the two bands.
Ring mitre(const Vec2& corner, const Vec2& in, float in_width, const Vec2& out, float out_width) {
    const Vec2 from = corner + right_of(in) * in_width;
    const Vec2 to = corner + right_of(out) * out_width;
    const float sine = cross(in, out);
    const float ahead = (out_width - in_width * in.dot(out)) / sine;
    const float behind = (in_width - out_width * in.dot(out)) / sine;
    if (sine < 1e-4F || ahead < 0 || behind < 0) {
        return {from, to};
    }
    const Vec2 meeting = from + in * ahead;
    const float limit = longest_mitre * std::max(in_width, out_width);
    if ((meeting - corner).norm() <= limit) {
        return {from, meeting, to};
    }
    const Vec2 outwards = (meeting - corner).normalized();
    const auto stopped = [&](const Vec2& start) -> Vec2 {
        return start + (meeting - start) * ((limit - outwards.dot(start - corner)) / outwards.dot(meeting - start));
    };
    return {from, stopped(from), stopped(to), to};
}

/// It winds backwards where a hollow is tighter than its width, and those loops count for nothing.
Ring band_along(const Border& border) {
    const Ring& points = border.points;
    Ring band{points[0] + right_of(border.leaving()) * border.width};
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec2 in = (points[i] - points[i - 1]).normalized();
        const Vec2 out = (points[i + 1] - points[i]).normalized();
        if (cross(in, out) > 0) {
            std::ranges::copy(mitre(points[i], in, border.width, out, border.width), std::back_inserter(band));
        } else {
            band.insert(band.end(),
                        {points[i] + right_of(in) * border.width, points[i], points[i] + right_of(out) * border.width});
        }
    }
    band.emplace_back(points.back() + right_of(border.arriving()) * border.width);
    band.insert(band.end(), points.rbegin(), points.rend());
    return band;
}

/// Shapes one end of a hem's band as the mirror image of the cut line beside it. The directions leave the corner.
void turn_hem(Region& band, const Vec2& corner, const Vec2& along_hem, float depth, const Vec2& along_seam,
              float seam_width) {
    const Vec2 down = (along_hem * along_hem.dot(along_seam) - along_seam).normalized();
    const Vec2 side = (along_seam * along_seam.dot(along_hem) - along_hem).normalized();
    const float sine = -down.dot(along_seam);
    const Vec2 top = corner - along_hem * (seam_width / sine);
    const Vec2 slant = (reflection(corner, along_hem).linear() * along_seam) * (depth / sine);
    const Vec2 foot = top + slant;
    const float inset = std::max(0.0F, along_hem.dot(foot - corner));
    band.push_back(anticlockwise({corner, top, foot, corner + down * depth + along_hem * inset}));
    const Vec2 beyond = top + 1.5F * slant;
    band = without(band, {anticlockwise({top, beyond, beyond - along_hem * 2 * depth, top - along_hem * 2 * depth})});
    band.push_back(anticlockwise({corner, corner + side * seam_width, top}));
}

/// All that lies to the right of a closed line, as far as its allowances go.
Region allowances_along(const std::vector<Border>& borders) {
    std::vector<Region> bands(borders.size());
    for (std::size_t i = 0; i < borders.size(); ++i) {
        if (borders[i].width > 0) {
            bands[i] = without({band_along(borders[i])}, {});
        }
    }
    Region region;
    for (std::size_t i = 0; i < borders.size(); ++i) {
        const std::size_t next = (i + 1) % borders.size();
        const Border& a = borders[i];
        const Border& b = borders[next];
        const Vec2 corner = b.points[0];
        const float sine = cross(a.arriving(), b.leaving());
        const bool squarish = sine > std::sin(radians(45));
        if (squarish && a.hem && !b.hem && a.width > b.width) {
            turn_hem(bands[i], corner, -a.arriving(), a.width, b.leaving(), b.width);
        } else if (squarish && b.hem && !a.hem && b.width > a.width) {
            turn_hem(bands[next], corner, b.leaving(), b.width, -a.arriving(), a.width);
        } else if (sine > 0) {
            region.push_back(mitre(corner, a.arriving(), a.width, b.leaving(), b.width));
            region.back().push_back(corner);
        }
    }
    for (Region& band : bands) {
        std::ranges::move(band, std::back_inserter(region));
    }
    return region;
}

/// With no seams to tell them by, a hem is an edge with far more allowance than most.
void find_hems_by_width(std::vector<Border>& borders) {
    const float narrowest =
        std::ranges::min(borders, {}, [](const Border& b) { return b.width > 0 ? b.width : 1; }).width;
    for (Border& border : borders) {
        border.hem = border.width > 0.0199F && border.width > 1.5F * narrowest;
    }
}

bool have_no_width(const std::vector<Border>& borders) {
    return std::ranges::all_of(borders, [](const Border& border) { return border.width == 0; });
}

}  // namespace

float allowance_of(const Pattern& pattern, const PatternPiece& piece, const PatternEdge& edge) {
    if (is_fold(piece, edge)) {
        return 0;
    }
    return edge.allowance.value_or(counts_as_seam(pattern, piece, edge) ? pattern.seam_allowance
                                                                        : pattern.hem_allowance);
}

std::vector<Vec2> cut_line_of(const Pattern& pattern, const PatternPiece& piece) {
    if (piece.cut_line.size() > 2) {
        // Other programs' allowances have small loops at hollow corners.
        const Ring given = largest(without({anticlockwise(piece.cut_line)}, {}));
        return given.empty() ? chain_of(piece.outline) : given;
    }
    std::vector<Border> borders = borders_of(pattern, piece, piece.outline);
    Ring outline = chain_of(piece.outline);
    if (have_no_width(borders)) {
        return outline;
    }
    if (pattern.seams.empty()) {
        find_hems_by_width(borders);
    }
    cap_darts(pattern, piece, borders);
    Region region = allowances_along(borders);
    Ring capped;
    for (const Border& border : borders) {
        capped.insert(capped.end(), border.points.begin(), border.points.end() - 1);
    }
    region.push_back(capped);
    region.push_back(outline);
    region = merged(region);
    if (piece.mirroring == Mirroring::fold) {
        const EdgePath fold = edge_path(piece, piece.fold_edge);
        const Vec2 far = fold.direction_at(0.5F) * (bounds_of(outline).diagonal().norm() + 1);
        const Vec2 start = fold.at(0);
        region =
            without(region, {{start - far, start - far + right_of(far), start + far + right_of(far), start + far}});
    }
    return largest(region);
}

std::vector<Vec2> cut_line_of(const Pattern& pattern, const PatternPiece& piece, const InnerLine& hole) {
    std::vector<Border> borders = borders_of(pattern, piece, hole.edges);
    const Ring line = chain_of(hole.edges);
    if (have_no_width(borders)) {
        return anticlockwise(line);
    }
    const bool turn_round = signed_area(line) > 0;
    for (Border& border : borders) {
        border.hem = false;
        if (turn_round) {
            std::ranges::reverse(border.points);
        }
    }
    if (turn_round) {
        std::ranges::reverse(borders);
    }
    const Ring left = largest(without({anticlockwise(line)}, grown(allowances_along(borders), 5e-6F)));
    return signed_area(left) > 1e-6 ? left : Ring();
}

Pattern with_allowances(Pattern pattern, std::optional<float> seams, std::optional<float> hems) {
    pattern.seam_allowance = seams.value_or(pattern.seam_allowance);
    pattern.hem_allowance = hems.value_or(pattern.hem_allowance);
    for (PatternPiece& piece : pattern.pieces) {
        const auto replace_in = [&](std::vector<PatternEdge>& edges) {
            for (PatternEdge& edge : edges) {
                if (counts_as_seam(pattern, piece, edge) ? seams : hems) {
                    edge.allowance.reset();
                    piece.cut_line.clear();
                }
            }
        };
        replace_in(piece.outline);
        for (InnerLine& line : piece.lines) {
            replace_in(line.edges);
        }
    }
    return pattern;
}

}  // namespace toile
