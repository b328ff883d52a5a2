#include "rigging/stick_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "bind/frontier.h"
#include "rigging/sections.h"
#include "toile/core/error.h"

namespace toile::bind {
namespace {

constexpr std::size_t max_sticks = 2000;

struct Web {
    std::vector<StickPoint> points;
    std::vector<std::set<int>> links;
    float size = 0;

    [[nodiscard]] int count() const { return static_cast<int>(points.size()); }
    [[nodiscard]] float gap(int a, int b) const { return (points[a].place - points[b].place).norm(); }
    [[nodiscard]] int nearest(const Vec3& place) const {
        const auto distance = [&](const StickPoint& point) { return (point.place - place).squaredNorm(); };
        return static_cast<int>(std::ranges::min_element(points, {}, distance) - points.begin());
    }
    void link(int a, int b) {
        if (a != b) {
            links[a].insert(b);
            links[b].insert(a);
        }
    }
};

Web weave(std::span<const Stick> sticks) {
    std::vector<Vec3> ends;
    for (const Stick& stick : sticks) {
        ends.insert(ends.end(), stick.begin(), stick.end());
    }
    std::ranges::sort(ends, {}, [](const Vec3& end) { return std::tuple(end.y(), end.z(), -end.x()); });
    Web web{.size = ends.empty() ? 0 : bounds(ends).diagonal().norm()};
    if (!(web.size > 0)) {
        throw Error("there is no line to make a bone of");
    }
    const float tolerance = 5e-4F * web.size;
    for (const Vec3& end : ends) {
        if (web.points.empty() || (web.points[web.nearest(end)].place - end).norm() > tolerance) {
            web.points.push_back({.place = end});
        }
    }
    // A stick that another one ends on is cut there.
    web.links.resize(web.points.size());
    for (const auto& [from, to] : sticks) {
        std::vector<std::pair<float, int>> stops;
        for (int p = 0; p < web.count(); ++p) {
            const float along = nearest_along(from, to, web.points[p].place);
            if ((from + along * (to - from) - web.points[p].place).norm() <= tolerance) {
                stops.emplace_back(along, p);
            }
        }
        std::ranges::sort(stops);
        for (std::size_t k = 1; k < stops.size(); ++k) {
            web.link(stops[k - 1].second, stops[k].second);
        }
    }
    return web;
}

/// Prim's shortest tree, in which any link comes before any leap.
void make_one_tree(Web& web) {
    std::vector<std::set<int>> given(web.points.size());
    std::swap(given, web.links);
    std::vector<int> from(web.points.size(), 0);
    std::vector<bool> taken(web.points.size(), false);
    Frontier frontier(web.points.size());
    frontier.offer(0, 0);
    while (const auto next = frontier.take()) {
        const int point = static_cast<int>(*next);
        taken[point] = true;
        web.link(from[point], point);
        for (int other = 0; other < web.count(); ++other) {
            const float cost = web.gap(point, other) + (given[point].contains(other) ? 0 : web.size);
            if (!taken[other] && frontier.offer(other, cost)) {
                from[other] = point;
            }
        }
    }
}

/// Pairs the points across the upright plane that pairs most of them. A mere chain has no sides.
void find_twins(Web& web, const Vec3& left) {
    if (std::ranges::none_of(web.links, [](const auto& links) { return links.size() > 2; })) {
        return;
    }
    Vec3 centre = Vec3::Zero();
    for (const StickPoint& point : web.points) {
        centre += point.place / web.count();
    }
    std::vector<StickPoint> best = web.points;
    int most = 0;
    for (const Vec3& normal : {left, left.cross(Vec3::UnitY())}) {
        std::vector<StickPoint> paired = web.points;
        const auto image = [&](int p) { return mirror_image(web.points[p].place, {centre, normal}); };
        for (int p = 0; p < web.count(); ++p) {
            const int twin = web.nearest(image(p));
            if (web.nearest(image(twin)) == p && (web.points[twin].place - image(p)).norm() < 0.06F * web.size) {
                paired[p].twin = twin;
                paired[p].side =
                    twin == p ? 0 : ((web.points[p].place - web.points[twin].place).dot(normal) > 0 ? 1 : -1);
            }
        }
        const auto sided = static_cast<int>(web.count() - std::ranges::count(paired, 0, &StickPoint::side));
        if (sided > most && 5 * std::ranges::count(paired, -1, &StickPoint::twin) < web.count()) {
            most = sided;
            best = std::move(paired);
        }
    }
    web.points = std::move(best);
}

float length_beyond(const Web& web, int from, int point) {
    float length = web.gap(from, point);
    for (const int next : web.links[point]) {
        length += next == from ? 0 : length_beyond(web, point, next);
    }
    return length;
}

/// The lowest or hindmost point in the middle that carries large limbs, as a pelvis does; else the point that most
/// lines leave; else the low end of a chain.
int choose_root(const Web& web) {
    std::vector<float> limbs(web.points.size(), 0);
    for (int p = 0; p < web.count(); ++p) {
        for (const int next : web.links[p]) {
            limbs[p] += web.points[p].twin == p && web.points[next].side != 0 ? length_beyond(web, p, next) : 0;
        }
    }
    const float largest = std::ranges::max(limbs);
    const auto merit = [&](int p) {
        const bool carries = limbs[p] > 0.3F * largest;
        const std::size_t lines = web.links[p].size();
        return std::tuple(carries, carries || lines == 2 ? 0 : lines, -web.points[p].place.dot(Vec3(0.3F, 1, 0.7F)));
    };
    int root = 0;
    for (int p = 1; p < web.count(); ++p) {
        root = merit(p) > merit(root) ? p : root;
    }
    return root;
}

}  // namespace

std::vector<StickPoint> stick_tree(std::span<const Stick> sticks, const Vec3& left) {
    if (sticks.size() > max_sticks) {
        throw Error(fmt::format("a skeleton has at most {} lines, and this has {}", max_sticks, sticks.size()));
    }
    Web web = weave(sticks);
    make_one_tree(web);
    find_twins(web, left);

    std::vector<StickPoint> tree;
    std::vector<int> numbers(web.points.size(), -1);
    for (std::vector open{std::pair(choose_root(web), -1)}; !open.empty();) {
        const auto [point, parent] = open.back();
        open.pop_back();
        numbers[point] = static_cast<int>(tree.size());
        tree.push_back(web.points[point]);
        tree.back().parent = parent;
        if (parent >= 0) {
            tree[parent].children.push_back(numbers[point]);
        }
        for (const int next : web.links[point]) {
            if (numbers[next] < 0) {
                open.emplace_back(next, numbers[point]);
            }
        }
    }
    for (StickPoint& point : tree) {
        point.twin = point.twin < 0 ? -1 : numbers[point.twin];
    }
    return tree;
}

}  // namespace toile::bind
