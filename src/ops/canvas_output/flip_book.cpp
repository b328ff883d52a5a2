#include "canvas_output/flip_book.h"

#include <fmt/format.h>

#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

using namespace sketch;

/// A file cannot fade a set of strokes, but hides one whose opacity is below this.
constexpr float faintest = 0.1F;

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

/// Whether keys, its own or those of its tracks, have a say in one of the properties of an item of a list.
bool is_keyed(const PropertyValues& values, const std::string& list, const std::string& name, std::size_t index,
              std::initializer_list<const char*> properties) {
    return std::ranges::any_of(properties, [&](const char* property) {
        return values.contains(fmt::format("{}.{}.{}", list, name.empty() ? std::to_string(index) : name, property));
    });
}

/// Where keys move or fade any set, leaves each as it was drawn, and returns them. On facets a move is no matrix.
std::vector<std::size_t> put_back_sets(const PropertyValues& keyed, CanvasPart& part) {
    std::vector<std::size_t> moving;
    const bool any = std::ranges::any_of(part.sets, [&](const StrokeSet& set) {
        return is_keyed(keyed, "sets", set.name, 0, {"offset", "turn", "scale", "opacity", "drawn"});
    });
    for (std::size_t index = 0; any && !part.mesh && index < part.sets.size(); ++index) {
        StrokeSet& set = part.sets[index];
        set.offset.setZero();
        set.turn = 0;
        set.scale.setOnes();
        set.opacity = set.opacity < faintest && is_keyed(keyed, "sets", set.name, 0, {"opacity"}) ? 1 : set.opacity;
        set.drawn = is_keyed(keyed, "sets", set.name, 0, {"drawn"}) ? 1 : set.drawn;
        moving.push_back(index);
    }
    return moving;
}

/// The strokes that are in the same ones of those sets, in the order in which the first of each comes.
std::vector<std::pair<std::vector<std::size_t>, StrokeList>> by_sets(const StrokeList& strokes, const CanvasPart& part,
                                                                     std::span<const std::size_t> moving) {
    const auto sets_of = [&](const StrokeView& stroke) {
        std::vector<std::size_t> sets;
        std::ranges::copy_if(moving, std::back_inserter(sets), [&](std::size_t set) {
            return std::ranges::binary_search(part.sets[set].strokes, stroke.head.id);
        });
        return sets;
    };
    std::vector<std::pair<std::vector<std::size_t>, StrokeList>> groups;
    std::set<std::vector<std::size_t>> known;
    strokes.for_each([&](const StrokeView& stroke) {
        if (const std::vector<std::size_t> sets = sets_of(stroke); known.insert(sets).second) {
            groups.emplace_back(sets, strokes).second.rewrite([&](const StrokeView& other) {
                return sets_of(other) == sets ? std::nullopt : std::optional(std::vector<Stroke>());
            });
        }
    });
    return groups;
}

std::string piece_name(const std::string& canvas, const CanvasPart& part, const CanvasPiece& piece) {
    return canvas + "." + (piece.sets.empty() ? part.drawing.layers[*piece.layer].name : part.sets[piece.sets[0]].name);
}

}  // namespace

std::optional<Affine> CanvasPiece::canvas_from_piece(const CanvasPart& keyed) const {
    Affine moved = Affine::Identity();
    for (const std::size_t index : sets) {
        const StrokeSet& set = keyed.sets[index];
        if (set.opacity < faintest || set.drawn == 0) {
            return std::nullopt;
        }
        const Vec3 pivot(set.pivot.x(), set.pivot.y(), 0);
        moved = Eigen::Translation3f(pivot + Vec3(set.offset.x(), set.offset.y(), 0)) * turn(set.turn, Vec3::UnitZ()) *
                Eigen::Scaling(set.scale.x(), set.scale.y(), 1.0F) * Eigen::Translation3f(-pivot) * moved;
    }
    return layer && !keyed.drawing.layers[*layer].visible ? std::nullopt : std::optional(moved);
}

std::vector<CanvasPiece> flip_book(const Scene& scene, const PlacedCanvas& canvas, std::optional<double> time,
                                   const std::string& clip_name, CanvasSurfaceOptions options,
                                   const Progress& progress) {
    const Object& stored = scene.at(canvas.object);
    const PropertyValues keyed = animated_values(scene, stored, 0.0);
    Object object = object_at(scene, stored.id, time);
    const auto part = std::make_shared<CanvasPart>(*object.as<CanvasPart>());
    const std::vector<Layer> layers = part->drawing.layers;
    const std::vector<std::size_t> moving = put_back_sets(keyed, *part);
    std::ranges::for_each(part->drawing.layers, [](Layer& layer) { layer.visible = true; });
    object.part = part;
    Frame unmoved;
    part->evaluate({scene, object, time, canvas.world_from_canvas}, unmoved);

    const auto no_joints = std::make_shared<const Skeleton>();
    std::vector<CanvasPiece> pieces{{{object.name, {.skeleton = no_joints}}}};
    const auto shown = std::make_shared<Shown>(*canvas.shown);
    shown->layers.clear();
    std::map<std::size_t, Page> pages;
    std::map<std::size_t, std::size_t> piece_of;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Layer& layer = layers[index];
        const bool blinks = is_keyed(keyed, "drawing.layers", layer.name, index, {"visible"});
        if (layer.kind == LayerKind::still && (layer.visible || blinks)) {
            for (auto& [sets, strokes] : by_sets(unmoved.canvases[0].shown->layers[index].strokes, *part, moving)) {
                if (blinks || !sets.empty()) {
                    piece_of[shown->layers.size()] = pieces.size();
                    options.layers_apart.insert(shown->layers.size());
                    CanvasPiece& piece = pieces.emplace_back(
                        CanvasPiece{{{}, {.skeleton = no_joints}}, sets, blinks ? std::optional(index) : std::nullopt});
                    piece.item.name = piece_name(object.name, *part, piece);
                }
                shown->layers.push_back({std::move(strokes), layer.opacity});
            }
        } else if (layer.visible && layer.kind == LayerKind::frames) {
            add_pages(layer, frame_at(scene, time), scene.settings.frame_rate, *shown, pages);
        } else if (layer.visible) {
            shown->layers.push_back({.opacity = layer.opacity, .views = layer.cels});
        }
    }
    for (const auto& [index, page] : pages) {
        options.layers_apart.insert(index);
    }
    AssetFigure& item = pieces.front().item;
    Clip clip{.name = clip_name, .skeleton = no_joints};
    for (CanvasSurface& made : canvas_surfaces({canvas.object, shown, canvas.world_from_canvas}, options, progress)) {
        if (made.layer && pages.contains(*made.layer)) {
            const Page& page = pages.at(*made.layer);
            made.surface.morphs = std::make_shared<const Morphs>(Morphs{shrinking(page.name, made.surface.mesh)});
            item.morphs[page.name] = page.hidden_in_still;
            clip.morphs[page.name] = std::make_shared<const Curve<float>>(page.hidden);
        }
        const std::size_t piece = made.layer && piece_of.contains(*made.layer) ? piece_of.at(*made.layer) : 0;
        pieces[piece].item.figure.surfaces.push_back(std::move(made.surface));
    }
    if (!clip.morphs.empty()) {
        clip.set_duration(object.part->duration(scene));
        item.clips.push_back(std::move(clip));
    }
    return pieces;
}

}  // namespace toile
