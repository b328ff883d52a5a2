#include "sketch/clips.h"

#include <fmt/format.h>

#include <map>

#include "hexadecimal.h"
#include "sketch/brushes.h"
#include "sketch/laying.h"
#include "toile/core/fields.h"
#include "toile/sketch/editing.h"

namespace toile {
namespace {

using namespace sketch;

struct ClippedStroke {
    Style style;
    bool filled = false;
    std::uint32_t group = 0;
    std::string points;
    std::string flat;  ///< from facets: each point's x and y on the plane that they face

    static void fields(auto& self, auto&& field) {
        field(self.style, {.name = "style"});
        field(self.filled, {.name = "filled"});
        field(self.group, {.name = "group"});
        field(self.points, {.name = "points", .required = true});
        field(self.flat, {.name = "flat"});
    }
};

struct ClippedTexture {
    std::string name;
    std::string file;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.file, {.name = "file", .required = true});
    }
};

struct StrokeClip {
    int version = 1;
    std::string surface;       ///< a hash of how the facets are joined; empty for a plane
    std::optional<Quat> turn;  ///< from that plane to the canvas; nothing where the strokes face no one way
    std::vector<ClippedTexture> textures;
    std::vector<ClippedStroke> strokes;

    static void fields(auto& self, auto&& field) {
        field(self.version, {.name = "toile_strokes", .minimum = 1, .maximum = 1, .required = true});
        field(self.surface, {.name = "surface"});
        field(self.turn, {.name = "turn"});
        field(self.textures, {.name = "textures"});
        field(self.strokes, {.name = "strokes", .required = true});
    }
};

std::string surface_of(const Facets* facets) {
    return facets != nullptr ? std::to_string(hash_of(std::as_bytes(facets->triangles()))) : "";
}

void check_point_count(std::size_t points) {
    if (points > max_clip_points) {
        throw Error(fmt::format("at most {} points can be copied at once: copy fewer strokes, or duplicate the canvas",
                                max_clip_points));
    }
}

/// Three faces of a cube or half a cylinder still face one way; a whole cylinder does not.
std::optional<Quat> way_they_face(std::span<const StrokeView> strokes, const Facets& facets) {
    Vec3 sum = Vec3::Zero();
    float whole = 0;
    for (const StrokeView& stroke : strokes) {
        Vec3 last = Vec3::Zero();
        for (const Point& point : stroke.points) {
            const Vec3 here = facets.position(point.spot);
            const bool begins = &point == stroke.points.data() || point.begins != 0;
            const float length = begins ? 1e-6F : (here - last).norm();
            sum += length * facets.normal(point.spot.facet);
            whole += length;
            last = here;
        }
    }
    return sum.norm() > 0.45F * whole ? std::optional(facing(sum / whole)) : std::nullopt;
}

StrokeClip read_clip(const Value& given) {
    Value parsed;
    try {
        parsed = given.is<std::string>() ? parse_json(given.text()) : Value();
    } catch (const Error&) {
        parsed = {};
    }
    const Value& clip = given.is<std::string>() ? parsed : given;
    if (!clip.is<Value::Record>() || clip.find("toile_strokes") == nullptr) {
        throw Error("there are no strokes to paste: copy some first");
    }
    return from_value<StrokeClip>(clip);
}

/// With `flatten`, as they lie on the plane that they face.
std::vector<Stroke> unpacked(const StrokeClip& clip, bool flatten) {
    std::vector<Stroke> strokes;
    std::size_t points = 0;
    for (const ClippedStroke& clipped : clip.strokes) {
        check_point_count(points += clipped.points.size() / (2 * sizeof(Point)));
        Stroke& stroke = strokes.emplace_back();
        stroke.head = {
            .group = clipped.group, .form = clipped.filled ? Form::region : Form::line, .style = clipped.style};
        stroke.points = from_value<std::vector<Point>>(bytes_of(clipped.points));
        if (flatten) {
            const auto flat = from_value<std::vector<Vec2>>(bytes_of(clipped.flat));
            if (flat.size() != stroke.points.size()) {
                throw Error("the copied strokes are damaged: copy them again");
            }
            for (std::size_t index = 0; index < flat.size(); ++index) {
                stroke.points[index].spot = {.at = Vec3(flat[index].x(), flat[index].y(), 0)};
            }
            stroke.head.style.fade.from = clip.turn->conjugate() * stroke.head.style.fade.from;
        }
        validate(stroke.view());
    }
    return strokes;
}

Box box_around(std::span<const Stroke> strokes, const Facets* facets) {
    Box box;
    for (const Stroke& stroke : strokes) {
        for (const Point& point : stroke.points) {
            if (facets != nullptr && point.spot.facet >= facets->triangles().size()) {
                throw Error("the copied strokes are damaged: copy them again");
            }
            box.extend(position_on(facets, point.spot));
        }
    }
    return box;
}

void slide(std::vector<Stroke>& strokes, const Pasting& pasting, const Facets* facets) {
    const Vec3 middle = box_around(strokes, facets).center();
    Vec3 to_place = pasting.at.value_or(middle) - middle;
    to_place.z() = facets != nullptr ? to_place.z() : 0;
    if (const Vec3 move = to_place + pasting.offset; !move.isZero(0)) {
        for (Stroke& stroke : strokes) {
            stroke = transformed(stroke.view(), Affine(Eigen::Translation3f(move)), facets);
        }
    }
}

