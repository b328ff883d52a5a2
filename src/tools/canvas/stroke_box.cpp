#include "axis_gesture.h"
#include "toile/core/fields.h"
#include "toile/tools/stroke_editing.h"

namespace toile {
namespace {

constexpr float margin_pixels = 7;
constexpr float stalk_pixels = 26;

/// Half the box's size with its margin.
Vec2 padded(const StrokeBox& box, const View& view) {
    const Affine world_from_box = box.world_from_canvas * box.canvas_from_box;
    const Vec2 scales = world_from_box.linear().leftCols<2>().colwise().norm();
    return box.half + margin_pixels * view.pixel_span(world_from_box.translation()) * scales.cwiseInverse();
}

std::optional<Vec2> place_in(const StrokeBox& box, const Pointer& pointer) {
    const auto spot = sketch::spot_under({box.world_from_canvas * box.canvas_from_box}, pointer.view, pointer.pixel);
    return spot ? std::optional<Vec2>(spot->at.head<2>()) : std::nullopt;
}

Vec3 lifted(const Vec2& place) {
    return {place.x(), place.y(), 0};
}

class BoxDrag final : public Gesture {
public:
    BoxDrag(Call call, std::shared_ptr<StrokeBox> box, BoxGrip grip, float step, const Vec2& start)
        : call_(std::move(call)),
          shown_(std::move(box)),
          box_(*shown_),
          grip_(std::move(grip)),
          step_(step),
          start_(start),
          now_(start) {}

    Proposal follow(const Pointer& pointer) override {
        now_ = place_in(box_, pointer).value_or(now_);
        *shown_ = box_;
        switch (grip_.use) {
            case BoxGrip::Use::move:
                return moved(pointer);
            case BoxGrip::Use::turn:
                return turned(pointer);
            case BoxGrip::Use::scale:
                break;
        }
        return scaled(pointer);
    }

    void toggle_axis(int pressed) override {
        if (pressed < 2 && grip_.use == BoxGrip::Use::move) {
            axis_ = axis_ == pressed ? std::nullopt : std::optional(pressed);
        }
    }
    [[nodiscard]] std::optional<int> axis() const override { return axis_; }

private:
    Proposal moved(const Pointer& pointer) {
        const Mat3 world_from_box = box_.world_from_canvas.linear() * box_.canvas_from_box.linear();
        Vec3 shift = lifted(now_ - start_);
        for (int a = 0; a < 2; ++a) {
            shift[a] = axis_.value_or(a) == a ? snapped(shift[a], step_ / world_from_box.col(a).norm(), pointer) : 0;
        }
        shown_->canvas_from_box.translate(shift);
        Call call = call_;
        call.parameters["move"] = to_value(Vec3(box_.canvas_from_box.linear() * shift));
        return {std::move(call), (world_from_box * shift).norm(), Quantity::length};
    }

    Proposal turned(const Pointer& pointer) {
        const float bearing = std::atan2(lifted(start_).cross(lifted(now_)).z(), start_.dot(now_));
        const float angle = snapped(bearing, snap_angle, pointer);
        shown_->canvas_from_box.rotate(turn(angle, Vec3::UnitZ()));
        Call call = about(Vec2::Zero());
        call.parameters["turn"] = angle;
        call.parameters["axis"] = to_value(Vec3(box_.canvas_from_box.linear().col(2)));
        return {std::move(call), angle, Quantity::angle};
    }

    Proposal scaled(const Pointer& pointer) {
        constexpr float least = 0.01F;
        const Vec2 anchor = pointer.shift ? Vec2::Zero() : Vec2(-grip_.side.cwiseProduct(box_.half));
        const Vec2 used = grip_.side.cwiseAbs();
        const Vec2 arm = (start_ - anchor).cwiseProduct(used);
        float factor = snapped((now_ - anchor).dot(arm) / std::max(arm.squaredNorm(), 1e-12F), 0.1F, pointer);
        factor = box_.flat ? std::copysign(std::max(std::abs(factor), least), factor) : std::max(factor, least);
        const Vec2 scale = (used.array() > 0).select(Vec2::Constant(factor), 1);
        shown_->canvas_from_box.translate(lifted(anchor - scale.cwiseProduct(anchor)));
        shown_->half = box_.half.cwiseProduct(scale.cwiseAbs());
        Call call = about(anchor);
        call.parameters["scale"] = to_value(scale);
        return {std::move(call), factor, Quantity::fraction};
    }

    [[nodiscard]] Call about(const Vec2& place) const {
        Call call = call_;
        call.parameters["about"] = to_value(Vec3(box_.canvas_from_box * lifted(place)));
        return call;
    }

