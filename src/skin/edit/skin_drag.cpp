#include "toile/skin/skin_drag.h"

#include <cmath>
#include <numeric>

#include "deform/blend.h"
#include "shares.h"
#include "toile/core/linear.h"

namespace toile {
namespace {

/// One vertex, as a function of how its unlocked weight is split among a few joints.
class Handle {
public:
    Handle(const Figure& figure, std::span<const Deformation> deformed, SkinVertex at, const Locks& locks)
        : surface_(figure.surfaces[at.surface]),
          deformation_(deformed[at.surface]),
          vertex_(at.vertex),
          locks_(locks),
          before_((*surface_.weights)[vertex_]),
          point_(surface_.mesh.positions[vertex_] + vertex_offset(deformation_, vertex_)) {
        choose_joints(figure, at);
    }

    [[nodiscard]] const std::vector<int>& joints() const { return joints_; }
    [[nodiscard]] Eigen::Index size() const { return std::ssize(joints_); }

    [[nodiscard]] Vector first_split() const {
        Vector split(size());
        std::ranges::transform(joints_, split.begin(), [&](int joint) { return before_.weight_of(joint); });
        return split / split.sum();
    }

    [[nodiscard]] Influences weights(const Vector& split) const {
        Shares shares;
        for (Eigen::Index i = 0; i < size(); ++i) {
            shares.add(joints_[i], static_cast<float>(split[i]));
        }
        return shares.fitted_into(before_, locks_);
    }

    [[nodiscard]] Vec3 position(const Vector& split) const {
        const float mask = surface_.dual_mask.empty() ? 1 : surface_.dual_mask[vertex_];
        return blended_matrix(weights(split), mask, deformation_) * point_;
    }

private:
    void choose_joints(const Figure& figure, SkinVertex at) {
        int room = max_influences;
        const auto offer = [&](int joint) {
            if (joint >= 0 && room > 0 && !locks_[joint] && std::ranges::count(joints_, joint) == 0) {
                joints_.push_back(joint);
                --room;
            }
        };
        const auto offer_all = [&](const Influences& influences) {
            for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
                offer(influences.joints[i]);
            }
        };
        if (free_weight(before_, locks_) == 0) {
            return;
        }
        for (int i = 0; i < max_influences && before_.weights[i] > 0; ++i) {
            room -= locks_[before_.joints[i]] ? 1 : 0;
        }
        offer_all(before_);
        const auto graph = skin_graph(figure);
        for (const Index other : graph->neighbours(graph->nodes[at.surface][at.vertex])) {
            if (const SkinVertex& beside = graph->vertices[other]; figure.surfaces[beside.surface].weights) {
                offer_all((*figure.surfaces[beside.surface].weights)[beside.vertex]);
            }
        }
        offer(nearest_link(figure));
    }

    /// The joint across the nearer end of the heaviest joint's bone, so that even a rigid vertex can be moved.
    [[nodiscard]] int nearest_link(const Figure& figure) const {
        const std::vector<Joint>& all = figure.skeleton->joints;
        const int own = all[before_.joints[0]].drive ? all[before_.joints[0]].parent : before_.joints[0];
        if (own < 0) {
            return -1;
        }
        const std::vector<Affine> frames = joint_frames(*figure.skeleton, figure.bind_pose);
        const auto distance = [&](int joint) { return (frames[joint].translation() - point_).norm(); };
        int link = all[own].parent;
        float least = link < 0 ? std::numeric_limits<float>::infinity() : distance(own);
        for (int j = own + 1; j < std::ssize(all); ++j) {
            if (all[j].parent == own && !all[j].drive && distance(j) < least) {
                link = j;
                least = distance(j);
            }
        }
        return link;
    }

