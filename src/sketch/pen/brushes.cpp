#include "pen/brushes.h"

#include "pen/between.h"
#include "strip/plane.h"

namespace toile::sketch {
namespace {

/// Tablets report no more.
constexpr float full_lean = radians(60);

/// The shares of a taper at which it needs a point.
constexpr std::array stations{0.15, 0.35, 0.65, 1.0};

void add_tapered(std::span<const Point> run, double taper, bool start, bool end, const Facets* facets,
                 std::vector<Point>& line) {
    const std::vector<double> lengths = lengths_along(run, facets);
    const double length = lengths.back();
    const float widest = widest_of(run);
    if (!(start || end) || widest <= 0 || length <= widest) {
        line.insert(line.end(), run.begin(), run.end());
        return;
    }
    taper = std::min(taper, length / 2);
    const float depth = smoothstep(1, 3, static_cast<float>(length / widest));
    const auto add = [&](Point point, double way) {
        const double from_tip = std::min({start ? way : taper, end ? length - way : taper, taper});
        const auto left = static_cast<float>(1 - from_tip / taper);
        point.width *= 1 - depth * left * left;
        line.push_back(point);
    };

    std::vector<double> ways;
    for (const double station : stations) {
        if (start) {
            ways.push_back(station * taper);
        }
        if (end) {
            ways.push_back(length - station * taper);
        }
    }
    std::ranges::sort(ways);
    auto way = ways.begin();
    double reached = 0;
    for (std::size_t index = 0; index < run.size(); ++index) {
        for (; way != ways.end() && *way < lengths[index]; ++way) {
            if (std::min(*way - reached, lengths[index] - *way) > taper / 12) {
                add(point_along(run, lengths, *way, facets), *way);
                reached = *way;
            }
        }
        add(run[index], lengths[index]);
        reached = lengths[index];
    }
}

}  // namespace

Brush brush_of(Medium medium) {
    switch (medium) {
        case Medium::pencil:
            return {.style = {.medium = medium, .colour = {0.2F, 0.2F, 0.22F}},
                    .width = 0.005F,
                    .thinning = 0.4F,
                    .lightening = 0.7F,
                    .tilting = 4,
                    .taper = 2,
                    .stabiliser = 3};
        case Medium::marker:
            return {.style = {.medium = medium, .mode = Mode::blend, .colour = {0.95F, 0.55F, 0.2F}, .opacity = 0.7F},
                    .width = 0.035F,
                    .thinning = 0.15F,
                    .lightening = 0.1F,
                    .tilting = 0.6F,
                    .stabiliser = 6};
        case Medium::watercolour:
            return {.style = {.medium = medium, .mode = Mode::blend, .colour = {0.25F, 0.5F, 0.8F}, .opacity = 0.55F},
                    .width = 0.07F,
                    .thinning = 0.65F,
                    .lightening = 0.35F,
                    .tilting = 0.8F,
                    .taper = 0.8F,
                    .stabiliser = 8};
        case Medium::textured:
            return {.style = {.medium = medium, .colour = {0.6F, 0.3F, 0.2F}},
                    .width = 0.04F,
                    .thinning = 0.35F,
                    .lightening = 0.5F,
                    .tilting = 1.5F,
                    .stabiliser = 4};
        case Medium::ink:
            break;
    }
    return {.width = 0.01F, .thinning = 0.8F, .taper = 3, .stabiliser = 6};
}

Point mark_of(const Brush& brush, float pressure, float lean) {
    // A hand at ease leans the pen half as far as it goes, and that should not yet be shading.
    const float flat = std::min(lean / full_lean, 1.0F);
    return {.width = brush.width * (1 - brush.thinning * (1 - pressure)) * (1 + brush.tilting * flat * flat * flat),
            .opacity = 1 - brush.lightening * (1 - pressure)};
}

std::vector<Point> tapered(std::span<const Point> line, const Brush& brush, Ends ends, const Facets* facets) {
    constexpr std::size_t most = max_stroke_points - 2 * stations.size();
    const double taper = brush.taper * brush.width;
    if (taper <= 0 || line.size() > most) {
        return {line.begin(), line.end()};
    }
    // New points must lie on the curve that is drawn, and not on its chords.
    const std::vector<Point> curve = facets == nullptr ? rounded(line) : std::vector<Point>();
    if (facets == nullptr && curve.size() <= most) {
        line = curve;
    }
    std::vector<Point> result;
    for_each_run(line, [&](std::span<const Point> run) {
        add_tapered(run, taper, run.data() == line.data(), ends == Ends::both && &run.back() == &line.back(), facets,
                    result);
    });
    return result;
}

}  // namespace toile::sketch
