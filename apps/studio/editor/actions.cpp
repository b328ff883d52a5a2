#include "editor/actions.h"

#include <QMenuBar>

#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

void bind(QAction& action, const ActionSpec& spec, bool maya) {
    const QString keys = maya && spec.maya_keys != nullptr ? spec.maya_keys : spec.keys;
    action.setShortcuts(keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys));
    set_text(action, action.text());
}

}  // namespace

Actions::Actions(Editor& editor, QMenuBar& bar) : preferences_(editor.preferences) {
    for (const QString& title :
         {tr("&File"), tr("&Edit"), tr("&Add"), tr("&Tools"), tr("&View"), tr("&Play"), tr("&Help")}) {
        menus_.push_back(bar.addMenu(title));
        connect(menus_.back(), &QMenu::aboutToShow, this, [this] { refresh(); });
    }
    editor.scene_changed.listen(this, [this] { refresh(); });
    editor.selection_changed.listen(this, [this] { refresh(); });
    preferences_.maya.changed.listen(this, [this] { bind_keys(); });
}

QAction* Actions::add(QMenu* to, ActionSpec spec) {
    auto* action = new QAction(*spec.icon == 0 ? QIcon() : icon(spec.icon), spec.text, this);
    action->setObjectName(spec.id);
    action->setCheckable(spec.checked != nullptr);
    action->setIconVisibleInMenu(!action->isCheckable());
    connect(action, &QAction::triggered, this, [this, run = spec.run] {
        run();
        refresh();
    });
    to->addAction(action);
    bind(*action, spec, preferences_.maya.on());
    entries_.emplace_back(action, std::move(spec));
    return action;
}

QAction* Actions::add_toggle(Menu to, ActionSpec spec, Preference& preference) {
    spec.run = [&preference] { preference.set(!preference.on()); };
    spec.checked = [&preference] { return preference.on(); };
    preference.changed.listen(this, [this] { refresh(); });
    return add(to, std::move(spec));
}

QAction* Actions::find(const char* id) const {
    return findChild<QAction*>(id);
}

QList<QAction*> Actions::all() const {
    return findChildren<QAction*>();
}

void Actions::refresh() {
    for (const auto& [action, spec] : entries_) {
        action->setEnabled(!spec.enabled || spec.enabled());
        action->setChecked(spec.checked && spec.checked());
    }
}

void Actions::bind_keys() {
    for (const auto& [action, spec] : entries_) {
        bind(*action, spec, preferences_.maya.on());
    }
}

void set_text(QAction& action, const QString& text) {
    action.setText(text);
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    action.setToolTip(plain_tooltip(plain_text(action) + (keys.isEmpty() ? keys : "  (" + keys + ')')));
}

QString plain_text(const QAction& action) {
    return action.iconText().remove(QChar(0x2026));
}

}  // namespace toile::studio
