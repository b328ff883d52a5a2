#include "canvases/flipbook.h"

#include "toile/core/fields.h"
#include "toile/tools/canvas_placing.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

using sketch::LayerKind;

/// Within this of a side, the eye counts as being there.
constexpr float at_side = radians(2);
const Vec3 earlier_tint(0.9F, 0.3F, 0.25F);
const Vec3 later_tint(0.15F, 0.55F, 0.9F);

/// The middle of a still layer's drawing, if the canvas's origin can move there with nothing else seen to move.
std::optional<Vec2> free_middle(const Scene& scene, const Desk& desk) {
    const CanvasPart& part = *desk.part();
    const auto hangs_on_it = [&](const auto& object) { return object->parent.object == desk.canvas(); };
    if (desk.active_layer()->kind != LayerKind::still || part.look.paper.w() > 0 ||
        part.look.billboard != sketch::Billboard::none || std::ranges::any_of(scene.objects(), hangs_on_it) ||
        std::ranges::count(part.drawing.layers, LayerKind::views, &sketch::Layer::kind) > 0) {
        return std::nullopt;
    }
    Box box;
    desk.strokes()->for_each([&](const sketch::StrokeView& stroke) {
        for (const sketch::Point& point : stroke.points) {
            box.extend(point.spot.at);
        }
    });
    return box.isEmpty() ? std::nullopt : std::optional<Vec2>(box.center().head<2>());
}

}  // namespace

QString side_name(const Vec3& seen_from) {
    const int around = qRound(degrees(std::atan2(seen_from.x(), seen_from.z())));
    const int above = qRound(degrees(std::asin(std::clamp(seen_from.normalized().y(), -1.0F, 1.0F))));
    QString name =
        (around > 0 ? Flipbook::tr("%1° to the right") : Flipbook::tr("%1° to the left")).arg(std::abs(around));
    if (around % 180 == 0) {
        name = around == 0 ? Flipbook::tr("Front") : Flipbook::tr("Back");
    }
    return above == 0 ? name
                      : (above > 0 ? Flipbook::tr("%1, %2° above") : Flipbook::tr("%1, %2° below"))
                            .arg(name)
                            .arg(std::abs(above));
}

Flipbook::Flipbook(Easel& easel)
    : easel_(easel),
      editor_(easel.studio.editor),
      desk_(easel.desk),
      menu_(easel.add_menu(Menu::edit, tr("Drawings"), "drawings_menu")) {
    add_frame_actions();
    menu_->addSeparator();
    add_side_actions();
    Viewport& viewport = easel.studio.viewport;
    onion.changed.listen(this, [&viewport] { viewport.redraw(); });
    desk_.changed.listen(this, [this, &viewport] {
        if (const std::tuple now(desk_.canvas(), desk_.layer(), desk_.cel()); std::exchange(active_, now) != now) {
            viewport.redraw();
        }
    });
    connect(easel.studio.actions.find("play"), &QAction::toggled, this, [&viewport] { viewport.redraw(); });
    connect(&viewport, &QOpenGLWidget::frameSwapped, this, [this] { follow_eye(); });
}

void Flipbook::set_settings(const Settings& settings) {
    settings_ = settings;
    easel_.studio.viewport.redraw();
}

const sketch::Layer* Flipbook::layer_of(LayerKind kind) const {
    const sketch::Layer* layer = desk_.active_layer();
    return layer != nullptr && layer->kind == kind ? layer : nullptr;
}

