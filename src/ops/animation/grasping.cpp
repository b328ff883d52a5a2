#include "animation/grasping.h"

#include <fmt/format.h>

#include "animation/grasp_keys.h"
#include "lookup.h"
#include "toile/core/error.h"
#include "toile/mesh/ray_cast.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/goal_part.h"
#include "toile/scene/solve.h"

namespace toile {
namespace {

using namespace grasping;

/// Whether something lies just under the middle of a box, the floor included.
bool is_supported(const Scene& scene, const Taking& taking, const Box& box) {
    constexpr float near = 0.015F;
    const Ray down{{box.center().x(), box.min().y() + near, box.center().z()}, -Vec3::UnitY()};
    return std::abs(box.min().y()) < near ||
           std::ranges::any_of(
               evaluate(scene, taking.time).drawables,
               [&](const Drawable& other) {
                   const bool counts = other.object != taking.object && other.object != taking.figure;
                   const auto hit =
                       counts ? cast_ray(*other.surface.mesh.topology, other.world_positions(), down) : std::nullopt;
                   return hit && hit->distance < 2 * near;
               });
}

ObjectId add_goal(Scene& scene, const FigureArm& arm, const std::string& name, const Parent& parent,
                  const Affine& frame) {
    auto part = std::make_shared<GoalPart>();
    part->figure = arm.figure;
    part->joint = arm.wrist;
    part->position_weight = 0;
    const Transform placed = decomposed(frame);
    return scene.add(
        {.name = name, .parent = parent, .transform = {placed.translation, placed.rotation}, .part = part});
}

/// A goal on the chest that holds the forearm forward. The object stays as upright as the wrist allows, and
/// comes no lower than it is unless that is high.
ObjectId add_carry_goal(Scene& scene, const FigureArm& arm, const std::string& name, double time, const Affine& wrist,
                        const Vec3& along) {
    const auto skeleton = skeleton_of(scene.at(arm.figure));
    const auto plan = body_plan(skeleton);
    const int chest = plan->chest < 0 ? plan->hips : plan->chest;
    const std::vector<Affine> frames = arm.frames(scene, time, Stage::posed);
    const auto place = [&](int k) -> Vec3 { return frames[arm.joints[k]].translation(); };
    const auto level = [](const Vec3& way) { return Vec3(way.x(), 0, way.z()).normalized(); };
    const Vec3 forward = level(frames[chest].linear() * plan->in_joint(chest, plan->forward));
    const Vec3 side = Vec3::UnitY().cross(forward);
    const Vec3 outward = side * std::copysign(1.0F, side.dot(place(0) - frames[chest].translation()));

    const float pitch = std::asin(std::clamp(along.y(), -1.0F, 1.0F));
    const Vec3 lying = std::abs(along.y()) < 0.95F ? level(along) : forward;
    const float eased = std::clamp(pitch, radians(-35), radians(20));
    const Quat tip = turn_between(along, lying * std::cos(eased) + Vec3::UnitY() * std::sin(eased));
    const Quat swing = turn(std::atan2(lying.cross(forward).y(), lying.dot(forward)), Vec3::UnitY());
    const float upper = (place(1) - place(0)).norm();
    const float lower = (place(2) - place(1)).norm();
    Vec3 held = place(0) + forward * (0.12F * upper + 0.95F * lower) + outward * (0.15F * upper);
    held.y() = std::clamp(wrist.translation().y(), held.y() - upper, held.y() - 0.65F * upper);
    const Affine frame = Translation(held) * (swing * tip * decomposed(wrist).rotation);
    return add_goal(scene, arm, name, {.object = arm.figure, .joint = skeleton->joints[chest].name},
                    frames[chest].inverse() * frame);
}

/// Clears the way for a grasp that is made again, and says which hand takes the object.
HandSide free_hand(Scene& scene, const Taking& taking, const Vec3& middle) {
    constexpr double about = 0.5;
    const Scene before = scene;
    for (const Object* grasp : before.all<GraspPart>()) {
        const GraspPart& part = *grasp->as<GraspPart>();
        if (part.figure == taking.figure && part.held == taking.object &&
            taking.hand.value_or(part.hand) == part.hand && std::abs(grasp_time(*grasp) - taking.time) < about) {
            remove_grasp(scene, grasp->id);
        }
    }
    const Object& body = scene.at(taking.figure);
    const auto distance = [&](HandSide side) {
        const FigureArm arm(body, side);
        return (arm.frames(scene, taking.time, Stage::posed)[arm.joints[0]].translation() - middle).norm();
    };
    std::vector sides{HandSide::right, HandSide::left};
    if (taking.hand) {
        sides = {*taking.hand};
    } else if (distance(HandSide::left) < 0.97F * distance(HandSide::right)) {
        std::ranges::reverse(sides);
    }
    for (const Object* grasp : grasps_at(scene, taking.figure, taking.time)) {
        std::erase(sides, grasp->as<GraspPart>()->hand);
        if (sides.empty()) {
            throw Error(fmt::format("its hand is full at {:g} s: let go of '{}' first", taking.time, grasp->name));
        }
    }
    return sides.front();
}

}  // namespace

void grasping::make_reach(Scene& scene, const FigureArm& arm, ObjectId goal, double time, const Vec3& nudge,
                          const std::string& what) {
    const Affine wanted = Moment{scene, time}.world_from_object(goal);
    const auto miss = [&] {
        const Affine got = arm.frames(scene, time)[arm.joints[2]];
        // A degree at the wrist is about two millimetres at the fingers.
        return (got * Vec3(-nudge) - wanted.translation()).norm() +
               0.1F * decomposed(got).rotation.angularDistance(decomposed(wanted).rotation);
    };
    // The arm alone may do now, and yet fall short once the body's measurements change.
    edit_part<GoalPart>(scene, goal, [](GoalPart& part) { part.extent = IkExtent::body; });
    if (const float gap = miss(); gap > 0.02F) {
        throw Error(fmt::format("{} is out of reach of '{}' at {:g} s, by about {}: walk nearer first", what,
                                scene.at(arm.figure).name, time, format_amount(gap, Quantity::length)));
    }
}

ObjectId add_grasp(Work& work, const Taking& taking) {
    Scene& scene = work.scene;
    scene = refreshed(scene, [](const Object& object) { return object.as<BodyPart>() != nullptr; });
    const double time = taking.time;
    const std::string name = scene.at(taking.object).name;
    if (graspable(Moment{scene, time}, taking.object, Affine::Identity()).triangles.empty()) {
        throw Error(fmt::format("'{}' is a {}, with no surface to take hold of", name, scene.at(taking.object).kind()));
    }
    const auto part = std::make_shared<GraspPart>();
    const Affine world_from_figure = Moment{scene, time}.world_from_object(taking.figure);
    const Affine figure_from_world = world_from_figure.inverse();
    const auto box = [&] {
        return bounds(graspable(Moment{scene, time}, taking.object, Affine::Identity()).positions);
    };
    ChosenGrip chosen;
    GripWish wish{.kind = taking.kind};
    try {
        wish.side = free_hand(scene, taking, taking.at.value_or(box().center()));
        wish.at = taking.at ? std::optional(Vec3(figure_from_world * *taking.at)) : std::nullopt;
        wish.from = taking.from ? std::optional(Vec3(figure_from_world.linear() * *taking.from)) : std::nullopt;
        if (is_supported(scene, taking, box())) {
            wish.support = (figure_from_world * box().min()).y();
        }
        const Moment moment{scene, time, Stage::reached};
        const Object& body = scene.at(taking.figure);
        chosen = choose_grip(figure_of(body), moment.pose(body), graspable(moment, taking.object, figure_from_world),
                             wish, work.context.progress);
    } catch (const Error& error) {
        throw Error(fmt::format("'{}' cannot take '{}': {}", scene.at(taking.figure).name, name, error.cause()));
    }

    if (chosen.sunk > 0.005F) {
        work.report.warnings.push_back(
            fmt::format("'{}' lies too flat to be taken cleanly: the fingers go {} into what it lies on", name,
                        format_amount(chosen.sunk, Quantity::length)));
    }

    const FigureArm arm(scene.at(taking.figure), wish.side);
    const Affine wrist = world_from_figure * chosen.wrist;
    const float palm = chosen.grip.palm * world_from_figure.linear().col(1).norm();
    const Vec3 lift = Vec3::UnitY() * (wish.support ? 0.6F * palm : 0);
    const Vec3 hover = wrist.translation() - world_from_figure.linear() * chosen.way_in * chosen.grip.palm + lift / 2;
    const double lead = std::min(taking.seconds, time);
    const auto before = [&](double share) { return time - share * lead; };
    const Vec3 ready = on_the_way(arm.frames(scene, before(1))[arm.joints[2]].translation(), hover);

    const KeySetter reach{scene, add_goal(scene, arm, name + " reach", {}, wrist)};
    reach.move(before(0.8), ready);
    reach.move(before(0.42), hover);
    reach.move(before(0.17), wrist.translation());
    reach.move(time, wrist.translation());
    reach.turn(time, wrist);
    reach.weigh(before(1), 0);
    reach.weigh(before(0.45), 1);
    make_reach(scene, arm, reach.id, time, Vec3::Zero(), fmt::format("'{}'", name));
    if (taking.carries) {
        part->carry_goal = add_carry_goal(scene, arm, name + " carry", time, Translation(lift) * wrist,
                                          (world_from_figure.linear() * chosen.along).normalized());
        const KeySetter carry{scene, part->carry_goal};
        // One goal takes over from the other only where they agree: a mix of poses would dip into the table.
        const Affine carried = Moment{scene, time + 0.95, Stage::posed}.world_from_object(carry.id);
        reach.move(time + 0.3, wrist.translation() + lift);
        reach.move(time + 0.95, carried.translation());
        reach.turn(time + 0.2, wrist);
        reach.turn(time + 0.95, carried);
        carry.weigh(time + 0.55, 0);
        carry.weigh(time + 0.9, 1);
        reach.weigh(time + 0.8, 1);
        reach.weigh(time + 1.1, 0);
    }

    part->figure = taking.figure;
    part->held = taking.object;
    part->reach_goal = reach.id;
    part->hand = wish.side;
    part->grip = chosen.grip;
    const KeySetter grasp{scene, scene.add({.name = name + " grasp", .part = part})};
    grasp.key("influence", before(0.9), {0});
    grasp.key("influence", before(0.45), {1});
    grasp.key("closing", before(0.2), {0});
    grasp.key("closing", time, {1});
    grasp.glance(before(1), before(0.55), time + 0.2);
    // With no offset of its own, the key takes the object as it lies in the hand, whatever is edited later.
    edit_animation(scene, taking.object,
                   [&](Animation& own) { own.set_parent({time, {.object = taking.figure, .joint = arm.wrist}}); });
    scene = refreshed(scene, [&](const Object& object) { return object.id == grasp.id; });
    if (scene.at(grasp.id).solution<GraspPart>()->closure.touching < 2) {
        throw Error(fmt::format("'{}' cannot bring its hand round '{}' from where it stands",
                                scene.at(taking.figure).name, name));
    }
    return grasp.id;
}

}  // namespace toile
