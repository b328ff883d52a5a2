#pragma once

#include <memory>
#include <span>
#include <vector>

#include "learn/welded_skin.h"
#include "toile/skin/learning.h"

namespace toile {

/// Weights and rest positions on their way to meeting some examples. The skin and the examples must outlive it.
class SkinFit {
public:
    struct Node {
        Influences influences;
        Vec3 rest;
        float error = 0;  ///< the sum of its squared distances from the examples
    };

    /// It starts from the figure's weights.
    SkinFit(const Figure& figure, const WeldedSkin& skin, std::span<const Example> examples,
            const LearnSettings& settings);

    /// Takes up the examples' poses again. `figure` may have joints appended, which count once they are admitted.
    void pose(const Figure& figure);
    void admit(int joint) { admitted_.push_back(joint); }

    /// Fits each node once more; all of them if none is named.
    void refit(const Progress& progress, std::span<const Index> which = {});

    /// How much of its error a node would lose with one more joint, beyond what any joint would take by chance.
    [[nodiscard]] float gain(Index node, int joint) const;

    /// The sum of a node's weights on a joint and on the driven leaves that hang from it.
    [[nodiscard]] float hold(Index node, int joint) const;

    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

    /// The figure with these weights and rest positions; `heirs` gives its number for each joint, if that differs.
    [[nodiscard]] Figure applied_to(Figure figure, std::span<const int> heirs = {}) const;

private:
    using Motion = Eigen::Matrix<float, 3, 4>;
    class Solver;

    [[nodiscard]] std::span<const Motion> motions(Index node, int joint) const;
    [[nodiscard]] std::vector<Motion> blended(Index node, const Influences& influences) const;
    [[nodiscard]] Vec3 miss(Index node, const Motion& motion, const Vec3& rest, std::size_t example) const;
    [[nodiscard]] std::vector<int> most_rigid(Index node) const;
    [[nodiscard]] std::vector<int> most_promising(Index node) const;
    [[nodiscard]] std::vector<int> candidates(Index node) const;

    const WeldedSkin& skin_;
    std::span<const Example> examples_;
    LearnSettings settings_;
    float size_;
    int own_joints_;
    std::shared_ptr<const Skeleton> skeleton_;
    std::vector<Vec3> centres_;  ///< of the figure's own joints, in the bind pose
    std::vector<int> admitted_;
    std::vector<Node> first_;  ///< as the figure had them
    std::vector<Node> nodes_;
    std::vector<std::vector<int>> rigid_;        ///< for each node, the joints that it follows best; the best first
    std::vector<Vec3> targets_;                  ///< by node, then example
    std::vector<Vec3> morphed_;                  ///< the same, for what morph targets add; empty if they add nothing
    std::vector<std::vector<Motion>> palettes_;  ///< by surface, then joint, then example
};

}  // namespace toile
