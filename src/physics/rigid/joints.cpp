#include "rigid/joints.h"

namespace toile::physics {
namespace {

/// The natural frequencies of the drives at full strength, in radians a second. They are critically damped.
constexpr double joint_frequency = 36;
constexpr double root_frequency = 20;
/// A limp joint still loses this share of its speed a second, and holds this share of its limb's weight.
constexpr double slack_damping = 3;
constexpr double slack_hold = 0.05;
/// A gap in a joint or a broken limit closes by this share a second, but no faster than the speeds below.
constexpr double closing_rate = 200;
constexpr double fastest_closing = 2;
constexpr double fastest_turning = 6;
constexpr double narrowing_speed = 2;
/// A limb that points straight back along its axis has no twist, so it is kept short of that.
constexpr double widest_swing = 2.7;

/// Most of the range of strength is given to figures that visibly yield.
double firmness(double strength) {
    return strength * (1 + std::pow(strength, 6)) / 2;
}

btVector3 unit(int axis) {
    btVector3 vector = no_vector;
    vector[axis] = 1;
    return vector;
}

/// `joint_angles` in double precision, with the size of the swing last.
std::array<double, 4> angles_of(const btQuaternion& turned, const btVector3& axis) {
    const double along = btVector3(turned.x(), turned.y(), turned.z()).dot(axis);
    const double twist = 2 * std::atan2(turned.w() < 0 ? -along : along, std::abs(turned.w()));
    const btVector3 swing = rotation_vector_of(turned * btQuaternion(axis, -twist));
    const btVector3 angles = swing + axis * twist;
    return {angles.x(), angles.y(), angles.z(), swing.length()};
}

/// The least speed at which a gap may grow: it may close within the step, and is eased open if it is negative.
double opening_speed(double gap, double step, double fastest) {
    return gap > 0 ? -gap / step : std::min(-gap * closing_rate, fastest);
}

void add_limits(const JointLimits& limits, const btTransform& socket, const btQuaternion& turned, double step,
                std::vector<Coupling::Row>& rows) {
    constexpr double nudge = 1e-6;
    constexpr double near = 0.15;
    const btVector3 axis = to_bullet(limits.axis);
    const auto angles = angles_of(turned, axis);
    std::optional<std::array<std::array<double, 4>, 3>> nudged;
    const auto bound = [&](int angle, double limit, double sign) {
        const double gap = sign * (angles.at(angle) - limit);
        if (gap > near) {
            return;
        }
        if (!nudged) {
            const auto about = [&](int n) { return angles_of(btQuaternion(unit(n), nudge) * turned, axis); };
            nudged = {about(0), about(1), about(2)};
        }
        btVector3 gradient = no_vector;
        for (int n = 0; n < 3; ++n) {
            gradient[n] = sign * (nudged->at(n).at(angle) - angles.at(angle)) / nudge;
        }
        if (const double size = gradient.length(); size > 1e-6) {
            rows.push_back({.about = socket.getBasis() * gradient / size,
                            .speed = opening_speed(gap / size, step, fastest_turning),
                            .least = 0});
        }
    };
    for (int angle = 0; angle < 3; ++angle) {
        bound(angle, limits.lower[angle], 1);
        bound(angle, limits.upper[angle], -1);
    }
    bound(3, widest_swing, -1);
}

/// A spring and a damper, as a motor that gives their force but never passes the speed at which they balance. It is
/// thus stable however light the link.
struct Motor {
    double frequency = 0;
    double inertia = 0;
    double damping = 0;  ///< beyond the spring's own, for each unit of inertia
    double hold = 0;     ///< dry friction

    [[nodiscard]] Coupling::Row row(double error, double wanted_speed, double speed, double step) const {
        const double total = 2 * frequency + damping;
        const double balance = frequency * (frequency * error + 2 * wanted_speed) / total;
        const double impulse = (inertia * total * std::abs(balance - speed) + hold) * step;
        return {.speed = balance, .least = -impulse, .most = impulse};
    }

