#include <gmock/gmock.h>

#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSlider>
#include <QTest>

#include "toile/core/files.h"
#include "toile/scene/canvas_part.h"
#include "toile/tools/navigation.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

struct Touch {
    double pressure = 1;
    float tilt = 0;  ///< degrees
    Qt::KeyboardModifiers keys;
    Qt::MouseButtons held;  ///< beside the tip
    bool eraser = false;
    bool feels = true;  ///< whether the pen can tell pressure
};

/// Places are in the viewport's own pixels.
class Sketching : public User {
protected:
    void SetUp() override {
        User::SetUp();
        open_sketch();
    }

    void open_sketch() {
        window.reset();
        window = std::make_unique<MainWindow>();
        window->resize(1280, 600);
        run("new_sketch");
        window->show();
        settle();
    }

    void run(const char* action) const {
        window->studio().actions.find(action)->trigger();
        settle();
    }

    /// Ink that follows the pen exactly: as wide as 20 pixels times the pressure.
    void use_plain_ink() const {
        for (const auto& [name, value] :
             {std::pair("Size", 20), {"Stabiliser", 0}, {"Taper", 0}, {"Width from pressure", 100}}) {
            qobject_cast<QSlider*>(find(name))->setValue(value);
        }
    }

    [[nodiscard]] QPoint at(QPoint place) const { return viewport().mapTo(window.get(), place); }

    /// Returns whether the window took it. Of one that it does not take, Qt makes a mouse event.
    bool tablet(QEvent::Type type, QPointF place, const Touch& touch, Qt::MouseButton button, bool down) const {
        using Kind = QPointingDevice::PointerType;
        const auto able = QInputDevice::Capability::Position | QInputDevice::Capability::Pressure;
        static const QPointingDevice plain("plain pen", 80, QInputDevice::DeviceType::Stylus, Kind::Pen,
                                           QInputDevice::Capability::Position, 1, 1);
        static const QPointingDevice tip("pen", 78, QInputDevice::DeviceType::Stylus, Kind::Pen, able, 1, 3);
        static const QPointingDevice end("eraser", 79, QInputDevice::DeviceType::Stylus, Kind::Eraser, able, 1, 3);
        const QPointingDevice* sensing = touch.eraser ? &end : &tip;
        const QPointF in_window = viewport().mapTo(window.get(), place);
        QTabletEvent event(type, touch.feels ? sensing : &plain, in_window, window->mapToGlobal(in_window),
                           down ? touch.pressure : 0, touch.tilt, 0, 0, 0, 0, touch.keys, button,
                           touch.held | (down ? Qt::LeftButton : Qt::NoButton));
        QApplication::sendEvent(window->windowHandle(), &event);
        return event.isAccepted();
    }
    void pen_down(QPointF place, const Touch& touch = {}) const {
        tablet(QEvent::TabletPress, place, touch, Qt::LeftButton, true);
    }
    void pen_to(QPointF place, const Touch& touch = {}) const {
        tablet(QEvent::TabletMove, place, touch, Qt::NoButton, true);
    }
    void pen_along(QPointF from, QPointF to, const Touch& touch = {}) const {
        for (int step = 1; step <= 40; ++step) {
            pen_to(from + (to - from) * step / 40, touch);
        }
    }
    void pen_up(QPointF place, const Touch& touch = {}) const {
        tablet(QEvent::TabletRelease, place, touch, Qt::LeftButton, false);
    }
    void draw(const std::vector<QPointF>& corners, const Touch& touch = {}) const {
        pen_down(corners.front(), touch);
        for (std::size_t i = 1; i < corners.size(); ++i) {
            pen_along(corners[i - 1], corners[i], touch);
        }
        pen_up(corners.back(), touch);
    }

