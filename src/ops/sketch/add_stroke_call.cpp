#include "toile/core/fields.h"
#include "toile/ops/sketch.h"

namespace toile {

Call add_stroke_call(ObjectId canvas, std::size_t layer, std::size_t cel, const sketch::Stroke& stroke) {
    Value::List numbers;
    numbers.reserve(8 * stroke.points.size());
    for (const sketch::Point& point : stroke.points) {
        const Vec3& at = point.spot.at;
        numbers.insert(numbers.end(), {at.x(), at.y(), at.z(), point.spot.facet, point.width, point.opacity, point.time,
                                       point.begins});
    }
    Call call{
        "add_stroke",
        Value::Record{{"canvas", canvas}, {"layer", layer}, {"cel", cel}, {"style", to_value(stroke.head.style)}}};
    call.parameters["points"] = std::move(numbers);
    if (stroke.head.form == sketch::Form::region) {
        call.parameters["filled"] = true;
    }
    return call;
}

}  // namespace toile
