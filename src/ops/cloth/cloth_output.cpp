#include "cloth/cloth_output.h"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "garment/garment_output.h"
#include "toile/cloth/sheet.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

/// Each frame has a weight for every other, so that the file grows with the square of their number.
constexpr int max_gltf_frames = 2401;

double area_of(std::span<const Vec2> corners) {
    double area = 0;
    for (std::size_t k = 0; k < corners.size(); k += 3) {
        const Vec2 a = corners[k + 1] - corners[k];
        const Vec2 b = corners[k + 2] - corners[k];
        area += std::abs(a.x() * b.y() - a.y() * b.x()) / 2;
    }
    return area;
}

/// Three points for each triangle, in metres.
std::vector<Vec2> unrolled(const Cloth& cloth) {
    std::vector<Vec2> flat;
    for (const ClothTriangle& triangle : cloth.triangles) {
        flat.insert(flat.end(), triangle.flat.begin(), triangle.flat.end());
    }
    std::vector<Vec2> layout = flat_layout(cloth);
    const auto metres = static_cast<float>(std::sqrt(area_of(flat) / area_of(layout)));
    for (Vec2& uv : layout) {
        uv *= metres;
    }
    return layout;
}

std::vector<Surface> surfaces_at(const Scene& scene, const Object& cloth, std::optional<double> time) {
    if (cloth.as<GarmentPart>()) {
        return posed_surfaces(scene, cloth, time);
    }
    Frame frame;
    cloth.part->evaluate({scene, cloth, std::nullopt, Affine::Identity()}, frame);
    frame.drawables[0].surface.mesh.positions.assign(cloth_positions(scene, cloth, time));
    return {frame.drawables[0].surface};
}

/// The vertices that no face has stay where they are.
Morph morph_between(std::string name, const Mesh& still, const Mesh& moved) {
    std::vector<Vec3> offsets(still.positions.size(), Vec3::Zero());
    for (const Index v : still.topology->corner_vertices) {
        offsets[v] = moved.positions[v] - still.positions[v];
    }
    return make_morph(std::move(name), still, offsets);
}

}  // namespace

void lay_cloth_flat(const Scene& scene, Frame& frame) {
    for (Drawable& drawable : frame.drawables) {
        const Object& object = scene.at(drawable.object);
        if (!object.as<ClothPart>() && !object.as<GarmentPart>()) {
            continue;
        }
        auto topology = std::make_shared<Topology>(*drawable.surface.mesh.topology);
        if (const auto* part = object.as<ClothPart>()) {
            topology->corner_uvs = unrolled(cloth_piece(*part, drawable.world_from_model));
        } else if (const Drape drape = *drape_of(scene, object); drape.garment->pattern.pieces.empty()) {
            topology->corner_uvs = unrolled(cloth_of(drape));
        } else {
            topology->corner_uvs = pieces_in_a_row(*drape.garment);
        }
        drawable.surface.mesh.topology = std::move(topology);
    }
}

AssetFigure cloth_asset(const Scene& scene, const Object& cloth, std::optional<double> time,
                        const std::string& clip_name, const Progress& progress) {
    AssetFigure item{
        .name = cloth.name,
        .figure = {.skeleton = std::make_shared<const Skeleton>(), .surfaces = surfaces_at(scene, cloth, time)}};
    std::vector<Surface>& surfaces = item.figure.surfaces;
    const ClothBake* bake = bake_of(cloth);
    const int count = bake != nullptr ? static_cast<int>(bake->frames.size()) : 0;
    if (count < 2) {
        return item;
    }
    if (count > max_gltf_frames) {
        throw Error(fmt::format("glTF takes at most {} frames of cloth, and '{}' has {}: write a .pc2 file",
                                max_gltf_frames, cloth.name, count));
    }
    Clip clip{
        .name = clip_name, .skeleton = item.figure.skeleton, .frame_time = 1 / bake->frame_rate, .frame_count = count};
    std::vector<float> times(count);
    for (int f = 0; f < count; ++f) {
        times[f] = static_cast<float>(f * clip.frame_time);
    }
    std::vector<Morphs> morphs(surfaces.size());
    for (int f = 0; f < count; ++f) {
        progress.check();
        const std::string name = fmt::format("{} {:04}", cloth.name, f);
        const std::vector<Surface> moved = surfaces_at(scene, cloth, f * clip.frame_time);
        for (std::size_t s = 0; s < surfaces.size(); ++s) {
            morphs[s].push_back(morph_between(name, surfaces[s].mesh, moved[s].mesh));
        }
        Curve<float> weight{.times = times, .values = std::vector<float>(count)};
        weight.values[f] = 1;
        clip.morphs[name] = std::make_shared<const Curve<float>>(std::move(weight));
    }
    for (std::size_t s = 0; s < surfaces.size(); ++s) {
        surfaces[s].morphs = std::make_shared<const Morphs>(std::move(morphs[s]));
    }
    item.clips.push_back(std::move(clip));
    return item;
}

void warn_of_bake(const Scene& scene, std::optional<double> time, Report& report) {
    const BakeStatus status = bake_status(scene);
    if (scene.all<ClothPart>().empty() && status.frames == 0) {
        return;
    }
    const double end = (status.frames - 1) / scene.settings.frame_rate;
    if (status.stale) {
        report.warnings.emplace_back("the scene has changed since its cloth was baked: simulate it again");
    } else if (time && status.frames == 0 && time != cloth_surroundings(scene).placed_at) {
        report.warnings.emplace_back("the cloth is not baked, so it stays as it starts");
    } else if (time && status.frames > 0 && *time > end + 1e-3 && duration(scene) > end + 1e-3) {
        report.warnings.push_back(
            fmt::format("the cloth is baked up to {:.2f} s, and {} after that", end,
                        scene.all<ClothPart>().empty() ? "only follows the skin" : "holds still"));
    }
}

}  // namespace toile
