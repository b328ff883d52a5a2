#include "animate/walk_tool.h"

#include "animate/parts.h"
#include "toile/core/fields.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/path_tracing.h"
#include "toile/tools/pick.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

constexpr float arrow_length = 0.5F;

/// Just clear of the floor's grid.
Vec3 on_floor(const Vec2& at) {
    return {at.x(), 0.003F, at.y()};
}

Plane plane_of(const Affine& world_from_floor) {
    return {world_from_floor.translation(), world_from_floor.linear().col(1).normalized()};
}

std::optional<Vec2> floor_under(const Affine& world_from_floor, const Pointer& pointer) {
    PathTracing tracing(plane_of(world_from_floor));
    tracing.follow(pointer);
    if (tracing.path().points.empty()) {
        return std::nullopt;
    }
    const Vec3 own = world_from_floor.inverse() * tracing.path().points.front();
    return Vec2(own.x(), own.z());
}

Polyline line_on(const Affine& world_from_floor, std::span<const Vec2> points) {
    Polyline line;
    for (const Vec2& at : points) {
        line.points.emplace_back(world_from_floor * on_floor(at));
    }
    return line;
}

/// Draws a line on the floor, to be the path of the walk that `call` makes or changes.
class PathDrawing final : public Gesture {
public:
    PathDrawing(const Plane& floor, const Pointer& start, Call call) : tracing_(floor), call_(std::move(call)) {
        tracing_.follow(start);
    }

    Proposal follow(const Pointer& pointer) override {
        tracing_.follow(pointer);
        *drawn = tracing_.path().points;
        return {call_, tracing_.path().length()};
    }

    std::shared_ptr<std::vector<Vec3>> drawn = std::make_shared<std::vector<Vec3>>();

private:
    PathTracing tracing_;
    Call call_;
};

/// Moves something about the floor.
class FloorDrag final : public Gesture {
public:
    FloorDrag(const Affine& world_from_floor, const Vec2& at, std::function<Proposal(const Vec2&, bool)> propose)
        : world_from_floor_(world_from_floor), at_(at), propose_(std::move(propose)) {}

    Proposal follow(const Pointer& pointer) override {
        at_ = floor_under(world_from_floor_, pointer).value_or(at_);
        return propose_(at_, pointer.snap);
    }

private:
    Affine world_from_floor_;
    Vec2 at_;
    std::function<Proposal(const Vec2&, bool)> propose_;
};

}  // namespace

const Object* current_walk(const Editor& editor) {
    const Scene& scene = editor.scene();
    const auto is_walk = [](const Object* object) {
        return object != nullptr && object->as<MotionPart>() != nullptr && object->as<MotionPart>()->walk;
    };
    if (const Object* selected = scene.find(editor.selection().object); is_walk(selected)) {
        return selected;
    }
    if (editor.rigged() == nullptr) {
        return nullptr;
    }
    std::vector<const Object*> motions = motions_of(scene, editor.rigged()->id);
    motions.push_back(playing_motion(scene, editor.rigged()->id));
    const auto found = std::find_if(motions.rbegin(), motions.rend(), is_walk);
    return found == motions.rend() ? nullptr : *found;
}

Call path_call(ObjectId walk, const std::vector<Waypoint>& path) {
    return {"set_walk", Value::Record{{"object", walk}, {"space", "body"}, {"path", to_value(path)}}};
}

std::vector<Waypoint> points_of(const Walk& walk) {
    return walk.path.empty() ? std::vector{Waypoint{route_of(walk).back().line.back()}} : walk.path;
}

WalkTool::WalkTool(const Studio& studio) : studio_(studio) {}

const Object* WalkTool::walker() const {
    const Editor& editor = studio_.editor;
    const Object* current = current_walk(editor);
    const Object* figure = current ? editor.scene().find(current->as<MotionPart>()->body) : editor.rigged();
    return figure != nullptr && skeleton_of(*figure) ? figure : nullptr;
}

