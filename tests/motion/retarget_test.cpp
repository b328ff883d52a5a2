#include "toile/motion/retarget.h"

#include <gmock/gmock.h>

#include "actor.h"
#include "playback.h"
#include "support/files.h"
#include "toile/motion/up_axis.h"
#include "toile/motion/walk.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

const std::vector<Scheme> schemes{
    {"Mixamo", "Left,Right", motion_builder.spine, motion_builder.arm, motion_builder.leg, motion_builder.fingers,
     "mixamorig:"},
    {"a prefix that holds a body part", "Left,Right", motion_builder.spine, motion_builder.arm, motion_builder.leg,
     motion_builder.fingers, "Handsome_Bigfoot_"},
    {"Biovision and Xsens", "Left,Right", "Hips,Chest,Chest2,Chest3,Neck,Head", "?Collar,?Shoulder,?Elbow,?Wrist",
     "?Hip,?Knee,?Ankle,?Toe"},
    {"CMU's own", "l,r", "root,lowerback,upperback,thorax,lowerneck,head", "?clavicle,?humerus,?radius,?wrist",
     "?femur,?tibia,?foot,?toes"},
    {"Poser", "l,r", "hip,abdomen,abdomen2,chest,neck,head", "?Collar,?Shldr,?ForeArm,?Hand", "?Thigh,?Shin,?Foot,?Toe",
     "?*#,Thumb,Index,Mid,Ring,Pinky"},
    {"DAZ Genesis", "l,r", "hip,abdomenLower,chestLower,chestUpper,neckLower,head",
     "?Collar,?ShldrBend,+?ShldrTwist,?ForearmBend,+?ForearmTwist,?Hand", "?ThighBend,+?ThighTwist,?Shin,?Foot,?Toe",
     "?*#,Thumb,Index,Mid,Ring,Pinky"},
    {"Biped", "L,R", "Pelvis,Spine,Spine1,Spine2,Neck,Head", "? Clavicle,? UpperArm,? Forearm,? Hand",
     "? Thigh,? Calf,? Foot,? Toe0", "? Finger*#,0,1,2,3,4", "Bip01 "},
    {"Unreal", "l,r", "pelvis,spine_01,spine_02,spine_03,neck_01,head", "clavicle_?,upperarm_?,lowerarm_?,hand_?",
     "thigh_?,calf_?,foot_?,ball_?", "*_0#_?,thumb,index,middle,ring,pinky"},
    {"Rigify", "L,R", "spine,spine.001,spine.002,spine.003,spine.004,spine.006",
     "shoulder.?,upper_arm.?,+upper_arm.?.001,forearm.?,+forearm.?.001,hand.?",
     "thigh.?,+thigh.?.001,shin.?,+shin.?.001,foot.?,toe.?", "*.0#.?,thumb,f_index,f_middle,f_ring,f_pinky", "DEF-"},
    {"SMPL", "left,right", "pelvis,spine1,spine2,spine3,neck,head", "?_collar,?_shoulder,?_elbow,?_wrist",
     "?_hip,?_knee,?_ankle,?_foot", "?_*#,thumb,index,middle,ring,pinky"},
    {"MakeHuman", "L,R", "root,spine05,spine03,spine01,neck01,head",
     "clavicle.?,upperarm01.?,+upperarm02.?,lowerarm01.?,+lowerarm02.?,wrist.?",
     "upperleg01.?,+upperleg02.?,lowerleg01.?,+lowerleg02.?,foot.?,toe1-1.?", "finger*-#.?,1,2,3,4,5"},
    {"OptiTrack", "L,R", "Hip,Ab,Ab2,Chest,Neck,Head", "?Shoulder,?UArm,?FArm,?Hand", "?Thigh,?Shin,?Foot,?Toe",
     "?*#,Thumb,Index,Middle,Ring,Pinky", "Skeleton_"},
    {"roll bones", "Left,Right", motion_builder.spine, "?Shoulder,?Arm,+?ArmRoll,?ForeArm,+?ForeArmRoll,?Hand",
     "?UpLeg,+?UpLegRoll,?Leg,+?LegRoll,?Foot,?ToeBase"},
    {"H-Anim 1", "l,r", "HumanoidRoot,vl5,vt10,vt1,vc4,skullbase", "?_sternoclavicular,?_shoulder,?_elbow,?_wrist",
     "?_hip,?_knee,?_ankle,?_metatarsal", "?_*#,thumb,index,middle,ring,pinky"},
    {"sides named the wrong way round", "Right,Left", motion_builder.spine, motion_builder.arm, motion_builder.leg},
    {"names that say nothing", "a,b", "j0,j1,j2,j3,j4,j5", "?6,?7,?8,?9", "?10,?11,?12,?13"}};

