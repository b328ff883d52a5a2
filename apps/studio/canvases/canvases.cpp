#include "canvases/canvases.h"

#include "canvases/flipbook.h"
#include "canvases/parts.h"
#include "canvases/selected_strokes.h"
#include "toile/core/weak_cache.h"
#include "toile/tools/canvas_placing.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// Whether some of the facets lie between the eye and a point on them.
bool hides(const sketch::Support& support, const View& view, const Vec3& on_canvas) {
    const Vec3 point = support.world_from_canvas * on_canvas;
    const auto pixel = view.pixel_of(point);
    const auto spot = pixel ? sketch::spot_under(support, view, *pixel) : std::nullopt;
    if (!spot) {
        return false;
    }
    const Vec3 met = support.world_from_canvas * sketch::position_on(support.facets.get(), *spot);
    return (point - met).dot(view.camera.forward()) > 2 * view.pixel_span(point);
}

/// The renderer rules planes alone, and bare facets would not show the pen where they are.
class FacetGrid final : public Layer {
public:
    explicit FacetGrid(Easel& easel) : easel_(easel) {}

    void add_lines(std::vector<Polyline>& lines) override {
        ViewSettings settings;
        easel_.adjust(settings);
        const PlacedCanvas* placed = settings.ruled_canvas == 0 ? nullptr : easel_.placed();
        if (placed == nullptr || !placed->shown->posed || placed->shown->on_skin) {
            return;
        }
        const auto& facets = placed->shown->posed;
        // They must show on the canvas's own paper, so there they go on top, less those that it hides.
        const bool on_paper = placed->shown->look.paper.w() > 0.5F;
        const bool has_one_eye = easel_.studio.viewport.pane_count() == 1;
        const View view = easel_.studio.viewport.view();
        for (const auto& [from, to] : grids_.get(facets, [&] { return facet_grid(*facets); })) {
            if (on_paper && has_one_eye && hides({placed->world_from_canvas, facets}, view, (from + to) / 2)) {
                continue;
            }
            lines.push_back({.points = {placed->world_from_canvas * from, placed->world_from_canvas * to},
                             .colour = {0.4F, 0.52F, 0.72F, 0.3F},
                             .width = 1,
                             .on_top = on_paper});
        }
    }

private:
    Easel& easel_;
    WeakCache<sketch::Facets, std::vector<std::array<Vec3, 2>>> grids_;
};

}  // namespace

sketch::Fade fade_from(const Affine& world_from_canvas, const Camera& camera) {
    return {sketch::direction_to_eye(world_from_canvas, camera), radians(20), radians(55)};
}

sketch::Fade with_angle(sketch::Fade fade, float sketch::Fade::* member, double angle) {
    fade.*member = static_cast<float>(angle);
    fade.full = std::min(fade.full, fade.*member);
    fade.gone = std::max(fade.gone, fade.full);
    return fade;
}

std::optional<std::size_t> pick_name(const Easel& easel, const QString& title, const QStringList& names) {
    QWidget& viewport = easel.studio.viewport;
    QMenu menu(&viewport);
    menu.addAction(title)->setEnabled(false);
    menu.addSeparator();
    // A long list goes on in submenus, or it would fill the screen.
    constexpr qsizetype page = 16;
    const auto label = [&](qsizetype index) { return names[index].left(40).replace('&', "&&").replace('\t', ' '); };
    for (qsizetype first = 0; first < names.size(); first += page) {
        const qsizetype end = std::min(first + page, names.size());
        QMenu* holder = first == 0 ? &menu : menu.addMenu(label(first) + " … " + label(end - 1));
        for (qsizetype index = first; index < end; ++index) {
            holder->addAction(label(index))->setData(index);
        }
    }
    const bool near = viewport.window()->frameGeometry().contains(QCursor::pos());
    const QAction* picked = menu.exec(near ? QCursor::pos() : viewport.mapToGlobal(viewport.rect().center()));
    return picked == nullptr ? std::nullopt : std::optional<std::size_t>(picked->data().toULongLong());
}

QToolButton* button_for_menu(QMenu* menu, const char* icon_name, const QString& text) {
    auto* button = new QToolButton;
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setIcon(icon(icon_name));
    button->setIconSize({18, 18});
    button->setText(text);
    button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    button->setProperty("role", text.isEmpty() ? "" : "text");
    button->setAccessibleName(menu->title());
    button->setFocusPolicy(Qt::TabFocus);
    return with_tip(button, menu->title());
}

QWidget* make_action_row(const Easel& easel, std::initializer_list<const char*> ids) {
    QWidget* holder = make_row({});
    auto* row = static_cast<QHBoxLayout*>(holder->layout());
    row->setSpacing(1);
    for (const char* id : ids) {
        if (id == nullptr) {
            row->addStretch();
            continue;
        }
        QToolButton* button = button_for(easel.studio.actions.find(id));
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button);
    }
    return holder;
}

EaselPage::EaselPage(Easel& easel) : easel_(easel), editor_(easel.studio.editor), desk_(easel.desk) {
    widget()->layout()->setContentsMargins(10, 6, 10, 8);
    for (Signal<>* signal :
         {&editor_.scene_changed, &editor_.preferences.inches.changed, &desk_.changed, &easel.changed}) {
        signal->listen(this, [this] {
            if (isVisible()) {
                refresh();
            }
        });
    }
}

void EaselPage::showEvent(QShowEvent* event) {
    refresh();
    Page::showEvent(event);
}

CanvasEditing make_canvas_editing(const Studio& studio, Desk& desk) {
    auto easel = std::make_unique<Easel>(studio, desk);
    auto selected = std::make_unique<SelectedStrokes>(*easel);
    add_stroke_actions(*easel, *selected);
    add_new_canvas_actions(*easel);
    add_canvas_actions(*easel);
    auto flipbook = std::make_unique<Flipbook>(*easel);
    QWidget* replay_controls = nullptr;
    std::unique_ptr<Layer> replay = make_replay(*easel, replay_controls);

    CanvasEditing editing;
    editing.tools.push_back({{.id = "tool_select_strokes", .text = QObject::tr("Select"), .icon = "lasso", .keys = "V"},
                             make_select_tool(*easel, *selected)});
    editing.tools.push_back({{.id = "tool_canvas", .text = QObject::tr("Canvas"), .icon = "place_canvas", .keys = "Y"},
                             make_canvas_tool(*easel)});
    editing.tools.push_back(
        {{.id = "tool_pull_canvas", .text = QObject::tr("Pull out"), .icon = "curved_canvas", .keys = "Shift+Y"},
         make_pull_canvas_tool(*easel, *selected)});
    editing.tabs = {{QObject::tr("Canvases"), make_canvas_page(*easel)},
                    {QObject::tr("Layers"), make_layer_page(*easel, *flipbook)},
                    {QObject::tr("Views"), make_view_page(*easel, replay_controls)}};
    editing.layers.push_back(std::make_unique<FacetGrid>(*easel));
    editing.layers.push_back(std::move(easel));
    editing.layers.push_back(std::move(selected));
    editing.layers.push_back(std::move(flipbook));
    // Last, so that it has the last word on onion skins.
    editing.layers.push_back(std::move(replay));
    return editing;
}

}  // namespace toile::studio
