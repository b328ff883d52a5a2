#include "fit/girths.h"

#include <cmath>
#include <map>
#include <optional>

#include "toile/core/disjoint_sets.h"

namespace toile {
namespace {

constexpr float level_step = 0.005F;

/// One connected line in which a level cuts a garment.
struct LevelCut {
    std::vector<GirthStep> steps;
    double length = 0;   ///< as it is cut
    double winding = 0;  ///< turns about the body
    bool sleeved = false;

    [[nodiscard]] bool closed() const { return std::abs(winding) > 0.999; }
};

bool is_sleeve(const SewnGarment& garment, const ClothTriangle& triangle) {
    if (garment.pattern.pieces.empty()) {
        return false;
    }
    const std::optional<PiecePlace>& place = garment.pattern.pieces[triangle.fabric].place;
    return place && (place->zone == BodyZone::l_arm || place->zone == BodyZone::r_arm);
}

/// The line that goes farthest round `centre`, at its height. Of several that close, the innermost.
LevelCut cut_about(const SewnGarment& garment, std::span<const Vec3> positions, const Vec3& centre) {
    std::vector<GirthStep> steps;
    std::vector<std::array<Index, 2>> ends;  // the edges that each step crosses
    std::map<std::pair<Index, Index>, Index> edges;
    for (Index t = 0; t < garment.triangles.size(); ++t) {
        const Triangle& corners = garment.triangles[t].corners;
        for (int k = 0, found = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            const float here = positions[corners[k]].y() - centre.y();
            const float there = positions[corners[next]].y() - centre.y();
            if ((here < 0) == (there < 0)) {
                continue;
            }
            if (found++ == 0) {
                steps.push_back({t});
                ends.emplace_back();
            }
            const float share = here / (here - there);
            (here < 0 ? steps.back().to : steps.back().from) = (1 - share) * Vec3::Unit(k) + share * Vec3::Unit(next);
            ends.back()[here < 0 ? 1 : 0] =
                edges.try_emplace(std::minmax(corners[k], corners[next]), edges.size()).first->second;
        }
    }
    DisjointSets lines(edges.size());
    for (const auto& [from, to] : ends) {
        lines.join(from, to);
    }

    std::map<Index, LevelCut> cuts;
    for (std::size_t s = 0; s < steps.size(); ++s) {
        const ClothTriangle& triangle = garment.triangles[steps[s].triangle];
        Vec3 from = -centre;
        Vec3 to = -centre;
        Vec2 flat = Vec2::Zero();
        for (int k = 0; k < 3; ++k) {
            from += steps[s].from[k] * positions[triangle.corners[k]];
            to += steps[s].to[k] * positions[triangle.corners[k]];
            flat += (steps[s].to[k] - steps[s].from[k]) * triangle.flat[k];
        }
        LevelCut& cut = cuts[lines.group_of(ends[s][0])];
        cut.steps.push_back(steps[s]);
        cut.length += flat.norm();
        cut.winding += std::atan2(from.cross(to).y(), from.dot(to)) / (2 * pi);
        cut.sleeved = cut.sleeved || is_sleeve(garment, triangle);
    }
    LevelCut best;
    for (auto& [line, cut] : cuts) {
        if (cut.closed() && best.closed() ? cut.length < best.length : std::abs(cut.winding) > std::abs(best.winding)) {
            best = std::move(cut);
        }
    }
    return best;
}

/// A girth of the body, and how far below and above it the garment may be measured instead.
struct GirthLevel {
    std::string_view name;
    int down;  ///< in steps
    int up;
    bool below_sleeves = false;
};

/// A tailor takes the chest just below the armholes, and a waistband wherever it sits near the waist.
constexpr std::array girth_levels{GirthLevel{"chest", 24, 2, true}, GirthLevel{"waist", 20, 3},
                                  GirthLevel{"hip", 2, 3}};

/// The body's girth a little above or below a tape.
double girth_near(const Mesh& skin, const TapeReading& tape, const Vec3& centre) {
    Vec3 front = std::ranges::max(tape.path, {}, [](const TapePoint& point) { return point.position.z(); }).position;
    front.y() = centre.y();
    const Section contour = nearest_contour(*skin.topology, skin.positions.to_vector(), {centre, Vec3::UnitY()}, front);
    return path_length(convex_hull(contour, Vec3::UnitY()), true);
}

std::optional<GirthLine> girth_line(const Drape& drape, std::span<const Vec3> positions, const GirthLevel& level,
                                    const TapeReading& tape, const SolvedBody& body, std::optional<float> height) {
    Box ring;
    for (const TapePoint& point : tape.path) {
        ring.extend(point.position);
    }
    const bool at_waistline = height.has_value();
    ring.translate((height.value_or(ring.center().y()) - ring.center().y()) * Vec3::UnitY());
    const auto place = [&](int steps) -> Vec3 {
        return ring.center() + level_step * static_cast<float>(steps) * Vec3::UnitY();
    };
    std::map<int, LevelCut> cuts;
    const auto cut_at = [&](int steps) -> const LevelCut& {
        const auto [at, fresh] = cuts.try_emplace(steps);
        return fresh ? at->second = cut_about(*drape.garment, positions, place(steps)) : at->second;
    };
    // Where the level runs into a sleeve, the line's length changes fast with height.
    const auto is_clear = [&](int steps) {
        const LevelCut& cut = cut_at(steps);
        const LevelCut& lower = cut_at(steps - 2);
        const bool ends_below = std::abs(lower.winding) < std::abs(cut.winding) - 0.05;
        return !level.below_sleeves || (!cut.sleeved && (ends_below || std::abs(cut.length - lower.length) < 0.02));
    };
    // An opening runs on above and below, as the edge of a hem or a waist that dips does not.
    const auto is_open = [&](int steps) {
        return std::ranges::all_of(std::array{steps - 4, steps, steps + 4}, [&](int near) {
            return std::abs(cut_at(near).winding) > 0.7 && !cut_at(near).closed();
        });
    };
    if (level.below_sleeves && std::abs(cut_at(-4).winding) < 0.15) {
        return std::nullopt;  // it does not reach so high
    }
    for (int away = 0; away <= std::max(level.down, level.up); ++away) {
        for (const int steps : {-away, away}) {
            if (-steps <= level.down && steps <= level.up && (cut_at(steps).closed() || is_open(steps)) &&
                is_clear(steps)) {
                const double girth =
                    at_waistline ? girth_near(body.figure.surfaces.at(0).mesh, tape, place(steps)) : tape.value;
                return GirthLine{{std::string(level.name), cut_at(steps).length, girth, place(steps).y()},
                                 cut_at(steps).steps};
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<GirthLine> girth_lines(const Drape& drape, const SolvedBody& body) {
    const std::vector<Vec3> positions = drape.positions.to_vector();
    std::vector<GirthLine> lines;
    for (const GirthLevel& level : girth_levels) {
        const auto tape = body.readings.find(std::string(level.name));
        if (tape == body.readings.end() || tape->second.path.empty()) {
            continue;
        }
        const auto line_at = [&](std::optional<float> height) {
            return girth_line(drape, positions, level, tape->second, body, height);
        };
        const auto waistline = body.readings.find("waist_to_floor");
        const bool is_waist = level.name == "waist" && waistline != body.readings.end();
        std::optional<GirthLine> line =
            line_at(is_waist ? std::optional(static_cast<float>(waistline->second.value)) : std::nullopt);
        const float least = tape->second.path.front().position.y();
        // On a round belly the least girth lies well above the waistline, and only a top reaches it.
        if (auto upper = line && is_waist && least > line->ease.height + 2 * level_step ? line_at(least) : std::nullopt;
            upper && std::abs(upper->ease.height - least) < level_step / 2) {
            line = std::move(upper);
        }
        if (line) {
            lines.push_back(std::move(*line));
        }
    }
    return lines;
}

std::vector<GirthEase> ease_of(const Drape& drape, const SolvedBody& body) {
    const std::vector<GirthLine> lines = girth_lines(drape, body);
    std::vector<GirthEase> eases(lines.size());
    std::ranges::transform(lines, eases.begin(), &GirthLine::ease);
    return eases;
}

}  // namespace toile
