#include "region/crossings.h"
#include "region/even_odd.h"
#include "strip/flat_ribbon.h"
#include "strip/rounding.h"
#include "strip/space_ribbon.h"
#include "toile/mesh/triangulation.h"

namespace toile::sketch {
namespace {

/// A brush that is wide for the steps between its samples was large on the screen. A line of few points is cheap.
float arc_step_for(std::span<const Point> line, float widest) {
    if (line.size() <= 8) {
        return FlatRibbon::fine_arcs;
    }
    const Point* middle = &line[line.size() / 2];
    return (middle[2].spot.at - middle[-2].spot.at).norm() < widest / 2 ? FlatRibbon::fine_arcs
                                                                        : FlatRibbon::coarse_arcs;
}

/// Returns whether its triangles may overlap.
bool add_line(std::span<const Point> line, Strips& strips) {
    const float widest = widest_of(line);
    if (!std::isnormal(widest)) {
        return false;
    }
    thread_local std::vector<Point> curve;
    curve.clear();
    add_rounded(line, 0, line.size(), curve);
    if (!is_on_plane(line)) {
        SpaceRibbon ribbon(strips, widest);
        ribbon.add(curve);
        ribbon.finish();
        return true;
    }
    thread_local std::vector<Link> links;
    links.clear();
    FlatRibbon ribbon(strips, widest, arc_step_for(line, widest), &links);
    ribbon.add(curve);
    ribbon.finish();
    return ribbon.folds() || (!ribbon.keeps_its_heading() && !links.empty() && may_meet(links));
}

void add_region(std::span<const Point> outline, Strips& strips) {
    const Affine canvas_from_region = frame_of_region(outline);
    Rim rim = unchained(loops_of_region(outline, canvas_from_region));
    uncross(rim);
    const EvenOdd area(rim);
    auto& [points, sides] = rim;
    const auto first = static_cast<Index>(strips.vertices.size());
    for (const LinkedTriangle& triangle : linked_delaunay_triangles(points, sides)) {
        const auto [a, b, c] = triangle.corners;
        if (area.contains((points[a].cast<double>() + points[b].cast<double>() + points[c].cast<double>()) / 3)) {
            strips.triangles.push_back({first + a, first + b, first + c});
        }
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Vec3 position = canvas_from_region * Vec3(points[index].x(), points[index].y(), 0);
        strips.vertices.push_back(
            {position, Vec3::Zero(), points[index], outline[std::min(index, outline.size() - 1)].opacity});
    }
}

}  // namespace

void add_flat_strip(const StrokeView& stroke, Strips& strips) {
    Strip strip{.first_vertex = static_cast<Index>(strips.vertices.size()),
                .first_triangle = static_cast<Index>(strips.triangles.size())};
    if (stroke.head.form == Form::line) {
        strip.overlaps = add_line(stroke.points, strips);
    } else if (stroke.points.size() >= 3) {
        add_region(stroke.points, strips);
    }
    strip.vertex_count = static_cast<Index>(strips.vertices.size()) - strip.first_vertex;
    strip.triangle_count = static_cast<Index>(strips.triangles.size()) - strip.first_triangle;
    strips.strips.push_back(strip);
}

}  // namespace toile::sketch
