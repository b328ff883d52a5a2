#pragma once

#include "toile/garment/step_info.h"

namespace toile {

struct AddPiece {
    static constexpr StepInfo info{"add_piece", "Add piece",
                                   "Adds a piece: a polygon, an outline of lines and curves, or a rectangle. Edges "
                                   "with no name are `edge_1`, `edge_2` and so on."};
    std::string name;
    std::vector<Vec2> points;
    std::vector<PatternEdge> outline;
    std::optional<float> width;
    std::optional<float> height;
    std::optional<Vec2> on_table;
    std::optional<PiecePlace> place;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "Its name"});
        field(self.points, {.name = "points", .help = "Its corners", .quantity = Quantity::length});
        field(self.outline, {.name = "outline", .help = "Or its edges, either way round"});
        field(self.width, {.name = "width",
                           .help = "Or a rectangle's width. Its edges are `bottom`, `right`, `top` and `left`",
                           .quantity = Quantity::length,
                           .minimum = 0.001,
                           .maximum = 100});
        field(self.height, {.name = "height",
                            .help = "The rectangle's height",
                            .quantity = Quantity::length,
                            .minimum = 0.001,
                            .maximum = 100});
        field(self.on_table,
              {.name = "on_table", .help = "Where its origin lies in the editor", .quantity = Quantity::length});
        field(self.place, {.name = "place", .help = "Where it starts on the body; without one it is not worn"});
    }
    void apply(Pattern& pattern) const;
};

struct DeletePiece {
    static constexpr StepInfo info{"delete_piece", "Delete piece", "Deletes a piece and its seams."};
    std::string piece;

    static void fields(auto& self, auto&& field) { field(self.piece, piece_parameter); }
    void apply(Pattern& pattern) const;
};

struct RenamePiece {
    static constexpr StepInfo info{"rename_piece", "Rename piece", "Renames a piece."};
    std::string piece;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.name, {.name = "name", .help = "Its new name", .required = true});
    }
    void apply(Pattern& pattern) const;
};

struct DuplicatePiece {
    static constexpr StepInfo info{"duplicate_piece", "Duplicate piece",
                                   "Copies a piece with its darts and pleats. The copy has no place on the body."};
    std::string piece;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.name, {.name = "name", .help = "The copy's name"});
    }
    void apply(Pattern& pattern) const;
};

struct SetPiece {
    static constexpr StepInfo info{"set_piece", "Change piece", "Sets a piece's properties."};
    std::string piece;
    Value values;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.values,
              {.name = "values",
               .help = "Any of `grain`, `copies`, `fabric` (a name, a file or fields), `colour`, `texture_width`, "
                       "`interfaced`, `place` and `on_table`. Null lets a fabric, colour or place go",
               .required = true});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct SetPieceTexture {
    static constexpr StepInfo info{"set_piece_texture", "Set print",
                                   "Prints a picture on a piece, at true scale and repeating."};
    std::string piece;
    std::string file;
    std::optional<float> width;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.file, {.name = "file", .help = "A PNG or JPEG; empty for no print"});
        field(self.width, {.name = "width",
                           .help = "The width of one repeat on the fabric",
                           .quantity = Quantity::length,
                           .minimum = 0.001,
                           .maximum = 10});
    }
    void apply(Pattern& pattern) const;
};

struct MirrorPiece {
    static constexpr StepInfo info{
        "mirror_piece", "Mirror piece",
        "Makes a piece the half of one that is cut on the fold, or one of a pair, or single again."};
    std::string piece;
    Mirroring mirroring = Mirroring::fold;
    std::string fold_edge;

    static void fields(auto& self, auto&& field) {
        field(self.piece, piece_parameter);
        field(self.mirroring, {.name = "mirroring", .help = "How it is cut"});
        field(self.fold_edge, {.name = "fold_edge", .help = "The edge on the fold; else the longest that can be"});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct UnfoldPiece {
    static constexpr StepInfo info{"unfold_piece", "Unfold piece",
                                   "Opens out a mirrored piece, so that its halves can differ."};
    std::string piece;

    static void fields(auto& self, auto&& field) { field(self.piece, piece_parameter); }
    void apply(Pattern& pattern) const;
};

struct SetPattern {
    static constexpr StepInfo info{"set_pattern", "Change pattern", "Sets a pattern's properties."};
    Value values;

    static void fields(auto& self, auto&& field) {
        field(self.values, {.name = "values",
                            .help = "Any of `name`, `fabric`, `seam_allowance` and `hem_allowance`",
                            .required = true});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct AddSeam {
    static constexpr StepInfo info{"add_seam", "Add seam", "Sews one run of edges to another, start to start."};
    std::vector<EdgeSpan> first;
    std::vector<EdgeSpan> second;
    SeamKind kind = SeamKind::plain;
    std::string name;
    std::optional<bool> both_sides;
    bool as_given = false;

    static void fields(auto& self, auto&& field) {
        field(self.first,
              {.name = "first", .help = "The edges of one side, in order along the seam", .required = true});
        field(self.second, {.name = "second", .help = "Those of the other", .required = true});
        field(self.kind, {.name = "kind", .help = "A `zip` and `buttons` can be left open"});
        field(self.name, {.name = "name", .help = "Its name"});
        field(self.both_sides, {.name = "both_sides",
                                .help = "Whether the edges' twins are sewn too; they are if every piece is mirrored"});
        field(self.as_given,
              {.name = "as_given", .help = "Whether the directions stay as given, even if that twists the seam"});
    }
    void prepare(const Pattern& pattern);
    void apply(Pattern& pattern) const;
};

struct DeleteSeam {
    static constexpr StepInfo info{"delete_seam", "Unpick seam", "Unpicks a seam."};
    std::string seam;

    static void fields(auto& self, auto&& field) { field(self.seam, seam_parameter); }
    void apply(Pattern& pattern) const;
};

struct ReverseSeam {
    static constexpr StepInfo info{"reverse_seam", "Reverse seam", "Turns a seam's second side end for end."};
    std::string seam;

    static void fields(auto& self, auto&& field) { field(self.seam, seam_parameter); }
    void apply(Pattern& pattern) const;
};

struct SetSeam {
    static constexpr StepInfo info{"set_seam", "Change seam",
                                   "Sets a seam's properties, such as whether it is a closure, and open."};
    std::string seam;
    Value values;

    static void fields(auto& self, auto&& field) {
        field(self.seam, seam_parameter);
        field(
            self.values,
            {.name = "values", .help = "Any of `name`, `kind`, `both_sides`, `open` and `buttons`", .required = true});
    }
    void apply(Pattern& pattern) const;
};

}  // namespace toile
