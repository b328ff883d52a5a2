#include <QCheckBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/physics_preview.h"
#include "animate/property_rows.h"
#include "editor/wording.h"
#include "toile/scene/physics_part.h"
#include "toile/tools/throwing.h"
#include "viewport/marks.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

/// The selected object, or the one that it belongs to; null if that can take no part in physics.
const Object* physics_target(const Editor& editor) {
    const Object* object = editor.scene().find(editor.selection().object);
    while (object != nullptr && !object->part->dependencies().empty()) {
        object = editor.scene().find(object->part->dependencies().front());
    }
    return object != nullptr && can_have_physics(*object) ? object : nullptr;
}

const Object* selected_physics(const Editor& editor) {
    const Object* target = physics_target(editor);
    return target == nullptr ? nullptr : physics_of(editor.scene(), target->id);
}

bool is_baked(const Scene& scene) {
    return std::ranges::any_of(scene.all<PhysicsPart>(),
                               [](const Object* each) { return each->as<PhysicsPart>()->bake != nullptr; });
}

class ThrowTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ThrowTool)

public:
    explicit ThrowTool(const Studio& studio) : studio_(studio) {
        studio.editor.watch(this, [this] { find_arrow(); });
    }

    [[nodiscard]] QString hint() const override {
        return tr("Click an object, and drag the dot at the tip of its arrow to throw it");
    }

    void set_active(bool active) override {
        active_ = active;
        find_arrow();
        if (active) {
            show_animate_tab(studio_, AnimateTab::physics);
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const bool lit = pointer && is_on_tip(*pointer);
        if (std::exchange(lit_, lit) != lit) {
            studio_.viewport.repaint_marks();
        }
        return lit ? Qt::OpenHandCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        if (!is_on_tip(start)) {
            return std::nullopt;
        }
        return Drag{drag_throw(*arrow_, start), tr("Throw %1").arg(to_qt(physics_target(studio_.editor)->name)),
                    tr("X, Y or Z holds it to an axis, and Ctrl to round speeds"), false};
    }

    void paint(QPainter& painter, const View& view) override {
        const auto tip = arrow_ ? view.pixel_of(arrow_->tip()) : std::nullopt;
        if (!tip) {
            return;
        }
        const Vec3 shaft = arrow_->tip() - arrow_->origin.place;
        const Vec3 side = shaft.cross(view.camera.forward()) * 0.07F;
        const Vec3 neck = arrow_->tip() - 0.18F * shaft;
        paint_line(painter, view, {.points = {arrow_->origin.place, arrow_->tip()}}, active_colour(), 2.5);
        paint_line(painter, view, {.points = {neck + side, arrow_->tip(), neck - side}}, active_colour(), 2.5);
        paint_dot(painter, to_point(*tip), lit_ ? 7 : 5, active_colour());
        paint_label(painter, view, to_point(*tip) + QPointF(14, -14), tr("Throw"),
                    tr("%L1 m/s").arg(arrow_->velocity.norm(), 0, 'f', 1), lit_);
    }

private:
    [[nodiscard]] bool is_on_tip(const Pointer& pointer) const {
        const auto tip = arrow_ ? pointer.view.pixel_of(arrow_->tip()) : std::nullopt;
        return tip && (*tip - pointer.pixel).norm() < 16;
    }

    void find_arrow() {
        arrow_.reset();
        if (const Object* target = active_ ? physics_target(studio_.editor) : nullptr) {
            studio_.editor.attempt([&] { arrow_ = throw_arrow(studio_.editor.scene(), target->id); });
        }
        studio_.viewport.repaint_marks();
    }

    Studio studio_;
    std::optional<ThrowArrow> arrow_;
    bool active_ = false;
    bool lit_ = false;
};

/// The selected object's part in physics.
class RoleControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::RoleControls)

public:
    explicit RoleControls(const Studio& studio) : studio_(studio), editor_(studio.editor) {
        const PropertyRow friction{"friction", tr("Friction"), {{0, 2}}};
        const PropertyRow bounce{"bounce", tr("Bounce"), {{0, 1}}};
        const PropertyRow shape{"shape", tr("Shape")};
        const PropertyRow depth{"depth", tr("Depth of a sketch")};
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        note_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        column->addWidget(make_row({note_, ghost_, remove_}));
        column->addWidget(roles_);
        add_rows(*column, {PhysicsRole::body},
                 {{"mass", tr("Mass")}, bounce, friction, {"rolling", tr("Rolling resistance"), {{0, 0.5}}}});
        add_rows(*column, {PhysicsRole::ragdoll}, {{"strength", tr("Strength"), {{0, 1}}}, friction});
        add_rows(*column, {PhysicsRole::obstacle}, {bounce, friction, shape, depth});
        add_rows(*column, {PhysicsRole::body, PhysicsRole::ragdoll},
                 {{"drag", tr("Drag"), {{0, 5}}},
                  {"velocity", tr("Throw (m/s)")},
                  {"spin", tr("Spin in a second")},
                  {"inherits", tr("Add the speed of its keys")},
                  {"start", tr("Takes over at")},
                  {"end", tr("Gives back at (0: never)")},
                  {"blend", tr("Blends back over")}});
        add_rows(*column, {PhysicsRole::body}, {{"planar", tr("Keep to its plane")}, shape, depth});
        editor_.watch(this, [this] { show_role(); });
        show_role();
    }

