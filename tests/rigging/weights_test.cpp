#include <fmt/format.h>
#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "shapes.h"
#include "support/files.h"
#include "toile/skin/bind.h"
#include "toile/skin/rigging.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The most that one leg holds of any vertex on the other side, from 1 cm below the skin's middle line.
float thigh_leak(const Figure& figure) {
    float crotch = 10;
    for_each_vertex(figure, [&](const Vec3& at, const Influences& /*vertex*/) {
        crotch = std::abs(at.x()) < 1e-5F ? std::min(crotch, at.y()) : crotch;
    });
    // Heavy thighs cross the middle line, so the template's own weights say which side a vertex is on.
    const Figure& made = average_skin();
    float most = 0;
    std::size_t v = 0;
    for_each_vertex(figure, [&](const Vec3& at, const Influences& vertex) {
        const bool left = made.surfaces[0].mesh.positions[v++].x() > 0;
        if (at.y() < crotch - 0.01F) {
            most = std::max(most, weight_below(figure, vertex, left ? "r_hip" : "l_hip"));
        }
    });
    return most;
}

/// The most that a finger holds of any vertex that the template's own weights give to another finger.
float finger_leak(const Figure& figure) {
    const Figure& made = average_skin();
    float most = 0;
    int checked = 0;
    for (std::size_t v = 0; v < made.surfaces[0].weights->size(); ++v) {
        for (int own = 0; own < 10 && std::abs(made.surfaces[0].mesh.positions[v].x()) > 0.3F; ++own) {
            const auto knuckle = [](int n) {
                return fmt::format("{}_metacarpophalangeal_{}", n < 5 ? 'l' : 'r', n % 5 + 1);
            };
            if (weight_below(made, (*made.surfaces[0].weights)[v], knuckle(own)) > 0.9F) {
                ++checked;
                for (int other = 0; other < 10; ++other) {
                    const float held = weight_below(figure, (*figure.surfaces[0].weights)[v], knuckle(other));
                    most = other == own ? most : std::max(most, held);
                }
            }
        }
    }
    EXPECT_GT(checked, 2000);
    return most;
}

const Figure& rebound_skin() {
    static const Figure figure = bind_skin(average_skin()).figure;
    return figure;
}

TEST(TemplateWeights, LeakNeitherBetweenFingersNorBetweenThighs) {
    for (const Figure& figure : {rebound_skin(), bind_skin(average_skin(), {BindMethod::convolution}).figure}) {
        EXPECT_LT(finger_leak(figure), 0.02F);
        EXPECT_LT(thigh_leak(figure), 0.01F);
    }
    const Figure by_distance = bind_skin(average_skin(), {BindMethod::distance}).figure;
    EXPECT_GT(finger_leak(by_distance), 0.1F) << "the measure should catch a method that does leak";
    EXPECT_GT(thigh_leak(by_distance), 0.1F);
}

TEST(TemplateWeights, DoNotLeakBetweenThighsThatOverlap) {
    const Figure heavy = skin_with("mass", 135);
    EXPECT_LT(thigh_leak(bind_skin(heavy, {.idle = control_joints(heavy)}).figure), 0.01F);
}

TEST(TemplateWeights, BendTheSkinAsTheTemplatesOwnDo) {
    const Figure& made = average_skin();
    Pose pose = rest_pose(*made.skeleton);
    for (const auto& [name, angle] : {std::pair("l_hip", -1.0F),
                                      {"l_knee", 1.4F},
                                      {"r_elbow", -1.5F},
                                      {"skullbase", 0.4F},
                                      {"temporomandibular", 0.3F}}) {
        pose[made.skeleton->joint(name)].rotation = turn(angle, Vec3::UnitX());
    }
    pose[made.skeleton->joint("l_radiocarpal")].rotation = turn(1.4F, Vec3::UnitY());
    drive_joints(*made.skeleton, pose);
    const auto posed = [&](const Figure& figure) {
        return skin_points(made.surfaces[0].mesh.positions.to_vector(), *figure.surfaces[0].weights,
                           joint_palette(made, pose));
    };
    const std::vector<Vec3> wanted = posed(made);
    const std::vector<Vec3> got = posed(rebound_skin());
    std::vector<float> gaps;
    gaps.reserve(got.size());
    for (std::size_t v = 0; v < got.size(); ++v) {
        gaps.push_back((got[v] - wanted[v]).norm());
    }
    std::ranges::sort(gaps);
    EXPECT_LT(gaps[gaps.size() * 95 / 100], 0.015F);
    EXPECT_LT(gaps.back(), 0.07F);
}

