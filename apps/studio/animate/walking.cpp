#include <QComboBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/walk_tool.h"
#include "editor/strings.h"
#include "toile/scene/motion_part.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

/// The speed, the timing and the style of the current walk.
class WalkPanel final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WalkPanel)

public:
    WalkPanel(const Studio& studio, WalkTool& tool) : editor_(studio.editor), tool_(tool) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        auto* walk = new Section("animate_walk", tr("Walk"), true);
        const auto draw = [&actions = studio.actions] { actions.find("tool_walk")->trigger(); };
        another_ = make_button(tr("New walk"), [this] { add_walk(); }, "walk");
        walk->content().addWidget(make_row({make_button(tr("Draw path"), draw, "footprints"), another_}));
        walk->content().addWidget(summary_);
        walk->content().addWidget(timing_);
        column->addWidget(walk);
        column->addWidget(style_);
        add_timing();
        add_style();
        editor_.watch(this, [this] { show_walk(); });
        tool.point_changed.listen(this, [this] { show_walk(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_walk(); }

private:
    [[nodiscard]] Call change(const std::string& name, Value value) const {
        const Object* current = current_walk(editor_);
        return {"set_walk", Value::Record{{"object", current ? current->id : 0}, {name, std::move(value)}}};
    }

    [[nodiscard]] Binding bound(const QString& label, Quantity quantity, double least, double most,
                                std::function<Call(double)> call) const {
        return {label, quantity, least, most, std::move(call), [label] { return tr("Walk: %1").arg(label); }};
    }

    void add_walk() {
        const Call call{"walk", Value::Record{{"body", editor_.rigged()->id}}};
        if (const auto report = editor_.apply(call)) {
            editor_.select({added_by(*report)});
        }
    }

    /// The call that changes the chosen point of the path.
    [[nodiscard]] Call point_call(const std::function<void(Waypoint&)>& edit) const {
        if (current_walk(editor_) == nullptr) {
            return change("path", {});
        }
        const Object& current = *current_walk(editor_);
        std::vector<Waypoint> path = points_of(*current.as<MotionPart>()->walk);
        edit(path.at(tool_.point().value_or(0)));
        return path_call(current.id, path);
    }

    void add_timing() {
        auto* rows = new QVBoxLayout(timing_);
        rows->setContentsMargins(0, 0, 0, 0);
        speed_ = new SliderField(editor_, bound(tr("Speed (m/s)"), Quantity::number, 0.2, 2.4,
                                                [this](double value) { return change("speed", value); }));
        speed_->rest_at(0, [this] { return change("speed", 0); });
        rows->addWidget(with_tip(speed_, tr("Double-click for the body's own easy pace")));
        start_ = new AmountField(editor_, bound(tr("Sets off at"), Quantity::time, 0, 60,
                                                [this](double value) { return change("start", value); }));
        add_row(*rows, tr("Sets off at"), start_);
        facing_ = new TypedField(editor_, tr("Faces at the end"), Quantity::angle, [this](std::optional<double> angle) {
            Call call = angle ? change("facing", *angle) : change("turns", false);
            call.parameters["space"] = "body";
            editor_.apply(call, tr("Turn at the end"));
        });
        facing_->setPlaceholderText(tr("ahead"));
        add_row(*rows, tr("Faces at the end"), facing_);

        auto* point_rows = new QVBoxLayout(point_);
        point_rows->setContentsMargins(0, 0, 0, 0);
        pause_ = new AmountField(editor_, bound(tr("Pause at the point"), Quantity::time, 0, 60, [this](double value) {
                                     return point_call([&](Waypoint& point) { point.pause = value; });
                                 }));
        add_row(*point_rows, tr("Pause at the point"), pause_);
        looks_ =
            new TypedField(editor_, tr("Faces at the point"), Quantity::angle, [this](std::optional<double> angle) {
                editor_.apply(point_call([&](Waypoint& point) { point.facing = angle; }), tr("Turn at a point"));
            });
        looks_->setPlaceholderText(tr("ahead"));
        add_row(*point_rows, tr("Faces at the point"), looks_);
        rows->addWidget(point_);
    }

    void add_style() {
        QStringList names;
        for (const NamedStyle& named : walk_styles()) {
            names.append(capitalised(translated(named.name)));
        }
        like_ = make_choice_list(tr("Walk like"), names, [this](int index) {
            editor_.apply(change("like", std::string(walk_styles()[index].name)), tr("Walk: Style"));
        });
        like_->setPlaceholderText(tr("Your own"));
        add_row(style_->content(), tr("Like"), like_);
        const WalkStyle usual;
        WalkStyle::fields(usual, [&](float rest, const FieldInfo& info) {
            // A bar shows a bare number, so angles are in degrees.
            const bool is_angle = info.quantity == Quantity::angle;
            const double unit = is_angle ? radians(1) : 1;
            const auto call = [this, unit, info](double value) {
                const double held = std::clamp(value * unit, info.minimum, info.maximum);
                return change("style", Value::Record{{std::string(info.name), held}});
            };
            const QString name = capitalised(translated(info.name).replace('_', ' '));
            auto* slider = new SliderField(editor_, bound(is_angle ? tr("%1 (°)").arg(name) : name, Quantity::number,
                                                          info.minimum / unit, info.maximum / unit, call));
            slider->rest_at(rest / unit, [call, rest, unit] { return call(rest / unit); });
            style_->content().addWidget(with_tip(slider, translated(info.help)));
            sliders_.emplace_back(slider, unit);
        });
    }

    void show_walk() {
        // Planning takes milliseconds, which a drag in another workspace should not pay.
        if (!isVisible()) {
            return;
        }
        const Object* current = current_walk(editor_);
        another_->setEnabled(editor_.rigged() != nullptr);
        timing_->setVisible(current != nullptr);
        style_->setVisible(current != nullptr);
        if (current == nullptr) {
            summary_->setText(tr("Draw a path on the floor, and the selected body walks along it."));
            return;
        }
        const Walk& walk = *current->as<MotionPart>()->walk;
        const WalkPlan& plan = tool_.plan();
        const int steps = std::max(static_cast<int>(plan.footprints.size()) - 2, 0);
        summary_->setText(tr("%1: %2 m in %3 steps, arriving at %4 s")
                              .arg(to_qt(current->name), QString::number(plan.length, 'f', 1), QString::number(steps),
                                   QString::number(steps > 0 ? plan.footprints.back().time : 0, 'f', 1)));
        speed_->show_value(plan.speed);
        start_->show_value(walk.start);
        facing_->show_value(walk.facing);
        const auto chosen = tool_.point();
        point_->setVisible(chosen.has_value());
        if (chosen) {
            const Waypoint point = points_of(walk)[*chosen];
            pause_->show_value(point.pause);
            looks_->show_value(point.facing);
        }
        const auto named = std::ranges::find(walk_styles(), walk.style, &NamedStyle::style);
        like_->setCurrentIndex(named == walk_styles().end() ? -1 : static_cast<int>(named - walk_styles().begin()));
        auto slider = sliders_.begin();
        WalkStyle::fields(walk.style, [&](float value, const FieldInfo& /*info*/) {
            slider->first->show_value(value / slider->second);
            ++slider;
        });
    }

    Editor& editor_;
    WalkTool& tool_;
    QLabel* summary_ = make_note({});
    QWidget* timing_ = new QWidget;
    QWidget* point_ = new QWidget;
    Section* style_ = new Section("animate_walk_style", tr("Style"), true);
    QPushButton* another_ = nullptr;
    SliderField* speed_ = nullptr;
    AmountField* start_ = nullptr;
    TypedField* facing_ = nullptr;
    AmountField* pause_ = nullptr;
    TypedField* looks_ = nullptr;
    QComboBox* like_ = nullptr;
    std::vector<std::pair<SliderField*, double>> sliders_;  ///< with the size of each one's unit
};

}  // namespace

void add_walking(const Studio& studio, AnimateParts& parts) {
    auto tool = std::make_unique<WalkTool>(studio);
    parts.tab(AnimateTab::walk).addWidget(new WalkPanel(studio, *tool));
    parts.workspace.tools.push_back(
        {{.id = "tool_walk", .text = QObject::tr("Walk path"), .icon = "footprints", .keys = "P"}, std::move(tool)});
}

}  // namespace toile::studio
