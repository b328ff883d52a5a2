#include <utility>

#include "ik/solver.h"

namespace toile::ik {
namespace {

constexpr int leading_steps = 9;
constexpr int settling_steps = 7;
/// In metres, and each leaves a limb less than a millimetre short: the stretch over which it slows as it straightens,
/// and how far from straight it stays where a limit keeps it from its target.
constexpr double soft_zone = 0.0024;
constexpr double hair = 0.0006;

/// A limb would snap straight over the last hair of its reach, so it takes the last millimetres ever more slowly.
double softened(double distance, double from, double length) {
    const double room = std::max(length - from, 1e-9);
    return distance <= from ? distance : from + room * (1 - std::exp((from - distance) / room));
}

/// How far an arc turns whose chord is that share of its length.
double arc_angle(double chord) {
    const double slack = std::clamp(1 - chord, 0.0, 0.85);
    return std::sqrt(24 * slack) * (1 + 0.15 * slack + 0.13 * slack * slack);
}

}  // namespace

/// The way round its top joint by which a branch is led. It is straight on a map of directions that is centred on the
/// middle of the branch's range, so it never runs through the body, nor over a limit that it could go round.
struct Solver::Route {
    Task* task = nullptr;
    Lead lead;
    Vec3d root;
    Vec3d centre;
    Vec3d from;
    Vec3d to;
    double radius = 0;
    double shortest = 0;
    double* hinge_stop = nullptr;  ///< while the limb is led, it keeps the hinge from straightening
    double straightest = 0;        ///< what that is afterwards
    double slack = 0;              ///< how much longer than asked the branch is left
    double moved = 0;              ///< from 0 where the target is met already, to 1
};

void Solver::bend_hinge(const Task& task, Route& route, double distance) {
    Link& middle = link_at(task.chain.limb->middle);
    const Vec3d axis = middle.bend_axis();
    const Vec3d upper = middle.origin - route.root;
    const Elbow elbow(upper, links_[route.lead.link].at(route.lead.offset) - middle.origin, axis);
    const double first = elbow.length(elbow.bend);
    double bend = elbow.angle(distance);
    if (elbow.bend < 0) {
        // A joint that is bent the wrong way passes through straight, over a few millimetres.
        bend = distance > first ? -bend : std::min(bend, elbow.bend + 50 * (first - distance));
        route.slack = std::max(elbow.length(bend) - distance, 0.0);
    }
    Freedom& hinge = middle.freedoms[middle.bend];
    const double sign = middle.bend_sign;
    double& least = sign > 0 ? hinge.lower : hinge.upper;
    double& most = sign > 0 ? hinge.upper : hinge.lower;
    const double now = sign * hinge.value;
    const double straight = now - Elbow(upper, link_at(task.chain.limb->end).origin - middle.origin, axis).bend;
    most = sign * std::min(sign * most, std::max(straight + 2.72, now));
    const double wanted =
        std::clamp(now + bend - elbow.bend, std::max(std::min(now, straight), sign * least), sign * most);
    // Near to straight, a hair of length takes a wide turn: it is kept from there unless the distance calls for it.
    const double nearly_straight = elbow.angle(elbow.length(0) - hair / std::max(plan_.size, 1.0F));
    route.hinge_stop = &least;
    route.straightest = sign * std::max(sign * least, std::min(wanted, straight + nearly_straight));
    least = hinge.value = hinge.preferred = sign * wanted;
    route.shortest = elbow.length(elbow.bend + sign * most - now);
}

/// The axis about which a chain is bent, or else about which its joints bend most readily.
Vec3d Solver::curl_axis(const Task& task) const {
    const std::vector<int>& branch = task.chain.branch;
    Vec3d bent = Vec3d::Zero();
    for (std::size_t k = 1; k < branch.size(); ++k) {
        const Vec3d& here = links_[branch[k]].origin;
        const Vec3d next = k + 1 < branch.size() ? links_[branch[k + 1]].origin : links_[task.link].at(task.offset);
        bent += (here - links_[branch[k - 1]].origin).normalized().cross((next - here).normalized());
    }
    return (bent + 0.2 * smooth(0.4, 0, bent.norm()) * links_[branch[branch.size() / 2]].bend_axis()).normalized();
}

void Solver::curl(const Task& task, const Route& route, const Vec3d& direction, double distance) {
    const std::vector<int>& branch = task.chain.branch;
    const Vec3d chord = links_[route.lead.link].at(route.lead.offset) - route.root;
    const double length = full_length(task, route.lead);
    const std::size_t bones = branch.size() - (branch.back() == route.lead.link && route.lead.offset.isZero() ? 1 : 0);
    const double angle = std::max(arc_angle(distance / length) - arc_angle(chord.norm() / length), 0.0);
    // It leans towards the target's side, but never turns over, which would be a jump.
    const Vec3d usual = curl_axis(task);
    const Vec3d axis = (usual + 2 * across(chord.normalized().cross(direction), usual)).normalized();
    for (std::size_t k = 1; k < bones; ++k) {
        for (Freedom& freedom : std::span(links_[branch[k]].freedoms).first(3)) {
            const double turn = angle / static_cast<double>(bones) * axis.dot(freedom.motion.head<3>());
            freedom.value = freedom.preferred = std::clamp(freedom.value + turn, freedom.lower, freedom.upper);
        }
    }
}

/// Behind a shoulder, its limits part the poses into families that meet only further forwards: the elbow in or out,
/// the arm over the top or round the side. Along the seams between those, the arm stops short instead of jumping.
/// A leg has one such seam, at the belly. Their places were measured for the limits of H-Anim joints.
void Solver::avoid_forks(Route& route, double extension, double share) {
    const Task& task = *route.task;
    const PlannedLimb& limb = *task.chain.limb;
    Link& top = links_[task.chain.branch.front()];
    const Vec3d out = across(carried(links_, top.parent, limb.outwards), route.centre).normalized();
    const double side = limb.outwards.dot(plan_.left());
    // From outwards, by way of upwards for an arm and of forwards for a leg.
    const double bearing = std::atan2(side * route.to.dot(route.centre.cross(out)), route.to.dot(out));
    const auto past = [&](double seam) { return std::remainder(bearing - seam, 2 * pi); };
    // How far from the middle of the map it may go, in radians: `tip` on a seam, and all the way `width` beside it.
    const auto notch = [&](double seam, double width, double tip) {
        return std::lerp(tip, double{pi}, std::clamp((std::abs(past(seam)) - 0.22) / width, 0.0, 1.0));
    };
    const double far = std::pow(std::max(extension - 0.44, 0.0) / 0.56, 2.5);
    const double range = limb.stands ? notch(1.68, 0.8, 1 + 0.55 * std::sqrt(far))
                                     : std::min(notch(0.42 + 1.1 * far, 0.55, 1.5 + 0.2 * far), notch(2.7, 0.45, 1.95));
    route.to *= std::min(range / std::max(route.to.norm(), 1e-9), 1.0);
    if (limb.stands || task.pole || task.orientation) {
        return;
    }
    // Low behind the arm, its twist is led through 0 from inwards on one side of the seam to outwards on the other.
    const double beyond = past(-0.93);
    const double pinch = share * smooth(1.0, 1.4, route.to.norm()) * smooth(1.2, 0.7, std::abs(beyond));
    const double twist = side * 9 * beyond;
    Freedom& freedom = top.freedoms[top.twist];
    freedom.lower = std::lerp(freedom.lower, std::max(std::min(twist, 0.0), freedom.lower), pinch);
    freedom.upper = std::lerp(freedom.upper, std::min(std::max(twist, 0.0), freedom.upper), pinch);
    freedom.value = std::clamp(freedom.value, freedom.lower, freedom.upper);
    linkage_.place();
}

LimbShape Solver::shape_of(const Route& route) const {
    const PlannedLimb& limb = *route.task->chain.limb;
    const Link& top = link_at(limb.upper);
    const Affine to_top = plan_.rest[top.joint].inverse();
    const auto own = [&](const Vec3& direction) {
        return Vec3d((to_top.linear() * direction).normalized().cast<double>());
    };
    const Vec3 upper = to_top * plan_.rest[limb.middle].translation();
    const Vec3 lower = to_top * (plan_.rest[links_[route.lead.link].joint] * route.lead.offset.cast<float>()) - upper;
    const double length = std::max(upper.norm() + lower.norm(), 1e-9F);
    return {.upper = upper.cast<double>() / length,
            .lower = lower.cast<double>() / length,
            .hinge = own(std::copysign(1.0F, to_top.linear().determinant()) * limb.hinge),
            .ease = own(limb.ease),
            .outwards = own(limb.outwards),
            .bulge = own(limb.stands ? Vec3(plan_.forward + 0.2F * limb.outwards)
                                     : Vec3(0.6F * limb.outwards - Vec3::UnitY())),
            .least = top.limits->lower.cast<double>(),
            .most = top.limits->upper.cast<double>(),
            .twist = top.twist,
            .cell = limb.stands ? 0.06 : 0.08};
}

/// Brings a limb's top joint, and its stops, a share of the way to the posture for its target. Returns the way that is
/// left to ask for: on a seam, or where the limits forbid the target, the posture's own.
Vec3d Solver::take_posture(Route& route, const Vec3d& way, double length, double share) {
    const Task& task = *route.task;
    Link& top = link_at(task.chain.limb->upper);
    const Mat3d outer = top.parent < 0 ? top.before : Mat3d(links_[top.parent].axes * top.before);
    const Posture posture = posture_for(shape_of(route), (outer.transpose() * way).normalized() * way.norm() / length,
                                        task.pole || task.orientation);
    Vec3d before;
    for (int k = 0; k < 3; ++k) {
        before[k] = std::exchange(top.freedoms[k].value, posture.angles[k]);
    }
    linkage_.place();
    const Vec3d direction = (links_[route.lead.link].at(route.lead.offset) - route.root).normalized();
    for (int k = 0; k < 3; ++k) {
        Freedom& freedom = top.freedoms[k];
        freedom.lower = std::lerp(freedom.lower, std::max(freedom.lower, posture.lower[k]), share);
        freedom.upper = std::lerp(freedom.upper, std::min(freedom.upper, posture.upper[k]), share);
        freedom.value = freedom.preferred = std::lerp(before[k], posture.angles[k], share);
    }
    const auto hold = [&](Freedom& freedom) {
        freedom.lower = std::lerp(freedom.lower, freedom.value, share * posture.firmness);
        freedom.upper = std::lerp(freedom.upper, freedom.value, share * posture.firmness);
    };
    Link& middle = link_at(task.chain.limb->middle);
    hold(middle.freedoms[middle.twist]);
    hold(middle.freedoms[3 - middle.twist - middle.bend]);
    if (!task.orientation && !task.stretches) {
        std::ranges::for_each(link_at(task.chain.limb->end).used(), hold);
    }
    linkage_.place();
    route.centre = (route.centre + share * (direction - route.centre)).normalized();
    route.moved *= 1 - share;
    const double lost = share * posture.lost * smooth(0.12, 0.5, to_map(direction, way).norm());
    return way.norm() * (way + lost * (way.norm() * direction - way)).normalized();
}

Solver::Route Solver::route_of(Task& task) {
    const Chain& chain = task.chain;
    const Link& top = links_[chain.branch.front()];
    Route route{.task = &task, .lead = lead_of(task), .root = top.origin};
    const auto span = [&] { return Vec3d(links_[route.lead.link].at(route.lead.offset) - route.root); };
    const Vec3d first = span();
    const double length = full_length(task, route.lead);
    Vec3d way = route.lead.target - route.root;
    if (task.stretches) {
        way = way.normalized() * std::clamp(way.norm() - 0.35, 0.5 * length, 0.96 * length);
    }
    const double soft = length - soft_zone / std::max(plan_.size, 1.0F);
    const double distance = softened(way.norm(), at_least_first(soft, first, way), length);
    const auto limb = std::ranges::find(plan_.limbs, top.joint, &PlannedLimb::upper);
    route.centre = limb == plan_.limbs.end() ? first.normalized() : carried(links_, top.parent, limb->ease);
    route.moved = smooth(0, 0.4, (way - first).norm());
    route.shortest = first.norm() > 0.999 * length && chain.branch.size() < 3 ? length : 0.15 * length;
    if (chain.limb != nullptr) {
        bend_hinge(task, route, distance);
    } else {
        route.shortest = std::min(route.shortest, 0.15 * length);
        curl(task, route, way.normalized(), distance);
    }
    linkage_.place();

    const double is_met = smooth(0.1, 0, (way - first).norm());
    const bool has_seams = chain.limb != nullptr && top.limits != nullptr && !task.pinned;
    // A trunk that leans would hurry a limb over a posture's seams, and a turned hand may need another family.
    const bool takes_posture = has_seams && chain.trunk.empty() && (chain.limb->stands || !task.orientation);
    if (takes_posture) {
        // In the middle of its range, and near to where it was, a limb keeps the manner of the given pose.
        const double angle = to_map(route.centre, way).norm();
        const double share = std::max(chain.limb->stands ? smooth(0.4, 0.9, angle) : smooth(0.7, 1.2, angle),
                                      smooth(0.4 * length, 0.2 * length, way.norm())) *
                             smooth(0.02, 0.3, (way - first).norm());
        way = share > 0 ? take_posture(route, way, length, share) : way;
    }

    // No way of meeting every direction is continuous. So the branch gives up on those opposite to the middle of its
    // range, and on targets at its own root.
    const double core = std::min(0.6 * route.shortest, first.norm());
    route.to = to_map(route.centre, way);
    const double kept = smooth(pi, limb != plan_.limbs.end() && limb->stands ? 2.5 : 2.65, route.to.norm()) *
                        smooth(0, core, way.norm());
    const Vec3d asked = route.to;
    if (has_seams && !takes_posture) {
        avoid_forks(route, distance / length, (1 - is_met) * smooth(0, 0.5, kept));
    }
    route.to = is_met * asked + (1 - is_met) * kept * route.to;
    route.from = to_map(route.centre, span());
    route.radius = std::max(distance + route.slack, route.shortest);
    if (!task.pinned) {
        const double radius = chain.trunk.empty() ? distance + route.slack : way.norm() + route.slack;
        *task.position += route.root + std::max(radius, core) * from_map(route.centre, route.to) - route.lead.target;
    }
    return route;
}

Vec3d Solver::bulge(const Task& task) const {
    const std::vector<int>& branch = task.chain.branch;
    const Vec3d& root = links_[branch.front()].origin;
    const Link& middle =
        task.chain.limb == nullptr ? links_[branch[branch.size() / 2]] : link_at(task.chain.limb->middle);
    const Vec3d end =
        task.chain.limb == nullptr ? links_[task.link].at(task.offset) : link_at(task.chain.limb->end).origin;
    const Vec3d line = (end - root).normalized();
    const Vec3d when_straight = line.cross(task.chain.limb == nullptr ? curl_axis(task) : middle.bend_axis());
    const Vec3d out = across(middle.origin - root, line);
    return (out + std::max(0.03 - out.dot(when_straight), 0.0) * when_straight).normalized();
}

/// Turns a branch towards its pole. Without one, an elbow sinks a little under its weight, and keeps off the ribs.
Pull Solver::swivel(const Route& route, double share) const {
    const Task& task = *route.task;
    const int top = task.chain.branch.front();
    const Vec3d line = (links_[route.lead.link].at(route.lead.offset) - route.root).normalized();
    if (task.pole && task.chain.branch.size() > 1) {
        const Vec3d wanted = across(*task.pole - route.root, line);
        const Vec3d now = bulge(task);
        const double angle = std::atan2(line.dot(now.cross(wanted)), now.dot(wanted));
        Pull pull = turn_by(top, line * angle * smooth(pi, 2.6, std::abs(angle)),
                            share * 25 * smooth(0, 0.08, wanted.norm()), 0.02);
        pull.turn_stiffness *= line * line.transpose();
        return pull;
    }
    Pull pull{.link = top};
    if (const PlannedLimb* arm = task.chain.limb; arm != nullptr && !arm->stands) {
        const Vec3d out = carried(links_, links_[top].parent, arm->outwards);
        const Vec3d elbow = link_at(arm->middle).origin - route.root;
        const Vec3d force = 2 * out - 2.5 * Vec3d::UnitY();
        pull.torque = route.moved * line * line.dot(elbow.cross(force));
        pull.turn_stiffness = route.moved * line * line.transpose();
    }
    return pull;
}

/// The head and the arms that no task moves, which stay nearly level as the trunk leans.
std::vector<int> Solver::free_idle_parts() {
    std::vector<int> idle;
    const auto add = [&](int joint, Role role) {
        const int link = linkage_.link_of(joint);
        if (std::ranges::none_of(tasks_, [&](const Task& task) {
                return linkage_.hangs_from(task.link, link) || (role == Role::neck && tempers_[task.link].role == role);
            })) {
            idle.push_back(link);
            for (int l = link; l >= 0 && tempers_[l].role == role; l = links_[l].parent) {
                free(l, 1);
            }
        }
    };
    if (whole_ && plan_.head >= 0) {
        add(plan_.head, Role::neck);
    }
    for (const PlannedLimb& limb : plan_.limbs) {
        if (whole_ && !limb.stands) {
            add(limb.upper, Role::upper);
        }
    }
    return idle;
}

void Solver::lead_branches() {
    linkage_.hold_all();
    const std::vector<int> idle = free_idle_parts();
    std::vector<Route> routes;
    for (Task& task : tasks_) {
        for (const int link : task.chain.branch) {
            free(link, 1);
        }
        if (task.chain.limb != nullptr) {
            // A knee or an elbow gives sideways only as a last resort; the shoulder rises with the arm.
            Link& middle = link_at(task.chain.limb->middle);
            middle.freedoms[middle.twist].stiffness = middle.freedoms[3 - middle.twist - middle.bend].stiffness = 0;
            for (const int link : task.chain.trunk) {
                if (tempers_[link].role == Role::girdle) {
                    free(link, 1);
                }
            }
        }
        const auto shares_branch = [&](const Route& route) {
            const int top = task.chain.branch.front();
            const int other = route.task->chain.branch.front();
            return linkage_.hangs_from(std::max(top, other), std::min(top, other));
        };
        if (task.position && !task.chain.branch.empty() && std::ranges::none_of(routes, shares_branch) &&
            full_length(task, lead_of(task)) > 1e-6) {
            routes.push_back(route_of(task));
        }
    }

    linkage_.begin(300);
    std::vector<Pull> pulls;
    for (int step = 1; step <= leading_steps + settling_steps; ++step) {
        const double share = std::min(static_cast<double>(step) / leading_steps, 1.0);
        const double late = share * share * share;
        pulls.clear();
        for (const Route& route : routes) {
            const Vec3d target =
                route.root + route.radius * from_map(route.centre, route.from + share * (route.to - route.from));
            pulls.push_back(pull_to(route.lead.link, links_[route.lead.link].at(route.lead.offset), target,
                                    route.task->chain.trunk.empty() ? 200 : 100, 0.003));
            pulls.push_back(swivel(route, late));
        }
        for (const Task& task : tasks_) {
            if (!task.chain.branch.empty()) {
                add_turns(task, late * 0.6, pulls);
            }
        }
        for (const int link : idle) {
            const Vec3d tilt = across(turn_to(links_[link].rotation(), start_[link].rotation()), Vec3d::UnitY());
            const double stiffness = tempers_[link].role == Role::neck ? 5 : 2.5;
            pulls.push_back(
                {.link = link, .torque = stiffness * tilt, .turn_stiffness = stiffness * Mat3d::Identity()});
        }
        if (linkage_.step(pulls) < 1e-6 && (step == 1 || share == 1)) {
            break;
        }
    }
    for (const Route& route : routes) {
        if (route.hinge_stop != nullptr) {
            *route.hinge_stop = route.straightest;
        }
        if (route.task->stretches) {
            route.task->position = links_[route.lead.link].at(route.lead.offset);
        }
    }
}

}  // namespace toile::ik
