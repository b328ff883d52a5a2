// The volume-preserving solve, in three steps: turn each ring of skin rigidly, relax, and give back the volume.

#include "fixes/flesh.h"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "fixes/bending.h"
#include "fixes/fix_shape.h"
#include "toile/core/error.h"
#include "toile/skin/fix_tools.h"

namespace toile {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Points = Eigen::MatrixX3d;

// In radii of the limb.
constexpr float smoothing_length = 0.33F;
constexpr float free_reach = 0.8F;
constexpr float swelling_reach = 3.5F;
constexpr float most_swelling = 0.3F;
constexpr float least_move = 0.003F;

Quat blended_turn(const Influences& held, std::span<const Quat> turns) {
    Vec4 sum = Vec4::Zero();
    for (int i = 0; i < max_influences && held.weights[i] > 0; ++i) {
        sum += held.weights[i] * turns[held.joints[i]].coeffs();
    }
    return Quat(sum).normalized();
}

Affine blended_motion(const Influences& held, std::span<const Affine> motions) {
    Affine sum(Mat4::Zero());
    for (int i = 0; i < max_influences && held.weights[i] > 0; ++i) {
        sum.matrix() += held.weights[i] * motions[held.joints[i]].matrix();
    }
    return sum;
}

}  // namespace

BoundSkin::BoundSkin(const Figure& source)
    : figure(skinned_by(source, SkinMethod::lbs)),
      graph(skin_graph(figure)),
      shells(figure, *graph),
      places(posed_nodes(figure, *graph, figure.bind_pose)),
      normals(node_areas(figure, *graph, places)),
      areas(places.size(), 0),
      volumes(shells.volumes(places)) {
    for (Vec3& normal : normals) {
        normal.normalize();
    }
    for (const auto& [a, b, c] : shells.triangles()) {
        const float third = (places[b] - places[a]).cross(places[c] - places[a]).norm() / 6;
        for (const Index node : {a, b, c}) {
            areas[node] += third;
        }
    }
}

/// Minimises the distance from a goal, by area, plus the change of curvature, which wins below the smoothing length.
struct JointFlesh::System {
    Sparse laplacian;  ///< from the free nodes' moves to the change of curvature at all of `nodes_`
    Eigen::VectorXd areas;
    Eigen::VectorXd stiffness;
    Eigen::SimplicialLDLT<Sparse> factors;
};

JointFlesh::JointFlesh(const BoundSkin& skin, int joint) : skin_(skin), joint_(joint) {
    find_bend();
    Vec3 middle = Vec3::Zero();
    Vec3 beyond = Vec3::Zero();
    float total = 0;
    for (Index node = 0; node < bends_.size(); ++node) {
        middle += bends_[node] * skin.areas[node] * skin.places[node];
        total += bends_[node] * skin.areas[node];
    }
    if (!(total > 0)) {
        return;
    }
    middle /= total;
    for (Index node = 0; node < bends_.size(); ++node) {
        const Vec3 offset = skin.places[node] - middle;
        beyond += bends_[node] * skin.areas[node] * shares_[node] * offset;
    }
    limb_ = beyond.norm() > 0 ? beyond.normalized() : limb_;
    for (Index node = 0; node < bends_.size(); ++node) {
        radius_ += bends_[node] * skin.areas[node] / total * (skin.places[node] - middle).cross(limb_).norm();
    }
}

JointFlesh::~JointFlesh() = default;

void JointFlesh::find_bend() {
    const SkinGraph& graph = *skin_.graph;
    const Skeleton& skeleton = *skin_.figure.skeleton;
    shares_.assign(graph.size(), 0);
    bends_.assign(graph.size(), 0);
    for (Index node = 0; node < graph.size(); ++node) {
        if (const Influences* held = influences_of(skin_.figure, graph, node)) {
            shares_[node] = std::min(share_below(skeleton, *held, joint_), 1.0F);
        }
    }
    for (Index node = 0; node < graph.size(); ++node) {
        // Skin also bends between vertices that are each bound to one side alone.
        float bend = 4 * shares_[node] * (1 - shares_[node]);
        for (const Index other : graph.neighbours(node)) {
            bend = std::max(bend, std::abs(shares_[other] - shares_[node]));
        }
        bends_[node] = bend > 0.01F ? bend * bend : 0;
    }
}

/// Along the skin, from where it bends by more than `least_bend`; at most `reach`.
std::vector<float> JointFlesh::distances_from(float least_bend, float reach) const {
    const SkinGraph& graph = *skin_.graph;
    using Step = std::pair<float, Index>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    for (Index node = 0; node < graph.size(); ++node) {
        if (bends_[node] > least_bend) {
            open.emplace(0, node);
        }
    }
    std::vector<float> distances(graph.size(), reach);
    while (!open.empty()) {
        const auto [distance, node] = open.top();
        open.pop();
        if (distance < distances[node]) {
            distances[node] = distance;
            for (const Index other : graph.neighbours(node)) {
                open.emplace(distance + (skin_.places[other] - skin_.places[node]).norm(), other);
            }
        }
    }
    return distances;
}