    [[nodiscard]] const Object& canvas() const { return *editor().scene().all<CanvasPart>().at(0); }
    [[nodiscard]] std::vector<sketch::Stroke> strokes() const {
        std::vector<sketch::Stroke> all;
        for (const Object* object : editor().scene().all<CanvasPart>()) {
            for (const sketch::Cel& cel : object->as<CanvasPart>()->drawing.layers.back().cels) {
                cel.strokes.for_each([&](const sketch::StrokeView& stroke) { all.emplace_back(stroke); });
            }
        }
        return all;
    }
    [[nodiscard]] sketch::Stroke last_stroke() const { return strokes().at(strokes().size() - 1); }
    [[nodiscard]] Vec3 in_world(const sketch::Point& point) const {
        return find_canvas(editor().frame(), canvas().id)->world_from_canvas * point.spot.at;
    }
    [[nodiscard]] Vec2 pixel_of(const sketch::Point& point) const {
        return viewport().view().pixel_of(in_world(point)).value();
    }
    [[nodiscard]] float pixels_wide(const sketch::Point& point) const {
        return point.width / viewport().view().pixel_span(in_world(point));
    }
    [[nodiscard]] QImage drawing() const { return viewport().grabFramebuffer(); }
    [[nodiscard]] bool inked(QPoint place) const { return qGray(drawing().pixel(place)) < 128; }
    [[nodiscard]] QString save_picture(const char* name, const QColor& left, const QColor& right) const {
        QImage image(200, 100, QImage::Format_RGB32);
        image.fill(left);
        QPainter(&image).fillRect(100, 0, 100, 100, right);
        image.save(scratch(name));
        return scratch(name);
    }
};

TEST_F(Sketching, TheFirstStrokeMakesItsCanvasInOneStepAndADrawingOpensHere) {
    EXPECT_EQ(drawing().pixelColor(300, 100), QColor(250, 247, 240));
    draw({{200, 200}, {500, 260}});
    EXPECT_EQ(steps(), 1);
    EXPECT_LT((pixel_of(last_stroke().points.front()) - Vec2(200, 200)).norm(), 0.05F);
    EXPECT_TRUE(inked({350, 230}));

    for (const char* other : {"Ctrl+1", "Ctrl+2", "Ctrl+3"}) {
        press(other);
        EXPECT_EQ(banner(), "");
        EXPECT_EQ(qGray(drawing().pixel(300, 50)), qGray(250, 247, 240));
    }
    editor().replace_document(Scene(editor().scene()), true);
    EXPECT_TRUE(window->studio().actions.find("tool_brush")->isChecked());

    editor().replace_document({}, true);
    press("Ctrl+5");
    draw({{200, 200}, {500, 260}});
    press("Ctrl+Z");
    EXPECT_TRUE(editor().scene().objects().empty());
}

TEST_F(Sketching, EverySampleIsKeptOnceWithTheWidthThatItsPressureSays) {
    constexpr int samples = 120;
    use_plain_ink();
    EXPECT_FALSE(QCoreApplication::testAttribute(Qt::AA_CompressHighFrequencyEvents));
    const auto place = [](int i) { return QPointF(100.25 + 4.5 * i, 200 + 40 * std::sin(i / 12.0)); };
    const auto pressure = [](int i) { return 0.1 + 0.9 * i / (samples - 1); };

    enum Mouse { silent, after, before, when_all_is_over };
    for (const Mouse mouse : {silent, after, before, when_all_is_over}) {
        const auto echo = [&](Mouse when, QTest::MouseAction action, int i) {
            if (when == mouse) {
                QTest::mouseEvent(action, window->windowHandle(),
                                  action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton, {},
                                  at(place(i).toPoint()), 0);
            }
        };
        const std::size_t earlier = strokes().size();
        for (int i = 0; i <= samples; ++i) {
            const auto action = i == 0 ? QTest::MousePress : i < samples ? QTest::MouseMove : QTest::MouseRelease;
            echo(before, action, i);
            i == 0        ? pen_down(place(i), {pressure(i)})
            : i < samples ? pen_to(place(i), {pressure(i)})
                          : pen_up(place(i));
            echo(after, action, i);
        }
        echo(when_all_is_over, QTest::MousePress, 0);
        echo(when_all_is_over, QTest::MouseMove, samples);
        echo(when_all_is_over, QTest::MouseRelease, samples);

        ASSERT_EQ(strokes().size(), earlier + 1) << mouse;
        const std::vector<sketch::Point> points = last_stroke().points;
        ASSERT_EQ(points.size(), samples) << mouse;
        for (int i = 0; i < samples; ++i) {
            EXPECT_NEAR(pixels_wide(points[i]), 20 * pressure(i), 0.01) << mouse << ' ' << i;
            EXPECT_LT((pixel_of(points[i]) - Vec2(place(i).x(), place(i).y())).norm(), 0.01F) << mouse << ' ' << i;
        }
    }
}

