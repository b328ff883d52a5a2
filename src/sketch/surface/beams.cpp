#include "surface/beams.h"

namespace toile::sketch {
namespace {

constexpr double half_turn = std::numbers::pi;
/// A fan's triangles fall short of its circle by half a percent.
constexpr double widest_wedge = half_turn / 16;
constexpr double narrowest_wedge = 1e-4;
constexpr int most_facets_round = 256;

template <class T>
T mixed(const std::array<T, 2>& ends, double share) {
    return ends[0] + share * (ends[1] - ends[0]);
}

Unfolded heading_of(double angle) {
    return {std::cos(angle), std::sin(angle)};
}

double angle_from(const Unfolded& a, const Unfolded& b) {
    return std::atan2(leftness(a, b), a.dot(b));
}

/// A convex polygon: a quadrilateral, less what a triangle's three edges cut off.
struct Patch {
    std::array<Unfolded, 8> corners;
    int count = 0;

    void add(const Unfolded& corner, double apart) {
        const auto differs = [&](int k) { return (corners[k] - corner).squaredNorm() > apart * apart; };
        if (count == 0 || (count < std::ssize(corners) && differs(count - 1) && differs(0))) {
            corners[count++] = corner;
        }
    }

    [[nodiscard]] Patch left_of(const Unfolded& from, const Unfolded& to, double apart) const {
        Patch kept;
        for (int k = 0; k < count; ++k) {
            const Unfolded& next = corners[(k + 1) % count];
            const double here = leftness(to - from, corners[k] - from);
            const double there = leftness(to - from, next - from);
            if (here >= 0) {
                kept.add(corners[k], apart);
            }
            if ((here >= 0) != (there >= 0)) {
                kept.add(corners[k] + here / (here - there) * (next - corners[k]), apart);
            }
        }
        return kept;
    }
};

/// A facet about a corner, and the angles that it takes up there, counted from a line that arrives at that corner.
struct Sector {
    LaidFacet laid;
    int corner;
    Interval angles;
};

/// The facets about a corner, anticlockwise for a `sense` of 1, from `back` until the same facet or a border comes.
std::pair<std::vector<Sector>, bool> sectors_round(LaidFacet laid, int corner, const Unfolded& back, int sense) {
    const Index first = laid.facet();
    const Index knot = laid.knot(corner);
    const auto spoke = [&](int step) { return Unfolded(laid.corner(corner + 3 + step) - laid.corner(corner)); };
    std::vector<Sector> sectors;
    double angle = sense * angle_from(back, spoke(sense));
    for (int count = 0; count < most_facets_round; ++count) {
        const double span = std::abs(angle_from(spoke(1), spoke(-1)));
        sectors.push_back({laid, corner, {angle, angle + span}});
        angle += span;
        const int edge = sense > 0 ? corner + 2 : corner;
        const std::span<const Index> next = laid.neighbours(edge);
        if (next.empty() || next.front() == first) {
            return {std::move(sectors), !next.empty()};
        }
        laid = laid.beyond(edge, next.front());
        corner = laid.corner_with(knot);
    }
    return {std::vector<Sector>(), false};
}

}  // namespace

Station BeamSpreader::Beam::station_at(const Unfolded& place) const {
    const double share = std::clamp(share_gradient.dot(place - starts[0]), 0.0, 1.0);
    const auto part = static_cast<float>(share);
    const auto& [a, b] = stations;
    return {std::lerp(a.radius, b.radius, share), std::lerp(a.opacity, b.opacity, part), std::lerp(a.u, b.u, part)};
}

Unfolded BeamSpreader::Beam::heading_at(const Unfolded& place) const {
    const Unfolded way = place - starts[0];
    return share_gradient.isZero(0) && way.norm() > 1e-4 * stations[0].radius ? way.normalized() : headings[0];
}

void BeamSpreader::spread_side(const LaidFacet& laid, const std::array<Unfolded, 2>& ends,
                               const std::array<Station, 2>& stations, const Unfolded& heading, float side) {
    const Unfolded span = ends[1] - ends[0];
    const double area = leftness(span, heading);
    if (std::abs(area) <= 1e-6 * span.norm()) {
        return;
    }
    beams_.push_back({.starts = ends,
                      .ends = {ends[0] + stations[0].radius * heading, ends[1] + stations[1].radius * heading},
                      .headings = {heading, heading},
                      .stations = stations,
                      .share_gradient = Unfolded(heading.y(), -heading.x()) / area,
                      .way_gradient = Unfolded(-span.y(), span.x()) / area,
                      .way_before = 0,
                      .side = side});
    pieces_.push_back({&beams_.back(), laid, {}, {true, true, true}, {true, true, true}});
    spread();
}

void BeamSpreader::spread_fan(const LaidFacet& laid, const Unfolded& centre, const Station& station, double from,
                              double to, float side) {
    add_fan({nullptr, laid, {}, {true, true, true}, {true, true, true}}, centre, station, 0, {from, to}, side);
    spread();
}

void BeamSpreader::add_fan(const Piece& start, const Unfolded& centre, const Station& station, double way,
                           Interval angles, float side) {
    const double span = angles.high - angles.low;
    const double reach = station.radius - way;
    if (!(span > narrowest_wedge) || !(reach > 0)) {
        return;
    }
    const int count = static_cast<int>(std::ceil(span / widest_wedge - 1e-6));
    const double step = span / count;
    for (int k = 0; k < count; ++k) {
        const std::array headings{heading_of(angles.low + k * step), heading_of(angles.low + (k + 1) * step)};
        beams_.push_back({.starts = {centre, centre},
                          .ends = {centre + reach * headings[0], centre + reach * headings[1]},
                          .headings = headings,
                          .stations = {station, station},
                          .share_gradient = Unfolded::Zero(),
                          .way_gradient = (headings[0] + headings[1]) / (1 + std::cos(step)),
                          .way_before = way,
                          .side = side});
        pieces_.emplace_back(start).beam = &beams_.back();
    }
}

void BeamSpreader::spread() {
    // Nearer pieces come first, so that the marks can stop the lines that have gone the long way round.
    for (; !pieces_.empty() && pieces_left_ > 0; pieces_.pop_front(), --pieces_left_) {
        const Piece& piece = pieces_.front();
        add_triangles(piece);
        for (int k = 0; k < 3; ++k) {
            if (piece.meets[k]) {
                pass_corner(piece, k);
            }
            if (piece.exits[k]) {
                pass_edge(piece, k);
            }
        }
    }
    pieces_.clear();
    beams_.clear();
}

void BeamSpreader::add_triangles(const Piece& piece) {
    const Beam& beam = *piece.beam;
    const LaidFacet& laid = piece.laid;
    const double apart = 1e-6 * std::min(laid.size(), widest_);
    const auto [low, high] = piece.lines;
    Patch patch;
    for (const Unfolded& corner :
         {mixed(beam.starts, low), mixed(beam.starts, high), mixed(beam.ends, high), mixed(beam.ends, low)}) {
        patch.add(corner, apart);
    }
    for (int k = 0; k < 3; ++k) {
        patch = patch.left_of(laid.corner(k), laid.corner(k + 1), apart);
    }
    double area = 0;
    double reach = 0;
    for (int k = 2; k < patch.count; ++k) {
        area += leftness(patch.corners[k - 1] - patch.corners[0], patch.corners[k] - patch.corners[0]);
        reach = std::max(reach, (patch.corners[k] - patch.corners[0]).norm());
    }
    if (!(std::abs(area) > 10 * apart * reach)) {
        return;
    }
    const auto first = static_cast<Index>(strips_.vertices.size());
    const bool is_reversed = (area < 0) != laid.is_face_down();
    const Eigen::Matrix<double, 3, 2> space_from_plane = laid.space_from_plane();
    for (int k = 0; k < patch.count; ++k) {
        const Unfolded& place = patch.corners[is_reversed ? patch.count - 1 - k : k];
        const Station station = beam.station_at(place);
        const double across = station.radius > apart ? std::clamp(beam.way_to(place) / station.radius, 0.0, 1.0) : 0;
        // It lies in this facet, as if the line had been unfolded into its plane: a chord would lose the width.
        const Eigen::Vector3d outward = space_from_plane * (across * station.radius * beam.heading_at(place));
        strips_.vertices.push_back({.position = facets_.position(strips_.spots.emplace_back(laid.spot_at(place))),
                                    .outward = outward.cast<float>(),
                                    .uv = {station.u, beam.side * static_cast<float>(across)},
                                    .opacity = station.opacity});
        if (k >= 2) {
            strips_.triangles.push_back({first, first + k - 1, first + k});
        }
    }
}

/// Where a stroke crosses itself, both passes are kept: only marks from nearby on the line count.
const BeamSpreader::Mark* BeamSpreader::mark_near(Index knot, const Station& station) const {
    const auto found = marks_.find(knot);
    return found != marks_.end() && std::abs(found->second.u - station.u) * widest_ < 4 * station.radius
               ? &found->second
               : nullptr;
}

void BeamSpreader::pass_corner(const Piece& piece, int corner) {
    const Beam& beam = *piece.beam;
    const Unfolded& place = piece.laid.corner(corner);
    const Station station = beam.station_at(place);
    const double way = beam.way_to(place);
    if (way <= beam.way_before || way >= station.radius) {
        return;
    }
    // Two beams that meet at the corner must not both miss it.
    const double slack = 1e-5 * std::min(piece.laid.size(), 100 * (way - beam.way_before));
    const std::array offsets{beam.left_of(0, place), beam.left_of(1, place)};
    const double low = mixed(offsets, piece.lines.low);
    const double high = mixed(offsets, piece.lines.high);
    if (std::min(low, high) > slack || std::max(low, high) < -slack) {
        return;
    }
    const Index knot = piece.laid.knot(corner);
    const double depth = station.radius - way;
    if (const Mark* mark = mark_near(knot, station); mark == nullptr || mark->depth < depth - 1e-6 * way) {
        marks_[knot] = {depth, station.u};
        fill_shadow(piece, corner);
    }
}

/// Lines that pass a saddle or the corner of a hole part behind it, and a fan from that corner fills the wedge.
void BeamSpreader::fill_shadow(const Piece& piece, int corner) {
    const Beam& beam = *piece.beam;
    const Unfolded& place = piece.laid.corner(corner);
    const Unfolded back =
        beam.share_gradient.isZero(0) ? Unfolded(beam.starts[0] - place) : Unfolded(-beam.headings[0]);
    for (const int sense : {1, -1}) {
        const auto [sectors, is_closed] = sectors_round(piece.laid, corner, back, sense);
        if (sectors.empty()) {
            return;
        }
        const double last = sectors.back().angles.high - (is_closed ? sectors.front().angles.low + half_turn : 0);
        for (const auto& [laid, pivot, angles] : sectors) {
            const double from = std::atan2(back.y(), back.x()) + sense * std::max(angles.low, half_turn);
            const double span = std::min(angles.high, last) - std::max(angles.low, half_turn);
            Piece start{nullptr, laid, {}, {}, {true, true, true}};
            start.exits[(pivot + 1) % 3] = true;
            start.meets[pivot] = false;
            add_fan(start, place, beam.station_at(place), beam.way_to(place),
                    sense > 0 ? Interval{from, from + span} : Interval{from - span, from}, beam.side);
        }
        if (is_closed) {
            return;
        }
    }
}

void BeamSpreader::pass_edge(const Piece& piece, int edge) {
    const Beam& beam = *piece.beam;
    const Unfolded& from = piece.laid.corner(edge);
    const Unfolded& to = piece.laid.corner(edge + 1);
    Interval lines = piece.lines;
    lines.keep(-beam.left_of(0, from), -beam.left_of(1, from));
    lines.keep(beam.left_of(0, to), beam.left_of(1, to));
    lines.keep(leftness(beam.ends[0] - from, to - from), leftness(beam.ends[1] - from, to - from));
    if (lines.is_empty() || is_covered(piece, edge, lines)) {
        return;
    }
    for (const Index neighbour : piece.laid.neighbours(edge)) {
        pieces_.push_back(
            {&beam, piece.laid.beyond(edge, neighbour), lines, {false, true, true}, {false, false, true}});
    }
}

/// Whether ink comes to where these lines cross an edge with more to spare, by way of one of that edge's ends.
bool BeamSpreader::is_covered(const Piece& piece, int edge, Interval lines) const {
    const Beam& beam = *piece.beam;
    const Unfolded& from = piece.laid.corner(edge);
    const Unfolded span = piece.laid.corner(edge + 1) - from;
    // Beams from one spot start a hair apart, and must not each take the other to have come first.
    const double rounding = 1e-6 * std::max(widest_, piece.laid.size());
    return std::ranges::any_of(std::array{edge, edge + 1}, [&](int corner) {
        const Mark* mark = mark_near(piece.laid.knot(corner), beam.stations[0]);
        return mark != nullptr && std::ranges::all_of(std::array{lines.low, lines.high}, [&](double line) {
                   const Unfolded heading = mixed(beam.headings, line);
                   const double share = leftness(mixed(beam.starts, line) - from, heading) / leftness(span, heading);
                   const Unfolded place = from + share * span;
                   return mark->depth - (place - piece.laid.corner(corner)).norm() >
                          beam.depth_at(place) + 0.01 * beam.way_to(place) + rounding;
               });
    });
}

}  // namespace toile::sketch
