#include "playback.h"

#include "toile/body/body.h"

namespace toile::testing {
namespace {

/// For each vertex of the skin, whether the joint that moves it most is `name` on either side, or lies below it.
std::vector<bool> vertices_below(const Figure& figure, const std::string& name) {
    std::vector<bool> joints;
    for (const Joint& joint : figure.skeleton->joints) {
        joints.push_back(joint.name.substr(2) == name || (joint.parent >= 0 && joints[joint.parent]));
    }
    std::vector<bool> vertices;
    for (const Influences& influences : *figure.surfaces[0].weights) {
        vertices.push_back(joints[influences.joints[0]]);
    }
    return vertices;
}

float quartile(std::vector<float> values, std::size_t which) {
    std::ranges::sort(values);
    return values.at(values.size() * which / 4);
}

}  // namespace

const Figure& human(Build build, int hanim_level) {
    static std::map<std::pair<Build, int>, Figure> solved;
    Figure& figure = solved[{build, hanim_level}];
    if (!figure.skeleton) {
        BodySpec spec{.hanim_level = hanim_level};
        if (build == Build::short_and_slight) {
            spec.measurements = {{"stature", 1.47}, {"mass", 43}};
        } else if (build == Build::tall_and_heavy) {
            spec.sex = Sex::male;
            spec.measurements = {{"stature", 1.95}, {"mass", 160}};
        }
        figure = solve_body(default_template(), spec).figure;
    }
    return figure;
}

Playback::Playback(Clip played) : clip(std::move(played)) {
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        frames_.push_back(joint_frames(*clip.skeleton, pose_at_frame(clip, frame)));
    }
}

Quat Playback::local_rotation(const std::string& joint, int frame) const {
    return pose_at_frame(clip, frame)[clip.skeleton->joint(joint)].rotation;
}

float degrees_between(const Vec3& a, const Vec3& b) {
    return degrees(std::atan2(a.cross(b).norm(), a.dot(b)));
}

float leg_length(const Figure& figure) {
    const auto bone = [&](const char* end) {
        return figure.skeleton->joints[figure.skeleton->joint(end)].rest.translation.norm();
    };
    return bone("l_knee") + bone("l_talocrural");
}

std::vector<Vec3> posed_skin(const Figure& figure, const Clip& clip, int frame) {
    const Surface& skin = figure.surfaces[0];
    return skin_points(skin.mesh.positions.to_vector(), *skin.weights,
                       joint_palette(figure, pose_at_frame(clip, frame)));
}

FloorRecord watch_feet(const Figure& figure, const Clip& clip) {
    constexpr float touching = 0.004F;
    const std::vector<bool> on_foot = vertices_below(figure, "talocrural");
    std::vector<Vec3> bound;
    Weights weights;
    for (std::size_t v = 0; v < on_foot.size(); ++v) {
        if (on_foot[v]) {
            bound.push_back(figure.surfaces[0].mesh.positions[v]);
            weights.push_back((*figure.surfaces[0].weights)[v]);
        }
    }
    std::vector<float> gaps;
    std::vector<float> slides;
    std::vector<Vec3> before;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        std::vector<Vec3> now = skin_points(bound, weights, joint_palette(figure, pose_at_frame(clip, frame)));
        gaps.push_back(bounds(now).min().y());
        std::array<std::optional<float>, 2> stillest;
        for (std::size_t v = 0; v < before.size(); ++v) {
            if (std::max(now[v].y(), before[v].y()) < touching) {
                const Vec3 step = now[v] - before[v];
                std::optional<float>& foot = stillest[bound[v].x() > 0 ? 0 : 1];
                foot = std::min(foot.value_or(1e9F), std::hypot(step.x(), step.z()));
            }
        }
        for (const std::optional<float>& step : stillest) {
            if (step) {
                slides.push_back(*step / static_cast<float>(clip.frame_time));
            }
        }
        before = std::move(now);
    }
    return {-std::ranges::min(gaps), quartile(gaps, 1), std::ranges::max(gaps), quartile(slides, 2),
            std::ranges::max(slides)};
}

int arm_vertices_in_body(const Figure& figure, const Clip& clip, int frame, float depth) {
    const std::vector<bool> on_arm = vertices_below(figure, "shoulder");
    const std::vector<bool> on_forearm = vertices_below(figure, "elbow");
    const std::vector<Vec3> skin = posed_skin(figure, clip, frame);
    const std::vector<Vec3> normals = vertex_normals(*figure.surfaces[0].mesh.topology, skin);
    int count = 0;
    for (std::size_t v = 0; v < skin.size(); v += 7) {
        std::size_t nearest = 0;
        float least = 1e9F;
        for (std::size_t other = 0; on_forearm[v] && other < skin.size(); ++other) {
            if (const float gap = (skin[other] - skin[v]).squaredNorm(); gap < least && !on_arm[other]) {
                least = gap;
                nearest = other;
            }
        }
        count += on_forearm[v] && normals[nearest].dot(skin[nearest] - skin[v]) > depth ? 1 : 0;
    }
    return count;
}

}  // namespace toile::testing
