#pragma once

#include "toile/garment/step_info.h"

namespace toile {

enum class PleatStyle { knife, box, inverted };

constexpr auto enum_names(PleatStyle /*tag*/) {
    return std::array{"knife", "box", "inverted"};
}

struct AddDart {
    static constexpr StepInfo info{
        "add_dart", "Add dart",
        "Cuts a wedge out of a piece's edge and sews its two legs together. The edge becomes shorter by its width."};
    std::string piece;
    std::string edge;
    float at = 0.5F;
    float width = 0.02F;
    std::optional<Vec2> tip;
    float length = 0.1F;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "Its middle, as a share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
        field(self.width, {.name = "width",
                           .help = "What it takes in",
                           .quantity = Quantity::length,
                           .minimum = 0.001,
                           .maximum = 1});
        field(self.tip, {.name = "tip", .help = "Where it ends", .quantity = Quantity::length});
        field(self.length, {.name = "length",
                            .help = "Or how far it runs, square to the edge",
                            .quantity = Quantity::length,
                            .minimum = 0.005,
                            .maximum = 2});
        field(self.name, {.name = "name", .help = "Its seam's name"});
    }
    void move_points(const PointsMover& move);
    void apply(Pattern& pattern) const;
};

struct AddFisheyeDart {
    static constexpr StepInfo info{"add_fisheye_dart", "Add fisheye dart",
                                   "Cuts a hole with two pointed ends in a piece, and sews it shut."};
    std::string piece;
    Vec2 from = Vec2::Zero();
    Vec2 to = Vec2::Zero();
    float width = 0.02F;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.from, {.name = "from", .help = "One tip", .quantity = Quantity::length, .required = true});
        field(self.to, {.name = "to", .help = "The other", .quantity = Quantity::length, .required = true});
        field(self.width, {.name = "width",
                           .help = "What it takes in at its middle",
                           .quantity = Quantity::length,
                           .minimum = 0.001,
                           .maximum = 1});
        field(self.name, {.name = "name", .help = "Its seam's name"});
    }
    void move_points(const PointsMover& move);
    void apply(Pattern& pattern) const;
};

struct MoveDart {
    static constexpr StepInfo info{
        "move_dart", "Move dart",
        "Closes a dart and opens it again from its tip to another point of the outline. The sewn shape stays."};
    std::string dart;
    std::string edge;
    float at = 0.5F;

    static void fields(auto& self, auto&& field) {
        field(self.dart, {.name = "dart", .help = "Its seam's name", .required = true});
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "The share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
    }
    void apply(Pattern& pattern) const;
};

struct AddPleat {
    static constexpr StepInfo info{
        "add_pleat", "Add pleat",
        "Lets in fabric across a piece, square to an edge, and folds it away there. The edge keeps its sewn length."};
    std::string piece;
    std::string edge;
    float at = 0.5F;
    float depth = 0.03F;
    PleatStyle style = PleatStyle::knife;
    int count = 1;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "Where one pleat lies, as a share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
        field(self.depth, {.name = "depth",
                           .help = "Of each fold, which takes twice as much fabric",
                           .quantity = Quantity::length,
                           .minimum = 0.003,
                           .maximum = 0.5});
        field(self.style, {.name = "style", .help = "A box or inverted pleat is two folds"});
        field(self.count,
              {.name = "count", .help = "Several are spread evenly along the edge", .minimum = 1, .maximum = 50});
    }
    void apply(Pattern& pattern) const;
};

struct AddWaistband {
    static constexpr StepInfo info{
        "add_waistband", "Add band",
        "Sews a straight band, such as a waistband or a cuff, to edges that meet end to end, and to their twins."};
    std::vector<EdgeSpan> edges;
    float height = 0.04F;
    std::optional<float> length;
    float ease = 0;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.edges, {.name = "edges", .help = "In any order", .required = true});
        field(self.height, {.name = "height",
                            .help = "Of the finished band",
                            .quantity = Quantity::length,
                            .minimum = 0.005,
                            .maximum = 1});
        field(self.length, {.name = "length",
                            .help = "Its length, if not the edges'; a shorter band gathers them",
                            .quantity = Quantity::length,
                            .minimum = 0.01,
                            .maximum = 20});
        field(self.ease,
              {.name = "ease", .help = "Or how much longer it is than they are", .quantity = Quantity::length});
        field(self.name, {.name = "name", .help = "Its name"});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct SlashAndSpread {
    static constexpr StepInfo info{"slash_and_spread", "Slash and spread",
                                   "Cuts a piece across, parts the two sides and fills the gap."};
    std::string piece;
    std::string edge;
    float at = 0.5F;
    std::string to_edge;
    float to_at = 0.5F;
    float spread = 0.05F;
    float to_spread = 0;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "Where the cut starts, as a share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
        field(self.to_edge, {.name = "to_edge", .help = "The edge where it ends", .required = true});
        field(self.to_at, {.name = "to_at",
                           .help = "Where along that edge",
                           .quantity = Quantity::fraction,
                           .minimum = 0,
                           .maximum = 1});
        field(self.spread, {.name = "spread",
                            .help = "The gap at its start",
                            .quantity = Quantity::length,
                            .minimum = 0,
                            .maximum = 5});
        field(self.to_spread,
              {.name = "to_spread",
               .help = "The gap at its end: 0 pivots there, and the same as `spread` keeps the sides parallel",
               .quantity = Quantity::length,
               .minimum = 0,
               .maximum = 5});
    }
    void apply(Pattern& pattern) const;
};

}  // namespace toile