TEST_F(Sketching, TheInkOnTheScreenIsAsWideAsThePressureTheCurveAndTheTiltSay) {
    use_plain_ink();
    const auto width_drawn = [this](int y, const Touch& touch) {
        draw({QPointF(200, y), QPointF(400, y)}, touch);
        const QImage seen = drawing();
        double ink = 0;
        for (int row = y - 35; row < y + 35; ++row) {
            ink += (250.0 - qRed(seen.pixel(333, row))) / (250 - 26);
        }
        return ink;
    };
    run("use_ink");
    EXPECT_NEAR(width_drawn(50, {0.25}), 5, 0.6);
    EXPECT_NEAR(width_drawn(120, {1}), 20, 0.6);
    qobject_cast<QSlider*>(find("Width from tilt"))->setValue(100);
    EXPECT_NEAR(width_drawn(190, {.pressure = 0.5, .tilt = 60}), 20, 0.6);

    click("Pen");
    click("Soft");
    EXPECT_NEAR(width_drawn(260, {1.0 / 3}), 20 * 0.56, 0.6);
    const QWidget* curve = find("Pressure curve");
    drag(middle_of("Pressure curve") + QPoint(curve->width() / 2 - 8, 8 - curve->height() / 2),
         {-curve->width() / 5, 0});
    EXPECT_NEAR(width_drawn(330, {0.82}), 20, 0.6);
}

TEST_F(Sketching, WhileThePenIsDownOnlyTheWetStrokeIsDrawnAndEscapeDropsIt) {
    draw({{100, 100}, {300, 100}});
    const QImage before = drawing();
    std::ignore = picture();
    const int drawn = viewport().draw_count();
    const int drafts = viewport().draft_count();
    pen_down({200, 200});
    pen_along({200, 200}, {400, 200});
    EXPECT_LT(qGray(picture().pixel(300, 200)), 128);
    EXPECT_EQ(viewport().draw_count(), drawn);
    EXPECT_EQ(steps(), 1);
    press("Ctrl+Z");
    press("Esc");
    pen_along({400, 200}, {500, 200});
    pen_up({500, 200});
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(differing_pixels(drawing(), before), 0);

    for (const double y : {220, 240, 260}) {
        draw({{200, y}, {400, y}});
        QApplication::processEvents();
    }
    EXPECT_EQ(viewport().draft_count(), drafts);
}

