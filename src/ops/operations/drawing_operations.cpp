#include <fmt/format.h>

#include <cmath>

#include "lookup.h"
#include "registry.h"
#include "sketch/brushes.h"
#include "sketch/cels.h"
#include "sketch/new_canvas.h"

namespace toile {
namespace {

using namespace sketch;

/// A pressure for each point of a line, from some that lie evenly along it. A straight line gains the points for them.
std::vector<float> spread_along(std::vector<Vec3>& line, const std::vector<float>& pressures) {
    if (pressures.size() < 2 || pressures.size() == line.size()) {
        return pressures;
    }
    const auto last = static_cast<float>(pressures.size() - 1);
    if (line.size() == 2) {
        const Vec3 start = line[0];
        const Vec3 end = line[1];
        line.clear();
        for (std::size_t index = 0; index < pressures.size(); ++index) {
            line.emplace_back(start + (end - start) * (static_cast<float>(index) / last));
        }
        return pressures;
    }
    std::vector<float> spread{0};
    for (std::size_t index = 1; index < line.size(); ++index) {
        spread.push_back(spread.back() + (line[index] - line[index - 1]).norm());
    }
    const float length = spread.back();
    for (float& each : spread) {
        const float place = (length > 0 ? each / length : 0.5F) * last;
        const std::size_t before = std::min(static_cast<std::size_t>(place), pressures.size() - 2);
        each = std::lerp(pressures[before], pressures[before + 1], place - static_cast<float>(before));
    }
    return spread;
}

struct DrawStroke {
    static constexpr std::size_t max_points = 1'000'000;

    Value canvas;
    CelChoice cel;
    Value brush;
    Value points;
    std::vector<Value> lines;
    Value at;
    std::vector<float> pressures;
    sketch::Tracing how{.smooth = false};

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        CelChoice::fields(self.cel, field);
        field(self.brush, brush_parameter);
        field(self.points, {.name = "points",
                            .help = "Each `[x, y]` or `[x, y, z]`, in the canvas's frame; on facets, the nearest "
                                    "places are taken. A flat list has two numbers for each, or on facets three"});
        field(self.lines, {.name = "lines", .help = "Or several such lists, for a stroke each"});
        field(self.at, {.name = "at", .help = "Offsets, in the same form: all is drawn once at each"});
        field(self.pressures, {.name = "pressures",
                               .help = "One for each point, or any number to spread along the line; else full",
                               .minimum = 0,
                               .maximum = 1});
        field(self.how.smooth,
              {.name = "smooth", .help = "Whether it curves through the points; one that is given twice is a corner"});
        field(self.how.closed, {.name = "closed", .help = "Whether it goes back to the first point"});
        field(self.how.filled, {.name = "filled", .help = "Whether it is the area inside, in place of the line"});
    }

    void run(Work& work) const {
        const Object& target = canvas_for(work.scene, canvas);
        OpenCel open(work.scene, target, cel);
        if (how.filled) {
            check_holds_regions(open.part());
        }
        const Value::List ids =
            open.append(drawn(facets_of(work.scene, target, cel.time).get(), work.context.progress));
        work.report.data["stroke"] = ids.front();
        if (ids.size() > 1) {
            work.report.data["strokes"] = ids;
        }
        open.store(work.scene);
    }

    [[nodiscard]] std::vector<Stroke> drawn(const Facets* facets, const Progress& progress) const {
        if (points.is_null() == lines.empty()) {
            throw Error("give `points` for one stroke, or `lines` for several");
        }
        const std::size_t numbers = facets != nullptr ? 3 : 2;
        const Brush tip = brush_for(brush);
        std::vector<Stroke> strokes;
        std::size_t made = 0;
        for (const Vec3& offset : at.is_null() ? std::vector<Vec3>{Vec3::Zero()} : read_points(at, "at", numbers)) {
            for (const Value& given : lines.empty() ? std::span(&points, 1) : std::span(lines)) {
                progress.check();
                std::vector<Vec3> line = read_points(given, lines.empty() ? "points" : "lines", numbers);
                for (Vec3& point : line) {
                    point += offset;
                }
                const std::vector<float> pressed = spread_along(line, pressures);
                made += strokes.emplace_back(traced(line, pressed, tip, how, facets)).points.size();
                if (made > max_points) {
                    throw Error(fmt::format("one step draws at most {} points: split it into several", max_points));
                }
            }
        }
        return strokes;
    }
};

struct AddStroke {
    static constexpr std::size_t numbers_per_point = 8;

