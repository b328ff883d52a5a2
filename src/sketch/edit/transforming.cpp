#include <cmath>

#include "strip/plane.h"
#include "strip/rounding.h"
#include "toile/sketch/editing.h"

namespace toile::sketch {
namespace {

/// Whether a point only marks where the shortest way between its neighbours crosses an edge. Such points are made
/// anew, or a stroke would gain more of them with each move.
bool is_crossing(std::span<const Point> run, std::size_t index, const Facets& facets) {
    if (index == 0 || index + 1 == run.size() || run[index].spot.facet == run[index + 1].spot.facet) {
        return false;
    }
    const Point& point = run[index];
    const Vec3 shares(1 - point.spot.at.x() - point.spot.at.y(), point.spot.at.x(), point.spot.at.y());
    int opposite = 0;
    if (shares.minCoeff(&opposite) > 1e-4F) {
        return false;
    }
    const Triangle& corners = facets.triangles()[point.spot.facet];
    const Vec3 edge =
        (facets.positions()[corners[(opposite + 1) % 3]] - facets.positions()[corners[(opposite + 2) % 3]])
            .normalized();
    const Vec3 in = facets.position(point.spot) - facets.position(run[index - 1].spot);
    const Vec3 out = facets.position(run[index + 1].spot) - facets.position(point.spot);
    if (in.isZero(0) || out.isZero(0)) {
        return false;
    }
    const float width = std::lerp(run[index - 1].width, run[index + 1].width, in.norm() / (in.norm() + out.norm()));
    return std::abs(edge.dot(in.normalized() - out.normalized())) < 0.02F &&
           std::abs(width - point.width) <= 0.02F * point.width;
}

std::vector<Point> laid_again(std::span<const Point> points, const Affine& change, const Facets& facets) {
    std::vector<Point> line;
    for_each_run(points, [&](std::span<const Point> run) {
        const auto moved = [&](std::size_t index) {
            Point point = run[index];
            point.spot = facets.nearest(change * facets.position(point.spot));
            return point;
        };
        line.push_back(moved(0));
        for (std::size_t from = 0, to = 1; to < run.size(); ++to) {
            if (is_crossing(run, to, facets)) {
                continue;
            }
            const std::size_t count = line.size();
            extend_line(line, moved(to), &facets);
            // The way may be too far to find without the points that were left out.
            if (line.back().begins != 0 && to > from + 1) {
                line.resize(count);
                for (std::size_t index = from + 1; index <= to; ++index) {
                    extend_line(line, moved(index), &facets);
                }
            }
            from = to;
        }
    });
    return line;
}

}  // namespace

Stroke transformed(const StrokeView& stroke, const Affine& change, const Facets* facets) {
    Stroke result(stroke);
    const Mat3 linear = change.linear();
    const float scale = std::sqrt(linear.col(0).cross(linear.col(1)).norm());
    if (facets != nullptr) {
        result.points = laid_again(stroke.points, change, *facets);
    }
    for (Point& point : result.points) {
        point.width *= std::abs(scale - 1) > 1e-6F ? scale : 1;
        if (facets == nullptr) {
            point.spot.at = change * point.spot.at;
            point.spot.at.z() = is_on_plane(point) ? 0 : point.spot.at.z();
        }
    }
    // An uneven scale flattens some corners so far that a curve would be drawn through them.
    const Eigen::Matrix2f metric = linear.leftCols<2>().transpose() * linear.leftCols<2>();
    if (facets == nullptr && stroke.head.form == Form::line && 2 * stroke.points.size() <= max_stroke_points &&
        !metric.isApprox(scale * scale * Eigen::Matrix2f::Identity(), 1e-3F)) {
        result.points = with_corners(result.points, corners_of(stroke.points));
    }
    return result;
}

}  // namespace toile::sketch
