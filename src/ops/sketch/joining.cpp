#include "sketch/joining.h"

#include <fmt/format.h>

#include <cmath>

#include "sketch/brushes.h"
#include "sketch/cels.h"
#include "sketch/laying.h"
#include "toile/core/error.h"
#include "toile/scene/evaluate.h"
#include "toile/sketch/shapes.h"

namespace toile {
namespace {

using namespace sketch;

void check_joinable(const Object& plane) {
    const CanvasPart& part = *plane.as<CanvasPart>();
    if (part.mesh) {
        throw Error(fmt::format("'{}' is not flat, and only flat canvases can be joined", plane.name));
    }
    if (part.look.billboard != Billboard::none ||
        std::ranges::count(part.drawing.layers, LayerKind::views, &Layer::kind) > 0) {
        throw Error(fmt::format("'{}' turns to face the eye, so it cannot be joined to others", plane.name));
    }
    for (const Layer& layer : part.drawing.layers) {
        for (const Cel& cel : layer.cels) {
            cel.strokes.for_each([&](const StrokeView& stroke) {
                if (stroke.head.form == Form::region) {
                    throw Error(fmt::format(
                        "'{}' has a filled area, which only a flat canvas can hold: delete it, or keep the canvases "
                        "as a group",
                        plane.name));
                }
            });
        }
    }
}

/// Moves the drawing of one plane onto the facets.
struct Carrier {
    const Drawing& from;
    Drawing& to;
    const Facets& facets;
    const PlacedSheet& sheet;
    std::size_t cut = 0;  ///< how many strokes reached beyond the facets

    [[nodiscard]] Stroke carried(const StrokeView& original) {
        const Affine& change = sheet.world_from_canvas;
        const float scale = std::sqrt(change.linear().col(0).cross(change.linear().col(1)).norm());
        const float reach = 1e-4F * scale * sheet.size.norm();
        Stroke stroke(original);
        for (Point& point : stroke.points) {
            point.spot.at = change * point.spot.at;
            point.width *= scale;
        }
        bool whole = true;
        stroke.points = laid_on(facets, stroke.points, [&](const Vec3& point) {
            const Spot spot = facets.nearest(point);
            const bool lands = (facets.position(spot) - point).norm() <= reach;
            whole = whole && lands;
            return lands ? std::optional(spot) : std::nullopt;
        });
        cut += whole ? 0 : 1;
        Style& style = stroke.head.style;
        style.fade.from = (change.linear() * style.fade.from).normalized();
        carry_texture(style, from.textures, to);
        return stroke;
    }

    [[nodiscard]] std::vector<Stroke> carried(const StrokeList& list) {
        std::vector<Stroke> strokes;
        list.for_each([&](const StrokeView& stroke) { strokes.push_back(carried(stroke)); });
        std::erase_if(strokes, [](const Stroke& stroke) { return stroke.points.empty(); });
        renumber(strokes, to);
        return strokes;
    }

    /// Still layers that are alike become one, where that keeps their order.
    void carry_layers(float opacity, bool visible) {
        std::ptrdiff_t lowest_free = 0;
        for (const Layer& original : from.layers) {
            Layer layer = original;
            layer.opacity *= opacity;
            layer.visible = layer.visible && visible;
            auto same = std::find_if(to.layers.begin() + lowest_free, to.layers.end(), [&](const Layer& other) {
                return layer.kind == LayerKind::still && other.kind == LayerKind::still && other.name == layer.name &&
                       other.opacity == layer.opacity && other.visible == layer.visible && other.locked == layer.locked;
            });
            if (same == to.layers.end()) {
                for (Cel& cel : layer.cels) {
                    cel.strokes = {};
                }
                same = to.layers.insert(same, std::move(layer));
            }
            for (std::size_t cel = 0; cel < original.cels.size(); ++cel) {
                same->cels[cel].strokes.append(carried(original.cels[cel].strokes));
            }
            lowest_free = same - to.layers.begin() + 1;
        }
        to.drawn_until = std::max(to.drawn_until, from.drawn_until);
    }
};

}  // namespace

Object joined_canvas(const Scene& scene, std::span<const ObjectId> planes, std::optional<double> time, Report& report) {
    if (planes.size() < 2 || planes.size() > max_joined_planes) {
        throw Error(fmt::format("joining takes from 2 to {} flat canvases, not {}", max_joined_planes, planes.size()));
    }
    std::vector<PlacedSheet> sheets;
    Vec3 middle = Vec3::Zero();
    for (const ObjectId id : planes) {
        check_joinable(scene.at(id));
        sheets.push_back({world_from_object(scene, id, time), scene.at(id).as<CanvasPart>()->look.size});
        middle += sheets.back().world_from_canvas.translation() / static_cast<float>(planes.size());
    }
    for (PlacedSheet& sheet : sheets) {
        sheet.world_from_canvas.translation() -= middle;
    }

    const Object& first = scene.at(planes.front());
    const auto part = std::make_shared<CanvasPart>();
    part->mesh = std::make_shared<const Mesh>(joined_sheets(sheets));
    part->look = {.one_sided = first.as<CanvasPart>()->look.one_sided, .paper = first.as<CanvasPart>()->look.paper};
    part->drawing.layers.clear();
    const auto facets = rest_facets(*part);
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const Object& plane = scene.at(planes[index]);
        const CanvasPart& flat = *plane.as<CanvasPart>();
        Carrier carrier{flat.drawing, part->drawing, *facets, sheets[index]};
        carrier.carry_layers(flat.look.opacity, plane.visible);
        if (carrier.cut > 0) {
            report.warnings.push_back(
                fmt::format("{} of the strokes on '{}' reached beyond the joined sheets, and lost what lay outside",
                            carrier.cut, plane.name));
        }
        if (flat.look.texture || flat.look.fade.fades() || flat.look.paper != part->look.paper) {
            report.warnings.push_back(fmt::format(
                "the joined canvas has one plain paper all over, and does not fade, unlike '{}'", plane.name));
        }
    }
    return {.transform = {.translation = middle}, .part = part};
}

}  // namespace toile
