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

    /// Offers a file that was dropped to the workspace that shows. Returns whether it was taken.
    [[nodiscard]] bool take_file(const QString& file) const;
    void save_layout();

private:
    QDockWidget* add_dock(const QString& id, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    void install(Workspace workspace);
    void install(Workspace::ToolEntry entry);
    void enter(int index);
    void enter_for_subject();
    void lend_outliner(bool lend);
    void show_layers();
    void show_second_view();

    Studio studio_;
    QTabBar& switcher_;
    QToolBar* bar_;
    QStackedWidget* options_;
    QStackedWidget* panels_;
    QSplitter* views_;
    QSplitter* halves_;
    QDockWidget* timeline_dock_ = nullptr;
    QDockWidget* panel_dock_ = nullptr;
    QDockWidget* outliner_dock_ = nullptr;
    bool outliner_lent_ = false;  ///< whether it is hidden only to give its room to the workspace's panel
    std::vector<Workspace> workspaces_;
    std::vector<std::unique_ptr<Tool>> tools_;
    int current_ = 0;
};

}  // namespace toile::studio
