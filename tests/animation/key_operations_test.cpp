#include "animated.h"
#include "toile/scene/rigged_part.h"

namespace toile::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

/// A box that goes along X through 0, 1, 3 and 6 m, at 0, 1, 2 and 3 s.
class KeyOperations : public AnimationTest {
protected:
    KeyOperations() {
        run(R"({"op": "add_prop", "shape": "box", "name": "Box", "position": [0, 0, 0]})");
        for (const auto& [time, x] : {std::pair(0, 0), {1, 1}, {2, 3}, {3, 6}}) {
            key("Box", "transform.translation", time, fmt::format("[{}, null, null]", x));
        }
    }

    Report key(const char* name, const std::string& path, double time, const std::string& value) {
        return run(fmt::format(R"({{"op": "set_key", "object": "{}", "path": "{}", "time": {}, "value": {}}})", name,
                               path, time, value));
    }
    [[nodiscard]] const Channel& curve() const { return keys_of("Box").at("transform.translation")->channels[0]; }
    [[nodiscard]] double x_at(double time) const { return place_of("Box", time).x(); }

    void expect_keys(const std::vector<double>& times, const std::vector<double>& values) const {
        std::vector<double> found(curve().keys.size());
        std::ranges::transform(curve().keys, found.begin(), &Key::time);
        EXPECT_THAT(found, Pointwise(DoubleNear(1e-9), times));
        std::ranges::transform(curve().keys, found.begin(), &Key::value);
        EXPECT_THAT(found, Pointwise(DoubleNear(1e-9), values));
    }

    /// Where an object is and how it is turned, every twentieth of a second.
    [[nodiscard]] std::vector<Affine> trail(const char* name) const {
        std::vector<Affine> frames(91);
        for (std::size_t n = 0; n < frames.size(); ++n) {
            frames[n] = frame_of(name, static_cast<double>(n) / 20);
        }
        return frames;
    }
    void expect_trail(const char* name, const std::vector<Affine>& expected) const {
        const std::vector<Affine> found = trail(name);
        for (std::size_t n = 0; n < found.size(); ++n) {
            ASSERT_LT((found[n].translation() - expected[n].translation()).norm(), 5e-4F) << n;
            ASSERT_LT((found[n].linear() - expected[n].linear()).norm(), 6e-3F) << n;
        }
    }
};

TEST_F(KeyOperations, ValuesTakeUnitsAndFrames) {
    run(R"({"op": "set_key", "object": "Box", "path": "transform.rotation", "frame": 0, "value": [0, 0, 0, 1],
            "interpolation": "linear"},
           {"op": "set_key", "object": "Box", "path": "transform.rotation", "frame": 48, "value": [0, "720deg", 0]})");
    EXPECT_TRUE((frame_of("Box", 0.25).linear() * Vec3::UnitZ()).isApprox(Vec3::UnitX(), 1e-4F));
    key("Box", "transform.translation", 1, R"([null, "12in", "-30 cm"])");
    EXPECT_TRUE(place_of("Box", 1).isApprox(Vec3(1, 0.3048F, -0.3F)));

    key("Box", "visible", 0, "true");
    key("Box", "visible", 2, "false");
    EXPECT_EQ(evaluate(scene(), 1.95).drawables.size(), 1);
    EXPECT_EQ(evaluate(scene(), 2).drawables.size(), 0);
}

TEST_F(KeyOperations, BadInputIsNamed) {
    const auto set = [this](const std::string& rest) {
        return refusal(R"({"op": "set_key", "object": "Box", )" + rest + "}");
    };
    EXPECT_THAT(set(R"("path": "visible")"), HasSubstr("needs a time or a frame"));
    EXPECT_THAT(set(R"("frame": -1)"), HasSubstr("from 0 to"));
    EXPECT_THAT(set(R"("time": 1, "path": "transform.translate")"), HasSubstr("did you mean 'transform.translation'"));
    EXPECT_THAT(set(R"("time": 1, "path": "transform.scale", "value": 2)"), HasSubstr("has 3 numbers, not 1"));
    EXPECT_THAT(set(R"("time": 1, "path": "transform.rotation", "value": [0, 0, 0, 0])"), HasSubstr("length 1"));
    EXPECT_THAT(set(R"("time": 1, "joint": "l_knee")"), HasSubstr("'Box' has no joints"));
    EXPECT_THAT(refusal(R"({"op": "delete_keys", "object": "Box", "path": "transform.trans"})"),
                HasSubstr("did you mean 'transform.translation'"));
    EXPECT_THAT(refusal(R"({"op": "move_keys", "object": "Box", "time": 0.5, "by": 1})"), HasSubstr("no keys there"));
    EXPECT_THAT(refusal(R"({"op": "paste_keys", "copied": [{"object": "Box", "curves": {"visible": ["0f"]}}]})"),
                ::testing::Not(::testing::IsEmpty()));
}

