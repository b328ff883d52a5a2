#include "animated.h"
#include "toile/scene/lattice_part.h"
#include "toile/scene/solve.h"
#include "toile/sketch/shown.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

constexpr double g = 9.81;
constexpr double lands = 0.603;  // between two samples

struct Measured {
    Box box;
    double amount = 0;  ///< the volume of the first mesh, or the area of the first stroke
};

class SquashAndStretch : public AnimationTest {
protected:
    /// Keys Thing through places, each with its velocity on arriving and on leaving.
    struct Stop {
        double time;
        Vec3 place;
        Vec3 in = Vec3::Zero();
        Vec3 out = Vec3::Zero();
    };
    void move_through(const std::vector<Stop>& stops, Interpolation leaves = Interpolation::cubic) {
        PropertyKeys keys{std::vector<Channel>(3)};
        for (int axis = 0; axis < 3; ++axis) {
            for (const auto& [time, place, in, out] : stops) {
                keys.channels[axis].keys.push_back({time, place[axis], in[axis], out[axis], leaves, Tangents::broken});
            }
        }
        Scene moved = scene();
        edit_animation(moved, object("Thing").id, [&](Animation& animation) {
            animation.keys["transform.translation"] = std::make_shared<const PropertyKeys>(keys);
        });
        document.reset(refreshed(moved));
    }

    /// It falls freely until its origin is at `rest`, and bounces once by that share of its speed.
    void drop(float rest, float bounce = 0) {
        const Vec3 landing(0, static_cast<float>(-g * lands), 0);
        const Vec3 floor(0, rest, 0);
        std::vector<Stop> stops{{0, floor - 0.5F * lands * landing}, {lands, floor, landing, -bounce * landing}};
        if (bounce > 0) {
            stops.push_back({lands * (1 + 2 * bounce), floor, bounce * landing});
        }
        move_through(stops);
    }

    void add_prop(const char* shape, const char* size = "0.5") {
        run(fmt::format(R"({{"op": "add_prop", "name": "Thing", "shape": "{}", "size": {}}})", shape, size));
    }
    void add_lattice(const char* settings = "") {
        run(fmt::format(R"({{"op": "add_lattice", "object": "Thing", "name": "Jelly"{}}})", settings));
    }

    [[nodiscard]] Measured measure(double time) const {
        const Frame frame = evaluate(scene(), time);
        if (!frame.drawables.empty()) {
            std::vector<Vec3> positions = frame.drawables.front().world_positions();
            const Box box = bounds(positions);
            std::ranges::for_each(positions, [&](Vec3& position) { position -= box.center(); });
            return {box, enclosed_volume(*frame.drawables.front().surface.mesh.topology, positions)};
        }
        const PlacedCanvas& canvas = frame.canvases.front();
        const auto points = (*canvas.shown->layers.front().strokes.chunks.front())[0].points;
        Measured measured;
        Vec3 area = Vec3::Zero();
        for (std::size_t p = 0; p < points.size(); ++p) {
            const Vec3 place = canvas.world_from_canvas * points[p].spot.at;
            measured.box.extend(place);
            area += place.cross(canvas.world_from_canvas * points[(p + 1) % points.size()].spot.at) / 2;
        }
        measured.amount = area.norm();
        return measured;
    }

    /// After `drop` with no bounce. Returns its least height, as a share of its own.
    float check_landing(float slack = 1e-3F, int rate = 100) {
        const Measured rest = measure(0);
        const float floor = rest.box.min().y() - static_cast<float>(g * lands * lands / 2);
        float flattest = 1;
        double worst = 0;
        for (int n = rate / 2; n < 3 * rate / 2; ++n) {
            const double time = static_cast<double>(n) / rate;
            const Measured now = measure(time);
            worst = std::max(worst, std::abs(now.amount / rest.amount - 1));
            flattest = std::min(flattest, now.box.sizes().y() / rest.box.sizes().y());
            if (time < lands) {
                EXPECT_GE(now.box.sizes().y(), 0.999F * rest.box.sizes().y()) << time;
            } else {
                EXPECT_NEAR(now.box.min().y(), floor, slack) << time;
            }
        }
        EXPECT_LT(worst, 0.03);
        EXPECT_LT((measure(duration(scene())).box.sizes() - rest.box.sizes()).norm(), 0.005F * rest.box.sizes().norm());
        EXPECT_LT(duration(scene()), lands + 2);
        RecordProperty(fmt::format("landing_{}", ++landings), fmt::format("height {}, volume {}", flattest, worst));
        return flattest;
    }

