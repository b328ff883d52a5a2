#pragma once

#include "strip/overlap.h"
#include "toile/sketch/strips.h"

namespace toile::sketch {

/// Turns the points of a line on the plane into triangles as they come: what a disc of changing size sweeps.
///
/// It only ever adds to the strips, and is cheap to copy. To try an ending, go on with a copy and then cut them back.
class FlatRibbon {
public:
    static constexpr float coarse_arcs = radians(15);
    static constexpr float fine_arcs = radians(7.5F);

    /// `widest` is the unit of u. `links`, if given, gets what `may_meet` needs.
    FlatRibbon(Strips& strips, float widest, float arc_step, std::vector<Link>* links = nullptr)
        : strips_(&strips), per_width_(1 / widest), arc_step_(arc_step), links_(links) {}

    void add(std::span<const Point> points);
    /// Ends the run.
    void finish();
    void set_widest(float widest) { per_width_ = 1 / widest; }

    /// Whether some triangles overlap at a turn.
    [[nodiscard]] bool folds() const { return folds_; }
    /// Whether it is one run that turns too little to come back to itself.
    [[nodiscard]] bool keeps_its_heading() const { return runs_ <= 1 && most_heading_ - least_heading_ < safe_spread; }

private:
    static constexpr Index none = ~Index{0};

    struct Disc {
        Vec2 centre = Vec2::Zero();
        float radius = 0;
        float opacity = 1;
    };
    /// From one disc to the next. What has two values has the left side's first.
    struct Leg {
        Vec2 direction = Vec2::Zero();
        std::array<Vec2, 2> normals{Vec2::Zero(), Vec2::Zero()};  ///< of the lines that touch both discs
        float length = 0;
        float narrowing = 0;          ///< the sine of half the angle between those lines
        std::array<float, 2> room{};  ///< how much of each edge a mitre may still take
    };
    /// The vertices across the ribbon where a leg starts or ends.
    struct Rung {
        std::array<Index, 2> sides{};
        Index centre = none;
    };

    void thin(const Disc& disc);
    void reach(const Disc& disc);
    void link(const Disc& disc, const Vec2& step, float length);
    void join(Leg& next, const Vec2& next_centre);
    void join_sharply(Leg& next);
    void end_piece();
    Rung cap(const Leg& leg, float way);
    void add_dot();
    void add_leg(const Rung& end);
    void add_fan(Index centre, Index from, Index to, const Vec2& normal, float angle, float v, const Vec2& forward);
    Index add_vertex(const Vec2& outward, float v, float ahead = 0);
    void note_turns(float left, float right);

    Strips* strips_;
    float per_width_;
    float arc_step_;
    std::vector<Link>* links_;

    int discs_ = 0;  ///< of the piece between two caps, up to 2
    Disc last_;
    Leg leg_;  ///< to `last_`; its triangles wait for the next
    Vec2 leg_start_ = Vec2::Zero();
    Rung rung_;  ///< at its start
    float along_ = 0;

    bool waits_ = false;
    Disc waiting_;  ///< it is dropped if the leg to the next covers it
    float dropped_error_ = 0;
    bool swallows_ = false;
    Disc swallowed_;  ///< the latest that lay inside `last_`

    int runs_ = 0;
    bool folds_ = false;
    std::array<float, 2> headings_{};
    float least_heading_ = 0;
    float most_heading_ = 0;
    float turned_ = 0;
};

}  // namespace toile::sketch
