#include "toile/garment/printing.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "print/marks.h"
#include "print/nesting.h"
#include "print/tiles.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

using namespace print;

constexpr float square_side = 0.1F;
constexpr float gap = 0.008F;
constexpr std::size_t most_pages = 2000;
constexpr float longest_piece = 20;

std::string title_of(const Pattern& pattern, const std::string& size) {
    const std::string name = pattern.name.empty() ? "Pattern" : pattern.name;
    return printable(size.empty() ? name : fmt::format("{}, size {}", name, size));
}

std::string how_to_cut(const PatternPiece& piece, const std::string& fabric) {
    std::string text = fmt::format("Cut {}", piece.copies);
    if (piece.mirroring == Mirroring::fold) {
        text += " on the fold";
    } else if (piece.mirroring == Mirroring::pair) {
        text += piece.copies == 1 ? " pair" : " pairs";
    }
    if (piece.interfaced) {
        return fmt::format("{} in {} and in interfacing", text, fabric.empty() ? "fabric" : fabric);
    }
    return fabric.empty() ? text : fmt::format("{} in {}", text, fabric);
}

/// With its lower left corner at the origin.
PageGroup test_square(const std::string& title) {
    const auto line = [](const std::string& text, float y, float height) {
        return fitted({.text = text, .at = Vec2(square_side / 2, y), .height = height, .centred = true},
                      0.9F * square_side);
    };
    return {.lines = {{.ink = Ink::square,
                       .points = corners_of({Vec2::Zero(), Vec2::Constant(square_side)}),
                       .closed = true}},
            .texts = {line(title, 0.075F, 0.006F), line("100 mm", 0.047F, 0.01F), line("3 15/16 in", 0.038F, 0.004F),
                      line("Print at 100%, and measure this square.", 0.016F, 0.004F)}};
}

PrintPage cover_of(const PrintPage& sheet, const Tiling& tiling) {
    PrintPage page{.title = sheet.title, .size = tiling.step + Vec2::Constant(2 * margin)};
    const float left = 1.5F * margin;
    const float foot = page.size.y() - left - square_side;
    PageGroup square = test_square(sheet.title);
    transform_group(square, Eigen::Affine2f(Eigen::Translation2f(left, foot)));
    const bool sewn = std::ranges::any_of(sheet.groups, [](const PageGroup& group) {
        return std::ranges::count(group.lines, Ink::sew, &PageLine::ink) > 0;
    });
    const std::array<std::string, 9> advice{fmt::format("{} tiles follow this page.", tiling.filled.size()),
                                            "Blank ones are left out.",
                                            "",
                                            "Trim the top and left of each tile",
                                            "to its frame. Lay it over its",
                                            "neighbours, so that the diamonds meet.",
                                            "",
                                            "Cut on the solid line.",
                                            sewn ? "Sew on the dashed line." : "No allowance has been added to it."};
    Vec2 at(left + square_side + 0.006F, foot + square_side - 0.004F);
    for (const std::string& line : advice) {
        if (!line.empty()) {
            square.texts.push_back({.text = line, .at = at, .height = 0.0038F});
        }
        at.y() -= 0.006F;
    }
    page.groups = {square, map_of(sheet, tiling, {Vec2(left, left), Vec2(page.size.x() - left, foot - margin)})};
    return page;
}

Region outlines_in(std::span<const NestItem> items, const Nest& nested) {
    Region outlines(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        outlines[i] = transformed(items[i].outline, nested.places[i]);
    }
    return outlines;
}

/// On paper, the strip is as many pages wide as needs the fewest pages.
Nest arranged(std::span<const NestItem> items, Paper paper, const Progress& progress) {
    float least = 0;
    double area = 0;
    for (const NestItem& item : items) {
        least = std::max(least, least_width(item));
        area += bounds_of(item.outline).volume();
    }
    const auto strip_of = [&](float width) {
        return NestStrip{.width = width, .gap = gap, .cell = std::max(gap, width / 250), .tries = 3};
    };
    if (paper == Paper::whole) {
        // Most plotters take a roll of 36 inches.
        return nest(items, strip_of(std::max({least, 0.89F, static_cast<float>(std::sqrt(area) / 4)})), progress);
    }
    const Vec2 step = paper_size(paper) - Vec2::Constant(2 * margin);
    if (area / step.prod() > 2 * most_pages) {
        throw Error(fmt::format("it needs over {} pages: choose larger paper (--paper)", most_pages));
    }
    const int fewest = static_cast<int>(std::ceil(least / step.x()));
    Nest best;
    std::size_t best_count = std::numeric_limits<std::size_t>::max();
    for (int columns = fewest; columns < fewest + (paper == Paper::a0 ? 1 : 4); ++columns) {
        NestStrip strip = strip_of(static_cast<float>(columns) * step.x());
        strip.page_length = paper == Paper::a0 ? step.y() : 0;
        Nest nested = nest(items, strip, progress);
        if (const std::size_t count = Tiling(paper, Vec2::Zero(), outlines_in(items, nested)).filled.size();
            count < best_count) {
            best = std::move(nested);
            best_count = count;
        }
    }
    return best;
}

NestItem item_of(const PageGroup& piece, Paper paper) {
    NestItem item{.outline = piece.lines[0].points};
    if (const float extent = bounds_of(item.outline).sizes().maxCoeff(); extent > longest_piece) {
        throw Error(fmt::format("piece '{}' is {:.0f} m long, and the most that is printed is {} m", piece.name, extent,
                                longest_piece));
    }
    for (int quarters = 0; quarters < (paper == Paper::whole ? 1 : 4); ++quarters) {
        const Eigen::Matrix2f turn = Eigen::Rotation2Df(static_cast<float>(quarters) * pi / 2).toRotationMatrix();
        item.turns.emplace_back(Eigen::Matrix2f(turn.array().round()));
    }
    return item;
}