private:
    /// In the order of the buttons.
    static constexpr std::array offered{PhysicsRole::body, PhysicsRole::ragdoll, PhysicsRole::obstacle};

    void add_rows(QVBoxLayout& column, const std::vector<PhysicsRole>& roles, std::vector<PropertyRow> rows) {
        const auto shown = [this, roles]() -> ObjectId {
            const Object* physics = selected_physics(editor_);
            return physics && std::ranges::count(roles, physics->as<PhysicsPart>()->role) > 0 ? physics->id : 0;
        };
        QWidget* widget = make_property_rows(editor_, shown, std::move(rows));
        column.addWidget(widget);
        widget->hide();
        editor_.watch(widget, [=] { widget->setHidden(shown() == 0); });
    }

    void show_role() {
        const Object* target = physics_target(editor_);
        const Object* physics = selected_physics(editor_);
        const PhysicsRole role = physics != nullptr ? physics->as<PhysicsPart>()->role : PhysicsRole::ghost;
        const bool is_ghost = physics != nullptr && role == PhysicsRole::ghost;
        roles_->setEnabled(target != nullptr);
        roles_->show_choice(
            role == PhysicsRole::ghost ? -1 : static_cast<int>(std::ranges::find(offered, role) - offered.begin()));
        ghost_->setHidden(target == nullptr || is_ghost);
        remove_->setHidden(physics == nullptr);
        note_->setText(
            target == nullptr
                ? tr("Select a prop, a sketch or a figure to throw it or let it fall.")
                : (is_ghost ? tr("Things pass through %1.") : tr("%1 takes part as:")).arg(to_qt(target->name)));
    }

    void choose(PhysicsRole role) {
        const char* name = enum_names(role).at(static_cast<std::size_t>(role));
        if (editor_.apply({"set_physics", Value::Record{{"object", physics_target(editor_)->id}, {"role", name}}}) &&
            (role == PhysicsRole::body || role == PhysicsRole::ragdoll)) {
            studio_.actions.find("tool_throw")->trigger();
        }
    }

    void remove() {
        const Selection kept{physics_target(editor_)->id};
        editor_.apply({"clear_physics", Value::Record{{"object", kept.object}, {"remove", true}}},
                      tr("Remove physics"));
        editor_.select(kept);
    }

    Studio studio_;
    Editor& editor_;
    QLabel* note_ = make_note({});
    QToolButton* ghost_ =
        make_icon_button("xray", tr("Let things pass through it"), [this] { choose(PhysicsRole::ghost); });
    QToolButton* remove_ = make_icon_button("delete", tr("Remove its physics"), [this] { remove(); });
    Segments* roles_ = new Segments(tr("Part in physics"), {tr("Thrown"), tr("Ragdoll"), tr("Obstacle")},
                                    [this](int index) { choose(offered.at(index)); });
};

/// The preview runs for as long as these can be seen.
class BakeControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BakeControls)

