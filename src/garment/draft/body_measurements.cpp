#include <cmath>

#include "draft/formula_file.h"
#include "toile/body/body.h"

namespace toile {
namespace {

/// Each has a `_height` and a `_front`. A tape takes some; the others are cut from the skin.
constexpr std::array levels{"chest", "underbust", "waist", "waistline", "high_hip", "hip"};
constexpr std::array other_names{"waistline",  "high_hip",        "knee_height",      "ankle_height",
                                 "neck_width", "back_neck_depth", "front_neck_depth", "front_crotch_length",
                                 "hip_depth",  "bust_depth",      "l_bust_depth",     "r_bust_depth"};

std::map<std::string, Quantity> list_names() {
    std::map<std::string, Quantity> names;
    for (const MeasurementInfo& info : measurement_catalogue()) {
        for (const char* side : {"", "l_", "r_"}) {
            if (info.sided || *side == 0) {
                names[side + std::string(info.name)] = info.quantity;
            }
        }
    }
    for (const std::string level : levels) {
        names[level + "_height"] = names[level + "_front"] = Quantity::length;
    }
    for (const char* name : other_names) {
        names[name] = Quantity::length;
    }
    return names;
}

/// Nothing where the body lacks it, as one from a learned template may.
const Section* path_of(const SolvedBody& body, const std::string& name) {
    const auto found = body.readings.find(name);
    return found == body.readings.end() || found->second.path.size() < 2 ? nullptr : &found->second.path;
}

Box box_of(const Section& path) {
    Box box;
    for (const SectionPoint& point : path) {
        box.extend(point.position);
    }
    return box;
}

/// The length of as much of the path as lies in front of `z`.
double length_ahead(const Section& path, bool closed, float z) {
    double length = 0;
    for (std::size_t i = closed ? 0 : 1; i < path.size(); ++i) {
        const Vec3& a = path[(i + path.size() - 1) % path.size()].position;
        const Vec3& b = path[i].position;
        const float share = (std::max(a.z(), b.z()) - z) / std::max(std::abs(a.z() - b.z()), 1e-9F);
        length += std::clamp(share, 0.0F, 1.0F) * (a - b).norm();
    }
    return length;
}

/// A level tape round as much of the skin as lies within `reach` of the middle, which leaves out the arms.
Section level_tape(const Topology& topology, std::span<const Vec3> positions, float height, float reach) {
    std::vector<Edge> edges;
    for (Index f = 0; f < topology.face_count(); ++f) {
        Index last = topology.face(f).back();
        for (const Index next : topology.face(f)) {
            if (positions[last].y() < height && positions[next].y() >= height &&
                std::abs(positions[next].x()) < reach) {
                edges.push_back({last, next});
            }
            last = next;
        }
    }
    return convex_hull(cut_edges(edges, positions, {Vec3(0, height, 0), Vec3::UnitY()}), Vec3::UnitY());
}

/// The side seam runs from under the arm to the middle of the hips' depth.
void add_trunk(const SolvedBody& body, Measurements& all) {
    for (const char* needed : {"high_bust", "chest", "underbust", "waist", "hip", "crotch_length", "waist_to_floor"}) {
        if (path_of(body, needed) == nullptr) {
            return;
        }
    }
    const Vec3 top = box_of(*path_of(body, "high_bust")).center();
    const Box hips = box_of(*path_of(body, "hip"));
    const auto side_at = [&](float y) {
        const float share = std::clamp((top.y() - y) / (top.y() - hips.center().y()), 0.0F, 1.0F);
        return std::lerp(top.z(), hips.center().z(), share);
    };
    const Mesh& skin = body.figure.surfaces.front().mesh;
    const std::vector<Vec3> positions = skin.positions.to_vector();
    const auto waistline = static_cast<float>(all.at("waist_to_floor"));
    const float reach = 0.6F * hips.merged(box_of(*path_of(body, "waist"))).sizes().x();
    for (const std::string level : levels) {
        Section tape;
        if (const Section* taken = path_of(body, level)) {
            tape = *taken;
        } else {
            tape = level_tape(*skin.topology, positions,
                              level == "waistline" ? waistline : (waistline + hips.center().y()) / 2, reach);
            all[level] = path_length(tape, true);
        }
        const float height = box_of(tape).center().y();
        all[level + "_height"] = height;
        all[level + "_front"] = length_ahead(tape, true, side_at(height));
    }
    all["hip_depth"] = hips.sizes().z();
    if (const Section* thigh = path_of(body, "l_thigh")) {
        all["front_crotch_length"] = length_ahead(*path_of(body, "crotch_length"), false, box_of(*thigh).center().z());
    }
}

/// Depths are straight, from midway between the sides of the neck.
void add_neck(const SolvedBody& body, Measurements& all) {
    const Skeleton& skeleton = *body.figure.skeleton;
    const std::vector<Affine> frames = joint_frames(skeleton, body.figure.bind_pose);
    std::vector<Vec3> points;
    for (const char* name : {"l_neck_base", "r_neck_base", "suprasternale", "cervicale"}) {
        const std::optional<int> index = skeleton.find_site(name);
        if (!index) {
            return;
        }
        const Site& site = skeleton.sites[static_cast<std::size_t>(*index)];
        points.emplace_back(frames[static_cast<std::size_t>(site.joint)] * site.offset);
    }
    const Vec3 middle = (points[0] + points[1]) / 2;
    all["neck_width"] = (points[0] - points[1]).norm();
    all["front_neck_depth"] = (points[2] - middle).norm();
    all["back_neck_depth"] = (points[3] - middle).norm();
}

void add_bust_depths(const SolvedBody& body, Measurements& all) {
    for (const std::string side : {"l_", "r_"}) {
        const Section* tape = path_of(body, side + "front_length");
        const auto height = all.find(side + "bust_height");
        if (tape == nullptr || height == all.end()) {
            return;
        }
        const auto bust = std::ranges::min_element(
            *tape, {}, [&](const TapePoint& point) { return std::abs(point.position.y() - height->second); });
        all[side + "bust_depth"] = path_length({tape->begin(), bust + 1}, false);
    }
    all["bust_depth"] = (all.at("l_bust_depth") + all.at("r_bust_depth")) / 2;
}

}  // namespace

const std::map<std::string, Quantity>& drafting_names() {
    static const std::map<std::string, Quantity> names = list_names();
    return names;
}

Measurements drafting_measurements(const SolvedBody& body) {
    Measurements all;
    for (const auto& [name, reading] : body.readings) {
        all.emplace_hint(all.end(), name, reading.value);
    }
    add_trunk(body, all);
    add_neck(body, all);
    add_bust_depths(body, all);
    for (const std::string joint : {"knee", "ankle"}) {
        if (const Section* tape = path_of(body, joint)) {
            all[joint + "_height"] = tape->front().position.y();
        }
    }
    return all;
}

}  // namespace toile