void print_size(const Pattern& pattern, const std::string& size, Paper paper, const Progress& progress,
                Printout& printout) {
    PrintPage sheet{.title = title_of(pattern, size)};
    std::vector<std::array<std::string, 3>> labels;
    std::vector<NestItem> items;
    for (const PatternPiece& piece : pattern.pieces) {
        if (comes_in(piece, size)) {
            progress.check();
            PageGroup& group = sheet.groups.emplace_back(marked_piece(pattern, piece));
            trim_inner_lines(group);
            items.push_back(item_of(group, paper));
            labels.push_back({group.name, how_to_cut(piece, group.fabric), sheet.title});
        }
    }
    const bool has_cover = paper == Paper::a4 || paper == Paper::letter;
    // On A0 the map stands beside the square, and the tile's name above them.
    const Rectangle legend(Vec2::Zero(), paper == Paper::a0 ? Vec2(0.17F, 0.115F) : Vec2::Constant(square_side));
    if (!has_cover) {
        sheet.groups.push_back(test_square(sheet.title));
        const Vec2 inset = Vec2::Constant(paper == Paper::a0 ? 0.005F : 0);
        items.push_back({.outline = corners_of({Vec2(-inset), legend.max()}),
                         .turns = {Eigen::Affine2f::Identity()},
                         .first = true});
    }
    const Nest nested = arranged(items, paper, progress);
    const Region outlines = outlines_in(items, nested);
    Rectangle all(Vec2::Zero());
    for (const Ring& outline : outlines) {
        all.extend(bounds_of(outline));
    }
    std::optional<Tiling> tiling;
    if (paper != Paper::whole) {
        tiling.emplace(paper, Vec2::Zero(), outlines);
        for (const Eigen::Vector2i& tile : tiling->filled) {
            all.extend(tiling->frame(tile));
        }
    }
    sheet.size = all.sizes() + Vec2::Constant(2 * margin);
    const Eigen::Translation2f to_sheet(Vec2::Constant(margin) - all.min());
    for (std::size_t i = 0; i < items.size(); ++i) {
        progress.check();
        transform_group(sheet.groups[i], to_sheet * nested.places[i]);
        if (i < labels.size()) {
            add_label(sheet.groups[i], labels[i], 0.009F);
        }
    }
    if (tiling) {
        tiling->origin = to_sheet.translation();
        if (has_cover) {
            printout.pages.push_back(cover_of(sheet, *tiling));
            // The sheet alone has no cover, so the square stands beside it.
            PageGroup& square = sheet.groups.emplace_back(test_square(sheet.title));
            transform_group(square, Eigen::Affine2f(Eigen::Translation2f(sheet.size - Vec2(0, square_side + margin))));
            sheet.size.x() += square_side + margin;
        } else if (tiling->filled.size() > 1) {
            const Vec2 corner = sheet.groups.back().lines[0].points[1] + Vec2(margin, 0);
            sheet.groups.push_back(map_of(sheet, *tiling, {corner, Vec2(corner + Vec2(0.06F, square_side))}));
        }
        for (const Eigen::Vector2i& tile : tiling->filled) {
            printout.pages.push_back(tile_of(sheet, *tiling, tile));
        }
        sheet.groups.push_back(frames_of(*tiling));
    } else {
        printout.pages.push_back(sheet);
    }
    printout.sheets.push_back(std::move(sheet));
}

}  // namespace

Vec2 paper_size(Paper paper) {
    TOILE_ASSERT(paper != Paper::whole);
    return paper == Paper::a0   ? Vec2(0.841F, 1.189F)
           : paper == Paper::a4 ? Vec2(0.21F, 0.297F)
                                : Vec2(0.2159F, 0.2794F);
}

Printout print_pattern(const Pattern& pattern, Paper paper, const Progress& progress) {
    Printout printout;
    const std::vector<std::string> sizes = sizes_to_print(pattern);
    for (const std::string& size : sizes) {
        print_size(pattern, size, paper, progress, printout);
        progress.report(static_cast<double>(printout.sheets.size()) / static_cast<double>(sizes.size()));
        if (printout.pages.size() > most_pages) {
            throw Error(
                fmt::format("it needs over {} pages: choose one size (--size) or larger paper (--paper)", most_pages));
        }
    }
    return printout;
}

std::vector<PageGroup> pieces_to_exchange(const Pattern& pattern, const Progress& progress) {
    (void)sizes_to_print(pattern);
    std::vector<PageGroup> groups;
    std::map<std::string, std::size_t> slots;
    std::vector<Rectangle> rooms;
    for (const PatternPiece& piece : pattern.pieces) {
        progress.check();
        groups.push_back(marked_piece(pattern, piece));
        const std::size_t slot = slots.emplace(piece.name, slots.size()).first->second;
        rooms.resize(slots.size());
        for (const PageLine& line : groups.back().lines) {
            rooms[slot].extend(bounds_of(line.points));
        }
    }
    std::vector<NestItem> items;
    items.reserve(rooms.size());
    float width = 2;
    for (const Rectangle& room : rooms) {
        items.push_back({.outline = corners_of(room), .turns = {Eigen::Affine2f::Identity()}});
        width = std::max(width, room.sizes().x());
    }
    const Nest nested = nest(items, {.width = width, .gap = 0.02F, .cell = width / 100}, progress);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        transform_group(groups[i],
                        Eigen::Translation2f(0, nested.length) * nested.places[slots.at(pattern.pieces[i].name)]);
    }
    return groups;
}

}  // namespace toile
