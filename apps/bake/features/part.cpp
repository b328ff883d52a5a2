#include "part.h"

namespace toile::bake {

Index Part::add_vertex(const Blend& tie, const Carrier& carrier, const Vec2& uv) {
    ties.add(tie);
    carriers.push_back(carrier);
    uvs.push_back(uv);
    return static_cast<Index>(uvs.size() - 1);
}

void Part::add_face(std::initializer_list<Index> vertices) {
    std::vector<Vec2> corners;
    for (const Index vertex : vertices) {
        corners.push_back(uvs[vertex]);
    }
    topology.add_face({vertices.begin(), vertices.size()}, material.texture ? corners : std::vector<Vec2>());
}

void Part::add_sheet(Index first, Index rows, Index columns, bool closed) {
    for (Index row = first; row < first + (rows - 1) * columns; row += columns) {
        for (Index c = 0; c < (closed ? columns : columns - 1); ++c) {
            const Index next = (c + 1) % columns;
            add_face({row + c, row + next, row + columns + next, row + columns + c});
        }
    }
}

void Part::add_cap(Index first, Index count, Index centre) {
    for (Index c = 0; c < count; c += 2) {
        add_face({centre, first + c, first + c + 1, first + (c + 2) % count});
    }
}

}  // namespace toile::bake
