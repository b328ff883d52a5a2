#include "garment/garments.h"
#include "garment/pattern_files.h"
#include "output.h"
#include "registry.h"
#include "toile/garment/allowance.h"
#include "toile/garment/cutting.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

/// What is printed, and where to.
struct PrintChoice {
    Value garment;
    std::string file;
    std::string size;
    Paper paper = Paper::whole;
    bool allowances = true;
    std::optional<float> seam_allowance;
    std::optional<float> hem_allowance;

    static void fields(auto& self, auto&& field) {
        field(self.garment, {.name = "garment", .help = "A garment's name or id, or a list of them; all if left out"});
        field(self.file, {.name = "file", .help = "A .dxf, .svg or .pdf file; with none, it only reports"});
        field(self.size, {.name = "size", .help = "One of the pattern's sizes; all if left out"});
        field(self.paper, {.name = "paper", .help = "One page of the whole, or tiles of this size"});
        field(self.allowances, {.name = "allowances", .help = "Whether pieces are cut beyond their sewing lines"});
        field(self.seam_allowance, {.name = "seam_allowance",
                                    .help = "For every sewn edge, in the place of its own",
                                    .quantity = Quantity::length,
                                    .minimum = 0,
                                    .maximum = 0.3});
        field(self.hem_allowance, {.name = "hem_allowance",
                                   .help = "For every other edge",
                                   .quantity = Quantity::length,
                                   .minimum = 0,
                                   .maximum = 0.3});
    }

    [[nodiscard]] Pattern pattern(Work& work) const {
        Pattern pattern = joint_pattern(work.scene, garments_for(work.scene, garment));
        if (!size.empty()) {
            pattern = in_size(pattern, size);
        }
        if (hem_allowance && pattern.seams.empty()) {
            work.report.warnings.emplace_back(
                "the pattern has no seams to tell its hems by, so every edge takes the seam allowance");
        }
        return allowances ? with_allowances(std::move(pattern), seam_allowance, hem_allowance)
                          : with_allowances(std::move(pattern), 0, 0);
    }
};

Value pieces_of(const Pattern& pattern, const Progress& progress) {
    Value::List pieces;
    pieces.reserve(pattern.pieces.size());
    for (const PatternPiece& piece : pattern.pieces) {
        progress.check();
        pieces.emplace_back(Value::Record{{"name", piece.name},
                                          {"size", piece.size},
                                          {"area", area_of(piece)},
                                          {"perimeter", perimeter_of(piece)},
                                          {"cut_area", signed_area(cut_line_of(pattern, piece))},
                                          {"copies", piece.copies},
                                          {"mirroring", to_value(piece.mirroring)}});
    }
    return pieces;
}

struct PrintPattern {
    PrintChoice choice;

    static void fields(auto& self, auto&& field) { PrintChoice::fields(self.choice, field); }

    void run(Work& work) const {
        const Pattern pattern = choice.pattern(work);
        work.report.data["pieces"] = pieces_of(pattern, work.context.progress);
        if (!choice.file.empty()) {
            work.report.data["pages"] = write_pattern(work, choice.file, pattern, choice.paper);
        }
    }
};

struct LayOutForCutting {
    PrintChoice choice;
    CuttingOptions options;

    static void fields(auto& self, auto&& field) {
        PrintChoice::fields(self.choice, field);
        CuttingOptions::fields(self.options, field);
    }

    void run(Work& work) const {
        const Pattern pattern = choice.pattern(work);
        const std::vector<CuttingLayout> layouts = cutting_layouts(pattern, options, work.context.progress.part(0.9));
        Value::List list;
        list.reserve(layouts.size());
        for (const CuttingLayout& layout : layouts) {
            list.emplace_back(Value::Record{{"fabric", layout.fabric},
                                            {"size", layout.size},
                                            {"length", layout.length},
                                            {"to_buy", std::round(layout.to_buy * 10.0) / 10},
                                            {"used", layout.used}});
        }
        work.report.data["pieces"] = pieces_of(pattern, work.context.progress);
        work.report.data["layouts"] = std::move(list);
        if (!choice.file.empty()) {
            const Paper paper = extension_of(choice.file) == ".dxf" ? Paper::whole : choice.paper;
            write_printout(work, choice.file, pattern.name, print_layouts(layouts, paper));
        }
    }
};

}  // namespace

std::vector<Operation> print_operations() {
    return {
        define<PrintPattern>({.name = "print_pattern",
                              .title = "Print pattern",
                              .help = "Writes the pieces at 1:1, whole or on tiles of paper. Reports `pieces` and "
                                      "`pages`.",
                              .edits = false,
                              .slow = true}),
        define<LayOutForCutting>({.name = "cutting_layout",
                                  .title = "Cutting layout",
                                  .help = "Lays the pieces out on each fabric. On `whole` paper the file is a marker "
                                          "at 1:1, and on any other a diagram. Reports `pieces`, and `layouts` "
                                          "with the length `to_buy`.",
                                  .edits = false,
                                  .slow = true})};
}

}  // namespace toile
