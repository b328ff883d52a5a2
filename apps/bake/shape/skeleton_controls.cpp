#include "shape/controls.h"

namespace toile::bake {
namespace {

const Vec3 out = Vec3::UnitX();
const Vec3 up = Vec3::UnitY();
const Vec3 forward = Vec3::UnitZ();

/// From 0 to 1 as `x` goes from `from` to `to`, evenly but for rounded ends.
float ramp(float from, float to, float x) {
    const float t = (x - from) / (to - from);
    return (smoothstep(-0.25F, 0.6F, t) + smoothstep(0.4F, 1.25F, t) + 2 * smoothstep(-0.1F, 1.1F, t)) / 4;
}

void add_heights(const Clay& clay, std::vector<Control>& controls) {
    const auto stretch = [&](const char* name, const char* from, const char* to, float freedom, float variety,
                             bool sided = false) {
        const float low = clay.at(from).y();
        const float high = clay.at(to).y();
        const auto field = [&](const Vec3& p) -> Vec3 { return up * (high - low) * ramp(low, high, p.y()); };
        controls.push_back({name, clay.carrying_arms(field), freedom, variety, sided});
    };
    stretch("legs", "l_talocrural", "crotch", 0.05F, 0);
    stretch("thighs", "l_knee", "crotch", 0.04F, 0);
    stretch("trunk", "crotch", "suprasternale", 0.04F, 0);
    stretch("pelvis", "crotch", "navel", 0.05F, 0.02F);
    stretch("loins", "navel", "l_waist_side", 0.1F, 0.15F);
    stretch("ribs", "l_waist_side", "l_thelion", 0.05F, 0.04F);
    stretch("upper_chest", "l_thelion", "l_shoulder", 0.06F, 0.06F);
    controls.push_back(
        {"neck_length", clay.mirrored([&](Index p, const Vec3&) -> Vec3 { return up * clay.head(p); }), 0.008F});
}

void add_shoulders(const Clay& clay, std::vector<Control>& controls) {
    const auto girdle = [&](const char* name, const Vec3& direction, float freedom, float variety, bool sided) {
        const float armpit = clay.at("l_armpit").y();
        const float joint = clay.at("l_shoulder").x();
        const auto field = [&](const Vec3& p) -> Vec3 {
            const float off_neck = smoothstep(0.25F * joint, 1.1F * joint, p.x());
            const float off_head = smoothstep(clay.at("menton").y() + 0.02F, clay.at("menton").y() - 0.04F, p.y());
            return direction * off_neck * off_head * smoothstep(armpit - 0.17F, armpit + 0.04F, p.y());
        };
        controls.push_back({name, clay.carrying_arms(field), freedom, variety, sided});
    };
    girdle("shoulder_width", out, 0.012F, 0.002F, true);
    girdle("shoulder_height", up, 0.016F, 0.006F, true);
    girdle("shoulders_forward", forward, 0.005F, 0.007F, false);

    const Vec3 neck = clay.at("l_neck_base");
    const auto near_neck = [&](Index p, const Vec3& place) -> Vec3 {
        return up * bell((place - neck).norm(), 0, 0.05F) * (1 - clay.head(p));
    };
    controls.push_back({"neck_base", clay.mirrored(near_neck), 0.005F, 0.003F, true});

    const Vec3 nape = clay.at("cervicale");
    const auto near_nape = [&](Index, const Vec3& p) -> Vec3 { return up * bell((p - nape).norm(), 0, 0.05F); };
    controls.push_back({"nape", clay.mirrored(near_nape), 0.005F});
}

void add_arms(const Clay& clay, std::vector<Control>& controls) {
    const auto stretch = [&](const char* name, const char* from, const char* to) {
        const Vec3 bone = clay.at(to) - clay.at(from);
        const auto field = [&](Index p, const Vec3& place) -> Vec3 {
            return bone * clay.arm(p) * ramp(0.15F, 0.85F, (place - clay.at(from)).dot(bone) / bone.squaredNorm());
        };
        controls.push_back({name, clay.mirrored(field), 0.06F, 0, true});
    };
    stretch("upper_arm_length", "l_shoulder", "l_elbow");
    stretch("forearm_length", "l_elbow", "l_radiocarpal");

    const Vec3 wrist = clay.at("l_radiocarpal");
    const Vec3 along = (clay.at("l_metacarpophalangeal_3") - wrist).normalized();
    const auto hand = [&](const char* name, const Mat3& scale, float freedom) {
        const auto field = [&](Index p, const Vec3& place) -> Vec3 {
            return scale * (place - wrist) * clay.arm(p) * smoothstep(-0.015F, 0.04F, along.dot(place - wrist));
        };
        controls.push_back({name, clay.mirrored(field), freedom, 0, true});
    };
    hand("hand_size", Mat3::Identity(), 0.06F);
    hand("hand_length", along * along.transpose(), 0.04F);
}

void add_feet_and_head(const Clay& clay, std::vector<Control>& controls) {
    const Vec3 ankle = clay.at("l_talocrural");
    const auto foot = [&](const char* name, const Vec3& axis) {
        const auto field = [&](Index, const Vec3& p) -> Vec3 {
            return axis * axis.dot(p - ankle) * smoothstep(ankle.y() + 0.07F, ankle.y() - 0.02F, p.y());
        };
        controls.push_back({name, clay.mirrored(field), 0.07F, 0, true});
    };
    foot("foot_length", forward);
    foot("foot_breadth", out);

    const Vec3 base(0, clay.at("l_gonion").y(), clay.at("skullbase").z());
    const auto head = [&](const char* name, const Vec3& scale, float freedom) {
        const auto field = [&](Index p, const Vec3& place) -> Vec3 {
            return scale.cwiseProduct(place - base) * clay.head(p);
        };
        controls.push_back({name, clay.mirrored(field), freedom});
    };
    head("head_size", Vec3::Ones(), 0.04F);
    head("head_breadth", out, 0.02F);
    head("head_length", forward, 0.02F);
}

/// The source stands with its feet wide apart; thin people need not.
Control stance(const Clay& clay) {
    const float hip = clay.at("l_hip").y();
    const float ankle = clay.at("l_talocrural").y();
    const auto field = [&](Index p, const Vec3& place) -> Vec3 {
        const float down = std::clamp((hip - 0.03F - place.y()) / (hip - 0.03F - ankle), 0.0F, 1.0F);
        return out * (1 - clay.arm(p)) * down * smoothstep(0, 0.25F, down) * smoothstep(0, 0.02F, place.x());
    };
    const float spread = clay.at("l_talocrural").x() - clay.at("l_hip").x();
    return {
        .name = "stance", .field = clay.mirrored(field), .freedom = 1e-4F, .usual = [spread](const Physique& person) {
            return 0.035F + 0.045F * smoothstep(22, 50, person.bmi) - spread;
        }};
}

/// Heavy arms are held farther out, to stay clear of the trunk.
Control arms_out(const Clay& clay) {
    const Vec3 shoulder = clay.at("l_shoulder");
    const auto field = [&](Index p, const Vec3& place) -> Vec3 {
        return forward.cross(place - shoulder) * clay.arm(p);
    };
    return {.name = "arms_out", .field = clay.mirrored(field), .freedom = 1e-4F, .usual = [](const Physique& person) {
                return radians(11) * smoothstep(25, 50, person.bmi);
            }};
}

}  // namespace

std::vector<Control> skeleton_controls(const Clay& clay) {
    std::vector<Control> controls{{"size", clay.shape(), 0.05F}, stance(clay), arms_out(clay)};
    add_heights(clay, controls);
    add_shoulders(clay, controls);
    add_arms(clay, controls);
    add_feet_and_head(clay, controls);
    return controls;
}

}  // namespace toile::bake
