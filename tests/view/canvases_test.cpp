#include "drawings.h"

namespace toile::testing {
namespace {

using sketch::Shown;
using sketch::Stroke;

using Canvases = DrawingTest;

/// Round the middle of a ball about the origin, between two headings.
Stroke belt(const Shown& on, float from, float to, const sketch::Style& style) {
    std::vector<Vec3> points;
    for (int step = 0; step <= 24; ++step) {
        const float heading = std::lerp(from, to, step / 24.0F);
        points.emplace_back(0.8F * std::sin(heading), 0.013F, 0.8F * std::cos(heading));
    }
    return sketch::traced(points, {}, {.style = style, .width = 0.3F}, {}, on.rest.get());
}

/// Red on the left and blue on the right above, and green below.
std::shared_ptr<const Texture> quarters() {
    Image picture(2, 2);
    picture.rgba = {255, 0, 0, 255, 0, 0, 255, 255, 0, 255, 0, 255, 0, 255, 0, 255};
    return std::make_shared<const Texture>(Texture{.encoded = Blob::of(encode_png(picture)), .blocky = true});
}

TEST_F(Canvases, AFillHidesWhatIsBehindItFromEitherSide) {
    add_plane({square({.colour = red})}, moved(0, 0, 0.001F));
    add_plane({bar({.colour = blue})});
    render();
    EXPECT_TRUE(shows({0, 0, 0}, red));
    EXPECT_TRUE(shows({0.7F, 0, 0}, blue));
    camera.eye.z() = -4;
    render();
    EXPECT_TRUE(shows({0, 0, 0}, blue));
    EXPECT_TRUE(shows({0, 0.4F, 0}, red));
}

TEST_F(Canvases, InOnePlaneTheLaterLiesOnTheEarlierFromBothSides) {
    const Affine place = moved(0.1F, 0, 0.2F, 0.7F);
    add_plane({square({.colour = red}, 2)}, place);
    add_plane({square({.colour = blue}, 2)}, place * Eigen::Translation3f(0.3F, 0.1F, 0) * turn(0.2F, Vec3::UnitZ()));
    for (const Vec3& eye : {Vec3(0, 0, 1), Vec3(-0.4F, 0.2F, -1)}) {
        camera.eye = eye;
        render();
        EXPECT_EQ(offscreen.uploads().strokes_drawn, 2U);
        for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
            ASSERT_EQ(colour_in(image, pixel % size.width, pixel / size.width), Colour(0, 0, 255));
        }
    }
}

TEST_F(Canvases, TranslucentOnesThatCrossMixInTheOrderOfTheirDepthsInEveryPixel) {
    const std::vector<Vec3> colours{red, green, blue, {1, 1, 0}, {0, 1, 1}};
    for (int number = 0; number < 5; ++number) {
        add_plane({square({.colour = colours[number], .opacity = 0.6F}, 5)},
                  moved(0, 0, 0.05F * number, 0.3F * number - 0.6F) * turn(0.3F * (number % 3), Vec3::UnitX()));
    }
    for (const bool orthographic : {false, true}) {
        camera.orthographic = orthographic;
        render();
        int wrong = 0;
        for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
            const int x = pixel % size.width;
            const int y = pixel / size.width;
            const Ray ray = ray_through(camera, size, Vec2(x + 0.5F, y + 0.5F));
            std::map<float, Vec3, std::greater<>> hits;
            for (int number = 0; number < 5; ++number) {
                const Affine& place = frame.canvases[number].world_from_canvas;
                const Vec3 normal = place.linear().col(2);
                hits[normal.dot(place.translation() - ray.origin) / normal.dot(ray.direction)] = colours[number];
            }
            Vec3 expected = white;
            for (const auto& [way, colour] : hits) {
                expected += 0.6F * (colour - expected);
            }
            wrong += (colour_in(image, x, y).cast<float>() - 255 * expected).cwiseAbs().maxCoeff() > 2 ? 1 : 0;
        }
        // Those whose centres are on a line where two cross.
        EXPECT_LT(wrong, 20);
    }
}

