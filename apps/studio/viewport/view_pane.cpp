#include "viewport/view_pane.h"

#include <QSplitter>

#include "widgets/controls.h"
#include "widgets/theme.h"
#include "window/messages.h"

namespace toile::studio {
namespace {

QWidget* make_handle(const Studio& studio, Navigation how, const char* icon_name, const QString& tip) {
    QToolButton* handle = make_icon_button(icon_name, tip, [] {});
    handle->setObjectName(icon_name);
    handle->setProperty("role", "floating");
    handle->setFixedSize(30, 30);
    handle->setFocusPolicy(Qt::NoFocus);
    handle->setCursor(Qt::SizeAllCursor);
    studio.input.add_handle(handle, how);
    return handle;
}

class ViewBar final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ViewBar)

public:
    ViewBar(const Studio& studio, QWidget* tool_options) : studio_(studio), row_(new QHBoxLayout(this)) {
        setObjectName("view_bar");
        setAttribute(Qt::WA_StyledBackground);
        row_->setContentsMargins(8, 3, 6, 3);
        row_->setSpacing(2);
        row_->addWidget(tool_options, 1);
        add_viewpoints();
        add_camera_actions();
        add_shadings();
    }

    QLayout* make_handles() {
        auto* column = new QVBoxLayout;
        column->setObjectName("handles");
        column->addWidget(make_handle(studio_, Navigation::orbit, "orbit", tr("Drag to orbit")));
        column->addWidget(make_handle(studio_, Navigation::pan, "pan", tr("Drag to pan")));
        column->addWidget(make_handle(studio_, Navigation::zoom, "zoom", tr("Drag to zoom")));
        column->addStretch();
        return column;
    }

private:
    void end_group() {
        studio_.actions.menu(Menu::view)->addSeparator();
        row_->addSpacing(12);
    }

    void add_viewpoints() {
        Viewport* viewport = &studio_.viewport;
        QMenu* sides = studio_.actions.menu(Menu::view)->addMenu(tr("Look from"));
        const auto add = [&](const char* id, const QString& text, const char* keys, Viewpoint viewpoint) {
            return studio_.actions.add(
                sides, {.id = id, .text = text, .keys = keys, .run = [=] { viewport->look_from(viewpoint); }});
        };
        for (QAction* action :
             {add("view_front", tr("Front"), "1", Viewpoint::front), add("view_side", tr("Side"), "3", Viewpoint::side),
              add("view_top", tr("Top"), "7", Viewpoint::top),
              add("view_three_quarter", tr("3/4"), "0", Viewpoint::three_quarter)}) {
            row_->addWidget(button_for(action, Qt::ToolButtonTextOnly));
        }
        add("view_back", tr("Back"), "9", Viewpoint::back);
        const auto orthographic = [=] { return viewport->view().camera.orthographic; };
        studio_.actions.add(Menu::view, {.id = "orthographic",
                                         .text = tr("Orthographic"),
                                         .keys = "5",
                                         .run = [=] { viewport->set_orthographic(!orthographic()); },
                                         .checked = orthographic});
        end_group();
    }

    void add_camera_actions() {
        Viewport* viewport = &studio_.viewport;
        Actions& actions = studio_.actions;
        row_->addWidget(button_for(actions.add(
            Menu::view,
            {.id = "frame_selection", .text = tr("Frame selection"), .icon = "frame", .keys = "F; .", .run = [=] {
                 viewport->frame_selection();
             }})));
        actions.add(Menu::view,
                    {.id = "frame_all", .text = tr("Frame all"), .keys = "Home", .maya_keys = "A", .run = [=] {
                         viewport->frame_all();
                     }});
        row_->addWidget(button_for(actions.add_toggle(
            Menu::view, {.id = "follow", .text = tr("Follow the body"), .icon = "follow_body", .keys = "Shift+F"},
            studio_.editor.preferences.follow)));
        row_->addWidget(button_for(actions.add(Menu::view, {.id = "split",
                                                            .text = tr("Split view"),
                                                            .icon = "split",
                                                            .keys = "Shift+Q",
                                                            .run = [=] { viewport->set_split(!viewport->split()); },
                                                            .checked = [=] { return viewport->split(); }})));
        end_group();
    }

    void add_shadings() {
        const auto add = [this](const char* id, const QString& text, const char* keys, const char* maya_keys,
                                Shading shading) {
            row_->addWidget(button_for(studio_.actions.add(
                Menu::view, {.id = id,
                             .text = text,
                             .icon = id,
                             .keys = keys,
                             .maya_keys = maya_keys,
                             .run = [this, shading] { set_shading(shading); },
                             .checked = [this, shading] { return studio_.viewport.shading() == shading; }})));
        };
        add("solid", tr("Solid"), "Z", "6", Shading::solid);
        add("wire", tr("Wireframe"), "Shift+Z", "4", Shading::wire);
        add("xray", tr("X-ray"), "Alt+Z", nullptr, Shading::xray);
        add("weights", tr("Joint weights"), "Shift+W", nullptr, Shading::weights);
        studio_.actions.add_toggle(Menu::view, {.id = "grid", .text = tr("Grid")}, studio_.editor.preferences.grid);
        studio_.actions.menu(Menu::view)->addSeparator();
    }

    void set_shading(Shading shading) {
        const bool again = studio_.viewport.shading() == shading;
        studio_.viewport.set_shading(again ? Shading::solid : shading);
        if (!again && shading == Shading::weights && studio_.editor.selection().joint.empty()) {
            studio_.editor.tell(Message::Level::note, tr("Click a joint with the Pose tool to see what it moves"));
        }
    }

    Studio studio_;
    QHBoxLayout* row_;
};

}  // namespace

QWidget* add_view_handle(const Studio& studio, Navigation how, const char* icon_name, const QString& tip) {
    QWidget* handle = make_handle(studio, how, icon_name, tip);
    auto* column = studio.viewport.findChild<QVBoxLayout*>("handles");
    column->insertWidget(column->count() - 1, handle);
    return handle;
}

QWidget* make_view_pane(const Studio& studio, QWidget* tool_options, QSplitter* views) {
    auto* bar = new ViewBar(studio, tool_options);

    auto* middle = new QVBoxLayout;
    middle->setContentsMargins(70, 0, 0, 0);  // clear of the compass
    middle->addStretch();
    middle->addWidget(make_banner(studio.editor));
    auto* floating = new QHBoxLayout(&studio.viewport);
    floating->setSizeConstraint(QLayout::SetNoConstraint);
    floating->addLayout(middle, 1);
    floating->addLayout(bar->make_handles());

    auto* pane = new QWidget;
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    views->addWidget(&studio.viewport);
    views->setChildrenCollapsible(false);
    column->addWidget(views, 1);
    return pane;
}

}  // namespace toile::studio
