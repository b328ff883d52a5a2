#pragma once

#include "editor/editor.h"

namespace toile::studio {

struct PropertyRow {
    std::string path;  ///< as `set_property` takes it
    QString label;
    /// For a number that is shown as a bar rather than a field: how far the bar goes.
    std::optional<std::pair<double, double>> bar;
};

/// A control for each of some properties of whichever object `object` gives, as it is at the editor's time; with 0,
/// they are hidden. The table of fields says which control: a field or a bar, a row of fields, a tick, a choice or a
/// colour. One that takes keys has a diamond beside it, which shows whether it has any, and sets or removes the key at
/// that time. A row whose property the object lacks is hidden.
[[nodiscard]] QWidget* make_property_rows(Editor& editor, std::function<ObjectId()> object,
                                          std::vector<PropertyRow> rows);

}  // namespace toile::studio
