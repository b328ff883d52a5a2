#include "learn/skin_fit.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "learn/simplex.h"

namespace toile {
namespace {

/// Frames of one clip repeat one another's errors: any number of examples is trusted no more than this many.
constexpr double independent_examples = 12;
// As shares of the figure's size: the rounding of coordinates, and how far a rest position is expected to move.
constexpr double finest_detail = 2e-6;
constexpr double rest_spread = 5e-4;

void add_joints_of(const Influences& influences, std::vector<int>& joints) {
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        if (std::ranges::count(joints, influences.joints[i]) == 0) {
            joints.push_back(influences.joints[i]);
        }
    }
}

/// Of the joints up to `joints`, the `count` that score least; the least first.
std::vector<int> least_joints(int joints, int count, const auto& score) {
    std::vector<std::pair<float, int>> scores(joints);
    for (int j = 0; j < joints; ++j) {
        scores[j] = {score(j), j};
    }
    std::vector<int> least(std::min(joints, count));
    std::ranges::partial_sort(scores, scores.begin() + std::ssize(least));
    for (std::size_t i = 0; i < least.size(); ++i) {
        least[i] = scores[i].second;
    }
    return least;
}

/// The bones between two joints. A driven leaf counts as the joint that it hangs from.
int steps_between(const Skeleton& skeleton, int a, int b) {
    const auto bone = [&](int j) { return skeleton.joints[j].drive ? skeleton.joints[j].parent : j; };
    int steps = 0;
    for (a = bone(a), b = bone(b); a != b; ++steps) {
        int& later = a > b ? a : b;
        later = skeleton.joints[later].parent;
    }
    return steps;
}

}  // namespace

/// One node's least squares over a few joints.
///
/// It is the likeliest skin under a prior: weights lie near the figure's own, changed as the neighbours' were; a new
/// joint is the less likely the further it is along the skeleton; the rest position hardly moves. The error that no
/// weights can remove is the noise that the prior is weighed against, so that exact examples are met exactly.
class SkinFit::Solver {
public:
    Solver(const SkinFit& fit, Index node, std::vector<int> joints)
        : fit_(fit),
          node_(node),
          joints_(std::move(joints)),
          count_(static_cast<int>(joints_.size())),
          examples_(static_cast<int>(fit.examples_.size())) {
        linearise();
        expect();
    }

    [[nodiscard]] Node solved() const {
        const double finest = std::pow(finest_detail * fit_.size_, 2);
        Vector weights = Vector::Zero(count_);
        for (int k = 0; k < count_; ++k) {
            weights[k] = fit_.nodes_[node_].influences.weight_of(joints_[k]);
        }
        weights = best_weights(finest, weights / weights.sum(), count_);
        const double unexplained = weights.dot(with_rest_solved(finest).lazyProduct(weights));
        const auto unknowns = static_cast<double>((weights.array() > 0).count() + (fit_.settings_.move_rest ? 2 : -1));
        const double noise = finest + std::max(unexplained, 0.0) / std::max(3 * examples_ - unknowns, 1.0) *
                                          std::max(examples_ / independent_examples, 1.0);
        weights = best_weights(noise, weights, fit_.settings_.limit);

        std::vector<std::pair<int, float>> shares;
        shares.reserve(joints_.size());
        for (int k = 0; k < count_; ++k) {
            shares.emplace_back(joints_[k], static_cast<float>(weights[k]));
        }
        return with_best_rest(make_influences(shares), noise);
    }

private:
    /// As the weights sum to 1, the node's misses are the weighted sum of each joint's, plus what a move at rest adds.
    void linearise() {
        const Node& now = fit_.nodes_[node_];
        const Vec3 moved = now.rest - fit_.first_[node_].rest;
        const std::vector<Motion> blend = fit_.blended(node_, now.influences);
        Matrix columns(3 * examples_, count_ + 3);
        for (int k = 0; k < count_; ++k) {
            const auto motions = fit_.motions(node_, joints_[k]);
            for (int e = 0; e < examples_; ++e) {
                const Vec3 off = fit_.miss(node_, motions[e], now.rest, e) - blend[e].leftCols<3>() * moved;
                columns.block<3, 1>(3 * e, k) = off.cast<double>();
            }
        }
        for (int e = 0; e < examples_; ++e) {
            columns.block<3, 3>(3 * e, count_) = blend[e].leftCols<3>().cast<double>();
        }
        products_.resize(count_ + 3, count_ + 3);
        for (int a = 0; a < count_ + 3; ++a) {
            for (int b = 0; b <= a; ++b) {
                products_(a, b) = products_(b, a) = columns.col(a).dot(columns.col(b));
            }
        }
    }

