#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

#include "body/labels.h"
#include "editor/strings.h"
#include "skin/pages.h"
#include "toile/core/fields.h"
#include "toile/scene/rigged_part.h"
#include "toile/skin/pose_fixes.h"
#include "toile/skin/volume.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// One method, with a bar for the volume that it loses.
class MethodButton final : public QAbstractButton {
public:
    explicit MethodButton(const QString& name) {
        setText(name);
        setCheckable(true);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setFixedHeight(fontMetrics().height() + 14);
    }

    void show_loss(const QString& amount, double share) {
        setAccessibleDescription(amount);
        share_ = share;
        update();
    }

protected:
    void nextCheckState() override {}

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QRectF plate = QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5);
        painter.setPen(hasFocus() ? theme().accent : underMouse() ? theme().muted : QColor(Qt::transparent));
        painter.setBrush(isChecked() ? theme().tint : theme().field);
        painter.drawRoundedRect(plate, 5, 5);
        const QRectF inside = plate.adjusted(8, 0, -8, -3);
        painter.fillRect(QRectF(inside.left(), inside.bottom() - 2, inside.width() * share_, 2), theme().warning);
        painter.setPen(isChecked() ? theme().accent : theme().text);
        painter.drawText(inside, Qt::AlignVCenter, text());
        painter.setPen(isChecked() ? theme().text : theme().muted);
        painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, accessibleDescription());
    }

private:
    double share_ = 0;
};

/// Under a row that names its joints, a fix needs only their angles.
QString label_of(const FixEntry& fix, const Skeleton& skeleton) {
    QString angles = to_qt(fix.label);
    for (const int joint : fix.joints) {
        const QString name = to_qt(skeleton.joints[joint].name) + ' ';
        if (const qsizetype at = angles.indexOf(name); at >= 0) {
            angles.remove(at, name.size());
        }
    }
    return QObject::tr("At %1").arg(angles);
}

class BendPage final : public SkinPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BendPage)

public:
    explicit BendPage(const Studio& studio) : SkinPage(studio) {
        column().addWidget(
            make_row({make_label(tr("Method"), "heading"), nullptr, make_label(tr("Volume at this pose"), "muted")}));
        add_method(tr("Linear blend"), tr("What every game engine does. Bent and twisted joints lose volume"));
        add_method(tr("Dual quaternions"), tr("Keeps the volume, but may bulge. The Mask tool paints where it holds"));
        add_method(tr("Pose fixes"), tr("Linear blending, corrected by the fixes below (pose-space deformation)"));
        add_method(tr("EigenSkin"), tr("The same fixes, compressed into less memory"));
        worst_->setObjectName("where_lost");
        worst_->setMinimumWidth(1);
        column().addWidget(worst_);
        add_fixes();
        editor_.time_changed.listen(this, [this] { refresh(); });
    }

