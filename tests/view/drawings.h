#pragma once

#include <gtest/gtest.h>

#include "shapes.h"
#include "toile/sketch/pen.h"
#include "toile/sketch/shown.h"

namespace toile::testing {

using Colour = Eigen::Vector3i;

inline const Vec3 red(1, 0, 0);
inline const Vec3 green(0, 1, 0);
inline const Vec3 blue(0, 0, 1);
inline const Vec3 white(1, 1, 1);
inline const Vec3 black(0, 0, 0);

inline sketch::Stroke line_through(std::initializer_list<Vec3> places, float width, const sketch::Style& style) {
    static sketch::StrokeId last = 0;
    sketch::Stroke stroke;
    stroke.head = {.id = ++last, .style = style};
    for (const Vec3& place : places) {
        stroke.points.push_back({.spot = {place}, .width = width});
    }
    return stroke;
}

/// From x = -`reach` to `reach`.
inline sketch::Stroke bar(const sketch::Style& style, float width = 0.3F, float y = 0, float reach = 0.8F) {
    return line_through({{-reach, y, 0}, {reach, y, 0}}, width, style);
}

/// A filled square about the origin.
inline sketch::Stroke square(const sketch::Style& style, float reach = 0.5F) {
    sketch::Stroke stroke =
        line_through({{-reach, -reach, 0}, {reach, -reach, 0}, {reach, reach, 0}, {-reach, reach, 0}}, 0, style);
    stroke.head.form = sketch::Form::region;
    return stroke;
}

inline sketch::ShownLayer layer_of(const std::vector<sketch::Stroke>& strokes) {
    sketch::ShownLayer layer;
    layer.strokes.append(strokes);
    return layer;
}

inline Affine moved(float x, float y, float z, float yaw = 0) {
    return Affine(Eigen::Translation3f(x, y, z) * turn(yaw, Vec3::UnitY()));
}

/// A canvas on a mesh, with nothing drawn.
inline sketch::Shown on_facets(const Mesh& mesh, bool on_skin) {
    const auto facets = std::make_shared<const sketch::Facets>(mesh);
    return {.mesh = mesh, .rest = facets, .posed = facets, .on_skin = on_skin};
}

inline Colour colour_in(const Image& image, int x, int y) {
    return {image.pixel(x, y)[0], image.pixel(x, y)[1], image.pixel(x, y)[2]};
}

/// The greatest difference in one channel of one pixel.
inline int difference(const Image& a, const Image& b) {
    int most = a.rgba.size() == b.rgba.size() ? 0 : 255;
    for (std::size_t at = 0; at < std::min(a.rgba.size(), b.rgba.size()); ++at) {
        most = std::max(most, std::abs(a.rgba[at] - b.rgba[at]));
    }
    return most;
}

/// White paper, and a camera that sees 2 m of it from bottom to top, at 60 pixels to the metre.
class DrawingTest : public ::testing::Test {
protected:
    /// Returns the canvas, which may still be changed.
    sketch::Shown& add(sketch::Shown shown, const Affine& place = Affine::Identity()) {
        const auto kept = std::make_shared<sketch::Shown>(std::move(shown));
        frame.canvases.push_back({static_cast<ObjectId>(10 + frame.canvases.size()), kept, place});
        return *kept;
    }
    sketch::Shown& add_plane(const std::vector<sketch::Stroke>& strokes, const Affine& place = Affine::Identity()) {
        sketch::Shown shown;
        shown.layers.push_back(layer_of(strokes));
        return add(std::move(shown), place);
    }

    void render() { image = offscreen.render(frame, camera, settings, size); }

    [[nodiscard]] Colour at(const Vec3& point) const {
        const Vec2 place = *project(camera, size, point);
        return colour_in(image, static_cast<int>(place.x()), static_cast<int>(place.y()));
    }

    /// Whether a point of the world appears in a colour, to within `levels` of 255.
    [[nodiscard]] ::testing::AssertionResult shows(const Vec3& point, const Vec3& colour, float levels = 0.5F) const {
        const Colour seen = at(point);
        if ((seen.cast<float>() - 255 * colour).cwiseAbs().maxCoeff() <= levels) {
            return ::testing::AssertionSuccess();
        }
        return ::testing::AssertionFailure() << "it shows " << seen.x() << ", " << seen.y() << ", " << seen.z();
    }

    /// How much of the paper's green is covered, in pixels.
    [[nodiscard]] float inked() const {
        int sum = 0;
        for (std::size_t green_at = 1; green_at < image.rgba.size(); green_at += 4) {
            sum += 255 - image.rgba[green_at];
        }
        return static_cast<float>(sum) / 255;
    }

    Offscreen offscreen;
    Frame frame;
    Camera camera{.eye = {0, 0, 4}, .target = {0, 0, 0}, .field_of_view = 2 * std::atan(0.25F)};
    ViewSettings settings{.background = Background::paper, .grid = false, .shadows = false, .paper = white};
    PixelSize size{160, 120};
    Image image;
};

}  // namespace toile::testing