    int landings = 0;
};

TEST(FreeForm, ReproducesACubicFieldAndMovesOnlyWhatIsNearAPoint) {
    const auto field = [](const Vec3& p) { return Vec3(p.x() * p.y() * p.y(), p.z() * p.z() * p.z(), 1 - p.x()); };
    const Box box(Vec3(-1, 0, 0.5F), Vec3(1, 3, 1));
    for (const Lattice::Cell& counts : {Lattice::Cell{4, 4, 4}, Lattice::Cell{2, 3, 9}}) {
        Lattice lattice(box, counts);
        lattice.interpolate(field);
        for (const Vec3& point : {Vec3(0.3F, 2.1F, 0.6F), Vec3(-1, 3, 1), Vec3(-0.7F, 0.2F, 0.93F)}) {
            EXPECT_LT((lattice.offset_at(point) - field(point)).norm(), 1e-4F);
        }
        EXPECT_LT((lattice.offset_at({5, 1, 0.7F}) - field({1, 1, 0.7F})).norm(), 1e-4F);
    }
    Lattice fine(box, {2, 9, 2});
    fine.set_offset({0, 0, 0}, Vec3::UnitX());
    EXPECT_EQ(fine.offset_at(box.min()), Vec3::UnitX());
    EXPECT_EQ(fine.offset_at({-1, 1, 0.5F}), Vec3::Zero());
    EXPECT_THAT(error_of([&] { Lattice(box, {1, 4, 4}); }), HasSubstr("from 2 to 32"));
}

TEST_F(SquashAndStretch, APropKeepsItsVolumeAndItsFootingAtAnyExaggeration) {
    for (const char* shape : {"box", "sphere", "cylinder"}) {
        document.reset({});
        add_prop(shape);
        drop(0.25F);
        add_lattice();
        const float natural = check_landing();
        EXPECT_LT(natural, 0.85F) << shape;
        run(R"({"op": "set_property", "object": "Jelly", "path": "exaggeration", "value": 4})");
        EXPECT_LT(check_landing(), natural - 0.2F) << shape;
    }
}

TEST_F(SquashAndStretch, ALightLandingSquashesAsAMassOnASpringDoes) {
    add_prop("box", "2");
    move_through({{0, {0, 1.5F, 0}}, {1, {0, 1, 0}}}, Interpolation::linear);
    add_lattice(R"(, "mass": 4, "stiffness": 400, "damping": 0.2, "stretch": 0)");
    const double damped = 10 * std::sqrt(1 - 0.2 * 0.2);
    for (int frame = 1; frame < 24; ++frame) {
        const double time = frame / 24.0;
        const double pressed = 0.5 / damped * std::exp(-2 * time) * std::sin(damped * time);
        EXPECT_NEAR(2 - measure(1 + time).box.sizes().y(), pressed, 0.003) << time;
    }
}

TEST_F(SquashAndStretch, AFlatSketchKeepsItsAreaAndItsPlaneAloneOrInAGroup) {
    const std::string sketch =
        R"({"op": "draw_stroke", "filled": true, "points": [[-1, 0], [1, 0], [0.4, 1], [0, 1]]})";
    run(R"({"op": "add_canvas", "name": "Thing", "normal": [1, 0, 1]},)" + sketch);
    drop(0);
    add_lattice(R"(, "exaggeration": 3)");
    EXPECT_LT(check_landing(), 0.7F);
    EXPECT_NEAR(measure(lands + 0.06).box.sizes().x(), measure(lands + 0.06).box.sizes().z(), 1e-3F);

    document.reset({});
    run(R"({"op": "add_assembly", "kind": "axial", "count": 2, "name": "Thing"},
        {"op": "draw_stroke", "canvas": "Thing 1", "filled": true, "points": [[-1, 0], [1, 0], [0, 1]]})");
    drop(0);
    add_lattice();
    EXPECT_LT(check_landing(), 0.9F);
}

