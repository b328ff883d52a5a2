// Looking at, pointing at and touching: goals that fade in and out.

#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/reachers.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

/// A point in the world, and what it moves with.
struct Spot {
    Vec3 position = Vec3::Zero();
    Vec3 normal = Vec3::Zero();  ///< zero off any surface
    Parent parent;
};

/// The point of an object's surfaces that is nearest to `near`. Nothing if it has none.
std::optional<Spot> nearest_spot(const Scene& scene, const Frame& frame, ObjectId object, const Vec3& near) {
    std::optional<Spot> best;
    bool is_first = true;
    for (const Drawable& drawable : frame.drawables) {
        if (drawable.object != object) {
            continue;
        }
        const bool is_skin = std::exchange(is_first, false) && scene.at(object).as<BodyPart>() != nullptr;
        const Topology& topology = *drawable.surface.mesh.topology;
        const std::vector<Vec3> positions = drawable.world_positions();
        const std::vector<Triangle> triangles = triangulate(topology);
        const auto hit = triangles.empty() ? std::nullopt : TriangleTree(positions, triangles).nearest(near);
        if (!hit || (best && hit->distance >= (best->position - near).norm())) {
            continue;
        }
        const auto [a, b, c] = triangles[hit->triangle];
        best = {hit->position, (positions[b] - positions[a]).cross(positions[c] - positions[a]).normalized(), {object}};
        if (is_skin) {
            // A point of the skin stays on it when the body changes shape.
            Index face = 0;
            while (topology.face_starts[face + 1] - 2 * (face + 1) <= hit->triangle) {
                ++face;
            }
            best->parent.point = SurfacePoint{face};
        } else if (const auto skeleton = skeleton_of(scene.at(object)); skeleton && drawable.surface.weights) {
            best->parent.joint = skeleton->joints[(*drawable.surface.weights)[a].joints[0]].name;
        }
    }
    return best;
}

template <GoalMode Mode>
struct Attend {
    Value object;
    std::string joint;
    Value target;
    std::string target_joint;
    std::optional<Vec3> position;
    IkExtent extent = IkExtent::body;
    std::optional<double> from;
    std::optional<double> to;
    double fade_in = 0.5;
    double fade_out = 0.5;
    std::string name;

    static void fields(auto& self, auto&& field) {
        const auto time = [](std::string_view named, std::string_view help) {
            return FieldInfo{named, help, Quantity::time, 0, 1e4};
        };
        field(self.object, rigged_parameter);
        field(self.joint, {.name = "joint",
                           .help = Mode == GoalMode::look ? "The joint that is aimed; the head if left out"
                                                          : "Such as left_hand; the nearer hand if left out"});
        field(self.target, {.name = "target", .help = "The name or id of an object, which is then followed"});
        field(self.target_joint, {.name = "target_joint", .help = "A joint or site of that object"});
        field(self.position, world_point("position", "A point in the world, once the figure has turned to it"));
        field(self.extent, {.name = "extent", .help = "`limb`, or the whole `body`"});
        field(self.from, time("from", "When it begins; always, if left out"));
        field(self.to, time("to", "When it begins to stop; never, if left out"));
        field(self.fade_in, time("fade_in", "How long it takes to begin"));
        field(self.fade_out, time("fade_out", "How long it takes to stop"));
        field(self.name, {.name = "name", .help = "The goal's"});
    }

    [[nodiscard]] double arrival() const { return from ? *from + std::max(fade_in, 1e-3) : 0; }

    void validate() const {
        if (target.is_null() && (!position || !target_joint.empty())) {
            throw Error(position ? "give the target that the joint belongs to" : "give a target or a position");
        }
        if (to && *to < arrival() - same_moment) {
            throw Error(fmt::format("it cannot stop at {:g} s, before it has faded in at {:g} s", *to, arrival()));
        }
    }

    /// `near` is where the figure's chest is.
    [[nodiscard]] Spot spot(const Moment& moment, const Reacher& figure, const Vec3& near) const {
        if (target.is_null()) {
            return {*position};
        }
        const Object& other = object_for(moment.scene, target);
        Spot found{.parent = {other.id}};
        const auto skeleton = other.as<RiggedPart>() ? skeleton_of(other) : nullptr;
        if (!target_joint.empty()) {
            const std::string place = Reacher(moment.scene, target).place_named(target_joint);
            (skeleton->find_joint(place) ? found.parent.joint : found.parent.site) = place;
        } else if (other.id == figure.id && !position) {
            throw Error(fmt::format("say which joint, site or point of '{}' is meant", other.name));
        }
        found.position = position.value_or(moment.world_from_parent(found.parent).translation());
        const bool is_placed = position || !target_joint.empty();
        if (Mode == GoalMode::touch || (position && target_joint.empty())) {
            const Frame frame = evaluate(moment.scene, moment.time);
            Spot on_surface =
                nearest_spot(moment.scene, frame, other.id, is_placed ? found.position : near).value_or(found);
            on_surface.position = Mode == GoalMode::touch ? on_surface.position : found.position;
            return on_surface;
        }
        if (!is_placed && skeleton && !skeleton->joints.empty()) {
            const Reacher person(moment.scene, target);
            const Site& face = person.plan->head < 0 ? Site{.joint = person.plan->hips} : person.plan->gaze;
            found.parent.joint = skeleton->joints[face.joint].name;
            found.position = moment.world_from_parent(found.parent) * face.offset;
        }
        return found;
    }

