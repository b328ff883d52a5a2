#pragma once

#include <deque>
#include <unordered_map>

#include "surface/laid_facet.h"
#include "toile/sketch/strips.h"

namespace toile::sketch {

/// A point of a stroke's centre line.
struct Station {
    double radius;
    float opacity;
    float u;
};

/// Spreads ink from a centre line over facets, along straight lines of their unfolding, and cuts it at their edges.
/// What it covers is all that lies within the line's radius, as measured along the surface.
class BeamSpreader {
public:
    /// `widest` is the unit of u. It stops after `most_pieces`, which only a brush far too wide for its facets reaches.
    BeamSpreader(const Facets& facets, Strips& strips, double widest, std::size_t most_pieces)
        : facets_(facets), strips_(strips), widest_(widest), pieces_left_(most_pieces) {}

    /// Parallel lines along `heading`, from a stretch of the centre line that lies in one facet. `side` is 1 on its
    /// left and -1 on its right.
    void spread_side(const LaidFacet& laid, const std::array<Unfolded, 2>& ends, const std::array<Station, 2>& stations,
                     const Unfolded& heading, float side);

    /// Lines from one point, between two angles of the plane.
    void spread_fan(const LaidFacet& laid, const Unfolded& centre, const Station& station, double from, double to,
                    float side);

private:
    /// The lines from `starts[0]` to `ends[0]`, from `starts[1]` to `ends[1]`, and all between.
    struct Beam {
        std::array<Unfolded, 2> starts;
        std::array<Unfolded, 2> ends;
        std::array<Unfolded, 2> headings;
        std::array<Station, 2> stations;
        Unfolded share_gradient;  ///< from the first start; a fan has none
        Unfolded way_gradient;
        double way_before;  ///< from the centre line to the start
        float side;

        [[nodiscard]] Station station_at(const Unfolded& place) const;
        [[nodiscard]] double way_to(const Unfolded& place) const {
            return way_before + way_gradient.dot(place - starts[0]);
        }
        /// Of the line through a place.
        [[nodiscard]] Unfolded heading_at(const Unfolded& place) const;
        /// How far a place is inside the stroke's edge.
        [[nodiscard]] double depth_at(const Unfolded& place) const { return station_at(place).radius - way_to(place); }
        /// Above 0 if a place is to the left of the first or the last line.
        [[nodiscard]] double left_of(int line, const Unfolded& place) const {
            return leftness(headings[line], place - starts[line]);
        }
    };

    /// Some of a beam's lines, in one facet.
    struct Piece {
        const Beam* beam;
        LaidFacet laid;
        Interval lines;
        std::array<bool, 3> exits;
        std::array<bool, 3> meets;  ///< the corners that they may pass
    };

    /// How deep inside the stroke a knot has been found to lie.
    struct Mark {
        double depth;
        float u;
    };

    void add_fan(const Piece& start, const Unfolded& centre, const Station& station, double way, Interval angles,
                 float side);
    void spread();
    void add_triangles(const Piece& piece);
    void pass_corner(const Piece& piece, int corner);
    void fill_shadow(const Piece& piece, int corner);
    void pass_edge(const Piece& piece, int edge);
    [[nodiscard]] bool is_covered(const Piece& piece, int edge, Interval lines) const;
    [[nodiscard]] const Mark* mark_near(Index knot, const Station& station) const;

    const Facets& facets_;
    Strips& strips_;
    double widest_;
    std::size_t pieces_left_;
    std::deque<Beam> beams_;
    std::deque<Piece> pieces_;
    std::unordered_map<Index, Mark> marks_;
};

}  // namespace toile::sketch
