#pragma once

#include <fmt/format.h>

#include "examples.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"

namespace toile::testing {

/// Works on an empty document, in a scratch folder that holds dots.png, pen.csv, and cube.obj, which is a metre
/// wide about the origin.
class SketchTest : public ::testing::Test {
protected:
    SketchTest() {
        std::filesystem::current_path(folder.path());
        write_file("cube.obj",
                   "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\nv -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\n"
                   "v -.5 .5 .5\nf 5 6 7 8\nf 2 1 4 3\nf 6 2 3 7\nf 1 5 8 4\nf 8 7 3 4\nf 1 2 6 5\n");
        write_file("pen.csv", "stroke,x,y,pressure\n1,0,0,1\n1,0.2,0.1,0.5\n");
        Image dots(4, 2);
        std::fill_n(dots.pixel(1, 1), 4, 255);
        write_file("dots.png", encode_png(dots));
    }
    ~SketchTest() override { std::filesystem::current_path(earlier_folder); }

    /// Runs one step, or several with commas between them, and gives the last one's report.
    Report run(const std::string& json) {
        Report report;
        for (const Call& call : read_script(parse_json("[" + json + "]"))) {
            report = document.apply(call);
        }
        return report;
    }
    std::string refusal(const std::string& json) {
        return error_of([&] { run(json); });
    }

    [[nodiscard]] const Object& object(std::string_view name) const {
        const Object* found = document.scene().find(name);
        if (found == nullptr) {
            throw Error(fmt::format("the scene has no '{}'", name));
        }
        return *found;
    }
    [[nodiscard]] const CanvasPart& canvas(std::string_view name = "Canvas") const {
        return *object(name).as<CanvasPart>();
    }
    [[nodiscard]] Affine place(std::string_view name, std::optional<double> time = {}) const {
        return world_from_object(document.scene(), object(name).id, time);
    }

    [[nodiscard]] std::vector<sketch::Stroke> strokes(std::string_view name = "Canvas", std::size_t layer = 0,
                                                      std::size_t cel = 0) const {
        std::vector<sketch::Stroke> all;
        canvas(name).drawing.layers.at(layer).cels.at(cel).strokes.for_each(
            [&](const sketch::StrokeView& stroke) { all.emplace_back(stroke); });
        return all;
    }
    [[nodiscard]] std::vector<sketch::StrokeId> ids(std::string_view name = "Canvas", std::size_t layer = 0,
                                                    std::size_t cel = 0) const {
        std::vector<sketch::StrokeId> all;
        for (const sketch::Stroke& stroke : strokes(name, layer, cel)) {
            all.push_back(stroke.head.id);
        }
        return all;
    }

    /// Where the points of a stroke in a canvas's lowest layer are in the world.
    [[nodiscard]] std::vector<Vec3> line(std::string_view name, std::size_t index = 0,
                                         std::optional<double> time = {}) const {
        const Frame frame = evaluate(document.scene(), time);
        const PlacedCanvas& placed = *find_canvas(frame, object(name).id);
        const sketch::Stroke stroke = strokes(name).at(index);
        std::vector<Vec3> points;
        points.reserve(stroke.points.size());
        for (const sketch::Point& point : stroke.points) {
            points.push_back(placed.world_from_canvas * position_on(placed.shown->posed.get(), point.spot));
        }
        return points;
    }

    std::filesystem::path earlier_folder = std::filesystem::current_path();
    ScratchFolder folder;
    Document document;
};

inline ::testing::AssertionResult is_at(const Vec3& found, const Vec3& expected, float tolerance = 1e-4F) {
    if ((found - expected).norm() <= tolerance) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << found.transpose() << " is not at " << expected.transpose();
}

}  // namespace toile::testing
