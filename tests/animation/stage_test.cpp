#include "animated.h"
#include "toile/mesh/weld.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/prop_part.h"
#include "toile/tools/posing.h"
#include "toile/tools/sound_feed.h"
#include "toile/tools/staging.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class Props : public AnimationTest {};

TEST_F(Props, AreClosedAndHaveTheVolumesOfTheirShapes) {
    for (const auto& [shape, volume] :
         {std::pair(PropShape::box, 6.0F), {PropShape::sphere, pi}, {PropShape::cylinder, 1.5F * pi}}) {
        PropPart prop;
        prop.shape = shape;
        prop.size = {1, 2, 3};
        const Surface surface = prop.surface();
        const Topology& topology = *surface.mesh.topology;
        std::vector<Vec3> positions = surface.mesh.positions.to_vector();
        EXPECT_NEAR(enclosed_volume(topology, positions), volume, 0.01 * volume);
        EXPECT_TRUE(bounds(positions).sizes().isApprox(prop.size, 1e-5F));
        EXPECT_EQ(topology.corner_uvs.size(), topology.corner_vertices.size());
        const std::vector<Vec3> of_faces = vertex_normals(topology, positions);
        for (std::size_t v = 0; v < positions.size(); ++v) {
            ASSERT_GT(of_faces[v].dot(surface.normals[v]), 0.98F) << v;
        }
        const std::vector<Index> joined = weld(positions);
        std::multiset<std::pair<Index, Index>> edges;
        for (const auto& [a, b, c] : triangulate(topology)) {
            edges.insert({{joined[a], joined[b]}, {joined[b], joined[c]}, {joined[c], joined[a]}});
        }
        for (const auto& [from, to] : edges) {
            ASSERT_EQ(edges.count({to, from}), 1);
        }
    }
}

TEST_F(Props, StandOnTheFloorAtASizeInAnyUnit) {
    run(R"({"op": "add_prop", "shape": "cylinder", "size": ["4cm", "1m", "4cm"], "angles": [0, 0, "90deg"]},
           {"op": "add_prop", "shape": "plane", "size": ["10ft", 2]})");
    const Box rod = posed_bounds(evaluate(scene()), object("Cylinder").id);
    EXPECT_LT((rod.min() - Vec3(-0.5F, 0, -0.02F)).norm(), 1e-5F);
    EXPECT_LT((posed_bounds(evaluate(scene()), object("Plane").id).max() - Vec3(1.524F, 0, 1)).norm(), 1e-5F);
    EXPECT_THAT(refusal(R"({"op": "add_prop", "size": 0})"), HasSubstr("size"));
    EXPECT_THAT(refusal(R"({"op": "add_prop", "size": [1, 2]})"), HasSubstr("3 numbers"));
}

TEST_F(Props, KeepTheirMeshesUntilTheirSizeChanges) {
    run(R"({"op": "add_prop", "size": 1},
           {"op": "set_key", "object": "Box", "path": "material.colour", "time": 0, "value": [1, 0, 0]},
           {"op": "set_key", "object": "Box", "path": "material.colour", "time": 1, "value": [0, 0, 1]},
           {"op": "set_key", "object": "Box", "path": "size", "time": 1},
           {"op": "set_key", "object": "Box", "path": "size", "time": 2, "value": [1, 3, 1]})");
    const Surface first = evaluate(scene(), 0).drawables.at(0).surface;
    const Surface later = evaluate(scene(), 0.5).drawables.at(0).surface;
    EXPECT_EQ(first.mesh.positions.chunks(), later.mesh.positions.chunks());
    EXPECT_TRUE(later.material.colour.isApprox(Vec3(0.5F, 0, 0.5F)));
    EXPECT_NEAR(posed_bounds(evaluate(scene(), 1.5)).sizes().y(), 2, 1e-5);
}

