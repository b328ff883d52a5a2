#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "fixes/bending.h"
#include "fixes/fix_shape.h"
#include "fixes/pose_space.h"
#include "toile/core/error.h"
#include "toile/skin/fix_tools.h"
#include "toile/skin/symmetry.h"

namespace toile {
namespace {

/// A joint that is turned less counts as unturned, and a fix that is nearer counts as at this pose.
constexpr float least_turn = radians(2);

/// Each step takes a node halfway to the middle of its neighbours, but only along its normal: sliding along the skin
/// would drag the texture with it.
std::vector<Vec3> smoothing_moves(const Figure& figure, const SkinGraph& graph, std::span<const Vec3> start,
                                  std::span<const float> cover, float radius) {
    std::vector<Index> covered;
    float spacing = 0;
    for (Index node = 0; node < graph.size(); ++node) {
        if (cover[node] > 0 && !graph.neighbours(node).empty()) {
            covered.push_back(node);
            spacing += (start[graph.neighbours(node).front()] - start[node]).norm();
        }
    }
    // The finer the mesh, the more steps it takes to even out the same part of the brush's width.
    const float across = radius * static_cast<float>(covered.size()) / (spacing + 1e-20F);
    const auto steps = static_cast<int>(std::clamp(0.25F * across * across, 2.0F, 100.0F));
    std::vector<Vec3> positions(start.begin(), start.end());
    std::vector<Vec3> moves(graph.size(), Vec3::Zero());
    for (int step = 0; step < steps; ++step) {
        for (const Index node : covered) {
            for (const Index other : graph.neighbours(node)) {
                moves[node] += 0.5F * cover[node] * (positions[other] - positions[node]) /
                               static_cast<float>(graph.neighbours(node).size());
            }
        }
        for (const Index node : covered) {
            positions[node] = start[node] + moves[node];
        }
    }
    const std::vector<Vec3> areas = node_areas(figure, graph, positions);
    for (const Index node : covered) {
        const Vec3 normal = areas[node].normalized();
        moves[node] = normal.dot(moves[node]) * normal;
    }
    return moves;
}

/// For each joint, whether it has a weight on a node that `counts`. A driven joint's parent and source have it too.
std::vector<bool> holders(const Figure& figure, const SkinGraph& graph, const auto& counts) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    std::vector<bool> holds(joints.size());
    for (Index node = 0; node < graph.size(); ++node) {
        const Influences* held = counts(node) ? influences_of(figure, graph, node) : nullptr;
        for (int i = 0; held != nullptr && i < max_influences && held->weights[i] > 0; ++i) {
            holds[held->joints[i]] = true;
            if (const Joint& joint = joints[held->joints[i]]; joint.drive && joint.parent >= 0) {
                holds[joint.parent] = true;
                holds[joint.drive->source] = true;
            }
        }
    }
    return holds;
}

/// For each joint, whether it moves the covered skin, or is the next below that skin's joints to hold any.
std::vector<bool> joints_near(const Figure& figure, const SkinGraph& graph, std::span<const float> cover) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    const std::vector<bool> holds_any = holders(figure, graph, [](Index /*node*/) { return true; });
    const std::vector<bool> holds_covered = holders(figure, graph, [&](Index node) { return cover[node] > 0; });
    std::vector<bool> nearby(joints.size());
    for (int j = 0; j < std::ssize(joints); ++j) {
        int above = joints[j].parent;
        while (above >= 0 && !holds_any[above]) {
            above = joints[above].parent;
        }
        if (holds_covered[j] || (holds_any[j] && above >= 0 && holds_covered[above])) {
            for (int mover = j; mover >= 0; mover = joints[mover].parent) {
                nearby[mover] = true;
            }
        }
    }
    return nearby;
}

