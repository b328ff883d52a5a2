#include "sketch/pad.h"
#include "toile/core/fields.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

class ColourTrace final : public Trace {
public:
    explicit ColourTrace(const Pad& pad) : pad_(pad), before_(pad.desk.brush().style.colour) {}
    ~ColourTrace() override {
        if (before_) {
            pad_.kit.set_colour(*before_);
        }
    }

    void follow(const Pointer& pointer) override {
        if (const auto colour = pad_.aids.colour_under(pointer)) {
            pad_.kit.set_colour(*colour);
        }
    }
    void finish() override { before_.reset(); }
    [[nodiscard]] QString hint() const override { return QObject::tr("Let go on the colour that you want"); }

private:
    Pad pad_;
    std::optional<Vec3> before_;
};

class Eyedropper final : public PadTool {
public:
    using PadTool::PadTool;

    [[nodiscard]] QString hint() const override {
        return QObject::tr("Click a colour in the drawing or in the reference picture");
    }

    std::unique_ptr<Trace> press(const Pointer& /*pointer*/, bool /*by_pen*/) override { return colour_trace(pad()); }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        seen_ = pointer ? pad().aids.colour_under(*pointer) : std::nullopt;
        return PadTool::hover(pointer);
    }

    void paint(QPainter& painter, const View& view) override {
        if (const Pointer* pointer = pointer_in(view); pointer != nullptr && seen_) {
            paint_dot(painter, to_point(pointer->pixel) + QPointF(22, -22), 12, rounded_colour(*seen_));
        }
    }

private:
    std::optional<Vec3> seen_;
};

/// Acts where it was pressed, however the pen slips before it is lifted.
class Tap final : public Trace {
public:
    explicit Tap(std::function<void()> act) : act_(std::move(act)) {}

    void follow(const Pointer& /*pointer*/) override {}
    void finish() override { act_(); }
    [[nodiscard]] QString hint() const override { return QObject::tr("Let go to fill"); }

private:
    std::function<void()> act_;
};

class FillTool final : public PadTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FillTool)

public:
    using PadTool::PadTool;

    [[nodiscard]] QString hint() const override {
        return tr("Click inside an area that lines enclose; Ctrl + click picks a colour");
    }

    QWidget* make_options() override {
        gap_ = new SettingBar(tr("Gap"), 0, 60, 8, tr(" px"));
        opacity_ = new SettingBar(tr("Opacity"), 1, 100, 100, "%");
        return make_row({with_tip(gap_, tr("Openings narrower than this count as shut  ([ and ])")), opacity_,
                         make_label(tr("Draw on"), "muted"), make_target_list(pad()), nullptr});
    }
    [[nodiscard]] SettingBar* size_bar() const override { return gap_; }
    [[nodiscard]] SettingBar* strength_bar() const override { return opacity_; }

    std::unique_ptr<Trace> press(const Pointer& pointer, bool /*by_pen*/) override {
        if (pointer.snap) {
            return colour_trace(pad());
        }
        pad().studio.editor.pause_wanted.send();
        return may_edit() ? std::make_unique<Tap>([this, pointer] { fill(pointer); }) : idle_trace();
    }

private:
    void fill(const Pointer& pointer) const {
        const Desk& desk = pad().desk;
        const auto support = desk.support(pointer.view.camera);
        const auto spot = support ? sketch::spot_under(*support, pointer.view, pointer.pixel) : std::nullopt;
        if (!spot) {
            tell_of_miss(pointer.view);
            return;
        }
        const Affine& world_from_canvas = support->world_from_canvas;
        const float pixel =
            pointer.view.pixel_span(world_from_canvas * spot->at) / world_from_canvas.linear().col(0).norm();
        const sketch::Style style{.colour = desk.brush().style.colour,
                                  .opacity = static_cast<float>(opacity_->value()) / 100};
        const Call call = desk.cel_call("fill_region", {{"point", to_value(Vec2(spot->at.head<2>()))},
                                                        {"gap", pixel * static_cast<float>(gap_->value())},
                                                        {"style", to_value(style)},
                                                        {"new_cel", !desk.cel()}});
        if (pad().studio.editor.apply(call, tr("Fill"))) {
            pad().kit.note_use();
        }
    }

    SettingBar* gap_ = nullptr;
    SettingBar* opacity_ = nullptr;
};

}  // namespace

std::unique_ptr<Trace> colour_trace(const Pad& pad) {
    return std::make_unique<ColourTrace>(pad);
}

std::unique_ptr<Tool> make_eyedropper_tool(const Pad& pad) {
    return std::make_unique<Eyedropper>(pad);
}

std::unique_ptr<Tool> make_fill_tool(const Pad& pad) {
    return std::make_unique<FillTool>(pad);
}

}  // namespace toile::studio
