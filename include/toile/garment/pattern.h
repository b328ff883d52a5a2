#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "toile/cloth/fabric.h"
#include "toile/image/image.h"
#include "toile/rig/skeleton.h"

namespace toile {

enum class EdgeShape { line, curve, arc, polyline };

constexpr auto enum_names(EdgeShape /*tag*/) {
    return std::array{"line", "curve", "arc", "polyline"};
}

/// A stretch of a line of a piece, from `start` to where the next edge starts. Points are in the piece's own frame, in
/// metres, seen from the fabric's right side, with y up.
struct PatternEdge {
    std::string name;  ///< no other edge of the piece has it
    Vec2 start = Vec2::Zero();
    EdgeShape shape = EdgeShape::line;
    /// Of a curve, a cubic Bézier's two handles; of an arc, one point that it passes; of a polyline, its inner points.
    std::vector<Vec2> controls;
    std::optional<float> allowance;
    float elastic = 1;
    bool held = false;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.start, {.name = "start", .quantity = Quantity::length});
        field(self.shape, {.name = "shape"});
        field(self.controls, {.name = "controls", .quantity = Quantity::length});
        field(self.allowance, {.name = "allowance",
                               .help = "The fabric that is cut beyond it, if not the pattern's for a seam or a hem",
                               .quantity = Quantity::length,
                               .minimum = 0,
                               .maximum = 0.3});
        field(self.elastic, {.name = "elastic",
                             .help = "The length of the elastic in it, over its own; 100% for none",
                             .quantity = Quantity::fraction,
                             .minimum = 0.2,
                             .maximum = 1});
        field(self.held, {.name = "held", .help = "Whether it keeps its height on the body, as under a belt"});
    }
    bool operator==(const PatternEdge&) const = default;
};

/// An `internal` line is only drawn, and a `drill` is a marked point. A `hole` is closed, and its edges can be sewn.
enum class LineKind { internal, fold, hole, drill };

constexpr auto enum_names(LineKind /*tag*/) {
    return std::array{"internal", "fold", "hole", "drill"};
}

/// A line within a piece.
struct InnerLine {
    std::string name;
    LineKind kind = LineKind::internal;
    std::vector<PatternEdge> edges;
    std::optional<Vec2> end;  ///< of the last edge; none for a closed line. A drill is this point alone
    float angle = 0;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.kind, {.name = "kind"});
        field(self.edges, {.name = "edges"});
        field(self.end, {.name = "end", .quantity = Quantity::length});
        field(self.angle, {.name = "angle",
                           .help = "How far a fold is pressed from flat: above 0 for a ridge on the right side",
                           .quantity = Quantity::angle,
                           .minimum = -3.1416,
                           .maximum = 3.1416});
    }
    bool operator==(const InnerLine&) const = default;
};

struct Notch {
    std::string edge;
    float at = 0.5F;  ///< the share of the edge's length
    int count = 1;

