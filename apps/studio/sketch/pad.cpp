#include "sketch/pad.h"

#include "editor/strings.h"
#include "toile/tools/posing.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

class IdleTrace final : public Trace {
public:
    void follow(const Pointer& /*pointer*/) override {}
    void finish() override {}
    [[nodiscard]] QString hint() const override { return QObject::tr("Nothing can be changed here"); }
};

}  // namespace

void PadTool::set_active(bool active) {
    // Qt would merge the moves that queue up behind a picture. It does so before it delivers the press that they
    // follow.
    static const bool usually = QCoreApplication::testAttribute(Qt::AA_CompressHighFrequencyEvents);
    QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, usually && !active);
    QCoreApplication::setAttribute(Qt::AA_CompressTabletEvents, false);
}

Qt::CursorShape PadTool::hover(const std::optional<Pointer>& pointer) {
    pointer_ = pointer;
    return Qt::CrossCursor;
}

const Pointer* PadTool::pointer_in(const View& view) const {
    const Viewport& viewport = pad_.studio.viewport;
    const bool here = pointer_ && (!viewport.split() || pointer_->view == view);
    return here && !pad_.studio.input.pressed() ? &*pointer_ : nullptr;
}

bool PadTool::may_edit() const {
    Editor& editor = pad_.studio.editor;
    const Desk& desk = pad_.desk;
    const sketch::Layer* layer = desk.active_layer();
    const auto refuse = [&editor](const QString& text, const QString& remedy, const Call& call) {
        editor.told.send({Message::Level::advice, text, remedy, [&editor, call] { editor.apply(call); }});
        return false;
    };
    const auto set_layer = [&desk](const char* field, bool on) {
        return desk.canvas_call("set_layer", {{"layer", desk.layer()}, {field, on}});
    };
    if (layer == nullptr) {
        editor.tell(Message::Level::note, QObject::tr("Nothing is drawn yet"));
        return false;
    }
    if (find_canvas(editor.frame(), desk.canvas()) == nullptr) {
        const Object* hidden = &editor.scene().at(desk.canvas());
        while (hidden->visible && hidden->parent.object != 0) {
            hidden = &editor.scene().at(hidden->parent.object);
        }
        hidden = hidden->visible && desk.part()->host != 0 ? &editor.scene().at(desk.part()->host) : hidden;
        return refuse(QObject::tr("“%1” is hidden.").arg(to_qt(hidden->name)), QObject::tr("Show it"),
                      set_property_call(hidden->id, "visible", true));
    }
    if (!layer->visible) {
        return refuse(QObject::tr("The layer “%1” is hidden.").arg(to_qt(layer->name)), QObject::tr("Show it"),
                      set_layer("visible", true));
    }
    if (layer->locked) {
        return refuse(QObject::tr("The layer “%1” is locked.").arg(to_qt(layer->name)), QObject::tr("Unlock it"),
                      set_layer("locked", false));
    }
    return true;
}

void PadTool::tell_of_miss(const View& view) const {
    Editor& editor = pad_.studio.editor;
    const auto support = pad_.desk.support(view.camera);
    if (!support) {
        return;
    }
    const QString name = to_qt(editor.scene().at(pad_.desk.canvas()).name);
    Message advice{.level = Message::Level::advice,
                   .text = QObject::tr("Nothing was drawn: the pen was beside “%1”.").arg(name),
                   .other = QObject::tr("New canvas here"),
                   .on_other = [pad = pad_] { add_facing_canvas(pad); }};
    if (!support->facets) {
        advice.text = QObject::tr("Nothing was drawn: from here, “%1” is edge-on or out of sight.").arg(name);
        advice.remedy = QObject::tr("Face it");
        advice.on_remedy = [&actions = pad_.studio.actions] { actions.find("face_canvas")->trigger(); };
    }
    editor.told.send(advice);
}

std::unique_ptr<Trace> idle_trace() {
    return std::make_unique<IdleTrace>();
}

void paint_tip(QPainter& painter, const Vec2& centre, double diameter) {
    painter.setBrush(Qt::NoBrush);
    for (const auto& [colour, beyond] : {std::pair(QColor(255, 255, 255, 200), 1.5), {QColor(20, 20, 25, 200), 0.5}}) {
        painter.setPen(colour);
        painter.drawEllipse(to_point(centre), diameter / 2 + beyond, diameter / 2 + beyond);
    }
}

SettingBar* make_brush_bar(const Pad& pad, const QString& label, int least, int most, const QString& unit, float scale,
                           const std::function<float&(sketch::Brush&)>& figure) {
    auto* bar = new SettingBar(label, least, most, least, unit);
    const auto show = [=, &desk = pad.desk] {
        const QSignalBlocker quiet(bar);
        sketch::Brush brush = desk.brush();
        bar->setValue(qRound(scale * figure(brush)));
    };
    show();
    pad.desk.brush_changed.listen(bar, show);
    QObject::connect(bar, &QSlider::valueChanged, bar, [=](int value) {
        pad.kit.edit_brush([&](sketch::Brush& brush) { figure(brush) = static_cast<float>(value) / scale; });
        pad.studio.viewport.repaint_marks();
    });
    return bar;
}

}  // namespace toile::studio
