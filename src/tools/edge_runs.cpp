#include "edge_runs.h"

#include <cmath>

namespace toile {
namespace {

/// Whether it runs anticlockwise about the fabric, seen from the right side.
bool winds_left(const PatternTable& table, const EdgeSpan& span) {
    const LaidPiece& piece = *table.find(span.piece, span.mirrored);
    const LaidEdge& edge = *piece.edge(span.edge);
    const Vec2 ahead = edge.path.direction_at(0.5F);
    return (piece.inward(edge, 0.5F).dot(Vec2(-ahead.y(), ahead.x())) > 0) == (span.to > span.from);
}

EdgeRun wound(const PatternTable& table, const EdgeRun& run, bool left) {
    return winds_left(table, run.spans.front()) == left ? run : run.backwards();
}

bool has_twin(const PatternTable& table, const EdgeRun& run) {
    return std::ranges::all_of(run.spans,
                               [&](const EdgeSpan& span) { return table.find(span.piece, true) != nullptr; });
}

EdgeRun twin_of(EdgeRun run) {
    std::ranges::for_each(run.spans, [](EdgeSpan& span) { span.mirrored = !span.mirrored; });
    return run;
}

/// Whether one run ends where the other starts, once the pattern is sewn.
bool leads_to(const PatternTable& table, const EdgeRun& before, const EdgeRun& after) {
    const auto same = [](const Vec2& a, const Vec2& b) { return (a - b).norm() < 2e-4F; };
    const Vec2 end = table.along(before.spans, 1);
    const Vec2 start = table.along(after.spans, 0);
    return same(end, start) || std::ranges::any_of(table.seams(), [&](const LaidSeam& seam) {
               return std::ranges::any_of(std::array{0.0F, 1.0F}, [&](float share) {
                   const Vec2 one = table.along(seam.sides[0], share);
                   const Vec2 other = table.along(seam.sides[1], share);
                   return (same(end, one) && same(start, other)) || (same(end, other) && same(start, one));
               });
           });
}

/// How steeply a run climbs as its piece is worn, from -1 to 1; 0 if it lies on several pieces.
float rise_of(const PatternTable& table, const EdgeRun& run) {
    const EdgeSpan& first = run.spans.front();
    if (first.piece != run.spans.back().piece || first.mirrored != run.spans.back().mirrored) {
        return 0;
    }
    const LaidPiece& laid = *table.find(first.piece, first.mirrored);
    const Vec2 chord = laid.in_piece(table.along(run.spans, 1)) - laid.in_piece(table.along(run.spans, 0));
    const float turn = laid.piece->place ? laid.piece->place->turn : pi / 2 - laid.piece->grain;
    return (Eigen::Rotation2Df(turn) * chord.normalized()).y();
}

bool same_stretch(const EdgeSpan& a, const EdgeSpan& b) {
    return a.piece == b.piece && a.edge == b.edge && std::minmax(a.from, a.to) == std::minmax(b.from, b.to);
}

}  // namespace

EdgeRun EdgeRun::backwards() const {
    EdgeRun run = *this;
    std::ranges::reverse(run.spans);
    std::ranges::for_each(run.spans, [](EdgeSpan& span) { std::swap(span.from, span.to); });
    return run;
}

EdgeRun joined(const PatternTable& table, EdgeRun run, const EdgeRun& more) {
    if (run.spans.empty() || more.spans.empty()) {
        return run.spans.empty() ? more : run;
    }
    const auto again = [&](const EdgeSpan& span) {
        return same_stretch(span, more.spans.front()) && (span.mirrored == more.spans.front().mirrored);
    };
    if (std::erase_if(run.spans, again) > 0) {
        return run;
    }
    const bool left = winds_left(table, run.spans.front());
    std::vector<EdgeRun> ways{wound(table, more, left)};
    if (!run.on_twin && !more.on_twin && has_twin(table, more) && more.spans.front().piece != run.spans.back().piece) {
        ways.push_back(wound(table, twin_of(more), left));
    }
    run.on_twin = run.on_twin || more.on_twin;
    for (const EdgeRun& way : ways) {
        const bool follows = leads_to(table, run, way);
        if (follows || leads_to(table, way, run)) {
            run.spans.insert(follows ? run.spans.end() : run.spans.begin(), way.spans.begin(), way.spans.end());
            return run;
        }
    }
    std::ranges::copy(ways.front().spans, std::back_inserter(run.spans));
    return run;
}

Seam seam_between(const PatternTable& table, const EdgeRun& first, EdgeRun second) {
    const bool left = winds_left(table, first.spans.front());
    const bool mirrored = has_twin(table, first) && has_twin(table, second);
    const bool to_itself = std::ranges::is_permutation(first.spans, second.spans, same_stretch);
    if (mirrored && to_itself) {
        return {.first = first.spans, .second = twin_of(first).spans};
    }
    // The drawn halves of a front and a back lie on opposite sides of the body, yet they are what a user clicks.
    const bool may_be_twin =
        mirrored && !first.on_twin && !second.on_twin && first.spans.front().piece != second.spans.front().piece;
    if (!first.directed || !second.directed) {
        second = wound(table, second, !left);
        if (may_be_twin && rise_of(table, first) * rise_of(table, second) < -0.04F) {
            second = twin_of(second.backwards());
        }
    } else if (may_be_twin && winds_left(table, second.spans.front()) == left) {
        second = twin_of(second);
    }
    return {.first = first.spans, .second = second.spans, .both_sides = mirrored};
}

RunTracer::RunTracer(const PatternTable& table, const PatternPick& edge, const TablePointer& start)
    : piece_(*table.find(edge.piece, edge.twin)), starts_{0} {
    for (const LaidEdge& laid : piece_.edges) {
        if (laid.line != table.edge(edge)->line) {
            continue;
        }
        const auto mark = [&](float share) { marks_.push_back(starts_.back() + share * laid.path.length()); };
        mark(0);
        for (const Notch& notch : piece_.piece->notches) {
            if (notch.edge == laid.edge.name) {
                mark(notch.at);
            }
        }
        for (const LaidSeam& seam : table.seams()) {
            for (const std::vector<EdgeSpan>& side : seam.sides) {
                for (const EdgeSpan& span : side) {
                    if (span.piece == edge.piece && span.edge == laid.edge.name && span.mirrored == edge.twin) {
                        mark(span.from);
                        mark(span.to);
                    }
                }
            }
        }
        loop_.push_back(&laid);
        starts_.push_back(starts_.back() + laid.path.length());
    }
    start_ = end_ = to_marks(nearest(start.at), start);
}

float RunTracer::nearest(const Vec2& point) const {
    std::pair best(std::numeric_limits<float>::infinity(), 0.0F);
    for (std::size_t i = 0; i < loop_.size(); ++i) {
        const EdgePath& path = loop_[i]->path;
        const float share = path.nearest_share(point);
        if (!piece_.is_fold(*loop_[i])) {
            best = std::min(best, {(path.at(share) - point).norm(), starts_[i] + share * path.length()});
        }
    }
    return best.second;
}

float RunTracer::to_marks(float distance, const TablePointer& pointer) const {
    const auto gap = [&](float mark) { return std::remainder(mark - distance, starts_.back()); };
    const float least = gap(std::ranges::min(marks_, {}, [&](float mark) { return std::abs(gap(mark)); }));
    return !pointer.loose && std::abs(least) < pointer.reach ? distance + least : distance;
}

EdgeRun RunTracer::follow(const TablePointer& pointer, std::optional<float> wanted) {
    const float round = starts_.back();
    end_ = std::clamp(end_ + std::remainder(nearest(pointer.at) - end_, round), start_ - round, start_ + round);
    float end = to_marks(end_, pointer);
    if (wanted && (end != end_ || pointer.loose || std::abs(std::abs(end - start_) - *wanted) > pointer.reach)) {
        wanted.reset();
    }
    if (const auto length = pointer.typed[0] ? pointer.typed[0] : wanted) {
        end = start_ + std::copysign(std::clamp(*length, 0.0F, round), end_ - start_);
    }
    EdgeRun run{.directed = true, .on_twin = piece_.twin};
    for (int lap = -2; lap <= 2; ++lap) {
        for (std::size_t i = 0; i < loop_.size(); ++i) {
            const float length = loop_[i]->path.length();
            const auto share = [&](float distance) {
                const float along = distance - static_cast<float>(lap) * round - starts_[i];
                return along < 1e-5F ? 0 : along > length - 1e-5F ? 1 : along / length;
            };
            const float from = share(std::min(start_, end));
            const float to = share(std::max(start_, end));
            if ((to - from) * length > 1e-4F && !piece_.is_fold(*loop_[i])) {
                run.spans.push_back({piece_.piece->name, loop_[i]->edge.name, from, to, piece_.twin});
            }
        }
    }
    return end < start_ ? run.backwards() : run;
}

}  // namespace toile