TEST_F(KeyOperations, MovedKeysPassOthersAndReplaceThoseTheyLandOn) {
    run(R"({"op": "move_keys", "object": "Box", "time": 1, "frames": 36, "raise": "50cm"})");
    expect_keys({0, 2, 2.5, 3}, {0, 3, 1.5, 6});
    const Report report = run(R"({"op": "move_keys", "times": [0, [2.4, 2.6]], "by": 0.5})");
    expect_keys({0.5, 2, 3}, {0, 3, 1.5});
    EXPECT_EQ(report.data.at("replaced"), Value(1));
    run(R"({"op": "move_keys", "to": 2, "by": 4.01, "copy": true, "snap": true})");
    expect_keys({0.5, 2, 3, 4.5, 6}, {0, 3, 1.5, 0, 3});
}

TEST_F(KeyOperations, ScalingKeepsTheShapeForwardsAndBackwards) {
    run(R"({"op": "edit_keys", "time": 1, "slope_in": -2, "slope_out": "4m"},
           {"op": "edit_keys", "time": 2, "interpolation": "linear"})");
    const Channel before = curve();
    run(R"({"op": "scale_keys", "factor": -2, "value_factor": 3, "value_about": 1})");
    for (int tenth = 0; tenth <= 30; ++tenth) {
        EXPECT_NEAR(curve().at(6 - 0.2 * tenth), 1 + 3 * (before.at(0.1 * tenth) - 1), 1e-9);
    }
}

TEST_F(KeyOperations, TangentsAndInterpolationShapeTheCurve) {
    const auto slope = [this](double time) { return (curve().at(time + 1e-4) - curve().at(time - 1e-4)) / 2e-4; };
    run(R"({"op": "edit_keys", "time": 1, "slope_out": 5})");
    EXPECT_NEAR(slope(0.999), 5, 0.05);
    run(R"({"op": "edit_keys", "time": 1, "slope_in": -1, "tangents": "broken"})");
    EXPECT_NEAR(slope(0.999), -1, 0.05);
    EXPECT_NEAR(slope(1.001), 5, 0.05);
    run(R"({"op": "edit_keys", "time": 1, "tangents": "flat"})");
    EXPECT_NEAR(slope(1), 0, 0.01);
    run(R"({"op": "edit_keys", "time": 1, "tangents": "automatic"})");
    EXPECT_NEAR(slope(1), 1.5, 0.01);

    const Channel before = curve();
    run(R"({"op": "split_curves", "at": 1.3})");
    EXPECT_EQ(curve().keys.size(), 5);
    EXPECT_NEAR(curve().at(1.7), before.at(1.7), 1e-9);

    run(R"({"op": "edit_keys", "from": 2, "interpolation": "step"}, {"op": "set_beyond", "after": "accumulate"})");
    EXPECT_NEAR(x_at(2.9), 3, 1e-6);
    EXPECT_NEAR(x_at(5.5), 9, 1e-6);
}

TEST_F(KeyOperations, WhatLosesItsLastKeyStaysWhereThatHadIt) {
    run(R"({"op": "delete_keys", "object": "Box", "to": "1.5s"})");
    expect_keys({2, 3}, {3, 6});
    run(R"({"op": "delete_keys", "object": "Box", "path": "transform", "channel": "x"})");
    EXPECT_EQ(object("Box").animation, nullptr);
    EXPECT_NEAR(x_at(0), 3, 1e-6);
}

TEST_F(KeyOperations, ScriptsListKeysAndWhatTakesThem) {
    const Value curves = run(R"({"op": "list_keys", "object": "Box", "from": 2})").data.at("curves");
    ASSERT_EQ(curves.list().size(), 1);
    const Value::List& keys = curves.list()[0].at("keys").list();
    ASSERT_EQ(keys.size(), 2);
    EXPECT_EQ(keys[1].at("frame"), Value(72));
    EXPECT_EQ(keys[1].at("value"), Value(6));
    EXPECT_THAT(
        to_json(run(R"({"op": "list_keyables", "object": "Box", "time": 2})").data),
        ::testing::ContainsRegex(R"("transform.translation", ?"value": ?\[3[.0]*, ?0[.0]*, ?0[.0]*\], ?"keys": ?4)"));
}

