#include <gmock/gmock.h>

#include <cstring>

#include "support/files.h"
#include "toile/io/gltf.h"
#include "toile/io/obj.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A quad and a triangle with a UV seam between them, bound evenly to a chain of eight joints.
Figure flag() {
    auto topology = std::make_shared<Topology>();
    topology->add_face(std::vector<Index>{0, 1, 2, 3}, std::vector<Vec2>{{0, 0}, {0.5F, 0}, {0.5F, 1}, {0, 1}});
    topology->add_face(std::vector<Index>{1, 4, 2}, std::vector<Vec2>{{0.75F, 0}, {1, 0}, {0.5F, 1}});
    const std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {2, -0.0625F, 0}};
    auto skeleton = std::make_shared<Skeleton>();
    std::vector<std::pair<int, float>> shares;
    for (int j = 0; j < 8; ++j) {
        skeleton->joints.push_back({"joint" + std::to_string(j), j - 1, {Vec3::UnitY()}});
        shares.emplace_back(j, 1);
    }
    const Surface cloth{.name = "cloth",
                        .mesh = {topology, ChunkedArray<Vec3>(positions)},
                        .weights = std::make_shared<Weights>(positions.size(), make_influences(shares))};
    return {skeleton, rest_pose(*skeleton), {cloth}};
}

Clip nod(const Figure& figure, const std::string& name, int joint) {
    Clip clip{name, figure.skeleton, 0.5, 3, std::vector<Track>(8)};
    clip.tracks[joint].rotations.assign(std::vector{Quat::Identity(), turn(1, Vec3::UnitX()), Quat::Identity()});
    return clip;
}

Value json_of_glb(const std::string& glb) {
    std::uint32_t length = 0;
    std::memcpy(&length, &glb[12], sizeof length);
    return parse_json(glb.substr(20, length));
}

std::vector<double> animated_nodes(const Value& animation) {
    std::vector<double> nodes;
    for (const Value& channel : animation.at("channels").list()) {
        nodes.push_back(channel.at("target").at("node").number());
    }
    return nodes;
}

TEST(Obj, SharesVerticesAcrossSeamsAndNumbersLaterObjectsOn) {
    const Drawable first{.object = 1, .surface = flag().surfaces[0]};
    Drawable second = first;
    second.deformation.palette = std::make_shared<std::vector<Affine>>(8, Affine(Eigen::Translation3f(0, 0, -3)));
    const std::string text = encode_obj({.drawables = {first, second}}, {{1, "Zoë #1\nv 0 0 0"}});
    EXPECT_THAT(text, HasSubstr("\no Zoë__1_v_0_0_0.cloth\n"));
    EXPECT_THAT(text, HasSubstr("\no Zoë__1_v_0_0_0.cloth_2\n"));
    EXPECT_THAT(text, HasSubstr("\nv 2.000000 -0.062500 0.000000\n"));
    EXPECT_THAT(text, HasSubstr("\nv 2.000000 -0.062500 -3.000000\n"));
    EXPECT_THAT(text, HasSubstr("\nvn 0.0000 0.0000 1.0000\n"));
    EXPECT_THAT(text, HasSubstr("\nf 1/1/1 2/2/2 3/3/3 4/4/4\nf 2/5/2 5/6/5 3/3/3\n"));
    EXPECT_THAT(text, HasSubstr("\nf 7/11/7 10/12/10 8/9/8\n"));
}

TEST(Glb, KeepsEightInfluencesAndNamesAsTheyWereTyped) {
    const std::string name = "Zoë \"the\\ 1st\"\n";
    const Value json = json_of_glb(encode_glb({{{.name = name, .figure = flag()}}}));
    EXPECT_EQ(json.at("nodes").list()[0].at("name").text(), name);
    const Value& attributes = json.at("meshes").list()[0].at("primitives").list()[0].at("attributes");
    const Value& weights =
        json.at("accessors").list().at(static_cast<std::size_t>(attributes.at("WEIGHTS_1").number()));
    EXPECT_EQ(weights.at("count").number(), 6);
}

TEST(Glb, SetsInEveryClipWhatAnyClipOrThePoseChanges) {
    AssetFigure item{.name = "flag", .figure = flag()};
    item.clips = {nod(item.figure, "nod", 2), nod(item.figure, "nod", 4)};
    item.pose = item.figure.bind_pose;
    item.pose[6].rotation = turn(1, Vec3::UnitZ());
    const Value json = json_of_glb(encode_glb({{item}}));
    const Value::List& animations = json.at("animations").list();
    ASSERT_EQ(animations.size(), 2);
    EXPECT_EQ(animations[1].at("name").text(), "nod 2");
    for (const Value& animation : animations) {
        EXPECT_THAT(animated_nodes(animation), ElementsAre(1, 3, 5, 7));
    }
}

TEST(Glb, PlaysClipsOfOneNameTogetherAndStoresATextureOnce) {
    AssetFigure item{.name = "flag", .figure = flag()};
    item.clips = {nod(item.figure, "nod", 0)};
    item.figure.surfaces[0].material.texture = std::make_shared<Texture>("blank", Blob::of(encode_png(Image(2, 2))));
    const Value json = json_of_glb(encode_glb({{item, item}}));
    ASSERT_EQ(json.at("animations").list().size(), 1);
    EXPECT_THAT(animated_nodes(json.at("animations").list()[0]), ElementsAre(1, 11));
    EXPECT_EQ(json.at("images").list().size(), 1);
}

TEST(Writers, RefuseAnEmptyScene) {
    EXPECT_THAT(error_of([] { return encode_glb({}); }), HasSubstr("no figure"));
    EXPECT_THAT(error_of([] { return encode_obj({}); }), HasSubstr("no surface"));
}

}  // namespace
}  // namespace toile::testing
