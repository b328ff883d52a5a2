#include "window/workbench.h"

#include <QDockWidget>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

#include "body/body_workspace.h"
#include "panels/outliner.h"
#include "panels/timeline.h"
#include "viewport/view_pane.h"

namespace toile::studio {
namespace {

/// Raised whenever a saved layout would no longer fit the docks.
constexpr int layout_version = 1;

}  // namespace

Workbench::Workbench(const Studio& studio, QTabBar& switcher)
    : studio_(studio), tools_(new QToolBar(tr("Tools"))), options_(new QStackedWidget) {
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    tools_->setObjectName("tools");
    tools_->setMovable(false);
    tools_->setIconSize({22, 22});
    tools_->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    addToolBar(Qt::LeftToolBarArea, tools_);
    options_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    setCentralWidget(make_view_pane(studio, options_));

    QDockWidget* outliner = add_dock("outliner", tr("Outliner"), make_outliner(studio), Qt::RightDockWidgetArea);
    QDockWidget* timeline = add_dock("timeline", tr("Timeline"), make_timeline(studio), Qt::BottomDockWidgetArea);
    timeline->setTitleBarWidget(new QWidget);

    for (const auto make : {make_body_workspace}) {
        install(make(studio));
        switcher.addTab(workspaces_.back().workspace.name);
    }
    connect(&switcher, &QTabBar::currentChanged, this, [this](int index) { enter(index); });
    studio.input.tool_changed.listen(this, [this] { show_layers(); });
    enter(0);

    QDockWidget* panel = workspaces_.front().dock;
    resizeDocks({outliner, panel}, {160, 540}, Qt::Vertical);
    resizeDocks({panel}, {330}, Qt::Horizontal);
    studio.actions.add(Menu::view,
                       {.id = "reset_layout",
                        .text = tr("Reset the layout"),
                        .run = [this, first = saveState(layout_version)] { restoreState(first, layout_version); }});
    studio.actions.menu(Menu::view)->addSeparator();
    restoreState(QSettings().value("window/layout").toByteArray(), layout_version);
}

void Workbench::save_layout() const {
    QSettings().setValue("window/layout", saveState(layout_version));
}

QDockWidget* Workbench::add_dock(const QString& id, const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(id + "_dock");
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(panel);
    addDockWidget(area, dock);
    studio_.actions.add(Menu::view, {.text = tr("%1 panel").arg(title),
                                     .run = [dock] { dock->setVisible(dock->isHidden()); },
                                     .checked = [dock] { return !dock->isHidden(); }});
    return dock;
}

void Workbench::install(Workspace workspace) {
    Installed installed{.dock = add_dock(workspace.id, workspace.name, workspace.panel, Qt::RightDockWidgetArea)};
    for (auto& [spec, owned] : workspace.tools) {
        Tool* tool = owned.get();
        QWidget* options = tool->make_options();
        const int page = options_->addWidget(options == nullptr ? new QWidget : options);
        spec.run = [this, tool, page] {
            options_->setCurrentIndex(page);
            studio_.input.set_tool(tool);
        };
        spec.checked = [this, tool] { return studio_.input.tool() == tool; };
        installed.tool_actions.append(studio_.actions.add(Menu::tools, spec));
    }
    tools_->addActions(installed.tool_actions);
    installed.workspace = std::move(workspace);
    workspaces_.push_back(std::move(installed));
}

void Workbench::enter(int index) {
    current_ = index;
    for (int i = 0; i < std::ssize(workspaces_); ++i) {
        workspaces_[i].dock->setVisible(i == index);
        for (QAction* action : workspaces_[i].tool_actions) {
            action->setVisible(i == index);
        }
    }
    workspaces_.at(index).tool_actions.front()->trigger();
}

void Workbench::show_layers() {
    QList<Layer*> layers;
    for (const auto& layer : workspaces_.at(current_).workspace.layers) {
        layers.append(layer.get());
    }
    studio_.viewport.set_layers(layers << studio_.input.tool() << &studio_.input);
}

}  // namespace toile::studio
