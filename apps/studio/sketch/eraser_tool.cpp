#include "sketch/pad.h"
#include "toile/core/fields.h"

namespace toile::studio {
namespace {

class EraserTool final : public PadTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::EraserTool)

public:
    explicit EraserTool(const Pad& pad) : PadTool(pad) {
        previewing_.setSingleShot(true);
        connect(&previewing_, &QTimer::timeout, this, [this] { preview(); });
        pad.studio.actions.add_toggle(
            Menu::tools, {.id = "erase_whole", .text = tr("Erase whole strokes"), .keys = "Shift+E"}, whole_);
    }

    [[nodiscard]] QString hint() const override {
        return whole_.on() ? tr("Erases each stroke of the active layer that it touches")
                           : tr("Erases what it covers of the active layer");
    }

    QWidget* make_options() override {
        size_ = new SettingBar(tr("Size"), 1, Kit::widest, memory_.get("sketch/eraser_size", 24).toInt(), tr(" px"));
        size_->favour_small();
        connect(size_, &QSlider::valueChanged, this, [this](int size) {
            memory_.set("sketch/eraser_size", size);
            pad().studio.viewport.repaint_marks();
        });
        auto* kinds =
            new Segments(tr("Erase"), {tr("Parts"), tr("Whole strokes")}, [this](int kind) { whole_.set(kind == 1); });
        const auto show = [this, kinds] { kinds->show_choice(whole_.on() ? 1 : 0); };
        whole_.changed.listen(kinds, show);
        show();
        return make_row({size_, with_tip(kinds, tr("What is erased  (Shift+E)")), nullptr});
    }
    [[nodiscard]] SettingBar* size_bar() const override { return size_; }

    std::unique_ptr<Trace> press(const Pointer& pointer, bool /*by_pen*/) override {
        pad().studio.editor.pause_wanted.send();
        if (!may_edit() || !pad().desk.cel()) {
            return idle_trace();
        }
        view_ = pointer.view;
        return std::make_unique<Sweeping>(*this);
    }

    void paint(QPainter& painter, const View& view) override {
        if (!path_.empty() && view == view_) {
            paint_tip(painter, tip_, size_->value());
        } else if (const Pointer* pointer = pointer_in(view)) {
            paint_tip(painter, pointer->pixel, size_->value());
        }
    }

private:
    class Sweeping final : public Trace {
    public:
        explicit Sweeping(EraserTool& tool) : tool_(tool) {}
        ~Sweeping() override {
            tool_.previewing_.stop();
            tool_.path_.clear();
        }

        void follow(const Pointer& pointer) override { tool_.sweep_to(pointer.pixel); }
        void finish() override { tool_.commit(); }
        [[nodiscard]] QString hint() const override { return tool_.hint(); }

    private:
        EraserTool& tool_;
    };

    void sweep_to(const Vec2& pixel) {
        tip_ = pixel;
        // Steps much shorter than the eraser change nothing that shows, and each is swept again at every preview.
        const float least_step = std::max(static_cast<float>(size_->value()) / 8, 1.5F);
        if (path_.empty() || (pixel - path_.back()).norm() >= least_step) {
            path_.push_back(pixel);
            // Samples that have queued up share one preview.
            previewing_.start();
        }
    }

    void preview() {
        Value::List numbers;
        for (const Vec2& pixel : path_) {
            numbers.insert(numbers.end(), {pixel.x(), pixel.y()});
        }
        pad().studio.editor.preview(
            pad().desk.cel_call("erase_strokes", {{"camera", to_value(view_.camera)},
                                                  {"size", Value::List{view_.size.width, view_.size.height}},
                                                  {"path", std::move(numbers)},
                                                  {"radius", size_->value() / 2.0},
                                                  {"whole", whole_.on()}}));
    }

    void commit() {
        Editor& editor = pad().studio.editor;
        if (previewing_.isActive() || path_.back() != tip_) {
            path_.push_back(tip_);
            preview();
        }
        const std::uint64_t before = editor.document().revision();
        editor.commit(tr("Erase"));
        if (editor.document().revision() == before) {
            editor.tell(Message::Level::note,
                        tr("Nothing was erased: the eraser works on the active canvas and layer"));
        }
    }

    Preference whole_{"sketch/erase_whole", false};
    Memory memory_;
    SettingBar* size_ = nullptr;
    View view_;
    std::vector<Vec2> path_;
    Vec2 tip_ = Vec2::Zero();
    QTimer previewing_;
};

}  // namespace

std::unique_ptr<Tool> make_eraser_tool(const Pad& pad) {
    return std::make_unique<EraserTool>(pad);
}

}  // namespace toile::studio
