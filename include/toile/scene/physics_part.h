#pragma once

#include "toile/motion/keys.h"
#include "toile/scene/scene.h"

namespace toile {

/// A `body` and a `ragdoll` are simulated. An `obstacle` moves as its keys say, and all passes through a `ghost`.
enum class PhysicsRole { body, obstacle, ragdoll, ghost };

constexpr auto enum_names(PhysicsRole /*tag*/) {
    return std::array{"body", "obstacle", "ragdoll", "ghost"};
}

/// `automatic` is exact for props and for obstacles, and a hull for each other mesh or sketch that is simulated.
enum class PhysicsShape { automatic, hull, box, sphere };

constexpr auto enum_names(PhysicsShape /*tag*/) {
    return std::array{"automatic", "hull", "box", "sphere"};
}

/// What a bake did to an object, and what it takes to undo that.
struct PhysicsBake {
    double from = 0;  ///< the times between which the object's keys were replaced
    double to = 0;
    Keys own;                                 ///< as the replaced properties had them
    std::map<std::string, std::string> made;  ///< a hash of the keys that each of those was left with
    std::vector<std::string> events;
    std::string stamp;  ///< the scene's `physics_stamp`
    std::optional<double>
        pinned;  ///< the time of a parent key that had no offset, and was given the one that it had then

    static void fields(auto& self, auto&& field) {
        field(self.from, {.name = "from", .minimum = 0, .maximum = latest_key});
        field(self.to, {.name = "to", .minimum = 0, .maximum = latest_key});
        field(self.own, {.name = "own"});
        field(self.made, {.name = "made"});
        field(self.events, {.name = "events"});
        field(self.stamp, {.name = "stamp"});
        field(self.pinned, {.name = "pinned"});
    }
    void validate() const { validate_keys(own); }
};

/// How an object takes part in physics.
struct PhysicsSettings {
    static constexpr double latest = 600;

    PhysicsRole role = PhysicsRole::body;
    PhysicsShape shape = PhysicsShape::automatic;
    double mass = 1;
    double density = 1000;
    float friction = 0.5F;
    float bounce = 0.4F;
    float rolling = 0.03F;
    float drag = 0;
    float strength = 0;
    double start = 0;
    double end = 0;
    double blend = 0.5;
    Vec3 velocity = Vec3::Zero();
    Vec3 spin = Vec3::Zero();
    bool inherits = true;
    bool planar = false;
    float depth = 0;

    [[nodiscard]] bool is_simulated() const { return role == PhysicsRole::body || role == PhysicsRole::ragdoll; }

    static void fields(auto& self, auto&& field) {
        const auto keyed = [](std::string_view name, std::string_view help, double most) {
            return FieldInfo{.name = name, .help = help, .minimum = 0, .maximum = most, .keyable = true};
        };
        const auto timed = [](std::string_view name, std::string_view help) {
            return FieldInfo{.name = name, .help = help, .quantity = Quantity::time, .minimum = 0, .maximum = latest};
        };
        field(self.role, {.name = "role", .help = "A body and a ragdoll are simulated; all passes through a ghost"});
        field(self.shape, {.name = "shape", .help = "What collides in its place"});
        field(self.mass,
              {.name = "mass", .help = "Of a body", .quantity = Quantity::mass, .minimum = 1e-3, .maximum = 1e6});
        field(self.density, {.name = "density", .help = "Of a ragdoll, in kg/m³", .minimum = 1, .maximum = 3e4});
        field(self.friction, keyed("friction", "0 slides freely. An obstacle's multiplies that of what meets it", 5));
        field(self.bounce, {.name = "bounce",
                            .help = "The share of its speed that it keeps. An obstacle's multiplies it",
                            .minimum = 0,
                            .maximum = 1});
        field(self.rolling, keyed("rolling", "What resists a body's rolling, as a share of its weight", 1));
        field(self.drag, keyed("drag", "Slows it even in the air: 1 leaves 37% of its speed after a second", 100));
        field(self.strength, keyed("strength", "How hard a ragdoll follows its animation; 0 is limp", 1));
        field(self.start, timed("start", "When physics takes over"));
        field(self.end, timed("end", "When it gives back; with 0, never"));
        field(self.blend, timed("blend", "How long before that it begins to go back to its own animation"));
        field(self.velocity,
              {.name = "velocity", .help = "Its throw, in m/s in the world", .minimum = -300, .maximum = 300});
        field(self.spin, {.name = "spin",
                          .help = "Its turn in a second, about the world's axes",
                          .quantity = Quantity::angle,
                          .minimum = -300,
                          .maximum = 300});
        field(self.inherits,
              {.name = "inherits", .help = "Whether the speed of its keys, or of the hand that holds it, is added"});
        field(self.planar, {.name = "planar", .help = "Whether a body keeps to its canvas's plane, or its own XY"});
        field(self.depth, {.name = "depth",
                           .help = "How thick a flat sketch is taken to be; with 0, in proportion",
                           .quantity = Quantity::length,
                           .minimum = 0,
                           .maximum = 1e3});
    }
    void validate() const;
};

/// It changes nothing by itself: `bake_physics` turns it into keys.
struct PhysicsPart final : Part, PhysicsSettings {
    /// How long it plays after its start, where it has no end.
    static constexpr double usual_seconds = 4;

    ObjectId object = 0;
    std::shared_ptr<const PhysicsBake> bake;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The id of the object that takes part", .required = true});
        PhysicsSettings::fields(self, field);
        field(self.bake, {.name = "bake", .help = "What the last bake replaced"});
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {object}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { object = new_id(object); }
    void check(const Scene& scene) const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// The first one in a scene counts. A scene with none has these defaults.
struct PhysicsWorldPart final : Part {
    Vec3 gravity{0, -9.81F, 0};
    bool floor = true;
    float floor_height = 0;
    float floor_friction = 1;
    float floor_bounce = 1;
    bool scenery = true;

    static void fields(auto& self, auto&& field) {
        field(self.gravity, {.name = "gravity", .help = "In m/s²", .minimum = -300, .maximum = 300});
        field(self.floor, {.name = "floor", .help = "Whether there is an endless level floor"});
        field(self.floor_height,
              {.name = "floor_height", .help = "Its Y", .quantity = Quantity::length, .minimum = -1e4, .maximum = 1e4});
        field(self.floor_friction,
              {.name = "floor_friction", .help = "Multiplies that of what meets it", .minimum = 0, .maximum = 5});
        field(self.floor_bounce,
              {.name = "floor_bounce", .help = "Multiplies that of what meets it", .minimum = 0, .maximum = 1});
        field(self.scenery,
              {.name = "scenery", .help = "Whether every prop, mesh and figure that shows is an obstacle, unasked"});
    }

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// Whether it has a place of its own, and something to show there. A garment or a clip goes with its figure.
[[nodiscard]] bool can_have_physics(const Object& object);
/// The `physics` object of an object; null if it has none.
[[nodiscard]] const Object* physics_of(const Scene& scene, ObjectId id);
[[nodiscard]] const PhysicsWorldPart& physics_world(const Scene& scene);
/// Whether any object is a body or a ragdoll.
[[nodiscard]] bool has_physics(const Scene& scene);

}  // namespace toile
