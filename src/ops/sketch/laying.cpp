#include "sketch/laying.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/sketch/projection.h"

namespace toile {
namespace {

using namespace sketch;

Point halfway(const Point& from, const Point& to) {
    return {.spot = {.at = (from.spot.at + to.spot.at) / 2},
            .width = (from.width + to.width) / 2,
            .opacity = (from.opacity + to.opacity) / 2,
            .time = (from.time + to.time) / 2};
}

struct Laying {
    struct Stop {
        Point point;
        std::optional<Spot> spot;
    };

    const Facets& facets;
    const Landing& landing;
    std::vector<Point> line;

    [[nodiscard]] Stop stop_at(const Point& point) const { return {point, landing(point.spot.at)}; }

    void add(const Stop& stop, bool begins) {
        if (!stop.spot) {
            return;
        }
        Point point = stop.point;
        point.spot = *stop.spot;
        point.begins = begins && !line.empty() ? 1 : 0;
        if (begins) {
            line.push_back(point);
        } else {
            extend_line(line, point, &facets);
        }
        if (line.size() > max_stroke_points) {
            throw Error(fmt::format("on these facets the stroke would have over {} points", max_stroke_points));
        }
    }

    /// Halves the way for as long as its ends cannot be joined.
    void go(const Stop& from, const Stop& to, int halvings_left) {
        const std::size_t before = line.size();
        add(to, !from.spot);
        const bool joined = from.spot && to.spot && (line.size() == before || line.back().begins == 0);
        const float length = (to.point.spot.at - from.point.spot.at).norm();
        if (joined || halvings_left == 0 || length < std::max(from.point.width, to.point.width) / 4) {
            return;
        }
        line.resize(before);
        const Stop middle = stop_at(halfway(from.point, to.point));
        go(from, middle, halvings_left - 1);
        go(middle, to, halvings_left - 1);
    }
};

}  // namespace

std::vector<Point> laid_on(const Facets& facets, std::span<const Point> line, const Landing& landing) {
    constexpr int most_halvings = 10;
    Laying laying{facets, landing, {}};
    for_each_run(line, [&](std::span<const Point> run) {
        Laying::Stop last = laying.stop_at(run.front());
        laying.add(last, true);
        for (const Point& point : run.subspan(1)) {
            const Laying::Stop next = laying.stop_at(point);
            laying.go(last, next, most_halvings);
            last = next;
        }
    });
    return std::move(laying.line);
}

}  // namespace toile
