#include "editor/strings.h"
#include "sketch/pad.h"
#include "toile/ops/sketch.h"
#include "toile/tools/canvas_pick.h"
#include "toile/tools/stroking.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

/// What one notch of the wheel, or one key, does to the plane.
constexpr float push_pixels = 25;
constexpr float turn_angle = radians(10);

int layers_over(const Desk& desk) {
    if (desk.part() == nullptr) {
        return 0;
    }
    const auto above = std::span(desk.part()->drawing.layers).subspan(desk.layer() + 1);
    return static_cast<int>(std::ranges::count_if(above, &sketch::Layer::visible));
}

/// A stroke while the pen is down. Until that is lifted it touches only the viewport.
class WetTrace final : public Trace {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WetTrace)

public:
    /// `self` points to it for as long as it lives.
    WetTrace(Viewport& viewport, const Desk& desk, Stroking stroking, std::function<void(Stroking&)> commit,
             const WetTrace*& self)
        : viewport_(viewport),
          canvas_(desk.canvas()),
          covered_by_(layers_over(desk)),
          stroking_(std::move(stroking)),
          commit_(std::move(commit)),
          self_(self) {
        self = this;
        showing_.setSingleShot(true);
        QObject::connect(&showing_, &QTimer::timeout, [this] { show(); });
    }

    ~WetTrace() override {
        self_ = nullptr;
        viewport_.drop_wet();
    }

    void follow(const Pointer& pointer) override {
        last_ = pointer;
        stroking_.follow(pointer);
        // Samples that have queued up share one straight line.
        stroking_.is_straight() ? showing_.start() : show();
    }

    void finish() override {
        show();
        commit_(stroking_);
    }

    [[nodiscard]] QString hint() const override { return {}; }

    void key(int key) override {
        if (key == Qt::Key_Up || key == Qt::Key_Down) {
            scroll(key == Qt::Key_Up ? 1 : -1, {});
        } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
            scroll(key == Qt::Key_Right ? 1 : -1, Qt::ShiftModifier);
        }
    }

    void scroll(float notches, Qt::KeyboardModifiers keys) override {
        keys.testFlag(Qt::ShiftModifier) ? stroking_.turn(notches * turn_angle) : stroking_.push(notches * push_pixels);
        moved_ = stroking_.can_move();
        viewport_.repaint_marks();
    }

    void paint(QPainter& painter, const View& view, const Preferences& preferences) const {
        if (moved_ && view == last_.view) {
            paint_label(painter, view, QPointF(12, 24), tr("Canvas pushed, turned"),
                        preferences.format(stroking_.pushed(), Quantity::length) + ", " +
                            preferences.format(stroking_.turned(), Quantity::angle),
                        true);
        }
    }

private:
    void show() {
        const sketch::WetStroke* wet = stroking_.wet();
        wet != nullptr ? viewport_.show_wet(*wet, canvas_, covered_by_, last_.view) : viewport_.drop_wet();
    }

    Viewport& viewport_;
    ObjectId canvas_;
    int covered_by_;
    Stroking stroking_;
    std::function<void(Stroking&)> commit_;
    const WetTrace*& self_;
    Pointer last_;
    QTimer showing_;
    bool moved_ = false;
};

Value without(const Value& record, std::initializer_list<std::string_view> names) {
    Value::Record rest = record.record();
    std::erase_if(rest, [&](const auto& member) { return std::ranges::count(names, member.first) > 0; });
    return rest;
}

class BrushTool final : public PadTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BrushTool)