    void expect() {
        const Influences& first = fit_.first_[node_].influences;
        const std::vector<Index>& neighbours = fit_.skin_.neighbours[node_];
        expected_.resize(count_);
        stiffness_.resize(count_);
        toll_ = far_toll_ = Vector::Zero(count_);
        for (int k = 0; k < count_; ++k) {
            const int joint = joints_[k];
            double weight = first.weight_of(joint);
            for (const Index other : neighbours) {
                weight +=
                    (fit_.nodes_[other].influences.weight_of(joint) - fit_.first_[other].influences.weight_of(joint)) /
                    static_cast<double>(neighbours.size());
            }
            int steps = steps_between(*fit_.skeleton_, joint, fit_.rigid_[node_].front());
            for (int i = 0; i < max_influences && first.weights[i] > 0.05F; ++i) {
                steps = std::min(steps, steps_between(*fit_.skeleton_, joint, first.joints[i]));
            }
            expected_[k] = std::max(weight, 0.0);
            // An added joint is there to take over from its neighbours.
            const bool added = joint >= fit_.own_joints_;
            const double doubt = added ? 0.5 : 0.05 * std::pow(0.3, std::min(steps, 3));
            stiffness_[k] = 1 / (0.1 * expected_[k] + doubt);
            // A cost in proportion to the weight keeps out a new joint that has little to give. Among the many far
            // ones, some will always fit the noise: theirs grows with how far they would move the node.
            if (first.weight_of(joint) == 0 && !added) {
                toll_[k] = std::sqrt(stiffness_[k]);
                const double apart = (fit_.centres_[joint] - fit_.skin_.positions[node_]).norm() / fit_.size_;
                far_toll_[k] = std::clamp(steps - 1, 0, 3) * (0.2 + 4 * apart) * std::sqrt(products_(k, k));
            }
        }
    }

    /// The inverse of the normal matrix of a move at rest, given its part from the examples.
    [[nodiscard]] Eigen::Matrix3d rest_compliance(const Eigen::Matrix3d& normal, double noise) const {
        const double unit = normal.trace() / (3 * examples_);  // a surface may be stored at another scale
        if (!fit_.settings_.move_rest || !(unit > 0)) {
            return Eigen::Matrix3d::Zero();
        }
        const double stiffness = unit * noise / std::pow(rest_spread * fit_.size_, 2);
        return (normal + stiffness * Eigen::Matrix3d::Identity()).inverse();
    }

    /// The squared error as a form in the weights, with the rest position following them. Plain alternation would
    /// crawl, as either can make up for much of the other.
    [[nodiscard]] Matrix with_rest_solved(double noise) const {
        const Eigen::Matrix3d compliance = rest_compliance(products_.bottomRightCorner<3, 3>(), noise);
        Matrix square(count_, count_);
        for (int a = 0; a < count_; ++a) {
            const Eigen::Vector3d move = compliance * products_.block<3, 1>(count_, a);
            for (int b = 0; b <= a; ++b) {
                square(a, b) = square(b, a) = products_(a, b) - move.dot(products_.block<3, 1>(count_, b));
            }
        }
        return square;
    }

    [[nodiscard]] Vector best_weights(double noise, Vector start, int limit) const {
        Matrix square = with_rest_solved(noise);
        square.diagonal() += noise * stiffness_ + 1e-11 * products_.diagonal().head(count_);
        const Vector linear = noise * (stiffness_.cwiseProduct(expected_) - toll_) - std::sqrt(noise) * far_toll_;
        return least_on_simplex(square, linear, std::move(start), limit);
    }

    [[nodiscard]] Node with_best_rest(const Influences& influences, double noise) const {
        const std::vector<Motion> blend = fit_.blended(node_, influences);
        Node node{influences, fit_.first_[node_].rest};
        Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
        Eigen::Vector3d slope = Eigen::Vector3d::Zero();
        for (int e = 0; e < examples_; ++e) {
            const Eigen::Matrix3d linear = blend[e].leftCols<3>().cast<double>();
            normal += linear.transpose() * linear;
            slope += linear.transpose() * fit_.miss(node_, blend[e], node.rest, e).cast<double>();
        }
        node.rest -= (rest_compliance(normal, noise) * slope).cast<float>();
        for (int e = 0; e < examples_; ++e) {
            node.error += fit_.miss(node_, blend[e], node.rest, e).squaredNorm();
        }
        return node;
    }