/// An upright limb from Y = 0 to 1, with a knee half way.
Figure limb(std::vector<Surface> surfaces, float scale = 1, float knee_x = 0) {
    Skeleton skeleton{{{.name = "hip"},
                       {.name = "knee",
                        .parent = 0,
                        .rest = {scale * Vec3(knee_x, 0.5F, 0)},
                        .tip = scale * Vec3(-knee_x, 0.5F, 0)}}};
    return with_rig({.surfaces = std::move(surfaces)}, {skeleton, rest_pose(skeleton)});
}

Surface tube(float radius = 0.08F) {
    return skin_around({{{0, 0, 0}, {0, 1, 0}, radius}}, 0.02F);
}

Surface held_by(int joint, Surface surface) {
    const std::vector<std::pair<int, float>> all{{joint, 1}};
    surface.weights = std::make_shared<const Weights>(surface.mesh.positions.size(), make_influences(all));
    return surface;
}

void expect_a_sound_knee(const Figure& figure, float scale = 1) {
    for_each_vertex(figure, [&](const Vec3& at, const Influences& vertex) {
        const float height = at.y() / scale;
        ASSERT_NEAR(vertex.weight_of(0) + vertex.weight_of(1), 1, 1e-5);
        ASSERT_NEAR(vertex.weight_of(1), smoothstep(0.35F, 0.65F, height), std::abs(height - 0.5F) > 0.3F ? 0.02 : 0.2)
            << height;
    });
}

TEST(Weights, EveryMethodBendsATubeAtItsJoint) {
    for (const BindMethod method : {BindMethod::heat, BindMethod::convolution, BindMethod::distance}) {
        const Binding binding = bind_skin(limb({tube()}), {method});
        expect_a_sound_knee(binding.figure);
        EXPECT_TRUE(binding.outside.empty());
    }
}

TEST(Weights, AreSoundOnAMeshThatIsOpenSplitFlippedDoubledAndDegenerateAtAnyScale) {
    const Mesh clean = tube().mesh;
    for (const float scale : {1e-3F, 1.0F, 1e3F}) {
        std::mt19937 random(1);
        Topology topology;
        std::vector<Vec3> positions{scale * Vec3(0.3F, 0.95F, 0)};  // in no face
        for (const Triangle& triangle : triangulate(*clean.topology)) {
            const auto first = static_cast<Index>(positions.size());
            if (clean.positions[triangle[0]].y() < 0 || random() % 30 == 0) {
                continue;
            }
            for (const Index v : triangle) {
                positions.emplace_back(scale * clean.positions[v]);
            }
            topology.add_face(random() % 3 == 0 ? Triangle{first, first + 1, first + 2}
                                                : Triangle{first, first + 2, first + 1});
            if (random() % 20 == 0) {
                positions.emplace_back((positions[first] + positions[first + 1]) / 2);
                topology.add_face(Triangle{first, first + 1, first + 2});
                topology.add_face(Triangle{first, first, first + 1});
                topology.add_face(Triangle{first, first + 3, first + 1});
            }
        }
        expect_a_sound_knee(bind_skin(limb({surface_of(topology, positions)}, scale)).figure, scale);
    }
}

TEST(Weights, ASleeveFollowsTheSkinAndAButtonStaysRigid) {
    const Figure figure =
        bind_skin(limb({tube(), tube(0.09F), skin_around({{{0.11F, 0.5F, 0}, {0.11F, 0.5F, 0}, 0.008F}}, 0.004F)}))
            .figure;
    expect_a_sound_knee(figure);
    const Weights& button = *figure.surfaces[2].weights;
    EXPECT_EQ(std::ranges::count(button, button.front()), std::ssize(button));
    EXPECT_EQ(*figure.surfaces[0].weights, *bind_skin(limb({tube()})).figure.surfaces[0].weights);
}

TEST(Weights, PartsThatOverlapAtAJointAgreeThere) {
    expect_a_sound_knee(bind_skin(limb({skin_around({{{0, 0, 0}, {0, 0.48F, 0}, 0.08F}}, 0.02F),
                                        skin_around({{{0, 0.52F, 0}, {0, 1, 0}, 0.078F}}, 0.02F)}))
                            .figure);
}