TEST_F(Sketching, TapsLostReleasesAndAnEdgeOnCanvasAllEndWell) {
    use_plain_ink();
    pen_down({300, 300}, {0.01});
    pen_to({300.4, 300}, {0.8});
    pen_up({300.4, 300});
    ASSERT_EQ(last_stroke().points.size(), 1);
    EXPECT_NEAR(pixels_wide(last_stroke().points[0]), 16, 0.01);
    EXPECT_TRUE(inked({304, 304}));

    draw({{400, 100}, {3000, -500}});
    EXPECT_EQ(strokes().size(), 2);
    draw({{400, 400}, {500, 400}}, {.pressure = 0, .feels = false});
    EXPECT_NEAR(pixels_wide(last_stroke().points[20]), 20, 0.01);

    // With no release: the pen comes down anew, hovers, leaves the tablet, or is put down for the mouse.
    const std::vector<std::function<void()>> sequels{
        [this] {
            pen_down({100, 400});
            press("Esc");
            pen_up({100, 400});
        },
        [this] { tablet(QEvent::TabletMove, {100, 400}, {}, Qt::NoButton, false); },
        [] {
            QEvent gone(QEvent::TabletLeaveProximity);
            QApplication::sendEvent(qApp, &gone);
        },
        [this] {
            QTest::qWait(450);
            move(at({100, 400}));
        }};
    for (const auto& sequel : sequels) {
        const std::size_t before = strokes().size();
        pen_down({100, 100});
        pen_along({100, 100}, {200, 100});
        sequel();
        ASSERT_EQ(strokes().size(), before + 1);
        EXPECT_LT((pixel_of(last_stroke().points.back()) - Vec2(200, 100)).norm(), 0.01F);
        EXPECT_FALSE(window->studio().input.pressed());
    }

    const std::size_t before = steps();
    press("3");
    draw({{300, 200}, {500, 300}});
    EXPECT_EQ(steps(), before);
    EXPECT_THAT(banner().toStdString(), HasSubstr("edge-on"));
    click("Face it");
    std::ignore = picture();
    draw({{300, 200}, {500, 300}});
    EXPECT_EQ(steps(), before + 1);
}

TEST_F(Sketching, APenThatHoversOrTapsAMessageLeavesNoInkAndAWindowMayGoInMidStroke) {
    EXPECT_FALSE(tablet(QEvent::TabletMove, {300, 200}, {}, Qt::NoButton, false));
    EXPECT_EQ(viewport().cursor().shape(), Qt::CrossCursor);
    editor().tell(Message::Level::advice, "Some advice");
    const QPointF button = viewport().mapFrom(window.get(), middle_of("Dismiss"));
    EXPECT_FALSE(tablet(QEvent::TabletPress, button, {}, Qt::LeftButton, true));
    pen_up(button);
    EXPECT_EQ(steps(), 0);

    EXPECT_TRUE(tablet(QEvent::TabletPress, {100, 100}, {}, Qt::LeftButton, true));
    pen_along({100, 100}, {200, 100});
    window->hide();
    EXPECT_EQ(strokes().size(), 1);
    EXPECT_FALSE(window->studio().input.pressed());
    pen_up({200, 100});
}

TEST_F(Sketching, AMouseDrawsACurveThroughItsFewSamples) {
    QTest::mousePress(window->windowHandle(), Qt::LeftButton, {}, at({500, 250}));
    for (int step = 1; step <= 12; ++step) {
        move(at({400 + qRound(100 * std::cos(step * pi / 8)), 250 + qRound(100 * std::sin(step * pi / 8))}));
    }
    QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, at({400, 150}));
    const std::vector<sketch::Point> points = last_stroke().points;
    EXPECT_LT((pixel_of(points.back()) - Vec2(400, 150)).norm(), 0.5F);
    for (std::size_t i = 2; i < points.size(); ++i) {
        const Vec3 last = (points[i - 1].spot.at - points[i - 2].spot.at).normalized();
        EXPECT_GT((points[i].spot.at - points[i - 1].spot.at).normalized().dot(last), std::cos(radians(6))) << i;
        EXPECT_NEAR((pixel_of(points[i]) - Vec2(400, 250)).norm(), 100, 3);
    }
}

