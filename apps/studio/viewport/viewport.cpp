#include "viewport/viewport.h"

#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/views_part.h"
#include "toile/tools/pick.h"
#include "toile/view/framing.h"

namespace toile::studio {
namespace {

Camera squarely(const Camera& camera, Viewpoint viewpoint) {
    Camera result = seen_from(camera, viewpoint);
    result.orthographic = viewpoint != Viewpoint::three_quarter;
    return result;
}

std::array<Camera, 3> first_cameras() {
    return {squarely({}, Viewpoint::three_quarter), squarely({}, Viewpoint::front), squarely({}, Viewpoint::side)};
}

/// Where its author would have a document seen from: the start of its fly-through, or its first bookmark.
std::optional<Camera> opening_camera(const Scene& scene, const Frame& frame) {
    const std::vector<const Object*> views = scene.all<ViewsPart>();
    if (frame.camera || views.empty() || views.front()->as<ViewsPart>()->bookmarks.empty()) {
        return frame.camera;
    }
    return views.front()->as<ViewsPart>()->bookmarks.front().camera;
}

}  // namespace

Viewport::Viewport(Editor& editor) : editor_(editor), marks_(new QWidget(this)), cameras_(first_cameras()) {
    setObjectName("viewport");
    setAccessibleName(tr("Viewport"));
    setMinimumSize(320, 240);
    // A wet stroke is drawn in its own pane alone.
    setUpdateBehavior(PartialUpdate);
    // Marks lie in a widget of their own, so that a hover costs no new picture.
    marks_->setAttribute(Qt::WA_TransparentForMouseEvents);
    marks_->installEventFilter(this);

    settling_.setSingleShot(true);
    settling_.setInterval(250);
    connect(&settling_, &QTimer::timeout, this, [this] {
        // A fine picture would hold up the pen, and waits until that is lifted.
        if (!wet_ && std::exchange(moving_, false) && renderer_ && renderer_->is_software()) {
            redraw();
        }
    });

    editor.scene_changed.listen(this, [this] { on_edit(); });
    editor.time_changed.listen(this, [this] {
        follow_subject();
        fly();
        redraw_moving();
    });
    editor.document_replaced.listen(this, [this] {
        cameras_ = first_cameras();
        followed_ = {};
        follow_subject();
        const std::optional<Camera> kept = opening_camera(editor_.scene(), editor_.frame());
        cameras_[0] = kept.value_or(cameras_[0]);
        frame_all();
        if (kept) {
            cameras_[0] = *kept;
            shows_all_ = false;
        }
    });
    glimpsed_.setSingleShot(true);
    editor.tasks().progressed.listen(this, [this] { show_glimpse(); });
    Preferences& preferences = editor.preferences;
    for (Signal<>* signal : {&editor.selection_changed, &preferences.light.changed, &preferences.grid.changed}) {
        signal->listen(this, [this] { redraw(); });
    }
    preferences.inches.changed.listen(this, [this] { repaint_marks(); });
}

Viewport::~Viewport() {
    release_renderer();
}

void Viewport::on_edit() {
    follow_subject();
    const auto subjects = static_cast<std::size_t>(
        std::ranges::count_if(editor_.scene().objects(), [](const auto& object) { return is_subject(*object); }));
    if (std::exchange(subject_count_, subjects) < subjects || outgrown()) {
        frame_all();
    }
    if (wet_) {
        redraw();
        return;
    }
    // Edits in quick succession, as from a key that is held, count as a movement too.
    editor_.document().has_draft() || settling_.isActive() ? redraw_moving() : redraw();
    settling_.start();
}

void Viewport::set_flies(bool flies) {
    flies_ = flies;
    fly();
    redraw();
}

void Viewport::fly() {
    // The frame's own camera may be one of the scene's, which is looked through only when the user asks.
    for (const Object* views : editor_.scene().all<ViewsPart>()) {
        const bool plays = flies_ && views->visible && editor_.time();
        if (const auto camera = plays ? views->as<ViewsPart>()->camera_at(*editor_.time()) : std::nullopt) {
            cameras_[0] = *camera;
            shows_all_ = false;
            return;
        }
    }
}

QRect Viewport::pane_rect(int pane) const {
    // Panes of one size share the renderer's buffers.
    const int each = (width() - 2 * (pane_count() - 1)) / pane_count();
    return {pane * (each + 2), 0, each, height()};
}

int Viewport::pane_at(const QPointF& position) const {
    return std::clamp(static_cast<int>(position.x() * pane_count() / width()), 0, pane_count() - 1);
}

View Viewport::view(int pane) const {
    return {cameras_.at(pane), {pane_rect(pane).width(), height()}};
}

Pointer Viewport::pointer_at(const QPointF& position, int pane) const {
    return {view(pane), Vec2(position.x() - pane_rect(pane).x(), position.y())};
}

void Viewport::set_camera(int pane, const Camera& camera) {
    cameras_.at(pane) = camera;
    shows_all_ = false;
    redraw_moving();
}

void Viewport::look_from(Viewpoint viewpoint) {
    cameras_[0] = squarely(cameras_[0], viewpoint);
    shows_all_ ? frame_all() : redraw();
}

void Viewport::set_orthographic(bool orthographic) {
    cameras_[0].orthographic = orthographic;
    redraw();
}

void Viewport::frame_all() {
    Box box = subject_bounds(editor_.frame());
    if (box.isEmpty() || !editor_.scene().all<BodyPart>().empty()) {
        // Short people are not blown up to fill the picture.
        const Vec3 middle = box.isEmpty() ? Vec3::Zero() : Vec3(box.center());
        box.extend(Vec3(middle.x(), 0, middle.z())).extend(Vec3(middle.x(), 1.7F, middle.z()));
    }
    if (editor_.cloth() != nullptr) {
        box.extend(Vec3(box.center().x(), 0, box.center().z()));  // where it will fall
    }
    frame_box(box);
    shows_all_ = true;
}

bool Viewport::outgrown() {
    if (!shows_all_ || editor_.document().has_draft() || editor_.body() == nullptr) {
        return false;
    }
    const Box box = subject_bounds(editor_.frame());
    const auto top =
        box.isEmpty() ? std::nullopt : view().pixel_of({box.center().x(), box.max().y(), box.center().z()});
    return top && top->y() < 0;
}

void Viewport::frame_selection() {
    const Selection& selection = editor_.selection();
    const PosedSkeleton* posed = skeleton_in(editor_.frame(), selection.object);
    Box box;
    if (posed != nullptr && !selection.joint.empty()) {
        const int joint = posed->skeleton->joint(selection.joint);
        const Vec3 centre = posed->world_from_joint[joint].translation();
        float reach = 0.07F * posed_bounds(editor_.frame(), selection.object).sizes().maxCoeff();
        for (std::size_t j = 0; j < posed->world_from_joint.size(); ++j) {
            if (posed->skeleton->joints[j].parent == joint) {
                reach = std::max(reach, (posed->world_from_joint[j].translation() - centre).norm());
            }
        }
        box = Box(centre - Vec3::Constant(reach), centre + Vec3::Constant(reach));
    } else if (selection.object != 0) {
        box = posed_bounds(editor_.frame(), selection.object);
        for (const Polyline& line : editor_.frame().lines) {
            if (line.object == selection.object) {
                box.extend(bounds(line.points));
            }
        }
    }
    box.isEmpty() ? frame_all() : frame_box(box);
}

void Viewport::frame_box(const Box& box) {
    for (Camera& camera : cameras_) {
        camera = framing(camera, box, view().size.aspect());
    }
    // The front and the side are to one scale.
    const float distance = std::max(cameras_[1].distance(), cameras_[2].distance());
    for (Camera& camera : std::span(cameras_).subspan(1)) {
        camera.eye = camera.target - camera.forward() * distance;
    }
    shows_all_ = false;
    slack_.setZero();
    redraw();
}

void Viewport::set_split(bool split) {
    split_ = split;
    frame_all();
}

void Viewport::set_shading(Shading shading) {
    shading_ = shading;
    redraw();
}

void Viewport::set_layers(const QList<Layer*>& layers) {
    layers_ = QList<QPointer<Layer>>(layers.begin(), layers.end());
    redraw();
}

void Viewport::set_empty_advice(const QString& advice) {
    empty_advice_ = advice;
    repaint_marks();
}

void Viewport::redraw() {
    kept_ = false;
    update();
    repaint_marks();
}

void Viewport::redraw_moving() {
    moving_ = true;
    settling_.start();
    redraw();
}

void Viewport::show_glimpse() {
    const auto latest = editor_.tasks().glimpse();
    if (latest != glimpse_ && (!latest || !glimpsed_.isActive())) {
        glimpse_ = latest;
        if (latest && latest->time > 0) {
            editor_.set_time(latest->time);
        }
        // Drawing in software takes the processor from the work that is watched.
        glimpsed_.start(renderer_ && renderer_->is_software() ? 400 : 30);
        redraw_moving();
    }
}

void Viewport::follow_subject() {
    const Object* rigged = editor_.rigged();
    const PosedSkeleton* posed = rigged == nullptr ? nullptr : skeleton_in(editor_.frame(), rigged->id);
    const bool is_body = editor_.body() != nullptr;
    if (posed == nullptr || posed->world_from_joint.empty()) {
        followed_ = {};
        return;
    }
    // A character may travel by any of its joints, may be of any size, and may need a clip to put it on the floor.
    const auto leaders = std::span(posed->world_from_joint).first(is_body ? 1 : posed->world_from_joint.size());
    const float leash = is_body ? 0.1F : 0.04F * cameras_[0].distance();
    Vec3 root = Vec3::Zero();
    for (const Affine& joint : leaders) {
        root += joint.translation().cwiseProduct(Vec3(1, is_body ? 0 : 1, 1)) / static_cast<float>(leaders.size());
    }
    const Vec3 moved = root - std::exchange(followed_at_, root);
    const std::pair now(posed->object, is_body ? nullptr : posed->skeleton);
    const bool same_body = std::exchange(followed_, now) == now;
    if (same_body && (is_body || is_animated(editor_.scene(), rigged->id)) && editor_.preferences.follow.on() &&
        !editor_.document().has_draft()) {
        // On a short leash, so that the picture does not sway with the hips.
        slack_ += moved;
        const Vec3 shift = slack_.normalized() * std::max(slack_.norm() - leash, 0.0F);
        slack_ -= shift;
        for (Camera& camera : cameras_) {
            camera.eye += shift;
            camera.target += shift;
        }
    }
}

void Viewport::resizeEvent(QResizeEvent* event) {
    marks_->setGeometry(rect());
    if (shows_all_) {
        frame_all();
    }
    if (draw_count_ > 0) {
        redraw_moving();
    }
    QOpenGLWidget::resizeEvent(event);
}

}  // namespace toile::studio
