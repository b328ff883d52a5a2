#include "canvas_output/mesh_files.h"

#include "cloth/cloth_output.h"
#include "toile/core/error.h"
#include "toile/io/bare_meshes.h"
#include "toile/io/canvas_surfaces.h"
#include "toile/io/obj.h"

namespace toile {

void stage_mesh_file(const std::filesystem::path& path, const Selection& selection, std::optional<float> lift,
                     Context& context) {
    const std::string extension = extension_of(path);
    const bool has_canvases = !selection.canvases().empty();
    if (extension == ".obj" && !has_canvases) {
        context.stage_file(path, selection_as_obj(selection));
        return;
    }
    Frame frame = meshes_at(selection, selection.choice().time);
    if (frame.drawables.empty() && !has_canvases) {
        throw Error("there is no surface to write");
    }
    lay_cloth_flat(selection.scene(), frame);
    for (const PlacedCanvas& canvas : frame.canvases) {
        for (CanvasSurface& made :
             canvas_surfaces(canvas, {.by_colour = extension == ".obj", .lift = lift}, context.progress)) {
            frame.drawables.push_back({canvas.object, std::move(made.surface), canvas.world_from_canvas});
        }
    }
    if (extension != ".obj") {
        context.stage_file(path, extension == ".ply" ? encode_ply(frame) : encode_stl(frame));
        return;
    }
    const ObjFiles files = encode_obj_with_materials(frame, object_names(selection.scene()), path.stem().string());
    context.stage_file(path, files.obj);
    for (const SideFile& file : files.beside) {
        context.stage_file(path.parent_path() / file.name, file.bytes);
    }
}

}  // namespace toile
