#include "window/main_window.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <clocale>

#include "toile/tools/pick.h"
#include "widgets/controls.h"
#include "widgets/theme.h"
#include "window/menus.h"
#include "window/messages.h"
#include "window/start_screen.h"

namespace toile::studio {
namespace {

QStringList local_files(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files.append(url.toLocalFile());
        }
    }
    return files;
}

}  // namespace

void prepare_application() {
    // QApplication has taken the C locale from the environment, under which libraries may read "1.5" as 1.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("toile");
    QApplication::setApplicationName("toile-studio");
    QApplication::setApplicationVersion(TOILE_VERSION);
    QApplication::setWindowIcon(icon("toile"));
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    QApplication::setFont(font);

    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(4, 1);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
}

MainWindow::MainWindow()
    : menus_(new QMenuBar),
      actions_(editor_, *menus_),
      viewport_(new Viewport(editor_)),
      input_(editor_, *viewport_),
      studio_{editor_, actions_, *viewport_, input_, document_},
      document_(*this, editor_, actions_),
      exchange_(studio_, document_),
      autosave_(editor_, document_),
      pages_(new QStackedWidget) {
    Preference& light = editor_.preferences.light;
    apply_theme(light.on());
    light.changed.listen(this, [&light] { apply_theme(light.on()); });
    setAcceptDrops(true);
    setStatusBar(make_status_bar(studio_));

    auto* switcher = new QTabBar;
    add_editing_actions(studio_);
    workbench_ = new Workbench(studio_, *switcher);
    add_window_actions(*this, studio_);
    setMenuWidget(make_top_bar(switcher));
    pages_->addWidget(make_start_screen(studio_, document_, autosave_, [this] { show_workbench(); }));
    pages_->addWidget(workbench_);
    setCentralWidget(pages_);

    const auto show_start = [this] { pages_->setCurrentIndex(0); };
    actions_.add(Menu::file, {.id = "start_screen", .text = tr("Start screen"), .icon = "home", .run = show_start});
    actions_.add(Menu::file, {.id = "quit", .text = tr("&Quit"), .keys = "Ctrl+Q", .run = [this] { close(); }});
    actions_.refresh();

    const auto show_page = [this, switcher, hint = statusBar()->findChild<QWidget*>("hint")](int page) {
        switcher->setVisible(page != 0);
        hint->setVisible(page != 0);
    };
    connect(pages_, &QStackedWidget::currentChanged, this, show_page);
    show_page(0);
    document_.path_changed.listen(this, [this] { show_title(); });
    editor_.scene_changed.listen(this, [this] {
        show_workbench();
        show_title();
    });
    show_title();

    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
        resize(QSize(1500, 920).boundedTo(screen()->availableSize() - QSize(0, 40)));
    }
}

MainWindow::~MainWindow() {
    // These refer to the members, which would otherwise go first.
    hide();
    delete pages_;
    delete statusBar();
}

QWidget* MainWindow::make_top_bar(QTabBar* switcher) {
    menus_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    switcher->setObjectName("workspaces");
    switcher->setAccessibleName(tr("Workspace"));
    switcher->setFocusPolicy(Qt::NoFocus);
    switcher->setUsesScrollButtons(false);
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(0, 2, 6, 2);
    row->setSpacing(2);
    row->addWidget(menus_);
    row->addSpacing(24);
    row->addWidget(switcher);
    row->addStretch();
    QAction* exports = menus_->findChild<QMenu*>("export_menu")->menuAction();
    for (QAction* action : {actions_.find("undo"), actions_.find("redo"), actions_.find("palette"), exports}) {
        QToolButton* button =
            button_for(action, action == exports ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
    }
    return bar;
}

void MainWindow::show_workbench() {
    if (pages_->currentWidget() != workbench_) {
        pages_->setCurrentWidget(workbench_);
        viewport_->setFocus();
        // A file that was named at the start leaves no time to see the start screen's offer.
        QTimer::singleShot(0, this, [this] {
            const std::vector<Autosave::Orphan> orphans = autosave_.orphans();
            const auto own = std::ranges::find(orphans, document_.path(), &Autosave::Orphan::file);
            if (own != orphans.end() && !own->file.isEmpty() && !editor_.document().modified()) {
                editor_.told.send({Message::Level::advice,
                                   tr("“%1” has unsaved changes from an earlier run.").arg(document_.name()),
                                   tr("Recover"), [this, copy = *own] { autosave_.recover(copy); }});
            } else if (!orphans.empty()) {
                editor_.told.send({Message::Level::advice, tr("Unsaved work from an earlier run can be recovered."),
                                   tr("Show"), [this] { pages_->setCurrentIndex(0); }});
            }
        });
    }
}

void MainWindow::show_title() {
    setWindowTitle(tr("%1[*] – Toile").arg(document_.name().replace("[*]", "[*][*]")));
    setWindowModified(editor_.document().modified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    if (!document_.may_drop()) {
        return;
    }
    if (const Tasks::Task* task = editor_.tasks().shown()) {
        QMessageBox question(QMessageBox::Warning, tr("Quit"),
                             tr("%1 is not finished. Stop it and quit?").arg(task->title),
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        if (question.exec() != QMessageBox::Yes) {
            return;
        }
    }
    autosave_.close();
    workbench_->save_layout();
    QSettings().setValue("window/geometry", saveGeometry());
    event->accept();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!local_files(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QPointF at = viewport_->mapFrom(this, event->position());
    if (viewport_->isVisible() && viewport_->rect().contains(at.toPoint())) {
        const auto hit = pick_surface(editor_.frame(), viewport_->pointer_at(at, viewport_->pane_at(at)).ray());
        if (hit && (editor_.subject() == nullptr || hit->object != editor_.subject()->id)) {
            editor_.select({hit->object});
        }
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, since a question asked here would hold up the program that the files came from.
    QTimer::singleShot(0, this, [this, files = local_files(*event->mimeData())]() mutable {
        files.removeIf([this](const QString& file) { return workbench_->take_file(file); });
        take_files(files);
    });
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && focusWidget() != nullptr) {
        // A control that has the focus keeps the keys that work it.
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool presses = key == Qt::Key_Space &&
                             (focusWidget()->inherits("QAbstractButton") || focusWidget()->inherits("QComboBox"));
        const bool steps = (key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Home) &&
                           (focusWidget()->inherits("QSlider") || focusWidget()->inherits("QTabBar"));
        const bool plain = (static_cast<QKeyEvent*>(event)->modifiers() & ~Qt::KeypadModifier) == 0;
        const bool is_choice = focusWidget()->inherits("QComboBox");
        const bool has_rows = is_choice || focusWidget()->inherits("QAbstractItemView") ||
                              focusWidget()->inherits("QSlider") || focusWidget()->inherits("QAbstractSpinBox");
        const bool climbs =
            plain && (key == Qt::Key_Up || key == Qt::Key_Down ? has_rows : key == Qt::Key_Home && is_choice);
        if (presses || steps || climbs) {
            event->accept();
            return true;
        }
    }
    return QMainWindow::event(event);
}

}  // namespace toile::studio