TEST_F(Props, HoldUpCloth) {
    run(R"({"op": "add_prop", "size": [1, 0.5, 1]},
           {"op": "add_sheet", "width": 0.3, "spacing": 0.1, "at": [0, 0.55, 0]},
           {"op": "set_key", "object": "Box", "path": "visible", "time": 0},
           {"op": "set_key", "object": "Box", "path": "visible", "time": 0.1, "value": false},
           {"op": "bake_cloth", "seconds": 0.4})");
    EXPECT_NEAR(posed_bounds(evaluate(scene(), 0.4)).min().y(), 0.5, 0.01);
    run(R"({"op": "set_property", "object": "Box", "path": "material.roughness", "value": 1})");
    EXPECT_FALSE(bake_status(scene()).stale);
    run(R"({"op": "set_property", "object": "Box", "path": "size", "value": [1, 0.2, 1]})");
    EXPECT_TRUE(bake_status(scene()).stale);
}

TEST_F(Props, CarryWhatIsDrawnOnThemAndAreCopiedWithIt) {
    write_file("pen.csv", "stroke,x,y,pressure\n0,-0.2,0,1\n0,0.2,0,1\n");
    run(R"({"op": "add_prop", "size": 1, "position": [0, 0, 0]},
           {"op": "draw", "canvas": "Box", "pen": "pen.csv", "camera": {"eye": [0, 0, 3], "target": [0, 0, 0]}},
           {"op": "set_key", "object": "Box", "path": ["size", "transform.translation"], "time": 0},
           {"op": "set_key", "object": "Box", "path": "size", "time": 1, "value": [1, 1, 3]},
           {"op": "duplicate", "object": "Box", "offset": [5, 0, 0]})");
    const Frame frame = evaluate(scene(), 1);
    ASSERT_EQ(frame.canvases.size(), 2);
    const Box copy = posed_bounds(frame, frame.canvases[1].object);
    EXPECT_NEAR(copy.center().x(), 5, 0.01);
    EXPECT_NEAR(copy.max().z(), 1.5, 0.01);
    EXPECT_EQ(scene().at(frame.canvases[1].object).as<CanvasPart>()->host, object("Box 2").id);
}

TEST_F(Props, AreWrittenAloneOrByKind) {
    run(R"({"op": "add_prop"}, {"op": "add_prop", "shape": "sphere", "size": 2}, {"op": "add_light"},
           {"op": "export", "file": "all.ply", "only": "prop"}, {"op": "export", "file": "one.obj", "only": "Sphere"})");
    EXPECT_EQ(run(R"({"op": "info"})").data.at("objects").list().at(0).at("triangles"), Value(6 * 8 * 8 * 2));
    EXPECT_THAT(read_file("one.obj"), HasSubstr("o Sphere.sphere"));
    EXPECT_THAT(read_file("one.obj"), ::testing::Not(HasSubstr("Box")));
    run(R"({"op": "import", "file": "all.ply", "units": "m", "up": "y"})");
    EXPECT_TRUE(posed_bounds(evaluate(scene()), object("all").id).sizes().isApprox(Vec3(2, 2, 2), 1e-4F));
}

TEST_F(Props, AreScaledByTheKnob) {
    run(R"({"op": "add_prop", "size": 1, "position": [0, 1, 0]})");
    const View view{.size = {400, 400}};
    const auto gesture =
        place_gesture(scene(), object("Box").id, 0, Handle{Handle::Shape::knob}, {0, 1, 0}, 0.1F, {view, {150, 250}});
    gesture->toggle_axis(1);
    document.apply(gesture->follow({view, {100, 300}}).call);
    EXPECT_TRUE(posed_bounds(evaluate(scene())).sizes().isApprox(Vec3(1, 2, 1), 1e-4F));
}

class Cameras : public AnimationTest {
protected:
    [[nodiscard]] std::string filming(double time) const { return scene().at(filming_camera(scene(), time)).name; }
};

