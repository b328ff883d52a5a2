#pragma once

#include <QTest>
#include <QTreeWidget>

#include "sketch/desk.h"
#include "toile/core/fields.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/views_part.h"
#include "user.h"

namespace toile::studio {

inline bool is_red(const QColor& colour) {
    return colour.red() > 200 && colour.green() < 60;
}

class Canvases : public User {
protected:
    using Ids = std::vector<sketch::StrokeId>;

    /// With an upright canvas at the middle of the view.
    void start_sketch() {
        window = std::make_unique<MainWindow>();
        window->resize(1366, 728);
        trigger("new_sketch");
        window->show();
        window->activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get(), 60'000));
        press("Shift+A");
    }

    void trigger(const char* action) const {
        window->studio().actions.find(action)->trigger();
        settle();
    }

    [[nodiscard]] Desk& desk() const {
        for (Layer* layer : viewport().layers()) {
            if (auto* found = dynamic_cast<Desk*>(layer)) {
                return *found;
            }
        }
        throw std::runtime_error("the Sketch workspace is not open");
    }

    /// A red line on the active canvas.
    sketch::StrokeId draw(const Vec2& from, const Vec2& to) const {
        const Value::Record brush{{"width", 0.08}, {"taper", 0}, {"colour", Value::List{1, 0, 0}}};
        const Call call =
            desk().cel_call("draw_stroke", {{"brush", brush}, {"points", Value::List{to_value(from), to_value(to)}}});
        return from_value<sketch::StrokeId>(editor().apply(call).value().data.at("stroke"));
    }

    [[nodiscard]] Affine frame_of(ObjectId object) const {
        return world_from_object(editor().scene(), object, editor().time());
    }
    [[nodiscard]] QPoint on_canvas(float x, float y) const {
        return in_view(frame_of(desk().canvas()) * Vec3(x, y, 0));
    }
    [[nodiscard]] sketch::StrokeView stroke(sketch::StrokeId id) const { return desk().strokes()->find(id).value(); }
    [[nodiscard]] Vec2 start_of(sketch::StrokeId id) const { return stroke(id).points.front().spot.at.head<2>(); }
    [[nodiscard]] const sketch::Layer& layer(std::size_t index) const {
        return desk().part()->drawing.layers.at(index);
    }
    [[nodiscard]] std::size_t canvas_count() const { return editor().scene().all<CanvasPart>().size(); }
    [[nodiscard]] const ViewsPart& views() const { return *editor().scene().all<ViewsPart>().at(0)->as<ViewsPart>(); }
    [[nodiscard]] Camera camera() const { return viewport().view().camera; }

    void look_from(const Vec3& eye) const {
        Camera moved = camera();
        moved.eye = eye;
        viewport().set_camera(0, moved);
        settle();
    }

    [[nodiscard]] QPoint in_list(const QString& name, int row, int column = 0) const {
        std::ignore = middle_of(name);
        const auto* list = qobject_cast<QTreeWidget*>(find(name));
        return list->viewport()->mapTo(window.get(), list->visualRect(list->model()->index(row, column)).center());
    }

    void click_with(QPoint at, Qt::KeyboardModifiers keys) const {
        move(at, keys);
        QTest::mouseClick(window->windowHandle(), Qt::LeftButton, keys, at);
        settle();
    }

    void rename_row(const QString& list, int row, const QString& name) const {
        click(in_list(list, row));
        press("F2");
        type(name);
        press("Return");
    }

    void pick_in_menu(const QString& text) {
        expect_dialog([text](QWidget& popup) {
            auto& menu = dynamic_cast<QMenu&>(popup);
            for (QAction* action : menu.actions()) {
                if (action->text() == text) {
                    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
                }
            }
            menu.close();
        });
    }
};

}  // namespace toile::studio