    const SkinFit& fit_;
    Index node_;
    std::vector<int> joints_;
    int count_;
    int examples_;
    Matrix products_;  ///< of each joint's misses, and then of the three moves at rest, with one another
    Vector expected_;
    Vector stiffness_;
    Vector toll_;
    Vector far_toll_;
};

SkinFit::SkinFit(const Figure& figure, const WeldedSkin& skin, std::span<const Example> examples,
                 const LearnSettings& settings)
    : skin_(skin),
      examples_(examples),
      settings_(settings),
      size_(figure_size(figure)),
      own_joints_(static_cast<int>(figure.skeleton->joints.size())),
      rigid_(skin.size()) {
    targets_.reserve(skin.size() * examples.size());
    for (Index n = 0; n < skin.size(); ++n) {
        const auto [s, v] = skin.sources[n];
        first_.push_back({skin.influences(figure, n), figure.surfaces[s].mesh.positions[v]});
        for (const Example& example : examples) {
            targets_.push_back(example.vertices[s][v]);
        }
    }
    nodes_ = first_;
    for (const Affine& frame : joint_frames(*figure.skeleton, figure.bind_pose)) {
        centres_.emplace_back(frame.translation());
    }
    Figure plain = figure;
    plain.method = SkinMethod::lbs;
    for (std::size_t e = 0; e < examples.size(); ++e) {
        if (!examples[e].morphs.empty()) {
            const std::vector<Deformation> moved = deformations(plain, examples[e].pose, examples[e].morphs);
            morphed_.resize(targets_.size(), Vec3::Zero());
            for (Index n = 0; n < skin.size(); ++n) {
                const auto [s, v] = skin.sources[n];
                morphed_[n * examples.size() + e] = vertex_offset(moved[s], v);
            }
        }
    }
    pose(figure);
}

void SkinFit::pose(const Figure& figure) {
    skeleton_ = figure.skeleton;
    std::vector<std::vector<Affine>> frames;
    for (const Example& example : examples_) {
        frames.push_back(joint_frames(*skeleton_, with_added_joints(*skeleton_, example.pose)));
    }
    palettes_.assign(figure.surfaces.size(), {});
    for (std::size_t s = 0; s < palettes_.size(); ++s) {
        const auto binding = skin_.node_of[s].empty() ? std::vector<Affine>() : binding_of(figure, figure.surfaces[s]);
        for (std::size_t j = 0; j < binding.size(); ++j) {
            for (const std::vector<Affine>& posed : frames) {
                palettes_[s].emplace_back((posed[j] * binding[j]).affine());
            }
        }
    }
}

std::span<const SkinFit::Motion> SkinFit::motions(Index node, int joint) const {
    return std::span(palettes_[skin_.sources[node].surface]).subspan(joint * examples_.size(), examples_.size());
}

Vec3 SkinFit::miss(Index node, const Motion& motion, const Vec3& rest, std::size_t example) const {
    const std::size_t at = node * examples_.size() + example;
    return motion.leftCols<3>() * (morphed_.empty() ? rest : rest + morphed_[at]) + motion.col(3) - targets_[at];
}

std::vector<SkinFit::Motion> SkinFit::blended(Index node, const Influences& influences) const {
    std::vector<Motion> blend(examples_.size(), Motion::Zero());
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        const auto posed = motions(node, influences.joints[i]);
        for (std::size_t e = 0; e < blend.size(); ++e) {
            blend[e] += influences.weights[i] * posed[e];
        }
    }
    return blend;
}

// A joint is rigid to a node if the node hardly moves in that joint's frame.
std::vector<int> SkinFit::most_rigid(Index node) const {
    return least_joints(own_joints_, 8, [&](int joint) {
        const auto posed = motions(node, joint);
        float strays = 1e-3F * size_;
        for (std::size_t e = 0; e < posed.size(); e += 1 + posed.size() / 64) {
            strays += miss(node, posed[e], first_[node].rest, e).norm();
        }
        // Of joints that move alike, the one nearest to the node's own comes first.
        return strays * (1 + 0.02F * steps_between(*skeleton_, joint, first_[node].influences.joints[0]));
    });
}

