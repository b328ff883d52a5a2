#include "fit/grading.h"

#include <map>

#include "fit/outline_rules.h"

namespace toile {
namespace {

/// The first side of a seam is `ratio` times the second, and `more`.
struct SeamRule {
    double ratio = 1;
    double more = 0;
};

SeamRule rule_of(const Pattern& pattern, const Seam& seam) {
    const double first = length_of(pattern, seam.first);
    const double second = length_of(pattern, seam.second);
    const bool gathered = seam.kind == SeamKind::gather || std::abs(first - second) > 0.1 * second + 0.002;
    return gathered && second > 0 ? SeamRule{first / second, 0} : SeamRule{1, first - second};
}

}  // namespace

double seam_miss(const Pattern& before, const Pattern& now, const Seam& seam) {
    const SeamRule rule = rule_of(before, seam);
    return length_of(now, seam.first) - rule.ratio * length_of(now, seam.second) - rule.more;
}

PatternGrading::PatternGrading(const Pattern& pattern, std::span<const DrawnTriangle> triangles,
                               std::span<const WantedGirth> girths)
    : graded_(pattern) {
    Index size = 0;
    warps_.reserve(pattern.pieces.size());
    for (const PatternPiece& piece : pattern.pieces) {
        size += warps_.emplace_back(drawn_box(piece), size).size();
    }
    WarpEnergy energy(size);
    add_stretches(energy, triangles);
    add_mirrorings(energy, pattern, triangles);
    for (std::size_t p = 0; p < warps_.size(); ++p) {
        warps_[p].add_stiffness(energy);
        add_outline_rules(energy, pattern.pieces[p], warps_[p]);
    }
    const SparseSystem system = energy.system();
    const Vector free = system.solve(energy.pulls());

    // Each round makes the least change to the free answer that meets the conditions, as they slope there.
    unknowns_ = free;
    for (int round = 0;; ++round) {
        for (std::size_t p = 0; p < warps_.size(); ++p) {
            graded_.pieces[p] = warped(pattern.pieces[p], warps_[p], unknowns_);
        }
        std::vector<Condition> conditions;
        conditions.reserve(girths.size() + pattern.seams.size());
        girth_misses_.clear();
        for (const WantedGirth& girth : girths) {
            girth_misses_.push_back(conditions.emplace_back(girth_condition(triangles, girth)).miss);
        }
        double worst = 0;
        for (const Seam& seam : pattern.seams) {
            worst = std::max(worst, std::abs(conditions.emplace_back(seam_condition(pattern, seam)).miss));
        }
        if (conditions.empty() || round == 8 || (round >= 2 && worst < 5e-5)) {
            break;
        }

        const auto count = std::ssize(conditions);
        Matrix gradients = Matrix::Zero(size, count);
        Matrix misses(count, 1);
        const Vector taken = unknowns_ - free;
        for (int c = 0; c < count; ++c) {
            conditions[c].gradient.collect();
            for (const auto& [unknown, rate] : conditions[c].gradient.terms) {
                gradients(unknown, c) = rate;
            }
            misses(c, 0) = conditions[c].miss - conditions[c].gradient.of(taken);
        }
        const Matrix answers = system.solve(gradients);
        Matrix couplings = product(gradients.transpose(), answers);
        for (int c = 0; c < count; ++c) {
            couplings(c, c) += conditions[c].give;
        }
        unknowns_ = free - product(answers, solve_positive(couplings, misses));
    }
}

/// Triangles are pooled in patches. A piece is free to shear as they ask, and reluctant to turn its grain.
void PatternGrading::add_stretches(WarpEnergy& energy, std::span<const DrawnTriangle> triangles) const {
    struct Patch {
        float area = 0;
        Vec2 middle = Vec2::Zero();
        Eigen::Matrix2f stretch = Eigen::Matrix2f::Zero();
    };
    std::map<std::pair<Index, int>, Patch> patches;
    for (const auto& [piece, corners, place, stretch] : triangles) {
        const Vec2 middle = (corners[0] + corners[1] + corners[2]) / 3;
        const auto area = static_cast<float>(std::abs(signed_area(corners))) + 1e-12F;
        Patch& patch = patches[{piece, warps_[piece].patch_of(middle)}];
        patch.area += area;
        patch.middle += area * middle;
        patch.stretch += area * stretch;
    }
    for (const auto& [key, patch] : patches) {
        const PieceWarp& warp = warps_[key.first];
        const Vec2 middle = patch.middle / patch.area;
        const Eigen::Matrix2f stretch = patch.stretch / patch.area;
        for (int axis = 0; axis < 2; ++axis) {
            WarpSum along;
            warp.add_slope(along, middle, Vec2::Unit(axis), axis);
            energy.add(std::move(along), patch.area, stretch(axis, axis) - 1);
        }
        for (const float sign : {1.0F, -1.0F}) {
            WarpSum skew;
            warp.add_slope(skew, middle, Vec2::UnitX(), 1);
            warp.add_slope(skew, middle, sign * Vec2::UnitY(), 0);
            energy.add(std::move(skew), (sign > 0 ? 0.15 : 0.02) * patch.area,
                       sign > 0 ? stretch(0, 1) + stretch(1, 0) : 0);
        }
    }
}

/// A file may draw the left and the right apart. Folds fall differently on the two, and must not make them differ.
void PatternGrading::add_mirrorings(WarpEnergy& energy, const Pattern& pattern,
                                    std::span<const DrawnTriangle> triangles) const {
    std::vector<Vec4> places(warps_.size(), Vec4::Zero());
    for (const DrawnTriangle& triangle : triangles) {
        places[triangle.piece] +=
            static_cast<float>(std::abs(signed_area(triangle.corners))) * triangle.place.homogeneous();
    }
    for (std::size_t a = 0; a < places.size(); ++a) {
        for (std::size_t b = a; b < places.size() && places[a].w() > 0; ++b) {
            const Vec3 apart = places[a].hnormalized().cwiseProduct(Vec3(-1, 1, 1)) - places[b].hnormalized();
            if (places[b].w() > 0 && apart.norm() < 0.05F && are_mirror_images(pattern.pieces[a], pattern.pieces[b])) {
                warps_[a].add_mirroring(energy, warps_[b]);
            }
        }
    }
}

PatternGrading::Condition PatternGrading::seam_condition(const Pattern& pattern, const Seam& seam) const {
    Condition condition{.miss = seam_miss(pattern, graded_, seam), .give = 1e-5};
    const auto add_run = [&](std::span<const EdgeSpan> run, double weight) {
        for (const EdgeSpan& span : run) {
            const Index p = piece_index(pattern, span.piece);
            add_length_gradient(condition.gradient, pattern.pieces[p], graded_.pieces[p], span.edge, warps_[p],
                                static_cast<float>(weight) * std::abs(span.to - span.from));
        }
    };
    add_run(seam.first, 1);
    add_run(seam.second, -rule_of(pattern, seam).ratio);
    return condition;
}

/// It gives a little, so that a girth which the edges' kinds rule out is missed, and does not bend the cloth from them.
PatternGrading::Condition PatternGrading::girth_condition(std::span<const DrawnTriangle> triangles,
                                                          const WantedGirth& girth) const {
    Condition condition{.miss = -girth.length, .give = 0.015};
    for (const GirthStep& step : girth.line.steps) {
        const DrawnTriangle& triangle = triangles[step.triangle];
        const Vec3 shares = step.to - step.from;
        Vec2 along = Vec2::Zero();
        for (int k = 0; k < 3; ++k) {
            along += shares[k] * moved(triangle.piece, triangle.corners[k]);
        }
        condition.miss += along.norm();
        for (int k = 0; k < 3; ++k) {
            warps_[triangle.piece].add_move(condition.gradient, triangle.corners[k], shares[k] * along.normalized());
        }
    }
    return condition;
}

}  // namespace toile
