#include "print/marks.h"

#include <cmath>

#include "toile/core/error.h"
#include "toile/garment/allowance.h"
#include "toile/garment/geometry.h"

namespace toile::print {
namespace {

constexpr float notch_depth = 0.005F;
constexpr float notch_spacing = 0.005F;
constexpr float drill_radius = 0.002F;

/// Points along every line that a label or a grain line should keep clear of.
Ring obstacles_in(const PageGroup& piece, float spacing) {
    const auto is_inner = [](const PageLine& line) { return line.ink == Ink::internal || line.ink == Ink::fold; };
    // Many inner lines would leave no room at all.
    const bool crowded = std::ranges::count_if(piece.lines, is_inner) > 3;
    Ring points;
    for (const PageLine& line : piece.lines) {
        if (crowded && is_inner(line)) {
            continue;
        }
        const std::size_t count = line.points.size();
        float ahead = 0;
        for (std::size_t i = 0; i + (line.closed ? 0 : 1) < count; ++i) {
            const Vec2 step = line.points[(i + 1) % count] - line.points[i];
            while (ahead <= step.norm()) {
                points.emplace_back(line.points[i] + step.normalized() * ahead);
                ahead += spacing;
            }
            ahead -= step.norm();
        }
    }
    return points;
}

struct Room {
    Vec2 centre;
    float scale = 0;
};

/// Where a box of these proportions can be the largest.
Room most_room(const PageGroup& piece, const Vec2& proportions) {
    constexpr int cells = 21;
    const auto sewn = std::ranges::find(piece.lines, Ink::sew, &PageLine::ink);
    const Ring& inside = sewn == piece.lines.end() ? piece.lines[0].points : sewn->points;
    const Rectangle bounds = bounds_of(inside);
    const Ring obstacles = obstacles_in(piece, std::max(0.002F, bounds.diagonal().norm() / 150));
    Room best{.centre = bounds.center()};
    for (int row = 0; row < cells; ++row) {
        for (int column = 0; column < cells; ++column) {
            const Vec2 share = (Vec2(column, row) + Vec2(0.5F, 0.5F)) / cells;
            const Vec2 centre = bounds.min() + bounds.sizes().cwiseProduct(share);
            // Of places with equal room, the one nearest the middle wins.
            const float favour = 2 - 0.1F * (share - Vec2(0.5F, 0.5F)).norm();
            float scale = std::numeric_limits<float>::max();
            for (auto point = obstacles.begin(); point != obstacles.end() && scale > best.scale; ++point) {
                scale = std::min(scale, favour * (*point - centre).cwiseAbs().cwiseQuotient(proportions).maxCoeff());
            }
            const auto in_hole = [&](const PageLine& l) { return l.ink == Ink::hole && encloses(l.points, centre); };
            if (scale > best.scale && encloses(inside, centre) && std::ranges::none_of(piece.lines, in_hole)) {
                best = {centre, scale};
            }
        }
    }
    return best;
}

void add_arrowhead(PageGroup& group, const Vec2& tip, const Vec2& direction, float length) {
    const Vec2 base = tip - direction * length;
    const Vec2 side = right_of(direction) * (0.35F * length);
    group.lines.push_back({.points = {base + side, tip, base - side}});
}

void add_grain(PageGroup& group, const Ring& outline, float angle) {
    const Vec2 along(std::cos(angle), std::sin(angle));
    const Vec2 centre = most_room(group, Vec2::Ones()).centre;
    const float half = std::min({0.75F * reach(centre, along, outline), 0.75F * reach(centre, -along, outline), 0.12F});
    group.lines.push_back({.ink = Ink::grain, .points = {centre - along * half, centre + along * half}});
    for (const Vec2& direction : {along, Vec2(-along)}) {
        add_arrowhead(group, centre + direction * half, direction, std::min(0.008F, half / 3));
    }
}

void add_fold(PageGroup& group, const Ring& outline, const EdgePath& fold) {
    group.lines.push_back({.ink = Ink::mirror, .points = {fold.at(0), fold.at(1)}});
    const Vec2 along = fold.direction_at(0.5F);
    const Vec2 inwards = -right_of(along);
    const float depth =
        std::min({0.015F, fold.length() / 4, reach(fold.at(0.5F) + inwards * 1e-3F, inwards, outline) / 3});
    const Vec2 start = fold.at(0.25F);
    const Vec2 end = fold.at(0.75F);
    group.lines.push_back({.points = {start, start + inwards * depth, end + inwards * depth, end}});
    add_arrowhead(group, start, -inwards, depth / 2.5F);
    add_arrowhead(group, end, -inwards, depth / 2.5F);
    group.texts.push_back(fitted({.text = "Fold",
                                  .at = fold.at(0.5F) + inwards * (0.35F * depth),
                                  .height = depth / 3,
                                  .angle = std::atan2(along.y(), along.x()),
                                  .centred = true},
                                 fold.length() / 3));
}

void add_notch(PageGroup& group, const Pattern& pattern, const PatternPiece& piece, const Notch& notch) {
    const EdgePath path = edge_path(piece, notch.edge);
    const bool on_outline = std::ranges::count(piece.outline, notch.edge, &PatternEdge::name) > 0;
    const float allowance = on_outline ? allowance_of(pattern, piece, edge_named(piece, notch.edge)) : 0;
    const Vec2 outwards = right_of(path.direction_at(notch.at));
    for (int i = 0; i < notch.count; ++i) {
        const float aside = notch_spacing * (static_cast<float>(i) - static_cast<float>(notch.count - 1) / 2);
        const Vec2 point = path.at(notch.at) + path.direction_at(notch.at) * aside;
        const float to_cut = reach(point, outwards, group.lines[0].points);
        const Vec2 start = point + outwards * (on_outline && to_cut < 2 * allowance + 0.002F ? to_cut : allowance);
        const float depth = allowance > 0.003F ? std::min(notch_depth, 0.7F * allowance) : 0.003F;
        group.lines.push_back({.ink = Ink::notch, .points = {start, start - outwards * depth}});
    }
}

void add_drill(PageGroup& group, const Vec2& centre) {
    constexpr int sides = 16;
    PageLine circle{.ink = Ink::drill, .points = Ring(sides), .closed = true};
    for (int i = 0; i < sides; ++i) {
        circle.points[i] = centre + Eigen::Rotation2Df(2 * pi * static_cast<float>(i) / sides) * Vec2(drill_radius, 0);
    }
    group.lines.push_back(circle);
    for (const Vec2& arm : {Vec2(1.5F * drill_radius, 0), Vec2(0, 1.5F * drill_radius)}) {
        group.lines.push_back({.points = {centre - arm, centre + arm}});
    }
}

/// The line that is cut, and the one that is sewn if that is another.
void add_edge_lines(PageGroup& group, const Ring& cut, const std::vector<PatternEdge>& edges, Ink cut_ink,
                    Ink sew_ink) {
    const Ring sewn = chain_of(edges);
    const bool same = std::abs(std::abs(signed_area(sewn)) - signed_area(cut)) < 1e-8;
    if (!same && !cut.empty()) {
        group.lines.push_back({.ink = cut_ink, .points = cut, .closed = true});
    }
    group.lines.push_back({.ink = same ? cut_ink : sew_ink, .points = sewn, .closed = true, .edges = edges});
}

}  // namespace

std::vector<std::string> sizes_to_print(const Pattern& pattern) {
    if (pattern.pieces.empty()) {
        throw Error("the pattern has no piece");
    }
    std::vector<std::string> sizes = sizes_of(pattern);
    sizes.resize(std::max<std::size_t>(sizes.size(), 1));
    return sizes;
}

PageGroup marked_piece(const Pattern& pattern, const PatternPiece& piece) {
    PageGroup group{.name = printable(piece.name),
                    .size = printable(piece.size),
                    .fabric = printable(piece.fabric ? piece.fabric->name : pattern.fabric.name),
                    .copies = piece.copies,
                    .mirroring = piece.mirroring};
    add_edge_lines(group, cut_line_of(pattern, piece), piece.outline, Ink::cut, Ink::sew);
    for (const InnerLine& line : piece.lines) {
        if (line.kind == LineKind::hole) {
            add_edge_lines(group, cut_line_of(pattern, piece, line), line.edges, Ink::hole, Ink::hole_sew);
        } else if (line.kind == LineKind::drill) {
            add_drill(group, line.end.value());
        } else {
            group.lines.push_back({.ink = line.kind == LineKind::fold ? Ink::fold : Ink::internal,
                                   .points = chain_of(line.edges, line.end),
                                   .closed = !line.end});
        }
    }
    for (const Notch& notch : piece.notches) {
        add_notch(group, pattern, piece, notch);
    }
    const Ring outline = chain_of(piece.outline);
    if (piece.mirroring == Mirroring::fold) {
        add_fold(group, outline, edge_path(piece, piece.fold_edge));
    }
    add_grain(group, outline, piece.grain);
    return group;
}

void trim_inner_lines(PageGroup& piece) {
    const Ring cut = anticlockwise(piece.lines[0].points);
    const Region inside = grown({cut}, 0.0002F);
    std::vector<PageLine> kept;
    for (PageLine& line : piece.lines) {
        const auto is_inside = [&](const Vec2& point) { return encloses(inside.at(0), point); };
        if (line.ink != Ink::internal && line.ink != Ink::fold) {
            if ((line.ink != Ink::drill && line.ink != Ink::mark) || std::ranges::any_of(line.points, is_inside)) {
                kept.push_back(std::move(line));
            }
        } else if (line.closed && std::ranges::all_of(line.points, is_inside)) {
            kept.push_back(std::move(line));
        } else {
            if (line.closed) {
                line.points.push_back(line.points[0]);
            }
            for (Ring& stretch : stretches_within(line.points, inside)) {
                kept.push_back({.ink = line.ink, .points = std::move(stretch)});
            }
        }
    }
    piece.lines = std::move(kept);
}

PageGroup opened_out(const PageGroup& half) {
    const Ring& fold = std::ranges::find(half.lines, Ink::mirror, &PageLine::ink)->points;
    const Eigen::Affine2f mirror = reflection(fold[0], fold[1] - fold[0]);
    PageGroup both = half;
    both.mirroring = Mirroring::none;
    both.texts.clear();
    both.lines.clear();
    for (const PageLine& line : half.lines) {
        const Ring twin = transformed(line.points, mirror);
        if (line.ink == Ink::cut || line.ink == Ink::sew) {
            // A file's own cut line may stop a hair short of its fold.
            constexpr float hair = 0.0003F;
            const Region halves =
                merged({largest(grown({line.points}, hair)), largest(grown({anticlockwise(twin)}, hair))});
            both.lines.push_back({.ink = line.ink, .points = largest(grown(halves, -hair)), .closed = true});
        } else if (line.ink == Ink::grain) {
            both.lines.push_back(line);
        } else if (line.ink != Ink::mark && line.ink != Ink::mirror) {
            both.lines.push_back(line);
            both.lines.push_back({.ink = line.ink, .points = twin, .closed = line.closed});
        }
    }
    return both;
}

float width_of(std::string_view text) {
    float width = 0;
    for (const unsigned char byte : text) {
        // From U+3000 on, most characters are square.
        width += byte >= 0xE3 ? 1.05F : byte >= 0xC0 || (byte >= 'A' && byte <= 'Z') ? 0.72F : byte < 0x80 ? 0.58F : 0;
    }
    return width;
}

PageText fitted(PageText text, float width) {
    text.height = std::min(text.height, width / std::max(width_of(text.text), 1.0F));
    return text;
}

void add_label(PageGroup& piece, std::span<const std::string> lines, float height) {
    constexpr float smaller = 0.6F;
    constexpr float leading = 1.35F;
    Vec2 extent(width_of(lines[0]), leading);
    for (const std::string& line : lines.subspan(1)) {
        extent = Vec2(std::max(extent.x(), smaller * width_of(line)), extent.y() + smaller * leading);
    }
    const Room level = most_room(piece, extent);
    const Room upright =
        0.85F * level.scale < height ? most_room(piece, extent.reverse()) : Room{.centre = level.centre};
    const bool turned = upright.scale > 1.3F * level.scale;
    const Room& room = turned ? upright : level;
    height = std::clamp(0.85F * room.scale, 0.0003F, height);
    const Vec2 up = turned ? Vec2(-1, 0) : Vec2(0, 1);
    float top = height * extent.y() / 2;
    for (const std::string& line : lines) {
        const float own = &line == lines.data() ? height : smaller * height;
        piece.texts.push_back({.text = line,
                               .at = room.centre + up * (top - own),
                               .height = own,
                               .angle = turned ? pi / 2 : 0,
                               .centred = true});
        top -= own * leading;
    }
}

}  // namespace toile::print
