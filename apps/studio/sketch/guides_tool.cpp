#include "sketch/pad.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

constexpr float handle_reach = 14;

/// Changes the aids as the pointer moves, and puts them back unless it is finished.
class AidTrace final : public Trace {
public:
    AidTrace(Aids& aids, std::function<void(const Pointer&)> move)
        : aids_(aids), guides_(aids.guides()), sheet_(aids.reference()), move_(std::move(move)) {}

    ~AidTrace() override {
        if (!finished_) {
            aids_.set_guides(guides_);
            if (sheet_) {
                aids_.place_reference(*sheet_);
            }
        }
    }

    void follow(const Pointer& pointer) override { move_(pointer); }
    void finish() override { finished_ = true; }
    [[nodiscard]] QString hint() const override { return QObject::tr("Let go to leave it here"); }

private:
    Aids& aids_;
    Guides guides_;
    std::optional<ReferenceSheet> sheet_;
    std::function<void(const Pointer&)> move_;
    bool finished_ = false;
};

class GuidesTool final : public PadTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::GuidesTool)

public:
    using PadTool::PadTool;

    [[nodiscard]] QString hint() const override {
        return tr("Drag a vanishing point, the reference picture, or a corner of that to scale it");
    }

    QWidget* make_options() override {
        Aids& aids = pad().aids;
        auto* counts = new Segments(tr("Vanishing points"), {tr("None"), "1", "2", "3"},
                                    [&aids](int count) { aids.start_guides(count); });
        const auto show = [counts, &aids] { counts->show_choice(static_cast<int>(aids.guides().points.size())); };
        aids.changed.listen(counts, show);
        show();
        Actions& actions = pad().studio.actions;
        return make_row({make_label(tr("Vanishing points"), "muted"), counts,
                         button_for(actions.find("snap_to_guides")), button_for(actions.find("load_reference")),
                         nullptr});
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        return pointer && mover(*pointer) ? Qt::SizeAllCursor : Qt::ArrowCursor;
    }

    std::unique_ptr<Trace> press(const Pointer& pointer, bool /*by_pen*/) override {
        auto move = mover(pointer);
        return move ? std::make_unique<AidTrace>(pad().aids, std::move(move)) : nullptr;
    }

    bool click(const Pointer& /*pointer*/) override { return true; }

    void paint(QPainter& painter, const View& view) override {
        const Aids& aids = pad().aids;
        if (aids.reference()) {
            const std::array<Vec3, 4> corners = aids.reference()->corners();
            paint_line(painter, view, {.points = {corners.begin(), corners.end()}, .closed = true}, active_colour(), 1);
            for (const Vec3& corner : corners) {
                paint_joint(painter, view, corner);
            }
        }
        for (std::size_t i = 0; i < aids.guides().points.size(); ++i) {
            if (const auto pixel = aids.guides().pixel_of(view, aids.guides().points[i])) {
                paint_dot(painter, to_point(*pixel), 8, guide_colour(i));
            }
        }
    }

private:
    /// What a drag from here does; null if nothing.
    [[nodiscard]] std::function<void(const Pointer&)> mover(const Pointer& start) const {
        Aids& aids = pad().aids;
        const auto near = [&](const std::optional<Vec2>& pixel) {
            return pixel && (*pixel - start.pixel).norm() < handle_reach;
        };
        for (std::size_t i = 0; i < aids.guides().points.size(); ++i) {
            if (near(aids.guides().pixel_of(start.view, aids.guides().points[i]))) {
                return [&aids, i](const Pointer& pointer) {
                    Guides guides = aids.guides();
                    guides.points.at(i) = guides.on_sheet(pointer.view, pointer.pixel).value_or(guides.points.at(i));
                    aids.set_guides(guides);
                };
            }
        }
        const auto from = aids.reference() ? aids.reference()->place_under(start.view, start.pixel) : std::nullopt;
        if (!from) {
            return nullptr;
        }
        const ReferenceSheet sheet = *aids.reference();
        int corner = 0;
        while (corner < 4 && !near(start.view.pixel_of(sheet.corners().at(corner)))) {
            ++corner;
        }
        if (corner == 4 && (from->minCoeff() < 0 || from->maxCoeff() > 1)) {
            return nullptr;
        }
        return [=, &aids](const Pointer& pointer) {
            if (const auto to = sheet.place_under(pointer.view, pointer.pixel)) {
                aids.place_reference(corner < 4 ? sheet.stretched(corner, *to) : sheet.moved(*from, *to));
            }
        };
    }
};

}  // namespace

std::unique_ptr<Tool> make_guides_tool(const Pad& pad) {
    return std::make_unique<GuidesTool>(pad);
}

}  // namespace toile::studio
