#include "toile/motion/find_body_plan.h"

#include "source/humanoid.h"
#include "toile/core/error.h"
#include "toile/core/weak_cache.h"

namespace toile {
namespace {

using motion::across;

/// The skeleton at rest as a clip of one frame, with a nameless joint at the tip of each last bone.
Clip still_clip(const std::shared_ptr<const Skeleton>& skeleton) {
    auto tipped = std::make_shared<Skeleton>(*skeleton);
    for (int j = 0; j < std::ssize(skeleton->joints); ++j) {
        const Joint& joint = skeleton->joints[j];
        if (joint.tip && !skeleton->find_site(joint.name + "_end")) {
            tipped->sites.push_back({joint.name + "_end", j, *joint.tip});
        }
    }
    Clip clip{.skeleton = std::move(tipped)};
    clip.tracks.resize(skeleton->joints.size());
    return motion::with_tips(motion::in_frames(std::move(clip)));
}

class Planner {
public:
    explicit Planner(const std::shared_ptr<const Skeleton>& skeleton)
        : skeleton_(*skeleton), clip_(still_clip(skeleton)), tree_(clip_) {
        plan_.rest = joint_frames(skeleton_, rest_pose(skeleton_));
        for (int j = 0; j < tree_.size(); ++j) {
            bounds_.extend(at(j));
        }
        plan_.size = std::max(bounds_.sizes().maxCoeff() / 1.6F, 1e-4F);
        add_humanoid();
        add_other_legs();
        find_hips();
    }

    [[nodiscard]] const BodyPlan& plan() const { return plan_; }

private:
    [[nodiscard]] bool is_real(int joint) const { return joint >= 0 && joint < std::ssize(skeleton_.joints); }

    [[nodiscard]] Vec3 at(int joint) const {
        return is_real(joint) ? Vec3(plan_.rest[joint].translation()) : tree_[joint].position;
    }

    [[nodiscard]] Site site_at(int joint, const Vec3& place) const {
        return {{}, joint, plan_.rest[joint].inverse() * place};
    }

    /// Whether the branch comes down to the floor.
    [[nodiscard]] bool is_grounded(int joint, float length) const {
        return at(tree_.longest_path(joint).back()).y() < bounds_.min().y() + 0.2F * length;
    }

    void add_humanoid() {
        motion::Humanoid body;
        try {
            body = motion::find_humanoid(clip_);
        } catch (const Error&) {
            return;
        }
        const Vec3 left = across(at(body.legs[0].upper) - at(body.legs[1].upper), Vec3::UnitY());
        if (!left.isZero()) {
            plan_.forward = left.normalized().cross(Vec3::UnitY());
        }
        plan_.chest = body.chest;
        const Vec3 trunk = (at(body.arms[0].upper) + at(body.arms[1].upper)) / 2 - at(body.pelvis);
        plan_.upright = trunk.normalized().y() > 0.7F;
        plan_.size = (body.leg_length + trunk.norm()) / 1.33F;
        for (const int side : motion::both_sides) {
            const bool walks = !plan_.upright && is_grounded(body.arms[side].end, body.leg_length);
            add_limb(body.arms[side], walks, walks ? motion::HandJoints() : body.hands[side]);
            add_limb(body.legs[side], true, {});
        }
        if (!body.neck.empty() && is_real(body.neck.back())) {
            add_head(body.neck.back());
        }
    }

    void add_head(int head) {
        plan_.head = head;
        Vec3 sum = Vec3::Zero();
        for (int j = head + 1; is_real(j); ++j) {
            if (hangs_from(skeleton_, j, head) && tree_.named(j, {"eye"}) && !tree_.named(tree_[j].parent, {"eye"}) &&
                !tree_.named(j, {"lid", "brow", "lash"})) {
                plan_.eyes.push_back(j);
                sum += at(j);
            }
        }
        plan_.gaze = site_at(head, plan_.eyes.empty() ? at(head) : sum / static_cast<float>(plan_.eyes.size()));
    }

    /// Any branch that comes down to the floor away from the midline: the legs of an insect or of a bird.
    void add_other_legs() {
        for (int j = 0; is_real(j); ++j) {
            const int parent = tree_[j].parent;
            const auto is_taken = [&](const PlannedLimb& limb) {
                return hangs_from(skeleton_, j, limb.upper) || hangs_from(skeleton_, limb.upper, j);
            };
            if (parent < 0 || tree_[parent].children.size() < 2 || std::ranges::any_of(plan_.limbs, is_taken)) {
                continue;
            }
            const std::vector<int> path = tree_.longest_path(j);
            const float length = tree_[j].reach;
            const float aside = std::abs((at(path.back()) - at(0)).dot(plan_.left()));
            if (length < 0.15F * plan_.size || aside < 0.05F * length || !is_grounded(j, length) ||
                at(j).y() < bounds_.min().y() + 0.2F * length) {
                continue;
            }
            motion::LimbJoints best;
            float longest = 0.4F * length;
            for (std::size_t k = 0; k + 2 < path.size() && is_real(path[k + 2]); ++k) {
                const float both = 2 * std::min(tree_[path[k + 1]].length, tree_[path[k + 2]].length);
                if (both > longest && tree_[path[k]].children.size() == 1) {
                    longest = both;
                    best = {path[k], path[k + 1], path[k + 2]};
                }
            }
            add_limb(best, true, {});
        }
    }

