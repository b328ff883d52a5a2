#include "toile/tools/skinning.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "toile/core/fields.h"
#include "toile/skin/brush.h"
#include "toile/tools/gizmo.h"

namespace toile {
namespace {

class Stroke final : public Gesture {
public:
    Stroke(Call call, std::shared_ptr<const PosedSkin> skin, float radius, const Pointer& start)
        : call_(std::move(call)), skin_(std::move(skin)), radius_(radius), last_(start) {
        sample(start);
    }

    Proposal follow(const Pointer& pointer) override {
        // A quick hand leaves its samples far apart, and a straight line between them would cut through the flesh.
        const float spacing = std::max(radius_ / (3 * pointer.view.pixel_span(points_.back())), 2.0F);
        const Pointer from = std::exchange(last_, pointer);
        const int steps = static_cast<int>(std::ceil((pointer.pixel - from.pixel).norm() / spacing));
        for (int step = 1; step <= steps; ++step) {
            const float along = static_cast<float>(step) / static_cast<float>(steps);
            sample({.view = pointer.view,
                    .pixel = from.pixel + along * (pointer.pixel - from.pixel),
                    .pressure = std::lerp(from.pressure, pointer.pressure, along)});
        }
        Value::List points;
        std::ranges::transform(points_, std::back_inserter(points), [](const Vec3& point) { return to_value(point); });
        call_.parameters["points"] = std::move(points);
        call_.parameters["pressures"] = Value::List(pressures_.begin(), pressures_.end());
        return {call_};
    }

private:
    void sample(const Pointer& pointer) {
        const auto hit = skin_->hit(pointer.ray());
        const bool was_lifted = std::exchange(lifted_, !hit);
        if (!hit || points_.size() + 3 > BrushStroke::max_points) {
            return;
        }
        const float gap = points_.empty() ? 0 : (hit->position - points_.back()).norm();
        if (!points_.empty() && (was_lifted || gap > 2 * radius_)) {
            add(points_.back(), 0);
            add(hit->position, 0);
        } else if (!points_.empty() && gap < radius_ / 16) {
            pressures_.back() = std::max(pressures_.back(), pointer.pressure);
            return;
        }
        add(hit->position, pointer.pressure);
    }

    void add(Vec3 point, float pressure) {
        points_.push_back(std::move(point));
        pressures_.push_back(pressure);
    }

    Call call_;
    std::shared_ptr<const PosedSkin> skin_;
    float radius_;
    Pointer last_;
    bool lifted_ = false;
    std::vector<Vec3> points_;
    std::vector<float> pressures_;
};

/// What the gestures that carry one point share.
class Carry : public Gesture {
public:
    Carry(Call call, Vec3 from, Pointer start)
        : call_(std::move(call)), from_(std::move(from)), start_(std::move(start)) {}

protected:
    [[nodiscard]] Vec3 shift(const Pointer& pointer) const {
        return pointer.at_depth_of(from_) - start_.at_depth_of(from_);
    }

    Proposal propose(const char* parameter, Value value, const Vec3& to) {
        call_.parameters[parameter] = std::move(value);
        return {call_, (to - from_).norm()};
    }

    Call call_;
    Vec3 from_;
    Pointer start_;
};

class Grab final : public Carry {
public:
    using Carry::Carry;

    Proposal follow(const Pointer& pointer) override {
        const Vec3 to = from_ + shift(pointer);
        return propose("points", Value::List{to_value(from_), to_value(to)}, to);
    }
};

/// The point of the corners' hull that is nearest to `wanted`, where a distance along `sight` counts for little.
/// Each step moves weight between two corners.
Vec3 nearest_as_seen(std::span<const Vec3> corners, const Vec3& wanted, const Vec3& sight) {
    const auto seen = [&](const Vec3& run) { return Vec3(run - 0.95F * sight * sight.dot(run)); };
    std::vector<float> shares(corners.size(), 0);
    shares.front() = 1;
    Vec3 point = corners.front();
    for (int sweep = 0; sweep < 200; ++sweep) {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            for (std::size_t k = 0; k < i; ++k) {
                const Vec3 run = seen(corners[i] - corners[k]);
                if (run.squaredNorm() > 0) {
                    const float moved =
                        std::clamp(seen(wanted - point).dot(run) / run.squaredNorm(), -shares[i], shares[k]);
                    shares[i] += moved;
                    shares[k] -= moved;
                    point += moved * (corners[i] - corners[k]);
                }
            }
        }
    }
    return point;
}

class DragSkin final : public Carry {
public:
    DragSkin(Call call, const Vec3& vertex, Reach reach, const Pointer& start)
        : Carry(std::move(call), vertex, start), corners_(std::move(reach.corners)) {
        corners_.insert(corners_.begin(), vertex);
    }

    Proposal follow(const Pointer& pointer) override {
        const Vec3 wanted = from_ + shift(pointer);
        const Vec3 sight = pointer.ray().direction;
        const Vec3 nearest = nearest_as_seen(corners_, wanted, sight);
        return propose("to", to_value(Vec3(wanted + sight * sight.dot(nearest - wanted))), nearest);
    }

private:
    std::vector<Vec3> corners_;
};

class MoveJoint final : public Carry {
public:
    MoveJoint(Call call, std::shared_ptr<const PosedSkin> skin, const Vec3& place, const Pointer& start)
        : Carry(std::move(call), place, start), skin_(std::move(skin)) {}

    void toggle_axis(int pressed) override { axis_ = axis_ == pressed ? std::nullopt : std::optional(pressed); }
    [[nodiscard]] std::optional<int> axis() const override { return axis_; }

    Proposal follow(const Pointer& pointer) override {
        Vec3 to = from_ + shift(pointer);
        if (axis_) {
            to = from_ + slide_along(Vec3::Unit(*axis_), shift(pointer), pointer.view);
        } else if (pointer.snap) {
            to = skin_->middle(pointer.ray()).value_or(to);
        }
        return propose("to", to_value(to), to);
    }

private:
    std::shared_ptr<const PosedSkin> skin_;
    std::optional<int> axis_;
};

}  // namespace

std::unique_ptr<Gesture> stroke_gesture(Call call, std::shared_ptr<const PosedSkin> skin, float radius,
                                        const Pointer& start) {
    return std::make_unique<Stroke>(std::move(call), std::move(skin), radius, start);
}

std::unique_ptr<Gesture> grab_gesture(Call call, const Vec3& grip, const Pointer& start) {
    return std::make_unique<Grab>(std::move(call), grip, start);
}

std::unique_ptr<Gesture> drag_skin_gesture(Call call, const Vec3& vertex, Reach reach, const Pointer& start) {
    return std::make_unique<DragSkin>(std::move(call), vertex, std::move(reach), start);
}

std::unique_ptr<Gesture> move_joint_gesture(Call call, std::shared_ptr<const PosedSkin> skin, const Vec3& place,
                                            const Pointer& start) {
    return std::make_unique<MoveJoint>(std::move(call), std::move(skin), place, start);
}

}  // namespace toile
