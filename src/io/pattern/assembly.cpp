#include "pattern/assembly.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "toile/cloth/fabrics.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

constexpr float notch_reach = 0.08F;
constexpr float notch_spacing = 0.0065F;
constexpr float widest_allowance = 0.3F;

bool is_sound(const PatternPiece& piece) {
    try {
        check_piece(piece);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Takes out the trace that goes round the most; closed ones come first.
std::optional<Trace> take_largest(std::vector<Trace>& traces) {
    const auto largest = std::ranges::max_element(
        traces, {}, [](const Trace& trace) { return (trace.is_closed() ? 1.01 : 1.0) * trace.area(); });
    if (largest == traces.end()) {
        return {};
    }
    Trace taken = std::move(*largest);
    traces.erase(largest);
    return taken;
}

/// Valentina draws a dart within a piece as a detour of the sewing line, out and back along one path.
void split_off_detours(Trace& line, std::vector<Trace>& detours) {
    for (std::size_t i = 0; i < line.edges.size(); ++i) {
        for (std::size_t j = line.edges.size() - 1; j > i + 2; --j) {
            if ((line.edges[i].start - line.edges[j].start).norm() < 1e-4F) {
                const auto first = line.edges.begin() + static_cast<long>(i);
                const auto last = line.edges.begin() + static_cast<long>(j);
                Trace detour{{first, last}, first->start};
                line.edges.erase(first, last);
                line.end = line.start();
                if (detour.area() > line.area()) {
                    std::swap(detour, line);
                    i = 0;
                }
                detours.push_back(std::move(detour));
                break;
            }
        }
    }
}

void name_edges(std::vector<PatternEdge>& edges, std::string_view stem) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i].name = fmt::format("{}_{}", stem, i);
    }
}

/// What lies straight out from the middle of each edge; an edge that faces no cut line gets what most have.
void measure_allowances(std::vector<PatternEdge>& edges, const Trace& cut, bool inwards) {
    const Contour contour(cut);
    const std::vector<EdgePath> paths = edge_paths(edges);
    const float side = (signed_area(chain_of(edges)) > 0) == inwards ? -1 : 1;
    std::vector<float> found;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const Vec2 middle = paths[i].at(0.5F);
        const Vec2 along = paths[i].direction_at(0.5F);
        const float width = contour.distance_to(middle);
        if (width < widest_allowance &&
            contour.distance_to(middle + side * width * Vec2(along.y(), -along.x())) < 0.001F) {
            edges[i].allowance = found.emplace_back(std::round(width * 1e4F) / 1e4F);
        }
    }
    std::ranges::sort(found);
    for (PatternEdge& edge : edges) {
        edge.allowance = edge.allowance.value_or(found.empty() ? 0 : found[found.size() / 2]);
    }
}

class PieceMaker {
public:
    PieceMaker(const TracedPiece& traced, const std::string& name, std::vector<std::string>& warnings)
        : traced_(traced),
          piece_{.name = name, .size = traced.size, .copies = traced.copies, .interfaced = traced.interfaced},
          mirrors_(traced.all(Role::mirror)),
          turns_(traced.all(Role::turn)),
          inner_(traced.all(Role::internal)),
          holes_(chained(traced.all(Role::hole))),
          warnings_(warnings) {}

    PatternPiece make() {
        find_outline();
        find_fold();
        add_holes();
        for (const Trace& line : inner_) {
            add_line(line, LineKind::internal);
        }
        for (const Trace& line : traced_.all(Role::fold)) {
            add_line(line, LineKind::fold);
        }
        for (const Trace& drill : traced_.all(Role::drill)) {
            add_line({.end = drill.bounds().center()}, LineKind::drill);
        }
        add_notches();
        for (const Trace& grain : traced_.all(Role::grain)) {
            const Vec2 along = grain.end - grain.start();
            piece_.grain = along.isZero(0) ? piece_.grain : std::atan2(along.y(), along.x());
        }
        return std::move(piece_);
    }

private:
    void warn(std::string_view what) {
        const std::string line = fmt::format("piece '{}': {}", piece_.name, what);
        if (std::ranges::count(warnings_, line) == 0) {
            warnings_.push_back(line);
        }
    }

    void set_outline(const Trace& line) {
        piece_.outline = edges_of(line, turns_, mirrors_.empty() ? nullptr : mirrors_.data());
        if (piece_.outline.empty()) {
            throw Error(fmt::format("piece '{}': its outline has no length", piece_.name));
        }
        run_anticlockwise(piece_);
        name_edges(piece_.outline, "edge");
    }

