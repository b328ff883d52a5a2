#include "sew/panel.h"

#include <fmt/format.h>

#include <set>

#include "toile/core/error.h"
#include "toile/mesh/triangulation.h"

namespace toile::sewing {
namespace {

class Mesher {
public:
    Mesher(std::span<const Rim> rims, float spacing) : spacing_(spacing) {
        for (std::size_t first = 0; first < rims.size();) {
            std::size_t end = first;
            while (end < rims.size() && rims[end].loop == rims[first].loop) {
                ++end;
            }
            add_loop(rims.subspan(first, end - first));
            first = end;
        }
        rim_count_ = size();
    }

    void add_fold(const InnerLine& line) {
        std::vector<Vec2> stations;
        for (const EdgePath& path : edge_paths(line.edges, line.end)) {
            const int parts = std::max(2, static_cast<int>(std::lround(path.length() / spacing_)));
            for (int part = stations.empty() ? 0 : 1; part <= parts; ++part) {
                stations.push_back(path.at(static_cast<float>(part) / static_cast<float>(parts)));
            }
        }
        std::optional<Index> last;
        for (const Vec2& station : stations) {
            const bool is_end = &station == &stations.front() || &station == &stations.back();
            const Index near = nearest_point(station);
            std::optional<Index> vertex;
            if (is_end && (panel_.points[near] - station).norm() < 0.4F * spacing_) {
                vertex = near;
            } else if (inside(station) && clear_of_sides(station, std::min(0.25F * spacing_, 0.004F))) {
                vertex = size();
                panel_.points.push_back(station);
            }
            if (vertex && last && *vertex != *last && inside((panel_.points[*last] + panel_.points[*vertex]) / 2)) {
                panel_.creases.push_back({*last, *vertex, line.angle});
                sides_.push_back({*last, *vertex});
            }
            last = vertex ? vertex : last;
        }
    }

    Panel finish() {
        const Index fixed = size();
        add_lattice();
        triangulate();
        split_bridges();
        for (int round = 0; round < 2; ++round) {
            triangulate();
            relax(fixed);
        }
        triangulate();
        if (split_bridges()) {
            triangulate();
        }
        return panel_;
    }

private:
    [[nodiscard]] Index size() const { return static_cast<Index>(panel_.points.size()); }

    /// Points that all but coincide, as the ends of a tiny edge do, share a vertex.
    void add_loop(std::span<const Rim> rims) {
        const float least = std::min(0.2F * spacing_, 0.0035F);
        const Index first = size();
        Index last = first;
        panel_.points.push_back(rims.front().path.at(0));
        for (const Rim& rim : rims) {
            std::vector<Index>& vertices = panel_.rim_vertices.emplace_back(1, last);
            for (std::size_t i = 1; i < rim.shares.size(); ++i) {
                const Vec2 point = rim.path.at(rim.shares[i]);
                const Index before = last;
                const bool closing = &rims.back() - &rim < 2 && i + 2 >= rim.shares.size();
                if (closing && (point - panel_.points[first]).norm() < least) {
                    last = first;
                } else if ((point - panel_.points[last]).norm() >= least) {
                    last = size();
                    panel_.points.push_back(point);
                }
                vertices.push_back(last);
                if (last != before) {
                    sides_.push_back({before, last});
                }
            }
        }
        loops_.emplace_back(panel_.points.begin() + first, panel_.points.end());
    }

    [[nodiscard]] bool inside(const Vec2& point) const {
        return std::ranges::count_if(loops_, [&](const auto& loop) { return encloses(loop, point); }) % 2 == 1;
    }

    [[nodiscard]] Index nearest_point(const Vec2& point) const {
        const auto distance = [&](const Vec2& other) { return (other - point).squaredNorm(); };
        return static_cast<Index>(std::ranges::min_element(panel_.points, {}, distance) - panel_.points.begin());
    }

    [[nodiscard]] bool clear_of_sides(const Vec2& point, float room) const {
        return std::ranges::all_of(sides_, [&](const Side& side) {
            const Vec2 along = panel_.points[side[1]] - panel_.points[side[0]];
            const Vec2 arm = point - panel_.points[side[0]];
            return (arm - std::clamp(arm.dot(along) / along.squaredNorm(), 0.0F, 1.0F) * along).squaredNorm() >
                   room * room;
        });
    }

