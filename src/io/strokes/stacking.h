#pragma once

#include <cstdint>
#include <vector>

#include "toile/sketch/strips.h"

namespace toile {

/// Gives strokes, from the lowest up, as few levels as keep each above those that it covers. Few levels can lie far
/// enough apart for another program's depth buffer.
class Stacking {
public:
    /// `bounds` holds all the strokes.
    explicit Stacking(const Box& bounds);

    /// The level, from 0, of a stroke. Strokes of one `look` may share one, since their order does not show.
    [[nodiscard]] int add(const sketch::Strips& stroke, std::uint64_t look);
    [[nodiscard]] int top() const { return top_; }

private:
    static constexpr int side = 192;

    struct Cell {
        int level = -1;
        std::uint64_t look = 0;
    };

    void for_cells(const sketch::Strips& stroke, const auto& visit);

    Box bounds_;
    int flattest_ = 2;  ///< the axis along which the grid has no cells
    std::vector<Cell> cells_;
    int top_ = 0;
};

}  // namespace toile
