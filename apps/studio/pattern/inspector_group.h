#pragma once

#include <QComboBox>

#include "pattern/pattern_editor.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {

/// Rows of the inspector that are about one thing, and are shown while there is such a thing.
class InspectorGroup : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::InspectorGroup)

public:
    InspectorGroup(PatternEditor& patterns, std::function<bool()> shown);

    void refresh();

protected:
    using Edit = std::function<Call(Value)>;

    /// Each adds a row that shows what `read` gives, and makes one step of the call that `edit` gives for a change.
    /// An emptied field gives null.
    QWidget* add_name(const QString& heading, std::function<std::string()> read, Edit edit);
    TypedField* add_amount(const QString& label, Quantity quantity, std::function<std::optional<double>()> read,
                           Edit edit);
    QWidget* add_tick(const QString& label, std::function<bool()> read, Edit edit);
    /// `edit` is given the row's number.
    QComboBox* add_choice(const QString& label, const QStringList& choices, std::function<int()> read, Edit edit);

    void add_labelled(const QString& label, QWidget* control);
    [[nodiscard]] QPushButton* step_button(const QString& text, const QString& step, std::function<Call()> call);
    /// Shows a control's whole row only at times.
    void show_if(QWidget* control, std::function<bool()> condition);
    void on_refresh(std::function<void()> show) { shows_.push_back(std::move(show)); }

    [[nodiscard]] const PatternPick& pick() const { return patterns_.selection().pick; }
    [[nodiscard]] const PatternTable& table() const { return patterns_.table(); }
    [[nodiscard]] QString amount(double value, Quantity quantity = Quantity::length) const;
    /// An operation on the selected piece.
    [[nodiscard]] Call on_piece(const char* operation, Value::Record parameters = {}) const;

    PatternEditor& patterns_;
    Editor& editor_;
    QVBoxLayout* column_;

private:
    void change(const QString& label, const Edit& edit, Value value);

    std::function<bool()> shown_;
    std::vector<std::function<void()>> shows_;
};

[[nodiscard]] InspectorGroup* make_piece_group(PatternEditor& patterns);
[[nodiscard]] InspectorGroup* make_place_group(PatternEditor& patterns);

}  // namespace toile::studio
