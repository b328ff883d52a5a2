#pragma once

#include "ik/chains.h"
#include "ik/postures.h"

namespace toile::ik {

/// A goal or a pin, in the terms of a linkage.
struct Task {
    int link = 0;
    Vec3d offset = Vec3d::Zero();
    Chain chain;  ///< of links
    bool pinned = false;
    std::optional<Vec3d> position;
    std::optional<Vec3d> pole;
    std::optional<Mat3d> orientation;  ///< as `Link::rotation` gives it
    std::optional<Vec3d> aim;
    Vec3d axis = Vec3d::UnitZ();
    bool stretches = false;  ///< the position is to be found on the way from the shoulder

    /// Whether it is a foot that stays where it is.
    [[nodiscard]] bool is_planted() const { return pinned && chain.limb != nullptr && chain.limb->stands; }
};

/// Brings a linkage to meet its tasks, in three stages. Each takes a fixed count of continuous steps from where the
/// one before ended, so the whole is continuous too.
class Solver {
public:
    /// `start` is a copy of the linkage's links.
    Solver(const BodyPlan& plan, Linkage& linkage, std::span<const Link> start, std::span<const Temper> tempers,
           std::vector<Task> tasks, bool balances);

    /// The trunk brings the targets within easy reach of the limbs, which wait.
    void lean();
    /// The trunk waits, and each branch is bent to its target's distance and led round to it.
    void lead_branches();
    /// Everything closes what gap is left, with the least change.
    void meet();

    /// The way in which a branch bulges from the line between its ends, as a unit vector.
    [[nodiscard]] Vec3d bulge(const Task& task) const;

private:
    struct Route;

    void free(int link, double scale, bool slides = false);
    [[nodiscard]] Link& link_at(int joint) const { return links_[linkage_.link_of(joint)]; }
    /// A direction of the figure at rest, as a link carries it; the link may be -1.
    [[nodiscard]] Vec3d carried(std::span<const Link> links, int link, const Vec3& direction) const;
    /// The link and the point on it that a branch must bring somewhere, and where: a wrist, for a hand that is turned.
    struct Lead {
        int link = 0;
        Vec3d offset;
        Vec3d target;
    };
    [[nodiscard]] Lead lead_of(const Task& task) const;
    [[nodiscard]] double full_length(const Task& task, const Lead& lead) const;

    [[nodiscard]] Vec3d balance_shift() const;
    [[nodiscard]] Pull balance(const Vec3d& place, double stiffness) const;
    [[nodiscard]] Pull comfort(const Task& task, const Lead& lead) const;
    [[nodiscard]] Pull gaze(const Task& task, double torque) const;
    void add_turns(const Task& task, double share, std::vector<Pull>& pulls) const;

    [[nodiscard]] Route route_of(Task& task);
    void avoid_forks(Route& route, double extension, double share);
    [[nodiscard]] LimbShape shape_of(const Route& route) const;
    [[nodiscard]] Vec3d take_posture(Route& route, const Vec3d& way, double length, double share);
    void bend_hinge(const Task& task, Route& route, double distance);
    [[nodiscard]] Vec3d curl_axis(const Task& task) const;
    void curl(const Task& task, const Route& route, const Vec3d& direction, double distance);
    [[nodiscard]] Pull swivel(const Route& route, double share) const;
    [[nodiscard]] std::vector<int> free_idle_parts();
    [[nodiscard]] int free_toe(const Task& task);

    const BodyPlan& plan_;
    Linkage& linkage_;
    std::vector<Link>& links_;
    std::span<const Link> start_;
    std::span<const Temper> tempers_;
    std::vector<Task> tasks_;
    int hips_ = -1;
    int waist_ = -1;  ///< the link nearest to the centre of mass; -1 if the weight need not stay over the feet
    Vec3d stance_ = Vec3d::Zero();  ///< from one planted foot to the other
    bool whole_ = false;
    bool hips_are_led_ = false;
};

/// `vector` without its part along a unit `axis`.
inline Vec3d across(const Vec3d& vector, const Vec3d& axis) {
    return vector - axis * axis.dot(vector);
}

inline double smooth(double from, double to, double x) {
    const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// A bound on a branch's span, eased while the `way` to its target is still near to the span that it had at first.
inline double at_least_first(double bound, const Vec3d& first, const Vec3d& way) {
    return bound + std::max(first.norm() - bound, 0.0) * smooth(0.15, 0, (way - first).norm());
}

/// A direction on the map that is centred on a unit `centre`: the way to it, times the angle.
[[nodiscard]] Vec3d to_map(const Vec3d& centre, const Vec3d& direction);
[[nodiscard]] Vec3d from_map(const Vec3d& centre, const Vec3d& place);

/// The turn from one rotation to another as a vector. It fades out near half a turn, where it would change sides.
[[nodiscard]] Vec3d turn_to(const Mat3d& from, const Mat3d& to);

/// A spring whose force levels off once it is stretched by `give`.
[[nodiscard]] Pull pull_to(int link, const Vec3d& point, const Vec3d& target, double force, double give);
[[nodiscard]] Pull turn_by(int link, const Vec3d& turn, double torque, double give);

}  // namespace toile::ik