TEST_F(KeyOperations, PastedKeysReplaceThoseBetweenTheirEnds) {
    const Value copied = run(R"({"op": "copy_keys", "times": [0, 2]})").data.at("copied");
    run(R"({"op": "paste_keys", "at": 0.5, "copied": )" + to_json(copied) + "}");
    expect_keys({0, 0.5, 2.5, 3}, {0, 0, 3, 6});

    key("Box", "transform.rotation", 0, "[0.2, 0, 0.3]");
    key("Box", "transform.rotation", 3, "[0.2, 9, 1]");
    run(R"({"op": "add_prop", "shape": "box", "name": "Twin", "position": [0, 0, 0]},
           {"op": "paste_keys", "object": "Box", "onto": "Twin", "mirror": true})");
    std::vector<Affine> expected = trail("Box");
    for (Affine& frame : expected) {
        frame = Eigen::Scaling(-1.0F, 1.0F, 1.0F) * frame * Eigen::Scaling(-1.0F, 1.0F, 1.0F);
    }
    expect_trail("Twin", expected);
    EXPECT_EQ(keys_of("Twin").at("transform.rotation")->key_count(), 6);
}

TEST_F(KeyOperations, AWholePoseIsKeyedAndPastedLeftForRight) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "set_key", "object": "Ana", "frame": 0})");
    const Vec3 resting = place_of("Ana", 0, "l_radiocarpal");
    EXPECT_TRUE(key("Ana", "joints.l_shoulder.rotation", 1, R"(["-50deg", "20deg", "70deg"])").warnings.empty());
    EXPECT_THAT(key("Ana", "joints.l_elbow.rotation", 1, R"(["-250deg", 0, 0])").warnings,
                ::testing::ElementsAre(HasSubstr("stops at its limit")));
    EXPECT_LT((place_of("Ana", 0, "l_radiocarpal") - resting).norm(), 1e-5F);
    EXPECT_GT((place_of("Ana", 1, "l_radiocarpal") - resting).norm(), 0.3F);

    run(R"({"op": "paste_keys", "object": "Ana", "at": 2, "mirror": true})");
    for (const double time : {0.3, 0.8, 1.0}) {
        const Vec3 left = place_of("Ana", time, "l_elbow");
        EXPECT_LT((place_of("Ana", time + 2, "r_elbow") - Vec3(-left.x(), left.y(), left.z())).norm(), 0.01F) << time;
    }
    const Vec3 wrist = place_of("Ana", 1, "l_radiocarpal");
    EXPECT_LT((place_of("Ana", 3, "r_radiocarpal") - Vec3(-wrist.x(), wrist.y(), wrist.z())).norm(), 1e-3F);
    EXPECT_THAT(refusal(R"({"op": "paste_keys", "object": "Ana", "joint": "l_elbow", "onto": "Box"})"),
                HasSubstr("'Box' has no 'joints.l_elbow.rotation'"));
}

TEST_F(KeyOperations, KeyingAJointAndDeletingThatKeyLeavesThePose) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "apply_pose", "pose": "Wave"})");
    const std::string joint = object("Ana").as<RiggedPart>()->pose.contains("r_elbow") ? "r_elbow" : "l_elbow";
    const Affine posed = frame_of("Ana", 1, joint);
    for (const char* operation : {"set_key", "delete_keys"}) {
        run(fmt::format(R"({{"op": "{}", "object": "Ana", "joint": "{}", "time": 1}})", operation, joint));
        EXPECT_TRUE(frame_of("Ana", 1, joint).isApprox(posed, 1e-4F)) << operation;
    }
    EXPECT_EQ(object("Ana").animation, nullptr);
}

