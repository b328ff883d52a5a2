#include "cloth/holds.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "cloth/bulges.h"
#include "garment/wearing.h"
#include "toile/garment/yielding.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/mesh/weld.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

std::optional<Figure> dressed_figure(const Scene& scene, ObjectId id) {
    const auto soft = [](const Object* garment) { return is_soft(*garment); };
    return std::ranges::any_of(garments_on(scene, id), soft) ? std::optional(figure_of(scene.at(id))) : std::nullopt;
}

/// Drawables, one after the other. A garment was draped on the faces themselves, and has no room for a lift.
std::vector<Vec3> all_positions(std::span<const Drawable* const> drawables, const std::optional<Figure>& dressed) {
    std::vector<Vec3> positions;
    for (const Drawable* drawable : drawables) {
        Drawable solid = *drawable;
        if (dressed) {
            solid.surface.mesh.positions = yielded_skin(*dressed, solid.deformation);
        }
        std::vector<Vec3> more = solid.world_positions();
        if (solid.surface.smooth && !dressed) {
            move_by_bulges(*drawable->surface.mesh.topology, more, 1);
        }
        positions.insert(positions.end(), more.begin(), more.end());
    }
    return positions;
}

std::vector<Triangle> all_triangles(std::span<const Drawable* const> drawables) {
    std::vector<Triangle> triangles;
    Index first = 0;
    for (const Drawable* drawable : drawables) {
        const Topology& topology = *drawable->surface.mesh.topology;
        for (const auto& [a, b, c] : triangulate(topology)) {
            triangles.push_back({first + a, first + b, first + c});
        }
        first += topology.vertex_count;
    }
    return triangles;
}

/// What takes the space about one vertex of a surface from the bind pose to the world.
Affine world_from_bind(std::span<const Drawable* const> drawables, Index vertex) {
    std::size_t at = 0;
    for (; vertex >= drawables[at]->surface.mesh.positions.size(); ++at) {
        vertex -= static_cast<Index>(drawables[at]->surface.mesh.positions.size());
    }
    const Drawable& drawable = *drawables[at];
    return drawable.world_from_model * vertex_matrix(drawable.surface, drawable.deformation, vertex) *
           Eigen::Translation3f(vertex_offset(drawable.deformation, vertex));
}

/// A point that moves as the three corners of a triangle of skin would move it.
struct SkinTie {
    Triangle corners{};
    Vec3 shares = Vec3::Zero();
    std::array<Vec3, 3> in_bind;
};

PointsInTime on_skin(const Scene& scene, ObjectId id, std::span<const Vec3> points,
                     const std::shared_ptr<Playback>& playback) {
    const auto drawables = solid_drawables(scene, playback->placed(), id);
    const std::vector<Triangle> triangles = all_triangles(drawables);
    const TriangleTree tree(all_positions(drawables, dressed_figure(scene, id)), triangles);
    std::vector<SkinTie> ties(points.size());
    for (std::size_t p = 0; p < points.size(); ++p) {
        const TrianglePoint nearest = tree.nearest(points[p]).value_or(TrianglePoint{.shares = Vec3::UnitX()});
        ties[p] = {.corners = triangles[nearest.triangle], .shares = nearest.shares};
        for (int k = 0; k < 3; ++k) {
            ties[p].in_bind[k] = world_from_bind(drawables, ties[p].corners[k]).inverse() * points[p];
        }
    }
    return [scene, id, playback, ties = std::move(ties)](double time) {
        const auto moved = solid_drawables(scene, playback->at(time), id);
        std::vector<Vec3> places(ties.size(), Vec3::Zero());
        for (std::size_t p = 0; p < ties.size(); ++p) {
            for (int k = 0; k < 3; ++k) {
                places[p] += ties[p].shares[k] * (world_from_bind(moved, ties[p].corners[k]) * ties[p].in_bind[k]);
            }
        }
        return places;
    };
}

/// The object's own frame where it has no such joint, as after a step down to a lower H-Anim level.
Affine frame_of(const Frame& frame, ObjectId id, const std::string& joint) {
    const auto posed = std::ranges::find(frame.skeletons, id, &PosedSkeleton::object);
    if (posed != frame.skeletons.end() && !joint.empty()) {
        if (const auto index = posed->skeleton->find_joint(joint)) {
            return posed->world_from_joint[*index];
        }
    }
    const auto drawable = std::ranges::find(frame.drawables, id, &Drawable::object);
    return drawable == frame.drawables.end() ? Affine::Identity() : drawable->world_from_model;
}

PointsInTime in_frame(ObjectId id, const std::string& joint, std::vector<Vec3> points,
                      const std::shared_ptr<Playback>& playback) {
    const Affine frame_from_world = frame_of(playback->placed(), id, joint).inverse();
    return [=, points = std::move(points)](double time) {
        const Affine motion = frame_of(playback->at(time), id, joint) * frame_from_world;
        std::vector<Vec3> places(points.size());
        std::ranges::transform(points, places.begin(), [&](const Vec3& point) -> Vec3 { return motion * point; });
        return places;
    };
}

}  // namespace

Collider collider_of(const Scene& scene, ObjectId id, const std::shared_ptr<Playback>& playback) {
    const auto drawables = solid_drawables(scene, playback->placed(), id);
    const std::optional<Figure> dressed = dressed_figure(scene, id);
    std::vector<Vec3> joined = all_positions(drawables, dressed);
    const std::vector<Index> place_of = weld(joined);
    std::vector<Index> sources(joined.size());
    for (Index v = 0; v < place_of.size(); ++v) {
        sources[place_of[v]] = v;
    }
    Collider collider;
    for (const auto& [a, b, c] : all_triangles(drawables)) {
        if (place_of[a] != place_of[b] && place_of[b] != place_of[c] && place_of[c] != place_of[a]) {
            collider.triangles.push_back({place_of[a], place_of[b], place_of[c]});
        }
    }
    if (!playback->moves(id)) {
        collider.positions = std::move(joined);
        return collider;
    }
    collider.motion = [scene, id, playback, dressed, sources = std::move(sources)](double time) {
        const std::vector<Vec3> all = all_positions(solid_drawables(scene, playback->at(time), id), dressed);
        std::vector<Vec3> positions(sources.size());
        std::ranges::transform(sources, positions.begin(), [&](Index v) { return all[v]; });
        return positions;
    };
    return collider;
}

Pins pins_of(const Scene& scene, const ClothPin& pin, const ClothSpan& span, std::span<const Vec3> placed,
             const std::shared_ptr<Playback>& playback) {
    Pins pins;
    std::vector<Vec3> points;
    for (const Index v : pin.vertices) {
        pins.vertices.push_back(span.first + v);
        points.push_back(placed[span.first + v]);
    }
    const ObjectId holder = scene.find(pin.object) != nullptr ? pin.object : span.object;
    if (playback->moves(holder)) {
        const auto has_faces = [](const Drawable* drawable) {
            return drawable->surface.mesh.topology->face_count() > 0;
        };
        const bool skinned =
            pin.on_skin && std::ranges::any_of(solid_drawables(scene, playback->placed(), holder), has_faces);
        pins.motion = skinned ? on_skin(scene, holder, points, playback)
                              : in_frame(holder, pin.joint, std::move(points), playback);
    }
    return pins;
}

}  // namespace toile
