#include <fmt/format.h>

#include "physics/flight_keys.h"
#include "toile/core/error.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/physics_bake.h"

namespace toile {
namespace {

physics::Environment environment_of(const PhysicsWorldPart& world) {
    return {.gravity = world.gravity,
            .floor = world.floor ? std::optional(world.floor_height) : std::nullopt,
            .floor_feel = {.friction = world.floor_friction, .bounce = world.floor_bounce}};
}

void warn_of(const Scene& scene, const Troupe& troupe, std::size_t actor, const physics::Flight& flight,
             std::vector<std::string>& warnings) {
    const Object& object = scene.at(troupe.participants[actor].id());
    if (const auto other = flight.starts_inside) {
        const std::string place = *other == physics::Flight::the_floor
                                      ? "the floor"
                                      : fmt::format("'{}'", scene.at(troupe.participants[*other].id()).name);
        warnings.push_back(fmt::format("'{}' starts inside {}, and is eased out of it", object.name, place));
    }
    const auto is_goal = [&](const auto& other) {
        return other->part->moves() == object.id && other->part->stage() == Stage::reached;
    };
    if (troupe.puppets[actor] && std::ranges::any_of(scene.objects(), is_goal)) {
        warnings.push_back(fmt::format(
            "the goals of '{}' still act on its baked keys: key their weights to 0 where it should fall", object.name));
    }
}

void bake_round(std::span<const Participant> participants, int round, const PhysicsBaking& baking,
                const std::string& stamp, BakedPhysics& baked, Progress progress) {
    const Scene scene = baked.scene;
    const Troupe troupe(scene, participants, round, progress);
    const std::vector<physics::Flight> flights =
        physics::simulate(troupe.actors, environment_of(physics_world(scene)), baked.duration, progress.part(0.6));
    const auto count = std::ranges::count_if(flights, [](const auto& flight) { return flight.times.size() > 1; });
    for (std::size_t n = 0; n < flights.size(); ++n) {
        const physics::Flight& flight = flights[n];
        const Participant& participant = troupe.participants[n];
        if (flight.times.size() < 2) {
            if (troupe.actors[n].release) {
                baked.warnings.push_back(
                    fmt::format("'{}' is left as it is: it starts at {:g} s, and the bake ends at {:g} s",
                                scene.at(participant.id()).name, participant.settings.start, baked.duration));
            }
            continue;
        }
        warn_of(scene, troupe, n, flight, baked.warnings);
        HandedKeys handed = keys_of_flight(
            scene, troupe, n, flight,
            {.tolerance = baking.tolerance, .progress = progress.part(0.4 / static_cast<double>(count))});
        hand_over(baked.scene, participant.physics, handed, stamp);
        std::vector<Vec3> path(flight.times.size());
        const Vec3 middle =
            troupe.puppets[n] ? Vec3::Zero() : Vec3(bounds_of(troupe.actors[n].links[0].solid).center());
        std::ranges::transform(flight.links, path.begin(),
                               [&](const auto& links) { return Vec3(links[0].matrix() * middle); });
        baked.flights.push_back({participant.id(), flight.times, std::move(path), std::move(handed.contacts),
                                 handed.fitted.samples, handed.fitted.key_count, handed.fitted.max_error,
                                 flight.rests});
    }
}

}  // namespace

BakedPhysics bake_physics(const Scene& scene, const PhysicsBaking& baking, Progress progress) {
    if (!has_physics(scene)) {
        throw Error("there is nothing to simulate: make some object a body or a ragdoll first");
    }
    BakedPhysics baked{scene};
    for (const std::string& name : restore_own_keys(baked.scene)) {
        baked.warnings.push_back(fmt::format("the baked keys of '{}' had been edited, and are replaced", name));
    }
    baked.duration = baking.seconds.value_or(duration(baked.scene));
    if (baked.duration > PhysicsSettings::latest) {
        throw Error(fmt::format("physics runs for at most {:g} s, not {:g}: give a shorter time (--seconds)",
                                PhysicsSettings::latest, baked.duration));
    }
    const std::string stamp = physics_stamp(baked.scene);
    const std::vector<Participant> participants = participants_in(baked.scene);
    std::set<int> rounds;
    for (const Participant& participant : participants) {
        if (participant.settings.is_simulated()) {
            rounds.insert(participant.round);
        }
    }
    for (const int round : rounds) {
        bake_round(participants, round, baking, stamp, baked, progress.part(1 / static_cast<double>(rounds.size())));
    }
    if (baked.flights.empty()) {
        throw Error(
            fmt::format("there is nothing to simulate: physics takes over nothing before {:g} s", baked.duration));
    }
    return baked;
}

}  // namespace toile
