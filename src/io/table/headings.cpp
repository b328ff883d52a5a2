#include "table/headings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "toile/body/measurements.h"
#include "toile/core/spelling.h"
#include "toile/core/text.h"
#include "toile/io/measurement_table.h"

namespace toile {
namespace {

using Words = std::vector<std::string>;
using Names = std::map<std::string, std::string, std::less<>>;

constexpr std::size_t longest_heading = 100;

/// Millimetres, and tenths of a kilogram. Its arm girths are flexed, and its shoulder length is not a tailor's.
const Names& ansur_names() {
    static const Names names{{"weightkg", "mass"},
                             {"headcircumference", "head"},
                             {"neckcircumference", "neck"},
                             {"chestcircumference", "chest"},
                             {"waistcircumference", "waist_navel"},
                             {"buttockcircumference", "hip"},
                             {"thighcircumference", "thigh"},
                             {"calfcircumference", "calf"},
                             {"anklecircumference", "ankle"},
                             {"wristcircumference", "wrist"},
                             {"crotchheight", "inseam"},
                             {"cervicaleheight", "cervical_height"},
                             {"biacromialbreadth", "shoulder_width"},
                             {"hipbreadth", "hip_width"},
                             {"handlength", "hand_length"},
                             {"footlength", "foot_length"},
                             {"shoulderlength", ""}};
    return names;
}

/// Centimetres and kilograms.
const Names& nhanes_names() {
    static const Names names{{"bmxht", "stature"}, {"bmxwt", "mass"},   {"bmxwaist", "waist_navel"},
                             {"bmxhip", "hip"},    {"riagendr", "sex"}, {"bmxarmc", "upper_arm"},
                             {"ridageyr", "age"}};
    return names;
}

std::string joined(std::span<const std::string> words) {
    return fmt::format("{}", fmt::join(words, ""));
}

/// In lower case. "waistToFloor (cm)" gives waist, to, floor and cm.
Words words_of(std::string_view text) {
    constexpr std::string_view gaps = " \t\r\n_-.,:/*#()[]{}";
    constexpr std::array<std::string_view, 4> wide_gaps{"\u00A0", "\u3000", "（", "）"};
    Words words(1);
    char last = ' ';
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto* wide =
            std::ranges::find_if(wide_gaps, [&](std::string_view gap) { return text.substr(at).starts_with(gap); });
        const char c = wide == wide_gaps.end() ? text[at] : ' ';
        at += wide == wide_gaps.end() ? 0 : wide->size() - 1;
        const bool gap = gaps.find(c) != std::string_view::npos;
        const bool capital = c >= 'A' && c <= 'Z' && last >= 'a' && last <= 'z';
        if ((gap || capital || c == '%') && !words.back().empty()) {
            words.emplace_back();
        }
        if (!gap) {
            words.back() += lower_case({&c, 1});
        }
        last = c;
    }
    std::erase(words, "");
    return words;
}

/// Toile's names and the others', each with its words run together.
const Names& plain_names() {
    static const Names names = [] {
        const std::vector<std::pair<std::string_view, Words>> others{
            {"sex", {"sex", "gender"}},
            {"stature", {"height", "body_height"}},
            {"mass", {"weight", "body_mass", "body_weight"}},
            {"neck", {"neck_mid_circ"}},
            {"chest", {"bust"}},
            {"high_bust", {"highbust_circ"}},
            {"underbust", {"lowbust_circ"}},
            {"waist", {"natural_waist"}},
            {"waist_navel", {"abdomen"}},
            {"hip", {"hips", "seat", "buttock"}},
            {"thigh", {"leg_thigh_upper_circ", "leg_circ", "upperLeg"}},
            {"knee", {"leg_knee_circ"}},
            {"calf", {"leg_calf_circ"}},
            {"ankle", {"leg_ankle_high_circ"}},
            {"upper_arm", {"arm_upper_circ", "biceps", "bicep"}},
            {"forearm", {"arm_lower_circ"}},
            {"wrist", {"arm_wrist_circ"}},
            {"inseam", {"leg_crotch_to_floor", "inside_leg", "crotch_height"}},
            {"cervical_height", {"height_neck_back", "cervicale_height"}},
            {"back_length", {"neck_back_to_waist_b", "waist_line"}},
            {"shoulder_width", {"width_shoulder", "shoulder_w", "biacromial_breadth"}},
            {"hip_width", {"width_hip", "hip_breadth"}},
            {"arm_length", {"arm_shoulder_tip_to_wrist_bent", "shoulderToWrist"}},
            {"bust_span", {"bustpoint_to_bustpoint", "bust_points"}},
            {"bust_height", {"height_bustpoint"}},
            {"across_front", {"across_chest_f"}},
            {"across_back", {"across_back_b"}},
            {"front_length", {"neck_side_to_waist_bustpoint_f", "waist_over_bust_line", "hpsToWaistFront"}},
            {"shoulder_slope", {"shoulder_slope_neck_side_angle", "shoulder_incl"}},
            {"waist_to_hip", {"waist_to_hip_side", "hips_line", "waistToSeat"}},
            {"waist_to_floor", {"height_waist_side"}},
            {"crotch_depth", {"rise_length_side"}},
            {"crotch_length", {"crossSeam"}}};
        Names all;
        for (const MeasurementInfo& info : measurement_catalogue()) {
            all.emplace(joined(words_of(info.name)), info.name);
        }
        for (const auto& [name, spellings] : others) {
            for (const std::string& spelling : spellings) {
                all.emplace(joined(words_of(spelling)), name);
            }
        }
        return all;
    }();
    return names;
}

std::string plain_name(std::span<const std::string> words) {
    if (words.empty()) {
        return {};
    }
    if (const auto found = plain_names().find(joined(words)); found != plain_names().end()) {
        return found->second;
    }
    if (const std::string& side = words.front(); side == "l" || side == "left" || side == "r" || side == "right") {
        const std::string name = side.substr(0, 1) + "_" + plain_name(words.subspan(1));
        return find_measurement(name) ? name : "";
    }
    const std::string& last = words.back();
    return last == "circumference" || last == "circ" || last == "girth" ? plain_name(words.first(words.size() - 1))
                                                                        : "";
}

Heading heading_of(std::span<const std::string> words) {
    const std::string key = joined(words);
    if (const auto found = nhanes_names().find(key); found != nhanes_names().end()) {
        const std::string& name = found->second;
        return {.name = name,
                .unit = name == "mass" ? "kg" : (name == "age" || name == "sex" ? "" : "cm"),
                .coded_sex = name == "sex"};
    }
    // ANSUR runs its words together. A tailor's "waist circumference" is not taken at the navel.
    if (const auto found = ansur_names().find(key); found != ansur_names().end() && words.size() == 1) {
        return {.name = found->second,
                .usual_unit = found->second == "mass" ? ColumnUnit{"0.1 kg", 0.1} : ColumnUnit{"mm", 0.001}};
    }
    return {.name = plain_name(words)};
}

bool is_unit(std::string_view word) {
    constexpr std::array quantities{Quantity::length, Quantity::mass, Quantity::angle, Quantity::age,
                                    Quantity::fraction};
    return std::ranges::any_of(quantities, [&](Quantity quantity) { return unit_size(word, quantity).has_value(); });
}

}  // namespace

