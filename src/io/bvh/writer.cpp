#include <fmt/format.h>

#include <set>

#include "toile/core/error.h"
#include "toile/core/euler.h"
#include "toile/io/bvh_writer.h"
#include "toile/motion/clip.h"
#include "toile/rig/transforms.h"

namespace toile {
namespace {

constexpr std::size_t max_joint_frames = 20'000'000;

/// The axes of three rotations, the outermost first, as a file lists them.
using Order = std::array<int, 3>;

float handedness(const Order& order) {
    return (order[0] + 1) % 3 == order[1] ? 1.0F : -1.0F;
}

/// The usual order, unless it comes near gimbal lock and another stays further from it.
Order safest_order(std::span<const Quat> rotations) {
    constexpr std::array<Order, 6> orders{{{2, 0, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {0, 1, 2}, {0, 2, 1}}};
    // Each item is the greatest sine of the middle angle, for the order that begins with its row and ends with its
    // column.
    Mat3 locked = Mat3::Zero();
    for (const Quat& rotation : rotations) {
        locked = locked.cwiseMax(rotation.toRotationMatrix().cwiseAbs());
    }
    const auto nearness = [&](const Order& order) { return std::max(locked(order[0], order[2]), 0.9F); };
    return std::ranges::min(orders, {}, nearness);
}

/// In radians, each set as near to the one before as can be.
std::vector<Vec3> angles_of(std::span<const Quat> rotations, const Order& order) {
    // `euler_angles` is for Y X Z, so the axes are renamed; a renaming that mirrors reverses every turn.
    const float sign = -handedness(order);
    std::vector<Vec3> all;
    Vec3 near = Vec3::Zero();
    for (const Quat& rotation : rotations) {
        const Vec3 axis = sign * rotation.vec();
        near = euler_angles(Quat(rotation.w(), axis[order[1]], axis[order[0]], axis[order[2]]), near);
        all.emplace_back(sign * Vec3(near.y(), near.x(), near.z()));
    }
    return all;
}

struct Bone {
    std::string name;
    int joint = -1;  ///< -1 for a root that was added
    std::vector<int> children;
    std::vector<Vec3> translations;  ///< on its parent, at each frame
    std::vector<Quat> rotations;
    Vec3 end = Vec3::Zero();
    bool moves = false;
    Order order{};
    std::vector<Vec3> angles;
};

/// Readers split a line at blanks, and some take a brace or the start of a comment anywhere.
std::string safe_name(std::string name, std::set<std::string>& taken) {
    const auto is_unsafe = [](char letter) {
        return static_cast<unsigned char>(letter) <= ' ' ||
               std::string_view("{}#/\x7F").find(letter) != std::string::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '_');
    const std::string base = name = name.empty() ? "joint" : name;
    for (int copy = 2; !taken.insert(name).second; ++copy) {
        name = fmt::format("{}_{}", base, copy);
    }
    return name;
}

/// In the joint's frame: its tip, or its furthest site, or else a little way on along the bone before it.
Vec3 end_of(const Skeleton& skeleton, int index) {
    const Joint& joint = skeleton.joints[index];
    std::optional<Vec3> end = joint.tip;
    for (const Site& site : skeleton.sites) {
        if (!joint.tip && site.joint == index && (!end || site.offset.norm() > end->norm())) {
            end = site.offset;
        }
    }
    const Vec3 before = joint.parent < 0 ? Vec3(0, 0.2F, 0) : joint.rest.translation;
    return end.value_or(joint.rest.rotation.conjugate() * before / 2);
}

class Writer {
public:
    Writer(const Skeleton& skeleton, LengthUnit unit) : skeleton_(skeleton), metres_(metres_per(unit)) {
        std::set<std::string> names;
        std::vector<int> roots;
        bones_.resize(skeleton.joints.size());
        for (int j = 0; j < std::ssize(bones_); ++j) {
            if (const Joint& joint = skeleton.joints[j]; !joint.drive) {
                bones_[j] = {.name = safe_name(joint.name, names), .joint = j};
                (joint.parent < 0 ? roots : bones_[joint.parent].children).push_back(j);
            }
        }
        root_ = roots.size() == 1 ? roots.front() : static_cast<int>(bones_.size());
        if (roots.size() != 1) {
            bones_.push_back({.name = safe_name("root", names), .children = roots});
        }
        for (const Affine& frame : joint_frames(skeleton, rest_pose(skeleton))) {
            unrest_.push_back(decomposed(frame).rotation.conjugate());
        }
    }

    std::string text(const BvhMotion& motion) {
        for (int frame = 0; frame < motion.frame_count; ++frame) {
            record(root_, motion.joints_at(frame), Quat::Identity(), Vec3::Zero());
        }
        text_ = "HIERARCHY\n";
        write_bone(root_, 0);
        put("MOTION\nFrames: {}\nFrame Time: {:.9f}\n", motion.frame_count, motion.frame_time);
        for (int frame = 0; frame < motion.frame_count; ++frame) {
            for (const Bone* bone : listed_) {
                if (bone->moves) {
                    put_point(bone->translations[frame], ' ');
                }
                const Vec3 angles = bone->angles[frame] * degrees(1);
                put("{:.4f} {:.4f} {:.4f} ", angles[0], angles[1], angles[2]);
            }
            text_.back() = '\n';
        }
        return std::move(text_);
    }

private:
    template <class... Arguments>
    void put(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    }

    void put_point(const Vec3& point, char after) {
        const Eigen::Vector3d scaled = point.cast<double>() / metres_;
        put("{:.6f} {:.6f} {:.6f}{}", scaled.x(), scaled.y(), scaled.z(), after);
    }

    void record(int index, const std::vector<Affine>& frames, const Quat& parent_turn, const Vec3& parent_place) {
        Bone& bone = bones_[index];
        const bool is_joint = bone.joint >= 0;
        const Quat turned = is_joint ? decomposed(frames[index]).rotation * unrest_[index] : Quat::Identity();
        const Vec3 place = is_joint ? Vec3(frames[index].translation()) : Vec3::Zero();
        if (is_joint && bone.translations.empty()) {
            bone.end = turned.conjugate() * (frames[index].linear() * end_of(skeleton_, index));
        }
        bone.translations.emplace_back(parent_turn.conjugate() * (place - parent_place));
        bone.rotations.push_back((parent_turn.conjugate() * turned).normalized());
        const float rounding = 1e-5F + 1e-6F * place.norm();
        bone.moves =
            bone.moves || index == root_ || (bone.translations.back() - bone.translations.front()).norm() > rounding;
        for (const int child : bone.children) {
            record(child, frames, turned, place);
        }
    }

    void write_bone(int index, std::size_t depth) {
        Bone& bone = bones_[index];
        bone.order = safest_order(bone.rotations);
        bone.angles = angles_of(bone.rotations, bone.order);
        listed_.push_back(&bone);

        const std::string indent(depth, '\t');
        put("{0}{1} {2}\n{0}{{\n{0}\tOFFSET ", indent, depth == 0 ? "ROOT" : "JOINT", bone.name);
        // Some readers add a root's position to its offset, and others do not.
        put_point(depth == 0 ? Vec3::Zero() : bone.translations.front(), '\n');
        put("{}\tCHANNELS {} {}rotation {}rotation {}rotation\n", indent,
            bone.moves ? "6 Xposition Yposition Zposition" : "3", "XYZ"[bone.order[0]], "XYZ"[bone.order[1]],
            "XYZ"[bone.order[2]]);
        for (const int child : bone.children) {
            write_bone(child, depth + 1);
        }
        if (bone.children.empty()) {
            put("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET ", indent);
            put_point(bone.end, '\n');
            put("{}\t}}\n", indent);
        }
        put("{}}}\n", indent);
    }

    const Skeleton& skeleton_;
    double metres_;
    std::vector<Bone> bones_;   ///< by joint
    std::vector<Quat> unrest_;  ///< undoes each joint's turn at rest
    int root_ = 0;
    std::vector<const Bone*> listed_;
    std::string text_;
};

}  // namespace

std::string encode_bvh(const Skeleton& skeleton, const BvhMotion& motion, LengthUnit unit) {
    if (skeleton.joints.empty()) {
        throw Error("there is no skeleton to write");
    }
    if (motion.frame_count > Clip::max_frames || motion.frame_count * skeleton.joints.size() > max_joint_frames) {
        throw Error(
            fmt::format("{} frames of {} joints are too many: the limits are {} frames, and {} frames times joints",
                        motion.frame_count, skeleton.joints.size(), Clip::max_frames, max_joint_frames));
    }
    return Writer(skeleton, unit).text(motion);
}

}  // namespace toile