TEST_F(Canvases, AnOutlineCoversItsFillAlongACornerWhereTwoWallsMeet) {
    for (const Affine& place : {moved(0, 0, 0.5F), moved(0.5F, 0, 0, pi / 2)}) {
        add_plane({square({.colour = red}), line_through({{0.5F, -1, 0}, {0.5F, 1, 0}}, 0.1F, {.colour = black}),
                   line_through({{-0.5F, -1, 0}, {-0.5F, 1, 0}}, 0.1F, {.colour = black})},
                  place);
    }
    camera.eye = {3, 1, 2.5F};
    camera.up = {0.1F, 1, 0};
    render();
    for (int step = -40; step <= 40; ++step) {
        ASSERT_TRUE(shows({0.5F, 0.01F * step, 0.5F}, black)) << step;
    }
}

TEST_F(Canvases, ASkyAroundManyWallsOnAGroundIsPaintedInFewPortions) {
    Shown& sky = add(on_facets(ball({0, 0, 0}, 0.8F, 12).surface.mesh, false), Affine(Eigen::Scaling(50.0F)));
    sky.layers = {layer_of({belt(sky, 2, 4.3F, {.colour = blue})})};
    add_plane({square({.colour = green}, 10)}, moved(0, -0.45F, 0) * turn(-pi / 2, Vec3::UnitX()));
    for (int wall = 0; wall < 30; ++wall) {
        const int row = wall / 3;
        add_plane({square({.colour = red}, 0.5F)}, moved(1.2F * (wall % 3 - 1), 0, -1.0F * row, 0.02F * wall));
    }
    render();
    // Each wall reaches a little into the ground.
    EXPECT_LE(offscreen.uploads().strokes_drawn, 2U + 2 * 30);
    EXPECT_TRUE(shows({0, 0.62F, 0}, blue));
    EXPECT_TRUE(shows({0, -0.4F, 0}, red));
    EXPECT_TRUE(shows({0, -0.48F, 0}, green));
}

TEST_F(Canvases, LayersLieInTheirOrderWithTheirOpacityAndAnOnionSkinHasItsTint) {
    Shown& shown = add_plane({square({.colour = red})});
    shown.layers.push_back(layer_of({bar({.colour = blue})}));
    shown.layers.back().opacity = 0.4F;
    shown.layers.push_back(layer_of({bar({.colour = black}, 0.1F, 0.8F)}));
    shown.layers.back().tint = green;
    render();
    EXPECT_TRUE(shows({0, 0, 0}, {0.6F, 0, 0.4F}, 1));
    EXPECT_TRUE(shows({0, 0.8F, 0}, green));
}

TEST_F(Canvases, AOneSidedOneIsUnseenFromBehindAndABillboardTurnsToTheEye) {
    Shown& shown = add_plane({square({.colour = black})});
    shown.look.one_sided = true;
    render();
    EXPECT_NEAR(inked(), 3600, 6);
    camera.eye = 4 * Vec3(1, 0, -0.2F).normalized();
    render();
    EXPECT_EQ(inked(), 0);
    shown.look.billboard = sketch::Billboard::upright;
    render();
    EXPECT_NEAR(inked(), 3600, 6);
}

TEST_F(Canvases, ACanvasAndASingleStrokeFadeWithTheView) {
    const sketch::Fade fade{.full = radians(20), .gone = radians(60)};
    add_plane({bar({.colour = black}, 0.2F, 0.5F)}).look.fade = fade;
    add_plane({line_through({{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}}, 0.2F, {.colour = black, .fade = fade}),
               bar({.colour = black}, 0.2F, -0.5F)});
    for (const auto& [angle, grey] : {std::pair(10.0F, 0.0F), {40.0F, 0.5F}, {70.0F, 1.0F}}) {
        camera.eye = 4 * Vec3(std::sin(radians(angle)), 0, std::cos(radians(angle)));
        render();
        EXPECT_TRUE(shows({0, 0.5F, 0}, grey * white, 1.5F)) << angle;
        EXPECT_TRUE(shows({0, 0, 0}, grey * white, 1.5F)) << angle;
        EXPECT_TRUE(shows({0, -0.5F, 0}, black)) << angle;
    }
}

