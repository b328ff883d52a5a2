#include "garment/garment_workspace.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "garment/pages.h"
#include "garment/tools.h"
#include "pattern/pattern_editor.h"
#include "toile/core/fields.h"

namespace toile::studio {
namespace {

void add_cloth_actions(const Studio& studio, Draping& draping, Baking& baking) {
    Editor& editor = studio.editor;
    Actions& actions = studio.actions;
    const auto has_cloth = [&editor] { return editor.cloth() != nullptr; };
    const auto enter = [&actions] { actions.find("workspace_garment")->trigger(); };
    const auto drape = [=, &draping] {
        enter();
        draping.set_on(!draping.on());
    };
    const auto reset = [&editor, &draping] {
        draping.set_on(false);
        editor.apply({"reset_cloth", Value::Record{{"time", to_value(editor.time())}}});
    };
    actions.menu(Menu::play)->addSeparator();
    actions.add(Menu::play, {.id = "drape",
                             .text = QObject::tr("Drape the cloth"),
                             .icon = "drape",
                             .keys = "Shift+Space",
                             .run = drape,
                             .enabled = has_cloth,
                             .checked = [&draping] { return draping.on(); }});
    actions.add(Menu::play, {.id = "reset_cloth",
                             .text = QObject::tr("Put the cloth back as it was cut"),
                             .icon = "reset",
                             .run = reset,
                             .enabled = has_cloth});
    actions.add(Menu::play, {.id = "bake",
                             .text = QObject::tr("Bake the cloth"),
                             .icon = "bake",
                             .keys = "Ctrl+B",
                             .run = [&baking] { baking.bake(); },
                             .enabled = [=, &baking] { return has_cloth() && !baking.busy(); }});
    actions.add(Menu::edit,
                {.id = "unpin_all",
                 .text = QObject::tr("Free all pins"),
                 .run = [&editor] { editor.apply(cloth_call(editor, "unpin_cloth"), QObject::tr("Free all pins")); },
                 .enabled = [=, &editor] { return has_cloth() && !editor.cloth()->as<ClothPart>()->pins.empty(); }});
    actions.add_toggle(Menu::view,
                       {.id = "strain", .text = QObject::tr("Strain map"), .icon = "strain", .keys = "Shift+S"},
                       editor.preferences.strain);
    // Other workspaces do not draw the run.
    studio.input.tool_changed.listen(&draping, [&actions, &draping] {
        if (!actions.find("workspace_garment")->isChecked()) {
            draping.set_on(false);
        }
    });
}

QWidget* make_empty_page(const Studio& studio) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addWidget(make_note(QObject::tr("The scene has no cloth yet.")));
    for (const char* id : {"add_sheet", "make_cloth", "import_cloth"}) {
        QAction* action = studio.actions.find(id);
        QPushButton* button = make_button(action->text(), [action] { action->trigger(); });
        button->setIcon(action->icon());
        QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        column->addWidget(button);
    }
    column->addStretch();
    return page;
}

/// The run's controls, which stay above the tabs.
QWidget* make_run_bar(const Studio& studio, Draping& draping) {
    const Actions& actions = studio.actions;
    QPushButton* run = make_main_button({}, [&actions] { actions.find("drape")->trigger(); });
    run->setObjectName("run_drape");
    run->setToolTip(actions.find("drape")->toolTip());
    run->setFixedWidth(run->fontMetrics().horizontalAdvance(QObject::tr("Pause")) + 44);
    QLabel* status = make_label({}, "muted");
    status->setObjectName("drape_status");
    status->setToolTip(QObject::tr("How fast the cloth runs, against the clock"));
    status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const auto show = [run, status, &draping] {
        run->setText(draping.on() ? QObject::tr("Pause") : QObject::tr("Drape"));
        status->setText(draping.status());
    };
    draping.changed.listen(run, show);
    show();

    QToolButton* more = make_icon_button("cloth", QObject::tr("Add cloth"), [] {});
    more->setIconSize({18, 18});
    more->setPopupMode(QToolButton::InstantPopup);
    more->addActions({actions.find("add_sheet"), actions.find("make_cloth"), actions.find("import_cloth")});
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 4, 10, 2);
    row->setSpacing(4);
    row->addWidget(run);
    row->addWidget(button_for(actions.find("reset_cloth")));
    row->addWidget(status, 1);
    row->addWidget(button_for(actions.find("strain")));
    row->addWidget(more);
    return bar;
}

QWidget* make_panel(const Studio& studio, Draping& draping, Baking& baking, ClothMarks& marks,
                    PatternEditor& patterns) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(QObject::tr("Garment"));
    tabs->addTab(make_cloth_page(studio, marks), QObject::tr("Cloth"));
    tabs->addTab(make_fabric_page(studio), QObject::tr("Fabric"));
    tabs->addTab(make_world_page(studio), QObject::tr("World"));
    tabs->addTab(make_bake_page(studio, baking), QObject::tr("Bake"));
    // Left in the old tab, the focus would pass to a control of the new one.
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [studio] { studio.viewport.setFocus(); });
    auto* full = new QWidget;
    auto* column = new QVBoxLayout(full);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(make_run_bar(studio, draping));
    column->addWidget(tabs);

    auto* panel = new QStackedWidget;
    panel->addWidget(make_empty_page(studio));
    panel->addWidget(full);
    panel->addWidget(make_pattern_inspector(patterns));
    studio.editor.watch(panel, [panel, &editor = studio.editor] {
        panel->setCurrentIndex(editor.cloth() != nullptr ? 1 : editor.garment() != nullptr ? 2 : 0);
    });
    return panel;
}

}  // namespace

Workspace make_garment_workspace(const Studio& studio) {
    auto draping = std::make_unique<Draping>(studio);
    auto baking = std::make_unique<Baking>(studio, *draping);
    auto marks = std::make_unique<ClothMarks>(studio);
    auto patterns = std::make_unique<PatternEditor>(studio);
    add_new_cloth_actions(studio);
    add_cloth_actions(studio, *draping, *baking);
    Workspace workspace{.id = "workspace_garment",
                        .name = QObject::tr("Garment"),
                        .kind = "cloth",
                        .second_view = make_pattern_pane(*patterns),
                        .has_second_view = [&shown = *patterns] { return shown.has_view(); },
                        .panel = make_panel(studio, *draping, *baking, *marks, *patterns)};
    const auto add = [&](const char* id, const QString& text, const char* icon, const char* keys, auto make) {
        workspace.tools.push_back({{.id = id, .text = text, .icon = icon, .keys = keys}, make(studio, *draping)});
    };
    add("tool_pull", QObject::tr("Pull"), "pull", "U", make_pull_tool);
    add("tool_pin", QObject::tr("Pin"), "pin", "P", make_pin_tool);
    add("tool_attach", QObject::tr("Attach"), "attach", "O", make_attach_tool);
    add("tool_sew", QObject::tr("Sew"), "sew", "N", make_sew_tool);
    add("tool_elastic", QObject::tr("Elastic"), "elastic", "I", make_elastic_tool);
    workspace.tools.push_back({{.id = "tool_place", .text = QObject::tr("Place"), .icon = "place_piece", .keys = "J"},
                               make_place_tool(*patterns)});
    workspace.tools.push_back({{.id = "tool_pose"}});
    workspace.tools.push_back({{.id = "tool_move"}});
    // The marks go on the cloth where the run has put it.
    workspace.layers.push_back(std::move(draping));
    workspace.layers.push_back(std::move(marks));
    workspace.layers.push_back(std::move(baking));
    workspace.layers.push_back(std::move(patterns));
    return workspace;
}

}  // namespace toile::studio
