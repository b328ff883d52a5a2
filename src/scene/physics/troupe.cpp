#include "physics/troupe.h"

#include <fmt/format.h>

#include "physics/solids.h"
#include "toile/core/error.h"
#include "toile/motion/carriage.h"
#include "toile/motion/stored_pose.h"
#include "toile/scene/animation.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/physics_bake.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

using Marked = std::map<ObjectId, const Object*>;

const PhysicsSettings scenery{.role = PhysicsRole::obstacle, .friction = 1, .bounce = 1};

/// The physics of the object, or else of the nearest that it is fixed to.
const Object* nearest_physics(const Scene& scene, const Marked& marked, const Object& object) {
    if (const auto found = marked.find(object.id); found != marked.end()) {
        return found->second;
    }
    const bool is_fixed = object.parent.object != 0 && animation_of(object).parents.empty();
    return is_fixed ? nearest_physics(scene, marked, scene.at(object.parent.object)) : nullptr;
}

bool shows(const Scene& scene, const Object& object) {
    const Object* parent = scene.find(object.parent.object);
    return object.visible && (parent == nullptr || !parent->as<GroupPart>() || shows(scene, *parent));
}

/// How many simulated objects it hangs from, at one time or another.
int carriers_of(const Scene& scene, const Marked& marked, ObjectId id) {
    std::set<ObjectId> above;
    for (std::vector<ObjectId> open{id}; !open.empty();) {
        const Object* object = scene.find(open.back());
        open.pop_back();
        if (object != nullptr && above.insert(object->id).second) {
            open.push_back(object->parent.object);
            for (const ParentKey& key : animation_of(*object).parents) {
                open.push_back(key.parent.object);
            }
        }
    }
    return static_cast<int>(std::ranges::count_if(above, [&](ObjectId other) {
        return other != id && marked.contains(other) && marked.at(other)->as<PhysicsPart>()->is_simulated();
    }));
}

bool has_bones(const Object& object) {
    return object.as<RiggedPart>() && skeleton_of(object) &&
           std::ranges::any_of(figure_of(object).surfaces, [](const Surface& each) { return each.weights != nullptr; });
}

physics::Feel feel_at(const Scene& scene, const Participant& participant, double time) {
    const auto feel = [](const PhysicsSettings& now) {
        const bool is_doll = now.role == PhysicsRole::ragdoll;
        return physics::Feel{now.friction, now.bounce, is_doll ? 0 : now.rolling, now.drag, now.strength};
    };
    return participant.physics == 0 ? feel(scenery)
                                    : feel(*object_at(scene, participant.physics, time).as<PhysicsPart>());
}

physics::Ragdoll ragdoll_of(const Scene& scene, const Participant& participant, const Pose& pose) {
    const Object& object = scene.at(participant.id());
    try {
        return {figure_of(object), pose, world_from_object(scene, object.id, participant.settings.start)};
    } catch (const Error& error) {
        throw Error(fmt::format("'{}' cannot be a ragdoll: {}", object.name, error.cause()));
    }
}

physics::Actor jointed_actor(const Scene& scene, const Participant& participant,
                             const std::shared_ptr<const Puppet>& puppet) {
    return {.links = puppet->ragdoll().links(), .cue = [&scene, participant, puppet](double time) {
                physics::Cue cue =
                    puppet->ragdoll().cue(puppet->pose(time), world_from_object(scene, participant.id(), time));
                cue.feel = feel_at(scene, participant, time);
                return cue;
            }};
}

physics::Actor rigid_actor(const Scene& scene, const Participant& participant) {
    const PhysicsSettings& settings = participant.settings;
    physics::Solid solid = solid_of(scene, participant.members, settings.is_simulated() ? settings.start : 0, settings);
    if (const Object& object = scene.at(participant.id()); solid.empty() && settings.is_simulated()) {
        if (!object.as<CameraPart>() && !object.as<LightPart>()) {
            throw Error(fmt::format("'{}' has no surface and no strokes, so there is nothing to throw", object.name));
        }
        solid.push_back({.form = physics::PieceForm::box, .half_size = Vec3::Constant(0.05F)});
    }
    return {.links = {{std::move(solid)}}, .cue = [&scene, participant](double time) {
                return physics::Cue{.links = {rigid_part(world_from_object(scene, participant.id(), time))},
                                    .feel = feel_at(scene, participant, time)};
            }};
}

