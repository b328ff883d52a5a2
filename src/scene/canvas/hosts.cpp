#include "canvas/hosts.h"

#include <fmt/format.h>

#include <deque>
#include <mutex>

#include "cloth/playback.h"
#include "garment/memo.h"
#include "toile/core/weak_cache.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// A garment that plays live is shown twice for each picture, and an export may run beside the window.
constexpr std::size_t kept_poses = 4;

/// What a frame shows of a host. Each of a garment's drawables has all of its vertices, and some of its triangles.
std::vector<Drawable> drawables_of(const Scene& scene, const Frame& frame, const Object& host) {
    std::vector<Drawable> drawables;
    for (const Drawable* drawable : solid_drawables(scene, frame, host.id)) {
        drawables.push_back(*drawable);
        if (host.as<GarmentPart>()) {
            drawables.back().surface.mesh.topology = looks_of(host)->topology;
            break;
        }
    }
    return drawables;
}

HostSurface surface_of(const Scene& scene, const Object& host, std::span<const Drawable> drawables) {
    HostSurface surface;
    for (const Drawable& drawable : drawables) {
        const auto first = static_cast<Index>(surface.positions.size());
        std::ranges::copy(drawable.surface.mesh.positions.to_vector(), std::back_inserter(surface.positions));
        for (const auto& [a, b, c] : triangulate(*drawable.surface.mesh.topology)) {
            surface.triangles.push_back({first + a, first + b, first + c});
        }
    }
    // A bake's drawable is not in the bind pose.
    if (const ClothPart* cloth = host.as<ClothPart>()) {
        surface.positions = cloth->positions(std::nullopt).to_vector();
    } else if (const std::optional<Drape> drape = host.as<GarmentPart>() ? drape_of(scene, host) : std::nullopt) {
        surface.positions = drape->positions.to_vector();
        const SewnGarment& sewn = *drape->garment;
        surface.garment = sewn.pattern.pieces.size() == sewn.fabrics.size() ? drape->garment : nullptr;
    }
    return surface;
}

bool has_same_shape(const Drawable& a, const Drawable& b) {
    const auto same_items = [](const auto& x, const auto& y) { return x == y || *x == *y; };
    const auto same_layer = [](const MorphLayer& x, const MorphLayer& y) {
        return x.morphs == y.morphs && x.weights == y.weights;
    };
    const auto same_matrix = [](const Affine& x, const Affine& y) { return x.matrix() == y.matrix(); };
    const Deformation& first = a.deformation;
    const Deformation& second = b.deformation;
    return a.surface.mesh.topology == b.surface.mesh.topology && a.surface.weights == b.surface.weights &&
           !first.palette == !second.palette && !first.duals == !second.duals &&
           (!first.palette || std::ranges::equal(*first.palette, *second.palette, same_matrix)) &&
           std::ranges::equal(first.layers, second.layers, same_layer) &&
           std::ranges::equal(a.surface.dual_mask.chunks(), b.surface.dual_mask.chunks(), same_items) &&
           std::ranges::equal(a.surface.mesh.positions.chunks(), b.surface.mesh.positions.chunks(), same_items);
}

/// The last poses of one canvas's mesh.
class Follower {
public:
    std::shared_ptr<const sketch::Facets> posed(const Scene& scene, const CanvasPart& canvas,
                                                std::vector<Drawable> drawables) {
        {
            const std::scoped_lock lock(mutex_);
            const auto known = std::ranges::find_if(poses_, [&](const Known& pose) {
                return std::ranges::equal(pose.drawables, drawables, has_same_shape);
            });
            if (known != poses_.end()) {
                std::rotate(poses_.begin(), known, known + 1);
                return poses_.front().facets;
            }
        }
        auto facets =
            std::make_shared<const sketch::Facets>(rest_facets(canvas)->moved(positions(scene, canvas, drawables)));
        const std::scoped_lock lock(mutex_);
        poses_.push_front({std::move(drawables), facets});
        poses_.resize(std::min(poses_.size(), kept_poses));
        return facets;
    }

private:
    struct Known {
        std::vector<Drawable> drawables;
        std::shared_ptr<const sketch::Facets> facets;
    };