/// The turned joints that bend the covered skin the most; where it hardly bends, one that is near and far turned.
std::vector<int> joints_that_matter(const Figure& figure, const SkinGraph& graph, const FixScene& seen,
                                    std::span<const float> cover, const Vec3& middle) {
    constexpr std::size_t most_joints = 4;
    const std::vector<float> scores = bending(figure, graph, seen.pose, cover);
    std::vector<int> joints = turned_joints(figure, seen.pose, scores, least_turn);
    if (joints.empty()) {
        throw Error("a fix belongs to a pose, and this is the bind pose: bend a joint first, then sculpt");
    }
    const std::vector<bool> nearby = joints_near(figure, graph, cover);
    std::erase_if(joints, [&](int j) { return !nearby[j]; });
    if (joints.empty()) {
        throw Error("a fix belongs to a pose, and no joint near this skin is turned: bend one first, then sculpt");
    }
    const float best = scores[joints.front()];
    if (best <= radians(5) * std::accumulate(cover.begin(), cover.end(), 0.0F)) {
        const std::vector<Affine> frames = joint_frames(*figure.skeleton, seen.pose);
        return {std::ranges::min(joints, {}, [&](int j) {
            return (seen.world_from_model * frames[j].translation() - middle).squaredNorm() /
                   turn_of(figure, seen.pose, j);
        })};
    }
    std::erase_if(joints, [&](int j) { return scores[j] < 0.25F * best; });
    joints.resize(std::min(joints.size(), most_joints));
    return joints;
}

/// The joints of a sculpted fix that holds at this pose and depends on all of `joints`; else those.
std::vector<int> joints_to_add_to(const Figure& figure, const Pose& pose, std::vector<int> joints) {
    std::ranges::sort(joints);
    for (const Surface& surface : figure.surfaces) {
        for (const auto& region : surface.fixes) {
            auto held = region->origin == FixOrigin::sculpted ? joints_of(*region, *figure.skeleton) : std::nullopt;
            if (!held || !std::ranges::all_of(joints, [&](int j) { return std::ranges::count(*held, j) > 0; })) {
                continue;
            }
            const std::vector<Quat> here = turns_from_bind(figure, *held, pose);
            for (std::size_t i = 0; i < region->fixes.size(); ++i) {
                if (pose_angle(here, region->fixes.contents()->space->pose(i)) < least_turn) {
                    return std::move(*held);
                }
            }
        }
    }
    return joints;
}

/// `shape`, plus the region's shapes by their weights.
Morph added_up(const Morph& shape, const FixRegion& region, const std::vector<float>& weights, std::size_t count) {
    std::vector<Vec3> offsets(count, Vec3::Zero());
    std::vector<Vec3> normal_offsets(count, Vec3::Zero());
    const std::array layers{MorphLayer{region.fixes.shapes(), weights},
                            MorphLayer{std::make_shared<const Morphs>(1, shape), {1}}};
    add_morphs(layers, offsets, normal_offsets);
    Morph sum;
    for (Index v = 0; v < count; ++v) {
        if (offsets[v] != Vec3::Zero() || normal_offsets[v] != Vec3::Zero()) {
            sum.vertices.push_back(v);
            sum.offsets.push_back(offsets[v]);
            sum.normal_offsets.push_back(normal_offsets[v]);
        }
    }
    return sum;
}

/// The new fix starts from what its region already gives at this pose, and takes the place of one that is there.
/// Every surface that has the region gets the pose, so that they all blend alike and their seams stay shut.
void add_to_region(Figure& figure, const std::string& name, std::span<const int> joints, const Pose& pose,
                   const Morphs& added) {
    const auto region_of = [&](Surface& surface) {
        return std::ranges::find(surface.fixes, name, [](const auto& region) { return region->name; });
    };
    const std::vector<Quat> here = turns_from_bind(figure, joints, pose);
    std::vector<Pose> poses;
    for (Surface& surface : figure.surfaces) {
        if (const auto region = region_of(surface); region != surface.fixes.end() && poses.empty()) {
            for (std::size_t i = 0; i < (*region)->fixes.size(); ++i) {
                Pose& earlier = poses.emplace_back(figure.bind_pose);
                for (std::size_t j = 0; j < joints.size(); ++j) {
                    Quat& rotation = earlier[joints[j]].rotation;
                    rotation = (*region)->fixes.turns()[i * joints.size() + j] * rotation;
                }
            }
        }
    }
    const std::size_t earlier = poses.size();
    const auto place = static_cast<std::size_t>(
        std::ranges::find_if(
            poses,
            [&](const Pose& other) { return pose_angle(here, turns_from_bind(figure, joints, other)) < least_turn; }) -
        poses.begin());
    poses.resize(std::max(earlier, place + 1));
    poses[place] = pose;

    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        Surface& surface = figure.surfaces[s];
        const auto region = region_of(surface);
        const bool had = region != surface.fixes.end();
        if (!had && added[s].vertices.empty()) {
            continue;
        }
        Morphs shapes = had ? *(*region)->fixes.shapes() : Morphs();
        shapes.resize(poses.size());
        shapes[place] =
            had ? added_up(added[s], **region, fix_weights(**region, figure, pose), surface.mesh.positions.size())
                : added[s];
        auto made = make_fix_region(name, figure, joints, poses, shapes, FixBlend::radial, FixOrigin::sculpted);
        (had ? *region : surface.fixes.emplace_back()) = std::move(made);
    }
}

