#include <QComboBox>

#include "body/labels.h"
#include "editor/strings.h"
#include "pose/posing.h"
#include "toile/core/fields.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/posing.h"
#include "viewport/marks.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class PosePage final : public Page {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PosePage)

public:
    explicit PosePage(Editor& editor) : editor_(editor) {
        joints_->setAccessibleName(tr("Joint"));
        joints_->setMaxVisibleItems(24);
        joints_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(joints_, &QComboBox::activated, this,
                [this] { editor_.select({editor_.rigged()->id, joints_->currentData().toString().toStdString()}); });
        add_heading(tr("Joint"));
        column().addWidget(joints_);
        add_angles();
        column().addWidget(morphs_);
        add_heading(tr("Where it stands"));
        add_placement();

        editor_.watch(this, [this] { show_subject(); });
        editor_.time_changed.listen(this, [this] { show_moment(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_subject(); }

private:
    using MorphSlider = std::pair<std::string, SliderField*>;

    /// Null while none is selected.
    [[nodiscard]] const Joint* joint() const {
        const auto index = editor_.joint();
        return index ? &figure_of(*editor_.rigged()).skeleton->joints[*index] : nullptr;
    }

    [[nodiscard]] Transform placed() const { return editor_.shown(editor_.rigged()->id).transform; }

    [[nodiscard]] Vec3 angles() const {
        const Pose pose = shown_pose(editor_.scene(), *editor_.rigged(), editor_.time());
        return joint_angles(*joint(), pose[*editor_.joint()].rotation);
    }

    static void add_axis_row(QVBoxLayout& to, int axis, const QString& label, QLabel* aside, QWidget* field) {
        auto* stripe = new QFrame;
        stripe->setFixedSize(3, 16);
        stripe->setStyleSheet("background: " + axis_colour(axis).name());
        auto* row = new QHBoxLayout;
        row->addWidget(stripe);
        row->addWidget(make_label(label), 1);
        if (aside != nullptr) {
            row->addWidget(aside);
        }
        row->addWidget(field);
        to.addLayout(row);
    }

    void add_angles() {
        auto* rows = new QVBoxLayout(angle_rows_);
        rows->setContentsMargins(0, 4, 0, 0);
        rows->setSpacing(4);
        for (int axis = 0; axis < 3; ++axis) {
            const auto call = [this, axis](double angle) {
                if (joint() == nullptr) {
                    return Call{"turn_joint"};
                }
                Vec3 wanted = angles();
                wanted[axis] = static_cast<float>(angle);
                if (const auto& limits = joint()->limits) {
                    wanted = wanted.cwiseMax(limits->lower).cwiseMin(limits->upper);
                }
                return turn_joint_call(editor_.rigged()->id, *joint(), joint_rotation(*joint(), wanted),
                                       editor_.time());
            };
            const QString label = tr("About %1").arg(QChar('X' + axis));
            angle_fields_.at(axis) = new AmountField(
                editor_, {label, Quantity::angle, -pi, pi, call,
                          [this] { return tr("Turn %1").arg(joint_phrase(editor_.selection().joint)); }});
            ranges_.at(axis) = make_label({}, "muted");
            add_axis_row(*rows, axis, label, ranges_.at(axis), angle_fields_.at(axis));
        }
        column().addWidget(angle_rows_);
    }

    void add_placement() {
        const auto step = [this](const QString& verb) {
            return [this, verb] { return verb.arg(to_qt(editor_.rigged()->name)); };
        };
        const std::array labels{tr("To the side (X)"), tr("Above the floor (Y)"), tr("Forwards (Z)")};
        for (int axis = 0; axis < 3; ++axis) {
            const auto call = [this, axis](double metres) {
                Vec3 translation = placed().translation;
                translation[axis] = static_cast<float>(metres);
                return set_property_call(editor_.rigged()->id, "transform.translation", to_value(translation));
            };
            place_fields_.at(axis) =
                new AmountField(editor_, {labels.at(axis), Quantity::length, -1000, 1000, call, step(tr("Move %1"))});
            add_axis_row(column(), axis, labels.at(axis), nullptr, place_fields_.at(axis));
        }
        const auto face = [this](double angle) {
            const Quat rotation = placed().rotation;
            const float more = static_cast<float>(angle) - twist_angle(rotation, Vec3::UnitY());
            return set_property_call(editor_.rigged()->id, "transform.rotation",
                                     to_value((turn(more, Vec3::UnitY()) * rotation).normalized()));
        };
        facing_ = new AmountField(editor_, {tr("Facing"), Quantity::angle, -pi, pi, face, step(tr("Turn %1"))});
        add_axis_row(column(), 1, tr("Facing"), nullptr, facing_);
    }

    void show_subject() {
        const Object* subject = editor_.rigged();
        if (subject == nullptr || !isVisible()) {
            return;
        }
        const Figure figure = figure_of(*subject);
        if (std::exchange(listed_, figure.skeleton) != figure.skeleton) {
            list_joints();
        }
        joints_->setCurrentIndex(joint() == nullptr ? -1 : joints_->findData(to_qt(joint()->name)));
        list_morphs(figure);
        show_moment();
    }

    void list_joints() {
        joints_->clear();
        for (const Joint& each : listed_->joints) {
            if (!each.drive) {
                joints_->addItem(joint_label(each.name), to_qt(each.name));
                joints_->setItemData(joints_->count() - 1, plain_tooltip(to_qt(each.name)), Qt::ToolTipRole);
            }
        }
        joints_->setEnabled(joints_->count() > 0);
        joints_->setPlaceholderText(joints_->count() > 0 ? tr("Click a joint in the view") : tr("It has no skeleton"));
    }

    void list_morphs(const Figure& figure) {
        std::vector<std::string> names;
        for (const Surface& surface : figure.surfaces) {
            for (const Morph& morph : surface.morphs ? std::span(*surface.morphs) : std::span<const Morph>()) {
                if (std::ranges::count(names, morph.name) == 0) {
                    names.push_back(morph.name);
                }
            }
        }
        morphs_->setVisible(!names.empty());
        if (std::ranges::equal(names, sliders_, {}, {}, &MorphSlider::first)) {
            return;
        }
        clear_layout(morphs_->content());
        sliders_.clear();
        for (const std::string& name : names) {
            const auto call = [this, name](double weight) {
                return Call{"set_morph",
                            Value::Record{{"object", editor_.rigged()->id}, {"name", name}, {"weight", weight}}};
            };
            const QString label = to_qt(name);
            auto* slider = new SliderField(
                editor_, {label, Quantity::number, 0, 1, call, [=] { return tr("Set %1").arg(label); }});
            morphs_->content().addWidget(slider);
            sliders_.emplace_back(name, slider);
        }
    }

    /// What a clip or keys change from frame to frame.
    void show_moment() {
        if (editor_.rigged() == nullptr || !isVisible()) {
            return;
        }
        show_angles();
        for (int axis = 0; axis < 3; ++axis) {
            place_fields_.at(axis)->show_value(placed().translation[axis]);
        }
        facing_->show_value(twist_angle(placed().rotation, Vec3::UnitY()));
        MorphWeights weights;
        if (!sliders_.empty()) {
            editor_.attempt([&] { weights = shown_morphs(editor_.scene(), *editor_.rigged(), editor_.time()); });
        }
        int moved = 0;
        for (const auto& [name, slider] : sliders_) {
            slider->show_value(weights[name]);
            moved += weights[name] == 0 ? 0 : 1;
        }
        morphs_->show_count(moved);
    }

    void show_angles() {
        const Joint* selected = joint();
        angle_rows_->setVisible(selected != nullptr);
        Vec3 now;
        if (selected == nullptr || !editor_.attempt([&] { now = angles(); })) {
            return;
        }
        for (int axis = 0; axis < 3; ++axis) {
            angle_fields_.at(axis)->show_value(now[axis]);
            const auto& limits = selected->limits;
            ranges_.at(axis)->setText(limits ? tr("%1° to %2°")
                                                   .arg(qRound(degrees(limits->lower[axis])))
                                                   .arg(qRound(degrees(limits->upper[axis])))
                                             : "");
        }
    }

    Editor& editor_;
    QComboBox* joints_ = new QComboBox;
    std::shared_ptr<const Skeleton> listed_;
    Section* morphs_ = new Section("morphs", tr("Morph targets"), true);
    std::vector<MorphSlider> sliders_;
    QWidget* angle_rows_ = new QWidget;
    std::array<AmountField*, 3> angle_fields_{};
    std::array<QLabel*, 3> ranges_{};
    std::array<AmountField*, 3> place_fields_{};
    AmountField* facing_ = nullptr;
};

}  // namespace

QWidget* make_pose_page(Editor& editor) {
    return new PosePage(editor);
}

}  // namespace toile::studio
