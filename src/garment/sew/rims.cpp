#include "sew/rims.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile::sewing {
namespace {

/// Points of an edge that are nearer than this are one.
constexpr float same_point = 0.0015F;

/// The share of the vertex that now stands for this place.
float mark(Rim& rim, float share) {
    const float near = rim.shares[rim.nearest(share)];
    if (std::abs(near - share) * rim.path.length() < same_point) {
        return near;
    }
    rim.shares.insert(std::ranges::upper_bound(rim.shares, share), share);
    return share;
}

/// One side of a seam, by the share of its whole length.
class Run {
public:
    Run(const Pattern& pattern, std::vector<Rim>& rims, std::span<const EdgeSpan> spans) {
        for (const EdgeSpan& span : spans) {
            const Index piece = piece_index(pattern, span.piece);
            const auto rim = std::ranges::find_if(
                rims, [&](const Rim& other) { return other.piece == piece && other.edge->name == span.edge; });
            if (rim == rims.end()) {
                throw Error(fmt::format("edge '{}' of '{}' cannot be sewn: it is not on an outline or a hole",
                                        span.edge, span.piece));
            }
            rim->sewn = true;
            const float from = mark(*rim, span.from);
            const float to = mark(*rim, span.to);
            const float own = std::abs(to - from) * rim->path.length();
            if (own > 0) {
                parts_.push_back({static_cast<Index>(rim - rims.begin()), from, to, length, length + own});
                length += own;
            }
        }
        for (Part& part : parts_) {
            part.start /= length;
            part.end /= length;
            for (const float share : rims[part.rim].shares) {
                if (const float along = (share - part.from) / (part.to - part.from); along > 0 && along <= 1) {
                    marks.push_back(std::lerp(part.start, part.end, along));
                }
            }
        }
        std::ranges::sort(marks);
    }

    /// On the span that holds `within`: a run can leap, as across a dart.
    [[nodiscard]] RimPoint at(float share, float within) const {
        const Part& part = *std::ranges::lower_bound(parts_.begin(), parts_.end() - 1, within, {}, &Part::end);
        const float along = std::clamp((share - part.start) / (part.end - part.start), 0.0F, 1.0F);
        return {part.rim, std::lerp(part.from, part.to, along)};
    }

