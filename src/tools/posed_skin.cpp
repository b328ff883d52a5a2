#include "toile/tools/posed_skin.h"

#include <algorithm>
#include <limits>

#include "toile/mesh/ray_cast.h"
#include "toile/scene/body_part.h"

namespace toile {
namespace {

struct Crossing {
    float distance;
    bool inwards;
};

void add_crossings(const Topology& topology, std::span<const Vec3> positions, const Ray& ray,
                   std::vector<Crossing>& crossings) {
    constexpr int most = 24;
    const Box box = bounds(positions);
    const float size = box.diagonal().norm();
    // From near by, since a far origin leaves too few digits to step past a face of a small mesh.
    const float skipped = std::max((box.center() - ray.origin).dot(ray.direction) - size, 0.0F);
    const Vec3 origin = ray.origin + skipped * ray.direction;
    float gone = 0;
    for (int count = 0; count < most; ++count) {
        const auto hit = cast_ray(topology, positions, {origin + gone * ray.direction, ray.direction});
        if (!hit) {
            return;
        }
        const auto face = topology.face(hit->point.face);
        const Vec3 normal =
            (positions[face[2]] - positions[face[0]]).cross(positions[face.back()] - positions[face[1]]);
        crossings.push_back({skipped + gone + hit->distance, normal.dot(ray.direction) < 0});
        gone += hit->distance + 1e-4F * size;
    }
}

}  // namespace

PosedSkin::PosedSkin(const Object& object, const Frame& frame) : figure_(figure_of(object)) {
    for (const Drawable& drawable : frame.drawables) {
        if (drawable.object == object.id && (deformed_.empty() || object.as<BodyPart>() == nullptr)) {
            world_from_model_ = drawable.world_from_model;
            deformed_.push_back(drawable.deformation);
            positions_.push_back(drawable.world_positions());
            normals_.push_back(vertex_normals(*drawable.surface.mesh.topology, positions_.back()));
        }
    }
    figure_.surfaces.resize(deformed_.size());
    for (const Joint& joint : figure_.skeleton->joints) {
        locks_.push_back(std::ranges::count(object.as<RiggedPart>()->locked, joint.name) > 0);
    }
}

std::optional<SkinHit> PosedSkin::hit(const Ray& ray) const {
    std::optional<SkinHit> first;
    float least = std::numeric_limits<float>::infinity();
    for (int s = 0; s < std::ssize(positions_); ++s) {
        const Surface& surface = figure_.surfaces[s];
        const Topology& topology = *surface.mesh.topology;
        const auto met = cast_ray(topology, positions_[s], ray);
        if (!met || met->distance >= least) {
            continue;
        }
        least = met->distance;
        const Vec3 position = ray.origin + least * ray.direction;
        const Index vertex = nearest_corner(topology, met->point);
        Vec3 normal = Vec3::Zero();
        for (const Index corner : topology.face(met->point.face)) {
            normal += normals_[s][corner] / ((positions_[s][corner] - position).norm() + 1e-6F);
        }
        first = SkinHit{position,
                        normal.normalized(),
                        {s, vertex},
                        positions_[s][vertex],
                        surface.weights ? (*surface.weights)[vertex].joints[0] : -1};
    }
    return first;
}

std::optional<Vec3> PosedSkin::middle(const Ray& ray) const {
    std::vector<Crossing> crossings;
    for (std::size_t s = 0; s < positions_.size(); ++s) {
        add_crossings(*figure_.surfaces[s].mesh.topology, positions_[s], ray, crossings);
    }
    if (crossings.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(crossings, {}, &Crossing::distance);
    // The first face says which way is in, since meshes also come inside out.
    int depth = 0;
    float exit = crossings.front().distance;
    for (const Crossing& crossing : crossings) {
        const bool enters = crossing.inwards == crossings.front().inwards;
        exit = enters ? exit : crossing.distance;
        if (depth += enters ? 1 : -1; depth == 0) {
            break;
        }
    }
    return ray.origin + ray.direction * (crossings.front().distance + exit) / 2;
}

Reach PosedSkin::reach(SkinVertex at) const {
    Reach reach = reach_of(figure_, deformed_, at, locks_);
    const auto place = [this](std::vector<Vec3>& points) {
        for (Vec3& point : points) {
            point = world_from_model_ * point;
        }
    };
    place(reach.corners);
    std::ranges::for_each(reach.edges, place);
    return reach;
}

}  // namespace toile
