#pragma once

#include <QMainWindow>

#include "window/workspace.h"

class QStackedWidget;
class QTabBar;

namespace toile::studio {

/// The viewport with the tools and docks around it, laid out as the user left them.
class Workbench final : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Workbench)

public:
    /// `switcher` gets a tab for each workspace.
    Workbench(const Studio& studio, QTabBar& switcher);

    void save_layout() const;

private:
    struct Installed {
        Workspace workspace;
        QDockWidget* dock = nullptr;
        QList<QAction*> tool_actions;
    };

    QDockWidget* add_dock(const QString& id, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    void install(Workspace workspace);
    void enter(int index);
    void show_layers();

    Studio studio_;
    QToolBar* tools_;
    QStackedWidget* options_;
    std::vector<Installed> workspaces_;
    int current_ = 0;
};

}  // namespace toile::studio
