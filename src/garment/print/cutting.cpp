#include "toile/garment/cutting.h"

#include <fmt/format.h>

#include <cmath>

#include "print/marks.h"
#include "print/nesting.h"
#include "print/tiles.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

using namespace print;

constexpr std::size_t most_cuts = 500;
constexpr float shrinkage = 0.03F;
constexpr float heading = 0.08F;

/// The pieces that come from one length of fabric.
struct Bolt {
    std::string name;
    std::optional<Vec3> colour;
    const Texture* print = nullptr;
    std::vector<const PatternPiece*> pieces;
};

/// One line to cut round.
struct Cut {
    PageGroup piece;  ///< with its grain along y
    std::string remark;
    int layers = 1;
    bool on_fold = false;
};

std::vector<Bolt> bolts_for(const Pattern& pattern, const std::string& size) {
    std::vector<Bolt> bolts;
    const auto add = [&](const Bolt& bolt, const PatternPiece& piece) {
        const auto same = std::ranges::find_if(bolts, [&](const Bolt& other) {
            return other.name == bolt.name && other.colour == bolt.colour && other.print == bolt.print;
        });
        (same == bolts.end() ? bolts.emplace_back(bolt) : *same).pieces.push_back(&piece);
    };
    for (const PatternPiece& piece : pattern.pieces) {
        if (comes_in(piece, size)) {
            const Fabric& fabric = piece.fabric ? *piece.fabric : pattern.fabric;
            add({fabric.name.empty() ? "fabric" : fabric.name, piece.colour.value_or(fabric.colour),
                 piece.texture.get()},
                piece);
        }
    }
    for (const PatternPiece& piece : pattern.pieces) {
        if (comes_in(piece, size) && piece.interfaced) {
            add({.name = "interfacing"}, piece);
        }
    }
    for (auto bolt = bolts.rbegin(); bolt != bolts.rend(); ++bolt) {
        if (const auto earlier =
                std::count_if(bolt + 1, bolts.rend(), [&](const Bolt& b) { return b.name == bolt->name; })) {
            bolt->name += fmt::format(", colour {}", earlier + 1);
        }
    }
    return bolts;
}

void add_cuts(std::vector<Cut>& cuts, const Pattern& pattern, const PatternPiece& piece, bool folded) {
    const Eigen::Affine2f turned_over = reflection(Vec2::Zero(), Vec2::UnitY());
    PageGroup group = marked_piece(pattern, piece);
    trim_inner_lines(group);
    transform_group(group, Eigen::Affine2f(Eigen::Rotation2Df(pi / 2 - piece.grain)));
    group.copies = 1;
    group.texts.clear();
    if (piece.mirroring == Mirroring::fold) {
        const Ring fold = std::ranges::find(group.lines, Ink::mirror, &PageLine::ink)->points;
        const Vec2 along = (fold[1] - fold[0]).normalized();
        if (folded && std::abs(along.x()) < std::sin(radians(1))) {
            transform_group(group, Eigen::Affine2f(Eigen::Rotation2Df(std::atan(along.x() / along.y()))));
            if (along.y() > 0) {
                transform_group(group, turned_over);
            }
            cuts.insert(cuts.end(), piece.copies, {group, "on the fold", 2, true});
            return;
        }
        group = opened_out(group);
    }
    group.mirroring = Mirroring::none;
    if (piece.mirroring == Mirroring::pair) {
        cuts.insert(cuts.end(), piece.copies, {group, folded ? "both layers" : "", folded ? 2 : 1});
        transform_group(group, turned_over);
        cuts.insert(cuts.end(), folded ? 0 : piece.copies, {group, "turned over"});
        return;
    }
    // Two layers give a piece and its mirror image, which is the same piece only if that is symmetric.
    const int doubles = folded && piece.mirroring == Mirroring::fold ? piece.copies / 2 : 0;
    cuts.insert(cuts.end(), doubles, {group, "both layers", 2});
    cuts.insert(cuts.end(), piece.copies - 2 * doubles, {group, folded ? "top layer only" : ""});
}

NestItem item_of(const Cut& cut, bool one_way, float width, bool folded) {
    NestItem item{.outline = cut.piece.lines[0].points, .turns = {Eigen::Affine2f::Identity()}, .at_left = cut.on_fold};
    if (!one_way) {
        item.turns.emplace_back(Eigen::Scaling(cut.on_fold ? 1.0F : -1.0F, -1.0F));
    }
    if (const float needed = least_width(item); needed > width) {
        throw Error(fmt::format("piece '{}' is {:.1f} cm across its grain: {:.1f} cm more than the fabric{}",
                                cut.piece.name, 100 * needed, 100 * (needed - width),
                                folded ? " has when folded" : "'s width"));
    }
    return item;
}

PageGroup fabric_frame(const CuttingLayout& layout, const Rectangle& fabric, bool folded) {
    const auto beside = [&](const char* text, float y) {
        return PageText{
            .text = text, .at = Vec2(fabric.center().x(), y), .height = 0.018F, .centred = true, .grey = 0.4F};
    };
    PageGroup frame{.lines = {{.ink = Ink::guide, .points = corners_of(fabric), .closed = true}},
                    .texts = {fitted({.text = layout.sheet.title,
                                      .at = fabric.corner(Rectangle::TopLeft) + Vec2(0, 0.04F),
                                      .height = 0.03F},
                                     layout.sheet.size.x() - 2 * fabric.min().x()),
                              beside(folded ? "Selvedges" : "Selvedge", fabric.max().y() + 0.007F),
                              beside(folded ? "Fold" : "Selvedge", fabric.min().y() - 0.02F)}};
    if (folded) {
        frame.lines.push_back({.ink = Ink::mirror, .points = {fabric.min(), fabric.corner(Rectangle::BottomRight)}});
    }
    return frame;
}

