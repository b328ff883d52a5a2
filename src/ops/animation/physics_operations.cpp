#include <fmt/format.h>

#include <chrono>

#include "animation/operations.h"
#include "bodies.h"
#include "lookup.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"
#include "toile/scene/physics_bake.h"
#include "toile/scene/physics_part.h"

namespace toile {
namespace {

/// Reads those of the fields that are given, and leaves the others as they are.
template <class Table>
void take_given(const Value& parameters, Table& item) {
    Table::fields(item, [&](auto& member, const FieldInfo& info) {
        if (const Value* given = parameters.find(info.name)) {
            field_detail::read_member(*given, info.name, member, info);
        }
    });
}

/// A `physics` object stands for the object that it belongs to.
ObjectId target_for(const Scene& scene, const Value& name_or_id) {
    const Object& named = object_for(scene, name_or_id);
    return named.as<PhysicsPart>() ? named.as<PhysicsPart>()->object : named.id;
}

/// Physics takes over where a parent lets go, and gives back where another takes hold.
void follow_parent_keys(const Object& object, PhysicsSettings& settings) {
    const std::vector<ParentKey>& keys = animation_of(object).parents;
    const auto lets_go = std::ranges::find_if(keys, [&](const ParentKey& key) {
        return key.parent.object == 0 && key.time < PhysicsSettings::latest &&
               parent_at(object, key.time - 2 * same_moment).object != 0;
    });
    if (lets_go != keys.end()) {
        settings.start = lets_go->time;
        const auto next = std::next(lets_go);
        const bool is_caught = next != keys.end() && next->parent.object != 0 && next->time > settings.start + 0.01;
        settings.end = is_caught ? std::min(next->time, PhysicsSettings::latest) : 0;
    }
}

void feel_as_usual(PhysicsSettings& settings) {
    const bool is_doll = settings.role == PhysicsRole::ragdoll;
    settings.friction = settings.is_simulated() ? (is_doll ? 0.7F : PhysicsSettings().friction) : 1;
    settings.bounce = settings.is_simulated() ? (is_doll ? 0 : PhysicsSettings().bounce) : 1;
}

struct SetPhysics : PhysicsSettings {
    Value object;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.name, {.name = "name", .help = "Of a new `physics` object; after its object if left out"});
        PhysicsSettings::fields(self, field);
    }

    static void run(const Value& parameters, Work& work) {
        const auto asked = from_value<SetPhysics>(parameters);
        const Object target = work.scene.at(target_for(work.scene, asked.object));
        const Object* known = physics_of(work.scene, target.id);
        auto part = std::make_shared<PhysicsPart>(known != nullptr ? *known->as<PhysicsPart>() : PhysicsPart());
        const bool has_role = parameters.find("role") != nullptr;
        if (known == nullptr) {
            part->object = target.id;
            part->planar = is_flat_sketch(work.scene, target.id);
            if (parameters.find("start") == nullptr) {
                follow_parent_keys(target, *part);
            }
        }
        if (has_role && asked.role != part->role) {
            part->role = asked.role;
            feel_as_usual(*part);
        }
        take_given<PhysicsSettings>(parameters, *part);
        part->validate();
        if (const auto skeleton = skeleton_of(target);
            part->role == PhysicsRole::ragdoll && skeleton && skeleton->joints.empty()) {
            throw Error(fmt::format("'{}' has no skeleton, so it cannot be a ragdoll: rig it first", target.name));
        }
        if (known == nullptr) {
            const std::string name = asked.name.empty() ? target.name + " physics" : asked.name;
            work.report.data["object"] = work.scene.add({.name = name, .part = std::move(part)});
        } else {
            work.report.data["object"] = known->id;
            work.scene.replace_part(known->id, std::move(part));
        }
    }
};

void set_physics_world(const Value& parameters, Work& work) {
    auto world = std::make_shared<PhysicsWorldPart>(physics_world(work.scene));
    read_value(parameters, *world);
    const std::vector<const Object*> known = work.scene.all<PhysicsWorldPart>();
    if (known.empty()) {
        work.report.data["object"] = work.scene.add({.name = "Gravity and floor", .part = std::move(world)});
    } else {
        work.report.data["object"] = known.front()->id;
        work.scene.replace_part(known.front()->id, std::move(world));
    }
}