/// Lays flat strokes on the plane that touches the facets, and presses them straight down.
void stamp(std::vector<Stroke>& strokes, const Pasting& pasting, const Facets& facets) {
    const Box box = box_around(strokes, nullptr);
    const Spot touch = facets.nearest(pasting.at.value_or(box.center()) + pasting.offset);
    const Vec3 normal = facets.normal(touch.facet);
    const Affine canvas_from_flat =
        Eigen::Translation3f(facets.position(touch)) * facing(normal) * Eigen::Translation3f(-box.center());
    const float depth = std::max(box.sizes().norm() / 2, 1e-3F);
    const auto landing = [&](const Vec3& point) {
        const std::optional<Spot> hit = facets.first_hit({point + depth / 2 * normal, -normal});
        return hit && (facets.position(*hit) - point).norm() <= depth ? hit : std::nullopt;
    };
    for (Stroke& stroke : strokes) {
        for (Point& point : stroke.points) {
            point.spot.at = canvas_from_flat * point.spot.at;
        }
        stroke.head.style.fade.from = canvas_from_flat.linear() * stroke.head.style.fade.from;
        stroke.points = stroke.head.form == Form::line ? laid_on(facets, stroke.points, landing) : std::vector<Point>();
    }
}

void add_textures(const StrokeClip& clip, std::span<Stroke> strokes, Drawing& drawing) {
    std::vector<std::shared_ptr<const Texture>> textures;
    textures.reserve(clip.textures.size());
    for (const ClippedTexture& texture : clip.textures) {
        textures.push_back(std::make_shared<const Texture>(Texture{texture.name, bytes_of(texture.file)}));
    }
    for (Stroke& stroke : strokes) {
        carry_texture(stroke.head.style, textures, drawing);
    }
}

}  // namespace

Value clip_of(const ChosenStrokes& chosen, const Shown& shown) {
    const Facets* facets = shown.posed.get();
    const std::vector<StrokeView> strokes = chosen.views();
    StrokeClip clip{.surface = surface_of(facets),
                    .turn = facets != nullptr ? way_they_face(strokes, *facets) : std::nullopt};
    const Vec3 middle = chosen.box(facets).center();
    std::map<std::uint32_t, std::uint32_t> numbers{{0, 0}};
    std::size_t points = 0;
    for (const StrokeView& stroke : strokes) {
        check_point_count(points += stroke.points.size());
        Style style = stroke.head.style;
        style.texture = style.medium == Medium::textured ? style.texture : 0;
        if (!numbers.contains(style.texture)) {
            const Texture& texture = *chosen.part().drawing.textures.at(style.texture - 1);
            clip.textures.push_back({texture.name, hex_of(texture.encoded.bytes)});
            numbers[style.texture] = static_cast<std::uint32_t>(clip.textures.size());
        }
        style.texture = numbers[style.texture];
        std::vector<Vec2> flat;
        for (const Point& point : clip.turn ? stroke.points : std::span<const Point>()) {
            flat.emplace_back((clip.turn->conjugate() * (facets->position(point.spot) - middle)).head<2>());
        }
        const Stroke seen = with_seen_widths(stroke, shown);
        clip.strokes.push_back({style, stroke.head.form == Form::region, stroke.head.group,
                                hex_of(std::as_bytes(std::span(seen.points))), hex_of(std::as_bytes(std::span(flat)))});
    }
    return to_value(clip);
}

std::vector<Stroke> strokes_of_clip(const Value& clip, const Pasting& pasting, CanvasPart& canvas, const Facets* facets,
                                    Report& report) {
    const StrokeClip read = read_clip(clip);
    const bool keeps_spots = read.surface == surface_of(facets) && !(pasting.at && read.turn);
    const bool flatten = !keeps_spots && !read.surface.empty();
    if (flatten && !read.turn) {
        throw Error("those strokes go round their canvas, and fit no other shape: transfer them as they are seen");
    }
    std::vector<Stroke> strokes = unpacked(read, flatten);
    if (strokes.empty()) {
        throw Error("there are no strokes to paste: copy some first");
    }
    if (std::ranges::all_of(strokes, [](const Stroke& stroke) { return stroke.head.form == Form::region; })) {
        check_holds_regions(canvas);
    }
    if (keeps_spots || facets == nullptr) {
        slide(strokes, pasting, facets);
    } else {
        stamp(strokes, pasting, *facets);
    }
    const std::size_t lost = std::erase_if(strokes, [](const Stroke& stroke) { return stroke.points.empty(); });
    if (strokes.empty()) {
        throw Error("pasted there, the strokes miss the canvas");
    }
    if (lost > 0) {
        report.warnings.push_back(fmt::format(
            "{} of the strokes were left out: they miss the canvas, or are filled areas, which need a flat one", lost));
    }
    add_textures(read, strokes, canvas.drawing);
    return strokes;
}

}  // namespace toile
