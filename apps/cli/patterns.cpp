#include "patterns.h"

#include <fmt/format.h>

#include "session.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/garment/design.h"

namespace toile::cli {
namespace {

bool is_printed(const std::string& file) {
    return has_extension(file, ".dxf") || has_extension(file, ".svg") || has_extension(file, ".pdf");
}

Report pattern(const Arguments& arguments, Context& context) {
    const bool on_fabric = arguments.has("fabric-width");
    if (!on_fabric && (arguments.has("folded") || arguments.has("one-way"))) {
        throw Error("--folded and --one-way are for a cutting layout: give --fabric-width too");
    }
    for (const std::string& input : arguments.inputs) {
        if (std::ranges::count(stock_design_names(), lower_case(input)) > 0) {
            throw Error(
                fmt::format("'{0}' is drafted for a body: first run 'toile dress --garment {0} -o {0}.toile'", input));
        }
    }
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.import_all(arguments.inputs);
    Value parameters = session.given({"size", "paper"});
    for (const auto& [option, parameter] : {std::pair{"seam-allowance", "seam_allowance"},
                                            {"hem-allowance", "hem_allowance"},
                                            {"fabric-width", "fabric_width"}}) {
        if (arguments.has(option)) {
            const bool takes_units =
                arguments.has("units") && !parse_amount(arguments.last(option), Quantity::length).had_unit;
            parameters[parameter] = arguments.last(option) + (takes_units ? arguments.last("units") : "");
        }
    }
    if (arguments.has("only") && arguments.last("only") != "garment") {
        parameters["garment"] = arguments.last("only");
    }
    parameters["allowances"] = !arguments.has("no-allowances");
    if (on_fabric) {
        parameters["folded"] = arguments.has("folded");
        parameters["one_way"] = arguments.has("one-way");
    }
    std::vector<std::string> printed;
    std::vector<std::string> others;
    for (const std::string& output : arguments.outputs) {
        (is_printed(output) ? printed : others).push_back(output);
    }
    printed.resize(std::max<std::size_t>(printed.size(), 1));
    for (const std::string& file : printed) {
        parameters["file"] = file;
        session.run(on_fabric ? "cutting_layout" : "print_pattern", parameters);
    }
    session.export_all(others);
    return std::move(session.report);
}

std::string describe_pattern(const Value& data, LengthUnit unit) {
    std::string text;
    const auto length = [&](const Value& metres) { return format_amount(metres.number(), Quantity::length, unit); };
    const auto row = [&](std::string name, const auto&... cells) {
        std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
        text += fmt::format("{:<30} {:<8} {:>12} {:>12} {:>12}\n", name, cells...);
    };
    if (const Value* layouts = data.find("layouts")) {
        row("fabric", "size", "length", "to buy", "used");
        for (const Value& layout : layouts->list()) {
            const double to_buy = layout.at("to_buy").number();
            row(layout.at("fabric").text(), layout.at("size").text(), length(layout.at("length")),
                unit == LengthUnit::in ? fmt::format("{} yd", std::ceil(8 * to_buy / 0.9144) / 8)
                                       : fmt::format("{:.1f} m", to_buy),
                fmt::format("{:.0f}%", 100 * layout.at("used").number()));
        }
        return text;
    }
    row("piece", "size", "area", "perimeter", "cut");
    for (const Value& piece : data.at("pieces").list()) {
        const double area = piece.at("area").number();
        const std::string& mirroring = piece.at("mirroring").text();
        row(piece.at("name").text(), piece.at("size").text(),
            unit == LengthUnit::in ? fmt::format("{:.1f} in²", area / 0.0254 / 0.0254)
                                   : fmt::format("{:.1f} cm²", area * 1e4),
            length(piece.at("perimeter")),
            fmt::format("{}{}", piece.at("copies").number(),
                        mirroring == "fold"   ? " on fold"
                        : mirroring == "pair" ? " pair"
                                              : ""));
    }
    return text;
}

}  // namespace

Command pattern_command() {
    return {.name = "pattern",
            .help = "Write a garment's pieces as DXF, SVG or PDF at 1:1, or lay them out on fabric",
            .inputs = "SCENE|FILE",
            .needs_input = true,
            .options = {{"paper", "NAME", "whole, a0, a4 or letter; whole if left out"},
                        {"size", "NAME", "One of the pattern's sizes; all if left out"},
                        {"seam-allowance", "LENGTH", "For every sewn edge, in the place of its own"},
                        {"hem-allowance", "LENGTH", "For every other edge"},
                        {"no-allowances", "", "Cut on the sewing lines"},
                        {"fabric-width", "LENGTH", "Write a cutting layout instead, and say how much fabric to buy"},
                        {"folded", "", "The fabric is folded lengthwise, and cut double"},
                        {"one-way", "", "The fabric has a nap: no piece lies upside down"}},
            .examples =
                "  toile pattern dressed.toile --paper a4 -o shirt.pdf\n"
                "  toile pattern graded.dxf --size 50 -o size_50.svg\n"
                "  toile pattern dressed.toile --fabric-width 150cm --folded --paper a4 -o layout.pdf",
            .run = pattern,
            .describe = describe_pattern};
}

}  // namespace toile::cli