public:
    BrushTool(const Pad& pad, bool straight) : PadTool(pad), straight_(straight) {
        pad.studio.editor.document_replaced.listen(this, [this] { last_end_.reset(); });
    }

    [[nodiscard]] QString hint() const override {
        if (out_of_reach_) {
            return tr("The canvas is edge-on or out of sight here: turn the view, or choose another");
        }
        return straight_ ? tr("Drag a straight line; Ctrl holds it to steps of 15°")
                         : tr("Shift draws straight; Ctrl + click picks a colour; in mid-stroke the wheel or the "
                              "arrows move the canvas");
    }

    QWidget* make_options() override {
        size_ = make_brush_bar(pad(), tr("Size"), 1, Kit::widest, tr(" px"), 1,
                               [](sketch::Brush& brush) -> float& { return brush.width; });
        opacity_ = make_brush_bar(pad(), tr("Opacity"), 1, 100, "%", 100,
                                  [](sketch::Brush& brush) -> float& { return brush.style.opacity; });
        size_->favour_small();
        size_->setToolTip(plain_tooltip(tr("On the screen, at full pressure  ([ and ])")));
        opacity_->setToolTip(plain_tooltip(tr("Of the whole stroke  ({ and })")));
        return make_row({size_, opacity_, make_label(tr("Draw on"), "muted"), make_target_list(pad()), nullptr});
    }
    [[nodiscard]] SettingBar* size_bar() const override { return size_; }
    [[nodiscard]] SettingBar* strength_bar() const override { return opacity_; }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const auto support = pointer ? pad().desk.support(pointer->view.camera) : std::nullopt;
        out_of_reach_ = support && !support->facets && !sketch::spot_under(*support, pointer->view, pointer->pixel);
        const Qt::CursorShape usual = PadTool::hover(pointer);
        return out_of_reach_ ? Qt::ForbiddenCursor : usual;
    }

    std::unique_ptr<Trace> press(const Pointer& pointer, bool by_pen) override {
        const auto& [studio, desk, kit, aids] = pad();
        const bool straight = straight_ || pointer.shift;
        if (pointer.snap && !straight) {
            return colour_trace(pad());
        }
        studio.editor.pause_wanted.send();
        if (desk.canvas() != 0 && !may_edit()) {
            return idle_trace();
        }
        const View view = pointer.view;
        const sketch::Support support = desk.canvas() != 0
                                            ? desk.support(view.camera).value()
                                            : sketch::Support{facing_plane(view.camera, aids.working_point(view))};
        Stroking::Settings settings{desk.brush(), kit.curve(), by_pen, straight};
        settings.brush.style.texture = kit.texture_number().first;
        settings.guides = aids.snapping.on() ? aids.guides() : Guides();
        if (pointer.shift && last_end_ && last_end_->view == view) {
            settings.joined_to = last_end_->pixel;
        }
        const auto commit = [=, this](Stroking& stroking) {
            const sketch::Stroke stroke = stroking.finish();
            last_end_ = Pointer{view, stroking.end()};
            stroke.points.empty() ? tell_of_miss(view) : add(stroke, view, support);
        };
        return std::make_unique<WetTrace>(studio.viewport, desk, Stroking(support, std::move(settings)), commit, wet_);
    }

    void paint(QPainter& painter, const View& view) override {
        if (wet_ != nullptr) {
            wet_->paint(painter, view, pad().studio.editor.preferences);
        }
        const Pointer* pointer = pointer_in(view);
        if (pointer == nullptr) {
            return;
        }
        if (pad().aids.snapping.on()) {
            painter.setPen(QPen(QColor(90, 90, 100, 150), 1, Qt::DashLine));
            for (const Vec2& way : pad().aids.guides().directions(view, pointer->pixel)) {
                painter.drawLine(to_point(pointer->pixel - 160 * way), to_point(pointer->pixel + 160 * way));
            }
        }
        paint_tip(painter, pointer->pixel, pad().desk.brush().width);
    }

private:
    void add(const sketch::Stroke& stroke, const View& view, const sketch::Support& support) const {
        const auto& [studio, desk, kit, aids] = pad();
        const bool first = desk.canvas() == 0;
        Call call = add_stroke_call(desk.canvas(), desk.layer(), desk.cel().value_or(0), stroke);
        if (first) {
            call.parameters = without(call.parameters, {"canvas", "layer", "cel"});
            call.parameters["new_canvas"] = facing_canvas(view, support.world_from_canvas);
        } else if (!desk.cel()) {
            call.parameters = without(call.parameters, {"cel"});
            call.parameters["new_cel"] = true;
        }
        if (const auto time = studio.editor.time()) {
            call.parameters["time"] = *time;
        }
        if (kit.texture_number().second) {
            call.parameters["picture"] = native_path(kit.picture_file());
        }
        if (studio.editor.apply(call, tr("Draw"))) {
            kit.note_use();
            first ? offer_host() : offer_cover(stroke, view, support);
        }
    }

    /// A stroke that lands behind what is drawn on other canvases would seem to be lost.
    void offer_cover(const sketch::Stroke& stroke, const View& view, const sketch::Support& support) const {
        Editor& editor = pad().studio.editor;
        Frame others{.canvases = editor.frame().canvases};
        std::erase_if(others.canvases, [&](const PlacedCanvas& each) { return each.object == pad().desk.canvas(); });
        std::optional<CanvasHit> cover;
        for (const std::size_t quarter : {0, 4, 1, 3, 2}) {
            const sketch::Spot& spot = stroke.points[(stroke.points.size() - 1) * quarter / 4].spot;
            const Vec3 place = support.world_from_canvas * sketch::position_on(support.facets.get(), spot);
            const auto pixel = view.pixel_of(place);
            cover = pixel ? pick_canvas(others, {view, *pixel}, {.reach = 0}) : std::nullopt;
            if (!cover || view.camera.forward().dot(place - cover->position) < view.pixel_span(place)) {
                return;
            }
        }
        const QString name = to_qt(editor.scene().at(cover->canvas).name);
        editor.told.send({Message::Level::advice, tr("This stroke lies behind “%1”.").arg(name), tr("Draw on that"),
                          [&desk = pad().desk, id = cover->canvas] { desk.choose_canvas(id); }});
    }

    /// Whoever draws over a body may have meant to draw on it.
    void offer_host() const {
        Editor& editor = pad().studio.editor;
        const std::vector<const Object*> hosts = bare_hosts(editor.scene());
        if (!hosts.empty()) {
            const QString name = to_qt(hosts.back()->name);
            editor.told.send({Message::Level::advice, tr("This stroke is on a new canvas in front of “%1”.").arg(name),
                              tr("Draw straight on it"), [pad = pad(), id = hosts.back()->id] { draw_on(pad, id); }});
        }
    }

    bool straight_;
    bool out_of_reach_ = false;
    std::optional<Pointer> last_end_;
    SettingBar* size_ = nullptr;
    SettingBar* opacity_ = nullptr;
    const WetTrace* wet_ = nullptr;
};

}  // namespace

std::unique_ptr<Tool> make_brush_tool(const Pad& pad, bool straight) {
    return std::make_unique<BrushTool>(pad, straight);
}

}  // namespace toile::studio
