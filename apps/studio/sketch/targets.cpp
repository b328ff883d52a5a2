#include <QComboBox>

#include "editor/strings.h"
#include "sketch/pad.h"
#include "toile/core/fields.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

class TargetList final : public QComboBox {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::TargetList)

public:
    explicit TargetList(const Pad& pad) : pad_(pad) {
        setObjectName("target_list");
        setAccessibleName(tr("Draw on"));
        setToolTip(plain_tooltip(tr("What you draw on: a canvas, or straight on a body or a garment")));
        setFocusPolicy(Qt::TabFocus);
        setMaxVisibleItems(20);
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(15);
        setMinimumWidth(90);
        setMaximumWidth(220);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(this, &QComboBox::activated, this, [this](int index) { choose(itemData(index).toUInt()); });
        pad.studio.editor.scene_changed.listen(this, [this] { show_targets(); });
        pad.desk.changed.listen(this, [this] { show_targets(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_targets(); }

private:
    void show_targets() {
        if (!isVisible()) {
            return;
        }
        const Scene& scene = pad_.studio.editor.scene();
        std::vector<std::tuple<ObjectId, QString, QString>> rows;
        for (const Object* canvas : scene.all<CanvasPart>()) {
            rows.emplace_back(canvas->id, to_qt(canvas->name), "canvas");
        }
        rows.emplace_back(0, tr("A new canvas"), "new_sketch");
        for (const Object* host : bare_hosts(scene)) {
            rows.emplace_back(host->id, tr("Straight on %1").arg(to_qt(host->name)), to_qt(host->kind()));
        }
        if (std::exchange(rows_, rows) != rows) {
            clear();
            for (const auto& [id, name, picture] : rows) {
                addItem(quiet_icon(picture), name, id);
            }
        }
        setCurrentIndex(findData(pad_.desk.canvas()));
    }

    void choose(ObjectId id) {
        if (id == 0) {
            add_facing_canvas(pad_);
        } else if (pad_.studio.editor.scene().at(id).as<CanvasPart>() != nullptr) {
            pad_.desk.choose_canvas(id);
        } else {
            draw_on(pad_, id);
        }
        show_targets();
        pad_.studio.viewport.setFocus();
    }

    Pad pad_;
    std::vector<std::tuple<ObjectId, QString, QString>> rows_;
};

void add_canvas(const Pad& pad, Value::Record parameters) {
    if (const auto report = pad.studio.editor.apply({"add_canvas", std::move(parameters)})) {
        pad.desk.choose_canvas(added_by(*report));
    }
}

}  // namespace

std::vector<const Object*> bare_hosts(const Scene& scene) {
    const std::vector<const Object*> canvases = scene.all<CanvasPart>();
    const auto host_of = [](const Object* canvas) { return canvas->as<CanvasPart>()->host; };
    std::vector<const Object*> hosts;
    for (const auto& object : scene.objects()) {
        const std::string_view kind = object->kind();
        if ((kind == "body" || kind == "character" || kind == "garment" || kind == "cloth" || kind == "prop") &&
            object->visible && std::ranges::count(canvases, object->id, host_of) == 0) {
            hosts.push_back(object.get());
        }
    }
    return hosts;
}

void draw_on(const Pad& pad, ObjectId host) {
    add_canvas(pad, {{"on", host}});
}

Value::Record facing_canvas(const View& view, const Affine& plane) {
    const Vec2 seen = Vec2(view.size.width, view.size.height) * view.pixel_span(plane.translation());
    return {{"position", to_value(Vec3(plane.translation()))},
            {"normal", to_value(Vec3(plane.linear().col(2)))},
            {"up", to_value(Vec3(plane.linear().col(1)))},
            {"size", to_value(Vec2(0.9F * seen))}};
}

void add_facing_canvas(const Pad& pad) {
    if (pad.desk.canvas() != 0) {
        pad.studio.actions.find("add_canvas_facing")->trigger();
        return;
    }
    const View view = pad.studio.viewport.view();
    add_canvas(pad, facing_canvas(view, facing_plane(view.camera, pad.aids.working_point(view))));
}

QWidget* make_target_list(const Pad& pad) {
    return new TargetList(pad);
}

}  // namespace toile::studio