TEST(Weights, AJointOutsideTheMeshIsNamedAndStillBendsIt) {
    const Binding binding = bind_skin(limb({tube()}, 1, 0.3F));
    EXPECT_THAT(binding.outside, ElementsAre(1));
    expect_a_sound_knee(binding.figure);
}

TEST(Weights, LockedJointsKeepTheirsAndThreadsChangeNothing) {
    const Figure& figure = rebound_skin();
    const int knee = figure.skeleton->joint("l_knee");
    const Weights& before = *average_skin().surfaces[0].weights;
    const Figure kept = bind_skin(average_skin(), {.method = BindMethod::distance, .locked = {knee}}).figure;
    for (std::size_t v = 0; v < before.size(); ++v) {
        ASSERT_EQ((*kept.surfaces[0].weights)[v].weight_of(knee), before[v].weight_of(knee));
    }
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(*bind_skin(average_skin()).figure.surfaces[0].weights == *figure.surfaces[0].weights);
}

TEST(Weights, NeedAJointAndAFace) {
    EXPECT_THAT(error_of([] { return bind_skin(with_rig({.surfaces = {tube()}}, {})); }), HasSubstr("no joint"));
    EXPECT_THAT(error_of([] { return bind_skin(limb({})); }), HasSubstr("no face"));
}

TEST(Transfer, GivesACopyOfTheMeshTheSameWeightsAndSkeleton) {
    const Figure& source = average_skin();
    const Transfer copy = transfer_weights(with_rig(source, {}), source, source.bind_pose);
    EXPECT_EQ(copy.figure.skeleton->joints.size(), source.skeleton->joints.size());
    EXPECT_GT(copy.matched, 0.99F);
    for (std::size_t v = 0; v < source.surfaces[0].weights->size(); ++v) {
        const Influences& wanted = (*source.surfaces[0].weights)[v];
        ASSERT_NEAR((*copy.figure.surfaces[0].weights)[v].weight_of(wanted.joints[0]), wanted.weights[0], 0.01) << v;
    }
}

TEST(Transfer, ASleeveTakesItsOwnLimbThoughAnotherIsNearer) {
    const Skeleton skeleton{
        {{.name = "arm", .tip = Vec3::UnitY()}, {.name = "trunk", .rest = {{0.31F, 0, 0}}, .tip = Vec3::UnitY()}}};
    const Figure bare{.surfaces = {tube(), skin_around({{{0.31F, 0, 0}, {0.31F, 1, 0}, 0.18F}}, 0.03F)}};
    const Figure source = bind_skin(with_rig(bare, {skeleton, rest_pose(skeleton)})).figure;
    const Figure sleeve = with_rig({.surfaces = {tube(0.12F)}}, {});
    for_each_vertex(transfer_weights(sleeve, source, source.bind_pose).figure,
                    [](const Vec3& /*at*/, const Influences& vertex) { ASSERT_GT(vertex.weight_of(0), 0.98F); });
    EXPECT_THAT(error_of([&] { return transfer_weights(limb({tube()}), source, source.bind_pose); }),
                HasSubstr("in common"));
}

TEST(Rebinding, APropStaysOnItsJointButASkinOnOneJointGetsWeights) {
    Figure figure = bind_skin(limb({tube()})).figure;
    figure.surfaces.push_back(held_by(1, skin_around({{{0.15F, 0.1F, 0}, {0.15F, 0.9F, 0}, 0.03F}}, 0.02F)));
    const auto is_rigid = [](const Surface& surface) {
        return std::ranges::all_of(*surface.weights, [](const Influences& at) { return at.weight_of(1) == 1; });
    };
    EXPECT_TRUE(is_rigid(bind_skin(figure).figure.surfaces[1]));

    figure.surfaces[0] = held_by(1, figure.surfaces[0]);
    expect_a_sound_knee(bind_skin(figure).figure);

    // Here only the rod beside it bends.
    figure.surfaces[1] = bind_skin(figure).figure.surfaces[1];
    EXPECT_FALSE(is_rigid(bind_skin(figure).figure.surfaces[0]));
}

}  // namespace
}  // namespace toile::testing
