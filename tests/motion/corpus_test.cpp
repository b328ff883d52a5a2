#include <gmock/gmock.h>

#include "playback.h"
#include "support/files.h"
#include "toile/io/bvh.h"
#include "toile/motion/retarget.h"

namespace toile::testing {
namespace {

class CorpusMotion : public CorpusTest {
protected:
    static Clip load(const std::string& name) { return read_bvh(corpus("bvh/" + name + ".bvh")).clip; }

    static constexpr std::array whole_bodies{"cmu1_jumping_jacks", "cmu_05_20-daz",     "cmu_05_20-mb",
                                             "cmu_10_01",          "cmu_12_01_walk",    "cmu_131_03_metres",
                                             "pybvh_bvh_test2",    "rokoko_jesse_dance"};
};

TEST_F(CorpusMotion, EveryWholeBodyPlaysUprightWithSoundJoints) {
    for (const char* name : whole_bodies) {
        const Clip clip = load(name);
        const Playback body(retarget(clip, human()));
        body.clip.validate();
        ASSERT_EQ(body.clip.frame_count, clip.frame_count);
        Vec3 head_up = Vec3::Zero();
        for (int frame = 0; frame <= body.last(); frame += 3) {
            SCOPED_TRACE(::testing::Message() << name << " at " << frame);
            ASSERT_GT(body.direction("humanoid_root", "skullbase", frame).y(), 0.5);
            head_up += body.rotation("skullbase", frame) * Vec3::UnitY();
            for (const std::string side : {"l_", "r_"}) {
                const auto bend = [&](const char* upper, const char* middle, const char* end) {
                    const Vec3 axis = body.direction(side + upper, side + middle, frame)
                                          .cross(body.direction(side + middle, side + end, frame));
                    return body.rotation(side + upper, frame).conjugate() * axis;
                };
                const Vec3 knee = bend("hip", "knee", "talocrural");
                const Vec3 elbow = bend("shoulder", "elbow", "radiocarpal");
                ASSERT_LT((knee - Vec3(knee.norm(), 0, 0)).norm(), 0.05);
                ASSERT_LT((elbow + Vec3(elbow.norm(), 0, 0)).norm(), 0.05);
                const auto twist = [&](const char* joint) {
                    return std::abs(degrees(twist_angle(body.local_rotation(side + joint, frame), Vec3::UnitY())));
                };
                ASSERT_LT(twist("hip"), 90);
                ASSERT_LT(twist("talocrural"), 50);
                ASSERT_LT(twist("radiocarpal"), 120);
            }
        }
        EXPECT_LT(degrees_between(head_up, Vec3::UnitY()), 60) << name;
    }
}

TEST_F(CorpusMotion, FeetRestOnTheFloorAndDoNotSlide) {
    for (const char* name : whole_bodies) {
        for (const Build build : {Build::short_and_slight, Build::tall_and_heavy}) {
            const FloorRecord feet = watch_feet(human(build), retarget(load(name), human(build)));
            EXPECT_LT(feet.deepest, 0.012) << name;
            EXPECT_LT(feet.usual_slide, 0.005) << name;
            EXPECT_LT(feet.usual_gap, 0.003) << name;
        }
    }
}

TEST_F(CorpusMotion, LimbsPointAsTheActorsDo) {
    for (const char* name : {"cmu_05_20-mb", "cmu_12_01_walk", "rokoko_jesse_dance"}) {
        const Playback actor(load(name));
        const Playback body(retarget(actor.clip, human(Build::short_and_slight)));
        for (const auto& [from, to, actor_from, actor_to] :
             {std::array{"l_hip", "l_knee", "LeftUpLeg", "LeftLeg"},
              std::array{"r_knee", "r_talocrural", "RightLeg", "RightFoot"},
              std::array{"r_shoulder", "r_elbow", "RightArm", "RightForeArm"},
              std::array{"l_elbow", "l_radiocarpal", "LeftForeArm", "LeftHand"}}) {
            float sum = 0;
            for (int frame = 0; frame <= body.last(); ++frame) {
                sum += degrees_between(body.direction(from, to, frame), actor.direction(actor_from, actor_to, frame));
            }
            EXPECT_LT(sum / static_cast<float>(body.clip.frame_count), 6) << name << ", " << from;
        }
    }
}

TEST_F(CorpusMotion, OneTakeOnTwoSkeletonsGivesNearlyOneMotion) {
    const Playback a(retarget(load("cmu_05_20-daz"), human()));
    const Playback b(retarget(load("cmu_05_20-mb"), human()));
    for (const char* joint : {"skullbase", "l_elbow", "r_radiocarpal", "r_knee", "l_talocrural"}) {
        float sum = 0;
        for (int frame = 0; frame <= a.last(); ++frame) {
            const auto from_root = [&](const Playback& body) -> Vec3 {
                return body.place(joint, frame) - body.place("humanoid_root", frame);
            };
            sum += (from_root(a) - from_root(b)).norm();
        }
        EXPECT_LT(sum / static_cast<float>(a.clip.frame_count), 0.06) << joint;
    }
}

TEST_F(CorpusMotion, AFragmentOfASkeletonIsReadButNotPlayed) {
    const Clip clip = load("pybvh_rotation_first_root");
    EXPECT_EQ(clip.frame_count, 4);
    EXPECT_THAT(error_of([&] { return retarget(clip, human()); }), ::testing::HasSubstr("no whole body"));
}

}  // namespace
}  // namespace toile::testing
