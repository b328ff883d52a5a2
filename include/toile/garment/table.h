#pragma once

#include "toile/garment/pattern.h"

namespace toile {

/// Sets every piece's `on_table`, so that the pieces lie in rows, in their order, and none over another.
/// Each size starts a row of its own.
void lay_out_on_table(Pattern& pattern);

}  // namespace toile
