#include "toile/scene/canvas_part.h"

#include <cmath>

#include "canvas/hosts.h"
#include "canvas/stroke_sets.h"
#include "make_kind.h"
#include "toile/core/weak_cache.h"

namespace toile {
namespace {

sketch::ShownLayer shown_layer(const sketch::Layer& layer, int frame) {
    sketch::ShownLayer shown{.opacity = layer.opacity};
    if (layer.kind == sketch::LayerKind::views) {
        shown.views = layer.cels;
    } else if (const std::optional<std::size_t> cel = cel_at(layer, frame)) {
        shown.strokes = layer.cels[*cel].strokes;
    }
    return shown;
}

}  // namespace

void PatternPlaces::validate() const {
    if (pieces.size() != places.size() || (!pieces.empty() && std::ranges::max(pieces) >= names.size()) ||
        !std::ranges::all_of(places, [](const Vec2& place) { return (place.array().abs() <= 2).all(); })) {
        throw Error("a canvas's places on a pattern do not match its pieces");
    }
}

void CanvasPart::validate() const {
    if (mesh && mesh->topology->face_count() == 0) {
        throw Error("a canvas cannot be made of a mesh with no faces");
    }
    if (host != 0 && !mesh) {
        throw Error("a canvas that lies on another object needs that one's mesh");
    }
    if (pattern && (!mesh || pattern->places.size() != mesh->positions.size() ||
                    mesh->topology->corner_uvs.size() != 3 * std::size_t{mesh->topology->face_count()})) {
        throw Error("a canvas's places on a pattern do not match its mesh");
    }
    sketch::check_strokes(drawing, mesh ? mesh->topology->triangle_count() : 0);
}

const Kind& CanvasPart::kind() const {
    static const Kind canvas = make_kind<CanvasPart>("canvas");
    return canvas;
}

std::vector<ObjectId> CanvasPart::dependencies() const {
    return host == 0 ? std::vector<ObjectId>{} : std::vector{host};
}

void CanvasPart::check(const Scene& scene) const {
    validate();
    if (host != 0) {
        check_host(scene.at(host));
    }
}

double CanvasPart::duration(const Scene& scene) const {
    int last = 0;
    for (const sketch::Layer& layer : drawing.layers) {
        if (layer.kind == sketch::LayerKind::frames) {
            last = std::max(last, layer.cels.back().frame + std::max(layer.cels.back().hold, 1) - 1);
        }
    }
    return last / scene.settings.frame_rate;
}

void CanvasPart::evaluate(const Placement& placement, Frame& frame) const {
    const auto shown = std::make_shared<sketch::Shown>();
    shown->look = look;
    shown->textures = drawing.textures;
    for (const sketch::Layer& layer : drawing.layers) {
        if (layer.visible) {
            shown->layers.push_back(shown_layer(layer, frame_at(placement.scene, placement.time)));
        }
    }
    if (mesh) {
        shown->mesh = *mesh;
        shown->posed = shown->rest = rest_facets(*this);
        shown->on_skin = host != 0;
    }
    show_sets(sets, *shown);
    frame.canvases.push_back({placement.object.id, shown, placement.world_from_object});
}

const Kind& GroupPart::kind() const {
    static const Kind group = make_kind<GroupPart>("group");
    return group;
}

std::shared_ptr<const sketch::Facets> rest_facets(const CanvasPart& canvas) {
    static WeakCache<Mesh, std::shared_ptr<const sketch::Facets>> facets;
    return canvas.mesh ? facets.get(canvas.mesh, [&] { return std::make_shared<const sketch::Facets>(*canvas.mesh); })
                       : nullptr;
}

int frame_at(const Scene& scene, std::optional<double> time) {
    // As in `last_frame`, a time that was rounded down still falls in its frame.
    return static_cast<int>(std::clamp(std::floor(time.value_or(0) * scene.settings.frame_rate + 0.01), -1.0, 1e9));
}

const PlacedCanvas* find_canvas(const Frame& frame, ObjectId canvas) {
    const auto found = std::ranges::find(frame.canvases, canvas, &PlacedCanvas::object);
    return found == frame.canvases.end() ? nullptr : &*found;
}

sketch::Support support_of(const PlacedCanvas& placed, const Camera& camera, sketch::LayerKind layer) {
    const sketch::Shown& shown = *placed.shown;
    if (shown.posed) {
        return {placed.world_from_canvas, shown.posed};
    }
    const sketch::Billboard turn = layer == sketch::LayerKind::views ? sketch::Billboard::full : shown.look.billboard;
    return {sketch::turned_to_eye(placed.world_from_canvas, turn, camera)};
}

std::optional<std::size_t> cel_at(const sketch::Layer& layer, int frame) {
    if (layer.kind != sketch::LayerKind::frames) {
        return 0;
    }
    const auto later = std::ranges::upper_bound(layer.cels, frame, {}, &sketch::Cel::frame);
    if (later == layer.cels.begin()) {
        return std::nullopt;
    }
    const sketch::Cel& cel = *std::prev(later);
    return cel.hold == 0 || frame < cel.frame + cel.hold ? std::optional<std::size_t>(&cel - layer.cels.data())
                                                         : std::nullopt;
}

}  // namespace toile
