#include "walk/footsteps.h"

#include <fmt/format.h>

#include "series.h"
#include "toile/core/error.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::motion {
namespace {

/// Of the body, in one step on the spot.
constexpr float greatest_turn = radians(47);
/// The share by which the step off a sore leg is cut short.
constexpr float hobble = 0.2F;

/// Bearings, and how many steps it takes to get to each. Steps shorten only once a curve is tight.
class Course {
public:
    Course(std::vector<Bearing> bearings, float step) : bearings_(std::move(bearings)), steps_{0} {
        for (std::size_t k = 1; k < bearings_.size(); ++k) {
            const Bearing change = bearings_[k] - bearings_[k - 1];
            const double going = place_of(change).norm() / step;
            const double turning = change.y() / greatest_turn;
            steps_.push_back(steps_.back() + std::sqrt(std::hypot(going * going, turning * turning)));
        }
    }

    [[nodiscard]] double steps() const { return steps_.back(); }

    [[nodiscard]] Bearing at(double steps) const {
        const auto next = static_cast<std::size_t>(std::ranges::upper_bound(steps_, steps) - steps_.begin());
        if (next == 0 || next == steps_.size()) {
            return next == 0 ? bearings_.front() : bearings_.back();
        }
        const auto share = static_cast<float>((steps - steps_[next - 1]) / (steps_[next] - steps_[next - 1]));
        return bearings_[next - 1] + (bearings_[next] - bearings_[next - 1]) * share;
    }

private:
    std::vector<Bearing> bearings_;
    std::vector<double> steps_;
};

/// Faces along the line, and turns on the spot at its corners.
std::vector<Bearing> bearings_along(const RoutePiece& piece, float heading) {
    const std::vector<Vec2>& line = piece.line;
    std::vector<Bearing> bearings{{line[0].x(), heading, line[0].y()}};
    const auto turn_to = [&](float angle) { return std::remainder(angle - bearings.back().y(), 2 * pi); };
    for (std::size_t k = 1; k < line.size(); ++k) {
        const Vec2 along = line[k] - line[k - 1];
        const float change = turn_to(std::atan2(along.x(), along.y()));
        const float angle = bearings.back().y() + change;
        if (std::abs(change) > radians(10)) {
            bearings.emplace_back(line[k - 1].x(), angle, line[k - 1].y());
        }
        bearings.emplace_back(line[k].x(), angle, line[k].y());
    }
    if (piece.stop.facing) {
        bearings.emplace_back(line.back().x(), bearings.back().y() + turn_to(*piece.stop.facing), line.back().y());
    }
    return bearings;
}

/// People start to turn before they stop going, and to go before they have turned. The ends stay as they are.
Course eased(const Course& course, float step) {
    constexpr int per_step = 8;
    constexpr int radius = 9;
    std::vector<Bearing> even;
    for (int k = -radius; k <= static_cast<int>(std::ceil(course.steps() * per_step)) + radius; ++k) {
        even.push_back(course.at(static_cast<double>(k) / per_step));
    }
    std::vector<Bearing> smooth = blurred(even, radius);
    smooth.front() = even.front();
    smooth.back() = even.back();
    return {std::move(smooth), step};
}

/// `stepping` is 0 for a foot that stands beside the other, and 1 in full stride.
Footstep footstep(const Physique& physique, const WalkStyle& style, int side, const Bearing& body, float stepping) {
    // People walk on a narrower track than they stand on.
    const float usual = 0.065F * physique.size();
    const float narrowing = std::max(standing_track(physique) - 1.7F * physique.thigh_spread - usual, 0.0F);
    const float track = standing_track(physique) + stepping * ((style.width - 1) * usual - narrowing);
    Footstep step{body, body + heading_of(body) * Vec3(outwards(side) * track, 0, physique.legs[side].end.at.z())};
    step.foot.y() = body.y() + outwards(side) * style.toe_out;
    return step;
}

/// Moves `step` outwards until it no longer treads on `other`.
void keep_off(const Physique& physique, Bout& bout, int step, int other) {
    const int side = bout.side_of(step);
    const float width = 2.8F * physique.feet[side].half_width;
    const auto fixed = sole_ends(physique.feet[1 - side], bout.at(other).foot);
    Footstep& moved = bout.steps[step + 1];
    const auto gap = [](const std::array<Vec3, 2>& a, const std::array<Vec3, 2>& b) {
        float least = TriangleTree::anywhere;
        for (const float share : {0.1F, 0.5F, 0.9F}) {
            const Vec3 point = a[0] + (a[1] - a[0]) * share;
            const float along = std::clamp(nearest_along(b[0], b[1], point), 0.1F, 0.9F);
            least = std::min(least, (b[0] + (b[1] - b[0]) * along - point).norm());
        }
        return least;
    };
    for (int pass = 0; pass < 8; ++pass) {
        const auto own = sole_ends(physique.feet[side], moved.foot);
        const float overlap = std::max(width - std::min(gap(own, fixed), gap(fixed, own)), 0.0F);
        moved.foot += place_of(heading_of(moved.body) * Vec3(outwards(side) * overlap, 0, 0));
    }
}

}  // namespace

