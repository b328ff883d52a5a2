#include "toile/scene/physics_part.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "toile/scene/rigged_part.h"

namespace toile {

void PhysicsSettings::validate() const {
    if (end > 0 && end < start + 0.01) {
        throw Error(fmt::format("physics cannot give back at {:g} s if it takes over at {:g} s", end, start));
    }
}

const Kind& PhysicsPart::kind() const {
    static const Kind physics = make_kind<PhysicsPart>("physics");
    return physics;
}

void PhysicsPart::check(const Scene& scene) const {
    const Object& target = scene.at(object);
    if (!can_have_physics(target)) {
        throw Error(
            fmt::format("'{}' cannot take part in physics: only a prop, a mesh, a figure, a scan, a camera, a "
                        "light, a group, or a sketch that lies on nothing can",
                        target.name));
    }
    if (role == PhysicsRole::ragdoll && !target.as<RiggedPart>()) {
        throw Error(fmt::format("'{}' is a {}: only a body or a rigged character can be a ragdoll", target.name,
                                target.kind()));
    }
}

double PhysicsPart::duration(const Scene& /*scene*/) const {
    if (!is_simulated()) {
        return 0;
    }
    return end > 0 ? end : std::min(start + usual_seconds, latest);
}

const Kind& PhysicsWorldPart::kind() const {
    static const Kind world = make_kind<PhysicsWorldPart>("physics_world");
    return world;
}

bool can_have_physics(const Object& object) {
    constexpr std::array<std::string_view, 8> placed{"body",  "camera", "canvas", "character",
                                                     "group", "light",  "prop",   "scan"};
    return std::ranges::count(placed, object.kind()) > 0 && object.part->dependencies().empty();
}

const Object* physics_of(const Scene& scene, ObjectId id) {
    const std::vector<const Object*> all = scene.all<PhysicsPart>();
    const auto found = std::ranges::find(all, id, [](const Object* each) { return each->as<PhysicsPart>()->object; });
    return found == all.end() ? nullptr : *found;
}

const PhysicsWorldPart& physics_world(const Scene& scene) {
    static const PhysicsWorldPart usual;
    const std::vector<const Object*> worlds = scene.all<PhysicsWorldPart>();
    return worlds.empty() ? usual : *worlds.front()->as<PhysicsWorldPart>();
}

bool has_physics(const Scene& scene) {
    return std::ranges::any_of(scene.all<PhysicsPart>(),
                               [](const Object* each) { return each->as<PhysicsPart>()->is_simulated(); });
}

}  // namespace toile
