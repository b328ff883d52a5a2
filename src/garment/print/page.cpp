#include "toile/garment/page.h"

#include <cmath>

#include "toile/core/text.h"

namespace toile {

InkStyle style_of(Ink ink) {
    switch (ink) {
        case Ink::cut:
        case Ink::hole:
        case Ink::notch:
            return {.width = 0.0005F};
        case Ink::sew:
        case Ink::hole_sew:
            return {.width = 0.0003F, .dashes = {0.004F, 0.002F}};
        case Ink::internal:
            return {.width = 0.00025F, .grey = 0.4F};
        case Ink::fold:
            return {.width = 0.0003F, .dashes = {0.008F, 0.002F, 0.001F, 0.002F}};
        case Ink::mirror:
            return {.width = 0.001F, .dashes = {0.012F, 0.004F, 0.002F, 0.004F}};
        case Ink::guide:
            return {.width = 0.0002F, .grey = 0.55F};
        case Ink::square:
            return {.width = 0.00015F};
        default:
            return {.width = 0.0003F};
    }
}

void transform_group(PageGroup& group, const Eigen::Affine2f& transform) {
    const auto move_all = [&](std::vector<Vec2>& points) {
        for (Vec2& point : points) {
            point = transform * point;
        }
    };
    for (PageLine& line : group.lines) {
        move_all(line.points);
        for (PatternEdge& edge : line.edges) {
            edge.start = transform * edge.start;
            move_all(edge.controls);
        }
    }
    for (PageText& text : group.texts) {
        const Vec2 along(std::cos(text.angle), std::sin(text.angle));
        const Vec2 middle = transform * Vec2(text.at + 0.35F * text.height * Vec2(-along.y(), along.x()));
        Vec2 turned = transform.linear() * along;
        if (turned.x() + 0.01F * turned.y() < 0) {
            turned = -turned;
        }
        text.at = middle - 0.35F * text.height * Vec2(-turned.y(), turned.x());
        text.angle = std::atan2(turned.y(), turned.x());
        text.height *= turned.norm();
    }
}

std::string printable(std::string_view text) {
    std::string clean = valid_utf8(text);
    std::ranges::replace_if(clean, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    // Unicode's own line breaks, and the two characters that XML forbids.
    for (const std::string_view code : {"\u0085", "\u2028", "\u2029", "\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (std::size_t at = clean.find(code); at != std::string::npos; at = clean.find(code, at)) {
            clean.erase(at + 1, code.size() - 1)[at] = ' ';
        }
    }
    return clean;
}

}  // namespace toile
