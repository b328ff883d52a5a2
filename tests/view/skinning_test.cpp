#include <gtest/gtest.h>

#include <random>

#include "shapes.h"
#include "toile/body/body.h"

namespace toile::testing {
namespace {

/// The farthest that the shader puts a vertex from where linear blend skinning in doubles does, in metres.
double shader_error(Offscreen& offscreen, const Drawable& drawable) {
    const std::vector<Vec3> shaded = offscreen.shaded_positions(drawable);
    const Surface& surface = drawable.surface;
    EXPECT_EQ(shaded.size(), surface.mesh.positions.size());
    double worst = 0;
    for (std::size_t v = 0; v < shaded.size(); ++v) {
        const Influences& influences = (*surface.weights)[v];
        Eigen::Vector3d sum = Eigen::Vector3d::Zero();
        for (int k = 0; k < max_influences; ++k) {
            const Eigen::Affine3d joint = (*drawable.deformation.palette)[influences.joints[k]].cast<double>();
            sum += double{influences.weights[k]} * (joint * surface.mesh.positions[v].cast<double>());
        }
        const double error = (drawable.world_from_model.cast<double>() * sum - shaded[v].cast<double>()).norm();
        worst = std::max(worst, std::isnan(error) ? 1.0 : error);
    }
    return worst;
}

Vec3 random_vector(std::mt19937& random) {
    std::uniform_real_distribution<float> any(-1, 1);
    return Vec3::NullaryExpr([&] { return any(random); });
}

TEST(ShaderSkinning, EqualsTheReferenceWithEightRandomInfluences) {
    constexpr int joints = 300;
    std::mt19937 random(1);
    std::vector<Affine> palette;
    palette.reserve(joints);
    for (int j = 0; j < joints; ++j) {
        palette.push_back(Transform{random_vector(random), from_rotation_vector(2 * random_vector(random)),
                                    Vec3::Ones() + 0.3F * random_vector(random)}
                              .matrix());
    }
    Drawable drawable = ball({0, 1, 0}, 0.8F, 50);
    Weights weights(drawable.surface.mesh.positions.size());
    for (Influences& influences : weights) {
        std::vector<std::pair<int, float>> shares(12);
        for (auto& share : shares) {
            share = {random() % joints, 1.5F + random_vector(random).x()};
        }
        influences = make_influences(shares);
        ASSERT_GT(influences.weights.back(), 0.01F);
    }
    drawable.surface.weights = std::make_shared<const Weights>(weights);
    drawable.deformation.palette = std::make_shared<const std::vector<Affine>>(palette);
    drawable.world_from_model = Eigen::Translation3f(2, 0, -3) * turn(1, Vec3::UnitY());

    Offscreen offscreen;
    const double error = shader_error(offscreen, drawable);
    RecordProperty("error_nm", static_cast<int>(error * 1e9));
    EXPECT_LT(error, 1e-5);
}

TEST(ShaderSkinning, EqualsTheReferenceOnEverySurfaceOfAPosedBody) {
    const Figure figure = solve_body(default_template(), {}).figure;
    std::mt19937 random(2);
    Pose pose = figure.bind_pose;
    for (Transform& joint : pose) {
        joint.rotation *= from_rotation_vector(0.5F * random_vector(random));
    }
    pose[0].translation += Vec3(3, 0, 8);
    const auto palette = std::make_shared<const std::vector<Affine>>(joint_palette(figure, pose));

    Offscreen offscreen;
    for (const Surface& surface : figure.surfaces) {
        for (const Surface& shown : {surface, surface.smooth ? smoothed(surface) : surface}) {
            const double error = shader_error(offscreen, {.surface = shown, .deformation = {palette}});
            RecordProperty(surface.name + "_error_nm", static_cast<int>(error * 1e9));
            EXPECT_LT(error, 1e-5) << surface.name;
        }
    }
}

class Uploads : public ::testing::Test {
protected:
    Uploads() {
        frame.drawables = {ball({0, 1, 0}, 0.5F, 64)};
        bind_halves(frame.drawables[0], 1);
        frame.drawables[0].surface.smooth = true;
    }

    UploadCounts draw(const ViewSettings& settings = {.quality = Quality::draft}) {
        picture = offscreen.render(frame, {}, settings, {64, 64});
        return offscreen.uploads();
    }

    void raise_top(float height) {
        frame.drawables[0].deformation.palette = std::make_shared<const std::vector<Affine>>(
            std::vector{Affine::Identity(), Affine(Eigen::Translation3f(0, height, 0))});
    }

    Offscreen offscreen;
    Frame frame;
    Image picture;
};

TEST_F(Uploads, APlayedFrameSendsJointMatricesAndNoVertices) {
    EXPECT_GT(draw({}).vertex_bytes, 0U);
    EXPECT_GT(draw().vertex_bytes, 0U);
    for (const Quality quality : {Quality::full, Quality::draft}) {
        draw({.quality = quality});
        const Image before = picture;
        raise_top(quality == Quality::full ? 0.2F : 0.4F);
        const UploadCounts counts = draw({.quality = quality});
        EXPECT_EQ(counts.vertex_bytes + counts.texture_bytes, 0U);
        EXPECT_EQ(counts.palette_bytes, 2 * 12 * sizeof(float));
        EXPECT_NE(picture.rgba, before.rgba);
    }
}

TEST_F(Uploads, AMovedVertexSendsOnlyItsChunk) {
    draw();
    const Image before = picture;
    ChunkedArray<Vec3>& positions = frame.drawables[0].surface.mesh.positions;
    ASSERT_GT(positions.chunks().size(), 2U);
    std::vector<Vec3> points = positions.to_vector();
    for (std::size_t v = 5140; v < 5170; ++v) {
        points[v].x() += 0.3F;
    }
    positions.assign(points);
    EXPECT_EQ(draw().vertex_bytes, ChunkedArray<Vec3>::chunk_size * 2 * sizeof(Vec3));
    EXPECT_NE(picture.rgba, before.rgba);
    EXPECT_EQ(picture.rgba, Offscreen().render(frame, {}, {.quality = Quality::draft}, {64, 64}).rgba);
}

TEST_F(Uploads, ShapesOfOneTemplateShareItsTrianglesAndWeights) {
    const std::size_t first = draw().vertex_bytes;
    frame.drawables.push_back(frame.drawables[0]);
    frame.drawables[1].object = 2;
    EXPECT_LT(draw().vertex_bytes, first / 3);
}

TEST_F(Uploads, WhatIsNoLongerDrawnIsFreed) {
    EXPECT_GT(draw().resident_bytes, 0U);
    const std::weak_ptr<const Topology> topology = frame.drawables[0].surface.mesh.topology;
    frame = {};
    EXPECT_EQ(draw().resident_bytes, 0U);
    EXPECT_TRUE(topology.expired());
}

}  // namespace
}  // namespace toile::testing
