// A bottom-left fill on columns: each item is the stretch that it covers in each column of the strip, so it can slip
// into hollows and holes that earlier ones leave. A search that swaps items in the order keeps the shortest result.
#include "print/nesting.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile::print {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr float slack = 1e-5F;

/// Depths below the top.
struct Stretch {
    float from = endless;
    float to = -endless;
};

/// An item in one of its turns, with the upper left corner of its bounds at the origin.
struct Profile {
    Eigen::Affine2f turn;
    Vec2 extent;
    std::vector<Stretch> columns;
};

Profile profile_of(const Ring& outline, const Eigen::Affine2f& turn, float cell) {
    const Rectangle bounds = bounds_of(transformed(outline, turn));
    Profile profile{.turn = Eigen::Translation2f(-bounds.corner(Rectangle::TopLeft)) * turn, .extent = bounds.sizes()};
    const int last = static_cast<int>(profile.extent.x() / cell);
    profile.columns.resize(last + 1);
    const Ring ring = transformed(outline, profile.turn);
    const auto column_at = [&](float x) { return std::clamp(static_cast<int>(x / cell), 0, last); };
    const auto cover = [&](int column, float y) {
        Stretch& stretch = profile.columns[column];
        stretch = {std::min(stretch.from, -y), std::max(stretch.to, -y)};
    };
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const auto [a, b] = std::minmax(ring[i], ring[(i + 1) % ring.size()],
                                        [](const Vec2& p, const Vec2& q) { return p.x() < q.x(); });
        cover(column_at(a.x()), a.y());
        cover(column_at(b.x()), b.y());
        for (int column = column_at(a.x()) + 1; column <= column_at(b.x()); ++column) {
            const float share = std::clamp((static_cast<float>(column) * cell - a.x()) / (b.x() - a.x()), 0.0F, 1.0F);
            cover(column - 1, std::lerp(a.y(), b.y(), share));
            cover(column, std::lerp(a.y(), b.y(), share));
        }
    }
    return profile;
}

class Filling {
public:
    explicit Filling(const NestStrip& strip)
        : strip_(strip), taken_(static_cast<std::size_t>(strip.width / strip.cell) + 2) {}

    [[nodiscard]] float length() const { return length_; }

    Eigen::Affine2f place(const std::vector<Profile>& profiles, bool at_left) {
        const Profile* best = nullptr;
        int best_column = 0;
        float best_depth = 0;
        float least_end = endless;
        for (const Profile& profile : profiles) {
            const float spare = strip_.width + slack - profile.extent.x();
            const int last = spare < 0 ? -1 : at_left ? 0 : static_cast<int>(spare / strip_.cell);
            for (int column = 0; column <= last; ++column) {
                const float limit = least_end - profile.extent.y() - slack;
                if (const float depth = depth_for(profile, column, limit); depth < limit) {
                    best = &profile;
                    best_column = column;
                    best_depth = depth;
                    least_end = depth + profile.extent.y();
                }
            }
        }
        TOILE_ASSERT(best != nullptr);
        take(*best, best_column, best_depth);
        length_ = std::max(length_, least_end);
        return Eigen::Translation2f(static_cast<float>(best_column) * strip_.cell, -best_depth) * best->turn;
    }

private:
    /// The least depth at which the profile is clear; `limit` or more if there is none before that.
    [[nodiscard]] float depth_for(const Profile& profile, int column, float limit) const {
        const std::size_t count = profile.columns.size();
        float depth = 0;
        for (std::size_t i = 0, clear = 0; clear < count && depth < limit; i = i + 1 == count ? 0 : i + 1, ++clear) {
            const Stretch& own = profile.columns[i];
            for (const Stretch& other : taken_[column + i]) {
                if (depth + own.to <= other.from) {
                    break;
                }
                if (depth + own.from < other.to) {
                    depth = on_one_page(other.to - own.from + slack, profile.extent.y());
                    clear = 0;
                }
            }
        }
        return depth;
    }

    [[nodiscard]] float on_one_page(float depth, float height) const {
        if (height > strip_.page_length) {
            return depth;
        }
        const float next_page = (std::floor(depth / strip_.page_length) + 1) * strip_.page_length;
        return depth + height + strip_.gap > next_page ? next_page + slack : depth;
    }

    void take(const Profile& profile, int column, float depth) {
        const int reach = static_cast<int>(std::ceil(strip_.gap / strip_.cell));
        const int count = static_cast<int>(profile.columns.size());
        for (int i = std::max(-reach, -column); i < count + reach && std::cmp_less(column + i, taken_.size()); ++i) {
            Stretch stretch;
            for (int near = std::max(i - reach, 0); near <= std::min(i + reach, count - 1); ++near) {
                stretch.from = std::min(stretch.from, depth + profile.columns[near].from - strip_.gap);
                stretch.to = std::max(stretch.to, depth + profile.columns[near].to + strip_.gap);
            }
            std::vector<Stretch>& taken = taken_[column + i];
            const auto first = std::ranges::lower_bound(taken, stretch.from, {}, &Stretch::to);
            const auto last = std::ranges::upper_bound(taken, stretch.to, {}, &Stretch::from);
            if (first < last) {
                stretch = {std::min(stretch.from, first->from), std::max(stretch.to, last[-1].to)};
            }
            taken.insert(taken.erase(first, last), stretch);
        }
    }

    NestStrip strip_;
    std::vector<std::vector<Stretch>> taken_;  ///< for each column, in order and apart
    float length_ = 0;
};

}  // namespace

float least_width(const NestItem& item) {
    float width = endless;
    for (const Eigen::Affine2f& turn : item.turns) {
        width = std::min(width, bounds_of(transformed(item.outline, turn)).sizes().x());
    }
    return width;
}

Nest nest(std::span<const NestItem> items, const NestStrip& strip, const Progress& progress) {
    std::vector<std::vector<Profile>> profiles(items.size());
    std::vector<Vec3> sizes(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        for (const Eigen::Affine2f& turn : items[i].turns) {
            profiles[i].push_back(profile_of(items[i].outline, turn, strip.cell));
        }
        sizes[i] = Vec3(static_cast<float>(std::abs(signed_area(items[i].outline))), profiles[i][0].extent.y(),
                        profiles[i][0].extent.x());
    }
    Nest best{.length = endless};
    std::vector<std::size_t> best_order(items.size());
    std::iota(best_order.begin(), best_order.end(), 0);
    std::minstd_rand random(items.size());
    for (int attempt = 0; attempt < strip.tries; ++attempt) {
        std::vector<std::size_t> order = best_order;
        if (attempt < 3) {
            std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i][attempt]; });
        } else {
            const std::size_t one = random() % order.size();
            const std::size_t other = random() % order.size();
            std::swap(order[one], order[other]);
            std::ranges::reverse(profiles[order[one]]);
        }
        std::ranges::stable_partition(order, [&](std::size_t i) { return items[i].first; });
        Filling filling(strip);
        std::vector<Eigen::Affine2f> places(items.size(), Eigen::Affine2f::Identity());
        for (auto i = order.begin(); i != order.end() && filling.length() <= best.length; ++i) {
            progress.check();
            places[*i] = filling.place(profiles[*i], items[*i].at_left);
        }
        if (filling.length() <= best.length) {
            best = {std::move(places), filling.length()};
            best_order = std::move(order);
        }
    }
    return best;
}

}  // namespace toile::print
