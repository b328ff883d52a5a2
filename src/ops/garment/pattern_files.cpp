#include "garment/pattern_files.h"

#include <fmt/format.h>

#include "garment/garments.h"
#include "output.h"
#include "toile/garment/allowance.h"
#include "toile/garment/geometry.h"
#include "toile/garment/seam_lengths.h"
#include "toile/io/pattern_file.h"
#include "toile/ops/formats.h"

namespace toile {
namespace {

/// Each piece takes with it what it had from its own pattern.
void add_to(Pattern& joint, const Pattern& pattern, const std::string& garment) {
    const auto renamed = [&](const std::string& piece) { return fmt::format("{} {}", garment, piece); };
    for (const PatternPiece& piece : pattern.pieces) {
        PatternPiece& copy = joint.pieces.emplace_back(piece);
        copy.name = renamed(piece.name);
        copy.fabric = piece.fabric.value_or(pattern.fabric);
        const auto keep_allowances = [&](std::vector<PatternEdge>& edges) {
            for (PatternEdge& edge : edges) {
                edge.allowance = allowance_of(pattern, piece, edge);
            }
        };
        keep_allowances(copy.outline);
        for (InnerLine& line : copy.lines) {
            keep_allowances(line.edges);
        }
    }
    for (Seam seam : pattern.seams) {
        for (std::vector<EdgeSpan>* run : {&seam.first, &seam.second}) {
            for (EdgeSpan& span : *run) {
                span.piece = renamed(span.piece);
            }
        }
        joint.seams.push_back(std::move(seam));
    }
    joint.name += (joint.name.empty() ? "" : ", ") + garment;
}

void check_pattern_output(const std::string& file) {
    check_output(file);
    if (!is_pattern_output(file)) {
        throw Error("a pattern is written as .dxf, .svg or .pdf", file);
    }
}

}  // namespace

bool is_pattern_output(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".dxf" || extension == ".svg" || extension == ".pdf";
}

void import_pattern(Work& work, const std::string& file, std::optional<LengthUnit> units) {
    PatternFile read = read_pattern(file, units);
    for (const std::string& note : read.notes) {
        work.report.notes.push_back(fmt::format("{}: {}", file, note));
    }
    for (const std::string& warning : read.warnings) {
        work.report.warnings.push_back(fmt::format("{}: {}", file, warning));
    }
    const std::string name = read.pattern.name;
    GarmentPart part;
    part.design = std::make_shared<const Design>(Design{.pattern = std::move(read.pattern)});
    work.report.data["object"] = add_garment(work.scene, name, std::move(part));
}

Pattern joint_pattern(const Scene& scene, std::span<const ObjectId> garments) {
    Pattern joint;
    Pattern only;
    int count = 0;
    for (const ObjectId id : garments) {
        const Object& garment = scene.at(id);
        if (const auto pattern = pattern_of(scene, garment); !pattern->pieces.empty()) {
            add_to(joint, *pattern, garment.name);
            only = *pattern;
            only.name = garment.name;
            ++count;
        }
    }
    if (count == 0) {
        throw Error(garments.empty() ? "there is no garment, and so no pattern"
                                     : fmt::format("'{}' has no pattern pieces", scene.at(garments[0]).name));
    }
    Pattern& pattern = count == 1 ? only : joint;
    // Prints for two clients look alike, unless they say whose they are.
    const auto wearer = [&](ObjectId id) { return scene.at(id).as<GarmentPart>()->body; };
    const Object* client = scene.find(wearer(garments[0]));
    if (client != nullptr && client->name != "Body" &&
        std::ranges::all_of(garments, [&](ObjectId id) { return wearer(id) == client->id; })) {
        pattern.name += " for " + client->name;
    }
    return pattern;
}

std::size_t write_pattern(Work& work, const std::string& file, const Pattern& pattern, Paper paper) {
    check_pattern_output(file);
    for (const Seam& seam : sizes_of(pattern).size() > 1 ? std::span<const Seam>() : pattern.seams) {
        if (is_uneven(pattern, seam)) {
            work.report.warnings.push_back(
                fmt::format("the sides of seam '{}' are {:.0f} and {:.0f} mm long, and it is no gather", seam.name,
                            1000 * length_of(pattern, seam.first), 1000 * length_of(pattern, seam.second)));
        }
    }
    if (extension_of(file) == ".dxf") {
        work.context.stage_file(file, encode_dxf(pattern.name, pieces_to_exchange(pattern, work.context.progress)));
        return 1;
    }
    const Printout printout = print_pattern(pattern, paper, work.context.progress.part(0.5));
    write_printout(work, file, pattern.name, printout);
    if (extension_of(file) == ".pdf") {
        return printout.pages.size();
    }
    if (paper != Paper::whole) {
        work.report.notes.push_back(
            fmt::format("{}: an SVG file has one page, so the tiles are frames on it; PDF has a page for each", file));
    }
    return 1;
}

void write_printout(Work& work, const std::string& file, const std::string& title, const Printout& printout) {
    check_pattern_output(file);
    if (extension_of(file) == ".svg") {
        work.context.stage_file(file, encode_svg(title, printout.sheets));
    } else if (extension_of(file) == ".pdf") {
        work.context.stage_file(file, encode_pdf(title, printout.pages, work.report.warnings, work.context.progress));
    } else {
        std::vector<PageGroup> groups;
        float bottom = 0;
        for (const PrintPage& sheet : printout.sheets) {
            for (const PageGroup& group : sheet.groups) {
                transform_group(groups.emplace_back(group), Eigen::Affine2f(Eigen::Translation2f(0, bottom)));
            }
            bottom += sheet.size.y();
        }
        work.context.stage_file(file, encode_dxf(title, groups));
    }
}

}  // namespace toile
