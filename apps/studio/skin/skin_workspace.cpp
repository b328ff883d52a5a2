#include "skin/skin_workspace.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "body/pages.h"
#include "pose/posing.h"
#include "skin/pages.h"
#include "skin/tools.h"
#include "toile/scene/rigged_part.h"

namespace toile::studio {
namespace {

enum Tab { rig_tab, weights_tab, bend_tab, pose_tab };

constexpr std::array<std::pair<const char*, Tab>, 5> tabs_of_tools{{{"tool_joints", rig_tab},
                                                                    {"tool_paint", weights_tab},
                                                                    {"tool_drag", weights_tab},
                                                                    {"tool_fix", bend_tab},
                                                                    {"tool_mask", bend_tab}}};

/// A tool brings up its tab. Posing has no tab of its own, so that its effect can be watched in any.
void pair_tabs_with_tools(const Studio& studio, QTabWidget* tabs) {
    const auto tab_of_tool = [studio]() -> std::optional<Tab> {
        studio.actions.refresh();
        const auto found = std::ranges::find_if(
            tabs_of_tools, [&](const auto& entry) { return studio.actions.find(entry.first)->isChecked(); });
        return found == tabs_of_tools.end() ? std::nullopt : std::optional(found->second);
    };
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [=](int tab) {
        studio.viewport.setFocus();
        const bool paints = tab == weights_tab && is_skinned(studio.editor.rigged());
        if (tabs->isTabEnabled(tab) && tab_of_tool() != tab && (paints || tab_of_tool())) {
            studio.actions.find(paints ? "tool_paint" : "tool_pose")->trigger();
        }
    });
    studio.input.tool_changed.listen(tabs, [=] {
        if (const auto tab = tab_of_tool(); tab && tabs->isTabEnabled(*tab)) {
            tabs->setCurrentIndex(*tab);
        }
    });
}

QWidget* make_empty_page(Actions& actions) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addWidget(make_note(QObject::tr("Bring a mesh to rig, or a character whose skin needs work.")));
    column->addWidget(make_button(
        QObject::tr("Import a character or mesh…"), [&] { actions.find("import_character")->trigger(); }, "character"));
    column->addWidget(make_button(QObject::tr("Add a woman"), [&] { actions.find("add_woman")->trigger(); }, "woman"));
    column->addStretch();
    return page;
}

QWidget* make_panel(const Studio& studio) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(QObject::tr("Skin"));
    tabs->addTab(make_rig_page(studio), QObject::tr("Rig"));
    tabs->addTab(make_weights_page(studio), QObject::tr("Weights"));
    tabs->addTab(make_bend_page(studio), QObject::tr("Bend"));
    tabs->addTab(make_pose_page(studio.editor), QObject::tr("Pose"));
    pair_tabs_with_tools(studio, tabs);
    studio.actions.add(Menu::edit,
                       {.id = "rename_joint",
                        .text = QObject::tr("Rename joint"),
                        .run =
                            [studio, tabs] {
                                studio.actions.find("workspace_skin")->trigger();
                                tabs->setCurrentIndex(rig_tab);
                                tabs->findChild<QWidget*>("joint_name")->setFocus(Qt::ShortcutFocusReason);
                            },
                        .enabled = [&editor = studio.editor] { return editor.joint() && editor.body() == nullptr; }});

    auto* panel = new QStackedWidget;
    panel->addWidget(make_empty_page(studio.actions));
    panel->addWidget(tabs);
    panel->addWidget(make_crowd_page(studio.editor));
    studio.editor.watch(panel, [=, &editor = studio.editor] {
        panel->setCurrentIndex(editor.rigged() != nullptr ? 1 : editor.subject("crowd") != nullptr ? 2 : 0);
        const bool skinned = is_skinned(editor.rigged());
        if (!skinned && tabs->currentIndex() != pose_tab) {
            tabs->setCurrentIndex(rig_tab);
        }
        for (const Tab tab : {weights_tab, bend_tab}) {
            tabs->setTabEnabled(tab, skinned);
            tabs->setTabToolTip(tab, skinned ? QString() : QObject::tr("Rig the mesh first"));
        }
    });
    return panel;
}

