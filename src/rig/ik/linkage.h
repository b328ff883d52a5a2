#pragma once

#include <array>
#include <span>

#include "toile/rig/body_plan.h"

// The solver works in doubles, with the hips at the origin and lengths over the figure's size.
namespace toile::ik {

using Vec3d = Eigen::Vector3d;
using Mat3d = Eigen::Matrix3d;
using Vec6d = Eigen::Matrix<double, 6, 1>;
using Mat6d = Eigen::Matrix<double, 6, 6>;

/// One angle or slide, on a spring and between two stops.
struct Freedom {
    double value = 0;
    double start = 0;  ///< in the given pose
    double preferred = 0;
    double lower = 0;
    double upper = 0;
    double stiffness = 0;  ///< 0 while it is held
    Vec6d motion;          ///< the spin, and the velocity of the origin, that a unit of it gives

    // What `Linkage::step` works with.
    double reaction = 0;  ///< the force against a stop
    Vec6d coupling;
    double inertia = 0;
    double push = 0;
    double change = 0;
};

/// A joint. Its rotation is `before`, a swing, a twist and `after`, with the angles of JointLimits.
struct Link {
    int joint = 0;
    int parent = -1;
    Vec3d offset;
    Mat3d before;
    Mat3d after;  ///< with the scale
    Quat before_turn;
    Quat after_turn;
    int twist = 1;                    ///< which of the angles that is
    int bend = 0;                     ///< the one by which it mostly bends
    double bend_sign = 1;             ///< and which way
    std::array<Freedom, 6> freedoms;  ///< three angles, and for the hips three slides along the figure's axes
    std::size_t count = 3;
    const JointLimits* limits = nullptr;

    Mat3d axes;
    Vec3d origin;
    bool moves = false;

    // What `Linkage::step` works with.
    Mat6d inertia;
    Vec6d force;
    Vec6d change;
    double damping = 0;

    [[nodiscard]] std::span<Freedom> used() { return std::span(freedoms).first(count); }
    [[nodiscard]] Vec3d at(const Vec3d& local) const { return origin + axes * local; }
    /// The axes without their scale or mirroring.
    [[nodiscard]] Mat3d rotation() const;
    [[nodiscard]] Vec3d bend_axis() const { return bend_sign * freedoms[bend].motion.head<3>().normalized(); }
};

/// Springs on one link, as they are now.
struct Pull {
    int link = 0;
    Vec3d point = Vec3d::Zero();
    Vec3d force = Vec3d::Zero();
    Mat3d stiffness = Mat3d::Zero();
    Vec3d torque = Vec3d::Zero();
    Mat3d turn_stiffness = Mat3d::Zero();
};

/// The joints of a skeleton that a solve needs, as a mechanism that springs pull towards its balance.
class Linkage {
public:
    std::vector<Link> links;  ///< parents first

    /// Of `joints` and all above them. A joint without limits counts its angles from `pose`, and has no stops yet.
    Linkage(const Skeleton& skeleton, const BodyPlan& plan, const Pose& pose, std::span<const int> joints);

    [[nodiscard]] int link_of(int joint) const { return link_of_[joint]; }
    [[nodiscard]] Vec3d from_figure(const Vec3& point) const { return (point.cast<double>() - centre_) / size_; }
    [[nodiscard]] Vec3 to_figure(const Vec3d& point) const { return (point * size_ + centre_).cast<float>(); }
    [[nodiscard]] bool hangs_from(int link, int ancestor) const;

    /// Holds every freedom where it is, and makes that its preferred value.
    void hold_all();
    /// Sets the frames of all links from their freedoms.
    void place();
    /// Call it after freeing some, and before the first step.
    void begin(double greatest_load);
    /// One step of Newton's method within the stops; returns the greatest change. Every step after a `begin` takes the
    /// same pulls in the same order. The step is continuous in the pulls, and takes time in proportion to the links.
    double step(std::span<const Pull> pulls);

    /// Sets the joints that have moved.
    void write(Pose& pose) const;

private:
    void place(Link& link);
    void gather(std::span<const Pull> pulls);
    void eliminate();
    void substitute();

    std::vector<int> link_of_;
    Vec3d centre_;
    double size_ = 1;
    Mat3 slide_to_parent_ = Mat3::Identity();
    std::vector<std::array<double, 2>> loads_;  ///< the force and the torque that each pull is left with
    double greatest_load_ = 0;
};

}  // namespace toile::ik