Heading read_heading(std::string_view text) {
    Words words = words_of(text.substr(0, longest_heading));
    Heading heading = heading_of(words);
    if (heading.name.empty() && words.size() > 1 && is_unit(words.back())) {
        const std::string unit = words.back();
        words.resize(words.size() - (words[words.size() - 2] == "in" ? 2 : 1));
        heading = heading_of(words);
        heading.unit = unit;
    }
    heading.text = text.substr(0, longest_heading);
    std::ranges::replace_if(heading.text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return heading;
}

std::vector<Heading> read_headings(const std::vector<std::string>& cells) {
    std::vector<Heading> headings(cells.size());
    std::ranges::transform(cells, headings.begin(), read_heading);
    // FreeSewing's hips are higher than its seat, and Seamly's neck_circ lower than its neck_mid_circ.
    for (const auto& [lesser, better] : {std::pair{"hips", "seat"}, std::pair{"neckcirc", "neckmidcirc"}}) {
        const auto starting = [&](std::string_view start) {
            return std::ranges::find_if(headings, [&](const Heading& heading) {
                return !heading.name.empty() && heading.name != "waist_to_hip" &&
                       joined(words_of(heading.text)).starts_with(start);
            });
        };
        if (starting(better) != headings.end() && starting(lesser) != headings.end()) {
            starting(lesser)->name.clear();
        }
    }
    return headings;
}

bool is_name_heading(std::string_view text) {
    const std::string key = joined(words_of(text.substr(0, longest_heading)));
    return key == "name" || key == "fullname";
}

std::string meant_by_heading(std::string_view text) {
    // Other vocabularies are left out: they have names, one letter apart, for different measurements.
    static const Names names = [] {
        Names all{{"height", "height"}, {"weight", "weight"}, {"gender", "gender"}};
        for (const MeasurementInfo& info : measurement_catalogue()) {
            all.emplace(joined(words_of(info.name)), info.name);
        }
        return all;
    }();
    Words words = words_of(text.substr(0, longest_heading));
    while (words.size() > 1 && (is_unit(words.back()) || words.back() == "girth" || words.back().starts_with("circ"))) {
        words.pop_back();
    }
    const std::string key = joined(words);
    // FreeSewing's waistToHips ends higher than waist_to_hip does.
    if (plain_names().contains(key) || key == "waisttohips") {
        return {};
    }
    const auto near = std::ranges::find_if(names, [&](const auto& name) { return is_misspelling(key, name.first); });
    return near == names.end() ? "" : near->second;
}

std::string unit_in_cell(std::string_view text) {
    const Words words = words_of(text.substr(0, longest_heading));
    return words.size() == 1 && is_unit(words[0]) ? words[0] : "";
}

std::optional<std::string> measurement_for_heading(std::string_view heading) {
    const std::string name = read_heading(heading).name;
    return find_measurement(name) ? std::optional(name) : std::nullopt;
}

}  // namespace toile
