#include "ik/postures.h"

#include <utility>

#include "ik/solver.h"

namespace toile::ik {
namespace {

using Quatd = Eigen::Quaterniond;

constexpr int swivel_count = 36;
constexpr double swivel_step = 2 * pi / swivel_count;
/// In radians: how far the stops lie from the blended angles. Those of the swing stay a little apart on a seam.
constexpr double twist_margin = 0.15;
constexpr double swing_margin = 0.22;
constexpr double least_swing_margin = 0.05;

Quatd turn_about(const Vec3d& axis, double angle) {
    return Quatd(Eigen::AngleAxisd(angle, axis));
}

Quatd rotation_of(Vec3d angles, int twist) {
    const Quatd twisted = turn_about(Vec3d::Unit(twist), std::exchange(angles[twist], 0));
    return turn_about(angles.normalized(), angles.norm()) * twisted;
}

Vec3d angles_of(const Quatd& rotation, int twist) {
    const double twisted =
        2 * std::atan2(std::copysign(1.0, rotation.w()) * rotation.vec()[twist], std::abs(rotation.w()));
    const Eigen::AngleAxisd swing(rotation * turn_about(Vec3d::Unit(twist), -twisted));
    Vec3d angles = swing.angle() * swing.axis();
    angles[twist] = twisted;
    return angles;
}

Mat3d frame_of(const Vec3d& along, const Vec3d& aside) {
    Mat3d axes;
    axes.col(0) = along;
    axes.col(1) = across(aside, along).normalized();
    axes.col(2) = along.cross(axes.col(1));
    return axes;
}

/// The poses of two bones that reach one place differ only in their swivel about the line to it.
class Circle {
public:
    struct Point {
        double swivel = 0;  ///< outwards, from where the limb likes to be
        Vec3d angles = Vec3d::Zero();
        double miss = 0;  ///< what the limits cost in direction
        double cost = 0;
    };

    Circle(const LimbShape& limb, const Vec3d& place)
        : limb_(limb), direction_(place.isZero() ? limb.ease : place.normalized()) {
        // A straight limb would not show which twist a slightly bent one needs.
        const Elbow elbow(limb.upper, limb.lower, limb.hinge);
        const double bend = std::clamp(elbow.angle(place.norm()), 0.35, 2.6);
        line_ = (limb.upper + turn_about(limb.hinge, bend - elbow.bend) * limb.lower).normalized();
        // The bulge is carried from `ease` by the shortest turn, which fails only opposite to it.
        const Vec3d half = (direction_ + limb.ease).normalized();
        const Vec3d bulge = across(limb.bulge, limb.ease);
        liked_ = Mat3d(frame_of(direction_, bulge - 2 * half * half.dot(bulge)) *
                       frame_of(line_, line_.cross(limb.hinge)).transpose());
        outwards_ = std::copysign(1.0, limb.ease.cross(bulge).dot(limb.outwards));
    }

