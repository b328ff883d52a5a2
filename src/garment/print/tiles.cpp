#include "print/tiles.h"

#include <fmt/format.h>

#include <cmath>

#include "print/marks.h"
#include "toile/garment/geometry.h"

namespace toile::print {
namespace {

/// Lines run on past a frame, so that a trim that is a little off loses none of them.
constexpr float overlap = 0.004F;
constexpr float faint = 0.55F;

/// As a spreadsheet names its cells.
std::string name_of(const Eigen::Vector2i& tile) {
    std::string letters;
    for (int column = tile.x(); column >= 0; column = column / 26 - 1) {
        letters.insert(letters.begin(), static_cast<char>('A' + column % 26));
    }
    return fmt::format("{}{}", letters, tile.y() + 1);
}

/// A diamond on the frame, which the neighbour's completes, and that neighbour's name.
void mark_join(PageGroup& group, const Rectangle& frame, const Eigen::Vector2i& step,
               const Eigen::Vector2i& neighbour) {
    constexpr float radius = 0.004F;
    const Vec2 outwards(step.x(), -step.y());
    const Vec2 middle = frame.center() + outwards.cwiseProduct(frame.sizes()) / 2;
    for (const float share : {-0.3F, 0.3F}) {
        const Vec2 centre = middle + share * right_of(outwards).cwiseProduct(frame.sizes());
        group.lines.push_back({.ink = Ink::guide,
                               .points = {centre + Vec2(radius, 0), centre + Vec2(0, radius), centre - Vec2(radius, 0),
                                          centre - Vec2(0, radius)},
                               .closed = true});
    }
    group.texts.push_back({.text = name_of(neighbour),
                           .at = middle - outwards * 0.005F - Vec2(0, 0.0012F),
                           .height = 0.0035F,
                           .centred = true,
                           .grey = faint});
}

}  // namespace

Tiling::Tiling(Paper paper, const Vec2& corner, const Region& outlines)
    : step(paper_size(paper) - Vec2::Constant(2 * margin)), origin(corner) {
    for (const Ring& outline : outlines) {
        const Rectangle bounds = bounds_of(outline);
        const auto tile_at = [&](Rectangle::CornerType which) -> Eigen::Vector2i {
            const Vec2 offset = (bounds.corner(which) - origin).cwiseProduct(Vec2(1, -1));
            return offset.cwiseQuotient(step).cwiseMax(0).cast<int>();
        };
        const Eigen::Vector2i first = tile_at(Rectangle::TopLeft);
        const Eigen::Vector2i last = tile_at(Rectangle::BottomRight);
        const Region region{anticlockwise(outline)};
        for (int row = first.y(); row <= last.y(); ++row) {
            for (int column = first.x(); column <= last.x(); ++column) {
                const Eigen::Vector2i tile(column, row);
                // What only grazes a tile is on its neighbour's overlap.
                const Rectangle inner(frame(tile).min() + Vec2::Constant(1e-4F),
                                      frame(tile).max() - Vec2::Constant(1e-4F));
                if (std::ranges::count(filled, tile) == 0 && !within(region, {corners_of(inner)}).empty()) {
                    filled.push_back(tile);
                }
            }
        }
    }
    std::ranges::sort(filled, {}, [](const Eigen::Vector2i& tile) { return std::pair(tile.y(), tile.x()); });
}

Rectangle Tiling::frame(const Eigen::Vector2i& tile) const {
    const Vec2 corner = origin + step.cwiseProduct(Vec2(tile.x(), -tile.y() - 1));
    return {corner, Vec2(corner + step)};
}

PageGroup frames_of(const Tiling& tiling) {
    PageGroup group;
    for (const Eigen::Vector2i& tile : tiling.filled) {
        const Rectangle frame = tiling.frame(tile);
        group.lines.push_back({.ink = Ink::guide, .points = corners_of(frame), .closed = true});
        group.texts.push_back({.text = name_of(tile),
                               .at = frame.corner(Rectangle::TopLeft) + Vec2(0.004F, -0.011F),
                               .height = 0.009F,
                               .grey = faint});
    }
    return group;
}

PageGroup map_of(const PrintPage& sheet, const Tiling& tiling, const Rectangle& room) {
    PageGroup map = frames_of(tiling);
    Rectangle all;
    for (std::size_t i = 0; i < tiling.filled.size(); ++i) {
        const Rectangle frame = tiling.frame(tiling.filled[i]);
        all.extend(frame);
        map.texts[i].height = tiling.step.x() / 4;
        map.texts[i].at = frame.center() - Vec2(0, map.texts[i].height / 3);
        map.texts[i].centred = true;
    }
    for (const PageGroup& group : sheet.groups) {
        if (!group.name.empty()) {
            map.lines.push_back({.points = group.lines[0].points, .closed = true});
        }
    }
    const float scale = room.sizes().cwiseQuotient(all.sizes()).minCoeff();
    transform_group(map, Eigen::Translation2f(room.corner(Rectangle::TopLeft)) * Eigen::Scaling(scale) *
                             Eigen::Translation2f(-all.corner(Rectangle::TopLeft)));
    return map;
}

PrintPage tile_of(const PrintPage& sheet, const Tiling& tiling, const Eigen::Vector2i& tile) {
    const Rectangle frame = tiling.frame(tile);
    PrintPage page{.title = fmt::format("{}, tile {}", sheet.title, name_of(tile)),
                   .size = tiling.step + Vec2::Constant(2 * margin)};
    page.window = Rectangle(Vec2::Constant(margin - overlap), page.size - Vec2::Constant(margin - overlap));
    for (const PageGroup& group : sheet.groups) {
        if (bounds_of(group.lines[0].points).intersects(frame)) {
            page.groups.push_back(group);
        }
    }
    Tiling alone = tiling;
    alone.filled = {tile};
    PageGroup guides = frames_of(alone);
    for (const Eigen::Vector2i& step : {Eigen::Vector2i(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        if (std::ranges::count(tiling.filled, Eigen::Vector2i(tile + step)) > 0) {
            mark_join(guides, frame, step, tile + step);
        }
    }
    guides.texts.push_back(
        fitted({.text = sheet.title, .at = frame.min() + Vec2(0.002F, -0.0035F), .height = 0.003F, .grey = faint},
               tiling.step.x()));
    page.groups.push_back(std::move(guides));
    for (PageGroup& group : page.groups) {
        transform_group(group, Eigen::Affine2f(Eigen::Translation2f(Vec2::Constant(margin) - frame.min())));
    }
    return page;
}

}  // namespace toile::print