/// The skin may move near the bend, where a driven joint twists it, and along the two bones that meet at the joint.
void JointFlesh::choose_nodes() {
    const SkinGraph& graph = *skin_.graph;
    const std::vector<Joint>& joints = skin_.figure.skeleton->joints;
    const std::vector<float> from_bend = distances_from(0, free_reach * radius_);
    const std::vector<float> from_middle = distances_from(std::ranges::max(bends_) / 4, swelling_reach * radius_);
    for (Index node = 0; node < graph.size(); ++node) {
        const Influences* held = influences_of(skin_.figure, graph, node);
        float on_bones = std::sqrt(bends_[node]);
        bool twisted = false;
        for (int i = 0; held != nullptr && i < max_influences && held->weights[i] > 0.01F; ++i) {
            const Joint& holder = joints[held->joints[i]];
            const int bone = holder.drive ? holder.parent : held->joints[i];
            on_bones += bone == joint_ || bone == joints[joint_].parent ? held->weights[i] : 0;
            twisted = twisted || (holder.drive && holder.drive->source == joint_);
        }
        const float softness = std::min(on_bones, 1.0F) * smoothstep(swelling_reach * radius_, 0, from_middle[node]);
        if (twisted || softness > 0.01F || from_bend[node] < free_reach * radius_) {
            nodes_.push_back(node);
            softness_.push_back(softness);
        }
    }
    free_count_ = static_cast<Index>(nodes_.size());
}

/// Each node turns about the middle of the ring of skin that has weights like its own (Le and Hodgins 2016).
/// Turning about the joint, as dual quaternions do, would make the outside of the bend bulge.
std::vector<Vec3> JointFlesh::turning_centres() const {
    constexpr int rings = 32;
    constexpr float spread = 0.15F;
    std::array<Vec4, rings + 1> sums;
    sums.fill(Vec4::Zero());
    for (const Index node : nodes_) {
        for (int ring = 0; bends_[node] > 0 && ring <= rings; ++ring) {
            const float apart = (shares_[node] - static_cast<float>(ring) / rings) / spread;
            sums.at(ring) += std::sqrt(bends_[node]) * skin_.areas[node] * (std::exp(-apart * apart) + 1e-6F) *
                             skin_.places[node].homogeneous();
        }
    }
    std::vector<Vec3> centres;
    for (const Index node : nodes_) {
        const int ring = std::min(static_cast<int>(shares_[node] * rings), rings - 1);
        const float along = shares_[node] * rings - static_cast<float>(ring);
        centres.emplace_back(((1 - along) * sums.at(ring) + along * sums.at(ring + 1)).hnormalized());
    }
    return centres;
}

void JointFlesh::prepare() {
    const SkinGraph& graph = *skin_.graph;
    choose_nodes();
    constexpr Index outside = std::numeric_limits<Index>::max();
    std::vector<Index> rows(graph.size(), outside);
    for (Index i = 0; i < free_count_; ++i) {
        rows[nodes_[i]] = i;
    }
    std::vector<Eigen::Triplet<double>> terms;
    for (Index i = 0; i < free_count_; ++i) {
        for (const Index other : graph.neighbours(nodes_[i])) {
            if (rows[other] == outside) {
                rows[other] = static_cast<Index>(nodes_.size());
                nodes_.push_back(other);
            }
            terms.emplace_back(i, i, -1);
            terms.emplace_back(rows[other], i, 1);
        }
    }
    centres_ = turning_centres();

    system_ = std::make_unique<System>();
    System& system = *system_;
    system.laplacian.resize(std::ssize(nodes_), free_count_);
    system.laplacian.setFromTriplets(terms.begin(), terms.end());
    system.areas.resize(std::ssize(nodes_));
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        system.areas(i) = std::max(skin_.areas[nodes_[i]], 1e-5F * radius_ * radius_);
    }
    system.stiffness = std::pow(smoothing_length * radius_, 4) * system.areas.cwiseInverse();
    Sparse normal = system.laplacian.transpose() * Sparse(system.stiffness.asDiagonal() * system.laplacian);
    for (Index i = 0; i < free_count_; ++i) {
        normal.coeffRef(i, i) += system.areas(i);
    }
    system.factors.compute(normal);
    if (system.factors.info() != Eigen::Success) {
        throw Error("the mesh around " + skin_.figure.skeleton->joints[joint_].name + " is too uneven to solve");
    }
}

