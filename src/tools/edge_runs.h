#pragma once

#include "toile/tools/pattern_table.h"

namespace toile {

/// One side of a seam, as the user gives it.
struct EdgeRun {
    std::vector<EdgeSpan> spans;
    bool directed = false;  ///< whether it was dragged, and so has a direction of the user's
    bool on_twin = false;   ///< whether the user chose a mirrored half, and so knows which side is which

    [[nodiscard]] EdgeRun backwards() const;
};

/// `run` and `more` as one, in the order in which they meet at a corner or across a seam. Where it is the twin of
/// `more` that meets the run, that is taken. A span that the run has already is taken out instead.
[[nodiscard]] EdgeRun joined(const PatternTable& table, EdgeRun run, const EdgeRun& more);

/// The seam that is meant by two runs. It is twisted only if both were dragged so.
[[nodiscard]] Seam seam_between(const PatternTable& table, const EdgeRun& first, EdgeRun second);

/// Follows the pointer along an outline or round a hole, past corners.
class RunTracer {
public:
    RunTracer(const PatternTable& table, const PatternPick& edge, const TablePointer& start);

    /// Its end snaps to corners, notches and seams' ends, and to the length `wanted`. A typed length overrides all.
    [[nodiscard]] EdgeRun follow(const TablePointer& pointer, std::optional<float> wanted);

private:
    [[nodiscard]] float nearest(const Vec2& point) const;
    [[nodiscard]] float to_marks(float distance, const TablePointer& pointer) const;

    const LaidPiece& piece_;
    std::vector<const LaidEdge*> loop_;
    std::vector<float> starts_;  ///< the distance round the loop to each edge, and to its end
    std::vector<float> marks_;
    float start_ = 0;
    float end_ = 0;
};

}  // namespace toile
