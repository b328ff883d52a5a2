#include "surface/beams.h"

namespace toile::sketch {
namespace {

constexpr double half_turn = std::numbers::pi;
constexpr std::size_t spare_pieces = 400'000;
constexpr std::size_t pieces_per_point = 200;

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
        if (length > rounding || std::abs(shrinking) > rounding) {
            const Unfolded span = ends[1] - ends[0];
            const double heading = length > rounding ? std::atan2(span.y(), span.x()) : heading_;
            // The sides lean forwards where the line gets thinner.
            const double opening = std::acos(std::clamp(shrinking / std::max(length, rounding), -1.0, 1.0));
            join(heading, opening);
            for (const float side : {1.0F, -1.0F}) {
                const double angle = heading + side * opening;
                if (length > rounding) {
                    spreader_.spread_side(laid_, ends, {station_, next}, {std::cos(angle), std::sin(angle)}, side);
                }
            }
            heading_ = heading;
            opening_ = opening;
        }
        spot_ = point.spot;
        station_ = next;
    }

    void finish() { join(heading_, 0); }

private:
    [[nodiscard]] Station station_of(const Point& point, float u) const {
        return {facets_.position(point.spot), point.width / 2.0, point.opacity, u};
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
        const Spot start = entered.spot_at(entered.place_of(spot_));
        const bool touches = (facets_.position(start) - station_.position).norm() < 1e-3 * entered.size();
        if (!unfolded || !touches) {
            finish();
            opening_ = half_turn;
        }
        laid_ = entered;
        // A line whose points skip an edge is not drawn through the air.
        spot_ = touches ? start : next;
        station_.position = facets_.position(spot_);
    }

    const Facets& facets_;
    BeamSpreader& spreader_;
    float widest_;
    LaidFacet laid_;
    Spot spot_;
    Station station_;
    double heading_ = 0;          ///< of the last stretch, in the plane
    double opening_ = half_turn;  ///< the angle from there to its sides; half a turn leaves the whole disc to cover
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
            for (const Point& point : run.subspan(1)) {
                wrapper.go_to(point);
            }
            wrapper.finish();
        });
    }
    strip.vertex_count = static_cast<Index>(strips.vertices.size()) - strip.first_vertex;
    strip.triangle_count = static_cast<Index>(strips.triangles.size()) - strip.first_triangle;
    strips.strips.push_back(strip);
}

}  // namespace toile::sketch