std::vector<Vec3> JointFlesh::moves(const Pose& pose) const {
    const Figure& figure = skin_.figure;
    const SkinGraph& graph = *skin_.graph;
    const System& system = *system_;
    const std::vector<Affine> motions = joint_palette(figure, pose);
    std::vector<Quat> turns;
    for (std::size_t j = 0; j < motions.size(); ++j) {
        const int parent = figure.skeleton->joints[j].parent;
        const Quat turned = dual_joint(motions[j], Vec3::Zero()).real;
        const bool opposed = turned.dot(parent < 0 ? Quat::Identity() : turns[parent]) < 0;
        turns.push_back(opposed ? Quat(-turned.coeffs()) : turned);
    }

    const std::vector<Vec3> blended = posed_nodes(figure, graph, pose);
    Points goals = Points::Zero(free_count_, 3);
    Points curving = Points::Zero(std::ssize(nodes_), 3);
    std::vector<float> insides(nodes_.size(), 0);
    const Vec3 inwards = (turns[joint_].vec()).cross(limb_);
    for (Index i = 0; i < nodes_.size(); ++i) {
        const Index node = nodes_[i];
        const Influences* held = influences_of(figure, graph, node);
        const Mat3 turned = held != nullptr ? blended_turn(*held, turns).toRotationMatrix() : Mat3::Identity();
        const Mat3 linear = held != nullptr ? Mat3(blended_motion(*held, motions).linear()) : Mat3::Identity();
        Vec3 change = Vec3::Zero();
        for (const Index other : graph.neighbours(node)) {
            change += turned * (skin_.places[other] - skin_.places[node]) - (blended[other] - blended[node]);
        }
        curving.row(i) = system.stiffness(i) * change.cast<double>();
        insides[i] = skin_.normals[node].dot(inwards) / std::max(turns[joint_].vec().norm(), 1e-6F);
        if (i < free_count_) {
            goals.row(i) = system.areas(i) * ((turned - linear) * (skin_.places[node] - centres_[i])).cast<double>();
        }
    }
    const Points relaxed = system.factors.solve(Points(goals + system.laplacian.transpose() * curving));

    std::vector<Vec3> positions = blended;
    for (Index i = 0; i < free_count_; ++i) {
        positions[nodes_[i]] += relaxed.row(i).cast<float>();
    }
    restore_volume(insides, positions);

    // Moves too small to see would only cost memory. They fade out, so that they leave no step.
    for (Index node = 0; node < graph.size(); ++node) {
        positions[node] -= blended[node];
        positions[node] *= smoothstep(least_move * radius_, 2 * least_move * radius_, positions[node].norm());
    }
    return positions;
}

/// Moves the skin along its normals until each shell has its volume again. What the crease presses out goes mostly
/// into the muscles beside it, and what is too much is taken mostly from the outside of the bend, where skin is taut.
void JointFlesh::restore_volume(std::span<const float> insides, std::vector<Vec3>& positions) const {
    const System& system = *system_;
    const std::vector<Vec3> normals = node_areas(skin_.figure, *skin_.graph, positions);
    std::vector<double> volumes = skin_.shells.volumes(positions);
    Points pressure(free_count_, 3);
    for (Index i = 0; i < free_count_; ++i) {
        const Index shell = skin_.shells.shell_of(nodes_[i]);
        const float side = std::abs(volumes[shell]) < std::abs(skin_.volumes[shell]) ? insides[i] : -insides[i];
        pressure.row(i) = softness_[i] * (1 + 0.7F * side) * normals[nodes_[i]].cast<double>();
    }
    const Points swelling = system.factors.solve(pressure);

    const std::size_t count = skin_.volumes.size();
    std::vector<double> longest(count, 1e-30);
    for (Index i = 0; i < free_count_; ++i) {
        double& length = longest[skin_.shells.shell_of(nodes_[i])];
        length = std::max(length, swelling.row(i).norm());
    }
    const std::vector<Vec3> start = positions;
    const auto swell = [&](const std::vector<double>& heights) {
        for (Index i = 0; i < free_count_; ++i) {
            const Index shell = skin_.shells.shell_of(nodes_[i]);
            positions[nodes_[i]] =
                start[nodes_[i]] + Vec3((heights[shell] / longest[shell] * swelling.row(i)).cast<float>());
        }
        return skin_.shells.volumes(positions);
    };
    const double probe = 0.03 * radius_;
    std::vector<double> slopes = swell(std::vector(count, probe));
    std::vector<double> heights(count, 0);
    for (std::size_t shell = 0; shell < count; ++shell) {
        slopes[shell] = (slopes[shell] - volumes[shell]) / probe;
    }
    for (int step = 0; step < 3; ++step) {
        for (std::size_t shell = 0; shell < count; ++shell) {
            // A flat sheet holds nothing, and swelling it would give it nothing.
            if (slopes[shell] > 0.02 * radius_ * radius_) {
                heights[shell] =
                    std::clamp<double>(heights[shell] + (skin_.volumes[shell] - volumes[shell]) / slopes[shell],
                                       -most_swelling * radius_, most_swelling * radius_);
            }
        }
        volumes = swell(heights);
    }
}

}  // namespace toile
