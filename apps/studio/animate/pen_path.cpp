#include <QCheckBox>

#include "animate/parts.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/sketch/shown.h"
#include "toile/tools/path_tracing.h"
#include "toile/view/camera.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// In the order of the tool's choices.
enum class PathPlane { ground, view, canvas };

/// Where an object and all that it carries are seen.
struct Presence {
    Box box;
    std::optional<Vec3> canvas_normal;
};

Presence presence_of(Editor& editor, ObjectId id) {
    const auto is_carried = [&](ObjectId other) {
        while (other != 0 && other != id) {
            other = parent_at(editor.scene().at(other), editor.time()).object;
        }
        return other == id;
    };
    Frame frame = editor.frame();
    std::erase_if(frame.drawables, [&](const Drawable& each) { return !is_carried(each.object); });
    std::erase_if(frame.skeletons, [&](const PosedSkeleton& each) { return !is_carried(each.object); });
    Presence presence{posed_bounds({.drawables = frame.drawables, .skeletons = frame.skeletons})};
    for (const PlacedCanvas& canvas : frame.canvases) {
        if (const Box drawn = sketch::shown_bounds(*canvas.shown); is_carried(canvas.object) && !drawn.isEmpty()) {
            presence.box.extend(drawn.transformed(canvas.world_from_canvas));
            presence.canvas_normal = canvas.world_from_canvas.linear().col(2).normalized();
        }
    }
    return presence;
}

/// The tool paints the path for as long as this lives.
class PathGesture final : public Gesture {
public:
    explicit PathGesture(std::shared_ptr<PathTracing> tracing) : tracing_(std::move(tracing)) {}

    Proposal follow(const Pointer& pointer) override {
        tracing_->follow(pointer);
        const std::vector<double>& seconds = tracing_->path().seconds;
        return {.amount = seconds.empty() ? 0 : seconds.back(), .quantity = Quantity::time};
    }

private:
    std::shared_ptr<PathTracing> tracing_;
};

class PenPathTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PenPathTool)

public:
    explicit PenPathTool(Editor& editor) : editor_(editor) {
        editor.selection_changed.listen(this, [this] { suit_selection(); });
    }

    [[nodiscard]] QString hint() const override {
        const Object* object = selected();
        return object == nullptr ? tr("Select what is to follow a path")
                                 : tr("Drag the path of %1, at the pace that it should go").arg(to_qt(object->name));
    }

    QWidget* make_options() override {
        return make_row(
            {with_tip(plane_, tr("Where the path lies: level with the object's foot, square to the view, or "
                                 "in the plane of the selected drawing")),
             with_tip(facing_, tr("Turns the object to go front first")), nullptr});
    }

    void set_active(bool active) override {
        active_ = active;
        suit_selection();
    }

    Qt::CursorShape hover(const std::optional<Pointer>& /*pointer*/) override {
        return selected() == nullptr ? Qt::ArrowCursor : Qt::CrossCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        if (selected() == nullptr) {
            editor_.tell(Message::Level::note, hint());
            return std::nullopt;
        }
        editor_.pause_wanted.send();
        const ObjectId id = selected()->id;
        const Presence presence = presence_of(editor_, id);
        const bool seen = !presence.box.isEmpty();
        Vec3 anchor = seen ? Vec3(presence.box.center())
                           : Vec3(world_from_object(editor_.scene(), id, editor_.time()).translation());
        Vec3 normal = start.view.camera.forward();
        if (plane() == PathPlane::ground) {
            anchor.y() = seen ? presence.box.min().y() : 0;
            normal = Vec3::UnitY();
        } else if (plane() == PathPlane::canvas) {
            normal = presence.canvas_normal.value_or(normal);
        }
        const auto tracing = std::make_shared<PathTracing>(Plane{anchor, normal});
        tracing->follow(start);
        drawn_ = tracing;
        return Drag{std::make_unique<PathGesture>(tracing), tr("Path"), tr("Go slowly, or stop, where it should"), true,
                    [=, this](const Call& /*call*/) { take(id, anchor, tracing->path(), start.view); }};
    }

    void paint(QPainter& painter, const View& view) override {
        const auto tracing = drawn_.lock();
        if (!tracing || tracing->path().points.empty()) {
            return;
        }
        const TimedPath& path = tracing->path();
        paint_line(painter, view, {.points = path.points}, active_colour(), 2);
        // Dots at even times show the pace.
        constexpr double step = 0.125;
        for (std::size_t k = 0; k < path.points.size(); ++k) {
            const bool ticks = k == 0 || std::floor(path.seconds[k] / step) > std::floor(path.seconds[k - 1] / step);
            if (const auto pixel = view.pixel_of(path.points[k]); pixel && ticks) {
                paint_dot(painter, to_point(*pixel), 3, active_colour());
            }
        }
    }

private:
    [[nodiscard]] const Object* selected() const { return editor_.scene().find(editor_.selection().object); }
    [[nodiscard]] PathPlane plane() const { return static_cast<PathPlane>(plane_->choice()); }

    /// A drawing starts out in its own plane.
    void suit_selection() {
        if (!active_) {
            return;
        }
        const bool drawing = selected() != nullptr &&
                             (selected()->kind() == "canvas" || selected()->kind() == "group") &&
                             presence_of(editor_, selected()->id).canvas_normal;
        const int canvas = static_cast<int>(PathPlane::canvas);
        plane_->button(canvas)->setEnabled(drawing);
        if (std::exchange(on_drawing_, drawing) != drawing) {
            plane_->show_choice(drawing ? canvas : static_cast<int>(PathPlane::ground));
        }
    }

    void take(ObjectId id, const Vec3& anchor, const TimedPath& path, const View& view) {
        if (path.points.size() < 2) {
            editor_.tell(Message::Level::advice,
                         tr("The path missed its plane: look down on that, or draw in the plane of the view"));
            return;
        }
        // No hand is steadier than a few pixels.
        const double tolerance = std::max(0.01 * bounds(path.points).diagonal().norm(), 2.0 * view.pixel_span(anchor));
        const auto report =
            editor_.apply({"follow_path", Value::Record{{"object", id},
                                                        {"points", to_value(path.points)},
                                                        {"times", to_value(path.seconds)},
                                                        {"start", editor_.time().value_or(0)},
                                                        {"anchor", to_value(anchor)},
                                                        {"tolerance", tolerance},
                                                        {"facing", facing_->isChecked() ? "automatic" : "none"}}});
        if (report) {
            editor_.tell(Message::Level::note,
                         tr("Keyed the path up to frame %1, in %2 keys")
                             .arg(std::lround(report->data.at("end").number() * editor_.scene().settings.frame_rate))
                             .arg(report->data.at("keys").number()));
        }
    }

    Editor& editor_;
    Segments* plane_ =
        new Segments(tr("Plane of the path"), {tr("On the ground"), tr("In the view"), tr("On the canvas")});
    QCheckBox* facing_ = new QCheckBox(tr("Face along it"));
    std::weak_ptr<const PathTracing> drawn_;
    bool active_ = false;
    bool on_drawing_ = false;
};

}  // namespace

void add_pen_path(const Studio& studio, AnimateParts& parts) {
    parts.workspace.tools.push_back(
        {{.id = "tool_pen_path", .text = QObject::tr("Pen path"), .icon = "pen_path", .keys = "Shift+P"},
         std::make_unique<PenPathTool>(studio.editor)});
}

}  // namespace toile::studio
