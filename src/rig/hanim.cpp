#include "toile/rig/hanim.h"

#include <fmt/format.h>

#include <utility>

#include "toile/core/error.h"

namespace toile {
namespace {

/// Degrees about X, Y and Z, for the left side. A positive turn about X bends the trunk forwards and swings a hanging
/// limb backwards; one about Z swings a left limb outwards.
JointLimits range(const Vec3& lower, const Vec3& upper, const Vec3& axis = Vec3::UnitY()) {
    return {lower * radians(1), upper * radians(1), axis};
}

JointLimits spinal(float back, float forward, float turn, float lean) {
    return range({-back, -turn, -lean}, {forward, turn, lean});
}

JointLimits mirrored(JointLimits limits) {
    for (const int axis : {1, 2}) {
        limits.lower[axis] = -std::exchange(limits.upper[axis], -limits.lower[axis]);
    }
    return limits;
}

class Table {
public:
    /// Adds a joint under `parent`, or under the joint before it. A name with "?_" is sided.
    void add(const std::string& name, int level, std::optional<JointLimits> limits, const std::string& parent = {}) {
        if (limits && side_ == 'r') {
            limits = mirrored(*limits);
        }
        const std::string last = joints_.empty() ? "" : joints_.back().name;
        joints_.push_back({sided(name), parent.empty() ? last : sided(parent), level, limits});
    }

    void on_both_sides(void (*add_side)(Table&)) {
        for (const char side : {'l', 'r'}) {
            side_ = side;
            add_side(*this);
        }
        side_ = 'l';
    }

    [[nodiscard]] const std::vector<HAnimJoint>& joints() const { return joints_; }

private:
    [[nodiscard]] std::string sided(std::string name) const {
        std::ranges::replace(name, '?', side_);
        return name;
    }

