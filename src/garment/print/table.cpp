#include "toile/garment/table.h"

#include <cmath>

#include "toile/garment/geometry.h"

namespace toile {
namespace {

constexpr float gap = 0.08F;

/// With room for the half that is not drawn.
Eigen::AlignedBox2f room_for(const PatternPiece& piece) {
    Eigen::AlignedBox2f box;
    const std::vector<Vec2> outline = chain_of(piece.outline);
    for (const std::vector<Vec2>* points : {&outline, &piece.cut_line}) {
        for (const Vec2& point : *points) {
            box.extend(point);
        }
    }
    if (piece.mirroring != Mirroring::none) {
        const Eigen::Affine2f mirror = twin_on_table(piece);
        for (const Vec2& point : outline) {
            box.extend(mirror * point);
        }
    }
    return box;
}

}  // namespace

Eigen::Affine2f twin_on_table(const PatternPiece& piece) {
    Eigen::Affine2f mirror = twin_from_drawn(piece);
    if (piece.mirroring == Mirroring::pair) {
        const Vec2 leftmost = std::ranges::min(chain_of(piece.outline), {}, [](const Vec2& at) { return at.x(); });
        mirror.translation().x() += 2 * leftmost.x() - 0.05F;
    }
    return mirror;
}

void lay_out_on_table(Pattern& pattern) {
    std::vector<Eigen::AlignedBox2f> rooms;
    rooms.reserve(pattern.pieces.size());
    float area = 0;
    for (const PatternPiece& piece : pattern.pieces) {
        rooms.push_back(room_for(piece));
        area += (rooms.back().sizes() + Vec2(gap, gap)).prod();
    }
    float bottom = 0;
    std::vector<std::string> sizes = sizes_of(pattern);
    const float width = 1.15F * std::sqrt(area / std::max(static_cast<float>(sizes.size()), 1.0F));
    sizes.emplace_back();
    for (const std::string& size : sizes) {
        Vec2 next(0, bottom);
        for (std::size_t i = 0; i < rooms.size(); ++i) {
            if (pattern.pieces[i].size != size) {
                continue;
            }
            const Vec2 extent = rooms[i].sizes();
            if (next.x() > 0 && next.x() + extent.x() > width) {
                next = Vec2(0, bottom);
            }
            pattern.pieces[i].on_table = next - rooms[i].corner(Eigen::AlignedBox2f::TopLeft);
            bottom = std::min(bottom, next.y() - extent.y() - gap);
            next.x() += extent.x() + gap;
        }
    }
}

}  // namespace toile
