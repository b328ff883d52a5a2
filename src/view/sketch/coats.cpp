#include "sketch/coats.h"

#include <cmath>

#include "toile/sketch/shapes.h"
#include "toile/sketch/shown.h"

namespace toile::gl {
namespace {

bool has_volume(const Affine& frame) {
    return frame.matrix().allFinite() && std::isnormal(frame.linear().determinant());
}

/// About the point of the plane that is nearest to the camera's target, and as large as that is far away.
Coat grid_of(Coat coat, const Lens& lens) {
    Vec3 centre = coat.world_from_coat.inverse() * lens.camera.target;
    centre.z() = 0;
    const float scale = coat.scale();
    const float distance = std::max((coat.world_from_coat * centre - lens.camera.eye).norm(), lens.camera.distance());
    const float radius = std::max(0.9F, 3 * std::tan(lens.camera.field_of_view / 2)) * distance / scale;
    const float pixel = lens.pixel_ratio * lens.pixel_span.dot(Vec2(1, distance)) / scale;
    coat.of = Coat::Of::grid;
    coat.opacity = 1;
    coat.colour = {0.4F, 0.52F, 0.72F, 0.3F};
    coat.grid = {centre.x(), centre.y(), 1 / radius, std::pow(10.0F, std::ceil(std::log10(4 * pixel)))};
    coat.extent = {centre - Vec3(radius, radius, 0), centre + Vec3(radius, radius, 0)};
    return coat;
}

/// A coat for each canvas that cuts it. A plane is cut as far as its grid reaches.
void add_cut_lines(const Coat& ruled, std::span<const PlacedCanvas> canvases, const Lens& lens,
                   std::vector<Coat>& coats) {
    Coat coat =
        ruled.facets ? Coat{.object = ruled.object, .world_from_coat = ruled.world_from_coat} : grid_of(ruled, lens);
    const sketch::Support support =
        ruled.facets ? sketch::Support{coat.world_from_coat, ruled.posed->source}
                     : sketch::Support{coat.world_from_coat * Eigen::Translation3f(coat.extent.center())};
    const Vec2 size = ruled.facets ? Vec2::Ones() : Vec2(coat.extent.sizes().head<2>());
    const Affine coat_from_world = coat.world_from_coat.inverse();
    coat.of = Coat::Of::cut_lines;
    coat.colour = {0.25F, 0.52F, 0.9F, 0.6F};
    for (const PlacedCanvas& other : canvases) {
        if (other.object == ruled.object || other.object == reference_canvas || !has_volume(other.world_from_canvas)) {
            continue;
        }
        const sketch::Shown& shown = *other.shown;
        const auto billboard = shown.posed ? sketch::Billboard::none : shown.look.billboard;
        const sketch::Support cutter{sketch::turned_to_eye(other.world_from_canvas, billboard, lens.camera),
                                     shown.posed};
        coat.ends.clear();
        for (const auto& line : sketch::cut_lines(support, size, cutter, shown.look.size)) {
            for (const Vec3& end : line) {
                coat.ends.emplace_back((coat_from_world * end).cwiseProduct(Vec3(1, 1, ruled.facets ? 1 : 0)));
            }
        }
        if (!coat.ends.empty()) {
            coats.emplace_back(coat).extent = bounds(coat.ends);
        }
    }
}

}  // namespace

Box Coat::box(bool flat) const {
    if (of != Of::strokes) {
        return flat == (!facets && of != Of::cut_lines) ? extent : Box();
    }
    Box all;
    for (const auto& chunk : chunks) {
        all.extend(chunk->bounds(flat));
    }
    return facets && !all.isEmpty() ? posed->box : all;
}

std::vector<Coat> CoatMaker::coats_of(std::span<const PlacedCanvas> canvases, const Lens& lens, ObjectId ruled,
                                      UploadCounts& uploads) {
    std::vector<Coat> coats;
    std::vector<StrokeCache::Wanted> wanted;
    for (const PlacedCanvas& placed : canvases) {
        if (!has_volume(placed.world_from_canvas)) {
            continue;
        }
        const sketch::Shown& shown = *placed.shown;
        sketch::SeenCanvas seen = sketch::seen_by(shown, placed.world_from_canvas, lens.camera);
        Coat bare{.object = placed.object,
                  .world_from_coat = seen.world_from_canvas,
                  .opacity = seen.opacity,
                  .one_sided = shown.look.one_sided,
                  .on_skin = shown.on_skin};
        lay_on(bare, shown.rest, shown.posed, uploads);
        const bool is_ruled = ruled != 0 && placed.object == ruled;
        if (shown.look.paper.w() > 0) {
            coats.push_back(sheet_of(bare, shown, uploads));
        }
        if (is_ruled && !bare.facets) {
            coats.push_back(grid_of(bare, lens));
        }
        if (is_ruled) {
            add_cut_lines(bare, canvases, lens, coats);
        }

        for (const auto& texture : shown.textures) {
            bare.brushes.push_back(
                brushes_.get(texture.get(), [&] { return std::make_shared<BrushMask>(texture, uploads); }));
        }
        if (seen.layers.empty()) {
            coats.push_back(bare);
        }
        for (const sketch::SeenLayer& layer : seen.layers) {
            Coat& coat = coats.emplace_back(bare);
            coat.layer = static_cast<int>(&layer - seen.layers.data());
            coat.world_from_coat = layer.world_from_layer;
            coat.opacity = layer.opacity;
            coat.colour = layer.tint ? Vec4(layer.tint->homogeneous()) : Vec4::Zero();
            coat.chunks.resize(layer.strokes.chunks.size());
            const auto sight = std::make_shared<const Sight>(
                lens.sight_of(lens.whole(), lens.clip_from(coat.world_from_coat), coat.scale()));
            for (const auto& chunk : layer.strokes.chunks) {
                wanted.push_back({chunk, shown.rest, sight});
            }
        }
    }
    // All at once, so that their triangles are made side by side.
    const auto chunks = strokes_.get(wanted, uploads);
    auto next = chunks.begin();
    for (Coat& coat : coats) {
        std::ranges::generate(coat.chunks, [&] { return *next++; });
    }
    return coats;
}

void CoatMaker::lay_on(Coat& coat, const std::shared_ptr<const sketch::Facets>& rest,
                       const std::shared_ptr<const sketch::Facets>& posed, UploadCounts& uploads) {
    const auto places_of = [&](const std::shared_ptr<const sketch::Facets>& facets) {
        return places_.get(facets.get(), [&] { return std::make_shared<FacetPlaces>(facets, uploads); });
    };
    if (!rest) {
        coat.facets = nullptr;
        coat.rest = coat.posed = nullptr;
        return;
    }
    coat.facets = corners_.get(rest.get(), [&] { return std::make_shared<FacetCorners>(rest, uploads); });
    coat.rest = places_of(rest);
    coat.posed = places_of(posed ? posed : rest);
}

Coat CoatMaker::sheet_of(Coat coat, const sketch::Shown& shown, UploadCounts& uploads) {
    const Vec3 corner(shown.look.size.x() / 2, shown.look.size.y() / 2, 0);
    coat.of = Coat::Of::sheet;
    coat.colour = shown.look.paper;
    coat.extent = coat.facets ? coat.posed->box : Box(-corner, corner);
    coat.picture = shown.look.texture ? pictures_.of(shown.look.texture, uploads) : nullptr;
    if (coat.facets) {
        const auto& facets = coat.rest->source;
        const Topology* topology = shown.mesh.topology.get();
        coat.sheet = sheets_.get({facets.get(), topology},
                                 [&] { return std::make_shared<FacetSheet>(facets, topology, uploads); });
    }
    return coat;
}

Coat CoatMaker::opaque_sheet(const Coat& on, UploadCounts& uploads) {
    return sheet_of({.world_from_coat = on.world_from_coat, .facets = on.facets, .rest = on.rest, .posed = on.posed},
                    {.look = {.paper = Vec4::Ones()}}, uploads);
}

std::size_t CoatMaker::sweep(std::size_t spare) {
    return strokes_.sweep(spare) + pictures_.sweep() + brushes_.sweep() + places_.sweep() + corners_.sweep() +
           sheets_.sweep();
}

}  // namespace toile::gl
