#include "toile/core/units.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numbers>
#include <vector>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

constexpr double inch = 0.0254;
constexpr double foot = 12 * inch;
constexpr double pound = 0.45359237;
constexpr double stone = 14 * pound;
constexpr double degree = std::numbers::pi / 180;

struct Unit {
    Quantity quantity;
    double size;
    std::string_view spellings;  ///< each between spaces
};

constexpr std::array units{
    Unit{Quantity::length, 0.001, " mm millimetre millimetres millimeter millimeters "},
    Unit{Quantity::length, 0.01, " cm centimetre centimetres centimeter centimeters "},
    Unit{Quantity::length, 1, " m metre metres meter meters "},
    Unit{Quantity::length, inch, " in inch inches \" '' ” ″ ’’ "},
    Unit{Quantity::length, foot, " ft foot feet ' ’ ′ "},
    Unit{Quantity::mass, 0.001, " g gram grams "},
    Unit{Quantity::mass, 1, " kg kgs kilo kilos kilogram kilograms "},
    Unit{Quantity::mass, pound, " lb lbs pound pounds "},
    Unit{Quantity::mass, stone, " st stone "},
    Unit{Quantity::angle, degree, " deg degree degrees ° "},
    Unit{Quantity::angle, 1, " rad radian radians "},
    Unit{Quantity::time, 0.001, " ms "},
    Unit{Quantity::time, 1, " s sec second seconds "},
    Unit{Quantity::time, 60, " min minute minutes "},
    Unit{Quantity::age, 1, " y yr yrs year years "},
    Unit{Quantity::fraction, 0.01, " % percent "},
};

std::string_view example_of(Quantity quantity) {
    constexpr std::array examples{"a number",
                                  "a length, such as 172cm or 5ft8in",
                                  "a mass, such as 64kg or 140lb",
                                  "an angle, such as 20deg",
                                  "a time, such as 1.5s",
                                  "an age in years",
                                  "a fraction, such as 0.2 or 20%"};
    return examples.at(static_cast<std::size_t>(quantity));
}

/// The text with typographic spaces, minus signs and fractions in their plain forms, and decimal points for commas.
std::string plain(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 13> swaps{{{"\u00A0", " "},
                                                                                   {"\u202F", " "},
                                                                                   {"\u2009", " "},
                                                                                   {"−", "-"},
                                                                                   {",", "."},
                                                                                   {"½", " 1/2"},
                                                                                   {"¼", " 1/4"},
                                                                                   {"¾", " 3/4"},
                                                                                   {"⅛", " 1/8"},
                                                                                   {"⅜", " 3/8"},
                                                                                   {"⅝", " 5/8"},
                                                                                   {"⅞", " 7/8"},
                                                                                   {"\t", " "}}};
    std::string result = lower_case(text);
    for (const auto& [from, to] : swaps) {
        for (std::size_t at = result.find(from); at != std::string::npos; at = result.find(from, at)) {
            result.replace(at, from.size(), to);
        }
    }
    return std::string(trimmed(result));
}

std::optional<double> take_decimal(std::string_view& text) {
    double number = 0;
    if (text.empty() || (text[0] != '.' && (text[0] < '0' || text[0] > '9'))) {
        return std::nullopt;
    }
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc()) {
        return std::nullopt;
    }
    text = trimmed(text.substr(end - text.data()));
    return number;
}

/// Takes "34", "34.5", "1/2", "34 1/2" or "34-1/2" off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
    const auto take_fraction = [](std::string_view& from) -> std::optional<double> {
        std::string_view rest = from;
        const auto above = take_decimal(rest);
        if (!above || !rest.starts_with('/')) {
            return std::nullopt;
        }
        rest = trimmed(rest.substr(1));
        const auto below = take_decimal(rest);
        if (!below || *below <= *above) {
            return std::nullopt;
        }
        from = rest;
        return *above / *below;
    };
    if (const auto fraction = take_fraction(text)) {
        return fraction;
    }
    const auto whole = take_decimal(text);
    std::string_view rest = text.starts_with('-') ? text.substr(1) : text;
    if (const auto fraction = whole ? take_fraction(rest) : std::nullopt) {
        text = rest;
        return *whole + *fraction;
    }
    return whole;
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of("0123456789"));
    text.remove_prefix(word.size());
    return trimmed(word.substr(0, word.find_last_not_of(" .-") + 1));
}

/// What the bare number means in 5'8, 1m72 and 10st 4.
std::optional<double> unit_after(double size, Quantity quantity) {
    if (quantity == Quantity::length && (size == foot || size == 1)) {
        return size == foot ? inch : 0.01;
    }
    return quantity == Quantity::mass && size == stone ? std::optional(pound) : std::nullopt;
}

std::optional<Amount> read_terms(std::string_view text, Quantity quantity) {
    double sum = 0;
    std::optional<double> last_size;
    do {
        const auto number = take_number(text);
        if (!number) {
            return std::nullopt;
        }
        const std::string_view word = take_word(text);
        if (word.empty() && text.empty() && !last_size) {
            return Amount{*number, false};
        }
        const auto size = word.empty() && text.empty() ? unit_after(*last_size, quantity) : unit_size(word, quantity);
        if (!size || (last_size && *number * *size >= *last_size)) {
            return std::nullopt;
        }
        sum += *number * *size;
        last_size = size;
    } while (!text.empty());
    return Amount{sum, true};
}

}  // namespace

double metres_per(LengthUnit unit) {
    return std::array{0.001, 0.01, 1.0, inch}.at(static_cast<std::size_t>(unit));
}

std::optional<double> unit_size(std::string_view unit, Quantity quantity) {
    const std::string word = lower_case(trimmed(unit));
    for (const Unit& known : units) {
        if (known.quantity == quantity && word.find(' ') == std::string::npos &&
            known.spellings.find(' ' + word + ' ') != std::string_view::npos) {
            return known.size;
        }
    }
    return std::nullopt;
}

Amount parse_amount(std::string_view text, Quantity quantity) {
    const std::string typed = plain(text);
    const bool has_sign = typed.starts_with('-') || typed.starts_with('+');
    auto amount = read_terms(trimmed(std::string_view(typed).substr(has_sign ? 1 : 0)), quantity);
    if (!amount || !std::isfinite(amount->value)) {
        throw Error(fmt::format("'{}' is not {}", text.substr(0, 40), example_of(quantity)));
    }
    amount->value *= typed.starts_with('-') ? -1 : 1;
    return *amount;
}

std::string format_amount(double value, Quantity quantity, LengthUnit unit) {
    switch (quantity) {
        case Quantity::length: {
            const auto index = static_cast<std::size_t>(unit);
            return fmt::format("{:.{}f} {}", value / metres_per(unit), std::array{0, 1, 3, 2}.at(index),
                               enum_names(unit).at(index));
        }
        case Quantity::mass:
            return unit == LengthUnit::in ? fmt::format("{:.1f} lb", value / pound) : fmt::format("{:.1f} kg", value);
        case Quantity::angle:
            return fmt::format("{:.1f}°", value / degree);
        case Quantity::time:
            return fmt::format("{:.4g} s", value);
        case Quantity::age:
            return fmt::format("{:.0f} years", value);
        case Quantity::fraction:
            return fmt::format("{:.1f}%", 100 * value);
        case Quantity::number:
            break;
    }
    return fmt::format("{:.6g}", value);
}

}  // namespace toile
