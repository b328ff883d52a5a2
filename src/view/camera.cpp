#include "toile/view/camera.h"

#include "sketch/reference.h"
#include "surface_bounds.h"
#include "toile/sketch/shown.h"
#include "toile/skin/crowd.h"
#include "toile/view/framing.h"

namespace toile {
namespace {

/// A canvas with nothing on it takes up room only if it is asked for `alone`.
Box canvas_bounds(const PlacedCanvas& placed, bool alone) {
    const sketch::Shown& shown = *placed.shown;
    Box box = sketch::shown_bounds(shown);
    if (box.isEmpty() && alone) {
        const Vec3 corner(shown.look.size.x() / 2, shown.look.size.y() / 2, 0);
        box = shown.posed ? bounds(shown.posed->positions()) : Box(-corner, corner);
    }
    return gl::transformed(box, placed.world_from_canvas);
}

}  // namespace

Box posed_bounds(const Frame& frame, ObjectId object) {
    Box box;
    for (const Drawable& drawable : frame.drawables) {
        if (object != 0 && drawable.object != object) {
            continue;
        }
        for (const Vec3& point : drawable.world_positions()) {
            box.extend(point);
        }
    }
    for (const PlacedCrowd& placed : frame.crowds) {
        for (int member = 0; member < placed.crowd->size() && (object == 0 || placed.object == object); ++member) {
            box.extend(gl::transformed(member_bounds(*placed.crowd, member, placed.time), placed.world_from_model));
        }
    }
    for (const PlacedCanvas& placed : frame.canvases) {
        if (object == 0 ? placed.object != gl::reference_canvas : placed.object == object) {
            box.extend(canvas_bounds(placed, object != 0));
        }
    }
    for (const PosedSkeleton& posed : frame.skeletons) {
        const bool has_surface = std::ranges::count(frame.drawables, posed.object, &Drawable::object) > 0;
        if (!has_surface && (object == 0 || posed.object == object)) {
            for (const Affine& joint : posed.world_from_joint) {
                box.extend(joint.translation());
            }
        }
    }
    return box;
}

Box subject_bounds(Frame frame) {
    Box ground;
    std::erase_if(frame.drawables, [&](const Drawable& drawable) {
        const Box box = drawable.surface.weights ? Box() : bounds(drawable.world_positions());
        const bool is_set = is_ground(box, drawable.surface.material);
        ground.extend(is_set ? box : Box());
        return is_set;
    });
    const Box box = posed_bounds(frame);
    return box.isEmpty() ? ground : box;
}

}  // namespace toile
