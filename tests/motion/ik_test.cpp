#include "toile/rig/ik.h"

#include <random>

#include "support/bodies.h"
#include "support/files.h"
#include "toile/io/gltf.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/joint_angles.h"
#include "toile/rig/transforms.h"
#include "toile/skin/deformation.h"

namespace toile::testing {
namespace {

/// A skeleton in a pose, and what can be measured of solves from there.
struct Trial {
    std::shared_ptr<const Skeleton> skeleton;
    Pose start;
    std::shared_ptr<const BodyPlan> plan = body_plan(skeleton);

    [[nodiscard]] int joint(const std::string& name) const { return skeleton->joint(name); }
    [[nodiscard]] Affine frame(const Pose& pose, int index) const { return joint_frames(*skeleton, pose)[index]; }
    [[nodiscard]] Vec3 at(const Pose& pose, int index) const { return frame(pose, index).translation(); }
    [[nodiscard]] Vec3 at(const Pose& pose, const std::string& name) const { return at(pose, joint(name)); }

    [[nodiscard]] IkGoal goal(const std::string& name, const Vec3& place, IkExtent extent = IkExtent::limb) const {
        return {.joint = joint(name), .extent = extent, .position = place, .position_weight = 1};
    }
    [[nodiscard]] Pose solved(const IkGoal& goal, const IkSettings& settings = {}) const {
        return solve_ik(*skeleton, *plan, start, std::span(&goal, 1), settings);
    }
    [[nodiscard]] float miss(const Pose& pose, const IkGoal& goal) const {
        return (frame(pose, goal.joint) * goal.offset - goal.position).norm();
    }

    /// The furthest that a joint is past its limits, beyond how far it was at the start.
    [[nodiscard]] float trespass(const Pose& pose) const {
        float worst = 0;
        for (std::size_t j = 0; j < pose.size(); ++j) {
            const auto past = [&](const Quat& turned) {
                return within_limits(skeleton->joints[j], turned).angularDistance(turned);
            };
            worst = std::max(worst, past(pose[j].rotation) - past(start[j].rotation));
        }
        return worst;
    }

    [[nodiscard]] float greatest_turn(const Pose& a, const Pose& b) const {
        float greatest = 0;
        for (std::size_t j = 0; j < a.size(); ++j) {
            greatest = std::max(greatest, skeleton->joints[j].drive ? 0 : a[j].rotation.angularDistance(b[j].rotation));
        }
        return greatest;
    }

    /// The start, with the joints from `top` down to `last` anywhere within their limits.
    [[nodiscard]] Pose random_pose(int top, int last, std::mt19937& random) const {
        Pose pose = start;
        for (int j = last; j >= top; j = skeleton->joints[j].parent) {
            const Joint& each = skeleton->joints[j];
            const JointLimits range = each.limits.value_or(JointLimits{Vec3::Constant(-0.5F), Vec3::Constant(0.5F)});
            Vec3 angles;
            do {
                for (int k = 0; k < 3; ++k) {
                    angles[k] = std::lerp(range.lower[k], range.upper[k], static_cast<float>(random()) / 0x1p32F);
                }
                pose[j].rotation = joint_rotation(each, angles);
            } while (!joint_angles(each, pose[j].rotation).isApprox(angles, 1e-3F));
        }
        return pose;
    }

    /// The share of the places that such poses give `goal`'s joint, and with a weight its turns, that a solve meets.
    [[nodiscard]] double share_met(IkGoal goal, int top, int count) const {
        std::mt19937 random(7);
        int met = 0;
        for (int n = 0; n < count; ++n) {
            const Affine wanted = frame(random_pose(top, goal.joint, random), goal.joint);
            goal.position = wanted * goal.offset;
            goal.orientation = decomposed(wanted).rotation;
            const Pose pose = solved(goal);
            const float turned = decomposed(frame(pose, goal.joint)).rotation.angularDistance(goal.orientation);
            met += miss(pose, goal) < 1e-3F && goal.orientation_weight * turned < radians(1) ? 1 : 0;
            EXPECT_LT(trespass(pose), 1e-3F);
        }
        const double share = static_cast<double>(met) / count;
        std::printf("%s: %.1f%% met\n", skeleton->joints[goal.joint].name.c_str(), 100 * share);
        return share;
    }

