#include "sketch/kept_picture.h"

namespace toile::gl {
namespace {

/// What is not flat has no true order, so its opaque parts hide what is behind them by depth. A skin does so itself.
bool may_block(const Coat& coat) {
    return coat.of != Coat::Of::cut_lines && !coat.on_skin && (coat.facets || !coat.box(false).isEmpty());
}

/// The coat of a layer, or else of the canvas's uppermost.
const Coat* find_layer(std::span<const Coat> coats, ObjectId canvas, int layer) {
    const Coat* found = nullptr;
    for (const Coat& coat : coats) {
        if (coat.object == canvas && coat.of == Coat::Of::strokes && (found == nullptr || found->layer != layer)) {
            found = &coat;
        }
    }
    return found;
}

}  // namespace

void KeptPicture::update(std::span<const PlacedCanvas> canvases, ObjectId ruled, UploadCounts& uploads) {
    const bool is_new = !lens_;
    if (is_new) {
        lens_.emplace(underlay.stage->camera, underlay.stage->size, underlay.stage->settings);
    }
    const std::vector<Coat> before = std::exchange(coats_, maker_.coats_of(canvases, *lens_, ruled, uploads));
    const bool had_blocks = std::exchange(has_blocks_, std::ranges::any_of(coats_, may_block));
    const CoatChanges changes = is_new || had_blocks != has_blocks_ ? CoatChanges{.any = true, .area = lens_->whole()}
                                                                    : changes_between(before, coats_, *lens_);
    if (!changes.any) {
        return;
    }
    if (!add_under_front(changes, uploads)) {
        front_.forget();
        repaint(changes.area, uploads);
    }
    wet_.reset();
}

Front::Source KeptPicture::source() const {
    Hiding hiding = underlay.hiding();
    hiding.blocks = has_blocks_ ? blocks_.texture() : 0;
    return {coats_, *lens_, hiding, painter_, maker_};
}

void KeptPicture::repaint(const Area& area, UploadCounts& uploads) {
    if (area.isEmpty()) {
        return;
    }
    const std::vector<Portion> portions = paint_order(coats_, *lens_);
    if (has_blocks_) {
        blocks_.draw_into(lens_->size);
        const PaintJob job{.lens = *lens_, .target = blocks_, .area = area, .leaves = Leaves::blocks};
        Painter::clear(job);
        painter_.paint(job, portions, uploads);
    }
    picture_.draw_into(lens_->size);
    copy_area(underlay.colours.framebuffer(), picture_.framebuffer(), area, lens_->size);
    painter_.paint({*lens_, picture_, area, source().hiding}, portions, uploads);
}

/// The stroke that was wet goes into the picture as it did then, with nothing else drawn again.
bool KeptPicture::add_under_front(const CoatChanges& changes, UploadCounts& uploads) {
    if (!wet_ || !changes.added || !front_.is_over(coats_[changes.added->coat])) {
        return false;
    }
    const auto [index, first_chunk, first_stroke] = *changes.added;
    Coat coat = coats_[index];
    coat.chunks.erase(coat.chunks.begin(), coat.chunks.begin() + first_chunk);
    std::vector<Area> areas;
    for (const auto& chunk : coat.chunks) {
        for (std::size_t k = &chunk == coat.chunks.data() ? first_stroke : 0; k < chunk->records().size(); ++k) {
            const sketch::StrokeView stroke = chunk->source()[k];
            if (stroke.head.form != sketch::Form::line || !(coat.facets || chunk->records()[k].flat)) {
                return false;
            }
            std::ranges::copy(areas_along(stroke.points, coat, *lens_), std::back_inserter(areas));
        }
    }
    std::vector<Portion> portions = paint_order({&coat, 1}, *lens_);
    std::erase_if(portions, [&](const Portion& portion) { return !portion.flat && !coat.facets; });
    const Hiding hiding = front_.hiding(source(), coat, index + 1, areas, uploads);
    if (has_blocks_) {
        painter_.paint({*lens_, blocks_, changes.area, {}, Leaves::blocks, first_stroke}, portions, uploads);
    }
    painter_.paint({*lens_, picture_, changes.area, hiding, Leaves::colours, first_stroke}, portions, uploads);
    return true;
}

const Canvas& KeptPicture::with_wet(const sketch::WetStroke& stroke, ObjectId canvas, int layer,
                                    UploadCounts& uploads) {
    const sketch::Support& support = stroke.support();
    const Coat* under = find_layer(coats_, canvas, layer);
    Coat coat = under != nullptr ? *under : Coat{.object = canvas};
    const bool has_its_facets =
        coat.rest && support.facets && coat.rest->source->triangles().size() == support.facets->triangles().size();
    maker_.lay_on(coat, has_its_facets ? coat.rest->source : support.facets, support.facets, uploads);
    coat.on_skin = has_its_facets ? coat.on_skin : support.facets != nullptr;
    coat.world_from_coat = support.world_from_canvas;
    coat.colour = Vec4::Zero();
    Area area = lens_->area_of(growing_.update(stroke, uploads), lens_->clip_from(coat.world_from_coat));
    coat.chunks = {growing_.strokes()};

    if (!wet_ || !front_.is_over(coat) || wet_->posed != coat.posed) {
        wet_picture_.draw_into(lens_->size);
        area = lens_->whole();
    }
    wet_.reset();
    const std::size_t first_over = under != nullptr ? under - coats_.data() + 1 : coats_.size();
    const Hiding hiding =
        front_.hiding(source(), coat, first_over, areas_along(stroke.stroke().points, coat, *lens_), uploads);
    copy_area(picture_.framebuffer(), wet_picture_.framebuffer(), area, lens_->size);
    painter_.paint({*lens_, wet_picture_, area, hiding}, paint_order({&coat, 1}, *lens_), uploads);
    wet_ = std::move(coat);
    return wet_picture_;
}

}  // namespace toile::gl
