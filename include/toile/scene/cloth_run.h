#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "toile/scene/cloth_part.h"

namespace toile {

/// One cloth among the solver's vertices: its vertex v is the solver's `first + v`.
struct ClothSpan {
    ObjectId object = 0;
    Index first = 0;
    Index count = 0;

    [[nodiscard]] std::span<const Vec3> of(std::span<const Vec3> all) const { return all.subspan(first, count); }
};

/// What a bake moves: the cloths, and the garments that are sewn and are not shoes. In the scene's order.
[[nodiscard]] std::vector<const Object*> simulated_objects(const Scene& scene);

/// Of a cloth or a garment, stale or not; null where it has none.
[[nodiscard]] const ClothBake* bake_of(const Object& simulated);
void drop_bake(Scene& scene, ObjectId id);

/// All the cloth of a scene, for `ClothSolver(cloth, world, state)`. It holds its own copy of the scene, and is for
/// one thread at a time. Where figures must first be led from the pose in which the cloth was placed, `state.time` is
/// below 0, and they arrive at 0.
struct SceneCloth {
    Cloth cloth;
    ClothWorld world;
    ClothState state;
    std::vector<ClothSpan> spans;  ///< in the scene's order

    [[nodiscard]] const ClothSpan& span_of(Index vertex) const;
};

/// For a live run: the cloth as it is seen at `time`, in a scene that holds still at that time, garments too.
/// These three throw Error where there is no cloth or too much, and need a scene whose bodies have shapes.
[[nodiscard]] SceneCloth cloth_in_still_scene(const Scene& scene, std::optional<double> time = {});

/// For measuring: the same, but with the garments among the cloth.
[[nodiscard]] SceneCloth cloth_and_garments_at(const Scene& scene, std::optional<double> time);

/// For a bake: the cloth and the garments as they start, in a scene that plays from time 0.
[[nodiscard]] SceneCloth cloth_in_playing_scene(const Scene& scene);

/// One cloth as it is seen at a time, with its elastic but without its seams.
[[nodiscard]] Cloth cloth_piece(const ClothPart& part, const Affine& world_from_object,
                                std::optional<double> time = {});

/// A seam whose stitches are all shorter than this is shut.
inline constexpr float shut_seam_gap = 1e-3F;

/// The longest stitch; 0 where there is none.
[[nodiscard]] float seam_gap(const Cloth& cloth, std::span<const Vec3> positions);

/// Puts the cloths of a frame at the solver's positions.
void show_cloth(std::span<const ClothSpan> spans, std::span<const Vec3> positions, Frame& frame);

/// The objects that cloth collides with: bodies, shoes, characters and meshes, shown or not, and the scans that are
/// shown.
[[nodiscard]] std::vector<const Object*> cloth_colliders(const Scene& scene);

/// How far the scene's cloth is baked.
struct BakeStatus {
    int frames = 0;      ///< that every cloth has
    bool stale = false;  ///< whether there is a bake, and what it was simulated from has changed
    bool live = false;   ///< whether it was made at live quality
    std::size_t bytes = 0;
    std::optional<BakeFailure> failure;
};

/// Hashes the colliders where there is a bake, which takes milliseconds: ask when the scene changes.
[[nodiscard]] BakeStatus bake_status(const Scene& scene);

/// A simulation of all of a scene's cloth, a frame at a time.
class ClothBaker {
public:
    /// Keeps the frames up to `from` and goes on from that one, whether or not they are stale; with none it starts
    /// anew. Throws Error if that frame is not baked, or if the frames up to `last` would pass ClothBake's limits.
    ClothBaker(Scene scene, std::optional<int> from, int last);

    /// Adds frames up to the last, and calls `on_frame` after each. A step that fails ends it, and is kept as the
    /// bake's `failure`. Throws Error if that leaves no frame, and Cancelled; the frames so far stay.
    void run(const Progress& progress, const std::function<void()>& on_frame = {});

    [[nodiscard]] int frame_count() const;
    /// The scene with the frames so far. There must be one.
    [[nodiscard]] Scene baked() const;

    /// The work so far, sewing too, and the seconds that it covered.
    [[nodiscard]] ClothTally tally() const;
    [[nodiscard]] double seconds() const;

    [[nodiscard]] const SceneCloth& setup() const { return setup_; }
    /// Where the run has got to.
    [[nodiscard]] const ClothState& state() const { return solver_ ? solver_->state() : setup_.state; }

private:
    void sew(const Progress& progress, const std::function<void()>& on_frame);
    void play(const Progress& progress, const std::function<void()>& on_frame);
    void keep_frame();
    [[nodiscard]] std::string message_of(const ClothFailure& failure, const std::string& when) const;

    Scene scene_;
    int last_;
    SceneCloth setup_;
    std::optional<ClothSolver> solver_;
    ClothTally sewing_;
    double sewing_seconds_ = 0;
    std::vector<ClothBake> bakes_;  ///< one for each span
};

}  // namespace toile
