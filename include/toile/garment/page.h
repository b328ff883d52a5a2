#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toile/garment/pattern.h"

namespace toile {

/// What a printed line means. A `hole` is cut, and a `hole_sew` is sewn. A `mirror` is the edge that lies on the
/// fabric's fold. A `mark` only helps the eye, and a `guide` is the frame of a tile or of the fabric.
enum class Ink { cut, sew, hole, hole_sew, internal, fold, mirror, grain, notch, drill, mark, guide, square };

constexpr auto enum_names(Ink /*tag*/) {
    return std::array{"cut",   "sew",   "hole",  "hole_sew", "internal", "fold",  "mirror",
                      "grain", "notch", "drill", "mark",     "guide",    "square"};
}

struct InkStyle {
    float width;
    float grey = 0;             ///< 0 is black
    std::vector<float> dashes;  ///< lengths on and off
};

[[nodiscard]] InkStyle style_of(Ink ink);

struct PageLine {
    Ink ink = Ink::mark;
    std::vector<Vec2> points;
    bool closed = false;
    std::vector<PatternEdge> edges;  ///< the same line exactly, where it is a piece's closed outline
};

struct PageText {
    std::string text;  ///< one line of UTF-8, with no control code
    Vec2 at;           ///< on the baseline: its start, or its middle
    float height = 0.004F;
    float angle = 0;  ///< anticlockwise
    bool centred = false;
    float grey = 0;
};

/// A piece, or with no name, whatever else is on a page.
struct PageGroup {
    std::string name;
    std::string size;
    std::string fabric;
    int copies = 1;
    Mirroring mirroring = Mirroring::none;
    std::vector<PageLine> lines;  ///< a piece's first is its cut line
    std::vector<PageText> texts;
};

/// Plain drawing data, in metres from the lower left corner.
struct PrintPage {
    std::string title;
    Vec2 size = Vec2::Zero();
    std::optional<Eigen::AlignedBox2f> window;  ///< of a tile: pieces are seen only within it
    std::vector<PageGroup> groups;
};

/// Moves, turns, mirrors or evenly scales all of a group. Its text stays readable.
void transform_group(PageGroup& group, const Eigen::Affine2f& transform);

/// Valid UTF-8, with a space for each control code and line break.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace toile
