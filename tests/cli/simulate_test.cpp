#include "program.h"

namespace toile::testing {
namespace {

class Simulate : public ::testing::Test, protected Program {
protected:
    /// A ball of 20 cm whose underside is a metre up, and whatever the steps add.
    void make_scene(const std::string& steps = {}) {
        write("steps.json", R"([{"op": "add_prop", "shape": "sphere", "size": 0.2, "position": [0, 1.1, 0]},
                                {"op": "set_physics", "object": "Sphere"})" +
                                steps + "]");
        toile("run steps.json -o ball.toile");
    }
    [[nodiscard]] float lowest(const std::string& obj) const {
        return std::ranges::min(vertices_of(obj), {}, [](const Vec3& vertex) { return vertex.y(); }).y();
    }
};

TEST_F(Simulate, BakesARigidBodyToKeysAndShowsTheEnd) {
    make_scene();
    const Value baked = toile("simulate ball.toile -o once.toile -o end.obj");
    EXPECT_GT(baked.at("seconds_per_frame").number(), 0);
    EXPECT_NEAR(baked.at("bodies").list().at(0).at("contacts").list().at(0).at("time").number(), 0.4515, 0.002);
    EXPECT_NEAR(lowest("end.obj"), 0, 0.005);
    toile("simulate once.toile -o twice.toile");
    EXPECT_TRUE(read("once.toile") == read("twice.toile"));

    toile("simulate once.toile --gravity 0,-1.62,0 --no-floor --seconds 2 --tolerance 1mm -o moon.obj");
    EXPECT_NEAR(lowest("moon.obj"), 1 - 1.62 * 2, 0.005);
}

TEST_F(Simulate, BakesClothAfterTheBodiesAndLeavesKeysThatAreUpToDate) {
    make_scene(R"(, {"op": "add_sheet", "width": 0.2, "length": 0.2, "spacing": 0.1, "at": [2, 1, 0]})");
    const Value both = toile("simulate ball.toile --seconds 0.25 -o both.toile");
    EXPECT_GT(both.at("keys").number(), 0);
    EXPECT_EQ(both.at("frames"), Value(7));
    EXPECT_EQ(toile("simulate both.toile --seconds 0.25 -o both.toile").find("keys"), nullptr);
}

}  // namespace
}  // namespace toile::testing
