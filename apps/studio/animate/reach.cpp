// The IK tab: a figure's goals, and their settings.

#include <QCheckBox>
#include <QPushButton>

#include "animate/key_diamond.h"
#include "animate/property_rows.h"
#include "animate/reach_tool.h"
#include "body/labels.h"
#include "canvases/row_list.h"
#include "editor/strings.h"
#include "toile/motion/find_body_plan.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

const Object* selected_goal(const Editor& editor) {
    const Object* selected = editor.scene().find(editor.selection().object);
    return selected != nullptr && selected->as<GoalPart>() ? selected : nullptr;
}

/// Null unless the subject has joints.
std::shared_ptr<const Skeleton> subject_skeleton(const Editor& editor) {
    const auto skeleton = editor.rigged() == nullptr ? nullptr : skeleton_of(*editor.rigged());
    return skeleton && !skeleton->joints.empty() ? skeleton : nullptr;
}

/// Whether the selected goal, or one on the selected joint, is on now.
bool follows_goal(const Editor& editor) {
    return editor.rigged() != nullptr &&
           std::ranges::any_of(goals_of(editor.scene(), editor.rigged()->id), [&](const Object* goal) {
               const Object shown = editor.shown(goal->id);
               const GoalPart& part = *shown.as<GoalPart>();
               return (goal == selected_goal(editor) || part.joint == editor.selection().joint) &&
                      std::max(part.position_weight, part.orientation_weight) > 0;
           });
}

void switch_kinematics(Editor& editor) {
    Call call{"switch_ik", Value::Record{{"object", editor.selection().object}, {"time", keying_time(editor)}}};
    if (selected_goal(editor) == nullptr) {
        call.parameters["joint"] = editor.selection().joint;
    }
    const bool to_keys = follows_goal(editor);
    if (const auto report = editor.apply(call, to_keys ? QObject::tr("Switch to FK") : QObject::tr("Switch to IK"))) {
        const GoalPart& goal = *editor.scene().at(added_by(*report)).as<GoalPart>();
        const bool has_joint = subject_skeleton(editor)->find_joint(goal.joint).has_value();
        editor.select(to_keys && has_joint ? Selection{goal.figure, goal.joint} : Selection{added_by(*report)});
    }
}

class GoalControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::GoalControls)

