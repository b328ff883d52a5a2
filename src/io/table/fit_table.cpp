#include "toile/io/fit_table.h"

#include <fmt/format.h>

#include <array>

#include "table/csv.h"

namespace toile {

std::string encode_fit_table(std::span<const Value> garments, LengthUnit unit) {
    constexpr std::array girths{"chest", "waist", "hip"};
    const std::string_view unit_name = enum_names(unit).at(static_cast<std::size_t>(unit));
    std::string text = "garment,body";
    for (const char* girth : girths) {
        text += fmt::format(",{0} ({1}),{0} ease ({1})", girth, unit_name);
    }
    text += ",strain (%),pressure (Pa),vertices inside,crossings\n";
    for (const Value& garment : garments) {
        text += csv_text_cell(garment.at("name").text()) + "," + csv_text_cell(garment.at("body").text());
        for (const char* girth : girths) {
            for (const char* figure : {"girths", "ease"}) {
                const Value* length = garment.at(figure).find(girth);
                text += length == nullptr ? "," : fmt::format(",{:.4g}", length->number() / metres_per(unit));
            }
        }
        text += fmt::format(",{:.1f},{:.0f},{:.0f},{:.0f}\n", 100 * garment.at("max_strain").number(),
                            garment.at("max_pressure").number(), garment.at("inside").number(),
                            garment.at("body_crossings").number() + garment.at("self_crossings").number());
    }
    return text;
}

}  // namespace toile