    const Surface& surface_;
    const Deformation& deformation_;
    Index vertex_;
    const Locks& locks_;
    Influences before_;
    Vec3 point_;
    std::vector<int> joints_;
};

/// The least of xᵀ H x / 2 - gᵀ x over the simplex, by active sets, from a point `x` of it.
Vector least_on_simplex(const Matrix& h, const Vector& g, Vector x) {
    std::vector<Eigen::Index> free(x.size());
    std::iota(free.begin(), free.end(), 0);
    for (int step = 0; step < 100; ++step) {
        Matrix sides = Matrix::Ones(std::ssize(free), 2);
        sides.col(0) = g(free);
        const Matrix solved = solve_positive(h(free, free), sides);
        const double multiplier = (1 - solved.col(0).sum()) / solved.col(1).sum();
        const Vector move = solved.col(0) + multiplier * solved.col(1) - x(free);
        double length = 1;
        Eigen::Index blocking = -1;
        for (Eigen::Index i = 0; i < move.size(); ++i) {
            if (x[free[i]] + length * move[i] < 0) {
                length = -x[free[i]] / move[i];
                blocking = i;
            }
        }
        x(free) += length * move;
        if (blocking >= 0) {
            x[free[blocking]] = 0;
            free.erase(free.begin() + blocking);
            continue;
        }
        Vector slope = (product(h, x).col(0) - g).array() - multiplier;
        slope(free).setZero();
        Eigen::Index steepest = 0;
        if (slope.minCoeff(&steepest) > -1e-12) {
            break;
        }
        free.push_back(steepest);
    }
    return x.cwiseMax(0);
}

/// Gauss-Newton steps; under linear blending the first is exact.
Vector split_towards(const Handle& handle, const Vec3& target) {
    constexpr double probe = 0.05;
    constexpr double reluctance = 1e-6;
    const Vector first = handle.first_split();
    const auto miss = [&](const Vector& split) { return (handle.position(split) - target).norm(); };
    Vector split = first;
    for (int step = 0; step < 12; ++step) {
        const Vec3 here = handle.position(split);
        Matrix spokes(3, handle.size());
        for (Eigen::Index i = 0; i < handle.size(); ++i) {
            const Vector nudged = (1 - probe) * split + probe * Vector::Unit(handle.size(), i);
            spokes.col(i) = (handle.position(nudged) - here).cast<double>() / probe;
        }
        const double size = spokes.cwiseAbs().maxCoeff();
        if (!(size > 1e-4 * here.norm())) {
            break;
        }
        spokes /= size;
        const Matrix goal = (target - here).cast<double>() / size + product(spokes, split);
        const Matrix h =
            product(spokes.transpose(), spokes) + reluctance * Matrix::Identity(handle.size(), handle.size());
        Vector next = least_on_simplex(h, product(spokes.transpose(), goal).col(0) + reluctance * first, split);
        for (int halving = 0; halving < 6 && miss(next) >= miss(split); ++halving) {
            next = (next + split) / 2;
        }
        if (miss(next) >= miss(split)) {
            break;
        }
        split = next;
    }
    return split;
}

/// Seen along the line through two corners, all the others lie to one side of it.
bool is_hull_edge(std::span<const Vec3> corners, const Vec3& from, const Vec3& to, float tolerance) {
    const Vec3 along = (to - from).normalized();
    const Vec3 across = along.unitOrthogonal();
    std::vector<float> angles;
    for (const Vec3& corner : corners) {
        if (const Vec2 seen(across.dot(corner - from), along.cross(across).dot(corner - from));
            seen.norm() > tolerance) {
            angles.push_back(std::atan2(seen.y(), seen.x()));
        }
    }
    if (angles.empty()) {
        return true;
    }
    std::ranges::sort(angles);
    angles.push_back(angles.front() + 2 * pi);
    return std::ranges::adjacent_find(angles, [](float a, float b) { return b - a > pi + 0.01F; }) != angles.end();
}

}  // namespace

Reach reach_of(const Figure& figure, std::span<const Deformation> deformed, SkinVertex at, const Locks& locks) {
    if (!figure.surfaces[at.surface].weights) {
        return {};
    }
    const Handle handle(figure, deformed, at, locks);
    const auto alone = [&](Eigen::Index i) -> Vector { return Vector::Unit(handle.size(), i); };
    Reach reach{.joints = handle.joints()};
    for (Eigen::Index i = 0; i < handle.size(); ++i) {
        reach.corners.push_back(handle.position(alone(i)));
    }
    const float tolerance = 1e-5F * bounds(skin_graph(figure)->places).diagonal().norm();
    const int pieces = deformed[at.surface].duals ? 12 : 1;
    for (Eigen::Index i = 0; i < handle.size(); ++i) {
        for (Eigen::Index k = 0; k < i; ++k) {
            if ((reach.corners[i] - reach.corners[k]).norm() > tolerance &&
                is_hull_edge(reach.corners, reach.corners[i], reach.corners[k], tolerance)) {
                auto& edge = reach.edges.emplace_back();
                for (int piece = 0; piece <= pieces; ++piece) {
                    edge.push_back(handle.position((piece * alone(i) + (pieces - piece) * alone(k)) / pieces));
                }
            }
        }
    }
    return reach;
}

Vec3 drag_skin(Figure& figure, std::span<const Deformation> deformed, SkinVertex at, const Vec3& target,
               std::span<const float> cover, const Locks& locks) {
    const Figure earlier = figure;
    const Handle handle(earlier, deformed, at, locks);
    if (handle.size() == 0) {
        return handle.position({});
    }
    const Vector split = split_towards(handle, target);
    if (split == handle.first_split()) {
        return handle.position(split);
    }
    const Influences& had = (*earlier.surfaces[at.surface].weights)[at.vertex];
    const Influences solved = handle.weights(split);
    const auto graph = skin_graph(figure);
    change_weights(figure, *graph, [&](Index node, const Influences& before) {
        if (node == graph->nodes[at.surface][at.vertex] && before == had) {
            return solved;
        }
        if (cover.empty() || cover[node] == 0) {
            return before;
        }
        Shares shares;
        shares.add(before, 1);
        shares.add(solved, cover[node]);
        shares.add(had, -cover[node]);
        return shares.fitted_into(before, locks);
    });
    return handle.position(split);
}

}  // namespace toile