struct BakePhysics : PhysicsBaking {
    static void fields(auto& self, auto&& field) {
        field(self.tolerance, {.name = "tolerance",
                               .help = "How far the keys may stray from the simulation",
                               .quantity = Quantity::length,
                               .minimum = 1e-4,
                               .maximum = 1});
        field(self.seconds, {.name = "seconds",
                             .help = "When it ends; else when the scene does",
                             .quantity = Quantity::time,
                             .minimum = 0,
                             .maximum = PhysicsSettings::latest});
    }

    void run(Work& work) const {
        solve_stale(work);
        const auto began = std::chrono::steady_clock::now();
        BakedPhysics baked = bake_physics(work.scene, *this, work.context.progress);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        BakedFlight sum;
        Value::List bodies;
        for (const BakedFlight& flight : baked.flights) {
            sum.samples += flight.samples;
            sum.keys += flight.keys;
            sum.max_error = std::max(sum.max_error, flight.max_error);
            bodies.emplace_back(Value::Record{{"name", baked.scene.at(flight.object).name},
                                              {"keys", flight.keys},
                                              {"contacts", to_value(flight.contacts)},
                                              {"rests", flight.rests}});
        }
        work.report.data = Value::Record{{"duration", baked.duration},
                                         {"samples", sum.samples},
                                         {"keys", sum.keys},
                                         {"max_error", sum.max_error},
                                         {"bodies", std::move(bodies)},
                                         {"seconds_per_frame", took.count() / baked.duration / 24}};
        std::ranges::move(baked.warnings, std::back_inserter(work.report.warnings));
        work.scene = std::move(baked.scene);
    }
};

struct ClearPhysics {
    Value object;
    bool remove = false;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The object's name or id; all if left out"});
        field(self.remove, {.name = "remove", .help = "Whether its `physics` object goes too"});
    }

    void run(Work& work) const {
        const ObjectId id = object.is_null() ? 0 : target_for(work.scene, object);
        if (id != 0 && physics_of(work.scene, id) == nullptr) {
            throw Error(fmt::format("'{}' has no physics", work.scene.at(id).name));
        }
        for (const std::string& name : restore_own_keys(work.scene, id)) {
            work.report.warnings.push_back(fmt::format("the baked keys of '{}' had been edited, and are gone", name));
        }
        for (const Scene before = work.scene; const Object* physics : before.all<PhysicsPart>()) {
            if (remove && (id == 0 || physics->as<PhysicsPart>()->object == id)) {
                work.scene.remove(physics->id);
            }
        }
    }
};

}  // namespace

std::vector<Operation> physics_operations() {
    return {{.name = "set_physics",
             .title = "Set physics",
             .help = "Gives an object a `physics` object, or changes the settings that are given. A new one starts "
                     "where a parent lets the object go, and is planar for a sketch. A new role brings its usual "
                     "friction and bounce. Reports `object`.",
             .keys = true,
             .describe = describe_fields<SetPhysics>,
             .run = SetPhysics::run},
            {.name = "set_physics_world",
             .title = "Set gravity and floor",
             .help = "Changes the settings that are given, for rigid bodies and ragdolls. Reports `object`.",
             .describe = describe_fields<PhysicsWorldPart>,
             .run = set_physics_world},
            define<BakePhysics>({.name = "bake_physics",
                                 .title = "Bake physics to keys",
                                 .help = "Simulates every body and ragdoll from its own keys, and keys the result. "
                                         "Reports `duration`, `samples`, `keys`, `max_error`, `seconds_per_frame` and "
                                         "`bodies: [{name, keys, contacts, rests}]`.",
                                 .slow = true}),
            define<ClearPhysics>({.name = "clear_physics",
                                  .title = "Clear baked keys",
                                  .help = "Gives baked objects their own keys back."})};
}

}  // namespace toile
