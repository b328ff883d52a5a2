#include "animation/bvh_output.h"

#include <fmt/format.h>

#include "animation/thinning.h"
#include "toile/core/error.h"
#include "toile/io/bvh_writer.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

/// Those that move come first.
const Object& figure_to_write(const Selection& selection, Report& report) {
    const Scene& scene = selection.scene();
    std::vector<const Object*> figures;
    for (const auto& object : scene.objects()) {
        if (const auto skeleton = skeleton_of(*object);
            skeleton && !skeleton->joints.empty() && selection.includes(*object)) {
            figures.push_back(object.get());
        }
    }
    if (figures.empty()) {
        throw Error("a BVH file holds a skeleton's motion, and there is no body, character or skeleton to write");
    }
    std::ranges::stable_partition(figures, [&](const Object* figure) {
        const auto* own = figure->as<MotionPart>();
        return own != nullptr ? own->plays || figure->animation : is_animated(scene, figure->id);
    });
    if (figures.size() > 1) {
        report.warnings.push_back(
            fmt::format("a BVH file holds one skeleton: wrote that of '{}' (--only chooses)", figures.front()->name));
    }
    return *figures.front();
}

}  // namespace

std::string selection_as_bvh(const Selection& selection, LengthUnit unit, Report& report, const Progress& progress) {
    const Scene& scene = selection.scene();
    const Object& figure = figure_to_write(selection, report);
    const std::optional<double> still = selection.choice().time;
    BvhMotion motion{.frame_time = captured_frame_time(scene, figure).value_or(1 / scene.settings.frame_rate)};
    const double steps = still ? 0 : std::ceil(duration(scene) / motion.frame_time - 0.01);
    motion.frame_count = 1 + static_cast<int>(std::min(steps, 1e9));
    motion.joints_at = [&](int frame) {
        progress.check();
        return Moment{scene, still.value_or(frame * motion.frame_time)}.skeleton(figure).world_from_joint;
    };
    return encode_bvh(*skeleton_of(figure), motion, unit);
}

}  // namespace toile