TEST_F(Sketching, PushingTheCanvasInMidStrokeMakesACurveInSpaceUnderThePen) {
    use_plain_ink();
    pen_down({100, 200});
    pen_along({100, 200}, {200, 200});
    wheel(at({200, 200}), {0, 240});
    press("Up");
    pen_along({200, 200}, {600, 200});
    pen_up({600, 200});
    const std::vector<sketch::Point> points = last_stroke().points;
    const float pixel = viewport().view().pixel_span(in_world(points.front()));
    EXPECT_NEAR(points.back().spot.at.z(), -75 * pixel, 12 * pixel);
    for (std::size_t i = 1; i < points.size(); ++i) {
        EXPECT_NEAR(pixel_of(points[i]).y(), 200, 0.05F);
        EXPECT_LT((points[i].spot.at - points[i - 1].spot.at).norm(), 30 * pixel);
    }
    draw({{100, 300}, {200, 300}});
    EXPECT_EQ(last_stroke().points.back().spot.at.z(), 0);
}

TEST_F(Sketching, LinesAreStraightSnapToAnglesAndRunToVanishingPoints) {
    const auto farthest_from = [this](const Vec2& from, const Vec2& towards) {
        float most = 0;
        for (const sketch::Point& point : last_stroke().points) {
            most = std::max(most, std::abs((pixel_of(point) - from).dot((towards - from).unitOrthogonal())));
        }
        return most;
    };
    draw({{100, 100}, {200, 300}, {400, 200}}, {.keys = Qt::ShiftModifier});
    EXPECT_LT(farthest_from({100, 100}, {400, 200}), 0.05F);
    draw({{100, 100}, {310, 290}}, {.keys = Qt::ShiftModifier | Qt::ControlModifier});
    EXPECT_LT(farthest_from({100, 100}, {200, 200}), 0.05F);
    draw({{500, 100}}, {.keys = Qt::ShiftModifier});
    EXPECT_LT((pixel_of(last_stroke().points.front()) - Vec2(300, 300)).norm(), 0.05F);
    EXPECT_LT(farthest_from({300, 300}, {500, 100}), 0.05F);

    click("Perspective: 1");
    press("P");
    const QPoint usual(viewport().width() / 2, qRound(0.425 * viewport().height()));
    drag(at(usual), QPoint(600, 120) - usual);
    press("B");
    draw({{200, 320}, {260, 280}, {400, 240}});
    EXPECT_LT(farthest_from({200, 320}, {600, 120}), 0.05F);
    draw({{200, 320}, {210, 250}, {190, 150}});
    EXPECT_LT(farthest_from({200, 320}, {200, 0}), 0.05F);
    press("N");
    draw({{200, 320}, {210, 250}, {190, 150}});
    EXPECT_GT(farthest_from({200, 320}, {200, 0}), 5);
}

TEST_F(Sketching, ErasersWorkLiveFromTheToolThePensEndAndItsButton) {
    use_plain_ink();
    for (const double y : {100, 200, 300}) {
        draw({{100, y}, {500, y}});
    }
    const Touch end{.eraser = true};
    pen_down({300, 60}, end);
    pen_along({300, 60}, {300, 140}, end);
    settle();
    EXPECT_FALSE(inked({300, 100}));
    EXPECT_TRUE(inked({200, 100}));
    pen_up({300, 140}, end);
    EXPECT_EQ(steps(), 4);

    press("E");
    click("Erase: Whole strokes");
    click(at({300, 200}));
    EXPECT_FALSE(inked({150, 200}));

    press("B");
    click("Pen");
    find("Upper button")->setFocus();
    for (const char* key : {"Home", "Down", "Up"}) {
        press(key);
    }
    const Touch held{.held = Qt::RightButton};
    tablet(QEvent::TabletPress, {300, 100}, held, Qt::RightButton, false);
    tablet(QEvent::TabletMove, {200, 100}, held, Qt::NoButton, false);
    draw({{300, 260}, {300, 340}}, held);
    tablet(QEvent::TabletRelease, {300, 340}, {}, Qt::RightButton, false);
    EXPECT_FALSE(inked({150, 300}));
    EXPECT_TRUE(inked({200, 100}));

    const Touch lower{.held = Qt::MiddleButton};
    tablet(QEvent::TabletPress, {300, 300}, lower, Qt::MiddleButton, false);
    tablet(QEvent::TabletMove, {300, 350}, lower, Qt::NoButton, false);
    tablet(QEvent::TabletRelease, {300, 350}, {}, Qt::MiddleButton, false);
    EXPECT_TRUE(inked({200, 150}));
    EXPECT_EQ(steps(), 6);
}

