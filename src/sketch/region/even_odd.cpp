#include "region/even_odd.h"

namespace toile::sketch {

EvenOdd::EvenOdd(const Rim& rim) : bounds_(bounds_of({rim.points})) {
    double climb = 0;
    for (const auto& [from, to] : rim.sides) {
        climb += std::abs(rim.points[to].y() - rim.points[from].y());
    }
    // Few where the sides are tall, since each band that a side reaches holds a copy of it.
    const double per_side = climb > 0 ? std::min(0.25, 8 * bounds_.sizes().y() / climb) : 0;
    bands_.resize(static_cast<std::size_t>(std::clamp(per_side * static_cast<double>(rim.sides.size()), 1.0, 4096.0)));
    for (const auto& [from, to] : rim.sides) {
        std::array side{rim.points[from], rim.points[to]};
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
