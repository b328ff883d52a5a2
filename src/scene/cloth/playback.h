#pragma once

#include <map>
#include <optional>
#include <vector>

#include "toile/scene/scene.h"

namespace toile {

/// Which moments of a scene a run of cloth sees.
struct RunTimes {
    std::optional<double> shape;    ///< at which the cloth has the shape that the run starts from
    std::optional<double> placed;   ///< at which the figures fit that shape
    std::optional<double> first;    ///< to which they are led
    bool plays = false;             ///< whether the scene goes on from there
    bool garments_collide = false;  ///< whether they stand still as colliders, rather than being cloth
};

/// A scene as cloth meets it, hidden objects too. Before time 0 its figures are led from the pose in which the cloth
/// was placed into their clips.
class Playback {
public:
    /// With `jump`, each figure starts its lead-in where its clip will have it, and facing that way.
    Playback(Scene scene, const RunTimes& times, double lead_in, bool jump);

    /// Below 0 where there is a lead-in.
    [[nodiscard]] double start() const { return start_; }
    /// The scene that the cloth fits.
    [[nodiscard]] const Frame& placed() const { return placed_; }
    /// Good until the next call.
    [[nodiscard]] const Frame& at(double time);

    /// How a figure stands at a time up to 0.
    [[nodiscard]] Pose leading_pose(ObjectId figure, double time) const;

    /// Whether it moves at any time of the run.
    [[nodiscard]] bool moves(ObjectId id) const;
    /// What takes an object from where it is placed to where the run starts, in the world.
    [[nodiscard]] Affine jump_of(ObjectId id) const;

private:
    [[nodiscard]] double lead_share(double time) const;
    void lead(const Object& figure, bool jump);

    Scene scene_;
    RunTimes times_;
    Scene leading_;  ///< its clips last a second, and go from the one pose to the other
    double start_ = 0;
    double held_until_ = 0;  ///< the scene is taken to stand until then as it does then
    bool needs_lead_ = false;
    std::map<ObjectId, Affine> jumps_;
    Frame placed_;
    std::optional<Frame> latest_;
};

/// An object's drawables, of which a body's is the skin alone.
[[nodiscard]] std::vector<const Drawable*> solid_drawables(const Scene& scene, const Frame& frame, ObjectId id);

}  // namespace toile
