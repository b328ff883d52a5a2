#include "toile/tools/canvas_pick.h"

#include <ranges>

#include "toile/core/weak_cache.h"
#include "toile/sketch/editing.h"
#include "toile/sketch/shown.h"

namespace toile {
namespace {

/// What is fainter than this is looked through.
constexpr float least_opacity = 0.1F;

Box box_of(const sketch::Chunk& chunk) {
    Box box;
    float widest = 0;
    for (const sketch::Point& point : chunk.points) {
        box.extend(point.spot.at);
        widest = std::max(widest, point.width);
    }
    return {box.min() - Vec3::Constant(widest / 2), box.max() + Vec3::Constant(widest / 2)};
}

/// Of a chunk on a plane.
Box kept_box_of(const std::shared_ptr<const sketch::Chunk>& chunk) {
    static WeakCache<sketch::Chunk, Box> boxes;
    return boxes.get(chunk, [&] { return box_of(*chunk); });
}

bool may_show_at(const Box& box, const Mat4& clip_from_canvas, const Pointer& pointer, float reach) {
    Eigen::AlignedBox2f covered;
    int behind = 0;
    for (int k = 0; k < 8; ++k) {
        const Vec4 clip = clip_from_canvas * box.corner(static_cast<Box::CornerType>(k)).homogeneous();
        behind += clip.w() > 0 ? 0 : 1;
        covered.extend(Vec2(1 + clip.x() / clip.w(), 1 - clip.y() / clip.w()));
    }
    const Vec2 half = Vec2(pointer.view.size.width, pointer.view.size.height) / 2;
    covered = {covered.min().cwiseProduct(half), covered.max().cwiseProduct(half)};
    return behind > 0 ? behind < 8 : covered.exteriorDistance(pointer.pixel) <= reach;
}

sketch::StrokeList chunks_near(const sketch::SeenLayer& layer, const Pointer& pointer, float reach) {
    const Camera& camera = pointer.view.camera;
    const Mat4 clip_from_canvas = clip_from_view(camera, pointer.view.size.aspect(), 1, 2) *
                                  (camera.world_from_view().inverse() * layer.world_from_layer).matrix();
    sketch::StrokeList near;
    std::ranges::copy_if(layer.strokes.chunks, std::back_inserter(near.chunks), [&](const auto& chunk) {
        return may_show_at(kept_box_of(chunk), clip_from_canvas, pointer, reach);
    });
    return near;
}

/// A line may have left its plane, or lie on facets that the pointer just misses.
Vec3 place_on(const sketch::StrokeView& stroke, const sketch::Support& support, const Pointer& pointer) {
    const auto spot = sketch::spot_under(support, pointer.view, pointer.pixel);
    const auto is_flat = [](const sketch::Point& point) { return point.spot.at.z() == 0; };
    if (spot && !support.facets && std::ranges::all_of(stroke.points, is_flat)) {
        return support.world_from_canvas * spot->at;
    }
    const auto in_world = [&](const sketch::Point& point) -> Vec3 {
        return support.world_from_canvas * sketch::position_on(support.facets.get(), point.spot);
    };
    const Ray sight = pointer.ray();
    return in_world(std::ranges::min(stroke.points, {}, [&](const sketch::Point& point) {
        return (in_world(point) - sight.origin).cross(sight.direction).squaredNorm();
    }));
}

std::optional<CanvasHit> stroke_under(const PlacedCanvas& placed, const sketch::SeenCanvas& seen,
                                      const Pointer& pointer, float reach) {
    for (const sketch::SeenLayer& layer : std::views::reverse(seen.layers)) {
        if (layer.opacity < least_opacity) {
            continue;
        }
        const sketch::Support support{layer.world_from_layer, placed.shown->posed};
        const sketch::StrokeList near = support.facets ? layer.strokes : chunks_near(layer, pointer, reach);
        if (const sketch::StrokeId id = sketch::stroke_at(near, support, pointer.view, pointer.pixel, reach)) {
            return CanvasHit{placed.object, id, place_on(*near.find(id), support, pointer)};
        }
    }
    return std::nullopt;
}

std::optional<CanvasHit> sheet_under(const PlacedCanvas& placed, const sketch::SeenCanvas& seen,
                                     const Pointer& pointer) {
    const sketch::Shown& shown = *placed.shown;
    const auto spot = sketch::spot_under({seen.world_from_canvas, shown.posed}, pointer.view, pointer.pixel);
    if (!spot || (!shown.posed && (spot->at.head<2>().cwiseAbs() - shown.look.size / 2).maxCoeff() > 0)) {
        return std::nullopt;
    }
    return CanvasHit{placed.object, 0, seen.world_from_canvas * sketch::position_on(shown.posed.get(), *spot)};
}

}  // namespace

std::optional<CanvasHit> pick_canvas(const Frame& frame, const Pointer& pointer, const CanvasSearch& search) {
    constexpr float finger = 0.025F;
    const Camera& camera = pointer.view.camera;
    const auto depth = [&](const Vec3& point) { return (point - camera.eye).dot(camera.forward()); };
    const auto keep_nearer = [&](std::optional<CanvasHit>& best, const std::optional<CanvasHit>& hit) {
        if (hit && (!search.cover || depth(hit->position) < depth(search.cover->position) + finger) &&
            (!best || depth(hit->position) <= depth(best->position))) {
            best = hit;
        }
    };
    std::optional<CanvasHit> solid;
    std::optional<CanvasHit> clear;
    for (const PlacedCanvas& placed : frame.canvases) {
        const sketch::SeenCanvas seen = sketch::seen_by(*placed.shown, placed.world_from_canvas, camera);
        const bool is_paper = seen.opacity * placed.shown->look.paper.w() >= least_opacity;
        if (const auto stroke = stroke_under(placed, seen, pointer, search.reach)) {
            keep_nearer(solid, stroke);
        } else if (is_paper || search.clear_sheets) {
            keep_nearer(is_paper ? solid : clear, sheet_under(placed, seen, pointer));
        }
    }
    return solid ? solid : clear;
}

}  // namespace toile
