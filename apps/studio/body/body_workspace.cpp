#include "body/body_workspace.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "body/pages.h"
#include "body/tools.h"
#include "editor/strings.h"
#include "pose/posing.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

QWidget* make_empty_page(Actions& actions) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addWidget(make_note(QObject::tr("The scene has no body yet.")));
    column->addWidget(make_button(QObject::tr("Add a woman"), [&] { actions.find("add_woman")->trigger(); }, "woman"));
    column->addWidget(make_button(QObject::tr("Add a man"), [&] { actions.find("add_man")->trigger(); }, "body"));
    column->addStretch();
    return page;
}

/// A character has no measurements, but is posed as a body is.
QWidget* make_character_page(const Studio& studio) {
    QLabel* note = make_note({});
    studio.editor.watch(note, [note, &editor = studio.editor] {
        if (const Object* subject = editor.subject()) {
            note->setText(QObject::tr("“%1” is a character: it has its own meshes, and no measurements to set.")
                              .arg(to_qt(subject->name)));
        }
    });
    auto* top = new QVBoxLayout;
    top->setContentsMargins(10, 6, 10, 0);
    top->setSpacing(6);
    top->addWidget(note);
    top->addWidget(make_button(
        QObject::tr("Open the Skin workspace"), [studio] { studio.actions.find("workspace_skin")->trigger(); },
        "paint"));
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addLayout(top);
    column->addWidget(make_pose_page(studio.editor));
    return page;
}

/// The tab and the tool for one job come up together.
void pair_tabs_with_tools(const Studio& studio, QTabWidget* tabs, int measure_tab, int pose_tab) {
    const auto poses = [studio] {
        return studio.actions.find("tool_pose")->isChecked() || studio.actions.find("tool_move")->isChecked();
    };
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [=](int tab) {
        // Left in the old tab, the focus would pass to a control of the new one.
        studio.viewport.setFocus();
        if ((tab == pose_tab && !poses()) || (tab == measure_tab && poses())) {
            studio.actions.find(tab == pose_tab ? "tool_pose" : "tool_measure")->trigger();
        }
    });
    studio.input.tool_changed.listen(tabs, [=] {
        studio.actions.refresh();
        tabs->setCurrentIndex(poses() ? pose_tab : measure_tab);
    });
}

QWidget* make_panel(const Studio& studio, Tapes& tapes) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(QObject::tr("Body"));
    const int measure_tab = tabs->addTab(make_measure_page(studio, tapes), QObject::tr("Measure"));
    tabs->addTab(make_shape_page(studio.editor), QObject::tr("Shape"));
    tabs->addTab(make_look_page(studio.editor), QObject::tr("Look"));
    pair_tabs_with_tools(studio, tabs, measure_tab, tabs->addTab(make_pose_page(studio.editor), QObject::tr("Pose")));
    tapes.clicked.listen(tabs, [=](const std::string& /*name*/) { tabs->setCurrentIndex(measure_tab); });

    auto* panel = new QStackedWidget;
    panel->addWidget(make_empty_page(studio.actions));
    panel->addWidget(tabs);
    panel->addWidget(make_character_page(studio));
    panel->addWidget(make_crowd_page(studio.editor));
    studio.editor.watch(panel, [panel, &editor = studio.editor] {
        const int other = editor.rigged() != nullptr ? 2 : 3;
        panel->setCurrentIndex(editor.subject() == nullptr ? 0 : editor.body() != nullptr ? 1 : other);
    });
    return panel;
}

}  // namespace

Workspace make_body_workspace(const Studio& studio) {
    auto tapes = std::make_unique<Tapes>(studio);
    Workspace workspace{
        .id = "workspace_body", .name = QObject::tr("Body"), .kind = "body", .panel = make_panel(studio, *tapes)};
    workspace.tools.push_back(
        {{.id = "tool_measure", .text = QObject::tr("Measure"), .icon = "tape", .keys = "M", .maya_keys = "Q; M"},
         make_measure_tool(studio, *tapes)});
    workspace.tools.push_back({{.id = "tool_tape", .text = QObject::tr("Add tape"), .icon = "add_tape", .keys = "T"},
                               make_tape_tool(studio)});
    workspace.tools.push_back({{.id = "tool_pose"}});
    workspace.tools.push_back({{.id = "tool_move"}});
    workspace.layers.push_back(std::move(tapes));
    return workspace;
}

void watch_body(Editor& editor, QObject* owner, const std::function<void(const Object& body)>& show) {
    editor.watch(owner, [&editor, show] {
        if (const Object* body = editor.body()) {
            show(*body);
        }
    });
}

Call set_body(const Editor& editor, const char* parameter, Value value) {
    const ObjectId body = editor.body() == nullptr ? 0 : editor.body()->id;
    return {"set_body", Value::Record{{"body", body}, {parameter, std::move(value)}}};
}

}  // namespace toile::studio
