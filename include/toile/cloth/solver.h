#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "toile/cloth/cloth.h"
#include "toile/core/error.h"
#include "toile/core/progress.h"

namespace toile {

/// Where some points are in the world at a time, in seconds. It is asked between frames too, on the calling thread.
using PointsInTime = std::function<std::vector<Vec3>(double time)>;

/// A mesh that cloth cannot pass. It may be open, and may pass through itself. Where it is closed, cloth that starts
/// inside is brought out.
struct Collider {
    std::vector<Triangle> triangles;
    std::vector<Vec3> positions;
    PointsInTime motion;  ///< of every vertex; null for one that stands still
};

/// Vertices of the cloth that are held.
struct Pins {
    std::vector<Index> vertices;
    PointsInTime motion;  ///< of each of them; null where they stay as they start
};

/// A vertex that is drawn to a height, and is otherwise free.
struct LevelHold {
    Index vertex = 0;
    float height = 0;
};

/// A hand on the cloth. It pulls a vertex with a bounded force, so it neither tears cloth nor drags it through
/// anything.
struct Grip {
    Index vertex = 0;
    Vec3 target = Vec3::Zero();
};

struct Weather {
    Vec3 gravity{0, -9.81F, 0};
    Vec3 wind = Vec3::Zero();
    double gusts = 0.3;
    double air_density = 1.2;

    static void fields(auto& self, auto&& field) {
        field(self.gravity, {.name = "gravity", .help = "m/s²", .minimum = -1000, .maximum = 1000});
        field(self.wind, {.name = "wind", .help = "m/s", .minimum = -100, .maximum = 100});
        field(self.gusts, {.name = "gusts",
                           .help = "How much the wind varies from place to place and in time",
                           .quantity = Quantity::fraction,
                           .minimum = 0,
                           .maximum = 1});
        field(self.air_density, {.name = "air_density", .help = "kg/m³", .minimum = 0, .maximum = 1000});
    }
    bool operator==(const Weather&) const = default;
};

/// All that acts on cloth.
struct ClothWorld {
    std::vector<Collider> colliders;
    std::vector<Pins> pins;
    std::vector<LevelHold> holds;
    std::optional<double> floor;  ///< the height of a level floor without end
    Weather weather;
    bool self_collision = true;
    double step = 0;  ///< in seconds, and halved where it fails; 0 leaves it to the solver
};

/// What a run goes on from.
struct ClothState {
    double time = 0;
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;  ///< empty for cloth at rest

    static void fields(auto& self, auto&& field) {
        field(self.time, {.name = "time"});
        field(self.positions, {.name = "positions"});
        field(self.velocities, {.name = "velocities"});
    }
};

/// A step that failed at every size. The solver is left as it was before the `advance` that threw this.
class ClothFailure : public Error {
public:
    ClothFailure(const std::string& cause, Index at_vertex, const Vec3& at_place)
        : Error(cause), vertex(at_vertex), place(at_place) {}

    Index vertex;
    Vec3 place;
};

/// The work done so far.
struct ClothTally {
    std::size_t steps = 0;
    std::size_t retries = 0;  ///< steps that were taken again, smaller
    std::size_t newton_iterations = 0;
    std::size_t linear_iterations = 0;
    std::size_t contacts = 0;  ///< in the last step
    std::size_t tangles = 0;   ///< edges that still passed through a triangle in the last step
};

/// Cloth in motion, by implicit Euler. The result does not depend on the number of threads, and is always finite.
class ClothSolver {
public:
    /// Starts from `from` if given, else at rest at time 0. Throws Error where `cloth` is not as Cloth says.
    ClothSolver(Cloth cloth, ClothWorld world, const std::optional<ClothState>& from = {});
    ClothSolver(ClothSolver&& other) noexcept;
    ClothSolver& operator=(ClothSolver&& other) noexcept;
    ~ClothSolver();

    /// Throws ClothFailure or Cancelled.
    void advance(double seconds, const Progress& progress = {});

    /// These hold until they are set again.
    void set_grips(std::span<const Grip> grips);
    void set_weather(const Weather& weather);

    [[nodiscard]] const Cloth& cloth() const;
    [[nodiscard]] const ClothState& state() const;
    [[nodiscard]] const ClothTally& tally() const;

private:
    struct Run;
    std::unique_ptr<Run> run_;
};

}  // namespace toile