    [[nodiscard]] Point at(double swivel) const {
        const Vec3d exact = angles_of(turn_about(direction_, outwards_ * swivel) * liked_, limb_.twist);
        const Vec3d angles = exact.cwiseMax(limb_.least).cwiseMin(limb_.most);
        const double miss = angles == exact ? 0 : (rotation_of(angles, limb_.twist) * line_ - direction_).norm();
        // The twist gives before the swing meets a limit, and is not wrung for a place that it cannot reach anyway.
        Vec3d cramp = ((limb_.least - exact).cwiseMax(exact - limb_.most).array() + 0.2).max(0).min(0.6);
        cramp[limb_.twist] = 0;
        const double wrung = 0.15 * miss * angles[limb_.twist] * angles[limb_.twist];
        // Outwards is the cheaper way round, since the body is on the other side.
        const double unease = (swivel > 0 ? 0.005 : 0.08) * swivel * swivel;
        return {swivel, angles, miss, miss + wrung + unease + 0.2 * cramp.squaredNorm()};
    }

private:
    const LimbShape& limb_;
    Vec3d direction_;
    Vec3d line_;
    Quatd liked_;
    double outwards_ = 1;
};

struct Corner {
    Circle::Point best;
    Vec3d lower = Vec3d::Zero();  ///< with `upper`, it bounds the poses to which the limb may swivel from there
    Vec3d upper = Vec3d::Zero();
    double weight = 0;
};

Corner corner_at(const LimbShape& limb, const Vec3d& place, bool swivels) {
    const Circle circle(limb, place);
    std::array<Circle::Point, swivel_count> points;
    for (int n = 0; n < swivel_count; ++n) {
        points[n] = circle.at(n * swivel_step - pi);
    }
    const auto nearest = std::ranges::min_element(points, {}, &Circle::Point::cost) - points.begin();
    Circle::Point best = points[nearest];
    for (int halving = 1; halving <= 5; ++halving) {
        const double step = std::ldexp(swivel_step, -halving);
        best = std::ranges::min({best, circle.at(best.swivel - step), circle.at(best.swivel + step)}, {},
                                &Circle::Point::cost);
    }
    Corner corner{best, best.angles, best.angles};
    // Far round, a wide swivel would lead into another family.
    const double room = swivels ? std::lerp(3, 1, smooth(1.4, 1.75, to_map(limb.ease, place).norm())) : 0;
    for (const int way : {-1, 1}) {
        Vec3d last = best.angles;
        for (int n = 1; n * swivel_step < room; ++n) {
            const Circle::Point& point = points[(nearest + swivel_count + std::ptrdiff_t{way} * n) % swivel_count];
            if (point.miss > best.miss + 0.03 || (point.angles - std::exchange(last, point.angles)).norm() > 1) {
                break;
            }
            corner.lower = corner.lower.cwiseMin(point.angles);
            corner.upper = corner.upper.cwiseMax(point.angles);
        }
    }
    return corner;
}

/// Near half a turn of swing, the angles change much faster than the rotation does, so both count.
double difference(const Vec3d& a, const Vec3d& b, int twist) {
    return 0.2 * (a - b).norm() + 0.8 * rotation_of(a, twist).angularDistance(rotation_of(b, twist));
}

}  // namespace

Elbow::Elbow(const Vec3d& upper, const Vec3d& lower, const Vec3d& axis) {
    const Vec3d first = across(upper, axis);
    const Vec3d second = across(lower, axis);
    bend = std::atan2(axis.dot(first.cross(second)), first.dot(second));
    mean = first.squaredNorm() + second.squaredNorm() + std::pow(axis.dot(upper + lower), 2);
    swing = std::max(2 * first.norm() * second.norm(), 1e-12);
}

Posture posture_for(const LimbShape& limb, const Vec3d& place, bool swivels) {
    const Eigen::Array3d cells = place / std::max(place.norm(), 1.0) / limb.cell;
    std::array<Corner, 8> corners;
    Posture posture;
    double miss = 0;
    double discord = 0;
    for (std::size_t c = 0; c < corners.size(); ++c) {
        const Eigen::Array3d node =
            cells.floor() + Eigen::Array3d((c & 1U) != 0 ? 1 : 0, (c & 2U) != 0 ? 1 : 0, (c & 4U) != 0 ? 1 : 0);
        Corner& corner = corners[c] = corner_at(limb, limb.cell * node.matrix(), swivels);
        corner.weight = (1 - (cells - node).abs()).prod();
        posture.angles += corner.weight * corner.best.angles;
        posture.lower += corner.weight * corner.lower;
        posture.upper += corner.weight * corner.upper;
        miss += corner.weight * corner.best.miss;
        for (const Corner& other : std::span(corners).first(c)) {
            discord += corner.weight * other.weight *
                       smooth(0.9, 1.7, difference(corner.best.angles, other.best.angles, limb.twist));
        }
    }
    const double seam = std::min(4 * discord, 1.0);
    posture.lost = std::max(seam, smooth(0.06, 0.25, miss));
    posture.firmness = std::max(std::min(3 * seam, 1.0), posture.lost);
    for (int k = 0; k < 3; ++k) {
        const bool twists = k == limb.twist;
        const double pinch = twists ? posture.firmness : posture.lost;
        const double wide = twists ? twist_margin : swing_margin;
        const double narrow = twists ? 0 : least_swing_margin;
        posture.lower[k] = std::lerp(posture.lower[k] - wide, posture.angles[k] - narrow, pinch);
        posture.upper[k] = std::lerp(posture.upper[k] + wide, posture.angles[k] + narrow, pinch);
    }
    return posture;
}

}  // namespace toile::ik