Pace easy_pace(const Physique& physique) {
    // Legs swing like pendulums, so short ones step faster.
    return {0.76F * physique.leg_length(), 0.55F * std::sqrt(physique.size())};
}

std::pair<double, double> speed_range(const Physique& physique) {
    // Legs of any length break into a run at about the same Froude number.
    const double unit = std::sqrt(9.81 * physique.leg_length());
    return {0.05 * unit, 0.8 * unit};
}

Pace pace_of(const Physique& physique, const Walk& walk) {
    const Pace easy = easy_pace(physique);
    const float share = walk.style.step_length * (1 - 0.25F * std::abs(walk.style.limp));
    if (walk.speed == 0) {
        return {easy.step * share, easy.seconds * std::sqrt(walk.style.step_length)};
    }
    const auto [slowest, fastest] = speed_range(physique);
    const auto speed = static_cast<float>(std::clamp(walk.speed, slowest, fastest));
    const float haste = speed * easy.seconds / easy.step;
    const float longest = 1.25F / (1 + hobble * std::abs(walk.style.limp));
    const float step = easy.step * std::clamp(std::max(share * std::sqrt(haste), 0.52F * haste), 0.3F, longest);
    return {step, step / speed, true};
}

float standing_track(const Physique& physique) {
    return (physique.legs[0].end.at - physique.legs[1].end.at).x() / 2 + 0.7F * physique.thigh_spread;
}

std::array<Vec3, 2> sole_ends(const FootBuild& build, const Bearing& foot) {
    const Vec3 front(build.ball.x(), 0, build.ball.z() + build.toe_length);
    const Vec3 back(0, 0, build.heel.z() - 0.136F * (front.z() - build.heel.z()));
    return {place_of(foot) + heading_of(foot) * back, place_of(foot) + heading_of(foot) * front};
}

Bout plan_bout(const Physique& physique, const WalkStyle& style, const Pace& pace, const RoutePiece& piece,
               float heading) {
    const Course sharp(bearings_along(piece, heading), pace.step);
    if (!(sharp.steps() * 10 < Clip::max_frames)) {
        throw Error(fmt::format("legs so short would take more than {} frames to walk that far", Clip::max_frames));
    }
    const Course course = eased(sharp, pace.step);
    const Bearing start = course.at(0);
    // The foot on the inside of a turn opens it.
    Bout bout{.lead = course.at(1).y() - start.y() > radians(8) ? 0 : 1, .step_seconds = pace.seconds};
    const auto stand = [&](const Bearing& body) {
        for (int foot = 0; foot < 2; ++foot) {
            bout.steps.push_back(footstep(physique, style, bout.side_of(bout.last() + 1), body, 0));
        }
    };
    stand(start);
    if (course.steps() < 0.005) {
        return bout;
    }

    // The first and last steps are shorter than those between.
    constexpr double short_step = 0.8;
    const int count = std::max(static_cast<int>(std::ceil(course.steps() + 0.15)), 1);
    const double share = course.steps() / (count - (1 - short_step) * (count > 1 ? 2 : 1));
    bout.step_seconds *= pace.keeps_speed ? static_cast<float>(std::clamp(share, 0.8, 1.0)) : 1;
    for (int k = 1; k < count; ++k) {
        const int side = bout.side_of(k);
        const double along = share * (k - 1 + short_step - hobble * std::max(-outwards(side) * style.limp, 0.0F));
        const Bearing change = course.at(along + share / 2) - course.at(along - share / 2);
        const float stepping = smoothstep(0, 0.3F * pace.step, place_of(change).norm());
        bout.steps.push_back(footstep(physique, style, side, course.at(along), stepping));
        // The inner foot leads a turn and the outer one lags, so that neither points in at the other.
        bout.steps.back().foot.y() += 0.35F * outwards(side) * std::abs(change.y());
        keep_off(physique, bout, k, k - 1);
    }
    stand(course.at(course.steps()));
    if (count > 1) {
        keep_off(physique, bout, count - 1, count);
    }
    return bout;
}

Bout even_bout(const Physique& physique, const Pace& pace, int count) {
    Bout bout{.step_seconds = pace.seconds};
    for (int k = -1; k < count; ++k) {
        const Bearing body(0, 0, pace.step * static_cast<float>(std::max(k, 0)));
        bout.steps.push_back(footstep(physique, {}, bout.side_of(k), body, k > 0 ? 1 : 0));
    }
    return bout;
}

}  // namespace toile::motion
