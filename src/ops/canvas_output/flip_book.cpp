#include "canvas_output/flip_book.h"

#include <fmt/format.h>

#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

using namespace sketch;

/// The same for drawings that look the same, such as the copies that make a cycle.
std::uint64_t look_of(const StrokeList& strokes) {
    std::vector<std::uint64_t> hashes;
    strokes.for_each([&](const StrokeView& stroke) {
        hashes.push_back(hash_of(std::as_bytes(stroke.points)));
        hashes.push_back(hash_of(std::as_bytes(std::span(&stroke.head.style, 1))));
    });
    return hash_of(std::as_bytes(std::span(hashes)));
}

/// One drawing of a layer of frames.
struct Page {
    std::string name;
    float hidden_in_still = 1;
    Curve<float> hidden{.interpolation = Interpolation::step};
};

/// Adds a layer to `shown` for each different drawing, and notes its page under that layer's index.
void add_pages(const Layer& layer, int still, double frame_rate, Shown& shown, std::map<std::size_t, Page>& pages) {
    std::map<std::uint64_t, std::size_t> known;
    std::vector<std::size_t> page_of;
    std::set<int> changes{0};
    for (const Cel& cel : layer.cels) {
        const auto [entry, is_new] = known.try_emplace(look_of(cel.strokes), shown.layers.size());
        if (is_new) {
            shown.layers.push_back({cel.strokes, layer.opacity});
        }
        page_of.push_back(entry->second);
        changes.insert({cel.frame, cel.frame + cel.hold});
    }
    for (const auto& [look, index] : known) {
        const auto hidden_at = [&, own = index](int frame) {
            const std::optional<std::size_t> cel = cel_at(layer, frame);
            return cel && page_of[*cel] == own ? 0.0F : 1.0F;
        };
        Page& page = pages[index];
        page.name = fmt::format("hide drawing {}", index + 1);
        page.hidden_in_still = hidden_at(still);
        for (const int frame : changes) {
            if (page.hidden.values.empty() || page.hidden.values.back() != hidden_at(frame)) {
                // A little early, so that a player's rounding of a frame's time cannot show the drawing before.
                page.hidden.times.push_back(static_cast<float>(std::max(frame - 0.01, 0.0) / frame_rate));
                page.hidden.values.push_back(hidden_at(frame));
            }
        }
    }
}

Morph shrinking(std::string name, const Mesh& mesh) {
    Morph morph{std::move(name)};
    for (Index v = 0; v < mesh.positions.size(); ++v) {
        morph.vertices.push_back(v);
        morph.offsets.emplace_back(mesh.positions[0] - mesh.positions[v]);
    }
    return morph;
}

}  // namespace

AssetFigure flip_book(const Scene& scene, const PlacedCanvas& canvas, std::optional<double> time,
                      const std::string& clip_name, CanvasSurfaceOptions options, const Progress& progress) {
    const Object& object = scene.at(canvas.object);
    const auto shown = std::make_shared<Shown>(*canvas.shown);
    shown->layers.clear();
    std::map<std::size_t, Page> pages;
    for (const Layer& layer : object.as<CanvasPart>()->drawing.layers) {
        if (layer.visible && layer.kind == LayerKind::frames) {
            add_pages(layer, frame_at(scene, time), scene.settings.frame_rate, *shown, pages);
        } else if (layer.visible) {
            shown->layers.push_back({.opacity = layer.opacity, .views = layer.cels});
        }
    }
    for (const auto& [index, page] : pages) {
        options.layers_apart.insert(index);
    }
    AssetFigure item{object.name, {.skeleton = std::make_shared<const Skeleton>()}};
    Clip clip{.name = clip_name, .skeleton = item.figure.skeleton};
    for (CanvasSurface& made : canvas_surfaces({canvas.object, shown, canvas.world_from_canvas}, options, progress)) {
        if (made.layer) {
            const Page& page = pages.at(*made.layer);
            made.surface.morphs = std::make_shared<const Morphs>(Morphs{shrinking(page.name, made.surface.mesh)});
            item.morphs[page.name] = page.hidden_in_still;
            clip.morphs[page.name] = std::make_shared<const Curve<float>>(page.hidden);
        }
        item.figure.surfaces.push_back(std::move(made.surface));
    }
    if (!clip.morphs.empty()) {
        clip.set_duration(object.part->duration(scene));
        item.clips.push_back(std::move(clip));
    }
    return item;
}

}  // namespace toile