CuttingLayout layout_of(const Pattern& pattern, const std::string& size, const Bolt& bolt,
                        const CuttingOptions& options, const Progress& progress) {
    std::vector<Cut> cuts;
    for (const PatternPiece* piece : bolt.pieces) {
        progress.check();
        add_cuts(cuts, pattern, *piece, options.folded);
        if (cuts.size() > most_cuts) {
            throw Error(fmt::format("a cutting layout holds {} pieces at most", most_cuts));
        }
    }
    const float width = options.fabric_width / (options.folded ? 2.0F : 1.0F);
    std::vector<NestItem> items;
    items.reserve(cuts.size());
    double area = 0;
    for (const Cut& cut : cuts) {
        items.push_back(item_of(cut, options.one_way || bolt.print != nullptr, width, options.folded));
        area += cut.layers * std::abs(signed_area(items.back().outline));
    }
    const float cell = std::max(0.004F, width / 400);
    const auto count = static_cast<int>(cuts.size());
    const Nest nested =
        nest(items, {.width = width, .gap = 0.004F, .cell = cell, .tries = std::clamp(12'000 / (count * count), 3, 60)},
             progress);

    CuttingLayout layout{.fabric = bolt.name,
                         .size = size,
                         .length = nested.length,
                         .to_buy = std::ceil(10 * nested.length * (1 + shrinkage)) / 10,
                         .used = static_cast<float>(area) / (nested.length * options.fabric_width)};
    const Vec2 corner(3 * margin, 3 * margin);
    const Rectangle fabric(corner, Vec2(corner + Vec2(nested.length, width)));
    layout.sheet.size = Vec2(std::max(fabric.max().x(), 0.5F) + corner.x(), fabric.max().y() + heading);
    layout.sheet.title = printable(fmt::format("{}{}{}: {}, {:.0f} cm wide. Needs {:.2f} m; buy {:.1f} m", pattern.name,
                                               size.empty() ? "" : ", size ", size, bolt.name,
                                               100 * options.fabric_width, layout.length, layout.to_buy));
    Eigen::Affine2f to_sheet = Eigen::Affine2f::Identity();
    to_sheet.linear() << 0, -1, 1, 0;
    to_sheet.translation() = corner;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        progress.check();
        PageGroup& piece = layout.sheet.groups.emplace_back(std::move(cuts[i].piece));
        piece.fabric = printable(bolt.name);
        transform_group(piece, to_sheet * nested.places[i]);
        const std::array<std::string, 2> label{piece.name, cuts[i].remark};
        add_label(piece, std::span(label).first(label[1].empty() ? 1 : 2), 0.03F);
    }
    layout.sheet.groups.push_back(fabric_frame(layout, fabric, options.folded));
    return layout;
}

PrintPage diagram_of(const PrintPage& sheet, Paper paper) {
    const Vec2 upright = paper_size(paper);
    PrintPage page{.title = sheet.title, .size = sheet.size.x() > sheet.size.y() ? Vec2(upright.reverse()) : upright};
    const float scale = std::min(1.0F, (page.size - Vec2(2 * margin, 4 * margin)).cwiseQuotient(sheet.size).minCoeff());
    const Vec2 corner(margin, page.size.y() - margin - scale * sheet.size.y());
    for (PageGroup group : sheet.groups) {
        if (!group.name.empty()) {
            std::erase_if(group.lines, [](const PageLine& line) {
                return line.ink != Ink::cut && line.ink != Ink::hole && line.ink != Ink::grain;
            });
        }
        transform_group(group, Eigen::Translation2f(corner) * Eigen::Affine2f(Eigen::Scaling(scale)));
        page.groups.push_back(std::move(group));
    }
    page.groups.back().texts[0] = fitted(
        {.text = sheet.title, .at = Vec2(margin, corner.y() - 0.007F), .height = 0.005F}, page.size.x() - 2 * margin);
    page.groups.back().texts.push_back({.text = fmt::format("A diagram at 1:{:.1f}", 1 / scale),
                                        .at = Vec2(margin, corner.y() - 0.014F),
                                        .height = 0.0035F});
    return page;
}

}  // namespace

std::vector<CuttingLayout> cutting_layouts(const Pattern& pattern, const CuttingOptions& options,
                                           const Progress& progress) {
    std::vector<CuttingLayout> layouts;
    const std::vector<std::string> sizes = sizes_to_print(pattern);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        for (const Bolt& bolt : bolts_for(pattern, sizes[i])) {
            layouts.push_back(layout_of(pattern, sizes[i], bolt, options, progress));
        }
        progress.report(static_cast<double>(i + 1) / static_cast<double>(sizes.size()));
    }
    return layouts;
}

Printout print_layouts(const std::vector<CuttingLayout>& layouts, Paper paper) {
    Printout printout;
    for (const CuttingLayout& layout : layouts) {
        printout.sheets.push_back(paper == Paper::whole ? layout.sheet : diagram_of(layout.sheet, paper));
    }
    printout.pages = printout.sheets;
    return printout;
}

}  // namespace toile
