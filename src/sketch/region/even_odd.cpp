#include "region/even_odd.h"

namespace toile::sketch {
namespace {

/// Few where the sides are tall, since each band that a side reaches holds a copy of it.
std::size_t band_count(const Loops& loops, float height) {
    double climb = 0;
    for (const Loop& loop : loops) {
        for (std::size_t corner = 1; corner < loop.size(); ++corner) {
            climb += std::abs(loop[corner].y() - loop[corner - 1].y());
        }
    }
    const auto corners = static_cast<double>(corner_count(loops));
    return climb > 0 ? static_cast<std::size_t>(std::clamp(corners * std::min(0.25, 8 * height / climb), 1.0, 4096.0))
                     : 1;
}

}  // namespace

EvenOdd::EvenOdd(const Loops& loops) : bounds_(bounds_of(loops)), bands_(band_count(loops, bounds_.sizes().y())) {
    for (const Loop& loop : loops) {
        for (std::size_t corner = 0; corner < loop.size(); ++corner) {
            std::array side{loop[corner], loop[(corner + 1) % loop.size()]};
            if (side[0].y() > side[1].y()) {
                std::swap(side[0], side[1]);
            }
            if (side[0].y() < side[1].y()) {
                for (std::size_t band = band_of(side[0].y()); band <= band_of(side[1].y()); ++band) {
                    bands_[band].push_back(side);
                }
            }
        }
    }
}

bool EvenOdd::contains(const Eigen::Vector2d& point) const {
    if (!bounds_.cast<double>().contains(point) || bounds_.sizes().y() <= 0) {
        return false;
    }
    bool inside = false;
    for (const auto& [low, high] : bands_[band_of(point.y())]) {
        if (low.y() <= point.y() && point.y() < high.y()) {
            const Eigen::Vector2d side = high.cast<double>() - low.cast<double>();
            const Eigen::Vector2d offset = point - low.cast<double>();
            inside = inside != (side.x() * offset.y() > side.y() * offset.x());
        }
    }
    return inside;
}

std::size_t EvenOdd::band_of(double y) const {
    const double share = (y - bounds_.min().y()) / bounds_.sizes().y();
    return std::min(static_cast<std::size_t>(share * static_cast<double>(bands_.size())), bands_.size() - 1);
}

}  // namespace toile::sketch
