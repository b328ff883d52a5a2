#include "sew/dummy.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sewing {
namespace {

/// What is left of a limb's thickness when it is drawn in.
constexpr float drawn_in = 0.35F;

std::string sided(int side, std::string_view name) {
    return fmt::format("{}_{}", side == 0 ? 'l' : 'r', name);
}

const Skeleton& limbed_skeleton(const Figure& figure) {
    if (!figure.skeleton->find_joint("l_elbow") || !figure.surfaces.front().weights) {
        throw Error("a body needs joints in its arms and legs to be dressed: raise its hanim_level to 1 or more");
    }
    return *figure.skeleton;
}

}  // namespace

Dummy::Dummy(const SolvedBody& body)
    : body_(body),
      skeleton_(limbed_skeleton(body.figure)),
      frames_(joint_frames(skeleton_, body.figure.bind_pose)),
      cores_(frames_.size()),
      middles_{tape_middle("hip"), tape_middle("waist"), tape_middle("chest"), tape_middle("neck")},
      hip_height_(joint("l_hip").y()),
      shoulder_(joint("l_shoulder")) {
    const Surface& surface = body.figure.surfaces.front();
    skin = {surface.mesh.positions.to_vector(), *surface.weights};
    triangles = triangulate(*surface.mesh.topology);

    for (int side = 0; side < 2; ++side) {
        const auto set = [&](std::string_view name, const Vec3& to) {
            cores_[skeleton_.joint(sided(side, name))] = Core{limb_joint(side, name), to};
        };
        const Vec3 wrist = limb_joint(side, "radiocarpal");
        const Vec3 ankle = limb_joint(side, "talocrural");
        set("shoulder", limb_joint(side, "elbow"));
        set("elbow", wrist);
        set("radiocarpal", wrist + (wrist - limb_joint(side, "elbow")));
        set("hip", limb_joint(side, "knee"));
        set("knee", ankle);
        set("talocrural", {ankle.x(), 0, ankle.z()});
    }
    cores_[skeleton_.joint("skullbase")] = Core{middles_.back(), (site("l_tragion") + site("r_tragion")) / 2};
    for (std::size_t j = 0; j < cores_.size(); ++j) {
        if (const int parent = skeleton_.joints[j].parent; !cores_[j] && parent >= 0) {
            cores_[j] = cores_[parent];
        }
    }
}

Vec3 Dummy::joint(std::string_view name) const {
    return frames_[skeleton_.joint(name)].translation();
}

Vec3 Dummy::limb_joint(int side, std::string_view name) const {
    return joint(sided(side, name));
}

Vec3 Dummy::site(std::string_view name) const {
    const auto found = skeleton_.find_site(name);
    if (!found) {
        throw Error(fmt::format("the body cannot be dressed: it lacks the landmark {}", name));
    }
    return frames_[skeleton_.sites[*found].joint] * skeleton_.sites[*found].offset;
}

Vec3 Dummy::tape_middle(const std::string& name) const {
    const auto reading = body_.readings.find(name);
    if (reading == body_.readings.end() || reading->second.path.empty()) {
        throw Error(fmt::format("the body cannot be dressed: its {} was not measured", name));
    }
    Box box;
    for (const TapePoint& point : reading->second.path) {
        box.extend(point.position);
    }
    return box.center();
}

float Dummy::height_of(BodyLevel level) const {
    const auto both = [&](std::string_view name) { return (site(sided(0, name)).y() + site(sided(1, name)).y()) / 2; };
    switch (level) {
        case BodyLevel::crown:
            return site("skull_vertex").y();
        case BodyLevel::neck:
            return both("neck_base");
        case BodyLevel::shoulder:
            return both("acromion");
        case BodyLevel::chest:
            return middles_[2].y();
        case BodyLevel::waist:
        case BodyLevel::elbow:
            return middles_[1].y();
        case BodyLevel::hip:
        case BodyLevel::wrist:
            return middles_[0].y();
        case BodyLevel::crotch:
            return site("crotch").y();
        case BodyLevel::knee:
            return joint("l_knee").y();
        case BodyLevel::ankle:
            break;
    }
    return joint("l_talocrural").y();
}

