#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "shapes.h"
#include "surface_bounds.h"
#include "toile/body/body.h"
#include "toile/skin/smoothed.h"

namespace toile::testing {
namespace {

using Eigen::Affine3d;
using Eigen::Matrix4d;
using Eigen::Quaterniond;
using Eigen::Vector3d;

/// Dual quaternion blending by another road than the shader's. With the origin at the stretched point, a joint's dual
/// part is half of where it takes that point, times its turn; so the blend takes the point to (sum w p q) / (sum w q).
Affine3d dual_reference(const Influences& influences, const std::vector<DualJoint>& joints, const Vector3d& point) {
    Affine3d stretch(Matrix4d::Zero());
    for (int k = 0; k < max_influences; ++k) {
        stretch.matrix() += influences.weights[k] * joints[influences.joints[k]].stretch.matrix().cast<double>();
    }
    const Vector3d stretched = stretch * point;
    Quaterniond turns(0, 0, 0, 0);
    Quaterniond places(0, 0, 0, 0);
    for (int k = 0; k < max_influences; ++k) {
        const DualJoint& joint = joints[influences.joints[k]];
        const Quaterniond real = joint.real.cast<double>();
        const Vector3d place = real * stretched + 2 * (joint.dual.cast<double>() * real.conjugate()).vec();
        const double weight = std::copysign(influences.weights[k], joint.real.dot(joints[influences.joints[0]].real));
        turns.coeffs() += weight * real.coeffs();
        places.coeffs() += weight * (Quaterniond(0, place.x(), place.y(), place.z()) * real).coeffs();
    }
    return Eigen::Translation3d((places * turns.inverse()).vec()) * turns.normalized() *
           Eigen::Translation3d(-stretched) * stretch;
}

/// Morphs, joints and placement in double precision.
ShadedVertices reference(const Drawable& drawable) {
    const Surface& surface = drawable.surface;
    const Deformation& deformation = drawable.deformation;
    ShadedVertices result{surface.mesh.positions.to_vector(), bind_normals(surface)};
    std::vector<Vector3d> offsets(result.positions.size(), Vector3d::Zero());
    std::vector<Vector3d> normal_offsets = offsets;
    for (const MorphLayer& layer : deformation.layers) {
        for (std::size_t m = 0; m < layer.weights.size(); ++m) {
            const Morph& morph = (*layer.morphs)[m];
            for (std::size_t i = 0; layer.weights[m] != 0 && i < morph.vertices.size(); ++i) {
                offsets[morph.vertices[i]] += layer.weights[m] * morph.offsets[i].cast<double>();
                if (!morph.normal_offsets.empty()) {
                    normal_offsets[morph.vertices[i]] += layer.weights[m] * morph.normal_offsets[i].cast<double>();
                }
            }
        }
    }
    for (std::size_t v = 0; v < offsets.size(); ++v) {
        const Vector3d point = result.positions[v].cast<double>() + offsets[v];
        Affine3d blend = Affine3d::Identity();
        if (surface.weights) {
            const Influences& influences = (*surface.weights)[v];
            blend.matrix().setZero();
            for (int k = 0; k < max_influences; ++k) {
                blend.matrix() +=
                    influences.weights[k] * (*deformation.palette)[influences.joints[k]].matrix().cast<double>();
            }
            if (deformation.duals) {
                const double mask = surface.dual_mask.empty() ? 1 : surface.dual_mask[v];
                blend.matrix() =
                    (1 - mask) * blend.matrix() + mask * dual_reference(influences, *deformation.duals, point).matrix();
            }
        }
        blend = drawable.world_from_model.cast<double>() * blend;
        const Vector3d normal = result.normals[v].cast<double>() + normal_offsets[v];
        result.positions[v] = (blend * point).cast<float>();
        result.normals[v] = (blend.linear().inverse().transpose() * normal).normalized().cast<float>();
    }
    return result;
}

/// Checks the shader against the reference and against the processor's twin. Returns its error in metres.
float check_shader(Offscreen& offscreen, const Drawable& drawable) {
    const ShadedVertices shaded = offscreen.shaded_vertices(drawable);
    const ShadedVertices expected = reference(drawable);
    const float error = farthest_apart(shaded.positions, expected.positions);
    EXPECT_LT(error, 1e-5) << drawable.surface.name;
    EXPECT_LT(farthest_apart(shaded.normals, expected.normals), 1e-3) << drawable.surface.name;
    EXPECT_LT(farthest_apart(shaded.positions, drawable.world_positions()), 1e-5) << drawable.surface.name;
    return error;
}

Vec3 random_vector(std::mt19937& random) {
    std::uniform_real_distribution<float> any(-1, 1);
    return Vec3::NullaryExpr([&] { return any(random); });
}

/// Each moves about one vertex in five.
MorphLayer random_layer(std::size_t vertex_count, int morph_count, bool turns_normals, std::mt19937& random) {
    Morphs morphs(morph_count);
    std::vector<float> weights;
    for (Morph& morph : morphs) {
        for (Index v = random() % 9; v < vertex_count; v += 1 + random() % 9) {
            morph.vertices.push_back(v);
            morph.offsets.emplace_back(0.1F * random_vector(random));
            if (turns_normals) {
                morph.normal_offsets.emplace_back(0.1F * random_vector(random));
            }
        }
        weights.push_back(weights.size() == 1 ? 0 : random_vector(random).x());
    }
    return {std::make_shared<const Morphs>(std::move(morphs)), weights};
}

/// Eight influences out of 300 joints that scale unevenly, with normals of its own, a mask and three layers of morphs.
Drawable tangle(float most_turn) {
    constexpr int joints = 300;
    constexpr int unused = 40;
    std::mt19937 random(1);
    std::vector<Affine> palette;
    std::vector<DualJoint> duals;
    for (int j = 0; j < joints; ++j) {
        palette.push_back(Transform{random_vector(random), from_rotation_vector(most_turn * random_vector(random)),
                                    Vec3::Ones() + 0.3F * random_vector(random)}
                              .matrix());
        DualJoint& dual = duals.emplace_back(dual_joint(palette.back(), random_vector(random)));
        // Either sign stands for the same motion.
        dual.real.coeffs() *= j % 2 == 0 ? 1 : -1;
        dual.dual.coeffs() *= j % 2 == 0 ? 1 : -1;
    }
    Drawable drawable = ball({0, 1, 0}, 0.8F, 25);
    const std::size_t count = drawable.surface.mesh.positions.size();
    Weights weights;
    std::vector<Vec3> normals;
    std::vector<float> mask;
    for (std::size_t v = 0; v < count; ++v) {
        std::vector<std::pair<int, float>> shares(12);
        for (auto& share : shares) {
            share = {unused + random() % (joints - unused), 1.5F + random_vector(random).x()};
        }
        weights.push_back(make_influences(shares));
        normals.push_back(random_vector(random).normalized());
        mask.push_back(std::clamp(0.5F + random_vector(random).x(), 0.0F, 1.0F));
    }
    drawable.surface.weights = std::make_shared<const Weights>(weights);
    drawable.surface.normals.assign(normals);
    drawable.surface.dual_mask.assign(mask);
    drawable.deformation = {std::make_shared<const std::vector<Affine>>(palette),
                            std::make_shared<const std::vector<DualJoint>>(duals),
                            {random_layer(count, 5, true, random), random_layer(count, 3, false, random),
                             random_layer(count, 7, true, random)}};
    drawable.world_from_model =
        Eigen::Translation3f(2, 0, -3) * turn(1, Vec3::UnitY()) * Eigen::Scaling(-1.0F, 1.2F, 1.0F);
    return drawable;
}

TEST(ShaderSkinning, EqualsTheReferenceForEveryDeformer) {
    Offscreen offscreen;
    Drawable drawable = tangle(0.8F);
    const auto check = [&](const char* name) {
        drawable.surface.name = name;
        RecordProperty(drawable.surface.name + "_error_nm", static_cast<int>(check_shader(offscreen, drawable) * 1e9));
    };
    check("masked");
    drawable.surface.dual_mask = {};
    check("dual");
    drawable.deformation.duals = nullptr;
    check("linear");
    drawable.deformation.layers[0].weights.assign(5, 0);
    check("idle_layer");
    drawable.surface.weights = nullptr;
    check("morphs_alone");
}

TEST(ShaderSkinning, LayersStayRightAsOthersComeAndGo) {
    Offscreen offscreen;
    Drawable drawable = tangle(0.8F);
    std::mt19937 random(3);
    for (int step = 0; step < 8; ++step) {
        drawable.deformation.layers[step % 2] = random_layer(drawable.surface.mesh.positions.size(), 6, true, random);
        check_shader(offscreen, drawable);
    }
}

Pose random_pose(const Figure& figure, std::mt19937& random) {
    Pose pose = figure.bind_pose;
    for (Transform& joint : pose) {
        joint.rotation *= from_rotation_vector(0.5F * random_vector(random));
    }
    pose[0].translation += Vec3(3, 0, 8);
    return pose;
}

constexpr std::array every_method{SkinMethod::lbs, SkinMethod::dqs, SkinMethod::psd, SkinMethod::eigenskin};

TEST(ShaderSkinning, EqualsTheReferenceOnEverySurfaceOfAPosedBodyByEveryMethod) {
    Figure figure = solve_body(default_template(), {}).figure;
    std::mt19937 random(2);
    const Pose pose = random_pose(figure, random);
    Offscreen offscreen;
    for (const SkinMethod method : every_method) {
        figure.method = method;
        const std::vector<Deformation> moved = deformations(figure, pose);
        float error = 0;
        for (std::size_t s = 0; s < moved.size(); ++s) {
            error = std::max(error, check_shader(offscreen, {.surface = figure.surfaces[s], .deformation = moved[s]}));
        }
        RecordProperty(std::string(enum_names(method)[static_cast<int>(method)]) + "_error_nm",
                       static_cast<int>(error * 1e9));
    }
}

TEST(ShaderSkinning, APlayedBodySendsUnder32KilobytesByEveryMethod) {
    Figure figure = solve_body(default_template(), {}).figure;
    std::mt19937 random(2);
    Offscreen offscreen;
    for (const SkinMethod method : every_method) {
        figure.method = method;
        for (int number = 0; number < 2; ++number) {
            const std::vector<Deformation> moved = deformations(figure, random_pose(figure, random));
            Frame frame;
            for (std::size_t s = 0; s < moved.size(); ++s) {
                frame.drawables.push_back({.object = 1, .surface = figure.surfaces[s], .deformation = moved[s]});
            }
            std::ignore = offscreen.render(frame, {}, {.shadows = false}, {16, 16});
        }
        const UploadCounts& sent = offscreen.uploads();
        RecordProperty(std::string(enum_names(method)[static_cast<int>(method)]) + "_bytes",
                       static_cast<int>(sent.palette_bytes));
        EXPECT_EQ(sent.vertex_bytes + sent.texture_bytes + sent.line_bytes, 0U);
        EXPECT_GT(sent.palette_bytes, 0U);
        EXPECT_LT(sent.palette_bytes, 32'000U);
    }
}

TEST(SurfaceBounds, HoldWhatMorphsAndDualQuaternionsMove) {
    // Half of a small ball swings almost half a turn about a far pivot. Blended evenly, it takes the arc, not the
    // chord.
    Drawable drawable = ball({0, 1, 0}, 0.05F, 4);
    const std::vector<Vec3> points = drawable.surface.mesh.positions.to_vector();
    drawable.surface.weights = std::make_shared<const Weights>(points.size(), Influences{{0, 1}, {0.5F, 0.5F}});
    const std::vector palette{Affine::Identity(), Affine(turn(3, Vec3::UnitZ()))};
    const std::vector duals{dual_joint(palette[0], Vec3::Zero()), dual_joint(palette[1], Vec3::Zero())};
    const Morph spike{.vertices = {0}, .offsets = {{0, 0, 2}}};
    drawable.deformation = {std::make_shared<const std::vector<Affine>>(palette),
                            std::make_shared<const std::vector<DualJoint>>(duals)};
    const gl::SurfaceBounds known(points, drawable.surface.weights.get());
    const Affine still = Affine::Identity();
    EXPECT_FALSE(known.posed(palette, {}, 0, still).bounds.contains(bounds(drawable.world_positions())));
    EXPECT_TRUE(known.posed(palette, duals, 0, still).bounds.contains(bounds(drawable.world_positions())));
    drawable.deformation.layers = {{std::make_shared<const Morphs>(1, spike), {1}}};
    EXPECT_TRUE(known.posed(palette, duals, 2, still).bounds.contains(bounds(drawable.world_positions())));
}

TEST(Smoothing, AMorphMovesTheSmoothSurfaceAsItMovesTheCoarseOne) {
    Surface surface = ball({0, 1, 0}, 0.5F, 8).surface;
    std::mt19937 random(4);
    const MorphLayer coarse = random_layer(surface.mesh.positions.size(), 3, true, random);
    const MorphLayer fine{smoothed_morphs(surface.mesh.topology, coarse.morphs), coarse.weights};
    EXPECT_EQ(fine.morphs, smoothed_morphs(surface.mesh.topology, coarse.morphs));
    const std::vector<Vec3> morphed_last = deformed_positions(smoothed(surface), {.layers = {fine}});
    surface.mesh.positions.assign(deformed_positions(surface, {.layers = {coarse}}));
    EXPECT_LT(farthest_apart(morphed_last, smoothed(surface).mesh.positions.to_vector()), 1e-6);
}

TEST(Smoothing, PaintedWeightsAndMasksKeepTheTopologyAndEqualThoseOfAFreshStart) {
    Drawable painted = ball({0, 1, 0}, 0.5F, 8);
    bind_halves(painted, 1);
    const Surface before = smoothed(painted.surface);
    Drawable fresh = ball({0, 1, 0}, 0.5F, 8);
    bind_halves(painted, 1.2F);
    bind_halves(fresh, 1.2F);
    painted.surface.dual_mask.assign(std::vector(painted.surface.weights->size(), 0.25F));

    const Surface after = smoothed(painted.surface);
    EXPECT_EQ(after.mesh.topology, before.mesh.topology);
    EXPECT_NE(*after.weights, *before.weights);
    EXPECT_EQ(*after.weights, *smoothed(fresh.surface).weights);
    ASSERT_EQ(after.dual_mask.size(), after.mesh.positions.size());
    EXPECT_NEAR(after.dual_mask[after.dual_mask.size() - 1], 0.25F, 1e-6);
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

TEST_F(Uploads, ShapesOfOneTemplateShareItsTrianglesWeightsAndMorphs) {
    std::mt19937 random(5);
    frame.drawables[0].deformation.layers = {
        random_layer(frame.drawables[0].surface.weights->size(), 20, true, random)};
    const std::size_t first = draw().vertex_bytes;
    frame.drawables.push_back(frame.drawables[0]);
    frame.drawables[1].object = 2;
    EXPECT_LT(draw().vertex_bytes, first / 8);

    frame.drawables.pop_back();
    draw();
    std::vector<Vec3> positions = frame.drawables[0].surface.mesh.positions.to_vector();
    positions[0].x() += 0.01F;
    frame.drawables[0].surface.mesh.positions.assign(positions);
    EXPECT_LT(draw().vertex_bytes, first / 8) << "a change of shape sends no morph again";
}

TEST_F(Uploads, OfALongPaletteOnlyTheJointsInUseAreSent) {
    frame.drawables[0].deformation.palette = std::make_shared<const std::vector<Affine>>(900, Affine::Identity());
    EXPECT_EQ(draw().palette_bytes, 2 * 12 * sizeof(float));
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
