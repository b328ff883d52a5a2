#include "toile/tools/stroking.h"

#include "toile/tools/navigation.h"

namespace toile {
namespace {

using sketch::PenSample;

/// A pen's tip slips this far, in pixels, as it taps.
constexpr float tap_reach = 1.5F;
/// How far a stroke goes before it is clear which guide it follows.
constexpr float deciding_reach = 10;
constexpr float ruled_step = 3;
/// A mouse moves by whole pixels, which would show as stairs.
constexpr float least_mouse_stabiliser = 5;

Vec2 nearest_way(std::span<const Vec2> ways, const Vec2& run) {
    return std::ranges::max(ways, {}, [&](const Vec2& way) { return std::abs(way.dot(run)); });
}

}  // namespace

Stroking::Stroking(sketch::Support support, Settings settings)
    : support_(std::move(support)), settings_(std::move(settings)) {
    float& stabiliser = settings_.brush.stabiliser;
    stabiliser = settings_.straight ? 0 : std::max(stabiliser, settings_.by_pen ? 0 : least_mouse_stabiliser);
}

void Stroking::follow(const Pointer& pointer) {
    const PenSample sample{pointer.pixel, settings_.by_pen ? settings_.curve(pointer.pressure) : 1, pointer.tilt,
                           pointer.seconds};
    if (!first_) {
        first_ = sample;
        view_ = pointer.view;
        last_pixel_ = sample.pixel;
        ways_ = settings_.guides.directions(view_, sample.pixel);
    }
    hardest_ = std::max(hardest_, sample.pressure);
    farthest_ = std::max(farthest_, (sample.pixel - first_->pixel).norm());
    if (settings_.straight) {
        rule(sample, pointer.snap);
    } else if (!ways_.empty()) {
        add_guided(sample);
    } else {
        add_by_hand(sample);
    }
}

sketch::Stroke Stroking::finish() {
    if (first_ && farthest_ <= tap_reach) {
        // A pen reports next to no pressure as it lands.
        wet_.reset();
        add({first_->pixel, hardest_, first_->tilt, first_->seconds});
    } else {
        for (const PenSample& sample : std::exchange(undecided_, {})) {
            add_by_hand(sample);
        }
        for (const PenSample& sample : mouse_.lift()) {
            add(sample);
        }
    }
    return wet_ ? wet_->finished() : sketch::Stroke();
}

std::optional<Vec3> Stroking::point_under(const Vec2& pixel) const {
    const auto spot = sketch::spot_under(support_, view_, pixel);
    if (!spot) {
        return std::nullopt;
    }
    return support_.world_from_canvas * sketch::position_on(support_.facets.get(), *spot);
}

void Stroking::add(const PenSample& sample) {
    if (!wet_) {
        const std::optional<Vec3> point = point_under(sample.pixel);
        if (!point) {
            last_pixel_ = sample.pixel;
            return;
        }
        const Mat3 axes = support_.world_from_canvas.linear();
        sketch::Brush brush = settings_.brush;
        brush.width *= view_.pixel_span(*point) / std::sqrt(axes.col(0).norm() * axes.col(1).norm());
        brush.width = std::clamp(brush.width, 1e-6F, 1000.0F);
        wet_.emplace(brush, support_);
        if (support_.facets && last_pixel_ != sample.pixel) {
            // So that the line starts at the rim that the pen has just crossed.
            wet_->add({last_pixel_, sample.pressure, sample.tilt, sample.seconds}, view_);
        }
    }
    ease_plane(sample.pixel);
    wet_->add(sample, view_);
}

void Stroking::add_by_hand(const PenSample& sample) {
    if (settings_.by_pen) {
        add(sample);
        return;
    }
    for (const PenSample& made : mouse_.move(sample)) {
        add(made);
    }
}

void Stroking::add_guided(const PenSample& sample) {
    undecided_.push_back(sample);
    if (ways_.size() > 1) {
        if (farthest_ < deciding_reach) {
            return;
        }
        ways_ = {nearest_way(ways_, sample.pixel - first_->pixel)};
    }
    for (PenSample guided : std::exchange(undecided_, {})) {
        guided.pixel = first_->pixel + ways_.front() * ways_.front().dot(guided.pixel - first_->pixel);
        add_by_hand(guided);
    }
}

void Stroking::rule(const PenSample& end, bool snap) {
    Vec2 run = end.pixel - first_->pixel;
    if (snap) {
        constexpr float notch = radians(15);
        const float roll = roll_of(view_.camera);
        const float angle = roll + notch * std::round((std::atan2(run.y(), run.x()) - roll) / notch);
        const Vec2 way(std::cos(angle), std::sin(angle));
        run = way * way.dot(run);
    } else if (!ways_.empty()) {
        const Vec2 way = nearest_way(ways_, run);
        run = way * way.dot(run);
    }
    wet_.reset();
    last_pixel_ = first_->pixel;
    const float steps = std::clamp(std::ceil(run.norm() / ruled_step), 1.0F, 1000.0F);
    for (int step = 0; step <= static_cast<int>(steps); ++step) {
        const float share = static_cast<float>(step) / steps;
        add({first_->pixel + share * run, hardest_, Vec2::Zero(),
             std::lerp(first_->seconds, end.seconds, double{share})});
    }
}

bool Stroking::can_move() const {
    return wet_ && !support_.facets && !settings_.straight;
}

void Stroking::push(float pixels) {
    if (const auto point = can_move() ? point_under(last_pixel_) : std::nullopt) {
        const float distance = pixels * view_.pixel_span(*point);
        pushed_ += distance;
        push_left_ += distance;
    }
}

void Stroking::turn(float angle) {
    if (can_move()) {
        turned_ += angle;
        turn_left_ += angle;
    }
}

void Stroking::ease_plane(const Vec2& pixel) {
    constexpr float easing = 30;  // pixels
    const Vec2 from = std::exchange(last_pixel_, pixel);
    const auto point = push_left_ != 0 || turn_left_ != 0 ? point_under(from) : std::nullopt;
    if (!point) {
        return;
    }
    const float share = 1 - std::exp(-(pixel - from).norm() / easing);
    const Vec3 upright = support_.world_from_canvas.linear().col(1).normalized();
    const Vec3 sight = ray_through(view_.camera, view_.size, from).direction;
    const Affine moved = Eigen::Translation3f(*point + share * push_left_ * sight) *
                         toile::turn(share * turn_left_, upright) * Eigen::Translation3f(-*point) *
                         support_.world_from_canvas;
    // The plane stops short of turning edge-on and of passing the eye, where the pen would lose it.
    constexpr float least_facing = 0.17F;
    const auto facing = [&](const Affine& plane) { return std::abs(sight.dot(plane.linear().col(2).normalized())); };
    if (facing(moved) < std::min(least_facing, facing(support_.world_from_canvas)) ||
        !sketch::spot_under({moved}, view_, pixel)) {
        pushed_ -= std::exchange(push_left_, 0.0F);
        turned_ -= std::exchange(turn_left_, 0.0F);
        return;
    }
    push_left_ *= 1 - share;
    turn_left_ *= 1 - share;
    support_.world_from_canvas = moved;
    wet_->move_canvas(moved);
}

}  // namespace toile