    void add_limb(const motion::LimbJoints& joints, bool stands, const motion::HandJoints& hand) {
        if (!is_real(joints.end)) {
            return;
        }
        PlannedLimb limb{.upper = joints.upper, .middle = joints.middle, .end = joints.end, .stands = stands};
        const Vec3 upper = (at(limb.middle) - at(limb.upper)).normalized();
        const Vec3 lower = (at(limb.end) - at(limb.middle)).normalized();
        limb.outwards = std::copysign(1.0F, (at(limb.end) - at(0)).dot(plan_.left())) * plan_.left();
        // A limb that rests nearly straight does not show which way it bends: knees go forwards, and elbows back.
        const Vec3 bent = upper.cross(lower);
        const Vec3 usual = (stands ? plan_.forward.cross(upper) : upper.cross(plan_.forward));
        limb.hinge = (bent.norm() > 0.35F ? bent : usual.norm() > 0.1F ? usual : upper.unitOrthogonal()).normalized();
        limb.ease = stands ? Vec3((upper + lower).normalized() + 0.5F * plan_.forward + 0.15F * limb.outwards)
                           : Vec3(plan_.forward + 0.6F * limb.outwards - 0.1F * Vec3::UnitY());
        limb.ease.normalize();
        if (stands) {
            find_toe(limb);
        }
        add_hand(limb, hand);
        plan_.limbs.push_back(std::move(limb));
    }

    void find_toe(PlannedLimb& leg) const {
        const float length = tree_.distance(leg.upper, leg.middle) + tree_.distance(leg.middle, leg.end);
        for (const int joint : tree_.longest_path(leg.end)) {
            if (leg.toe < 0 && is_real(joint) && (at(joint) - at(leg.end)).dot(plan_.forward) > 0.09F * length) {
                leg.toe = joint;
            }
        }
    }

    void add_hand(PlannedLimb& limb, const motion::HandJoints& hand) const {
        const Vec3 forearm = (at(limb.end) - at(limb.middle)).normalized();
        const std::vector<int>& index = hand.fingers[1];
        const std::vector<int>& little = hand.fingers[4].empty() ? hand.fingers[3] : hand.fingers[4];
        const Vec3 thumbwards =
            index.empty() || little.empty() ? plan_.forward : Vec3((at(index[0]) - at(little[0])).normalized());
        const Vec3 palm = (limb.outwards.dot(plan_.left()) * forearm.cross(thumbwards)).normalized();
        for (int f = 0; f < motion::finger_count; ++f) {
            const std::vector<int>& points = hand.fingers[f];
            for (std::size_t k = 0; k < std::min<std::size_t>(points.size(), 3) && is_real(points[k]); ++k) {
                limb.fingers[f].push_back(points[k]);
            }
            const Vec3 along = points.size() < 2 ? forearm : Vec3((at(points.back()) - at(points[0])).normalized());
            limb.curls[f] = along.cross(f == 0 ? Vec3(0.3F * palm - thumbwards) : palm).normalized();
        }

        const std::vector<int> path = index.size() < 2 ? tree_.longest_path(limb.end) : index;
        const int last = is_real(path.back()) ? path.back() : tree_[path.back()].parent;
        const Vec3 bone =
            path.size() < 2 ? Vec3(0.1F * plan_.size * forearm) : Vec3(at(path.back()) - at(path[path.size() - 2]));
        limb.fingertip = site_at(last, at(path.back()) + (is_real(path.back()) ? bone : Vec3::Zero()));
        const Vec3 along = path.size() < 2 ? bone : Vec3(at(path.back()) - at(path.front()));
        limb.pointing = plan_.in_joint(last, along.isZero() ? forearm : along);
        for (const Site& site : skeleton_.sites) {
            if (site.name.find("_carpal_distal_phalanx_2") == 1 && hangs_from(skeleton_, site.joint, limb.end)) {
                limb.fingertip = site_at(last, plan_.rest[site.joint] * site.offset);
            }
        }
    }

    void find_hips() {
        if (plan_.limbs.size() < 2) {
            return;
        }
        int hips = plan_.chest < 0 ? plan_.limbs[0].upper : plan_.chest;
        for (const PlannedLimb& limb : plan_.limbs) {
            hips = tree_.common_ancestor(hips, limb.upper);
        }
        plan_.hips = std::max(hips, 0);
    }

    const Skeleton& skeleton_;
    Clip clip_;
    motion::JointTree tree_;
    Box bounds_;
    BodyPlan plan_;
};

}  // namespace

std::shared_ptr<const BodyPlan> body_plan(const std::shared_ptr<const Skeleton>& skeleton) {
    TOILE_ASSERT(!skeleton->joints.empty());
    static WeakCache<Skeleton, std::shared_ptr<const BodyPlan>> plans;
    return plans.get(skeleton, [&] { return std::make_shared<const BodyPlan>(Planner(skeleton).plan()); });
}

}  // namespace toile
