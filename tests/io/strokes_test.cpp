#include <gmock/gmock.h>

#include <sstream>

#include "toile/io/canvas_surfaces.h"
#include "toile/io/obj.h"
#include "toile/io/view_svg.h"
#include "toile/sketch/shown.h"

namespace toile::testing {
namespace {

using namespace sketch;
using ::testing::HasSubstr;
using ::testing::Not;

const Style red{.colour = {1, 0, 0}};
const Style blue{.colour = {0, 0, 1}};

/// The plane z = 0 shows from -1 to 1, at 100 pixels to a metre.
const View front{{.eye = {0, 0, 2}, .target = {0, 0, 0}, .field_of_view = 2 * std::atan(0.5F)}, {200, 200}};

/// 10 cm wide.
Stroke line(const Style& style, const std::vector<Vec2>& points) {
    Stroke stroke;
    stroke.head = {.id = 1, .style = style};
    for (const Vec2& point : points) {
        stroke.points.push_back({.spot = {Vec3(point.x(), point.y(), 0)}, .width = 0.1F});
    }
    return stroke;
}

Stroke square(const Style& style, float half) {
    Stroke stroke = line(style, {{-half, -half}, {half, -half}, {half, half}, {-half, half}});
    stroke.head.form = Form::region;
    return stroke;
}

PlacedCanvas canvas(const std::vector<Stroke>& strokes, const Affine& place = Affine::Identity(), Look look = {}) {
    const auto shown = std::make_shared<Shown>();
    shown->look = std::move(look);
    shown->layers.emplace_back().strokes.append(strokes);
    return {1, shown, place};
}

/// Whether a point is inside the loops of a path's data, by the non-zero rule.
bool covers(const std::string& data, const Vec2& point) {
    int winding = 0;
    std::istringstream loops(data);
    for (std::string text; std::getline(loops, text, 'Z');) {
        std::ranges::replace_if(text, [](char c) { return c == ',' || c == 'M'; }, ' ');
        std::istringstream numbers(text);
        std::vector<Vec2> loop;
        for (Vec2 corner; numbers >> corner.x() >> corner.y();) {
            loop.emplace_back(corner - point);
        }
        for (std::size_t k = 0; k < loop.size(); ++k) {
            const Vec2& from = loop[k];
            const Vec2& to = loop[(k + 1) % loop.size()];
            const bool rises = to.y() > 0;
            if ((from.y() > 0) != rises && (from.x() * to.y() > from.y() * to.x()) == rises) {
                winding += rises ? 1 : -1;
            }
        }
    }
    return winding != 0;
}

/// The fills of the paths over a pixel, from the lowest.
std::string fills_at(const std::string& svg, float x, float y) {
    std::string fills;
    for (std::size_t at = svg.find("<path"); at != std::string::npos; at = svg.find("<path", at + 1)) {
        const auto value = [&](const std::string& name) {
            const std::size_t first = svg.find(' ' + name + "=\"", at) + name.size() + 3;
            return svg.substr(first, svg.find('"', first) - first);
        };
        fills += covers(value("d"), {x, y}) ? value("fill") : "";
    }
    return fills;
}

TEST(ViewSvg, PutsAStrokeWhereTheCameraSeesItAtItsWidth) {
    const Frame frame{.canvases = {canvas({line(red, {{0.2F, 0.5F}, {0.8F, 0.5F}})})}};
    const std::string svg = encode_view_svg(frame, front);
    EXPECT_THAT(svg, HasSubstr(R"(viewBox="0 0 200 200")"));
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_EQ(fills_at(svg, 150, 50 + 4.8F * side), "#ff0000");
        EXPECT_EQ(fills_at(svg, 150, 50 + 5.2F * side), "");
    }
    View other = front;
    other.camera.mirrored = other.camera.orthographic = true;
    EXPECT_EQ(fills_at(encode_view_svg(frame, other), 50, 54.8F), "#ff0000");
    EXPECT_EQ(fills_at(encode_view_svg(frame, other), 150, 50), "");
}

TEST(ViewSvg, PaintsAStrokeOnceWhereItCrossesItselfAndLaterOnesOverIt) {
    const Style marker{.medium = Medium::marker, .mode = Mode::blend, .colour = {1, 0, 0}, .opacity = 0.5F};
    const Stroke loop = line(marker, {{-0.5F, 0}, {0.5F, 0}, {0.5F, 0.5F}, {0, 0.5F}, {0, -0.5F}});
    const std::string svg =
        encode_view_svg({.canvases = {canvas({loop, line(blue, {{-0.3F, -1}, {-0.3F, 1}})})}}, front);
    EXPECT_EQ(fills_at(svg, 100, 100), "#ff0000");
    EXPECT_EQ(fills_at(svg, 125, 75), "");
    EXPECT_EQ(fills_at(svg, 70, 100), "#ff0000#0000ff");
    EXPECT_THAT(svg, HasSubstr(R"(fill-opacity="0.500" style="mix-blend-mode:multiply")"));
}

TEST(ViewSvg, CutsCanvasesThatPassThroughEachOther) {
    const Affine turned(turn(pi / 4, Vec3::UnitY()));
    const std::string svg =
        encode_view_svg({.canvases = {canvas({square(red, 0.5F)}), canvas({square(blue, 0.5F)}, turned)}}, front);
    EXPECT_EQ(fills_at(svg, 98, 100), "#ff0000#0000ff");
    EXPECT_EQ(fills_at(svg, 102, 100), "#0000ff#ff0000");
}

TEST(ViewSvg, ClipsAFloorThatRunsBehindTheEye) {
    const Affine floor = Eigen::Translation3f(0, -1, 0) * turn(-pi / 2, Vec3::UnitX());
    const std::string svg = encode_view_svg({.canvases = {canvas({square(red, 18)}, floor)}}, front);
    // Its far edge is 20 m away and 1 m down.
    EXPECT_EQ(fills_at(svg, 100, 109.5F), "");
    EXPECT_EQ(fills_at(svg, 100, 110.5F), "#ff0000");
    EXPECT_EQ(fills_at(svg, 1, 199), "#ff0000");
    EXPECT_EQ(fills_at(svg, 100, 300), "");
}

TEST(ViewSvg, LeavesOutWhatIsEdgeOnOrFacesAway) {
    const Frame frame{.canvases = {canvas({square(red, 0.5F)}, Affine(turn(pi / 2, Vec3::UnitY()))),
                                   canvas({square(blue, 0.5F)}, Affine(turn(pi, Vec3::UnitY())), {.one_sided = true})}};
    EXPECT_THAT(encode_view_svg(frame, front), Not(HasSubstr("<path")));
}

TEST(ViewSvg, HidesStrokesBehindASolid) {
    const PlacedCanvas card = canvas({}, Affine::Identity(), {.paper = Vec4::Ones(), .size = {0.2F, 0.2F}});
    const Drawable solid{.surface = canvas_surfaces(card, {}).at(0).surface,
                         .world_from_model = Affine(Eigen::Translation3f(0, 0, 1))};
    const std::string svg = encode_view_svg({.drawables = {solid}, .canvases = {canvas({square(red, 0.5F)})}}, front);
    EXPECT_THAT(fills_at(svg, 119, 100), Not(HasSubstr("#ff0000")));
    EXPECT_EQ(fills_at(svg, 121, 100), "#ff0000");
}

TEST(ViewSvg, KeepsANameAsText) {
    const std::string svg =
        encode_view_svg({.canvases = {canvas({square(red, 0.5F)})}}, front, {.names = {{1, "Zoë\x01\"<b>&"}}});
    EXPECT_THAT(svg, HasSubstr("label=\"Zoë &quot;&lt;b>&amp;\""));
}

/// The least and the greatest z of the vertices of one colour.
std::pair<float, float> heights_of(const Surface& surface, const Style& style) {
    Box box;
    for (std::size_t v = 0; v < surface.colours.size(); ++v) {
        if (surface.colours[v].head<3>().isApprox(style.colour)) {
            box.extend(surface.mesh.positions[v]);
        }
    }
    return {box.min().z(), box.max().z()};
}

TEST(CanvasSurfaces, AreUnlitInLinearLightAndOnThePlaneWhereOrderCannotShow) {
    const Stroke grey = line({.colour = {0.5F, 0.5F, 0.5F}}, {{0, 0}, {1, 0}});
    const std::vector<CanvasSurface> made = canvas_surfaces(canvas({grey, grey}), {.backs = true});
    ASSERT_EQ(made.size(), 1);
    const Surface& surface = made[0].surface;
    EXPECT_EQ(surface.material.finish, Finish::unlit);
    EXPECT_TRUE(surface.material.two_sided);
    EXPECT_NEAR(surface.material.colour.x(), 0.214, 1e-3);
    const Box box = bounds(surface.mesh.positions.to_vector());
    EXPECT_EQ(box.max().z(), 0);
    EXPECT_NEAR(box.max().y(), 0.05, 1e-4);
}

TEST(CanvasSurfaces, LiftALaterStrokeOffAnEarlierOnEachSide) {
    const PlacedCanvas placed = canvas({square(red, 0.2F), line(blue, {{-0.1F, 0}, {0.1F, 0}})});
    const Surface one = canvas_surfaces(placed, {}).at(0).surface;
    EXPECT_GT(heights_of(one, blue).first, heights_of(one, red).second + 5e-5);
    EXPECT_LE(heights_of(one, blue).second, 3e-4);

    const Surface both = canvas_surfaces(placed, {.backs = true, .lift = 0.03F}).at(0).surface;
    EXPECT_FALSE(both.material.two_sided);
    EXPECT_NEAR(heights_of(both, blue).first, -0.01, 1e-6);
    const std::vector<Vec3> positions = both.mesh.positions.to_vector();
    for (const auto& [a, b, c] : triangulate(*both.mesh.topology)) {
        EXPECT_GE((positions[b] - positions[a]).cross(positions[c] - positions[a]).z() * positions[a].z(), 0);
    }
}

TEST(CanvasSurfaces, LiftTheStrokesOfALargeDrawingFurther) {
    const PlacedCanvas wall = canvas({square(red, 10), line(blue, {{-1, 0}, {1, 0}})});
    EXPECT_GT(heights_of(canvas_surfaces(wall, {}).at(0).surface, blue).first, 2e-3);
}

TEST(CanvasSurfaces, GoToObjWithAMaterialForEachColourAndAPictureForGrain) {
    Frame frame;
    const Stroke lead = line({.medium = Medium::pencil, .opacity = 0.5F}, {{0, 0}, {1, 0}});
    for (CanvasSurface& made : canvas_surfaces(canvas({square(red, 1), square(blue, 1), lead}), {.by_colour = true})) {
        frame.drawables.push_back({1, std::move(made.surface)});
    }
    const ObjFiles files = encode_obj_with_materials(frame, {}, "my sketch");
    EXPECT_THAT(files.obj, HasSubstr("mtllib my_sketch.mtl\n"));
    ASSERT_EQ(files.beside.size(), 2);
    const std::string& library = files.beside[1].bytes;
    EXPECT_THAT(library, HasSubstr("Kd 1.00000 0.00000 0.00000\n"));
    EXPECT_THAT(library, HasSubstr("Kd 0.00000 0.00000 1.00000\n"));
    EXPECT_THAT(library, HasSubstr("d 0.500\nillum 0\nmap_Kd " + files.beside[0].name));
    EXPECT_GT(decode_image(files.beside[0].bytes).width, 0);
}

}  // namespace
}  // namespace toile::testing
