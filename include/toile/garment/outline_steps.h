#pragma once

#include "toile/garment/step_info.h"

namespace toile {

enum class MovedEnd { end, start, both };

constexpr auto enum_names(MovedEnd /*tag*/) {
    return std::array{"end", "start", "both"};
}

struct MovePoints {
    static constexpr StepInfo info{
        "move_points", "Move points",
        "Moves points, edges and inner lines of a piece. A curve's handles go with its ends."};
    std::string piece;
    std::vector<std::string> points;
    std::vector<std::string> edges;
    std::vector<std::string> lines;
    Vec2 by = Vec2::Zero();

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.points,
              {.name = "points",
               .help = "Each is named by the edge that starts there, or by the inner line that ends there"});
        field(self.edges, {.name = "edges", .help = "Edges, with both their ends"});
        field(self.lines, {.name = "lines", .help = "Whole inner lines"});
        field(self.by, {.name = "by", .help = "How far, in x and y", .quantity = Quantity::length, .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct MoveHandle {
    static constexpr StepInfo info{
        "move_handle", "Move handle",
        "Moves a curve's handle, the point that an arc passes, or a polyline's inner point."};
    std::string piece;
    std::string edge;
    int handle = 0;
    Vec2 by = Vec2::Zero();

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.handle, {.name = "handle", .help = "Which, from 0", .minimum = 0});
        field(self.by, {.name = "by", .help = "How far, in x and y", .quantity = Quantity::length, .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct SetEdgeLength {
    static constexpr StepInfo info{"set_edge_length", "Set length",
                                   "Makes an edge longer or shorter. In other sizes it changes by as much."};
    std::string piece;
    std::string edge;
    std::optional<float> length;
    float by = 0;
    MovedEnd moves = MovedEnd::end;
    bool fixed = false;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.length, {.name = "length",
                            .help = "Its new length",
                            .quantity = Quantity::length,
                            .minimum = 0.0001,
                            .maximum = 100});
        field(self.by, {.name = "by", .help = "Or how much longer it becomes", .quantity = Quantity::length});
        field(self.moves, {.name = "moves", .help = "The end that moves"});
        field(self.fixed, {.name = "fixed", .help = "Whether it has that `length` in every size"});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct SplitEdge {
    static constexpr StepInfo info{"split_edge", "Add point",
                                   "Splits an edge in two. Its shape, seams and notches stay."};
    std::string piece;
    std::string edge;
    float at = 0.5F;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "The share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
    }
    void apply(Pattern& pattern) const;
};

struct RemovePoint {
    static constexpr StepInfo info{"remove_point", "Remove point", "Joins the two edges at a point into one."};
    std::string piece;
    std::string point;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.point, {.name = "point",
                           .help = "The edge that starts there, or the inner line that ends there",
                           .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct ShapeEdge {
    static constexpr StepInfo info{"shape_edge", "Shape edge",
                                   "Makes an edge a line, a Bézier curve, an arc or a polyline."};
    std::string piece;
    std::string edge;
    EdgeShape shape = EdgeShape::curve;
    std::vector<Vec2> controls;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.shape, {.name = "shape", .help = "What it becomes"});
        field(self.controls, {.name = "controls",
                              .help = "A curve's two handles, a point on an arc, or a polyline's inner points; else it "
                                      "keeps as near to its shape as it can",
                              .quantity = Quantity::length});
    }
    void move_points(const PointsMover& move);
    void apply(Pattern& pattern) const;
};

struct SetEdge {
    static constexpr StepInfo info{"set_edge", "Change edge", "Sets an edge's properties."};
    std::string piece;
    std::string edge;
    Value values;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.values,
              {.name = "values", .help = "Any of `name`, `allowance`, `elastic` and `held`", .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct AddLine {
    static constexpr StepInfo info{"add_line", "Add line",
                                   "Draws an internal line, a fold line, a hole or a drill mark in a piece."};
    std::string piece;
    LineKind kind = LineKind::internal;
    std::vector<Vec2> points;
    std::vector<PatternEdge> edges;
    std::optional<Vec2> end;
    std::optional<float> radius;
    bool closed = false;
    float angle = 0;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.kind, {.name = "kind", .help = "What it is"});
        field(self.points, {.name = "points", .help = "Its corners", .quantity = Quantity::length});
        field(self.edges, {.name = "edges", .help = "Or its edges"});
        field(
            self.end,
            {.name = "end", .help = "Where the last of those edges ends, if it is open", .quantity = Quantity::length});
        field(self.radius, {.name = "radius",
                            .help = "Or the radius of a circle about its one point",
                            .quantity = Quantity::length,
                            .minimum = 0.0005,
                            .maximum = 10});
        field(self.closed, {.name = "closed", .help = "Whether its last point joins its first; a hole always does"});
        field(self.angle, {.name = "angle",
                           .help = "How far a fold is pressed from flat: above 0 for a ridge on the right side",
                           .quantity = Quantity::angle,
                           .minimum = -3.1416,
                           .maximum = 3.1416});
        field(self.name, {.name = "name", .help = "Its name"});
    }
    void move_points(const PointsMover& move);
    void apply(Pattern& pattern) const;
};

struct SetLine {
    static constexpr StepInfo info{"set_line", "Change line", "Sets an inner line's properties."};
    std::string piece;
    std::string line;
    Value values;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.line, line_parameter);
        field(self.values, {.name = "values", .help = "Any of `name`, `kind` and `angle`", .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct DeleteLine {
    static constexpr StepInfo info{"delete_line", "Delete line", "Deletes an inner line, a hole or a fisheye dart."};
    std::string piece;
    std::string line;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.line, line_parameter);
    }
    void apply(Pattern& pattern) const;
};

struct AddNotch {
    static constexpr StepInfo info{"add_notch", "Add notch", "Marks an edge with a notch."};
    std::string piece;
    std::string edge;
    float at = 0.5F;
    int count = 1;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "The share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
        field(self.count, {.name = "count", .help = "The cuts side by side", .minimum = 1, .maximum = 3});
    }
    void apply(Pattern& pattern) const;
};

struct DeleteNotch {
    static constexpr StepInfo info{"delete_notch", "Delete notch",
                                   "Deletes the notch that is nearest to a point of an edge."};
    std::string piece;
    std::string edge;
    float at = 0.5F;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.edge, edge_parameter);
        field(self.at, {.name = "at",
                        .help = "The share of the edge's length",
                        .quantity = Quantity::fraction,
                        .minimum = 0,
                        .maximum = 1});
    }
    void apply(Pattern& pattern) const;
};

}  // namespace toile