std::shared_ptr<const Walk> WalkTool::walk() const {
    const Object* current = current_walk(studio_.editor);
    return current != nullptr && walker() != nullptr ? current->as<MotionPart>()->walk : nullptr;
}

Affine WalkTool::world_from_floor() const {
    return Moment{studio_.editor.scene(), studio_.editor.time()}.world_from_object(walker()->id);
}

std::optional<std::size_t> WalkTool::point() const {
    return point_ && walk() && *point_ < points_of(*walk()).size() ? point_ : std::nullopt;
}

void WalkTool::choose(std::optional<std::size_t> point) {
    point_ = point;
    point_changed.send();
    studio_.viewport.repaint_marks();
}

const WalkPlan& WalkTool::plan() {
    const std::pair now(walk(), walker() ? skeleton_of(*walker()) : nullptr);
    if (now != planned_) {
        planned_ = now;
        plan_ = {};
        if (now.first) {
            studio_.editor.attempt([&] { plan_ = plan_walk(*now.first, figure_of(*walker())); });
        }
    }
    return plan_;
}

std::vector<WalkTool::Knob> WalkTool::knobs() const {
    const auto shown = walk();
    if (!shown) {
        return {};
    }
    std::vector<Knob> found{{Knob::Role::start, 0, shown->from}};
    for (const Waypoint& each : points_of(*shown)) {
        found.push_back({Knob::Role::point, found.size() - 1, each.at});
    }
    const RoutePiece last = route_of(*shown).back();
    const Vec2 ahead = last.line.back() - last.line[std::max<std::size_t>(last.line.size(), 2) - 2];
    const float facing = last.stop.facing.value_or(ahead.isZero() ? shown->heading : std::atan2(ahead.x(), ahead.y()));
    found.push_back(
        {Knob::Role::facing, 0, last.line.back() + arrow_length * Vec2(std::sin(facing), std::cos(facing))});
    return found;
}

std::optional<WalkTool::Knob> WalkTool::knob_under(const Pointer& pointer) const {
    std::optional<Knob> nearest;
    float least = pick_reach + 2;
    for (const Knob& knob : knobs()) {
        const auto pixel = pointer.view.pixel_of(world_from_floor() * on_floor(knob.at));
        if (pixel && (*pixel - pointer.pixel).norm() <= least) {
            least = (*pixel - pointer.pixel).norm();
            nearest = knob;
        }
    }
    return nearest;
}

QString WalkTool::hint() const {
    if (walker() == nullptr) {
        return tr("Select a body or a character to walk");
    }
    return walk() ? tr("Drag a point or the arrow   ·   Click the floor to go on, or the line to add a point   ·   "
                       "Draw to start again")
                  : tr("Draw a path on the floor, or click where to go");
}

void WalkTool::set_active(bool active) {
    if (active) {
        show_animate_tab(studio_, AnimateTab::walk);
    } else {
        choose({});
    }
    studio_.viewport.redraw();
}