physics::Release release_of(const Scene& scene, const Participant& participant, const Puppet* puppet) {
    const PhysicsSettings& settings = participant.settings;
    return {.start = settings.start,
            .end = settings.end > 0 ? settings.end : std::numeric_limits<double>::infinity(),
            .stays = !goes_back(scene, participant),
            .mass = puppet != nullptr ? settings.density * puppet->ragdoll().volume() : settings.mass,
            .velocity = settings.velocity,
            .spin = settings.spin,
            .inherits = settings.inherits,
            .plane = plane_of(scene, participant)};
}

/// An object with no physics is taken for a body.
Participant participant_for(Scene scene, ObjectId id) {
    if (physics_of(scene, id) == nullptr) {
        auto part = std::make_shared<PhysicsPart>();
        part->object = id;
        part->planar = is_flat_sketch(scene, id);
        scene.add({.name = "Physics", .part = std::move(part)});
    }
    std::vector<Participant> all = participants_in(scene);
    const auto found = std::ranges::find(all, id, &Participant::id);
    return found == all.end() ? Participant{.members = {id}} : std::move(*found);
}

}  // namespace

std::vector<Participant> participants_in(const Scene& scene) {
    Marked marked;
    for (const Object* each : scene.all<PhysicsPart>()) {
        marked.emplace(each->as<PhysicsPart>()->object, each);
    }
    const bool has_scenery = physics_world(scene).scenery;
    std::vector<Participant> found;
    std::multimap<ObjectId, ObjectId> fixed_to;
    for (const auto& object : scene.objects()) {
        const Object* physics = nearest_physics(scene, marked, *object);
        const auto* part = physics != nullptr ? physics->as<PhysicsPart>() : nullptr;
        const bool is_own = part != nullptr && part->object == object->id;
        if (!can_have_physics(*object) || (!is_own && !object->visible) ||
            (part != nullptr && part->role == PhysicsRole::ghost)) {
            continue;
        }
        if (part != nullptr && !is_own && part->role == PhysicsRole::body) {
            fixed_to.emplace(part->object, object->id);
        } else if (is_own || (part != nullptr && part->role == PhysicsRole::obstacle)) {
            found.push_back({physics->id, *part, {object->id}, carriers_of(scene, marked, object->id)});
        } else if (has_scenery && (object->as<PropPart>() || object->as<RiggedPart>()) && shows(scene, *object)) {
            found.push_back({0, scenery, {object->id}, carriers_of(scene, marked, object->id)});
        }
    }
    for (const auto& [body, member] : fixed_to) {
        std::ranges::find(found, body, &Participant::id)->members.push_back(member);
    }
    return found;
}

std::optional<Vec3> plane_of(const Scene& scene, const Participant& participant) {
    if (!participant.settings.planar || participant.settings.role != PhysicsRole::body) {
        return std::nullopt;
    }
    const auto canvas = std::ranges::find_if(participant.members,
                                             [&](ObjectId id) { return scene.at(id).as<CanvasPart>() != nullptr; });
    const ObjectId flat = canvas == participant.members.end() ? participant.id() : *canvas;
    return rigid_part(world_from_object(scene, flat, participant.settings.start)).rotation * Vec3::UnitZ();
}

bool is_played(const Scene& scene, ObjectId id) {
    return std::ranges::any_of(scene.objects(), [&](const auto& object) {
        return object->part->moves() == id && object->part->stage() == Stage::played;
    });
}

bool goes_back(const Scene& scene, const Participant& participant) {
    const PhysicsSettings& settings = participant.settings;
    const auto goes_on = [&](const Keys::value_type& entry) {
        return entry.first.starts_with("transform.") &&
               key_range({entry}).value_or(std::pair(0.0, 0.0)).second > settings.start + same_moment;
    };
    return settings.end > 0 && (settings.role == PhysicsRole::ragdoll || is_played(scene, participant.id()) ||
                                std::ranges::any_of(animation_of(scene.at(participant.id())).keys, goes_on));
}

