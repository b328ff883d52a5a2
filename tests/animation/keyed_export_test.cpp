#include "animated.h"
#include "support/animation_examples.h"
#include "toile/io/canvas_surfaces.h"
#include "toile/mesh/point_tree.h"
#include "toile/scene/canvas_part.h"
#include "toile/view/camera.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Every vertex that is seen. What a file has hidden has no size.
std::vector<Vec3> points_of(Frame frame) {
    for (const PlacedCanvas& canvas : frame.canvases) {
        for (CanvasSurface& made : canvas_surfaces(canvas, {})) {
            frame.drawables.push_back({canvas.object, std::move(made.surface), canvas.world_from_canvas});
        }
    }
    std::vector<Vec3> points;
    for (const Drawable& drawable : frame.drawables) {
        if (const std::vector<Vec3> own = drawable.world_positions(); bounds(own).sizes().norm() > 1e-5F) {
            points.insert(points.end(), own.begin(), own.end());
        }
    }
    return points;
}

float farthest(std::span<const Vec3> from, std::span<const Vec3> to) {
    if (from.empty() || to.empty()) {
        return from.empty() ? 0 : 1e9F;
    }
    const PointTree tree(to);
    float most = 0;
    for (const Vec3& point : from) {
        most = std::max(most, (to[tree.nearest(point)] - point).norm());
    }
    return most;
}

class KeyedExport : public AnimationTest {
protected:
    void key(const std::string& name, const std::string& path, double time, const std::string& value,
             const std::string& interpolation = "cubic") {
        run(fmt::format(
            R"({{"op": "set_key", "object": "{}", "path": "{}", "time": {}, "value": {}, "interpolation": "{}"}})",
            name, path, time, value, interpolation));
    }

    /// Returns the warnings.
    std::vector<std::string> write() {
        const Report report = run(R"({"op": "export", "file": "shot.gltf"})");
        json = parse_json(read_file("shot.gltf"));
        Context context;
        read = perform({}, {"import", Value::Record{{"file", "shot.gltf"}}}, context).scene;
        return report.warnings;
    }

    /// How far the file, read back, strays from the scene at any of its frames.
    [[nodiscard]] float stray(int step = 1) const {
        float most = 0;
        for (int frame = 0; frame <= last_frame(scene()); frame += step) {
            const std::vector<Vec3> own = points_of(evaluate(scene(), frame / 24.0));
            const std::vector<Vec3> theirs = points_of(evaluate(read, frame / 24.0));
            most = std::max({most, farthest(own, theirs), farthest(theirs, own)});
        }
        return most;
    }

    /// The same for each joint of a figure.
    [[nodiscard]] float joints_stray(const std::string& name) const {
        float most = 0;
        for (int frame = 0; frame <= last_frame(scene()); ++frame) {
            const PosedSkeleton own = Moment{scene(), frame / 24.0}.skeleton(object(name));
            const PosedSkeleton theirs = evaluate(read, frame / 24.0).skeletons.at(0);
            for (std::size_t j = 0; j < own.world_from_joint.size(); ++j) {
                const Affine& other = theirs.world_from_joint[theirs.skeleton->joint(own.skeleton->joints[j].name)];
                most = std::max(most, (other.translation() - own.world_from_joint[j].translation()).norm());
            }
        }
        return most;
    }

    [[nodiscard]] static std::vector<std::string> names_in(const Value& list) {
        std::vector<std::string> names;
        for (const Value& item : list.list()) {
            names.push_back(item.at("name").text());
        }
        return names;
    }

    Value json;
    Scene read;
};

TEST_F(KeyedExport, LinearKeysStayTheFewKeysThatTheyAre) {
    run(R"({"op": "add_prop"})");
    key("Box", "transform.translation", 0, "[0, 1, 0]", "linear");
    key("Box", "transform.translation", 0.7, "[1, 1, 2]", "linear");
    key("Box", "transform.translation", 2, "[3, 0.25, 0]");
    EXPECT_THAT(write(), IsEmpty());
    const Value& sampler = json.at("animations").list().at(0).at("samplers").list().at(0);
    EXPECT_EQ(sampler.at("interpolation"), Value("LINEAR"));
    EXPECT_EQ(json.at("accessors").list().at(static_cast<std::size_t>(sampler.at("input").number())).at("count"),
              Value(3));
    EXPECT_LT(stray(), 1e-5);
}

