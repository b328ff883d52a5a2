#pragma once

#include <set>

#include "toile/physics/squash.h"
#include "toile/scene/scene.h"

namespace toile {

/// It is kept in the frame of the object, so a stale one still suits a changed motion.
struct SolvedLattice {
    double rate = 120;                      ///< samples a second, from 0; the last holds
    std::vector<physics::Squash> squashes;  ///< none around an object with no shape
    double ends = 0;                        ///< until when the scene should play to see it come to rest

    static void fields(auto& self, auto&& field) {
        field(self.rate, {.name = "rate", .minimum = 1, .maximum = 1e4});
        field(self.squashes, {.name = "squashes"});
        field(self.ends, {.name = "ends", .minimum = 0, .maximum = 1e6});
    }
    void validate() const;
};

/// A lattice that squashes and stretches an object, with all that hangs on it. It changes only what is seen, and
/// nothing while it is hidden.
struct LatticePart final : Part {
    using Solution = SolvedLattice;

    ObjectId object = 0;
    float mass = 1;
    float stiffness = 400;
    float damping = 0.35F;
    float exaggeration = 1;
    float stretch = 1;

    static void tuning_fields(auto& self, auto&& field) {
        field(self.mass, {.name = "mass",
                          .help = "More squashes deeper and for longer",
                          .quantity = Quantity::mass,
                          .minimum = 1e-3,
                          .maximum = 1e6});
        field(self.stiffness, {.name = "stiffness",
                               .help = "Newtons a metre; more squashes less and springs back sooner",
                               .minimum = 1e-3,
                               .maximum = 1e9});
        field(self.damping, {.name = "damping",
                             .help = "How soon it stops wobbling; from 1 it does not wobble",
                             .minimum = 0.05,
                             .maximum = 2});
        field(self.exaggeration, {.name = "exaggeration",
                                  .help = "Multiplies all that it does, and keeps the volume",
                                  .minimum = 0,
                                  .maximum = 5,
                                  .keyable = true});
        field(self.stretch,
              {.name = "stretch", .help = "How much speed draws it out", .minimum = 0, .maximum = 5, .keyable = true});
    }
    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The id of what it lies around", .required = true});
        tuning_fields(self, field);
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {object}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { object = new_id(object); }
    [[nodiscard]] Value scene_inputs(const Scene& scene) const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    [[nodiscard]] bool solves_slowly() const override { return true; }
    [[nodiscard]] double duration(const Scene& scene) const override;
    [[nodiscard]] ObjectId moves() const override { return object; }
    [[nodiscard]] Stage stage() const override { return Stage::deformed; }
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
    void deform(const Placement& placement, Frame& frame) const override;
};

/// What a lattice does to the world at one moment.
struct Warp {
    Affine world_from_frame;
    Affine frame_from_world;
    physics::Squash squash;
    std::optional<Lattice> curving;  ///< none while it neither bulges nor bends

    /// How far a point is carried by the bulge and the bend, which come first.
    [[nodiscard]] Vec3 curved_by(const Vec3& point) const;
    /// All the rest. It may shear.
    [[nodiscard]] Affine straight() const { return world_from_frame * squash.straight() * frame_from_world; }
    [[nodiscard]] Vec3 moved(const Vec3& point) const { return straight() * Vec3(point + curved_by(point)); }
};

/// Nothing with no time, and while the lattice is at rest.
[[nodiscard]] std::optional<Warp> warp_at(const Scene& scene, const Object& lattice, std::optional<double> time);

/// Its object, and what at that time hangs on that, lies on it or is worn by it.
[[nodiscard]] std::set<ObjectId> lattice_members(const Scene& scene, const Object& lattice,
                                                 std::optional<double> time = {});

/// The longest side of the box that a lattice around an object would have; 0 if that has no shape.
[[nodiscard]] float lattice_size(const Scene& scene, ObjectId object);

/// The lines of its outer faces, where they are at a time.
[[nodiscard]] std::vector<Polyline> lattice_lines(const Scene& scene, const Object& lattice,
                                                  std::optional<double> time);

}  // namespace toile
