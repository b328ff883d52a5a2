#include <fmt/format.h>

#include <map>

#include "pattern/dxf_entities.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

const char* name_of_unit(LengthUnit unit) {
    return std::array{"millimetres", "centimetres", "metres", "inches"}[static_cast<int>(unit)];
}

}  // namespace

std::string field_of(const DxfBlock& block, std::initializer_list<std::string_view> keys) {
    for (const Caption& caption : block.captions) {
        const std::string_view line = caption.text;
        const std::size_t colon = line.find(':');
        if (colon != std::string_view::npos &&
            std::ranges::count(keys, lower_case(trimmed(line.substr(0, colon)))) > 0) {
            return std::string(trimmed(line.substr(colon + 1)));
        }
    }
    return {};
}

// A file says ENGLISH, which is inches; or METRIC, which is millimetres but has been centimetres; or nothing.
LengthUnit unit_of(const DxfDrawing& drawing, double longest, std::size_t kinds, std::optional<LengthUnit> given,
                   std::vector<std::string>& notes) {
    const auto size_in = [&](LengthUnit unit) { return longest * metres_per(unit); };
    const auto possible = [&](LengthUnit unit) { return size_in(unit) > 0.005 && size_in(unit) < 5; };
    const auto taken = [&](LengthUnit unit, std::string_view why) {
        notes.push_back(fmt::format("its numbers were taken for {}, {}: its longest piece is then {:.1f} cm",
                                    name_of_unit(unit), why, 100 * size_in(unit)));
        return unit;
    };
    const std::string said = lower_case(field_of(drawing.top, {"units"}));
    const std::map<int, LengthUnit> codes{
        {1, LengthUnit::in}, {4, LengthUnit::mm}, {5, LengthUnit::cm}, {6, LengthUnit::m}};
    std::optional<LengthUnit> stated;
    if (said == "english") {
        stated = LengthUnit::in;
    } else if (const auto code = codes.find(drawing.insertion_units);
               code != codes.end() && (said != "metric" || code->first == 4 || code->first == 5)) {
        stated = code->second;
    }
    if (stated && possible(*stated)) {
        return given && given != stated ? taken(*stated, "as it says") : *stated;
    }
    if (given && (said != "metric" || !possible(LengthUnit::mm) || (given != LengthUnit::in && possible(*given)))) {
        return *given;
    }
    std::vector<LengthUnit> likely;
    if (said == "metric") {
        const bool tiny = size_in(LengthUnit::mm) < 0.2;
        const bool from_clo = lower_case(field_of(drawing.top, {"author"})).starts_with("clo");
        if (!tiny || (kinds < 3 && !from_clo)) {
            return taken(LengthUnit::mm, tiny ? "as METRIC usually means (--units cm if not)" : "as METRIC means");
        }
        if (kinds >= 3) {
            return taken(LengthUnit::cm, "for in millimetres all would be tiny (--units mm if they are)");
        }
        likely = {LengthUnit::mm, LengthUnit::cm};
    } else {
        for (const LengthUnit unit : {LengthUnit::mm, LengthUnit::cm, LengthUnit::m, LengthUnit::in}) {
            if (size_in(unit) >= (kinds < 3 ? 0.05 : 0.2) && size_in(unit) <= 2) {
                likely.push_back(unit);
            }
        }
    }
    if (likely.size() == 1) {
        return taken(likely[0], "as nothing else fits (--units)");
    }
    std::string readings;
    for (const LengthUnit unit : likely) {
        readings += fmt::format("{} {:.1f} cm in {}", readings.empty() ? ", which is" : " or", 100 * size_in(unit),
                                name_of_unit(unit));
    }
    throw Error(fmt::format("its longest piece measures {:.5g}{}: give its unit (--units)", longest, readings));
}

}  // namespace toile::traced
