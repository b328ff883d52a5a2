#include "axis_gesture.h"
#include "toile/core/fields.h"
#include "toile/sketch/shapes.h"
#include "toile/tools/stroke_editing.h"

namespace toile {
namespace {

constexpr std::size_t rulings = 8;

/// In the world.
Polyline longest_run(const sketch::StrokeView& stroke, const sketch::Support& support) {
    Polyline longest;
    float most = -1;
    sketch::for_each_run(stroke.points, [&](std::span<const sketch::Point> run) {
        Polyline line{.closed = stroke.head.form == sketch::Form::region};
        float length = 0;
        for (const sketch::Point& point : run) {
            const Vec3 place = support.world_from_canvas * sketch::position_on(support.facets.get(), point.spot);
            length += line.points.empty() ? 0 : (place - line.points.back()).norm();
            line.points.push_back(place);
        }
        if (length > most) {
            most = length;
            longest = std::move(line);
        }
    });
    return longest;
}

class Pull final : public AxisGesture {
public:
    Pull(ObjectId canvas, const sketch::StrokeView& stroke, const sketch::Support& support, const Vec3& grip,
         float step, std::shared_ptr<PullOutline> outline, const Pointer& start)
        : AxisGesture({.centre = grip, .axes = support.world_from_canvas.linear().colwise().normalized()}, {}, start),
          canvas_(canvas),
          stroke_(stroke),
          support_(support),
          base_(longest_run(stroke, support)),
          normal_(gizmo_.axes.col(2)),
          step_(step),
          outline_(std::move(outline)) {
        if (support.facets) {
            const sketch::Spot held = support.facets->nearest(support.world_from_canvas.inverse() * grip);
            normal_ = (support.world_from_canvas.linear() * support.facets->normal(held.facet)).normalized();
        }
    }

    Proposal follow(const Pointer& pointer) override {
        Vec3 pull = pointer.at_depth_of(gizmo_.centre) - start_.at_depth_of(gizmo_.centre);
        if (axis_ || !pointer.shift) {
            pull = along(axis_ ? Vec3(gizmo_.axes.col(*axis_)) : normal_, gizmo_.centre, pointer);
        }
        pull = pull.normalized() * snapped(pull.norm(), step_, pointer);
        show(pull);
        const Value::Record parameters{{"canvas", canvas_}, {"stroke", stroke_.head.id}, {"pull", to_value(pull)}};
        return {{"pull_canvas", parameters}, pull.norm(), Quantity::length};
    }

private:
    void show(const Vec3& pull) {
        Polyline far = base_;
        for (Vec3& point : far.points) {
            point += pull;
        }
        *outline_ = {.lines = {base_, far}};
        for (std::size_t ruling = 0; ruling <= rulings; ++ruling) {
            const std::size_t at = ruling * (base_.points.size() - 1) / rulings;
            outline_->lines.push_back({.points = {base_.points[at], far.points[at]}, .width = 1});
        }
        try {
            std::ignore = sketch::pulled_out(stroke_.view(), support_.facets.get(),
                                             support_.world_from_canvas.linear().inverse() * pull);
        } catch (const Error& error) {
            outline_->refusal = error.what();
        }
    }

    ObjectId canvas_;
    sketch::Stroke stroke_;
    sketch::Support support_;
    Polyline base_;
    Vec3 normal_;
    float step_;
    std::shared_ptr<PullOutline> outline_;
};

}  // namespace

std::unique_ptr<Gesture> pull_gesture(ObjectId canvas, const sketch::StrokeView& stroke, const sketch::Support& support,
                                      const Vec3& grip, float step, std::shared_ptr<PullOutline> outline,
                                      const Pointer& start) {
    return std::make_unique<Pull>(canvas, stroke, support, grip, step, std::move(outline), start);
}

}  // namespace toile