private:
    void add_method(const QString& name, const QString& tip) {
        auto* button = with_tip(new MethodButton(name), tip);
        const Value method = to_value(static_cast<SkinMethod>(methods_.size()));
        connect(button, &QAbstractButton::clicked, this, [=, this] {
            editor_.start(tr("Changing the method"), skin_call(editor_, "set_skin_method", {{"method", method}}));
        });
        column().addWidget(button);
        methods_.push_back(button);
    }

    void add_fixes() {
        add_heading(tr("Pose fixes"));
        set_up_list(*list_);
        list_->setAccessibleName(tr("List of pose fixes"));
        list_->setRootIsDecorated(true);
        list_->header()->resizeSection(1, 52);
        column().addWidget(no_fixes_);
        add_filling(list_);
        go_ = with_tip(make_button(tr("Go to pose"), [this] { go_to_fix(); }),
                       tr("Turn the joints to the pose of the selected fix"));
        delete_ = with_tip(make_button(tr("Delete"), [this] { delete_fix(); }),
                           tr("Delete the selected fix, or all the fixes of the selected region"));
        QPushButton* solve = make_button(
            tr("Solve"), [this] { editor_.start(tr("Solving volume fixes"), skin_call(editor_, "solve_fixes")); });
        column().addSpacing(4);
        column().addWidget(
            make_row({go_, delete_,
                      with_tip(solve, tr("Work out fixes that keep the volume, for each joint that loses some"))}));
        connect(list_, &QTreeWidget::itemSelectionChanged, this, [this] { enable_buttons(); });
        connect(list_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
            item->childCount() > 0 ? item->setExpanded(!item->isExpanded()) : go_to_fix();
        });
    }

    /// The selected fix, or the first of the selected region; null if neither is.
    [[nodiscard]] const FixEntry* selected() const {
        const QTreeWidgetItem* item = list_->selectedItems().value(0);
        return item == nullptr ? nullptr : &fixes_.at(item->data(0, Qt::UserRole).toUInt());
    }

    [[nodiscard]] bool is_one_fix() const {
        return selected() != nullptr && list_->selectedItems()[0]->childCount() == 0;
    }

    void enable_buttons() {
        go_->setEnabled(is_one_fix());
        delete_->setEnabled(selected() != nullptr);
    }

    void go_to_fix() {
        if (is_one_fix()) {
            editor_.apply(
                seen_call(editor_, "pose_as_fix", {{"region", selected()->region}, {"number", selected()->number}}));
        }
    }

    void delete_fix() {
        Call call = skin_call(editor_, "remove_fix", {{"region", selected()->region}});
        if (is_one_fix()) {
            call.parameters["number"] = selected()->number;
        }
        editor_.apply(call, is_one_fix() ? tr("Delete a pose fix") : tr("Delete pose fixes"));
    }

    void show_subject(const Object& rigged) override {
        const Figure figure = figure_of(rigged);
        for (std::size_t m = 0; m < methods_.size(); ++m) {
            methods_[m]->setChecked(figure.method == static_cast<SkinMethod>(m));
        }
        if (!is_skinned(&rigged)) {
            return;
        }
        const Pose pose = shown_pose(editor_.scene(), rigged, editor_.time());
        show_fixes(*figure.skeleton, list_fixes(figure, pose));
        if (!editor_.document().has_draft()) {
            measure(figure, pose);
        }
    }

    void show_fixes(const Skeleton& skeleton, std::vector<FixEntry> fixes) {
        // The user's own first.
        std::ranges::stable_sort(fixes, {}, [](const FixEntry& fix) { return fix.origin == FixOrigin::solved; });
        const auto same = [](const FixEntry& a, const FixEntry& b) {
            return a.region == b.region && a.label == b.label;
        };
        if (!std::ranges::equal(std::exchange(fixes_, std::move(fixes)), fixes_, same)) {
            list_anew(skeleton);
        }
        for (std::size_t i = 0; i < fixes_.size(); ++i) {
            const int percent = qRound(100 * fixes_[i].weight);
            rows_[i]->setText(1, percent == 0 ? QString() : tr("%1%").arg(percent));
        }
        no_fixes_->setVisible(fixes_.empty());
        enable_buttons();
    }

    void list_anew(const Skeleton& skeleton) {
        const QSignalBlocker quiet(list_);
        list_->clear();
        rows_.clear();
        QTreeWidgetItem* region = nullptr;
        for (const FixEntry& fix : fixes_) {
            const auto index = static_cast<uint>(rows_.size());
            if (index == 0 || fixes_[index - 1].region != fix.region) {
                QStringList joints;
                for (const int joint : fix.joints) {
                    joints.append(joint_label(skeleton.joints[joint].name));
                }
                const std::array origins{tr("%1 (volume)"), tr("%1 (sculpted)"), tr("%1 (from scans)")};
                region = new QTreeWidgetItem(list_, {origins.at(static_cast<int>(fix.origin)).arg(joints.join(", "))});
                region->setToolTip(0, plain_tooltip(region->text(0)));
                region->setData(0, Qt::UserRole, index);
                region->setExpanded(fix.origin == FixOrigin::sculpted);
            }
            QTreeWidgetItem* row = rows_.emplace_back(new QTreeWidgetItem(region, {label_of(fix, skeleton)}));
            row->setData(0, Qt::UserRole, index);
            row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            row->setToolTip(1, tr("How far it applies at this pose"));
        }
    }

    /// One measuring runs at a time; what changes meanwhile is measured after it.
    void measure(const Figure& figure, const Pose& pose) {
        Moment now{editor_.generation(), editor_.document().revision(), editor_.rigged()->id, editor_.time(),
                   editor_.preferences.inches.on()};
        if (!measuring_.expired() || std::exchange(measured_, now) == now) {
            return;
        }
        const auto result = std::make_shared<SkinVolume>();
        measuring_ = result;
        const auto work = [=](const Progress& progress) { *result = skin_volume(figure, pose, 3, progress); };
        editor_.tasks().start({}, work, [=, this] {
            measuring_.reset();
            show_volume(*figure.skeleton, *result);
            refresh();
        });
    }

    /// To as many places as give the `whole` five digits.
    [[nodiscard]] QString change_of(double lost, double whole) const {
        const bool vast = whole > 10;
        const double unit = vast ? 1 : std::pow(editor_.preferences.shown_unit(Quantity::length), 3);
        const int places = std::clamp(4 - static_cast<int>(std::log10(std::max(whole / unit, 1.0))), 0, 4);
        const double amount = std::abs(lost) / unit;
        const QString sign = amount < std::pow(0.1, places) / 2 ? "" : lost > 0 ? "−" : "+";
        const QString pattern = vast ? tr("%1 m³") : editor_.preferences.inches.on() ? tr("%1 in³") : tr("%1 cm³");
        return sign + pattern.arg(QLocale().toString(amount, 'f', places));
    }

    void show_volume(const Skeleton& skeleton, const SkinVolume& volume) {
        const auto size = [](double lost) { return std::abs(lost); };
        const double most = std::max(size(std::ranges::max(volume.lost, {}, size)), 1e-4 * volume.volume);
        for (std::size_t m = 0; m < methods_.size(); ++m) {
            methods_[m]->show_loss(change_of(volume.lost.at(m), volume.volume),
                                   most > 0 ? size(volume.lost.at(m)) / most : 0);
        }
        worst_->setText(where_lost(skeleton, volume));
    }

    [[nodiscard]] static QString where_lost(const Skeleton& skeleton, const SkinVolume& volume) {
        if (volume.joints.empty()) {
            return tr("Bend a joint to compare them.");
        }
        double most = 1e-4 * volume.volume;
        for (const JointVolume& joint : volume.joints) {
            most = std::max(most, std::abs(joint.lost.front()));
        }
        QStringList losing;
        QStringList gaining;
        for (const JointVolume& joint : volume.joints) {
            if (std::abs(joint.lost.front()) > 0.05 * most) {
                (joint.lost.front() > 0 ? losing : gaining).append(joint_phrase(skeleton.joints[joint.joint].name));
            }
        }
        if (!losing.isEmpty()) {
            return tr("Most is lost at: %1").arg(losing.join(", "));
        }
        return gaining.isEmpty() ? tr("Linear blending keeps the volume here.")
                                 : tr("Most is gained at: %1").arg(gaining.join(", "));
    }

    using Moment = std::tuple<int, std::uint64_t, ObjectId, std::optional<double>, bool>;

    std::vector<MethodButton*> methods_;
    QLabel* worst_ = make_note({});
    std::weak_ptr<SkinVolume> measuring_;
    Moment measured_;
    QTreeWidget* list_ = new QTreeWidget;
    QLabel* no_fixes_ = make_note(tr("There are none yet. Bend a joint and use Sculpt fix, or click Solve."));
    std::vector<FixEntry> fixes_;
    std::vector<QTreeWidgetItem*> rows_;  ///< one for each fix
    QPushButton* go_ = nullptr;
    QPushButton* delete_ = nullptr;
};

}  // namespace

QWidget* make_bend_page(const Studio& studio) {
    return new BendPage(studio);
}

}  // namespace toile::studio
