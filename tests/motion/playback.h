#pragma once

#include "toile/motion/clip.h"
#include "toile/skin/figure.h"

namespace toile::testing {

enum class Build { average, short_and_slight, tall_and_heavy };

/// Solved once.
[[nodiscard]] const Figure& human(Build build = Build::average, int hanim_level = 3);

/// A clip's joints in the world at each frame.
class Playback {
public:
    explicit Playback(Clip played);

    Clip clip;

    [[nodiscard]] int last() const { return clip.frame_count - 1; }
    [[nodiscard]] Vec3 place(const std::string& joint, int frame) const { return at(joint, frame).translation(); }
    [[nodiscard]] Quat rotation(const std::string& joint, int frame) const { return Quat(at(joint, frame).linear()); }
    [[nodiscard]] Vec3 direction(const std::string& from, const std::string& to, int frame) const {
        return (place(to, frame) - place(from, frame)).normalized();
    }
    [[nodiscard]] Quat local_rotation(const std::string& joint, int frame) const;

private:
    [[nodiscard]] const Affine& at(const std::string& joint, int frame) const {
        return frames_[frame][clip.skeleton->joint(joint)];
    }

    std::vector<std::vector<Affine>> frames_;
};

[[nodiscard]] float degrees_between(const Vec3& a, const Vec3& b);
[[nodiscard]] float leg_length(const Figure& figure);
[[nodiscard]] std::vector<Vec3> posed_skin(const Figure& figure, const Clip& clip, int frame);

/// What the skin of the feet does over a clip, in metres.
struct FloorRecord {
    float deepest = 0;         ///< below the floor
    float usual_gap = 0;       ///< from the floor to the lower foot, at the first quartile
    float greatest_gap = 0;    ///< the same, at its greatest
    float usual_slide = 0;     ///< a second, of the stillest point that touches the floor, at the median
    float greatest_slide = 0;  ///< the same, at its greatest
};

[[nodiscard]] FloorRecord watch_feet(const Figure& figure, const Clip& clip);

/// How many vertices of the forearms and hands lie more than `depth` inside the trunk or the thighs.
[[nodiscard]] int arm_vertices_in_body(const Figure& figure, const Clip& clip, int frame, float depth);

}  // namespace toile::testing
