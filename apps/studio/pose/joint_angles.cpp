#include <QComboBox>

#include "body/labels.h"
#include "editor/strings.h"
#include "pose/posing.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/posing.h"
#include "viewport/marks.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class JointAngles final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::JointAngles)

public:
    explicit JointAngles(Editor& editor) : editor_(editor) {
        joints_->setAccessibleName(tr("Joint"));
        joints_->setMaxVisibleItems(24);
        joints_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(joints_, &QComboBox::activated, this,
                [this] { editor_.select({editor_.rigged()->id, joints_->currentData().toString().toStdString()}); });
        (new QVBoxLayout(this))->setContentsMargins({});
        layout()->addWidget(joints_);
        add_angles();
        editor_.watch(this, [this] { show_subject(); });
        editor_.time_changed.listen(this, [this] {
            if (isVisible()) {
                show_angles();
            }
        });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_subject(); }

private:
    /// Null while none is selected.
    [[nodiscard]] const Joint* joint() const {
        const auto index = editor_.joint();
        return index ? &figure_of(*editor_.rigged()).skeleton->joints[*index] : nullptr;
    }

    [[nodiscard]] Vec3 angles() const {
        const Pose pose = shown_pose(editor_.scene(), *editor_.rigged(), editor_.time());
        return joint_angles(*joint(), pose[*editor_.joint()].rotation);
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
        layout()->addWidget(angle_rows_);
    }

    void show_subject() {
        if (!isVisible()) {
            return;
        }
        setEnabled(editor_.rigged() != nullptr);
        const Figure figure =
            editor_.rigged() == nullptr ? Figure{std::make_shared<const Skeleton>()} : figure_of(*editor_.rigged());
        if (std::exchange(listed_, figure.skeleton) != figure.skeleton) {
            list_joints();
        }
        joints_->setCurrentIndex(joint() == nullptr ? -1 : joints_->findData(to_qt(joint()->name)));
        show_angles();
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
    QWidget* angle_rows_ = new QWidget;
    std::array<AmountField*, 3> angle_fields_{};
    std::array<QLabel*, 3> ranges_{};
};

}  // namespace

void add_axis_row(QVBoxLayout& to, int axis, const QString& label, QLabel* aside, QWidget* field) {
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

QWidget* make_joint_angles(Editor& editor) {
    return new JointAngles(editor);
}

}  // namespace toile::studio