/// That of the sculpted region with just these joints, which may have been renamed since; else a new one.
std::string region_name(const Figure& figure, std::span<const int> joints) {
    std::vector<std::string> names;
    for (const int joint : joints) {
        names.push_back(figure.skeleton->joints[joint].name);
    }
    std::vector<std::string> taken;
    for (const Surface& surface : figure.surfaces) {
        for (const auto& region : surface.fixes) {
            if (region->origin == FixOrigin::sculpted && region->joints == names) {
                return region->name;
            }
            taken.push_back(region->name);
        }
    }
    const std::string plain = fmt::format("sculpted: {}", fmt::join(names, " + "));
    std::string name = plain;
    for (int number = 2; std::ranges::count(taken, name) > 0; ++number) {
        name = fmt::format("{} ({})", plain, number);
    }
    return name;
}

/// `moves` are in the figure's frame. Returns the region's name.
std::string add_moves(Figure& figure, const SkinGraph& graph, std::span<const int> joints, const Pose& pose,
                      std::span<const Vec3> moves) {
    std::string name = region_name(figure, joints);
    const Morphs shapes = fix_shapes(figure, graph, deformations(figure, pose), moves, MendNormals::where_moved);
    add_to_region(figure, name, joints, pose, shapes);
    return name;
}

Mat3 mirroring(const Symmetry& symmetry) {
    return Mat3::Identity() - 2 * symmetry.plane.normal * symmetry.plane.normal.transpose();
}

/// Each joint turns from the bind pose as its twin does, mirrored. The twins' own axes need not mirror each other.
Pose mirrored_pose(const Figure& figure, const Symmetry& symmetry, const Pose& pose) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    const std::vector<Affine> frames = joint_frames(*figure.skeleton, figure.bind_pose);
    const auto axes = [&](int j) {
        return joints[j].parent < 0 ? Mat3::Identity() : Mat3(frames[joints[j].parent].linear());
    };
    Pose mirrored = figure.bind_pose;
    for (int j = 0; j < std::ssize(joints); ++j) {
        const int twin = symmetry.joints[j];
        const Vec3 turned = rotation_vector(turns_from_bind(figure, std::array{twin}, pose).front());
        const Mat3 across = axes(j).inverse() * mirroring(symmetry) * axes(twin);
        // An axis of rotation changes its sign in a mirror.
        const Vec3 image = std::copysign(turned.norm(), across.determinant()) * (across * turned).normalized();
        if (image.allFinite()) {
            mirrored[j].rotation = from_rotation_vector(image) * mirrored[j].rotation;
        }
    }
    return mirrored;
}