TEST_F(Cameras, CutInAnyOrder) {
    run(R"({"op": "add_camera", "name": "Wide"}, {"op": "add_camera", "name": "Close", "eye": [1, 1, 1]},
           {"op": "add_camera", "name": "Top", "eye": [0, 9, 0]},
           {"op": "cut_to_camera", "camera": "Top", "time": 4}, {"op": "cut_to_camera", "camera": "Wide", "time": 6},
           {"op": "cut_to_camera", "camera": "Close", "time": 2}, {"op": "cut_to_camera", "camera": "Close", "time": 8},
           {"op": "set_property", "object": "Top", "path": "visible", "value": false})");
    for (const auto& [time, name] :
         {std::pair(0.0, "Wide"), {1.99, "Wide"}, {2, "Close"}, {4, "Top"}, {7, "Wide"}, {9, "Close"}}) {
        EXPECT_EQ(filming(time), name) << time;
    }
    EXPECT_TRUE(evaluate(scene(), 5).camera->eye.isApprox(Vec3(0, 9, 0)));
    run(R"({"op": "cut_to_camera", "camera": "Top", "time": 0}, {"op": "cut_to_camera", "camera": "Top", "time": 2})");
    EXPECT_EQ(filming(1), "Top");
    EXPECT_EQ(filming(3), "Top");
    EXPECT_EQ(filming(7), "Wide");
}

TEST_F(Cameras, KeepTheirAimInTheMiddleOfALevelPicture) {
    run(R"({"op": "import", "file": "stick.bvh"}, {"op": "add_camera", "eye": [3, 2, 0.5]},
           {"op": "aim", "object": "Camera", "at": "stick", "joint": "LeftHand"})");
    for (const double time : {0.0, 0.45, 1.0}) {
        const Camera camera = *evaluate(scene(), time).camera;
        EXPECT_LT((*project(camera, {200, 100}, place_of("stick", time, "LeftHand")) - Vec2(100, 50)).norm(), 0.01);
        EXPECT_NEAR(camera.world_from_view().linear()(1, 0), 0, 1e-5);
    }
    run(R"({"op": "delete", "object": "stick"})");
    EXPECT_TRUE(evaluate(scene(), 1).camera->forward().isApprox(Vec3(-3, -1.1F, -0.5F).normalized(), 1e-4F));
}

TEST_F(Cameras, AreBroughtToAViewOnAMovingParentWithAKey) {
    run(R"({"op": "import", "file": "stick.bvh"}, {"op": "add_camera"},
           {"op": "set_parent", "object": "Camera", "parent": "stick"},
           {"op": "set_key", "object": "stick", "path": "transform.rotation", "time": 0},
           {"op": "set_key", "object": "stick", "path": "transform.rotation", "time": 1, "value": [0, 1, 0]},
           {"op": "place_camera", "object": "Camera", "eye": [2, 3, 1], "target": [0, 1, 0], "field_of_view": "50deg",
            "time": 1, "keyed": {"time": 1, "all": true}})");
    const Camera camera = *evaluate(scene(), 1).camera;
    EXPECT_TRUE(camera.eye.isApprox(Vec3(2, 3, 1), 1e-4F));
    EXPECT_LT((*project(camera, {200, 100}, {0, 1, 0}) - Vec2(100, 50)).norm(), 0.01);
    EXPECT_NEAR(evaluate(scene(), 0.5).camera->field_of_view, radians(40), 1e-4);
    EXPECT_TRUE(evaluate(scene(), 0).camera->eye.isApprox(Vec3(0, 1.2F, 4.5F), 1e-4F));
}

TEST_F(Cameras, FillTheirFrameInAnyView) {
    const Camera camera{.eye = {1, 2, 5}, .field_of_view = radians(40)};
    for (const PixelSize size : {PixelSize{900, 300}, PixelSize{400, 700}}) {
        const Ray corner = ray_through(camera, {1600, 900}, Vec2::Zero());
        const auto seen = project(view_through(camera, size), size, corner.origin + 3 * corner.direction);
        EXPECT_LT((*seen - film_frame(size).min()).norm(), 0.05);
    }
}

