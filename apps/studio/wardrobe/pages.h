#pragma once

#include "garment/baking.h"
#include "toile/scene/garment_part.h"
#include "wardrobe/wardrobe.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

class QCheckBox;

// The Garment workspace's panel for the editor's garment, and its tabs.

namespace toile::studio {

/// It takes `inspector` over, as its Pattern tab.
[[nodiscard]] QWidget* make_garment_panel(const Studio& studio, Wardrobe& wardrobe, Baking& baking, QWidget* inspector);

/// Buttons for every way to a first garment.
[[nodiscard]] QWidget* make_garment_choices(const Wardrobe& wardrobe);

[[nodiscard]] QWidget* make_design_page(const Studio& studio);
[[nodiscard]] QWidget* make_garment_fit_page(const Studio& studio, Wardrobe& wardrobe);
[[nodiscard]] QWidget* make_motion_page(const Studio& studio, Baking& baking);
[[nodiscard]] QWidget* make_print_page(const Studio& studio);

/// A button that stands for an action, and is enabled when that is.
[[nodiscard]] QPushButton* push_button_for(QAction* action, const QString& text = {});
[[nodiscard]] QCheckBox* make_tick(const QString& label, const QString& tip, const std::function<void(bool)>& set);
/// Makes its choices share the width of a page.
[[nodiscard]] Segments* filling(Segments* segments);
/// Makes a list hold these, unless it does, so that one that is open stays so.
void show_choices(QComboBox& list, const QStringList& choices, qsizetype current);

/// A page that keeps up with the editor's garment while it can be seen.
class WardrobePage : public Page {
protected:
    explicit WardrobePage(const Studio& studio);

    /// `pattern` is empty where the garment has none, or it cannot be drafted.
    virtual void show_garment(const Object& garment, const GarmentPart& part,
                              const std::shared_ptr<const Pattern>& pattern) = 0;
    void refresh();
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    /// The call, for the editor's garment.
    [[nodiscard]] Call call(const char* operation, Value::Record parameters = {}) const;
    /// One undo step on that garment. The page then shows what came of it.
    void apply(const char* operation, Value::Record parameters, const QString& step);

    /// Adds a label with a control at its right, and gives the two as one.
    QWidget* add_labelled(const QString& label, QWidget* control);

    Studio studio_;
    Editor& editor_;
};

}  // namespace toile::studio
