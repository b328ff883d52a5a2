#pragma once

#include "strip/flat_ribbon.h"
#include "strip/space_ribbon.h"
#include "toile/sketch/pen.h"

namespace toile::sketch {

/// The triangles of a line that grows. Only those of its loose end are made again.
class WetStrip {
public:
    WetStrip(const Brush& brush, const Facets* facets);
    WetStrip(const WetStrip&) = delete;
    WetStrip& operator=(const WetStrip&) = delete;

    /// The first `settled` points of `line` will never change.
    void update(std::span<const Point> line, std::size_t settled);

    /// The line, with its start tapered.
    [[nodiscard]] std::span<const Point> points() const { return points_; }
    [[nodiscard]] const Strips& strips() const { return strips_; }

private:
    /// All that carries a line on a plane from one point to the next.
    struct Nib {
        FlatRibbon flat;
        SpaceRibbon space;
        bool in_space = false;
    };

    void take(std::span<const Point> line, std::size_t settled);
    void follow_widest();
    void add_flat(Nib& nib, std::size_t last);
    double add_wrapped(std::size_t last);

    Brush brush_;
    const Facets* facets_;

    std::vector<Point> points_;
    std::size_t taken_ = 0;    ///< of the line's points, for good
    std::size_t settled_ = 0;  ///< of `points_`
    std::size_t drawn_ = 0;    ///< of `points_`, for good
    double drawn_length_ = 0;  ///< on facets
    float widest_;

    Strips strips_;
    std::size_t kept_vertices_ = 0;
    std::size_t kept_triangles_ = 0;
    Nib nib_;
    std::vector<Point> curve_;
};

}  // namespace toile::sketch
