#include "animated.h"
#include "toile/io/bvh.h"
#include "toile/motion/find_body_plan.h"
#include "toile/scene/character_part.h"
#include "toile/scene/foot_lock_part.h"
#include "toile/scene/motion_part.h"

namespace toile::testing {
namespace {

struct Slide {
    float worst = 0;
    float mean = 0;
    float knee_step = 0;  ///< the most that a knee turns in a sixtieth of a second
};

/// How far the stiller of the toe joint and a point of the heel strays over the ground in each contact.
Slide slide_of(const Scene& scene, Stage last) {
    const Object& lock = *scene.all<FootLockPart>().front();
    const Object& figure = scene.at(lock.part->moves());
    const auto skeleton = skeleton_of(figure);
    const auto plan = body_plan(skeleton);
    const std::vector<FootContact>& contacts = lock.solution<FootLockPart>()->contacts;
    Slide slide;
    for (const FootContact& contact : contacts) {
        const PlannedLimb& leg = *plan->limb_of(*skeleton, skeleton->joint(contact.foot));
        const Vec3 ankle = plan->rest[leg.end].translation();
        const Vec3 down(0, std::abs(ankle.y()) < 0.3F ? ankle.y() : 0.07F, 0);
        const Vec3 heel = plan->rest[leg.end].inverse() * Vec3(ankle - down - 0.04F * plan->forward);
        const Vec3 ball =
            leg.toe < 0 ? plan->rest[leg.end].inverse() * Vec3(ankle - down + 0.13F * plan->forward) : Vec3::Zero();
        Vec3 strayed = Vec3::Zero();
        float travel = 0;
        std::vector<Affine> before;
        for (int step = 0; contact.from + step / 60.0 <= contact.to; ++step) {
            std::vector<Affine> now = Moment{scene, contact.from + step / 60.0, last}.skeleton(figure).world_from_joint;
            if (step > 0) {
                const auto moved = [&](int joint, const Vec3& point) {
                    return Vec3((now[joint] * point - before[joint] * point).cross(Vec3::UnitY()));
                };
                const auto bend = [&](const std::vector<Affine>& at) {
                    const Vec3 thigh = at[leg.middle].translation() - at[leg.upper].translation();
                    const Vec3 shin = at[leg.end].translation() - at[leg.middle].translation();
                    return std::atan2(thigh.cross(shin).norm(), thigh.dot(shin));
                };
                const std::array moves{moved(leg.end, heel), moved(std::max(leg.end, leg.toe), ball)};
                strayed += moves[moves[0].norm() < moves[1].norm() ? 0 : 1];
                travel = std::max(travel, strayed.norm());
                slide.knee_step = std::max(slide.knee_step, degrees(std::abs(bend(now) - bend(before))));
            }
            before = std::move(now);
        }
        slide.worst = std::max(slide.worst, travel);
        slide.mean += travel / static_cast<float>(contacts.size());
    }
    return slide;
}

/// Prints the slide before and after, and returns the latter.
Slide compare(const Scene& scene, const std::string& label) {
    const Slide before = slide_of(scene, Stage::posed);
    const Slide after = slide_of(scene, Stage::reached);
    fmt::print("{}: {} contacts; mean {:.1f} to {:.1f} mm, worst {:.1f} to {:.1f} mm; knee {:.1f} to {:.1f} degrees\n",
               label, scene.all<FootLockPart>().front()->solution<FootLockPart>()->contacts.size(), 1000 * before.mean,
               1000 * after.mean, 1000 * before.worst, 1000 * after.worst, before.knee_step, after.knee_step);
    EXPECT_LT(after.knee_step, before.knee_step + 3) << label;
    return after;
}

class FootLocking : public AnimationTest {
protected:
    /// She walks, and is also carried along, so that every step skids.
    FootLocking() {
        run(R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 2},
               {"op": "set_key", "object": "Ana", "path": "transform.translation", "time": 0, "interpolation": "linear"},
               {"op": "set_key", "object": "Ana", "path": "transform.translation", "time": 4, "value": [0.1, 0, 0.3]})");
    }
};

TEST_F(FootLocking, StopsTheSlideAndStillDoesOnATallerBody) {
    const Report report = run(R"({"op": "lock_feet"})");
    EXPECT_GE(report.data.at("contacts").list().size(), 5U);
    EXPECT_GT(slide_of(scene(), Stage::posed).worst, 0.04F);
    EXPECT_LT(compare(scene(), "carried walk").worst, 0.005F);
    EXPECT_LT(report.data.at("slide_after").number(), 0.005);
    run(R"({"op": "set_body", "set": {"stature": "1.95m"}})");
    EXPECT_LT(compare(scene(), "taller").worst, 0.005F);
}

TEST_F(FootLocking, TakesTheUsersContactsAndLeavesNoTraceWhenRemoved) {
    const Vec3 left = place_of("Ana", 0.25, "l_talocrural");
    const Vec3 right = place_of("Ana", 0.25, "r_talocrural");
    run(R"({"op": "lock_feet", "contacts": [{"foot": "left_foot", "from": 0, "to": 0.3}]})");
    EXPECT_GT((place_of("Ana", 0.25, "l_talocrural") - left).norm(), 0.004F);
    EXPECT_LT((place_of("Ana", 0.25, "r_talocrural") - right).norm(), 1e-3F);
    EXPECT_THAT(refusal(R"({"op": "lock_feet", "contacts": [{"foot": "left_foot", "from": 2, "to": 1}]})"),
                ::testing::HasSubstr("must end after"));
    run(R"({"op": "lock_feet", "contacts": [{"foot": "left_foot", "from": 900, "to": 901}]},
           {"op": "delete", "object": "Ana feet"})");
    EXPECT_EQ(place_of("Ana", 0.25, "l_talocrural"), left);
}

using CorpusFootLocking = CorpusTest;

Scene after_steps(const Scene& scene, const std::string& steps) {
    Context context;
    return run_script(scene, read_script(parse_json("[" + steps + "]")), context).scene;
}

TEST_F(CorpusFootLocking, HoldsTheFeetOfRawCapturesOnTheirOwnSkeletons) {
    for (const char* file : {"cmu_12_01_walk.bvh", "cmu_10_01.bvh", "cmu_05_20-mb.bvh", "cmu1_jumping_jacks.bvh",
                             "rokoko_jesse_dance.bvh"}) {
        const auto motion = std::make_shared<MotionPart>();
        motion->source = std::make_shared<const Clip>(read_bvh(corpus("bvh") / file).clip);
        motion->by_name = true;
        const auto actor = std::make_shared<CharacterPart>();
        actor->figure = {motion->source->skeleton, rest_pose(*motion->source->skeleton)};
        Scene scene;
        motion->body = scene.add({.name = "Actor", .part = actor});
        scene.add({.name = "Capture", .part = motion});
        scene = after_steps(scene, R"({"op": "lock_feet"})");
        EXPECT_LT(compare(scene, file).mean, 0.005F);
    }
}

TEST_F(CorpusFootLocking, HoldsThemThroughACrossFadeAndInACharactersOwnClip) {
    const std::string fade = fmt::format(
        R"({{"op": "add_motion", "file": "{}", "name": "Kick"}}, {{"op": "add_motion", "file": "{}", "name": "Walk"}},
           {{"op": "add_strip", "clip": "Walk", "start": 0, "to": 2.5}},
           {{"op": "add_strip", "clip": "Kick", "start": 1.3, "to": 3}}, {{"op": "lock_feet"}})",
        corpus("bvh/cmu_10_01.bvh").string(), corpus("bvh/cmu_12_01_walk.bvh").string());
    EXPECT_LT(compare(after_steps({}, fade), "cross-fade").worst, 0.01F);

    const std::string carried = fmt::format(
        R"({{"op": "import", "file": "{}"}},
           {{"op": "set_key", "object": "CesiumMan", "path": "transform.translation", "time": 0, "interpolation": "linear"}},
           {{"op": "set_key", "object": "CesiumMan", "path": "transform.translation", "time": 2, "value": [0, 0, 1.4]}},
           {{"op": "lock_feet"}})",
        corpus("gltf/CesiumMan.glb").string());
    const Scene scene = after_steps({}, carried);
    EXPECT_GT(slide_of(scene, Stage::posed).worst, 0.02F);
    EXPECT_LT(compare(scene, "CesiumMan").worst, 0.01F);
}

}  // namespace
}  // namespace toile::testing
