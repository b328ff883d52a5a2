#include <cmath>

#include "toile/tools/pattern_table.h"

namespace toile {
namespace {

float usable_scale(float scale) {
    return std::clamp(scale, 10.0F, 40'000.0F);
}

Vec2 y_turned(const Vec2& vector) {
    return {vector.x(), -vector.y()};
}

float cross(const Vec2& a, const Vec2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

Vec2 nearest_ray(const Vec2& offset, const SnapTargets& targets) {
    const Vec2 first = targets.direction.value_or(Vec2::UnitX());
    const float angle = std::atan2(cross(first, offset), first.dot(offset));
    const Vec2 ray = Eigen::Rotation2Df(std::round(angle / (pi / 4)) * (pi / 4)) * first;
    return (ray.array().abs() < 1e-6F).select(0, ray);
}

std::optional<Vec2> nearest_point(const PatternTable& table, const TablePointer& pointer, const SnapTargets& targets) {
    std::optional<Vec2> nearest;
    float least = pointer.reach;
    const auto offer = [&](const Vec2& point) {
        if (const float distance = (point - pointer.at).norm(); distance < least) {
            least = distance;
            nearest = point;
        }
    };
    std::ranges::for_each(targets.points, offer);
    for (const LaidPiece& laid : table.pieces()) {
        if (laid.piece->name != targets.moved) {
            std::ranges::for_each(laid.points, offer, &LaidPoint::at);
        }
    }
    return nearest;
}

/// Where a line crosses a path within reach of the pointer.
std::optional<Vec2> crossing(const EdgePath& path, const Vec2& from, const Vec2& ray, const TablePointer& pointer) {
    const std::vector<Vec2>& points = path.points();
    for (std::size_t i = 1; i < points.size(); ++i) {
        const float before = cross(ray, points[i - 1] - from);
        const float after = cross(ray, points[i] - from);
        if (before * after <= 0 && before != after) {
            Vec2 point = points[i - 1] + before / (before - after) * (points[i] - points[i - 1]);
            if ((point - pointer.at).norm() < 1.5F * pointer.reach) {
                return point;
            }
        }
    }
    return std::nullopt;
}

/// Slides the place to each level that is near, along `ray` if it is held to one.
void take_levels(TableSnap& snap, const std::optional<Vec2>& ray, std::span<const Vec2> levels, float reach) {
    for (const int axis : {0, 1}) {
        const auto gap = [&](const Vec2& level) { return std::abs(level[axis] - snap.at[axis]); };
        const auto level = std::ranges::min_element(levels, {}, gap);
        const Vec2 slide = ray.value_or(Vec2::Unit(axis));
        if (level != levels.end() && gap(*level) < reach && std::abs(slide[axis]) > 0.5F) {
            snap.at += slide * (((*level)[axis] - snap.at[axis]) / slide[axis]);
            snap.kind = TableSnap::Kind::guide;
            snap.guides.push_back(*level);
            if (ray) {
                return;
            }
        }
    }
}

TableSnap drawn_to(const PatternTable& table, const TablePointer& pointer, const SnapTargets& targets) {
    const float near = 0.6F * pointer.reach;
    const Vec2 from = targets.from.value_or(Vec2::Zero());
    std::optional<Vec2> ray;
    if (targets.from) {
        const Vec2 nearest = nearest_ray(pointer.at - from, targets);
        if (pointer.shift || std::abs(cross(nearest, pointer.at - from)) < near) {
            ray = nearest;
        }
    }
    const bool held = ray && pointer.shift;
    if (pointer.loose && !held) {
        return {pointer.at};
    }
    if (const auto point = held ? std::nullopt : nearest_point(table, pointer, targets)) {
        return {*point, TableSnap::Kind::point};
    }
    if (pointer.grid > 0 && held) {
        const float distance = std::round(ray->dot(pointer.at - from) / pointer.grid) * pointer.grid;
        return {from + distance * *ray, TableSnap::Kind::grid, {from}};
    }
    if (pointer.grid > 0) {
        return {(pointer.at / pointer.grid).array().round() * pointer.grid, TableSnap::Kind::grid};
    }
    if (const PatternPick edge = table.pick_edge(pointer); table.edge(edge) != nullptr && edge.piece != targets.moved) {
        const EdgePath& path = table.edge(edge)->path;
        if (const auto point = ray ? crossing(path, from, *ray, pointer) : std::nullopt) {
            return {*point, TableSnap::Kind::edge, {from}};
        }
        if (!held) {
            return {path.at(edge.at), TableSnap::Kind::edge};
        }
    }
    TableSnap snap{pointer.at};
    if (ray) {
        snap = {from + *ray * ray->dot(pointer.at - from), TableSnap::Kind::guide, {from}};
    }
    take_levels(snap, ray, targets.levels, near);
    return snap;
}

}  // namespace

Vec2 TableView::pixel_of(const Vec2& point) const {
    return size / 2 + scale * y_turned(point - centre);
}

Vec2 TableView::point_at(const Vec2& pixel) const {
    return centre + y_turned(pixel - size / 2) / scale;
}

void TableView::zoom(const Vec2& pixel, float factor) {
    const Vec2 held = point_at(pixel);
    scale = usable_scale(scale * factor);
    centre += held - point_at(pixel);
}

void TableView::pan(const Vec2& pixels) {
    centre -= y_turned(pixels) / scale;
}

void TableView::frame(const TableBox& box) {
    const Vec2 room = (size.array() - 80).max(40);
    centre = box.center();
    scale = usable_scale(room.cwiseQuotient(box.sizes().cwiseMax(0.02F)).minCoeff());
}

std::pair<float, int> TableView::grid(bool inches) const {
    using Steps = std::array<std::pair<float, int>, 7>;
    constexpr Steps in_cm{{{0.1F, 10}, {0.5F, 2}, {1, 10}, {2, 5}, {5, 2}, {10, 10}, {100, 10}}};
    constexpr Steps in_inches{{{0.0625F, 16}, {0.25F, 4}, {0.5F, 2}, {1, 12}, {3, 4}, {12, 3}, {36, 10}}};
    const float unit = inches ? 0.0254F : 0.01F;
    const Steps& steps = inches ? in_inches : in_cm;
    const auto found =
        std::find_if(steps.begin(), steps.end() - 1, [&](const auto& step) { return step.first * unit * scale >= 9; });
    return {found->first * unit, found->second};
}

TableSnap snapped(const PatternTable& table, const TablePointer& pointer, const SnapTargets& targets) {
    TableSnap snap = drawn_to(table, pointer, targets);
    const auto& [length, angle] = pointer.typed;
    if (!targets.from || (!length && !angle)) {
        return snap;
    }
    const Vec2 offset = snap.at - *targets.from;
    Vec2 direction = offset.isZero() ? targets.direction.value_or(Vec2::UnitX()) : offset.normalized();
    if (angle) {
        direction = {std::cos(*angle), std::sin(*angle)};
    }
    return {*targets.from + length.value_or(offset.norm()) * direction};
}

}  // namespace toile
