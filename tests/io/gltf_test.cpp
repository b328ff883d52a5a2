#include "toile/io/gltf.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/files.h"
#include "toile/core/files.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A square of two triangles, with a UV seam between them, on two joints, with a morph target and a clip.
/// Tests change its arrays or its text, and read it.
class Gltf : public ::testing::Test {
protected:
    std::vector<float> positions{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0};
    std::vector<float> uvs{0, 0, 1, 0, 1, 1, 0.5F, 0, 0.5F, 1, 0, 1};
    std::vector<std::uint32_t> indices{0, 1, 2, 3, 4, 5};
    std::vector<std::uint16_t> joints{0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    std::vector<float> weights{1, 0, 0, 0, 0.25F, 0.75F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    std::vector<float> times{0, 2};
    std::vector<float> moves{0, 0, 0, 0, 4, 0};
    std::string text = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "square", "mesh": 0, "skin": 0}, {"name": "hip", "children": [2]}, {"name": "knee"}],
        "skins": [{"joints": [1, 2]}],
        "meshes": [{"name": "cloth", "extras": {"targetNames": ["grow"]}, "primitives": [{"indices": 2, "material": 0,
            "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 3, "WEIGHTS_0": 4}, "targets": [{"POSITION": 0}]}]}],
        "materials": [{"name": "paint"}],
        "animations": [{"name": "lift", "samplers": [{"input": 5, "output": 6}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6},
                      {"bufferView": 1, "componentType": 5126, "type": "VEC2", "count": 6},
                      {"bufferView": 2, "componentType": 5125, "type": "SCALAR", "count": 6},
                      {"bufferView": 3, "componentType": 5123, "type": "VEC4", "count": 6},
                      {"bufferView": 4, "componentType": 5126, "type": "VEC4", "count": 6},
                      {"bufferView": 5, "componentType": 5126, "type": "SCALAR", "count": 2},
                      {"bufferView": 6, "componentType": 5126, "type": "VEC3", "count": 2}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 48},
                        {"buffer": 0, "byteOffset": 120, "byteLength": 24}, {"buffer": 0, "byteOffset": 144, "byteLength": 48},
                        {"buffer": 0, "byteOffset": 192, "byteLength": 96}, {"buffer": 0, "byteOffset": 288, "byteLength": 8},
                        {"buffer": 0, "byteOffset": 296, "byteLength": 24}],
        "buffers": [{"uri": "square.bin", "byteLength": 320}]})";
    ScratchFolder folder;

    template <class T>
    static std::string bytes_of(const std::vector<T>& items) {
        return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
    }

    void change(const std::string& from, const std::string& to) { text.replace(text.find(from), from.size(), to); }
    void add(const std::string& members) { change(R"("scenes")", members + R"(, "scenes")"); }

    GltfFile read() {
        write_file(folder / "square.bin", bytes_of(positions) + bytes_of(uvs) + bytes_of(indices) + bytes_of(joints) +
                                              bytes_of(weights) + bytes_of(times) + bytes_of(moves));
        write_file(folder / "square.gltf", text);
        return read_gltf(folder / "square.gltf");
    }
    Surface surface() { return read().figure.figure.surfaces.at(0); }
    std::string refusal() {
        return error_of([&] { return read(); });
    }
    std::string refusal(const std::string& from, const std::string& to) {
        const std::string sound = text;
        change(from, to);
        std::string error = refusal();
        text = sound;
        return error;
    }
    AssetFigure written_and_read(const AssetFigure& figure) {
        write_file(folder / "again.glb", encode_glb({{figure}}));
        return read_gltf(folder / "again.glb").figure;
    }
};

TEST_F(Gltf, SharesVerticesAcrossUvSeamsUnlessTheyDifferOtherwise) {
    const Surface shared = surface();
    EXPECT_THAT(shared.mesh.topology->corner_vertices, ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_EQ(shared.mesh.topology->corner_uvs[3], Vec2(0.5F, 1));
    EXPECT_THAT(shared.morphs->at(0).vertices, ::testing::IsSupersetOf({1, 2, 3}));
    joints[16] = 0;
    EXPECT_EQ(surface().mesh.positions.size(), 5);
}

TEST_F(Gltf, NormalisesWeightsWithAWarning) {
    EXPECT_THAT(read().warnings, ElementsAre());
    weights[4] = 0.5F;
    weights[5] = 1.5F;
    weights[20] = 0;
    EXPECT_THAT(
        read().warnings,
        ElementsAre("mesh 0 'cloth', primitive 0: vertex 1 has weights that do not sum to 1; they are normalised",
                    HasSubstr("vertex 5 has no weight")));
    EXPECT_EQ(surface().weights->at(1).weight_of(1), 0.75F);
    EXPECT_EQ(surface().weights->at(3).weight_of(1), 1);
}

TEST_F(Gltf, RefusesAnIndexOutOfRangeWithItsPlace) {
    EXPECT_THAT(refusal("[1, 2]", "[1, 7]"),
                HasSubstr("square.gltf: skin 0: a joint is out of range: there is no node 7"));
    EXPECT_THAT(refusal("[2]", "[3]"), HasSubstr("node 1 'hip': there is no child node 3"));
    EXPECT_THAT(refusal(R"("node": 2)", R"("node": 9)"), HasSubstr("animation 0 'lift': there is no node 9"));
    EXPECT_THAT(refusal(R"("output": 6)", R"("output": 60)"), HasSubstr("channel 0: there is no accessor 60"));
    EXPECT_THAT(refusal(R"("material": 0)", R"("material": 1)"), HasSubstr("primitive 0: there is no material 1"));
    EXPECT_THAT(refusal(R"("JOINTS_0": 3)", R"("JOINTS_0": 0.5)"), HasSubstr("mesh 0 'cloth': the attributes"));
    joints[8] = 2;
    EXPECT_THAT(refusal(),
                HasSubstr("mesh 0 'cloth', primitive 0: vertex 2 has the joint index 2, which is out of range"));
    indices[4] = 6;
    EXPECT_THAT(refusal(), HasSubstr("primitive 0: index 4 is out of range"));
}

TEST_F(Gltf, RefusesACycleOfNodesWithItsPlace) {
    EXPECT_THAT(refusal(R"("knee")", R"("knee", "children": [1])"),
                HasSubstr("cycle: node 2 'knee' has node 1 'hip' as a child"));
    EXPECT_THAT(refusal(R"("knee")", R"("knee", "children": [2])"), HasSubstr("cycle: node 2 'knee'"));
    EXPECT_THAT(refusal(R"("square")", R"("square", "children": [2])"), HasSubstr("node 2 'knee' has two parents"));
}

TEST_F(Gltf, RefusesANanWithItsPlace) {
    for (const char* nan : {"null", "NaN", "-Infinity"}) {
        EXPECT_THAT(refusal(R"("knee")", fmt::format(R"("knee", "scale": [{}, 1, 1])", nan)),
                    HasSubstr("node 2 'knee': scale holds NaN"));
    }
    positions[7] = NAN;
    EXPECT_THAT(refusal(), HasSubstr("mesh 0 'cloth', primitive 0: POSITION: accessor 0: item 2 is NaN"));
    moves[4] = NAN;
    EXPECT_THAT(refusal(), HasSubstr("animation 0 'lift': channel 0: accessor 6: item 1 is NaN"));
}

TEST_F(Gltf, RefusesDataThatIsCutShortMissingOrTooLarge) {
    const std::string first = R"("bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6)";
    EXPECT_THAT(refusal(R"("VEC2", "count": 6)", R"("VEC2", "count": 7)"),
                HasSubstr("accessor 1: the data is cut short"));
    EXPECT_THAT(refusal(first, R"("componentType": 5126, "type": "VEC3", "count": 4000000000)"),
                HasSubstr("more than 2 GB"));
    EXPECT_THAT(refusal(R"("SCALAR", "count": 6)", R"("SCALAR", "count": 60000000)"),
                HasSubstr("10,000,000 triangles"));
    EXPECT_THAT(refusal("square.bin", "other.bin"), HasSubstr("buffer 0: there is no file 'other.bin'"));
    EXPECT_THAT(refusal("square.bin", "https://example.invalid/square.bin"), HasSubstr("fetches no address"));
    EXPECT_THAT(refusal(R"("scenes")", R"("extensionsRequired": ["ACME_magic"], "scenes")"), HasSubstr("ACME_magic"));
    EXPECT_THAT(refusal(R"("2.0")", R"("1.0")"), HasSubstr("this is glTF 1.0"));

    const std::string glb = encode_glb({{read().figure}});
    for (const std::size_t length : {std::size_t{6}, std::size_t{40}, glb.size() - 1}) {
        write_file(folder / "cut.glb", glb.substr(0, length));
        EXPECT_THAT(error_of([&] { return read_gltf(folder / "cut.glb"); }),
                    HasSubstr("cut.glb: the file is cut short"));
    }
    moves.pop_back();
    EXPECT_THAT(refusal(), HasSubstr("buffer view 6: the data is cut short"));
}

TEST_F(Gltf, KeepsMaterialsThroughAnExportAndWarnsOfAMissingPicture) {
    std::filesystem::create_directory(folder / "Maps");
    write_file(folder / "Maps/My paint.PNG", encode_png(Image(2, 2)));
    add(R"("images": [{"uri": "maps\\my%20paint.png"}, {"uri": "lost.png"}], "samplers": [{"wrapS": 33071, "magFilter": 9728}],
           "textures": [{"source": 0, "sampler": 0}, {"source": 1}])");
    const std::string moved =
        R"("extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963, "scale": [2, 1]}})";
    change(R"("paint")",
           fmt::format(R"("paint", "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0],
        "extensions": {{"KHR_materials_emissive_strength": {{"emissiveStrength": 4}}}}, "normalTexture": {{"index": 1, {0}}},
        "pbrMetallicRoughness": {{"metallicFactor": 0.5, "baseColorTexture": {{"index": 0, {0}}}}})",
                       moved));
    const GltfFile file = read();
    EXPECT_THAT(file.warnings, ElementsAre("image 1 is left out: there is no file 'lost.png' beside this one"));
    const Surface again = written_and_read(file.figure).figure.surfaces.at(0);
    const Material& material = again.material;
    ASSERT_TRUE(material.texture && !material.normal_texture);
    EXPECT_TRUE(material.texture->blocky && material.texture->wrap_u == Wrap::clamp && material.alpha == Alpha::cut);
    EXPECT_EQ(material.alpha_cutoff, 0.25F);
    EXPECT_EQ(material.metallic, 0.5F);
    EXPECT_EQ(material.emission, Vec3(4, 2, 0));
    // (1, 0) is stretched to (2, 0), turned to (0, -2) and moved to (0, -1); Toile's v runs the other way.
    EXPECT_LT((again.mesh.topology->corner_uvs[1] - Vec2(0, 2)).norm(), 1e-5);
}