    /// Its columns run along y, the way that most folds hang. It is its own mirror image in the piece's middle.
    void add_lattice() {
        Eigen::AlignedBox2f box;
        for (const Vec2& point : loops_.front()) {
            box.extend(point);
        }
        const Vec2 cell(spacing_ * std::sqrt(0.75F), spacing_);
        const Eigen::Vector2i reach = (box.sizes().cwiseQuotient(cell) / 2).array().ceil().cast<int>();
        for (int column = -reach.x(); column <= reach.x(); ++column) {
            for (int row = -reach.y(); row <= reach.y(); ++row) {
                const Vec2 point = box.center() + cell.cwiseProduct(Vec2(column, row + (column % 2 == 0 ? 0 : 0.5)));
                if (inside(point) && clear_of_sides(point, 0.55F * spacing_)) {
                    panel_.points.push_back(point);
                }
            }
        }
    }

    void triangulate() {
        panel_.triangles = delaunay_triangles(panel_.points, sides_);
        std::erase_if(panel_.triangles, [&](const Triangle& triangle) {
            if (std::ranges::max(triangle) >= rim_count_) {
                return false;
            }
            const std::array corners{panel_.points[triangle[0]], panel_.points[triangle[1]],
                                     panel_.points[triangle[2]]};
            return signed_area(corners) < 1e-8 || !inside((corners[0] + corners[1] + corners[2]) / 3);
        });
    }

    /// An edge from rim to rim would, once both are sewn, be shared with the piece beyond.
    bool split_bridges() {
        std::set<Side> kept;
        for (const auto& [from, to] : sides_) {
            kept.insert({std::min(from, to), std::max(from, to)});
        }
        const Index count = size();
        for (const Triangle& triangle : panel_.triangles) {
            for (int i = 0; i < 3; ++i) {
                const Side side{triangle[i], triangle[(i + 1) % 3]};
                const Vec2 middle = (panel_.points[side[0]] + panel_.points[side[1]]) / 2;
                const auto beside = [&](const Vec2& other) { return (other - middle).norm() < 0.4F * spacing_; };
                if (side[0] < side[1] && side[1] < rim_count_ && !kept.contains(side) && inside(middle) &&
                    clear_of_sides(middle, 0.001F) &&
                    std::none_of(panel_.points.begin() + count, panel_.points.end(), beside)) {
                    panel_.points.push_back(middle);
                }
            }
        }
        return size() > count;
    }

    /// Moves each free point to the middle of the triangles about it.
    void relax(Index fixed) {
        std::vector<Vec2> sums(size(), Vec2::Zero());
        std::vector<float> areas(size());
        for (const Triangle& triangle : panel_.triangles) {
            const std::array corners{panel_.points[triangle[0]], panel_.points[triangle[1]],
                                     panel_.points[triangle[2]]};
            const auto area = static_cast<float>(signed_area(corners));
            for (const Index v : triangle) {
                sums[v] += area * (corners[0] + corners[1] + corners[2]) / 3;
                areas[v] += area;
            }
        }
        for (Index v = fixed; v < size(); ++v) {
            const Vec2 middle = sums[v] / areas[v];
            const bool moves = areas[v] > 0 && (middle - panel_.points[v]).norm() > 1e-3F * spacing_;
            if (moves && inside(middle) && !clear_of_sides(panel_.points[v], 3 * spacing_) &&
                clear_of_sides(panel_.points[v], 1e-5F)) {
                panel_.points[v] = middle;
            }
        }
    }

    float spacing_;
    Panel panel_;
    std::vector<std::vector<Vec2>> loops_;
    std::vector<Side> sides_;
    Index rim_count_ = 0;
};

}  // namespace

Panel mesh_piece(const PatternPiece& piece, std::span<const Rim> rims, float spacing) {
    Mesher mesher(rims, spacing);
    for (const InnerLine& line : piece.lines) {
        if (line.kind == LineKind::fold && !line.edges.empty()) {
            mesher.add_fold(line);
        }
    }
    Panel panel = mesher.finish();
    std::vector<bool> used(panel.points.size());
    for (const Triangle& triangle : panel.triangles) {
        used[triangle[0]] = used[triangle[1]] = used[triangle[2]] = true;
    }
    if (const auto lone = std::find(used.begin(), used.end(), false); lone != used.end()) {
        const Vec2 point = panel.points[lone - used.begin()];
        const auto distance = [&](const Rim& rim) {
            return (rim.path.at(rim.path.nearest_share(point)) - point).norm();
        };
        throw Error(fmt::format("'{}' is too narrow at edge '{}' for a mesh of {:.0f} mm", piece.name,
                                std::ranges::min_element(rims, {}, distance)->edge->name, 1000 * spacing));
    }
    return panel;
}

}  // namespace toile::sewing