/// The greatest angle, in degrees, between the same part in two clips.
float greatest_difference(const Playback& a, const Playback& b, std::initializer_list<const char*> joints) {
    float greatest = 0;
    for (int frame = 0; frame <= a.last(); frame += 5) {
        for (const char* joint : joints) {
            greatest = std::max(greatest, degrees(a.rotation(joint, frame).angularDistance(b.rotation(joint, frame))));
        }
    }
    return greatest;
}

float body_difference(const Playback& a, const Playback& b) {
    return greatest_difference(a, b,
                               {"humanoid_root", "vt1", "skullbase", "l_shoulder", "r_elbow", "l_radiocarpal",
                                "r_radiocarpal", "l_hip", "r_knee", "l_talocrural", "r_talocrural"});
}

TEST(Retarget, KeepsTheDirectionOfEveryLimbAtEveryLevel) {
    const Playback actor(exercise({}));
    for (const int level : {1, 2, 3}) {
        const Playback body(retarget(actor.clip, human(Build::average, level)));
        ASSERT_EQ(body.clip.frame_count, actor.clip.frame_count);
        EXPECT_EQ(body.clip.duration(), actor.clip.duration());
        for (int frame = 0; frame <= body.last(); frame += 10) {
            const auto error = [&](const char* from, const char* to, const char* actor_from, const char* actor_to) {
                return degrees_between(body.direction(from, to, frame), actor.direction(actor_from, actor_to, frame));
            };
            EXPECT_LT(error("l_shoulder", "l_elbow", "LeftArm", "LeftForeArm"), 1);
            EXPECT_LT(error("r_elbow", "r_radiocarpal", "RightForeArm", "RightHand"), 1);
            EXPECT_LT(error("l_hip", "l_knee", "LeftUpLeg", "LeftLeg"), 4);
            EXPECT_LT(error("r_knee", "r_talocrural", "RightLeg", "RightFoot"), 4);
            EXPECT_LT(degrees(body.rotation("skullbase", frame).angularDistance(actor.rotation("Head", frame))), 0.1);
            EXPECT_LT(degrees_between(body.rotation("l_talocrural", frame) * Vec3::UnitY(), Vec3::UnitY()), 0.1);
        }
    }
}

TEST(Retarget, TurnsHandsAndCurlsFingersAsTheActorDoes) {
    const Playback actor(exercise({.axes = Axes::arms_down}));
    const Playback body(retarget(actor.clip, human()));
    for (const int frame : {0, 30, 60, 90}) {
        EXPECT_LT(degrees(body.rotation("r_radiocarpal", frame).angularDistance(actor.rotation("RightHand", frame))),
                  1);
        EXPECT_LT(degrees_between(
                      body.direction("l_carpal_proximal_interphalangeal_4", "l_carpal_distal_interphalangeal_4", frame),
                      actor.direction("LeftHandRing2", "LeftHandRing3", frame)),
                  1);
    }
}

TEST(Retarget, RelaxesFingersThatWereNotCaptured) {
    const Playback body(retarget(perform({}, 2, [](float /*time*/) { return Act{.arm_out = 1}; }), human()));
    const Vec3 finger = body.rotation("l_radiocarpal", 0).conjugate() *
                        body.direction("l_carpal_proximal_interphalangeal_3", "l_carpal_distal_interphalangeal_3", 0);
    EXPECT_LT(finger.x(), -0.4);
    EXPECT_LT(finger.y(), -0.4);
}

TEST(Retarget, GivesTheSameMotionWhateverTheJointsAreCalled) {
    const Playback expected(retarget(exercise({}), human()));
    for (const Scheme& scheme : schemes) {
        const Playback body(retarget(exercise({.scheme = scheme}), human()));
        EXPECT_LT(body_difference(body, expected), 0.5) << scheme.title;
        if (!scheme.fingers.empty()) {
            EXPECT_LT(greatest_difference(body, expected,
                                          {"l_carpal_distal_interphalangeal_2", "r_carpal_interphalangeal_1",
                                           "r_metacarpophalangeal_5"}),
                      0.5)
                << scheme.title;
        }
    }
}

TEST(Retarget, GivesTheSameMotionWhateverTheZeroPoseAndUnit) {
    const Playback expected(retarget(exercise({}), human()));
    for (const Axes axes : {Axes::arms_down, Axes::bones_along_x, Axes::bones_along_y}) {
        for (const float unit : {0.01F, 39.37F, 1000.0F}) {
            const Playback body(retarget(exercise({.axes = axes, .unit = unit}), human()));
            EXPECT_LT(body_difference(body, expected), 1) << static_cast<int>(axes) << " at " << unit;
            EXPECT_LT((body.place("skullbase", 60) - expected.place("skullbase", 60)).norm(), 0.002);
        }
    }
}