TEST_F(Gltf, TurnsAnOldVrmRoundAndMakesTargetsOfItsExpressions) {
    add(R"("extensions": {"VRM": {"materialProperties": [{"shader": "VRM/MToon"}], "blendShapeMaster": {"blendShapeGroups":
        [{"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}]}}})");
    const Figure figure = read().figure.figure;
    const Surface& square = figure.surfaces.at(0);
    EXPECT_EQ(square.material.finish, Finish::unlit);
    const std::vector<Vec3> shown =
        deformed_positions(square, deformations(figure, rest_pose(*figure.skeleton), {{"joy", 1}})[0]);
    EXPECT_TRUE(shown[2].isApprox(Vec3(-1.5F, 1.5F, 0)));
}

TEST_F(Gltf, UnpacksMeshopt) {
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(6, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 6, 12));
    write_file(folder / "packed.bin", bytes_of(packed));
    change("320}", R"(320}, {"uri": "packed.bin"}, {"byteLength": 72})");
    change(R"({"buffer": 0, "byteLength": 72})", fmt::format(R"({{"buffer": 2, "byteLength": 72, "extensions":
        {{"EXT_meshopt_compression": {{"buffer": 1, "byteLength": {}, "byteStride": 12, "count": 6, "mode": "ATTRIBUTES"}}}}}})",
                                                             packed.size()));
    EXPECT_EQ(surface().mesh.positions[2], Vec3(1, 1, 0));
    EXPECT_THAT(refusal(R"("byteStride": 12)", R"("byteStride": 13)"), HasSubstr("meshopt stride"));
}