TEST_F(KeyedExport, PropsSpinGrowBlinkAndChangeHands) {
    run(R"({"op": "import", "file": "stick.bvh"}, {"op": "add_prop", "size": [0.1, 0.2, 0.3], "position": [1, 1, 0]},
           {"op": "add_prop", "name": "Lid", "size": 0.2, "position": [2, 1, 0]},
           {"op": "key_parent", "object": "Box", "parent": "stick", "joint": "LeftHand", "time": 0.25},
           {"op": "key_parent", "object": "Box", "time": 0.75})");
    key("Lid", "transform.rotation", 0, "[0, 0, 0]");
    key("Lid", "transform.rotation", 1, R"([1, "720deg", 0])");
    key("Lid", "size", 0, "[0.2, 0.2, 0.2]", "step");
    key("Lid", "size", 0.5, "[0.1, 0.6, 0.2]");
    key("Lid", "visible", 0, "false", "step");
    key("Lid", "visible", 0.25, "true", "step");
    EXPECT_THAT(write(), IsEmpty());
    EXPECT_THAT(names_in(json.at("animations")), ElementsAre("stick"));
    EXPECT_LT(stray(), 2e-5);
}

TEST_F(KeyedExport, AChildThatTurnsInAStretchedParentShears) {
    run(R"({"op": "add_prop"}, {"op": "add_prop", "name": "Child", "position": [1, 0, 0]},
           {"op": "set_parent", "object": "Child", "parent": "Box"},
           {"op": "set_property", "object": "Box", "path": "transform.scale", "value": [2, 1, 1]})");
    key("Child", "transform.rotation", 0, "[0, 0, 0.3]");
    key("Child", "transform.rotation", 0.5, "[0, 1, 1]");
    EXPECT_THAT(write(), IsEmpty());
    EXPECT_LT(stray(), 1e-3);
}

TEST_F(KeyedExport, ALatticeBecomesAFewMorphTargets) {
    run(R"({"op": "add_prop"})");
    key("Box", "transform.translation", 0, "[0, 3, 0]", "linear");
    key("Box", "transform.translation", 0.5, "[0.5, 0.25, 0]", "linear");
    run(R"({"op": "add_lattice", "object": "Box"})");
    EXPECT_THAT(write(), IsEmpty());
    const std::size_t targets = json.at("meshes").list().at(0).at("weights").list().size();
    EXPECT_TRUE(targets > 0 && targets < 40) << targets;
    EXPECT_LT(stray(), 1e-3);
}

TEST_F(KeyedExport, SetsOfStrokesAndLayersMoveAndShowWithTheirCanvas) {
    run(a_drawing + R"(, {"op": "draw_stroke", "points": [[0.5, 0], [0.9, 0.3]]},
                         {"op": "add_stroke_set", "strokes": [2], "name": "Wheel"})");
    key("Wall", "transform.translation", 0, "[0, 0, 0]");
    key("Wall", "transform.translation", 1, "[2, 1, 0]");
    key("Wall", "sets.Wheel.turn", 0, "0");
    key("Wall", "sets.Wheel.turn", 1, "5");
    EXPECT_THAT(write(), IsEmpty());
    EXPECT_LT(stray(), 2e-3);
    key("Wall", "sets.Wheel.opacity", 0, "0", "step");
    key("Wall", "sets.Wheel.opacity", 0.25, "1", "step");
    const std::string layer = "drawing.layers." + object("Wall").as<CanvasPart>()->drawing.layers[0].name + ".visible";
    key("Wall", layer, 0, "true", "step");
    key("Wall", layer, 0.5, "false", "step");
    EXPECT_THAT(write(), ElementsAre(HasSubstr("cannot hold the keys on sets.Wheel.opacity of 'Wall'")));
    EXPECT_LT(stray(), 2e-3);
}

