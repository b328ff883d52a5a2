#pragma once

#include <QMainWindow>

#include "window/workspace.h"

class QSplitter;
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
    QDockWidget* add_dock(const QString& id, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    void install(Workspace workspace);
    void install(Workspace::ToolEntry entry);
    void enter(int index);
    void enter_for_subject();
    void show_layers();
    void show_second_view();

    Studio studio_;
    QTabBar& switcher_;
    QToolBar* bar_;
    QStackedWidget* options_;
    QStackedWidget* panels_;
    QSplitter* views_;
    QSplitter* halves_;
    QDockWidget* panel_dock_ = nullptr;
    std::vector<Workspace> workspaces_;
    std::vector<std::unique_ptr<Tool>> tools_;
    int current_ = 0;
};

}  // namespace toile::studio
