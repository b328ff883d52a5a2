#include <QComboBox>

#include "body/labels.h"
#include "body/pages.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/body_part.h"
#include "toile/tools/posing.h"
#include "viewport/marks.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class PosePage final : public Page {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PosePage)

public:
    explicit PosePage(const Studio& studio) : editor_(studio.editor) {
        add_actions(studio.actions);
        joints_->setAccessibleName(tr("Joint"));
        joints_->setMaxVisibleItems(24);
        joints_->setPlaceholderText(tr("Click a joint on the body"));
        joints_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(joints_, &QComboBox::activated, this,
                [this] { editor_.select({editor_.body()->id, joints_->currentData().toString().toStdString()}); });
        column().addWidget(make_label(tr("Joint"), "heading"));
        column().addWidget(joints_);
        add_angles();
        column().addSpacing(14);
        column().addWidget(make_label(tr("Where the body stands"), "heading"));
        add_placement();

        watch_body(editor_, this, [this](const Object& body) { show_body(body); });
        editor_.time_changed.listen(this, [this] { show_angles(); });
    }

private:
    /// Null while none is selected.
    [[nodiscard]] const Joint* joint() const {
        const Object* body = editor_.body();
        if (body == nullptr || body->id != editor_.selection().object) {
            return nullptr;
        }
        const Skeleton& skeleton = *solved_body(*body).figure.skeleton;
        const auto index = skeleton.find_joint(editor_.selection().joint);
        return index ? &skeleton.joints[*index] : nullptr;
    }

    [[nodiscard]] Vec3 angles() const {
        const Object& body = *editor_.body();
        const int index = solved_body(body).figure.skeleton->joint(joint()->name);
        return joint_angles(*joint(), shown_pose(editor_.scene(), body, editor_.time())[index].rotation);
    }

    void add_actions(Actions& actions) {
        const auto turned = [this] { return &editor_.body()->as<BodyPart>()->pose; };
        actions.add(Menu::edit,
                    {.id = "reset_joint",
                     .text = tr("Reset joint"),
                     .icon = "reset",
                     .keys = "Alt+R",
                     .run =
                         [this] {
                             editor_.apply(
                                 {"reset_pose", Value::Record{{"body", editor_.body()->id}, {"joint", joint()->name}}},
                                 tr("Reset %1").arg(joint_label(joint()->name).toLower()));
                         },
                     .enabled = [=, this] { return joint() != nullptr && turned()->contains(joint()->name); }});
        actions.add(Menu::edit,
                    {.id = "reset_pose",
                     .text = tr("Reset pose"),
                     .icon = "body",
                     .keys = "Alt+Shift+R",
                     .run = [this] { editor_.apply({"reset_pose", Value::Record{{"body", editor_.body()->id}}}); },
                     .enabled = [=, this] { return editor_.body() != nullptr && !turned()->empty(); }});
        actions.menu(Menu::edit)->addSeparator();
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
                return turn_joint_call(editor_.body()->id, *joint(), joint_rotation(*joint(), wanted), editor_.time());
            };
            const QString label = tr("About %1").arg(QChar('X' + axis));
            angle_fields_.at(axis) = new AmountField(
                editor_, {label, Quantity::angle, -pi, pi, call,
                          [this] { return tr("Turn %1").arg(joint_label(editor_.selection().joint).toLower()); }});
            ranges_.at(axis) = make_label({}, "muted");
            add_axis_row(*rows, axis, label, ranges_.at(axis), angle_fields_.at(axis));
        }
        column().addWidget(angle_rows_);
    }

    void add_placement() {
        const auto step = [this](const QString& verb) {
            return [this, verb] { return verb.arg(to_qt(editor_.body()->name)); };
        };
        const std::array labels{tr("To the side (X)"), tr("Above the floor (Y)"), tr("Forwards (Z)")};
        for (int axis = 0; axis < 3; ++axis) {
            const auto call = [this, axis](double metres) {
                Vec3 translation = editor_.body()->transform.translation;
                translation[axis] = static_cast<float>(metres);
                return set_property_call(editor_.body()->id, "transform.translation", to_value(translation));
            };
            place_fields_.at(axis) =
                new AmountField(editor_, {labels.at(axis), Quantity::length, -1000, 1000, call, step(tr("Move %1"))});
            add_axis_row(column(), axis, labels.at(axis), nullptr, place_fields_.at(axis));
        }
        const auto face = [this](double angle) {
            const Quat& rotation = editor_.body()->transform.rotation;
            const float more = static_cast<float>(angle) - twist_angle(rotation, Vec3::UnitY());
            return set_property_call(editor_.body()->id, "transform.rotation",
                                     to_value((turn(more, Vec3::UnitY()) * rotation).normalized()));
        };
        facing_ = new AmountField(editor_, {tr("Facing"), Quantity::angle, -pi, pi, face, step(tr("Turn %1"))});
        add_axis_row(column(), 1, tr("Facing"), nullptr, facing_);
    }

    void show_body(const Object& body) {
        for (int axis = 0; axis < 3; ++axis) {
            place_fields_.at(axis)->show_value(body.transform.translation[axis]);
        }
        facing_->show_value(twist_angle(body.transform.rotation, Vec3::UnitY()));

        const std::vector<Joint>& joints = solved_body(body).figure.skeleton->joints;
        if (std::exchange(listed_, joints.size()) != joints.size()) {
            joints_->clear();
            for (const Joint& each : joints) {
                if (!each.drive) {
                    joints_->addItem(joint_label(each.name), to_qt(each.name));
                    joints_->setItemData(joints_->count() - 1, plain_tooltip(to_qt(each.name)), Qt::ToolTipRole);
                }
            }
        }
        joints_->setCurrentIndex(joint() == nullptr ? -1 : joints_->findData(to_qt(joint()->name)));
        show_angles();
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
    std::size_t listed_ = 0;
    QWidget* angle_rows_ = new QWidget;
    std::array<AmountField*, 3> angle_fields_{};
    std::array<QLabel*, 3> ranges_{};
    std::array<AmountField*, 3> place_fields_{};
    AmountField* facing_ = nullptr;
};

}  // namespace

QWidget* make_pose_page(const Studio& studio) {
    return new PosePage(studio);
}

}  // namespace toile::studio
