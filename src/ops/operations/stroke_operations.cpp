#include <fmt/format.h>

#include <cmath>

#include "registry.h"
#include "sketch/brushes.h"
#include "sketch/cels.h"
#include "sketch/chosen.h"
#include "toile/sketch/editing.h"

namespace toile {
namespace {

using namespace sketch;

struct DeleteStrokes : StrokesAddress {
    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        chosen.remove();
        chosen.store(work.scene);
    }
};

struct GroupStrokes : StrokesAddress {
    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        chosen.add_their_groups();
        if (!chosen.share_a_cel()) {
            throw Error("strokes can be grouped only within one drawing of one layer");
        }
        const std::uint32_t group = take_id(chosen.part().drawing);
        chosen.rewrite_heads([&](Head& head) { head.group = group; });
        chosen.store(work.scene);
    }
};

struct UngroupStrokes : StrokesAddress {
    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        chosen.add_their_groups();
        if (std::ranges::any_of(chosen.found(), [](const auto& each) { return each.stroke.head.group != 0; })) {
            chosen.rewrite_heads([](Head& head) { head.group = 0; });
            chosen.store(work.scene);
        }
    }
};

struct TransformStrokes : StrokesAddress {
    Vec3 move = Vec3::Zero();
    float angle = 0;
    Vec3 axis = Vec3::UnitZ();
    Vec2 scale = Vec2::Ones();
    std::optional<Vec3> about;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        StrokesAddress::fields(self, field);
        field(self.move, place_parameter("move", "In the canvas's frame, as are the others; it comes last"));
        field(self.angle, {.name = "turn", .help = "Anticlockwise about `axis`", .quantity = Quantity::angle});
        field(self.axis, {.name = "axis", .help = "Of the turn"});
        field(self.scale, {.name = "scale",
                           .help = "Along X and Y, or on facets across `axis`; it comes first. Below 0 it mirrors",
                           .minimum = -1e4,
                           .maximum = 1e4});
        field(self.about, place_parameter("about", "The point that the turn and the scale leave; else their middle"));
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        if (scale.cwiseAbs().minCoeff() < 1e-4F) {
            throw Error("a scale of 0 would leave nothing of the strokes");
        }
        ChosenStrokes chosen = chosen_in(work.scene);
        chosen.add_their_groups();
        const auto facets = facets_of(work.scene, canvas_for(work.scene, canvas), time);
        const Vec3 centre = about ? *about : Vec3(chosen.box(facets.get()).center());
        const Mat3 axes = facing(axis).toRotationMatrix();
        Mat3 stretch = Vec3(scale.x(), scale.y(), std::sqrt(std::abs(scale.prod()))).asDiagonal();
        if (facets) {
            stretch = axes * stretch * axes.transpose();
        }
        Affine change = Affine::Identity();
        change.linear() = Eigen::AngleAxisf(angle, axis.stableNormalized()).toRotationMatrix() * stretch;
        change.translation() = move + (centre - change.linear() * centre);
        chosen.rewrite([&](const StrokeView& stroke) { return transformed(stroke, change, facets.get()); });
        chosen.store(work.scene);
    }
};

struct RestyleStrokes : StrokesAddress {
    std::optional<Medium> medium;
    std::optional<Mode> mode;
    std::optional<Vec3> colour;
    std::optional<float> opacity;
    std::optional<std::uint32_t> texture;
    std::string picture;
    std::optional<Fade> fade;
    std::optional<float> width;
    float width_scale = 1;