TEST_F(Canvases, AStrokeFadesByTheWayFromItselfToTheEye) {
    const sketch::Fade fade{.full = radians(20), .gone = radians(30)};
    add_plane({line_through({{10, -0.2F, 0}, {10, 0.2F, 0}}, 0.2F, {.colour = black, .fade = fade})}, moved(-10, 0, 0));
    render();
    EXPECT_TRUE(shows({0, 0, 0}, black));
    camera.eye = {-10, 0, 4};
    render();
    EXPECT_EQ(inked(), 0);
}

TEST_F(Canvases, BetweenTwoViewsOfAThingItsInBetweenShows) {
    const auto view = [](float reach, const Vec3& from) {
        return sketch::Cel{.strokes = layer_of({bar({.colour = black}, 0.1F, 0, reach)}).strokes, .seen_from = from};
    };
    add_plane({}).layers[0].views = {view(0.6F, Vec3::UnitZ()), view(0.8F, Vec3::UnitX())};
    for (const auto& [eye, reach] : {std::pair(Vec3(0, 0, 1), 0.6F), {Vec3(1, 0, 1), 0.7F}, {Vec3(1, 0, 0), 0.8F}}) {
        camera.eye = 4 * eye.normalized();
        render();
        EXPECT_NEAR(inked(), 6 * 120 * reach + pi * 3 * 3, 5) << reach;
    }
}

TEST_F(Canvases, ASheetShowsItsPictureUprightUnderTheStrokes) {
    add_plane({bar({.colour = black}, 0.1F)}).look = {.paper = Vec4::Ones(), .texture = quarters(), .size = {2, 1}};
    render();
    EXPECT_TRUE(shows({-0.9F, 0.4F, 0}, red));
    EXPECT_TRUE(shows({0.9F, 0.4F, 0}, blue));
    EXPECT_TRUE(shows({0.9F, -0.4F, 0}, green));
    EXPECT_TRUE(shows({0.9F, 0.6F, 0}, white));
    EXPECT_TRUE(shows({0, 0, 0}, black));
}

TEST_F(Canvases, TheReferencePictureLiesUnderAllOthersAndIsNotFramed) {
    add_plane({bar({.colour = black})});
    const Box drawn = posed_bounds(frame);
    add({.look = {.paper = Vec4(1, 1, 1, 0.6F), .texture = quarters()}}, moved(0, 0, 1));
    frame.canvases.back().object = 0xFFFFFFFF;
    render();
    EXPECT_TRUE(shows({0, 0, 0}, black));
    EXPECT_TRUE(shows({-0.5F, 0.5F, 0}, {1, 0.4F, 0.4F}, 1));
    EXPECT_TRUE(posed_bounds(frame).isApprox(drawn));
}

TEST_F(Canvases, BoundsHoldTheStrokesAndAnEmptyCanvasOnlyWhenItIsAskedFor) {
    add_plane({bar({}, 0.2F, 1)}, moved(5, 0, 0, pi / 2));
    add_plane({}, moved(-9, 0, 0));
    EXPECT_TRUE(posed_bounds(frame).isApprox(Box(Vec3(5, 0.9F, -0.9F), Vec3(5, 1.1F, 0.9F)), 1e-4F));
    EXPECT_TRUE(posed_bounds(frame, 11).isApprox(Box(Vec3(-10, -1, 0), Vec3(-8, 1, 0))));
}

TEST_F(Canvases, TheRuledOneShowsAFaintGridAndALineWhereAnotherCutsIt) {
    add_plane({bar({.colour = black}, 0.2F, -0.6F)});
    add_plane({}, moved(0.425F, 0, 0, 1)).look.size = {1, 1};
    render();
    const float plain = inked();
    settings.ruled_canvas = 10;
    render();
    EXPECT_GT(inked(), plain + 10);
    EXPECT_LT(at({0.425F, 0.35F, 0}).x(), 170);
    EXPECT_GT(at({0.425F, 0.75F, 0}).x(), 215);
    EXPECT_TRUE(shows({0, -0.6F, 0}, black));
    for (int x = 0; x < 100; ++x) {
        EXPECT_GT(image.pixel(x, 40)[0], 200);
    }
}

