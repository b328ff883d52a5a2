#include "svg/painting_order.h"

#include <map>
#include <numeric>

namespace toile::svg {
namespace {

/// Past these, what is still out of order is left so.
constexpr int max_rounds = 200;
constexpr std::size_t max_pieces_handled = 2'000'000;

/// Whether a function is clearly positive, and clearly negative, anywhere on a polygon.
struct Signs {
    bool positive = false;
    bool negative = false;

    [[nodiscard]] bool both() const { return positive && negative; }
};

class Sorter {
public:
    explicit Sorter(std::span<const Plate> plates) : plates_(plates) {
        for (Index plate = 0; plate < plates.size(); ++plate) {
            if (!plates[plate].hull.empty()) {
                pieces_.push_back({plate, plates[plate].hull});
            }
        }
    }

    std::vector<Coat> sorted(const Progress& progress) {
        std::size_t handled = 0;
        for (int round = 1;; ++round) {
            progress.check();
            handled += pieces_.size();
            const bool may_cut = round < max_rounds && handled < max_pieces_handled;
            if (!compare_pairs(may_cut)) {
                if (std::optional<std::vector<Coat>> coats = paint(may_cut)) {
                    return std::move(*coats);
                }
            }
        }
    }

private:
    [[nodiscard]] const Plate& plate(std::size_t piece) const { return plates_[pieces_[piece].plate]; }

    /// Positive where the first is nearer.
    [[nodiscard]] Slope lead(std::size_t first, std::size_t second) const {
        return plate(first).nearness - plate(second).nearness;
    }

    [[nodiscard]] Signs signs_of_lead(std::size_t first, std::size_t second, const Polygon& polygon) const {
        const Slope difference = lead(first, second);
        Signs signs;
        for (const Pixel& corner : polygon) {
            const double doubt =
                0.05 * difference.head<2>().norm() + 1e-6 * std::abs(value_at(plate(first).nearness, corner));
            signs.positive = signs.positive || value_at(difference, corner) > doubt;
            signs.negative = signs.negative || value_at(difference, corner) < -doubt;
        }
        return signs;
    }

    void cut(std::size_t piece, const Slope& line) {
        Piece other = pieces_[piece];
        cut_down(other.polygon, -line);
        other.cuts.emplace_back(-line);
        cut_down(pieces_[piece].polygon, line);
        pieces_[piece].cuts.push_back(line);
        pieces_.push_back(std::move(other));
    }

    /// Notes which of two is on top. If each is somewhere, gives the one that had better be cut.
    std::optional<std::size_t> compare(std::size_t a, std::size_t b) {
        if (pieces_[a].plate == pieces_[b].plate || (plate(a).curve != 0 && plate(a).curve == plate(b).curve)) {
            return std::nullopt;
        }
        const Polygon shared = overlap_of(pieces_[a].polygon, pieces_[b].polygon);
        if (area_of(shared) < 0.01) {
            return std::nullopt;
        }
        const Signs signs = signs_of_lead(a, b, shared);
        if (signs.both()) {
            return area_of(pieces_[a].polygon) < area_of(pieces_[b].polygon) ? a : b;
        }
        const bool level = !signs.positive && !signs.negative;
        if (!level || plate(a).canvas != plate(b).canvas) {
            const bool a_on_top = level ? plate(a).canvas > plate(b).canvas : signs.positive;
            under_[a_on_top ? a : b].push_back(a_on_top ? b : a);
        }
        return std::nullopt;
    }

    /// Returns whether it cut any piece.
    bool compare_pairs(bool may_cut) {
        std::vector<Eigen::AlignedBox2d> boxes(pieces_.size());
        std::ranges::transform(pieces_, boxes.begin(), [](const Piece& piece) { return box_of(piece.polygon); });
        std::vector<std::size_t> from_left(pieces_.size());
        std::iota(from_left.begin(), from_left.end(), 0);
        std::ranges::stable_sort(from_left, {}, [&](std::size_t piece) { return boxes[piece].min().x(); });
        under_.assign(pieces_.size(), {});
        std::map<std::size_t, Slope> cuts;
        for (auto a = from_left.begin(); a != from_left.end(); ++a) {
            for (auto b = a + 1; b != from_left.end() && boxes[*b].min().x() < boxes[*a].max().x(); ++b) {
                if (const auto victim = boxes[*a].intersects(boxes[*b]) ? compare(*a, *b) : std::nullopt;
                    victim && may_cut) {
                    cuts.emplace(*victim, lead(*a, *b));
                }
            }
        }
        for (const auto& [piece, line] : cuts) {
            cut(piece, line);
        }
        return !cuts.empty();
    }

