#pragma once

#include <cmath>
#include <functional>

#include "toile/sketch/pen.h"

namespace toile::testing {

/// The plane z = 0 from its front, about its origin, at one millimetre to a pixel.
inline View millimetre_view() {
    return {{.eye = {0, 0, 1}, .target = {0, 0, 0}, .field_of_view = 2 * std::atan(0.5F)}, {1000, 1000}};
}

/// Where that view shows a place.
inline Vec2 pixel_at(const Vec2& place) {
    return {500 + 1000 * place.x(), 500 - 1000 * place.y()};
}

/// `count` places, for numbers from 0 to 1.
inline std::vector<Vec2> sampled(int count, const std::function<Vec2(float)>& place) {
    std::vector<Vec2> places;
    places.reserve(count);
    for (int index = 0; index < count; ++index) {
        places.push_back(place(static_cast<float>(index) / static_cast<float>(count - 1)));
    }
    return places;
}

inline std::vector<Vec2> arc(float radius, float from, float to, int count = 100) {
    return sampled(count, [&](float share) {
        const float angle = std::lerp(from, to, share);
        return Vec2(radius * std::cos(angle), radius * std::sin(angle));
    });
}

/// A line of one width with exactly these points.
inline sketch::Stroke line_of(const std::vector<Vec2>& places, float width, sketch::StrokeId id = 1) {
    sketch::Stroke stroke;
    stroke.head.id = id;
    for (const Vec2& place : places) {
        stroke.points.push_back({.spot = {.at = {place.x(), place.y(), 0}}, .width = width});
    }
    return stroke;
}

/// What a pen leaves that goes through places in that view, with a pressure that wavers from 0.6 to 1.
inline sketch::Stroke penned(const std::vector<Vec2>& places, const sketch::Brush& brush) {
    sketch::WetStroke wet(brush, {});
    const View view = millimetre_view();
    float seconds = 0;
    for (const Vec2& place : places) {
        wet.add({.pixel = pixel_at(place), .pressure = 0.8F + 0.2F * std::sin(9 * seconds), .seconds = seconds}, view);
        seconds += 0.005F;
    }
    return wet.finished();
}

/// An oval of 30 by 20 cm, shaded in with ink of 2 cm: one stroke that goes to and fro across it, and one up and down.
inline std::vector<sketch::Stroke> scribble() {
    sketch::Brush brush = sketch::brush_of(sketch::Medium::ink);
    brush.width = 0.02F;
    std::vector<sketch::Stroke> strokes;
    for (const bool upright : {false, true}) {
        const auto place = [&](float share) {
            const float along = 1.9F * share - 0.95F;
            const float across = std::sqrt(1 - along * along) * std::sin(share * 2 * pi * 18);
            const float shake = 0.01F * std::sin(710 * share);
            return upright ? Vec2(0.15F * (along + shake), 0.1F * across)
                           : Vec2(0.15F * across, 0.1F * (along + shake));
        };
        strokes.push_back(penned(sampled(1200, place), brush));
    }
    return strokes;
}

inline std::vector<sketch::StrokeView> views_of(const std::vector<sketch::Stroke>& strokes) {
    std::vector<sketch::StrokeView> views;
    views.reserve(strokes.size());
    for (const sketch::Stroke& stroke : strokes) {
        views.push_back(stroke.view());
    }
    return views;
}

}  // namespace toile::testing
