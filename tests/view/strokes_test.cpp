#include <random>

#include "drawings.h"

namespace toile::testing {
namespace {

using sketch::Medium;
using sketch::Mode;
using sketch::Stroke;

using Strokes = DrawingTest;

constexpr std::array media{Medium::ink, Medium::pencil, Medium::marker, Medium::watercolour, Medium::textured};

TEST_F(Strokes, ShowTheColourThatWasPickedFromEverySideAndInEveryShading) {
    const Vec3 picked = Vec3(200, 37, 121) / 255;
    add_plane({bar({.colour = picked}, 0.3F, 0.5F), bar({.medium = Medium::marker, .colour = picked}, 0.3F, -0.5F),
               square({.medium = Medium::pencil, .colour = picked}, 0.2F)});
    frame.drawables = {ball({0, 3, 0}, 0.2F, 4)};
    settings.paper = Vec3(250, 240, 200) / 255;
    for (const Shading shading : {Shading::solid, Shading::wire, Shading::xray}) {
        for (const Vec3& eye : {Vec3(0, 0, 4), Vec3(3, 1, 2), Vec3(1, -2, -3)}) {
            settings.shading = shading;
            camera.eye = eye;
            render();
            for (const float y : {-0.5F, 0.0F, 0.5F}) {
                EXPECT_TRUE(shows({0, y, 0}, picked)) << y;
            }
            EXPECT_EQ(colour_in(image, 0, 119), Colour(250, 240, 200));
        }
    }
}

TEST_F(Strokes, OverlayPaintsOverAndBlendMultiplies) {
    const Vec3 under(1, 0.8F, 0.2F);
    const Vec3 over(0.2F, 0.6F, 1);
    add_plane({square({.colour = under}, 0.9F), bar({.colour = over, .opacity = 0.4F}, 0.2F, 0.5F),
               bar({.mode = Mode::blend, .colour = over}, 0.2F),
               bar({.mode = Mode::blend, .colour = over, .opacity = 0.4F}, 0.2F, -0.5F)});
    render();
    EXPECT_TRUE(shows({0, 0.5F, 0}, 0.6F * under + 0.4F * over, 1.5F));
    EXPECT_TRUE(shows({0, 0, 0}, under.cwiseProduct(over), 1.5F));
    EXPECT_TRUE(shows({0, -0.5F, 0}, 0.6F * under + 0.4F * under.cwiseProduct(over), 1.5F));
}

TEST_F(Strokes, AnEdgeIsSmoothAndInItsPlaceAtAnyZoom) {
    // The camera looks at the upper edge, which rises by one in ten.
    const Vec3 along = Vec3(10, 1, 0).normalized();
    const Vec3 below = 0.1F * along.cross(Vec3::UnitZ());
    add_plane({line_through({below - 50 * along, below + 50 * along}, 0.2F, {.colour = black})});
    for (const Quality quality : {Quality::draft, Quality::full}) {
        for (const float distance : {0.02F, 0.3F, 4.0F}) {
            settings.quality = quality;
            camera.eye.z() = distance;
            render();
            for (int x = 60; x < 100; ++x) {
                float bare = 0;
                for (int y = 54; y < 66; ++y) {
                    bare += image.pixel(x, y)[1] / 255.0F;
                }
                ASSERT_NEAR(54 + bare, 60 - 0.1F * (x + 0.5F - 80), 0.1) << x << " from " << distance;
            }
        }
    }
}

TEST_F(Strokes, ALineThinnerThanAPixelIsFaintAndUnbroken) {
    for (const float pixels : {0.25F, 0.5F, 1.0F}) {
        frame.canvases.clear();
        add_plane({line_through({{-2, -0.3F, 0}, {2, 0.3F, 0}}, pixels / 60, {.colour = black})});
        render();
        for (int x = 0; x < size.width; ++x) {
            float ink = 0;
            for (int y = 0; y < size.height; ++y) {
                ink += 1 - image.pixel(x, y)[1] / 255.0F;
            }
            ASSERT_NEAR(ink, pixels * std::hypot(1, 0.15), 0.05 * pixels) << x;
        }
    }
}

TEST_F(Strokes, ATaperIsSmoothToItsPoint) {
    Stroke wedge = bar({.colour = black}, 0.2F, 0, 1);
    wedge.points[1].width = 0;
    add_plane({wedge});
    render();
    for (int x = 30; x < 135; ++x) {
        float ink = 0;
        for (int y = 0; y < size.height; ++y) {
            ink += 1 - image.pixel(x, y)[1] / 255.0F;
        }
        ASSERT_NEAR(ink, 0.1F * (139.5F - x), 0.2) << x;
    }
}

TEST_F(Strokes, ADotAndAFillCoverTheirAreas) {
    add_plane({line_through({{0.1F, 0.1F, 0}}, 0.5F, {.colour = black})});
    render();
    EXPECT_NEAR(inked(), pi * 15 * 15, 6);

    frame.canvases.clear();
    add_plane({square({.colour = black})}, Affine(turn(0.3F, Vec3::UnitZ())));
    render();
    EXPECT_NEAR(inked(), 60 * 60, 6);
    int soft = 0;
    for (std::size_t at = 1; at < image.rgba.size(); at += 4) {
        soft += image.rgba[at] > 0 && image.rgba[at] < 255 ? 1 : 0;
    }
    EXPECT_NEAR(soft, 4 * 60, 30);
}

TEST_F(Strokes, ATranslucentOneDoesNotDarkenWhereItCrossesItselfButTwoDo) {
    for (const Mode mode : {Mode::overlay, Mode::blend}) {
        for (const Medium medium : media) {
            const sketch::Style style{.medium = medium, .mode = mode, .colour = black, .opacity = 0.4F};
            const auto inked_at_crossing = [&](const std::vector<Stroke>& strokes) {
                frame.canvases.clear();
                add_plane(strokes);
                render();
                int sum = 0;
                for (int pixel = 0; pixel < 100; ++pixel) {
                    sum += 255 - image.pixel(75 + pixel % 10, 55 + pixel / 10)[1];
                }
                return sum / 100.0;
            };
            const Stroke upright = line_through({{0, 0.8F, 0}, {0, -0.8F, 0}}, 0.4F, style);
            const double once = std::max(inked_at_crossing({bar(style, 0.4F)}), inked_at_crossing({upright}));
            const Stroke loop =
                line_through({{-0.8F, 0, 0}, {0.8F, 0, 0}, {0.8F, 0.8F, 0}, {0, 0.8F, 0}, {0, -0.8F, 0}}, 0.4F, style);
            EXPECT_NEAR(inked_at_crossing({loop}), once, 0.12 * once) << static_cast<int>(medium);
            if (medium == Medium::ink) {
                // Nor at a join, or anywhere along an edge.
                EXPECT_NEAR(std::ranges::min(image.rgba), 0.6 * 255, 1);
            }
            EXPECT_GT(inked_at_crossing({bar(style, 0.4F), upright}), 1.25 * once) << static_cast<int>(medium);
        }
    }
}

TEST_F(Strokes, InkIsFlatDryMediaHaveGrainAndAWashIsDarkestAtItsRim) {
    const auto row = [&](Medium medium, int y) {
        frame.canvases.clear();
        add_plane({bar({.medium = medium, .colour = black, .opacity = 0.6F}, 1, 0, 2)});
        render();
        return Eigen::ArrayXf(Eigen::ArrayXf::NullaryExpr(
            size.width, [&](Eigen::Index x) { return 255 - image.pixel(static_cast<int>(x), y)[1]; }));
    };
    const auto roughness = [&](Medium medium) {
        const Eigen::ArrayXf ink = row(medium, 60);
        return (ink.head(158) - ink.tail(158)).abs().mean();
    };
    EXPECT_EQ(roughness(Medium::ink), 0);
    EXPECT_LT(roughness(Medium::marker), 4);
    EXPECT_GT(roughness(Medium::pencil), 20);
    EXPECT_GT(roughness(Medium::textured), 20);

    const float middle = row(Medium::watercolour, 60).mean();
    Eigen::ArrayXf darkest = Eigen::ArrayXf::Zero(size.width);
    for (int pixel = 0; pixel < 12 * size.width; ++pixel) {
        const int x = pixel % size.width;
        const int y = 30 + pixel / size.width;
        darkest[x] = std::max<float>(darkest[x], 255 - image.pixel(x, y)[1]);
    }
    EXPECT_GT(darkest.mean(), 1.2F * middle);
}

TEST_F(Strokes, AWashThatSwellsQuicklyHasNoStepInIt) {
    sketch::Brush brush = sketch::brush_of(Medium::watercolour);
    brush.width = 0.9F;
    brush.style.colour = black;
    std::vector<Vec3> points(21);
    std::ranges::generate(points, [x = -1.1F]() mutable { return Vec3(x += 0.1F, 0, 0); });
    add_plane({sketch::traced(points, {}, brush)});
    render();
    float before = 0;
    for (int x = 35; x < 125; ++x) {
        float covered = 0;
        for (int y = 0; y < size.height; ++y) {
            covered += std::min((255 - image.pixel(x, y)[1]) / 50.0F, 1.0F);
        }
        ASSERT_TRUE(x == 35 || std::abs(covered - before) < 4) << x << ": " << before << " to " << covered;
        before = covered;
    }
}

TEST_F(Strokes, ABrushTextureIsAMaskThatRepeatsAlongTheStroke) {
    // Dark in its upper left quarter alone.
    Image picture(32, 32);
    for (int pixel = 0; pixel < 32 * 32; ++pixel) {
        std::uint8_t* texel = picture.pixel(pixel % 32, pixel / 32);
        std::fill_n(texel, 3, pixel % 32 < 16 && pixel / 32 < 16 ? 0 : 255);
        texel[3] = 255;
    }
    add_plane({bar({.medium = Medium::textured, .colour = blue, .texture = 1}, 0.8F)}).textures = {
        std::make_shared<const Texture>(Texture{"", Blob::of(encode_png(picture))})};
    render();
    for (const float start : {-0.8F, 0.0F}) {
        EXPECT_TRUE(shows({start + 0.2F, 0.2F, 0}, blue));
        EXPECT_TRUE(shows({start + 0.6F, 0.2F, 0}, white));
        EXPECT_TRUE(shows({start + 0.2F, -0.2F, 0}, white));
    }
}

/// Each stroke is first seen alone, which tells how much of each pixel it covers.
class FiftyStrokes : public DrawingTest {
protected:
    FiftyStrokes() { size = {64, 48}; }