    /// Unpainted pieces, each of which lies on the next, and the last on the first.
    [[nodiscard]] std::vector<std::size_t> ring_among(const std::vector<bool>& painted) const {
        std::vector<std::size_t> path;
        auto at = static_cast<std::size_t>(std::find(painted.begin(), painted.end(), false) - painted.begin());
        while (std::ranges::count(path, at) == 0) {
            path.push_back(at);
            at = *std::ranges::find_if(under_[at], [&](std::size_t piece) { return !painted[piece]; });
        }
        return {std::ranges::find(path, at), path.end()};
    }

    /// Cuts the smallest of them that lies on both sides of another's plane, if any does.
    bool open_ring(std::vector<std::size_t> ring) {
        std::ranges::stable_sort(ring, {}, [&](std::size_t piece) { return area_of(pieces_[piece].polygon); });
        for (const std::size_t piece : ring) {
            for (const std::size_t other : ring) {
                if (signs_of_lead(piece, other, pieces_[piece].polygon).both()) {
                    cut(piece, lead(piece, other));
                    return true;
                }
            }
        }
        return false;
    }

    /// Nothing if it had to cut a piece.
    std::optional<std::vector<Coat>> paint(bool may_cut) {
        struct Waiting {
            std::vector<std::size_t> ready;
            std::size_t count = 0;
        };
        std::map<std::size_t, Waiting> canvases;
        std::vector<std::vector<std::size_t>> over(pieces_.size());
        std::vector<std::ptrdiff_t> lacking(pieces_.size());
        for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
            std::ranges::for_each(under_[piece], [&](std::size_t lower) { over[lower].push_back(piece); });
            lacking[piece] = std::ssize(under_[piece]);
            Waiting& waiting = canvases[plate(piece).canvas];
            ++waiting.count;
            if (lacking[piece] == 0) {
                waiting.ready.push_back(piece);
            }
        }
        std::vector<Coat> coats;
        std::vector<bool> painted(pieces_.size());
        while (!canvases.empty()) {
            // The canvas that can be painted most nearly whole goes first, so that few strokes come in parts.
            const auto next = std::ranges::max_element(canvases, {}, [](const auto& entry) {
                return static_cast<double>(entry.second.ready.size()) / static_cast<double>(entry.second.count);
            });
            if (next->second.ready.empty()) {
                const std::vector<std::size_t> ring = ring_among(painted);
                if (may_cut && open_ring(ring)) {
                    return std::nullopt;
                }
                lacking[ring[0]] = 0;
                canvases[plate(ring[0]).canvas].ready.push_back(ring[0]);
                continue;
            }
            Coat& coat = coats.emplace_back();
            for (const std::size_t piece : std::exchange(next->second.ready, {})) {
                coat.push_back(pieces_[piece]);
                painted[piece] = true;
                for (const std::size_t upper : over[piece]) {
                    if (--lacking[upper] == 0) {
                        canvases[plate(upper).canvas].ready.push_back(upper);
                    }
                }
            }
            next->second.count -= coat.size();
            if (next->second.count == 0) {
                canvases.erase(next);
            }
        }
        return coats;
    }

    std::span<const Plate> plates_;
    std::vector<Piece> pieces_;
    std::vector<std::vector<std::size_t>> under_;  ///< for each piece, those that it lies on
};

}  // namespace

std::vector<Coat> painting_order(std::span<const Plate> plates, const Progress& progress) {
    return Sorter(plates).sorted(progress);
}

}  // namespace toile::svg