public:
    GoalControls(const Studio& studio, std::shared_ptr<ReachSettings> settings, QAction* switching)
        : editor_(studio.editor), actions_(studio.actions), settings_(std::move(settings)), switching_(switching) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(
            make_row({make_picker(GoalMode::look, tr("Look at")), make_picker(GoalMode::point, tr("Point at")),
                      make_picker(GoalMode::touch, tr("Touch"))}));
        auto* hold = new TypedField(editor_, tr("Hold for"), Quantity::time,
                                    [this](std::optional<double> seconds) { settings_->hold = seconds; });
        hold->setPlaceholderText(tr("ever"));
        add_row(*column, tr("Hold for"), with_tip(hold, tr("How long a new look, point or touch lasts")));
        column->addWidget(list_);
        column->addWidget(make_row({make_adder(), switch_}));
        column->addWidget(tuning_);
        add_tuning();

        list_->on_choose = [this](const std::vector<RowList::Key>& keys) {
            if (!keys.empty()) {
                editor_.select({keys.back()});
            }
        };
        list_->on_rename = [this](RowList::Key goal, const std::string& name) {
            editor_.apply({"rename", Value::Record{{"object", goal}, {"name", name}}});
        };
        list_->on_delete = [this] { remove(); };
        editor_.watch(this, [this] { refresh(); });
        editor_.time_changed.listen(this, [this] { refresh(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    QWidget* make_picker(GoalMode mode, const QString& text) {
        QPushButton* button = make_button(text, [this, mode] {
            const bool was_picking = settings_->picking == mode;
            actions_.find("tool_ik")->trigger();
            settings_->picking = was_picking ? std::nullopt : std::optional(mode);
            settings_->changed.send();
        });
        button->setCheckable(true);
        button->setFocusPolicy(Qt::TabFocus);
        settings_->changed.listen(button, [=, this] { button->setChecked(settings_->picking == mode); });
        return with_tip(button, tr("Then click an object or a point in the view"));
    }

    QWidget* make_adder() {
        const auto on = [this](const char* joint) { return [this, joint] { add(joint); }; };
        return make_menu_button(tr("Add goal"), {{tr("Selected joint"), [this] { add(editor_.selection().joint); }},
                                                 {tr("Left hand"), on("left_hand")},
                                                 {tr("Right hand"), on("right_hand")},
                                                 {tr("Left foot"), on("left_foot")},
                                                 {tr("Right foot"), on("right_foot")},
                                                 {tr("Hips"), on("hips")},
                                                 {tr("Head"), on("head")}});
    }

    void add_tuning() {
        const auto id = [this] { return selected_goal(editor_) == nullptr ? 0 : selected_goal(editor_)->id; };
        const auto when = [this, id](auto condition) {
            return [=, this] { return id() != 0 && condition(*selected_goal(editor_)->as<GoalPart>()) ? id() : 0; };
        };
        const auto turns = [](const GoalPart& part) {
            return part.mode == GoalMode::reach || part.mode == GoalMode::touch;
        };
        auto* rows = new QVBoxLayout(tuning_);
        rows->setContentsMargins({});
        rows->setSpacing(3);
        rows->addWidget(make_property_rows(editor_, id, {{"position_weight", tr("Weight"), {{0, 1}}}}));
        rows->addWidget(
            make_property_rows(editor_, when(turns), {{"orientation_weight", tr("Turns with it"), {{0, 1}}}}));
        rows->addWidget(make_property_rows(editor_, id, {{"mode", tr("Action")}, {"extent", tr("What follows")}}));
        rows->addWidget(make_property_rows(editor_,
                                           when([](const GoalPart& part) { return part.extent == IkExtent::joints; }),
                                           {{"joints", tr("Joints")}}));
        rows->addWidget(pole_);
        rows->addWidget(make_property_rows(editor_, id, {{"pole", tr("Pole")}}));
        rows->addWidget(
            make_row({make_button(tr("Fade in"), [this] { fade(1); }), make_button(tr("Fade out"), [this] { fade(0); }),
                      nullptr, make_icon_button("delete", tr("Delete the goal"), [this] { remove(); })}));
        pole_->setFocusPolicy(Qt::TabFocus);
        connect(pole_, &QCheckBox::clicked, this, [this, id](bool on) {
            editor_.apply(
                {"set_goal", Value::Record{{"object", id()}, {"has_pole", on}, {"time", keying_time(editor_)}}});
            refresh();
        });
    }

    void add(const std::string& joint) {
        if (joint.empty()) {
            editor_.tell(Message::Level::advice, tr("Select a joint first: click the figure with the IK tool."));
            return;
        }
        const auto skeleton = subject_skeleton(editor_);
        const auto plan = body_plan(skeleton);
        const bool is_foot = joint.ends_with("_foot") || std::ranges::any_of(plan->limbs, [&](const PlannedLimb& limb) {
                                 return limb.stands && skeleton->joints[limb.end].name == joint;
                             });
        const QString label =
            skeleton->find_joint(joint) ? joint_label(joint) : capitalised(to_qt(joint).replace('_', ' '));
        const Value::Record parameters{{"object", editor_.rigged()->id},
                                       {"joint", joint},
                                       {"name", tr("%1 goal").arg(label).toStdString()},
                                       {"extent", settings_->extent == IkExtent::body && !is_foot ? "body" : "limb"},
                                       {"orientation_weight", is_foot ? 1 : 0},
                                       {"time", keying_time(editor_)}};
        if (const auto report = editor_.apply({"add_goal", parameters})) {
            editor_.select({added_by(*report)});
            actions_.find("tool_ik")->trigger();
        }
    }

    void fade(int weight) {
        editor_.apply({"fade_goal", Value::Record{{"object", editor_.selection().object},
                                                  {"time", keying_time(editor_)},
                                                  {"weight", weight},
                                                  {"seconds", gesture_fade}}});
    }

    void remove() {
        if (const Object* goal = selected_goal(editor_)) {
            const Selection figure{goal->part->moves()};
            editor_.apply({"delete", Value::Record{{"object", goal->id}}});
            editor_.select(figure);
        }
    }

    void refresh() {
        if (!isVisible()) {
            return;
        }
        setEnabled(subject_skeleton(editor_) != nullptr);
        std::vector<RowList::Row> rows;
        for (const Object* goal : goals_of(editor_.scene(), isEnabled() ? editor_.rigged()->id : 0)) {
            const float weight = editor_.shown(goal->id).as<GoalPart>()->position_weight;
            rows.push_back({.key = goal->id,
                            .name = to_qt(goal->name),
                            .icon = "goal",
                            .detail = weight > 0 ? tr("%1%").arg(qRound(100 * weight)) : tr("off")});
        }
        list_->show_rows(rows);
        const Object* goal = selected_goal(editor_);
        list_->show_chosen(std::span(&editor_.selection().object, goal == nullptr ? 0 : 1));
        tuning_->setHidden(goal == nullptr);
        pole_->setChecked(goal != nullptr && goal->as<GoalPart>()->pole.has_value());
        pole_->setHidden(goal != nullptr && goal->as<GoalPart>()->mode == GoalMode::look);
        switch_->setText(follows_goal(editor_) ? tr("Switch to FK") : tr("Switch to IK"));
        switch_->setEnabled(goal != nullptr || editor_.joint());
    }

    Editor& editor_;
    Actions& actions_;
    std::shared_ptr<ReachSettings> settings_;
    QAction* switching_;
    RowList* list_ = new RowList(tr("Goals"), 2, 6, tr("A goal holds a hand, a foot or any joint as time goes on."));
    QPushButton* switch_ =
        with_tip(make_button(tr("Switch to IK"), [this] { switching_->trigger(); }),
                 tr("From the playhead on, the selected joint follows a goal or its keys (Shift+I)"));
    QWidget* tuning_ = new QWidget;
    QCheckBox* pole_ = new QCheckBox(tr("Has a pole"));
};

}  // namespace

void add_reach(const Studio& studio, AnimateParts& parts) {
    Editor& editor = studio.editor;
    const auto settings = std::make_shared<ReachSettings>();
    add_reach_tool(studio, parts, settings);
    QAction* switching = studio.actions.add(
        Menu::play, {.id = "switch_ik",
                     .text = QObject::tr("Switch between IK and FK"),
                     .icon = "goal",
                     .keys = "Shift+I",
                     .run = [&editor] { switch_kinematics(editor); },
                     .enabled = [&editor] { return selected_goal(editor) != nullptr || editor.joint(); }});
    parts.workspace.actions.append(switching);

    auto* goals = new Section("goals", QObject::tr("Goals"), true);
    goals->content().addWidget(new GoalControls(studio, settings, switching));
    parts.tab(AnimateTab::reach).addWidget(goals);
    parts.tab(AnimateTab::reach).addWidget(make_foot_lock_section(editor));
    studio.input.tool_changed.listen(goals, [studio] {
        if (studio.input.tool() != nullptr && studio.input.tool()->objectName() == "tool_ik") {
            show_animate_tab(studio, AnimateTab::reach);
        }
    });
}

}  // namespace toile::studio
