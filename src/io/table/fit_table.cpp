#include "toile/io/fit_table.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "table/csv.h"

namespace toile {

std::string encode_fit_table(std::span<const Value> garments, LengthUnit unit) {
    constexpr std::array girths{"chest", "waist", "hip"};
    const std::string_view unit_name = enum_names(unit).at(static_cast<std::size_t>(unit));
    const auto decimals = static_cast<int>(std::ceil(std::log10(metres_per(unit) / 0.0011)));  // to a millimetre
    std::string text = "garment,body";
    for (const char* girth : girths) {
        text += fmt::format(",{0} ({1}),{0} ease ({1}),body {0} ({1})", girth, unit_name);
    }
    text += ",strain (%),pressure (Pa),vertices inside,crossings\n";
    for (const Value& garment : garments) {
        text += csv_text_cell(garment.at("name").text()) + "," + csv_text_cell(garment.at("body").text());
        for (const char* girth : girths) {
            const Value* ease = garment.at("ease").find(girth);
            if (ease == nullptr) {
                text += ",,,";
                continue;
            }
            const double whole = garment.at("girths").at(girth).number();
            for (const double length : {whole, ease->number(), whole - ease->number()}) {
                text += fmt::format(",{:.{}f}", length / metres_per(unit), decimals);
            }
        }
        text += fmt::format(",{:.1f},{:.0f},{:.0f},{:.0f}\n", 100 * garment.at("max_strain").number(),
                            garment.at("max_pressure").number(), garment.at("inside").number(),
                            garment.at("body_crossings").number() + garment.at("self_crossings").number());
    }
    return text;
}

}  // namespace toile
