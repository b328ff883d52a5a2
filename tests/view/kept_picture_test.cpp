#include <random>

#include "drawings.h"
#include "egl_context.h"
#include "gl.h"

namespace toile::testing {
namespace {

using sketch::Medium;
using sketch::Shown;
using sketch::Stroke;
using sketch::WetStroke;

/// A renderer in a window, and a drawing with canvases both in front of the one that is drawn on and behind it.
class KeptPictures : public DrawingTest {
protected:
    static constexpr ObjectId middle = 11;

    KeptPictures() {
        size = {320, 240};
        add_plane(scribbles(200), moved(0, 0, -0.3F));
        drawn = &add_plane(scribbles(300));
        drawn->layers.push_back(layer_of(scribbles(50)));
        add_plane(scribbles(200), moved(0, 0, 0, 0.5F));
        window.draw_into({2 * size.width, size.height});
    }

    /// Short ones of all kinds.
    std::vector<Stroke> scribbles(int count) {
        std::uniform_real_distribution<float> any(-1, 1);
        const auto point = [&] {
            const float x = any(random);
            return Vec3(x, any(random), 0);
        };
        std::vector<Stroke> strokes;
        for (int number = 0; number < count; ++number) {
            const Vec3 start = point();
            const sketch::Style style{.medium = number % 2 == 0 ? Medium::ink : Medium::watercolour,
                                      .mode = static_cast<sketch::Mode>(number % 5 == 0),
                                      .colour = point().cwiseAbs(),
                                      .opacity = number % 3 == 0 ? 1 : 0.6F};
            strokes.push_back(line_through({start, start + 0.1F * point(), start + 0.1F * point()}, 0.04F, style));
        }
        return strokes;
    }

    [[nodiscard]] RenderTarget target(int pane = 0) const { return {window.framebuffer(), size, pane * size.width}; }

    const UploadCounts& draw() {
        renderer.draw(frame, camera, settings, target());
        return renderer.uploads();
    }

    /// How each pixel of the window differs from a picture of the frame that is made from nothing.
    [[nodiscard]] Eigen::ArrayXi errors(int pane = 0) {
        Image shown(size.width, size.height);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, window.framebuffer());
        glReadPixels(pane * size.width, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, shown.rgba.data());
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
        image = offscreen.render({}, camera, settings, {1, 1});
        render();
        return Eigen::ArrayXi::NullaryExpr(size.width * size.height, [&](Eigen::Index pixel) {
            const int x = pixel % size.width;
            const int y = pixel / size.width;
            return (colour_in(shown, x, size.height - 1 - y) - colour_in(image, x, y)).cwiseAbs().maxCoeff();
        });
    }
    [[nodiscard]] int staleness(int pane = 0) { return errors(pane).maxCoeff(); }

    /// Along a loop that crosses itself. Returns the most bytes that one frame sent.
    std::size_t move_pen(WetStroke& wet, int from, int to, ObjectId canvas, int layer) {
        std::size_t most = 0;
        for (int sample = from; sample < to; ++sample) {
            const float turned = 0.06F * sample;
            wet.add({.pixel = {160 + 80 * std::sin(turned), 120 + 50 * std::sin(2 * turned)},
                     .pressure = 0.7F + 0.3F * std::cos(turned),
                     .seconds = 0.005 * sample},
                    {camera, size});
            if (sample % 5 == 4) {
                renderer.draw_wet(wet, canvas, target(), layer);
                most = std::max(most, renderer.uploads().stroke_bytes);
            }
        }
        return most;
    }

    static void put_on(sketch::ShownLayer& layer, Stroke stroke) {
        stroke.head.id = 1'000'000 + layer.strokes.size();
        layer.strokes.append({&stroke, 1});
    }

