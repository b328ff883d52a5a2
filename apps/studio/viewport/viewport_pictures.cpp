// What the viewport draws. Its cameras are in viewport.cpp.

#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "editor/strings.h"
#include "toile/core/error.h"
#include "toile/core/log.h"
#include "toile/sketch/shown.h"
#include "viewport/marks.h"
#include "viewport/viewport.h"
#include "widgets/theme.h"

namespace toile::studio {

int Viewport::pane_of(const View& view) const {
    const auto panes = std::span(cameras_).first(pane_count());
    return static_cast<int>(std::ranges::find(panes, view.camera) - panes.begin()) % pane_count();
}

void Viewport::show_wet(const sketch::WetStroke& stroke, ObjectId canvas, int covered_by, const View& view) {
    if (!wet_) {
        repaint_marks();
    }
    wet_ = Wet{&stroke, canvas, covered_by, pane_of(view)};
    // What is drawn from here must stay where it is when the window is resized.
    shows_all_ = false;
    update();
}

void Viewport::drop_wet() {
    if (std::exchange(wet_, std::nullopt)) {
        moving_ = false;
        redraw();
    }
}

std::optional<Vec3> Viewport::colour_at(const Pointer& pointer) {
    const RenderTarget target = target_of(pane_of(pointer.view));
    const Vec2 at = pointer.pixel * static_cast<float>(devicePixelRatioF());
    const QPoint pixel(static_cast<int>(std::floor(at.x())), static_cast<int>(std::floor(at.y())));
    if (!renderer_ || !QRect(0, 0, target.size.width, target.size.height).contains(pixel)) {
        return std::nullopt;
    }
    std::array<std::uint8_t, 4> rgba{};
    makeCurrent();
    context()->functions()->glReadPixels(target.left + pixel.x(), target.size.height - 1 - pixel.y(), 1, 1, GL_RGBA,
                                         GL_UNSIGNED_BYTE, rgba.data());
    doneCurrent();
    return Vec3(rgba[0], rgba[1], rgba[2]) / 255;
}

void Viewport::initializeGL() {
    // Moving the widget to another window replaces its context, and calls this again.
    context_watch_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release_renderer(); });
    try {
        renderer_ = std::make_unique<Renderer>();
        log_line(LogLevel::info, "drawing with " + renderer_->name());
    } catch (const Error& error) {
        failure_ = to_qt(error.what());
    }
}

void Viewport::release_renderer() {
    disconnect(context_watch_);
    makeCurrent();
    renderer_.reset();
    kept_ = false;
    doneCurrent();
}

ViewSettings Viewport::view_settings() {
    const bool rough = (moving_ || glimpse_) && renderer_->is_software();
    ViewSettings settings{.shading = shading_,
                          .background = editor_.preferences.light.on() ? Background::light : Background::dark,
                          .quality = rough ? Quality::draft : Quality::full,
                          .grid = editor_.preferences.grid.on(),
                          .pixel_ratio = static_cast<float>(devicePixelRatioF())};
    const Frame& frame = editor_.frame();
    if (!frame.canvases.empty() && frame.drawables.empty() && frame.crowds.empty()) {
        settings.background = Background::paper;  // dark ink would be lost on any other
        settings.grid = false;
    }
    const Selection& selection = editor_.selection();
    if (shading_ == Shading::weights && editor_.rigged() != nullptr) {
        settings.selected = {editor_.rigged()->id};
    } else if (selection.object != 0 && selection.joint.empty() && !glimpse_) {
        // With work under way on it, the outline would run round every patch where the two cross.
        settings.selected = {selection.object};
    }
    settings.weight_joint = editor_.joint().value_or(-1);
    for (Layer* layer : layers_) {
        layer->adjust(settings);
    }
    return settings;
}

RenderTarget Viewport::target_of(int pane) const {
    const auto device = [this](int pixels) { return qRound(pixels * devicePixelRatioF()); };
    const QRect place = pane_rect(pane);
    return {defaultFramebufferObject(), {device(place.width()), device(height())}, device(place.x())};
}

