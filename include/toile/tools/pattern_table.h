#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "toile/garment/geometry.h"

// The table is the plane on which the pattern editor lays a pattern's pieces: metres, with y up.

namespace toile {

using TableBox = Eigen::AlignedBox2f;

/// The part of the table that a picture shows. Pixels count from its top left corner.
struct TableView {
    Vec2 centre = Vec2::Zero();
    float scale = 400;  ///< pixels to the metre
    Vec2 size{600, 600};

    [[nodiscard]] Vec2 pixel_of(const Vec2& point) const;
    [[nodiscard]] Vec2 point_at(const Vec2& pixel) const;
    /// What is at `pixel` stays there.
    void zoom(const Vec2& pixel, float factor);
    void pan(const Vec2& pixels);
    void frame(const TableBox& box);
    /// A round length at which grid lines are far enough apart, and the multiple of it at which they are bold.
    [[nodiscard]] std::pair<float, int> grid(bool inches) const;
};

/// One sample of a mouse or a pen over the table.
struct TablePointer {
    Vec2 at = Vec2::Zero();
    float reach = 0.01F;  ///< how near to a point or an edge counts as on it
    bool shift = false;
    bool loose = false;  ///< the user asks for no snapping
    float grid = 0;      ///< the step to snap to; 0 for none
    /// What the user has typed for the tool's first two readings.
    std::array<std::optional<float>, 2> typed;
};

struct LaidEdge {
    PatternEdge edge;       ///< as it lies on the table
    std::string end_point;  ///< the name of the point at which it ends
    const InnerLine* line;  ///< null in the outline
    EdgePath path;
};

/// It has the name of the edge that starts there, or of the inner line that ends there.
struct LaidPoint {
    std::string name;
    Vec2 at;
    const InnerLine* line;
};

/// A piece as it is drawn, or its mirrored twin.
struct LaidPiece {
    const PatternPiece* piece = nullptr;
    bool twin = false;
    Eigen::Affine2f table_from_piece;
    std::vector<LaidEdge> edges;  ///< the outline's first
    std::vector<LaidPoint> points;
    std::vector<Vec2> outline;
    TableBox bounds;

    /// Null where there is none.
    [[nodiscard]] const LaidEdge* edge(std::string_view name) const;
    [[nodiscard]] const LaidPoint* point(std::string_view name) const;
    [[nodiscard]] Vec2 in_piece(const Vec2& point) const { return table_from_piece.inverse() * point; }
    [[nodiscard]] bool is_fold(const LaidEdge& laid) const;
    /// The unit vector at right angles to an edge, towards the fabric.
    [[nodiscard]] Vec2 inward(const LaidEdge& laid, float share) const;
};

/// A seam, or its twin on the body's other side.
struct LaidSeam {
    std::size_t index = 0;  ///< in the pattern
    std::array<std::vector<EdgeSpan>, 2> sides;
    bool twisted = false;
};

/// A thing of a pattern, by its names.
struct PatternPick {
    enum class Kind { none, piece, edge, point, handle, notch, seam };

    Kind kind = Kind::none;
    std::string piece;
    bool twin = false;
    std::string name;  ///< of the point or the seam; else of the edge
    std::string line;  ///< the inner line that it is part of
    int handle = 0;
    float at = 0;  ///< the share of the edge's length

    bool operator==(const PatternPick&) const = default;
};

/// A pattern of one size as it lies on the table.
class PatternTable {
public:
    explicit PatternTable(std::shared_ptr<const Pattern> pattern = std::make_shared<const Pattern>());

    [[nodiscard]] const Pattern& pattern() const { return *pattern_; }
    /// From the bottom up: twins, then what is drawn.
    [[nodiscard]] const std::vector<LaidPiece>& pieces() const { return pieces_; }
    [[nodiscard]] const std::vector<LaidSeam>& seams() const { return seams_; }
    [[nodiscard]] TableBox bounds() const;

    /// Null where there is none.
    [[nodiscard]] const LaidPiece* find(std::string_view piece, bool twin = false) const;
    [[nodiscard]] const LaidEdge* edge(const PatternPick& pick) const;
    [[nodiscard]] const Seam* seam(std::string_view name) const;
    /// The seam that takes in that place of an edge.
    [[nodiscard]] const Seam* seam_at(const PatternPick& edge) const;

    /// A span in its own direction, moved `inset` towards the fabric. Empty if this size lacks its edge.
    [[nodiscard]] std::vector<Vec2> chain(const EdgeSpan& span, float inset = 0) const;
    [[nodiscard]] float length(std::span<const EdgeSpan> run) const;
    /// By the share of a run's length.
    [[nodiscard]] Vec2 along(std::span<const EdgeSpan> run, float share) const;

    /// Each gives the nearest within reach, and a pick of no kind where there is none. With `lines_of`, lines that are
    /// only drawn count in that piece alone.
    [[nodiscard]] PatternPick pick_point(const TablePointer& pointer,
                                         std::optional<std::string_view> lines_of = {}) const;
    [[nodiscard]] PatternPick pick_notch(const TablePointer& pointer) const;
    /// Of two edges that lie together, it is the one of the piece that the pointer is in.
    [[nodiscard]] PatternPick pick_edge(const TablePointer& pointer,
                                        std::optional<std::string_view> lines_of = {}) const;
    [[nodiscard]] PatternPick pick_piece(const Vec2& point) const;

private:
    std::shared_ptr<const Pattern> pattern_;
    std::vector<LaidPiece> pieces_;
    std::vector<LaidSeam> seams_;
};

struct TableSnap {
    enum class Kind { none, point, edge, guide, grid };

    Vec2 at = Vec2::Zero();
    Kind kind = Kind::none;
    std::vector<Vec2> guides;  ///< the points that it is in line with
};

struct SnapTargets {
    std::optional<Vec2> from;       ///< rays leave it every 45°, and Shift holds to them
    std::optional<Vec2> direction;  ///< of one of those rays, if not the x axis
    std::vector<Vec2> points;       ///< beside the table's
    std::vector<Vec2> levels;       ///< what to be level with, or straight above or below
    std::string moved;              ///< a piece that offers nothing
};

/// The pointer's place, drawn to a point, the grid, an edge, a ray or a level, in that order. With a `from`, what is
/// typed is its distance from there and its angle.
[[nodiscard]] TableSnap snapped(const PatternTable& table, const TablePointer& pointer,
                                const SnapTargets& targets = {});

}  // namespace toile
