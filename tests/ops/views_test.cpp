#include "sketched.h"
#include "toile/io/mesh_file.h"
#include "toile/scene/views_part.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// A red square at the origin, and a blue one 10 m to its right, each with a bookmark before it.
class Views : public SketchTest {
protected:
    Views() {
        run(R"({"op": "add_canvas"},
            {"op": "draw_stroke", "brush": {"colour": [1, 0, 0]}, "filled": true, "points": [-1,-1, 1,-1, 1,1, -1,1]},
            {"op": "draw_stroke", "brush": {"colour": [0, 0, 1]}, "filled": true, "points": [9,-1, 11,-1, 11,1, 9,1]},
            {"op": "add_bookmark", "name": "Red", "camera": {"eye": [0, 0, 2], "target": [0, 0, 0]}},
            {"op": "add_bookmark", "name": "Blue", "camera": {"eye": [10, 0, 2], "target": [10, 0, 0]}})");
    }

    [[nodiscard]] const ViewsPart& views() const { return *object("Views").as<ViewsPart>(); }
    [[nodiscard]] std::string keys() const {
        std::string text;
        for (const ViewKey& key : views().keys) {
            text += fmt::format("{} {:g};", key.bookmark, key.time);
        }
        return text;
    }

    /// In the middle of a picture that is rendered with these further parameters.
    std::vector<int> colour_with(const std::string& parameters) {
        run(R"({"op": "render", "file": "a.png", "size": "16x16")" + parameters + "}");
        const Image image = decode_image(read_file("a.png"));
        return {image.pixel(8, 8), image.pixel(8, 8) + 3};
    }

    Value exported_json() {
        run(R"({"op": "export", "file": "a.gltf"})");
        return parse_json(read_file("a.gltf"));
    }
};

TEST_F(Views, KeysFollowTheirBookmarks) {
    run(R"({"op": "key_view", "bookmark": "Blue", "time": 2}, {"op": "key_view", "bookmark": "Red"},
           {"op": "key_view", "bookmark": "Red", "time": 5})");
    EXPECT_EQ(keys(), "Red 0;Blue 2;Red 5;");
    run(R"({"op": "key_view", "bookmark": "Blue", "time": 7, "from": 2},
           {"op": "rename_bookmark", "name": "Red", "to": "Home"})");
    EXPECT_EQ(keys(), "Home 0;Home 5;Blue 7;");
    run(R"({"op": "unkey_view", "time": 5.01}, {"op": "delete_bookmark", "name": "Blue"})");
    EXPECT_EQ(keys(), "Home 0;");
    EXPECT_THAT(refusal(R"({"op": "key_view", "bookmark": "Hone"})"), HasSubstr("did you mean 'Home'"));
}

TEST_F(Views, ABookmarkIsNumberedOrTakesTheNewView) {
    const std::string camera = R"("camera": {"eye": [0, 0, 7], "target": [0, 0, 0]})";
    EXPECT_EQ(run(R"({"op": "add_bookmark", )" + camera + "}").data.at("name").text(), "View 3");
    run(R"({"op": "add_bookmark", "name": "Red", )" + camera + "}");
    EXPECT_EQ(views().bookmarks.size(), 3);
    EXPECT_EQ(views().bookmarks[0].camera.eye.z(), 7);
}

TEST_F(Views, AFlyThroughGivesALongerLegMoreTime) {
    run(R"({"op": "add_bookmark", "name": "Step", "camera": {"eye": [10.5, 0, 2], "target": [10.5, 0, 0]}})");
    EXPECT_NEAR(run(R"({"op": "fly_through", "seconds": 6, "hold": 1})").data.at("duration").number(), 9, 1e-9);
    EXPECT_GT(views().keys.at(1).time, 5);
    EXPECT_LT(views().keys.at(1).time, 6.5);
}

TEST_F(Views, APictureIsOfTheBookmarkOrTheFlightOrTheMomentOfAReplay) {
    EXPECT_THAT(colour_with(""), ElementsAre(255, 0, 0));
    EXPECT_THAT(colour_with(R"(, "bookmark": "Blue")"), ElementsAre(0, 0, 255));
    run(R"({"op": "fly_through", "seconds": 2})");
    EXPECT_THAT(colour_with(R"(, "time": 2)"), ElementsAre(0, 0, 255));
    EXPECT_THAT(colour_with(R"(, "time": 2, "bookmark": "Red")"), ElementsAre(255, 0, 0));
    const std::vector<int> paper = colour_with(R"(, "time": 1)");
    EXPECT_GT(std::ranges::min(paper), 230);
    EXPECT_EQ(colour_with(R"(, "time": 0, "replay": true)"), paper);
    EXPECT_THAT(colour_with(R"(, "time": 2, "replay": true, "replay_speed": 9)"), ElementsAre(0, 0, 255));
    EXPECT_THAT(refusal(R"({"op": "render", "bookmark": "Red", "eye": [0, 0, 1]})"), HasSubstr("a whole view"));
}

TEST_F(Views, AnSvgHoldsWhatTheViewShows) {
    run(R"({"op": "export", "file": "a.SVG", "bookmark": "Blue"})");
    EXPECT_THAT(read_file("a.SVG"), HasSubstr("#0000ff"));
    EXPECT_THAT(read_file("a.SVG"), Not(HasSubstr("#ff0000")));
    run(R"({"op": "delete", "object": "Canvas"})");
    EXPECT_THAT(refusal(R"({"op": "render", "file": "b.svg"})"), HasSubstr("no canvas"));
}

TEST_F(Views, GltfIsUnlitAndHasTheCamerasAndTheirFlight) {
    run(R"({"op": "fly_through", "seconds": 2})");
    const Value file = exported_json();
    for (const Value& material : file.at("materials").list()) {
        EXPECT_NE(material.at("extensions").find("KHR_materials_unlit"), nullptr);
    }
    EXPECT_EQ(file.at("cameras").list().size(), 3);
    const Value& channel = file.at("animations").list().at(0).at("channels").list().at(0);
    const auto node = static_cast<std::size_t>(channel.at("target").at("node").number());
    EXPECT_EQ(file.at("nodes").list().at(node).at("name").text(), "Fly-through");
}

TEST_F(Views, EveryMeshFormatHoldsTheStrokesWhereTheyStand) {
    run(R"({"op": "set_property", "object": "Canvas", "path": "transform.translation", "value": [0, 2, 3]})");
    for (const char* name : {"a.obj", "a.ply", "a.stl"}) {
        run(fmt::format(R"({{"op": "export", "file": "{}", "only": "strokes"}})", name));
        Box box;
        for (const Surface& surface : read_mesh(name, {UpAxis::y, LengthUnit::m}).surfaces) {
            box.extend(bounds(surface.mesh.positions.to_vector()));
        }
        EXPECT_TRUE(is_at(box.min(), {-1, 1, 3})) << name;
        EXPECT_TRUE(is_at(box.max(), {11, 3, 3})) << name;
    }
    EXPECT_TRUE(std::filesystem::exists("a.mtl"));
}

TEST_F(Views, ABlankCanvasStillExports) {
    run(R"({"op": "delete_strokes", "strokes": [1, 2]})");
    EXPECT_EQ(exported_json().find("meshes"), nullptr);
    run(R"({"op": "export", "file": "a.obj"}, {"op": "export", "file": "a.svg"})");
    EXPECT_THAT(read_file("a.obj"), Not(HasSubstr("\nv ")));
    EXPECT_THAT(read_file("a.svg"), Not(HasSubstr("<path")));
}

}  // namespace
}  // namespace toile::testing