    float length = 0;
    std::vector<float> marks;  ///< where it has vertices already, after its start

private:
    struct Part {
        Index rim;
        float from;
        float to;
        float start;
        float end;
    };
    std::vector<Part> parts_;
};

/// Every mark of either side, with its place on the other. Marks that all but meet are paired, which eases the seam by
/// a little and spares the mesh a sliver.
std::vector<Vec2> paired_marks(const Run& first, const Run& second, float spacing) {
    const float tolerance = 0.3F * spacing / std::min(first.length, second.length);
    std::vector<Vec2> pairs{Vec2::Zero()};
    auto a = first.marks.begin();
    auto b = second.marks.begin();
    while (a + 1 != first.marks.end() || b + 1 != second.marks.end()) {
        const bool more_a = a + 1 != first.marks.end();
        const bool more_b = b + 1 != second.marks.end();
        const float apart = std::abs(*a - *b);
        if (more_a && more_b && apart < tolerance && apart <= std::abs(a[1] - *b) && apart <= std::abs(*a - b[1])) {
            pairs.emplace_back(*a++, *b++);
            continue;
        }
        const Vec2 last = pairs.back();
        const bool of_first = !more_b || (more_a && *a < *b);
        const int own = of_first ? 0 : 1;
        const float share = of_first ? *a++ : *b++;
        const float rival = of_first ? *b : *a;
        const float beside = last[1 - own] + (share - last[own]) * (1 - last[1 - own]) / (1 - last[own]);
        Vec2& pair = pairs.emplace_back();
        pair[own] = share;
        pair[1 - own] = std::min(beside, std::lerp(last[1 - own], rival, 0.98F));
    }
    pairs.emplace_back(1, 1);
    return pairs;
}

int parts_of(float length, float spacing) {
    return std::max(1, static_cast<int>(std::lround(length / spacing + 0.1F)));
}

void add_seam(const Pattern& pattern, Index number, float spacing, Rims& all) {
    const Seam& seam = pattern.seams[number];
    const Run first(pattern, all.rims, seam.first);
    const Run second(pattern, all.rims, seam.second);
    if (first.length == 0 || second.length == 0) {
        return;
    }
    std::vector<RimStitch> stitches;
    const std::vector<Vec2> pairs = paired_marks(first, second, spacing);
    for (std::size_t i = 1; i < pairs.size(); ++i) {
        const Vec2 stride = pairs[i] - pairs[i - 1];
        const Vec2 middle = pairs[i] - stride / 2;
        const int parts = parts_of(std::sqrt(stride[0] * first.length * stride[1] * second.length), spacing);
        for (int part = 0; part <= parts; ++part) {
            const Vec2 shares = pairs[i - 1] + stride * (static_cast<float>(part) / static_cast<float>(parts));
            RimStitch stitch{first.at(shares[0], middle[0]), second.at(shares[1], middle[1]), number};
            stitch.from.share = mark(all.rims[stitch.from.rim], stitch.from.share);
            stitch.to.share = mark(all.rims[stitch.to.rim], stitch.to.share);
            stitches.push_back(stitch);
        }
    }
    if (seam.kind == SeamKind::pleat) {
        // Only its mouth is shut: the two layers of the tuck must stay two.
        const auto apart = [&](const RimStitch& stitch) {
            return (all.rims[stitch.from.rim].path.at(stitch.from.share) -
                    all.rims[stitch.to.rim].path.at(stitch.to.share))
                .norm();
        };
        stitches = {std::ranges::max(stitches, {}, apart)};
    }
    all.stitches.insert(all.stitches.end(), stitches.begin(), stitches.end());
}

void add_rims(const PatternPiece& piece, Index number, std::vector<Rim>& rims) {
    const auto first = static_cast<std::ptrdiff_t>(rims.size());
    const auto add_loop = [&](const std::vector<PatternEdge>& edges, Index loop) {
        std::vector<EdgePath> paths = edge_paths(edges);
        for (std::size_t e = 0; e < edges.size(); ++e) {
            rims.push_back({number, loop, &edges[e], std::move(paths[e]), {0, 1}});
        }
    };
    add_loop(piece.outline, 0);
    for (Index l = 0; l < piece.lines.size(); ++l) {
        if (piece.lines[l].kind == LineKind::hole) {
            add_loop(piece.lines[l].edges, l + 1);
        }
    }
    for (const InnerLine& line : piece.lines) {
        if (line.kind != LineKind::fold || line.edges.empty() || !line.end) {
            continue;
        }
        for (const Vec2& end : {line.edges.front().start, *line.end}) {
            for (auto rim = rims.begin() + first; rim != rims.end(); ++rim) {
                if (const float share = rim->path.nearest_share(end); (rim->path.at(share) - end).norm() < same_point) {
                    mark(*rim, share);
                }
            }
        }
    }
}

void fill_gaps(Rim& rim, float spacing) {
    // A curve has a vertex for each 35° or so that it turns by.
    const std::vector<Vec2>& points = rim.path.points();
    float turn = 1e-3F;
    for (std::size_t i = 2; i < points.size(); ++i) {
        turn += ((points[i] - points[i - 1]).normalized() - (points[i - 1] - points[i - 2]).normalized()).norm();
    }
    const float fitting = std::clamp(0.6F * rim.path.length() / turn, spacing / 3, spacing);
    const std::vector<float> marks = rim.shares;
    for (std::size_t i = 1; i < marks.size(); ++i) {
        const float length = (marks[i] - marks[i - 1]) * rim.path.length();
        const int parts = rim.sewn && marks.size() > 2 && length < 2.2F * spacing
                              ? 1
                              : parts_of(length, rim.sewn ? spacing : fitting);
        for (int part = 1; part < parts; ++part) {
            mark(rim, std::lerp(marks[i - 1], marks[i], static_cast<float>(part) / static_cast<float>(parts)));
        }
    }
}

}  // namespace

Index Rim::nearest(float share) const {
    const auto after = std::ranges::lower_bound(shares.begin() + 1, shares.end() - 1, share);
    return static_cast<Index>(after - shares.begin() - (share - after[-1] < *after - share ? 1 : 0));
}

Rims divide_rims(const Pattern& pattern, float spacing) {
    Rims all;
    for (Index p = 0; p < pattern.pieces.size(); ++p) {
        add_rims(pattern.pieces[p], p, all.rims);
    }
    // Each seam must know where the others end on its edges.
    for (const Seam& seam : pattern.seams) {
        std::ignore = Run(pattern, all.rims, seam.first);
        std::ignore = Run(pattern, all.rims, seam.second);
    }
    for (Index s = 0; s < pattern.seams.size(); ++s) {
        if (!pattern.seams[s].open) {
            add_seam(pattern, s, spacing, all);
        }
    }
    for (Rim& rim : all.rims) {
        fill_gaps(rim, spacing);
    }
    return all;
}

}  // namespace toile::sewing