    Call call_;
    std::shared_ptr<StrokeBox> shown_;
    StrokeBox box_;
    BoxGrip grip_;
    float step_;
    Vec2 start_;
    Vec2 now_;
    std::optional<int> axis_;
};

Quat facing_of(std::span<const sketch::StrokeView> strokes, const sketch::Facets& facets) {
    Vec3 normal = Vec3::Zero();
    for (const sketch::StrokeView& stroke : strokes) {
        for (const sketch::Point& point : stroke.points) {
            normal += facets.normal(point.spot.facet);
        }
    }
    normal = normal.norm() < 1e-3F ? Vec3::UnitZ() : normal.normalized();
    const Vec3 up = std::abs(normal.y()) < 0.95F ? Vec3::UnitY() : Vec3(-Vec3::UnitZ());
    return turn_between(Vec3::UnitZ(), Vec3::UnitY(), normal, up);
}

}  // namespace

Polyline StrokeBox::outline(const View& view) const {
    const Vec2 reach = padded(*this, view);
    Polyline line{.closed = true};
    for (const Vec2& side : {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)}) {
        line.points.emplace_back(world_from_canvas * canvas_from_box * lifted(side.cwiseProduct(reach)));
    }
    return line;
}

std::vector<StrokeBox::Mark> StrokeBox::marks(const View& view) const {
    const Vec2 reach = padded(*this, view);
    const auto pixel_at = [&](const Vec2& side) {
        return view.pixel_of(world_from_canvas * canvas_from_box * lifted(side.cwiseProduct(reach)));
    };
    std::vector<Mark> found;
    for (const Vec2& side :
         {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1), Vec2(0, -1), Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0)}) {
        const auto pixel = pixel_at(side);
        const auto crowds = [&](const Mark& mark) { return (mark.pixel - *pixel).norm() < 2 * pick_reach; };
        if (pixel && (side.prod() != 0 || (flat && std::ranges::none_of(found, crowds)))) {
            found.push_back({{BoxGrip::Use::scale, side}, *pixel});
        }
    }
    const auto middle = pixel_at(Vec2::Zero());
    const auto top = pixel_at(Vec2::UnitY());
    if (middle && top) {
        found.push_back({{BoxGrip::Use::turn, Vec2::UnitY()}, *top + stalk_pixels * (*top - *middle).normalized()});
    }
    return found;
}

std::optional<BoxGrip> StrokeBox::grip_at(const Pointer& pointer) const {
    const auto place = place_in(*this, pointer);
    const bool inside = place && (place->cwiseAbs() - padded(*this, pointer.view)).maxCoeff() <= 0;
    std::optional<BoxGrip> grip = inside ? std::optional(BoxGrip{}) : std::nullopt;
    // From within, a mark reaches less far, so that a thin box can still be moved.
    float least = inside ? pick_reach / 2 + 1 : pick_reach;
    for (const Mark& mark : marks(pointer.view)) {
        if (const float away = (mark.pixel - pointer.pixel).norm(); away < least) {
            least = away;
            grip = mark.grip;
        }
    }
    return grip;
}

std::optional<StrokeBox> box_around(std::span<const sketch::StrokeView> strokes, const sketch::Support& support) {
    const sketch::Facets* facets = support.facets.get();
    const Mat3 axes = facets == nullptr ? Mat3::Identity() : facing_of(strokes, *facets).toRotationMatrix();
    Box box;
    for (const sketch::StrokeView& stroke : strokes) {
        for (const sketch::Point& point : stroke.points) {
            const Vec3 place = axes.transpose() * sketch::position_on(facets, point.spot);
            const Vec3 reach(point.width / 2, point.width / 2, 0);
            box.extend(place - reach).extend(place + reach);
        }
    }
    if (box.isEmpty()) {
        return std::nullopt;
    }
    StrokeBox around{
        .world_from_canvas = support.world_from_canvas, .half = box.sizes().head<2>() / 2, .flat = facets == nullptr};
    around.canvas_from_box.linear() = axes;
    around.canvas_from_box.translation() = axes * box.center();
    return around;
}

std::unique_ptr<Gesture> box_gesture(Call call, std::shared_ptr<StrokeBox> box, const BoxGrip& grip, float step,
                                     const Pointer& start) {
    const auto place = place_in(*box, start);
    if (!place) {
        return nullptr;
    }
    return std::make_unique<BoxDrag>(std::move(call), std::move(box), grip, step, *place);
}

}  // namespace toile
