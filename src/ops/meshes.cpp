#include "meshes.h"

#include <fmt/format.h>

#include <utility>

#include "toile/core/text.h"
#include "toile/scene/character_part.h"
#include "toile/skin/rigging.h"

namespace toile {

void import_mesh(Work& work, const std::string& file, const MeshOptions& options) {
    MeshFile read = read_mesh(file, options);
    for (const std::string& note : read.notes) {
        work.report.notes.push_back(fmt::format("{}: {}", file, note));
    }
    for (const std::string& warning : read.warnings) {
        work.report.warnings.push_back(fmt::format("{}: {}", file, warning));
    }
    const auto part = std::make_shared<CharacterPart>();
    const Rig rig = read.surfaces.empty() ? rig_from_sticks(read.lines, {}) : Rig();
    part->figure = with_rig({.surfaces = std::move(read.surfaces)}, rig);
    work.report.data["object"] =
        work.scene.add({.name = valid_utf8(std::filesystem::path(file).stem().string()), .part = part});
}

}  // namespace toile
