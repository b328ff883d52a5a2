#include "toile/motion/matching.h"

#include <limits>

#include "toile/core/weak_cache.h"

namespace toile {
namespace {

/// A speed counts as much as the distance that it covers in this many seconds.
constexpr double lead = 0.1;

/// A pose's shape, and then how that and the figure's place change up to a later time.
Eigen::VectorXf state_of(const Carriage& carriage, const PoseAt& motion, double time, double later) {
    const Pose now = motion(time);
    const Pose next = motion(later);
    const Eigen::VectorXf shape = carriage.shape_of(now);
    const auto scale = static_cast<float>(lead / (later - time));
    const Vec3 travel = (carriage.place_of(now).inverse() * carriage.place_of(next)).at / carriage.size();
    Eigen::VectorXf state(2 * shape.size() + 3);
    state << shape, scale * (carriage.shape_of(next) - shape), 3 * scale * travel;
    return state;
}

float liveliness(const Eigen::VectorXf& state) {
    return state.tail((state.size() + 3) / 2).norm();
}

}  // namespace

double lead_in_of(const std::shared_ptr<const Clip>& clip) {
    static WeakCache<Clip, double> known;
    return known.get(clip, [&] {
        if (clip->frame_count < 4 || clip->skeleton->joints.empty()) {
            return 0.0;
        }
        const auto carriage = Carriage::of(clip->skeleton);
        const auto jump = [&](int frame) {
            return (carriage->shape_of(pose_at_frame(*clip, frame + 1)) -
                    carriage->shape_of(pose_at_frame(*clip, frame)))
                .cwiseAbs()
                .maxCoeff();
        };
        return jump(0) > 0.1F + 3 * std::max(jump(1), jump(2)) ? clip->frame_time : 0.0;
    });
}

std::pair<double, double> best_cycle(const Carriage& carriage, const PoseAt& motion, double from, double to) {
    constexpr double step = 1.0 / 30;
    constexpr int shortest = 15;
    const int count = static_cast<int>(std::min(to - from, 20.0) / step + 1e-6) + 1;
    if (count <= shortest + 1) {
        return {from, to};
    }
    const auto state_at = [&](double time) {
        return state_of(carriage, motion, time, time + step <= to + 1e-6 ? time + step : time - step);
    };
    std::vector<Eigen::VectorXf> states;
    float mean_life = 0;
    for (int f = 0; f < count; ++f) {
        mean_life += liveliness(states.emplace_back(state_at(from + f * step))) / static_cast<float>(count);
    }
    std::pair best(from, to);
    float least = std::numeric_limits<float>::infinity();
    for (int first = 0; first < count; ++first) {
        const float life = liveliness(states[first]);
        for (int last = first + shortest; last < count && life >= 0.8F * mean_life; ++last) {
            // A longer cycle repeats less often, which is worth a little at its seam.
            const float cost = ((states[first] - states[last]).norm() + 0.1F * mean_life + 1e-4F) /
                               std::pow(static_cast<float>(last - first), 0.25F);
            if (cost < least) {
                least = cost;
                best = {from + first * step, from + last * step};
            }
        }
    }
    const Eigen::VectorXf start = state_at(best.first);
    const double rough = best.second;
    least = std::numeric_limits<float>::infinity();
    for (int fine = -8; fine <= 8; ++fine) {
        const double time = std::min(rough + fine * step / 8, to);
        if (const float cost = (state_at(time) - start).norm(); cost < least) {
            least = cost;
            best.second = time;
        }
    }
    return best;
}

double start_in_step(const Carriage& carriage, const PoseAt& last, double end, const PoseAt& next, double wanted,
                     std::pair<double, double> range) {
    constexpr double step = 1.0 / 60;
    const int count = static_cast<int>(std::min(end - range.first, 20.0) / step);
    std::vector<Eigen::VectorXf> ending;
    std::vector<Eigen::VectorXf> starting;
    for (int f = 0; f < count; ++f) {
        ending.push_back(state_of(carriage, last, range.first + f * step, range.first + (f + 1) * step));
        starting.push_back(state_of(carriage, next, f * step, (f + 1) * step));
    }
    double best = wanted;
    double least = std::numeric_limits<double>::infinity();
    for (int first = 0; first < count && range.first + first * step <= range.second; ++first) {
        const double start = range.first + first * step;
        double cost = 0.1 * std::abs(start - wanted);
        for (int f = first; f < count; ++f) {
            cost += static_cast<double>((ending[f] - starting[f - first]).norm()) / (count - first);
        }
        if (cost < least) {
            least = cost;
            best = start;
        }
    }
    return best;
}

}  // namespace toile
