#include "body/labels.h"
#include "skin/pages.h"
#include "skin/tools.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/pick.h"
#include "toile/tools/skinning.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

/// A round brush with a few modes. Shift smooths, and Ctrl gives the mode's opposite.
class BrushTool : public SkinTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BrushTool)

public:
    struct Mode {
        std::string_view name;  ///< as the operation knows it
        QString label;
        QString tip;
    };

    BrushTool(const Studio& studio, std::vector<Mode> modes, Shading shading, int strength)
        : SkinTool(studio),
          modes_(std::move(modes)),
          shading_(shading),
          size_(make_size_bar(4, 36)),
          strength_(with_tip(new SettingBar(tr("Strength"), 1, 100, strength, "%"),
                             tr("How much one stroke does; a pen's pressure scales it  ({ and })"))) {}

    [[nodiscard]] SettingBar* size_bar() const override { return size_; }
    [[nodiscard]] SettingBar* strength_bar() const override { return strength_; }

    [[nodiscard]] QString hint() const override { return unskinned_hint().isEmpty() ? brush_hint() : unskinned_hint(); }

    QWidget* make_options() override {
        QStringList labels;
        std::ranges::transform(modes_, std::back_inserter(labels), &Mode::label);
        choices_ = new Segments(tr("Brush"), labels, [this](int index) { choose(index); });
        for (int i = 0; i < labels.size(); ++i) {
            with_tip(choices_->button(i), modes_[i].tip)->setFocusPolicy(Qt::TabFocus);
        }
        choose(0);
        return make_row({choices_, size_, strength_, button_for(studio_.actions.find("mirror")), nullptr});
    }

    /// The view shows what is painted, until the user chooses otherwise.
    void set_active(bool active) override {
        Viewport& viewport = studio_.viewport;
        if (active && viewport.shading() == Shading::solid) {
            viewport.set_shading(shading_);
        } else if (!active && viewport.shading() == shading_) {
            viewport.set_shading(Shading::solid);
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        hit_ = skin_at(pointer);
        return hit_ ? Qt::CrossCursor : Qt::ArrowCursor;
    }

    void dragged(const Pointer& pointer) override { hit_ = skin_at(pointer); }

    std::optional<Drag> drag(const Pointer& start) override {
        const auto hit = skin_at(start);
        if (!hit || refuse_unskinned()) {
            return std::nullopt;
        }
        return begin(*hit, start);
    }

    /// One dab.
    bool click(const Pointer& pointer) override {
        if (const auto dab = drag(pointer)) {
            editor_.apply(dab->gesture->follow(pointer).call, dab->step);
        }
        return skin_at(pointer).has_value();
    }

    void paint(QPainter& painter, const View& view) override {
        if (hit_) {
            paint_ring(painter, view, *hit_);
        }
    }

protected:
    [[nodiscard]] virtual QString brush_hint() const = 0;
    [[nodiscard]] virtual Drag begin(const SkinHit& hit, const Pointer& start) = 0;

    void forget() override { hit_.reset(); }

    [[nodiscard]] std::string mode_for(const Pointer& pointer) const {
        const std::string_view chosen = modes_[mode_].name;
        if (pointer.snap && (chosen == "add" || chosen == "subtract")) {
            return chosen == "add" ? "subtract" : "add";
        }
        return std::string(pointer.shift ? "smooth" : chosen);
    }

    [[nodiscard]] Call brush_call(const char* operation, const SkinHit& hit, const Pointer& start) const {
        return seen_call(editor_, operation,
                         {{"radius", radius_at(start.view, hit.position)},
                          {"strength", strength_->value() / 100.0},
                          {"mirror", editor_.preferences.mirror.on()}});
    }

    [[nodiscard]] Drag stroke(Call call, const QString& step, const Pointer& start) {
        const auto radius = static_cast<float>(call.parameters.at("radius").number());
        return {stroke_gesture(std::move(call), skin(), radius, start), step, step, false};
    }

    std::optional<SkinHit> hit_;

private:
    void choose(int index) {
        mode_ = index;
        choices_->show_choice(index);
        strength_->setAccessibleName(modes_[index].name == "set" ? tr("Weight") : tr("Strength"));
        strength_->setMinimum(modes_[index].name == "set" ? 0 : 1);
        strength_->update();
    }

    std::vector<Mode> modes_;
    int mode_ = 0;
    Shading shading_;
    SettingBar* size_;
    SettingBar* strength_;
    Segments* choices_ = nullptr;
};

