#include "line_pass.h"

namespace toile {

void gl::LinePass::draw(const Stage& stage, std::span<const Polyline> lines, bool on_top, UploadCounts& uploads) {
    std::vector<Vec4> texels;
    for (const Polyline& line : lines) {
        if (line.on_top != on_top) {
            continue;
        }
        const std::size_t count = line.points.size();
        const std::size_t segments = count < 2 || line.closed ? count : count - 1;
        for (std::size_t i = 0; i < segments; ++i) {
            for (const Vec3& end : {line.points[i], line.points[(i + 1) % count]}) {
                texels.emplace_back(end.x(), end.y(), end.z(), line.width * stage.settings.pixel_ratio);
            }
            texels.push_back(line.colour);
        }
    }
    if (texels.empty()) {
        return;
    }
    uploads.line_bytes += segments_.store(texels);
    program_.use();
    segments_.bind(0);
    program_.set("clip_from_view", stage.projection);
    program_.set("view_from_world", stage.view_from_world.matrix());
    program_.set("size", Vec2(stage.size.width, stage.size.height));
    program_.set("least_lift", 0.004F * stage.scale);
    program_.set("near", stage.camera.orthographic ? 0.0F : 0.02F * stage.camera.distance());
    vertices_.draw_triangles(0, static_cast<int>(2 * texels.size()));
}

std::vector<Polyline> bone_lines(const PosedSkeleton& posed, const Vec4& colour, float width) {
    std::vector<Polyline> lines;
    for (std::size_t j = 0; j < posed.skeleton->joints.size(); ++j) {
        const Joint& joint = posed.skeleton->joints[j];
        if (joint.parent >= 0 && !joint.drive) {
            const Vec3 start = posed.world_from_joint[joint.parent].translation();
            const Vec3 end = posed.world_from_joint[j].translation();
            lines.push_back(
                {.object = posed.object, .points = {start, end}, .colour = colour, .width = width, .on_top = true});
        }
    }
    return lines;
}

}  // namespace toile
