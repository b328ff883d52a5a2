// The face's features, judged by what can be seen of them.

#include <gmock/gmock.h>

#include <set>

#include "toile/body/template.h"
#include "toile/mesh/ray_cast.h"
#include "toile/view/offscreen.h"

namespace toile {
namespace {

using ::testing::AllOf;
using ::testing::Gt;
using ::testing::Lt;
using Names = std::vector<std::string>;

auto between(float low, float high) {
    return AllOf(Gt(low), Lt(high));
}

const Surface& surface_of(const Figure& figure, const std::string& name) {
    return figure.surfaces.at(std::ranges::find(figure.surfaces, name, &Surface::name) - figure.surfaces.begin());
}

/// The pixels of a square picture in which something shows.
struct Sighting {
    static constexpr int side = 280;
    static constexpr float pixel = 0.5F;  ///< millimetres
    std::vector<bool> shows;

    [[nodiscard]] float area() const { return std::ranges::count(shows, true) * pixel * pixel; }

    /// The box, in millimetres, around each patch that stands a millimetre clear of the others.
    [[nodiscard]] std::vector<Eigen::AlignedBox2f> patches() const {
        std::vector<Eigen::AlignedBox2f> boxes;
        std::vector<bool> left = shows;
        for (int start = 0; start < side * side; ++start) {
            if (!left[start]) {
                continue;
            }
            boxes.emplace_back();
            for (std::vector open{start}; !open.empty();) {
                const auto [y, x] = std::div(open.back(), side);
                open.pop_back();
                boxes.back().extend(pixel * Vec2(x, y));
                for (int step = 0; step < 25; ++step) {
                    const int near =
                        std::clamp(y + step / 5 - 2, 0, side - 1) * side + std::clamp(x + step % 5 - 2, 0, side - 1);
                    if (left[near]) {
                        left[near] = false;
                        open.push_back(near);
                    }
                }
            }
        }
        return boxes;
    }
};

class Face : public ::testing::TestWithParam<BodySpec> {
protected:
    void turn_joint(const std::string& name, float angle, const Vec3& axis) {
        pose[figure.skeleton->joint(name)].rotation *= turn(radians(angle), axis);
    }

    /// What shows of `parts` past `others`, seen from `heading` degrees to the left of the front.
    Sighting look(const Names& parts, const Names& others = {"skin"}, float heading = 0) {
        const auto palette = std::make_shared<const std::vector<Affine>>(joint_palette(figure, pose));
        Frame frame;
        for (Surface surface : figure.surfaces) {
            const bool sought = std::ranges::count(parts, surface.name) > 0;
            surface.material = {.colour = {sought ? 1.0F : 0.0F, 0, 0}, .two_sided = surface.material.two_sided};
            if (sought || std::ranges::count(others, surface.name) > 0) {
                frame.drawables.push_back({.surface = surface, .deformation = {palette}});
            }
        }
        const Vec3 target = bounds(surface_of(figure, "eyes").mesh.positions.to_vector()).center() - Vec3(0, 0.03F, 0);
        const Camera camera{.eye = target + turn(radians(heading), Vec3::UnitY()) * Vec3::UnitZ(),
                            .target = target,
                            .field_of_view = 2 * std::atan(0.0005F * Sighting::side * Sighting::pixel),
                            .orthographic = true};
        const Image image =
            offscreen.render(frame, camera, {.grid = false, .shadows = false}, {Sighting::side, Sighting::side});
        Sighting sighting;
        for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
            sighting.shows.push_back(image.rgba[i] > image.rgba[i + 1] + 40);
        }
        return sighting;
    }