class PaintTool final : public BrushTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PaintTool)

public:
    explicit PaintTool(const Studio& studio)
        : BrushTool(studio,
                    {{"add", tr("Add"), tr("Give the selected joint more weight")},
                     {"subtract", tr("Subtract"), tr("Take weight from the selected joint  (hold Ctrl)")},
                     {"set", tr("Set"), tr("Bring the selected joint to one weight")},
                     {"smooth", tr("Smooth"), tr("Even out all the unlocked joints  (hold Shift)")}},
                    Shading::weights, 50) {}

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const Qt::CursorShape cursor = BrushTool::hover(pointer);
        offered_ = pointer ? joint_offered(*pointer) : std::nullopt;
        return offered_ ? Qt::PointingHandCursor : cursor;
    }

    bool click(const Pointer& pointer) override {
        if (const auto joint = joint_offered(pointer)) {
            select_joint(*joint);
            return true;
        }
        return BrushTool::click(pointer);
    }

    void paint(QPainter& painter, const View& view) override {
        const PosedSkeleton* skeleton = posed();
        if (skeleton != nullptr && !editor_.document().has_draft()) {
            painter.setOpacity(0.55);
            paint_skeleton(painter, view, *skeleton);
            painter.setOpacity(1);
            if (const auto joint = editor_.joint()) {
                paint_joint(painter, view, skeleton->world_from_joint[*joint].translation());
            }
            if (offered_) {
                paint_joint(painter, view, skeleton->world_from_joint[*offered_].translation(),
                            joint_label(skeleton->skeleton->joints[*offered_].name));
            }
        }
        if (is_skinned(editor_.rigged())) {
            paint_label(painter, view, {12, 24}, editor_.joint() ? tr("Weights of") : tr("Click a joint to paint"),
                        editor_.joint() ? joint_label(editor_.selection().joint) : QString(), false);
        }
        BrushTool::paint(painter, view);
    }

private:
    [[nodiscard]] QString brush_hint() const override {
        return editor_.joint() ? tr("Drag to paint; Ctrl subtracts, Shift smooths  ·  Ctrl + click picks the joint "
                                    "that holds the skin")
                               : tr("Click a joint, or the skin that it holds, to paint its weights");
    }

    void forget() override {
        BrushTool::forget();
        offered_.reset();
    }

    /// The joint that a click would select.
    std::optional<int> joint_offered(const Pointer& pointer) {
        if (const auto marked = posed() == nullptr ? std::nullopt : marked_joint(*posed(), pointer)) {
            return marked;
        }
        const auto hit = pointer.snap || !editor_.joint() ? skin_at(pointer) : std::nullopt;
        return hit && hit->joint >= 0 ? std::optional(hit->joint) : std::nullopt;
    }

    Drag begin(const SkinHit& hit, const Pointer& start) override {
        if (!editor_.joint()) {
            select_joint(std::max(hit.joint, 0));
        }
        const std::string mode = mode_for(start);
        Call call = brush_call("paint_weights", hit, start);
        call.parameters["joint"] = editor_.selection().joint;
        call.parameters["mode"] = mode;
        if (mode == "set") {
            call.parameters["value"] = strength_bar()->value() / 100.0;
            call.parameters["strength"] = 1;
        }
        return stroke(
            std::move(call),
            mode == "smooth" ? tr("Smooth weights") : tr("Paint %1").arg(joint_phrase(editor_.selection().joint)),
            start);
    }

    std::optional<int> offered_;
};

