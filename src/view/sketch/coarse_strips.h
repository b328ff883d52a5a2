#pragma once

#include "toile/sketch/strips.h"

namespace toile::gl {

/// Strips of a few triangles that stand in for a line on the plane where it is small on the screen.
class CoarseStrips {
public:
    /// Starts from the strip of an unbroken line.
    void trace(std::span<const sketch::StripVertex> fine, float widest);
    /// Makes the next strip, with far fewer vertices than the last. Returns false if there is none.
    [[nodiscard]] bool coarsen();

    /// Makes a strip straight from a line's points. Returns false if none is within `error` metres of the line.
    [[nodiscard]] bool outline(std::span<const sketch::Point> line, float error);

    [[nodiscard]] const sketch::Strips& strips() const { return strips_; }
    /// Metres by which its edge may be off.
    [[nodiscard]] float error() const { return error_; }

private:
    struct Node {
        Vec2 centre;
        float radius = 0;
        float opacity = 1;
        float u = 0;
        float worth = 0;  ///< the error of leaving it out, with all that are worth less
    };

    void weigh(float least);
    void add_ribbon(bool capped);
    void add_rung(const Node& node, const Vec2& left, const Vec2& ahead = Vec2::Zero());

    std::vector<Node> nodes_;
    std::vector<float> worths_;
    std::vector<std::array<std::size_t, 2>> stretches_;
    sketch::Strips strips_;
    std::size_t last_count_ = 0;  ///< of vertices
    int level_ = 0;
    float error_ = 0;
};

}  // namespace toile::gl