    void add_rows(btVector3 Coupling::Row::* direction, const btMatrix3x3& axes, const btVector3& error,
                  const btVector3& wanted, const btVector3& speed, double step, Coupling& coupling) const {
        for (int n = 0; n < 3; ++n) {
            const btVector3 axis = axes.getColumn(n);
            coupling.rows.push_back(row(error.dot(axis), wanted.dot(axis), speed.dot(axis), step));
            coupling.rows.back().*direction = axis;
        }
    }
};

/// The nearest points of two segments (Ericson 2005, 5.1.9).
std::pair<btVector3, btVector3> nearest_points(const btVector3& a, const btVector3& a_end, const btVector3& b,
                                               const btVector3& b_end) {
    const btVector3 u = a_end - a;
    const btVector3 v = b_end - b;
    const btVector3 apart = a - b;
    const auto share = [](double part, double whole) { return whole > 1e-14 ? std::clamp(part / whole, 0.0, 1.0) : 0; };
    const double first = share(u.dot(v) * v.dot(apart) - v.length2() * u.dot(apart), u.cross(v).length2());
    const btVector3 on_b = b + v * share(v.dot(apart + u * first), v.length2());
    return {a + u * share(u.dot(on_b - a), u.length2()), on_b};
}

}  // namespace

Joints::Joints(std::span<const Link> links, std::vector<Lump*> lumps, btRigidBody& ground, Arena& arena)
    : links_(links), lumps_(std::move(lumps)), hinges_(links.size()) {
    const std::vector<Capsule> placed = capsules();
    for (std::size_t b = 0; b < links.size(); ++b) {
        btRigidBody& body = *lumps_[b]->body;
        hinges_[b].limits = links[b].limits;
        hinges_[b].coupling = std::make_unique<Coupling>(b == 0 ? ground : *lumps_[links[b].parent]->body, body);
        arena.add(*hinges_[b].coupling);
        const btVector3 own = body.getLocalInertia();
        for (int above = static_cast<int>(b); above >= 0; above = links[above].parent) {
            const btVector3 arm = body.getCenterOfMassPosition() - lumps_[above]->world_from_link().getOrigin();
            hinges_[above].mass += body.getMass();
            hinges_[above].inertia += body.getMass() * arm.length2() + own[own.maxAxis()];
        }
        for (std::size_t a = 0; a < b; ++a) {
            const auto [on_a, on_b] = nearest_points(placed[a].from, placed[a].to, placed[b].from, placed[b].to);
            const double full = placed[a].radius + placed[b].radius;
            // Links near one joint overlap as they stand, and need some play beyond that.
            const double clearance = std::min(full, 0.8 * on_a.distance(on_b));
            if (static_cast<int>(a) != links[b].parent && clearance > 0.4 * full) {
                pairs_.push_back({a, b, clearance, std::make_unique<Coupling>(*lumps_[a]->body, body)});
                arena.add(*pairs_.back().coupling);
            }
        }
    }
}

void Joints::aim(const Cue& from, const Cue& to, double seconds) {
    strength_ = from.feel.strength;
    const auto target = [&](const Cue& cue, std::size_t link) {
        const btTransform placed = to_bullet(cue.links[link]);
        return link == 0
                   ? placed * lumps_[0]->shape.link_from_body
                   : (to_bullet(cue.links[links_[link].parent]) * to_bullet(cue.sockets[link])).inverse() * placed;
    };
    for (std::size_t link = 0; link < hinges_.size(); ++link) {
        Hinge& hinge = hinges_[link];
        const bool is_first = !hinge.coupling->isEnabled() || hinge.coupling->rows.empty();
        hinge.socket = Passage(to_bullet(from.sockets[link]), to_bullet(to.sockets[link]), seconds);
        hinge.target = Passage(target(from, link), target(to, link), seconds);
        // Limits give way to an animation that passes them, lest they throw the limb, and then close in again.
        const Vec3 closing = Vec3::Constant(static_cast<float>(narrowing_speed * seconds));
        hinge.limits.lower = links_[link].limits.lower.cwiseMin(hinge.limits.lower + closing);
        hinge.limits.upper = links_[link].limits.upper.cwiseMax(hinge.limits.upper - closing);
        if (is_first || strength_ > 0) {
            const auto angles = angles_of(hinge.target.from.getRotation(), to_bullet(hinge.limits.axis));
            const Vec3 asked = from_bullet(btVector3(angles[0], angles[1], angles[2]));
            hinge.limits.lower = hinge.limits.lower.cwiseMin(asked);
            hinge.limits.upper = hinge.limits.upper.cwiseMax(asked);
        }
    }
}

void Joints::prepare(double elapsed, double step) {
    hold_root(elapsed, step);
    for (std::size_t link = 1; link < hinges_.size(); ++link) {
        hold_joint(link, elapsed, step);
    }
    keep_apart(step);
}

void Joints::let_go() {
    for (const Hinge& hinge : hinges_) {
        hinge.coupling->setEnabled(false);
    }
    for (const Pair& pair : pairs_) {
        pair.coupling->setEnabled(false);
    }
}

std::vector<Joints::Capsule> Joints::capsules() const {
    std::vector<Capsule> found;
    found.reserve(lumps_.size());
    for (const Lump* lump : lumps_) {
        const btVector3& half = lump->shape.half_size;
        const int longest = half.maxAxis();
        const double radius = 0.45 * (half.x() + half.y() + half.z() - half[longest]);
        const btVector3 reach = unit(longest) * (half[longest] - radius);
        const btTransform& frame = lump->body->getWorldTransform();
        found.push_back({frame * (lump->shape.middle - reach), frame * (lump->shape.middle + reach), radius});
    }
    return found;
}

/// Torques at the joints alone cannot keep a figure's balance, so the hips are drawn to their cue as well.
void Joints::hold_root(double elapsed, double step) {
    const Hinge& root = hinges_.front();
    Coupling& coupling = *root.coupling;
    coupling.rows.clear();
    if (strength_ > 0) {
        const btRigidBody& body = *lumps_.front()->body;
        const btTransform wanted = root.target.after(elapsed);
        const Passage error(body.getWorldTransform(), wanted, 1);
        Motor{firmness(strength_) * root_frequency, root.mass}.add_rows(&Coupling::Row::along, wanted.getBasis(),
                                                                        error.velocity, root.target.velocity,
                                                                        body.getLinearVelocity(), step, coupling);
        Motor{firmness(strength_) * joint_frequency, root.inertia}.add_rows(&Coupling::Row::about, wanted.getBasis(),
                                                                            error.spin, root.target.spin,
                                                                            body.getAngularVelocity(), step, coupling);
    }
}

void Joints::hold_joint(std::size_t link, double elapsed, double step) {
    const Hinge& hinge = hinges_[link];
    const Lump& parent = *lumps_[links_[link].parent];
    const Lump& child = *lumps_[link];
    const btTransform above = parent.world_from_link();
    const btTransform socket = above * hinge.socket.after(elapsed);
    const btTransform own = child.world_from_link();
    Coupling& coupling = *hinge.coupling;
    coupling.rows.clear();

    const btQuaternion wanted = socket.getRotation() * hinge.target.after(elapsed).getRotation();
    // A foot or a hand is held more firmly than its own inertia asks.
    const double firm = std::max(hinge.inertia, hinge.mass * hinges_.front().inertia / hinges_.front().mass / 2);
    const Motor muscle{firmness(strength_) * joint_frequency, firm,
                       slack_damping * (1 - strength_) * hinge.inertia / firm,
                       slack_hold * (1 - strength_) * 9.81 * std::sqrt(hinge.inertia * hinge.mass)};
    muscle.add_rows(&Coupling::Row::about, own.getBasis(), rotation_vector_of(wanted * own.getRotation().inverse()),
                    socket.getBasis() * hinge.target.spin + above.getBasis() * hinge.socket.spin,
                    child.body->getAngularVelocity() - parent.body->getAngularVelocity(), step, coupling);
    add_limits(hinge.limits, socket, socket.getRotation().inverse() * own.getRotation(), step, coupling.rows);

    const btVector3 gap = socket.getOrigin() - own.getOrigin();
    const btVector3 drift = above.getBasis() * hinge.socket.velocity;
    for (int n = 0; n < 3; ++n) {
        const btVector3 axis = own.getBasis().getColumn(n);
        coupling.rows.push_back(
            {.along = axis,
             .arm_a = socket.getOrigin() - parent.body->getCenterOfMassPosition(),
             .arm_b = own.getOrigin() - child.body->getCenterOfMassPosition(),
             .speed = drift.dot(axis) + std::clamp(gap.dot(axis) * closing_rate, -fastest_closing, fastest_closing)});
    }
}

void Joints::keep_apart(double step) {
    const std::vector<Capsule> placed = capsules();
    for (const Pair& pair : pairs_) {
        const Capsule& a = placed[pair.a];
        const Capsule& b = placed[pair.b];
        const auto [on_a, on_b] = nearest_points(a.from, a.to, b.from, b.to);
        const double apart = on_a.distance(on_b);
        const bool near = apart < 1.1 * pair.clearance && apart > 1e-9;
        pair.coupling->setEnabled(near);
        if (near) {
            pair.coupling->rows = {{.along = (on_b - on_a) / apart,
                                    .arm_a = on_a - lumps_[pair.a]->body->getCenterOfMassPosition(),
                                    .arm_b = on_b - lumps_[pair.b]->body->getCenterOfMassPosition(),
                                    .speed = opening_speed(apart - pair.clearance, step, fastest_closing / 4),
                                    .least = 0}};
        }
    }
}

}  // namespace toile::physics
