#include "toile/scene/grasp_part.h"

#include "make_kind.h"
#include "toile/core/weak_cache.h"
#include "toile/scene/animation.h"
#include "toile/scene/goal_part.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// An object and all that hangs on it for good.
std::vector<const Object*> family_of(const Scene& scene, ObjectId id) {
    std::vector<const Object*> family;
    if (const Object* head = scene.find(id)) {
        family.push_back(head);
    }
    for (std::size_t k = 0; k < family.size(); ++k) {
        for (const auto& other : scene.objects()) {
            if (other->parent.object == family[k]->id) {
                family.push_back(other.get());
            }
        }
    }
    return family;
}

/// Of all that was authored of a shape.
std::string shape_hash(const Object& object) {
    static WeakCache<Part, std::uint64_t> hashes;
    const bool has_shape = object.as<PropPart>() != nullptr || object.as<RiggedPart>() != nullptr;
    return std::to_string(
        has_shape ? hashes.get(object.part, [&] { return hash_of(object.part->kind().write(*object.part)); }) : 0);
}

const Object& holder_of(const Scene& scene, const GraspPart& part) {
    const std::vector<const Object*> grasps = scene.all<GraspPart>();
    const auto found = std::ranges::find(grasps, &part, [](const Object* grasp) { return grasp->as<GraspPart>(); });
    TOILE_ASSERT(found != grasps.end());
    return **found;
}

void add_surface(const Drawable& drawable, Graspable& solid) {
    const auto first = static_cast<Index>(solid.positions.size());
    std::ranges::copy(drawable.world_positions(), std::back_inserter(solid.positions));
    for (const Triangle& corners : triangulate(*drawable.surface.mesh.topology)) {
        solid.triangles.push_back({first + corners[0], first + corners[1], first + corners[2]});
    }
}

}  // namespace

const Kind& GraspPart::kind() const {
    static const Kind grasp = make_kind<GraspPart>("grasp");
    return grasp;
}

void GraspPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    for (ObjectId* id : {&figure, &held, &reach_goal, &carry_goal}) {
        *id = new_id(*id);
    }
}

Value GraspPart::solver_inputs() const {
    return Value::List{to_value(hand), to_value(grip)};
}

Value GraspPart::scene_inputs(const Scene& scene) const {
    Value::List inputs{std::to_string(motion_stamp(scene, figure, Stage::reached)), shape_hash(scene.at(figure))};
    for (const Object* member : family_of(scene, held)) {
        inputs.insert(inputs.end(), {shape_hash(*member), to_value(member->transform)});
    }
    return inputs;
}

std::shared_ptr<const void> GraspPart::solve(const Scene& scene, const Progress& /*progress*/) const {
    const Object& own = holder_of(scene, *this);
    Scene unsolved = scene;
    Object bare = own;
    bare.solved = {};
    unsolved.replace(std::move(bare));
    const Moment moment{unsolved, grasp_time(own), Stage::reached};
    const Object& body = scene.at(figure);
    const Figure skinned = figure_of(body);
    const Graspable solid = graspable(moment, held, moment.world_from_object(figure).inverse());
    auto solution = std::make_shared<Solution>();
    if (solid.triangles.empty()) {
        return solution;
    }
    try {
        const Affine wrist = joint_frames(*skinned.skeleton, moment.pose(body))[arm_joints(skinned, hand)[2]];
        const Value placing = Blob::copy_of(std::as_bytes(std::span(wrist.data(), 16)));
        solution->inputs = std::to_string(
            hash_of(Value(Value::List{solver_inputs(), shape_hash(body), placing, to_value(solid.positions)})));
        if (const Solution* last = own.solution<GraspPart>(); last != nullptr && last->inputs == solution->inputs) {
            return own.solved.solution;
        }
        solution->closure = close_hand(skinned, hand, grip, wrist, solid);
    } catch (const Error&) {
        // A body that has been given a level with no fingers keeps its grasps, which do nothing until it has them back.
        solution->inputs.clear();
    }
    return solution;
}

void GraspPart::reach(const Object& object, Reaching& reaching) const {
    const Moment& moment = reaching.moment;
    if (looking > 0 && reaching.plan.head >= 0 && moment.scene.find(reach_goal) != nullptr) {
        Moment later = moment;
        later.time = std::max(moment.time.value_or(0), grasp_time(object));
        GoalPart gaze;
        gaze.joint = reaching.skeleton.joints[reaching.plan.head].name;
        gaze.mode = GoalMode::look;
        gaze.position_weight = looking;
        gaze.ask(reaching.figure_from_world * later.world_from_object(reach_goal), {}, -1, reaching);
    }
    const Solution* solution = object.solution<GraspPart>();
    if (solution == nullptr || influence == 0) {
        return;
    }
    const Closure& closure = solution->closure;
    std::optional<int> finger;
    for (const auto& [name, open] : closure.open) {
        const auto closed = closure.closed.find(name);
        const std::optional<int> joint = reaching.skeleton.find_joint(name);
        if (joint && closed != closure.closed.end()) {
            Quat& rotation = reaching.pose[*joint].rotation;
            rotation = rotation.slerp(influence, open.slerp(closing, closed->second));
            finger = joint;
        }
    }
    const PlannedLimb* arm = finger ? reaching.plan.limb_of(reaching.skeleton, *finger) : nullptr;
    for (IkGoal& goal : reaching.goals) {
        if (arm != nullptr && goal.joint == arm->end) {
            goal.offset -= influence * closure.nudge;
        }
    }
}

double grasp_time(const Object& grasp) {
    const Keys& keys = animation_of(grasp).keys;
    const auto closing = keys.find("closing");
    if (closing == keys.end() || closing->second->key_count() == 0 || closing->second->channels.size() != 1) {
        return 0;
    }
    return std::ranges::max_element(closing->second->channels[0].keys, {}, &Key::value)->time;
}

std::vector<const Object*> grasps_at(const Scene& scene, ObjectId figure, double time) {
    std::vector<const Object*> grasps = scene.all<GraspPart>();
    std::erase_if(grasps, [&](const Object* grasp) {
        const Object now = object_at(scene, grasp->id, time);
        const GraspPart& part = *now.as<GraspPart>();
        return (figure != 0 && part.figure != figure) || part.influence * part.closing < 0.5F;
    });
    return grasps;
}

Graspable graspable(const Moment& moment, ObjectId object, const Affine& frame_from_world) {
    Graspable solid;
    for (const Object* member : family_of(moment.scene, object)) {
        const Affine placed = frame_from_world * moment.world_from_object(member->id);
        if (member->as<PropPart>() != nullptr) {
            const Object now = object_at(moment.scene, member->id, moment.time);
            add_surface({member->id, now.as<PropPart>()->surface(), placed}, solid);
        } else if (member->as<RiggedPart>() != nullptr && skeleton_of(*member)) {
            const Figure mesh = figure_of(*member);
            const std::vector<Deformation> moved =
                deformations(mesh, moment.pose(*member), shown_morphs(moment.scene, *member, moment.time));
            for (std::size_t s = 0; s < moved.size(); ++s) {
                add_surface({member->id, mesh.surfaces[s], placed, moved[s]}, solid);
            }
        }
    }
    return solid;
}

}  // namespace toile