    std::vector<HAnimJoint> joints_;
    char side_ = 'l';
};

void add_leg(Table& table) {
    const Vec3 forward = Vec3::UnitZ();
    table.add("?_hip", 1, range({-135, -50, -35}, {35, 60, 70}), "sacroiliac");
    table.add("?_knee", 1, range({-8, -25, -8}, {155, 25, 8}));
    table.add("?_talocrural", 1, range({-35, -30, -35}, {60, 30, 25}));
    table.add("?_tarsometatarsal_2", 2, range({-10, -10, -15}, {15, 10, 15}, forward));
    table.add("?_metatarsophalangeal_2", 1, range({-75, -10, -5}, {40, 10, 5}, forward));
    table.add("?_tarsal_distal_interphalangeal_2", 2, range({-20, 0, 0}, {50, 0, 0}, forward));
}

void add_spine(Table& table) {
    for (int n = 5; n >= 1; --n) {
        const int level = n == 5 ? 1 : (n % 2 == 1 ? 2 : 3);
        table.add(fmt::format("vl{}", n), level, spinal(12, 18, 8, 10), n == 5 ? "humanoid_root" : "");
    }
    for (int n = 12; n >= 1; --n) {
        table.add(fmt::format("vt{}", n), n == 10 || n == 6 || n == 1 ? 2 : 3, spinal(6, 8, 8, 7));
    }
    for (int n = 7; n >= 1; --n) {
        table.add(fmt::format("vc{}", n), n == 4 || n == 2 ? 2 : 3, spinal(12, 12, n == 1 ? 40 : 12, 10));
    }
    table.add("skullbase", 1, spinal(35, 30, 50, 20));
}

void add_face(Table& table) {
    const Vec3 forward = Vec3::UnitZ();
    table.add("?_eyelid_joint", 3, range({-10, 0, 0}, {45, 0, 0}, forward), "skullbase");
    table.add("?_eyeball_joint", 3, range({-30, -40, 0}, {40, 45, 0}, forward), "skullbase");
    table.add("?_eyebrow_joint", 3, range({-12, -4, -8}, {6, 4, 8}, forward), "skullbase");
}

void add_arm(Table& table) {
    const Vec3 outwards = Vec3::UnitX();
    table.add("?_sternoclavicular", 2, range({-15, -30, -10}, {15, 25, 40}, outwards), "vt1");
    table.add("?_acromioclavicular", 2, range({-15, -15, -10}, {15, 15, 30}, outwards));
    table.add("?_shoulder", 1, range({-175, -100, -50}, {65, 100, 175}));
    table.add("?_elbow", 1, range({-150, -30, -10}, {5, 30, 10}));
    // The forearm's turn is the wrist's twist; twist joints carry it up the arm.
    table.add("?_radiocarpal", 1, range({-25, -95, -80}, {40, 95, 75}));
    table.add("?_carpometacarpal_1", 2, range({-45, -45, -50}, {40, 45, 30}));
    table.add("?_metacarpophalangeal_1", 2, range({-20, -45, -40}, {55, 20, 20}));
    table.add("?_carpal_interphalangeal_1", 2, range({-25, -60, -50}, {70, 25, 25}));
    for (int n = 2; n <= 5; ++n) {
        table.add(fmt::format("?_carpometacarpal_{}", n), 2, range({-5, -10, -15}, {5, 10, 5}), "?_radiocarpal");
        table.add(fmt::format("?_metacarpophalangeal_{}", n), 2, range({-35, -10, -95}, {35, 10, 35}));
        table.add(fmt::format("?_carpal_proximal_interphalangeal_{}", n), 2, range({-5, -5, -110}, {5, 5, 5}));
        table.add(fmt::format("?_carpal_distal_interphalangeal_{}", n), 2, range({-5, -5, -85}, {5, 5, 10}));
    }
}

/// A joint that stands for a run of vertebrae bends as far as all of them did.
void pool_limits(const Skeleton& full, ReducedSkeleton& reduced) {
    for (std::size_t j = 0; j < full.joints.size(); ++j) {
        const Joint& joint = full.joints[j];
        const int heir = reduced.heir[j];
        auto& pooled = reduced.skeleton.joints[heir].limits;
        if (reduced.source[heir] != static_cast<int>(j) && joint.name.starts_with('v') && joint.limits && pooled) {
            pooled->lower = (pooled->lower + joint.limits->lower).cwiseMax(-radians(100));
            pooled->upper = (pooled->upper + joint.limits->upper).cwiseMin(radians(100));
        }
    }
}

}  // namespace

std::span<const HAnimJoint> hanim_joints() {
    static const std::vector<HAnimJoint> joints = [] {
        Table table;
        table.add("humanoid_root", 0, std::nullopt);
        table.add("sacroiliac", 1, spinal(30, 30, 30, 20));
        table.on_both_sides(add_leg);
        add_spine(table);
        table.on_both_sides(add_face);
        table.add("temporomandibular", 3, range({-1, -6, -2}, {28, 6, 2}, Vec3::UnitZ()), "skullbase");
        table.on_both_sides(add_arm);
        return table.joints();
    }();
    return joints;
}

ReducedSkeleton at_hanim_level(const Skeleton& skeleton, int level) {
    ReducedSkeleton reduced;
    std::vector<Vec3> from_heir;  // each old joint's place in its heir's frame
    for (const Joint& joint : skeleton.joints) {
        const auto standard = std::ranges::find(hanim_joints(), joint.name, &HAnimJoint::name);
        const int parent = joint.parent < 0 ? -1 : reduced.heir[joint.parent];
        const Vec3 offset = joint.rest.translation + (joint.parent < 0 ? Vec3::Zero() : from_heir[joint.parent]);
        if (parent >= 0 && (standard == hanim_joints().end() ? 3 : standard->level) > level) {
            reduced.heir.push_back(parent);
            from_heir.push_back(offset);
            continue;
        }
        reduced.source.push_back(static_cast<int>(reduced.heir.size()));
        reduced.heir.push_back(static_cast<int>(reduced.skeleton.joints.size()));
        from_heir.emplace_back(Vec3::Zero());
        Joint& kept = reduced.skeleton.joints.emplace_back(joint);
        kept.parent = parent;
        kept.rest.translation = offset;
    }
    for (Joint& joint : reduced.skeleton.joints) {
        if (joint.drive) {
            joint.drive->source = reduced.heir[joint.drive->source];
        }
    }
    for (const Site& site : skeleton.sites) {
        reduced.skeleton.sites.push_back({site.name, reduced.heir[site.joint], site.offset + from_heir[site.joint]});
    }
    pool_limits(skeleton, reduced);
    return reduced;
}

}  // namespace toile
