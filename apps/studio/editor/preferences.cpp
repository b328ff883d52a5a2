#include "editor/preferences.h"

#include <QSettings>

#include "editor/strings.h"

namespace toile::studio {

Preference::Preference(const char* key, bool initial) : key_(key), on_(QSettings().value(key, initial).toBool()) {}

void Preference::set(bool on) {
    if (on != on_) {
        on_ = on;
        QSettings().setValue(key_, on);
        changed.send();
    }
}

double Preferences::shown_unit(Quantity quantity) const {
    switch (quantity) {
        case Quantity::length:
            return metres_per(unit());
        case Quantity::mass:
            return *unit_size(inches.on() ? "lb" : "kg", quantity);
        case Quantity::angle:
            return *unit_size("deg", quantity);
        case Quantity::fraction:
            return *unit_size("%", quantity);
        default:
            return 1;
    }
}

double Preferences::parse(const QString& text, Quantity quantity) const {
    const Amount amount = parse_amount(text.toStdString(), quantity);
    return amount.value * (amount.had_unit ? 1 : shown_unit(quantity));
}

QString Preferences::format(double value, Quantity quantity) const {
    // Rounding noise would show as "-0.0".
    return to_qt(format_amount(std::abs(value) < 0.005 * shown_unit(quantity) ? 0 : value, quantity, unit()));
}

}  // namespace toile::studio
