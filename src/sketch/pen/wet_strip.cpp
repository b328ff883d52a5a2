#include "pen/wet_strip.h"

#include "pen/between.h"
#include "pen/brushes.h"
#include "strip/plane.h"

namespace toile::sketch {
namespace {

/// On facets the line is wrapped in pieces of so many points, each with its own caps.
constexpr std::size_t piece_points = 24;

}  // namespace

WetStrip::WetStrip(const Brush& brush, const Facets* facets)
    : brush_(brush),
      facets_(facets),
      widest_(std::max(brush.width / 1000, 1e-12F)),
      nib_{FlatRibbon(strips_, widest_, FlatRibbon::fine_arcs), SpaceRibbon(strips_, widest_)} {
    // Memory that is not touched costs nothing, and moving a long stroke would make the pen stutter.
    points_.reserve(max_stroke_points);
    strips_.vertices.reserve(6 * max_stroke_points);
    strips_.triangles.reserve(6 * max_stroke_points);
    strips_.spots.reserve(facets != nullptr ? strips_.vertices.capacity() : 0);
    strips_.strips.emplace_back();
}

void WetStrip::update(std::span<const Point> line, std::size_t settled) {
    strips_.vertices.resize(kept_vertices_);
    strips_.spots.resize(facets_ != nullptr ? kept_vertices_ : 0);
    strips_.triangles.resize(kept_triangles_);
    take(line, settled);
    follow_widest();

    if (facets_ == nullptr && settled_ > drawn_ + rounding_reach) {
        add_flat(nib_, settled_ - rounding_reach);
        drawn_ = settled_ - rounding_reach;
    } else if (facets_ != nullptr && settled_ >= drawn_ + piece_points) {
        drawn_length_ += add_wrapped(settled_);
        drawn_ = settled_;
    }
    kept_vertices_ = strips_.vertices.size();
    kept_triangles_ = strips_.triangles.size();

    bool overlaps = true;
    if (facets_ == nullptr) {
        Nib loose = nib_;
        add_flat(loose, points_.size());
        loose.flat.finish();
        loose.space.finish();
        overlaps = loose.in_space || loose.flat.folds() || !loose.flat.keeps_its_heading();
    } else if (points_.size() > drawn_) {
        add_wrapped(points_.size());
    }
    strips_.strips = {{.vertex_count = static_cast<Index>(strips_.vertices.size()),
                       .triangle_count = static_cast<Index>(strips_.triangles.size()),
                       .overlaps = overlaps}};
}

void WetStrip::take(std::span<const Point> line, std::size_t settled) {
    points_.resize(settled_);
    const auto add = [&](std::span<const Point> points) {
        points_.insert(points_.end(), points.begin(), points.end());
    };
    if (taken_ == 0 && brush_.taper > 0) {
        // The taper depends on the line's length until that is twice its own.
        const std::span<const Point> start = line.first(settled);
        const std::size_t most_loose = facets_ != nullptr ? 64 : 1024;
        if (start.empty() ||
            (settled < most_loose &&
             lengths_along(start, facets_).back() < std::max(2 * brush_.taper * brush_.width, 3 * widest_of(start)))) {
            add(tapered(line, brush_, Ends::first, facets_));
            return;
        }
        add(tapered(start, brush_, Ends::first, facets_));
    } else {
        add(line.subspan(taken_, settled - taken_));
    }
    taken_ = settled;
    settled_ = points_.size();
    add(line.subspan(settled));
}

/// u counts in widths of the widest point. Following that by steps keeps the whole line from being touched often.
void WetStrip::follow_widest() {
    const float widest = widest_of(std::span(points_).subspan(drawn_));
    if (widest > 1.05F * widest_) {
        for (StripVertex& vertex : strips_.vertices) {
            vertex.uv.x() *= widest_ / widest;
        }
        widest_ = widest;
        nib_.flat.set_widest(widest);
        nib_.space.set_widest(widest);
    }
}

void WetStrip::add_flat(Nib& nib, std::size_t last) {
    curve_.clear();
    add_rounded(points_, drawn_, last, curve_);
    if (!nib.in_space && !is_on_plane(curve_)) {
        nib.in_space = true;
        nib.flat.finish();
        if (drawn_ > 0) {
            nib.space.add({&points_[drawn_ - 1], 1});
        }
    }
    if (nib.in_space) {
        nib.space.add(curve_);
    } else {
        nib.flat.add(curve_);
    }
}

/// Returns the piece's length.
double WetStrip::add_wrapped(std::size_t last) {
    const std::size_t first = drawn_ > 0 && points_[drawn_].begins == 0 ? drawn_ - 1 : drawn_;
    const std::span<const Point> piece = std::span(points_).subspan(first, last - first);
    const std::size_t first_vertex = strips_.vertices.size();
    const Head head{.style = brush_.style};
    add_wrapped_strip({head, piece}, *facets_, strips_);
    const float own_widest = widest_of(piece);
    for (StripVertex& vertex : std::span(strips_.vertices).subspan(first_vertex)) {
        vertex.uv.x() = static_cast<float>((drawn_length_ + vertex.uv.x() * own_widest) / widest_);
    }
    return lengths_along(piece, facets_).back();
}

}  // namespace toile::sketch
