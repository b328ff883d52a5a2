#include "garment/garment_workspace.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "garment/pages.h"
#include "garment/tools.h"
#include "pattern/pattern_editor.h"
#include "toile/core/fields.h"
#include "wardrobe/pages.h"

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
    actions.add(
        Menu::play,
        {.id = "bake",
         .text = QObject::tr("Bake the cloth"),
         .icon = "bake",
         .keys = "Ctrl+B",
         .run = [&baking] { baking.bake(); },
         .enabled = [=, &editor, &baking] { return (has_cloth() || editor.garment() != nullptr) && !baking.busy(); }});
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

/// The ways to a first garment or cloth.
class EmptyPage final : public Page {
public:
    EmptyPage(const Studio& studio, const Wardrobe& wardrobe) {
        add_heading(QObject::tr("Dress the body"));
        column().addWidget(make_note(QObject::tr("Each is drafted from the body's measurements, and sewn on it.")));
        column().addWidget(make_garment_choices(wardrobe));
        add_heading(QObject::tr("Loose cloth"));
        for (const char* id : {"add_sheet", "make_cloth", "import_cloth"}) {
            column().addWidget(push_button_for(studio.actions.find(id)));
        }
    }
};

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

QWidget* make_cloth_panel(const Studio& studio, Draping& draping, Baking& baking, ClothMarks& marks) {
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
    return full;
}

/// Shows the panel for a cloth or that for a garment: of the one that was selected last, where there are both.
QWidget* make_panel(Editor& editor, QWidget* empty, QWidget* for_cloth, QWidget* for_garment) {
    auto* panel = new QStackedWidget;
    for (QWidget* page : {empty, for_cloth, for_garment}) {
        panel->addWidget(page);
    }
    editor.watch(panel, [=, &editor] {
        const Object* selected = editor.scene().find(editor.selection().object);
        const bool keeps_garment = panel->currentWidget() == for_garment && selected != editor.cloth();
        if (editor.garment() != nullptr &&
            (editor.cloth() == nullptr || selected == editor.garment() || keeps_garment)) {
            panel->setCurrentWidget(for_garment);
        } else {
            panel->setCurrentWidget(editor.cloth() == nullptr ? empty : for_cloth);
        }
    });
    return panel;
}

}  // namespace

Workspace make_garment_workspace(const Studio& studio) {
    auto draping = std::make_unique<Draping>(studio);
    auto baking = std::make_unique<Baking>(studio, *draping);
    auto marks = std::make_unique<ClothMarks>(studio);
    auto patterns = std::make_unique<PatternEditor>(studio);
    auto wardrobe = std::make_unique<Wardrobe>(studio);
    add_new_cloth_actions(studio);
    add_cloth_actions(studio, *draping, *baking);
    QWidget* panel =
        make_panel(studio.editor, new EmptyPage(studio, *wardrobe), make_cloth_panel(studio, *draping, *baking, *marks),
                   make_garment_panel(studio, *wardrobe, *baking, make_pattern_inspector(*patterns)));
    Workspace workspace{.id = "workspace_garment",
                        .name = QObject::tr("Garment"),
                        .kind = "cloth",
                        .second_view = make_pattern_pane(*patterns),
                        .has_second_view = [&shown = *patterns] { return shown.has_view(); },
                        .panel = panel};
    const auto add = [&](const char* id, const QString& text, const char* icon, const char* keys, auto make) {
        // These work on loose cloth. The first only selects where there is none.
        const auto enabled = [first = workspace.tools.empty(), &editor = studio.editor] {
            return first || editor.cloth() != nullptr || editor.garment() == nullptr;
        };
        workspace.tools.push_back(
            {{.id = id, .text = text, .icon = icon, .keys = keys, .enabled = enabled}, make(studio, *draping)});
    };
    add("tool_pull", QObject::tr("Pull"), "pull", "U", make_pull_tool);
    add("tool_pin", QObject::tr("Pin"), "pin", "P", make_pin_tool);
    add("tool_attach", QObject::tr("Attach"), "attach", "O", make_attach_tool);
    add("tool_sew", QObject::tr("Sew"), "sew", "N", make_sew_tool);
    add("tool_elastic", QObject::tr("Elastic"), "elastic", "I", make_elastic_tool);
    workspace.tools.push_back(
        {{.id = "tool_place", .text = QObject::tr("Place"), .icon = "place_piece", .keys = "Shift+P"},
         make_place_tool(*patterns)});
    workspace.tools.push_back({{.id = "tool_pose"}});
    workspace.tools.push_back({{.id = "tool_move"}});
    // The marks go on the cloth where the run has put it.
    workspace.layers.push_back(std::move(draping));
    workspace.layers.push_back(std::move(marks));
    workspace.layers.push_back(std::move(baking));
    workspace.layers.push_back(std::move(wardrobe));
    workspace.layers.push_back(std::move(patterns));
    return workspace;
}

}  // namespace toile::studio
