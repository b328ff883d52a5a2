#include <numeric>

#include "showing/morph.h"
#include "surface/tracing.h"

namespace toile::sketch {
namespace {

constexpr int sample_count = 16;
/// A stroke is compared with so many of the other drawing's, which are the nearest to it in height.
constexpr std::ptrdiff_t most_candidates = 64;
/// Strokes that differ more than this are different things.
constexpr float most_unlike = 0.75F;
/// Unless they have one style and overlap by this much, as hair does from the front and from the side.
constexpr float least_overlap = 0.3F;
constexpr float same_style = 0.15F;
constexpr float opposite = radians(150);

/// What strokes are compared by.
struct Likeness {
    std::array<Vec2, sample_count> samples;  ///< at even steps, from the contour's middle
    const Head* head;
    float width;
    float order;
};

Contour contour_of(std::span<const Point> run, Form form, const Vec2& axis) {
    Contour contour{.shares = {0}};
    for (std::size_t k = 0; k < run.size(); ++k) {
        contour.box.extend(about_axis(run[k].spot.at, axis));
        contour.shares.push_back(contour.shares.back() + (run[(k + 1) % run.size()].spot.at - run[k].spot.at).norm());
    }
    const float open_length = contour.shares[run.size() - 1];
    contour.is_loop = form == Form::region || contour.shares.back() < 1.08F * open_length;
    contour.shares.resize(run.size() + (contour.is_loop ? 1 : 0));
    const float length = contour.shares.back();
    std::ranges::for_each(contour.shares, [&](float& share) { share = length > 0 ? share / length : 0; });
    contour.middle = contour.box.center();
    return contour;
}

void find_bodies(std::vector<Contour>& contours, const StrokeList& strokes, const Vec2& axis) {
    constexpr int bands = 24;
    Eigen::AlignedBox2f whole;
    std::ranges::for_each(contours, [&](const Contour& contour) { whole.extend(contour.box); });
    const auto band_of = [&](float height) {
        const float share = (height - whole.min().y()) / std::max(whole.sizes().y(), 1e-6F);
        return std::clamp(static_cast<int>(share * bands), 0, bands - 1);
    };
    std::array<Eigen::AlignedBox2f, bands> extents;
    for (const Contour& contour : contours) {
        const int steps = 4 * (1 + band_of(contour.box.max().y()) - band_of(contour.box.min().y()));
        for (int step = 0; step <= steps; ++step) {
            const Vec2 place = about_axis(contour.at(strokes, static_cast<float>(step) / steps).spot.at, axis);
            extents[band_of(place.y())].extend(place);
        }
    }
    for (Contour& contour : contours) {
        Eigen::AlignedBox2f extent = contour.box;
        for (int band = band_of(contour.box.min().y()); band <= band_of(contour.box.max().y()); ++band) {
            extent.extend(extents[band]);
        }
        contour.body = {extent.center().x(), extent.sizes().x() / 2};
    }
}

std::vector<Contour> contours_of(const StrokeList& strokes, const Vec2& axis) {
    std::vector<Contour> contours;
    for (Index chunk = 0; chunk < strokes.chunks.size(); ++chunk) {
        for (Index index = 0; index < strokes.chunks[chunk]->size(); ++index) {
            const StrokeView stroke = (*strokes.chunks[chunk])[index];
            for_each_run(stroke.points, [&](std::span<const Point> run) {
                Contour contour = contour_of(run, stroke.head.form, axis);
                contour.chunk = chunk;
                contour.stroke = index;
                contour.first_point = static_cast<Index>(run.data() - stroke.points.data());
                if (stroke.head.form == Form::line || contour.first_point == 0) {
                    contours.push_back(std::move(contour));
                } else if (contour.box.volume() > contours.back().box.volume()) {
                    contours.back() = std::move(contour);
                }
            });
        }
    }
    find_bodies(contours, strokes, axis);
    return contours;
}

std::vector<Likeness> likenesses_of(std::span<const Contour> contours, const StrokeList& strokes, const Vec2& axis) {
    std::vector<Likeness> all;
    for (const Contour& contour : contours) {
        Likeness likeness{.head = &contour.in(strokes).head,
                          .width = 1e-6F,
                          .order = static_cast<float>(all.size()) / static_cast<float>(contours.size())};
        for (int k = 0; k < sample_count; ++k) {
            const Point point = contour.at(strokes, (static_cast<float>(k) + 0.5F) / sample_count);
            likeness.samples[k] = about_axis(point.spot.at, axis) - contour.middle;
            likeness.width = std::max(likeness.width, point.width);
        }
        all.push_back(likeness);
    }
    return all;
}

/// A stroke is either an outline, which stays where it is, or a mark on the thing, which both drawings must face.
float place_gap(float from, float to, float angle, float size) {
    const float sine = std::max(std::sin(angle), 0.7F);
    const float behind =
        std::max(0.0F, (to - from * std::cos(angle)) / sine) + std::max(0.0F, (to * std::cos(angle) - from) / sine);
    return (std::min(std::abs(from - to), behind + 0.02F * size) + 0.1F * std::abs(from - to)) / size;
}

/// Between opposite sides, only a mark that goes from the near rim to the far one is seen all the way.
bool would_be_hidden(const Contour& from, const Contour& to, float angle) {
    const auto is_small = [](const Contour& contour) { return contour.box.sizes().x() < contour.body.y(); };
    const auto is_inner = [](const Contour& contour) {
        return std::abs(contour.middle.x() - contour.body.x()) < 0.5F * contour.body.y();
    };
    return angle > opposite && is_small(from) && is_small(to) &&
           (is_inner(from) || is_inner(to) || to.middle.x() - from.middle.x() > from.body.y());
}

/// The share of the box about both that both cover.
float overlap_of(const Contour& a, const Contour& b) {
    const Eigen::AlignedBox2f both = a.box.intersection(b.box);
    return both.isEmpty() ? 0 : both.volume() / std::max(a.box.merged(b.box).volume(), 1e-20F);
}

float style_gap(const Likeness& a, const Likeness& b) {
    const Style& first = a.head->style;
    const Style& second = b.head->style;
    return (a.head->form == b.head->form ? 0 : most_unlike) + (first.colour - second.colour).norm() +
           (first.medium == second.medium && first.mode == second.mode ? 0 : 0.15F) +
           0.1F * std::abs(std::log(a.width / b.width)) + 0.05F * std::abs(a.order - b.order);
}

/// Finds the direction, and for loops the start, with which the two differ least. A turn changes widths, not heights.
float shape_gap(const Likeness& a, const Likeness& b, bool are_loops, Partners& partners) {
    float least = std::numeric_limits<float>::infinity();
    for (const bool reversed : {false, true}) {
        for (int shift = 0; shift < (are_loops ? sample_count : 1); ++shift) {
            float sum = 0;
            for (int k = 0; k < sample_count; ++k) {
                const Vec2 gap =
                    a.samples[k] - b.samples[((reversed ? sample_count - 1 - k : k) + shift) % sample_count];
                sum += 0.5F * gap.x() * gap.x() + gap.y() * gap.y();
            }
            if (sum < least) {
                least = sum;
                partners.is_reversed = reversed;
                partners.shift = static_cast<float>(shift) / sample_count;
            }
        }
    }
    return std::sqrt(least / sample_count);
}

}  // namespace

Point Contour::at(const StrokeList& strokes, float share) const {
    const std::span<const Point> run = in(strokes).points.subspan(first_point, shares.size() - (is_loop ? 1 : 0));
    const std::size_t next = std::ranges::upper_bound(shares, share) - shares.begin();
    const Point& from = run[(std::max<std::size_t>(next, 1) - 1) % run.size()];
    if (next == 0 || next == shares.size()) {
        return point_between(from, from, 0, from.spot);
    }
    const Point& to = run[next % run.size()];
    const float part = (share - shares[next - 1]) / (shares[next] - shares[next - 1]);
    return point_between(from, to, part, {from.spot.at + part * (to.spot.at - from.spot.at)});
}

Pairing paired(const StrokeList& from, const StrokeList& to, const Swing& swing) {
    Pairing pairing{swing, {contours_of(from, swing.axes[0]), contours_of(to, swing.axes[1])}};
    const std::vector<Contour>& firsts = pairing.contours[0];
    const std::vector<Contour>& seconds = pairing.contours[1];
    const std::array likenesses{likenesses_of(firsts, from, swing.axes[0]), likenesses_of(seconds, to, swing.axes[1])};
    Eigen::AlignedBox2f whole;
    for (const std::vector<Contour>& contours : pairing.contours) {
        std::ranges::for_each(contours, [&](const Contour& contour) { whole.extend(contour.box); });
    }
    const float size = whole.isEmpty() ? 1 : std::max(whole.sizes().maxCoeff(), 1e-6F);

    std::vector<Index> by_height(seconds.size());
    std::iota(by_height.begin(), by_height.end(), 0);
    const auto height_of = [&](Index second) { return seconds[second].middle.y(); };
    std::ranges::stable_sort(by_height, {}, height_of);
    const std::ptrdiff_t count = std::min(most_candidates, std::ssize(by_height));

    std::vector<std::pair<float, Partners>> candidates;
    for (Index first = 0; first < firsts.size(); ++first) {
        const Contour& a = firsts[first];
        const std::ptrdiff_t level =
            std::ranges::lower_bound(by_height, a.middle.y(), {}, height_of) - by_height.begin();
        const std::ptrdiff_t lowest = std::clamp<std::ptrdiff_t>(level - count / 2, 0, std::ssize(by_height) - count);
        for (const Index second : std::span(by_height).subspan(lowest, count)) {
            const Contour& b = seconds[second];
            if (would_be_hidden(a, b, swing.angle)) {
                continue;
            }
            const float heights =
                std::abs(a.box.min().y() - b.box.min().y()) + std::abs(a.box.max().y() - b.box.max().y());
            const float style =
                style_gap(likenesses[0][first], likenesses[1][second]) + (a.is_loop == b.is_loop ? 0 : 0.1F);
            const bool overlaps = style < same_style && overlap_of(a, b) > least_overlap;
            float gap = 2 * heights / size + 2 * place_gap(a.middle.x(), b.middle.x(), swing.angle, size) + style;
            Partners partners{{first, second}};
            if (gap < most_unlike || overlaps) {
                gap += 1.5F * shape_gap(likenesses[0][first], likenesses[1][second], a.is_loop && b.is_loop, partners) /
                       (std::max(a.box.sizes().maxCoeff(), b.box.sizes().maxCoeff()) + 0.02F * size);
            }
            if (gap < most_unlike || overlaps) {
                candidates.emplace_back(gap, partners);
            }
        }
    }
    std::ranges::stable_sort(candidates, {}, &std::pair<float, Partners>::first);
    std::array taken{std::vector<bool>(firsts.size()), std::vector<bool>(seconds.size())};
    for (const auto& [gap, partners] : candidates) {
        if (const auto [first, second] = partners.contours; !taken[0][first] && !taken[1][second]) {
            taken[0][first] = taken[1][second] = true;
            pairing.partners.push_back(partners);
        }
    }
    return pairing;
}

}  // namespace toile::sketch
