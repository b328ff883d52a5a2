#include "toile/core/progress.h"

#include <algorithm>

namespace toile {

Progress Progress::part(double share) {
    Progress stretch = *this;
    stretch.start_ = start_ + length_ * given_out_;
    stretch.length_ = length_ * std::min(share, 1 - given_out_);
    stretch.given_out_ = 0;
    given_out_ = std::min(1.0, given_out_ + share);
    return stretch;
}

void Progress::report(double done) const {
    check();
    // Threads report out of order, and a bar must not run backwards.
    const double reached = start_ + length_ * std::clamp(done, 0.0, 1.0);
    double shown = job_->fraction;
    while (shown < reached && !job_->fraction.compare_exchange_weak(shown, reached)) {
    }
}

void Progress::check() const {
    if (job_->cancelled) {
        throw Cancelled();
    }
}

}  // namespace toile