TEST(Retarget, CalibratesJointsWithArbitraryAxesOnATPoseInFront) {
    const auto act = [](float time) {
        return time == 0 ? Act{.arm_out = pi / 2} : Act{.squat = time / 2, .head_turn = 0.7F, .elbow = time};
    };
    EXPECT_LT(body_difference(Playback(retarget(perform({.axes = Axes::arbitrary}, 60, act), human())),
                              Playback(retarget(perform({}, 60, act), human()))),
              1);
}

TEST(Retarget, BridgesAFlipThatLastsAFrameOrTwo) {
    const Clip clip =
        perform({}, 30, [](float time) { return Act{.arm_out = time > 0.21F && time < 0.24F ? 2.5F : 0.5F}; });
    const Playback body(retarget(clip, human()));
    EXPECT_LT((body.place("l_elbow", 13) - body.place("l_elbow", 0)).norm(), 1e-4);
}

TEST(Retarget, StopsAWristThatTwistsRightRoundAtItsLimit) {
    const Playback body(
        retarget(perform({}, 61, [](float time) { return Act{.palm_turn = radians(220) * time}; }), human()));
    float before = 0;
    for (int frame = 1; frame <= body.last(); ++frame) {
        const float twist = degrees(twist_angle(body.local_rotation("r_radiocarpal", frame), Vec3::UnitY()));
        EXPECT_NEAR(twist, before + 2, 2.1) << frame;
        before = twist;
    }
    EXPECT_NEAR(before, 100, 10);
}

TEST(Retarget, SpreadsABowOverAllTheVertebrae) {
    const Playback body(retarget(perform({}, 1, [](float /*time*/) { return Act{.bow = radians(60)}; }), human()));
    EXPECT_NEAR(degrees_between(body.rotation("vt1", 0) * Vec3::UnitY(), Vec3::UnitY()), 60, 0.1);
    for (const char* vertebra : {"vl4", "vl3", "vl2", "vl1", "vt12", "vt11", "vt10", "vt9"}) {
        const float bend = degrees(rotation_vector(body.local_rotation(vertebra, 0)).x());
        EXPECT_GT(bend, 0.5) << vertebra;
        EXPECT_LT(bend, 10) << vertebra;
    }
}

TEST(Retarget, StandsASingleFrameOnTheFloorAtEveryLevel) {
    const Clip clip = perform({}, 1, [](float /*time*/) { return Act{.shift = {3, -0.9F, 1}}; });
    for (const int level : {0, 1, 2, 3}) {
        const Figure& figure = human(Build::average, level);
        const Box box = bounds(posed_skin(figure, retarget(clip, figure), 0));
        EXPECT_NEAR(box.min().y(), 0, 0.003) << level;
        EXPECT_NEAR(box.max().y(), bounds(figure.surfaces[0].mesh.positions.to_vector()).max().y(), 0.03) << level;
        EXPECT_NEAR(box.center().x(), 0, 0.01) << level;
    }
}

TEST(Retarget, HoldsStillTheFeetOfAnActorWhoDriftsAndSinks) {
    const Clip clip = perform({}, 121, [](float time) {
        return Act{.squat = 0.4F + 0.2F * std::sin(5 * time),
                   .heading = 0.1F * time,
                   .shift = Vec3(0.03F, -0.015F, 0.02F) * time};
    });
    for (const Build build : {Build::short_and_slight, Build::tall_and_heavy}) {
        const Playback body(retarget(clip, human(build)));
        for (const char* joint : {"l_talocrural", "r_metatarsophalangeal_2"}) {
            EXPECT_LT((body.place(joint, 120) - body.place(joint, 0)).norm(), 1e-4) << joint;
        }
        const FloorRecord feet = watch_feet(human(build), body.clip);
        EXPECT_LT(feet.deepest, 0.003);
        EXPECT_LT(feet.greatest_gap, 0.003);
    }
}

TEST(Retarget, FollowsAFloorThatDriftsButLeavesAnActorOnAStep) {
    const Clip drifting =
        perform({}, 601, [](float time) { return Act{.squat = 0.2F, .shift = {0, 0.03F * time, 0}}; });
    EXPECT_LT(watch_feet(human(), retarget(drifting, human())).greatest_gap, 0.003);
    const Clip hopping = perform({}, 181, [](float time) {
        return Act{.squat = 0.2F, .shift = Vec3(0, 0.2F, 0.4F) * smoothstep(1, 1.3F, time)};
    });
    EXPECT_NEAR(bounds(posed_skin(human(), retarget(hopping, human()), 180)).min().y(),
                0.2F * leg_length(human()) / actor_leg, 0.02);
}