    /// A half may leave out its side along the fold.
    void close_on_fold(std::optional<Trace>& line) const {
        if (line && !mirrors_.empty() && lie_along(std::array{line->start(), line->end}, mirrors_[0])) {
            line->close();
        }
    }

    void find_outline() {
        std::vector<Trace> cuts = chained(traced_.all(Role::cut));
        std::vector<Trace> sews = chained(traced_.all(Role::sew));
        std::optional<Trace> cut = take_largest(cuts);
        std::optional<Trace> sew = take_largest(sews);
        close_on_fold(cut);
        close_on_fold(sew);
        const bool sewn = sew && sew->is_closed() && (!cut || sew->area() > 0.1 * cut->area());
        if (sewn) {
            set_outline(*sew);
            if (cut && !is_sound(piece_) && sew->edges.size() < 5000) {
                split_off_detours(*sew, inner_);
                set_outline(*sew);
            }
        }
        if (sewn && (!cut || !cut->is_closed() || is_sound(piece_))) {
            if (cut) {
                measure_allowances(piece_.outline, *cut, false);
                piece_.cut_line = cut->is_closed() || Contour(*cut).holds(*sew) ? cut->points() : std::vector<Vec2>();
            }
        } else if (cut && cut->is_closed()) {
            if (sew) {
                warn("its sewing line is open or crosses itself, so its cut line was taken as its outline");
                inner_.push_back(*sew);
            }
            set_outline(*cut);
        } else {
            throw Error(
                fmt::format("piece '{}': {}", piece_.name,
                            cut || sew ? "its outline is open: " + gap_in(cut ? *cut : *sew) : "it has no outline"));
        }
        check_piece(piece_);
        // A further loop of the cut line is a hole, and one of the sewing line goes round a hole.
        std::ranges::copy_if(cuts, std::back_inserter(holes_), &Trace::is_closed);
        round_holes_ = traced_.all(Role::hole_sew);
        std::ranges::move(sews, std::back_inserter(round_holes_));
    }

    void find_fold() {
        if (!mirrors_.empty()) {
            const std::vector<EdgePath> paths = edge_paths(piece_.outline);
            const auto length_on_fold = [&](const EdgePath& path) {
                return lie_along(path.points(), mirrors_[0]) ? path.length() : 0;
            };
            const auto fold = std::ranges::max_element(paths, {}, length_on_fold);
            piece_.mirroring = Mirroring::fold;
            piece_.fold_edge = piece_.outline[fold - paths.begin()].name;
            if (length_on_fold(*fold) > 0 && is_sound(piece_)) {
                piece_.copies = std::min(piece_.copies * (traced_.pair ? 2 : 1), 99);
                return;
            }
            piece_.fold_edge.clear();
            inner_.push_back(mirrors_[0]);
        }
        piece_.mirroring = traced_.pair ? Mirroring::pair : Mirroring::none;
    }

    void add_line(const Trace& trace, LineKind kind) {
        const std::string name = fmt::format("{}_{}", enum_names(kind)[static_cast<int>(kind)], piece_.lines.size());
        InnerLine line{.name = name, .kind = kind, .edges = edges_of(trace)};
        if (!trace.is_closed()) {
            line.end = trace.end;
        }
        name_edges(line.edges, name + "_edge");
        if (kind == LineKind::drill || !line.edges.empty()) {
            piece_.lines.push_back(std::move(line));
        }
    }

    void add_holes() {
        for (const Trace& hole : holes_) {
            const auto sewn = std::ranges::find_if(
                round_holes_, [&](const Trace& line) { return line.is_closed() && Contour(line).holds(hole); });
            const std::size_t count = piece_.lines.size();
            add_line(sewn == round_holes_.end() ? hole : *sewn, LineKind::hole);
            if (piece_.lines.size() == count) {
                continue;
            }
            if (!is_sound(piece_)) {
                piece_.lines.back().kind = LineKind::internal;
                warn("a cut-out is open or crosses another line, and was kept as an inner line");
            } else if (sewn != round_holes_.end()) {
                measure_allowances(piece_.lines.back().edges, hole, true);
            }
            if (sewn != round_holes_.end()) {
                round_holes_.erase(sewn);
            }
        }
        std::ranges::move(round_holes_, std::back_inserter(inner_));
    }