    /// The greatest turn of any joint, in degrees, as the target moves by 2 mm.
    [[nodiscard]] float greatest_step(IkGoal goal, const Vec3& to) const {
        const Vec3 from = goal.position;
        const auto steps = static_cast<int>((to - from).norm() / 0.002F);
        Pose before = solved(goal);
        float greatest = 0;
        for (int step = 1; step <= steps; ++step) {
            goal.position = goal.aim = from + (to - from) * step / steps;
            Pose pose = solved(goal);
            greatest = std::max(greatest, greatest_turn(before, pose));
            EXPECT_LT(trespass(pose), 1e-3F);
            before = std::move(pose);
        }
        std::printf("%s: %.2f degrees for 2 mm\n", skeleton->joints[goal.joint].name.c_str(), degrees(greatest));
        return degrees(greatest);
    }

    /// The same, and what is left of it when that step is halved seven times: a steep stretch shrinks, and a jump
    /// stays.
    [[nodiscard]] std::pair<float, float> greatest_step_and_jump(IkGoal goal, const Vec3& to) const {
        Vec3 from = goal.position;
        auto steps = static_cast<int>((to - from).norm() / 0.002F);
        Vec3 stride = (to - from) / steps;
        std::array<float, 8> greatest{};
        for (float& turn : greatest) {
            const Vec3 first = goal.position = from;
            Pose before = solved(goal);
            for (int step = 1; step <= steps; ++step) {
                goal.position = first + step * stride;
                Pose pose = solved(goal);
                if (const float turned = degrees(greatest_turn(before, pose)); turned > turn) {
                    turn = turned;
                    from = goal.position - stride;
                }
                before = std::move(pose);
            }
            steps = 2;
            stride /= 2;
        }
        return {greatest.front(), greatest.back()};
    }
};

const Figure& person() {
    static const Figure figure = solve({}).figure;
    return figure;
}

Trial standing() {
    return {person().skeleton, person().bind_pose};
}

/// Every limb is exactly straight.
Trial at_attention() {
    return {person().skeleton, rest_pose(*person().skeleton)};
}

/// Twelve bones in a straight line along Z, under a root that is turned, mirrored and in centimetres.
Trial tail() {
    auto skeleton = std::make_shared<Skeleton>();
    skeleton->joints.push_back({"root", -1, {Vec3(0, 1, 0), turn(1, Vec3::UnitZ()), Vec3(-0.01F, 0.01F, 0.01F)}});
    for (int n = 1; n <= 12; ++n) {
        skeleton->joints.push_back({"tail" + std::to_string(n), n - 1, {Vec3(0, 0, 10), turn(0.4F, Vec3::UnitZ())}});
    }
    return {skeleton, rest_pose(*skeleton)};
}

Vec3 centre_of_mass(const Pose& pose) {
    const Surface& skin = person().surfaces.front();
    const std::vector<Vec3> at = deformed_positions(skin, deformations(person(), pose, {}).front());
    Vec3 sum = Vec3::Zero();
    float volume = 0;
    for (const auto& [a, b, c] : triangulate(*skin.mesh.topology)) {
        const float piece = at[a].dot(at[b].cross(at[c]));
        sum += piece * (at[a] + at[b] + at[c]) / 4;
        volume += piece;
    }
    return sum / volume;
}

TEST(Ik, MeetsThePlacesThatRandomLegalPosesGive) {
    const Trial trial = standing();
    const Vec3 any = Vec3::Zero();
    EXPECT_GE(trial.share_met(trial.goal("l_radiocarpal", any), trial.joint("l_shoulder"), 400), 0.96);
    EXPECT_GE(trial.share_met(trial.goal("r_talocrural", any), trial.joint("r_hip"), 400), 0.995);
    EXPECT_GE(trial.share_met(trial.goal("r_radiocarpal", any, IkExtent::body), trial.joint("vl5"), 200), 0.97);
    EXPECT_GE(trial.share_met(trial.goal("skullbase", any, IkExtent::body), trial.joint("vl5"), 100), 0.99);
    EXPECT_GE(tail().share_met(tail().goal("tail12", any), 0, 200), 0.99);
}

TEST(Ik, MeetsTheirTurnsToo) {
    const Trial trial = standing();
    for (const auto& [end, top, share] :
         {std::tuple("l_radiocarpal", "l_shoulder", 0.92), std::tuple("l_talocrural", "l_hip", 0.99)}) {
        IkGoal goal = trial.goal(end, Vec3::Zero());
        goal.orientation_weight = 1;
        EXPECT_GE(trial.share_met(goal, trial.joint(top), 300), share);
    }
}

TEST(Ik, NothingPopsAsALimbsTargetMovesThroughAndBeyondItsReach) {
    for (const Trial& trial : {standing(), at_attention()}) {
        const Vec3 wrist = trial.at(trial.start, "l_radiocarpal");
        const Vec3 ankle = trial.at(trial.start, "l_talocrural");
        for (const auto& [from, to] :
             {std::pair(wrist, Vec3(0.2F, 1.4F, 0.8F)), std::pair(Vec3(0.2F, 1.3F, 0.3F), Vec3(0.1F, 2.1F, -0.1F)),
              std::pair(Vec3(0.8F, 1.3F, 0.2F), Vec3(-0.6F, 1.3F, 0.3F)), std::pair(wrist, Vec3(-0.1F, 1, -0.5F))}) {
            EXPECT_LT(trial.greatest_step(trial.goal("l_radiocarpal", from), to), 10);
        }
        EXPECT_LT(trial.greatest_step(trial.goal("l_talocrural", ankle), Vec3(0.2F, 0.8F, 1)), 10);
        EXPECT_LT(trial.greatest_step(trial.goal("l_talocrural", ankle), Vec3(0.1F, 0.7F, -0.6F)), 10);
    }
    const Trial chain = tail();
    EXPECT_LT(chain.greatest_step(chain.goal("tail12", Vec3(0, 1, 1.4F)), Vec3(0, 1, 0.4F)), 5);
    EXPECT_LT(chain.greatest_step(chain.goal("tail12", Vec3(0, 1.5F, 0.7F)), Vec3(0.1F, 0.5F, 0.7F)), 5);
}

TEST(Ik, NothingPopsOnRandomLinesBeforeTheShoulderOrBelowTheHip) {
    const Trial trial = standing();
    std::mt19937 random(5);
    const auto within = [&](const std::string& joint, const Vec3& low, const Vec3& high) {
        Vec3 place = trial.at(trial.start, joint);
        for (int k = 0; k < 3; ++k) {
            place[k] += std::lerp(low[k], high[k], static_cast<float>(random()) / 0x1p32F);
        }
        return place;
    };
    const auto before_shoulder = [&] { return within("r_shoulder", {-0.6F, -0.6F, 0.12F}, {0.3F, 0.6F, 0.6F}); };
    const auto below_hip = [&] { return within("r_hip", {-0.6F, -0.9F, -0.5F}, {0.2F, -0.2F, 0.8F}); };
    for (int n = 0; n < 12; ++n) {
        const IkGoal hand = trial.goal("r_radiocarpal", before_shoulder());
        EXPECT_LT(trial.greatest_step(hand, before_shoulder()), 10);
        const IkGoal foot = trial.goal("r_talocrural", below_hip());
        EXPECT_LT(trial.greatest_step(foot, below_hip()), 10);
    }
}

TEST(Ik, AllRoundTheShoulderAndTheHipTheSeamsAreSpreadOut) {
    const Trial trial = standing();
    const auto sweep = [&](const std::string& end, const std::string& top, float width) {
        std::mt19937 random(1);
        const auto any = [&] { return width * (static_cast<float>(random()) / 0x1p31F - 1); };
        float greatest_step = 0;
        float greatest_jump = 0;
        for (int line = 0; line < 14; ++line) {
            Vec3 from = trial.at(trial.start, top);
            Vec3 to = from;
            for (int k = 0; k < 3; ++k) {
                from[k] += any();
                to[k] += any();
            }
            const auto [step, jump] = trial.greatest_step_and_jump(trial.goal(end, from), to);
            greatest_step = std::max(greatest_step, step);
            greatest_jump = std::max(greatest_jump, jump);
        }
        std::printf("%s: %.2f degrees for 2 mm, %.2f for 0.016 mm\n", end.c_str(), greatest_step, greatest_jump);
        return std::pair(greatest_step, greatest_jump);
    };
    const auto [arm_step, arm_jump] = sweep("l_radiocarpal", "l_shoulder", 0.55F);
    EXPECT_LT(arm_step, 11);
    EXPECT_LT(arm_jump, 0.5);
    const auto [leg_step, leg_jump] = sweep("l_talocrural", "l_hip", 0.8F);
    EXPECT_LT(leg_step, 9);
    EXPECT_LT(leg_jump, 0.5);
}

TEST(Ik, NothingPopsAsTheWholeBodyFollows) {
    const Trial trial = standing();
    const auto sweep = [&](const std::string& joint, const Vec3& to) {
        return trial.greatest_step(trial.goal(joint, trial.at(trial.start, joint), IkExtent::body), to);
    };
    EXPECT_LT(sweep("l_radiocarpal", {0.2F, 1.2F, 1.5F}), 5);
    EXPECT_LT(sweep("l_radiocarpal", {0.1F, 0, 0.5F}), 5);
    EXPECT_LT(sweep("l_radiocarpal", {0.3F, 2.3F, 0.3F}), 5);
    EXPECT_LT(sweep("humanoid_root", {0, 0.3F, -0.2F}), 5);
    EXPECT_LT(sweep("humanoid_root", {0.5F, 1, 0}), 5);
    EXPECT_LT(sweep("skullbase", {0.1F, 1, 0.6F}), 5);
    EXPECT_LT(sweep("r_talocrural", {-0.3F, 0.9F, 1.1F}), 5);
}

TEST(Ik, LeavesAPoseThatMeetsItsGoalsAsItIs) {
    Trial trial = standing();
    std::mt19937 random(3);
    for (int n = 0; n < 20; ++n) {
        trial.start = trial.random_pose(trial.joint("vl5"), trial.joint("l_radiocarpal"), random);
        IkGoal goal = trial.goal("l_radiocarpal", trial.at(trial.start, "l_radiocarpal"),
                                 n % 2 == 0 ? IkExtent::limb : IkExtent::body);
        goal.pole = pole_in(*trial.skeleton, *trial.plan, trial.start, goal);
        EXPECT_LT(trial.greatest_turn(trial.solved(goal), trial.start), radians(0.3F)) << n;
    }
}

TEST(Ik, TheArmGoesFirstAndTheFeetStayUnderTheWeight) {
    const Trial trial = standing();
    const Pose near = trial.solved(trial.goal("l_radiocarpal", {0.25F, 1.15F, 0.3F}, IkExtent::body));
    EXPECT_LT((trial.at(near, "vt1") - trial.at(trial.start, "vt1")).norm(), 0.005F);

    for (const Vec3& place : {Vec3(0.2F, 1.2F, 0.75F), Vec3(0.2F, 0.2F, 0.4F), Vec3(0.85F, 1.1F, 0), Vec3(0, 1, 3)}) {
        const IkGoal goal = trial.goal("l_radiocarpal", place, IkExtent::body);
        const Pose pose = trial.solved(goal);
        EXPECT_TRUE(trial.miss(pose, goal) < 1e-3F || place.z() == 3) << place.transpose();
        for (const char* toe : {"l_metatarsophalangeal_2", "r_metatarsophalangeal_2"}) {
            EXPECT_LT((trial.at(pose, toe) - trial.at(trial.start, toe)).norm(), 1e-3F);
        }
        const Vec3 centre = centre_of_mass(pose);
        const Vec3 ball = trial.at(pose, "l_metatarsophalangeal_2");
        EXPECT_LT(std::abs(centre.x()), ball.x()) << place.transpose();
        EXPECT_LT(centre.z(), ball.z() + 0.06F) << place.transpose();
        EXPECT_GT(centre.z(), trial.at(trial.start, "l_talocrural").z() - 0.05F) << place.transpose();
    }
}

TEST(Ik, KneesGoForwardsAndElbowsBackFromAStraightStartWithOrWithoutLimits) {
    auto free = std::make_shared<Skeleton>(*person().skeleton);
    for (Joint& joint : free->joints) {
        joint.limits.reset();
    }
    for (const Trial& trial : {at_attention(), Trial{free, rest_pose(*free)}}) {
        const Vec3 up(0, 0.2F, 0);
        const IkGoal down = trial.goal("humanoid_root", trial.at(trial.start, "humanoid_root") - up, IkExtent::body);
        const Pose squat = trial.solved(down);
        EXPECT_LT(trial.miss(squat, down), 1e-3F);
        EXPECT_GT(trial.at(squat, "r_knee").z(), trial.at(trial.start, "r_knee").z() + 0.15F);
        const Pose bent = trial.solved(trial.goal("l_radiocarpal", trial.at(trial.start, "l_radiocarpal") + up / 2));
        EXPECT_LT(trial.at(bent, "l_elbow").z(), trial.at(trial.start, "l_elbow").z() - 0.08F);
    }
}

TEST(Ik, APinnedHandStaysAndAPoleTurnsTheElbow) {
    const Trial trial = standing();
    const int hand = trial.joint("r_radiocarpal");
    const IkGoal hips = trial.goal("humanoid_root", Vec3(0.1F, 0.7F, -0.1F), IkExtent::body);
    const Pose held = trial.solved(hips, {.pins = {{hand}}});
    EXPECT_LT(trial.miss(held, hips), 1e-3F);
    EXPECT_TRUE(trial.frame(held, hand).isApprox(trial.frame(trial.start, hand), 1e-3F));

    IkGoal goal = trial.goal("l_radiocarpal", {0.2F, 1.3F, 0.35F});
    for (const Vec3& pole : {Vec3(1, 1.5F, 0), Vec3(0.2F, 0, 0)}) {
        goal.pole = pole;
        const Pose pose = trial.solved(goal);
        const Vec3 line = goal.position - trial.at(pose, "l_shoulder");
        const Vec3 bent = line.cross(trial.at(pose, "l_elbow") - goal.position).normalized();
        EXPECT_GT(bent.dot(line.cross(pole - goal.position).normalized()), std::cos(radians(2)));
        EXPECT_LT(trial.miss(pose, goal), 1e-3F);
    }
}

TEST(Ik, ACountOfJointsLeavesTheOthersAlone) {
    const Trial trial = tail();
    IkGoal goal = trial.goal("tail12", {0.15F, 1.1F, 1.1F}, IkExtent::joints);
    goal.joints = 4;
    const Pose pose = trial.solved(goal);
    EXPECT_LT(trial.miss(pose, goal), 1e-3F);
    for (int j = 0; j < 12; ++j) {
        EXPECT_EQ(pose[j].rotation.coeffs() == trial.start[j].rotation.coeffs(), j < 8) << j;
    }
}

TEST(Ik, AWeightBlendsEvenlyAndKeepsTheFeetAndTheOtherHand) {
    const Trial trial = standing();
    std::array goals{trial.goal("l_radiocarpal", {0.2F, 0.4F, 0.4F}, IkExtent::body),
                     trial.goal("r_radiocarpal", {-0.35F, 0.95F, 0.3F}, IkExtent::body)};
    Pose before;
    for (int step = 0; step <= 50; ++step) {
        goals[0].position_weight = static_cast<float>(step) / 50;
        const Pose pose = solve_ik(*trial.skeleton, *trial.plan, trial.start, goals);
        EXPECT_LT(trial.miss(pose, goals[1]), 1e-3F) << step;
        const int toe = trial.joint("l_metatarsophalangeal_2");
        EXPECT_LT((trial.at(pose, toe) - trial.at(trial.start, toe)).norm(), 0.003F) << step;
        EXPECT_LT(step == 0 ? 0 : trial.greatest_turn(before, pose), radians(12)) << step;
        before = pose;
    }
}

using CorpusIk = CorpusTest;

TEST_F(CorpusIk, ImportedRigsReachAndCrouchOnTheirOwnAxes) {
    for (const char* file : {"CesiumMan.glb", "Knight.glb", "human-male.glb"}) {
        SCOPED_TRACE(file);
        const auto skeleton = read_gltf(corpus("gltf") / file).figure.figure.skeleton;
        const Trial trial{skeleton, rest_pose(*skeleton)};
        ASSERT_EQ(trial.plan->limbs.size(), 4U);
        const PlannedLimb& leg = trial.plan->limbs[1];
        const float height = (trial.at(trial.start, leg.upper) - trial.at(trial.start, leg.end)).norm();
        const IkGoal down{.joint = trial.plan->hips,
                          .extent = IkExtent::body,
                          .position = trial.at(trial.start, trial.plan->hips) - Vec3(0, 0.25F * height, 0),
                          .position_weight = 1};
        const Pose squat = trial.solved(down);
        EXPECT_LT(trial.miss(squat, down), 1e-3F);
        EXPECT_LT((trial.at(squat, leg.end) - trial.at(trial.start, leg.end)).norm(), 1e-3F);
        EXPECT_GT((trial.at(squat, leg.middle) - trial.at(trial.start, leg.middle)).z(), 0.15F * height);

        const PlannedLimb& arm = trial.plan->limbs[0];
        const Vec3 shoulder = trial.at(trial.start, arm.upper);
        const float length = (trial.at(trial.start, arm.end) - shoulder).norm();
        const IkGoal out{.joint = arm.end, .position = shoulder + Vec3(0, 0, 0.7F * length), .position_weight = 1};
        const Pose reached = trial.solved(out);
        EXPECT_LT(trial.miss(reached, out), 1e-3F);
        EXPECT_LT(trial.at(reached, arm.middle).y(), shoulder.y());
    }
}

}  // namespace
}  // namespace toile::testing
