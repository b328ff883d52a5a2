#pragma once

#include "animated.h"

namespace toile::testing {

class PhysicsTest : public AnimationTest {
protected:
    static constexpr double gravity = 9.81;

    /// A prop that is named after its shape, with more of `add_prop`'s parameters.
    void add(const std::string& shape, const std::string& more) {
        run(fmt::format(R"({{"op": "add_prop", "shape": "{}", {}}})", shape, more));
    }
    void set(const std::string& name, const std::string& settings) {
        run(fmt::format(R"({{"op": "set_physics", "object": "{}", {}}})", name, settings));
    }
    void key(const std::string& name, const std::string& path, double time, const std::string& value,
             const std::string& interpolation = "linear") {
        run(fmt::format(
            R"({{"op": "set_key", "object": "{}", "path": "{}", "time": {}, "value": {}, "interpolation": "{}"}})",
            name, path, time, value, interpolation));
    }
    Report bake(double seconds, double tolerance = 0.005) {
        return run(fmt::format(R"({{"op": "bake_physics", "seconds": {}, "tolerance": {}}})", seconds, tolerance));
    }

    [[nodiscard]] Vec3 velocity_of(std::string_view name, double time, const std::string& joint = {}) const {
        return (place_of(name, time + 0.01, joint) - place_of(name, time - 0.01, joint)) / 0.02F;
    }
};

}  // namespace toile::testing
