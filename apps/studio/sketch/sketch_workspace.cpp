#include "sketch/sketch_workspace.h"

#include <QTabWidget>

#include "canvases/canvases.h"
#include "files/document_file.h"
#include "sketch/pad.h"
#include "viewport/view_pane.h"

namespace toile::studio {
namespace {

/// At the height of an eye, and wide enough to walk about with.
Camera sketching_camera() {
    return {.eye = {0, 1.6F, 5}, .target = {0, 1.6F, 0}, .field_of_view = radians(40)};
}

void add_new_sketch(const Studio& studio) {
    QMenu* menu = studio.actions.menu(Menu::file);
    const auto start = [studio] {
        if (studio.document.may_drop()) {
            studio.document.clear();
            studio.actions.find("workspace_sketch")->trigger();
        }
    };
    QAction* action = studio.actions.add(
        menu, {.id = "new_sketch", .text = QObject::tr("New s&ketch"), .icon = "new_sketch", .run = start});
    menu->insertAction(studio.actions.find("open"), action);
}

void add_media(const Pad& pad) {
    const auto add = [&](const char* id, const QString& text, const char* keys, sketch::Medium medium) {
        const auto use = [pad, medium] {
            pad.kit.choose_medium(medium);
            if (!pad.studio.actions.find("tool_line")->isChecked()) {
                pad.studio.actions.find("tool_brush")->trigger();
            }
        };
        pad.studio.actions.add(Menu::tools, {.id = id,
                                             .text = text,
                                             .icon = enum_names(medium).at(static_cast<std::size_t>(medium)),
                                             .keys = keys,
                                             .run = use,
                                             .checked = [=] { return pad.desk.brush().style.medium == medium; }});
    };
    add("use_pencil", QObject::tr("Pencil"), "Alt+1", sketch::Medium::pencil);
    add("use_ink", QObject::tr("Ink"), "Alt+2", sketch::Medium::ink);
    add("use_marker", QObject::tr("Marker"), "Alt+3", sketch::Medium::marker);
    add("use_watercolour", QObject::tr("Watercolour"), "Alt+4", sketch::Medium::watercolour);
    add("use_textured", QObject::tr("Textured"), "Alt+5", sketch::Medium::textured);
}

void add_view_actions(const Studio& studio, QMenu* menu) {
    Viewport* viewport = &studio.viewport;
    const auto add = [&](ActionSpec spec, const std::function<Camera(const View&)>& change) {
        spec.run = [=] { viewport->set_camera(0, change(viewport->view())); };
        studio.actions.add(menu, std::move(spec));
    };
    const auto turn_by = [](float angle) {
        return [=](const View& view) { return with_roll(view.camera, roll_of(view.camera) + angle); };
    };
    const auto step = [](float pixels) {
        return [=](const View& view) { return navigated(view, Navigation::walk, view.camera.target, {0, pixels}); };
    };
    add({.id = "turn_view_left", .text = QObject::tr("Turn the view left"), .icon = "roll_left", .keys = "Alt+Left"},
        turn_by(radians(-15)));
    add({.id = "turn_view_right",
         .text = QObject::tr("Turn the view right"),
         .icon = "roll_right",
         .keys = "Alt+Right"},
        turn_by(radians(15)));
    add({.id = "flip_view",
         .text = QObject::tr("Flip the view"),
         .icon = "mirror",
         .keys = "M",
         .checked = [=] { return viewport->view().camera.mirrored; }},
        [](View view) {
            view.camera.mirrored = !view.camera.mirrored;
            return view.camera;
        });
    add({.id = "reset_view",
         .text = QObject::tr("Unturn and unflip the view"),
         .icon = "upright",
         .keys = "Alt+Up; Ctrl+0"},
        [](View view) {
            view.camera.mirrored = false;
            return with_roll(view.camera, 0);
        });
    add({.id = "step_forward", .text = QObject::tr("Walk forward"), .keys = "Up"}, step(-12));
    add({.id = "step_back", .text = QObject::tr("Walk back"), .keys = "Down"}, step(12));
}

void add_aid_actions(Actions& actions, Aids& aids, QMenu* menu) {
    const auto has_reference = [&aids] { return aids.reference().has_value(); };
    actions.add(menu, {.id = "next_guides",
                       .text = QObject::tr("Perspective guides: none, 1, 2 or 3 points"),
                       .keys = "Shift+I",
                       .run = [&aids] { aids.start_guides(static_cast<int>(aids.guides().points.size() + 1) % 4); }});
    actions.add_toggle(
        Menu::tools,
        {.id = "snap_to_guides", .text = QObject::tr("Strokes follow the guides"), .icon = "snap_guides", .keys = "N"},
        aids.snapping);
    actions.add(menu,
                {.id = "load_reference", .text = QObject::tr("Reference picture…"), .icon = "tracing", .run = [&aids] {
                     aids.ask_for_reference();
                 }});
    actions.add(menu, {.id = "fit_reference",
                       .text = QObject::tr("Fit the reference to the view"),
                       .icon = "frame",
                       .run = [&aids] { aids.fit_reference(); },
                       .enabled = has_reference});
    actions.add(menu, {.id = "remove_reference",
                       .text = QObject::tr("Remove the reference"),
                       .icon = "close",
                       .run = [&aids] { aids.remove_reference(); },
                       .enabled = has_reference});
    aids.changed.listen(&actions, [&actions] { actions.refresh(); });
}

void add_tools(const Pad& pad, Workspace& workspace) {
    const auto add = [&](const char* id, const QString& text, const char* icon, const char* keys,
                         std::unique_ptr<Tool> tool) {
        workspace.tools.push_back({{.id = id, .text = text, .icon = icon, .keys = keys}, std::move(tool)});
        return workspace.tools.back().tool.get();
    };
    Kit& kit = pad.kit;
    kit.employ(PenJob::brush, add("tool_brush", QObject::tr("Brush"), "paint", "B", make_brush_tool(pad, false)));
    kit.employ(PenJob::line, add("tool_line", QObject::tr("Line"), "line", "U", make_brush_tool(pad, true)));
    kit.employ(PenJob::erase, add("tool_eraser", QObject::tr("Eraser"), "eraser", "E", make_eraser_tool(pad)));
    add("tool_fill", QObject::tr("Fill"), "fill", "G", make_fill_tool(pad));
    kit.employ(PenJob::pick_colour,
               add("tool_eyedropper", QObject::tr("Pick"), "eyedropper", "I", make_eyedropper_tool(pad)));
    add("tool_guides", QObject::tr("Guides"), "guides", "P", make_guides_tool(pad));
}

QWidget* make_panel(const Pad& pad, const std::vector<CanvasEditing::Tab>& others) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(QObject::tr("Sketch"));
    tabs->addTab(make_brush_page(pad), QObject::tr("Brush"));
    for (const CanvasEditing::Tab& tab : others) {
        tabs->addTab(tab.page, tab.title);
    }
    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(make_colour_panel(pad));
    column->addWidget(tabs, 1);
    return panel;
}

/// Gives an empty scene a view to draw in, and says so.
std::function<void(bool)> opener(const Studio& studio, Desk& desk) {
    const QList<QWidget*> handles{
        add_view_handle(studio, Navigation::walk, "walk", QObject::tr("Drag up to walk, and sideways to turn")),
        add_view_handle(studio, Navigation::roll, "roll_right", QObject::tr("Drag to turn the view"))};
    return [studio, handles, &desk](bool open) {
        for (QWidget* handle : handles) {
            handle->setVisible(open);
        }
        studio.viewport.set_empty_advice(open ? QObject::tr("Draw anywhere. Drop a picture here to draw from it.")
                                              : "");
        if (open && studio.editor.scene().objects().empty()) {
            studio.viewport.set_camera(0, sketching_camera());
        }
        desk.set_open(open);
    };
}

}  // namespace

