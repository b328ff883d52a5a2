#include "toile/tools/pen_feel.h"

namespace toile {
namespace {

using sketch::PenSample;

constexpr float least_gap = 0.04F;
constexpr float mouse_step = 4;

PenSample between(const PenSample& from, const PenSample& to, float share) {
    return {.pixel = from.pixel + share * (to.pixel - from.pixel),
            .pressure = std::lerp(from.pressure, to.pressure, share),
            .seconds = std::lerp(from.seconds, to.seconds, double{share})};
}

/// A parabola, without its start.
std::vector<PenSample> bend(const PenSample& from, const PenSample& corner, const PenSample& to) {
    const float length = (corner.pixel - from.pixel).norm() + (to.pixel - corner.pixel).norm();
    const float steps = std::clamp(std::ceil(length / mouse_step), 1.0F, 500.0F);
    std::vector<PenSample> path;
    for (int step = 1; step <= static_cast<int>(steps); ++step) {
        const float share = static_cast<float>(step) / steps;
        path.push_back(between(between(from, corner, share), between(corner, to, share), share));
    }
    return path;
}

}  // namespace

float PressureCurve::operator()(float pressure) const {
    const float x = std::clamp(pressure, points.front().x(), points.back().x());
    const auto slope = [this](std::size_t span) {
        const Vec2 run = points.at(span + 1) - points.at(span);
        return run.y() / run.x();
    };
    // The harmonic mean of the slopes on either side keeps a cubic from overshooting (Fritsch and Butland 1984).
    const auto tangent = [&](std::size_t point) {
        const float before = slope(std::max<std::size_t>(point, 1) - 1);
        const float after = slope(std::min(point, points.size() - 2));
        return before * after > 0 ? 2 * before * after / (before + after) : 0;
    };
    std::size_t span = 0;
    while (x > points.at(span + 1).x()) {
        ++span;
    }
    const Vec2& from = points.at(span);
    const Vec2& to = points.at(span + 1);
    const float width = to.x() - from.x();
    const float t = (x - from.x()) / width;
    return std::lerp(from.y(), to.y(), smoothstep(0, 1, t)) +
           width * t * (1 - t) * ((1 - t) * tangent(span) - t * tangent(span + 1));
}

void PressureCurve::move(std::size_t index, const Vec2& to) {
    const Vec2 gap(least_gap, 0);
    const Vec2 least = index == 0 ? Vec2(0, 0) : Vec2(points.at(index - 1) + gap);
    const Vec2 most = index + 1 == points.size() ? Vec2(1, 1) : Vec2(points.at(index + 1) - gap);
    if (to.allFinite()) {
        points.at(index) = to.cwiseMax(least).cwiseMin(most);
    }
}

std::vector<PenSample> MouseHand::move(PenSample sample) {
    constexpr float lightest = 0.6F;
    constexpr float brisk = 2500;  // pixels a second
    constexpr float easing = 60;   // pixels
    if (!last_) {
        sample.pressure = 1;
        last_ = reached_ = sample;
        return {sample};
    }
    const float step = (sample.pixel - last_->pixel).norm();
    const float speed = step / std::max(static_cast<float>(sample.seconds - last_->seconds), 0.004F);
    const float wanted = std::lerp(1.0F, lightest, smoothstep(0, brisk, speed));
    sample.pressure = std::lerp(wanted, last_->pressure, std::exp(-step / easing));
    std::vector<PenSample> path = bend(reached_, *last_, between(*last_, sample, 0.5F));
    reached_ = path.back();
    last_ = sample;
    return path;
}

std::vector<PenSample> MouseHand::lift() const {
    return last_ ? bend(reached_, between(reached_, *last_, 0.5F), *last_) : std::vector<PenSample>();
}

}  // namespace toile