TEST_F(Sketching, AColourThatIsTypedFillsAnAreaAndIsPickedUpAgain) {
    draw({{200, 100}, {400, 100}, {400, 300}, {200, 300}, {200, 90}});
    enter("Colour", "200, 30 90");
    press("G");
    click(at({290, 210}));
    EXPECT_EQ(drawing().pixelColor(250, 150), QColor(200, 30, 90));
    click(at({600, 200}));
    EXPECT_NE(banner(), "");
    EXPECT_EQ(steps(), 2);

    enter("Colour", "#12");
    EXPECT_THAT(banner().toStdString(), HasSubstr("no colour"));
    click("Palette #4aa3d0");
    EXPECT_EQ(field("Colour")->text(), "#4aa3d0");
    press("B");
    draw({{250, 150}}, {.keys = Qt::ControlModifier});
    EXPECT_EQ(field("Colour")->text(), "#c81e5a");
    EXPECT_NO_THROW(click("Recent colour #c81e5a"));
}

TEST_F(Sketching, EachMediumThePaletteAndThePenAreRemembered) {
    click("Pencil");
    press("]");
    press("]");
    const int pencil = qobject_cast<QSlider*>(find("Size"))->value();
    click("Marker");
    EXPECT_NE(qobject_cast<QSlider*>(find("Size"))->value(), pencil);
    enter("Colour", "teal");
    click("Add this colour to the palette");
    click("Pen");
    click("Firm");
    QSettings().setValue("sketch/brush_ink", "{\"width\": -3");

    open_sketch();
    EXPECT_NO_THROW(std::ignore = find("Palette #008080"));
    press("Alt+1");
    EXPECT_EQ(qobject_cast<QSlider*>(find("Size"))->value(), pencil);
    use_plain_ink();
    draw({{100, 100}, {300, 100}}, {1.0 / 3});
    EXPECT_EQ(last_stroke().head.style.medium, sketch::Medium::pencil);
    EXPECT_TRUE(last_stroke().head.style.colour.isApprox(Vec3(0, 128, 128) / 255));
    EXPECT_NEAR(pixels_wide(last_stroke().points[20]), 20 * 0.15, 0.01);
}

TEST_F(Sketching, ABrushWithAPictureLooksTheSameWetAndDryAndAddsItOnce) {
    press("Shift+G");  // no grid, which would come with the first stroke
    click("Textured");
    choose_file(save_picture("stamp.png", Qt::black, Qt::white));
    click("Use a picture…");
    use_plain_ink();
    for (const double y : {100, 200}) {
        pen_down({100, y});
        pen_along({100, y}, {500, y});
        const QImage wet = drawing().copy(100, qRound(y) - 6, 400, 12);
        pen_up({500, y});
        EXPECT_LT(differing_pixels(drawing().copy(100, qRound(y) - 6, 400, 12), wet), 150);
        EXPECT_NE(inked(QPoint(190, qRound(y))), inked(QPoint(210, qRound(y))));
    }
    EXPECT_EQ(canvas().as<CanvasPart>()->drawing.textures.size(), 1);
    EXPECT_EQ(steps(), 2);
}

