#include "rigging/sketch.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "toile/mesh/stature.h"
#include "toile/rig/hanim.h"

namespace toile::bind {
namespace {

/// `turns` takes each joint from rest to the way that it lies.
Rig rig_with(const Sketch& sketch, std::span<const Quat> turns) {
    Rig rig{.skeleton = {sketch.joints, sketch.sites}};
    for (int j = 0; j < std::ssize(turns); ++j) {
        Joint& joint = rig.skeleton.joints[j];
        const Quat into_parent = joint.parent < 0 ? Quat::Identity() : turns[joint.parent].conjugate();
        if (joint.parent >= 0) {
            joint.rest.translation = into_parent * (sketch.place(j) - sketch.place(joint.parent));
        }
        if (joint.tip) {
            joint.tip = turns[j].conjugate() * (*joint.tip - sketch.place(j));
        }
        rig.pose.push_back({joint.rest.translation, (into_parent * turns[j]).normalized()});
    }
    for (Site& site : rig.skeleton.sites) {
        site.offset = turns[site.joint].conjugate() * (site.offset - sketch.place(site.joint));
    }
    drive_joints(rig.skeleton, rig.pose);
    return rig;
}

Quat turn_from_rest(const Sketch& sketch, int joint, const Quat& of_parent, const Quat& facing) {
    const std::string& name = sketch.joints[joint].name;
    const auto is = [&](const char* part) { return name.ends_with(part) && name[1] == '_'; };
    const auto find = [&](const char* part) { return sketch.find_joint(name.substr(0, 2) + part); };
    const auto way_to = [&](const char* part) -> Vec3 { return sketch.place(*find(part)) - sketch.place(joint); };
    const Vec3 down = -Vec3::UnitY();
    const auto hanging = [&](const Vec3& aim) {
        return (turn_between(of_parent * down, aim) * of_parent).normalized();
    };
    if (is("_hip") || is("_knee") || is("_elbow")) {
        return hanging(way_to(is("_hip") ? "knee" : (is("_knee") ? "talocrural" : "radiocarpal")));
    }
    if (is("_shoulder")) {
        // An elbow bends forwards; one that is nearly straight does not show which way that is.
        const Vec3 forearm = (way_to("radiocarpal") - way_to("elbow")).normalized();
        return forearm.dot(way_to("elbow").normalized()) < 0.85F
                   ? turn_between(down, Vec3::UnitZ(), way_to("elbow"), forearm)
                   : hanging(way_to("elbow"));
    }
    if (is("_radiocarpal") && find("metacarpophalangeal_3")) {
        // The index finger is in front.
        const Vec3 last = way_to(find("metacarpophalangeal_5") ? "metacarpophalangeal_5" : "metacarpophalangeal_3");
        return turn_between(down, Vec3::UnitZ(), way_to("metacarpophalangeal_3"),
                            way_to("metacarpophalangeal_2") - last);
    }
    return is("_talocrural") ? facing : of_parent;
}

/// Each vertebra of H-Anim's level 2 bends for those that the level leaves out.
const Skeleton& standard_limits() {
    static const Skeleton limits = [] {
        Skeleton whole;
        for (const HAnimJoint& joint : hanim_joints()) {
            const int parent = whole.find_joint(joint.parent).value_or(-1);
            whole.joints.push_back({.name = joint.name, .parent = parent, .limits = joint.limits});
        }
        return at_hanim_level(whole, 2).skeleton;
    }();
    return limits;
}

}  // namespace

int Sketch::add(std::string name, int parent, const Vec3& place) {
    joints.push_back({.name = std::move(name), .parent = parent, .rest = {place}});
    return static_cast<int>(joints.size()) - 1;
}

Rig plain_rig(const Sketch& sketch) {
    return rig_with(sketch, std::vector(sketch.joints.size(), Quat::Identity()));
}

Rig hanim_rig(const Sketch& sketch, const Quat& facing, float floor) {
    std::vector<Quat> turns{facing};
    for (int j = 1; j < std::ssize(sketch.joints); ++j) {
        turns.push_back(turn_from_rest(sketch, j, turns[sketch.joints[j].parent], facing));
    }
    Rig rig = rig_with(sketch, turns);
    for (Joint& joint : rig.skeleton.joints) {
        if (const auto standard = standard_limits().find_joint(joint.name)) {
            joint.limits = standard_limits().joints[*standard].limits;
        }
    }
    Vec3& root = rig.skeleton.joints.front().rest.translation;
    root = Vec3::Zero();
    const std::vector<Affine> frames = joint_frames(rig.skeleton, rest_pose(rig.skeleton));
    for (const char* name : {"l_talocrural", "r_talocrural"}) {
        const int ankle = sketch.joint(name);
        root.y() += (sketch.place(ankle).y() - floor - frames[ankle].translation().y()) / 2;
    }
    return rig;
}

Quat facing_of(const Solid& solid) {
    Vec3 forwards = widest_direction(solid.graph->places, solid.triangles, Vec3::UnitY()).cross(Vec3::UnitY());
    for (const Vec3& axis : {Vec3(0, 0, 1), Vec3(1, 0, 0)}) {
        forwards = std::abs(forwards.dot(axis)) > 0.99F ? axis : forwards;
    }
    const float height = solid.box.sizes().y();
    const auto middle_between = [&](float low, float high) {
        float sum = 0;
        float area = 0;
        for (Index node = 0; node < solid.graph->size(); ++node) {
            if (const float level = (solid.place(node).y() - solid.box.min().y()) / height;
                level > low && level < high) {
                sum += solid.areas[node] * solid.place(node).dot(forwards);
                area += solid.areas[node];
            }
        }
        return sum / area;
    };
    // With no feet to tell by, it faces the way that is nearer to +Z.
    forwards *= forwards.z() < 0 ? -1 : 1;
    forwards *= middle_between(0.004F, 0.035F) < middle_between(0.07F, 0.17F) - 0.005F * height ? -1 : 1;
    return turn(std::atan2(forwards.x(), forwards.z()), Vec3::UnitY());
}

}  // namespace toile::bind
