#include "toile/garment/attach.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/files.h"
#include "support/worn.h"
#include "toile/core/error.h"
#include "toile/garment/fit.h"
#include "toile/io/mesh_file.h"
#include "toile/skin/deformation.h"

namespace toile {
namespace {

using namespace testing;
using ::testing::Contains;
using ::testing::HasSubstr;

Vec3 foot_of(const SkinAnchor& anchor, std::span<const Vec3> skin) {
    return anchor.shares[0] * skin[anchor.corners[0]] + anchor.shares[1] * skin[anchor.corners[1]] +
           anchor.shares[2] * skin[anchor.corners[2]];
}

Mesh moved(Mesh mesh, const Affine& by) {
    std::vector<Vec3> positions = mesh.positions.to_vector();
    std::ranges::transform(positions, positions.begin(), [&](const Vec3& point) { return by * point; });
    mesh.positions.assign(positions);
    return mesh;
}

TEST(Attachment, GivesBackEachVertexFromItsAnchor) {
    const SolvedBody body = small_person();
    const Drape skirt = drape_of_mesh(tube_skirt(body));
    const Attachment attachment(skirt, body.figure);
    const std::vector<Vec3> skin = skin_of(body);
    for (Index v = 0; v < skirt.positions.size(); ++v) {
        const SkinAnchor& anchor = attachment.anchors()[v];
        ASSERT_NEAR(anchor.shares.sum(), 1, 1e-5);
        ASSERT_GE(anchor.shares.minCoeff(), 0);
        ASSERT_LT((foot_of(anchor, skin) + anchor.offset - skirt.positions[v]).norm(), 1e-5);
    }
    const SolvedBody taller = solve({.measurements = {{"stature", 1.5201}, {"mass", 51}}});
    EXPECT_LT(farthest_apart(attachment.follow(taller.figure).positions.to_vector(), skirt.positions.to_vector()),
              1e-3);
}

TEST(Attachment, DoesNotTieAWideSkirtToTheHands) {
    const SolvedBody body = small_person();
    const std::vector<Vec3> skin = skin_of(body);
    const Vec3 finger = std::ranges::max(skin, {}, [](const Vec3& point) { return point.x(); });
    const float waist = height_of(body, "waist");
    const Drape hoop = drape_of_mesh(open_tube(30, 64, [&](float down, float angle) {
        const float radius = std::lerp(0.14F, finger.x() - 0.14F, std::min(6 * down, 1.0F));
        return Vec3(radius * std::sin(angle), waist - 0.5F * down, 0.03F + radius * std::cos(angle));
    }));
    const std::vector<float> nearest = fit_map(FitMap::distance, hoop, skin_mesh(body));
    const Attachment attachment(hoop, body.figure);
    int nearer_to_a_hand = 0;
    for (Index v = 0; v < nearest.size(); ++v) {
        ASSERT_LT(std::abs(foot_of(attachment.anchors()[v], skin).x()), 0.22F) << v;
        nearer_to_a_hand += nearest[v] < attachment.anchors()[v].offset.norm() - 0.02F ? 1 : 0;
    }
    EXPECT_GT(nearer_to_a_hand, 20);
}

TEST(Attachment, KeepsAWideTrouserLegOnItsOwnLeg) {
    const SolvedBody body = small_person();
    const std::vector<Vec3> skin = skin_of(body);
    const auto crotch = static_cast<float>(read(body, "inseam"));
    // Its inner side reaches across the middle, nearer to the right leg than to the left.
    const Drape leg = drape_of_mesh(open_tube(20, 40, [&](float down, float angle) {
        return Vec3(0.11F + 0.14F * std::sin(angle), crotch - 0.2F - 0.3F * down, 0.13F * std::cos(angle));
    }));
    const Attachment attachment(leg, body.figure);
    for (const SkinAnchor& anchor : attachment.anchors()) {
        ASSERT_GT(foot_of(anchor, skin).x(), 0);
    }
}

TEST(Attachment, KeepsASkirtLooseAndItsHemLevel) {
    const SolvedBody from = small_person();
    const SolvedBody to = large_person();
    const Drape skirt = drape_of_mesh(tube_skirt(from));
    const Drape followed = Attachment(skirt, from.figure).follow(to.figure);
    EXPECT_FALSE(faults_of(followed, skin_mesh(to)).any());

    const std::vector<Vec3> points = followed.positions.to_vector();
    const Box hem = bounds(std::span(points).last(48));
    const Box hem_before = bounds(std::span<const Vec3>(skirt.positions.to_vector()).last(48));
    EXPECT_LT(hem.sizes().y(), 0.005);
    EXPECT_NEAR(hem.center().y() / 1.74, hem_before.center().y() / 1.52, 0.012);
    const std::vector<float> before = fit_map(FitMap::distance, skirt, skin_mesh(from));
    const std::vector<float> after = fit_map(FitMap::distance, followed, skin_mesh(to));
    for (std::size_t v = points.size() - 48; v < points.size(); ++v) {
        EXPECT_GT(after[v], 0.75 * before[v]);
    }
}

TEST(Attachment, KeepsLayersInTheirOrder) {
    const SolvedBody from = small_person();
    const SolvedBody to = large_person();
    const std::vector inner{drape_of_mesh(tube_skirt(from))};
    const Drape outer = drape_of_mesh(tube_skirt(from, 0.009F, 0.07F));
    const std::vector followed{Attachment(inner[0], from.figure).follow(to.figure)};
    EXPECT_FALSE(
        faults_of(Attachment(outer, from.figure, inner).follow(to.figure, followed), skin_mesh(to), followed).any());
}

TEST(Attachment, RefusesAnotherTemplate) {
    const SolvedBody body = small_person();
    Figure other = body.figure;
    other.surfaces.erase(other.surfaces.begin());
    EXPECT_THROW((void)Attachment(drape_of_mesh(tube_skirt(body)), body.figure).follow(other), Error);
}

TEST(Attachment, MovesTightClothAsTheSkinAndHangsASkirtFromBothLegs) {
    const SolvedBody body = small_person();
    const Surface& skin = body.figure.surfaces.front();
    const std::vector<Vec3> normals = bind_normals(skin);
    // A stocking: the skin of the left knee, a millimetre out.
    const float knee = joint_frames(*body.figure.skeleton, body.figure.bind_pose)[body.figure.skeleton->joint("l_knee")]
                           .translation()
                           .y();
    Topology topology{.vertex_count = skin.mesh.topology->vertex_count};
    for (const Triangle& triangle : triangulate(*skin.mesh.topology)) {
        const Vec3& corner = skin.mesh.positions[triangle[0]];
        if (corner.x() > 0 && std::abs(corner.y() - knee) < 0.15F) {
            topology.add_face(triangle);
        }
    }
    std::vector<Vec3> positions = skin_of(body);
    std::ranges::transform(positions, normals, positions.begin(),
                           [](const Vec3& point, const Vec3& normal) -> Vec3 { return point + 1e-3F * normal; });
    const Drape stocking = drape_of_mesh({std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)});