    const sketch::Brush brush{.style = {.colour = {0.9F, 0.1F, 0.6F}, .opacity = 0.6F}, .width = 0.2F};
    std::mt19937 random{1};
    Shown* drawn = nullptr;
    gl::EglContext context;
    gl::EglContext::Current current{context};
    Renderer renderer;
    gl::Canvas window{gl::Canvas::Holds::colour};
};

TEST_F(KeptPictures, NothingThatIsDrawnIsSentAgain) {
    const std::size_t all = draw().stroke_bytes;
    EXPECT_GT(all, 750U * 100);
    EXPECT_EQ(draw().strokes_drawn, 0U);

    camera.eye.x() = 1;
    frame.canvases[0].world_from_canvas = moved(0.1F, 0, -0.4F);
    drawn->layers[0].opacity = 0.5F;
    settings.quality = Quality::draft;
    EXPECT_EQ(draw().stroke_bytes + renderer.uploads().texture_bytes + renderer.uploads().vertex_bytes, 0U);

    // What one more stroke costs is what it costs alone.
    const Frame whole = std::exchange(frame, {});
    add_plane({bar({})});
    render();
    frame = whole;
    const sketch::StrokeList before = drawn->layers[0].strokes;
    put_on(drawn->layers[0], bar({}));
    EXPECT_EQ(draw().stroke_bytes, offscreen.uploads().stroke_bytes);
    drawn->layers[0].strokes = before;
    EXPECT_EQ(draw().stroke_bytes, 0U);

    EXPECT_GE(renderer.uploads().resident_bytes, all);
    frame = {};
    EXPECT_EQ(draw().resident_bytes, 0U);
}

TEST_F(KeptPictures, AnEditRedrawsOnlyThePixelsAroundItAndLeavesNothingStale) {
    const std::size_t all = draw().strokes_drawn;
    sketch::StrokeList& strokes = drawn->layers[0].strokes;
    const auto change = [&](std::size_t index, const auto& edit) {
        const sketch::StrokeId id = strokes.chunks[0]->heads[index].id;
        strokes.rewrite([&](const sketch::StrokeView& stroke) {
            return stroke.head.id == id ? std::optional(edit(Stroke(stroke))) : std::nullopt;
        });
    };
    const auto check = [&](const char* what) {
        EXPECT_LT(draw().strokes_drawn, all / 10) << what;
        EXPECT_LE(staleness(), 1) << what;
    };
    change(7, [](const Stroke& /*stroke*/) { return std::vector<Stroke>(); });
    check("erased");
    change(99, [](Stroke stroke) {
        stroke.head.style.colour = blue;
        return std::vector{stroke};
    });
    check("restyled");
    const Stroke lowest((*strokes.chunks[0])[0]);
    change(0, [](const Stroke& /*stroke*/) { return std::vector<Stroke>(); });
    strokes.append({&lowest, 1});
    check("raised");
    put_on(drawn->layers[0], square({.colour = green}, 0.1F));
    check("filled");
    add_plane({square({.colour = red}, 0.1F)}, moved(0.5F, 0, 0.2F));
    check("added a canvas");
    frame.canvases.back().world_from_canvas = moved(0.5F, 0.05F, 0.2F);
    check("moved it");
    frame.canvases.pop_back();
    check("deleted it");
}

TEST_F(KeptPictures, AChangeOfASurfaceALineOrASettingShows) {
    frame.drawables = {ball({0, 0, 0}, 0.5F, 8)};
    bind_halves(frame.drawables[0], 0);
    Drawable& drawable = frame.drawables[0];
    draw();
    for (const std::function<void()>& change : std::vector<std::function<void()>>{
             [&] { drawable.surface.material.colour = red; },
             [&] { drawable.deformation.palette = std::make_shared<std::vector<Affine>>(2, moved(0.2F, 0, 0)); },
             [&] { frame.lines = {{.points = {{-1, 0, 1}, {1, 0, 1}}, .colour = {0, 0, 1, 1}}}; },
             [&] { frame.lines.push_back({.points = {{0, -1, 1}, {0, 1, 1}}, .on_top = true}); },
             [&] { settings.selected = {1}; }, [&] { settings.ruled_canvas = middle; }}) {
        change();
        draw();
        EXPECT_LE(staleness(), 1);
    }
    drawable.deformation.palette = std::make_shared<std::vector<Affine>>(*drawable.deformation.palette);
    settings.quality = Quality::draft;
    EXPECT_EQ(draw().strokes_drawn, 0U);
}

TEST_F(KeptPictures, AWetStrokeLooksAsItWillAndGoesInWithNothingElseDrawn) {
    frame.drawables = {ball({0.5F, 0.2F, 0}, 0.2F, 8)};
    draw();
    for (const int layer : {0, 1}) {
        WetStroke wet(brush, {});
        move_pen(wet, 0, 100, middle, layer);
        const sketch::StrokeList before = drawn->layers[layer].strokes;
        put_on(drawn->layers[layer], Stroke(wet.stroke()));
        // Its round ends and joins are finer while it is wet.
        EXPECT_LE(staleness(), 40) << layer;

        drawn->layers[layer].strokes = before;
        put_on(drawn->layers[layer], wet.finished());
        EXPECT_LE(draw().strokes_drawn, 1U);
        EXPECT_LE(staleness(), 4) << layer;
    }
}

TEST_F(KeptPictures, AFrameOfAWetStrokeCostsTheSameHoweverMuchIsDrawn) {
    draw();
    WetStroke wet(brush, {});
    const std::size_t at_first = move_pen(wet, 0, 110, middle, 0);
    const std::size_t held = renderer.uploads().resident_bytes;
    EXPECT_LT(move_pen(wet, 110, 120, middle, 0), at_first);
    EXPECT_EQ(renderer.uploads().strokes_drawn, 1U);
    EXPECT_EQ(renderer.uploads().resident_bytes, held);

    // It was given up.
    EXPECT_EQ(draw().strokes_drawn, 0U);
    EXPECT_EQ(staleness(), 0);
}

TEST_F(KeptPictures, AWetStrokeNeedsNoCanvas) {
    frame = {.drawables = {ball({0.5F, 0.2F, 0}, 0.2F, 8)}};
    draw();
    WetStroke wet(brush, {});
    move_pen(wet, 0, 100, 0, -1);
    EXPECT_GT(staleness(), 100);
    add_plane({Stroke(wet.stroke())});
    EXPECT_LE(staleness(), 40);
}

TEST_F(KeptPictures, AWetStrokeOnFacetsGoesBetweenWhatIsBehindThemAndWhatIsInFront) {
    Shown& round = add(on_facets(ball({0, 0, -0.8F}, 1, 12).surface.mesh, false));
    round.layers.resize(1);
    draw();
    WetStroke wet(brush, {.facets = round.posed});
    move_pen(wet, 0, 20, frame.canvases.back().object, 0);
    EXPECT_GT((errors() > 4).count(), 1000);
    put_on(round.layers[0], wet.finished());
    EXPECT_LE(draw().strokes_drawn, 2U);
    // Along a line where a canvas passes through the facets, single pixels may fall on its other side.
    EXPECT_LT((errors() > 4).count(), 60);
}

TEST_F(KeptPictures, EachPaneKeepsItsOwn) {
    const Camera side{.eye = {3, 0, 2}, .target = {0, 0, 0}};
    for (int round = 0; round < 2; ++round) {
        const std::size_t left = draw().strokes_drawn;
        renderer.draw(frame, side, settings, target(1));
        EXPECT_EQ(left + renderer.uploads().strokes_drawn == 0, round == 1);
    }
    EXPECT_EQ(staleness(0), 0);
    camera = side;
    EXPECT_EQ(staleness(1), 0);
}

}  // namespace
}  // namespace toile::testing