public:
    BakeControls(Editor& editor, PhysicsPreview& preview) : editor_(editor), preview_(&preview) {
        previewing_->setChecked(true);
        previewing_->setFocusPolicy(Qt::TabFocus);
        connect(previewing_, &QCheckBox::toggled, this, [this] { arm(); });
        tolerance_->setToolTip(plain_tooltip(tr("How far the keys may stray from the simulation")));
        status_->setObjectName("physics_status");
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(make_row({previewing_, nullptr, make_label(tr("Tolerance")), tolerance_}));
        column->addWidget(make_row({bake_, nullptr, clear_}));
        column->addWidget(status_);
        editor.watch(this, [this] { show_state(); });
        preview.changed.listen(this, [this] { show_state(); });
        show_state();
    }

    void bake() {
        editor_.start(tr("Baking physics"), {"bake_physics", Value::Record{{"tolerance", preview_->tolerance()}}},
                      [this](const Report& report) {
                          const QString made = tr("Made %L1 keys in place of %L2 samples.")
                                                   .arg(static_cast<qlonglong>(report.data.at("keys").number()))
                                                   .arg(static_cast<qlonglong>(report.data.at("samples").number()));
                          status_->setText(made);
                          if (report.warnings.empty()) {
                              editor_.tell(Message::Level::note, made);
                          }
                      });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { arm(); }
    void hideEvent(QHideEvent* /*event*/) override { arm(); }

private:
    void arm() {
        if (preview_) {
            preview_->set_active(isVisible() && previewing_->isChecked());
        }
    }

    [[nodiscard]] QString state() const {
        if (const BakedPhysics* baked = preview_->baked(); baked != nullptr && !baked->warnings.empty()) {
            return capitalised(without_flags(baked->warnings.front())) + '.';
        } else if (baked != nullptr) {
            qlonglong keys = 0;
            for (const BakedFlight& flight : baked->flights) {
                keys += static_cast<qlonglong>(flight.keys);
            }
            return tr("Play to see the preview. A bake makes %L1 keys.").arg(keys);
        }
        if (preview_->is_running() || !preview_->failure().isEmpty()) {
            return preview_->is_running() ? tr("Simulating…") : preview_->failure() + '.';
        }
        return is_baked(editor_.scene()) ? tr("Baked: edit the keys like any others.") : QString();
    }

    void show_state() {
        tolerance_->show_value(preview_->tolerance());
        bake_->setEnabled(has_physics(editor_.scene()));
        clear_->setEnabled(is_baked(editor_.scene()));
        status_->setText(state());
    }

    void take_tolerance(std::optional<double> typed) {
        preview_->set_tolerance(std::clamp(typed.value_or(PhysicsBaking().tolerance), 1e-4, 1.0));
        show_state();
    }

    Editor& editor_;
    QPointer<PhysicsPreview> preview_;
    QCheckBox* previewing_ = new QCheckBox(tr("Preview"));
    TypedField* tolerance_ = new TypedField(editor_, tr("Physics tolerance"), Quantity::length,
                                            [this](std::optional<double> typed) { take_tolerance(typed); });
    QPushButton* bake_ = make_main_button(tr("Bake to keys"), [this] { bake(); });
    QPushButton* clear_ = make_button(tr("Own keys back"), [this] { editor_.apply({"clear_physics"}); });
    QLabel* status_ = make_note({});
};

QWidget* make_world_section(Editor& editor) {
    const auto world = [&editor]() -> ObjectId {
        const std::vector<const Object*> worlds = editor.scene().all<PhysicsWorldPart>();
        return worlds.empty() ? 0 : worlds.front()->id;
    };
    auto* section = new Section("physics_world", QObject::tr("Gravity and floor"), true);
    QPushButton* change = make_button(
        QObject::tr("Change gravity and floor"), [&editor] { editor.apply({"set_physics_world"}); }, "physics_world");
    section->content().addWidget(change);
    section->content().addWidget(make_property_rows(editor, world,
                                                    {{"gravity", QObject::tr("Gravity (m/s²)")},
                                                     {"floor", QObject::tr("Floor")},
                                                     {"floor_height", QObject::tr("Floor's height")},
                                                     {"floor_bounce", QObject::tr("Floor's bounce"), {{0, 1}}},
                                                     {"floor_friction", QObject::tr("Floor's friction"), {{0, 2}}},
                                                     {"scenery", QObject::tr("Props and figures collide")}}));
    editor.watch(change, [=] { change->setHidden(world() != 0); });
    return section;
}

}  // namespace

void add_physics(const Studio& studio, AnimateParts& parts) {
    auto preview = std::make_unique<PhysicsPreview>(studio);
    auto* baking = new BakeControls(studio.editor, *preview);
    // It replaces the whole frame, so the other layers come after it.
    parts.workspace.layers.insert(parts.workspace.layers.begin(), std::move(preview));
    parts.workspace.tools.push_back(
        {{.id = "tool_throw", .text = QObject::tr("Throw"), .icon = "physics"}, std::make_unique<ThrowTool>(studio)});
    parts.workspace.actions.append(
        studio.actions.add(Menu::play, {.id = "bake_physics",
                                        .text = QObject::tr("Bake physics to keys"),
                                        .icon = "bake",
                                        .keys = "Shift+B",
                                        .run = [baking] { baking->bake(); },
                                        .enabled = [&editor = studio.editor] { return has_physics(editor.scene()); }}));

    auto* bodies = new Section("physics_bodies", QObject::tr("Bodies and ragdolls"), true);
    bodies->content().addWidget(new RoleControls(studio));
    QVBoxLayout& tab = parts.tab(AnimateTab::physics);
    tab.addWidget(baking);
    tab.addWidget(bodies);
    tab.addWidget(make_world_section(studio.editor));
}

}  // namespace toile::studio
