#include "ik/solver.h"

#include <ranges>

namespace toile::ik {
namespace {

// Forces and torques are on the scale of Temper's stiffness, with lengths of an adult in metres.
constexpr double strain = 60;  ///< with which a hand or the head draws the whole body
constexpr double hips_force = 600;
constexpr double branch_force = 600;
constexpr double pin_stiffness = 1e7;
constexpr double heel_rise = radians(35);

constexpr int leaning_steps = 14;
constexpr int body_steps = 16;
constexpr int limb_steps = 28;

/// A one-sided spring that sets in gently over `give`, and levels off at `force`: its force and its stiffness.
std::pair<double, double> tether(double excess, double force, double give) {
    const double over = std::max(excess, 0.0);
    const double stiffness = force * over / (over * over + give * give);
    return {stiffness * over, 2 * stiffness};
}

}  // namespace

Vec3d to_map(const Vec3d& centre, const Vec3d& direction) {
    const Vec3d aside = across(direction, centre);
    return aside * (std::atan2(aside.norm(), direction.dot(centre)) / std::max(aside.norm(), 1e-12));
}

Vec3d from_map(const Vec3d& centre, const Vec3d& place) {
    const double angle = std::max(place.norm(), 1e-12);
    return std::cos(angle) * centre + std::sin(angle) / angle * place;
}

Vec3d turn_to(const Mat3d& from, const Mat3d& to) {
    const Mat3d turn = to * from.transpose();
    const Vec3d sine = Vec3d(turn(2, 1) - turn(1, 2), turn(0, 2) - turn(2, 0), turn(1, 0) - turn(0, 1)) / 2;
    const double angle = std::atan2(sine.norm(), (turn.trace() - 1) / 2);
    return sine * (angle * smooth(pi, 2.8, angle) / std::max(sine.norm(), 1e-12));
}

Pull pull_to(int link, const Vec3d& point, const Vec3d& target, double force, double give) {
    const double stiffness = force / std::sqrt((target - point).squaredNorm() + give * give);
    return {link, point, stiffness * (target - point), stiffness * Mat3d::Identity()};
}

Pull turn_by(int link, const Vec3d& turn, double torque, double give) {
    const double stiffness = torque / std::sqrt(turn.squaredNorm() + give * give);
    return {.link = link, .torque = stiffness * turn, .turn_stiffness = stiffness * Mat3d::Identity()};
}

Solver::Solver(const BodyPlan& plan, Linkage& linkage, std::span<const Link> start, std::span<const Temper> tempers,
               std::vector<Task> tasks, bool balances)
    : plan_(plan),
      linkage_(linkage),
      links_(linkage.links),
      start_(start),
      tempers_(tempers),
      tasks_(std::move(tasks)),
      hips_(linkage.link_of(plan.hips)) {
    std::vector<Vec3d> feet;
    for (const Task& task : tasks_) {
        whole_ = whole_ || task.chain.whole;
        if (task.is_planted()) {
            feet.push_back(*task.position);
            stance_ = across(feet.back() - feet.front(), Vec3d::UnitY());
        }
        hips_are_led_ = hips_are_led_ || (task.link == hips_ && task.position);
    }
    if (balances && whole_ && plan.upright && !feet.empty()) {
        const int chest = linkage.link_of(plan.chest);
        waist_ = chest;
        for (int l = chest; l > hips_ && (links_[l].origin - links_[hips_].origin).norm() > 0.1; l = links_[l].parent) {
            waist_ = l;
        }
    }
}

void Solver::free(int link, double scale, bool slides) {
    for (std::size_t k = 0; k < (slides ? links_[link].count : 3); ++k) {
        links_[link].freedoms[k].stiffness = scale * tempers_[link].stiffness[k];
    }
}

Vec3d Solver::carried(std::span<const Link> links, int link, const Vec3& direction) const {
    if (link < 0) {
        return direction.cast<double>();
    }
    return (links[link].axes * plan_.in_joint(links[link].joint, direction).cast<double>()).normalized();
}

Solver::Lead Solver::lead_of(const Task& task) const {
    const Link& link = links_[task.link];
    if (!task.orientation || task.chain.branch.empty()) {
        return {task.link, task.offset, *task.position};
    }
    const int last = task.chain.limb == nullptr ? task.link : linkage_.link_of(task.chain.limb->end);
    const Vec3d beyond = *task.orientation * link.rotation().transpose() * (link.at(task.offset) - links_[last].origin);
    return {last, Vec3d::Zero(), *task.position - beyond};
}

double Solver::full_length(const Task& task, const Lead& lead) const {
    double length = 0;
    Vec3d below = links_[lead.link].at(lead.offset);
    for (const auto link : std::views::reverse(task.chain.branch)) {
        length += (below - links_[link].origin).norm();
        below = links_[link].origin;
    }
    return length;
}

/// The weight goes with a foot that slides, and leaves one that lifts.
Vec3d Solver::balance_shift() const {
    Vec3d before = Vec3d::Zero();
    Vec3d after = Vec3d::Zero();
    double feet = 0;
    double support = 0;
    for (const Task& task : tasks_) {
        if (task.chain.limb != nullptr && task.chain.limb->stands && task.position) {
            const Vec3d foot = start_[task.link].at(task.offset);
            const double share = smooth(0.15, 0, task.position->y() - foot.y());
            before += foot;
            after += share * *task.position;
            feet += 1;
            support += share;
        }
    }
    return after / support - before / feet;
}

/// A point a little above the hips stands in for the centre of mass.
Pull Solver::balance(const Vec3d& place, double stiffness) const {
    const Vec3d above = start_[hips_].origin + 0.19 * carried(start_, hips_, Vec3::UnitY());
    const Vec3d point = links_[waist_].origin + links_[waist_].rotation() * start_[waist_].rotation().transpose() *
                                                    (above - start_[waist_].origin);
    // It has more room along the line between the feet.
    const Mat3d level = stiffness * (Mat3d(Vec3d(1, 0, 1).asDiagonal()) -
                                     stance_ * stance_.transpose() / (stance_.squaredNorm() + 0.04));
    return {waist_, point, level * (place - point), level};
}

/// What a branch asks of the trunk: to come nearer to a far target, and to turn towards one behind the arm.
Pull Solver::comfort(const Task& task, const Lead& lead) const {
    const int top = task.chain.branch.front();
    Pull pull{.link = std::max(links_[top].parent, 0), .point = links_[top].origin};
    const Vec3d way = lead.target - pull.point;
    const Vec3d direction = way.normalized();
    const Vec3d first = start_[lead.link].at(lead.offset) - start_[top].origin;
    const double length = full_length(task, lead);
    const bool stands = task.chain.limb != nullptr && task.chain.limb->stands;
    if (!task.stretches) {
        const double easy =
            task.pinned ? std::max(first.norm(), 0.99 * length)
                        : at_least_first((stands ? 0.96 : 0.9) * length, first, lead.target - start_[top].origin);
        const auto [out, out_stiffness] =
            task.pinned ? tether(way.norm() - easy, 1500, 0.03) : tether(way.norm() - easy, 45, 0.08);
        const auto [in, in_stiffness] =
            tether(std::min(first.norm(), stands ? 0.36 * length : 0) - way.norm(), 300, 0.06);
        pull.force = (out - in) * direction;
        pull.stiffness = (out_stiffness + in_stiffness) * direction * direction.transpose();
    }
    if (task.chain.limb != nullptr && !stands) {
        const Vec3d ease = carried(links_, links_[top].parent, task.chain.limb->ease);
        const double easy =
            std::max(to_map(carried(start_, links_[top].parent, task.chain.limb->ease), first).norm(), 1.5);
        const double angle = to_map(ease, direction).norm();
        const double share = smooth(0.5 * length, 0.9 * length, way.norm()) * smooth(pi, 2.4, angle);
        const auto [torque, stiffness] = tether(angle - easy, 14 * share, 0.5);
        const Vec3d axis = ease.cross(direction).normalized();
        pull.torque = torque * axis;
        pull.turn_stiffness = stiffness * axis * axis.transpose();
    } else if (stands && plan_.upright) {
        // The pelvis stops tipping before the thigh meets the belly.
        const auto flexion = [&](std::span<const Link> links, const Vec3d& leg) {
            const Vec3d forward = carried(links, links_[top].parent, plan_.forward);
            const Vec3d down = carried(links, links_[top].parent, -Vec3::UnitY());
            return std::atan2(leg.dot(forward), leg.dot(down)) + std::acos(std::min(leg.norm() / length, 0.95));
        };
        const double angle = flexion(links_, way);
        const auto [torque, stiffness] =
            tether(angle - std::max(flexion(start_, first), 1.9),
                   40 * smooth(pi, 2.6, std::abs(angle - std::acos(std::min(way.norm() / length, 0.95)))), 0.35);
        const Vec3d axis = carried(links_, links_[top].parent, plan_.left());
        pull.torque = -torque * axis;
        pull.turn_stiffness = stiffness * axis * axis.transpose();
    }
    return pull;
}

/// The head turns no further than a person's does, keeps its tilt, and gives up on what is right behind it.
Pull Solver::gaze(const Task& task, double torque) const {
    const Link& head = links_[task.link];
    const Chain& chain = task.chain;
    const int top = chain.trunk.empty() ? chain.branch.front() : chain.trunk.front();
    const int base = top == hips_ ? top : links_[top].parent;
    const bool turns_trunk = tempers_[top].role != Role::neck;
    const Vec3d forward = carried(start_, base, plan_.forward);
    const Vec3d up = carried(start_, base, Vec3::UnitY());
    Vec3d place = to_map(forward, *task.aim - head.at(task.offset));
    const double over = std::hypot(across(place, up).norm() / radians(turns_trunk ? 135 : 85),
                                   place.dot(up) / radians(turns_trunk ? 75 : 65));
    place *= smooth(pi, radians(135), place.norm()) / std::max(over, 1.0);

    const auto frame = [](const Vec3d& along, const Vec3d& above) {
        Mat3d axes;
        axes.col(0) = along.normalized();
        axes.col(1) = across(above, axes.col(0)).normalized();
        axes.col(2) = axes.col(0).cross(axes.col(1));
        return axes;
    };
    const Vec3d own_up = head.rotation() * start_[task.link].rotation().transpose() * up;
    return turn_by(task.link, turn_to(frame(head.axes * task.axis, own_up), frame(from_map(forward, place), up)),
                   torque, 0.002);
}

void Solver::add_turns(const Task& task, double share, std::vector<Pull>& pulls) const {
    const Link& link = links_[task.link];
    // A hand that cannot turn far enough must neither leave its place nor wring the body.
    const double torque = share * (task.chain.limb == nullptr ? 150 : (task.chain.trunk.empty() ? 30 : 15));
    if (task.orientation) {
        pulls.push_back(turn_by(task.link, turn_to(link.rotation(), *task.orientation), torque, 0.002));
    }
    if (task.aim && link.joint == plan_.head && !(task.chain.trunk.empty() && task.chain.branch.empty())) {
        pulls.push_back(gaze(task, torque));
    } else if (task.aim) {
        const Vec3d axis = (link.axes * task.axis).normalized();
        const Vec3d way = *task.aim - link.at(task.offset);
        const Vec3d place = to_map(axis, way);
        const Vec3d turn = axis.cross(place) * smooth(pi, 2.6, place.norm());
        // A finger that touches must be at its place, but comes at it only as squarely as is comfortable.
        Pull pull = task.position ? turn_by(task.link, turn, share * 2, 0.5)
                                  : turn_by(task.link, turn, smooth(0, 0.1, way.norm()) * torque, 0.002);
        pull.turn_stiffness -= pull.turn_stiffness * axis * axis.transpose();
        pulls.push_back(pull);
    }
}

void Solver::lean() {
    linkage_.hold_all();
    bool leans = false;
    for (const Task& task : tasks_) {
        for (const int link : task.chain.trunk) {
            free(link, 1, whole_);
            leans = true;
        }
    }
    if (!leans) {
        return;
    }
    const Vec3d centre = waist_ < 0 ? Vec3d::Zero() : Vec3d(balance(Vec3d::Zero(), 0).point + balance_shift());
    linkage_.begin(300);
    std::vector<Pull> pulls;
    for (int step = 0; step < leaning_steps; ++step) {
        pulls.clear();
        for (const Task& task : tasks_) {
            if (task.position && !task.chain.branch.empty() && (whole_ || !task.chain.trunk.empty())) {
                pulls.push_back(comfort(task, lead_of(task)));
            } else if (task.position && task.chain.branch.empty()) {
                const double force = task.pinned ? 400 : task.link == hips_ ? 150 : strain;
                pulls.push_back(pull_to(task.link, links_[task.link].at(task.offset), *task.position, force, 0.003));
            }
            if (task.chain.branch.empty()) {
                add_turns(task, 1, pulls);
            }
        }
        if (waist_ >= 0) {
            pulls.push_back(balance(centre, hips_are_led_ ? 120 : 500));
            // Whoever crouches leans forwards.
            Link& hips = links_[hips_];
            hips.freedoms[hips.bend].preferred =
                hips.freedoms[hips.bend].start + 1.0 * std::max(-hips.freedoms[4].value, 0.0);
        }
        if (linkage_.step(pulls) < 1e-7) {
            break;
        }
    }
}

/// Lets the heel rise, where the leg is too short or the ankle too stiff. Returns the link that then stays put.
int Solver::free_toe(const Task& task) {
    if (!whole_ || !task.is_planted() || task.chain.limb->toe < 0) {
        return task.link;
    }
    const int toe = linkage_.link_of(task.chain.limb->toe);
    Freedom& bend = links_[toe].freedoms[0];
    bend.upper = bend.start;
    bend.lower = std::max(bend.lower, bend.start - heel_rise);
    bend.stiffness = 6;
    bend.preferred = bend.start + 0.25;  // the weight holds the heel down
    return toe;
}

void Solver::meet() {
    linkage_.hold_all();
    std::vector<int> pinned;
    for (const Task& task : tasks_) {
        for (const int link : task.chain.trunk) {
            free(link, 3, whole_);
        }
        for (const int link : task.chain.branch) {
            free(link, 1);
        }
        if (task.pinned) {
            pinned.push_back(free_toe(task));
        }
    }
    const bool balances = waist_ >= 0 && !hips_are_led_;
    const Vec3d centre = balances ? balance(Vec3d::Zero(), 0).point : Vec3d::Zero();
    linkage_.begin(branch_force);
    std::vector<Pull> pulls;
    for (int step = 0; step < (whole_ ? body_steps : limb_steps); ++step) {
        // The forces grow, so that stiff joints give only once the supple ones have done all that they can.
        const double share = std::min(std::pow(2, step - 4), 1.0);
        pulls.clear();
        for (const int link : pinned) {
            const Link& now = links_[link];
            pulls.push_back(pull_to(link, now.origin, start_[link].origin, pin_stiffness * 0.01, 0.01));
        }
        for (auto pin = pinned.begin(); const Task& task : tasks_) {
            if (task.pinned) {
                if (const int link = *pin++; task.orientation) {
                    pulls.push_back(
                        turn_by(link, turn_to(links_[link].rotation(), start_[link].rotation()), 1e3, 0.01));
                }
                continue;
            }
            if (task.position) {
                const double force = task.link == hips_ ? hips_force : task.chain.whole ? strain : branch_force;
                pulls.push_back(pull_to(task.link, links_[task.link].at(task.offset), *task.position, share * force,
                                        2e-4 / std::max(plan_.size, 1.0F)));
            }
            add_turns(task, share, pulls);
        }
        if (balances) {
            pulls.push_back(balance(centre, 1500));
        }
        if (linkage_.step(pulls) < 1e-6 && (share == 1 || step == 0)) {
            break;
        }
    }
}

}  // namespace toile::ik