Frame Viewport::shown_frame() {
    Frame frame = editor_.frame();
    for (Layer* layer : layers_) {
        layer->change(frame);
    }
    // A camera or a light has no surface to outline.
    const ObjectId selected = editor_.selection().object;
    if (std::ranges::count(frame.cameras, selected, &PlacedCamera::object) > 0 ||
        std::ranges::count(frame.lights, selected, &PlacedLight::object) > 0) {
        const QColor lit = active_colour();
        for (Polyline& line : frame.lines) {
            if (line.object == selected) {
                line.colour = Vec4(lit.redF(), lit.greenF(), lit.blueF(), 1);
                line.width = 2.5F;
            }
        }
    }
    std::vector<Drawable> glimpsed = glimpse_ ? glimpse_->drawables : std::vector<Drawable>();
    // Cloth and garments that are being baked take their own places. Any other work is seen beside the scene.
    const auto is_baking = [&](const Drawable& drawable) {
        const Object* object = editor_.scene().find(drawable.object);
        return object != nullptr && (object->kind() == "cloth" || object->kind() == "garment") &&
               std::ranges::count(glimpsed, drawable.object, &Drawable::object) > 0;
    };
    std::erase_if(frame.drawables, is_baking);
    std::vector<Drawable> beside;
    std::ranges::partition_copy(glimpsed, std::back_inserter(frame.drawables), std::back_inserter(beside), is_baking);
    for (Layer* layer : layers_) {
        layer->restyle(frame.drawables);
        layer->add_lines(frame.lines);
    }
    std::ranges::move(beside, std::back_inserter(frame.drawables));
    for (const PosedSkeleton& posed : frame.skeletons) {
        // A bare skeleton has nothing else to show.
        if (shading_ == Shading::xray ||
            std::ranges::count(editor_.frame().drawables, posed.object, &Drawable::object) == 0) {
            std::ranges::move(bone_lines(posed, {0.35F, 0.7F, 1, 1}), std::back_inserter(frame.lines));
        }
    }
    return frame;
}

void Viewport::draw_scene() {
    QOpenGLFunctions* gl = context()->functions();
    gl->glClearColor(theme().window.redF(), theme().window.greenF(), theme().window.blueF(), 1);
    gl->glClear(GL_COLOR_BUFFER_BIT);
    if (!renderer_) {
        return;
    }
    const Frame frame = shown_frame();
    const ViewSettings settings = view_settings();
    for (int pane = 0; pane < pane_count(); ++pane) {
        renderer_->draw(frame, cameras_.at(pane), settings, target_of(pane));
    }
    kept_ = true;
    drawn_canvases_ = frame.canvases;
    ++draw_count_;
    draft_count_ += settings.quality == Quality::draft ? 1 : 0;
    if (settling_.isActive() && renderer_->is_software()) {
        // The pause that ends a movement counts from here, however long the picture took.
        gl->glFinish();
        settling_.start();
    }
}

void Viewport::draw_wet() {
    const auto placed = std::ranges::find(drawn_canvases_, wet_->canvas, &PlacedCanvas::object);
    const auto layers = placed == drawn_canvases_.end() ? 0 : static_cast<int>(placed->shown->layers.size());
    renderer_->draw_wet(*wet_->stroke, wet_->canvas, target_of(wet_->pane), std::max(layers - 1 - wet_->covered_by, 0));
    ++wet_count_;
}

void Viewport::paintGL() {
    try {
        if (!wet_ || !kept_) {
            draw_scene();
        }
        if (renderer_) {
            if (wet_) {
                draw_wet();
            }
            failure_.clear();
        }
    } catch (const Error& error) {
        failure_ = to_qt(error.what());
    }
}

bool Viewport::eventFilter(QObject* watched, QEvent* event) {
    if (watched == marks_ && event->type() == QEvent::Paint) {
        paint_marks();
    }
    return false;
}

void Viewport::paint_marks() {
    QPainter painter(marks_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().muted);
    if (!renderer_ || !failure_.isEmpty()) {
        painter.drawText(
            rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
            tr("The scene cannot be drawn. Toile needs a graphics driver with OpenGL 4.1.") + '\n' + failure_);
        return;
    }
    if (editor_.scene().objects().empty() && drawn_canvases_.empty() && !wet_) {
        const QString usual = tr("The scene is empty. Use the Add menu, or drop a file here.");
        painter.drawText(rect(), Qt::AlignCenter, empty_advice_.isEmpty() ? usual : empty_advice_);
    }
    for (int pane = 0; pane < pane_count(); ++pane) {
        painter.save();
        painter.setClipRect(pane_rect(pane));
        painter.translate(pane_rect(pane).topLeft());
        paint_compass(painter, view(pane));
        for (Layer* layer : layers_) {
            layer->paint(painter, view(pane));
        }
        painter.restore();
    }
}

}  // namespace toile::studio