void Flipbook::add_frame_actions() {
    Actions& actions = easel_.studio.actions;
    const auto has_frames = [this] { return layer_of(LayerKind::frames) != nullptr; };
    const auto may_have_frames = [=, this] { return has_frames() || layer_of(LayerKind::still) != nullptr; };
    const auto has_several = [this] {
        return desk_.active_layer() != nullptr && desk_.active_layer()->cels.size() > 1;
    };
    const auto remove = [this] {
        editor_.apply(desk_.canvas_call("delete_cel", {{"layer", desk_.layer()}, {"cel", *desk_.cel()}}),
                      tr("Delete a drawing"));
    };
    actions.add(menu_, {.id = "new_drawing",
                        .text = tr("New drawing"),
                        .icon = "add_drawing",
                        .keys = "Shift+N",
                        .run = [this] { add_drawing(false); },
                        .enabled = may_have_frames});
    actions.add(menu_, {.id = "duplicate_drawing",
                        .text = tr("Duplicate the drawing"),
                        .icon = "duplicate",
                        .keys = "Ctrl+Shift+D",
                        .run = [this] { add_drawing(true); },
                        .enabled = may_have_frames});
    const auto repeat = [this] { editor_.apply(desk_.canvas_call("repeat_cels", {{"layer", desk_.layer()}})); };
    actions.add(menu_, {.id = "repeat_drawings",
                        .text = tr("Repeat the drawings to the end of the scene"),
                        .icon = "loop",
                        .run = repeat,
                        .enabled = has_frames});
    actions.add(menu_, {.id = "delete_drawing",
                        .text = tr("Delete the drawing"),
                        .icon = "delete",
                        .run = remove,
                        .enabled = [=, this] { return has_several() && desk_.cel(); }});
    actions.add(menu_, {.id = "previous_drawing",
                        .text = tr("Previous drawing"),
                        .icon = "step_back",
                        .keys = "Ctrl+Left",
                        .run = [this] { step(-1); },
                        .enabled = [=] { return has_frames() || has_several(); }});
    actions.add(menu_, {.id = "next_drawing",
                        .text = tr("Next drawing"),
                        .icon = "step_on",
                        .keys = "Ctrl+Right",
                        .run = [this] { step(1); },
                        .enabled = [=] { return has_frames() || has_several(); }});
    actions.add_toggle(Menu::view, {.id = "onion_skins", .text = tr("Onion skins"), .icon = "onion", .keys = "Shift+O"},
                       onion);
}

void Flipbook::add_side_actions() {
    const auto may_have_sides = [this] {
        return desk_.active_layer() != nullptr && layer_of(LayerKind::frames) == nullptr && !desk_.part()->mesh;
    };
    Actions& actions = easel_.studio.actions;
    actions.add(menu_, {.id = "new_side",
                        .text = tr("Draw it from this side"),
                        .icon = "views_layer",
                        .run = [this] { add_side(false); },
                        .enabled = may_have_sides});
    actions.add(menu_, {.id = "duplicate_side",
                        .text = tr("Copy the drawing to this side"),
                        .icon = "duplicate",
                        .run = [this] { add_side(true); },
                        .enabled = may_have_sides});
}

void Flipbook::go_to_frame(int frame) {
    editor_.pause_wanted.send();
    easel_.studio.viewport.set_flies(false);
    editor_.set_time(std::max(frame, 0) / editor_.scene().settings.frame_rate);
    easel_.studio.actions.refresh();
}

void Flipbook::go_to_side(std::size_t cel) {
    desk_.choose_cel(cel);
    easel_.glide_to(
        camera_at_side(easel_.world_from_canvas(), desk_.active_layer()->cels[cel].seen_from, easel_.camera()));
}

void Flipbook::add_drawing(bool copy) {
    editor_.pause_wanted.send();
    const std::vector<sketch::Cel>& cels = desk_.active_layer()->cels;
    const auto is_taken = [&](int frame) { return std::ranges::count(cels, frame, &sketch::Cel::frame) > 0; };
    int frame = desk_.frame_number();
    const auto next = std::ranges::upper_bound(cels, frame, {}, &sketch::Cel::frame);
    const std::size_t source = std::max<std::ptrdiff_t>(next - cels.begin() - 1, 0);
    const bool goes_on = is_taken(frame) && next == cels.end();
    if (is_taken(frame)) {
        // Between two drawings it is an in-between.
        const int lasts = cels[source].hold > 0 ? cels[source].hold : settings_.step;
        frame += next == cels.end() ? lasts : std::max((next->frame - frame) / 2, 1);
    }
    while (is_taken(frame)) {
        ++frame;
    }
    Call call = desk_.canvas_call("add_cel", {{"layer", desk_.layer()}, {"frame", frame}});
    if (goes_on) {
        // With no hold, the last drawing would pass in one frame.
        call.parameters["hold"] = settings_.step;
    }
    if (copy) {
        call.parameters["copy"] = source;
    }
    if (editor_.apply(call, copy ? tr("Duplicate a drawing") : tr("Add a drawing"))) {
        go_to_frame(frame);
    }
}

void Flipbook::add_side(bool copy) {
    if (const auto sides = sides_by_angle(); sides.front().first < at_side) {
        editor_.tell(Message::Level::note, tr("It is drawn from this side already: go round it first"));
        return;
    }
    Call call = desk_.canvas_call("add_cel", {{"layer", desk_.layer()}});
    Affine world_from_pivot = easel_.world_from_canvas();
    if (const auto middle = free_middle(editor_.scene(), desk_)) {
        call.parameters["about"] = to_value(*middle);
        world_from_pivot.translate(Vec3(middle->x(), middle->y(), 0));
    }
    call.parameters["seen_from"] = to_value(sketch::direction_to_eye(world_from_pivot, easel_.camera()));
    if (copy) {
        call.parameters["copy"] = *desk_.cel();
    }
    if (const auto report = editor_.apply(call, tr("Add a side"))) {
        desk_.choose_cel(static_cast<std::size_t>(report->data.at("cel").number()));
    }
}

