#pragma once

#include <QMainWindow>

#include "files/autosave.h"
#include "files/exchange.h"
#include "window/workbench.h"

namespace toile::studio {

/// Sets up the running QApplication for the studio: names, font, OpenGL version and locale. Call it before any window.
void prepare_application();

/// Puts the studio's parts together. Each part adds its own actions, and none knows of the window.
class MainWindow final : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::MainWindow)

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] const Studio& studio() const { return studio_; }

    /// As if they had been dropped on the window.
    void take_files(const QStringList& files) { exchange_.take(files); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool event(QEvent* event) override;

private:
    QWidget* make_top_bar(QTabBar* switcher);
    void show_workbench();
    void show_title();

    Editor editor_;
    QMenuBar* menus_;
    Actions actions_;
    Viewport* viewport_;
    ViewInput input_;
    Studio studio_;
    DocumentFile document_;
    Exchange exchange_;
    Autosave autosave_;
    QStackedWidget* pages_;
    Workbench* workbench_ = nullptr;
};

}  // namespace toile::studio
