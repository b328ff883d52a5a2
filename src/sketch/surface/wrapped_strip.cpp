#include "surface/beams.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sketch {
namespace {

constexpr double half_turn = std::numbers::pi;
constexpr std::size_t spare_pieces = 400'000;
constexpr std::size_t pieces_per_point = 200;
/// In radii: how far the edge may move when points are dropped.
constexpr float unseen_error = 0.01F;

/// How far the edge of the ink moves if the line goes straight past a point. A change of opacity counts too.
float error_without(const Point& from, const Point& point, const Point& to, const Facets& facets) {
    const Vec3 start = facets.position(from.spot);
    const Vec3 place = facets.position(point.spot);
    const Vec3 end = facets.position(to.spot);
    const float share = nearest_along(start, end, place);
    return (start + share * (end - start) - place).norm() +
           std::abs(std::lerp(from.width, to.width, share) - point.width) / 2 +
           std::abs(std::lerp(from.opacity, to.opacity, share) - point.opacity) * point.width / 2;
}

/// Goes along one run, and unfolds the facets as it goes. The ink is what a disc covers as it moves and grows: along
/// each stretch a side to the left and to the right, and at each point a fan wherever those sides part.
class RunWrapper {
public:
    RunWrapper(const Facets& facets, BeamSpreader& spreader, const Point& first, float widest)
        : facets_(facets),
          spreader_(spreader),
          widest_(widest),
          laid_(facets, first.spot.facet),
          spot_(first.spot),
          station_(station_of(first, 0)) {}

    void go_to(const Point& point) {
        if (point.spot.facet != laid_.facet()) {
            enter(point.spot);
        }
        const std::array ends{laid_.place_of(spot_), laid_.place_of(point.spot)};
        const double length = (ends[1] - ends[0]).norm();
        const Station next = station_of(point, station_.u + static_cast<float>(length) / widest_);
        const double shrinking = station_.radius - next.radius;
        const double rounding = 1e-6 * laid_.size();
        unheeded_ += length + std::abs(shrinking);
        if (unheeded_ < std::min(100 * rounding, next.radius / 500)) {
            // The heading of so short a stretch is mostly rounding, so the last one goes on.
            spread_sides(ends, next);
        } else if (length > rounding || std::abs(shrinking) > rounding) {
            const Unfolded span = ends[1] - ends[0];
            const double heading = length > rounding ? std::atan2(span.y(), span.x()) : heading_;
            // The sides lean forwards where the line gets thinner.
            const double opening = std::acos(std::clamp(shrinking / std::max(length, rounding), -1.0, 1.0));
            join(heading, opening);
            heading_ = heading;
            opening_ = opening;
            unheeded_ = 0;
            spread_sides(ends, next);
        }
        spot_ = point.spot;
        station_ = next;
    }

    void finish() { join(heading_, 0); }

private:
    static Station station_of(const Point& point, float u) { return {point.width / 2.0, point.opacity, u}; }

    void spread_sides(const std::array<Unfolded, 2>& ends, const Station& next) {
        for (const float side : {1.0F, -1.0F}) {
            if (const double angle = heading_ + side * opening_; opening_ > 0 && opening_ < half_turn) {
                spreader_.spread_side(laid_, ends, {station_, next}, {std::cos(angle), std::sin(angle)}, side);
            }
        }
    }

    /// About a corner of the facets the angles do not add up to a full turn, so no join can be measured there.
    [[nodiscard]] bool is_at_corner() const {
        return std::max({1 - spot_.at.x() - spot_.at.y(), spot_.at.x(), spot_.at.y()}) > 1 - 1e-4F;
    }

    void join(double heading, double opening) {
        const Unfolded centre = laid_.place_of(spot_);
        if (opening > 0 && is_at_corner()) {
            opening_ = half_turn;
            heading_ = heading;
            opening = 0;
        }
        const double before =
            opening_ < half_turn ? heading + std::remainder(heading_ - heading, 2 * half_turn) : heading;
        spreader_.spread_fan(laid_, centre, station_, heading + opening, before + opening_, 1);
        spreader_.spread_fan(laid_, centre, station_, before - opening_, heading - opening, -1);
    }

    void enter(const Spot& next) {
        std::optional<LaidFacet> unfolded;
        for (int edge = 0; edge < 3 && !is_at_corner(); ++edge) {
            if (std::ranges::count(laid_.neighbours(edge), next.facet) > 0) {
                unfolded = laid_.beyond(edge, next.facet);
            }
        }
        const LaidFacet entered = unfolded.value_or(LaidFacet(facets_, next.facet));
        // By way of space, a file's rounding would slide the spot along a thin facet.
        const Spot start = entered.spot_at((unfolded ? laid_ : entered).place_of(spot_));
        const bool touches = (facets_.position(start) - facets_.position(spot_)).norm() < 1e-3 * entered.size();
        if (!unfolded || !touches) {
            finish();
            opening_ = half_turn;
        }
        laid_ = entered;
        // A line whose points skip an edge is not drawn through the air.
        spot_ = touches ? start : next;
    }

    const Facets& facets_;
    BeamSpreader& spreader_;
    float widest_;
    LaidFacet laid_;
    Spot spot_;
    Station station_;
    double heading_ = 0;          ///< of the last stretch, in the plane
    double opening_ = half_turn;  ///< the angle from there to its sides; half a turn leaves the whole disc to cover
    double unheeded_ = 0;         ///< how far the disc has moved and grown since those were taken
};

}  // namespace

void add_wrapped_strip(const StrokeView& stroke, const Facets& facets, Strips& strips) {
    Strip strip{.first_vertex = static_cast<Index>(strips.vertices.size()),
                .first_triangle = static_cast<Index>(strips.triangles.size()),
                .overlaps = true};
    const float widest = stroke.points.empty() ? 0 : std::ranges::max(stroke.points, {}, &Point::width).width;
    if (stroke.head.form == Form::line && widest > 0) {
        BeamSpreader spreader(facets, strips, widest, spare_pieces + pieces_per_point * stroke.points.size());
        for_each_run(stroke.points, [&](std::span<const Point> run) {
            RunWrapper wrapper(facets, spreader, run.front(), widest);
            float error = 0;
            for (std::size_t kept = 0, k = 1; k < run.size(); ++k) {
                if (k + 1 < run.size() && run[k].spot.facet == run[k + 1].spot.facet) {
                    error += error_without(run[kept], run[k], run[k + 1], facets);
                    if (error <= unseen_error * run[k].width / 2) {
                        continue;
                    }
                }
                wrapper.go_to(run[k]);
                kept = k;
                error = 0;
            }
            wrapper.finish();
        });
    }
    strip.vertex_count = static_cast<Index>(strips.vertices.size()) - strip.first_vertex;
    strip.triangle_count = static_cast<Index>(strips.triangles.size()) - strip.first_triangle;
    strips.strips.push_back(strip);
}

}  // namespace toile::sketch