TEST(Retarget, HoldsAFootThatSkidsWhileItAloneCarriesTheBody) {
    Clip clip = perform({}, 16, [](float time) { return Act{.squat = 0.5F, .shift = {0, 0, 0.5F * time}}; });
    clip.tracks[clip.skeleton->joint("RightLeg")].rotations.assign(std::vector{turn(2, Vec3::UnitX())});
    const Playback body(retarget(clip, human()));
    EXPECT_LT((body.place("l_talocrural", 15) - body.place("l_talocrural", 0)).norm(), 1e-4);
    EXPECT_GT((body.place("r_talocrural", 15) - body.place("r_talocrural", 0)).z(), 0.1);
}

TEST(Retarget, LetsAJumpLeaveTheFloor) {
    const Clip clip = perform({}, 151, [](float time) {
        return Act{.squat = 0.2F, .shift = {0, std::max(0.3F - 4.9F * (time - 1.25F) * (time - 1.25F), 0.0F), 0}};
    });
    const Figure& figure = human(Build::short_and_slight);
    EXPECT_NEAR(watch_feet(figure, retarget(clip, figure)).greatest_gap, 0.3F * leg_length(figure) / actor_leg, 0.01);
}

TEST(Retarget, ScalesTravelWithTheLegsAndKeepsStepsPlanted) {
    const Clip walk = make_walk({.distance = 5}, human());
    for (const Build build : {Build::short_and_slight, Build::tall_and_heavy}) {
        const Playback body(retarget(walk, human(build)));
        const Vec3 travel = body.place("humanoid_root", body.last()) - body.place("humanoid_root", 0);
        EXPECT_NEAR(travel.z(), 5 * leg_length(human(build)) / leg_length(human()), 0.02);
        const FloorRecord feet = watch_feet(human(build), body.clip);
        EXPECT_LT(feet.deepest, 0.008);
        EXPECT_LT(feet.greatest_gap, 0.008);
        EXPECT_LT(feet.usual_slide, 0.001);
    }
}

TEST(Retarget, KeepsHangingArmsOutOfAHeavyBody) {
    const Figure& figure = human(Build::tall_and_heavy);
    const Clip clip = retarget(perform({}, 1, [](float /*time*/) { return Act{.arm_out = 0}; }), figure);
    EXPECT_EQ(arm_vertices_in_body(figure, clip, 0, 0.01F), 0);
    const Clip resting{.skeleton = figure.skeleton, .tracks = std::vector<Track>(clip.tracks.size())};
    EXPECT_GT(arm_vertices_in_body(figure, resting, 0, 0.01F), 0);
}

/// The clip with its whole world turned.
Clip tipped(Clip clip, const Quat& rotation, const Vec3& shift = Vec3::Zero()) {
    std::vector<Quat> rotations = clip.tracks[0].rotations.to_vector();
    std::vector<Vec3> translations = clip.tracks[0].translations.to_vector();
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        rotations[frame] = rotation * rotations[frame];
        translations[frame] = rotation * translations[frame] + shift;
    }
    clip.tracks[0] = {ChunkedArray<Quat>(rotations), ChunkedArray<Vec3>(translations)};
    return clip;
}

TEST(Retarget, LaysSomeoneWhoLiesDownOnTheFloor) {
    const Clip lying =
        tipped(perform({}, 30, [](float /*time*/) { return Act{}; }), turn(-pi / 2, Vec3::UnitX()), {0, 0.1F, 1});
    EXPECT_EQ(find_bearings(lying)->up, Vec3::UnitY());
    const Figure& figure = human(Build::tall_and_heavy);
    const Box box = bounds(posed_skin(figure, retarget(lying, figure), 15));
    EXPECT_NEAR(box.min().y(), 0, 0.02);
    EXPECT_LT(box.max().y(), 0.6);
}

TEST(Bearings, TellZUpFromYUpWhateverTheZeroPose) {
    for (const Axes axes : {Axes::t_pose, Axes::bones_along_x, Axes::bones_along_y}) {
        const Clip clip = exercise({.axes = axes, .unit = 100});
        EXPECT_EQ(find_bearings(clip)->up, Vec3::UnitY());
        EXPECT_NEAR(find_bearings(clip)->leg_length, 100 * actor_leg, 0.01);
        EXPECT_EQ(find_bearings(tipped(clip, turn(pi / 2, Vec3::UnitX())))->up, Vec3::UnitZ());
    }
}

TEST(Retarget, SaysWhatAPartialSkeletonLacks) {
    Clip clip = exercise({});
    auto skeleton = std::make_shared<Skeleton>(*clip.skeleton);
    skeleton->joints.resize(skeleton->joint("LeftShoulder"));
    skeleton->sites.clear();
    clip.tracks.resize(skeleton->joints.size());
    clip.skeleton = skeleton;
    EXPECT_THAT(error_of([&] { check_whole_body(clip); }), HasSubstr("no whole body: its skeleton lacks two arms"));
    EXPECT_FALSE(find_bearings(clip));
}

}  // namespace
}  // namespace toile::testing
