#include "toile/io/canvas_surfaces.h"

#include <fmt/format.h>

#include <map>

#include "strokes/media.h"
#include "strokes/stacking.h"
#include "toile/sketch/shown.h"

namespace toile {
namespace {

using namespace sketch;

/// A stroke's colour in linear light, and its opacity, where it can only be painted over what is there. An ink that
/// multiplies becomes the thinnest paint that gives the same on white, mixed in sRGB as the screen mixes it.
Vec4 paint_of(const Style& style, float layer_opacity) {
    const float opacity = style.opacity * layer_opacity;
    Vec4 paint;
    if (style.mode == Mode::overlay) {
        paint << linear_from_srgb(style.colour), opacity;
        return paint;
    }
    const Vec3 taken = opacity * (Vec3::Ones() - style.colour);
    paint << linear_from_srgb(Vec3::Ones() - taken / std::max(taken.maxCoeff(), 1e-6F)), taken.maxCoeff();
    return paint;
}

const StrokeList& strokes_of(const ShownLayer& layer) {
    const auto front =
        std::ranges::max_element(layer.views, {}, [](const Cel& cel) { return cel.seen_from.normalized().z(); });
    return layer.views.empty() ? layer.strokes : front->strokes;
}

/// Strokes that become one surface.
struct Batch {
    std::optional<std::size_t> layer;
    std::shared_ptr<const Texture> texture;
    bool opaque = true;
    std::vector<Triangle> triangles;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;
    std::vector<Vec4> colours;
    std::vector<int> levels;

    /// Adds a copy of all that faces the other way.
    void add_back() {
        const auto count = static_cast<Index>(positions.size());
        for (Index v = 0; v < count; ++v) {
            positions.push_back(positions[v]);
            normals.emplace_back(-normals[v]);
            uvs.push_back(uvs[v]);
            colours.push_back(colours[v]);
            levels.push_back(levels[v]);
        }
        for (const auto& [a, b, c] : std::vector(triangles)) {
            triangles.push_back({count + a, count + c, count + b});
        }
    }

    [[nodiscard]] Mesh mesh() const {
        Topology topology;
        for (const Triangle& corners : triangles) {
            topology.add_face(corners, std::array{uvs[corners[0]], uvs[corners[1]], uvs[corners[2]]});
        }
        topology.vertex_count = static_cast<Index>(positions.size());
        return {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(positions)};
    }
};

class Gatherer {
public:
    Gatherer(const PlacedCanvas& placed, const CanvasSurfaceOptions& options)
        : shown_(*placed.shown), options_(options), bounds_(rest_bounds(shown_)), stacking_(bounds_) {
        const float metres = std::max(placed.world_from_canvas.linear().colwise().norm().maxCoeff(), 1e-6F);
        // A large drawing is seen from afar, where a depth buffer is coarse.
        const float in_proportion = shown_.rest ? 0 : metres * bounds_.diagonal().norm() / 2000;
        lift_ = options.lift.value_or(std::max(in_proportion, 3e-4F)) / metres;
    }

    void add(const StrokeView& stroke, std::size_t layer) {
        strips_.clear();
        add_strip(stroke, shown_.rest.get(), strips_);
        Vec4 paint = paint_of(stroke.head.style, shown_.layers[layer].opacity);
        if (strips_.triangles.empty() || paint.w() <= 0) {
            return;
        }
        float pressed = 0;
        for (const StripVertex& vertex : strips_.vertices) {
            pressed += vertex.opacity;
        }
        pressed /= static_cast<float>(strips_.vertices.size());
        const Grain grain = stroke.head.form == Form::line ? grain_of(stroke.head.style) : Grain();
        const bool opaque = paint.w() * pressed > 0.999F && !grain.texture;
        if (options_.by_colour) {
            paint.w() = std::max(std::round(paint.w() * pressed * 50), 1.0F) / 50;
        }
        const std::uint64_t colour = hash_of(std::as_bytes(std::span(paint.data(), 4)));
        const auto apart = options_.layers_apart.contains(layer) ? std::optional(layer) : std::nullopt;
        const auto [known, is_new] =
            places_.try_emplace({apart, grain.texture.get(), opaque, options_.by_colour ? colour : 0}, batches_.size());
        if (is_new) {
            batches_.push_back({apart, grain.texture, opaque});
        }
        append(batches_[known->second], paint, grain.repeats_per_width,
               stacking_.add(strips_, opaque ? colour : colour + known->second + 1));
    }

    std::vector<CanvasSurface> surfaces() {
        std::vector<CanvasSurface> made;
        if (options_.sheet && shown_.look.paper.w() * shown_.look.opacity > 0) {
            made.push_back({sheet()});
        }
        const float clearance = shown_.posed || shown_.look.paper.w() > 0 ? lift_ / 3 : 0;
        const float step = std::min((lift_ - clearance) / static_cast<float>(std::max(stacking_.top(), 1)), lift_ / 3);
        const bool hides = !made.empty() || (stacking_.top() > 0 && std::ranges::any_of(batches_, &Batch::opaque));
        const bool backs = options_.backs && hides && !shown_.look.one_sided && !shown_.on_skin;
        std::ranges::stable_partition(batches_, &Batch::opaque);
        for (Batch& batch : batches_) {
            if (backs) {
                batch.add_back();
            }
            for (std::size_t v = 0; v < batch.positions.size(); ++v) {
                batch.positions[v] += (clearance + step * static_cast<float>(batch.levels[v])) * batch.normals[v];
            }
            const auto number = &batch - batches_.data();
            made.push_back(
                {surface_of(batch, number == 0 ? "strokes" : fmt::format("strokes{}", number + 1)), batch.layer});
            made.back().surface.material.two_sided = !backs && !shown_.look.one_sided;
        }
        return made;
    }

private:
    static Box rest_bounds(const Shown& shown) {
        Box box;
        for (const ShownLayer& layer : shown.layers) {
            strokes_of(layer).for_each([&](const StrokeView& stroke) {
                for (const Point& point : stroke.points) {
                    box.extend(position_on(shown.rest.get(), point.spot));
                }
            });
        }
        return box.isEmpty() ? Box(Vec3::Zero()) : box;
    }