TEST_F(Canvases, SurfacesAndCanvasesHideEachOtherByDepth) {
    frame.drawables = {ball({0, 0, 0}, 0.5F, 16)};
    frame.drawables[0].surface.material = {.colour = green, .finish = Finish::unlit};
    add_plane({square({.colour = red}, 0.9F)}, moved(0, 0, 0.3F));
    for (const Quality quality : {Quality::draft, Quality::full}) {
        for (const bool orthographic : {false, true}) {
            settings.quality = quality;
            camera.orthographic = orthographic;
            render();
            EXPECT_TRUE(shows({0.36F, 0, 0.3F}, green));
            EXPECT_TRUE(shows({0.44F, 0, 0.3F}, red));
        }
    }
}

TEST_F(Canvases, ASurfaceHasNoRimOfTheBackgroundAgainstACanvasBehindIt) {
    frame.drawables = {ball({0, 0, 0}, 0.5F, 16)};
    frame.drawables[0].surface.material = {.colour = green, .finish = Finish::unlit};
    settings.paper = red;
    render();
    const Image on_red_paper = image;
    settings.paper = blue;
    add_plane({square({.colour = red}, 3)}, moved(0, 0, -1));
    render();
    EXPECT_LE(difference(image, on_red_paper), 2);
}

TEST_F(Canvases, AClearSurfaceAndATapeShowOverACanvasBehindThemButNotThroughOneInFront) {
    frame.drawables = {ball({0, 0, 0}, 0.5F, 16)};
    frame.drawables[0].surface.material = {.colour = green, .opacity = 0.5F, .finish = Finish::unlit};
    frame.lines = {{.points = {{-1, 0.7F, 0}, {1, 0.7F, 0}}, .colour = {0, 0, 0, 1}, .width = 5}};
    settings.paper = red;
    render();
    const Vec3 tinted = at({-0.2F, 0, 0}).cast<float>() / 255;
    ASSERT_GT(tinted.head<2>().minCoeff(), 0.2F);

    settings.paper = white;
    add_plane({square({.colour = red}, 2)}, moved(0, 0, -1));
    add_plane({square({.colour = blue}, 1)}, moved(1, 0, 1));
    render();
    EXPECT_TRUE(shows({-0.2F, 0, 0}, tinted, 2));
    EXPECT_TRUE(shows({-0.5F, 0.7F, 0}, black, 1));
    EXPECT_TRUE(shows({0.2F, 0, 0}, blue));
    EXPECT_TRUE(shows({0.5F, 0.7F, 0}, blue));
}

TEST_F(Canvases, OnACurvedOneTheNearSideCoversTheFarWhicheverWasDrawnFirst) {
    Shown& shown = add(on_facets(ball({0, 0, 0}, 0.8F, 12).surface.mesh, false));
    shown.layers = {layer_of({belt(shown, -0.6F, 0, {.colour = red}), belt(shown, 2, 4.3F, {.colour = blue})})};
    render();
    EXPECT_TRUE(shows({-0.2F, 0, 0.77F}, red));
    EXPECT_TRUE(shows({0.3F, 0, 0.74F}, blue));
    shown.look.one_sided = true;
    render();
    EXPECT_TRUE(shows({0.3F, 0, 0.74F}, white));
    shown.look = {.paper = {0, 1, 0, 1}};
    render();
    EXPECT_TRUE(shows({-0.2F, 0, 0.77F}, red));
    EXPECT_TRUE(shows({0.3F, 0, 0.74F}, green));
}

TEST_F(Canvases, ACurvedSheetHasASmoothOutline) {
    add(on_facets(ball({0, 0, 0}, 0.8F, 32).surface.mesh, false)).look.paper = {0, 0, 0, 1};
    camera.orthographic = true;
    render();
    // A hard edge would be off by up to half a pixel in a column, and the fringe adds half a pixel to the radius.
    for (int x = 60; x < 100; ++x) {
        float ink = 0;
        for (int y = 0; y < 60; ++y) {
            ink += 1 - image.pixel(x, y)[1] / 255.0F;
        }
        ASSERT_NEAR(ink, std::sqrt(48.5 * 48.5 - (x - 79.5) * (x - 79.5)), 0.3) << x;
    }
}