    void add_notches() {
        const std::vector<EdgePath> paths = edge_paths(piece_.outline);
        std::vector<std::pair<std::size_t, float>> places;
        for (const Trace& notch : traced_.all(Role::notch)) {
            const Vec2 point = notch.is_closed() ? notch.bounds().center() : Vec2((notch.start() + notch.end) / 2);
            const auto distance = [&](const EdgePath& path) {
                return (path.at(path.nearest_share(point)) - point).norm();
            };
            const auto nearest = std::ranges::min_element(paths, {}, distance);
            if (const float away = distance(*nearest);
                away < 0.006F || (away < notch_reach && !encloses(chain_of(piece_.outline), point))) {
                places.emplace_back(nearest - paths.begin(), nearest->nearest_share(point));
            } else {
                add_line({.end = point}, LineKind::drill);
            }
        }
        std::ranges::sort(places);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const auto [edge, share] = places[i];
            const float apart =
                i > 0 && places[i - 1].first == edge ? (share - places[i - 1].second) * paths[edge].length() : 1;
            if (apart > notch_spacing || (apart > join_distance && piece_.notches.back().count == 3)) {
                piece_.notches.push_back({.edge = piece_.outline[edge].name, .at = share});
            } else if (apart > join_distance) {
                Notch& notch = piece_.notches.back();
                notch.at += (share - notch.at) / static_cast<float>(++notch.count);
            }
        }
    }

    const TracedPiece& traced_;
    PatternPiece piece_;
    std::vector<Trace> mirrors_;
    std::vector<Trace> turns_;
    std::vector<Trace> inner_;
    std::vector<Trace> holes_;
    std::vector<Trace> round_holes_;
    std::vector<std::string>& warnings_;
};

/// A stock fabric if there is one of that name; else cotton, under that name.
Fabric fabric_named(const std::string& material) {
    const auto stock = std::ranges::find(stock_fabrics(), lower_case(material), &Fabric::name);
    if (stock != stock_fabrics().end()) {
        return *stock;
    }
    Fabric fabric = stock_fabric("cotton");
    fabric.name = material.find_first_not_of("0123456789") == std::string::npos ? "fabric " + material : material;
    return fabric;
}

/// The material with the most area is the pattern's.
void give_fabrics(std::span<const TracedPiece> traced, Pattern& pattern) {
    std::map<std::string, double> areas;
    for (std::size_t i = 0; i < traced.size(); ++i) {
        areas[traced[i].material] += area_of(pattern.pieces[i]);
    }
    const std::string main = std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
    if (!main.empty()) {
        pattern.fabric = fabric_named(main);
    }
    for (std::size_t i = 0; i < traced.size(); ++i) {
        if (traced[i].material != main && !traced[i].material.empty()) {
            pattern.pieces[i].fabric = fabric_named(traced[i].material);
        }
    }
}

void check_reach(const TracedPiece& piece) {
    for (const Marking& marking : piece.markings) {
        const Eigen::AlignedBox2f bounds = marking.trace.bounds();
        if (!marking.trace.end.allFinite() || bounds.min().minCoeff() < -100 || bounds.max().maxCoeff() > 100) {
            throw Error(
                fmt::format("piece '{}' reaches over 100 m from the origin: check the unit (--units)", piece.name));
        }
    }
}

}  // namespace

void add_pieces(std::span<const TracedPiece> pieces, PatternFile& file) {
    if (pieces.empty() || pieces.size() > most_pieces) {
        throw Error(pieces.empty() ? "it has no closed outline to make a piece from"
                                   : fmt::format("it has over {} pieces", most_pieces));
    }
    Pattern& pattern = file.pattern;
    // What a file draws is all that is cut.
    pattern.seam_allowance = 0;
    pattern.hem_allowance = 0;
    std::map<std::pair<std::string, std::string>, int> uses;  // of each size and name
    for (const TracedPiece& piece : pieces) {
        std::string name = piece.name.empty() ? "piece" : piece.name;
        while (++uses[{piece.size, name}] > 1) {
            name += fmt::format("_{}", uses[{piece.size, name}]);
        }
        try {
            check_reach(piece);
            pattern.pieces.push_back(PieceMaker(piece, name, file.warnings).make());
        } catch (const Error& error) {
            throw Error(error.cause(), {}, piece.line);
        }
    }
    give_fabrics(pieces, pattern);
}

}  // namespace toile::traced