void add_brush_actions(const Studio& studio) {
    const auto tool = [studio] { return dynamic_cast<SkinTool*>(studio.input.tool()); };
    studio.actions.add_toggle(Menu::tools,
                              {.id = "mirror",
                               .text = QObject::tr("Mirror"),
                               .icon = "mirror",
                               .keys = "X",
                               .enabled = [=] { return tool() != nullptr; }},
                              studio.editor.preferences.mirror);
    const auto add = [&](const QString& text, const char* keys, bool of_size, int sign) {
        const auto bar = [=]() -> SettingBar* {
            const Tool* brush = studio.input.tool();
            if (brush == nullptr) {
                return nullptr;
            }
            return of_size ? brush->size_bar() : brush->strength_bar();
        };
        const auto step = [=] {
            const int now = bar()->value();
            bar()->setValue(now + sign * (of_size ? std::max(now / 6, 1) : 10));
        };
        studio.actions.add(Menu::tools,
                           {.text = text, .keys = keys, .run = step, .enabled = [=] { return bar() != nullptr; }});
    };
    add(QObject::tr("Smaller brush"), "[", true, -1);
    add(QObject::tr("Larger brush"), "]", true, 1);
    add(QObject::tr("Weaker brush"), "{", false, -1);
    add(QObject::tr("Stronger brush"), "}", false, 1);
}

}  // namespace

Workspace make_skin_workspace(const Studio& studio) {
    Workspace workspace{
        .id = "workspace_skin", .name = QObject::tr("Skin"), .kind = "character", .panel = make_panel(studio)};
    add_brush_actions(studio);
    const auto add = [&](const char* id, const QString& text, const char* icon, const char* keys, auto make) {
        workspace.tools.push_back({{.id = id, .text = text, .icon = icon, .keys = keys}, make(studio)});
    };
    workspace.tools.push_back({{.id = "tool_pose"}});
    add("tool_joints", QObject::tr("Joints"), "joints", "J", make_joint_tool);
    add("tool_paint", QObject::tr("Paint"), "paint", "B", make_paint_tool);
    add("tool_drag", QObject::tr("Drag skin"), "drag_skin", "D", make_drag_tool);
    add("tool_fix", QObject::tr("Sculpt fix"), "fix", "S", make_fix_tool);
    add("tool_mask", QObject::tr("Mask"), "mask", "K", make_mask_tool);
    workspace.tools.push_back({{.id = "tool_move"}});
    return workspace;
}

bool is_skinned(const Object* rigged) {
    const auto has_weights = [](const Surface& surface) { return surface.weights != nullptr; };
    return rigged != nullptr && std::ranges::any_of(figure_of(*rigged).surfaces, has_weights);
}

Call skin_call(const Editor& editor, const char* operation, Value::Record parameters) {
    parameters.emplace_back("object", editor.subject() == nullptr ? 0 : editor.subject()->id);
    return {operation, std::move(parameters)};
}

Call seen_call(const Editor& editor, const char* operation, Value::Record parameters) {
    if (editor.time()) {
        parameters.emplace_back("time", *editor.time());
    }
    return skin_call(editor, operation, std::move(parameters));
}

SkinPage::SkinPage(const Studio& studio) : studio_(studio), editor_(studio.editor) {
    editor_.watch(this, [this] { refresh(); });
}

void SkinPage::refresh() {
    if (isVisible() && editor_.rigged() != nullptr) {
        editor_.attempt([this] { show_subject(*editor_.rigged()); });
    }
}

void SkinPage::start(const QString& title, const Call& call, const QString& done) {
    editor_.start(title, call, [this, done](const Report& report) {
        if (report.notes.empty()) {
            editor_.tell(Message::Level::note, done);
        }
    });
}

QPushButton* SkinPage::make_mirror_button(const QString& text, const char* operation) {
    const auto from = [=, this](const char* side) {
        return [=, this] {
            start(QObject::tr("Mirroring"), skin_call(editor_, operation, {{"from", side}}),
                  QObject::tr("Mirrored to the other side"));
        };
    };
    return make_menu_button(text, {{QObject::tr("From its left to its right"), from("left")},
                                   {QObject::tr("From its right to its left"), from("right")}});
}

}  // namespace toile::studio
