#include <QPushButton>

#include "editor/strings.h"
#include "pattern/pattern_editor.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

class PlaceTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PlaceTool)

public:
    explicit PlaceTool(PatternEditor& patterns) : patterns_(patterns), editor_(patterns.studio().editor) {
        editor_.scene_changed.listen(this, [this] { place(); });
        patterns.subject_changed.listen(this, [this] { place(); });
    }

    [[nodiscard]] QString hint() const override {
        if (!seen_) {
            return tr("Select a piece of a pattern that a body wears, and choose its place in the Pattern tab");
        }
        return tr("Drag a piece round the body, or up and down  ·  With Shift it lies flat, and moves freely");
    }

    QWidget* make_options() override {
        const auto sew = [this] {
            if (seen_) {
                const Call call = patterns_.call("sew_garment", {});
                patterns_.studio().actions.find("tool_pull")->trigger();
                editor_.start(tr("Sewing"), call);
            }
        };
        return make_row(
            {with_tip(make_main_button(tr("Sew"), sew), tr("Sews the pieces anew, from where they are placed")),
             nullptr});
    }

    void set_active(bool active) override {
        active_ = active;
        place();
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        handle_ = pointer && flat_piece() != nullptr ? pick_handle(piece_gizmo(pieces_, *flat_piece()), *pointer)
                                                     : std::nullopt;
        if (handle_) {
            return Qt::PointingHandCursor;
        }
        return pointer && seen_ && seen_->spot(pointer->ray()) ? Qt::SizeAllCursor : Qt::ArrowCursor;
    }

    bool click(const Pointer& pointer) override {
        const auto spot = seen_ ? seen_->spot(pointer.ray()) : std::nullopt;
        patterns_.select(spot ? spot->selection : PatternSelection());
        return seen_ != nullptr;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto spot = seen_ && !handle_ ? seen_->spot(start.ray()) : std::nullopt;
        if (spot) {
            patterns_.select({spot->selection.pick});
        } else if (!handle_) {
            return std::nullopt;
        }
        return Drag{spot ? slide_piece_gesture(pieces_, *spot, start.shift, start)
                         : handle_piece_gesture(pieces_, *flat_piece(), *handle_, start),
                    tr("Place %1").arg(to_qt(patterns_.selection().pick.piece)), tr("Ctrl snaps")};
    }

    /// The body stands as it is dressed, and wears nothing else.
    void restyle(std::vector<Drawable>& drawables) override {
        if (!seen_) {
            return;
        }
        const ObjectId body = editor_.garment()->as<GarmentPart>()->body;
        for (const Object* worn : garments_on(editor_.scene(), body)) {
            std::erase_if(drawables, [&](const Drawable& drawable) { return drawable.object == worn->id; });
        }
        for (Drawable& drawable : drawables) {
            if (drawable.object == body) {
                drawable.deformation = {};
                drawable.surface.weights = nullptr;
            }
        }
        drawables.insert(drawables.end(), drawn_.begin(), drawn_.end());
    }

    void adjust(ViewSettings& settings) override { settings.dim_backs = settings.dim_backs || seen_; }

    void paint(QPainter& painter, const View& view) override {
        if (flat_piece() != nullptr) {
            paint_gizmo(painter, view, piece_gizmo(pieces_, *flat_piece()), handle_);
        }
    }

private:
    /// The selected piece, if it is shown and lies flat.
    [[nodiscard]] const PatternPiece* flat_piece() const {
        const PatternPiece* piece = seen_ ? patterns_.piece() : nullptr;
        return piece != nullptr && piece->place && piece->place->by_hand ? piece : nullptr;
    }

    void place() {
        const bool shown = std::exchange(seen_, nullptr) != nullptr;
        drawn_.clear();
        const Object* garment = active_ ? editor_.garment() : nullptr;
        const Object* body = garment == nullptr ? nullptr : editor_.scene().find(garment->as<GarmentPart>()->body);
        const Pattern& pattern = patterns_.table().pattern();
        const auto has_place = [](const PatternPiece& piece) { return piece.place.has_value(); };
        if (body != nullptr && body->solution<BodyPart>() != nullptr &&
            std::ranges::any_of(pattern.pieces, has_place)) {
            pieces_ = {garment->id, std::make_shared<const Pattern>(pattern), body->solution<BodyPart>(),
                       world_from_object(editor_.scene(), body->id, editor_.time())};
            editor_.attempt([this] { seen_ = std::make_shared<const SeenGarment>(pieces_.seen()); });
        }
        for (const PatternPiece& piece : pattern.pieces) {
            if (seen_ && piece.place) {
                const Material cloth{
                    .colour = linear_from_srgb(fabric_of(pattern, piece).colour), .roughness = 1, .two_sided = true};
                drawn_.push_back(
                    {.surface = {.name = piece.name, .mesh = seen_->cover(piece.name, 0), .material = cloth}});
            }
        }
        if (shown || seen_) {
            patterns_.stand_in(seen_);
        }
    }

    PatternEditor& patterns_;
    Editor& editor_;
    bool active_ = false;
    PlacedPieces pieces_;
    std::shared_ptr<const SeenGarment> seen_;
    std::vector<Drawable> drawn_;
    std::optional<Handle> handle_;
};

}  // namespace

std::unique_ptr<Tool> make_place_tool(PatternEditor& patterns) {
    return std::make_unique<PlaceTool>(patterns);
}

}  // namespace toile::studio