Qt::CursorShape WalkTool::hover(const std::optional<Pointer>& pointer) {
    const auto knob = pointer ? knob_under(*pointer) : std::nullopt;
    const auto lit = knob ? std::optional(knob->at) : std::nullopt;
    if (std::exchange(lit_, lit) != lit) {
        studio_.viewport.repaint_marks();
    }
    return knob ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void WalkTool::send(const Call& call, const QString& step) {
    if (const auto report = studio_.editor.apply(call, step); report && call.operation == "walk") {
        studio_.editor.select({added_by(*report)});
    }
}

Drag WalkTool::knob_drag(const Knob& knob) {
    const ObjectId id = current_walk(studio_.editor)->id;
    const auto propose = [id, knob, path = points_of(*walk())](const Vec2& pointed, bool snaps) -> Proposal {
        const Vec2 at = snaps ? Vec2((pointed * 10).array().round() / 10) : pointed;
        std::vector<Waypoint> moved = path;
        moved[knob.index].at = knob.role == Knob::Role::point ? at : moved[knob.index].at;
        Call call = path_call(id, moved);
        if (knob.role == Knob::Role::facing) {
            const Vec2 way = pointed - path.back().at;
            const float angle = std::atan2(way.x(), way.y());
            const float facing = snaps ? std::round(angle / radians(15)) * radians(15) : angle;
            call.parameters["facing"] = facing;
            return {call, facing, Quantity::angle};
        }
        if (knob.role == Knob::Role::start) {
            call.parameters["from"] = to_value(at);
        }
        return {call, (at - knob.at).norm()};
    };
    choose(knob.role == Knob::Role::point ? std::optional(knob.index) : std::nullopt);
    return {std::make_unique<FloorDrag>(world_from_floor(), knob.at, propose),
            knob.role == Knob::Role::facing ? tr("Turn at the end") : tr("Move path point"), tr("Ctrl snaps")};
}

std::optional<Drag> WalkTool::drag(const Pointer& start) {
    // The camera follows a body that walks, and would carry the floor off from under the pointer.
    studio_.editor.pause_wanted.send();
    if (const auto knob = knob_under(start)) {
        return knob_drag(*knob);
    }
    if (walker() == nullptr || !floor_under(world_from_floor(), start)) {
        return std::nullopt;
    }
    const Call call = walk() ? Call{"set_walk", Value::Record{{"object", current_walk(studio_.editor)->id}}}
                             : Call{"walk", Value::Record{{"body", walker()->id}}};
    auto drawing = std::make_unique<PathDrawing>(plane_of(world_from_floor()), start, call);
    drawn_ = drawing->drawn;
    const auto finish = [this, drawn = drawing->drawn, own = Affine(world_from_floor().inverse())](Call made) {
        // The points are filled in, so that even a quick flick is taken as a drawn line.
        Value::List path;
        for (std::size_t k = 0; k < drawn->size(); ++k) {
            const Vec3 from = own * (*drawn)[std::max<std::size_t>(k, 1) - 1];
            const Vec3 to = own * (*drawn)[k];
            const int parts = std::clamp(static_cast<int>((to - from).norm() / 0.1F) + 1, 1, 200);
            for (int part = 1; part <= parts; ++part) {
                path.push_back(
                    to_value(Vec3(from + (to - from) * static_cast<float>(part) / static_cast<float>(parts))));
            }
        }
        drawn->clear();
        made.parameters["space"] = "body";
        made.parameters["path"] = std::move(path);
        choose({});
        send(made, tr("Draw walk path"));
    };
    return Drag{.gesture = std::move(drawing), .step = tr("Draw walk path"), .finish = finish};
}

bool WalkTool::click(const Pointer& pointer) {
    if (const auto knob = knob_under(pointer)) {
        choose(knob->role == Knob::Role::point ? std::optional(knob->index) : std::nullopt);
        return true;
    }
    const auto at = walker() ? floor_under(world_from_floor(), pointer) : std::nullopt;
    const auto hit = pick_surface(studio_.editor.frame(), pointer.ray());
    const Object* met = hit ? studio_.editor.scene().find(hit->object) : nullptr;
    if (!at || (met != nullptr && met->as<RiggedPart>() != nullptr && !figure_of(*met).skeleton->joints.empty())) {
        return false;
    }
    const auto shown = walk();
    if (!shown) {
        send({"walk", Value::Record{{"body", walker()->id}, {"space", "body"}, {"path", Value::List{to_value(*at)}}}},
             tr("Walk"));
        return true;
    }
    // On the line, it goes after the points that the route has passed by then.
    std::vector<Waypoint> path = points_of(*shown);
    std::size_t passed = 0;
    std::size_t index = path.size();
    for (const RoutePiece& piece : route_of(*shown)) {
        const auto on_line = pick_line(line_on(world_from_floor(), piece.line), pointer);
        for (const Vec2& along : piece.line) {
            passed += passed < path.size() && (along - path[passed].at).norm() < 1e-3F ? 1 : 0;
            if (on_line && index == path.size() &&
                (world_from_floor() * on_floor(along) - on_line->position).norm() < 0.06F) {
                index = passed;
            }
        }
    }
    path.insert(path.begin() + static_cast<std::ptrdiff_t>(index), {*at});
    send(path_call(current_walk(studio_.editor)->id, path), tr("Add path point"));
    choose(index);
    return true;
}

bool WalkTool::claims(int key) const {
    return (key == Qt::Key_Delete || key == Qt::Key_Backspace) && point();
}

bool WalkTool::key(int key) {
    const auto chosen = point();
    if (!chosen || !claims(key)) {
        return false;
    }
    std::vector<Waypoint> path = points_of(*walk());
    if (path.size() == 1) {
        studio_.editor.tell(Message::Level::note, tr("A path needs one point. Delete the walk in the outliner."));
        return true;
    }
    path.erase(path.begin() + static_cast<std::ptrdiff_t>(*chosen));
    send(path_call(current_walk(studio_.editor)->id, path), tr("Remove path point"));
    choose({});
    return true;
}

void WalkTool::add_lines(std::vector<Polyline>& lines) {
    const auto shown = walk();
    if (!shown) {
        return;
    }
    const Affine floor = world_from_floor();
    for (const RoutePiece& piece : route_of(*shown)) {
        if (piece.line.size() > 1) {
            const QColor colour = active_colour();
            lines.emplace_back(line_on(floor, piece.line)).colour = {colour.redF(), colour.greenF(), colour.blueF(), 1};
        }
    }
    for (const Footprint& print : plan().footprints) {
        const Vec2 along = print.toe - print.heel;
        const Vec2 inward = Vec2(-along.y(), along.x()) * (print.side == 0 ? 1.0F : -1.0F);
        std::vector<Vec2> outline;
        for (const auto& [ahead, aside] : std::initializer_list<std::pair<float, float>>{{0.0F, 0.06F},
                                                                                         {0.08F, 0.13F},
                                                                                         {0.42F, 0.09F},
                                                                                         {0.72F, 0.19F},
                                                                                         {0.95F, 0.16F},
                                                                                         {1.0F, 0.05F},
                                                                                         {0.88F, -0.13F},
                                                                                         {0.68F, -0.19F},
                                                                                         {0.08F, -0.13F},
                                                                                         {0.0F, -0.06F}}) {
            outline.emplace_back(print.heel + along * ahead + inward * aside);
        }
        Polyline& line = lines.emplace_back(line_on(floor, outline));
        line.closed = true;
        line.width = 1.5F;
        line.colour = print.side == 0 ? Vec4(0.35F, 0.62F, 0.95F, 1) : Vec4(0.92F, 0.42F, 0.4F, 1);
    }
}

void WalkTool::paint(QPainter& painter, const View& view) {
    if (const auto drawn = drawn_.lock()) {
        paint_line(painter, view, {.points = *drawn}, active_colour(), 2);
    }
    const std::vector<Knob> shown = knobs();
    const std::vector<Waypoint> path = shown.empty() ? std::vector<Waypoint>() : points_of(*walk());
    for (const Knob& knob : shown) {
        const auto pixel = view.pixel_of(world_from_floor() * on_floor(knob.at));
        const bool is_point = knob.role == Knob::Role::point;
        const QColor colour = (is_point && point() == knob.index) || lit_ == knob.at ? active_colour() : Qt::white;
        if (knob.role == Knob::Role::facing) {
            const Vec2 way = (knob.at - path.back().at) * 0.25F;
            const Vec2 aside = Vec2(-way.y(), way.x()) * 0.6F;
            const std::array<Vec2, 5> arrow{path.back().at, knob.at, knob.at - way + aside, knob.at - way - aside,
                                            knob.at};
            paint_line(painter, view, line_on(world_from_floor(), arrow), colour, 1.5);
        } else if (pixel) {
            paint_dot(painter, to_point(*pixel), is_point ? 4.5 : 3.5, colour);
        }
        if (pixel && is_point && path[knob.index].pause > 0) {
            paint_label(painter, view, to_point(*pixel) + QPointF(10, 0), tr("Pause"),
                        tr("%1 s").arg(path[knob.index].pause, 0, 'g', 3), false);
        }
    }
}

}  // namespace toile::studio
