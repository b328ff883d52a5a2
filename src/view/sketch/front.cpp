#include "sketch/front.h"

namespace toile::gl {
namespace {

constexpr int tile = 128;  // pixels

std::vector<Portion> portions_over(const Front::Source& source, const Coat& coat, std::size_t first_over) {
    if (!coat.facets) {
        return paint_order_over(source.coats, source.lens, coat.world_from_coat, first_over);
    }
    // The rest is told apart pixel by pixel.
    std::vector<Portion> portions = paint_order(source.coats, source.lens);
    std::erase_if(portions, [&](const Portion& portion) {
        const Coat& other = *portion.coat;
        const bool shares_facets = other.facets && (other.object == coat.object || (other.on_skin && coat.on_skin));
        return other.object == reference_canvas || (shares_facets && &other < source.coats.data() + first_over);
    });
    return portions;
}

}  // namespace

bool Front::is_over(const Coat& coat) const {
    return under_ && under_->object == coat.object && under_->layer == coat.layer && under_->facets == coat.facets &&
           under_->world_from_coat.isApprox(coat.world_from_coat, 1e-6F);
}

Hiding Front::hiding(const Source& source, const Coat& coat, std::size_t first_over, std::span<const Area> areas,
                     UploadCounts& uploads) {
    if (!is_over(coat)) {
        under_.reset();
        limit_ = coat.facets ? std::optional(source.maker.opaque_sheet(coat, uploads)) : std::nullopt;
        begin(source, portions_over(source, coat, first_over));
        under_ = {
            .object = coat.object, .layer = coat.layer, .world_from_coat = coat.world_from_coat, .facets = coat.facets};
    }
    Hiding hiding = source.hiding;
    if (is_empty_) {
        return hiding;
    }
    if (const Area missing = take_missing(areas, source.lens); !missing.isEmpty()) {
        paint(source, portions_over(source, coat, first_over), missing, uploads);
    }
    hiding.front = film_.texture();
    hiding.front_through = tints_ ? through_.texture() : 0;
    return hiding;
}

void Front::begin(const Source& source, std::span<const Portion> portions) {
    const Lens& lens = source.lens;
    is_empty_ = portions.empty();
    tints_ = wholesale_ = false;
    stroke_count_ = 0;
    for (const Portion& portion : portions) {
        for (const auto& chunk : portion.coat->chunks) {
            tints_ = tints_ || chunk->multiplies();
            stroke_count_ += chunk->records().size();
        }
    }
    painted_.setConstant(lens.size.width / tile + 1, lens.size.height / tile + 1, false);
    if (!is_empty_) {
        film_.draw_into(lens.size);
        Painter::clear({.lens = lens, .target = film_, .area = lens.whole(), .leaves = Leaves::film});
    }
    if (tints_) {
        through_.draw_into(lens.size);
        Painter::clear({.lens = lens, .target = through_, .area = lens.whole(), .leaves = Leaves::through});
    }
}

/// The rectangle of tiles around those that the areas need and that are not yet painted.
Area Front::take_missing(std::span<const Area> areas, const Lens& lens) {
    Eigen::AlignedBox2i missing;
    for (const Area& area : areas) {
        if (area.isEmpty()) {
            continue;
        }
        const Eigen::Vector2i first = area.min().cast<int>() / tile;
        const Eigen::Vector2i last = area.max().cast<int>() / tile;
        for (int y = first.y(); y <= last.y(); ++y) {
            for (int x = first.x(); x <= last.x(); ++x) {
                if (!painted_(x, y)) {
                    missing.extend(Eigen::Vector2i(x, y));
                }
            }
        }
    }
    if (missing.isEmpty()) {
        return {};
    }
    if (wholesale_) {
        painted_.setConstant(true);
        return lens.whole();
    }
    const Eigen::Vector2i count = missing.sizes().array() + 1;
    painted_.block(missing.min().x(), missing.min().y(), count.x(), count.y()).setConstant(true);
    return Area(tile * missing.min().cast<float>(), tile * (missing.min() + count).cast<float>())
        .intersection(lens.whole());
}

void Front::paint(const Source& source, std::span<const Portion> portions, const Area& area, UploadCounts& uploads) {
    Hiding hiding = source.hiding;
    if (limit_) {
        std::vector<Portion> blocking(portions.begin(), portions.end());
        blocking.push_back({&*limit_, false});
        blocks_.draw_into(source.lens.size);
        const PaintJob job{.lens = source.lens, .target = blocks_, .area = area, .leaves = Leaves::blocks};
        Painter::clear(job);
        source.painter.paint(job, blocking, uploads);
        hiding.blocks = blocks_.texture();
        hiding.blocks_planes = true;
    }
    const std::size_t drawn_before = uploads.strokes_drawn;
    const PaintJob film{source.lens, film_, area, hiding, Leaves::film};
    Painter::clear(film);
    source.painter.paint(film, portions, uploads);
    wholesale_ = 3 * (uploads.strokes_drawn - drawn_before) > stroke_count_;
    if (tints_) {
        const PaintJob through{source.lens, through_, area, hiding, Leaves::through};
        Painter::clear(through);
        source.painter.paint(through, portions, uploads);
    }
}

}  // namespace toile::gl
