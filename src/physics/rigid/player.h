#pragma once

#include "rigid/joints.h"

namespace toile::physics {

/// One actor in the arena, led by its cues or simulated, and what it has done so far. It must outlive the arena.
/// Time passes in ticks, each of several steps.
class Player {
public:
    Flight flight;

    Player(const Actor& actor, int index, double begin);

    [[nodiscard]] const std::vector<std::unique_ptr<Lump>>& lumps() const { return lumps_; }
    [[nodiscard]] bool is_free() const { return free_; }
    /// Whether it is simulated, and has lain still for a while.
    [[nodiscard]] bool is_calm() const;

    /// Reads the cue for the tick's end, and takes over or gives back if that is due.
    void begin_tick(double from, double to, Arena& arena, btRigidBody& ground);
    /// Whether its cues bring it near to a simulated player in this tick.
    [[nodiscard]] bool threatens(const Player& other) const;
    /// How fast its fastest point moves.
    [[nodiscard]] double top_speed() const;
    /// How far anything may move against it in one step.
    [[nodiscard]] double safe_travel() const;

    void before_step(double elapsed, double step, const btVector3& gravity);
    void after_step(double elapsed, double step);
    void end_tick();

private:
    void take_over(Arena& arena, btRigidBody& ground);
    void give_back(Arena& arena);
    void keep_to_plane();
    void note_impact(double time, double step);
    void add_sample(double time, const std::vector<btTransform>& bodies);
    [[nodiscard]] std::vector<btTransform> body_frames() const;
    [[nodiscard]] Passage passage(const Lump& lump, const Cue& from, const Cue& to, double seconds) const;

    const Actor& actor_;
    std::vector<std::unique_ptr<Lump>> lumps_;
    std::optional<Joints> joints_;
    std::unique_ptr<Coupling> plane_;
    btTransform released_at_ = btTransform::getIdentity();
    bool free_ = false;
    bool given_back_ = false;

    double from_ = 0;  ///< the tick's start and end
    double to_ = 0;
    Cue cue_;  ///< at its end
    std::vector<Passage> passages_;

    double last_step_ = 0;
    std::vector<btTransform> frames_before_;  ///< the step
    std::vector<std::pair<btVector3, btVector3>> speeds_before_;
    std::vector<btTransform> calm_at_;
    double calm_since_ = 0;
    double slow_for_ = 0;
};

}  // namespace toile::physics