    const auto bound = [&](const Drape& drape) {
        Topology faces;
        for (const Triangle& triangle : triangles_of(*drape.garment)) {
            faces.add_face(triangle);
        }
        Surface surface{.mesh = {std::make_shared<const Topology>(faces), drape.positions}};
        Attachment(drape, body.figure).bind(surface, body.figure);
        return surface;
    };
    Figure figure = body.figure;
    figure.surfaces = {skin, bound(stocking)};
    Pose pose = figure.bind_pose;
    pose[figure.skeleton->joint("l_knee")].rotation = turn(radians(90), Vec3::UnitX());
    drive_joints(*figure.skeleton, pose);
    const std::vector<Deformation> bent = deformations(figure, pose);
    const Mesh bent_skin{skin.mesh.topology, ChunkedArray<Vec3>(deformed_positions(skin, bent[0]))};
    const Drape bent_stocking{stocking.garment, ChunkedArray<Vec3>(deformed_positions(figure.surfaces[1], bent[1]))};
    EXPECT_LT(std::ranges::max(fit_map(FitMap::distance, bent_stocking, bent_skin)), 0.002);

    const Surface skirt = bound(drape_of_mesh(tube_skirt(body)));
    const auto on_left = [&](Index v) {
        float sum = 0;
        for (int i = 0; i < max_influences; ++i) {
            const Influences& held = (*skirt.weights)[v];
            sum += figure.skeleton->joints[held.joints[i]].name.starts_with("l_") ? held.weights[i] : 0;
        }
        return sum;
    };
    const Index hem = 29 * 48;
    EXPECT_NEAR(on_left(hem), 0.5, 0.15);
    EXPECT_GT(on_left(hem + 12), 0.8);
    for (Index v = hem; v + 1 < hem + 48; ++v) {
        EXPECT_LT(std::abs(on_left(v + 1) - on_left(v)), 0.2);
    }
}

TEST(ReadyMade, LeavesWhatIsWornAndTurnsItRightSideOut) {
    const SolvedBody body = small_person();
    Mesh skirt = tube_skirt(body);
    Topology turned = *skirt.topology;
    std::ranges::reverse(turned.corner_vertices);
    skirt.topology = std::make_shared<const Topology>(turned);
    const ReadyMade made = ready_made(skirt, stock_fabric("cotton"), body.figure);
    EXPECT_EQ(made.drape.positions.to_vector(), skirt.positions.to_vector());
    EXPECT_TRUE(made.notes.empty());
    const auto [a, b, c] = made.drape.garment->triangles.front().corners;
    const ChunkedArray<Vec3>& at = made.drape.positions;
    EXPECT_GT((at[b] - at[a]).cross(at[c] - at[a]).dot(Vec3(at[a].x(), 0, at[a].z())), 0);
}

TEST(ReadyMade, FindsWhereAGarmentInOtherUnitsAndAnotherPlaceBelongs) {
    const SolvedBody body = small_person();
    const Drape shirt = sewn("tshirt", body);
    Topology faces;
    for (const Triangle& triangle : triangles_of(*shirt.garment)) {
        faces.add_face(triangle);
    }
    const Mesh far = moved({std::make_shared<const Topology>(faces), shirt.positions},
                           Eigen::Scaling(100.0F) * Eigen::Translation3f(2, -1.2F, 0.5F) * turn(pi / 2, Vec3::UnitY()));
    const ReadyMade made = ready_made(far, stock_fabric("jersey"), body.figure);
    EXPECT_THAT(made.notes, Contains(HasSubstr("did not lie on the body")));
    EXPECT_LT(farthest_apart(made.drape.positions.to_vector(), shirt.positions.to_vector()), 0.04);
}

class CorpusReadyMade : public CorpusTest {};

TEST_F(CorpusReadyMade, TakesADressOffItsMannequin) {
    const SolvedBody body = small_person();
    const Mesh file = read_mesh(corpus("cloth/dress_knife_drape.obj")).surfaces.at(0).mesh;
    const ReadyMade made = ready_made(file, stock_fabric("cotton"), body.figure);
    EXPECT_THAT(made.notes, Contains(HasSubstr("mannequin")));
    const Box box = bounds(made.drape.positions.to_vector());
    EXPECT_NEAR(box.max().y(), read(body, "cervical_height"), 0.05);
    EXPECT_EQ(ease_of(made.drape, body).size(), 3U) << "its panels are sewn, and go round the body";
}

}  // namespace
}  // namespace toile
