#include "strip/space_ribbon.h"

#include <cmath>

namespace toile::sketch {
namespace {

constexpr float gentle_cosine = 0.866F;
constexpr int quarter_pieces = 4;

}  // namespace

void SpaceRibbon::add(std::span<const Point> points) {
    for (const Point& point : points) {
        if (point.begins != 0) {
            finish();
        }
        if (points_ == 0) {
            last_ = point;
            points_ = 1;
        } else if ((point.spot.at - last_.spot.at).norm() > std::max(point.width, last_.width) / 8) {
            reach(point);
        } else if (points_ == 1) {
            last_.width = std::max(last_.width, point.width);
        } else {
            skipped_ = point;
        }
    }
}

void SpaceRibbon::finish() {
    if (skipped_ && (skipped_->spot.at - last_.spot.at).norm() > last_.width / 100) {
        reach(Point(*skipped_));
    }
    if (points_ == 1) {
        start_along(Vec3::UnitX());
    }
    if (points_ > 0) {
        add_leg(add_rung(direction_));
        add_cap(1);
    }
    points_ = 0;
    along_ = 0;
    skipped_.reset();
}

void SpaceRibbon::reach(const Point& point) {
    const Vec3 step = point.spot.at - last_.spot.at;
    const Vec3 direction = step.normalized();
    if (points_ == 1) {
        start_along(direction);
    } else if (direction.dot(direction_) > gentle_cosine) {
        add_leg(add_rung((direction + direction_).normalized()));
    } else {
        add_leg(add_rung(direction_));
        add_cap(1);
        start_along(direction);
    }
    direction_ = direction;
    along_ += step.norm();
    last_ = point;
    points_ = 2;
    skipped_.reset();
}

void SpaceRibbon::start_along(const Vec3& direction) {
    direction_ = direction;
    side_ = std::abs(direction.z()) < 0.999F ? Vec3::UnitZ().cross(direction) : Vec3::UnitY();
    rung_ = add_rung(direction);
    add_cap(-1);
}

Index SpaceRibbon::add_rung(const Vec3& direction) {
    // The least turn of the side keeps the ribbons from twisting.
    side_ = (side_ - side_.dot(direction) * direction).normalized();
    const auto first = static_cast<Index>(strips_->vertices.size());
    for (const Vec3& side : {side_, direction.cross(side_)}) {
        add_vertex(side, 1);
        add_vertex(-side, -1);
    }
    return first;
}

void SpaceRibbon::add_leg(Index end) {
    for (const Index ribbon : {0, 2}) {
        add_triangle(rung_ + ribbon, rung_ + ribbon + 1, end + ribbon + 1);
        add_triangle(rung_ + ribbon, end + ribbon + 1, end + ribbon);
    }
    rung_ = end;
}

/// `way` is 1 at an end, and -1 at a start.
void SpaceRibbon::add_cap(float way) {
    if (last_.width > 0) {
        const Vec3 up = direction_.cross(side_);
        add_half_disc(side_, way * direction_);
        add_half_disc(up, way * direction_);
        add_half_disc(side_, up);
        add_half_disc(side_, -up);
    }
}

void SpaceRibbon::add_half_disc(const Vec3& side, const Vec3& tip) {
    const Index centre = add_vertex(Vec3::Zero(), 0);
    for (const float v : {1.0F, -1.0F}) {
        add_vertex(v * side, v);
        for (int piece = 1; piece <= quarter_pieces; ++piece) {
            const float angle = static_cast<float>(piece) * (pi / 2 / quarter_pieces);
            const Index rim = add_vertex(v * std::cos(angle) * side + std::sin(angle) * tip, v);
            add_triangle(centre, rim - 1, rim);
        }
    }
}

void SpaceRibbon::add_triangle(Index a, Index b, Index c) {
    const auto at = [&](Index vertex) { return strips_->vertices[vertex].position; };
    const bool faces_front = (at(b) - at(a)).cross(at(c) - at(a)).z() >= 0;
    strips_->triangles.push_back(faces_front ? Triangle{a, b, c} : Triangle{a, c, b});
}

Index SpaceRibbon::add_vertex(const Vec3& direction, float v) {
    const Vec3 outward = last_.width / 2 * direction;
    strips_->vertices.push_back(
        {last_.spot.at + outward, outward, {(along_ + outward.dot(direction_)) * per_width_, v}, last_.opacity});
    return static_cast<Index>(strips_->vertices.size() - 1);
}

}  // namespace toile::sketch