    std::vector<Vec3> positions(const Scene& scene, const CanvasPart& canvas, std::span<const Drawable> drawables) {
        std::vector<Vec3> moved;
        Sources sources{canvas.pattern};
        for (const Drawable& drawable : drawables) {
            std::ranges::copy(deformed_positions(drawable.surface, drawable.deformation), std::back_inserter(moved));
            sources.push_back(drawable.surface.mesh.topology);
        }
        const auto ties = ties_.get(sources, [&] {
            return std::make_shared<const HostTies>(
                ties_to(surface_of(scene, scene.at(canvas.host), drawables), canvas));
        });
        return ties->positions_on(std::move(moved), *rest_facets(canvas));
    }

    std::mutex mutex_;
    std::deque<Known> poses_;
    Remembered<std::shared_ptr<const HostTies>> ties_;
};

bool has_faces(std::span<const Drawable> drawables) {
    return std::ranges::any_of(drawables,
                               [](const Drawable& one) { return one.surface.mesh.topology->face_count() > 0; });
}

/// For the triangles of all the drawables.
std::vector<Vec2> corner_uvs_of(std::span<const Drawable> drawables) {
    std::vector<Vec2> uvs;
    for (const Drawable& drawable : drawables) {
        const Topology& topology = *drawable.surface.mesh.topology;
        const auto uv = [&](Index corner) {
            return topology.corner_uvs.empty() ? Vec2::Zero() : topology.corner_uvs[corner];
        };
        for (Index face = 0; face < topology.face_count(); ++face) {
            for (Index corner = topology.face_starts[face] + 2; corner < topology.face_starts[face + 1]; ++corner) {
                uvs.insert(uvs.end(), {uv(topology.face_starts[face]), uv(corner - 1), uv(corner)});
            }
        }
    }
    return uvs;
}

}  // namespace

void check_host(const Object& host) {
    if (!host.as<RiggedPart>() && !host.as<GarmentPart>() && !host.as<ClothPart>() && host.kind() != "prop") {
        throw Error(fmt::format("'{}' is a {}: a canvas can lie on a body, a character, a garment, a cloth or a prop",
                                host.name, host.kind()));
    }
}

void CanvasPart::lay_on(const Scene& scene, ObjectId object) {
    check_host(scene.at(object));
    Scene shown = scene;
    for (const auto& other : scene.objects()) {
        if (!other->visible) {
            Object visible = *other;
            visible.visible = true;
            shown.replace(std::move(visible));
        }
    }
    const Object& under = shown.at(object);
    const std::vector<Drawable> drawables = drawables_of(shown, toile::evaluate(shown), under);
    if (!has_faces(drawables)) {
        throw Error(fmt::format("'{}' has no surface to draw on yet", under.name));
    }
    const HostSurface surface = surface_of(shown, under, drawables);
    host = object;
    if (surface.garment) {
        cut_into_pieces(surface, *this);
        return;
    }
    Topology topology{.vertex_count = static_cast<Index>(surface.positions.size())};
    std::ranges::for_each(surface.triangles, [&](const Triangle& triangle) { topology.add_face(triangle); });
    topology.corner_uvs = corner_uvs_of(drawables);
    mesh = std::make_shared<const Mesh>(std::make_shared<const Topology>(std::move(topology)),
                                        ChunkedArray<Vec3>(surface.positions));
    pattern = nullptr;
}

void follow_hosts(const Scene& scene, Frame& frame) {
    static WeakCache<Mesh, std::shared_ptr<Follower>> followers;
    for (PlacedCanvas& placed : frame.canvases) {
        const Object* object = placed.shown->on_skin ? scene.find(placed.object) : nullptr;
        const CanvasPart* canvas = object != nullptr ? object->as<CanvasPart>() : nullptr;
        if (canvas == nullptr || canvas->host == 0) {
            continue;
        }
        std::vector<Drawable> drawables = drawables_of(scene, frame, scene.at(canvas->host));
        if (!has_faces(drawables)) {
            placed.shown = nullptr;
            continue;
        }
        placed.world_from_canvas = drawables.front().world_from_model;
        const auto shown = std::make_shared<sketch::Shown>(*placed.shown);
        const auto follower = followers.get(canvas->mesh, [] { return std::make_shared<Follower>(); });
        shown->posed = follower->posed(scene, *canvas, std::move(drawables));
        placed.shown = shown;
    }
    std::erase_if(frame.canvases, [](const PlacedCanvas& placed) { return !placed.shown; });
}

}  // namespace toile