class SoundTrack : public AnimationTest {
protected:
    /// A second at 8 kHz that is silent but for a level of one half from 0.5 s to 0.6 s.
    SoundTrack() {
        Samples clap{8000, 1, std::vector<std::int16_t>(8000)};
        std::fill_n(clap.items.begin() + 4000, 800, 16384);
        write_file("clap.WAV", encode_wav(clap));
        run(R"({"op": "import", "file": "clap.WAV"}, {"op": "set_property", "object": "clap", "path": "start", "value": 2})");
    }
};

TEST_F(SoundTrack, LengthensTheSceneAndShowsItsPeaksWhereItIsHeard) {
    EXPECT_DOUBLE_EQ(duration(scene()), 3);
    const std::vector<float> peaks = sound_peaks(scene(), 0, 4, 40);
    for (int column = 0; column < 40; ++column) {
        EXPECT_NEAR(peaks.at(column), column == 25 ? 0.5 : 0, 0.01) << column;
    }
    EXPECT_NEAR(sound_peaks(scene(), 2.55, 2.5501, 10).at(3), 0.5, 0.01);
    run(R"({"op": "set_property", "object": "clap", "path": "visible", "value": false})");
    EXPECT_EQ(sound_peaks(scene(), 0, 4, 40).at(25), 0);
}

TEST_F(SoundTrack, IsMixedWithItsKeyedGainAndNeedsItsFileNoLonger) {
    run(R"({"op": "add_sound", "file": "clap.WAV", "name": "Early", "start": -0.25, "gain": 4},
           {"op": "set_key", "object": "clap", "path": "gain", "time": 2.5, "value": 0, "interpolation": "linear"},
           {"op": "set_key", "object": "clap", "path": "gain", "time": 2.6, "value": 1})");
    std::filesystem::remove("clap.WAV");
    run(R"({"op": "export", "file": "mix.wav"})");
    const Samples mix = decode_sound(Blob::of(read_file("mix.wav")));
    const auto level = [&](double time) { return mix.items.at(2 * std::lround(time * 48'000)) / 32768.0; };
    EXPECT_DOUBLE_EQ(mix.seconds(), 3);
    EXPECT_NEAR(level(0.3), 1, 1e-3);
    EXPECT_EQ(level(1), 0);
    EXPECT_NEAR(level(2.525), 0.125, 2e-3);
    EXPECT_NEAR(level(2.575), 0.375, 2e-3);
}

TEST_F(SoundTrack, ReachesADeviceInStepWithATimelineThatStumblesAndLoops) {
    constexpr int rate = 8000;
    constexpr auto capacity = static_cast<std::size_t>(SoundFeed::lead * rate);
    SoundFeed feed(rate);
    std::vector<std::int16_t> heard;  // by the clock, and what waits beyond it
    int restarts = 0;
    for (int tick = 0, frame = 0; frame < 6 * rate; frame += ++tick % 7 == 0 ? 2400 : 128) {
        const double clock = static_cast<double>(frame) / rate;
        const std::size_t waiting = std::max<std::size_t>(heard.size(), frame) - frame;
        const SoundFeed::Helping helping = feed.play(scene(), std::fmod(clock, 3), clock, capacity - waiting);
        restarts += helping.restart ? 1 : 0;
        heard.resize(frame + (helping.restart ? 0 : waiting));
        for (std::size_t item = 0; item < helping.samples.items.size(); item += 2) {
            heard.push_back(helping.samples.items[item]);
        }
    }
    EXPECT_EQ(restarts, 2);
    for (const int start : {20'000, 44'000}) {
        EXPECT_NEAR(heard.at(start - 2), 0, 20);
        EXPECT_NEAR(heard.at(start + 2), 16384, 20);
    }
    const Samples blip = feed.scrub(scene(), 2.5).samples;
    EXPECT_EQ(blip.items.front(), 0);
    EXPECT_NEAR(blip.items.at(400), 16384, 20);
}

}  // namespace
}  // namespace toile::testing
