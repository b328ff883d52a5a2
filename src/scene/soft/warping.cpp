// What a lattice does to a frame. The straight part goes into the matrices, and costs nothing; only a bulge or a bend
// touches vertices and strokes.

#include <cmath>

#include "toile/scene/lattice_part.h"
#include "toile/sketch/shown.h"

namespace toile {
namespace {

/// The curved part of a warp, in the frame of one thing.
struct Curver {
    const Warp& warp;
    Affine world_from_own;
    Mat3 own_from_world = world_from_own.linear().inverse();

    [[nodiscard]] Vec3 operator()(const Vec3& point) const {
        const Vec3 offset = own_from_world * warp.curved_by(world_from_own * point);
        return offset.allFinite() ? offset : Vec3::Zero();
    }
};

/// As one more morph in the bind pose, so that all else that reads the drawable still finds its skin and its joints.
void curve_surface(const Warp& warp, Drawable& drawable) {
    const Surface& surface = drawable.surface;
    std::vector<Vec3> offsets = surface.mesh.positions.to_vector();
    add_morphs(drawable.deformation.layers, offsets);
    for (Index v = 0; v < offsets.size(); ++v) {
        const Curver curver{warp, drawable.world_from_model * vertex_matrix(surface, drawable.deformation, v)};
        offsets[v] = curver(offsets[v]);
    }
    drawable.deformation.layers.push_back(
        {std::make_shared<const Morphs>(Morphs{make_morph("lattice", surface.mesh, offsets)}), {1}});
}

/// With more points along any stretch that is longer than `longest`, which could not bend.
std::vector<sketch::Point> with_more_points(const sketch::StrokeView& stroke, float longest) {
    std::vector<sketch::Point> points;
    const auto add_between = [&](const sketch::Point& from, const sketch::Point& to) {
        const float parts = std::min(std::ceil((to.spot.at - from.spot.at).norm() / longest), 16.0F);
        for (int part = 1; part < static_cast<int>(parts); ++part) {
            const float share = static_cast<float>(part) / parts;
            points.push_back({.spot = {from.spot.at + share * (to.spot.at - from.spot.at)},
                              .width = std::lerp(from.width, to.width, share),
                              .opacity = std::lerp(from.opacity, to.opacity, share),
                              .time = std::lerp(from.time, to.time, share)});
        }
    };
    sketch::for_each_run(stroke.points, [&](std::span<const sketch::Point> run) {
        for (std::size_t p = 0; p < run.size(); ++p) {
            points.push_back(run[p]);
            if (p + 1 < run.size() || stroke.head.form == sketch::Form::region) {
                add_between(run[p], run[(p + 1) % run.size()]);
            }
        }
    });
    return points.size() > sketch::max_stroke_points ? sketch::Stroke(stroke).points : points;
}

void curve_canvas(const Warp& warp, PlacedCanvas& placed) {
    const Curver curver{warp, placed.world_from_canvas};
    const auto shown = std::make_shared<sketch::Shown>(*placed.shown);
    placed.shown = shown;
    if (shown->posed) {
        std::vector<Vec3> positions(shown->posed->positions().begin(), shown->posed->positions().end());
        std::ranges::for_each(positions, [&](Vec3& position) { position += curver(position); });
        shown->posed = std::make_shared<const sketch::Facets>(shown->posed->moved(std::move(positions)));
        return;
    }
    const float scale = placed.world_from_canvas.linear().leftCols<2>().colwise().norm().maxCoeff();
    const float longest = std::max(warp.squash.height, (warp.squash.high - warp.squash.low).maxCoeff() / 2) / 8 / scale;
    for (sketch::ShownLayer& layer : shown->layers) {
        layer.strokes.rewrite([&](const sketch::StrokeView& stroke) {
            std::vector<sketch::Stroke> curved(1);
            curved.front().head = stroke.head;
            curved.front().points = with_more_points(stroke, longest);
            // Filled areas cannot leave their plane.
            for (sketch::Point& point : curved.front().points) {
                point.spot.at.head<2>() += curver(point.spot.at).head<2>();
            }
            return std::optional(std::move(curved));
        });
    }
}

}  // namespace

void LatticePart::deform(const Placement& placement, Frame& frame) const {
    const std::optional<Warp> warp = warp_at(placement.scene, placement.object, placement.time);
    if (!warp) {
        return;
    }
    const std::set<ObjectId> members = lattice_members(placement.scene, placement.object, placement.time);
    const Affine straight = warp->straight();
    for (Drawable& drawable : frame.drawables) {
        if (members.contains(drawable.object)) {
            if (warp->curving) {
                curve_surface(*warp, drawable);
            }
            drawable.world_from_model = straight * drawable.world_from_model;
        }
    }
    for (PlacedCanvas& placed : frame.canvases) {
        // One that lies on a skin is laid on it afterwards.
        if (members.contains(placed.object) && !placed.shown->on_skin) {
            if (warp->curving) {
                curve_canvas(*warp, placed);
            }
            placed.world_from_canvas = straight * placed.world_from_canvas;
        }
    }
    for (Polyline& line : frame.lines) {
        if (members.contains(line.object)) {
            std::ranges::for_each(line.points, [&](Vec3& point) { point = warp->moved(point); });
        }
    }
}

}  // namespace toile
