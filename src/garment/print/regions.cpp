#include "print/regions.h"

#include <cmath>
#include <limits>
#include <polyclipping/clipper.hpp>

#include "toile/garment/geometry.h"

namespace toile::print {
namespace {

namespace clip = ClipperLib;

constexpr double steps = 1e6;

clip::Path path_of(const Ring& ring) {
    clip::Path path;
    path.reserve(ring.size());
    for (const Vec2& point : ring) {
        path.emplace_back(std::llround(point.x() * steps), std::llround(point.y() * steps));
    }
    return path;
}

clip::Paths paths_of(const Region& region) {
    clip::Paths paths(region.size());
    std::ranges::transform(region, paths.begin(), path_of);
    return paths;
}

Region region_of(const clip::Paths& paths) {
    Region region(paths.size());
    for (std::size_t i = 0; i < paths.size(); ++i) {
        region[i].reserve(paths[i].size());
        for (const clip::IntPoint& point : paths[i]) {
            region[i].emplace_back(static_cast<double>(point.X) / steps, static_cast<double>(point.Y) / steps);
        }
    }
    return region;
}

Region combined(const Region& region, clip::ClipType how, const Region& other) {
    clip::Clipper clipper;
    clipper.AddPaths(paths_of(region), clip::ptSubject, true);
    clipper.AddPaths(paths_of(other), clip::ptClip, true);
    clip::Paths paths;
    clipper.Execute(how, paths, clip::pftPositive, clip::pftPositive);
    return region_of(paths);
}

}  // namespace

Region merged(const Region& region) {
    // Rounding leaves hairline cracks between areas that only touch.
    constexpr float crack = 5e-6F;
    Region swollen;
    for (const Ring& ring : region) {
        std::ranges::move(grown(combined({ring}, clip::ctUnion, {}), crack), std::back_inserter(swollen));
    }
    clip::Paths paths = paths_of(grown(combined(swollen, clip::ctUnion, {}), -crack));
    clip::CleanPolygons(paths, 3);
    return region_of(paths);
}

Region without(const Region& region, const Region& other) {
    return combined(region, clip::ctDifference, other);
}

Region within(const Region& region, const Region& other) {
    return combined(region, clip::ctIntersection, other);
}

Region grown(const Region& region, float distance) {
    clip::ClipperOffset offset(10);
    offset.AddPaths(paths_of(region), clip::jtMiter, clip::etClosedPolygon);
    clip::Paths paths;
    offset.Execute(paths, distance * steps);
    return region_of(paths);
}

std::vector<Ring> stretches_within(const Ring& line, const Region& region) {
    // Clipper 6 can lose level stretches of open lines, so all is turned a little first.
    const Eigen::Affine2f tilt(Eigen::Rotation2Df(0.1F));
    clip::Clipper clipper;
    clipper.AddPath(path_of(transformed(line, tilt)), clip::ptSubject, false);
    for (const Ring& ring : region) {
        clipper.AddPath(path_of(transformed(ring, tilt)), clip::ptClip, true);
    }
    clip::PolyTree tree;
    clipper.Execute(clip::ctIntersection, tree, clip::pftPositive, clip::pftPositive);
    clip::Paths paths;
    clip::OpenPathsFromPolyTree(tree, paths);
    std::vector<Ring> stretches = region_of(paths);
    for (Ring& stretch : stretches) {
        stretch = transformed(stretch, tilt.inverse());
    }
    return stretches;
}

Ring largest(const Region& region) {
    const auto most = std::ranges::max_element(region, {}, [](const Ring& ring) { return signed_area(ring); });
    return most == region.end() ? Ring() : *most;
}

Ring anticlockwise(Ring ring) {
    if (signed_area(ring) < 0) {
        std::ranges::reverse(ring);
    }
    return ring;
}

Ring corners_of(const Rectangle& rectangle) {
    return {rectangle.min(), rectangle.corner(Rectangle::BottomRight), rectangle.max(),
            rectangle.corner(Rectangle::TopLeft)};
}

Rectangle bounds_of(std::span<const Vec2> points) {
    Rectangle bounds;
    for (const Vec2& point : points) {
        bounds.extend(point);
    }
    return bounds;
}

Ring transformed(Ring ring, const Eigen::Affine2f& transform) {
    for (Vec2& point : ring) {
        point = transform * point;
    }
    return ring;
}

Eigen::Affine2f reflection(const Vec2& point, const Vec2& direction) {
    const Vec2 normal = right_of(direction).normalized();
    Eigen::Affine2f mirror = Eigen::Affine2f::Identity();
    mirror.linear() -= 2 * normal * normal.transpose();
    mirror.translation() = 2 * normal.dot(point) * normal;
    return mirror;
}

float reach(const Vec2& start, const Vec2& direction, const Ring& ring) {
    float nearest = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 a = ring[i] - start;
        const Vec2 b = ring[(i + 1) % ring.size()] - start;
        const float side_a = cross(direction, a);
        const float side_b = cross(direction, b);
        if (side_a * side_b <= 0 && side_a != side_b) {
            const float distance = direction.dot(a + (b - a) * (side_a / (side_a - side_b)));
            nearest = distance > -1e-5F ? std::min(nearest, distance) : nearest;
        }
    }
    return nearest;
}

}  // namespace toile::print
