#include "canvases/selected_strokes.h"

#include <unordered_set>

#include "toile/sketch/editing.h"
#include "toile/tools/canvas_pick.h"
#include "viewport/marks.h"

namespace toile::studio {

using sketch::LayerKind;
using sketch::StrokeId;

SelectedStrokes::SelectedStrokes(Easel& easel) : easel_(easel), desk_(easel.desk) {
    Editor& editor = easel.studio.editor;
    for (Signal<>* signal : {&editor.scene_changed, &editor.time_changed, &desk_.changed}) {
        signal->listen(this, [this] { refresh(); });
    }
}

sketch::StrokeList SelectedStrokes::editable() const {
    sketch::StrokeList all;
    const sketch::Layer* active = desk_.active_layer();
    if (active == nullptr || easel_.placed() == nullptr) {
        return all;
    }
    for (const sketch::Layer& layer : desk_.part()->drawing.layers) {
        const bool apart = layer.kind == LayerKind::views || active->kind == LayerKind::views;
        if (layer.visible && !layer.locked && (&layer == active || !apart)) {
            if (const auto cel = &layer == active ? desk_.cel() : cel_at(layer, desk_.frame_number())) {
                std::ranges::copy(layer.cels[*cel].strokes.chunks, std::back_inserter(all.chunks));
            }
        }
    }
    return all;
}

void SelectedStrokes::refresh() {
    if (desk_.selected().empty() && strokes_.empty()) {
        return;
    }
    strokes_.clear();
    marked_.clear();
    held_ = desk_.selected().empty() ? sketch::StrokeList() : editable();
    const std::unordered_set<StrokeId> wanted(desk_.selected().begin(), desk_.selected().end());
    std::vector<StrokeId> found;
    held_.for_each([&](const sketch::StrokeView& stroke) {
        if (wanted.contains(stroke.head.id)) {
            strokes_.push_back(stroke);
            found.push_back(stroke.head.id);
        }
    });
    const auto support = desk_.support(easel_.camera());
    box_ = support ? box_around(strokes_, *support) : std::nullopt;
    if (found.size() != wanted.size() && !easel_.studio.editor.document().has_draft()) {
        desk_.select(std::move(found));
    }
    easel_.studio.viewport.repaint_marks();
    changed.send();
}

std::optional<StrokeBox> SelectedStrokes::box(const Camera& camera) const {
    const auto support = box_ ? desk_.support(camera) : std::nullopt;
    if (!support) {
        return std::nullopt;
    }
    StrokeBox turned = *box_;
    turned.world_from_canvas = support->world_from_canvas;
    return turned;
}

Call SelectedStrokes::call(const char* operation, Value::Record parameters) const {
    parameters.emplace_back("strokes", Value::List(desk_.selected().begin(), desk_.selected().end()));
    return desk_.canvas_call(operation, std::move(parameters));
}

std::optional<sketch::StrokeView> SelectedStrokes::find(const Pointer& pointer, bool may_leave) {
    Editor& editor = easel_.studio.editor;
    const auto hit = pick_canvas(editor.frame(), pointer, {.cover = pick_surface(editor.frame(), pointer.ray())});
    const bool leaves = may_leave && hit && hit->stroke != 0;
    const CanvasPart* part = leaves ? editor.scene().at(hit->canvas).as<CanvasPart>() : nullptr;
    QString locked;
    for (std::size_t index = 0; part != nullptr && index < part->drawing.layers.size(); ++index) {
        const sketch::Layer& layer = part->drawing.layers[index];
        const auto holds = [&](const sketch::Cel& cel) { return cel.strokes.find(hit->stroke).has_value(); };
        if (std::ranges::none_of(layer.cels, holds)) {
            continue;
        }
        if (layer.locked) {
            locked = to_qt(layer.name);
        } else {
            desk_.choose_canvas(hit->canvas);
            desk_.choose_layer(index);
        }
    }
    const auto support = desk_.support(pointer.view.camera);
    const sketch::StrokeList strokes = editable();
    const StrokeId id = support ? sketch::stroke_at(strokes, *support, pointer.view, pointer.pixel, pick_reach) : 0;
    if (id == 0 && !locked.isEmpty()) {
        editor.tell(Message::Level::note, tr("That stroke is on the locked layer “%1”").arg(locked));
    }
    return id == 0 ? std::nullopt : strokes.find(id);
}

void SelectedStrokes::click(const Pointer& pointer) {
    const bool adds = pointer.shift && !desk_.selected().empty();
    const auto stroke = find(pointer, !adds);
    std::vector<StrokeId> ids = adds ? desk_.selected() : std::vector<StrokeId>();
    if (stroke) {
        const std::vector<StrokeId> group = sketch::with_their_groups(editable(), std::array{stroke->head.id});
        const std::unordered_set<StrokeId> members(group.begin(), group.end());
        if (std::erase_if(ids, [&](StrokeId id) { return members.contains(id); }) == 0) {
            std::ranges::copy(group, std::back_inserter(ids));
        }
    }
    desk_.select(std::move(ids));
}

void SelectedStrokes::lasso(const View& view, std::span<const Vec2> loop, bool adds) {
    const auto caught = [&] {
        const auto support = desk_.support(view.camera);
        return support ? sketch::strokes_within(editable(), *support, view, loop) : std::vector<StrokeId>();
    };
    std::vector<StrokeId> ids = caught();
    if (ids.empty() && !adds) {
        // It was meant for the canvas of which it holds most.
        std::pair<std::size_t, ObjectId> most{0, 0};
        for (const PlacedCanvas& placed : easel_.studio.editor.frame().canvases) {
            std::size_t count = 0;
            for (const auto& layer : sketch::seen_by(*placed.shown, placed.world_from_canvas, view.camera).layers) {
                const sketch::Support support{layer.world_from_layer, placed.shown->posed};
                count += layer.opacity > 0 ? sketch::strokes_within(layer.strokes, support, view, loop).size() : 0;
            }
            most = std::max(most, {count, placed.object});
        }
        if (most.first > 0) {
            desk_.choose_canvas(most.second);
            ids = caught();
        }
    }
    if (adds) {
        std::ranges::copy(desk_.selected(), std::back_inserter(ids));
    }
    desk_.select(sketch::with_their_groups(editable(), ids));
}

void SelectedStrokes::select_all() {
    std::vector<StrokeId> ids;
    editable().for_each([&](const sketch::StrokeView& stroke) { ids.push_back(stroke.head.id); });
    desk_.select(std::move(ids));
}

void SelectedStrokes::paint_marked(QPainter& painter, const View& view) {
    const auto support = strokes_.empty() ? std::nullopt : desk_.support(view.camera);
    if (!support) {
        return;
    }
    // Marks are painted again at each move of the pointer, so the lines are kept as a picture for each pane.
    auto kept = std::ranges::find(marked_, view, &decltype(marked_)::value_type::first);
    if (kept == marked_.end()) {
        if (std::ssize(marked_) >= easel_.studio.viewport.pane_count()) {
            marked_.erase(marked_.begin());
        }
        const double ratio = painter.device()->devicePixelRatioF();
        QPixmap picture(QSize(view.size.width, view.size.height) * ratio);
        picture.setDevicePixelRatio(ratio);
        picture.fill(Qt::transparent);
        {
            QPainter into(&picture);
            draw_marked(into, view, *support);
        }
        kept = marked_.emplace(marked_.end(), view, std::move(picture));
    }
    painter.drawPixmap(0, 0, kept->second);
}

void SelectedStrokes::draw_marked(QPainter& painter, const View& view, const sketch::Support& support) const {
    constexpr std::size_t most_points = 40'000;
    constexpr qsizetype most_fine_points = 2500;
    std::size_t total = 0;
    for (const sketch::StrokeView& stroke : strokes_) {
        total += stroke.points.size();
    }
    std::vector<QPolygonF> lines;
    qsizetype drawn = 0;
    const auto add_run = [&](std::span<const sketch::Point> run, bool closed) {
        QPolygonF line;
        for (const sketch::Point& point : run) {
            const auto pixel =
                view.pixel_of(support.world_from_canvas * sketch::position_on(support.facets.get(), point.spot));
            if (pixel &&
                (line.isEmpty() || &point == &run.back() || (to_point(*pixel) - line.back()).manhattanLength() > 3)) {
                line.append(to_point(*pixel));
            }
        }
        if (!line.isEmpty()) {
            line.append(closed ? QPointF(line.front()) : line.back() + QPointF(0.1, 0));
            drawn += line.size();
            lines.push_back(std::move(line));
        }
    };
    // Of a very large selection an even share is marked, which tells as much.
    for (std::size_t index = 0; index < strokes_.size(); index += 1 + total / most_points) {
        const bool closed = strokes_[index].head.form == sketch::Form::region;
        sketch::for_each_run(strokes_[index].points, [&](auto run) { add_run(run, closed); });
    }
    const auto draw = [&](const QColor& colour, double width) {
        painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::BevelJoin));
        for (const QPolygonF& line : lines) {
            painter.drawPolyline(line);
        }
    };
    const QColor orange(0xff, 0x8a, 0x1e);
    if (drawn <= most_fine_points) {
        painter.setRenderHint(QPainter::Antialiasing);
        draw(QColor(255, 255, 255, 150), 2);
        draw(orange, 1.1);
    } else {
        draw(orange, 0);
    }
}

}  // namespace toile::studio
