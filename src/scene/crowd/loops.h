#pragma once

#include <memory>
#include <span>
#include <vector>

#include "layout.h"
#include "toile/core/gaussian.h"
#include "toile/motion/clip.h"
#include "toile/skin/crowd.h"

namespace toile::crowds {

/// One member's share of a Crowd. Its indices count from its own first turn and root.
struct Performance {
    MemberLoop loop;
    std::vector<MemberJoint> joints;
    std::vector<PackedTurn> turns;
    std::vector<Vec3> roots;
};

/// What the members of a crowd can do. Captures that travel go to those who walk, and the others to those who stand.
class Repertoire {
public:
    /// Cuts a loop from each clip, as `figure` plays it. Throws Error if the crowd's loops would pass `max_frames`.
    Repertoire(const CrowdPart& part, const Figure& figure, const Progress& progress);

    /// Fits a loop to one member, and puts it at its post.
    [[nodiscard]] Performance perform(const Figure& figure, const Post& post, Random& random) const;

    static constexpr int max_frames = 600'000;

private:
    [[nodiscard]] Clip choose(const Figure& figure, const Post& post, Random& random) const;

    std::vector<Clip> travelling_;
    std::vector<Clip> staying_;
    double seconds_ = 0;
};

}  // namespace toile::crowds
