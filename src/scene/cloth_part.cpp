#include "toile/scene/cloth_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "make_kind.h"

namespace toile {
namespace {

template <class Points>
void check_finite(const Points& points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!points[i].allFinite()) {
            throw Error("a coordinate is not a number");
        }
    }
}

void check_vertices(std::span<const Index> vertices, Index count) {
    if (!vertices.empty() && std::ranges::max(vertices) >= count) {
        throw Error(
            fmt::format("there is no vertex {}: the cloth has {}, counted from 0", std::ranges::max(vertices), count));
    }
}

}  // namespace

void ClothCut::validate() const {
    const Topology& topology = *mesh.topology;
    if (topology.face_count() == 0 || topology.triangle_count() != topology.face_count() ||
        flat.size() != topology.corner_vertices.size()) {
        throw Error("cloth is made of triangles, each with a flat shape");
    }
    check_finite(flat);
}

void ClothBake::validate() const {
    if (frames.empty() || frames.size() > max_frames) {
        throw Error(fmt::format("a bake has from 1 to {} frames", max_frames));
    }
    for (const ChunkedArray<Vec3>& frame : frames) {
        if (frame.size() != velocities.size()) {
            throw Error("the frames of a bake differ in size");
        }
        check_finite(frame);
    }
    check_finite(velocities);
}

ChunkedArray<Vec3> ClothBake::at(double time) const {
    const double place = std::clamp(time * frame_rate, 0.0, static_cast<double>(frames.size() - 1));
    if (const double nearest = std::round(place); std::abs(place - nearest) < 1e-4) {
        return frames[static_cast<std::size_t>(nearest)];
    }
    const auto before = static_cast<std::size_t>(place);
    const auto share = static_cast<float>(place - std::floor(place));
    std::vector<Vec3> between = frames[before].to_vector();
    for (std::size_t v = 0; v < between.size(); ++v) {
        between[v] += share * (frames[before + 1][v] - between[v]);
    }
    return ChunkedArray<Vec3>(between);
}

void ClothPart::validate() const {
    if (!cut) {
        throw Error("a cloth needs its cut");
    }
    if ((!start.empty() && start.size() != vertex_count()) || (bake && bake->velocities.size() != vertex_count())) {
        throw Error("a shape of the cloth has more or fewer vertices than its cut");
    }
    check_finite(start);
    for (const ClothPin& pin : pins) {
        check_vertices(pin.vertices, vertex_count());
    }
    for (const ClothSeam& seam : seams) {
        check_vertices(seam.from, vertex_count());
        if (seam.from.size() != seam.to.size()) {
            throw Error("a seam has as many vertices on one side as on the other");
        }
    }
    for (const ClothBand& band : elastics) {
        check_vertices(band.vertices, vertex_count());
    }
}

ChunkedArray<Vec3> ClothPart::positions(std::optional<double> time) const {
    if (bake && time) {
        return bake->at(*time);
    }
    return start.empty() ? cut->mesh.positions : start;
}

const Kind& ClothPart::kind() const {
    static const Kind cloth = make_kind<ClothPart>("cloth");
    return cloth;
}

void ClothPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    for (ClothPin& pin : pins) {
        pin.object = new_id(pin.object);
    }
    for (ClothSeam& seam : seams) {
        seam.cloth = new_id(seam.cloth);
    }
    std::ranges::transform(world.ignored, world.ignored.begin(), new_id);
}

void ClothPart::check(const Scene& scene) const {
    for (const ClothSeam& seam : seams) {
        if (const Object* other = scene.find(seam.cloth)) {
            if (!other->as<ClothPart>()) {
                throw Error(fmt::format("'{}' is not cloth, so nothing can be sewn to it", other->name));
            }
            check_vertices(seam.to, other->as<ClothPart>()->vertex_count());
        }
    }
}

double ClothPart::duration(const Scene& /*scene*/) const {
    return bake ? bake->duration() : 0;
}

void ClothPart::evaluate(const Placement& placement, Frame& frame) const {
    Surface surface{.name = "cloth",
                    .mesh = {cut->mesh.topology, positions(placement.time)},
                    .material = material.value_or(
                        Material{.name = fabric.name, .colour = linear_from_srgb(fabric.colour), .roughness = 0.9F})};
    surface.material.two_sided = true;
    frame.drawables.push_back({placement.object.id, std::move(surface), placement.world_from_object});
}

}  // namespace toile
