#pragma once

#include "animated.h"
#include "toile/scene/rigged_part.h"

namespace toile::testing {

/// How a body moves between two times, as seen at 120 frames a second.
struct Footwork {
    float slide = 0;      ///< the furthest that a foot goes over the floor in one stay on it
    float sink = 0;       ///< the deepest that a heel or a ball goes
    float jolt = 0;       ///< the greatest change of speed of the hips from one frame to the next, in m/s
    float jump = 0;       ///< the greatest speed of a hand or a foot
    float spin = 0;       ///< that of the hips' turning, in radians a second
    float backwards = 0;  ///< how far the hips ever are behind the furthest that they have come along Z

    Footwork(const Scene& scene, const Object& body, double from, double to) {
        constexpr float rate = 120;
        const auto skeleton = figure_of(body).skeleton;
        const std::vector<Affine> resting = joint_frames(*skeleton, rest_pose(*skeleton));
        std::vector<std::vector<Affine>> frames;
        for (int f = 0; from + f / rate <= to; ++f) {
            frames.push_back(joint_frames(*skeleton, shown_pose(scene, body, from + f / rate)));
        }
        for (const std::string side : {"l_", "r_"}) {
            const int ankle = skeleton->joint(side + "talocrural");
            const float height = resting[ankle].translation().y();
            const std::array sole{Vec3(0, -height, -0.6F * height), Vec3(0, -height, 1.8F * height)};
            Vec3 slid = Vec3::Zero();
            for (std::size_t f = 1; f < frames.size(); ++f) {
                const auto moved = [&](const Vec3& point) -> Vec3 {
                    return (frames[f][ankle] * point - frames[f - 1][ankle] * point).cwiseProduct(Vec3(1, 0, 1));
                };
                const auto height_of = [&](const Vec3& point) { return (frames[f][ankle] * point).y(); };
                const Vec3 lower = std::ranges::min(sole, {}, height_of);
                slid = height_of(lower) < 0.002F ? Vec3(slid + moved(lower)) : Vec3::Zero();
                slide = std::max(slide, slid.norm());
                sink = std::max(sink, -height_of(lower));
                for (const int joint : {ankle, skeleton->joint(side + "radiocarpal")}) {
                    jump = std::max(
                        jump, rate * (frames[f][joint].translation() - frames[f - 1][joint].translation()).norm());
                }
            }
        }
        float furthest = frames[0][0].translation().z();
        for (std::size_t f = 2; f < frames.size(); ++f) {
            const auto hips = [&](std::size_t back) -> Vec3 { return frames[f - back][0].translation(); };
            jolt = std::max(jolt, rate * (hips(0) - 2 * hips(1) + hips(2)).norm());
            spin = std::max(spin, rate * Quat(frames[f][0].linear()).angularDistance(Quat(frames[f - 1][0].linear())));
            furthest = std::max(furthest, hips(0).z());
            backwards = std::max(backwards, furthest - hips(0).z());
        }
    }
};

inline std::ostream& operator<<(std::ostream& out, const Footwork& seen) {
    return out << fmt::format("slide {:.4f} sink {:.4f} jolt {:.3f} jump {:.2f} spin {:.2f} backwards {:.3f}",
                              seen.slide, seen.sink, seen.jolt, seen.jump, seen.spin, seen.backwards);
}

/// A scene with the body Ana.
class ClipsOnBody : public AnimationTest {
protected:
    ClipsOnBody() { run(R"({"op": "add_body", "name": "Ana"})"); }

    [[nodiscard]] Vec3 at(const std::string& joint, double time) const { return place_of("Ana", time, joint); }
    [[nodiscard]] Vec3 hips(double time) const { return at("humanoid_root", time); }
    [[nodiscard]] Pose pose(double time) const { return shown_pose(scene(), object("Ana"), time); }
    [[nodiscard]] Quat turn_of(const std::string& joint, double time) const {
        return pose(time)[figure_of(object("Ana")).skeleton->joint(joint)].rotation;
    }
    [[nodiscard]] Footwork footwork(double from, double to) const { return {scene(), object("Ana"), from, to}; }
    [[nodiscard]] Footwork footwork() const { return footwork(0, duration(scene())); }
};

}  // namespace toile::testing