float Dummy::depth_at(float height) const {
    float depth = middles_[0].z();
    for (std::size_t i = 1; i < middles_.size(); ++i) {
        depth = std::lerp(depth, middles_[i].z(), smoothstep(middles_[i - 1].y(), middles_[i].y(), height));
    }
    return depth;
}

std::vector<Affine> Dummy::palette(const Stance& stance, float share) const {
    Pose pose = body_.figure.bind_pose;
    const auto straighten = [&](int side, const std::array<std::string_view, 3>& names, const Vec3& way) {
        Quat so_far = Quat::Identity();
        for (int i = 0; i < 2; ++i) {
            const int j = skeleton_.joint(sided(side, names[i]));
            const Vec3 bone = limb_joint(side, names[i + 1]) - limb_joint(side, names[i]);
            const Quat own = turn_between(bone, so_far.inverse() * way);
            const Quat frame(frames_[j].linear().colwise().normalized());
            pose[j].rotation *= Quat::Identity().slerp(share, frame.inverse() * own * frame);
            so_far *= own;
        }
    };
    for (int side = 0; side < 2; ++side) {
        if (const auto& way = stance.arms[side]) {
            straighten(side, {"shoulder", "elbow", "radiocarpal"}, *way);
        }
        if (const auto& way = stance.legs[side]) {
            straighten(side, {"hip", "knee", "talocrural"}, *way);
        }
    }
    drive_joints(skeleton_, pose);
    return joint_palette(body_.figure, pose);
}

std::vector<Rod> Dummy::rods(std::span<const Affine> palette) const {
    const Vec3 breastbone(0, shoulder_.y(), depth_at(shoulder_.y()));
    std::vector<Rod> all;
    for (int side = 0; side < 2; ++side) {
        const auto at = [&](std::string_view name) -> Vec3 {
            return palette[skeleton_.joint(sided(side, name))] * limb_joint(side, name);
        };
        const Vec3 hand = at("radiocarpal") + 0.5F * (at("radiocarpal") - at("elbow"));
        const Vec3 heel = at("talocrural") + 0.2F * (at("talocrural") - at("knee"));
        all.insert(all.end(), {{breastbone, at("shoulder"), 0.03F},
                               {at("shoulder"), at("elbow"), 0.03F},
                               {at("elbow"), hand, 0.018F},
                               {at("hip"), at("knee"), 0.04F},
                               {at("knee"), heel, 0.025F}});
    }
    return all;
}

Carried Dummy::carry(std::vector<Vec3> points) const {
    const TriangleTree tree(skin.positions, triangles);
    Weights weights(points.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
        const TrianglePoint near = tree.nearest(points[v]).value_or(TrianglePoint{});
        int corner = 0;
        near.shares.maxCoeff(&corner);
        weights[v] = skin.weights[triangles[near.triangle][corner]];
    }
    return {std::move(points), std::move(weights)};
}

Vec3 Dummy::trunk_core(const Vec3& point) const {
    const float top =
        shoulder_.y() + 0.25F * smoothstep(0.6F * shoulder_.x(), 0.15F * shoulder_.x(), std::abs(point.x()));
    return {0.5F * point.x(), std::clamp(point.y(), hip_height_, top), depth_at(point.y())};
}

std::vector<Vec3> Dummy::drawing_in(const Carried& points, std::span<const Affine> palette) const {
    std::vector<Vec3> moves(points.positions.size(), Vec3::Zero());
    for (std::size_t v = 0; v < moves.size(); ++v) {
        const Vec3& point = points.positions[v];
        const Influences& influences = points.weights[v];
        for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
            const std::optional<Core>& core = cores_[influences.joints[i]];
            const Vec3 goal = core ? core->from + nearest_along(core->from, core->to, point) * (core->to - core->from)
                                   : trunk_core(point);
            moves[v] += (1 - drawn_in) * influences.weights[i] * (goal - point);
        }
        moves[v] = skin_point(point + moves[v], influences, palette) - skin_point(point, influences, palette);
    }
    return moves;
}

}  // namespace toile::sewing
