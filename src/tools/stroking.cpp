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
/// In metres, for one sample.
constexpr float far_push = 1000;
/// A mouse moves by whole pixels, which would show as stairs.
constexpr float least_mouse_stabiliser = 5;

Vec2 nearest_way(std::span<const Vec2> ways, const Vec2& run) {
    return std::ranges::max(ways, {}, [&](const Vec2& way) { return std::abs(way.dot(run)); });
}

/// How far a plane is turned about its upright from facing a line of sight.
float slant_of(const Affine& plane, const Vec3& sight) {
    const Vec3 seen = plane.linear().colwise().normalized().transpose() * sight;
    return std::remainder(std::atan2(seen.x(), -seen.z()), pi);
}

/// A share of the move that is `left`. At a limit the rest is dropped, also from the `whole` that was asked for.
float take(float share, float least, float most, float& left, float& whole) {
    const float step = std::clamp(share * left, least, most);
    const bool free = share * left >= least && share * left <= most;
    left -= step;
    whole -= free ? 0 : std::exchange(left, 0.0F);
    return step;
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
        unruled_ = pointer;
    } else if (!ways_.empty()) {
        add_guided(sample);
    } else {
        add_by_hand(sample);
    }
}

const sketch::WetStroke* Stroking::wet() {
    if (const auto end = std::exchange(unruled_, std::nullopt)) {
        rule(*end);
    }
    return wet_ ? &*wet_ : nullptr;
}

sketch::Stroke Stroking::finish() {
    const bool tapped = first_ && farthest_ <= tap_reach;
    if (tapped && settings_.straight && settings_.joined_to) {
        unruled_ = Pointer{.pixel = std::exchange(first_->pixel, *settings_.joined_to), .seconds = first_->seconds};
        ways_.clear();
    } else if (tapped) {
        unruled_.reset();
        last_pixel_ = first_->pixel;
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
    return wet() != nullptr ? wet_->finished() : sketch::Stroke();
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
        first_depth_ = view_.camera.forward().dot(*point - view_.camera.eye);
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

void Stroking::rule(const Pointer& end) {
    Vec2 run = end.pixel - first_->pixel;
    if (end.snap) {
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
        coming_.x() += distance;
    }
}

void Stroking::turn(float angle) {
    if (can_move()) {
        turned_ += angle;
        coming_.y() += angle;
    }
}

void Stroking::ease_plane(const Vec2& pixel) {
    constexpr float easing = 30;  // pixels
    const Vec2 from = std::exchange(last_pixel_, pixel);
    const auto point = pushed_ != 0 || turned_ != 0 ? point_under(from) : std::nullopt;
    if (!point) {
        return;
    }
    const float share = 1 - std::exp(-(pixel - from).norm() / easing);
    // In two stages, since a move that began at full speed would leave a corner.
    push_left_ += share * coming_.x();
    turn_left_ += share * coming_.y();
    coming_ *= 1 - share;
    const Camera& camera = view_.camera;
    const Affine& plane = support_.world_from_canvas;
    const Affine& unmoved = wet_->support().world_from_canvas;

    // Nearly edge-on the pen would lose the plane, and near the eye the line would fill the picture.
    const Vec3 next_sight = ray_through(camera, view_.size, pixel).direction;
    const float slant = slant_of(plane, next_sight);
    const float steepest = std::max(radians(60), std::abs(slant_of(unmoved, next_sight)));
    const float angle = take(share, -steepest - slant, steepest - slant, turn_left_, turned_);
    const float room = camera.orthographic ? far_push : camera.forward().dot(*point - camera.eye) - first_depth_ / 4;
    const float distance = take(share, std::min(-room, 0.0F), far_push, push_left_, pushed_);

    const Affine moved = Eigen::Translation3f(*point + distance * ray_through(camera, view_.size, from).direction) *
                         toile::turn(angle, plane.linear().col(1).normalized()) * Eigen::Translation3f(-*point) * plane;
    if (sketch::spot_under({moved}, view_, pixel)) {
        support_.world_from_canvas = moved;
        wet_->move_canvas(moved);
    } else {
        turned_ -= angle + std::exchange(turn_left_, 0.0F);
        pushed_ -= distance + std::exchange(push_left_, 0.0F);
    }
}

}  // namespace toile
