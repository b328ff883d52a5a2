#pragma once

#include "editor/signal.h"
#include "toile/core/units.h"

namespace toile::studio {

/// A choice of the user's that lasts from one start to the next.
class Preference {
public:
    Preference(const char* key, bool initial);

    [[nodiscard]] bool on() const { return on_; }
    void set(bool on);

    Signal<> changed;

private:
    const char* key_;
    bool on_;
};

struct Preferences {
    Preference inches{"units/inches", false};
    Preference light{"theme/light", false};
    Preference maya{"keys/maya", false};
    Preference follow{"view/follow", true};
    Preference grid{"view/grid", true};
    Preference loop{"timeline/loop", true};
    Preference auto_key{"timeline/auto_key", false};
    Preference sound{"timeline/sound", true};
    Preference trails{"view/trails", false};
    Preference ghosts{"view/ghosts", false};
    Preference mirror{"skin/mirror", true};
    Preference pattern{"pattern/shown", true};
    Preference edge_lengths{"pattern/lengths", true};
    Preference allowances{"pattern/allowances", false};
    Preference snap_to_grid{"pattern/grid", false};
    Preference strain{"cloth/strain", false};

    [[nodiscard]] LengthUnit unit() const { return inches.on() ? LengthUnit::in : LengthUnit::cm; }

    /// The size of the unit in which a quantity is shown, which is also that of a number typed with none.
    [[nodiscard]] double shown_unit(Quantity quantity) const;
    /// What the user typed, in any unit or in that one. Throws Error if it is no such amount.
    [[nodiscard]] double parse(const QString& text, Quantity quantity) const;
    [[nodiscard]] QString format(double value, Quantity quantity) const;
};

}  // namespace toile::studio
