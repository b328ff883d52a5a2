#include <fmt/format.h>

#include "pattern/assembly.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

constexpr double smallest_piece = 2e-4;
constexpr float widest_allowance = 0.07F;
constexpr float largest_notch = 0.02F;
constexpr float largest_drill = 0.008F;

struct Found {
    Contour contour;
    double area;
    std::size_t shape;
    TracedPiece piece;
    bool has_sewing_line = false;
};

bool mentions(const std::string& name, std::initializer_list<std::string_view> words) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

/// Joins the open lines that may be parts of an outline. Those that close no loop stay as they were drawn.
std::vector<Marking> with_loops_joined(std::vector<Marking> markings) {
    std::vector<Marking> joined;
    std::vector<Trace> loose;
    // A line that is closed, or nearly so, keeps its name.
    for (Marking& marking : markings) {
        const bool may_be_outline = marking.role == Role::unknown || marking.role == Role::cut;
        const Trace& trace = marking.trace;
        const float gap = (trace.end - trace.start()).norm();
        if (may_be_outline && !trace.edges.empty() && gap > 0.1F * trace.bounds().diagonal().norm()) {
            loose.push_back(trace);
        } else {
            marking.trace.end = gap < join_distance ? trace.start() : trace.end;
            joined.push_back(std::move(marking));
        }
    }
    for (Trace& chain : chained(std::move(loose))) {
        joined.push_back({.trace = std::move(chain)});
    }
    return joined;
}

Role role_within(Found& found, const Marking& marking, double area) {
    const Trace& trace = marking.trace;
    const float extent = trace.bounds().sizes().maxCoeff();
    const std::vector<Vec2> points = trace.points();
    const auto within = [&](float distance) {
        return [&found, distance](const Vec2& point) { return found.contour.distance_to(point) < distance; };
    };
    if (trace.is_closed() && marking.shape != 0 && marking.shape == found.shape) {
        return Role::hole;
    }
    // A dart takes the sewing line far from the cut line, but only briefly.
    if (trace.is_closed() && !found.has_sewing_line && area > 0.3 * found.area &&
        10 * std::ranges::count_if(points, within(widest_allowance)) > 7 * std::ssize(points)) {
        found.has_sewing_line = true;
        return Role::sew;
    }
    if (extent < largest_notch && std::ranges::any_of(points, within(0.001F))) {
        return Role::notch;
    }
    return trace.edges.empty() || (trace.is_closed() && extent < largest_drill) ? Role::drill : Role::internal;
}

Found* owner_of(std::vector<Found>& pieces, const Trace& trace, bool whole) {
    const std::vector<Vec2> points = trace.points();
    const Vec2 middle = trace.edges.empty() ? trace.end : Vec2((points[0] + points[points.size() / 2]) / 2);
    // The smallest comes last.
    const auto owner = std::find_if(pieces.rbegin(), pieces.rend(), [&](const Found& found) {
        return whole ? found.contour.holds(trace) : found.contour.holds(middle) || found.contour.holds(points[0]);
    });
    return owner == pieces.rend() ? nullptr : &*owner;
}

/// The largest text within it, and whether some text there calls it a test square.
std::pair<std::string, bool> caption_of(const Found& found, std::span<const Caption> captions) {
    const Caption* largest = nullptr;
    bool is_test = mentions(found.piece.name, {"test", "scalebox", "calibrat"});
    for (const Caption& caption : captions) {
        if (found.contour.holds(caption.at)) {
            is_test = is_test || mentions(caption.text, {"test square", "test box", "scale box", "calibrat"});
            largest = largest == nullptr || caption.height > largest->height ? &caption : largest;
        }
    }
    const Vec2 sides = found.piece.markings[0].trace.bounds().sizes();
    return {largest == nullptr ? "" : largest->text,
            is_test && sides.maxCoeff() < 0.16F && found.area > 0.99 * sides.prod()};
}

}  // namespace

std::vector<TracedPiece> pieces_among(std::vector<Marking> markings, std::span<const Caption> captions,
                                      std::vector<std::string>& warnings) {
    for (const Marking& marking : markings) {
        if (!marking.trace.end.allFinite() || marking.trace.bounds().sizes().maxCoeff() > 100) {
            throw Error("a line is over 100 m long: check the unit (--units)");
        }
    }
    markings = with_loops_joined(std::move(markings));
    std::vector<std::pair<double, std::size_t>> by_area;
    by_area.reserve(markings.size());
    for (std::size_t i = 0; i < markings.size(); ++i) {
        const bool may_be_outline = markings[i].role == Role::unknown || markings[i].role == Role::cut;
        by_area.emplace_back(may_be_outline && markings[i].trace.is_closed() ? markings[i].trace.area() : 0, i);
    }
    std::ranges::stable_sort(by_area, std::greater(), [](const auto& entry) { return entry.first; });

    std::vector<Found> found;
    int strays = 0;
    for (const auto& [area, index] : by_area) {
        Marking& marking = markings[index];
        const Trace& trace = marking.trace;
        Found* owner = owner_of(found, trace, area > smallest_piece);
        if (owner == nullptr && area > smallest_piece && found.size() <= most_pieces) {
            found.push_back({.contour = Contour(trace),
                             .area = area,
                             .shape = marking.shape,
                             .piece = {.name = marking.name,
                                       .markings = {{.role = Role::cut, .trace = trace}},
                                       .line = static_cast<int>(index)}});
        } else if (owner == nullptr) {
            const float extent = trace.bounds().diagonal().norm();
            if (!trace.is_closed() && trace.area() > 25e-4 && (trace.end - trace.start()).norm() < 0.3F * extent) {
                throw Error(fmt::format("{} is open: {}",
                                        marking.name.empty() ? "an outline" : "the outline of '" + marking.name + "'",
                                        gap_in(trace)));
            }
            ++strays;
        } else if (area < 0.9995 * owner->area) {  // not the outline again, as fill and stroke make it
            if (marking.role == Role::unknown || marking.role == Role::cut) {
                marking.role = role_within(*owner, marking, area);
            }
            owner->piece.markings.push_back(std::move(marking));
        }
    }
    if (strays > 0 && !found.empty()) {
        warnings.push_back(
            fmt::format("{} line{} outside every piece, and left out", strays, strays == 1 ? " is" : "s are"));
    }
    std::ranges::sort(found, {}, [](const Found& one) { return one.piece.line; });
    std::vector<TracedPiece> pieces;
    for (Found& one : found) {
        if (const auto [caption, is_test] = caption_of(one, captions); !is_test) {
            one.piece.name = one.piece.name.empty() ? caption : one.piece.name;
            one.piece.line = 0;
            pieces.push_back(std::move(one.piece));
        }
    }
    return pieces;
}

}  // namespace toile::traced
