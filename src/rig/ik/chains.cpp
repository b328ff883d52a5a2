#include "ik/chains.h"

namespace toile::ik {
namespace {

Role role_of(const Skeleton& skeleton, const BodyPlan& plan, int joint) {
    if (joint == plan.hips && !plan.limbs.empty()) {
        return Role::hips;
    }
    for (const PlannedLimb& limb : plan.limbs) {
        if (joint == limb.upper || joint == limb.middle || joint == limb.end) {
            return joint == limb.upper ? Role::upper : joint == limb.middle ? Role::middle : Role::end;
        }
    }
    if (joint < plan.hips) {
        return Role::other;
    }
    if (hangs_from(skeleton, plan.chest, joint)) {
        return Role::spine;
    }
    if (hangs_from(skeleton, plan.head, joint)) {
        return Role::neck;
    }
    for (const PlannedLimb& limb : plan.limbs) {
        if (hangs_from(skeleton, limb.end, joint)) {
            return joint < limb.upper && !limb.stands ? Role::girdle : Role::between;
        }
    }
    return Role::other;
}

/// Whether more than one chain hangs from it. A lone joint, such as a spike on a tail, is no chain.
bool is_fork(const Skeleton& skeleton, int joint) {
    int first = -1;
    for (const Joint& other : skeleton.joints) {
        if (other.parent > joint && skeleton.joints[other.parent].parent == joint && !other.drive) {
            if (first >= 0 && first != other.parent) {
                return true;
            }
            first = other.parent;
        }
    }
    return false;
}

/// The joints above `joint` for as long as `goes_on` says, the nearest first.
void add_ancestors(const Skeleton& skeleton, const BodyPlan& plan, int joint, std::vector<int>& joints,
                   const auto& goes_on) {
    for (int j = skeleton.joints[joint].parent; j >= plan.hips; j = skeleton.joints[j].parent) {
        if (const Role role = role_of(skeleton, plan, j); role != Role::between && !skeleton.joints[j].drive) {
            if (!goes_on(j, role)) {
                return;
            }
            joints.push_back(j);
        }
    }
}

/// The joints of the extent `limb`, the nearest first.
std::vector<int> own_joints(const Skeleton& skeleton, const BodyPlan& plan, const IkGoal& goal, bool turns_itself) {
    std::vector<int> joints;
    int joint = goal.joint;
    const PlannedLimb* limb = plan.limb_of(skeleton, joint);
    if (limb != nullptr && hangs_from(skeleton, joint, limb->end)) {
        return {limb->end, limb->middle, limb->upper};
    }
    if (skeleton.joints[joint].drive) {
        joint = std::max(skeleton.joints[joint].parent, 0);
    }
    if (turns_itself || joint != goal.joint) {
        joints.push_back(joint);
    }
    const Role own = role_of(skeleton, plan, joint);
    add_ancestors(skeleton, plan, joint, joints, [&](int j, Role role) {
        if (limb != nullptr) {
            return joint == limb->upper ? role == Role::girdle : j >= limb->upper;
        }
        return role == own && (role != Role::other || !is_fork(skeleton, j));
    });
    return joints;
}

/// Radians about the bend, the twist and the third axis of a joint that has no limits, shared among its like.
Vec3d range_of(Role role) {
    switch (role) {
        case Role::hips:
            return {1.9, 1.6, 0.9};
        case Role::spine:
            return {1.3, 1.0, 0.8};
        case Role::neck:
            return {1.1, 1.5, 0.8};
        case Role::girdle:
            return {0.45, 0.25, 0.45};
        case Role::middle:
            return {2.7, 0, 0};
        case Role::end:
            return {1.4, 1.8, 1.4};
        default:
            return {3, 2, 3};
    }
}

/// The same for stiffness. That of the spine, the neck or a girdle is of all its joints together.
Vec3d stiffness_of(Role role, bool stands) {
    switch (role) {
        case Role::hips:
            return {22, 50, 160};
        case Role::spine:
            return {24, 18, 45};
        case Role::neck:
            return {7, 7, 12};
        case Role::girdle:
            return {12, 40, 12};
        case Role::upper:
            return {1, stands ? 0.6 : 0.4, 1};
        case Role::middle:
            return {1, 6, 6};
        case Role::end:
            return stands ? Vec3d(1, 4, 1) : Vec3d(3, 0.5, 3);
        default:
            return {1, 3, 1};
    }
}

}  // namespace

bool carries_limb(const Skeleton& skeleton, const BodyPlan& plan, int joint) {
    return std::ranges::any_of(plan.limbs, [&](const PlannedLimb& limb) {
        return joint != limb.upper && hangs_from(skeleton, limb.upper, joint);
    });
}

Chain chain_of(const Skeleton& skeleton, const BodyPlan& plan, const IkGoal& goal) {
    const bool is_hips = goal.joint == plan.hips;
    const bool turns_itself = !goal.offset.isZero() || goal.orientation_weight > 0 || goal.aim_weight > 0 || is_hips;
    const std::vector<int> own = own_joints(skeleton, plan, goal, turns_itself);
    std::vector<int> joints;
    if (goal.extent == IkExtent::joints) {
        joints.resize(turns_itself && !skeleton.joints[goal.joint].drive ? 1 : 0, goal.joint);
        int left = goal.joints;
        add_ancestors(skeleton, plan, goal.joint, joints, [&](int /*joint*/, Role /*role*/) { return left-- > 0; });
    } else {
        joints = own;
    }
    if (goal.extent == IkExtent::body) {
        add_ancestors(skeleton, plan, own.empty() ? goal.joint : own.back(), joints,
                      [](int /*joint*/, Role /*role*/) { return true; });
    }
    std::ranges::reverse(joints);

    Chain chain{.whole = goal.extent == IkExtent::body || is_hips};
    const auto has = [&](int joint) { return std::ranges::binary_search(joints, joint); };
    const PlannedLimb* limb = plan.limb_of(skeleton, goal.joint);
    if (limb != nullptr && has(limb->upper) && has(limb->middle) && hangs_from(skeleton, goal.joint, limb->end)) {
        chain.limb = limb;
    }
    for (const int joint : joints) {
        const Role role = role_of(skeleton, plan, joint);
        const bool is_shared = limb != nullptr && has(limb->upper)
                                   ? joint < limb->upper
                                   : chain.whole && (role != Role::other || joint == plan.hips ||
                                                     std::ranges::find(own, joint) == own.end());
        (is_shared ? chain.trunk : chain.branch).push_back(joint);
    }
    return chain;
}

std::vector<Temper> temper(const Skeleton& skeleton, const BodyPlan& plan, Linkage& linkage) {
    std::vector<Temper> tempers;
    tempers.reserve(linkage.links.size());
    for (const Link& link : linkage.links) {
        tempers.push_back({role_of(skeleton, plan, link.joint)});
    }
    // A supple joint takes more of its part's bend than a stiff one.
    const auto suppleness = [&](const Link& link) {
        const auto& limits = skeleton.joints[link.joint].limits;
        return limits ? std::max((limits->upper - limits->lower).sum(), 0.01F) : 1.0;
    };
    for (int l = 0; l < std::ssize(tempers); ++l) {
        Link& link = linkage.links[l];
        const Role role = tempers[l].role;
        double shares = 1;
        if (role == Role::spine || role == Role::neck || role == Role::girdle) {
            for (int other = 0; other < std::ssize(tempers); ++other) {
                if (other != l && tempers[other].role == role &&
                    (role != Role::girdle || linkage.hangs_from(std::max(l, other), std::min(l, other)))) {
                    shares += suppleness(linkage.links[other]) / suppleness(link);
                }
            }
        }
        const PlannedLimb* limb = plan.limb_of(skeleton, link.joint);
        const Vec3d stiffness = shares * stiffness_of(role, limb != nullptr && limb->stands);
        const Vec3d range = range_of(role) / shares;
        const std::array order{link.bend, link.twist, 3 - link.bend - link.twist};
        for (int k = 0; k < 3; ++k) {
            Freedom& freedom = link.freedoms[order[k]];
            if (!skeleton.joints[link.joint].limits) {
                freedom.lower = -range[k];
                freedom.upper = range[k];
            }
            tempers[l].stiffness[order[k]] = freedom.upper > freedom.lower ? stiffness[k] : 0;
            link.freedoms[3 + k].lower = -1e3;
            link.freedoms[3 + k].upper = 1e3;
            tempers[l].stiffness[3 + k] = k == 1 ? 70 : 40;
        }
    }
    return tempers;
}

}  // namespace toile::ik