TEST_F(Sketching, ATurnedAndFlippedViewDrawsAndPansUnderThePen) {
    draw({{500, 150}, {600, 150}});
    const sketch::Point mark = last_stroke().points.front();
    const Vec2 middle = Vec2(viewport().width(), viewport().height()) / 2;
    press("M");
    EXPECT_NEAR(pixel_of(mark).x(), 2 * middle.x() - 500, 0.05F);
    const Vec2 flipped = pixel_of(mark);
    press("Alt+Right");
    press("Alt+Right");
    EXPECT_LT((pixel_of(mark) - middle - Eigen::Rotation2Df(radians(30)) * (flipped - middle)).norm(), 0.1F);
    draw({{200, 300}, {400, 300}});
    EXPECT_TRUE(inked({300, 300}));

    const Vec2 before = pixel_of(mark);
    drag(at({100, 100}), {60, 30}, Qt::RightButton);
    EXPECT_LT((pixel_of(mark) - before - Vec2(60, 30)).norm(), 0.1F);
    drag(at({100, 100}), {60, 30}, Qt::MiddleButton);
    EXPECT_NEAR(roll_of(viewport().view().camera), radians(30), 1e-3F);
    press("Ctrl+0");
    EXPECT_EQ(viewport().view().camera.up, Vec3::UnitY());
    EXPECT_FALSE(viewport().view().camera.mirrored);

    const Vec3 eye = viewport().view().camera.eye;
    const QPointF handle = viewport().mapFrom(window.get(), middle_of("walk"));
    draw({handle, handle - QPointF(0, 100)});
    const Vec3 walked = viewport().view().camera.eye - eye;
    EXPECT_NEAR(walked.y(), 0, 1e-4F);
    EXPECT_GT(walked.dot(viewport().view().camera.forward()), 1);
}

TEST_F(Sketching, AReferenceLiesUnderTheInkMovesAndIsNoPartOfTheDocument) {
    drop({save_picture("street.png", Qt::red, Qt::blue)});
    EXPECT_TRUE(editor().scene().objects().empty());
    const QPoint left(viewport().width() / 2 - 30, 200);
    const QColor faded = drawing().pixelColor(left);
    EXPECT_GT(faded.red(), faded.green() + 50);
    EXPECT_GT(faded.green(), 100);
    draw({{100, 300}, {700, 300}});
    EXPECT_LT(qGray(drawing().pixel(left.x(), 300)), 40);
    draw({left}, {.keys = Qt::ControlModifier});
    EXPECT_EQ(field("Colour")->text(), "#ff0000");

    press("P");
    drag(at(left + QPoint(0, 30)), {-90, 0});
    EXPECT_GT(drawing().pixelColor(left).blue(), 200);
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(editor().frame().canvases.size(), 1);

    click("Perspective: 2");
    const QImage before = picture();
    choose_file(scratch("street.toile"));
    run("save");
    const Camera camera = viewport().view().camera;
    start_with({scratch("street.toile")});
    viewport().set_camera(0, camera);
    press("P");
    EXPECT_LT(differing_pixels(picture(), before), 50);

    write_file(folder / "notes.png", "no picture");
    drop({scratch("notes.png")});
    EXPECT_THAT(banner().toStdString(), HasSubstr("notes.png"));
    EXPECT_GT(drawing().pixelColor(left).blue(), 200);
}

TEST_F(Sketching, ALockedLayerSaysSoAndAnEmptyFrameGetsItsDrawing) {
    draw({{100, 100}, {300, 100}});
    editor().apply({"set_layer", Value::Record{{"canvas", canvas().id}, {"locked", true}}});
    const Camera camera = viewport().view().camera;
    draw({{100, 200}, {300, 200}});
    EXPECT_EQ(viewport().view().camera, camera);
    EXPECT_THAT(banner().toStdString(), HasSubstr("locked"));
    click("Unlock it");

    editor().apply({"add_cel", Value::Record{{"canvas", canvas().id}, {"frame", 9}}});
    editor().apply({"set_cel", Value::Record{{"canvas", canvas().id}, {"cel", 0}, {"hold", 2}}});
    editor().set_time(5.0 / 24);
    const std::size_t before = steps();
    draw({{100, 200}, {300, 200}});
    EXPECT_EQ(steps(), before + 1);
    const sketch::Cel& cel = canvas().as<CanvasPart>()->drawing.layers[0].cels.at(1);
    EXPECT_EQ(cel.frame, 5);
    EXPECT_EQ(cel.strokes.size(), 1);
}

