#include <fmt/format.h>

#include "animation/grasp_keys.h"
#include "animation/grasping.h"
#include "toile/core/error.h"
#include "toile/scene/body_part.h"
#include "toile/scene/solve.h"

namespace toile {

using namespace grasping;

void let_go(Work& work, ObjectId grasp, double time, const std::optional<Vec3>& onto) {
    Scene& scene = work.scene;
    scene =
        refreshed(scene, [&](const Object& object) { return object.as<BodyPart>() != nullptr || object.id == grasp; });
    const GraspPart part = *scene.at(grasp).as<GraspPart>();
    const Closure closure = scene.at(grasp).solution<GraspPart>()->closure;
    const double taken = grasp_time(scene.at(grasp));
    if (time < taken + 0.05) {
        throw Error(fmt::format("the hand closes only at {:g} s: let go later than that", taken));
    }
    const FigureArm arm(scene.at(part.figure), part.hand);
    const KeySetter reach{scene, part.reach_goal};
    const KeySetter carry{scene, part.carry_goal};
    const KeySetter fingers{scene, grasp};
    const auto wrist_at = [&](double when) -> Affine {
        return arm.frames(scene, when)[arm.joints[2]] * Translation(-closure.nudge);
    };
    const float palm = part.grip.palm * Moment{scene, time}.world_from_object(part.figure).linear().col(1).norm();

    if (onto) {
        if (scene.find(reach.id) == nullptr || scene.find(part.held) == nullptr) {
            throw Error("the grasp has lost its object or its goal, so it can only open the hand");
        }
        // It is put down as it stood before, turned as far as the arm has.
        const Box box = bounds(graspable(Moment{scene, taken}, part.held, Affine::Identity()).positions);
        const Vec3 base(box.center().x(), box.min().y(), box.center().z());
        const auto bearing = [&](const Vec3& place, double when) {
            const Vec3 way = place - arm.frames(scene, when, Stage::posed)[arm.joints[0]].translation();
            return std::atan2(way.x(), way.z());
        };
        const Affine wrist = Translation(*onto) * turn(bearing(*onto, time) - bearing(base, taken), Vec3::UnitY()) *
                             Translation(-base) * wrist_at(taken);
        const double lead = std::min(1.3, (time - taken) / 2);
        const double start = time - lead;
        const Vec3 above = wrist.translation() + Vec3::UnitY() * palm;
        for (const char* path : {translation_path, rotation_path}) {
            reach.cut(path, start);
        }
        if (reach.value(weight_paths[0], start) < 0.01) {
            const Affine carried = wrist_at(start + 0.2 * lead);
            reach.move(start, carried.translation());
            reach.turn(start, carried);
        }
        reach.cut_weights(start);
        carry.cut_weights(start);
        reach.weigh(start + 0.2 * lead, 1);
        carry.weigh(start + 0.1 * lead, carry.value(weight_paths[0], start));
        carry.weigh(start + 0.35 * lead, 0);
        reach.move(time - 0.33 * lead, above);
        reach.turn(time - 0.33 * lead, wrist);
        reach.move(time - 0.05 * lead, wrist.translation());
        fingers.cut("influence", start);
        fingers.cut("looking", start);
        fingers.glance(start + 0.05 * lead, start + 0.4 * lead, time);
        make_reach(scene, arm, reach.id, time, closure.nudge, "that place");
    }

    const Affine wrist = wrist_at(time);
    for (const KeySetter& goal : {reach, carry}) {
        // The hand draws back out of its grip, unless the user has keyed what it does next, as for a throw.
        if (goal.value(weight_paths[0], time) > 0.5 && !goal.moves_after(time)) {
            const Vec3 place = Moment{scene, time}.world_from_object(goal.id).translation();
            const Vec3 back = -(wrist.linear() * closure.way_in).normalized() * 1.2F * palm;
            const Affine drift = Moment{scene, time + 0.5}.world_from_holder(goal.id) *
                                 Moment{scene, time}.world_from_holder(goal.id).inverse();
            goal.cut(translation_path, time + 0.15);
            const Vec3 clear = drift * Vec3(place + back);
            goal.move(time + 0.5, clear);
            if (onto) {
                const Vec3 rest = arm.frames(scene, time + 1.4, Stage::posed)[arm.joints[2]].translation();
                goal.move(time + 1, on_the_way(rest, clear));
            }
        }
        goal.cut_weights(time);
        goal.weigh(time + (onto ? 0.7 : 0.4), goal.value(weight_paths[0], time));
        goal.weigh(time + (onto ? 1.4 : 1.1), 0);
    }
    fingers.cut("closing", time);
    fingers.key("closing", time + 0.2, {0});
    fingers.cut("influence", time);
    fingers.key("influence", time + 0.45, {1});
    fingers.key("influence", time + 1, {0});
    if (const Object* held = scene.find(part.held); held != nullptr && arm.holds(parent_at(*held, time))) {
        edit_animation(scene, part.held, [&](Animation& own) {
            const auto next = std::ranges::upper_bound(own.parents, time, {}, &ParentKey::time);
            if (next != own.parents.end() && next->parent.object == 0) {
                own.parents.erase(next);
            }
            own.set_parent({.time = time});
        });
    }
}

void remove_grasp(Scene& scene, ObjectId grasp) {
    const GraspPart part = *scene.at(grasp).as<GraspPart>();
    const double time = grasp_time(scene.at(grasp));
    if (scene.find(part.held) != nullptr) {
        edit_animation(scene, part.held, [&](Animation& own) {
            const ParentKey* taken = own.parent_key_at(time);
            if (taken != nullptr && taken->parent.object == part.figure) {
                const auto first = own.parents.begin() + (taken - own.parents.data());
                const bool is_let_go = first + 1 != own.parents.end() && first[1].parent.object == 0;
                own.parents.erase(first, first + (is_let_go ? 2 : 1));
            }
        });
    }
    for (const ObjectId id : {grasp, part.reach_goal, part.carry_goal}) {
        if (scene.find(id) != nullptr) {
            scene.remove(id);
        }
    }
}

}  // namespace toile
