#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toile/garment/geometry.h"

/// What DXF and SVG files have in common: lines that are only drawn, and from which pieces are made.
namespace toile::traced {

/// Ends that are nearer than this, in metres, meet.
constexpr float join_distance = 0.0005F;
/// Points that are nearer than this are one.
constexpr float shortest_step = 3e-5F;

/// A line of a drawing. With no edges, it is the point `end`.
struct Trace {
    std::vector<PatternEdge> edges;
    Vec2 end = Vec2::Zero();

    [[nodiscard]] const Vec2& start() const { return edges.empty() ? end : edges[0].start; }
    [[nodiscard]] bool is_closed() const { return !edges.empty() && end == start(); }
    [[nodiscard]] std::vector<Vec2> points() const;
    [[nodiscard]] double area() const;
    /// Of its corners and control points.
    [[nodiscard]] Eigen::AlignedBox2f bounds() const;

    void go_to(const Vec2& point, EdgeShape shape = EdgeShape::line, std::vector<Vec2> controls = {});
    /// Along the image under `ellipse` of the unit circle, from one angle through another.
    void go_round(const Eigen::Affine2d& ellipse, double from, double sweep);
    void close();
    void reverse();
    /// An arc stays true only if the transform keeps shapes.
    void transform(const Eigen::Affine2d& by);
};

/// Joins traces whose ends are within `distance`, and closes those that come back to their start.
[[nodiscard]] std::vector<Trace> chained(std::vector<Trace> traces, float distance = join_distance);

/// A line that points are measured against.
class Contour {
public:
    explicit Contour(const Trace& trace);

    [[nodiscard]] float distance_to(const Vec2& point) const;
    /// Whether the point is inside, or within `slack` of the line. An open line counts as closed.
    [[nodiscard]] bool holds(const Vec2& point, float slack = join_distance) const;
    [[nodiscard]] bool holds(const Trace& trace) const;

private:
    std::vector<Vec2> points_;
    Eigen::AlignedBox2f bounds_;
};

/// A `turn` is a point where an edge ends. What is `unknown` is told by where it lies.
enum class Role { unknown, cut, sew, hole, hole_sew, internal, fold, mirror, grain, notch, drill, turn };

struct Marking {
    Role role = Role::unknown;
    Trace trace;
    std::string name;       ///< what its author called it, or the group that it is in
    std::size_t shape = 0;  ///< the same for the loops of one SVG path
};

struct Caption {
    std::string text;
    Vec2 at;
    double height = 0;
};

struct TracedPiece {
    std::string name;
    std::string size;
    std::string material;
    int copies = 1;
    bool pair = false;
    bool counted = false;  ///< whether the file has said how many are cut
    bool interfaced = false;
    std::vector<Marking> markings;
    int line = 0;  ///< of the file

    [[nodiscard]] std::vector<Trace> all(Role role) const;
};

}  // namespace toile::traced
