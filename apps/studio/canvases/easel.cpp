#include "canvases/easel.h"

#include "toile/scene/evaluate.h"
#include "toile/scene/views_part.h"

namespace toile::studio {

bool is_canvas_or_group(const Object* object) {
    return object != nullptr && (object->as<CanvasPart>() != nullptr || object->as<GroupPart>() != nullptr);
}

Easel::Easel(const Studio& lent, Desk& shared) : studio(lent), desk(shared) {
    Editor& editor = studio.editor;
    for (Signal<>* signal : {&editor.scene_changed, &editor.selection_changed, &desk.changed}) {
        signal->listen(this, [this] { follow_selection(); });
    }
    for (Signal<>* signal : {&editor.document_replaced, &editor.time_changed, &editor.pause_wanted}) {
        signal->listen(this, [this] { glide_.stop(); });
    }
    for (Signal<>* signal : {&editor.scene_changed, &studio.input.tool_changed}) {
        signal->listen(this, [this] { ask_for_joint({}); });
    }
    ruled.changed.listen(this, [this] { studio.viewport.redraw(); });
    changed.listen(this, [this] {
        studio.actions.refresh();
        studio.viewport.repaint_marks();
        studio.input.hint_changed.send();
    });
    desk.changed.listen(this, [this] { studio.actions.refresh(); });

    glide_.setStartValue(0.0);
    glide_.setEndValue(1.0);
    glide_.setDuration(400);
    connect(&glide_, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { glide(share.toDouble()); });
}

const Object* Easel::leader() const {
    return chosen_.empty() ? nullptr : studio.editor.scene().find(chosen_.back());
}

void Easel::choose(std::vector<ObjectId> objects) {
    if (objects.empty() || objects == chosen_) {
        studio.editor.select({chosen_.empty() ? 0 : chosen_.back()});
        return;
    }
    for (const Object* canvas : studio.editor.scene().all<CanvasPart>()) {
        if (!is_within(desk.canvas(), objects.back()) && is_within(canvas->id, objects.back())) {
            desk.choose_canvas(canvas->id);
        }
    }
    if (chosen_.empty() || objects.back() != chosen_.back()) {
        pivot_.setZero();
    }
    chosen_ = std::move(objects);
    studio.editor.select({chosen_.back()});
    changed.send();
}

bool Easel::is_within(ObjectId object, ObjectId holder) const {
    while (object != 0 && object != holder) {
        object = studio.editor.scene().at(object).parent.object;
    }
    return object != 0;
}

void Easel::follow_selection() {
    const Scene& scene = studio.editor.scene();
    const Object* selected = scene.find(studio.editor.selection().object);
    const ObjectId lead = is_canvas_or_group(selected) ? selected->id : desk.canvas();
    std::vector<ObjectId> objects = chosen_;
    std::erase_if(objects, [&](ObjectId id) { return !is_canvas_or_group(scene.find(id)); });
    if (objects.empty() || objects.back() != lead) {
        objects.assign(lead == 0 ? 0 : 1, lead);
        pivot_.setZero();
    }
    if (std::exchange(chosen_, objects) != objects) {
        changed.send();
    }
}

void Easel::set_pivot(const Vec2& pivot) {
    pivot_ = pivot;
    changed.send();
}

void Easel::ask_for_joint(JointTaker take) {
    if (take) {
        trigger("tool_canvas");
    }
    if (take || joint_taker_) {
        joint_taker_ = std::move(take);
        changed.send();
    }
}

const PlacedCanvas* Easel::placed() const {
    return find_canvas(studio.editor.frame(), desk.canvas());
}

Affine Easel::world_from_canvas() const {
    const PlacedCanvas* shown = placed();
    return shown != nullptr ? shown->world_from_canvas
                            : world_from_object(studio.editor.scene(), desk.canvas(), studio.editor.time());
}

QString Easel::name_of(ObjectId object) const {
    const Object* found = studio.editor.scene().find(object);
    return found == nullptr ? QString() : to_qt(found->name);
}

float Easel::snap_step(const View& view, const Vec3& place) const {
    const bool inches = studio.editor.preferences.inches.on();
    const float least = 8 * view.pixel_span(place);
    const auto steps = inches ? std::array{0.003175F, 0.00635F, 0.0254F, 0.0762F, 0.3048F, 0.9144F, 3.048F}
                              : std::array{0.001F, 0.01F, 0.05F, 0.1F, 0.5F, 1.0F, 10.0F};
    return *std::min(std::ranges::lower_bound(steps, least), steps.end() - 1);
}

void Easel::glide_to(const Camera& camera) {
    studio.editor.pause_wanted.send();
    glide_from_ = glide_last_ = studio.viewport.view().camera;
    glide_end_ = camera;
    glide_.start();
}

void Easel::glide(double share) {
    if (!gliding()) {
        return;
    }
    if (camera() != glide_last_) {
        glide_.stop();
        return;
    }
    ViewsPart flight;
    flight.bookmarks = {{"from", glide_from_}, {"to", glide_end_}};
    flight.keys = {{"from", 0}, {"to", 1}};
    studio.viewport.set_camera(0, *flight.camera_at(share));
    glide_last_ = camera();
}

QMenu* Easel::add_menu(Menu to, const QString& title, const char* id) {
    QMenu* menu = studio.actions.menu(to)->addMenu(title);
    menu->setObjectName(id);
    const auto show = [this, menu] { menu->menuAction()->setVisible(desk.is_open()); };
    desk.open_changed.listen(menu, show);
    show();
    return menu;
}

Call Easel::timed(Call call) const {
    if (const auto time = studio.editor.time()) {
        call.parameters["time"] = *time;
    }
    return call;
}

bool Easel::add(const Call& call, const QString& step) {
    const auto report = studio.editor.apply(call, step);
    if (report) {
        choose({added_by(*report)});
    }
    return report.has_value();
}

void Easel::adjust(ViewSettings& settings) {
    const bool is_watched = studio.actions.find("play")->isChecked() || studio.actions.find("replay")->isChecked();
    settings.ruled_canvas = ruled.on() && !is_watched ? desk.canvas() : 0;
}

}  // namespace toile::studio