    Grain grain_of(const Style& style) {
        if (style.medium != Medium::textured || style.texture == 0) {
            return stock_grain(style.medium);
        }
        const auto [known, is_new] = grains_.try_emplace(style.texture);
        if (is_new) {
            known->second = brush_grain(*shown_.textures.at(style.texture - 1));
        }
        return known->second;
    }

    void append(Batch& batch, const Vec4& paint, float repeats_per_width, int level) const {
        const auto first = static_cast<Index>(batch.positions.size());
        for (std::size_t v = 0; v < strips_.vertices.size(); ++v) {
            const StripVertex& vertex = strips_.vertices[v];
            batch.positions.push_back(shown_.posed ? shown_.posed->position(strips_.spots[v]) : vertex.position);
            batch.normals.push_back(shown_.posed ? shown_.posed->normal(strips_.spots[v].facet) : Vec3::UnitZ());
            batch.uvs.emplace_back(repeats_per_width * vertex.uv.x(), (vertex.uv.y() + 1) / 2);
            batch.colours.push_back(paint.cwiseProduct(Vec4(1, 1, 1, options_.by_colour ? 1 : vertex.opacity)));
            batch.levels.push_back(level);
        }
        for (const auto& [a, b, c] : strips_.triangles) {
            batch.triangles.push_back({first + a, first + b, first + c});
        }
    }

    [[nodiscard]] Material material(std::string name, const Vec4& paint) const {
        return {.name = std::move(name),
                .colour = paint.head<3>(),
                .opacity = paint.w() * shown_.look.opacity,
                .roughness = 1,
                .finish = Finish::unlit,
                .two_sided = !shown_.look.one_sided};
    }

    [[nodiscard]] Surface surface_of(const Batch& batch, std::string name) const {
        const bool even = std::ranges::count(batch.colours, batch.colours[0]) == std::ssize(batch.colours);
        Surface surface{.name = std::move(name),
                        .mesh = batch.mesh(),
                        .material = material(batch.texture  ? batch.texture->name
                                             : batch.opaque ? "ink"
                                                            : "wash",
                                             even ? batch.colours[0] : Vec4::Ones()),
                        .normals = ChunkedArray<Vec3>(batch.normals),
                        .colours = even ? ChunkedArray<Vec4>() : ChunkedArray<Vec4>(batch.colours)};
        surface.material.texture = batch.texture;
        surface.material.alpha = batch.opaque ? Alpha::ignore : Alpha::blend;
        return surface;
    }

    [[nodiscard]] Surface sheet() const {
        const Look& look = shown_.look;
        Vec4 paint = look.paper;
        paint.head<3>() = linear_from_srgb(look.paper.head<3>());
        Surface surface{.name = "sheet", .mesh = shown_.mesh, .material = material("paper", paint)};
        if (shown_.posed) {
            surface.mesh.positions.assign(shown_.posed->positions());
        } else {
            const std::array uvs{Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)};
            std::array<Vec3, 4> corners;
            std::ranges::transform(uvs, corners.begin(), [&](const Vec2& uv) {
                return Vec3((uv.x() - 0.5F) * look.size.x(), (uv.y() - 0.5F) * look.size.y(), 0);
            });
            Topology topology;
            topology.add_face(std::array<Index, 4>{0, 1, 2, 3}, uvs);
            surface.mesh = {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(corners)};
        }
        surface.material.texture = look.texture;
        surface.material.alpha = look.texture && has_holes(*look.texture) ? Alpha::blend : Alpha::ignore;
        return surface;
    }

    const Shown& shown_;
    const CanvasSurfaceOptions& options_;
    Box bounds_;
    Stacking stacking_;
    float lift_ = 0;  ///< in the canvas's units
    Strips strips_;
    std::vector<Batch> batches_;
    std::map<std::tuple<std::optional<std::size_t>, const Texture*, bool, std::uint64_t>, std::size_t> places_;
    std::map<std::uint32_t, Grain> grains_;
};

}  // namespace

std::vector<CanvasSurface> canvas_surfaces(const PlacedCanvas& placed, const CanvasSurfaceOptions& options,
                                           const Progress& progress) {
    Gatherer gatherer(placed, options);
    for (std::size_t layer = 0; layer < placed.shown->layers.size(); ++layer) {
        strokes_of(placed.shown->layers[layer]).for_each([&](const StrokeView& stroke) {
            progress.check();
            gatherer.add(stroke, layer);
        });
    }
    return gatherer.surfaces();
}

}  // namespace toile