void Flipbook::step(int way) {
    const std::vector<sketch::Cel>& cels = desk_.active_layer()->cels;
    if (layer_of(LayerKind::views) != nullptr) {
        go_to_side((*desk_.cel() + cels.size() + way) % cels.size());
        return;
    }
    const int now = desk_.cel() ? cels[*desk_.cel()].frame : desk_.frame_number();
    const auto later = std::ranges::upper_bound(cels, now, {}, &sketch::Cel::frame);
    const auto here = std::ranges::lower_bound(cels, now, {}, &sketch::Cel::frame);
    if (way > 0) {
        go_to_frame(later == cels.end() ? cels.front().frame : later->frame);
    } else {
        go_to_frame(here == cels.begin() ? cels.back().frame : std::prev(here)->frame);
    }
}

std::vector<std::pair<float, std::size_t>> Flipbook::sides_by_angle() const {
    const Vec3 eye = sketch::direction_to_eye(easel_.world_from_canvas(), easel_.camera());
    std::vector<std::pair<float, std::size_t>> sides;
    for (const sketch::Cel& cel : desk_.active_layer()->cels) {
        sides.emplace_back(std::atan2(eye.cross(cel.seen_from).norm(), eye.dot(cel.seen_from)), sides.size());
    }
    std::ranges::sort(sides);
    return sides;
}

/// The pen draws on the side that is seen most.
void Flipbook::follow_eye() {
    if (desk_.is_open() && layer_of(LayerKind::views) != nullptr && !easel_.gliding()) {
        if (const std::size_t nearest = sides_by_angle().front().second; nearest != desk_.cel()) {
            desk_.choose_cel(nearest);
        }
    }
}

std::vector<sketch::ShownLayer> Flipbook::skins() const {
    std::vector<sketch::ShownLayer> found;
    if (const sketch::Layer* layer = layer_of(LayerKind::views); layer != nullptr && layer->cels.size() > 1) {
        if (const auto sides = sides_by_angle(); sides[0].first < at_side) {
            found.push_back({.opacity = 0.3F, .tint = later_tint, .views = {layer->cels[sides[1].second]}});
        }
    } else if (layer = layer_of(LayerKind::frames); layer != nullptr) {
        const auto& cels = layer->cels;
        const auto later = std::ranges::upper_bound(cels, desk_.frame_number(), {}, &sketch::Cel::frame) - cels.begin();
        const auto add = [&](std::ptrdiff_t cel, int away, const Vec3& tint) {
            if (cel >= 0 && cel < std::ssize(cels)) {
                found.push_back({cels[cel].strokes, 0.36F / static_cast<float>(away), tint});
            }
        };
        for (int away = settings_.before; away > 0; --away) {
            add(later - (desk_.cel() ? 1 : 0) - away, away, earlier_tint);
        }
        for (int away = settings_.after; away > 0; --away) {
            add(later + away - 1, away, later_tint);
        }
    }
    return found;
}

void Flipbook::change(Frame& frame) {
    const auto placed = std::ranges::find(frame.canvases, desk_.canvas(), &PlacedCanvas::object);
    const Actions& actions = easel_.studio.actions;
    if (!onion.on() || placed == frame.canvases.end() || !desk_.active_layer()->visible ||
        desk_.active_layer()->kind == LayerKind::still || actions.find("play")->isChecked() ||
        actions.find("replay")->isChecked()) {
        return;
    }
    const std::vector<sketch::ShownLayer> added = skins();
    const auto below =
        std::ranges::count_if(std::span(desk_.part()->drawing.layers).first(desk_.layer()), &sketch::Layer::visible);
    auto shown = std::make_shared<sketch::Shown>(*placed->shown);
    shown->layers.insert(shown->layers.begin() + std::min(below, std::ssize(shown->layers)), added.begin(),
                         added.end());
    placed->shown = std::move(shown);
}

void Flipbook::paint(QPainter& painter, const View& view) {
    const sketch::Layer* layer = layer_of(LayerKind::views);
    if (layer != nullptr && layer->cels.size() > 1 && view.camera == easel_.camera()) {
        const auto [angle, cel] = sides_by_angle().front();
        paint_label(painter, view, {12, 22}, angle < at_side ? tr("Side") : tr("Between sides; the pen draws on"),
                    side_name(layer->cels[cel].seen_from), false);
    }
}

}  // namespace toile::studio
