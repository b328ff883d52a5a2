#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "animation/operations.h"
#include "lookup.h"
#include "motions.h"
#include "toile/motion/walk_path.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

enum class PathSpace { world, body };

constexpr auto enum_names(PathSpace /*tag*/) {
    return std::array{"world", "body"};
}

/// The row of that name in the table of a Walk.
FieldInfo walk_field(std::string_view name) {
    FieldInfo found;
    const Walk walk;
    Walk::fields(walk,
                 [&](const auto& /*member*/, const FieldInfo& info) { found = info.name == name ? info : found; });
    return found;
}

WalkStyle style_named(const std::string& name) {
    std::vector<std::string_view> names;
    for (const NamedStyle& named : walk_styles()) {
        if (named.name == name) {
            return named.style;
        }
        names.push_back(named.name);
    }
    throw Error(fmt::format("there is no style of walk called '{}'; there are {}", name, fmt::join(names, ", ")));
}

/// A point as X and Z, as X, Y and Z, or as a whole Waypoint.
Waypoint read_waypoint(Value point) {
    if (!point.is<Value::Record>()) {
        point = Value::Record{{"at", point}};
    }
    if (const Value* at = point.find("at"); at != nullptr && at->list().size() == 3) {
        point["at"] = Value::List{at->list()[0], at->list()[2]};
    }
    return from_value<Waypoint>(point);
}

/// Bare points that lie closer together than steps do were drawn, or sampled from a curve.
bool is_drawn(const Value::List& given, const std::vector<Waypoint>& path) {
    constexpr std::size_t fewest = 8;
    constexpr float step = 0.25F;
    std::size_t close = 0;
    for (std::size_t k = 1; k < path.size(); ++k) {
        close += (path[k].at - path[k - 1].at).norm() < step ? 1 : 0;
    }
    return path.size() >= fewest && 2 * close > path.size() && std::ranges::all_of(given, &Value::is<Value::List>);
}

/// The few points of a drawn line. One that starts at the walker's feet starts from where it stands.
std::vector<Waypoint> tidied(const std::vector<Waypoint>& path, const Vec2& from) {
    constexpr float underfoot = 0.5F;
    std::vector<Vec2> drawn;
    auto point = std::ranges::find_if(path, [&](const Waypoint& each) { return (each.at - from).norm() > underfoot; });
    const bool starts_here = point != path.begin();
    if (starts_here) {
        drawn.push_back(from);
    }
    std::transform(std::min(point, path.end() - 1), path.end(), std::back_inserter(drawn),
                   [](const Waypoint& each) { return each.at; });
    const std::vector<Vec2> kept = waypoints_along(drawn);
    std::vector<Waypoint> few;
    for (std::size_t k = starts_here ? 1 : 0; k < kept.size(); ++k) {
        few.push_back({kept[k]});
    }
    return few;
}

/// What is said of a walk. All that is left out stays as it is.
struct WalkChange {
    std::optional<double> distance;
    std::optional<std::vector<Value>> path;
    std::optional<Vec2> from;
    std::optional<float> heading;
    std::optional<float> facing;
    PathSpace space = PathSpace::world;
    std::optional<double> speed;
    std::optional<double> start;
    std::string like;
    Value style;

    static void fields(auto& self, auto&& field) {
        field(self.distance, walk_field("distance"));
        field(self.path, {.name = "path",
                          .help = "The points to walk through: [x, z], [x, y, z] or {at, pause, facing}. Many close "
                                  "points are taken as a drawn line, and thinned"});
        field(self.from, walk_field("from"));
        field(self.heading, walk_field("heading"));
        field(self.facing, walk_field("facing"));
        field(self.space, {.name = "space", .help = "In whose terms the places and the headings are"});
        field(self.speed, walk_field("speed"));
        field(self.start, walk_field("start"));
        field(self.like, {.name = "like", .help = "A style to start from, such as `brisk` or `tired`"});
        field(self.style, {.name = "style", .help = "Sliders by name, such as {\"bounce\": 2}"});
    }

    void place(Walk& walk, const Affine& body_from_given) const {
        const auto point = [&](const Vec2& at) {
            const Vec3 own = body_from_given * Vec3(at.x(), 0, at.y());
            return Vec2(own.x(), own.z());
        };
        const auto angle = [&](float given) {
            const Vec3 own = body_from_given.linear() * Vec3(std::sin(given), 0, std::cos(given));
            return space == PathSpace::body ? given : std::atan2(own.x(), own.z());
        };
        walk.from = from ? point(*from) : walk.from;
        walk.heading = heading ? angle(*heading) : walk.heading;
        walk.facing = facing ? angle(*facing) : walk.facing;
        if (distance || path) {
            walk.distance = distance.value_or(walk.distance);
            walk.path.clear();
        }
        for (std::size_t k = 0; path && k < path->size(); ++k) {
            try {
                Waypoint& next = walk.path.emplace_back(read_waypoint((*path)[k]));
                next.at = point(next.at);
                next.facing = next.facing ? angle(*next.facing) : next.facing;
            } catch (const Error& error) {
                throw Error(fmt::format("point {} of the path: {}", k + 1, error.cause()));
            }
        }
        if (path && is_drawn(*path, walk.path)) {
            walk.path = tidied(walk.path, walk.from);
        }
    }

