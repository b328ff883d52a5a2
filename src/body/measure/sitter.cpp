#include "measure/sitter.h"

#include <fmt/format.h>

#include "measure/taut.h"
#include "toile/core/error.h"

namespace toile {
namespace {

template <class T>
const T& look_up(const std::map<std::string, T>& table, std::string_view pattern, char side) {
    std::string name(pattern);
    std::ranges::replace(name, '?', side);
    const auto entry = table.find(name);
    if (entry == table.end()) {
        throw Error(fmt::format("the template has no '{}' to measure by", name));
    }
    return entry->second;
}

}  // namespace

SectionPoint Sitter::pin(std::string_view landmark) const {
    const Index point = look_up(model.anatomy.landmarks, landmark, side);
    return {cage[point], point};
}

float Sitter::level(std::string_view landmark) const {
    const auto& landmarks = model.anatomy.landmarks;
    return (cage[look_up(landmarks, landmark, 'l')].y() + cage[look_up(landmarks, landmark, 'r')].y()) / 2;
}

const std::vector<Edge>& Sitter::edges(std::string_view region) const {
    return look_up(model.anatomy.regions, region, side);
}

Section Sitter::cut(std::string_view region, const Plane& plane) const {
    return cut_edges(edges(region), cage, plane);
}

Section Sitter::cut(std::string_view region, float height) const {
    return cut(region, {Vec3(0, height, 0), Vec3::UnitY()});
}

SectionPoint Sitter::farthest(std::string_view region, const Vec3& direction) const {
    Index best = edges(region).front().a;
    float reach = direction.dot(cage[best]);
    for (const Edge& edge : edges(region)) {
        for (const Index vertex : {edge.a, edge.b}) {
            if (const float along = direction.dot(cage[vertex]); along > reach) {
                reach = along;
                best = vertex;
            }
        }
    }
    return {cage[best], best};
}

TapeReading Sitter::girth(std::string_view region, const Plane& plane) const {
    return taut_loop(cut(region, plane), plane.normal);
}

TapeReading Sitter::girth(std::string_view region, float height) const {
    return taut_loop(cut(region, height), Vec3::UnitY());
}

TapeReading Sitter::girth(Extreme wanted, std::string_view region, const Plane& first, float range) const {
    std::vector<Edge> within;
    for (const Edge& edge : edges(region)) {
        const float a = first.normal.dot(cage[edge.a] - first.point);
        const float b = first.normal.dot(cage[edge.b] - first.point);
        if (std::max(a, b) >= std::min(range, 0.0F) && std::min(a, b) <= std::max(range, 0.0F)) {
            within.push_back(edge);
        }
    }
    TapeReading best;
    float best_place = -1;
    const auto consider = [&](float place) {
        if (place < 0 || place > 1) {
            return;
        }
        const Plane plane{first.point + place * range * first.normal, first.normal};
        TapeReading reading = taut_loop(cut_edges(within, cage, plane), plane.normal);
        if (best_place < 0 || (wanted == Extreme::least ? reading.value < best.value : reading.value > best.value)) {
            best = std::move(reading);
            best_place = place;
        }
    };
    // Evenly over the range, then twice as near around the best so far.
    constexpr int steps = 4;
    for (int step = 0; step <= steps; ++step) {
        consider(static_cast<float>(step) / steps);
    }
    for (const float reach : {0.5F / steps, 0.25F / steps, 0.125F / steps}) {
        const float centre = best_place;
        consider(centre - reach);
        consider(centre + reach);
    }
    return best;
}

Section Sitter::over(std::string_view region, const SectionPoint& start, const SectionPoint& end,
                     const Vec3& outward) const {
    const Vec3 chord = end.position - start.position;
    Section section = cut(region, {start.position, chord.cross(outward).normalized()});
    std::erase_if(section, [&](const SectionPoint& point) {
        return chord.dot(point.position - start.position) <= 0 || chord.dot(point.position - end.position) >= 0;
    });
    return taut_arc(std::move(section), start, end, outward);
}

SectionPoint farthest(const Section& section, const Vec3& direction, const SectionPoint& otherwise) {
    const auto reach = [&](const SectionPoint& point) { return direction.dot(point.position); };
    return section.empty() ? otherwise : std::ranges::max(section, {}, reach);
}

TapeReading extent(const Section& section, const Vec3& direction) {
    if (section.empty()) {
        return {};
    }
    const SectionPoint start = farthest(section, -direction, section.front());
    SectionPoint end = farthest(section, direction, section.front());
    end.position = start.position + direction * direction.dot(end.position - start.position);
    return open_tape({start, end});
}

}  // namespace toile