TEST_F(SquashAndStretch, AFigureKeepsItsVolumeAndTakesItsHatAlong) {
    run(R"({"op": "add_body", "name": "Thing"},
        {"op": "add_prop", "name": "Hat", "size": 0.1, "position": [0, 1.72, 0]},
        {"op": "set_parent", "object": "Hat", "parent": "Thing", "joint": "skullbase"})");
    drop(0);
    add_lattice();
    EXPECT_LT(check_landing(2e-3F, 15), 0.92F);
    const auto gap = [&](double time) {
        const Frame frame = evaluate(scene(), time);
        return bounds(frame.drawables.back().world_positions()).min().y() - measure(time).box.max().y();
    };
    EXPECT_NEAR(gap(lands + 0.07), gap(0), 0.02F);
}

TEST_F(SquashAndStretch, ABallStaysOnTheGroundWhileItIsSquashedAndStretchesAsItFalls) {
    add_prop("sphere", "0.3");
    drop(0.15F, 0.7F);
    add_lattice();
    EXPECT_GT(measure(0.58).box.sizes().y(), 0.33F);
    float flattest = 1;
    for (int n = 60; n < 240; ++n) {
        const Measured now = measure(n / 120.0);
        flattest = std::min(flattest, now.box.sizes().y() / 0.3F);
        EXPECT_GT(now.box.min().y(), -0.003F) << n;
        if (now.box.sizes().y() < 0.8F * 0.3F) {
            EXPECT_LT(now.box.min().y(), 0.003F) << n;
        }
    }
    EXPECT_LT(flattest, 0.7F);
    EXPECT_NEAR(measure(1.1).box.min().y(), place_of("Thing", 1.1).y() - 0.15F, 0.002F);
}

TEST_F(SquashAndStretch, ItSquashesAgainstAWallAndLeansAsItBrakes) {
    add_prop("box", "1");
    move_through({{0, {-6, 0.5F, 0}}, {1, {0, 0.5F, 0}}}, Interpolation::linear);
    add_lattice();
    EXPECT_LT(measure(1.075).box.sizes().x(), 0.9F);
    for (int n = 120; n < 180; ++n) {
        EXPECT_NEAR(measure(n / 120.0).box.max().x(), 0.5F, 0.01F) << n;
        EXPECT_NEAR(measure(n / 120.0).box.min().y(), 0, 0.001F) << n;
    }
    const Vec3 fast(8, 0, 0);
    move_through({{0, {-12, 0.5F, 0}, fast, fast}, {1, {-4, 0.5F, 0}, fast, fast}, {2, {0, 0.5F, 0}}});
    const Warp warp = *warp_at(scene(), object("Jelly"), 1.9);
    const Vec3 foot = place_of("Thing", 1.9) - Vec3(0, 0.5F, 0);
    EXPECT_LT((warp.moved(foot) - foot).norm(), 0.01F);
    EXPECT_GT(warp.moved(foot + Vec3::UnitY()).x() - foot.x(), 0.04F);
    EXPECT_NEAR(measure(1.9).amount, 1, 0.03);
}

TEST_F(SquashAndStretch, ACeilingSquashesItAndTheTopOfAQuickKeyedJumpDoesNot) {
    add_prop("box");
    const Vec3 fast(0, 16, 0);
    move_through({{0, {0, 0.25F, 0}, fast, fast}, {0.4, {0, 3.45F, 0}}, {0.8, {0, 0.25F, 0}, -fast}});
    add_lattice(R"(, "stretch": 0)");
    for (int frame = 0; frame < 19; ++frame) {
        EXPECT_FALSE(warp_at(scene(), object("Jelly"), frame / 24.0)) << frame;
    }
    move_through({{0, {0, 0.25F, 0}}, {0.5, {0, 3.25F, 0}}}, Interpolation::linear);
    EXPECT_LT(measure(0.56).box.sizes().y(), 0.42F);
    EXPECT_NEAR(measure(0.56).box.max().y(), 3.5F, 0.002F);
}

