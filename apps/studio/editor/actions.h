#pragma once

#include <QAction>
#include <QCoreApplication>
#include <QMenu>

#include "editor/editor.h"

class QMenuBar;

namespace toile::studio {

enum class Menu { file, edit, add, tools, view, play, help };

struct ActionSpec {
    const char* id = "";  ///< the action's object name
    QString text;
    const char* icon = "";
    const char* keys = "";            ///< portable key sequences with "; " between them
    const char* maya_keys = nullptr;  ///< with the Maya preset, where they differ
    std::function<void()> run;
    std::function<bool()> enabled;  ///< always, if there is none
    std::function<bool()> checked;  ///< an action that has this shows a tick
};

/// Every command that has a place in the menus. Each part of the studio adds its own.
class Actions : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Actions)

public:
    Actions(Editor& editor, QMenuBar& bar);

    [[nodiscard]] QMenu* menu(Menu which) const { return menus_.at(static_cast<std::size_t>(which)); }

    QAction* add(QMenu* to, ActionSpec spec);
    QAction* add(Menu to, ActionSpec spec) { return add(menu(to), std::move(spec)); }
    /// An action that turns a preference on and off.
    QAction* add_toggle(Menu to, ActionSpec spec, Preference& preference);

    [[nodiscard]] QAction* find(const char* id) const;
    [[nodiscard]] QList<QAction*> all() const;

    /// Asks every action whether it is enabled and checked. Edits, selections and actions do so by themselves.
    void refresh();

private:
    void bind_keys();

    Preferences& preferences_;
    std::vector<QMenu*> menus_;
    std::vector<std::pair<QAction*, ActionSpec>> entries_;
};

/// Changes an action's text, and its tooltip with it.
void set_text(QAction& action, const QString& text);

/// An action's text as a name: with no mnemonic and no ellipsis.
[[nodiscard]] QString plain_text(const QAction& action);

}  // namespace toile::studio