Puppet::Puppet(const Scene& scene, const Participant& participant)
    : scene_(scene),
      participant_(participant),
      first_(Moment{scene, participant.settings.start, Stage::reached}.pose(scene.at(participant.id()))),
      ragdoll_(ragdoll_of(scene, participant, first_)) {}

Pose Puppet::pose(double time) const {
    const PhysicsSettings& settings = participant_.settings;
    Pose asked = Moment{scene_, time, Stage::reached}.pose(scene_.at(participant_.id()));
    if (!settings.is_simulated() || time <= settings.start || (settings.end > 0 && time > settings.end)) {
        return asked;
    }
    Pose held = first_;
    mix_poses(held, asked, feel_at(scene_, participant_, time).strength);
    std::copy_n(asked.begin(), ragdoll_.joints().front() + 1, held.begin());
    for (const int joint : ragdoll_.joints()) {
        held[joint].rotation = asked[joint].rotation;
    }
    return held;
}

Troupe::Troupe(const Scene& scene, std::span<const Participant> all, int round, const Progress& progress) {
    for (Participant participant : all) {
        progress.check();
        if (participant.round > round) {
            continue;
        }
        PhysicsSettings& settings = participant.settings;
        const bool is_figure = settings.role == PhysicsRole::ragdoll ||
                               (!settings.is_simulated() && settings.shape == PhysicsShape::automatic &&
                                has_bones(scene.at(participant.id())));
        if (participant.round < round) {
            settings.role = PhysicsRole::obstacle;
        }
        const auto puppet = is_figure ? std::make_shared<const Puppet>(scene, participant) : nullptr;
        physics::Actor actor = puppet ? jointed_actor(scene, participant, puppet) : rigid_actor(scene, participant);
        actor.still = !is_animated(scene, participant.id()) &&
                      (participant.physics == 0 || animation_of(scene.at(participant.physics)).keys.empty());
        if (settings.is_simulated()) {
            actor.release = release_of(scene, participant, puppet.get());
        }
        actors.push_back(std::move(actor));
        puppets.push_back(puppet);
        participants.push_back(std::move(participant));
    }
    for (std::size_t n = 0; n < actors.size(); ++n) {
        // It is held until its start, or was a moment ago.
        for (const double ago : {0.5, 1e-3}) {
            const Parent& parent = parent_at(scene.at(participants[n].id()), participants[n].settings.start - ago);
            const auto holder = std::ranges::find(participants, parent.object, &Participant::id) - participants.begin();
            if (actors[n].release && holder < std::ssize(puppets) && puppets[holder]) {
                actors[n].release->holder = static_cast<int>(holder);
            }
        }
    }
}

bool is_flat_sketch(const Scene& scene, ObjectId id) {
    const Object& object = scene.at(id);
    if (const auto* canvas = object.as<CanvasPart>()) {
        return !canvas->mesh;
    }
    bool has_members = false;
    for (const auto& member : scene.objects()) {
        if (member->parent.object == id && can_have_physics(*member)) {
            if (!is_flat_sketch(scene, member->id)) {
                return false;
            }
            has_members = true;
        }
    }
    return has_members && object.as<GroupPart>();
}

ThrowOrigin throw_origin(const Scene& scene, ObjectId id) {
    const Participant participant = participant_for(scene, id);
    const Moment moment{scene, participant.settings.start};
    if (const Object& object = scene.at(id); has_bones(object)) {
        const PosedSkeleton posed = moment.skeleton(object);
        return {posed.world_from_joint[hips_of(*posed.skeleton)].translation(), plane_of(scene, participant)};
    }
    const Box box = physics::bounds_of(solid_of(scene, participant.members, *moment.time, participant.settings));
    return {rigid_part(moment.world_from_object(id)).matrix() * (box.isEmpty() ? Vec3::Zero() : Vec3(box.center())),
            plane_of(scene, participant)};
}

}  // namespace toile
