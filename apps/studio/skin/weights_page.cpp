#include <QLineEdit>
#include <QMouseEvent>
#include <QPushButton>
#include <QTreeWidget>

#include "body/labels.h"
#include "editor/strings.h"
#include "skin/pages.h"
#include "toile/scene/rigged_part.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int name_column = 0;
constexpr int lock_column = 1;

/// A row for each joint, in the skeleton's order.
class JointList final : public QTreeWidget {
public:
    JointList() { set_up_list(*this); }

    /// Called with a row whose padlock is clicked, or on which Enter is pressed.
    std::function<void(int)> on_lock;

protected:
    void mousePressEvent(QMouseEvent* event) override {
        const QModelIndex index = indexAt(event->pos());
        index.column() == lock_column ? on_lock(index.row()) : QTreeWidget::mousePressEvent(event);
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

    void keyPressEvent(QKeyEvent* event) override {
        const bool enters = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
        enters&& currentIndex().isValid() ? on_lock(currentIndex().row()) : QTreeWidget::keyPressEvent(event);
    }
};

class WeightsPage final : public SkinPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WeightsPage)

public:
    explicit WeightsPage(const Studio& studio) : SkinPage(studio) {
        search_->setAccessibleName(tr("Search joints"));
        search_->setPlaceholderText(tr("Search joints"));
        connect(search_, &QLineEdit::textChanged, this, [this] { filter(); });
        connect(search_, &QLineEdit::returnPressed, this, [this] { select_first(); });
        editor_.document_replaced.listen(this, [this] { search_->clear(); });
        const auto lock_all = [this](bool locked) {
            return [this, locked] {
                editor_.apply(skin_call(editor_, "lock_weights", {{"locked", locked}}),
                              locked ? tr("Lock all joints") : tr("Unlock all joints"));
            };
        };
        column().addWidget(make_row({search_, make_icon_button("locked", tr("Lock all joints"), lock_all(true)),
                                     make_icon_button("unlocked", tr("Unlock all joints"), lock_all(false))}));

        list_->setAccessibleName(tr("Joints of the skeleton"));
        list_->on_lock = [this](int joint) { toggle_lock(joint); };
        connect(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
            if (QTreeWidgetItem* item = list_->selectedItems().value(0)) {
                editor_.select({editor_.rigged()->id, listed_->joints[list_->indexOfTopLevelItem(item)].name});
            }
        });
        add_filling(list_);
        add_buttons();
    }

private:
    void add_buttons() {
        smooth_ = make_button(tr("Smooth"), [this] {
            const std::string& joint = editor_.selection().joint;
            start(tr("Smoothing weights"), skin_call(editor_, "smooth_weights", {{"joint", joint}}),
                  joint.empty() ? tr("Smoothed all the weights")
                                : tr("Smoothed the weights around %1").arg(joint_phrase(joint)));
        });
        const auto to = [this](int limit) -> std::pair<QString, std::function<void()>> {
            return {tr("At most %1 joints for a vertex").arg(limit), [this, limit] {
                        start(tr("Normalising weights"), skin_call(editor_, "normalise_weights", {{"limit", limit}}),
                              tr("Normalised the weights"));
                    }};
        };
        QPushButton* normalise = make_menu_button(tr("Normalise"), {to(max_influences), to(4), to(2)});
        QPushButton* mirror = make_mirror_button(tr("Mirror"), "mirror_weights");
        mirror->setAccessibleName(tr("Mirror weights"));
        smooth_->setAccessibleName(tr("Smooth the weights"));
        column().addSpacing(4);
        column().addWidget(make_row({smooth_, with_tip(mirror, tr("Copy one side's weights to the other")),
                                     with_tip(normalise, tr("Drop weights under 1%, and make the rest sum to 1"))}));
    }

    void toggle_lock(int joint) {
        const std::string name = listed_->joints[joint].name;
        const bool lock = std::ranges::count(editor_.rigged()->as<RiggedPart>()->locked, name) == 0;
        editor_.apply(skin_call(editor_, "lock_weights", {{"joint", name}, {"locked", lock}}),
                      (lock ? tr("Lock %1") : tr("Unlock %1")).arg(joint_phrase(name)));
    }

    /// Every word must be in the joint's label or in its name.
    void filter() {
        const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
        for (int j = 0; j < list_->topLevelItemCount(); ++j) {
            QTreeWidgetItem* item = list_->topLevelItem(j);
            const QString text = item->text(name_column) + ' ' + to_qt(listed_->joints[j].name);
            item->setHidden(!std::ranges::all_of(
                words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
        }
    }

    void select_first() {
        if (QTreeWidgetItem* first = *QTreeWidgetItemIterator(list_, QTreeWidgetItemIterator::NotHidden)) {
            list_->setCurrentItem(first);
            studio_.viewport.setFocus();
        }
    }

    void show_subject(const Object& rigged) override {
        if (editor_.document().has_draft()) {
            return;
        }
        const QSignalBlocker quiet(list_);
        const auto skeleton = figure_of(rigged).skeleton;
        if (std::exchange(listed_, skeleton) != skeleton) {
            list_->clear();
            for (const Joint& joint : skeleton->joints) {
                auto* item = new QTreeWidgetItem(list_, {joint_label(joint.name)});
                item->setToolTip(name_column, plain_tooltip(to_qt(joint.name)));
                item->setToolTip(lock_column, plain_tooltip(tr("No brush changes the weights of a locked joint")));
            }
            filter();
        }
        for (int j = 0; j < list_->topLevelItemCount(); ++j) {
            const bool locked = std::ranges::count(rigged.as<RiggedPart>()->locked, skeleton->joints[j].name) > 0;
            list_->topLevelItem(j)->setIcon(lock_column, locked ? locked_ : unlocked_);
            list_->topLevelItem(j)->setData(lock_column, Qt::AccessibleTextRole,
                                            locked ? tr("Locked") : tr("Unlocked"));
        }
        const auto joint = editor_.joint();
        if (!joint) {
            list_->clearSelection();
        } else if (QTreeWidgetItem* item = list_->topLevelItem(*joint); !item->isSelected()) {
            list_->setCurrentItem(item);
            list_->scrollToItem(item, QAbstractItemView::PositionAtCenter);
        }
        with_tip(smooth_, joint ? tr("Even out the weights wherever the selected joint holds the skin")
                                : tr("Even out the weights everywhere; select a joint to smooth around it alone"));
    }

    QLineEdit* search_ = new QLineEdit;
    JointList* list_ = new JointList;
    std::shared_ptr<const Skeleton> listed_;
    QPushButton* smooth_ = nullptr;
    QIcon locked_ = icon("locked");
    QIcon unlocked_ = quiet_icon("unlocked");
};

}  // namespace

QWidget* make_weights_page(const Studio& studio) {
    return new WeightsPage(studio);
}

}  // namespace toile::studio