class MaskTool final : public BrushTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::MaskTool)

public:
    explicit MaskTool(const Studio& studio)
        : BrushTool(studio,
                    {{"subtract", tr("Linear"), tr("Blend linearly here, where dual quaternions bulge")},
                     {"add", tr("Dual"), tr("Use dual quaternions here, to keep the volume  (hold Ctrl)")},
                     {"smooth", tr("Smooth"), tr("Soften the edge between the two  (hold Shift)")}},
                    Shading::weights, 100) {}

    void adjust(ViewSettings& settings) override { settings.dual_mask = true; }

    void set_active(bool active) override {
        BrushTool::set_active(active);
        const Object* rigged = editor_.rigged();
        if (active && is_skinned(rigged) && figure_of(*rigged).method != SkinMethod::dqs) {
            editor_.told.send(
                {Message::Level::advice, tr("The mask has an effect only with dual quaternions."), tr("Use them"),
                 [this, call = skin_call(editor_, "set_skin_method", {{"method", "dqs"}})] { editor_.apply(call); }});
        }
    }

    void paint(QPainter& painter, const View& view) override {
        if (is_skinned(editor_.rigged())) {
            const bool used = figure_of(*editor_.rigged()).method == SkinMethod::dqs;
            paint_label(painter, view, {12, 24}, used ? tr("Share of") : tr("The mask is unused until the method is"),
                        tr("Dual quaternions"), false);
        }
        BrushTool::paint(painter, view);
    }

private:
    [[nodiscard]] QString brush_hint() const override {
        return tr("Drag to paint linear blending or dual quaternions; Ctrl gives the other, Shift smooths");
    }

    Drag begin(const SkinHit& hit, const Pointer& start) override {
        Call call = brush_call("paint_dual_mask", hit, start);
        call.parameters["mode"] = mode_for(start);
        return stroke(std::move(call), tr("Paint the mask"), start);
    }
};

class FixTool final : public BrushTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FixTool)

public:
    explicit FixTool(const Studio& studio)
        : BrushTool(studio,
                    {{"grab", tr("Grab"), tr("Pull the skin into the shape that it should have at this pose")},
                     {"smooth", tr("Smooth"), tr("Iron out creases at this pose  (hold Shift)")}},
                    Shading::solid, 100) {
        size_bar()->setValue(60);
    }

    bool click(const Pointer& pointer) override {
        return mode_for(pointer) == "grab" ? skin_at(pointer).has_value() : BrushTool::click(pointer);
    }

    void dragged(const Pointer& pointer) override {
        if (grip_) {
            hit_ = grip_;
            hit_->position = pointer.at_depth_of(grip_->position);
        } else {
            BrushTool::dragged(pointer);
        }
    }

private:
    [[nodiscard]] QString brush_hint() const override {
        return tr("Bend a joint, then drag the skin into shape; Shift smooths. The fix fades in towards this pose");
    }

    Drag begin(const SkinHit& hit, const Pointer& start) override {
        Call call = brush_call("sculpt_fix", hit, start);
        call.parameters["brush"] = mode_for(start);
        grip_ = mode_for(start) == "grab" ? std::optional(hit) : std::nullopt;
        if (!grip_) {
            return stroke(std::move(call), tr("Smooth a pose fix"), start);
        }
        return {grab_gesture(std::move(call), hit.position, start), tr("Sculpt a pose fix"),
                tr("The skin follows across the picture"), false};
    }

    std::optional<SkinHit> grip_;
};

}  // namespace

std::unique_ptr<Tool> make_paint_tool(const Studio& studio) {
    return std::make_unique<PaintTool>(studio);
}

std::unique_ptr<Tool> make_mask_tool(const Studio& studio) {
    return std::make_unique<MaskTool>(studio);
}

std::unique_ptr<Tool> make_fix_tool(const Studio& studio) {
    return std::make_unique<FixTool>(studio);
}

}  // namespace toile::studio
