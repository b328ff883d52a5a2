#include "garment/cloth_marks.h"
#include "garment/tools.h"
#include "viewport/marks.h"

namespace toile::studio {

ClothTool::ClothTool(const Studio& studio, Draping& draping)
    : studio_(studio), editor_(studio.editor), draping_(draping) {
    for (Signal<>* signal : {&editor_.scene_changed, &editor_.time_changed}) {
        signal->listen(this, [this] {
            seen_.reset();
            pointed_.reset();
        });
    }
    draping.changed.listen(this, [this] { seen_.reset(); });
}

QString ClothTool::hint() const {
    if (editor_.cloth() == nullptr) {
        return editor_.garment() == nullptr ? tr("Choose a garment in the panel, or add a sheet of cloth")
                                            : tr("Click the garment to select a piece or a seam");
    }
    return draping_.on() ? tr("%1  ·  Esc takes the drape back").arg(use()) : use();
}

Qt::CursorShape ClothTool::hover(const std::optional<Pointer>& pointer) {
    pointer_ = pointer;
    pointed_ = pointer ? seen()->spot(*pointer) : std::nullopt;
    return pointed_ ? Qt::CrossCursor : Qt::ArrowCursor;
}

bool ClothTool::key(int key) {
    if (key != Qt::Key_Escape || !draping_.on()) {
        return false;
    }
    draping_.take_back();
    return true;
}

void ClothTool::adjust(ViewSettings& settings) {
    if (editor_.cloth() != nullptr) {
        std::erase(settings.selected, editor_.cloth()->id);
    }
}

const std::shared_ptr<const SeenCloth>& ClothTool::seen() {
    if (!seen_) {
        seen_ = std::make_shared<const SeenCloth>(editor_.scene(), draping_.frame());
    }
    return seen_;
}

std::optional<ClothSpot> ClothTool::take_spot(const Pointer& pointer) {
    const auto spot = seen()->spot(pointer);
    if (spot) {
        editor_.scene_wanted.send(SceneUse::edit);
        editor_.select({spot->object});
    }
    return spot;
}

Polyline ClothTool::line_of(const ClothRoute& route) {
    const Frame frame = draping_.frame();
    const auto drawn = std::ranges::find(frame.drawables, route.object, &Drawable::object);
    return drawn == frame.drawables.end() ? Polyline() : route_line(route.vertices, drawn->world_positions(), {}, 1);
}

void ClothTool::paint_route(QPainter& painter, const View& view, const ClothRoute& route, const QColor& colour) {
    const Polyline line = line_of(route);
    paint_line(painter, view, line, colour, 3);
    if (const auto start = line.points.size() != 1 ? std::nullopt : view.pixel_of(line.points.front())) {
        paint_dot(painter, to_point(*start), 4.5, colour);
    }
}

}  // namespace toile::studio