    /// The head; or the hand that is nearest, of those that are not busy and are not themselves the target.
    [[nodiscard]] std::string chosen_joint(const Moment& moment, const Reacher& figure, const PosedSkeleton& posed,
                                           const Spot& aimed) const {
        if (!joint.empty()) {
            return figure.place_named(joint);
        }
        int best = Mode == GoalMode::look ? figure.plan->head : -1;
        float least = std::numeric_limits<float>::max();
        for (const PlannedLimb& arm : figure.plan->limbs) {
            if (Mode == GoalMode::look || arm.stands) {
                continue;
            }
            const auto at = [&](int j) { return Vec3(posed.world_from_joint[j].translation()); };
            const auto lies_on = [&](int a, int b) {
                const Vec3 nearest = at(a) + nearest_along(at(a), at(b), aimed.position) * (at(b) - at(a));
                return aimed.parent.object == figure.id &&
                       (nearest - aimed.position).norm() < 0.07F * figure.plan->size;
            };
            const bool is_busy = std::ranges::any_of(goals_of(moment.scene, figure.id), [&](const Object* goal) {
                const Object keyed = object_at(moment.scene, goal->id, moment.time);
                return keyed.as<GoalPart>()->position_weight > 0 &&
                       keyed.as<GoalPart>()->joint == figure.skeleton->joints[arm.end].name;
            });
            const bool is_touched =
                lies_on(arm.upper, arm.middle) || lies_on(arm.middle, arm.end) || lies_on(arm.end, arm.fingertip.joint);
            const float cost = (at(arm.upper) - aimed.position).norm() + (is_busy ? 10.0F : 0) +
                               (is_touched ? 20.0F : 0) + 0.01F * arm.outwards.dot(figure.plan->left());
            if (cost < least) {
                least = cost;
                best = arm.end;
            }
        }
        if (best < 0) {
            throw Error(fmt::format("'{}' seems to have no {}: name the joint", figure.name,
                                    Mode == GoalMode::look ? "head" : "hands"));
        }
        return figure.skeleton->joints[best].name;
    }

    void key_fades(Scene& scene, ObjectId goal) const {
        std::vector<std::pair<double, double>> steps;
        if (from) {
            steps.insert(steps.end(), {{*from, 0}, {arrival(), 1}});
        }
        if (to) {
            steps.insert(steps.end(), {{*to, 1}, {*to + std::max(fade_out, 1e-3), 0}});
        }
        const bool turns = scene.at(goal).as<GoalPart>()->orientation_weight > 0;
        edit_animation(scene, goal, [&](Animation& animation) {
            for (const auto& [time, weight] : steps) {
                set_key(animation.keys, "position_weight", time, Numbers{weight});
                if (turns) {
                    set_key(animation.keys, "orientation_weight", time, Numbers{weight});
                }
            }
        });
    }

    void run(Work& work) const {
        const Reacher figure(work.scene, object);
        const Scene before = work.scene;
        const Moment moment{before, arrival()};
        const PosedSkeleton posed = moment.skeleton(before.at(figure.id));
        const Spot aimed =
            spot(moment, figure, posed.world_from_joint[std::max(figure.plan->chest, figure.plan->hips)].translation());
        const auto part = std::make_shared<GoalPart>();
        part->figure = figure.id;
        part->joint = chosen_joint(moment, figure, posed, aimed);
        part->mode = Mode;
        part->extent = extent;

        Affine frame(Eigen::Translation3f{aimed.position});
        const PlannedLimb* arm = figure.plan->limb_of(*figure.skeleton, figure.joint_named(part->joint));
        if (Mode == GoalMode::touch && arm != nullptr && !aimed.normal.isZero()) {
            // The finger comes at the surface, and not through what is behind it.
            const Vec3 way = (aimed.position - posed.world_from_joint[arm->upper].translation()).normalized();
            frame.rotate(
                turn_between(Vec3::UnitZ(), way - std::max(way.dot(aimed.normal) + 0.7F, 0.0F) * aimed.normal));
            part->orientation_weight = 1;
        }
        constexpr std::array verbs{"reaches", "looks", "points", "touches"};
        const ObjectId goal = work.scene.add(
            {.name = name.empty() ? fmt::format("{} {}", figure.name, verbs.at(static_cast<std::size_t>(Mode))) : name,
             .parent = aimed.parent,
             .transform = placed_under(moment.world_from_parent(aimed.parent), frame),
             .part = part});
        key_fades(work.scene, goal);
        work.report.data["object"] = goal;
        report_miss(work, goal, arrival());
    }
};

}  // namespace

std::vector<Operation> attention_operations() {
    return {
        define<Attend<GoalMode::look>>({.name = "look_at",
                                        .title = "Look at",
                                        .help = "Adds a goal that turns a figure's head and eyes to a point or an "
                                                "object. Another figure is looked in the face."}),
        define<Attend<GoalMode::point>>({.name = "point_at",
                                         .title = "Point at",
                                         .help = "Adds a goal that holds out an arm, and aims its index finger."}),
        define<Attend<GoalMode::touch>>({.name = "touch",
                                         .title = "Touch",
                                         .help = "Adds a goal that brings a fingertip to a point, or to the nearest "
                                                 "point of an object's surface. Reports `missed`."})};
}

}  // namespace toile
