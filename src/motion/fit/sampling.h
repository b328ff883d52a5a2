#pragma once

#include "toile/motion/curve_fit.h"

namespace toile::fit {

/// The times of the samples, and those of the contacts that fall between them.
struct Sampling {
    struct Instant {
        double time = 0;
        std::size_t sample = 0;  ///< the last that is not later
        bool added = false;
        bool contact = false;
    };
    std::vector<Instant> instants;

    /// Throws Error at times or settings that cannot be fitted, or if there are not `count` times.
    Sampling(std::span<const double> times, std::size_t count, const FitSettings& settings);

    /// A value for each instant, from one for each sample. Throws Error at one that is not finite.
    [[nodiscard]] std::vector<double> spread(std::span<const double> values) const;
};

}  // namespace toile::fit
