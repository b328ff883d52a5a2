#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "toile/cloth/solver.h"
#include "toile/scene/scene.h"

namespace toile {

/// A piece of cloth as it was cut, in its object's frame. No edit changes it.
struct ClothCut {
    Mesh mesh;               ///< triangles, as Cloth wants them
    std::vector<Vec2> flat;  ///< three for each triangle, as in ClothTriangle

    static void fields(auto& self, auto&& field) {
        field(self.mesh, {.name = "mesh", .required = true});
        field(self.flat, {.name = "flat", .required = true});
    }
    void validate() const;
};

/// Vertices that are held where they start: in the cloth's own frame, or in that of another object.
struct ClothPin {
    std::vector<Index> vertices;
    ObjectId object = 0;  ///< 0, or one that is gone, for the cloth's own frame
    std::string joint;
    bool on_skin = false;

    static void fields(auto& self, auto&& field) {
        field(self.vertices, {.name = "vertices", .required = true});
        field(self.object, {.name = "object", .help = "The id of the object that they move with; 0 for none"});
        field(self.joint, {.name = "joint", .help = "A joint of that object to move with"});
        field(self.on_skin, {.name = "on_skin", .help = "Whether each moves with the nearest point of its surface"});
    }
};

/// Stitches from vertices of one cloth to as many of the same cloth or of another.
struct ClothSeam {
    std::vector<Index> from;
    ObjectId cloth = 0;  ///< the seam does nothing once that cloth is gone
    std::vector<Index> to;

    static void fields(auto& self, auto&& field) {
        field(self.from, {.name = "from", .required = true});
        field(self.cloth, {.name = "cloth", .help = "The id of the cloth that it is sewn to", .required = true});
        field(self.to, {.name = "to", .required = true});
    }
};

/// Elastic that is sewn along a run of vertices.
struct ClothBand {
    std::vector<Index> vertices;
    float ratio = 0.7F;
    float stiffness = 10;

    static void fields(auto& self, auto&& field) {
        field(self.vertices, {.name = "vertices", .help = "The vertices that it runs through, in order"});
        field(self.ratio, {.name = "ratio",
                           .help = "Its length at rest, over that of the cloth that it is sewn to",
                           .quantity = Quantity::fraction,
                           .minimum = 0.05,
                           .maximum = 1});
        field(self.stiffness,
              {.name = "stiffness", .help = "The newtons that double its length", .minimum = 0.01, .maximum = 1e4});
    }
};

/// What the cloths of a scene share. Each holds a copy, so that it goes with the cloth to another scene.
struct ClothSurroundings {
    Weather weather;
    bool floor = true;
    bool self_collision = true;
    std::vector<ObjectId> ignored;
    double step = 0;
    bool sew_first = true;
    double lead_in = 1;
    std::optional<double> placed_at;

    static void fields(auto& self, auto&& field) {
        Weather::fields(self.weather, field);
        field(self.floor, {.name = "floor", .help = "Whether cloth lands on the floor, at a height of 0"});
        field(self.self_collision, {.name = "self_collision", .help = "Whether cloth collides with cloth"});
        field(self.ignored, {.name = "ignored", .help = "The objects that cloth passes through"});
        field(self.step, {.name = "step",
                          .help = "The solver's longest step; 0 leaves it to the solver",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .maximum = 1});
        field(self.sew_first,
              {.name = "sew_first", .help = "Whether a bake draws seams shut before frame 0, with no weight or wind"});
        field(self.lead_in, {.name = "lead_in",
                             .help = "How long figures take, before frame 0, to go from the pose in which the cloth "
                                     "was placed into their clips",
                             .quantity = Quantity::time,
                             .minimum = 0.1,
                             .maximum = 60});
        field(self.placed_at, {.name = "placed_at",
                               .help = "The moment at which the cloth was placed on the figures; none for their still "
                                       "poses",
                               .quantity = Quantity::time,
                               .minimum = 0});
    }
    bool operator==(const ClothSurroundings&) const = default;
};

/// Why a bake ended early.
struct BakeFailure {
    int frame = 0;              ///< the first that is missing
    Vec3 place = Vec3::Zero();  ///< in the world
    std::string message;        ///< a line for the user, with the frame, the cloth and the place

