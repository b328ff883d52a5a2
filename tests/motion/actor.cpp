#include "actor.h"

#include <sstream>

namespace toile::testing {

const Scheme motion_builder{"MotionBuilder",
                            "Left,Right",
                            "Hips,Spine,Spine1,Spine2,Neck,Head",
                            "?Shoulder,?Arm,?ForeArm,?Hand",
                            "?UpLeg,?Leg,?Foot,?ToeBase",
                            "?Hand*#,Thumb,Index,Middle,Ring,Pinky"};

namespace {

using Turn = std::function<Quat(const Act&)>;

/// A joint of the actor, who rests as H-Anim does.
struct Bone {
    std::string name;
    int parent;
    Vec3 offset;
    Vec3 direction;  ///< to the next joint
    Turn turn;
    float arm_side = 0;
};

std::vector<std::string> split(const std::string& text) {
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, ',');) {
        words.push_back(word);
    }
    return words;
}

std::string replaced(std::string text, char mark, const std::string& with) {
    const auto place = text.find(mark);
    return place == std::string::npos ? text : text.replace(place, 1, with);
}

Turn about(const Vec3& axis, float Act::* angle, float factor) {
    return [=](const Act& act) { return turn(factor * (act.*angle), axis); };
}

const Turn still = [](const Act& /*act*/) { return Quat::Identity(); };

/// Adds joints in a row. `steps` holds the first one's offset and then each bone. Returns the last joint.
int add_chain(std::vector<Bone>& bones, int parent, const std::vector<std::string>& names,
              const std::vector<Vec3>& steps, const std::vector<Turn>& turns, float arm_side = 0) {
    Vec3 offset = steps[0];
    std::size_t k = 0;
    for (const std::string& name : names) {
        if (name.starts_with('+')) {
            offset /= 2;
            bones.push_back({name.substr(1), parent, offset, offset, still, arm_side});
        } else {
            bones.push_back({name, parent, offset, steps[k + 1], turns[k], arm_side});
            offset = steps[++k];
        }
        parent = static_cast<int>(bones.size()) - 1;
    }
    return parent;
}

void add_side(std::vector<Bone>& bones, const Scheme& scheme, int side) {
    const float out = side == 0 ? 1.0F : -1.0F;
    const auto names = [&](const std::string& list) {
        std::vector<std::string> words = split(list);
        for (std::string& word : words) {
            word = replaced(word, '?', split(scheme.sides)[side]);
        }
        return words;
    };
    const Vec3 x = Vec3::UnitX();
    const Vec3 z = Vec3::UnitZ();
    add_chain(bones, 0, names(scheme.leg),
              {{out * 0.09F, 0, 0}, {0, -actor_leg / 2, 0}, {0, -actor_leg / 2, 0}, {0, -0.06F, 0.13F}, {0, 0, 0.06F}},
              {about(x, &Act::squat, -1), about(x, &Act::squat, 2), about(x, &Act::squat, -1), still});
    const int hand = add_chain(
        bones, 3, names(scheme.arm),
        {{out * 0.03F, 0.12F, 0}, {out * 0.15F, 0, 0}, {0, -0.29F, 0}, {0, -0.26F, 0}, {0, -0.09F, 0}},
        {still, about(z, &Act::arm_out, out), about(x, &Act::elbow, -1), about(Vec3::UnitY(), &Act::palm_turn, -out)},
        out);
    const std::vector<std::string> fingers = names(scheme.fingers);
    for (int finger = 0; finger + 1 < std::ssize(fingers); ++finger) {
        const std::string name = replaced(fingers[0], '*', fingers[finger + 1]);
        const Vec3 bone = finger == 0 ? Vec3(0, -0.025F, 0.02F) : Vec3(0, -0.028F, 0);
        const Vec3 base =
            finger == 0 ? Vec3(0, -0.02F, 0.02F) : Vec3(0, -0.09F, 0.02F * static_cast<float>(2 - finger));
        add_chain(bones, hand, {replaced(name, '#', "1"), replaced(name, '#', "2"), replaced(name, '#', "3")},
                  {base, bone, bone, bone}, std::vector(3, finger == 0 ? still : about(z, &Act::fist, -out)), out);
    }
}