TEST_F(KeyOperations, APropIsCarriedByAHandAndLetGoWithNoJump) {
    run(R"({"op": "import", "file": "stick.bvh"})");
    const std::string figure = scene().objects().back()->name;
    run(R"({"op": "add_prop", "shape": "sphere", "name": "Ball", "position": [0.8, 1.5, 0.3]})");
    run(fmt::format(R"({{"op": "key_parent", "object": "Ball", "parent": "{}", "joint": "LeftHand", "time": 0.2}},
                       {{"op": "key_parent", "object": "Ball", "time": 0.8}})",
                    figure));
    const Vec3 start(0.8F, 1.5F, 0.3F);
    const Vec3 in_hand = frame_of(figure, 0.2, "LeftHand").inverse() * start;
    for (const double time : {0.0, 0.2, 0.5, 0.8, 1.0}) {
        const Vec3 expected = frame_of(figure, std::clamp(time, 0.2, 0.8), "LeftHand") * in_hand;
        EXPECT_LT((place_of("Ball", time) - expected).norm(), 1e-4F) << time;
    }
    EXPECT_GT((place_of("Ball", 1) - start).norm(), 0.6F);

    run(R"({"op": "move_keys", "object": "Ball", "path": "parent", "time": 0.8, "by": -0.3})");
    EXPECT_LT((place_of("Ball", 1) - frame_of(figure, 0.5, "LeftHand") * in_hand).norm(), 1e-4F);
    EXPECT_THAT(run(R"({"op": "key_parent", "object": "Ball", "parent": "Box", "time": 0})").warnings,
                ::testing::ElementsAre(HasSubstr("now jumps at frame 5")));
    EXPECT_THAT(refusal(R"({"op": "key_parent", "object": "Box", "parent": "Ball", "time": 0.1})"),
                HasSubstr("would depend on itself"));
    run(R"({"op": "key_parent", "object": "Ball", "parent": "Box", "time": 2, "keep_place": false})");
    EXPECT_LT((place_of("Ball", 3) - Vec3(6, 0, 0)).norm(), 1e-4F);

    run(R"({"op": "delete_keys", "object": "Ball", "path": "parent"})");
    EXPECT_EQ(place_of("Ball", 1), start);
}

TEST_F(KeyOperations, KeyedMotionOutlastsAChangeOfParent) {
    key("Box", "transform.translation", 0.5, "[null, 2, null]");
    key("Box", "transform.translation", 2.25, "[null, -1, null]");
    key("Box", "transform.rotation", 0, "[0.1, 0, null]");
    key("Box", "transform.rotation", 3, "[0.5, 8, null]");
    key("Box", "transform.scale", 1, "[1, 1, 1]");
    key("Box", "transform.scale", 2, "[1, 2, 0.5]");
    run(R"({"op": "add_prop", "shape": "box", "name": "Cart", "position": [1, 2, 3], "angles": [0.4, 1, -0.3]},
           {"op": "set_property", "object": "Cart", "path": "transform.scale", "value": [2, 2, 2]},
           {"op": "add_prop", "shape": "box", "name": "Hook", "angles": [0, 0, 1]},
           {"op": "key_parent", "object": "Box", "parent": "Hook", "time": 2})");
    const std::vector<Affine> before = trail("Box");
    run(R"({"op": "set_parent", "object": "Box", "parent": "Cart"})");
    expect_trail("Box", before);
    run(R"({"op": "delete", "object": "Cart"})");
    expect_trail("Box", before);

    run(R"({"op": "set_property", "object": "Hook", "path": "transform.scale", "value": [1, 3, 1]})");
    EXPECT_THAT(refusal(R"({"op": "set_parent", "object": "Box", "parent": "Hook"})"), HasSubstr("stretched unevenly"));
}

TEST_F(KeyOperations, GroupingKeepsEveryKeyAsItIs) {
    run(R"({"op": "add_canvas", "name": "Car"}, {"op": "add_canvas", "name": "Road"},
           {"op": "set_property", "object": "Road", "path": "transform.translation", "value": [4, 1, 0]},
           {"op": "paste_keys", "object": "Box", "onto": "Car"},
           {"op": "set_beyond", "object": "Car", "after": "repeat"})");
    const std::vector<Affine> before = trail("Car");
    run(R"({"op": "group_canvases", "objects": ["Car", "Road"], "name": "Street"})");
    expect_trail("Car", before);
    run(R"({"op": "ungroup_canvases", "group": "Street"})");
    expect_trail("Car", before);
    EXPECT_EQ(keys_of("Car").at("transform.translation")->key_count(), 4);
    EXPECT_EQ(keys_of("Car").at("transform.translation")->channels[0].keys[1].tangents, Tangents::automatic);
}

}  // namespace
}  // namespace toile::testing