    Value canvas;
    Value new_canvas;
    CelChoice cel;
    bool new_cel = false;
    Style style;
    std::string picture;
    std::vector<double> points;
    bool filled = false;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.new_canvas, {.name = "new_canvas", .help = "Or what `add_canvas` takes, to make one first"});
        CelChoice::fields(self.cel, field);
        field(self.new_cel, new_cel_parameter);
        field(self.style, {.name = "style", .help = "Its medium, colour and opacity"});
        field(self.picture, {.name = "picture", .help = "A file, as `add_brush_texture` takes, to texture it with"});
        field(self.points, {.name = "points",
                            .help = "Eight numbers for each: x, y, z, facet, width, opacity, time, and 1 where the "
                                    "line begins again. On facets, x and y are the shares of the second and third "
                                    "corners",
                            .required = true});
        field(self.filled, {.name = "filled", .help = "Whether the points are the outline of an area"});
    }

    void run(Work& work) const {
        if (!new_canvas.is_null() && !canvas.is_null()) {
            throw Error("give `canvas` or `new_canvas`, not both");
        }
        const Value target = new_canvas.is_null() ? canvas : add_canvas(work, new_canvas);
        OpenCel open(work.scene, canvas_for(work.scene, target), cel, new_cel);
        std::vector<Stroke> added(1);
        added[0].head = {.form = filled ? Form::region : Form::line, .style = style};
        added[0].points = read();
        if (!picture.empty()) {
            added[0].head.style.medium = Medium::textured;
            added[0].head.style.texture = texture_number(open.part().drawing, picture);
        }
        work.report.data["stroke"] = open.append(std::move(added))[0];
        open.store(work.scene);
    }

    [[nodiscard]] std::vector<Point> read() const {
        if (points.size() % numbers_per_point != 0) {
            throw Error(fmt::format("points: each has {} numbers, and there are {}", numbers_per_point, points.size()));
        }
        if (filled && points.size() < 3 * numbers_per_point) {
            throw Error("a filled area needs three points");
        }
        std::vector<Point> line;
        line.reserve(points.size() / numbers_per_point);
        for (std::size_t first = 0; first < points.size(); first += numbers_per_point) {
            const auto number = [&](std::size_t index) { return static_cast<float>(points[first + index]); };
            const double facet = points[first + 3];
            if (facet < 0 || facet >= 1e9 || facet != std::floor(facet) || number(6) < 0 || number(6) > 1e5F) {
                throw Error(fmt::format("points: the facet or the time of point {} is out of range", line.size() + 1));
            }
            line.push_back({.spot = {Vec3(number(0), number(1), number(2)), static_cast<Index>(facet)},
                            .width = number(4),
                            .opacity = number(5),
                            .time = number(6),
                            .begins = number(7) != 0 ? 1U : 0U});
        }
        return line;
    }
};

struct AddBrushTexture {
    Value canvas;
    std::string path;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.path, {.name = "path", .help = "A PNG or JPEG file of up to 4,096 pixels a side", .required = true});
    }

    void run(Work& work) const {
        const Object& target = canvas_for(work.scene, canvas);
        const auto part = std::make_shared<CanvasPart>(*target.as<CanvasPart>());
        const std::size_t before = part->drawing.textures.size();
        work.report.data["texture"] = texture_number(part->drawing, path);
        if (part->drawing.textures.size() > before) {
            work.scene.replace_part(target.id, part);
        }
    }
};

}  // namespace

std::vector<Operation> drawing_operations() {
    return {define<DrawStroke>({.name = "draw_stroke",
                                .title = "Draw",
                                .help = "Draws a line or a filled shape through points, with a brush. Reports "
                                        "`stroke`: its id on that canvas; and `strokes` if there are several."}),
            define<AddStroke>({.name = "add_stroke",
                               .title = "Draw",
                               .help = "Adds a stroke exactly as it is given, as the window does when the pen is "
                                       "lifted. Reports `stroke`."}),
            define<AddBrushTexture>({.name = "add_brush_texture",
                                     .title = "Add brush texture",
                                     .help = "Keeps a picture in a canvas, for textured brushes. Reports `texture`: "
                                             "the number for a style."})};
}

}  // namespace toile