    /// `make` gives a stroke of a number. Returns the pixels in which several strokes lie on each other.
    int check_order(const sketch::Shown& bare, const Affine& place, const auto& make) {
        const int count = size.width * size.height;
        frame.canvases.clear();
        sketch::Shown& shown = add(bare, place);
        render();
        const Image paper = image;
        std::vector<Vec3> expected(count, 255 * white);
        std::vector<int> layers(count);
        std::vector<Stroke> strokes;
        for (int number = 0; number < 50; ++number) {
            Stroke stroke = make(number);
            stroke.head.id = number + 1;
            stroke.head.style.colour = black;
            shown.layers = {layer_of({stroke})};
            render();
            const Colour colour(number * 97 % 256, number * 59 % 256, number % 2 * 255);
            for (int pixel = 0; pixel < count; ++pixel) {
                const float cover = 1 - image.rgba[4 * pixel] / 255.0F;
                expected[pixel] += cover * (colour.cast<float>() - expected[pixel]);
                layers[pixel] += cover > 0.2F ? 1 : 0;
            }
            stroke.head.style.colour = colour.cast<float>() / 255;
            strokes.push_back(stroke);
        }
        shown.layers = {layer_of(strokes)};
        render();
        float worst = 0;
        for (int pixel = 0; pixel < count; ++pixel) {
            const Colour seen = colour_in(image, pixel % size.width, pixel / size.width);
            worst = std::max(worst, (seen.cast<float>() - expected[pixel]).cwiseAbs().maxCoeff());
        }
        EXPECT_EQ(std::ranges::min(paper.rgba), 255);
        EXPECT_LE(worst, 4) << "from " << camera.distance() << " m";
        return static_cast<int>(std::ranges::count_if(layers, [](int lying) { return lying > 1; }));
    }
};

TEST_F(FiftyStrokes, KeepTheirOrderInEveryPixelFromNearAndFarAndAtAGrazingAngle) {
    const Affine place = moved(3, 1, -2, 0.4F);
    for (const float distance : {0.01F, 1.0F, 100.0F}) {
        for (const float angle : {0.0F, radians(88), radians(150)}) {
            // They cross about the point that is looked at, at about the scale of the view.
            const auto spoke = [&](int number) {
                const Vec3 way(std::cos(2.4F * number), std::sin(2.4F * number), 0);
                const Vec3 middle = 0.002F * distance * number * way.cross(Vec3::UnitZ());
                return line_through({middle - (1 + distance) * way, middle + (1 + distance) * way}, 0.04F * distance,
                                    {});
            };
            camera.target = place.translation();
            camera.eye = place * (distance * Vec3(std::sin(angle), 0, std::cos(angle)));
            EXPECT_GT(check_order({}, place, spoke), 40) << distance << " m, " << degrees(angle);
        }
    }
}

TEST_F(FiftyStrokes, KeepTheirOrderOnASkin) {
    frame.drawables = {ball({0, 0, 0}, 0.8F, 12)};
    frame.drawables[0].surface.material = {.colour = white, .finish = Finish::unlit};
    const sketch::Shown skin = on_facets(frame.drawables[0].surface.mesh, true);
    std::vector<Stroke> spokes;
    for (int number = 0; number < 50; ++number) {
        const Vec3 way(std::cos(2.4F * number), std::sin(2.4F * number), 0);
        const Vec3 middle = Vec3(0, 0, 0.8F) + 0.002F * number * way.cross(Vec3::UnitZ());
        spokes.push_back(sketch::traced(std::vector<Vec3>{middle - 0.4F * way, middle + 0.4F * way}, {},
                                        {.width = 0.06F}, {}, skin.rest.get()));
    }
    camera.target = {0, 0, 0.8F};
    for (const Vec3& way : {Vec3(0, 0, 0.3F), Vec3(0, 0, 100), Vec3(3, 0, 0.2F)}) {
        camera.eye = camera.target + way;
        camera.field_of_view = 2 * std::atan(std::min(0.5F / way.norm(), 0.6F));
        EXPECT_GT(check_order(skin, Affine::Identity(), [&](int number) { return spokes[number]; }), 40);
    }
}

TEST_F(Strokes, TheLastOfFortyThousandIsOnTop) {
    std::vector<Stroke> strokes(40'000, bar({.colour = red}, 0.001F, 0, 0.002F));
    strokes.front() = bar({.colour = green});
    strokes.back() = bar({.colour = blue});
    add_plane(strokes);
    render();
    EXPECT_TRUE(shows({0, 0, 0}, blue));
    EXPECT_TRUE(shows({0, 0.01F, 0}, blue));
    EXPECT_TRUE(shows({-0.01F, -0.01F, 0}, blue));
    EXPECT_EQ(offscreen.uploads().strokes_drawn, 40'000U);
}

TEST_F(Strokes, SeenFromFarTheyLeaveAsMuchInkAsTheirAreaSays) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    std::vector<Stroke> strokes;
    for (int number = 0; number < 25; ++number) {
        const int row = number / 5;
        Stroke& stroke = strokes.emplace_back(line_through({}, 0, {.colour = black}));
        const float waves = 20 * any(random);
        for (int point = 0; point <= 40; ++point) {
            const float x = 0.3F * point / 40;
            stroke.points.push_back(
                {.spot = {{0.4F * (number % 5) - 0.95F + x, 0.4F * row - 0.8F + 0.05F * std::sin(waves * x), 0}},
                 .width = 0.05F});
        }
    }
    add_plane(strokes);
    size = {640, 640};
    render();
    const float near = inked();
    size = {64, 64};
    render();
    EXPECT_NEAR(100 * inked(), near, 0.08 * near);
}

TEST_F(Strokes, ALargeDrawingIsSentWithTheDetailThatShowsAndGetsMoreFromNearer) {
    std::vector<Stroke> arcs;
    for (int number = 0; number < 160 * 160; ++number) {
        const int row = number / 160;
        const Vec3 centre(0.1F * (number % 160 - 80), 0.1F * (row - 80), 0);
        Stroke& arc = arcs.emplace_back(line_through({}, 0, {.colour = black}));
        for (int point = 0; point < 10; ++point) {
            const Vec3 out(std::cos(0.2F * point), std::sin(0.2F * point), 0);
            arc.points.push_back({.spot = {centre + 0.04F * out}, .width = 0.008F});
        }
    }
    add_plane(arcs);
    camera.eye.z() = 40;
    render();
    const std::size_t rough = offscreen.uploads().resident_bytes;
    EXPECT_GT(inked(), 300);
    camera.eye.x() = 1;
    render();
    EXPECT_EQ(offscreen.uploads().stroke_bytes, 0U);

    camera.eye = {0, 0, 0.3F};
    render();
    const Image nearer = image;
    EXPECT_LT(offscreen.uploads().stroke_bytes, rough / 2);
    frame.canvases.clear();
    add_plane({arcs.begin() + 78 * 160, arcs.begin() + 82 * 160});
    render();
    EXPECT_GT(inked(), 500);
    EXPECT_EQ(difference(image, nearer), 0);
    EXPECT_LT(rough / arcs.size(), offscreen.uploads().stroke_bytes / (4 * 160) / 3);
}

TEST_F(Strokes, ACanvasSeenEdgeOnIsAtMostAThinLine) {
    add_plane({bar({.colour = black}), square({.colour = black}), line_through({{0, 0.7F, 0}}, 0.2F, {})});
    for (const bool orthographic : {false, true}) {
        for (const float z : {0.0F, 1e-6F, 0.01F}) {
            camera.eye = {4, 0, z};
            camera.orthographic = orthographic;
            render();
            for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
                const int x = pixel % size.width;
                const int y = pixel / size.width;
                ASSERT_TRUE((std::abs(x - 80) <= 2 && y > 8 && y < 98) || image.pixel(x, y)[1] == 255) << x << " " << y;
            }
        }
    }
}

TEST_F(Strokes, OneThatPassesTheEyeShowsOnlyWhatIsAhead) {
    add_plane({line_through({{0, -50, 0}, {0, 50, 0}}, 0.5F, {.colour = red})},
              Eigen::Translation3f(0, -0.5F, 0) * Affine(turn(-pi / 2, Vec3::UnitX())));
    render();
    EXPECT_TRUE(shows({0, -0.5F, 1.5F}, red));
    EXPECT_TRUE(shows({0.22F, -0.5F, 1.5F}, red));
    EXPECT_TRUE(shows({0.28F, -0.5F, 1.5F}, white));
    EXPECT_TRUE(shows({0, -0.5F, -10}, red));
    EXPECT_TRUE(shows({0, 0.5F, 0}, white));
}

TEST_F(Strokes, ACurveInSpaceShowsFromEverySideAndPassesThroughAFill) {
    add_plane({line_through({{-0.8F, 0, -0.8F}, {0.8F, 0, 0.8F}}, 0.2F, {.colour = red}), square({.colour = blue})});
    render();
    EXPECT_TRUE(shows({0.3F, 0, 0.3F}, red));
    EXPECT_TRUE(shows({-0.3F, 0, -0.3F}, blue));
    EXPECT_TRUE(shows({-0.7F, 0, -0.7F}, red));
    camera.eye = {0, 4, 0};
    render();
    EXPECT_TRUE(shows({0.3F, 0, 0.3F}, red));
}

TEST_F(Strokes, ATranslucentCurveInSpaceIsEvenWhereItPassesThroughItsCanvas) {
    add_plane({line_through({{-0.8F, 0, -0.8F}, {0.8F, 0, 0.8F}}, 0.3F, {.colour = black, .opacity = 0.4F}),
               bar({.colour = white}, 0.01F, 0.7F), bar({.colour = white}, 0.01F, -0.7F)});
    camera.eye = {-1, 2, 3};
    render();
    EXPECT_NEAR(std::ranges::min(image.rgba), 0.6 * 255, 1);
}

}  // namespace
}  // namespace toile::testing
