#include <QTabBar>
#include <QTabWidget>

#include "animate/parts.h"
#include "widgets/controls.h"

namespace toile::studio {

// Each is defined in the source of its name.
void add_stage_menu(const Studio& studio, AnimateParts& parts);
void add_camera_view(const Studio& studio, AnimateParts& parts);
void add_object_page(const Studio& studio, AnimateParts& parts);
void add_sound_player(const Studio& studio, AnimateParts& parts);
void add_keys(const Studio& studio, AnimateParts& parts);
void add_key_fitting(const Studio& studio, AnimateParts& parts);
void add_pen_path(const Studio& studio, AnimateParts& parts);
void add_clips(const Studio& studio, AnimateParts& parts);
void add_poses(const Studio& studio, AnimateParts& parts);
void add_walking(const Studio& studio, AnimateParts& parts);
void add_grasping(const Studio& studio, AnimateParts& parts);
void add_ghosts(const Studio& studio, AnimateParts& parts);
void add_stroke_sets(const Studio& studio, AnimateParts& parts);
void add_physics(const Studio& studio, AnimateParts& parts);
void add_reach(const Studio& studio, AnimateParts& parts);
void add_secondary_motion(const Studio& studio, AnimateParts& parts);

namespace {

constexpr auto panel_name = "animate_panel";

class OpenPage final : public Page {
public:
    using Page::column;
};

}  // namespace

void show_animate_tab(const Studio& studio, AnimateTab which) {
    if (auto* tabs = studio.viewport.window()->findChild<QTabWidget*>(panel_name)) {
        tabs->setCurrentIndex(static_cast<int>(which));
    }
}

Workspace make_animate_workspace(const Studio& studio) {
    auto* tabs = new QTabWidget;
    tabs->setObjectName(panel_name);
    tabs->setAccessibleName(QObject::tr("Animate"));
    Workspace workspace{.id = "workspace_animate", .name = QObject::tr("Animate"), .kind = "keys", .panel = tabs};
    workspace.on_open = [&editor = studio.editor](bool open) { editor.set_animating(open); };
    workspace.tools.push_back({{.id = "tool_move"}});
    workspace.tools.push_back({{.id = "tool_pose"}});

    AnimateParts parts{workspace};
    for (const QString& name :
         {QObject::tr("Object"), QObject::tr("Pose"), QObject::tr("IK"), QObject::tr("Walk"), QObject::tr("Physics")}) {
        auto* page = new OpenPage;
        parts.tabs.push_back(&page->column());
        tabs->addTab(page, name);
    }
    // Left in the old tab, the focus would pass to a control of the new one.
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [studio] { studio.viewport.setFocus(); });

    for (const auto add : {
             add_stage_menu,
             add_camera_view,
             add_object_page,
             add_sound_player,
             add_keys,
             add_clips,
             add_poses,
             add_walking,
             add_grasping,
             add_reach,
             add_key_fitting,
             add_pen_path,
             add_ghosts,
             add_stroke_sets,
             add_physics,
             add_secondary_motion,
         }) {
        add(studio, parts);
    }

    auto* editors = new QTabWidget;
    editors->setObjectName("animate_editors");
    editors->setAccessibleName(QObject::tr("Keys and clips"));
    for (const auto& [name, editor] : parts.editors) {
        editors->addTab(editor, name);
    }
    workspace.below = editors;
    return workspace;
}

}  // namespace toile::studio