    [[nodiscard]] std::shared_ptr<const Walk> applied(Walk walk, Work& work, ObjectId body) const {
        if (distance && path) {
            throw Error("a walk takes a distance or a path, and not both");
        }
        if (path && path->empty()) {
            throw Error("the path has no points");
        }
        walk.speed = speed.value_or(walk.speed);
        walk.start = start.value_or(walk.start);
        walk.style = like.empty() ? walk.style : style_named(like);
        if (!style.is_null()) {
            read_value(style, walk.style);
        }
        const Affine world_from_body = Moment{work.scene, walk.start}.world_from_object(body);
        place(walk, space == PathSpace::world ? Affine(world_from_body.inverse()) : Affine::Identity());
        walk.validate();
        return std::make_shared<const Walk>(std::move(walk));
    }
};

void report_walk(Work& work, const MotionPart& motion) {
    const Object& body = work.scene.at(motion.body);
    const Walk& walk = *motion.walk;
    const WalkPlan plan = plan_walk(walk, figure_of(body));
    if (plan.footprints.size() <= 2) {
        work.report.warnings.push_back(fmt::format("the path does not leave the spot, so '{}' only stands", body.name));
    }
    if (walk.speed > 0 && (walk.speed < plan.slowest || walk.speed > plan.fastest)) {
        work.report.warnings.push_back(
            fmt::format("{:g} m/s is no walk for '{}', whose legs walk at {:.2f} to {:.2f} m/s; took {:.2f}",
                        walk.speed, body.name, plan.slowest, plan.fastest, plan.speed));
    }
    work.report.data["length"] = plan.length;
    work.report.data["speed"] = plan.speed;
    work.report.data["steps"] = plan.footprints.size() - 2;
}

struct AddWalk {
    Value body;
    WalkChange change;
    std::string name = "walk";

    static void fields(auto& self, auto&& field) {
        field(self.body, mover_parameter);
        WalkChange::fields(self.change, field);
        field(self.name, {.name = "name", .help = "The clip's name"});
    }

    void run(Work& work) const {
        const auto part = std::make_shared<MotionPart>();
        part->body = body_to_move(work, body);
        part->walk = change.applied({}, work, part->body);
        add_and_play(work, name, part);
        report_walk(work, *part);
    }
};

struct SetWalk {
    Value object;
    WalkChange change;
    bool turns = true;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The walk's name or id; the last one if left out"});
        WalkChange::fields(self.change, field);
        field(self.turns, {.name = "turns", .help = "With false, it no longer turns at the end"});
    }

    [[nodiscard]] const Object& target(const Scene& scene) const {
        std::vector<const Object*> walks = scene.all<MotionPart>();
        std::erase_if(walks, [](const Object* each) { return !each->as<MotionPart>()->walk; });
        if (object.is_null() && walks.empty()) {
            throw Error("the scene has no walk");
        }
        const Object& found = object.is_null() ? *walks.back() : object_for(scene, object);
        if (std::ranges::find(walks, &found) == walks.end()) {
            throw Error(fmt::format("'{}' is no walk", found.name));
        }
        return found;
    }

    void run(Work& work) const {
        const ObjectId id = target(work.scene).id;
        edit_part<MotionPart>(work.scene, id, [&](MotionPart& motion) {
            Walk walk = *motion.walk;
            walk.facing = turns ? walk.facing : std::nullopt;
            motion.walk = change.applied(std::move(walk), work, motion.body);
        });
        const MotionPart& motion = *work.scene.at(id).as<MotionPart>();
        work.report.data["duration"] = motion.fitted(work.scene)->duration();
        report_walk(work, motion);
    }
};

}  // namespace

std::vector<Operation> walk_operations() {
    return {
        define<AddWalk>({.name = "walk",
                         .title = "Walk",
                         .help = "Makes a body or a humanoid character [walk](walking.md) from where it stands: 4 m "
                                 "ahead, another distance, or through a path. Reports `object`, `duration`, "
                                 "`length`, `speed` and `steps`."}),
        define<SetWalk>({.name = "set_walk",
                         .title = "Change walk",
                         .help = "Changes what is given of a walk, and keeps the rest. Reports `duration`, "
                                 "`length`, `speed` and `steps`."})};
}

}  // namespace toile
