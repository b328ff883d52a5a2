#include "grasp/hand.h"

#include <set>

#include "target/physique.h"
#include "toile/core/error.h"
#include "toile/motion/transfer.h"
#include "toile/skin/deformation.h"

namespace toile {
namespace motion {
namespace {

std::vector<std::string> hanim_names_of(const Figure& figure) {
    std::optional<HumanoidNames> named = name_humanoid(figure);
    if (!named) {
        throw Error("it has no arms and hands");
    }
    return std::move(named->names);
}

int joint_among(const std::vector<std::string>& names, HandSide side, const std::string& name) {
    const auto found = std::ranges::find(names, (side == HandSide::left ? "l_" : "r_") + name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

/// A vertex, in the parts that the palm and each bone of each digit carry.
using Shares = Eigen::Matrix<float, 4, 1 + 3 * finger_count>;

/// Collects points of the skin, no two in one cell of a grid.
class FleshSampler {
public:
    FleshSampler(HandBuild& hand, float spacing) : hand_(hand), spacing_(spacing) {}

    void add(const Shares& shares) {
        const Vec3 at = shares.topRows<3>().rowwise().sum();
        const Eigen::Vector3i cell = (at / spacing_).array().floor().cast<int>();
        const auto hold = [&](int digit) { return shares.row(3).segment<3>(1 + 3 * digit).sum(); };
        const int digit = std::ranges::max({0, 1, 2, 3, 4}, {}, hold);
        if (!taken_.insert({digit, cell.x(), cell.y(), cell.z()}).second) {
            return;
        }
        if (hold(digit) < 0.1F) {
            hand_.palm_skin.push_back(at);
            return;
        }
        FleshPoint& point = hand_.digits[digit].flesh.emplace_back();
        point.parts.rightCols<3>() = shares.middleCols<3>(1 + 3 * digit);
        point.parts.col(0) = shares.rowwise().sum() - point.parts.rightCols<3>().rowwise().sum();
        point.parts.row(3).maxCoeff(&point.bone);
    }

    /// An edge of the object could slip between the corners of a large triangle.
    void add_between(const Shares& a, const Shares& b, const Shares& c) {
        const auto apart = [](const Shares& from, const Shares& to) { return (to - from).rowwise().sum().norm(); };
        const float longest = std::max({apart(a, b), apart(b, c), apart(c, a)});
        const int cuts = std::min(static_cast<int>(std::lround(longest / spacing_)), 24);
        for (int i = 0; cuts > 1 && i <= cuts; ++i) {
            for (int j = 0; i + j <= cuts; ++j) {
                add(a + ((b - a) * static_cast<float>(i) + (c - a) * static_cast<float>(j)) / static_cast<float>(cuts));
            }
        }
    }

private:
    HandBuild& hand_;
    float spacing_;
    std::set<std::array<int, 4>> taken_;
};

/// `columns` gives each joint's column of Shares, or -1 outside the hand.
void add_flesh(const Figure& figure, const Affine& hand_from_model, const std::vector<int>& columns,
               FleshSampler& sampler) {
    const std::vector<Deformation> resting = deformations(figure, rest_pose(*figure.skeleton));
    for (std::size_t s = 0; s < resting.size(); ++s) {
        const Surface& surface = figure.surfaces[s];
        if (!surface.weights || !resting[s].palette) {
            continue;
        }
        std::vector<int> index(surface.weights->size(), -1);
        std::vector<Shares> vertices;
        for (std::size_t v = 0; v < index.size(); ++v) {
            const Influences& on = (*surface.weights)[v];
            if (columns[on.joints[0]] < 0) {
                continue;
            }
            Shares shares = Shares::Zero();
            for (std::size_t k = 0; k < on.joints.size(); ++k) {
                const Vec3 at = hand_from_model * ((*resting[s].palette)[on.joints[k]] * surface.mesh.positions[v]);
                shares.col(std::max(columns[on.joints[k]], 0)) += on.weights[k] * at.homogeneous();
            }
            index[v] = static_cast<int>(vertices.size());
            sampler.add(vertices.emplace_back(shares));
        }
        for (const Triangle& corners :
             vertices.empty() ? std::vector<Triangle>() : triangulate(*surface.mesh.topology)) {
            if (std::ranges::all_of(corners, [&](Index v) { return index[v] >= 0; })) {
                sampler.add_between(vertices[index[corners[0]]], vertices[index[corners[1]]],
                                    vertices[index[corners[2]]]);
            }
        }
    }
}

/// From a parent's axes to the hand's, or back if they are transposed. A mirror reverses a turn.
Quat in_axes(const Mat3& axes, const Quat& rotation) {
    const Vec3 axis = axes * rotation.vec() * std::copysign(1.0F, axes.determinant());
    return Quat(rotation.w(), axis.x(), axis.y(), axis.z()).normalized();
}

DigitTurns bent_finger(const Digit& digit, float fan, const Vec3& bends) {
    const Quat straight = turn_between(digit.places[1] - digit.places[0], Vec3::UnitY());
    const Vec3 hinge = straight.conjugate() * Vec3::UnitX();
    const auto resting = [&](int joint) {
        const Vec3 bone = straight * (digit.places[joint + 1] - digit.places[joint]);
        return std::atan2(bone.z(), bone.y());
    };
    return {turn(bends[0], Vec3::UnitX()) * turn(-fan, Vec3::UnitZ()) * straight, turn(bends[1] - resting(1), hinge),
            turn(bends[2] + resting(1) - resting(2), hinge)};
}

/// The thumb stands out from the hand with its pad towards the fingers, and closes in that plane.
DigitTurns bent_thumb(const Digit& digit, float standing, const Vec3& bends) {
    constexpr float spread = radians(66);
    const Vec3 bone = (digit.places[2] - digit.places[0]).normalized();
    const Vec3 pad = across(Vec3(-1, 0.5F, 1), bone).normalized();
    const Vec3 wanted(std::sin(spread) * std::cos(standing), std::cos(spread), std::sin(spread) * std::sin(standing));
    const Quat out = turn_between(bone, pad, wanted, Vec3(-0.2F, 0.95F, 0.5F) - digit.places[0]);
    const Vec3 hinge = bone.cross(pad);
    return {out * turn(bends[0], hinge), turn(bends[1], hinge), turn(bends[2], hinge)};
}

}  // namespace

std::array<Affine, 4> Digit::moves(const DigitTurns& turns) const {
    std::array<Affine, 4> moved{Affine::Identity()};
    for (int k = 0; k < 3; ++k) {
        Affine own(turns[k]);
        own.translation() = places[k] - own.linear() * places[k];
        moved[k + 1] = moved[k] * own;
    }
    return moved;
}

std::vector<Vec3> Digit::skin(const DigitTurns& turns) const {
    const std::array<Affine, 4> moved = moves(turns);
    std::vector<Vec3> points;
    points.reserve(flesh.size());
    for (const FleshPoint& point : flesh) {
        Vec4 sum = point.parts.col(0);
        for (int k = 1; k < 4; ++k) {
            sum += moved[k].matrix() * point.parts.col(k);
        }
        points.emplace_back(sum.head<3>());
    }
    return points;
}

Quat HandBuild::rotation(const Digit& digit, int joint, const Quat& turned) const {
    return in_axes(digit.parent_axes[joint].transpose(), turned) * skeleton->joints[digit.joints[joint]].rest.rotation;
}

DigitTurns HandBuild::bent(int digit, const HandGrip& grip, const Vec3& bends) const {
    // Fingers that lie together converge a little, as they do in a fist.
    constexpr std::array together{0.0F, -1.0F, 0.0F, 2.0F, 5.0F};
    constexpr std::array apart{0.0F, 13.0F, 0.0F, -10.0F, -22.0F};
    const Digit& build = digits[digit];
    DigitTurns turns = digit == 0
                           ? bent_thumb(build, grip.thumb, bends)
                           : bent_finger(build, radians(std::lerp(together[digit], apart[digit], grip.spread)), bends);
    const auto limited = [&](int k, const Quat& turned) {
        const Joint& joint = skeleton->joints[build.joints[k]];
        const Quat held = within_limits(joint, rotation(build, k, turned));
        return in_axes(build.parent_axes[k], held * joint.rest.rotation.conjugate());
    };
    // At its limits a thumb gives up its roll before its direction.
    const Vec3 bone = build.places[2] - build.places[0];
    const Vec3 aim = turns[0] * bone;
    for (int pass = 0; digit == 0 && pass < 3; ++pass) {
        turns[0] = limited(0, turns[0]);
        turns[0] = turn_between(turns[0] * bone, aim) * turns[0];
    }
    for (int k = 0; k < 3; ++k) {
        turns[k] = limited(k, turns[k]);
    }
    return turns;
}

HandBuild measure_hand(const Figure& figure, HandSide side, float spacing) {
    const std::vector<std::string> names = hanim_names_of(figure);
    const std::vector<Joint>& joints = figure.skeleton->joints;
    const std::vector<Affine> frames = joint_frames(*figure.skeleton, rest_pose(*figure.skeleton));
    const int wrist = joint_among(names, side, "radiocarpal");
    HandBuild hand{.skeleton = figure.skeleton, .handedness = side == HandSide::left ? -1.0F : 1.0F};
    std::vector<int> columns(joints.size(), -1);
    std::vector<Vec3> knuckles;
    for (int d = 0; d < finger_count; ++d) {
        std::array<int, 3> found{};
        for (int k = 0; k < 3; ++k) {
            found[k] = joint_among(names, side, finger_joint_name(d, k));
        }
        for (int k = 0; k < 3 && std::ranges::min(found) >= 0; ++k) {
            hand.digits[d].joints[k] = found[k];
            columns[found[k]] = 1 + 3 * d + k;
        }
        if (d > 0 && hand.digits[d].exists()) {
            knuckles.emplace_back(frames[found[0]].translation());
        }
    }
    if (wrist < 0 || !hand.digits[0].exists() || knuckles.size() < 2) {
        throw Error("its hand has no thumb and two fingers of three joints each; a body needs H-Anim level 2 or 3");
    }
    columns[wrist] = 0;
    for (std::size_t j = wrist + 1; j < joints.size(); ++j) {
        columns[j] = columns[j] < 0 && joints[j].parent >= 0 ? columns[joints[j].parent] : columns[j];
    }

    const Vec3 along = knuckles[1] - frames[wrist].translation();
    hand.palm = along.norm();
    const Vec3 thumbward = across(knuckles.front() - knuckles.back(), along / hand.palm).normalized() * hand.palm;
    Affine model_from_hand(Eigen::Translation3f{frames[wrist].translation()});
    model_from_hand.linear() << thumbward, along, hand.handedness * thumbward.cross(along) / hand.palm;
    hand.wrist_from_hand = frames[wrist].inverse() * model_from_hand;
    const Affine hand_from_model = model_from_hand.inverse();
    for (Digit& digit : hand.digits) {
        for (int k = 0; k < 3 && digit.exists(); ++k) {
            const Affine& parent = frames[joints[digit.joints[k]].parent];
            digit.places[k] = hand_from_model * frames[digit.joints[k]].translation();
            digit.parent_axes[k] = (hand_from_model.linear() * parent.linear()).colwise().normalized();
        }
    }

    FleshSampler sampler(hand, spacing);
    add_flesh(figure, hand_from_model, columns, sampler);
    for (Digit& digit : hand.digits) {
        Vec4 last_bone = Vec4::Zero();
        for (const FleshPoint& point : digit.flesh) {
            last_bone += point.bone == 3 ? Vec4(point.parts.rowwise().sum()) : Vec4::Zero();
        }
        if (digit.exists() && last_bone.w() == 0) {
            throw Error("no skin moves with the tips of its fingers");
        }
        digit.places[3] = digit.exists() ? Vec3(2 * last_bone.hnormalized() - digit.places[2]) : Vec3::Zero();
    }
    return hand;
}

}  // namespace motion

std::array<int, 3> arm_joints(const Figure& figure, HandSide side) {
    const std::vector<std::string> names = motion::hanim_names_of(figure);
    return {motion::joint_among(names, side, "shoulder"), motion::joint_among(names, side, "elbow"),
            motion::joint_among(names, side, "radiocarpal")};
}

}  // namespace toile