TEST_F(KeyedExport, JointKeysOnABareSkeletonAndWhatTrailsThem) {
    run(R"({"op": "import", "file": "stick.bvh"}, {"op": "add_prop"}, {"op": "add_follow", "joint": "RightForeArm"})");
    key("stick", "joints.RightArm.rotation", 0, "[0, 0, 0]");
    key("stick", "joints.RightArm.rotation", 0.4, "[0, 1, 0.5]");
    key("stick", "transform.translation", 0, "[0, 0, 0]");
    key("stick", "transform.translation", 1, "[1, 0, 0]");
    EXPECT_THAT(write(), IsEmpty());
    EXPECT_LT(joints_stray("stick"), 1e-5);
}

TEST_F(KeyedExport, ABodyWalksWithKeysAndAGoalOverItsClip) {
    run(a_body + R"(, {"op": "walk", "distance": 0.6},
                      {"op": "add_goal", "joint": "r_radiocarpal", "position": [-0.3, 1.3, 0.5], "name": "Hand"})");
    key("Ana", "pose.skullbase", 0, "[0, 0, 0]");
    key("Ana", "pose.skullbase", 1, "[0, 0.3, 0]");
    key("Hand", "position_weight", 0, "0");
    key("Hand", "position_weight", 1, "1");
    EXPECT_THAT(write(), IsEmpty());
    EXPECT_THAT(names_in(json.at("animations")), ElementsAre("Scene", ::testing::_));
    EXPECT_LT(joints_stray("Ana"), 2e-5);
    EXPECT_LT(stray(20), 3e-4);
}

TEST_F(KeyedExport, CamerasAndLightsGoTooAndOneWarningNamesTheRest) {
    run(R"({"op": "add_prop"}, {"op": "add_camera", "name": "A"}, {"op": "add_camera", "name": "B", "eye": [4, 1, 0]},
           {"op": "cut_to_camera", "camera": "B", "time": 0.5},
           {"op": "add_light", "type": "spot", "strength": 1234}, {"op": "add_light", "type": "area"})");
    key("Box", "material.colour", 0, "[1, 0, 0]");
    key("Box", "material.colour", 1, "[0, 1, 0]");
    key("A", "field_of_view", 0, R"("30deg")");
    key("A", "field_of_view", 1, "1");
    key("Spotlight", "transform.translation", 0, "[0, 3, 0]");
    key("Spotlight", "transform.translation", 1, "[2, 3, 0]");
    EXPECT_THAT(write(), ElementsAre(AllOf(HasSubstr("material.colour of 'Box'"), HasSubstr("field_of_view of 'A'"),
                                           HasSubstr("size of 'Area light'"))));
    EXPECT_THAT(names_in(json.at("cameras")), ElementsAre("Cuts", "A", "B"));
    const Value& spot = json.at("extensions").at("KHR_lights_punctual").at("lights").list().at(0);
    EXPECT_EQ(spot.at("intensity"), Value(1234));
    EXPECT_NEAR(spot.at("spot").at("outerConeAngle").number(), radians(25), 1e-6);
    const auto node_at = [&](const char* name, double time) {
        const PosedSkeleton nodes = evaluate(read, time).skeletons.at(0);
        return Vec3(nodes.world_from_joint[nodes.skeleton->joint(name)].translation());
    };
    EXPECT_TRUE(node_at("Cuts", 11 / 24.0).isApprox(Vec3(0, 1.2F, 4.5F), 1e-5F));
    EXPECT_TRUE(node_at("Cuts", 0.5).isApprox(Vec3(4, 1, 0), 1e-5F));
    EXPECT_TRUE(node_at("Spotlight", 0.5).isApprox(Vec3(1, 3, 0), 1e-5F));
}

TEST_F(KeyedExport, AStillShowsItsMomentAndTooLongASceneIsRefused) {
    run(R"({"op": "add_prop"}, {"op": "set_property", "object": "Box", "path": "visible", "value": false})");
    key("Box", "visible", 0, "true", "step");
    key("Box", "transform.translation", 0, "[0, 0, 0]");
    key("Box", "transform.translation", 50'000, "[0, 8, 0]");
    run(R"({"op": "export", "file": "still.obj", "time": 25000}, {"op": "import", "file": "still.obj", "units": "m", "up": "y"})");
    EXPECT_NEAR(posed_bounds(evaluate(scene()), object("still").id).center().y(), 4, 1e-4);
    EXPECT_THAT(refusal(R"({"op": "export", "file": "long.glb"})"), HasSubstr("at most 100000 frames"));
}

}  // namespace
}  // namespace toile::testing
