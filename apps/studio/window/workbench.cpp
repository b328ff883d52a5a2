#include "window/workbench.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

#include "animate/parts.h"
#include "body/body_workspace.h"
#include "garment/garment_workspace.h"
#include "panels/outliner.h"
#include "panels/timeline.h"
#include "pose/posing.h"
#include "sketch/sketch_workspace.h"
#include "skin/skin_workspace.h"
#include "viewport/view_pane.h"

namespace toile::studio {
namespace {

/// Raised whenever a saved layout would no longer fit the docks.
constexpr int layout_version = 2;

QMenu* submenu(const Studio& studio, const char* name) {
    return studio.actions.menu(Menu::view)->findChild<QMenu*>(name);
}

}  // namespace

Workbench::Workbench(const Studio& studio, QTabBar& switcher)
    : studio_(studio),
      switcher_(switcher),
      bar_(new QToolBar(tr("Tools"))),
      options_(new QStackedWidget),
      panels_(new QStackedWidget),
      views_(new QSplitter),
      halves_(new QSplitter) {
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    bar_->setObjectName("tools");
    bar_->setMovable(false);
    bar_->setIconSize({22, 22});
    bar_->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    addToolBar(Qt::LeftToolBarArea, bar_);
    options_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    halves_->addWidget(make_view_pane(studio, options_, views_));
    halves_->setChildrenCollapsible(false);
    setCentralWidget(halves_);

    studio.actions.menu(Menu::view)->addMenu(tr("Workspace"))->setObjectName("workspace_menu");
    QMenu* panel_menu = studio.actions.menu(Menu::view)->addMenu(tr("Panels"));
    panel_menu->setObjectName("panel_menu");
    studio.actions.menu(Menu::view)->addSeparator();
    outliner_dock_ = add_dock("outliner", tr("Outliner"), make_outliner(studio), Qt::RightDockWidgetArea);
    auto* times = new QWidget;
    auto* column = new QVBoxLayout(times);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(make_timeline(studio));
    timeline_dock_ = add_dock("timeline", tr("Timeline"), times, Qt::BottomDockWidgetArea);
    timeline_dock_->setTitleBarWidget(new QWidget);

    panel_dock_ = add_dock("panel", tr("Workspace"), panels_, Qt::RightDockWidgetArea);
    panels_->setMinimumWidth(290);

    for (Workspace::ToolEntry& shared : make_posing_tools(studio)) {
        install(std::move(shared));
    }
    for (const auto make : {make_body_workspace, make_skin_workspace, make_garment_workspace, make_animate_workspace,
                            make_sketch_workspace}) {
        install(make(studio));
    }
    connect(&switcher, &QTabBar::currentChanged, this, [this](int index) { enter(index); });
    studio.input.tool_changed.listen(this, [this] { show_layers(); });
    studio.editor.document_replaced.listen(this, [this] { enter_for_subject(); });
    studio.editor.watch(this, [this] { show_second_view(); });
    studio.editor.preferences.pattern.changed.listen(this, [this] { show_second_view(); });
    enter(0);

    resizeDocks({outliner_dock_, panel_dock_}, {160, 540}, Qt::Vertical);
    resizeDocks({panel_dock_}, {330}, Qt::Horizontal);
    studio.actions.add(panel_menu,
                       {.id = "reset_layout",
                        .text = tr("Reset the layout"),
                        .run = [this, first = saveState(layout_version)] { restoreState(first, layout_version); }});
    studio.actions.menu(Menu::view)->addSeparator();
    restoreState(QSettings().value("window/layout").toByteArray(), layout_version);
}

bool Workbench::take_file(const QString& file) const {
    const Workspace& workspace = workspaces_.at(current_);
    return isVisible() && workspace.takes_file && workspace.takes_file(file);
}

void Workbench::save_layout() {
    lend_outliner(false);
    QSettings().setValue("window/layout", saveState(layout_version));
}

QDockWidget* Workbench::add_dock(const QString& id, const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(id + "_dock");
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(panel);
    addDockWidget(area, dock);
    studio_.actions.add(submenu(studio_, "panel_menu"), {.text = tr("%1 panel").arg(title),
                                                         .run = [dock] { dock->setVisible(dock->isHidden()); },
                                                         .checked = [dock] { return !dock->isHidden(); }});
    return dock;
}

void Workbench::install(Workspace workspace) {
    const int index = switcher_.addTab(workspace.name);
    const std::array keys{"Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5"};
    const QAction* action =
        studio_.actions.add(submenu(studio_, "workspace_menu"), {.id = workspace.id,
                                                                 .text = tr("%1 workspace").arg(workspace.name),
                                                                 .keys = keys.at(index),
                                                                 .run = [=, this] { switcher_.setCurrentIndex(index); },
                                                                 .checked = [=, this] { return current_ == index; }});
    switcher_.setTabToolTip(index, action->toolTip());
    panels_->addWidget(workspace.panel);
    if (workspace.beside != nullptr) {
        views_->insertWidget(0, workspace.beside);
        views_->setSizes({6000, 4000});
    }
    if (workspace.below != nullptr) {
        timeline_dock_->widget()->layout()->addWidget(workspace.below);
    }
    if (workspace.second_view != nullptr) {
        halves_->addWidget(workspace.second_view);
        halves_->setSizes({4200, 5800});
    }
    for (Workspace::ToolEntry& entry : workspace.tools) {
        if (entry.tool) {
            install({entry.action, std::move(entry.tool)});
        }
    }
    workspaces_.push_back(std::move(workspace));
}

void Workbench::install(Workspace::ToolEntry entry) {
    Tool* tool = tools_.emplace_back(std::move(entry.tool)).get();
    QWidget* options = tool->make_options();
    const int page = options_->addWidget(options == nullptr ? new QWidget : options);
    entry.action.run = [this, tool, page] {
        options_->setCurrentIndex(page);
        studio_.input.set_tool(tool);
    };
    entry.action.checked = [this, tool] { return studio_.input.tool() == tool; };
    studio_.actions.add(Menu::tools, std::move(entry.action))->setVisible(false);
}

void Workbench::enter(int index) {
    current_ = index;
    const Workspace& workspace = workspaces_.at(index);
    for (const Workspace& each : workspaces_) {
        for (QAction* action : each.actions) {
            action->setVisible(&each == &workspace);
        }
        if (each.below != nullptr) {
            each.below->setVisible(&each == &workspace);
        }
        if (each.on_open) {
            each.on_open(&each == &workspace);
        }
    }
    timeline_dock_->widget()->setSizePolicy(QSizePolicy::Preferred,
                                            workspace.below != nullptr ? QSizePolicy::Preferred : QSizePolicy::Fixed);
    if (workspace.below != nullptr) {
        timeline_dock_->widget()->layout()->activate();
        timeline_dock_->layout()->activate();
        resizeDocks({timeline_dock_}, {std::max(timeline_dock_->height(), 250)}, Qt::Vertical);
    }
    lend_outliner(workspace.lists_objects);
    studio_.viewport.setFocus();
    show_second_view();
    panels_->setCurrentIndex(index);
    panel_dock_->setWindowTitle(workspace.name);
    for (QAction* action : bar_->actions()) {
        action->setVisible(false);
    }
    bar_->clear();
    for (const Workspace::ToolEntry& entry : workspace.tools) {
        QAction* action = studio_.actions.find(entry.action.id);
        action->setVisible(true);
        bar_->addAction(action);
    }
    studio_.actions.refresh();
    bar_->actions().front()->trigger();
}

void Workbench::lend_outliner(bool lend) {
    if (lend ? !outliner_dock_->isHidden() : outliner_lent_) {
        outliner_dock_->setVisible(!lend);
        outliner_lent_ = lend;
    }
}

void Workbench::enter_for_subject() {
    const Editor& editor = studio_.editor;
    const Object* subject = editor.cloth() == nullptr ? editor.subject() : editor.cloth();
    std::string_view kind = subject == nullptr ? "" : subject->kind();
    // Clothes are what a document is about unless someone in it moves.
    const auto is_motion = [](const auto& object) { return object->kind() == "motion"; };
    if (editor.garment() != nullptr && std::ranges::none_of(editor.scene().objects(), is_motion)) {
        kind = "cloth";
    }
    if (std::ranges::count(editor.scene().objects(), "canvas", &Object::kind) > 0) {
        kind = "canvas";
    }
    if (std::ranges::any_of(editor.scene().objects(),
                            [](const auto& object) { return object->animation != nullptr; })) {
        kind = "keys";
    }
    const auto found = std::ranges::find(workspaces_, kind, &Workspace::kind);
    const int index = found == workspaces_.end() ? 0 : static_cast<int>(found - workspaces_.begin());
    index == current_ ? enter(index) : switcher_.setCurrentIndex(index);
}

void Workbench::show_second_view() {
    for (const Workspace& workspace : workspaces_) {
        if (workspace.second_view != nullptr) {
            workspace.second_view->setVisible(&workspace == &workspaces_.at(current_) && workspace.has_second_view());
        }
    }
}

void Workbench::show_layers() {
    QList<Layer*> layers;
    for (const auto& layer : workspaces_.at(current_).layers) {
        layers.append(layer.get());
    }
    studio_.viewport.set_layers(layers << studio_.input.tool() << &studio_.input);
}

}  // namespace toile::studio
