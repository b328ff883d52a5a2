#include <gtest/gtest.h>

#include "support/tubes.h"
#include "toile/core/error.h"
#include "toile/mesh/ray_cast.h"
#include "toile/mesh/section.h"
#include "toile/mesh/stencils.h"

namespace toile {
namespace {

using testing::circle;
using testing::prisms;

const Plane halfway{{0, 0.5F, 0}, Vec3::UnitY()};

Mesh cube() {
    return prisms({{{0, 0}, {1, 0}, {1, 1}, {0, 1}}});
}

TEST(Meshes, ACylinderHasItsVolumeAndNormals) {
    const Mesh mesh = prisms({circle(0.1F, 3)});
    EXPECT_NEAR(enclosed_volume(*mesh.topology, mesh.positions.to_vector()), pi * 0.01, 1e-5);
    EXPECT_TRUE(vertex_normals(*cube().topology, cube().positions.to_vector())[0].isApprox(-Vec3::Ones().normalized()));
}

TEST(Meshes, FacesThatNameNoVertexAreRefused) {
    Topology topology = *cube().topology;
    topology.corner_vertices[3] = 8;
    EXPECT_THROW(topology.validate(), Error);
    EXPECT_THROW((void)position_of(cube(), {.face = 6}), Error);
}

TEST(Meshes, SeamsAreSplitOnlyWhereUvsDiffer) {
    Topology topology;
    topology.add_face(std::array<Index, 3>{0, 1, 2}, std::array{Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)});
    topology.add_face(std::array<Index, 3>{2, 1, 3}, std::array{Vec2(0, 1), Vec2(0.5F, 0), Vec2(1, 1)});
    const SplitTopology split = split_seams(topology);
    EXPECT_EQ(split.source, (std::vector<Index>{0, 1, 2, 3, 1}));
    EXPECT_EQ(split.triangles[1], (Triangle{2, 4, 3}));
    EXPECT_EQ(split.uvs[4], Vec2(0.5F, 0));
}

TEST(Rays, MeetTheNearestFaceAtAPointThatStaysOnIt) {
    const Mesh mesh = cube();
    const auto hit = cast_ray(*mesh.topology, mesh.positions.to_vector(), {{0.2F, 0.7F, 5}, -Vec3::UnitZ()});
    ASSERT_TRUE(hit);
    EXPECT_FLOAT_EQ(hit->distance, 4);
    EXPECT_TRUE(position_of(mesh, hit->point).isApprox(Vec3(0.2F, 0.7F, 1)));
    EXPECT_FALSE(cast_ray(*mesh.topology, mesh.positions.to_vector(), {{0.2F, 0.7F, 5}, Vec3::UnitZ()}));
}

TEST(Sections, AHullBridgesTheGapBetweenTwoCylinders) {
    const Mesh pair = prisms({circle(0.1F), circle(0.1F, 0.3F)});
    const Section section = cut_edges(triangle_edges(*pair.topology), pair.positions.to_vector(), halfway);
    EXPECT_NEAR(path_length(convex_hull(section, halfway.normal), true), 2 * pi * 0.1 + 2 * 0.3, 1e-4);
}

TEST(Sections, AContourKeepsToTheNearestPart) {
    const Mesh pair = prisms({circle(0.1F), circle(0.05F, 0.3F)});
    const Section contour = nearest_contour(*pair.topology, pair.positions.to_vector(), halfway, {0.22F, 0.5F, 0});
    EXPECT_NEAR(path_length(contour, true), 2 * pi * 0.05, 1e-4);
}

TEST(Subdivision, ACubesCornerGoesWhereCatmullAndClarkSay) {
    const Mesh mesh = cube();
    const Subdivision step = subdivide(*mesh.topology);
    EXPECT_EQ(step.topology->face_count(), 24);
    EXPECT_TRUE(step.fine.point(0, mesh.positions.to_vector()).isApprox(Vec3::Constant(2.0F / 9)));
    EXPECT_TRUE(step.limit.point(0, mesh.positions.to_vector()).isApprox(Vec3::Constant(0.25F)));
}

}  // namespace
}  // namespace toile
