#include "target/physique.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile::motion {
namespace {

class JointFinder {
public:
    explicit JointFinder(const Skeleton& skeleton)
        : skeleton_(skeleton), frames_(joint_frames(skeleton, rest_pose(skeleton))) {}

    [[nodiscard]] RestJoint at(int index) const { return {index, frames_[index].translation()}; }

    /// `usual` is the joint's place on the left, as a share of the root's height.
    [[nodiscard]] RestJoint find(int side, const std::string& name, const Vec3& usual) const {
        const std::optional<int> index = skeleton_.find_joint((side == 0 ? "l_" : "r_") + name);
        const float scale = frames_[0].translation().y();
        return index ? at(*index) : RestJoint{-1, scale * Vec3(outwards(side) * usual.x(), usual.y(), usual.z())};
    }

    [[nodiscard]] std::optional<Vec3> site(int side, const std::string& name) const {
        const std::optional<int> index = skeleton_.find_site((side == 0 ? "l_" : "r_") + name);
        if (!index) {
            return std::nullopt;
        }
        return frames_[skeleton_.sites[*index].joint] * skeleton_.sites[*index].offset;
    }

private:
    const Skeleton& skeleton_;
    std::vector<Affine> frames_;
};

LimbBuild make_limb(const RestJoint& upper, const RestJoint& middle, const RestJoint& end, float bend_sign) {
    const float upper_length = (middle.at - upper.at).norm();
    const float lower_length = (end.at - middle.at).norm();
    if (upper_length < 1e-3F || lower_length < 1e-3F) {
        throw Error("the figure's limbs have no length");
    }
    return {upper, middle, end, upper_length, lower_length, bend_sign, 0.13F * upper_length};
}

FootBuild make_foot(const RestJoint& ankle, const RestJoint& toes) {
    FootBuild foot{.toes = toes, .ball = toes.at - ankle.at};
    foot.heel = Vec3(0, -ankle.at.y(), -0.25F * foot.ball.z());
    foot.half_width = 0.25F * foot.ball.z();
    foot.toe_length = 0.5F * foot.ball.z();
    foot.heel_hull = {foot.heel};
    return foot;
}

FingerBuild make_finger(const JointFinder& joints, int side, int finger) {
    std::array<RestJoint, 3> found;
    for (int k = 0; k < 3; ++k) {
        found[k] = joints.find(side, finger_joint_name(finger, k), Vec3::Zero());
        if (found[k].index < 0) {
            return {};
        }
    }
    const Vec3 second = (found[2].at - found[1].at).normalized();
    const std::optional<Vec3> tip = joints.site(side, fmt::format("carpal_distal_phalanx_{}", finger + 1));
    return {{found[0].index, found[1].index, found[2].index},
            {(found[1].at - found[0].at).normalized(), second, tip ? (*tip - found[2].at).normalized() : second}};
}

void find_spine(const JointFinder& joints, Physique& physique) {
    const Skeleton& skeleton = *physique.skeleton;
    std::vector<Vertebra>& spine = physique.spine;
    for (int j = skeleton.find_joint("skullbase").value_or(0); j > 0; j = skeleton.joints[j].parent) {
        spine.insert(spine.begin(), {joints.at(j)});
    }
    if (spine.size() < 2) {
        spine = {{{-1, physique.root.at}}, {{-1, 1.65F * physique.root.at}}};
    }
    if (spine.size() > Physique::max_vertebrae) {
        throw Error("the figure has more vertebrae than H-Anim gives it");
    }
    for (int j = physique.arms[0].upper.index; j > 0; j = skeleton.joints[j].parent) {
        const auto carrier = std::ranges::find(spine, j, [](const Vertebra& item) { return item.joint.index; });
        if (carrier != spine.end()) {
            physique.chest = static_cast<int>(carrier - spine.begin());
            break;
        }
    }
    const float hips = physique.hips.y();
    const float shoulders = physique.arms[0].upper.at.y();
    const float neck = spine[physique.chest].joint.at.y();
    const float head = spine.back().joint.at.y();
    for (int k = 0; k + 1 < std::ssize(spine); ++k) {
        const float middle = (spine[k].joint.at.y() + spine[k + 1].joint.at.y()) / 2;
        spine[k].height = k <= physique.chest ? std::min((middle - hips) / (shoulders - hips), 1.0F)
                                              : 1 + (middle - neck) / (head - neck);
    }
    spine.back().height = 2;
}

}  // namespace

std::string finger_joint_name(int finger, int joint) {
    const auto names = finger == 0 ? std::array{"carpometacarpal", "metacarpophalangeal", "carpal_interphalangeal"}
                                   : std::array{"metacarpophalangeal", "carpal_proximal_interphalangeal",
                                                "carpal_distal_interphalangeal"};
    return fmt::format("{}_{}", names.at(joint), finger + 1);
}

bool has_hanim_rest(const Skeleton& skeleton) {
    const auto is_plain = [](const Joint& joint) {
        return joint.rest.rotation.vec().isZero(1e-4F) && joint.rest.scale.isOnes(1e-4F);
    };
    return skeleton.find_joint("humanoid_root") == 0 && std::ranges::all_of(skeleton.joints, is_plain);
}

Physique measure_physique(const Figure& figure, float clothes) {
    const Skeleton& skeleton = *figure.skeleton;
    if (!has_hanim_rest(skeleton)) {
        throw Error("only a figure with an H-Anim skeleton can be given motion");
    }
    const JointFinder joints(skeleton);
    Physique physique{.skeleton = figure.skeleton, .root = joints.at(0)};
    for (const int side : both_sides) {
        const auto find = [&](const char* name, float x, float y, float z = 0) {
            return joints.find(side, name, {x, y, z});
        };
        physique.legs[side] =
            make_limb(find("hip", 0.1F, 0.97F), find("knee", 0.1F, 0.52F), find("talocrural", 0.1F, 0.08F), 1);
        physique.arms[side] =
            make_limb(find("shoulder", 0.2F, 1.5F), find("elbow", 0.2F, 1.2F), find("radiocarpal", 0.2F, 0.93F), -1);
        physique.clavicles[side] = find("sternoclavicular", 0.02F, 1.5F);
        physique.feet[side] = make_foot(physique.legs[side].end, find("metatarsophalangeal_2", 0.1F, 0.02F, 0.14F));
        for (int finger = 0; finger < finger_count; ++finger) {
            physique.fingers[side][finger] = make_finger(joints, side, finger);
        }
    }
    physique.hips = (physique.legs[0].upper.at + physique.legs[1].upper.at) / 2;
    physique.clothes = clothes;
    find_spine(joints, physique);
    if (!figure.surfaces.empty() && figure.surfaces[0].weights) {
        measure_flesh(figure, physique);
    }
    return physique;
}

}  // namespace toile::motion
