#include <cmath>
#include <ranges>
#include <unordered_set>

#include "edit/touching.h"
#include "region/even_odd.h"
#include "toile/sketch/editing.h"

namespace toile::sketch {
namespace {

/// Calls `visit` with places spread over a stroke, and with how much of it each stands for.
template <class Visit>
void spread_over_region(const StrokeView& stroke, Visit&& visit) {
    constexpr float samples = 256;
    Strips strips;
    add_flat_strip(stroke, strips);
    const auto corner = [&](const Triangle& triangle, int which) { return strips.vertices[triangle[which]].position; };
    const auto area_of = [&](const Triangle& triangle) {
        return (corner(triangle, 1) - corner(triangle, 0)).cross(corner(triangle, 2) - corner(triangle, 0)).norm();
    };
    float whole = std::numeric_limits<float>::min();
    for (const Triangle& triangle : strips.triangles) {
        whole += area_of(triangle);
    }
    for (const Triangle& triangle : strips.triangles) {
        const int rows = 1 + static_cast<int>(std::sqrt(samples * area_of(triangle) / whole));
        for (int cell = 0; cell < rows * rows; ++cell) {
            // Cells of the parallelogram that lie beyond the triangle are turned back into it.
            const int row = cell / rows;
            Vec2 shares = (Vec2(cell % rows, row) + Vec2::Constant(1.0F / 3)) / rows;
            shares = shares.sum() > 1 ? Vec2(Vec2::Ones() - shares) : shares;
            visit(Vec3((1 - shares.sum()) * corner(triangle, 0) + shares.x() * corner(triangle, 1) +
                       shares.y() * corner(triangle, 2)),
                  area_of(triangle) / static_cast<float>(rows * rows));
        }
    }
}

template <class Visit>
void spread_over_line(std::span<const Point> line, const Facets* facets, Visit&& visit) {
    constexpr int samples = 64;
    const auto place = [&](std::size_t index) { return position_on(facets, line[index].spot); };
    const auto step_to = [&](std::size_t index) {
        return line[index].begins == 0 ? (place(index) - place(index - 1)).norm() : 0;
    };
    double length = 0;
    for (std::size_t index = 1; index < line.size(); ++index) {
        length += step_to(index);
    }
    double reached = 0;
    int sample = 0;
    const auto way_to = [&](int number) { return (number + 0.5) * length / samples; };
    for (std::size_t index = 0; index < line.size(); ++index) {
        const double step = index > 0 ? step_to(index) : 0;
        reached += step;
        if (length == 0) {
            visit(place(index), 1.0F);
        }
        for (; way_to(sample) < reached; ++sample) {
            visit(Vec3(place(index) +
                       static_cast<float>((reached - way_to(sample)) / step) * (place(index - 1) - place(index))),
                  1.0F);
        }
    }
}

}  // namespace

StrokeId stroke_at(const StrokeList& strokes, const Support& support, const View& view, const Vec2& pixel,
                   float reach) {
    Touch touch(support, view, {&pixel, 1}, reach);
    for (const auto& chunk : std::views::reverse(strokes.chunks)) {
        const auto balls = balls_of(chunk, support.facets.get());
        for (std::size_t index = touch.may_touch(balls->all) ? chunk->size() : 0; index-- > 0;) {
            if (touch.may_touch(balls->strokes[index]) && touch.touches((*chunk)[index])) {
                return chunk->heads[index].id;
            }
        }
    }
    return 0;
}

std::vector<StrokeId> strokes_within(const StrokeList& strokes, const Support& support, const View& view,
                                     std::span<const Vec2> lasso) {
    if (lasso.size() < 3) {
        return {};
    }
    Loop ring(lasso.begin(), lasso.end());
    ring.push_back(lasso.front());
    const Swath rope(ring, 0);
    const EvenOdd inside(unchained({Loop(rope.path().begin(), rope.path().end())}));
    const Sight sight(support, view);

    const auto is_caught = [&](const StrokeView& stroke, const Ball& ball) {
        const Rectangle pixels = sight.pixels_of(ball);
        if (!pixels.intersects(inside.bounds())) {
            return false;
        }
        if (sight.facets() == nullptr && !rope.may_touch(pixels)) {
            return inside.contains(pixels.center().cast<double>());
        }
        float lead = 0;
        const auto count = [&](const Vec3& place, float weight) {
            const DeepPixel seen = sight.seen(place);
            lead += seen.z() > 0 && inside.contains(seen.hnormalized()) && !sight.hides(place) ? weight : -weight;
        };
        if (stroke.head.form == Form::region) {
            spread_over_region(stroke, count);
        } else {
            spread_over_line(stroke.points, sight.facets(), count);
        }
        return lead > 0;
    };
    std::vector<StrokeId> ids;
    for (const auto& chunk : strokes.chunks) {
        const auto balls = balls_of(chunk, sight.facets());
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            if (is_caught((*chunk)[index], balls->strokes[index])) {
                ids.push_back(chunk->heads[index].id);
            }
        }
    }
    return ids;
}

std::vector<StrokeId> with_their_groups(const StrokeList& strokes, std::span<const StrokeId> ids) {
    const std::unordered_set<StrokeId> chosen(ids.begin(), ids.end());
    std::unordered_set<std::uint32_t> groups;
    strokes.for_each([&](const StrokeView& stroke) {
        if (stroke.head.group != 0 && chosen.contains(stroke.head.id)) {
            groups.insert(stroke.head.group);
        }
    });
    std::vector<StrokeId> all;
    strokes.for_each([&](const StrokeView& stroke) {
        if (chosen.contains(stroke.head.id) || groups.contains(stroke.head.group)) {
            all.push_back(stroke.head.id);
        }
    });
    return all;
}

}  // namespace toile::sketch
