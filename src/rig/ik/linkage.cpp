#include "ik/linkage.h"

#include <utility>

#include "toile/rig/joint_angles.h"

namespace toile::ik {
namespace {

/// Past half a turn, a swing would be read back as one the other way round.
constexpr double widest_swing = radians(176);
constexpr double longest_step = 0.5;
/// A freedom at its stop still counts as having this much room, which keeps its brake finite.
constexpr double least_room = 5e-5;

Mat3d cross_matrix(const Vec3d& v) {
    Mat3d matrix;
    matrix << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0;
    return matrix;
}

/// How far a freedom can still go, up or down.
double room_of(const Link& link, int index, double direction) {
    const Freedom& freedom = link.freedoms[index];
    double room = direction > 0 ? freedom.upper - freedom.value : freedom.value - freedom.lower;
    if (index < 3 && index != link.twist) {
        const double other = link.freedoms[3 - index - link.twist].value;
        if (std::abs(other) + std::abs(freedom.value) + room > widest_swing) {
            const double widest = std::sqrt(std::max(widest_swing * widest_swing - other * other, 0.0));
            room = std::min(room, widest - (direction > 0 ? freedom.value : -freedom.value));
        }
    }
    return std::max(room, 0.0);
}

/// Stiffness that lets a force against a stop use up the room that is left, and no more (Coleman and Li 1996).
double brake_of(const Link& link, int index) {
    const double reaction = link.freedoms[index].reaction;
    return reaction == 0 ? 0 : std::abs(reaction) / (room_of(link, index, reaction) + least_room);
}

/// For a joint without limits, in its own frame: Y runs along its bone, and a turn about X bends it.
Quat natural_axes(const Skeleton& skeleton, const BodyPlan& plan, const std::vector<Affine>& frames, int joint,
                  int child) {
    const float handedness = std::copysign(1.0F, plan.rest[joint].linear().determinant());
    Vec3 along = plan.rest[child < 0 ? joint : child].translation() - plan.rest[joint].translation();
    if (const int parent = skeleton.joints[joint].parent; along.norm() < 1e-4F * plan.size && parent >= 0) {
        along = plan.rest[joint].translation() - plan.rest[parent].translation();
    }
    const bool is_level = joint == plan.hips || joint == plan.head || along.norm() < 1e-4F * plan.size;
    along = is_level ? Vec3::UnitY() : along.normalized();
    Vec3 hinge = plan.in_joint(joint, std::abs(along.dot(plan.left())) < 0.9F ? plan.left() : plan.forward);
    for (const PlannedLimb& limb : plan.limbs) {
        if (limb.middle == joint) {
            // Capture may bend it about another axis than its rest suggests.
            const Vec3 upper = (frames[joint].translation() - frames[limb.upper].translation()).normalized();
            const Vec3 lower = (frames[limb.end].translation() - frames[joint].translation()).normalized();
            const Vec3 bent = frames[joint].linear().colwise().normalized().transpose() * upper.cross(lower);
            hinge = plan.in_joint(joint, limb.hinge);
            hinge = smoothstep(0.1F, 0.4F, bent.norm()) * bent + std::max(0.25F - bent.norm() / 2, 0.01F) * hinge;
        }
    }
    return turn_between(Vec3::UnitY(), Vec3::UnitX(), plan.in_joint(joint, along), handedness * hinge);
}

void take_limits(const Joint& joint, const Quat& rotation, Link& link) {
    const JointLimits& limits = *joint.limits;
    const Vec3 angles = joint_angles(joint, rotation);
    link.limits = &limits;
    link.before_turn = joint.rest.rotation;
    link.after_turn = Quat::Identity();
    limits.axis.cwiseAbs().maxCoeff(&link.twist);
    Vec3 widths = limits.upper - limits.lower;
    widths[link.twist] = -1;
    widths.maxCoeff(&link.bend);
    link.bend_sign = limits.upper[link.bend] + limits.lower[link.bend] < 0 ? -1 : 1;
    for (int k = 0; k < 3; ++k) {
        Freedom& freedom = link.freedoms[k];
        freedom.value = freedom.start = angles[k];
        freedom.lower = std::min(limits.lower[k], angles[k]);
        freedom.upper = std::max(limits.upper[k], angles[k]);
    }
}

}  // namespace

Mat3d Link::rotation() const {
    Mat3d unit;
    unit.col(0) = axes.col(0).normalized();
    unit.col(2) = axes.col(0).cross(axes.col(1)).normalized();
    unit.col(1) = unit.col(2).cross(unit.col(0));
    return unit;
}

Linkage::Linkage(const Skeleton& skeleton, const BodyPlan& plan, const Pose& pose, std::span<const int> joints)
    : link_of_(pose.size(), -1), size_(plan.size) {
    const std::vector<Affine> frames = joint_frames(skeleton, pose);
    centre_ = frames[plan.hips].translation().cast<double>();
    std::vector<bool> needed(pose.size());
    std::vector<int> children(pose.size(), -1);
    for (int joint : joints) {
        for (; joint >= 0 && !needed[joint]; joint = skeleton.joints[joint].parent) {
            needed[joint] = true;
        }
    }
    for (auto j = static_cast<int>(pose.size()) - 1; j >= 0; --j) {
        if (const Joint& joint = skeleton.joints[j]; joint.parent >= 0 && !joint.drive) {
            const int other = children[joint.parent];
            const auto length = [&](int child) { return skeleton.joints[child].rest.translation.norm(); };
            children[joint.parent] = other < 0 || length(j) >= length(other) ? j : other;
        }
    }
    links.reserve(std::ranges::count(needed, true));
    for (int j = 0; j < std::ssize(pose); ++j) {
        if (!needed[j]) {
            continue;
        }
        const Joint& joint = skeleton.joints[j];
        link_of_[j] = static_cast<int>(links.size());
        Link& link = links.emplace_back();
        link.joint = j;
        link.parent = joint.parent < 0 ? -1 : link_of_[joint.parent];
        link.offset = pose[j].translation.cast<double>();
        if (joint.limits) {
            take_limits(joint, pose[j].rotation, link);
        } else {
            const Quat axes = natural_axes(skeleton, plan, frames, j, j == plan.chest ? -1 : children[j]);
            link.before_turn = pose[j].rotation * axes;
            link.after_turn = axes.conjugate();
        }
        link.before = link.before_turn.cast<double>().normalized().toRotationMatrix();
        link.after =
            link.after_turn.cast<double>().normalized().toRotationMatrix() * pose[j].scale.cast<double>().asDiagonal();
        if (j == plan.hips) {
            link.count = link.freedoms.size();
            slide_to_parent_ = joint.parent < 0 ? Mat3::Identity() : Mat3(frames[joint.parent].linear().inverse());
        }
    }
    place();
}

bool Linkage::hangs_from(int link, int ancestor) const {
    while (link > ancestor) {
        link = links[link].parent;
    }
    return link >= 0 && link == ancestor;
}

void Linkage::hold_all() {
    for (Link& link : links) {
        for (Freedom& freedom : link.used()) {
            freedom.preferred = freedom.value;
            freedom.stiffness = 0;
        }
    }
}

void Linkage::place(Link& link) {
    const Mat3d above = link.parent < 0 ? Mat3d(Mat3d::Identity() / size_) : links[link.parent].axes;
    link.origin = (link.parent < 0 ? Vec3d(-centre_ / size_) : links[link.parent].origin) + above * link.offset;
    for (std::size_t k = 3; k < link.count; ++k) {
        const auto axis = static_cast<Eigen::Index>(k - 3);
        link.origin[axis] += link.freedoms[k].value;
        link.freedoms[k].motion = Vec6d::Unit(3 + axis);
    }
    Vec3d swing(link.freedoms[0].value, link.freedoms[1].value, link.freedoms[2].value);
    const double twist = std::exchange(swing[link.twist], 0);
    const double angle = std::max(swing.norm(), 1e-4);
    const double sine = std::sin(angle) / angle;
    const double versine = (1 - std::cos(angle)) / (angle * angle);
    const Mat3d once = cross_matrix(swing);
    const Mat3d twice = once * once;
    const Mat3d outer = above * link.before;
    Mat3d turned = outer * (Mat3d::Identity() + sine * once + versine * twice);
    // The derivative of the exponential map gives the axis that each angle turns about.
    Mat3d spins = outer * (Mat3d::Identity() + versine * once + (1 - sine) / (angle * angle) * twice);
    spins.col(link.twist) = turned.col(link.twist);
    spins *= std::copysign(1 / std::max(outer.col(0).norm(), 1e-30), outer.determinant());
    const Vec3d first = turned.col((link.twist + 1) % 3);
    const Vec3d second = turned.col((link.twist + 2) % 3);
    turned.col((link.twist + 1) % 3) = std::cos(twist) * first + std::sin(twist) * second;
    turned.col((link.twist + 2) % 3) = std::cos(twist) * second - std::sin(twist) * first;
    link.axes = turned * link.after;
    for (int k = 0; k < 3; ++k) {
        link.freedoms[k].motion << spins.col(k), link.origin.cross(spins.col(k));
    }
}

void Linkage::place() {
    for (Link& link : links) {
        place(link);
    }
}

void Linkage::begin(double greatest_load) {
    greatest_load_ = greatest_load;
    loads_.clear();
    for (Link& link : links) {
        link.moves = link.parent >= 0 && links[link.parent].moves;
        link.change.setZero();
        for (Freedom& freedom : link.used()) {
            link.moves = link.moves || freedom.stiffness > 0;
            const double allowed = std::clamp(freedom.preferred, freedom.lower, freedom.upper);
            freedom.reaction = freedom.stiffness * (freedom.preferred - allowed);
        }
    }
}

void Linkage::gather(std::span<const Pull> pulls) {
    for (Link& link : links) {
        if (link.moves) {
            link.inertia.setZero();
            link.force.setZero();
            link.damping = 0;
        }
    }
    for (std::size_t p = 0; p < pulls.size(); ++p) {
        const Pull& pull = pulls[p];
        Link& pulled = links[pull.link];
        const Mat3d arm = cross_matrix(pull.point);
        const Mat3d coupled = arm * pull.stiffness;
        if (pulled.moves) {
            pulled.inertia.topLeftCorner<3, 3>() += pull.turn_stiffness - coupled * arm;
            pulled.inertia.topRightCorner<3, 3>() += coupled;
            pulled.inertia.bottomLeftCorner<3, 3>() += coupled.transpose();
            pulled.inertia.bottomRightCorner<3, 3>() += pull.stiffness;
            pulled.force.head<3>() += pull.torque + pull.point.cross(pull.force);
            pulled.force.tail<3>() += pull.force;
        }
        // A chain under tension resists bending. Without that term, steps overshoot where a target is out of reach.
        const auto [force, torque] = loads_[p];
        Vec3d below = pull.point;
        for (int l = pull.link; l >= 0 && links[l].moves; l = links[l].parent) {
            Link& link = links[l];
            link.inertia.topLeftCorner<3, 3>().diagonal().array() += force * (below - link.origin).norm();
            link.damping += 0.3 * (torque + force * (pull.point - link.origin).norm());
            below = link.origin;
        }
    }
}

/// The system has the form of a tree of rigid bodies, so the articulated-body algorithm solves it (Featherstone 1983).
void Linkage::eliminate() {
    for (auto l = std::ssize(links) - 1; l >= 0; --l) {
        Link& link = links[l];
        if (!link.moves) {
            continue;
        }
        for (int k = 0; k < static_cast<int>(link.count); ++k) {
            Freedom& freedom = link.freedoms[k];
            if (freedom.stiffness > 0) {
                freedom.coupling.noalias() = link.inertia * freedom.motion;
                freedom.inertia =
                    freedom.motion.dot(freedom.coupling) + freedom.stiffness + link.damping + brake_of(link, k);
                freedom.push = freedom.motion.dot(link.force) + freedom.stiffness * (freedom.preferred - freedom.value);
                const Vec6d share = freedom.coupling / freedom.inertia;
                link.inertia.noalias() -= share * freedom.coupling.transpose();
                link.force -= share * freedom.push;
            }
        }
        if (link.parent >= 0 && links[link.parent].moves) {
            links[link.parent].inertia += link.inertia;
            links[link.parent].force += link.force;
        }
    }
}

void Linkage::substitute() {
    for (Link& link : links) {
        if (!link.moves) {
            continue;
        }
        link.change = link.parent < 0 ? Vec6d::Zero() : links[link.parent].change;
        for (auto k = static_cast<int>(link.count) - 1; k >= 0; --k) {
            Freedom& freedom = link.freedoms[k];
            if (freedom.stiffness > 0) {
                const double wanted = (freedom.push - freedom.coupling.dot(link.change)) / freedom.inertia;
                const double room = room_of(link, k, wanted);
                const double own = freedom.stiffness + link.damping;
                const double unmet = (own + brake_of(link, k)) * std::abs(wanted) - own * room;
                freedom.reaction = std::copysign(std::max(unmet, 0.0), wanted);
                freedom.change = std::clamp(wanted, -room, room);
                link.change += freedom.change * freedom.motion;
            }
        }
    }
}

double Linkage::step(std::span<const Pull> pulls) {
    loads_.resize(pulls.size());
    // The first pass finds the stops that are met and the loads, and the second takes them into account.
    for (int pass = 0; pass < 2; ++pass) {
        gather(pulls);
        eliminate();
        substitute();
        for (std::size_t p = 0; p < pulls.size(); ++p) {
            const Pull& pull = pulls[p];
            const Vec3d spin = links[pull.link].change.head<3>();
            const Vec3d shift = links[pull.link].change.tail<3>() + spin.cross(pull.point);
            const std::array left{(pull.force - pull.stiffness * shift).norm(),
                                  (pull.torque - pull.turn_stiffness * spin).norm()};
            for (std::size_t k = 0; k < left.size(); ++k) {
                loads_[p][k] = std::max(std::min(left[k], greatest_load_), 0.6 * loads_[p][k]);
            }
        }
    }
    double greatest = 0;
    for (Link& link : links) {
        for (const Freedom& freedom : link.used()) {
            greatest = std::max(greatest, freedom.stiffness > 0 ? std::abs(freedom.change) : 0);
        }
    }
    const double share = longest_step / std::max(greatest, longest_step);
    for (Link& link : links) {
        if (link.moves) {
            for (Freedom& freedom : link.used()) {
                freedom.value += freedom.stiffness > 0 ? share * freedom.change : 0;
            }
            double& first = link.freedoms[(link.twist + 1) % 3].value;
            double& second = link.freedoms[(link.twist + 2) % 3].value;
            if (const double over = std::sqrt(first * first + second * second) / radians(179); over > 1) {
                first /= over;
                second /= over;
            }
            place(link);
        }
    }
    return greatest;
}

void Linkage::write(Pose& pose) const {
    for (const Link& link : links) {
        Eigen::Matrix<float, 6, 1> values;
        bool turned = false;
        for (int k = 0; k < 6; ++k) {
            values[k] = static_cast<float>(link.freedoms[k].value);
            turned = turned || (k < 3 && std::abs(link.freedoms[k].value - link.freedoms[k].start) > 1e-7);
        }
        if (turned) {
            const float twist = std::exchange(values[link.twist], 0);
            pose[link.joint].rotation = (link.before_turn * from_rotation_vector(values.head<3>()) *
                                         turn(twist, Vec3::Unit(link.twist)) * link.after_turn)
                                            .normalized();
        }
        pose[link.joint].translation += slide_to_parent_ * values.tail<3>() * static_cast<float>(size_);
    }
}

}  // namespace toile::ik