    static void fields(auto& self, auto&& field) {
        field(self.edge, {.name = "edge", .required = true});
        field(self.at, {.name = "at", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
        field(self.count, {.name = "count", .help = "The cuts side by side", .minimum = 1, .maximum = 3});
    }
    bool operator==(const Notch&) const = default;
};

/// The part of the body that a piece is wrapped about. `legs` is both together, as a skirt is worn.
enum class BodyZone { trunk, legs, neck, head, l_arm, r_arm, l_leg, r_leg };

constexpr auto enum_names(BodyZone /*tag*/) {
    return std::array{"trunk", "legs", "neck", "head", "l_arm", "r_arm", "l_leg", "r_leg"};
}

/// A height on the body, or a station along an arm. `neck` is its base, at the side; `shoulder` is the acromion.
enum class BodyLevel { crown, neck, shoulder, chest, waist, hip, crotch, knee, ankle, elbow, wrist };

constexpr auto enum_names(BodyLevel /*tag*/) {
    return std::array{"crown",  "neck", "shoulder", "chest", "waist", "hip",
                      "crotch", "knee", "ankle",    "elbow", "wrist"};
}

/// Where a piece starts before it is sewn: wrapped about a zone, right side out, with its y axis upwards (on an arm,
/// towards the shoulder).
struct PiecePlace {
    BodyZone zone = BodyZone::trunk;
    BodyLevel level = BodyLevel::waist;
    float around = 0;
    float above = 0;
    Vec2 anchor = Vec2::Zero();
    float turn = 0;
    /// If given, the piece lies flat instead: this takes (x, y, 0) into the body's frame, its right side facing +z.
    std::optional<Transform> by_hand;

    static void fields(auto& self, auto&& field) {
        field(self.zone, {.name = "zone", .help = "The part of the body that it is wrapped about"});
        field(self.level, {.name = "level", .help = "The height at which its anchor lies"});
        field(self.around, {.name = "around",
                            .help = "Where its anchor lies: 0° in front, 90° on the body's left, 180° behind",
                            .quantity = Quantity::angle});
        field(self.above, {.name = "above", .help = "How far above that level", .quantity = Quantity::length});
        field(self.anchor,
              {.name = "anchor", .help = "The point of the piece that is placed", .quantity = Quantity::length});
        field(self.turn, {.name = "turn", .help = "Anticlockwise about its anchor", .quantity = Quantity::angle});
        field(self.by_hand, {.name = "by_hand", .help = "Where it lies flat, in the body's frame, if not wrapped"});
    }
    [[nodiscard]] bool operator==(const PiecePlace& other) const;
};

/// A `fold` piece is half of one that is cut on the fold. A `pair` is cut twice, once turned over.
enum class Mirroring { none, fold, pair };

constexpr auto enum_names(Mirroring /*tag*/) {
    return std::array{"none", "fold", "pair"};
}

struct PatternPiece {
    std::string name;                  ///< no other piece of its size has it
    std::string size;                  ///< empty where the pattern has one size
    std::vector<PatternEdge> outline;  ///< the sewing line: closed, anticlockwise, and nowhere crossing
    std::vector<InnerLine> lines;
    std::vector<Notch> notches;
    float grain = pi / 2;
    Mirroring mirroring = Mirroring::none;
    std::string fold_edge;
    int copies = 1;
    std::vector<Vec2> cut_line;  ///< as a file gave it; empty where the allowances make it
    std::optional<Fabric> fabric;
    std::optional<Vec3> colour;
    std::shared_ptr<const Texture> texture;
    float texture_width = 0.1F;
    bool interfaced = false;
    std::optional<PiecePlace> place;  ///< none for a piece that is printed and not worn
    Vec2 on_table = Vec2::Zero();

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.size, {.name = "size"});
        field(self.outline, {.name = "outline", .required = true});
        field(self.lines, {.name = "lines"});
        field(self.notches, {.name = "notches"});
        field(self.grain, {.name = "grain", .help = "The warp's angle from the x axis", .quantity = Quantity::angle});
        field(self.mirroring, {.name = "mirroring", .help = "Whether it is cut on the fold, or as a pair"});
        field(self.fold_edge, {.name = "fold_edge", .help = "The straight edge that lies on the fold"});
        field(self.copies,
              {.name = "copies", .help = "How often it, or its pair, is cut", .minimum = 1, .maximum = 99});
        field(self.cut_line, {.name = "cut_line", .quantity = Quantity::length});
        field(self.fabric, {.name = "fabric", .help = "Its fabric, if not the pattern's"});
        field(self.colour, {.name = "colour", .help = "sRGB, if not its fabric's", .minimum = 0, .maximum = 1});
        field(self.texture, {.name = "texture", .help = "A print that repeats, upright along the grain"});
        field(self.texture_width, {.name = "texture_width",
                                   .help = "The width of one repeat on the fabric",
                                   .quantity = Quantity::length,
                                   .minimum = 0.001,
                                   .maximum = 10});
        field(self.interfaced, {.name = "interfaced", .help = "Whether it is stiffened"});
        field(self.place, {.name = "place", .help = "Where it starts on the body"});
        field(self.on_table,
              {.name = "on_table", .help = "Where its origin lies in the editor", .quantity = Quantity::length});
    }
    bool operator==(const PatternPiece&) const = default;
};

/// Some or all of one edge, by shares of its length. It runs backwards where `from` is the greater.
struct EdgeSpan {
    std::string piece;
    std::string edge;
    float from = 0;
    float to = 1;
    bool mirrored = false;

    static void fields(auto& self, auto&& field) {
        field(self.piece, {.name = "piece", .required = true});
        field(self.edge, {.name = "edge", .required = true});
        field(self.from, {.name = "from", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
        field(self.to, {.name = "to", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
        field(self.mirrored, {.name = "mirrored", .help = "Whether it is the edge's twin, on the piece's other half"});
    }
    bool operator==(const EdgeSpan&) const = default;
};

/// The sides of a `gather` are meant to differ in length. A `pleat` joins the two edges that it folds away. A `zip`
/// and `buttons` join two edges as a seam does, and can be left open.
enum class SeamKind { plain, dart, gather, pleat, zip, buttons };

constexpr auto enum_names(SeamKind /*tag*/) {
    return std::array{"plain", "dart", "gather", "pleat", "zip", "buttons"};
}

/// Two runs of edges that are sewn together: start to start, end to end, and evenly between.
struct Seam {
    std::string name;  ///< no other seam has it
    std::vector<EdgeSpan> first;
    std::vector<EdgeSpan> second;
    SeamKind kind = SeamKind::plain;
    bool both_sides = false;
    bool open = false;
    int buttons = 6;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.first, {.name = "first", .required = true});
        field(self.second, {.name = "second", .required = true});
        field(self.kind, {.name = "kind"});
        field(self.both_sides, {.name = "both_sides", .help = "Whether the edges' twins are sewn likewise"});
        field(self.open, {.name = "open", .help = "Whether a closure is left undone"});
        field(self.buttons, {.name = "buttons", .help = "How many, if it has buttons", .minimum = 1, .maximum = 50});
    }
    bool operator==(const Seam&) const = default;
};

/// A garment's flat pieces, and what is sewn to what.
struct Pattern {
    std::string name;
    std::vector<PatternPiece> pieces;
    std::vector<Seam> seams;
    Fabric fabric;
    float seam_allowance = 0.01F;
    float hem_allowance = 0.025F;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.pieces, {.name = "pieces"});
        field(self.seams, {.name = "seams"});
        field(self.fabric, {.name = "fabric", .help = "What its pieces are cut from, unless they have their own"});
        field(self.seam_allowance, {.name = "seam_allowance",
                                    .help = "Beyond an edge that is sewn",
                                    .quantity = Quantity::length,
                                    .minimum = 0,
                                    .maximum = 0.3});
        field(self.hem_allowance, {.name = "hem_allowance",
                                   .help = "Beyond an edge that is not",
                                   .quantity = Quantity::length,
                                   .minimum = 0,
                                   .maximum = 0.3});
    }
    bool operator==(const Pattern&) const = default;
};

}  // namespace toile