    Figure figure = solve_body(default_template(), GetParam()).figure;
    Pose pose = figure.bind_pose;
    Offscreen offscreen;
};

TEST_P(Face, TheEyesShowBetweenTheLidsAndNowhereElse) {
    for (const float gaze : {0.0F, 30.0F}) {
        turn_joint("l_eyeball_joint", gaze, Vec3::UnitY());
        turn_joint("r_eyeball_joint", gaze, Vec3::UnitX());
        const auto openings = look({"eyes", "irises", "corneas"}).patches();
        ASSERT_EQ(openings.size(), 2U) << gaze;
        for (const auto& opening : openings) {
            EXPECT_THAT(opening.sizes().x(), between(17, 33)) << gaze;
            EXPECT_THAT(opening.sizes().y(), between(5, 14)) << gaze;
        }
    }
}

TEST_P(Face, EachIrisIsAboutTwelveMillimetresWide) {
    const auto irises = look({"irises"}, {"skin", "eyes"}).patches();
    ASSERT_EQ(irises.size(), 2U);
    EXPECT_THAT(irises[0].sizes().x(), between(9.5F, 14));
    EXPECT_NEAR(irises[0].sizes().x(), irises[1].sizes().x(), 1.1);
}

TEST_P(Face, TeethShowOnlyWhenTheJawOpens) {
    for (const float heading : {0.0F, 60.0F}) {
        for (const auto& patch : look({"teeth", "gums", "tongue"}, {"skin"}, heading).patches()) {
            EXPECT_LT(patch.sizes().y(), 3.5F) << heading;
        }
    }
    turn_joint("temporomandibular", 15, Vec3::UnitX());
    EXPECT_GT(look({"teeth"}, {"skin", "gums", "tongue"}).area(), 20);
    EXPECT_GT(look({"tongue"}, {"skin", "gums", "teeth"}).area(), 100);
}

TEST_P(Face, BrowsAndLashesLieOutsideTheSkin) {
    EXPECT_GT(look({"brows"}).area(), 0.9F * look({"brows"}, {}).area());
    EXPECT_GT(look({"lashes"}).area(), 0.5F * look({"lashes"}, {}).area());
    EXPECT_GT(look({"brows"}).area(), 200);
}

std::string body_name(const ::testing::TestParamInfo<BodySpec>& body) {
    return std::array{"woman", "man", "small", "large"}.at(body.index);
}

INSTANTIATE_TEST_SUITE_P(Bodies, Face,
                         ::testing::Values(BodySpec{}, BodySpec{.sex = Sex::male},
                                           BodySpec{.measurements = {{"stature", 1.45}, {"mass", 42}}},
                                           BodySpec{.sex = Sex::male,
                                                    .measurements = {{"stature", 2.05}, {"mass", 160}, {"age", 75}}}),
                         body_name);

TEST(Features, ThereAreTwentyEightSeparateTeethHalfOfThemOnTheJaw) {
    const Figure figure = solve_body(default_template(), {}).figure;
    const Surface& teeth = surface_of(figure, "teeth");
    // Each tooth is a cap with one opening, so it adds 1 to vertices - edges + faces.
    const Topology& topology = *teeth.mesh.topology;
    std::set<std::pair<Index, Index>> edges;
    for (const auto& [a, b, c] : triangulate(topology)) {
        edges.insert({std::minmax(a, b), std::minmax(b, c), std::minmax(c, a)});
    }
    EXPECT_EQ(topology.vertex_count + topology.triangle_count() - edges.size(), 28U);
    const int jaw = figure.skeleton->joint("temporomandibular");
    EXPECT_EQ(2 * std::ranges::count(*teeth.weights, jaw, [](const Influences& i) { return i.joints[0]; }),
              topology.vertex_count);
}

TEST(Features, MoveWithTheirCage) {
    for (const Accessory& accessory : default_template().accessories) {
        const std::vector<Vec3> cage(default_template().spaces[0].mean.size(), Vec3(1, 2, 3));
        for (const Vec3& point : accessory.ties.apply(cage)) {
            ASSERT_LT((point - cage[0]).norm(), 1e-5) << accessory.surface.name;
        }
    }
}

TEST(Features, TakeTheUsersColours) {
    const Figure figure = solve_body(default_template(), {.eye_colour = {0, 0, 1}, .hair_colour = {1, 0, 0}}).figure;
    EXPECT_EQ(surface_of(figure, "irises").material.colour.normalized(), Vec3::UnitZ());
    EXPECT_EQ(surface_of(figure, "brows").material.colour.normalized(), Vec3::UnitX());
    EXPECT_EQ(surface_of(figure, "lashes").material.colour.normalized(), Vec3::UnitX());
    EXPECT_GT(surface_of(figure, "eyes").material.colour.minCoeff(), 0.8F);
}

TEST(Features, TheLipsAreRedderThanTheForehead) {
    const Figure figure = solve_body(default_template(), {}).figure;
    const Mesh& skin = figure.surfaces[0].mesh;
    const Image paint = decode_image(figure.surfaces[0].material.texture->encoded.view());
    const auto redness_in_front_of = [&](const Vec3& inside) {
        const Topology& faces = *skin.topology;
        const auto hit = cast_ray(faces, skin.positions.to_vector(), {inside + Vec3::UnitZ(), -Vec3::UnitZ()});
        const Vec2 uv = faces.corner_uvs[faces.face_starts[hit.value().point.face]];
        const std::uint8_t* pixel = paint.pixel(uv.x() * paint.width, (1 - uv.y()) * paint.height);
        return pixel[0] - pixel[1];
    };
    const auto middle_of = [&](const char* name) -> Vec3 {
        return bounds(surface_of(figure, name).mesh.positions.to_vector()).center();
    };
    EXPECT_GT(redness_in_front_of(middle_of("teeth") + Vec3(0.005F, -0.006F, 0)), 30);
    EXPECT_LT(redness_in_front_of(middle_of("brows") + Vec3(0.005F, 0.03F, 0)), 15);
}

TEST(Features, AreSmallEnoughForEveryExportToCarry) {
    const Template& model = default_template();
    std::size_t vertices = 0;
    std::size_t bytes = model.skin.material.texture->encoded.bytes.size();
    for (const Accessory& accessory : model.accessories) {
        vertices += accessory.ties.size();
        bytes += accessory.surface.material.texture ? accessory.surface.material.texture->encoded.bytes.size() : 0;
    }
    EXPECT_LT(vertices, 9000U);
    EXPECT_LT(bytes, 1'500'000U);
}

}  // namespace
}  // namespace toile