    static void fields(auto& self, auto&& field) {
        StrokesAddress::fields(self, field);
        field(self.medium, {.name = "medium", .help = "What they look drawn with"});
        field(self.mode, {.name = "mode", .help = "Whether they paint over earlier strokes or mix with them"});
        field(self.colour, {.name = "colour", .help = "sRGB", .minimum = 0, .maximum = 1});
        field(self.opacity,
              {.name = "opacity", .help = "From 0 to 1", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
        field(self.texture, {.name = "texture", .help = "Which of the canvas's brush textures; 0 is chalk"});
        field(self.picture, {.name = "picture", .help = "Or a file for it, as `add_brush_texture` takes"});
        field(self.fade, {.name = "fade", .help = "How their opacity depends on the view; `{}` for not at all"});
        field(self.width, {.name = "width",
                           .help = "Of each one's widest point",
                           .quantity = Quantity::length,
                           .minimum = 1e-6,
                           .maximum = 1000});
        field(self.width_scale,
              {.name = "width_scale", .help = "Times their widths", .minimum = 1e-3, .maximum = 1000});
    }

    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        Drawing& drawing = chosen.part().drawing;
        const auto number = picture.empty() ? texture : texture_number(drawing, picture);
        const auto shown = width ? placed_canvas(work.scene, canvas_for(work.scene, canvas), {}).shown : nullptr;
        chosen.rewrite([&](const StrokeView& original) {
            Stroke stroke(original);
            Style& style = stroke.head.style;
            style = {.medium = medium.value_or(number > 0U ? Medium::textured : style.medium),
                     .mode = mode.value_or(style.mode),
                     .colour = colour.value_or(style.colour),
                     .opacity = opacity.value_or(style.opacity),
                     .texture = number.value_or(style.texture),
                     .fade = fade.value_or(style.fade)};
            check_texture(style, drawing);
            if (stroke.head.form == Form::line) {
                widen(stroke.points);
                if (shown) {
                    store_seen_widths(stroke.points, *shown);
                }
            }
            return stroke;
        });
        chosen.store(work.scene);
    }

    void widen(std::span<Point> points) const {
        const float widest = std::ranges::max(points, {}, &Point::width).width;
        for (Point& point : points) {
            if (width) {
                point.width = widest > 0 ? point.width / widest * *width : *width;
            }
            point.width *= width_scale;
        }
    }
};

enum class End { front, back };

constexpr auto enum_names(End /*tag*/) {
    return std::array{"front", "back"};
}

struct OrderStrokes : StrokesAddress {
    End to = End::front;
    CelChoice cel;

    static void fields(auto& self, auto&& field) {
        StrokesAddress::fields(self, field);
        field(self.to, {.name = "to", .help = "On the other strokes, or under them"});
        field(self.cel.layer,
              {.name = "layer", .help = "The layer that they move to, from 0; else each stays in its own"});
        field(self.cel.cel, cel_index_parameter);
        field(self.cel.time, seen_time_parameter);
    }

    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        chosen.add_their_groups();
        const std::vector<Stroke> moved = chosen.copies();
        const std::vector<ChosenStrokes::Found>& found = chosen.found();
        chosen.remove();
        if (cel.layer || cel.cel) {
            CelChoice target = cel;
            target.layer = cel.layer.value_or(found.back().layer);
            chosen.store(work.scene);
            OpenCel open(work.scene, canvas_for(work.scene, canvas), target);
            put(moved, open.strokes());
            open.store(work.scene);
            return;
        }
        for (std::size_t first = 0, next = 1; first < found.size(); ++next) {
            if (next == found.size() || found[next].layer != found[first].layer ||
                found[next].cel != found[first].cel) {
                put(std::span(moved).subspan(first, next - first),
                    chosen.part().drawing.layers[found[first].layer].cels[found[first].cel].strokes);
                first = next;
            }
        }
        chosen.store(work.scene);
    }

    void put(std::span<const Stroke> moved, StrokeList& list) const {
        if (to == End::front) {
            list.append(moved);
        } else {
            put_beneath(moved, list);
        }
    }
};

}  // namespace

std::vector<Operation> stroke_operations() {
    return {
        define<DeleteStrokes>({.name = "delete_strokes", .title = "Delete strokes", .help = "Removes strokes."}),
        define<GroupStrokes>({.name = "group_strokes",
                              .title = "Group strokes",
                              .help = "Makes strokes, and the groups that they are in, one group that is selected and "
                                      "moved together."}),
        define<UngroupStrokes>({.name = "ungroup_strokes",
                                .title = "Ungroup strokes",
                                .help = "Breaks up the groups that strokes are in."}),
        define<TransformStrokes>({.name = "transform_strokes",
                                  .title = "Move strokes",
                                  .help = "Scales, turns and moves strokes, with their groups, within their canvas."}),
        define<RestyleStrokes>({.name = "restyle_strokes",
                                .title = "Restyle strokes",
                                .help = "Changes how strokes look. What is left out stays as it is."}),
        define<OrderStrokes>({.name = "order_strokes",
                              .title = "Reorder strokes",
                              .help = "Brings strokes, with their groups, to the front or the back, or into another "
                                      "layer."})};
}

}  // namespace toile