TEST_F(SquashAndStretch, ItStaysOnASlopeThatItBrakesDown) {
    add_prop("box", "1");
    run(R"({"op": "set_key", "object": "Thing", "path": "transform.rotation", "time": 0, "value": [0, 0, "-30deg"]})");
    const Vec3 down(std::cos(pi / 6), -0.5F, 0);
    const Vec3 normal(0.5F, std::cos(pi / 6), 0);
    move_through({{0, -12 * down, 8 * down, 8 * down}, {1, -4 * down, 8 * down, 8 * down}, {2, Vec3::Zero()}});
    add_lattice(R"(, "exaggeration": 3)");
    for (const double time : {1.2, 1.6, 2.1}) {
        const Warp warp = *warp_at(scene(), object("Jelly"), time);
        for (const float along : {-0.5F, 0.5F}) {
            const Vec3 corner = place_of("Thing", time) - 0.5F * normal + along * down;
            EXPECT_NEAR((warp.moved(corner) - corner).dot(normal), 0, 0.002F) << time;
        }
    }
}

TEST_F(SquashAndStretch, StepsLeaveItAloneAndNoSettingUpsetsIt) {
    add_prop("box");
    std::vector<Stop> stops;
    stops.reserve(12);
    for (int frame = 0; frame < 12; ++frame) {
        stops.push_back({frame / 24.0, Vec3(0.3F * static_cast<float>(frame), static_cast<float>(frame % 3), 0)});
    }
    move_through(stops, Interpolation::step);
    add_lattice();
    for (int frame = 0; frame < 24; ++frame) {
        EXPECT_FALSE(warp_at(scene(), object("Jelly"), frame / 24.0)) << frame;
    }
    for (const char* settings : {R"(, "mass": 1e6, "stiffness": 0.001, "damping": 0.05, "exaggeration": 5)",
                                 R"(, "mass": 0.001, "stiffness": 1e9)", R"(, "damping": 2, "stretch": 5)"}) {
        run(R"({"op": "delete", "object": "Jelly"})");
        move_through({{0, {-300, 200, 0}}, {1, {0, 0.25F, 0}}}, Interpolation::linear);
        add_lattice(settings);
        for (const double time : {0.5, 1.0, 1.03, 1.3, 2.5}) {
            EXPECT_NEAR(measure(time).amount, 0.125, 0.03 * 0.125) << settings << time;
        }
        EXPECT_LE(duration(scene()), 3);
        EXPECT_FALSE(warp_at(scene(), object("Jelly"), 1000));
    }
}

TEST_F(SquashAndStretch, ItFollowsEditsTakesKeysAndScrubsAsItPlays) {
    add_prop("box");
    add_lattice();
    EXPECT_EQ(duration(scene()), 0);
    drop(0.25F);
    const Measured scrubbed = measure(0.66);
    EXPECT_LT(scrubbed.box.sizes().y(), 0.45F);
    for (int frame = 0; frame < 30; ++frame) {
        std::ignore = measure(frame / 24.0);
    }
    EXPECT_EQ(measure(0.66).box.max(), scrubbed.box.max());
    run(R"({"op": "set_property", "object": "Thing", "path": "size", "value": [1, 1, 1]})");
    EXPECT_NEAR(measure(0.66).box.min().y(), -0.25F, 1e-3F);
    run(R"({"op": "set_key", "object": "Jelly", "path": "exaggeration", "time": 0.7, "value": 1},
        {"op": "set_key", "object": "Jelly", "path": "exaggeration", "time": 0.75, "value": 0})");
    EXPECT_LT(measure(0.66).box.sizes().y(), 0.9F);
    EXPECT_FALSE(warp_at(scene(), object("Jelly"), 0.8));
    run(R"({"op": "set_property", "object": "Jelly", "path": "visible", "value": false})");
    EXPECT_NEAR(measure(0.66).box.sizes().y(), 1, 1e-5F);
}

TEST_F(SquashAndStretch, WhatCannotBeSquashedIsRefusedWithItsCause) {
    add_prop("box");
    run(R"({"op": "add_canvas", "name": "Blank"})");
    EXPECT_THAT(refusal(R"({"op": "add_lattice", "object": "Blank"})"), HasSubstr("has no shape"));
    EXPECT_THAT(refusal(R"({"op": "add_lattice", "object": "Thing", "mass": 0})"), HasSubstr("mass"));
    add_lattice();
    EXPECT_THAT(refusal(R"({"op": "add_lattice", "object": "Thing"})"), HasSubstr("already has"));
}

}  // namespace
}  // namespace toile::testing
