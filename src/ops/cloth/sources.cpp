#include "cloth/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bodies.h"
#include "lookup.h"
#include "placing.h"
#include "scans.h"
#include "toile/core/text.h"
#include "toile/io/mesh_file.h"
#include "toile/scene/body_part.h"
#include "toile/scene/garment_part.h"

namespace toile {

Mesh MeshSource::joined() const {
    const bool has_uvs = std::ranges::none_of(
        drawables, [](const Drawable& drawable) { return drawable.surface.mesh.topology->corner_uvs.empty(); });
    Topology whole;
    std::vector<Vec3> positions;
    for (const Drawable& drawable : drawables) {
        const Topology& topology = *drawable.surface.mesh.topology;
        std::ranges::transform(std::span(topology.face_starts).subspan(1), std::back_inserter(whole.face_starts),
                               [first = whole.face_starts.back()](Index start) { return first + start; });
        std::ranges::transform(topology.corner_vertices, std::back_inserter(whole.corner_vertices),
                               [&](Index vertex) { return whole.vertex_count + vertex; });
        if (has_uvs) {
            std::ranges::copy(topology.corner_uvs, std::back_inserter(whole.corner_uvs));
        }
        std::ranges::copy(drawable.world_positions(), std::back_inserter(positions));
        whole.vertex_count += topology.vertex_count;
    }
    if (whole.face_count() == 0) {
        throw Error(fmt::format("'{}' has no faces to make cloth of", place.name));
    }
    return {std::make_shared<const Topology>(std::move(whole)), ChunkedArray<Vec3>(positions)};
}

MeshSource source_in_file(Work& work, const std::string& file, const BvhOptions& reading) {
    MeshSource source{.place = {.name = valid_utf8(std::filesystem::path(file).stem().string())}};
    if (is_gltf(file)) {
        const AssetFigure read = read_figure(work, file, reading);
        const auto moved = deformations(read.figure, rest_pose(*read.figure.skeleton), read.morphs);
        for (std::size_t s = 0; s < moved.size(); ++s) {
            source.drawables.push_back({.surface = read.figure.surfaces[s], .deformation = moved[s]});
        }
        return source;
    }
    if (!is_mesh_file(file)) {
        throw Error("cloth is made of an .obj, .ply, .stl, .gltf or .glb file", file);
    }
    MeshFile read = read_mesh(file, {reading.up, reading.units});
    add_lines(file, read.notes, work.report.notes);
    add_lines(file, read.warnings, work.report.warnings);
    for (Surface& surface : read.surfaces) {
        source.drawables.push_back({.surface = std::move(surface)});
    }
    source.lines = std::move(read.lines);
    return source;
}

MeshSource source_in_scene(Work& work, const Value& object, std::optional<double> time) {
    solve_stale(work);
    const Object original = object_for(work.scene, object);
    if (original.as<ClothPart>()) {
        throw Error(fmt::format("'{}' is cloth already", original.name));
    }
    Frame frame;
    original.part->evaluate({work.scene, original, time, Affine::Identity()}, frame);
    if (original.as<GarmentPart>()) {
        if (const auto mesh = garment_mesh(work.scene, original, time)) {
            return {.place = {.name = original.name}, .drawables = {*mesh}};
        }
    }
    frame.drawables.resize(original.as<BodyPart>() ? 1 : frame.drawables.size());
    MeshSource source{.place = {.name = original.name, .parent = original.parent, .transform = original.transform},
                      .drawables = std::move(frame.drawables)};
    if (original.kind() == "prop" || (original.as<RiggedPart>() && figure_of(original).bind_pose.empty())) {
        remove_in_place(work.scene, original.id);
    }
    return source;
}

}  // namespace toile
