#include "toile/mesh/ray_cast.h"

namespace toile {
namespace {

/// Möller and Trumbore: the shares of `b` and `c`, and the distance.
std::optional<Vec3> meet_triangle(const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c) {
    constexpr float slack = 1e-5F;  // a ray through an edge must not slip between two faces
    const Vec3 across = ray.direction.cross(c - a);
    const float determinant = (b - a).dot(across);
    if (determinant == 0) {
        return std::nullopt;
    }
    const Vec3 from = ray.origin - a;
    const Vec3 along = from.cross(b - a);
    const Vec3 hit = Vec3(from.dot(across), ray.direction.dot(along), (c - a).dot(along)) / determinant;
    const bool inside = hit.x() >= -slack && hit.y() >= -slack && hit.x() + hit.y() <= 1 + slack && hit.z() >= 0;
    return inside ? std::optional(hit) : std::nullopt;
}

/// The bilinear coordinates of the point of a quad that is nearest to `target`, by Gauss-Newton from `at`.
Vec2 place_in_quad(const std::array<Vec3, 4>& corners, const Vec3& target, Vec2 at) {
    const Vec3 warp = corners[0] - corners[1] + corners[2] - corners[3];
    for (int step = 0; step < 4; ++step) {
        const Vec3 du = corners[1] - corners[0] + at.y() * warp;
        const Vec3 dv = corners[3] - corners[0] + at.x() * warp;
        const Vec3 miss = target - (corners[0] + at.x() * du + at.y() * (corners[3] - corners[0]));
        const Vec3 normal = du.cross(dv);
        if (normal.squaredNorm() > 0) {
            at += Vec2(miss.cross(dv).dot(normal), du.cross(miss).dot(normal)) / normal.squaredNorm();
        }
        at = at.cwiseMax(0).cwiseMin(1);
    }
    return at;
}

}  // namespace

std::optional<RayHit> cast_ray(const Topology& topology, std::span<const Vec3> positions, const Ray& ray) {
    std::optional<RayHit> nearest;
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        for (std::size_t c = 2; c < face.size(); ++c) {
            const auto hit = meet_triangle(ray, positions[face[0]], positions[face[c - 1]], positions[face[c]]);
            if (!hit || (nearest && hit->z() >= nearest->distance)) {
                continue;
            }
            Vec2 at = hit->head<2>().cwiseMax(0).cwiseMin(1);
            if (face.size() == 4) {
                at = place_in_quad({positions[face[0]], positions[face[1]], positions[face[2]], positions[face[3]]},
                                   ray.origin + hit->z() * ray.direction, Vec2::Constant(0.5F));
            }
            nearest = RayHit{{f, at}, hit->z()};
        }
    }
    return nearest;
}

}  // namespace toile