Workspace make_sketch_workspace(const Studio& studio) {
    Workspace workspace{
        .id = "workspace_sketch", .name = QObject::tr("Sketch"), .kind = "canvas", .lists_objects = true};
    const auto keep = [&workspace]<class L>(std::unique_ptr<L> layer) -> L& {
        return static_cast<L&>(*workspace.layers.emplace_back(std::move(layer)));
    };
    Desk& desk = keep(std::make_unique<Desk>(studio));
    const Pad pad{studio, desk, keep(std::make_unique<Kit>(studio, desk)), keep(std::make_unique<Aids>(studio, desk))};
    add_new_sketch(studio);

    const qsizetype shared = studio.actions.all().size();
    add_media(pad);
    QMenu* moves = studio.actions.menu(Menu::view)->addMenu(QObject::tr("Turn, flip and walk"));
    QMenu* aids = studio.actions.menu(Menu::view)->addMenu(QObject::tr("Guides and reference"));
    add_view_actions(studio, moves);
    add_aid_actions(studio.actions, pad.aids, aids);
    add_tools(pad, workspace);
    CanvasEditing editing = make_canvas_editing(studio, desk);
    workspace.actions = studio.actions.all().mid(shared) << moves->menuAction() << aids->menuAction();

    std::ranges::move(editing.tools, std::back_inserter(workspace.tools));
    // Before the aids, so that a replay or an onion skin knows nothing of the reference picture.
    workspace.layers.insert(workspace.layers.begin() + 1, std::move_iterator(editing.layers.begin()),
                            std::move_iterator(editing.layers.end()));
    workspace.panel = make_panel(pad, editing.tabs);
    workspace.on_open = opener(studio, desk);
    workspace.takes_file = [pad](const QString& file) {
        if (is_picture(file)) {
            pad.aids.load_reference(file);
        }
        return is_picture(file);
    };
    return workspace;
}

}  // namespace toile::studio