std::vector<int> SkinFit::most_promising(Index node) const {
    const Node& now = nodes_[node];
    const std::vector<Motion> blend = blended(node, now.influences);
    std::vector<Vec3> misses(blend.size());
    for (std::size_t e = 0; e < blend.size(); ++e) {
        misses[e] = miss(node, blend[e], now.rest, e);
    }
    return least_joints(own_joints_, 4, [&](int joint) {
        const auto posed = motions(node, joint);
        float along = 0;
        float length = 1e-10F * size_ * size_;
        for (std::size_t e = 0; e < posed.size(); ++e) {
            const Vec3 pull = miss(node, posed[e], now.rest, e) - misses[e];
            along += pull.dot(misses[e]);
            length += pull.squaredNorm();
        }
        return along / std::sqrt(length);
    });
}

// A joint with a light hold, as an arm has on the ribs, is not among the most rigid: the error that is left shows it.
std::vector<int> SkinFit::candidates(Index node) const {
    std::vector<int> joints = rigid_[node];
    add_joints_of(first_[node].influences, joints);
    add_joints_of(nodes_[node].influences, joints);
    for (const Index other : skin_.neighbours[node]) {
        add_joints_of(nodes_[other].influences, joints);
    }
    if (nodes_[node].error > std::pow(finest_detail * size_, 2) * std::ssize(examples_)) {
        std::ranges::copy(most_promising(node), std::back_inserter(joints));
    }
    for (const int joint : admitted_) {
        if (const Joint& added = skeleton_->joints[joint];
            hold(node, added.parent) + hold(node, added.drive->source) > 0) {
            joints.push_back(joint);
        }
    }
    std::ranges::sort(joints);
    joints.erase(std::ranges::unique(joints).begin(), joints.end());
    return joints;
}

void SkinFit::refit(const Progress& progress, std::span<const Index> which) {
    std::vector<Node> next = nodes_;
    tbb::parallel_for(std::size_t{0}, which.empty() ? nodes_.size() : which.size(), [&](std::size_t i) {
        progress.check();
        const Index node = which.empty() ? static_cast<Index>(i) : which[i];
        if (rigid_[node].empty()) {
            rigid_[node] = most_rigid(node);
        }
        next[node] = Solver(*this, node, candidates(node)).solved();
    });
    nodes_ = std::move(next);
}

float SkinFit::gain(Index node, int joint) const {
    const Joint& added = skeleton_->joints[joint];
    std::vector<int> joints{joint, added.parent};
    if (added.drive->source != added.parent) {
        joints.push_back(added.drive->source);
    }
    add_joints_of(nodes_[node].influences, joints);
    const Node trial = Solver(*this, node, std::move(joints)).solved();
    const auto trusted = static_cast<float>(std::min(static_cast<double>(examples_.size()), independent_examples));
    const float by_chance = 2 * trial.error / (3 * trusted - 4);  // Akaike's penalty for one more unknown
    return trial.influences.weight_of(joint) > 0 ? nodes_[node].error - trial.error - by_chance : 0;
}

float SkinFit::hold(Index node, int joint) const {
    const Influences& influences = nodes_[node].influences;
    float sum = 0;
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        const Joint& holder = skeleton_->joints[influences.joints[i]];
        sum += influences.joints[i] == joint || (holder.drive && holder.parent == joint) ? influences.weights[i] : 0;
    }
    return sum;
}

Figure SkinFit::applied_to(Figure figure, std::span<const int> heirs) const {
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        if (skin_.node_of[s].empty()) {
            continue;
        }
        Surface& surface = figure.surfaces[s];
        Weights weights = *surface.weights;
        std::vector<Vec3> positions = surface.mesh.positions.to_vector();
        std::vector<Vec3> moves(positions.size(), Vec3::Zero());
        for (std::size_t v = 0; v < weights.size(); ++v) {
            if (const Index n = skin_.node_of[s][v]; n != WeldedSkin::no_node) {
                weights[v] = heirs.empty() ? nodes_[n].influences : renumbered(nodes_[n].influences, heirs);
                moves[v] = nodes_[n].rest - positions[v];
                positions[v] = nodes_[n].rest;
            }
        }
        if (settings_.move_rest && !surface.normals.empty()) {
            std::vector<Vec3> normals = surface.normals.to_vector();
            const Morph moved = make_morph({}, surface.mesh, moves);
            for (std::size_t i = 0; i < moved.vertices.size(); ++i) {
                normals[moved.vertices[i]] = (normals[moved.vertices[i]] + moved.normal_offsets[i]).normalized();
            }
            surface.normals.assign(normals);
        }
        surface.weights = std::make_shared<const Weights>(std::move(weights));
        if (settings_.move_rest) {
            surface.mesh.positions.assign(positions);
        }
    }
    return figure;
}

}  // namespace toile