TEST_F(Gltf, GivesAStillMeshNoJointsAndPlacesItsInstances) {
    change(
        R"("skin": 0)",
        R"("translation": [0, 0, 5], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 6}}})");
    change(R"("skins")", R"("unread")");
    change(R"("animations")", R"("unheard")");
    const Figure figure = written_and_read(read().figure).figure;
    EXPECT_TRUE(figure.skeleton->joints.empty());
    ASSERT_EQ(figure.surfaces.size(), 2);
    EXPECT_EQ(figure.surfaces[1].name, "square 2");
    EXPECT_EQ(figure.surfaces[1].weights, nullptr);
    EXPECT_EQ(figure.surfaces[1].mesh.positions[2], Vec3(1, 5, 5));
}

TEST_F(Gltf, WritesKeysBackAsTheyWereAuthored) {
    AssetFigure figure = read().figure;
    const Curve<float> swell{Interpolation::cubic, {0.5F, 1}, {0, 1}, {2, 3}, {4, 5}};
    figure.clips[0].morphs["grow"] = std::make_shared<Curve<float>>(swell);
    figure.morphs["grow"] = 0.5F;
    const AssetFigure again = written_and_read(figure);
    EXPECT_TRUE(*again.clips.at(0).morphs.at("grow") == swell);
    EXPECT_TRUE(*again.clips[0].tracks.at(1).translation_curve == *figure.clips[0].tracks[1].translation_curve);
    EXPECT_EQ(again.clips[0].duration(), 2);
    EXPECT_EQ(again.morphs, figure.morphs);
}

}  // namespace
}  // namespace toile::testing
