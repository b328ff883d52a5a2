#include "window/command_palette.h"

#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

#include "editor/strings.h"
#include "widgets/controls.h"
#include "widgets/theme.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

struct Command {
    QString place;  ///< its menu
    QString name;
    QString keys;
    QString help;
    QIcon icon;
    std::function<void()> run;
};

std::vector<Command> commands_of(QWidget& window, const Studio& studio) {
    std::vector<Command> commands;
    for (QAction* action : studio.actions.all()) {
        const auto* menu = qobject_cast<const QMenu*>(action->associatedObjects().value(0));
        if (action->isEnabled() && menu != nullptr) {
            commands.push_back({plain_text(*menu->menuAction()), plain_text(*action),
                                action->shortcut().toString(QKeySequence::NativeText), action->objectName(),
                                action->icon(), [action] { action->trigger(); }});
        }
    }
    for (const Operation& operation : operations()) {
        const Call call{std::string(operation.name)};
        commands.push_back({QObject::tr("Operation"),
                            translated(operation.title),
                            to_qt(operation.name),
                            translated(operation.help),
                            {},
                            [&window, &editor = studio.editor, call] { ask_and_run(window, editor, call); }});
    }
    return commands;
}

class Palette final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Palette)

public:
    Palette(QWidget& window, std::vector<Command> commands)
        : QDialog(&window, Qt::Popup), commands_(std::move(commands)) {
        setObjectName("command_palette");
        search_->setObjectName("command_search");
        search_->setAccessibleName(tr("Search commands"));
        search_->setPlaceholderText(tr("Type what you want to do"));
        list_->setObjectName("command_list");
        list_->setAccessibleName(tr("Commands"));
        list_->setColumnCount(3);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
        auto* column = new QVBoxLayout(this);
        column->addWidget(search_);
        column->addWidget(list_);
        setGeometry(QRect(window.mapToGlobal(QPoint((window.width() - 560) / 2, 70)), QSize(560, 380)));

        connect(search_, &QLineEdit::textChanged, this, [this] { filter(); });
        connect(search_, &QLineEdit::returnPressed, this, &QDialog::accept);
        connect(list_, &QTreeWidget::itemClicked, this, &QDialog::accept);
        filter();
        search_->setFocus();
    }

    /// Null if nothing matches.
    [[nodiscard]] const Command* chosen() const {
        return list_->currentItem() == nullptr ? nullptr : found_.at(list_->currentIndex().row());
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            const int row = list_->currentIndex().row() + (event->key() == Qt::Key_Up ? -1 : 1);
            if (QTreeWidgetItem* item = list_->topLevelItem(row)) {
                list_->setCurrentItem(item);
            }
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    void filter() {
        const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
        const auto has_words = [&](const QString& text) {
            return std::ranges::all_of(words,
                                       [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        };
        found_.clear();
        for (const Command& command : commands_) {
            if (has_words(QStringList{command.place, command.name, command.keys, command.help}.join(' '))) {
                found_.push_back(&command);
            }
        }
        std::ranges::stable_partition(
            found_, [&](const Command* command) { return has_words(command->place + ' ' + command->name); });

        list_->clear();
        QPixmap blank(16, 16);
        blank.fill(Qt::transparent);
        for (const Command* command : found_) {
            auto* item = new QTreeWidgetItem(list_, {command->place + "  ", command->name, command->keys});
            item->setIcon(1, command->icon.isNull() ? QIcon(blank) : command->icon);
            item->setForeground(0, theme().muted);
            item->setForeground(2, theme().muted);
            item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    std::vector<Command> commands_;
    std::vector<const Command*> found_;
    QLineEdit* search_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
};

}  // namespace

void show_command_palette(QWidget& window, const Studio& studio) {
    Palette palette(window, commands_of(window, studio));
    if (palette.exec() == QDialog::Accepted && palette.chosen() != nullptr) {
        palette.chosen()->run();
    }
}

}  // namespace toile::studio
