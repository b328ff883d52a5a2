#pragma once

#include "toile/tools/garment_spots.h"
#include "window/workspace.h"

namespace toile::studio {

/// The pattern of the editor's garment, and what is selected in it. As a layer it lights that on the garment.
class PatternEditor final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PatternEditor)

public:
    explicit PatternEditor(const Studio& studio);

    [[nodiscard]] const Studio& studio() const { return studio_; }
    /// Whoever changes its selection calls `show_selection`.
    [[nodiscard]] TableState& state() { return state_; }
    [[nodiscard]] const PatternTable& table() const { return *state_.table; }
    [[nodiscard]] const PatternSelection& selection() const { return state_.selection; }
    /// Null if none is selected.
    [[nodiscard]] const PatternPiece* piece() const;
    /// Whether the scene has any pattern, and the user has not put the view of it away.
    [[nodiscard]] bool has_view() const;
    /// Why there is no pattern to edit; empty if there is one.
    [[nodiscard]] const QString& lack() const { return lack_; }

    [[nodiscard]] const std::vector<std::string>& sizes() const { return sizes_; }
    [[nodiscard]] const std::string& size() const { return size_; }
    void show_size(const std::string& size);

    void select(PatternSelection selection);
    void show_selection();

    /// The call, for the editor's garment.
    [[nodiscard]] Call call(const char* operation, Value::Record parameters) const;
    /// One undo step on that garment. It selects a piece or a seam that it makes, and returns whether it was made.
    bool apply(Call call, const QString& step);

    /// Lights the selection on these pieces, and not on the garment, until it is called with null.
    void stand_in(std::shared_ptr<const SeenGarment> pieces);

    void add_lines(std::vector<Polyline>& lines) override;
    void adjust(ViewSettings& settings) override;

    /// Sent for another garment or size, after `table_changed`.
    Signal<> subject_changed;
    Signal<> table_changed;
    /// Sent for any change of the scene, the selection or the user's unit.
    Signal<> changed;

private:
    void follow_scene();
    void select_under(const Pointer& pointer);
    /// Null where there is nothing to see.
    [[nodiscard]] const SeenGarment* seen();
    [[nodiscard]] std::vector<EdgeSpan> lit_spans() const;

    Studio studio_;
    Editor& editor_;
    TableState state_;
    PatternSelection shown_;
    std::pair<int, ObjectId> subject_;  ///< the document's generation, and the garment
    std::shared_ptr<const Pattern> all_sizes_;
    std::vector<std::string> sizes_;
    std::string size_;
    QString lack_;
    std::optional<SeenGarment> seen_;
    std::shared_ptr<const SeenGarment> stand_in_;
};

/// The pattern on its table, under its tools. Adds those to the menus.
[[nodiscard]] QWidget* make_pattern_pane(PatternEditor& patterns);

/// The selected edge, line, seam and piece, and the lists of seams and steps.
[[nodiscard]] QWidget* make_pattern_inspector(PatternEditor& patterns);

/// Shows the pieces unsewn about the body, and moves them.
[[nodiscard]] std::unique_ptr<Tool> make_place_tool(PatternEditor& patterns);

inline QColor to_colour(const Vec3& srgb) {
    return QColor::fromRgbF(srgb.x(), srgb.y(), srgb.z());
}

}  // namespace toile::studio