std::vector<Bone> make_bones(const Scheme& scheme) {
    std::vector<Bone> bones;
    const Turn bow = about(Vec3::UnitX(), &Act::bow, 1.0F / 3);
    const Turn look = about(Vec3::UnitY(), &Act::head_turn, 0.5F);
    add_chain(bones, -1, split(scheme.spine),
              {Vec3::Zero(), {0, 0.1F, 0}, {0, 0.13F, 0}, {0, 0.13F, 0}, {0, 0.17F, 0}, {0, 0.1F, 0}, {0, 0.18F, 0}},
              {about(Vec3::UnitY(), &Act::heading, 1), bow, bow, bow, look, look});
    add_side(bones, scheme, 1);
    add_side(bones, scheme, 0);
    return bones;
}

/// The joint's own axes while the actor rests.
Quat own_axes(const Bone& bone, Axes axes, int number) {
    switch (axes) {
        case Axes::arms_down:
            return Quat::Identity();
        case Axes::t_pose:
            return turn(bone.direction.x() == 0 ? -bone.arm_side * pi / 2 : 0.0F, Vec3::UnitZ());
        case Axes::arbitrary:
            return from_rotation_vector(
                Vec3(1.3F, 0.7F, 2.1F)
                    .cwiseProduct(Vec3(std::sin(number * 1.7F), std::cos(number * 2.3F), std::sin(number * 0.9F + 1))));
        default:
            const Vec3 side = bone.direction.x() == 0 ? Vec3::UnitX() : Vec3::UnitZ();
            return turn_between(Vec3::Unit(axes == Axes::bones_along_x ? 0 : 1), Vec3::UnitZ(), bone.direction, side);
    }
}

}  // namespace

Clip perform(const Rig& rig, int frame_count, const std::function<Act(float)>& act) {
    const std::vector<Bone> bones = make_bones(rig.scheme);
    auto skeleton = std::make_shared<Skeleton>();
    Clip clip{.name = "act", .skeleton = skeleton, .frame_time = 1.0 / 60, .frame_count = frame_count};
    std::vector<Quat> axes;
    for (int j = 0; j < std::ssize(bones); ++j) {
        const Bone& bone = bones[j];
        axes.push_back(own_axes(bone, rig.axes, j));
        const Quat from_parent = bone.parent < 0 ? Quat::Identity() : axes[bone.parent].conjugate();
        const std::string name = rig.scheme.prefix + bone.name;
        skeleton->joints.push_back({name, bone.parent, {.translation = from_parent * bone.offset * rig.unit}});
        if (std::ranges::find(bones, j, &Bone::parent) == bones.end()) {
            skeleton->sites.push_back({name + "_end", j, axes[j].conjugate() * bone.direction * rig.unit});
        }
        std::vector<Quat> rotations;
        std::vector<Vec3> translations;
        for (int frame = 0; frame < frame_count; ++frame) {
            const Act now = act(static_cast<float>(frame) / 60);
            rotations.push_back(from_parent * bone.turn(now) * axes[j]);
            if (j == 0) {
                translations.emplace_back((now.shift + Vec3(0, 0.08F + actor_leg * std::cos(now.squat), 0)) * rig.unit);
            }
        }
        clip.tracks.push_back({ChunkedArray<Quat>(rotations), ChunkedArray<Vec3>(translations)});
    }
    return clip;
}

Clip exercise(const Rig& rig) {
    return perform(rig, 121, [](float time) {
        const float wave = std::sin(pi * time);
        const float swell = (1 - std::cos(pi * time)) / 2;
        return Act{.squat = 0.6F * swell,
                   .bow = 0.4F * swell,
                   .head_turn = 0.6F * wave,
                   .arm_out = 0.5F + 0.7F * swell,
                   .elbow = 0.8F + 0.7F * wave,
                   .palm_turn = 0.7F * wave,
                   .fist = swell,
                   .heading = 0.5F};
    });
}

}  // namespace toile::testing
