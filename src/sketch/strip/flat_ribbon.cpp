#include "strip/flat_ribbon.h"

#include <cmath>
#include <utility>

#include "strip/plane.h"

namespace toile::sketch {
namespace {

constexpr std::array<float, 2> side_sign{1, -1};

/// In radii: how far the edge may move when points are dropped.
constexpr float unseen_error = 0.01F;
/// An outer mitre of this angle is as near to round as a cap is.
constexpr float gentle_turn = radians(15);
constexpr float gentle_cosine = 0.9659F;
/// The renderer widens thin lines along `outward`, which a longer inner mitre would turn into a spike.
constexpr float sharpest_mitre = radians(121);
/// In widths of the widest point: a smaller radius needs no cap.
constexpr float pointed = 0.01F;

/// Whether the smaller of two discs lies in the greater, or so nearly that they have no useful common tangents.
bool is_nested(float distance, float radius, float other_radius) {
    return 0.98F * distance <= std::abs(radius - other_radius) + 0.002F * std::min(radius, other_radius);
}

Vec2 mitre(const Vec2& normal, const Vec2& next_normal, float radius) {
    return (normal + next_normal) * (radius / (1 + normal.dot(next_normal)));
}

/// Its `along` comes as its own length.
void add_link(std::vector<Link>& links, const Link& link) {
    float before = 0;
    if (!links.empty()) {
        const Link& last = links.back();
        before = last.along + (last.to != link.from ? (link.from - last.to).norm() : 0);
    }
    links.emplace_back(link).along += before;
}

}  // namespace

void FlatRibbon::add(std::span<const Point> points) {
    for (const Point& point : points) {
        if (point.begins != 0) {
            finish();
        }
        thin({point.spot.at.head<2>(), point.width / 2, point.opacity});
    }
}

void FlatRibbon::finish() {
    if (waits_) {
        reach(waiting_);
    }
    end_piece();
    waits_ = false;
    along_ = 0;
}

void FlatRibbon::thin(const Disc& disc) {
    if (discs_ == 0) {
        last_ = disc;
        discs_ = 1;
        ++runs_;
        return;
    }
    if (waits_) {
        const Vec2 step = disc.centre - last_.centre;
        const Vec2 offset = waiting_.centre - last_.centre;
        const float share = nearest_share(offset, step);
        const auto miss = [&](float Disc::* value) {
            return std::abs(waiting_.*value - last_.*value - share * (disc.*value - last_.*value));
        };
        dropped_error_ += (offset - share * step).norm() + miss(&Disc::radius) + miss(&Disc::opacity) * waiting_.radius;
        if (dropped_error_ <= unseen_error * waiting_.radius) {
            waiting_ = disc;
            return;
        }
        reach(waiting_);
    }
    waiting_ = disc;
    waits_ = true;
    dropped_error_ = 0;
}

void FlatRibbon::reach(const Disc& disc) {
    const Vec2 step = disc.centre - last_.centre;
    const float length = step.norm();
    if (is_nested(length, last_.radius, disc.radius)) {
        swallows_ = disc.radius <= last_.radius;
        if (swallows_) {
            swallowed_ = disc;
            return;
        }
        if (discs_ > 1 && disc.radius <= (1 + unseen_error) * last_.radius) {
            return;
        }
        if (discs_ > 1) {
            end_piece();
            folds_ = true;
        }
        last_ = disc;
        discs_ = 1;
        along_ += length;
        return;
    }
    // A thin line that leaves a blot at speed must not become a cone.
    if (std::exchange(swallows_, false) && swallowed_.radius < 0.97F * last_.radius &&
        length + disc.radius > 1.1F * last_.radius) {
        end_piece();
        folds_ = true;
        last_ = swallowed_;
        discs_ = 1;
        reach(disc);
        return;
    }
    link(disc, step, length);
}

void FlatRibbon::link(const Disc& disc, const Vec2& step, float length) {
    const float per_length = 1 / length;
    const Vec2 direction = step * per_length;
    const float narrowing = (last_.radius - disc.radius) * per_length;
    const float upright = std::sqrt(1 - narrowing * narrowing);
    const Vec2 across = upright * left_of(direction);
    Leg next{direction,
             {narrowing * direction + across, narrowing * direction - across},
             length,
             narrowing,
             {length * upright, length * upright}};
    if (discs_ == 1) {
        rung_ = cap(next, -1);
        headings_ = {0, 0};
        note_turns(-std::asin(narrowing), std::asin(narrowing));
    } else {
        join(next, disc.centre);
    }
    if (links_ != nullptr && !folds_) {
        add_link(*links_, {last_.centre, disc.centre, std::max(last_.radius, disc.radius), length, turned_,
                           pi * std::abs(narrowing)});
    }
    leg_ = next;
    leg_start_ = last_.centre;
    last_ = disc;
    along_ += length;
    discs_ = 2;
}

void FlatRibbon::join(Leg& next, const Vec2& next_centre) {
    std::array<Vec2, 2> outward;
    std::array<float, 2> sines{};
    std::array<float, 2> taken{};
    bool gentle = leg_.direction.dot(next.direction) > 0;
    for (int side = 0; side < 2 && gentle; ++side) {
        const float cosine = leg_.normals[side].dot(next.normals[side]);
        const float scale = last_.radius / (1 + std::max(cosine, 0.0F));
        sines[side] = cross(leg_.normals[side], next.normals[side]);
        outward[side] = (leg_.normals[side] + next.normals[side]) * scale;
        taken[side] = std::max(side_sign[side] * sines[side] * scale, 0.0F);
        gentle = cosine > gentle_cosine && taken[side] <= std::min(leg_.room[side], next.room[side] / 2);
    }
    if (!gentle) {
        join_sharply(next);
        return;
    }
    Rung rung{{add_vertex(outward[0], 1), add_vertex(outward[1], -1)}};
    // Where the width changes fast, the line between the sides may pass beyond the next centre.
    const Vec2 across = outward[0] - outward[1];
    const Vec2 right = last_.centre + outward[1];
    if (cross(across, leg_start_ - right) < 0 || cross(across, next_centre - right) > 0) {
        rung.centre = add_vertex(Vec2::Zero(), 0);
    }
    add_leg(rung);
    rung_ = rung;
    next.room = {next.room[0] - taken[0], next.room[1] - taken[1]};
    const auto angle = [](float sine) { return sine * (1 + sine * sine / 6); };
    note_turns(angle(sines[0]), angle(sines[1]));
}

void FlatRibbon::join_sharply(Leg& next) {
    const float turn = std::atan2(cross(leg_.direction, next.direction), leg_.direction.dot(next.direction));
    const float flare = std::asin(next.narrowing) - std::asin(leg_.narrowing);
    const std::array turns{turn - flare, turn + flare};
    Rung end{.centre = add_vertex(Vec2::Zero(), 0)};
    Rung start = end;
    for (int side = 0; side < 2; ++side) {
        const Vec2& normal = leg_.normals[side];
        const float v = side_sign[side];
        const float inward = v * turns[side];
        const float taken = inward > 0 && inward < sharpest_mitre ? last_.radius * std::tan(inward / 2) : 0;
        if (inward >= -gentle_turn && inward < sharpest_mitre &&
            taken <= std::min(leg_.room[side], next.room[side] / 2)) {
            end.sides[side] = start.sides[side] = add_vertex(mitre(normal, next.normals[side], last_.radius), v);
            next.room[side] -= taken;
            continue;
        }
        end.sides[side] = add_vertex(last_.radius * normal, v);
        start.sides[side] = add_vertex(last_.radius * next.normals[side], v);
        if (inward < 0) {
            add_fan(end.centre, end.sides[side], start.sides[side], normal, turns[side], v, Vec2::Zero());
        }
        folds_ = folds_ || inward > 0;
    }
    add_leg(end);
    rung_ = start;
    note_turns(turns[0], turns[1]);
}

void FlatRibbon::end_piece() {
    if (discs_ == 1) {
        add_dot();
    } else if (discs_ > 1) {
        add_leg(cap(leg_, 1));
    }
    discs_ = 0;
    swallows_ = false;
    turned_ += 2 * pi;
}

/// `way` is 1 at the leg's end, and -1 at its start.
FlatRibbon::Rung FlatRibbon::cap(const Leg& leg, float way) {
    Rung rung{{add_vertex(last_.radius * leg.normals[0], 1), add_vertex(last_.radius * leg.normals[1], -1)}};
    if (last_.radius * per_width_ > pointed) {
        rung.centre = add_vertex(Vec2::Zero(), 0);
        const float angle = std::acos(way * leg.narrowing);
        for (int side = 0; side < 2; ++side) {
            // Each side has its own tip, or v would pass through 0 along the rim.
            const float v = side_sign[side];
            const Index tip = add_vertex(way * last_.radius * leg.direction, v, way * last_.radius);
            add_fan(rung.centre, rung.sides[side], tip, leg.normals[side], -way * v * angle, v, leg.direction);
        }
    }
    return rung;
}

void FlatRibbon::add_dot() {
    if (last_.radius <= 0) {
        return;
    }
    const Index centre = add_vertex(Vec2::Zero(), 0);
    for (const float v : side_sign) {
        const Index front = add_vertex({last_.radius, 0}, v, last_.radius);
        const Index back = add_vertex({-last_.radius, 0}, v, -last_.radius);
        add_fan(centre, front, back, Vec2::UnitX(), v * pi, v, Vec2::UnitX());
    }
    if (links_ != nullptr) {
        add_link(*links_, {last_.centre, last_.centre, last_.radius, 0, turned_, 0});
    }
}

void FlatRibbon::add_leg(const Rung& end) {
    std::vector<Triangle>& triangles = strips_->triangles;
    const auto [left, right] = rung_.sides;
    const auto [next_left, next_right] = end.sides;
    if (rung_.centre == none && end.centre == none) {
        triangles.push_back({left, right, next_right});
        triangles.push_back({left, next_right, next_left});
    } else if (end.centre == none) {
        triangles.push_back({rung_.centre, right, next_right});
        triangles.push_back({rung_.centre, next_right, next_left});
        triangles.push_back({rung_.centre, next_left, left});
    } else if (rung_.centre == none) {
        triangles.push_back({end.centre, next_left, left});
        triangles.push_back({end.centre, left, right});
        triangles.push_back({end.centre, right, next_right});
    } else {
        triangles.push_back({rung_.centre, right, next_right});
        triangles.push_back({rung_.centre, next_right, end.centre});
        triangles.push_back({rung_.centre, end.centre, next_left});
        triangles.push_back({rung_.centre, next_left, left});
    }
}

/// `from` lies along `normal`, and `angle` is anticlockwise. u grows along `forward`.
void FlatRibbon::add_fan(Index centre, Index from, Index to, const Vec2& normal, float angle, float v,
                         const Vec2& forward) {
    // The error of a chord goes with the radius and the square of the angle.
    const float fineness = std::max(std::sqrt(2 * last_.radius * per_width_), 1.0F / 3);
    const int pieces = std::max(static_cast<int>(std::abs(angle) * fineness / arc_step_ + 0.7F), 1);
    const float cosine = std::cos(angle / static_cast<float>(pieces));
    const float sine = std::sin(angle / static_cast<float>(pieces));
    Vec2 outward = last_.radius * normal;
    for (int piece = 1; piece <= pieces; ++piece) {
        outward = cosine * outward + sine * left_of(outward);
        const Index next = piece < pieces ? add_vertex(outward, v, outward.dot(forward)) : to;
        strips_->triangles.push_back(angle > 0 ? Triangle{centre, from, next} : Triangle{centre, next, from});
        from = next;
    }
}

Index FlatRibbon::add_vertex(const Vec2& outward, float v, float ahead) {
    const Vec2 at = last_.centre + outward;
    // Made in its place, since a copy would have to wait for each of these small stores.
    StripVertex& vertex = strips_->vertices.emplace_back();
    vertex.position = {at.x(), at.y(), 0};
    vertex.outward = {outward.x(), outward.y(), 0};
    vertex.uv = {(along_ + ahead) * per_width_, v};
    vertex.opacity = last_.opacity;
    return static_cast<Index>(strips_->vertices.size() - 1);
}

void FlatRibbon::note_turns(float left, float right) {
    headings_ = {headings_[0] + left, headings_[1] + right};
    least_heading_ = std::min({least_heading_, headings_[0], headings_[1]});
    most_heading_ = std::max({most_heading_, headings_[0], headings_[1]});
    turned_ += std::max(std::abs(left), std::abs(right));
}

}  // namespace toile::sketch
