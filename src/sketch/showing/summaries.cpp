#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/weak_cache.h"
#include "toile/sketch/shown.h"

namespace toile::sketch {
namespace {

/// What must be known of a chunk at every edit and for every picture.
struct Summary {
    Box bounds;  ///< were it on a plane
    Index last_facet = 0;
    std::uint32_t last_texture = 0;
    bool suits_facets = true;  ///< it has no region, and each point's shares lie within a triangle
};

Summary summarised(const Chunk& chunk) {
    constexpr float rounding = 1e-3F;
    Summary summary;
    for (const Head& head : chunk.heads) {
        summary.last_texture = std::max(summary.last_texture, head.style.texture);
        summary.suits_facets = summary.suits_facets && head.form == Form::line;
    }
    for (const Point& point : chunk.points) {
        const Vec3& at = point.spot.at;
        const Vec3 reach = point.width / 2 * Vec3(1, 1, at.z() == 0 ? 0 : 1);
        summary.bounds.extend(at - reach).extend(at + reach);
        summary.last_facet = std::max(summary.last_facet, point.spot.facet);
        summary.suits_facets = summary.suits_facets && std::min({at.x(), at.y(), 1 - at.x() - at.y()}) > -rounding;
    }
    return summary;
}

Summary summary_of(const std::shared_ptr<const Chunk>& chunk) {
    static WeakCache<Chunk, Summary> summaries;
    return summaries.get(chunk, [&] { return summarised(*chunk); });
}

Box bounds_of(const StrokeList& strokes) {
    Box box;
    for (const auto& chunk : strokes.chunks) {
        box.extend(summary_of(chunk).bounds);
    }
    return box;
}

void check(const Summary& summary, std::size_t texture_count, std::size_t facet_count) {
    if (summary.last_texture > texture_count) {
        throw Error(fmt::format("a stroke names the brush texture {}, and its canvas has {}", summary.last_texture,
                                texture_count));
    }
    if (summary.last_facet >= std::max<std::size_t>(facet_count, 1)) {
        throw Error(
            fmt::format("a stroke lies on the facet {}, and its canvas has {}", summary.last_facet, facet_count));
    }
    if (facet_count > 0 && !summary.suits_facets) {
        throw Error("a canvas that is not flat holds only lines, with each point inside a facet");
    }
}

}  // namespace

Box shown_bounds(const Shown& shown) {
    Box box;
    for (const ShownLayer& layer : shown.layers) {
        box.extend(bounds_of(layer.strokes));
        for (const Cel& cel : layer.views) {
            // It turns with the eye.
            if (const Box flat = bounds_of(cel.strokes); !flat.isEmpty()) {
                const Vec3 reach = Vec3::Constant(flat.min().cwiseAbs().cwiseMax(flat.max().cwiseAbs()).norm());
                box.extend(-reach).extend(reach);
            }
        }
    }
    const bool has_sheet = shown.look.paper.w() > 0;
    if (shown.posed) {
        return has_sheet || !box.isEmpty() ? bounds(shown.posed->positions()) : box;
    }
    if (const Vec3 half(shown.look.size.x() / 2, shown.look.size.y() / 2, 0); has_sheet) {
        box.extend(-half).extend(half);
    }
    return box;
}

void check_strokes(const Drawing& drawing, std::size_t facet_count) {
    for (const Layer& layer : drawing.layers) {
        for (const Cel& cel : layer.cels) {
            for (const auto& chunk : cel.strokes.chunks) {
                check(summary_of(chunk), drawing.textures.size(), facet_count);
            }
        }
    }
}

}  // namespace toile::sketch