TEST_F(Sketching, AStrokeThatIsWhollyHiddenSaysWhatIsInFrontOfIt) {
    draw({{100, 100}, {300, 100}});
    const ObjectId far = canvas().id;
    editor().apply({"add_canvas", parse_json(R"({"name": "Wall", "position": [0, 1.6, 1]})")});
    editor().apply({"draw_stroke", parse_json(R"({"canvas": "Wall", "filled": true,
                                                  "points": [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]})")});
    editor().select({far});
    const QPointF middle = viewport().rect().center();
    draw({middle, middle + QPointF(200, 0)});
    EXPECT_EQ(banner(), "");
    draw({middle, middle + QPointF(30, 0)});
    EXPECT_THAT(banner().toStdString(), HasSubstr("behind “Wall”"));
    click("Draw on that");
    draw({middle, middle + QPointF(30, 0)});
    EXPECT_EQ(banner(), "");
}

TEST_F(Sketching, ABodyIsOneChoiceAway) {
    run("add_woman");
    const QPointF chest = viewport().mapFrom(window.get(), in_view(joint("vt8")));
    draw({chest - QPointF(100, 0), chest + QPointF(100, 0)});
    EXPECT_TRUE(inked(chest.toPoint()));
    click("Draw straight on it");
    const QPointF belly = chest + QPointF(0, 40);
    draw({belly - QPointF(10, 0), belly + QPointF(10, 0)});
    EXPECT_EQ(editor().scene().all<CanvasPart>().at(1)->as<CanvasPart>()->host, body().id);
    EXPECT_EQ(strokes().size(), 2);
    EXPECT_TRUE(inked(belly.toPoint()));
    draw({{50, 50}, {80, 80}});
    EXPECT_THAT(banner().toStdString(), HasSubstr("beside"));
}

TEST_F(Sketching, TheListLeadsOntoAGarment) {
    Context context;
    Scene scene = perform({}, {"add_body"}, context).scene;
    const Value::Record skirt{{"garment", "skirt"}, {"name", "Skirt"}, {"spacing", 0.06}};
    editor().replace_document(perform(scene, {"add_garment", skirt}, context).scene, true);
    run("workspace_sketch");
    press("1");
    QTest::keyClick(find("target_list"), Qt::Key_End);
    settle();
    ASSERT_EQ(canvas().as<CanvasPart>()->host, editor().garment()->id);
    use_plain_ink();
    const QPointF thigh = viewport().mapFrom(window.get(), in_view((joint("l_hip") + joint("l_knee")) / 2));
    draw({thigh - QPointF(200, 20), thigh + QPointF(200, -20)}, {0.5});
    EXPECT_EQ(strokes().size(), 1);
    EXPECT_LT(qGray(drawing().pixel(thigh.toPoint() - QPoint(0, 20))), 40);
    EXPECT_FALSE(inked(thigh.toPoint() - QPoint(150, 20)));
}

TEST_F(Sketching, EveryWorkspaceAndTheStartScreenFitASmallLaptop) {
    start();
    EXPECT_LE(window->width(), window->screen()->availableSize().width());
    EXPECT_LE(window->height(), window->screen()->availableSize().height() - 40);
    click("New sketch");
    click("Pen");
    const auto* page = qobject_cast<QScrollArea*>(find("brush_page"));
    EXPECT_LE(page->widget()->width(), page->viewport()->width());
    EXPECT_LT(window->studio().actions.menu(Menu::view)->sizeHint().width(), 400) << "it has two columns";
    EXPECT_TRUE(window->studio().actions.find("tool_brush")->isChecked());
    for (const char* action :
         {"workspace_body", "workspace_skin", "workspace_garment", "workspace_animate", "workspace_sketch"}) {
        run(action);
        EXPECT_LE(window->minimumSizeHint().width(), 1366) << action;
        EXPECT_LE(window->minimumSizeHint().height(), 600) << action;
    }
}

}  // namespace
}  // namespace toile::studio
