#include "grasp/purchases.h"

namespace toile::motion {
namespace {

/// The part of a surface that a hand could get to.
struct Locality {
    std::vector<Vec3> points;
    std::vector<Vec3> normals;  ///< no two alike
};

Vec3 normal_at(const Graspable& object, const TrianglePoint& point) {
    const Triangle& corners = object.triangles[point.triangle];
    const Vec3& first = object.positions[corners[0]];
    return (object.positions[corners[1]] - first).cross(object.positions[corners[2]] - first).stableNormalized();
}

/// Halfway through the object under a point, if it is thin enough to be held there.
Vec3 middle_under(const Graspable& object, const TriangleTree& tree, const TrianglePoint& point, float palm) {
    const Vec3 inwards = -normal_at(object, point);
    const auto back = tree.first_hit({point.position + inwards * (0.005F * palm), inwards}, 1.5F * palm);
    return back ? Vec3((point.position + back->position) / 2) : point.position;
}

/// The points of a grid fall onto the surface, and so mostly onto its edges and corners, however it is cut up.
Locality locality_of(const Graspable& object, const TriangleTree& tree, const Vec3& middle, float radius) {
    constexpr int cells = 5;
    Locality found;
    const auto add = [&](const Vec3& from) {
        const auto near = tree.nearest(from);
        const auto is_known = [&](const Vec3& point) { return (point - near->position).norm() < 0.03F * radius; };
        if (!near || (near->position - middle).norm() > radius || std::ranges::any_of(found.points, is_known)) {
            return;
        }
        found.points.push_back(near->position);
        const Vec3 normal = normal_at(object, *near);
        const auto is_alike = [&](const Vec3& other) { return other.dot(normal) > std::cos(radians(17)); };
        if (!normal.isZero() && std::ranges::none_of(found.normals, is_alike)) {
            found.normals.push_back(normal);
        }
    };
    for (const float spacing : {0.2F * radius, 0.04F * radius}) {
        for (int x = -cells; x <= cells; ++x) {
            for (int y = -cells; y <= cells; ++y) {
                for (int z = -cells; z <= cells; ++z) {
                    add(middle + Eigen::Vector3i(x, y, z).cast<float>() * spacing);
                }
            }
        }
    }
    return found;
}

/// The rows of `axes` are the ways across, in, and along the knuckles.
Box extent_in(const Mat3& axes, std::span<const Vec3> points, const Box& within) {
    Box extent;
    for (const Vec3& point : points) {
        if (const Vec3 local = axes * point; within.contains(local)) {
            extent.extend(local);
        }
    }
    return extent;
}

void add_purchases(const Locality& locality, const Vec3& crossing, float palm, std::vector<Purchase>& found) {
    constexpr int turns = 120;
    const Box everywhere(Vec3::Constant(-TriangleTree::anywhere), Vec3::Constant(TriangleTree::anywhere));
    const auto axes_at = [&](int k) {
        const Vec3 way = turn(2 * pi * static_cast<float>(k) / turns, crossing) * crossing.unitOrthogonal();
        return Mat3((Mat3() << crossing, way, crossing.cross(way)).finished().transpose());
    };
    const auto section = [&](const Box& box) { return box.sizes().y() * box.sizes().z() + 0.01F * palm * palm; };
    std::pair<float, int> square{TriangleTree::anywhere, 0};
    for (int k = 0; k < turns / 4; ++k) {
        square = std::min(square, {section(extent_in(axes_at(k), locality.points, everywhere)), k});
    }
    for (int k = square.second; k < square.second + turns; k += turns / 12) {
        const Mat3 axes = axes_at(k);
        const Box whole = extent_in(axes, locality.points, everywhere);
        Box covered = everywhere;
        covered.min().z() = whole.center().z() - 0.5F * palm;
        covered.max().z() = whole.center().z() + 0.5F * palm;
        covered.max().y() = extent_in(axes, locality.points, covered).min().y() + palm;
        const Box held = extent_in(axes, locality.points, covered);
        if (!held.isEmpty() && held.sizes().x() < 1.5F * palm) {
            const Vec3 front(held.center().x(), held.min().y(), whole.center().z());
            const float endwise = std::max(whole.sizes().y() - whole.sizes().z(), 0.0F) / palm;
            found.push_back({crossing, axes.row(1), axes.transpose() * front, held.sizes().x(), held.sizes().y(),
                             whole.sizes().z(), section(whole) / square.first - 1 + 0.4F * endwise});
        }
    }
}

}  // namespace

std::vector<Purchase> purchases_on(const Graspable& object, const TriangleTree& tree, const Vec3& near, float palm) {
    const auto point = tree.nearest(near);
    if (!point) {
        return {};
    }
    const Locality locality = locality_of(object, tree, middle_under(object, tree, *point, palm), 1.3F * palm);
    // A grip presses on faces that lie opposite each other. A sheet has only one, which serves for both.
    std::vector<Vec3> crossings;
    std::ranges::copy_if(locality.normals, std::back_inserter(crossings), [&](const Vec3& normal) {
        return std::ranges::any_of(locality.normals, [&](const Vec3& other) { return other.dot(normal) < -0.8F; });
    });
    if (crossings.empty()) {
        for (const Vec3& normal : locality.normals) {
            crossings.insert(crossings.end(), {normal, -normal});
        }
    }
    std::vector<Purchase> found;
    for (const Vec3& crossing : crossings) {
        add_purchases(locality, crossing, palm, found);
    }
    return found;
}

}  // namespace toile::motion
