#include "toile/tools/taping.h"

#include "toile/core/fields.h"
#include "toile/scene/body_part.h"

namespace toile {
namespace {

/// The two points of a line that lie farthest apart in the picture, or nearly so, the first being nearer to `pixel`.
std::pair<Vec2, Vec2> ends_in_picture(const Polyline& line, const View& view, const Vec2& pixel) {
    const auto farthest_from = [&](const Vec2& from) {
        Vec2 farthest = from;
        for (const Vec3& point : line.points) {
            const Vec2 seen = view.pixel_of(point).value_or(from);
            farthest = (seen - from).norm() > (farthest - from).norm() ? seen : farthest;
        }
        return farthest;
    };
    const Vec2 far = farthest_from(pixel);
    return {farthest_from(far), far};
}

class DragTape final : public Gesture {
public:
    DragTape(TapeGrip grip, double step, Vec2 start) : grip_(std::move(grip)), step_(step), start_(std::move(start)) {}

    Proposal follow(const Pointer& pointer) override {
        const MeasurementInfo& info = measurement_info(grip_.tape.name);
        const double coarse = info.quantity == Quantity::angle ? radians(1) : step_;
        const double step = pointer.snap ? coarse : coarse / 10;
        const double free = grip_.tape.value + grip_.gain * (pointer.pixel - start_).dot(grip_.outwards);
        const double value = std::clamp(std::round(free / step) * step, info.minimum, info.maximum);
        const Value set = Value::Record{{grip_.tape.name, value}};
        return {{"set_body", Value::Record{{"body", grip_.tape.body}, {"set", set}}}, value, info.quantity};
    }

private:
    TapeGrip grip_;
    double step_;
    Vec2 start_;
};

/// A grip under which the tape itself keeps up with the pointer.
TapeGrip grip_line(const ShownTape& tape, const Pointer& pointer) {
    const auto [near, far] = ends_in_picture(tape.line, pointer.view, pointer.pixel);
    const float extent = std::max((near - far).norm(), 2 * pick_reach);
    const Vec2 up(0, -1);
    if (measurement_info(tape.name).quantity == Quantity::angle) {
        return {tape, -up, 1 / extent};
    }
    const Vec2 outwards = (near - far).norm() < pick_reach ? up : Vec2((near - far).normalized());
    if (tape.line.closed) {
        return {tape, outwards, 2 * tape.value / extent};
    }
    // A body grows up from the floor, so an upright tape is made longer upwards wherever it is held.
    const bool upright = std::abs(outwards.y()) > 0.95F;
    return {tape, upright ? up : outwards, pointer.view.pixel_span(tape.line.points.front())};
}

}  // namespace

TapeGrip grip_tape(const ShownTape& tape, const Pointer& pointer) {
    // A girth whose edge kept up would grow by centimetres a pixel, and a label has no edge to keep under the pointer.
    constexpr double most_a_pixel = 0.0015;
    TapeGrip grip = grip_line(tape, pointer);
    if (tape.line.closed) {
        grip.gain = std::min(grip.gain, most_a_pixel);
    }
    return grip;
}

std::optional<TapeGrip> pick_tape(std::span<const ShownTape> tapes, const Frame& frame, const Pointer& pointer) {
    const auto cover = pick_surface(frame, pointer.ray());
    const ShownTape* nearest = nullptr;
    float least = pick_reach;
    for (const ShownTape& tape : tapes) {
        const auto hit = pick_line(tape.line, pointer, cover);
        if (hit && hit->pixels < least) {
            least = hit->pixels;
            nearest = &tape;
        }
    }
    return nearest == nullptr ? std::nullopt : std::optional(grip_line(*nearest, pointer));
}

std::unique_ptr<Gesture> drag_tape_gesture(TapeGrip grip, double step, const Pointer& start) {
    return std::make_unique<DragTape>(std::move(grip), step, start.pixel);
}

void TapeLaying::add(const SurfaceHit& hit) {
    if (std::exchange(body_, hit.object) != hit.object) {
        tape_.points.clear();
    }
    tape_.points.push_back(hit.point);
}

void TapeLaying::remove_last() {
    if (!tape_.points.empty()) {
        tape_.points.pop_back();
    }
}

std::optional<TapeReading> TapeLaying::reading(const Scene& scene) const {
    if (!can_finish()) {
        return std::nullopt;
    }
    try {
        return read_tape(tape_, solved_body(scene.at(body_)).figure.surfaces.front().mesh);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Call TapeLaying::call() const {
    Call call{"add_tape", to_value(tape_)};
    call.parameters["body"] = body_;
    return call;
}

}  // namespace toile