TEST_F(Canvases, TwoCurvedSheetsAndAPlaneThatPassThroughEachOtherHideEachOther) {
    const Shown round = on_facets(ball({0, 0, 0}, 0.6F, 16).surface.mesh, false);
    add(round, moved(-0.3F, 0, 0)).look.paper = {1, 0, 0, 1};
    add(round, moved(0.3F, 0, 0)).look.paper = {0, 0, 1, 1};
    add_plane({square({.colour = green}, 1)}, moved(0, 0, 0.3F));
    render();
    EXPECT_TRUE(shows({-0.05F, 0, 0.54F}, red));
    EXPECT_TRUE(shows({0.05F, 0, 0.54F}, blue));
    EXPECT_TRUE(shows({0.3F, 0.56F, 0.3F}, green));
}

TEST_F(Canvases, ATranslucentStrokeOnASkinIsEvenFollowsItAndIsHiddenRoundTheBack) {
    frame.drawables = {ball({0, 0, 0}, 0.8F, 24)};
    frame.drawables[0].surface.material = {.colour = white, .finish = Finish::unlit};
    Shown& shown = add(on_facets(frame.drawables[0].surface.mesh, true));
    shown.layers = {layer_of({belt(shown, -2.8F, 2.8F, {.colour = black, .opacity = 0.4F})})};
    size = {320, 240};
    for (const Quality quality : {Quality::draft, Quality::full}) {
        settings.quality = quality;
        render();
        for (int pixel = 0; pixel < 170 * 24; ++pixel) {
            const int x = 75 + pixel % 170;
            const int y = 108 + pixel / 170;
            ASSERT_NEAR(image.pixel(x, y)[1], 153, 1) << x << ", " << y;
        }
    }

    const Affine raised = moved(0, 0.4F, 0);
    std::vector<Vec3> positions = frame.drawables[0].surface.mesh.positions.to_vector();
    std::ranges::for_each(positions, [&](Vec3& position) { position = raised * position; });
    shown.posed = std::make_shared<const sketch::Facets>(shown.rest->moved(positions));
    frame.drawables[0].world_from_model = raised;
    render();
    EXPECT_TRUE(shows({0, 0.4F, 0.8F}, 0.6F * white, 1));
    EXPECT_TRUE(shows({0, 0, 0.69F}, white));
    EXPECT_EQ(offscreen.uploads().stroke_bytes, 0U);
}

TEST_F(Canvases, ClothHidesAStrokeOnTheSkinUnderItAndShowsOneOnItself) {
    frame.drawables = {ball({0, 0, 0}, 0.8F, 48), ball({0, 0, 0}, 0.8007F, 64)};
    frame.drawables[0].surface.smooth = true;
    frame.drawables[1].object = 2;
    frame.drawables[1].surface.material = {.colour = black, .two_sided = true};
    for (const auto& [drawable, colour] : {std::pair(1, blue), {0, red}}) {
        Shown& shown = add(on_facets(frame.drawables[drawable].surface.mesh, true));
        shown.layers = {layer_of({belt(shown, -0.9F, drawable == 0 ? 0.9F : -0.3F, {.colour = colour})})};
    }
    size = {640, 480};
    for (const Quality quality : {Quality::draft, Quality::full}) {
        settings.quality = quality;
        render();
        for (const float heading : {0.1F, 0.4F, 0.8F}) {
            const Vec3 point = 0.8F * Vec3(std::sin(heading), 0, std::cos(heading));
            EXPECT_LT(at(point).maxCoeff(), 150) << heading;
            EXPECT_TRUE(shows(turn(-0.1F, Vec3::UnitY()) * Vec3(-point.x(), 0, point.z()), blue)) << heading;
        }
    }
}

TEST_F(Canvases, AMirroredCameraFlipsThePicture) {
    frame.drawables = {ball({0.5F, 0.3F, 0}, 0.4F, 12)};
    add_plane({line_through({{-1, -0.5F, 0}, {0.7F, 0.4F, 0}}, 0.2F, {.colour = red})}, moved(0, 0, 0, 0.4F));
    settings.quality = Quality::draft;
    render();
    const Image plain = image;
    camera.mirrored = true;
    render();
    for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
        const int x = pixel % size.width;
        const int y = pixel / size.width;
        ASSERT_LE((colour_in(image, x, y) - colour_in(plain, size.width - 1 - x, y)).cwiseAbs().maxCoeff(), 3);
    }
    EXPECT_GT(difference(image, plain), 200);
}

}  // namespace
}  // namespace toile::testing
