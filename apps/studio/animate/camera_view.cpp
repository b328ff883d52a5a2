#include <QPainterPath>

#include "animate/parts.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/scene/camera_part.h"
#include "toile/tools/staging.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

/// Looks through the camera that films, until the user moves the view; and brings cameras to the view.
class CameraView final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CameraView)

public:
    CameraView(const Studio& studio, Workspace& workspace)
        : editor_(studio.editor), viewport_(studio.viewport), actions_(studio.actions) {
        add_actions(workspace);
        editor_.time_changed.listen(this, [this] { follow(); });
        editor_.scene_changed.listen(this, [this] { follow(); });
        editor_.mode_changed.listen(this, [this] { follow(); });
        editor_.document_replaced.listen(this, [this] {
            through_.reset();
            // By then the document has chosen its workspace.
            QTimer::singleShot(0, this, [this] {
                if (editor_.animating() && filming() != 0) {
                    look(true);
                }
            });
        });
    }

    void change(Frame& frame) override {
        if (through_ && viewport_.view().camera != through_->camera) {
            leave();
        } else if (through_ && viewport_.view().size != through_->size) {
            follow();
        }
        const ObjectId selected = editor_.selection().object;
        const bool is_staged = frame.cameras.size() + frame.lights.size() > 0;
        if (through_ && is_staged) {
            // The shot is judged without them, but for the light that is being set.
            std::erase_if(frame.lines, [&](const Polyline& line) {
                const Object* object = editor_.scene().find(line.object);
                return object != nullptr && object->as<AimedPart>() &&
                       (line.object != selected || line.object == filming());
            });
        }
    }

    void paint(QPainter& painter, const View& view) override {
        const Object* camera = through_ && view == *through_ ? editor_.scene().find(filming()) : nullptr;
        if (camera == nullptr) {
            return;
        }
        const Eigen::AlignedBox2f box = film_frame(view.size);
        const QRectF frame(to_point(box.min()), to_point(box.max()));
        QPainterPath outside;
        outside.addRect(0, 0, view.size.width, view.size.height);
        outside.addRect(frame);
        painter.fillPath(outside, QColor(0, 0, 0, 150));
        painter.setBrush(Qt::NoBrush);
        painter.setPen(camera->id == editor_.selection().object ? active_colour() : QColor(255, 255, 255, 110));
        painter.drawRect(frame);
        paint_label(painter, view, frame.topLeft() + QPointF(6, 17), to_qt(camera->name), {}, false);
    }

private:
    [[nodiscard]] ObjectId filming() const { return filming_camera(editor_.scene(), editor_.time()); }

    /// Null unless it is a P.
    template <class P>
    [[nodiscard]] const Object* selected() const {
        const Object* object = editor_.scene().find(editor_.selection().object);
        return object != nullptr && object->as<P>() ? object : nullptr;
    }

    void add_actions(Workspace& workspace) {
        workspace.actions << actions_.add(Menu::view, {.id = "look_through",
                                                       .text = tr("Look through the camera"),
                                                       .icon = "camera",
                                                       .keys = "C",
                                                       .run = [this] { look(!through_); },
                                                       .enabled = [this] { return filming() != 0; },
                                                       .checked = [this] { return through_.has_value(); }})
                          << actions_.add(Menu::view, {.id = "camera_to_view",
                                                       .text = tr("Bring the camera to this view"),
                                                       .icon = "frame",
                                                       .keys = "Shift+C; Ctrl+Alt+0",
                                                       .run = [this] { bring(); }})
                          << actions_.add(Menu::edit, {.id = "cut_to_camera",
                                                       .text = tr("Cut to the selected camera here"),
                                                       .icon = "cut",
                                                       .run = [this] { cut(); },
                                                       .enabled = [this] { return selected<CameraPart>(); }});
        editor_.time_changed.listen(this, [this] { actions_.find("look_through")->setEnabled(filming() != 0); });
    }

    void look(bool through) {
        if (through) {
            before_ = through_ ? before_ : viewport_.view().camera;
            through_ = viewport_.view();
            follow();
        } else if (through_) {
            // From the camera's own place there would be nothing to see of it.
            const bool stayed = before_.eye.isApprox(through_->camera.eye, 1e-3F);
            before_.eye += stayed ? Vec3(0.6F * (before_.eye - before_.target)) : Vec3::Zero();
            viewport_.set_camera(0, before_);
            leave();
        }
        actions_.refresh();
    }

    void leave() {
        through_.reset();
        actions_.find("look_through")->setChecked(false);
        viewport_.redraw();
    }

    void follow() {
        if (!through_) {
            return;
        }
        // The viewport carries its camera along with a figure, but only the user turns it or brings it nearer.
        const Camera now = viewport_.view().camera;
        const Camera& left = through_->camera;
        const bool is_moved = (now.target - now.eye - (left.target - left.eye)).norm() > 1e-3F * left.distance();
        const std::optional<Camera> filmed = filming() == 0 ? std::nullopt : editor_.frame().camera;
        if (is_moved || !filmed || !editor_.animating()) {
            leave();
            return;
        }
        through_ = View{view_through(*filmed, viewport_.view().size), viewport_.view().size};
        if (through_->camera != now) {
            viewport_.set_camera(0, through_->camera);
        }
    }

    void bring() {
        const Object* chosen =
            selected<AimedPart>() != nullptr ? selected<AimedPart>() : editor_.scene().find(filming());
        if (chosen == nullptr) {
            actions_.find("add_camera")->trigger();
            return;
        }
        const ObjectId id = chosen->id;
        const Camera seen = viewport_.view().camera;
        const Call call{"place_camera", Value::Record{{"object", id},
                                                      {"eye", to_value(seen.eye)},
                                                      {"target", to_value(seen.target)},
                                                      {"up", to_value(seen.up)},
                                                      {"time", to_value(editor_.time())}}};
        if (editor_.apply(call, tr("Bring %1 to the view").arg(to_qt(chosen->name))) && id == filming()) {
            look(true);
        }
    }

    void cut() {
        const Object& camera = *selected<CameraPart>();
        const double rate = editor_.scene().settings.frame_rate;
        const double time = std::round(editor_.time().value_or(0) * rate) / rate;
        editor_.apply({"cut_to_camera", Value::Record{{"camera", camera.id}, {"time", time}}},
                      tr("Cut to %1").arg(to_qt(camera.name)));
    }

    Editor& editor_;
    Viewport& viewport_;
    Actions& actions_;
    std::optional<View> through_;  ///< as it was last given to the viewport
    Camera before_;
};

}  // namespace

void add_camera_view(const Studio& studio, AnimateParts& parts) {
    parts.workspace.layers.push_back(std::make_unique<CameraView>(studio, parts.workspace));
}

}  // namespace toile::studio