    static void fields(auto& self, auto&& field) {
        field(self.frame, {.name = "frame"});
        field(self.place, {.name = "place"});
        field(self.message, {.name = "message"});
    }
};

/// One cloth's share of a simulation.
struct ClothBake {
    /// For all the cloths of a scene together.
    static constexpr std::size_t max_bytes = std::size_t{1} << 30U;
    static constexpr int max_frames = 50'000;

    double frame_rate = 24;
    std::vector<ChunkedArray<Vec3>> frames;  ///< from frame 0, in the object's frame as that stands at the time
    std::vector<Vec3> velocities;            ///< at the last frame, in the world
    std::string stamp;                       ///< of all that it was simulated from
    std::optional<BakeFailure> failure;

    [[nodiscard]] double duration() const { return static_cast<double>(frames.size() - 1) / frame_rate; }
    /// Between frames it is interpolated, and outside them the nearest holds.
    [[nodiscard]] ChunkedArray<Vec3> at(double time) const;

    static void fields(auto& self, auto&& field) {
        field(self.frame_rate, {.name = "frame_rate", .minimum = 1, .maximum = 1000});
        field(self.frames, {.name = "frames", .required = true});
        field(self.velocities, {.name = "velocities"});
        field(self.stamp, {.name = "stamp"});
        field(self.failure, {.name = "failure"});
    }
    void validate() const;
};

/// A piece of cloth. With no time, or no bake, it is seen as it starts. Its one drawable has the cut's vertices.
/// It depends on no object: it outlives what it is pinned or sewn to.
struct ClothPart final : Part {
    std::shared_ptr<const ClothCut> cut;
    ChunkedArray<Vec3> start;  ///< in the object's frame; empty while it starts as it was cut
    Fabric fabric;
    std::optional<Material> material;
    float bias = 0;
    bool keep_curves = false;
    Index layer = 0;
    std::vector<ClothPin> pins;
    std::vector<ClothSeam> seams;
    std::vector<ClothBand> elastics;
    ClothSurroundings world;
    std::shared_ptr<const ClothBake> bake;

    static void fields(auto& self, auto&& field) {
        field(self.cut, {.name = "cut", .help = "Its mesh and flat shape", .required = true});
        field(self.start, {.name = "start", .help = "Where it starts, if not as it was cut"});
        field(self.fabric, {.name = "fabric", .help = "What it is made of"});
        field(self.material, {.name = "material", .help = "How it looks, if not plain in the fabric's colour"});
        field(self.bias, {.name = "bias",
                          .help = "How far the grain is turned from the way that it was cut",
                          .quantity = Quantity::angle});
        field(self.keep_curves, {.name = "keep_curves", .help = "Whether the cut's curves and folds are pressed in"});
        field(self.layer, {.name = "layer", .help = "Higher layers are worn over lower ones", .maximum = 100});
        field(self.pins, {.name = "pins", .help = "The vertices that are held"});
        field(self.seams, {.name = "seams", .help = "What it is sewn to"});
        field(self.elastics, {.name = "elastics", .help = "The elastic that is sewn to it"});
        field(self.world, {.name = "world", .help = "What acts on it. That of the scene's first cloth holds for all"});
        field(self.bake, {.name = "bake", .help = "Its simulated frames"});
    }
    void validate() const;

    [[nodiscard]] Index vertex_count() const { return cut->mesh.topology->vertex_count; }
    /// In the object's frame.
    [[nodiscard]] ChunkedArray<Vec3> positions(std::optional<double> time = {}) const;

    [[nodiscard]] const Kind& kind() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);
    void check(const Scene& scene) const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// Those of the first cloth, else of the first garment; the defaults where there is none.
[[nodiscard]] ClothSurroundings cloth_surroundings(const Scene& scene);

/// Where the vertices of a cloth, or of a sewn garment, are in the world: as baked, if it has a bake and a time.
[[nodiscard]] std::vector<Vec3> cloth_positions(const Scene& scene, const Object& cloth,
                                                std::optional<double> time = {});

}  // namespace toile
