#include "basting/stops.h"

namespace toile::draping {

Stops::Stops(const Surfaces& surfaces, std::span<const Touch> touches, std::span<const Touch> tugs, float step,
             float friction) {
    constexpr float easing_speed = 0.06F;
    constexpr float tugging_speed = 0.4F;
    stops_.reserve(touches.size() + tugs.size());
    for (const Touch& tug : tugs) {
        add(surfaces, tug, tugging_speed * step, 0);
    }
    // Colliders have the last word.
    for (const bool within_cloth : {true, false}) {
        for (const Touch& touch : touches) {
            if (surfaces.is_cloth(std::ranges::max(touch.vertices)) == within_cloth) {
                const bool on_floor = touch.vertices[1] == surfaces.floor_vertex;
                add(surfaces, touch, (on_floor ? tugging_speed : easing_speed) * step, friction);
            }
        }
    }
}

void Stops::add(const Surfaces& surfaces, const Touch& touch, float opening, float friction) {
    const float mobility = touch.mobility(surfaces);
    Stop stop{.normal = touch.normal, .start = touch.distance_at(surfaces.from), .opening = opening, .gap = touch.gap};
    float most = 0;
    for (const Index v : touch.vertices) {
        most = std::max(most, surfaces.mobility(v));
    }
    for (int i = 0; i < 4; ++i) {
        const Index v = touch.vertices[i];
        const float weight = touch.weights[i];
        if (!surfaces.is_cloth(v)) {
            stop.offset += weight * surfaces.from[v].cast<float>();
            stop.drift += weight * between(surfaces.from[v], surfaces.to[v]);
        } else if (weight != 0) {
            stop.vertices[stop.count] = v;
            stop.weights[stop.count] = weight;
            stop.yields[stop.count++] = weight * surfaces.mobility(v) / std::max(mobility, 0.1F * most);
            const Fabric& fabric = surfaces.layout.cloth.fabrics[surfaces.layout.fabric_of[v]];
            stop.friction = friction * static_cast<float>(fabric.friction);
        }
    }
    stops_.push_back(stop);
}

[[gnu::flatten]] void Stops::enforce(const Quads& before, Quads& points, float time, float length) const {
    for (const Stop& stop : stops_) {
        Quad apart = stop.offset + time * stop.drift;
        for (int i = 0; i < stop.count; ++i) {
            apart += stop.weights[i] * points[stop.vertices[i]];
        }
        const float depth = std::min(stop.start + time * stop.opening, stop.gap) - apart.dot(stop.normal);
        if (depth <= 0) {
            continue;
        }
        Quad slip = length * stop.drift;
        for (int i = 0; i < stop.count; ++i) {
            slip += stop.weights[i] * (points[stop.vertices[i]] - before[stop.vertices[i]]);
        }
        slip -= slip.dot(stop.normal) * stop.normal;
        const float grip = stop.friction * depth;
        const Quad push = depth * stop.normal - slip * (grip / std::max({slip.norm(), grip, 1e-12F}));
        for (int i = 0; i < stop.count; ++i) {
            points[stop.vertices[i]] += stop.yields[i] * push;
        }
    }
}

}  // namespace toile::draping