/// False if the other side has no skin that the stroke's image could move.
bool add_mirror_image(Figure& figure, const SkinGraph& graph, std::span<const int> joints, const Pose& pose,
                      std::span<const Vec3> moves) {
    const auto symmetry = symmetry_of(figure);
    const Mat3 mirror = mirroring(*symmetry);
    std::vector<int> twins;
    for (const int joint : joints) {
        twins.push_back(symmetry->joints[joint]);
    }
    std::ranges::sort(twins);
    // Where the pose is its own mirror image, both strokes land on one fix. They must not add up in the middle.
    const Pose other = mirrored_pose(figure, *symmetry, pose);
    const bool same =
        std::ranges::is_permutation(twins, joints) &&
        pose_angle(turns_from_bind(figure, twins, pose), turns_from_bind(figure, twins, other)) < least_turn;
    const std::vector<Affine> here = joint_palette(figure, same ? pose : other);
    const std::vector<Affine> there = joint_palette(figure, other);
    std::vector<Vec3> images(graph.size(), Vec3::Zero());
    for (Index node = 0; node < graph.size(); ++node) {
        const Index twin = symmetry->nodes[node];
        const Vec3& move = moves[twin];
        if (move != Vec3::Zero() &&
            (graph.places[twin] - symmetry->mirrored(graph.places[node])).norm() < 4 * symmetry->tolerance) {
            const float share = move.norm() / (move.norm() + (same ? moves[node].norm() : 0));
            // The joints that the fix does not depend on, such as the root, need not stand symmetrically.
            const Influences* held = influences_of(figure, graph, node);
            const int carrier = held != nullptr ? held->joints[0] : 0;
            const Vec3 image = here[carrier].linear() * there[carrier].linear().inverse() * mirror * move;
            images[node] = share * (same ? Vec3(image - moves[node]) : image);
        }
    }
    if (std::ranges::count(images, Vec3::Zero()) == std::ssize(images)) {
        return same;
    }
    add_moves(figure, graph, same ? joints : twins, same ? pose : other, images);
    return true;
}

}  // namespace

SculptedFix sculpt_fix(Figure& figure, const FixScene& seen, FixBrush brush, const BrushStroke& stroke,
                       std::span<const int> joints) {
    const auto graph = skin_graph(figure);
    const auto nodes_by = [&](const Figure& skinned) {
        return node_positions(*graph, skinned, deformations(skinned, seen.pose, seen.morphs), seen.world_from_model);
    };
    // The stroke was aimed at the skin as its method showed it, and is applied to the skin as psd shows it.
    std::vector<Vec3> positions = nodes_by(figure);
    BrushStroke touch = stroke;
    if (brush == FixBrush::grab) {
        touch.points.resize(1);
        touch.pressures.clear();
    }
    const std::vector<float> cover = brush_cover(*graph, positions, touch);
    if (std::ranges::none_of(cover, [](float share) { return share > 0; })) {
        throw Error("the brush reaches no vertex: start on the skin, or use a larger or stronger brush");
    }
    Figure sculpted = figure;
    if (std::exchange(sculpted.method, SkinMethod::psd) != SkinMethod::psd) {
        positions = nodes_by(sculpted);
    }

    SculptedFix fix{.joints = {joints.begin(), joints.end()}};
    if (joints.empty()) {
        fix.joints =
            joints_to_add_to(figure, seen.pose, joints_that_matter(figure, *graph, seen, cover, stroke.points[0]));
    } else {
        std::ranges::sort(fix.joints);
        fix.joints.erase(std::ranges::unique(fix.joints).begin(), fix.joints.end());
        if (pose_angle(turns_from_bind(figure, fix.joints, seen.pose)) <= least_turn) {
            throw Error("a fix belongs to a pose, and those joints are in the bind pose: bend one first, then sculpt");
        }
    }

    std::vector<Vec3> moves(graph->size());
    if (brush == FixBrush::grab) {
        const Vec3 pull = stroke.points.back() - stroke.points.front();
        std::ranges::transform(cover, moves.begin(), [&](float share) -> Vec3 { return share * pull; });
    } else {
        moves = smoothing_moves(figure, *graph, positions, cover, stroke.radius);
    }
    const Mat3 model_from_world = seen.world_from_model.linear().inverse();
    for (Vec3& move : moves) {
        move = model_from_world * move;
    }
    fix.region = add_moves(sculpted, *graph, fix.joints, seen.pose, moves);
    fix.mirrored = stroke.mirror && add_mirror_image(sculpted, *graph, fix.joints, seen.pose, moves);
    figure = std::move(sculpted);
    return fix;
}

}  // namespace toile
